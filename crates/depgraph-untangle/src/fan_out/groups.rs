//! Sorts definitions by responsibility. Each joins the group with which it shares most: modules first, then their
//! folders, then words in their names. No group grows past the limit.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{identifier_words, path};

use crate::limits::MAX_HUB_GROUPS;
use crate::text::{self, is_listed};

/// What a shared module, folder and word are worth.
const MODULE_WEIGHT: usize = 4;
const FOLDER_WEIGHT: usize = 2;
const WORD_WEIGHT: usize = 1;
/// A new file is an import too, so a group that takes fewer modules with it gains next to nothing.
const LEAST_OWN_MODULES: usize = 3;
/// Parts of names that tell no topic.
const FILLERS: &str = "a add all and as by create for from get has impl in index is make mod new of on remove set the to \
    util utils with";
/// Words that would not tell a new file from any other.
const VAGUE: &str = "base common core handle internal lib main src test tests type types";

#[derive(Clone, Default)]
pub(super) struct Group<'a> {
    /// Statements or symbols, as the caller numbers them.
    pub members: Vec<usize>,
    pub names: Vec<&'a str>,
    pub modules: BTreeSet<&'a str>,
}

fn topics(name: &str) -> impl DoubleEndedIterator<Item = String> {
    identifier_words(name)
        .into_iter()
        .map(str::to_lowercase)
        .filter(|part| !is_listed(FILLERS, part) && part.starts_with(char::is_alphabetic))
}

/// To move most of a file's code is only to rename it, and to move a scrap of it is only to add a file.
pub(super) fn is_fair_share(length: usize, whole: usize) -> bool {
    3 * length <= 2 * whole && 6 * length >= whole
}

impl<'a> Group<'a> {
    pub(super) fn absorb(&mut self, other: Self) {
        self.members.extend(other.members);
        self.names.extend(other.names);
        self.modules.extend(other.modules);
    }

    pub(super) fn fits_with(&self, other: &Self, limit: usize) -> bool {
        self.modules.union(&other.modules).count() <= limit
    }

    /// Whether it is a job apart from the code that uses the `others`: it has several modules to itself, shares few, and
    /// leaves enough that it would not just be the next hub.
    pub(super) fn stands_apart(&self, others: &BTreeSet<&str>) -> bool {
        let own = self.modules.iter().filter(|module| !others.contains(**module)).count();
        own >= LEAST_OWN_MODULES
            && 4 * own >= 3 * self.modules.len()
            && self.modules.len() <= 2 * others.difference(&self.modules).count()
    }

    /// The folders of its modules, but for the one that holds `hub`.
    fn folders(&self, hub: &str) -> BTreeSet<&'a str> {
        self.modules
            .iter()
            .map(|module| path::folder(module))
            .filter(|it| !it.is_empty() && *it != path::folder(hub))
            .collect()
    }

    /// The word that each module's name starts with, unless its folder says more.
    fn words(&self, hub: &str) -> impl Iterator<Item = String> {
        let near = self.modules.iter().filter(move |module| ["", path::folder(hub)].contains(&path::folder(module)));
        near.filter_map(|module| topics(text::module_name(module)).next())
    }

    fn affinity(&self, other: &Self, hub: &str) -> usize {
        let words: BTreeSet<_> = self.words(hub).collect();
        MODULE_WEIGHT * self.modules.intersection(&other.modules).count()
            + FOLDER_WEIGHT * self.folders(hub).intersection(&other.folders(hub)).count()
            + WORD_WEIGHT * other.words(hub).filter(|word| words.contains(word)).count()
    }

    /// Lower-case words for what the group is about, the best first: the commonest in its names, then those that its
    /// modules and folders share, then the last of its first name.
    pub(super) fn topics(&self, hub: &str) -> Vec<String> {
        let folders = self.modules.iter().map(|it| path::folder(it)).filter(|it| text::under(hub, it).is_none());
        let places: BTreeSet<_> = folders.flat_map(|it| topics(path::file_name(it))).chain(self.words(hub)).collect();
        let names = self.names.iter().flat_map(|name| topics(name).rev()).map(|word| (word, 2));
        let (mut scores, own) = (BTreeMap::new(), text::module_name(hub).to_lowercase());
        for (order, (word, weight)) in names.chain(places.into_iter().map(|word| (word, 1))).enumerate() {
            if !is_listed(VAGUE, &word) && !own.contains(word.trim_end_matches('s')) {
                scores.entry(word).or_insert((0, Reverse(order))).0 += weight;
            }
        }
        let mut ranked = Vec::from_iter(scores);
        ranked.sort_by_key(|&(_, rank)| Reverse(rank));
        ranked.into_iter().map(|(word, _)| word).chain(["parts".to_owned()]).collect()
    }
}

/// The groups of `units`, those with the most modules first.
pub(super) fn cluster<'a>(mut units: Vec<Group<'a>>, hub: &str, limit: usize) -> Vec<Group<'a>> {
    units.sort_by_key(|unit| Reverse(unit.modules.len()));
    let mut groups: Vec<Group> = Vec::new();
    for unit in units {
        let is_full = groups.len() >= MAX_HUB_GROUPS;
        let fitting = groups
            .iter_mut()
            .take(2 * MAX_HUB_GROUPS)
            .rev()
            .filter(|it| it.fits_with(&unit, limit.max(it.modules.len())));
        let best = fitting.map(|group| (group.affinity(&unit, hub), group)).max_by_key(|(affinity, _)| *affinity);
        match best.filter(|(affinity, _)| *affinity > 0 || is_full) {
            Some((_, group)) => group.absorb(unit),
            None => groups.push(unit),
        }
    }
    groups.sort_by_key(|group| Reverse(group.modules.len()));
    groups
}
