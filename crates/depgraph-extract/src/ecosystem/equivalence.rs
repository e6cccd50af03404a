//! Test support: a skim must give the same imports as the full parse.

use proptest::test_runner::{Config, RngSeed};

use super::{Dialect, Ecosystem};
use crate::discover::{Filter, discover};
use crate::facts::{Depth, Flags, ImportKind};
use crate::{Sources, path};

pub(crate) fn seeded() -> Config {
    Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The imports that give edges, and the file's flags.
fn summary(dialect: &Dialect, text: &str, depth: Depth) -> Option<(Vec<String>, Flags)> {
    let facts = dialect.parse(text, depth).ok()?.facts;
    let imports = facts.imports.iter().filter(|import| import.kind != ImportKind::Silent).map(|import| {
        let names = [import.specifier, import.detail.unwrap_or_default(), import.text].map(|name| facts.name(name));
        format!("line {} at {}: {:?} {} {names:?}", import.line, import.at, import.kind, import.form)
    });
    let mut imports: Vec<String> = imports.collect();
    imports.sort();
    imports.dedup();
    Some((imports, facts.flags))
}

pub(crate) fn check_text(dialect: &Dialect, text: &str, name: &str) {
    let (Some(mut skimmed), Some(mut parsed)) =
        (summary(dialect, text, Depth::Imports), summary(dialect, text, Depth::Symbols))
    else {
        return;
    };
    let common: Vec<String> = skimmed.0.iter().filter(|import| parsed.0.contains(import)).cloned().collect();
    skimmed.0.retain(|import| !common.contains(import));
    parsed.0.retain(|import| !common.contains(import));
    assert_eq!(skimmed, parsed, "the skim (left) and the parse differ on {name}");
}

/// Checks the fixtures, and the folder that `DEPGRAPH_SKIM_CORPUS` names.
pub(crate) fn check_trees(ecosystem: &Ecosystem) {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/cases").into();
    let mut checked = 0;
    for root in std::iter::once(fixtures).chain(std::env::var_os("DEPGRAPH_SKIM_CORPUS")) {
        let sources = Sources::folder(root);
        for file in discover(&sources, &Filter::new(&[], &[]).unwrap()).unwrap().paths {
            let extension = path::extension(&file).unwrap_or_default();
            if let Some(dialect) = ecosystem.dialects.iter().find(|dialect| dialect.extensions.contains(&extension)) {
                check_text(dialect, &sources.read_text(&file).unwrap(), &file);
                checked += 1;
            }
        }
    }
    println!("the skim and the parse agree on {checked} files");
    assert!(checked > 0);
}
