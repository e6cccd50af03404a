//! Imports, and the uses of a name that a script gets past although the name is missing.

use depgraph_core::context::{GuardKind, NameUse, Need};
use depgraph_core::traits::{Failures, MissingName};

use super::place::Place;
use super::{Notes, is_word_character};

pub(super) fn read(rules: &Failures, place: &Place, notes: &mut Notes) {
    let word = place.word().filter(|_| place.node().is_named());
    let need = match rules.missing_name {
        MissingName::Raises => {
            if matches!(place.kind(), "import_statement" | "import_from_statement") {
                notes.guard(place.range(), GuardKind::Import);
            }
            return;
        }
        MissingName::IsUndefined => {
            if word == Some("require") && place.arguments().is_some() {
                notes.guard(place.statement_range(), GuardKind::LenientImport);
            }
            word.map(|_| need_of_value(place))
        }
        MissingName::FailsWhenNeeded => {
            if place.kind() == "namespace_use_declaration" {
                notes.guard(place.range(), GuardKind::LenientImport);
            }
            word.map(|_| need_of_class(place))
        }
    };
    if let Some((name, need)) = word.zip(need) {
        let line = notes.line_at(place.range().start);
        notes.context.uses.push(NameUse { line, name: name.into(), need });
    }
}

fn need_of_value(place: &Place) -> Need {
    if is_dereferenced(place) {
        Need::Definition
    } else if place.before().ends_with('.') {
        Need::Nothing
    } else {
        Need::Variable
    }
}

/// An import, a test of a type and `A::class` load nothing.
fn need_of_class(place: &Place) -> Need {
    let before = place.before().trim_end_matches(|character| is_word_character(character) || character == '\\');
    let passes = place.after().starts_with("::class")
        || before.ends_with("instanceof ")
        || before.ends_with("catch (")
        || place.statement().kind() == "namespace_use_declaration";
    if passes { Need::Nothing } else { Need::Definition }
}

/// Whether JavaScript does more than read the name, so that `undefined` would throw.
pub(super) fn is_dereferenced(place: &Place) -> bool {
    let before = place.before().trim_end_matches(|character| is_word_character(character) || character == '.');
    place.after().starts_with(['(', '.', '[', '`'])
        || ["new ", "extends ", "instanceof ", "<", "} = "].iter().any(|operator| before.ends_with(operator))
}
