//! The recommended changes hold: one project is written in three languages, and each card is followed to the letter.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::scratch::{Scratch, assert_has};

const FIGURES: [&str; 4] = ["upward_imports", "tangled_domains", "tangled_files", "propagation_cost"];
/// The one constant, which the hub defines beside its function.
const LIMIT: &str = "LIMIT";

#[derive(Clone, Copy, Debug)]
enum Language {
    Python,
    TypeScript,
    Ruby,
}

#[derive(Clone)]
enum Line {
    /// The text, and the name that it imports.
    Import(String, String),
    Other(String),
}

#[derive(Clone)]
struct Project {
    language: Language,
    /// By the path that the file has in the first review, with the one that it has now.
    files: BTreeMap<String, (String, Vec<Line>)>,
    /// The path of the file that defines each name.
    homes: BTreeMap<String, String>,
}

/// Each file, without its extension, and the names that it uses. A file defines its own name, capitalised.
fn outline() -> Vec<(String, Vec<String>)> {
    let mut files = vec![
        // `errors` belongs in a lower domain.
        ("app/orders/errors", "Codes"),
        ("app/orders/place", "Count Hold Errors Invoice"),
        ("app/orders/cancel", "Hold Refund"),
        ("app/stock/codes", ""),
        ("app/stock/count", "Errors"),
        ("app/stock/hold", "Errors"),
        ("tests/test_errors", "Errors"),
        // `audit` reaches up, and is too tied to its own domain to move.
        ("app/stock/audit", "Ledger Count Hold Codes"),
        ("app/stock/shelf", "Audit"),
        ("app/billing/ledger", "Rates"),
        ("app/billing/rates", "Taxes"),
        ("app/billing/taxes", ""),
        ("app/billing/credit", "Ledger"),
        ("app/billing/debit", "Ledger"),
        // These two form a cycle.
        ("app/billing/invoice", "Count Hold Refund"),
        ("app/billing/refund", "Invoice Codes"),
    ]
    .into_iter()
    .map(|(path, names)| (path.to_owned(), names.split_whitespace().map(str::to_owned).collect()))
    .collect::<Vec<(String, Vec<String>)>>();
    files.push(("app/reports/hub".to_owned(), (0..10).map(|n| format!("Part{n}")).collect()));
    files.extend((0..10).map(|n| (format!("app/reports/part{n}"), Vec::new())));
    files
        .extend((0..15).map(|n| (format!("app/reports/user{n}"), vec![if n < 12 { LIMIT } else { "Hub" }.to_owned()])));
    files
}

fn name_of(path: &str) -> String {
    let stem = path.rsplit('/').next().unwrap().replace('_', "");
    stem[..1].to_uppercase() + &stem[1..]
}

impl Project {
    fn new(language: Language) -> Self {
        let path = |stem: &str| match language {
            Language::Python => format!("{stem}.py"),
            Language::TypeScript => format!("{stem}.ts"),
            Language::Ruby => format!("{stem}.rb"),
        };
        let mut homes: BTreeMap<_, _> = outline().iter().map(|(stem, _)| (name_of(stem), path(stem))).collect();
        homes.insert(LIMIT.to_owned(), path("app/reports/hub"));
        let mut project = Self { language, files: BTreeMap::new(), homes };
        for (stem, used) in outline() {
            let (path, name, list) = (path(&stem), name_of(&stem), used.join(", "));
            // Ruby needs no import, and here uses each name on two lines.
            let uses = used.join("\n");
            let (constant, body) = match language {
                Language::Python => ("LIMIT = 3", format!("def {name}(): return [{list}]")),
                Language::TypeScript => ("export const LIMIT = 3;", format!("export const {name} = () => [{list}];")),
                Language::Ruby => ("LIMIT = 3", format!("class {name}\n{uses}\ndef run\n{uses}\nend\nend")),
            };
            let mut lines: Vec<_> = used.iter().filter_map(|name| project.import(&path, name)).collect();
            lines.extend((name == "Hub").then(|| Line::Other(constant.to_owned())));
            lines.extend(body.lines().map(|line| Line::Other(line.to_owned())));
            project.files.insert(path.clone(), (path, lines));
        }
        project
    }

    fn import(&self, from: &str, name: &str) -> Option<Line> {
        let home = self.homes[name].rsplit_once('.').unwrap().0;
        let (folder, stem) = home.rsplit_once('/').unwrap();
        let is_beside = from.rsplit_once('/').unwrap().0 == folder;
        let text = match self.language {
            Language::Python if is_beside => format!("from .{stem} import {name}"),
            Language::Python => format!("from {} import {name}", home.replace('/', ".")),
            Language::TypeScript if is_beside => format!("import {{ {name} }} from './{stem}';"),
            Language::TypeScript => {
                format!("import {{ {name} }} from '{}{home}';", "../".repeat(from.matches('/').count()))
            }
            Language::Ruby => return None,
        };
        Some(Line::Import(text, name.to_owned()))
    }

    /// Makes a change, and touches only the lines that it lists.
    fn follow(&mut self, change: &Value) {
        let destination = change["destination"].as_str().map(str::to_owned);
        for place in change["evidence"].as_array().unwrap() {
            let (file, number) = (place["file"].as_str().unwrap(), place["line"].as_u64().unwrap() as usize);
            let (path, lines) = self.files[file].clone();
            let line = match (&destination, number.checked_sub(1).map(|at| &lines[at])) {
                (None, _) => Line::Other(String::new()),
                (Some(to), None) => {
                    self.homes.values_mut().filter(|home| **home == path).for_each(|home| home.clone_from(to));
                    self.files.get_mut(file).unwrap().0.clone_from(to);
                    continue;
                }
                (Some(to), Some(definition)) if place["text"] == LIMIT && self.homes[LIMIT] == path => {
                    self.homes.insert(LIMIT.to_owned(), to.clone());
                    self.files.insert(to.clone(), (to.clone(), vec![definition.clone()]));
                    Line::Other(String::new())
                }
                (Some(_), Some(Line::Import(_, name))) => self.import(&path, name).unwrap(),
                (Some(_), Some(Line::Other(text))) => panic!("`{text}` need not change for {}", change["title"]),
            };
            self.files.get_mut(file).unwrap().1[number - 1] = line;
        }
    }

    fn written(&self) -> Scratch {
        let scratch = Scratch::new(&[]);
        for (path, lines) in self.files.values() {
            let texts: Vec<_> = lines.iter().map(|(Line::Import(text, _) | Line::Other(text))| text.as_str()).collect();
            scratch.write(path, texts.join("\n") + "\n");
        }
        scratch
    }
}

fn assert_measures(project: &Scratch, promised: &Value, what: &str) {
    let report = project.json(&["review"]);
    assert_eq!(FIGURES.map(|key| &report["metrics"][key]), FIGURES.map(|key| &promised[key]), "{what}");
    assert_eq!(report["unresolved"], serde_json::json!([]), "{what}");
}

#[test]
fn each_change_made_by_its_lines_alone_has_the_promised_effect() {
    for language in [Language::Python, Language::TypeScript, Language::Ruby] {
        let project = Project::new(language);
        let report = project.written().json(&["review"]);
        let changes = report["changes"].as_array().unwrap();
        let titles = changes.iter().map(|change| change["title"].as_str().unwrap()).collect::<Vec<_>>().join("\n");
        assert_has(&titles, &["Move app/orders/errors.", "Stop stock from", "Break the cycle", "Split 1 definition"]);
        for change in changes {
            let mut changed = project.clone();
            changed.follow(change);
            assert_measures(&changed.written(), &change["after"], &format!("{language:?}: {}", change["title"]));
        }
        let mut migrated = project;
        for step in report["migration"].as_array().unwrap() {
            migrated.follow(&changes[step["change"].as_u64().unwrap() as usize - 1]);
            assert_measures(&migrated.written(), &step["after"], &format!("{language:?}: {step}"));
        }
    }
}

/// Runs a command of the page, which must succeed.
fn run(project: &Scratch, command: &str) {
    project.stdout(&command.strip_prefix("depgraph ").unwrap().split(' ').collect::<Vec<_>>());
}

#[test]
fn the_commands_of_the_migration_notes_leave_ci_green() {
    let project = Project::new(Language::Python).written();
    for expected in [3, 2] {
        let page = super::page(&project, &[]);
        let block = page.split("id=\"setup_commands\"").nth(1).unwrap().split("<pre>").nth(1).unwrap();
        let commands: Vec<_> = block.split("</pre>").next().unwrap().lines().collect();
        assert_eq!((commands.len(), commands.last()), (expected, Some(&"depgraph check")));
        for command in commands {
            run(&project, command);
        }
        // The second time, there are rules, and a baseline that is out of date.
        project.write("app/stock/late.py", "import app.orders.cancel\n");
    }
}

#[test]
fn ci_stays_green_through_the_migration() {
    for language in [Language::Python, Language::TypeScript, Language::Ruby] {
        let mut project = Project::new(language);
        let mut before = project.written();
        let report = before.json(&["review"]);
        report["setup"].as_array().unwrap().iter().for_each(|command| run(&before, command.as_str().unwrap()));
        for step in report["migration"].as_array().unwrap() {
            project.follow(&report["changes"][step["change"].as_u64().unwrap() as usize - 1]);
            let after = project.written();
            for kept in ["depgraph.toml", "depgraph-baseline.toml"] {
                after.write(kept, before.read(kept));
            }
            run(&after, "depgraph check");
            run(&after, "depgraph check --update-baseline");
            before = after;
        }
    }
}

/// Runs the command of each change in a new copy, and gives the commands.
fn run_each_command(copy: impl Fn() -> Scratch) -> String {
    let report = copy().json(&["review"]);
    let run_one = |change: &Value| {
        let (command, project) = (change["command"].as_str()?, copy());
        command.split(" && ").for_each(|step| run(&project, &format!("{step} --yes")));
        assert_measures(&project, &change["after"], command);
        Some(format!("{command}\n"))
    };
    report["changes"].as_array().unwrap().iter().filter_map(run_one).collect()
}

#[test]
fn the_command_of_a_card_has_the_promised_effect() {
    for language in [Language::Python, Language::TypeScript] {
        assert_has(
            &run_each_command(|| Project::new(language).written()),
            &["move app/orders/errors.", "::LIMIT --to"],
        );
    }
}

#[test]
fn a_step_of_a_plan_is_a_card_with_the_steps_that_it_needs() {
    let shop = |conf: &str| {
        let base = "import { page } from '../views';\nexport function prefix() { return '/'; }\n\
                    export function reverse() { return page(); }\n";
        Scratch::new(&[
            ("other/a.ts", ""),
            ("shop/urls/index.ts", "export { prefix, reverse } from './base';\n"),
            ("shop/urls/base.ts", base),
            ("shop/views.ts", "import { media } from './conf';\nexport function page() { return media(); }\n"),
            ("shop/main.ts", "import { prefix } from './urls';\nprefix();\n"),
            ("shop/conf.ts", conf),
        ])
    };
    let commands =
        run_each_command(|| shop("import { prefix } from './urls';\nexport function media() { return prefix(); }\n"));
    assert_has(&commands, &["index.ts::prefix --to shop/urls/base.ts && depgraph move shop/urls/base.ts::prefix"]);
}

#[test]
fn a_card_has_no_command_that_would_miss_an_import_in_a_function() {
    let project = Scratch::new(&[
        ("main.py", "from settings import console\ndef run(): return console\n"),
        ("settings.py", "from output import console\nfrom routes import page\npage()\n"),
        ("routes.py", "def page():\n    from settings import console\n    return console\n"),
        ("output.py", "console = 1\n"),
    ]);
    let report = project.json(&["review"]);
    assert_eq!(report["changes"][0]["title"], "Import console from output.py");
    assert_eq!(report["changes"][0]["command"], Value::Null);
}

#[test]
fn what_rails_loads_by_name_stays_in_app() {
    let project = Scratch::new(&[
        ("config/routes.rb", ""),
        ("app/models/inbox.rb", "class Inbox\n  Tool0\n  Tool1\nend\n"),
        ("app/models/user.rb", "class User\nend\n"),
        ("app/jobs/job.rb", "class Job\nend\n"),
    ]);
    for n in 0..20 {
        let used = if n == 9 { "Inbox" } else { "User" };
        project.write(&format!("lib/tool{n}.rb"), format!("class Tool{n}\n  {used}\nend\n"));
    }
    let report = project.json(&["review"]);
    assert_eq!(report["metrics"]["upward_imports"], 2);
    assert!(report["changes"].as_array().unwrap().iter().all(|change| change["destination"] != "lib/inbox.rb"));
}

#[test]
fn definitions_that_move_would_refuse_are_not_recommended() {
    for (decorator, is_offered) in [("", true), ("@click.command()\n", false)] {
        let project = Scratch::new(&[
            (
                "a.py",
                &format!("import click\nfrom b import page\n{decorator}def small(): pass\ndef big(): return page()\n"),
            ),
            ("b.py", "from c import media\ndef page(): return media()\n"),
            ("c.py", "def media():\n    from a import small\n    return small()\n"),
        ]);
        let titles = crate::scratch::rows(&project.json(&["review"])["changes"], &["title"]);
        assert_eq!(titles.iter().any(|title| title == "Move small out of a.py"), is_offered, "{titles:?}");
    }
}

#[test]
fn a_namespace_that_many_files_open_is_no_line_to_touch() {
    let project = Scratch::new(&[
        ("shop/cart.rb", "module Shop\n  class Cart\n    Till\n    Bill\n  end\nend\n"),
        ("shop/bill.rb", "class Bill\n  Till\nend\n"),
        ("shop/tax.rb", "module Shop\n  class Tax\n  end\nend\n"),
        ("shop/till.rb", "class Till\n  Shop::Tax\n  Shop::Cart\n  Shop::Cart\nend\n"),
    ]);
    let lines = crate::scratch::rows(&project.json(&["review"])["changes"][0]["evidence"], &["file", "line"]);
    assert_eq!(lines, ["shop/till.rb 3", "shop/till.rb 4"]);
}

/// The file and line of each place on the card whose title starts with `title`.
fn places(project: &Scratch, title: &str) -> Vec<String> {
    let report = project.json(&["review"]);
    let card =
        report["changes"].as_array().unwrap().iter().find(|one| one["title"].as_str().unwrap().starts_with(title));
    crate::scratch::rows(&card.unwrap_or_else(|| panic!("{}", report["changes"]))["evidence"], &["file", "line"])
}

#[test]
fn a_class_that_a_file_only_patches_is_no_line_to_touch() {
    let project = Scratch::new(&[
        ("cart.rb", "class Cart\n  Till\n  Bill\nend\nclass String\n  def price; end\nend\n"),
        ("bill.rb", "class Bill\n  Till\nend\n"),
        ("till.rb", "class Till\n  Cart\n  String\n  Cart\nend\n"),
    ]);
    assert_eq!(places(&project, "Break the cycle"), ["till.rb 2", "till.rb 4"]);
}

#[test]
fn the_lines_of_a_moved_go_package_are_its_imports() {
    let project = Scratch::new(&[
        ("go.mod", "module m\n"),
        (
            "cli/run.go",
            "package cli\nimport (\n\t\"m/web/server\"\n\t\"m/api\"\n)\nfunc Run() { server.Start(); api.Serve() }\n",
        ),
        ("web/server/start.go", "package server\nimport \"m/api\"\nfunc Start() { api.Serve() }\n"),
        ("web/server/start_test.go", "package server_test\nimport \"m/web/server\"\nvar _ = server.Start\n"),
        ("web/reply/reply.go", "package reply\nfunc A() {}\nfunc B() {}\n"),
        ("api/serve.go", "package api\nimport \"m/web/reply\"\nfunc Serve() {\n\treply.A()\n\treply.B()\n}\n"),
    ]);
    assert_eq!(places(&project, "Move web/server"), ["web/server 0", "cli/run.go 3", "web/server/start_test.go 2"]);
}

#[test]
fn a_file_that_still_uses_what_it_loses_gets_an_import() {
    let project = Scratch::new(&[
        ("a.py", "from b import page\ndef small(): pass\ndef big(): return page(), small()\n"),
        ("b.py", "from c import media\ndef page(): return media()\n"),
        ("c.py", "def media():\n    from a import small\n    return small()\n"),
    ]);
    assert_eq!(places(&project, "Move small"), ["a.py 2", "a.py 0", "c.py 2"]);
}
