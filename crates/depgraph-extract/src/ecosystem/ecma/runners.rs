//! Jest, Vitest, Mocha, Playwright and Node's own runner, started through the package's manager.

use depgraph_core::{FileId, Origin};
use serde_json::Value;

use crate::ecosystem::tooling::{Passing, Run, Tree, json_object, path_argument};
use crate::path;

/// After one of these, `jest` may be the name of a script, which would not get our arguments.
const SCRIPT_RUNNERS: [&str; 10] =
    ["npm", "pnpm", "yarn", "run-s", "run-p", "npm-run-all", "concurrently", "turbo", "lerna", "nx"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Runner {
    Vitest,
    Jest,
    Mocha,
    Node,
    Playwright,
}

impl Runner {
    /// Those whose tests need not import them.
    const WITH_GLOBALS: [Self; 3] = [Self::Vitest, Self::Jest, Self::Mocha];

    /// Also the name of its program.
    fn name(self) -> &'static str {
        match self {
            Self::Vitest => "vitest",
            Self::Jest => "jest",
            Self::Mocha => "mocha",
            Self::Node => "node",
            Self::Playwright => "playwright",
        }
    }

    fn imported_as(name: &str, origin: Origin) -> Option<Self> {
        match (name, origin) {
            ("vitest", _) => Some(Self::Vitest),
            ("@jest/globals", _) => Some(Self::Jest),
            ("mocha", _) => Some(Self::Mocha),
            ("test", Origin::Standard) => Some(Self::Node),
            ("@playwright/test", _) => Some(Self::Playwright),
            _ => None,
        }
    }

    fn is_in_script(self, script: &str) -> bool {
        let has = |wanted: &str| script.split_whitespace().any(|word| path::stem(word) == wanted);
        if self == Self::Node { has("--test") } else { has(self.name()) }
    }

    fn has_settings(self, tree: &Tree<'_>, folder: &str, manifest: &Value) -> bool {
        let prefix = if self == Self::Mocha { ".mocharc.".to_owned() } else { format!("{}.config.", self.name()) };
        self != Self::Node && (tree.starting(folder, &prefix).next().is_some() || manifest[self.name()].is_object())
    }

    fn is_dependency(self, manifest: &Value) -> bool {
        let package = if self == Self::Playwright { "@playwright/test" } else { self.name() };
        ["devDependencies", "dependencies"].iter().any(|list| manifest[list].get(package).is_some())
    }
}

/// A folder with a `package.json`.
struct Package<'a> {
    folder: &'a str,
    manifest: Value,
}

impl Package<'_> {
    fn test_script(&self) -> &str {
        self.manifest["scripts"]["test"].as_str().unwrap_or_default()
    }

    /// The runner that this package sets up, of those given. Its script counts most, and a mere dependency least.
    fn runner(&self, tree: &Tree<'_>, candidates: &[Runner]) -> Option<Runner> {
        let find = |is_it: &dyn Fn(Runner) -> bool| candidates.iter().copied().find(|&runner| is_it(runner));
        find(&|runner| runner.is_in_script(self.test_script()))
            .or_else(|| find(&|runner| runner.has_settings(tree, self.folder, &self.manifest)))
            .or_else(|| find(&|runner| runner.is_dependency(&self.manifest)))
    }

    /// Whether the `test` script is one call of `runner` that ends, so that files can be added to it.
    fn script_takes_files(&self, runner: Runner) -> bool {
        let script = self.test_script();
        let watches =
            script.split_whitespace().any(|word| word.starts_with("--watch") || matches!(word, "watch" | "-w"));
        let runs_other_scripts = script.split_whitespace().any(|word| SCRIPT_RUNNERS.contains(&word));
        runner.is_in_script(script) && !watches && !runs_other_scripts && !script.contains(['&', '|', ';', '>', '#'])
    }
}

pub(super) fn runs(tree: &Tree<'_>, file: FileId) -> Vec<Run> {
    let path = tree.path(file);
    let read =
        |folder| Package { folder, manifest: json_object(&tree.text(folder, "package.json")).unwrap_or_default() };
    let packages: Vec<Package<'_>> =
        path::ancestors(path::parent(path)).filter(|folder| tree.has(folder, "package.json")).map(read).collect();
    let imported = imported_runner(tree, file);
    // Cypress has Mocha's globals, and only it can run such a file.
    if imported.is_none() && (path.contains(".cy.") || path::is_under(path, &["cypress"])) {
        return Vec::new();
    }
    let candidates = if imported.is_some() { imported.as_slice() } else { &Runner::WITH_GLOBALS };
    let set_up = packages.iter().find_map(|package| Some((package, package.runner(tree, candidates)?)));
    let by_node = || {
        let package = packages.iter().find(|package| Runner::Node.is_in_script(package.test_script()))?;
        Some((package, Runner::Node)).filter(|_| imported.is_none())
    };
    let no_package = Package { folder: "", manifest: Value::Null };
    let nearest = packages.first().unwrap_or(&no_package);
    let Some((package, runner)) = set_up.or_else(by_node).or(imported.map(|runner| (nearest, runner))) else {
        return Vec::new();
    };
    vec![run(package, runner, manager(tree, &packages), path)]
}

/// The runner that the file imports, or that a helper which it imports does.
fn imported_runner(tree: &Tree<'_>, file: FileId) -> Option<Runner> {
    let helpers = tree.graph.edges_from(file).iter().map(|edge| edge.to).filter(|&to| tree.graph.is_test_only(to));
    let mut imports = std::iter::once(file).chain(helpers).flat_map(|one| tree.imports(one));
    imports.find_map(|import| Runner::imported_as(&import.name, import.origin))
}

fn run(package: &Package<'_>, runner: Runner, manager: &'static str, path: &str) -> Run {
    let mut selector = path_argument(package.folder, path);
    // From version 21, `node --test` reads a path as a glob. A test file also runs as a program.
    if runner == Runner::Node && selector.contains(['[', '{', '(', '*', '?']) {
        return Run::new("node", package.folder, &["node"]).selecting(Passing::OneAtATime, vec![selector]);
    }
    let has_script = package.script_takes_files(runner);
    let mut argv = match (has_script, manager) {
        (true, "npm") => vec!["npm", "test", "--"],
        (true, _) => vec![manager, "run", "test"],
        _ if runner == Runner::Node => vec!["node", "--test"],
        // `--no` keeps npm from installing what is missing.
        (false, "npm") => vec!["npm", "exec", "--no", "--", runner.name()],
        (false, "pnpm") => vec!["pnpm", "exec", runner.name()],
        (false, _) => vec![manager, "run", runner.name()],
    };
    match runner {
        Runner::Jest => argv.push("--runTestsByPath"),
        Runner::Vitest if !has_script => argv.push("run"),
        Runner::Vitest if !package.test_script().split_whitespace().any(|word| matches!(word, "run" | "--run")) => {
            argv.push("--run");
        }
        Runner::Playwright => {
            argv.extend((!has_script).then_some("test"));
            // It takes regular expressions, in which a dot stands for any of their signs.
            selector = selector.replace(|sign| r"\^$*+?()[]{}|".contains(sign), ".");
        }
        _ => {}
    }
    Run::new(runner.name(), package.folder, &argv).selecting(Passing::Arguments, vec![selector])
}

fn manager(tree: &Tree<'_>, packages: &[Package<'_>]) -> &'static str {
    const FILES: [(&str, &str); 6] = [
        ("pnpm-lock.yaml", "pnpm"),
        ("pnpm-workspace.yaml", "pnpm"),
        ("yarn.lock", "yarn"),
        ("bun.lock", "bun"),
        ("bun.lockb", "bun"),
        ("package-lock.json", "npm"),
    ];
    let of_package = |package: &Package<'_>| {
        let declared = package.manifest["packageManager"].as_str().and_then(|field| field.split('@').next());
        let by_field = FILES.iter().find(|(_, manager)| Some(*manager) == declared);
        by_field.or_else(|| FILES.iter().find(|(name, _)| tree.has(package.folder, name))).map(|&(_, manager)| manager)
    };
    packages.iter().find_map(of_package).unwrap_or("npm")
}
