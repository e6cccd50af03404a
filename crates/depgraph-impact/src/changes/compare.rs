//! Pairs the definitions of two versions of a file by name, and says what happened to each.
//!
//! A change is cosmetic only if the tokens, the way that they parse and the order of the definitions are all as before.

use std::collections::VecDeque;

use depgraph_core::{SymbolId, SymbolKind};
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
    pub(super) signature_edit: SignatureEdit,
}

impl Pair {
    pub(super) fn added(id: SymbolId) -> Self {
        Self { old: None, new: Some(id), kind: Some(ChangeKind::Added), signature_edit: SignatureEdit::default() }
    }

    pub(super) fn removed(id: SymbolId) -> Self {
        Self { old: Some(id), new: None, kind: Some(ChangeKind::Removed), signature_edit: SignatureEdit::default() }
    }
}

/// How many tokens of a signature went and came, between the start and the end that its two versions share.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SignatureEdit {
    pub(super) removed: usize,
    pub(super) inserted: usize,
    /// Whether they all stand before the name, as decorators and modifiers do.
    pub(super) is_before_name: bool,
}

impl SignatureEdit {
    fn new(before: &Definition, after: &Definition, new: &Outline) -> Self {
        let (old_tokens, new_tokens) = (&before.signature, &after.signature);
        let same_end = old_tokens.iter().rev().zip(new_tokens.iter().rev()).take_while(|(a, b)| a == b).count();
        let (old_rest, new_rest) =
            (&old_tokens[..old_tokens.len() - same_end], &new_tokens[..new_tokens.len() - same_end]);
        let same_start = old_rest.iter().zip(new_rest).take_while(|(a, b)| a == b).count();
        let name = &*new.symbol(after).name;
        let is_before_name =
            after.code.iter().take(new_tokens.len()).skip(new_rest.len()).any(|it| new.slice(it) == name);
        if old_rest.len() == new_rest.len() {
            let replaced = old_rest.iter().zip(new_rest).filter(|(a, b)| a != b).count();
            return Self { removed: replaced, inserted: replaced, is_before_name };
        }
        Self { removed: old_rest.len() - same_start, inserted: new_rest.len() - same_start, is_before_name }
    }

    /// Whether tokens only came, or only went.
    pub(super) fn is_one_way(self) -> bool {
        self.removed == 0 || self.inserted == 0
    }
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
        pairs.push(match partner.map(|partner| &old.definitions[partner]) {
            Some(before) => Pair {
                old: Some(before.id),
                new: Some(after.id),
                kind: kind(position, before, after),
                signature_edit: SignatureEdit::new(before, after, new),
            },
            None => Pair::added(after.id),
        });
    }
    let kept: FxHashSet<usize> = partners.iter().flatten().copied().collect();
    let gone = old.definitions.iter().enumerate().filter(|(position, _)| !kept.contains(position));
    pairs.extend(gone.map(|(_, before)| Pair::removed(before.id)));
    pairs
}

/// Each removed definition with an added one in the same place that has the same body, and as many members.
pub(super) fn renames(old: &Outline, new: &Outline, pairs: &[Pair]) -> Vec<(SymbolId, SymbolId)> {
    fn likeness<'d>(outline: &Outline, definition: &'d Definition) -> (&'d str, SymbolKind, [usize; 2], &'d [u64]) {
        let place = definition.name.rsplit_once('.').map_or("", |(place, _)| place);
        (
            place,
            outline.symbol(definition).kind,
            [definition.signature.len(), definition.layout().count()],
            &definition.body,
        )
    }
    let added: FxHashSet<_> = pairs.iter().filter(|pair| pair.old.is_none()).filter_map(|pair| pair.new).collect();
    let gone: FxHashSet<_> = pairs.iter().filter(|pair| pair.new.is_none()).filter_map(|pair| pair.old).collect();
    let candidates = new.definitions.iter().filter(|definition| added.contains(&definition.id));
    let mut candidates: FxHashMap<_, _> =
        candidates.map(|definition| (likeness(new, definition), definition.id)).collect();
    let removed = old.definitions.iter().filter(|definition| gone.contains(&definition.id));
    removed.filter_map(|definition| Some((definition.id, candidates.remove(&likeness(old, definition))?))).collect()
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
