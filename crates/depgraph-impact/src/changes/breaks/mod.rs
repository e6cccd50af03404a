//! The lines that a diff breaks, and those that it probably breaks.
//!
//! Every rule is differential: a line counts only if it fails now *and* the base revision shows that it would have
//! worked. So a name that the linker never understood, or a call that it always miscounted, raises no alarm.
//!
//! Each rule gives [`Fault`]s. One is only a suspect if something else may still serve the line ([`providers`], [`libraries`]), and is
//! dropped if its file allows for it ([`guards`]). [`doubts`] adds the uses that no rule could judge.

mod abandoned;
mod access;
mod by_name;
mod calls;
mod conformance;
mod constructions;
mod conversions;
mod doubts;
mod fault;
mod files;
mod fit;
mod guards;
mod hierarchy;
mod implementations;
mod judge;
mod keys;
mod libraries;
mod loosening;
mod matches;
mod names;
mod outside;
mod overrides;
mod providers;
mod results;
mod supers;

use std::collections::BTreeMap;

use depgraph_core::FileId;

use self::fault::Fault;
use self::judge::Judge;
use super::Versions;
use super::outline::Tokenise;
use crate::{Break, Revision};

/// Each list is by file and line, and no line is in both.
#[derive(Default)]
pub(super) struct Found {
    pub(super) breaks: Vec<Break>,
    pub(super) suspects: Vec<Break>,
}

impl Found {
    fn add(&mut self, line: Break, is_certain: bool) {
        if is_certain { &mut self.breaks } else { &mut self.suspects }.push(line);
    }

    fn sort(&mut self) {
        for lines in [&mut self.breaks, &mut self.suspects] {
            lines.sort_by(|a, b| a.place().cmp(&b.place()));
            lines.dedup_by(|a, b| a.place() == b.place());
        }
        self.suspects.retain(|suspect| self.breaks.binary_search_by_key(&suspect.place(), Break::place).is_err());
    }
}

impl Break {
    fn place(&self) -> (&str, u32) {
        (&self.file, self.line)
    }
}

pub(super) fn find(versions: &Versions, base: Revision, current: Revision, tokenise: Tokenise) -> Found {
    let judge = Judge::new(versions, base, current, tokenise);
    // Of the faults on one line, the first is reported.
    let rules = [
        files::lost_imports,
        access::hidden,
        access::static_or_instance,
        access::moved_to_instances,
        constructions::misfits,
        names::lost,
        supers::without_base,
        calls::misfits,
        results::miscounted,
        overrides::misfits,
        conformance::missing_members,
        abandoned::in_anonymous_classes,
        abandoned::owed_to_libraries,
        conversions::refused,
        matches::incomplete,
        outside::requests,
        keys::unmet,
        doubts::find,
    ];
    let mut by_file: BTreeMap<FileId, Vec<Fault>> = BTreeMap::new();
    for fault in rules.into_iter().flat_map(|rule| rule(&judge)) {
        by_file.entry(fault.file).or_default().push(fault);
    }
    judge.read_ahead(by_file.keys().copied());

    let mut found = Found::default();
    for (file, mut faults) in by_file {
        guards::retain_unguarded(&judge, file, &mut faults);
        for fault in faults {
            let is_certain = fault.is_certain;
            found.add(judge.quote(fault), is_certain);
        }
    }
    files::add_lost_entries(&judge, &mut found);
    outside::add_lost_offers(&judge, &mut found);
    found.sort();
    found
}
