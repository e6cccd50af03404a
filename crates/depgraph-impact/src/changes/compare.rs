//! Pairs the definitions of two versions of a file by name, and says what happened to each.

use std::collections::VecDeque;

use depgraph_core::SymbolId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Definition, Outline, is_name};
use crate::ChangeKind;

/// A definition before and after. At least one side is there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    pub(super) old: Option<SymbolId>,
    pub(super) new: Option<SymbolId>,
    /// `None` if nothing happened to it.
    pub(super) kind: Option<ChangeKind>,
}

pub(super) struct Comparison {
    pub(super) pairs: Vec<Pair>,
    /// Whether the imports differ.
    pub(super) rewired: bool,
}

pub(super) fn compare(old: &Outline, new: &Outline) -> Comparison {
    let wiring = Rewiring::new(old, new);
    let mut partners: Vec<Option<usize>> = vec![None; new.definitions.len()];
    let mut taken = vec![false; old.definitions.len()];
    // Overloads share a name, so those that are the same find each other first.
    for strictness in [2, 1, 0] {
        let key = |definition: &'_ Definition| {
            let signature = if strictness > 0 { definition.signature.clone() } else { Vec::new() };
            (definition.name.clone(), signature, if strictness > 1 { definition.text } else { 0 })
        };
        let mut waiting: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
        for (position, definition) in old.definitions.iter().enumerate().filter(|(position, _)| !taken[*position]) {
            waiting.entry(key(definition)).or_default().push_back(position);
        }
        for (definition, partner) in new.definitions.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none())
        {
            *partner = waiting.get_mut(&key(definition)).and_then(VecDeque::pop_front);
            if let Some(position) = *partner {
                taken[position] = true;
            }
        }
    }
    let mut pairs = Vec::new();
    for (position, (after, partner)) in new.definitions.iter().zip(partners).enumerate() {
        let before = partner.map(|position| &old.definitions[position]);
        let kind = match before {
            None => Some(ChangeKind::Added),
            Some(before) if before.signature != after.signature => Some(ChangeKind::Signature),
            Some(before) if before.body != after.body => Some(ChangeKind::Body),
            Some(_) if after.words.iter().any(|word| wiring.rebound.contains(word)) => Some(ChangeKind::Body),
            Some(_) if position == 0 && wiring.has_effect => Some(ChangeKind::Body),
            Some(before) => {
                (before.text != after.text && !(position == 0 && wiring.differs)).then_some(ChangeKind::Cosmetic)
            }
        };
        pairs.push(Pair { old: before.map(|before| before.id), new: Some(after.id), kind });
    }
    let gone = old.definitions.iter().zip(taken).filter(|(_, taken)| !taken);
    pairs.extend(gone.map(|(before, _)| Pair { old: Some(before.id), new: None, kind: Some(ChangeKind::Removed) }));
    Comparison { pairs, rewired: wiring.differs }
}

/// Words of an import that bind nothing.
const KEYWORDS: &str = "as const crate export extern for from global impl import include mod package pub require self \
                        static super type use using where";

/// How the imports changed. Adding one is no change to the code around it, but pointing a name elsewhere is.
struct Rewiring<'a> {
    differs: bool,
    /// Names that were imported before and still are, but from somewhere else.
    rebound: FxHashSet<&'a str>,
    /// Whether an import that binds no name, and so is there for what it does, came or went.
    has_effect: bool,
}

impl<'a> Rewiring<'a> {
    fn new(old: &Outline<'a>, new: &Outline<'a>) -> Self {
        let only_in = |one: &Outline<'a>, other: &Outline<'a>| -> Vec<Vec<&'a str>> {
            let known: FxHashSet<_> = other.wiring.iter().map(|statement| unquoted(statement)).collect();
            one.wiring.iter().filter(|statement| !known.contains(&unquoted(statement))).cloned().collect()
        };
        let (dropped, added) = (only_in(old, new), only_in(new, old));
        let (before, after) = (bindings(&dropped), bindings(&added));
        let moved = |name: &&str| before.get(name).is_some_and(|source| *source != after[name]);
        let for_effect = |statement: &Vec<&str>| match statement[..] {
            ["import" | "_", path] => path.starts_with(['"', '\'']),
            _ => false,
        };
        Self {
            differs: !(dropped.is_empty() && added.is_empty()),
            rebound: after.keys().copied().filter(moved).collect(),
            has_effect: dropped.iter().chain(&added).any(for_effect),
        }
    }
}

fn unquoted<'a>(statement: &[&'a str]) -> Vec<&'a str> {
    statement.iter().filter(|word| !matches!(**word, "(" | ")")).map(|word| word.trim_matches(['"', '\''])).collect()
}

/// Each name that the statements bind, with the words that say where it comes from.
///
/// In every language those are the quoted path, the names that a separator or `import` follows, and the name before
/// an `as`.
fn bindings<'a>(statements: &[Vec<&'a str>]) -> FxHashMap<&'a str, Vec<&'a str>> {
    let mut bindings = FxHashMap::default();
    for words in statements.iter().filter(|words| words.first().is_some_and(|first| *first != "impl")) {
        let leads_on = |position: usize| matches!(words.get(position + 1), Some(&("." | "::" | "\\" | "import")));
        let quoted = words.iter().find(|word| word.starts_with(['"', '\''])).map(|path| path.trim_matches(['"', '\'']));
        let mut source: Vec<&str> = quoted.into_iter().collect();
        let mut bound = false;
        for (position, &word) in words.iter().enumerate() {
            if !is_name(word)
                || KEYWORDS.split(' ').any(|keyword| keyword == word)
                || words.get(position + 1) == Some(&"as")
            {
                continue;
            }
            if leads_on(position) {
                // A later path of a nested list says nothing about its siblings.
                source.extend((!bound).then_some(word));
            } else {
                let original = (position >= 2 && words[position - 1] == "as").then(|| words[position - 2]);
                bindings.insert(word, source.iter().copied().chain(original).collect());
                bound = true;
            }
        }
        // Go binds the last component of the path.
        if let (false, Some(path)) = (bound, quoted) {
            bindings.insert(path.rsplit('/').next().unwrap_or(path), source);
        }
    }
    bindings
}
