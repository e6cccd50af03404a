//! Python. Imports alone decide the file edges, so the file graph needs only the skim.

mod annotations;
mod calls;
mod classes;
mod definitions;
mod expressions;
mod imports;
mod lexer;
mod lexicon;
mod lower;
mod names;
mod narrowing;
pub(super) mod outline;
mod pins;
mod project;
mod repair;
mod resolver;
mod runners;
mod skim;
mod standard;
mod syntax;
mod traits;
mod variables;

use depgraph_core::Language;

use super::{Dialect, Ecosystem, Rules};
use crate::facts::{Builder, Depth, Flags, ImportKind};
use crate::syntax::{OverBudget, Parsed, Part};

pub(super) static ECOSYSTEM: Ecosystem = Ecosystem {
    dialects: &[Dialect {
        language: Language::Python,
        traits: &traits::PYTHON,
        lexicon: &lexicon::PYTHON,
        extensions: &["py", "pyi"],
        grammar: None,
        extract,
    }],
    rules: Rules {
        explicit_receiver: true,
        structural_interfaces: true,
        lexical_mounts: false,
        constructors: &["__init__", "__new__"],
        is_builtin: standard::is_builtin,
        modules_escape: true,
        module_catch_all: Some("__getattr__"),
        signatures: include_str!("signatures.txt"),
        ..Rules::DEFAULT
    },
    tooling: &pins::TOOLING,
    resolver: |workspace, files| Box::new(resolver::Modules::new(workspace, files)),
};

fn extract(text: &str, depth: Depth) -> Result<Parsed, OverBudget> {
    let mut out = Builder::new(text, depth);
    let lowered = if depth == Depth::Imports { None } else { Some(lower::lower(text, &mut out)?) };
    // Where the tree has errors its imports still bind names, but the skim is the better judge of the edges.
    if lowered.as_ref().is_none_or(Part::has_errors) {
        out.facts.imports.iter_mut().for_each(|import| import.kind = ImportKind::Silent);
        skim::skim(text, &mut out);
    }
    out.facts.flags.set(Flags::ENTRY, has_main_guard(text));
    Ok(Parsed { facts: out.finish(), parts: Vec::from_iter(lowered) })
}

fn has_main_guard(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), "__main__").any(|at| {
        let before = text[..at].trim_end_matches(['"', '\'', ' ']).trim_end_matches(['=', ' ']);
        before.ends_with("if __name__")
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ecosystem::equivalence;

    #[test]
    fn the_skim_agrees_with_the_parse_on_whole_trees() {
        equivalence::check_trees(&ECOSYSTEM);
    }

    const STATEMENTS: &[&str] = &[
        "import a.b as c, d",
        "from . import (e,  # import no\n  f as g,\n)",
        "from ..h.i import *",
        "x = 1; import j",
        "from k \\\n  import l",
        "s = '''\nimport no\n''' + \"import no\" + r'\\'' # import no",
        "t = f\"{d['k']:#x} {{ {'import no'!r:>{w}}\"",
        "m = importlib.import_module('.m', __package__)",
        "n = __import__(name)",
        "if x: import o",
        "y = [\n1,\n]",
        "raise E from cause",
    ];
    const BLOCKS: &[&[&str]] = &[
        &["def f(\na,\n):"],
        &["async def g():"],
        &["class C:"],
        &["try:", "except E:"],
        &["if TYPE_CHECKING:", "else:"],
        &["if not t.TYPE_CHECKING:", "elif z:", "else:"],
        &["if z:", "elif TYPE_CHECKING:", "else:"],
        &["if __name__ == '__main__':", "else:"],
        &["if ('__main__' != __name__):", "elif z:", "else:"],
    ];

    fn indented(lines: &[String]) -> impl Iterator<Item = String> {
        lines.iter().map(|line| format!("    {line}"))
    }

    fn program() -> impl Strategy<Value = Vec<String>> {
        let simple = prop::collection::vec(prop::sample::select(STATEMENTS).prop_map(String::from), 1..4);
        simple.prop_recursive(3, 24, 3, |inner| {
            (prop::sample::select(BLOCKS), inner.clone(), inner).prop_map(|(headers, body, after)| {
                let clauses = headers.iter().flat_map(|&header| std::iter::once(header.into()).chain(indented(&body)));
                clauses.chain(after).collect()
            })
        })
    }

    proptest! {
        #![proptest_config(equivalence::seeded())]

        #[test]
        fn the_skim_agrees_with_the_parse_on_generated_programs(lines in program()) {
            equivalence::check_text(&ECOSYSTEM.dialects[0], &(lines.join("\n") + "\n"), "generated");
        }

        #[test]
        fn no_text_makes_it_panic(text in r#"([fr'"{}\\\n #:;(),.é]|import|from |import_module|def |if ){0,40}"#) {
            for depth in [Depth::Imports, Depth::Symbols] {
                prop_assert!(extract(&text, depth).is_ok());
            }
        }
    }
}
