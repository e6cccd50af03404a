//! What the code around a line says about whether it can fail.
//!
//! One walk shows each node of the tree to the readers: [`conditions`] for what a build leaves out, [`handlers`] for
//! failures that are caught or expected, [`probes`] for tests of a name, [`uses`] for names that need not exist, and
//! [`signs`], [`matches`] and [`results`] for what a definition has or must have. The words that they look for are
//! the language's traits.

mod conditions;
mod handlers;
pub(super) mod manifests;
mod matches;
mod place;
mod probes;
mod results;
mod signs;
mod uses;

use std::ops::Range;

use depgraph_core::context::{Context, Guard, GuardKind, Sign, SignKind};
use depgraph_core::traits::{Checking, Traits};

use self::probes::Probes;
use crate::syntax::Part;
use crate::text::{LineTable, line_lengths};

pub(super) fn read(traits: &'static Traits, text: &str, parts: &[Part]) -> Context {
    let mut notes = Notes::new(text);
    let fails_at_run_time = !matches!(traits.failures.checking, Checking::Compiler(_));
    conditions::read_file(&traits.failures, text, &mut notes);
    signs::read_file(traits, parts, text, &mut notes);
    for part in parts {
        let mut probes = Probes::default();
        place::visit(text, part, |place| {
            conditions::read(&traits.failures, place, &mut notes);
            signs::read(traits, place, &mut notes);
            matches::read(place, &mut notes);
            if traits.calls.has_several_results {
                results::read(place, &mut notes);
            }
            if fails_at_run_time {
                handlers::read(&traits.failures, place, &mut notes);
                probes.read(&traits.failures, place, &mut notes);
                uses::read(&traits.failures, place, &mut notes);
            }
        });
        probes.follow_flags(&mut notes);
    }
    notes.context
}

/// Collects a context, and turns offsets into lines.
struct Notes {
    lines: LineTable,
    context: Context,
}

impl Notes {
    fn new(text: &str) -> Self {
        Self { lines: LineTable::new(&line_lengths(text)), context: Context::default() }
    }

    fn line_at(&self, offset: usize) -> u32 {
        self.lines.line_at(offset as u32)
    }

    fn guard(&mut self, range: Range<usize>, kind: GuardKind) {
        let lines = self.line_at(range.start)..=self.line_at(range.end.saturating_sub(1).max(range.start));
        self.context.guards.push(Guard { lines, kind });
    }

    fn sign(&mut self, offset: usize, kind: SignKind) {
        self.context.signs.push(Sign { offset: offset as u32, line: self.line_at(offset), kind });
    }
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

fn words(code: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    code.split(|character| !is_word_character(character)).filter(|word| !word.is_empty())
}

/// Whether `word` is in `list`, which spaces separate.
fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

fn has_any(code: &str, list: &str) -> bool {
    words(code).any(|word| is_listed(list, word))
}

/// The words of the strings in `code`.
fn quoted_words(code: &str) -> impl Iterator<Item = &str> {
    code.split(['"', '\'']).skip(1).step_by(2).flat_map(words)
}
