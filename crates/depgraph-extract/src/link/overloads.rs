//! Large sets of definitions that every use of their name leads to: overloads, or the `from` of many `impl` blocks.
//!
//! Only the first of a set stays in the tables, and stands for them all. Its value is the union of theirs, and a
//! reference to it is one to each of them (`fan_out`). So a use costs the same however many there are.

use depgraph_core::FileId;
use rustc_hash::FxHashMap;

use super::Linker;
use super::value::{Entity, Value};
use crate::facts::{DefId, DefKind, Flags, Spaces};

/// Up to this many namesakes are looked up one by one.
pub(super) const FEW_NAMESAKES: usize = 32;

pub(super) type Member = (FileId, DefId);

/// The members of each set, sorted, by the one that stands for them.
#[derive(Default)]
pub(super) struct Overloads(FxHashMap<Member, Vec<Member>>);

impl Overloads {
    /// The set that `entity` stands for, if it stands for one.
    pub(super) fn of(&self, entity: Entity) -> Option<&[Member]> {
        let Entity::Definition(file, id) = entity else { return None };
        self.0.get(&(file, id)).map(Vec::as_slice)
    }
}

/// What the members of a set have in common, which is all that a lookup or an edge asks of them.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    kind: DefKind,
    spaces: Spaces,
    is_hidden_from_globs: bool,
    /// `None` for members of a type, which give no edge to their file.
    file: Option<FileId>,
}

impl Linker<'_> {
    /// Takes namesakes that are found together, in the order of the text. Leaves the first of each large set of them.
    pub(super) fn fold_overloads(&mut self, namesakes: &[Member]) -> Vec<Member> {
        let mut kept = Vec::new();
        let mut alike: FxHashMap<Likeness, Vec<Member>> = FxHashMap::default();
        for &member in namesakes {
            match self.likeness(member) {
                Some(likeness) => alike.entry(likeness).or_default().push(member),
                None => kept.push(member),
            }
        }
        for set in alike.into_values() {
            if set.len() <= FEW_NAMESAKES {
                kept.extend(set);
                continue;
            }
            let mut members = set.clone();
            members.extend(set.iter().filter_map(|member| self.overloads.0.get(member)).flatten());
            members.sort_unstable();
            members.dedup();
            self.overloads.0.insert(set[0], members);
            kept.push(set[0]);
        }
        kept.sort_unstable();
        kept
    }

    /// `None` for one that cannot be stood for, because its members, its target or its receiver are its own.
    fn likeness(&self, (file, id): Member) -> Option<Likeness> {
        let (facts, entity) = (self.facts(file), Entity::Definition(file, id));
        let definition = facts.definition(id);
        if definition.kind == DefKind::Alias || self.body(entity).is_some() || self.extended(entity).is_some() {
            return None;
        }
        let gives_edge =
            !definition.kind.is_member() || definition.flags.contains(Flags::EDGE) || self.is_added_by_patch(entity);
        Some(Likeness {
            kind: definition.kind,
            spaces: definition.spaces,
            is_hidden_from_globs: definition.flags.contains(Flags::NO_GLOB),
            file: gives_edge.then_some(file),
        })
    }

    /// Gives the first of each set what any of them holds or returns, as far as that is known.
    pub(super) fn join_overload_values(&mut self) {
        let value = |&(file, id): &Member| &self.table(file).values[id.index()];
        let join = |members: &[Member]| members[1..].iter().map(value).fold(value(&members[0]).clone(), Value::union);
        let joined: Vec<_> = self.overloads.0.iter().map(|(&first, members)| (first, join(members))).collect();
        for ((file, id), value) in joined {
            self.tables[file.index()].values[id.index()] = value;
        }
    }

    /// How near to `from` a definition is, or the nearest of those that it stands for. `None` if it is out of sight.
    pub(super) fn rank(&self, from: FileId, (file, id): Member) -> Option<u8> {
        let resolver = self.resolver(from);
        let Some(members) = self.overloads.of(Entity::Definition(file, id)) else { return resolver.rank(from, file) };
        let mut best = None;
        for rank in members.iter().filter_map(|&(file, _)| resolver.rank(from, file)) {
            best = Some(rank.min(best.unwrap_or(rank)));
            if rank == 0 {
                break;
            }
        }
        best
    }
}
