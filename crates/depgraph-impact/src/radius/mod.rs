//! The blast radius: [`reach`] finds the dependents, [`coverage`] and the history score them, and [`verdict`] judges.

mod coverage;
mod nearby;
mod reach;
mod users;
mod verdict;

use std::collections::BTreeMap;

use depgraph_core::uses::{UseGraph, symbols_of};
use depgraph_core::{Confidence, FileId, Graph, Reference, ReferenceKind, Target, is_sample};
use rustc_hash::{FxHashMap, FxHashSet};

use self::coverage::Coverages;
use self::reach::{Context, Hit, Reach, Reached, Used};
use crate::seeds::Item;
use crate::selection::{TestRuns, rank};
use crate::{
    Change, ChangeKind, CoChange, Dependent, History, Impact, Options, Risk, SeedFile, Seeds, SelectedTest, Step,
    TestReason, TestSelection, Use, UseKind,
};

/// A longer chain is cut here.
const MOST_STEPS: usize = 32;

/// Finds what the seeds reach, scores it, and gives a verdict. It reads nothing: see [`Impact::read_text`].
pub fn blast_radius(graph: &Graph, seeds: &Seeds, history: &History, options: &Options) -> Impact {
    let uses = &UseGraph::new(graph);
    let search = || {
        let mut context = Context::new(graph, uses, options);
        let reach = Reach::search(&mut context, &seeds.groups, &seeds.loose_uses, u32::MAX);
        let targets = targets_by_file(&mut context, seeds, options);
        (reach, targets, context.limits, Coverages::new(graph))
    };
    let ((reach, targets, limits, coverages), runs) = rayon::join(search, || TestRuns::new(graph, uses, seeds));
    let selection = runs.select(seeds, limits);
    let radius = Radius { graph, uses, seeds, history, options, reach, runs, targets, coverages };
    let mut impact = radius.report(selection);
    (impact.verdict, impact.reason) = verdict::judge(&impact, &options.scoring);
    impact
}

fn targets_by_file(context: &mut Context, seeds: &Seeds, options: &Options) -> FxHashMap<FileId, Vec<String>> {
    let mut targets: FxHashMap<FileId, Vec<String>> = FxHashMap::default();
    if seeds.groups.len() > 1 {
        for group in &seeds.groups {
            let reach = Reach::search(context, std::slice::from_ref(group), &[], options.depth);
            for (file, _) in reach.files.into_keys().filter(|&(_, in_test)| !in_test) {
                targets.entry(file).or_default().push(group.label.clone());
            }
        }
    }
    targets
}

struct Radius<'a> {
    graph: &'a Graph,
    uses: &'a UseGraph,
    seeds: &'a Seeds,
    history: &'a History,
    options: &'a Options,
    reach: Reach,
    runs: TestRuns<'a>,
    targets: FxHashMap<FileId, Vec<String>>,
    coverages: Coverages<'a>,
}

impl Radius<'_> {
    fn report(&self, selection: TestSelection) -> Impact {
        let mut impact = Impact {
            is_diff: self.seeds.changes.is_some(),
            targets: self.seeds.labels(),
            seed_files: self.seeds.paths.iter().map(|path| self.seed_file(path)).collect(),
            other_files: self.seeds.other_paths.iter().cloned().collect(),
            changes: self.changes(),
            breaks: self.seeds.breaks.clone(),
            suspects: self.seeds.suspects.clone(),
            local_references: self.local_references(),
            depth: self.options.depth,
            co_changes: self.co_changes(),
            unknown: selection.unknown,
            history_gap: self.history.gap().map(str::to_owned),
            ..Impact::default()
        };
        impact.referenced = !(self.reach.files.is_empty() && impact.local_references.is_empty());
        let mut reached: Vec<_> = self.reach.files.iter().map(|(&(file, in_test), how)| (in_test, file, how)).collect();
        reached.sort_unstable_by_key(|&(in_test, file, _)| (in_test, file));
        let (sources, tests) = reached.split_at(reached.partition_point(|&(in_test, ..)| !in_test));
        let samples_count = self.seeds.paths.iter().all(|path| is_sample(path));
        for &(_, file, how) in
            sources.iter().filter(|(_, file, _)| !self.seeds.paths.contains(&self.graph.file(*file).path))
        {
            if how.depth > self.options.depth {
                impact.files_beyond += 1;
            } else {
                impact.dependents.push(self.dependent(file, how, samples_count));
            }
        }
        let dependents = &mut impact.dependents;
        dependents
            .sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| (a.depth, &a.file).cmp(&(b.depth, &b.file))));
        if self.options.tests {
            self.add_tests(tests.iter().map(|&(_, file, how)| (file, how)), selection.tests, &mut impact);
        }
        impact
    }

    /// The selected tests, and the helpers within the depth. The search back from the seeds gives the depth and the
    /// chain where it can, so that they agree with those of the dependents.
    fn add_tests<'a>(
        &self,
        reached: impl Iterator<Item = (FileId, &'a Reached)>,
        selected: Vec<SelectedTest>,
        impact: &mut Impact,
    ) {
        let mut tests: BTreeMap<String, SelectedTest> =
            selected.into_iter().map(|test| (test.file.clone(), test)).collect();
        for (file, how) in reached.filter(|(_, how)| how.depth <= self.options.depth) {
            let (path, runnable) = (&self.graph.file(file).path, self.uses.files().is_runnable(file));
            // Going back from a method also finds tests that never create its type.
            if runnable && !tests.contains_key(path) {
                continue;
            }
            if how.depth == 1 {
                impact.test_references.extend(self.references(how, true));
            }
            // The order, and why a test is selected, stay as `tests` has them.
            let (depth, chain) = (how.depth, self.chain(how));
            match tests.get_mut(path) {
                Some(test) if test.reason == TestReason::Reference => (test.depth, test.chain) = (depth, chain),
                Some(_) => {}
                None => {
                    let (file, reason) = (path.clone(), TestReason::Reference);
                    tests.insert(file.clone(), SelectedTest { file, depth, reason, runnable, chain, doubt: i64::MAX });
                }
            }
        }
        impact.tests = tests.into_values().collect();
        impact.tests_beyond = impact.tests.iter().filter(|test| test.depth > self.options.depth).count();
        rank(&mut impact.tests);
    }

    fn seed_file(&self, path: &str) -> SeedFile {
        let source =
            self.graph.find(path).filter(|&id| !self.graph.file(id).test && !self.graph.file(id).is_resource());
        SeedFile {
            file: path.to_owned(),
            age: self.history.age(path, self.options.now),
            sensitive: self.options.sensitive.matches(path),
            coverage: source.map(|file| self.coverages.of(file)),
        }
    }

    fn dependent(&self, file: FileId, reached: &Reached, samples_count: bool) -> Dependent {
        let path = &self.graph.file(file).path;
        let (age, coverage) = (self.history.age(path, self.options.now), self.coverages.of(file));
        let is_barrel = self.graph.file(file).barrel;
        let passes_on = |hit: &Hit| {
            let exports = hit.kind == ReferenceKind::ReExport || (is_barrel && hit.kind == ReferenceKind::Import);
            exports && matches!(hit.to, Used::Item(Item::Symbol(_)))
        };
        let is_product = !self.graph.file(file).is_resource() && (samples_count || !is_sample(path));
        let scored = is_product && !reached.hits.iter().all(passes_on);
        let score = if scored { self.options.scoring.score(reached.depth, age.days, coverage) } else { 0.0 };
        Dependent {
            file: path.clone(),
            depth: reached.depth,
            chain: self.chain(reached),
            score,
            scored,
            exercised: reached.hits.iter().filter(|hit| !hit.merely_names()).all(|hit| self.runs.is_run(hit.from))
                && self.runs.is_run(Item::File(file)),
            risk: if scored { self.options.scoring.risk(score) } else { Risk::Low },
            coverage,
            age,
            sensitive: self.options.sensitive.matches(path),
            references: self.references(reached, false),
            targets: self.targets.get(&file).cloned().unwrap_or_default(),
        }
    }

    /// Starts from the surest and most telling of the file's uses.
    fn chain(&self, reached: &Reached) -> Vec<Step> {
        let best = reached
            .hits
            .iter()
            .min_by_key(|hit| (hit.confidence == Confidence::Name, UseKind::of(hit.kind, false), hit.line));
        let mut steps = Vec::new();
        let mut next = best.copied();
        let (mut by_name, mut rule) = (false, None);
        while let Some(hit) = next.take().filter(|_| steps.len() < MOST_STEPS) {
            if !hit.from.is_stand_in(symbols_of(self.graph)) {
                let line = Some(hit.line).filter(|&line| line > 0);
                steps.push(Step::new(self.graph, hit.from, line, by_name).by_rule(rule.take()));
            }
            by_name = hit.confidence == Confidence::Name;
            rule = hit.rule.map(|rule| rule.name).or(rule);
            match hit.to {
                Used::Item(item) => {
                    next = self.reach.cause(item);
                    steps.extend(next.is_none().then(|| Step::new(self.graph, item, None, by_name).by_rule(rule)));
                }
                Used::Loose(position) => {
                    let loose = &self.seeds.loose_uses[position];
                    let (file, symbol) = (loose.path.clone(), loose.symbol.clone());
                    steps.push(Step { file, symbol, line: None, by_name, rule });
                }
            }
        }
        steps
    }

    fn references(&self, reached: &Reached, in_test: bool) -> Vec<Use> {
        self.uses(reached.hits.iter().copied(), in_test)
    }

    /// One for each line and target, the surest.
    fn uses(&self, hits: impl Iterator<Item = Hit>, in_test: bool) -> Vec<Use> {
        let symbols = symbols_of(self.graph);
        let describe = |hit: Hit| {
            let target = match hit.to {
                Used::Item(item) => {
                    let name = item.name(symbols).filter(|_| !hit.names_file);
                    name.unwrap_or_else(|| self.graph.file(item.file(symbols)).path.clone())
                }
                Used::Loose(position) => {
                    let loose = &self.seeds.loose_uses[position];
                    loose.symbol.as_ref().unwrap_or(&loose.path).clone()
                }
            };
            Use {
                file: self.graph.file(hit.from.file(symbols)).path.clone(),
                line: hit.line,
                text: String::new(),
                kind: UseKind::of(hit.kind, in_test),
                confidence: hit.confidence,
                symbol: hit.from.name(symbols),
                target,
                rule: hit.rule.map(|rule| rule.name),
            }
        };
        let mut uses: Vec<Use> = hits.map(describe).collect();
        uses.sort_by(|a, b| {
            (&a.file, a.line, &a.target, a.confidence, a.kind).cmp(&(&b.file, b.line, &b.target, b.confidence, b.kind))
        });
        uses.dedup_by(|later, first| {
            (&later.file, later.line, &later.target) == (&first.file, first.line, &first.target)
        });
        uses
    }

    fn local_references(&self) -> Vec<Use> {
        let symbols = symbols_of(self.graph);
        let (items, files): (FxHashSet<_>, _) = (self.seeds.items().collect(), self.seeds.files(self.graph));
        let ids = self.seeds.items().filter_map(|item| if let Item::Symbol(id) = item { Some(id) } else { None });
        let is_stand_in = |reference: &Reference| symbols.get(reference.from).is_stand_in();
        let references_to = |id| symbols.references_to(Target::Symbol(id));
        let hits = ids.flat_map(|id| {
            let sets = references_to(id).filter(move |one| is_stand_in(one) && one.rule.is_none());
            let all = references_to(id).chain(sets.flat_map(move |set| references_to(set.from)));
            // A seed's own lines are no uses of it, but one overload does use another.
            let items = &items;
            let is_outside = move |one: &&Reference| {
                !items.contains(&Item::of(symbols, one.from))
                    || (one.from != id && symbols.get(one.from).name == symbols.get(id).name)
            };
            all.filter(move |one| !is_stand_in(one))
                .filter(is_outside)
                .map(move |one| Hit::new(symbols, one, Item::Symbol(id)))
        });
        self.uses(hits.filter(|hit| files.contains(&hit.from.file(symbols))), false)
    }

    /// Adds to each change whether a test reaches it.
    fn changes(&self) -> Vec<Change> {
        let mut changes = self.seeds.changes.clone().unwrap_or_default();
        for change in changes.iter_mut().filter(|change| change.kind != ChangeKind::Cosmetic && !change.in_test) {
            let judged = change.item.filter(|_| !is_sample(&change.file));
            change.tested = judged.and_then(|item| {
                let is_tested = self.runs.is_tested(item);
                (is_tested || !self.runs.has_unseen_caller(item)).then_some(is_tested)
            });
        }
        changes
    }

    fn co_changes(&self) -> Vec<CoChange> {
        let touched = |path: &str| self.seeds.paths.contains(path) || self.seeds.other_paths.contains(path);
        // Tests change together for reasons of their own.
        let is_code = |path: &&String| self.graph.find(path).is_none_or(|file| !self.graph.file(file).test);
        let mut all: Vec<_> =
            self.seeds.paths.iter().filter(is_code).flat_map(|path| self.history.companions(path)).collect();
        all.retain(|companion| !touched(&companion.file));
        all.sort_by(|a, b| {
            (b.together * a.commits, b.together, &a.file).cmp(&(a.together * b.commits, a.together, &b.file))
        });
        let mut seen = FxHashSet::default();
        all.retain(|companion| seen.insert(companion.file.clone()));
        all
    }
}
