//! Turns a split into steps that can be made one at a time, and says what each frees.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::destination::new_path;
use super::survey::Survey;
use super::{Move, MovePlan};
use crate::FileId;
use crate::cycles::split::{DefinitionGraph, Split, State};
use crate::traits::ImportEffect;

/// Choosing the next step tries this many, which keeps a long plan from costing the square of its length.
const CANDIDATES: usize = 12;

struct Planner<'p, 's, 'a> {
    survey: &'p Survey<'s, 'a>,
    graph: &'p DefinitionGraph,
    state: State,
    tangled: Vec<usize>,
    moves: Vec<Move>,
}

pub(super) fn plan(survey: &Survey, split: &Split) -> MovePlan {
    let graph = &survey.graph;
    let state = State::new(graph);
    let mut planner = Planner { survey, graph, tangled: graph.tangled(&state), state, moves: Vec::new() };
    planner.redirect(&split.bypassed);
    planner.move_groups(&split.groups);
    MovePlan { left: planner.tangled.len(), moves: planner.moves }
}

impl<'a> Planner<'_, '_, 'a> {
    fn path(&self, file: FileId) -> &'a str {
        &self.survey.view.graph().file(file).path
    }

    /// Adds a step, which `state` has made already.
    fn add(&mut self, file: FileId, symbols: Vec<String>, to: String, lines: u32) {
        let graph = self.survey.view.graph();
        let tangled = self.graph.tangled(&self.state);
        let freed = self.tangled.iter().filter(|place| !tangled.contains(place));
        let mut frees: Vec<_> =
            freed.filter_map(|&at| Some(self.path(*self.survey.files.get(at)?).to_owned())).collect();
        frees.sort();
        self.moves.push(Move {
            file: self.path(file).to_owned(),
            symbols,
            is_new_file: graph.find(&to).is_none(),
            is_automatic: graph.file(file).traits.loading.import == ImportEffect::RunsFile,
            to,
            lines,
            frees,
        });
        self.tangled = tangled;
    }

    /// One step for each barrel and defining file.
    fn redirect(&mut self, bypassed: &[usize]) {
        let mut steps: BTreeMap<_, (BTreeSet<&str>, BTreeSet<usize>)> = BTreeMap::new();
        for &(import, id) in self.survey.passed_on.iter().filter(|(import, _)| bypassed.binary_search(import).is_ok()) {
            let (barrel, symbol) = (self.survey.files[self.graph.imports[import].via], self.survey.symbol(id));
            let (names, imports) = steps.entry((barrel, symbol.file)).or_default();
            names.insert(&symbol.name);
            imports.insert(import);
        }
        let mut steps = Vec::from_iter(steps);
        steps.sort_by_key(|(_, (_, imports))| imports.len());
        while let Some(((barrel, home), (names, imports))) = steps.pop() {
            // The import of a module as a whole goes with the last of its members.
            for import in imports {
                self.state.bypassed[import] = steps.iter().all(|(_, (_, later))| !later.contains(&import));
            }
            self.add(barrel, names.into_iter().map(str::to_owned).collect(), self.path(home).to_owned(), 0);
        }
    }

    /// Each of the `groups` comes after those that it uses.
    fn move_groups(&mut self, groups: &[Vec<usize>]) {
        let graph = self.graph;
        let mut waiting: Vec<_> = groups.iter().collect();
        let mut end = self.state.clone();
        for (number, group) in groups.iter().enumerate() {
            place(&mut end, group, graph.file_count() + number);
        }
        while !waiting.is_empty() {
            let group = waiting.remove(self.best(&waiting));
            let file = self.survey.files[graph.definitions[group[0]].file];
            let names: Vec<_> = group.iter().map(|&definition| self.survey.names[definition]).collect();
            let to = if let Some(user) = self.sole_user(group, &end) {
                place(&mut end, group, user);
                self.path(self.survey.files[user]).to_owned()
            } else {
                let taken: Vec<_> = self.moves.iter().map(|step| step.to.as_str()).collect();
                new_path(self.survey.view.graph(), file, &names, &taken)
            };
            place(&mut self.state, group, end.place[group[0]]);
            self.add(file, names.into_iter().map(str::to_owned).collect(), to, graph.lines_of(group).max(1));
        }
    }

    /// The position of the group that frees most for its size, among those that need none of the others.
    fn best(&self, waiting: &[&Vec<usize>]) -> usize {
        let unmoved: BTreeSet<_> = waiting.iter().copied().flatten().collect();
        let is_ready = |group: &[usize]| {
            let mut needed = group.iter().flat_map(|&user| self.graph.uses_by(user)).filter_map(|one| one.target);
            needed.all(|target| group.contains(&target) || !unmoved.contains(&target))
        };
        let mut ready: Vec<_> = (0..waiting.len()).filter(|&index| is_ready(waiting[index])).collect();
        ready.sort_by_key(|&index| self.graph.lines_of(waiting[index]));
        let merit = |&index: &usize| {
            let mut state = self.state.clone();
            place(&mut state, waiting[index], self.state.place_count());
            let gain = self.tangled.len().saturating_sub(self.graph.tangled(&state).len()) as u64;
            Reverse(gain * u64::from(u32::MAX) / u64::from(self.graph.lines_of(waiting[index]).max(1)))
        };
        ready.into_iter().take(CANDIDATES).min_by_key(merit).unwrap_or(0)
    }

    /// The one file of the same folder that uses the group, if it could take it in and leave the plan's `end` as good.
    fn sole_user(&self, group: &[usize], end: &State) -> Option<usize> {
        let graph = self.graph;
        let uses = graph.uses.iter().filter(|one| one.target.is_some_and(|target| group.contains(&target)));
        let users: BTreeSet<_> = uses.filter(|one| !group.contains(&one.user)).map(|one| end.place[one.user]).collect();
        let user = users.first().copied().filter(|&user| users.len() == 1 && user < graph.file_count())?;
        let origin = graph.definitions[group[0]].file;
        let [to, from] = [user, origin].map(|position| self.survey.view.graph().file(self.survey.files[position]));
        let is_used_elsewhere = self.survey.is_used_outside(group, [origin, user]);
        if user == origin
            || to.module() != from.module()
            || to.language != from.language
            || to.barrel
            || is_used_elsewhere
        {
            return None;
        }
        let mut state = end.clone();
        place(&mut state, group, user);
        (graph.tangled(&state).len() <= graph.tangled(end).len()).then_some(user)
    }
}

fn place(state: &mut State, group: &[usize], place: usize) {
    for &definition in group {
        state.place[definition] = place;
    }
}
