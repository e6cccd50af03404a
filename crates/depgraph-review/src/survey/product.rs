//! Which files speak for the product: not its tests, tools and examples, nor code that a bundler wrote.

use depgraph_core::{File, FileId, Language, is_auxiliary, is_side_code};

use crate::structure::Structure;

/// A shorter bundle changes no share, so its text is not read.
const SHORTEST_BUNDLE: u32 = 200;

/// Whether `path` lies among tests, examples, tools or third-party code.
pub fn is_aside(path: &str) -> bool {
    is_auxiliary(path) || is_side_code(path)
}

/// The graph knows which files are tests, so the name of a folder need not say.
pub fn is_product(structure: &Structure, file: FileId) -> bool {
    !structure.graph.file(file).test && !is_side_code(structure.path(file)) && !structure.bundles.contains(&file)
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
