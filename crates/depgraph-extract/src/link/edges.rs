//! A file's edges, external imports and unresolved imports: from its import statements, and from the names it uses.

use std::cell::OnceCell;

use depgraph_core::{EdgeKind, Evidence, External, FileId, GraphBuilder, Unresolved};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Linker;
use super::evaluated::{Evaluated, Outcome};
use super::outline::Outline;
use super::value::{Entity, Shape};
use crate::ecosystem::{AutoImport, Location, Miss};
use crate::facts::{DefId, DefKind, ExprId, ExprKind, FileFacts, Flags, Role, ScopeId, ScopeKind, Span};

pub(super) struct Dependency {
    pub to: FileId,
    /// Where the statement starts.
    pub at: u32,
    pub evidence: Evidence,
}

#[derive(Default)]
pub(super) struct FileEdges {
    pub dependencies: Vec<Dependency>,
    external: Vec<External>,
    unresolved: Vec<Unresolved>,
}

impl FileEdges {
    pub(super) fn add_to(self, from: FileId, builder: &mut GraphBuilder) {
        self.dependencies.into_iter().for_each(|one| builder.add_dependency(from, one.to, one.evidence));
        self.external.into_iter().for_each(|external| builder.add_external(external));
        self.unresolved.into_iter().for_each(|unresolved| builder.add_unresolved(unresolved));
    }

    /// Records a location that is not in the tree. A statement that names it twice in a row counts once.
    fn add_outside(&mut self, file: FileId, location: &Location, specifier: &str, evidence: impl FnOnce() -> Evidence) {
        match location {
            Location::External(name, origin) => {
                let external = External::new(file, name.as_str(), *origin, evidence());
                self.external.extend((self.external.last() != Some(&external)).then_some(external));
            }
            Location::Unresolved(reason) => {
                let unresolved = Unresolved::new(file, specifier, *reason, evidence());
                self.unresolved.extend((self.unresolved.last() != Some(&unresolved)).then_some(unresolved));
            }
            Location::Found { .. } | Location::Nothing => {}
        }
    }
}

/// The use of a definition that stands as evidence for it. The least is the strongest, then the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Use {
    test: bool,
    kind: EdgeKind,
    is_bare: bool,
    at: u32,
}

#[derive(Default)]
pub(super) struct WrittenPath<'f> {
    pub words: Vec<&'f str>,
    /// How many of the words resolved.
    pub found: usize,
    pub starts_with_namespace: bool,
}

impl Linker<'_> {
    pub(super) fn import_edges(
        &self,
        file: FileId,
        outline: Option<&Outline>,
        auto_imports: &[AutoImport],
    ) -> FileEdges {
        let facts = self.facts(file);
        // Test blocks are known only at full depth, and edges must not depend on the depth that was asked for.
        let outline = outline.filter(|_| self.rules(file).edges_from_names);
        let mut edges = FileEdges::default();
        for (import, location) in facts.imports.iter().zip(&self.table(file).locations) {
            let Some(kind) = import.kind.edge_kind() else { continue };
            let kind = if kind == EdgeKind::Load && facts.is_main_at(import.at) { EdgeKind::Lazy } else { kind };
            let evidence = || {
                let mut evidence = Evidence::new(import.line, facts.name(import.text), kind);
                evidence.inferred = matches!(location, Location::Found { inferred: true, .. });
                evidence.test = outline.is_some_and(|outline| outline.is_test_at(facts, import.at));
                evidence
            };
            if let Location::Found { files, .. } = location {
                for &to in files {
                    let same_statement = edges.dependencies.iter_mut().rev().take_while(|other| other.at == import.at);
                    // Further back, a repeat only gives the edge the same evidence twice.
                    match same_statement.take(64).find(|other| other.to == to) {
                        Some(other) => other.evidence.kind = other.evidence.kind.min(kind),
                        None => edges.dependencies.push(Dependency { to, at: import.at, evidence: evidence() }),
                    }
                }
            }
            edges.add_outside(file, location, facts.name(import.specifier), evidence);
        }
        let mut seen = FxHashSet::default();
        for &AutoImport { module, ref export, at, line, ref text, .. } in auto_imports {
            if seen.insert((module, export)) {
                edges.dependencies.push(Dependency {
                    to: module,
                    at,
                    evidence: Evidence::new(line, text.as_str(), EdgeKind::Load),
                });
            }
        }
        edges
    }

    pub(super) fn add_name_edges(
        &self,
        file: FileId,
        evaluated: &[Evaluated],
        outline: &Outline,
        edges: &mut FileEdges,
    ) {
        let facts = self.facts(file);
        let text = OnceCell::new();
        let evidence = |used: Use| {
            let text = text.get_or_init(|| self.workspace.source_text(file));
            let (at, quote) = match statement_at(facts, used.at) {
                Some(statement) => (statement.start, crate::text::excerpt(statement.of(text))),
                None => (used.at, outline.lines.quote(text, used.at)),
            };
            let mut evidence = Evidence::new(outline.lines.line_at(at), quote, used.kind);
            evidence.test = used.test;
            evidence
        };
        let mut is_qualifier = vec![false; facts.exprs.len()];
        for expr in &facts.exprs {
            if let ExprKind::Member(of, ..) = expr.kind {
                is_qualifier[facts.without_type_arguments(of).index()] = true;
            }
        }

        let mut uses: FxHashMap<(FileId, &str), Use> = FxHashMap::default();
        let mut reported = FxHashSet::default();
        let mut definitions = Vec::new();
        // For each expression that is a path, the scope in which it starts.
        let mut paths: Vec<Option<ScopeId>> = Vec::with_capacity(facts.exprs.len());
        for (index, (expr, result)) in facts.exprs.iter().zip(evaluated).enumerate() {
            paths.push(match expr.kind {
                ExprKind::Name(_, scope, _) | ExprKind::Scope(scope) | ExprKind::SelfType(scope) => Some(scope),
                ExprKind::Import(_) | ExprKind::Namespace(_) | ExprKind::Definition(_) | ExprKind::Key(..) => {
                    Some(ScopeId::FILE)
                }
                ExprKind::Member(of, ..) if !evaluated[of.index()].value.inferred => paths[of.index()],
                ExprKind::Otherwise(first, _) | ExprKind::Applied(first, _) => paths[first.index()],
                _ => None,
            });
            let is_name = matches!(expr.kind, ExprKind::Name(..) | ExprKind::Member(..) | ExprKind::Key(..));
            let imported = matches!(expr.role, Role::Import | Role::ReExport);
            if !(is_name || imported) || matches!(expr.role, Role::Silent | Role::String | Role::Mock) {
                continue;
            }
            let used = || {
                let owner = outline.owner(expr.at);
                let is_lazy = self.rules(file).lazy_in_functions
                    && (facts.definition(owner).kind.is_callable() || is_in_function(facts, paths[index]));
                let kind = if is_lazy || facts.is_main_at(expr.at) { EdgeKind::Lazy } else { EdgeKind::Load };
                Use { test: outline.is_test_at(facts, expr.at), kind, is_bare: !imported, at: expr.at }
            };
            let is_path = paths[index].is_some();
            let is_foreign = self.names_only_patches(result);
            definitions.clear();
            if is_path && result.outcome == Outcome::Exact {
                definitions
                    .extend(result.targets.iter().filter_map(|&target| self.linked(target, is_qualifier[index])));
                if definitions.len() > 1 {
                    self.resolver(file).narrow(file, &mut definitions);
                }
            }
            for &target in result.targets.iter().filter(|&&target| self.is_added_by_patch(target)) {
                if let Entity::Definition(to, id) = target
                    && (to == file || !self.resolver(to).is_task(to))
                {
                    definitions.push((to, id));
                }
            }
            // A name that the file defines itself needs no other file that does.
            let is_own = definitions.iter().any(|&(to, _)| to == file);
            for &(to, id) in definitions.iter().filter(|_| !is_own) {
                let (name, used) = (self.facts(to).name(self.facts(to).definition(id).key), used());
                uses.entry((to, name)).and_modify(|best| *best = used.min(*best)).or_insert(used);
            }

            let is_absent = result.value.shape == Shape::Missing || is_foreign;
            let is_resolved = result.outcome == Outcome::Exact && !is_foreign;
            if is_path && is_name && !is_resolved && (imported || (!is_qualifier[index] && is_absent)) {
                let WrittenPath { words: path, found, starts_with_namespace } =
                    self.written_path(facts, evaluated, ExprId(index as u32));
                let foreign = result.value.shape != Shape::Missing || result.outcome == Outcome::Missing { open: true };
                let miss = Miss { file, path: &path, found, starts_with_namespace, imported, foreign };
                let location = self.resolver(file).classify(&miss);
                let specifier = || path.join(self.rules(file).separator);
                let is_new = match &location {
                    Location::External(name, _) => reported.insert(name.clone()) || imported,
                    Location::Unresolved(_) => reported.insert(specifier()),
                    _ => false,
                };
                if is_new {
                    edges.add_outside(file, &location, &specifier(), || evidence(used()));
                }
            }
        }

        let statement = |used: Use| statement_at(facts, used.at).map_or(used.at, |statement| statement.start);
        let mut uses: Vec<_> = uses.into_iter().map(|((to, _), used)| (statement(used), to, used)).collect();
        uses.sort_unstable();
        uses.dedup_by_key(|&mut (at, to, _)| (at, to));
        edges.dependencies.extend(uses.into_iter().map(|(at, to, used)| Dependency {
            to,
            at,
            evidence: evidence(used),
        }));
    }

    /// The definition, if naming it is a dependency on its file.
    fn linked(&self, target: Entity, is_qualifier: bool) -> Option<(FileId, DefId)> {
        let Entity::Definition(file, id) = target else { return None };
        let definition = self.facts(file).definition(id);
        let is_passed_through = is_qualifier && matches!(definition.kind, DefKind::File | DefKind::Module);
        (!is_passed_through
            && (!definition.kind.is_member() || definition.flags.contains(Flags::EDGE))
            && !self.is_patch(target))
        .then_some((file, id))
    }

    /// The path that ends at `last`.
    pub(super) fn written_path<'f>(
        &self,
        facts: &'f FileFacts,
        evaluated: &[Evaluated],
        last: ExprId,
    ) -> WrittenPath<'f> {
        let mut path = WrittenPath::default();
        let mut next = Some(last);
        while let Some(id) = next.take() {
            let kind = facts.expr(id).kind;
            let word = match kind {
                ExprKind::Member(of, name, _) => {
                    next = Some(facts.without_type_arguments(of));
                    name
                }
                ExprKind::Name(name, ..) | ExprKind::Namespace(name) => name,
                ExprKind::Import(import) => facts.imports[import.index()].specifier,
                _ => break,
            };
            if !facts.name(word).is_empty() {
                let result = &evaluated[id.index()];
                let is_found = !result.targets.is_empty() || result.value.shape == Shape::Static;
                path.found += usize::from(is_found && !self.names_only_patches(result));
                path.starts_with_namespace = matches!(kind, ExprKind::Namespace(_));
                path.words.push(facts.name(word));
            }
        }
        path.words.reverse();
        path
    }
}

fn statement_at(facts: &FileFacts, offset: u32) -> Option<Span> {
    let before = facts.statements.partition_point(|statement| statement.start <= offset);
    facts.statements[..before].last().copied().filter(|statement| statement.contains(offset))
}

pub(super) fn is_in_function(facts: &FileFacts, scope: Option<ScopeId>) -> bool {
    std::iter::successors(scope, |&id| facts.scope(id).parent).any(|id| facts.scope(id).kind == ScopeKind::Function)
}
