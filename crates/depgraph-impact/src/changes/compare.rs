//! Pairs the definitions of two versions of a file by name, and says what happened to each.
//!
//! A change is cosmetic only if the tokens, the way that they parse and the order of the definitions are all as before.

use std::collections::VecDeque;

use depgraph_core::SymbolId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::docs::{DocstringReaders, reads_own_docstrings};
use super::imports::ImportChanges;
use super::outline::{Definition, Outline, Part};
use crate::ChangeKind;

/// A definition before and after. At least one side is there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    pub(super) old: Option<SymbolId>,
    pub(super) new: Option<SymbolId>,
    /// `None` if nothing happened to it.
    pub(super) kind: Option<ChangeKind>,
}

/// The file itself comes first.
pub(super) fn compare(old: &Outline, new: &Outline, imports: &ImportChanges, readers: &DocstringReaders) -> Vec<Pair> {
    let partners = partners(old, new);
    let reordered = reordered(old, new, &partners);
    let is_parsed = old.is_parsed && new.is_parsed;
    let reads_own_docstrings = reads_own_docstrings(old, new);
    let kind = |position: usize, before: &Definition, after: &Definition| {
        if before.signature != after.signature {
            return Some(ChangeKind::Signature);
        }
        // Around a syntax error, the tree is a guess and only the text can be trusted.
        let means_otherwise = if is_parsed { before.syntax != after.syntax } else { before.text != after.text };
        if before.body != after.body
            || means_otherwise
            || reordered.contains(&position)
            || (position == 0 && imports.affects_whole_file)
            || imports.affects(new, after)
            || (before.docstrings != after.docstrings && (reads_own_docstrings || readers.may_read(new, after)))
        {
            return Some(ChangeKind::Body);
        }
        (before.text != after.text).then_some(ChangeKind::Cosmetic)
    };
    let mut pairs = Vec::new();
    for (position, (after, partner)) in new.definitions.iter().zip(&partners).enumerate() {
        let before = partner.map(|partner| &old.definitions[partner]);
        let kind = before.map_or(Some(ChangeKind::Added), |before| kind(position, before, after));
        pairs.push(Pair { old: before.map(|before| before.id), new: Some(after.id), kind });
    }
    let kept: FxHashSet<usize> = partners.iter().flatten().copied().collect();
    let gone = old.definitions.iter().enumerate().filter(|(position, _)| !kept.contains(position));
    pairs.extend(gone.map(|(_, before)| Pair { old: Some(before.id), new: None, kind: Some(ChangeKind::Removed) }));
    pairs
}

/// For each new definition, the position of the old one that it was.
fn partners(old: &Outline, new: &Outline) -> Vec<Option<usize>> {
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
    partners
}

/// The new definitions whose parts are in another order, and those that moved past the code around them, as a Ruby
/// method does past `private`. Only what both versions have is compared.
fn reordered(old: &Outline, new: &Outline, partners: &[Option<usize>]) -> FxHashSet<usize> {
    let successors: FxHashMap<usize, usize> =
        partners.iter().enumerate().filter_map(|(position, partner)| Some(((*partner)?, position))).collect();
    let [old_imports, new_imports] =
        [old, new].map(|outline| outline.imports.iter().map(|import| import.fingerprint).collect::<FxHashSet<_>>());
    let as_it_is_now = |(part, place)| match part {
        Part::Definition(position) => Some((Part::Definition(*successors.get(&position)?), place)),
        Part::Import(fingerprint) => new_imports.contains(&fingerprint).then_some((part, place)),
    };
    let was_there = |(part, _): &(Part, usize)| match *part {
        Part::Definition(position) => partners[position].is_some(),
        Part::Import(fingerprint) => old_imports.contains(&fingerprint),
    };
    let mut reordered = FxHashSet::default();
    for (&partner, &position) in &successors {
        let (before, after) = (&old.definitions[partner], &new.definitions[position]);
        // If its own code differs it has changed anyway, and places in it cannot be compared.
        if (&before.signature, &before.body) != (&after.signature, &after.body) {
            continue;
        }
        let earlier: Vec<_> = before.layout().filter_map(as_it_is_now).collect();
        let later: Vec<_> = after.layout().filter(was_there).collect();
        if earlier != later {
            reordered.insert(position);
            let places: FxHashSet<_> = earlier.into_iter().collect();
            for (part, _) in later.into_iter().filter(|placed| !places.contains(placed)) {
                if let Part::Definition(moved) = part {
                    reordered.insert(moved);
                }
            }
        }
    }
    reordered
}
