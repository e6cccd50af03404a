//! Resolves what each alias and glob leads to.
//!
//! A lookup that meets an unresolved one is tried again after it, on an explicit stack, so a chain of re-exports has
//! no limit and costs its length. Those that met a cycle are tentative, and are repeated until they are stable.

use depgraph_core::FileId;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::Linker;
use super::lookup::Search;
use super::value::{Label, Shape, Value};
use crate::facts::{DefId, DefKind, ExprId, ExprKind, Limit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binding {
    /// A type alias too.
    Alias(FileId, DefId),
    Glob(FileId, u32),
}

impl Binding {
    fn file(self) -> FileId {
        let (Self::Alias(file, _) | Self::Glob(file, _)) = self;
        file
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Progress {
    Waiting,
    Started,
    Tentative,
    Done,
}

struct Attempt {
    value: Value,
    blocked: Vec<Binding>,
    tentative: bool,
}

impl Linker<'_> {
    pub(super) fn resolve_aliases(&mut self) {
        let mut stack = Vec::new();
        for index in 0..self.tables.len() {
            let (file, facts) = (FileId::new(index), self.facts(FileId::new(index)));
            let before = stack.len();
            stack.extend((0..facts.globs.len() as u32).map(|position| Binding::Glob(file, position)));
            let is_alias = |id: &DefId| matches!(facts.definition(*id).kind, DefKind::Alias | DefKind::TypeAlias);
            stack.extend(
                (0..facts.definitions.len() as u32).map(DefId).filter(is_alias).map(|id| Binding::Alias(file, id)),
            );
            if stack.len() > before {
                self.tables[index].progress = vec![Progress::Waiting; facts.definitions.len() + facts.globs.len()];
            }
        }
        stack.reverse();

        let mut tentative = Vec::new();
        while let Some(&binding) = stack.last() {
            if matches!(self.progress(binding), Progress::Done | Progress::Tentative) {
                stack.pop();
                continue;
            }
            self.set_progress(binding, Progress::Started);
            let attempt = self.attempt(binding);
            if attempt.blocked.is_empty() {
                self.record(binding, attempt.value);
                self.set_progress(binding, if attempt.tentative { Progress::Tentative } else { Progress::Done });
                tentative.extend(attempt.tentative.then_some(binding));
            }
            stack.extend(attempt.blocked);
        }
        self.settle_cycles(&tentative);
        self.tables.iter_mut().for_each(|table| table.progress = Vec::new());
        for file in (0..self.tables.len()).map(FileId::new) {
            let mut search = Search::new(self, file);
            let imports = self.table(file).imports.iter().map(|module| search.through_aliases(module)).collect();
            self.tables[file.index()].imports = imports;
        }
    }

    /// Cycles of globs settle in two or three rounds. One that flips for ever is an error in its language.
    fn settle_cycles(&mut self, tentative: &[Binding]) {
        let mut changed = Vec::new();
        for _ in 0..Limit::Rounds.most() {
            changed.clear();
            for &binding in tentative {
                let value = self.attempt(binding).value;
                changed.extend((value != *self.meaning(binding)).then_some(binding.file()));
                self.record(binding, value);
            }
            if changed.is_empty() {
                return;
            }
        }
        for file in changed {
            self.reached(file, Limit::Rounds);
        }
    }

    /// Tries again the aliases of members, now that supertypes are known: a static import may name an inherited one.
    pub(super) fn resolve_inherited_aliases(&mut self) {
        let linker = &*self;
        let retry = |file: FileId| {
            let facts = linker.facts(file);
            let is_of_member = move |id: &DefId| {
                let alias = facts.definition(*id);
                alias.kind == DefKind::Alias
                    && alias.value.is_some_and(|path| matches!(facts.expr(path).kind, ExprKind::Member(..)))
                    && linker.table(file).values[id.index()].shape == Shape::Missing
            };
            let aliases = (0..facts.definitions.len() as u32).map(DefId).filter(is_of_member);
            aliases.map(move |id| Binding::Alias(file, id)).map(move |binding| (binding, linker.attempt(binding).value))
        };
        let found: Vec<_> = self.file_ids().flat_map_iter(retry).collect();
        for (binding, value) in found {
            self.record(binding, value);
        }
    }

    pub(super) fn progress(&self, binding: Binding) -> Progress {
        self.table(binding.file()).progress.get(self.slot(binding)).copied().unwrap_or(Progress::Done)
    }

    pub(super) fn meaning(&self, binding: Binding) -> &Value {
        match binding {
            Binding::Alias(file, id) => &self.table(file).values[id.index()],
            Binding::Glob(file, position) => &self.table(file).globs[position as usize],
        }
    }

    fn record(&mut self, binding: Binding, value: Value) {
        match binding {
            Binding::Alias(file, id) => self.tables[file.index()].values[id.index()] = value,
            Binding::Glob(file, position) => self.tables[file.index()].globs[position as usize] = value,
        }
    }

    fn slot(&self, binding: Binding) -> usize {
        match binding {
            Binding::Alias(_, id) => id.index(),
            Binding::Glob(file, position) => self.facts(file).definitions.len() + position as usize,
        }
    }

    fn set_progress(&mut self, binding: Binding, progress: Progress) {
        let slot = self.slot(binding);
        self.tables[binding.file().index()].progress[slot] = progress;
    }

    fn attempt(&self, binding: Binding) -> Attempt {
        let (file, facts) = (binding.file(), self.facts(binding.file()));
        let (mut root, is_type_alias) = match binding {
            Binding::Alias(_, id) => {
                let alias = facts.definition(id);
                (alias.value.unwrap_or(ExprId::OPAQUE), alias.kind == DefKind::TypeAlias)
            }
            Binding::Glob(_, position) => (facts.globs[position as usize].from, false),
        };
        let mut members = SmallVec::<[_; 8]>::new();
        root = facts.without_type_arguments(root);
        while let ExprKind::Member(of, name, spaces) = facts.expr(root).kind {
            members.push((self.table(file).key(name), spaces));
            root = facts.without_type_arguments(of);
        }
        let mut search = Search::new(self, file);
        search.current = Some(binding);
        let mut value = match facts.expr(root).kind {
            ExprKind::Name(name, scope, spaces) => search.name(name, scope, spaces, facts.expr(root).at).into_value(),
            ExprKind::Import(import) => search.through_aliases(&self.table(file).imports[import.index()]),
            // A type that is no path waits for the `rounds`.
            other => {
                self.anchor(file, other).unwrap_or(if is_type_alias { Shape::Pending } else { Shape::Unknown }.into())
            }
        };
        let last = members.first().map(|&(key, _)| key);
        let (parts, mut searched) = (members.len(), 0);
        let mut is_left_to_macro = false;
        for (key, spaces) in members.into_iter().rev() {
            if value.shape == Shape::Static {
                searched += 1;
                let found = search.member(&value.entities, key, spaces);
                is_left_to_macro =
                    found.is_empty() || found.foreign.is_some_and(|(_, label)| label == Label::Generated);
                value = if found.is_empty() && found.open { Shape::Foreign.into() } else { found.into_value() };
            }
        }
        // An import may give a standard type another name.
        if let Some(last) =
            last.filter(|_| matches!(value.shape, Shape::Foreign | Shape::Missing) && value.label != Label::ThirdParty)
        {
            value.label = self.signatures(file).label(last);
            // A library shares at most the `com` or `org` of its package with the tree.
            let is_in_own_package = searched > 2 || (searched == 2 && parts == 2);
            if (is_in_own_package && self.rules(file).parametric_libraries)
                || (is_left_to_macro && value.label == Label::None && self.rules(file).uses_decide_results)
            {
                value.label = Label::Generated;
            }
        }
        Attempt { value, blocked: search.blocked, tentative: search.tentative }
    }
}
