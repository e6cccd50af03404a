//! Settles, in rounds, what variables hold, what functions return and which types are declared.
//!
//! Each round evaluates, in parallel, only the expressions that these depend on, and only then stores the results.

use depgraph_core::FileId;
use rayon::prelude::*;

use super::Linker;
use super::evaluated::Evaluated;
use super::value::{Shape, Value};
use crate::facts::{ExprId, Limit};

/// How many definitions a type is passed along. Few chains are longer, and their members then match by name.
const VALUE_ROUNDS: usize = 10;
/// For how many rounds the supertypes are settled again while some of them wait.
const HIERARCHY_ROUNDS: usize = 3;

/// Some of a file's `values` and `declared` types, by position.
#[derive(Default)]
struct Slots<T> {
    values: Vec<(usize, T)>,
    declared: Vec<(usize, T)>,
}

impl Linker<'_> {
    pub(super) fn settle_types(&mut self) {
        self.list_declared_types();
        // The second pass finds bases that are inherited members or are held in variables.
        self.settle_hierarchy();
        self.resolve_inherited_aliases();
        self.settle_round();
        self.settle_hierarchy();
        if !self.settle_later_rounds() {
            for file in (0..self.tables.len()).map(FileId::new).filter(|&file| !self.pending(file).values.is_empty()) {
                self.reached(file, Limit::Rounds);
            }
        }
        self.settle_cycles_of_values();
    }

    /// Says whether the rounds came to their end.
    fn settle_later_rounds(&mut self) -> bool {
        for round in 2..=Limit::Rounds.most() {
            let settled = self.settle_round();
            let is_hierarchy_new = self.hierarchy.is_pending && round <= HIERARCHY_ROUNDS;
            if is_hierarchy_new {
                self.settle_hierarchy();
            }
            // What is asked of a module or a class never matches by name, so those are passed along to the end.
            let goes_on = is_hierarchy_new || settled.has_static || (settled.has_any && round < VALUE_ROUNDS);
            if !goes_on {
                return true;
            }
        }
        false
    }

    /// What still waits depends on itself, or on a long chain. It is evaluated once more, with all such things unknown.
    fn settle_cycles_of_values(&mut self) {
        let pending: Vec<Slots<()>> = self.file_ids().map(|file| self.pending(file)).collect();
        for (table, pending) in self.tables.iter_mut().zip(&pending) {
            pending.values.iter().for_each(|&(index, ())| table.values[index] = Value::default());
            pending.declared.iter().for_each(|&(index, ())| table.declared[index].1 = Value::default());
        }
        if self.hierarchy.is_pending {
            self.settle_hierarchy();
        }
        let files = self.file_ids().zip(&pending);
        let settled =
            files.map_init(Vec::new, |scratch, (file, pending)| self.settle(file, pending, scratch)).collect();
        self.store(settled);
    }

    /// Evaluates `roots` and what they are made of. `results` is reused between files, as few of its entries are needed.
    pub(super) fn evaluate_roots(
        &self,
        file: FileId,
        roots: impl Iterator<Item = ExprId>,
        results: &mut Vec<Evaluated>,
    ) {
        let facts = self.facts(file);
        let mut pending: Vec<ExprId> = roots.collect();
        if pending.is_empty() {
            return;
        }
        let mut wanted = vec![false; facts.exprs.len()];
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut wanted[id.index()], true) {
                facts.for_each_operand(id, |operand| pending.push(operand));
            }
        }
        self.evaluate_some(file, (0..wanted.len()).filter(|&index| wanted[index]), false, results);
    }

    fn settle_round(&mut self) -> Progress {
        let settle = |scratch: &mut Vec<Evaluated>, file| self.settle(file, &self.pending(file), scratch);
        let settled: Vec<Slots<Value>> = self.file_ids().map_init(Vec::new, settle).collect();
        let progress = Progress {
            has_any: settled.iter().any(|file| !file.values.is_empty() || !file.declared.is_empty()),
            has_static: settled.iter().flat_map(|file| &file.values).any(|(_, value)| value.shape == Shape::Static),
        };
        self.store(settled);
        progress
    }

    fn pending(&self, file: FileId) -> Slots<()> {
        let table = self.table(file);
        let waits = |(index, value): (usize, &Value)| (value.shape == Shape::Pending).then_some((index, ()));
        Slots {
            values: table.values.iter().enumerate().filter_map(waits).collect(),
            declared: table.declared.iter().map(|(_, value)| value).enumerate().filter_map(waits).collect(),
        }
    }

    /// Those of `pending` that can be worked out now.
    fn settle(&self, file: FileId, pending: &Slots<()>, evaluated: &mut Vec<Evaluated>) -> Slots<Value> {
        let (definitions, declared) = (&self.facts(file).definitions, &self.table(file).declared);
        let source = |index: usize| definitions[index].ty.or(definitions[index].value).unwrap_or(ExprId::OPAQUE);
        let of_values = pending.values.iter().map(|&(index, ())| source(index));
        self.evaluate_roots(
            file,
            of_values.chain(pending.declared.iter().map(|&(index, ())| declared[index].0)),
            evaluated,
        );

        let value = |&(index, ()): &(usize, ())| match &evaluated[source(index).index()].value {
            ty if definitions[index].ty.is_some() => (index, self.instance(ty)),
            missing if missing.shape == Shape::Missing && !definitions[index].kind.is_type() => {
                (index, Value::default())
            }
            value => (index, value.clone()),
        };
        let ty = |&(index, ()): &(usize, ())| (index, self.instance(&evaluated[declared[index].0.index()].value));
        let is_settled = |(_, value): &(usize, Value)| !value.is_pending();
        Slots {
            values: pending.values.iter().map(value).filter(is_settled).collect(),
            declared: pending.declared.iter().map(ty).filter(is_settled).collect(),
        }
    }

    fn store(&mut self, settled: Vec<Slots<Value>>) {
        for (table, settled) in self.tables.iter_mut().zip(settled) {
            settled.values.into_iter().for_each(|(index, value)| table.values[index] = value);
            settled.declared.into_iter().for_each(|(index, value)| table.declared[index].1 = value);
        }
        self.join_overload_values();
    }
}

/// What a round settled.
struct Progress {
    has_any: bool,
    /// A definition that holds or returns a module, a type or a function.
    has_static: bool,
}
