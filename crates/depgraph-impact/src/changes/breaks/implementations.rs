//! The interfaces that types derive, or implement in blocks of their own, which a diff takes away or adds.

use depgraph_core::context::{Context, SignKind};
use depgraph_core::{SymbolId, SymbolKind, Target};

use super::hierarchy::is_type;
use super::judge::Judge;

/// Both by their last names.
#[derive(PartialEq, Eq)]
pub(super) struct Implementation {
    pub(super) interface: Box<str>,
    pub(super) ty: Box<str>,
}

#[derive(Default)]
pub(super) struct Implementations {
    pub(super) lost: Vec<Implementation>,
    gained: Vec<Implementation>,
}

impl Implementations {
    pub(super) fn compare(judge: &Judge) -> Self {
        let versions = judge.versions;
        let had_blocks = |&old: &_| versions.base.file(old).traits.members.has_implementation_blocks;
        let has_blocks = |&new: &_| judge.traits(new).members.has_implementation_blocks;
        let before = versions.files.iter().filter_map(|file| file.old).filter(had_blocks);
        let after = versions.files.iter().filter_map(|file| file.new).filter(has_blocks);
        let mut changes =
            Self { lost: before.flat_map(|old| listed(&judge.former_context(old))).collect(), ..Self::default() };
        for kept in after.flat_map(|new| listed(&judge.context(new))) {
            // A type may implement one generic interface several times.
            match changes.lost.iter().position(|it| *it == kept) {
                Some(position) => drop(changes.lost.remove(position)),
                None => changes.gained.push(kept),
            }
        }
        changes
    }
}

fn listed(context: &Context) -> Vec<Implementation> {
    let implementations = context.signs.iter().filter_map(|sign| match &sign.kind {
        SignKind::Implements { interface, ty } => {
            Some(Implementation { interface: interface.clone(), ty: ty.clone()? })
        }
        _ => None,
    });
    implementations.collect()
}

impl Judge<'_> {
    /// If `ty` has lost an implementation of the library's `interface`, whether it certainly has no other.
    pub(super) fn loses_implementation(&self, ty: SymbolId, interface: &str) -> Option<bool> {
        let (versions, new) = (self.versions, self.versions.new);
        let (symbol, Implementations { lost, gained }) = (new.get(ty), self.implementations());
        lost.iter().find(|it| it.ty == symbol.name && *it.interface == *interface)?;
        let same = SignKind::Implements { interface: interface.into(), ty: Some(symbol.name.clone()) };
        // A derive of another name, an attribute or a macro may write one.
        let is_generated = gained.iter().any(|it| it.ty == symbol.name)
            || versions.old_symbol(ty).is_none_or(|was| symbol.decorated && !versions.old.get(was).decorated)
            || new.references_to(Target::Symbol(ty)).any(|used| {
                let user = new.get(used.from);
                versions.is_edited(used.from) && (user.name.ends_with('!') || user.kind == SymbolKind::Macro)
            });
        let has_another = self.file_has(symbol.file, |sign| *sign == same)
            || symbol.foreign_bases.iter().any(|base| **base == *interface);
        let is_only_type = self.namesakes(&symbol.name).iter().filter(|&&id| is_type(new, id)).count() == 1;
        (!has_another).then_some(is_only_type && !is_generated)
    }
}
