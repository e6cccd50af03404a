//! Where each definition lies after some changes, and which files are then in a tangle.

use std::collections::BTreeMap;

use super::{DefinitionGraph, Use};
use crate::cycles::digraph::Digraph;

#[derive(Clone)]
pub(in crate::cycles) struct State {
    /// For each definition, an old file's position, or a higher number for a new file.
    pub place: Vec<usize>,
    /// For each import.
    pub bypassed: Vec<bool>,
    pub dropped: Vec<bool>,
}

impl State {
    /// Nothing has changed.
    pub(in crate::cycles) fn new(graph: &DefinitionGraph) -> Self {
        let unchanged = vec![false; graph.imports.len()];
        let place = graph.definitions.iter().map(|definition| definition.file).collect();
        Self { place, bypassed: unchanged.clone(), dropped: unchanged }
    }

    pub(in crate::cycles) fn place_count(&self) -> usize {
        self.place.iter().max().map_or(0, |last| last + 1)
    }
}

impl DefinitionGraph {
    /// The definition whose file the use makes its user depend on. That of a barrel is its top-level code.
    pub(super) fn end_of(&self, state: &State, one: &Use) -> Option<usize> {
        match one.import {
            Some(import) if state.dropped[import] => None,
            Some(import) if !state.bypassed[import] && self.is_indirect(one) => Some(self.imports[import].via),
            _ => one.target,
        }
    }

    /// Which place depends on which. A file is taken to go on importing what has left it.
    pub(super) fn places(&self, state: &State) -> Digraph {
        let mut arcs = Vec::new();
        for one in &self.uses {
            let Some(end) = self.end_of(state, one) else { continue };
            let arc = (state.place[one.user], state.place[end]);
            if arc.0 != arc.1 && arcs.last() != Some(&arc) {
                arcs.push(arc);
            }
        }
        let origins = self.definitions.iter().map(|definition| definition.file);
        arcs.extend(origins.zip(state.place.iter().copied()).filter(|(origin, place)| origin != place));
        arcs.sort_unstable();
        arcs.dedup();
        Digraph::new(state.place_count(), arcs.into_iter().map(|(from, to)| (from, to, 1)))
    }

    /// The places that are in a tangle, unless all of that compiles as one unit.
    pub(in crate::cycles) fn tangled(&self, state: &State) -> Vec<usize> {
        let mut units = self.units.clone();
        units.resize(state.place_count(), None);
        for (definition, &place) in self.definitions.iter().zip(&state.place) {
            if place >= self.file_count() {
                units[place] = self.units[definition.file];
            }
        }
        let is_one_unit = |tangle: &Vec<usize>| {
            units[tangle[0]].is_some() && tangle.iter().all(|&place| units[place] == units[tangle[0]])
        };
        self.places(state).tangles().into_iter().filter(|tangle| !is_one_unit(tangle)).flatten().collect()
    }

    /// The definitions in each new file, by its place.
    pub(super) fn groups(&self, state: &State) -> BTreeMap<usize, Vec<usize>> {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (definition, &place) in state.place.iter().enumerate().filter(|&(_, &place)| place >= self.file_count()) {
            groups.entry(place).or_default().push(definition);
        }
        groups
    }

    pub(super) fn groups_in_order(&self, state: &State) -> Vec<Vec<usize>> {
        let mut groups = self.groups(state);
        self.places(state).components().flatten().filter_map(|place| groups.remove(&place)).collect()
    }

    pub(in crate::cycles) fn lines_of(&self, definitions: &[usize]) -> u32 {
        definitions.iter().map(|&definition| self.definitions[definition].lines).sum()
    }
}
