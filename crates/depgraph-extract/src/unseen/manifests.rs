//! The parts of a manifest that can make code run in a test, as opposed to those that export, package or lint it.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::Tree;
use crate::facts::words;
use crate::path;

/// Settings that the resolvers follow, or that only list what a package offers.
const FOLLOWED: [&str; 6] = ["tsconfig", "jsconfig", "deno.json", "jsr.json", "requirements", "api-extractor"];
/// The keys of `package.json` that offer the package to others, or set up tools that run no test.
const PACKAGE_KEYS: &str = "name description keywords main module browser source types typings typesVersions exports \
                            imports bin files sideEffects unpkg jsdelivr svelte publishConfig directories workspaces \
                            dependencies devDependencies peerDependencies eslintConfig lint-staged size-limit tshy zshy";
/// Words in the titles of the sections of a Python project's settings that are for the same.
const SECTIONS: &str = "ruff mypy pyright flake8 isort black pylint coverage codespell towncrier bumpversion setuptools \
                        bandit djlint flit hatch metadata urls dependencies";

/// Why a manifest names some code, from the least that this can do to a test to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    /// It is a command, which runs only if something starts it.
    Command,
    /// It is a plug-in for those who install the package, which test code is not.
    Offer,
    Load,
}

/// Each word that may name code that tests run.
pub(super) type Settings = FxHashMap<String, Purpose>;

/// The settings in the file at `file`, or `None` if its format is not known.
pub(super) fn settings(file: &str, text: &str) -> Option<Settings> {
    let name = path::name(file);
    if FOLLOWED.iter().any(|start| name.starts_with(start)) || name.ends_with(".csproj") {
        Some(Settings::default())
    } else if name == "package.json" {
        Some(package_settings(serde_json::from_str(text).ok()?))
    } else if name == "composer.json" {
        Some(composer_settings(&serde_json::from_str(text).ok()?))
    } else {
        let is_pyproject = name.starts_with("pyproject") && path::extension(name) == Some("toml");
        (is_pyproject || matches!(name, "setup.cfg" | "tox.ini")).then(|| sections(text))
    }
}

/// Whether pytest is told to collect examples from text files, by its own option or by a plug-in for that.
pub(super) fn run_documentation(tree: Tree<'_>) -> bool {
    is_pytest_told(tree, &["doctest-glob", "doctest-rst", "markdown-docs", "--codeblocks", "Sybil("])
}

/// Whether the examples in Python's docstrings are run.
pub(super) fn run_docstrings(tree: Tree<'_>) -> bool {
    is_pytest_told(tree, &["doctest-modules", "doctest-plus", "xdoctest", "Sybil("])
}

fn is_pytest_told(tree: Tree<'_>, options: &[&str]) -> bool {
    const FILES: [&str; 7] =
        ["pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py"];
    let settings = tree.paths.iter().filter(|file| FILES.contains(&path::name(file)));
    let mut texts = settings.filter_map(|file| tree.sources.read_text(file).ok());
    texts.any(|text| options.iter().any(|option| text.contains(option)))
}

fn package_settings(mut manifest: serde_json::Map<String, Value>) -> Settings {
    manifest.retain(|key, _| !PACKAGE_KEYS.split(' ').any(|known| known == key));
    if let Some(Value::Object(scripts)) = manifest.get_mut("scripts") {
        scripts.retain(|name, _| name.contains("test") || name.contains("spec"));
    }
    words(&Value::Object(manifest).to_string()).map(|(_, word)| (word.to_owned(), Purpose::Load)).collect()
}

/// The other maps of `autoload` only say where a class would be found.
fn composer_settings(manifest: &Value) -> Settings {
    let commands = ["/scripts", "/bin"].map(|key| (key, Purpose::Command));
    let loads = ["/autoload/files", "/autoload-dev/files", "/extra"].map(|key| (key, Purpose::Load));
    let mut settings = Settings::default();
    for (key, purpose) in commands.into_iter().chain(loads) {
        let text = manifest.pointer(key).map(Value::to_string).unwrap_or_default();
        settings.extend(words(&text).map(|(_, word)| (word.to_owned(), purpose)));
    }
    settings
}

fn sections(text: &str) -> Settings {
    let mut settings = Settings::default();
    let (mut is_relevant, mut purpose) = (true, Purpose::Load);
    for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
        if line.starts_with('[') {
            let mut title = line.split(|letter: char| !letter.is_alphanumeric());
            is_relevant = line.trim() != "[project]" && !title.any(|word| SECTIONS.split(' ').any(|one| one == word));
            purpose = if line.contains("scripts]") {
                Purpose::Command
            } else if line.contains("entry-points") && !line.contains("pytest11") {
                Purpose::Offer
            } else {
                Purpose::Load
            };
        } else if is_relevant {
            for (_, word) in words(line) {
                settings.entry(word.to_owned()).and_modify(|known| *known = purpose.max(*known)).or_insert(purpose);
            }
        }
    }
    settings
}
