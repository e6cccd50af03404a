//! Maven and Gradle, which take the names of classes.

use depgraph_core::{FileId, SymbolKind};

use crate::ecosystem::tooling::{Passing, Run, Tooling, Tree, path_argument};
use crate::path;

pub(super) static TOOLING: Tooling = Tooling { runs, ..Tooling::NONE };

const GRADLE_BUILDS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];

fn runs(tree: &Tree<'_>, file: FileId) -> Vec<Run> {
    let path = tree.path(file);
    let builds = [&["pom.xml"], &GRADLE_BUILDS[..], &GRADLE_SETTINGS].concat();
    let Some(folder) = tree.nearest(path, &builds) else { return Vec::new() };
    let classes = class_patterns(tree, file);
    let run = if tree.has(folder, "pom.xml") {
        Some(maven(tree, folder, path, classes))
    } else {
        gradle(tree, folder, path, classes)
    };
    run.into_iter().collect()
}

/// The file's classes by their full names. Both tools need `$*` to take those nested in them.
fn class_patterns(tree: &Tree<'_>, file: FileId) -> Vec<String> {
    let source = tree.source(file);
    let declared = source.lines().find_map(|line| line.trim_start().strip_prefix("package "));
    let package = declared.and_then(|rest| rest.trim_start().split([';', ' ', '/']).next()).unwrap_or_default();
    let prefix = if package.is_empty() { String::new() } else { format!("{}.", package.replace('`', "")) };

    let is_class = |symbol: &&depgraph_core::Symbol| symbol.kind == SymbolKind::Class;
    let outermost: Vec<_> = tree.top_level(file).into_iter().filter(is_class).collect();
    let all = tree
        .graph
        .symbols()
        .map_or(0, |symbols| symbols.in_file(file).map(|id| symbols.get(id)).filter(is_class).count());
    let mut patterns: Vec<String> = outermost.iter().map(|class| format!("{prefix}{}", class.name)).collect();
    if patterns.is_empty() {
        patterns.push(format!("{prefix}{}", path::stem(tree.path(file))));
    }
    if all > outermost.len() {
        patterns = patterns.into_iter().flat_map(|class| [class.clone(), format!("{class}$*")]).collect();
    }
    patterns
}

fn maven(tree: &Tree<'_>, module: &str, path: &str, classes: Vec<String>) -> Run {
    // The outermost build that lists the module, directly or not, also builds the modules that it needs.
    let mut top = module;
    for folder in path::ancestors(module).skip(1).filter(|folder| tree.has(folder, "pom.xml")) {
        let (pom, child) = (tree.text(folder, "pom.xml"), path::within(folder, top).unwrap_or(top));
        let mut listed = pom.split("<module>").skip(1).filter_map(|rest| rest.split('<').next());
        if listed.any(|entry| path::resolve("", entry.trim().trim_end_matches("pom.xml")).as_deref() == Some(child)) {
            top = folder;
        }
    }
    let name = path::stem(path);
    let has_failsafe =
        [module, top].iter().any(|folder| tree.text(folder, "pom.xml").contains("maven-failsafe-plugin"));
    let is_integration = has_failsafe && (name.starts_with("IT") || name.ends_with("IT") || name.ends_with("ITCase"));

    let mut argv = vec![if tree.has(top, "mvnw") { "./mvnw" } else { "mvn" }];
    argv.push(if is_integration { "verify" } else { "test" });
    let project = path_argument(top, module);
    if module != top {
        argv.extend(["-pl", &project, "-am", "-Dsurefire.failIfNoSpecifiedTests=false"]);
        argv.extend(is_integration.then_some("-Dfailsafe.failIfNoSpecifiedTests=false"));
    }
    let prefix = if is_integration { "-Dit.test=" } else { "-Dtest=" };
    Run::new("maven", top, &argv).selecting(Passing::Joined { prefix, separator: "," }, classes)
}

fn gradle(tree: &Tree<'_>, folder: &str, path: &str, classes: Vec<String>) -> Option<Run> {
    let top = tree.nearest(path, &GRADLE_SETTINGS).unwrap_or(folder);
    // A project whose parent sets it up has no build script of its own.
    let inside = format!("/{}", path::within(folder, path)?);
    let (below, source_set) = match inside.split_once("/src/") {
        Some((below, rest)) => (below.trim_start_matches('/'), rest.split('/').next()?),
        None => ("", "test"),
    };
    let project = path::join(folder, below);
    let is_android = tree.has(&project, "src/main/AndroidManifest.xml")
        || GRADLE_BUILDS.iter().any(|name| tree.text(&project, name).contains("android {"));

    let mut argv = vec![if tree.has(top, "gradlew") { "./gradlew" } else { "gradle" }];
    let project_argument = path_argument(top, &project);
    if project != top {
        argv.extend(["-p", &project_argument]);
    }
    // Tasks that only gather others take no filter.
    let (task, is_filtered) = match source_set {
        "androidTest" => ("connectedAndroidTest", false),
        "commonTest" => ("allTests", false),
        _ if is_android => ("test", false),
        name if name == "test" || (name.ends_with("Test") && name.starts_with(char::is_alphabetic)) => (name, true),
        _ => return None,
    };
    // A bare name would also run the task, with this filter, in every project below.
    let has_projects_below =
        project == top && GRADLE_SETTINGS.iter().any(|name| tree.text(top, name).contains("include"));
    let task = if has_projects_below { format!(":{task}") } else { task.to_owned() };
    argv.push(&task);
    let run = Run::new("gradle", top, &argv);
    Some(if is_filtered { run.selecting(Passing::AfterFlag("--tests"), classes) } else { run })
}
