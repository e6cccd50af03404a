//! Interfaces that a type can satisfy without naming them.
//!
//! A method implements such an interface's namesake if its type has all that the interface requires. A value may also
//! get there in ways that no method set shows, by a cast, by embedding or as a part of a larger type. So each member
//! of the interface that is used also matches its namesakes by name, once.

use depgraph_core::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Linker;
use super::lookup::Search;
use super::overloads::Member;
use super::tables::Key;
use super::value::{Entities, Entity};
use crate::facts::{DefId, DefKind, Flags, Spaces};

/// A name that more interfaces have says little of any one, and their product with its methods would be large.
const MOST_INTERFACES: usize = 64;

#[derive(Default)]
pub(super) struct Interfaces {
    /// By ecosystem and name.
    members: FxHashMap<(usize, Key), Vec<Member>>,
    /// The names that each one itself requires.
    required: FxHashMap<Entity, Vec<Key>>,
}

/// Whether a type has all that an interface requires, for the pairs that one file has asked about.
pub(super) type Conformance = FxHashMap<(Entity, Entity), bool>;

impl Linker<'_> {
    /// The structural interface or object type that declares `member`, if one does.
    pub(super) fn interface_of(&self, member: Entity) -> Option<Entity> {
        let Entity::Definition(file, id) = member else { return None };
        let (facts, definition) = (self.facts(file), self.facts(file).definition(id));
        let owner = facts.scope(definition.scope).owner.map(|owner| facts.definition(owner).kind);
        let is_declared = match owner {
            Some(kind) => matches!(kind, DefKind::Interface | DefKind::TypeAlias),
            None => definition.flags.contains(Flags::DECLARATION) && facts.scope(definition.scope).extends.is_none(),
        };
        (is_declared && definition.kind.is_member() && self.rules(file).structural_interfaces)
            .then(|| self.scope_entity(file, definition.scope))
    }

    /// The members of the interfaces that the type of `method` satisfies, which have the method's name.
    pub(super) fn implemented_by(
        &self,
        (file, id): Member,
        search: &mut Search<'_, '_>,
        known: &mut Conformance,
    ) -> Entities {
        let method = self.facts(file).definition(id);
        let is_implementation =
            method.kind == DefKind::Method && self.interface_of(Entity::Definition(file, id)).is_none();
        if !is_implementation || !self.rules(file).structural_interfaces {
            return Entities::new();
        }
        let interfaces = self.interfaces.get_or_init(|| self.all_interfaces());
        let namesakes = interfaces.members.get(&(self.ecosystem(file), self.table(file).key(method.key)));
        let namesakes = namesakes.filter(|all| all.len() <= MOST_INTERFACES).into_iter().flatten();
        let Some(&ty) = self.self_type(file, method.scope).entities.first() else { return Entities::new() };
        let is_implemented = |&member: &Entity| {
            self.interface_of(member).is_some_and(|interface| {
                *known.entry((ty, interface)).or_insert_with(|| self.satisfies(ty, interface, interfaces, search))
            })
        };
        namesakes.map(|&(file, id)| Entity::Definition(file, id)).filter(is_implemented).collect()
    }

    /// The names that a structural interface itself requires.
    pub(super) fn required_by(&self, interface: Entity) -> &[Key] {
        self.interfaces.get_or_init(|| self.all_interfaces()).required.get(&interface).map_or(&[], Vec::as_slice)
    }

    fn satisfies(&self, ty: Entity, interface: Entity, interfaces: &Interfaces, search: &mut Search<'_, '_>) -> bool {
        let (mut pending, mut seen) = (vec![interface], FxHashSet::default());
        while let Some(interface) = pending.pop() {
            for &name in interfaces.required.get(&interface).into_iter().flatten() {
                let found = search.settled_member(&[ty], name, Spaces::all());
                if found.is_empty() && !found.open {
                    return false;
                }
            }
            pending.extend(self.supertypes(&[interface]).into_iter().filter(|&base| seen.insert(base)));
        }
        true
    }

    fn all_interfaces(&self) -> Interfaces {
        let mut interfaces = Interfaces::default();
        for file in (0..self.tables.len()).map(FileId::new).filter(|&file| self.rules(file).structural_interfaces) {
            for (id, definition) in (0..).map(DefId).zip(&self.facts(file).definitions) {
                let Some(interface) = self.interface_of(Entity::Definition(file, id)) else { continue };
                let name = self.table(file).key(definition.key);
                interfaces.members.entry((self.ecosystem(file), name)).or_default().push((file, id));
                if definition.flags.contains(Flags::REQUIRED) {
                    interfaces.required.entry(interface).or_default().push(name);
                }
            }
        }
        interfaces
    }
}
