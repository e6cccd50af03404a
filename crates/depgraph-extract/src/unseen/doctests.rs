//! The examples in documentation that a test runner runs, which make their file a test.

use depgraph_core::FileId;
use depgraph_core::traits::Doctests;
use rayon::prelude::*;

use super::{Tree, manifests};

/// Info strings of the code blocks that rustdoc compiles.
const RUSTDOC_TAGS: [&str; 5] = ["rust", "no_run", "should_panic", "compile_fail", "edition"];

/// The lines of a file's examples, each with its number.
pub(super) type Examples = Vec<(u32, String)>;

pub(super) fn find(tree: Tree<'_>) -> Vec<(FileId, Examples)> {
    let runs_docstrings = manifests::run_docstrings(tree);
    let in_file = |index: usize| {
        let file = tree.graph.file(FileId::new(index));
        let read: fn(&str) -> Examples = match file.traits.testing.doctests {
            Doctests::CodeBlocks if !file.test => code_blocks,
            Doctests::Prompts if runs_docstrings => prompts,
            _ => return None,
        };
        let examples = read(&tree.sources.read_text(&file.path).ok()?);
        (!examples.is_empty()).then_some((FileId::new(index), examples))
    };
    (0..tree.files.len()).into_par_iter().filter_map(in_file).collect()
}

fn prompts(text: &str) -> Examples {
    let lines = (1..).zip(text.lines().map(str::trim_start));
    let code = |line: &str| line.strip_prefix(">>> ").or_else(|| line.strip_prefix("... ")).map(str::to_owned);
    lines.filter_map(|(number, line)| Some((number, code(line)?))).collect()
}

fn code_blocks(text: &str) -> Examples {
    let mut examples = Vec::new();
    // Inside a block, whether it is compiled.
    let mut block: Option<bool> = None;
    for (number, line) in (1..).zip(text.lines().map(str::trim_start)) {
        let Some(line) = line.strip_prefix("///").or_else(|| line.strip_prefix("//!")).map(str::trim) else {
            block = None;
            continue;
        };
        if let Some(info) = line.strip_prefix("```") {
            let is_rust = info.is_empty() || RUSTDOC_TAGS.iter().any(|tag| info.contains(tag));
            block = block.is_none().then_some(is_rust && !info.contains("ignore"));
        } else if block == Some(true) {
            examples.push((number, line.to_owned()));
        }
    }
    examples
}
