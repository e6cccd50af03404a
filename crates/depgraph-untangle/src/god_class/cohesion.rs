//! Which methods of a class could leave it together.
//!
//! Methods belong together if one calls the other or both use one field. Members that most methods use are left out of
//! that, since they would tie everything into one group. Names play no part.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{ReferenceKind, SymbolId, SymbolKind, Target};
use petgraph::unionfind::UnionFind;

use crate::tree::{Tree, reach};

/// Fewer methods than this are not worth a class.
const LEAST_METHODS: usize = 5;

/// Methods that could be a class of their own, and the fields that would go with them.
pub(super) struct Part<'t> {
    pub methods: Vec<&'t str>,
    pub fields: Vec<&'t str>,
}

#[derive(Default)]
struct Method<'t> {
    /// The fields and methods of its own class.
    uses: BTreeSet<&'t str>,
    /// Whether an interface, a subclass or a framework expects it on the class, or it has no instance to share.
    is_required: bool,
    /// Whether it only gives or sets a field, and so is no part of any job.
    is_accessor: bool,
}

pub(super) struct Cohesion<'t> {
    /// Overloads are one.
    methods: BTreeMap<&'t str, Method<'t>>,
    /// The fields that the class itself has, as against inherits.
    fields: BTreeSet<&'t str>,
    /// Those that other files use, and that so could not leave unnoticed.
    exposed: BTreeSet<&'t str>,
}

impl<'t> Cohesion<'t> {
    pub(super) fn new(tree: &'t Tree, parts: &[SymbolId], methods: &[SymbolId]) -> Self {
        let family = tree.with_ancestors(parts);
        let has_foreign_base = parts.iter().any(|&part| tree.symbol(part).foreign_base);
        let members = parts.iter().flat_map(|&part| tree.symbols.children(part));
        let fields = members.filter(|&id| tree.symbol(id).kind == SymbolKind::Field);
        let is_exposed = |&field: &SymbolId| {
            let mut users = tree.symbols.references_to(Target::Symbol(field)).map(|one| tree.symbol(one.from).file);
            users.any(|file| !tree.is_test(file) && parts.iter().all(|&part| tree.symbol(part).file != file))
        };
        let name = |id| &*tree.symbol(id).name;
        let exposed = fields.clone().filter(is_exposed).map(name).collect();
        let mut cohesion = Self { methods: BTreeMap::new(), fields: fields.map(name).collect(), exposed };
        for &id in methods {
            let symbol = tree.symbol(id);
            let method = cohesion.methods.entry(&symbol.name).or_default();
            method.is_accessor = super::is_accessor(tree, id);
            let used = tree.used_by(id).into_iter().map(|id| tree.symbol(id));
            let own = used.filter(|one| one.parent.is_some_and(|it| family.contains(&it)));
            let own = own.filter(|one| one.name != symbol.name || one.kind == SymbolKind::Field);
            method.uses.extend(
                own.filter(|one| matches!(one.kind, SymbolKind::Field | SymbolKind::Method)).map(|it| &*it.name),
            );
            let undeclared =
                tree.outline(symbol.file).map(|outline| outline.undeclared_fields(&symbol.span)).unwrap_or_default();
            method.uses.extend(&undeclared);
            cohesion.fields.extend(undeclared);

            let mut users = tree.symbols.references_to(Target::Symbol(id));
            let is_in_hierarchy =
                users.clone().chain(tree.symbols.references_from(id)).any(|one| one.kind == ReferenceKind::Override);
            // What nothing in the project calls, a base class from outside may.
            let may_be_called_back = has_foreign_base && !users.any(|one| one.kind == ReferenceKind::Call);
            let is_declared_here = tree.graph.file(symbol.file).traits.has_headers();
            method.is_required |= symbol.implicit
                || symbol.decorated
                || symbol.is_static
                || may_be_called_back
                || (is_in_hierarchy && !is_declared_here);
        }
        cohesion
    }

    /// Whether most of the methods use a member of the class, or are used by one.
    pub(super) fn holds_together(&self) -> bool {
        let used: BTreeSet<_> = self.methods.values().flat_map(|method| &method.uses).collect();
        let tied = self.methods.iter().filter(|(name, method)| !method.uses.is_empty() || used.contains(name));
        2 * tied.count() > self.methods.len()
    }

    /// The largest first. Empty if there is no good split.
    pub(super) fn parts(&self) -> Vec<Part<'t>> {
        // In a class of two or three even parts, each field is used by that share of its methods.
        for share in [1, 2, 3, 5] {
            let groups = self.connected(self.methods.len() / share);
            let mut parts: Vec<_> = groups.into_iter().filter_map(|methods| self.part(methods)).collect();
            if !parts.is_empty() {
                parts.sort_by_key(|part| Reverse(part.methods.len()));
                return parts;
            }
        }
        Vec::new()
    }

    /// The groups that the members with up to `most_users` tie the free methods into.
    fn connected(&self, most_users: usize) -> Vec<Vec<&'t str>> {
        let free: Vec<_> =
            self.methods.iter().filter(|(_, method)| !method.is_required).map(|(&name, _)| name).collect();
        let mut users: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, name) in free.iter().enumerate() {
            for member in &self.methods[name].uses {
                users.entry(member).or_default().push(index);
            }
        }
        let mut sets = UnionFind::new(free.len());
        for (member, users) in users.into_iter().filter(|(_, users)| users.len() <= most_users) {
            let called = free.binary_search(&member).ok();
            // Two callers of what must stay have nothing else in common.
            if called.is_some() || self.fields.contains(member) {
                for user in users.iter().copied().chain(called) {
                    sets.union(users[0], user);
                }
            }
        }
        let mut groups: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
        for (index, &name) in free.iter().enumerate() {
            groups.entry(sets.find(index)).or_default().push(name);
        }
        groups.into_values().collect()
    }

    /// `None` unless the group has state of its own, and it and the rest, which is the larger, need little of each other.
    fn part(&self, methods: Vec<&'t str>) -> Option<Part<'t>> {
        let is_own = |field: &&str| {
            let users = self.methods.iter().filter(|(_, method)| method.uses.contains(field));
            let (inside, outside): (Vec<_>, Vec<_>) = users.partition(|(name, _)| methods.contains(name));
            // What stays may still reset or print a field through the new object.
            !self.exposed.contains(field) && inside.len() > 1 && 2 * outside.len() <= inside.len()
        };
        let fields: Vec<_> = self.fields.iter().copied().filter(is_own).collect();
        let needs_the_rest =
            |name: &&&str| self.methods[**name].uses.iter().any(|it| !fields.contains(it) && !methods.contains(it));
        // What the rest is built on is the core of the class, and no second job.
        let users =
            |member| self.methods.iter().filter(|(_, it)| it.uses.contains(member)).map(|(&name, _)| name).collect();
        let clients = reach(&[&methods[..], &fields].concat(), users);
        let clients = clients.iter().filter(|name| !methods.contains(name) && !fields.contains(name));
        let working = self.methods.iter().filter(|(_, method)| !method.is_accessor);
        let size = working.clone().filter(|(name, _)| methods.contains(name)).count();
        let is_good = size >= LEAST_METHODS
            && 2 * size <= working.count()
            && 4 * clients.count() <= self.methods.len() - methods.len()
            && !fields.is_empty()
            && 3 * methods.iter().filter(needs_the_rest).count() <= methods.len();
        is_good.then_some(Part { methods, fields })
    }
}
