//! Which folders hold the product, and which only show, serve or test it. This is the one list of them.

use crate::path::{extension, file_name, folder};

/// What a folder is for, going by its name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// It holds the product, whatever the folders inside are called: `src/main/java/com/example/demo`, `app/tools`.
    Source,
    /// It only shows or measures the product, so no test is taken to run it unseen.
    Sample,
    /// It serves the product, and a test may run it.
    Tool,
    /// The same, but only at the root, since the name is a common one for a part of a product.
    RootTool,
    /// At the root, it holds what comes with the product, and may well be a domain.
    RootExtra,
    /// What tests read, wherever it lies.
    Fixtures,
    /// Tests, wherever they lie.
    Tests,
    /// What else supports the product, or the code of others, wherever it lies.
    Support,
}

fn purpose(folder: &str) -> Option<Purpose> {
    Some(match folder {
        "app" | "lib" | "src" => Purpose::Source,
        "bench" | "benches" | "benchmarks" | "demos" | "doc" | "docs" | "docs_src" | "examples" | "samples" => {
            Purpose::Sample
        }
        "demo" | "documentation" | "fuzz" | "scripts" | "tools" => Purpose::Tool,
        "benchmark" | "example" | "extras" | "playground" | "tooling" => Purpose::RootTool,
        "contrib" | "dev" | "extra" => Purpose::RootExtra,
        "__fixtures__" | "fixtures" | "testdata" => Purpose::Fixtures,
        "__tests__" | "test" | "tests" => Purpose::Tests,
        ".devcontainer" | "e2e" | "third_party" | "vendor" => Purpose::Support,
        _ => return None,
    })
}

/// The purposes of the folders around `path`, outermost first.
fn purposes(path: &str) -> impl Iterator<Item = Purpose> {
    folder(path).split('/').filter_map(purpose)
}

pub(crate) fn is_source_folder(name: &str) -> bool {
    purpose(name) == Some(Purpose::Source)
}

/// Whether the file only shows or measures the project, as documentation does.
pub fn is_sample(path: &str) -> bool {
    let by_folder = purposes(path).find(|purpose| matches!(purpose, Purpose::Source | Purpose::Sample));
    by_folder == Some(Purpose::Sample) || is_benchmark_project(path) || file_name(path).contains(".stories.")
}

/// Gradle keeps benchmarks in a source set of their own, and .NET in a project.
fn is_benchmark_project(path: &str) -> bool {
    let mut pairs = folder(path).split('/').zip(path.split('/').skip(1));
    pairs.any(|(name, next)| {
        (name == "src" && matches!(next, "jmh" | "benchmark") && matches!(extension(path), "java" | "kt"))
            || name.ends_with(".Benchmark")
            || name.ends_with(".Benchmarks")
    })
}

/// Whether the file is no part of the product: a sample, a tool, a test or the code of others.
pub fn is_auxiliary(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    is_accessory(&path) || purposes(&path).any(|purpose| purpose == Purpose::Tests)
}

/// Whether the file is a sample, a tool or the code of others, or lies in a top-level folder of extras. A folder that is
/// called `test` does not make it so, since a product may offer code for testing.
pub fn is_side_code(path: &str) -> bool {
    let top = path.split_once('/').and_then(|(top, _)| purpose(top));
    matches!(top, Some(Purpose::RootTool | Purpose::RootExtra)) || is_accessory(&path.to_ascii_lowercase())
}

fn is_accessory(path: &str) -> bool {
    let mut outer = purposes(path).take_while(|&purpose| purpose != Purpose::Source);
    outer.any(|purpose| matches!(purpose, Purpose::Sample | Purpose::Tool))
        || purposes(path).any(|purpose| matches!(purpose, Purpose::Fixtures | Purpose::Support))
}

/// Whether the file lies among samples, tests or templates, where files are broken on purpose.
pub fn is_specimen(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    is_sample(&path) || is_among_tests(&path) || is_under(&path, &["template", "templates"])
}

/// Whether the file lies among tests, and not where an application that they set up would look for its templates.
pub fn is_test_data(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    is_among_tests(&path) && !is_under(&path, &["template", "templates", "views", "layouts", "partials", "_includes"])
}

/// Whether the file is a copy of the code of others.
pub(crate) fn is_vendored(path: &str) -> bool {
    is_under(path, &["third_party", "vendor"])
}

fn is_among_tests(path: &str) -> bool {
    purposes(path).any(|purpose| matches!(purpose, Purpose::Fixtures | Purpose::Tests)) || is_under(path, &["spec"])
}

/// For names that may well be those of the product's own folders, and so have no purpose.
fn is_under(path: &str, names: &[&str]) -> bool {
    folder(path).split('/').any(|name| names.contains(&name))
}

/// Whether `path` lies in a top-level folder of examples, scripts, documentation or the like.
pub(crate) fn is_ancillary(path: &str) -> bool {
    let Some((top, _)) = path.split_once('/') else { return false };
    top.starts_with('.')
        || purpose(top).is_some_and(|purpose| {
            matches!(purpose, Purpose::Sample | Purpose::Tool | Purpose::RootTool | Purpose::Fixtures)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_folder_within_the_source_is_the_product() {
        let own = ["src/java/com/example/App.java", "app/tools/a.py", "docs.py", "web/contrib/a.py", "web/test/a.py"];
        assert_eq!(own.map(is_side_code), [false; 5]);
        assert_eq!(["demo/src/app.ts", "ui/docs/a.ts", "src/vendor/a.c", "dev/main.py"].map(is_side_code), [true; 4]);
    }

    #[test]
    fn the_folders_around_a_file_say_whether_it_is_the_product() {
        assert!(
            ["web/src/jmh/java/A.java", "Api.Benchmarks/A.cs", "src/button.stories.tsx"].into_iter().all(is_sample)
        );
        assert!(!is_sample("src/benchmark/runner.py"));
        for (path, sample, auxiliary, ancillary) in [
            ("examples/a.py", true, true, true),
            ("web/docs/a.js", true, true, false),
            ("scripts/a.py", false, true, true),
            ("playground/a.ts", false, false, true),
            ("src/vendor/a.c", false, true, false),
            ("src/examples/a.py", false, false, false),
            ("java/com/example/A.java", false, false, false),
            ("docs", false, false, false),
        ] {
            assert_eq!(
                (is_sample(path), is_auxiliary(path), is_ancillary(path)),
                (sample, auxiliary, ancillary),
                "{path}"
            );
        }
    }
}
