//! The members that the project adds to types from outside the tree, by implementing an interface for them.

use std::collections::BTreeMap;

use depgraph_core::FileId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Linker;
use super::tables::Key;
use super::value::{Entity, Label, Value};
use crate::facts::{DefId, ScopeId};

/// What is added under one name. A type that the table of signatures lacks has no label.
#[derive(Default)]
pub(super) struct Added {
    /// The members of the implementations, each with the type that it is for.
    pub implementations: Vec<(Entity, Label)>,
    /// Those of them whose interface is foreign too.
    pub for_libraries: Vec<(Entity, Label)>,
    /// The members of the project's interfaces, each with the types that implement it.
    pub declarations: Vec<(Entity, SmallVec<[Label; 2]>)>,
}

/// By ecosystem and name.
pub(super) type Additions = FxHashMap<(usize, Key), Added>;

impl Linker<'_> {
    /// Takes what each scope extends and implements.
    pub(super) fn additions(&self, extended: &FxHashMap<(FileId, ScopeId), (Value, Option<Value>)>) -> Additions {
        let mut additions = Additions::default();
        let mut implementors: BTreeMap<Entity, SmallVec<[Label; 2]>> = BTreeMap::new();
        for file in (0..self.tables.len()).map(FileId::new).filter(|&file| self.infers(file)) {
            let facts = self.facts(file);
            let implemented = |scope: ScopeId| {
                let (ty, interface) = facts.scope(scope).implements.and_then(|_| extended.get(&(file, scope)))?;
                Some((ty.label, interface.as_ref().filter(|_| ty.entities.is_empty())?))
            };
            for (label, interfaces) in (0..facts.scopes.len() as u32).map(ScopeId).filter_map(implemented) {
                for &interface in &interfaces.entities {
                    let labels = implementors.entry(interface).or_default();
                    labels.extend((!labels.contains(&label)).then_some(label));
                }
            }
            for (id, member) in (0..).map(DefId).zip(&facts.definitions) {
                let Some((label, interfaces)) = implemented(member.scope) else { continue };
                let added = additions.entry((self.ecosystem(file), self.table(file).key(member.key))).or_default();
                let list =
                    if interfaces.entities.is_empty() { &mut added.for_libraries } else { &mut added.implementations };
                list.push((Entity::Definition(file, id), label));
            }
        }
        for (interface, labels) in implementors {
            let Entity::Definition(file, id) = interface else { continue };
            let (facts, interface) = (self.facts(file), self.facts(file).definition(id));
            let inside = (id.0..).map(DefId).zip(&facts.definitions[id.index()..]);
            let inside = inside.take_while(|(_, one)| one.at < interface.span.end);
            for (id, member) in inside.filter(|(_, one)| Some(one.scope) == interface.body && one.kind.is_member()) {
                let added = additions.entry((self.ecosystem(file), self.table(file).key(member.key))).or_default();
                added.declarations.push((Entity::Definition(file, id), labels.clone()));
            }
        }
        additions
    }

    /// The last name of the type that `member` is added to.
    pub(super) fn extended_name(&self, member: Entity) -> Option<&str> {
        let Entity::Definition(file, id) = member else { return None };
        self.last_name(file, self.facts(file).scope(self.facts(file).definition(id).scope).extends?)
    }

    pub(super) fn added(&self, file: FileId, name: Key) -> Option<&Added> {
        self.hierarchy.additions.get(&(self.ecosystem(file), name))
    }
}
