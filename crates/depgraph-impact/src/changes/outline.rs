//! One version of a file, as the tokens that each of its definitions owns.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use depgraph_core::{FileId, SymbolId, SymbolKind, Symbols, Token};
use xxhash_rust::xxh3::Xxh3Default;

use crate::paths::is_word_character;

/// A definition without the definitions inside it.
pub(super) struct Definition<'a> {
    pub(super) id: SymbolId,
    pub(super) name: String,
    pub(super) signature: Vec<u64>,
    pub(super) body: Vec<u64>,
    /// A hash of its own text, comments and layout included.
    pub(super) text: u64,
    /// The text of its tokens, apart from imports.
    pub(super) words: Vec<&'a str>,
}

pub(super) struct Outline<'a> {
    /// The file itself comes first.
    pub(super) definitions: Vec<Definition<'a>>,
    /// The tokens of each import or other wiring at the top level.
    pub(super) wiring: Vec<Vec<&'a str>>,
}

impl<'a> Outline<'a> {
    pub(super) fn new(symbols: &Symbols, file: FileId, text: &'a str, tokens: &[Token]) -> Self {
        let ids: Vec<_> = symbols.in_file(file).collect();
        let blank = |&id: &SymbolId| {
            let name = symbols.qualified_name(id);
            Definition { id, name, signature: Vec::new(), body: Vec::new(), text: 0, words: Vec::new() }
        };
        let mut definitions: Vec<_> = ids.iter().map(blank).collect();
        let mut wiring: BTreeMap<u32, Vec<&str>> = BTreeMap::new();
        let mut tokens = tokens.iter().peekable();
        let mut start = 0;
        for (end, owners) in segments(symbols, &ids, text.len() as u32) {
            let own_text = text.get(start as usize..end as usize).unwrap_or_default().trim();
            for &owner in owners.iter().filter(|_| !own_text.is_empty()) {
                let mut hasher = Xxh3Default::new();
                hasher.update(&definitions[owner].text.to_le_bytes());
                hasher.update(own_text.as_bytes());
                definitions[owner].text = hasher.digest();
            }
            while let Some(token) = tokens.next_if(|token| token.span.start < end) {
                let word = text.get(token.span.start as usize..token.span.end as usize).unwrap_or_default();
                for &owner in &owners {
                    let (symbol, definition) = (symbols.get(ids[owner]), &mut definitions[owner]);
                    let top_level = matches!(symbol.kind, SymbolKind::File | SymbolKind::Module);
                    match token.wiring {
                        Some(statement) if top_level => wiring.entry(statement).or_default().push(word),
                        // What merely separates or exports the definitions inside is not a change of its own.
                        _ if top_level && matches!(word, "," | ";") => {}
                        _ => {
                            let in_signature = owner > 0 && token.span.start < symbol.body_start;
                            if in_signature { &mut definition.signature } else { &mut definition.body }
                                .push(token.fingerprint);
                            definition.words.push(word);
                        }
                    }
                }
            }
            start = end;
        }
        Self { definitions, wiring: wiring.into_values().collect() }
    }
}

pub(super) fn is_name(word: &str) -> bool {
    !word.is_empty() && word.chars().all(is_word_character)
}

/// Cuts the file into runs, each with its end and the innermost definitions there. Several own a run if they have the
/// same span, as in `a, b = f()`.
fn segments(symbols: &Symbols, ids: &[SymbolId], length: u32) -> Vec<(u32, Vec<usize>)> {
    let mut spans: BTreeMap<(u32, Reverse<u32>), Vec<usize>> = BTreeMap::new();
    for (position, &id) in ids.iter().enumerate().skip(1) {
        let span = &symbols.get(id).span;
        spans.entry((span.start, Reverse(span.end))).or_default().push(position);
    }
    let mut segments = Vec::new();
    let mut open = vec![(u32::MAX, vec![0])];
    let mut reached = 0;
    let last = ((length, Reverse(length)), Vec::new());
    for ((start, Reverse(end)), owners) in spans.into_iter().chain([last]).filter(|_| !ids.is_empty()) {
        while let Some((until, around)) = open.last().cloned() {
            if until.min(start) > reached {
                reached = until.min(start);
                segments.push((reached, around));
            }
            if until > start || open.len() == 1 {
                break;
            }
            open.pop();
        }
        open.push((end, owners));
    }
    segments
}
