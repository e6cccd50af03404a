use std::collections::BTreeMap;

use depgraph_core::{Domains, Graph, GraphBuilder, Package, PathPattern, Role};

use crate::support::file;

/// `folder/*N` stands for N files, and `NAME=FOLDER` for a workspace member.
fn project(entries: &str) -> Graph {
    let mut builder = GraphBuilder::new();
    for entry in entries.split_whitespace() {
        if let Some((name, folder)) = entry.split_once('=') {
            builder.add_package(Package::new(name, folder));
        } else if let Some((folder, count)) = entry.split_once('*') {
            for n in 0..count.parse::<u32>().unwrap() {
                builder.add_file(file(&format!("{folder}f{n}.py")));
            }
        } else {
            builder.add_file(file(entry));
        }
    }
    builder.build()
}

/// Each domain with its number of files. Ungraded ones are in brackets, and `-` counts the files outside.
fn summary(graph: &Graph, domains: &Domains) -> String {
    let mut counts = BTreeMap::new();
    for domain in graph.file_ids().map(|file| domains.of(file)) {
        let label = domain.map_or("-".into(), |domain| match domain.role {
            Role::Domain => domain.name.clone(),
            _ => format!("[{}]", domain.name),
        });
        *counts.entry(label).or_insert(0) += 1;
    }
    counts.iter().map(|(label, count)| format!("{label}:{count}")).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(entries: &str, origin: &str, expected: &str) {
    let graph = project(entries);
    let domains = Domains::discover(&graph);
    assert_eq!((domains.origin(), summary(&graph, &domains).as_str()), (origin, expected));

    // What `paths` promises: written down, they select the same files.
    let patterns = |paths: &[String]| paths.iter().map(|path| PathPattern::new(path).unwrap()).collect();
    let named: Vec<_> = domains.list().iter().map(|domain| (domain.name.clone(), patterns(&domain.paths))).collect();
    let configured = Domains::configured(&graph, &named, "test");
    for file in graph.file_ids() {
        let [before, after] = [&domains, &configured].map(|domains| domains.of(file).map(|domain| &domain.name));
        assert_eq!(before, after, "{}", graph.file(file).path);
    }
}

#[test]
fn the_first_rule_that_applies_wins() {
    let members = "a=packages/a b=packages/b packages/a/*1 packages/b/*1";
    check(
        &format!("domains/pay/*2 domains/ship/*1 utils/*1 src/x/*1 {members}"),
        "domains/*",
        "-:3 [utils]:1 pay:2 ship:1",
    );
    check(&format!("src/x/*1 src/y/*1 {members}"), "workspace members", "-:2 a:1 b:1");
    check("src/x/*1 src/y/*2 src/main.py other/*1", "src/*", "-:1 [src]:1 x:1 y:2");
    check("app/x/*1 app/y/*1 config/*1", "app/*", "-:1 x:1 y:1");
    check("x/*1 y/*2 main.py .storybook/*1", "the top-level folders", "-:1 [(root)]:1 x:1 y:2");
}

#[test]
fn wrappers_are_descended() {
    let java = "src/main/java/com/acme";
    check(&format!("{java}/pay/*2 {java}/ship/*1 src/test/java/*4"), &format!("{java}/*"), "-:4 pay:2 ship:1");
    check(
        "setup.py docs/conf.py tests/*9 shop/pay/*1 shop/ship/*1 shop/__init__.py",
        "shop/*",
        "-:11 [shop]:1 pay:1 ship:1",
    );
    check("src/shop/*3", "src/*", "shop:3");
    check("lib/*12 lib/css/*30 lib/wasm/*30 bin/*1 examples/a/*99", "lib/*", "-:99 bin:1 css:30 lib:12 wasm:30");
}

#[test]
fn a_flat_project_is_one_domain() {
    check("a.py b.py", "the top-level folders", "(root):2");
    check("src/*4 tests/*1", "the top-level folders", "src:4 tests:1");
}

#[test]
fn layers_are_not_graded_unless_there_is_nothing_else() {
    check("src/pay/*1 src/utils/*1 src/Models/*1", "src/*", "[Models]:1 [utils]:1 pay:1");
    check("app/api/*1 app/services/*1 app/main.py", "app/*", "[app]:1 api:1 services:1");
    assert!(Domains::discover(&project("app/api/*1 app/services/*1")).layers_stand_in());
    assert!(!Domains::discover(&project("app/api/*1 app/pay/*1")).layers_stand_in());
    check("api=api utils=utils api/*1 utils/*1", "workspace members", "api:1 utils:1");
}

#[test]
fn members_nest_and_have_short_unique_names() {
    check("tool= core=crates/core src/*2 crates/core/src/*1", "workspace members", "core:1 tool:2");
    check("example.com/m/pay/v2=pay @a.b/ui=ui pay/*1 ui/*1", "workspace members", "@a.b/ui:1 pay:1");
    check("x=a/x x=b/x a/x/*1 b/x/*1", "workspace members", "a/x:1 b/x:1");
}

#[test]
fn large_parts_are_not_left_out() {
    check("src/a/*20 src/b/*20 server/*30", "src/*", "a:20 b:20 server:30");
    let beside = "a=a ui=web/ui a/*300 web/ui/*9 web/server/api/*20 web/small/*19 web/*1";
    check(beside, "workspace members and the folders beside them", "-:20 a:300 server:20 ui:9");
    let origin = "the top-level folders and workspace members";
    check(
        "ui=web/ui kit=web/kit web/ui/*9 web/kit/*3 web/*2 db/*40 query/*30",
        origin,
        "db:40 kit:3 query:30 ui:9 web:2",
    );
}

#[test]
fn a_rust_module_file_belongs_to_its_folder() {
    check("src/lib.rs src/pay.rs src/pay/card.rs src/ship/mod.rs", "src/*", "[src]:1 pay:2 ship:1");
}

#[test]
fn the_most_specific_configured_pattern_wins() {
    let graph = project("src/a.py src/pay/a.py src/pay/api/a.py src/ship/api/a.py other.py");
    let named = [("all", "src/**"), ("pay", "src/pay"), ("api", "src/*/api")];
    let named = named.map(|(name, path)| (name.to_owned(), vec![PathPattern::new(path).unwrap()]));
    let domains = Domains::configured(&graph, &named, "test");
    assert_eq!(summary(&graph, &domains), "-:1 all:1 api:1 pay:2");
}

#[test]
fn translations_and_migrations_have_no_say() {
    let migrations = (0..90).map(|n| format!("db/migrate/{n}_a.py")).collect::<Vec<_>>().join(" ");
    let application = "app/billing/*3 app/stock/*3";
    check(&format!("{application} lang/de/*40 lang/pt_BR/*40"), "app/*", "-:80 billing:3 stock:3");
    check(&format!("{application} {migrations}"), "app/*", "-:90 billing:3 stock:3");
    check(&format!("{application} lang/parse/*40 lang/types/*40"), "lang/*", "app:6 parse:40 types:40");
}
