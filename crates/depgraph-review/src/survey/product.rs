//! Which files speak for the product: not its tests, tools and examples, nor code that a bundler wrote.

use depgraph_core::{File, FileId, Language, is_auxiliary};

use crate::structure::Structure;

/// At the root, these hold what comes with the product. Deeper down they are common names for its parts.
const SIDE_FOLDERS: [&str; 8] = ["benchmark", "contrib", "dev", "example", "extra", "extras", "playground", "tooling"];
/// A shorter bundle changes no share, so its text is not read.
const SHORTEST_BUNDLE: u32 = 200;

/// Whether `path` lies among tests, examples, tools or third-party code.
pub fn is_aside(path: &str) -> bool {
    is_auxiliary(path) || path.split_once('/').is_some_and(|(top, _)| SIDE_FOLDERS.contains(&top))
}

pub fn is_product(structure: &Structure, file: FileId) -> bool {
    !structure.graph.file(file).test && !is_aside(structure.path(file)) && !structure.bundles.contains(&file)
}

/// Whether `file` has the marks of esbuild, webpack or a source map, which outlast a formatter.
pub fn is_bundle(file: &File, read: &dyn Fn(&str) -> Option<String>) -> bool {
    let is_prelude = |line: &str| {
        let value = line.strip_prefix("var ").and_then(|rest| rest.split_once(" = ")).map(|(_, value)| value);
        value.is_some_and(|value| matches!(value.trim_end_matches(';'), "Object.defineProperty" | "Object.create"))
    };
    let is_mark = |line: &str| line.starts_with("/******/") || line.starts_with("//# sourceMappingURL=");
    file.language == Language::JavaScript
        && file.lines >= SHORTEST_BUNDLE
        && read(&file.path).is_some_and(|text| text.lines().take(3).any(is_prelude) || text.lines().any(is_mark))
}

#[cfg(test)]
mod tests {
    use super::is_aside;

    #[test]
    fn a_side_folder_within_the_source_is_the_product() {
        let paths = ["src/main/java/com/example/App.java", "app/tools/find.py", "docs.py", "django/contrib/a.py"];
        assert_eq!(paths.map(is_aside), [false; 4]);
        assert_eq!(["demo/src/app.ts", "ui/docs/a.ts", "src/vendor/a.c", "dev/main.py"].map(is_aside), [true; 4]);
    }
}
