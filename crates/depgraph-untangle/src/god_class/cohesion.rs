//! Which methods of a class could leave it together.
//!
//! Methods belong together if one calls the other or both use one field. Members that most methods use are left out of
//! that, since they would tie everything into one group. Names play no part.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{ReferenceKind, SymbolId, SymbolKind, Target};
use petgraph::unionfind::UnionFind;

use super::job::Piece;
use crate::tree::Tree;

/// Fewer methods than this are not worth a class.
const LEAST_METHODS: usize = 5;

/// Methods that could be a class of their own, and the fields that would go with them.
pub(super) struct Part<'t> {
    pub methods: Vec<&'t str>,
    pub fields: Vec<&'t str>,
}

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent properties of a method")]
struct Method<'t> {
    /// The fields and methods of its own class.
    uses: BTreeSet<&'t str>,
    /// Whether an interface, a subclass or a framework expects it on the class.
    is_required: bool,
    /// Whether it only gives or sets a field, and so is no part of any job.
    is_accessor: bool,
    is_static: bool,
    is_public: bool,
    /// Whether a decorator may register it, so that at least a call must stay under its name.
    is_decorated: bool,
    /// Whether anything but the class's own methods may use it.
    is_entry: bool,
    lines: u32,
}

pub(super) struct Cohesion<'t> {
    /// Overloads are one.
    methods: BTreeMap<&'t str, Method<'t>>,
    /// The fields that the class itself has, as against inherits.
    fields: BTreeSet<&'t str>,
    /// Those that other files use, and that so could not leave unnoticed.
    exposed: BTreeSet<&'t str>,
}

/// A field such as `onPaste = batched(() => { … })`, whose value is code that uses the class's methods.
fn is_wrapped_method(tree: &Tree, id: SymbolId) -> bool {
    let field = tree.symbol(id);
    let is_sibling =
        |used: SymbolId| tree.symbol(used).kind == SymbolKind::Method && tree.symbol(used).parent == field.parent;
    field.last_line > field.first_line && tree.used_by(id).into_iter().any(is_sibling)
}

impl<'t> Cohesion<'t> {
    pub(super) fn new(tree: &'t Tree, parts: &[SymbolId], methods: &[SymbolId]) -> Self {
        let family = tree.with_ancestors(parts);
        let has_foreign_base = parts.iter().any(|&part| tree.symbol(part).foreign_base);
        let members = parts.iter().flat_map(|&part| tree.symbols.children(part));
        let (wrapped, fields): (Vec<_>, Vec<_>) = members
            .filter(|&id| tree.symbol(id).kind == SymbolKind::Field)
            .partition(|&id| is_wrapped_method(tree, id));
        let (fields, methods) = (fields.into_iter(), [methods, &wrapped].concat());
        let is_exposed = |&field: &SymbolId| {
            let mut users = tree.symbols.references_to(Target::Symbol(field)).map(|one| tree.symbol(one.from).file);
            users.any(|file| !tree.is_test(file) && parts.iter().all(|&part| tree.symbol(part).file != file))
        };
        let name = |id| &*tree.symbol(id).name;
        let exposed = fields.clone().filter(is_exposed).map(name).collect();
        let mut cohesion = Self { methods: BTreeMap::new(), fields: fields.map(name).collect(), exposed };
        for &id in &methods {
            let symbol = tree.symbol(id);
            let method = cohesion.methods.entry(&symbol.name).or_default();
            method.is_accessor = super::is_accessor(tree, id);
            method.is_public |= symbol.public && !symbol.name.starts_with('_');
            method.is_static = symbol.is_static;
            method.lines += symbol.last_line - symbol.first_line + 1;
            let is_own = |from: SymbolId| tree.around(from).any(|it| methods.contains(&it));
            let targets = symbol
                .member_name
                .filter(|_| symbol.public)
                .map(Target::Member)
                .into_iter()
                .chain([Target::Symbol(id)]);
            method.is_entry |= targets
                .flat_map(|it| tree.symbols.references_to(it))
                .any(|one| !is_own(one.from) && !tree.is_test(tree.symbol(one.from).file));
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
            let may_be_called_back =
                has_foreign_base && symbol.public && !users.any(|one| one.kind == ReferenceKind::Call);
            let is_declared_here = tree.graph.file(symbol.file).traits.has_headers();
            method.is_decorated |= symbol.decorated;
            method.is_required |= symbol.implicit || may_be_called_back || (is_in_hierarchy && !is_declared_here);
        }
        cohesion
    }

    pub(super) fn pieces(&self) -> BTreeMap<&'t str, Piece<'t>> {
        let piece = |method: &Method<'t>| Piece {
            lines: method.lines,
            uses: method.uses.clone(),
            is_entry: method.is_entry || method.is_decorated,
            is_public: method.is_public,
            must_stay: method.is_required,
        };
        self.methods.iter().map(|(&name, method)| (name, piece(method))).collect()
    }

    /// The largest first. Empty if there is no good split. A short class is worth splitting only where nothing is shared.
    pub(super) fn parts(&self, is_short: bool) -> Vec<Part<'t>> {
        // In a class of two or three even parts, each field is used by that share of its methods.
        for share in [1, 2, 3, 5] {
            let groups = self.connected(self.methods.len() / share);
            let mut parts: Vec<_> = groups.into_iter().filter_map(|methods| self.part(methods, is_short)).collect();
            let going: usize = parts.iter().map(|part| part.methods.len()).sum();
            // A few methods around one collection are only its accessors.
            if !parts.is_empty() && 3 * going >= self.methods.len() {
                parts.sort_by_key(|part| Reverse(part.methods.len()));
                return parts;
            }
        }
        Vec::new()
    }

    /// The groups that the members with up to `most_users` tie the free methods into.
    fn connected(&self, most_users: usize) -> Vec<Vec<&'t str>> {
        let free: Vec<_> = self
            .methods
            .iter()
            .filter(|(_, it)| !it.is_required && !it.is_decorated && !it.is_static)
            .map(|(&name, _)| name)
            .collect();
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

    /// `None` unless the group has state of its own, needs little of the rest, which is the larger, and is not needed by it.
    fn part(&self, methods: Vec<&'t str>, is_short: bool) -> Option<Part<'t>> {
        let is_own = |field: &&str| {
            let users = self.methods.iter().filter(|(_, method)| method.uses.contains(field));
            let (inside, outside): (Vec<_>, Vec<_>) = users.partition(|(name, _)| methods.contains(name));
            !self.exposed.contains(field) && inside.len() > 1 && outside.is_empty()
        };
        let fields: Vec<_> = self.fields.iter().copied().filter(is_own).collect();
        let needs_the_rest =
            |name: &&&str| self.methods[**name].uses.iter().any(|it| !fields.contains(it) && !methods.contains(it));
        // What the rest is built on is the core of the class, and no second job.
        let mut rest = self.methods.iter().filter(|(name, _)| !methods.contains(name));
        let is_needed = rest.any(|(_, method)| method.uses.iter().any(|used| methods.contains(used)));
        let working = self.methods.iter().filter(|(_, method)| !method.is_accessor);
        let size = working.clone().filter(|(name, _)| methods.contains(name)).count();
        let is_good = size >= LEAST_METHODS
            && 2 * size <= working.count()
            && !is_needed
            && !fields.is_empty()
            && 3 * methods.iter().filter(needs_the_rest).count() <= if is_short { 0 } else { methods.len() };
        is_good.then_some(Part { methods, fields })
    }
}
