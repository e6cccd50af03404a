//! Decides how sure a use of an extension is, where `a.b` may be a member of `a` or an extension `b` in scope.
//!
//! What an extension extends is the glob of its body. Those that fit the receiver's type are exact. If none is known
//! to fit, and the name may as well be a member's, they keep their references but give no edge.

use depgraph_core::FileId;
use rustc_hash::FxHashSet;

use super::Linker;
use super::evaluated::{Evaluated, Outcome};
use super::infer::Inference;
use super::lookup::Found;
use super::tables::Key;
use super::value::{Entities, Entity, Label, Shape, Value};
use crate::facts::{DefKind, ExprId, ExprKind, Flags, ScopeId, ScopeKind, Spaces};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    No,
    Perhaps,
    Yes,
}

impl Linker<'_> {
    /// The value of `member`, or else of `extension`, if that is what they are and an extension was found.
    pub(super) fn choose_extension(
        &self,
        inference: &mut Inference<'_, '_>,
        file: FileId,
        results: &mut [Evaluated],
        (member, extension): (ExprId, ExprId),
    ) -> Option<Value> {
        let facts = self.facts(file);
        let (ExprKind::Member(of, name, _) | ExprKind::Keyword(of, name), ExprKind::Name(..)) =
            (facts.expr(member).kind, facts.expr(extension).kind)
        else {
            return None;
        };
        let receiver = results[of.index()].value.clone();
        let receiver = &receiver;
        let fits: Vec<_> =
            results[extension.index()].targets.iter().map(|&one| (self.fit(one, receiver), one)).collect();
        let best = fits.iter().map(|&(fit, _)| fit).max().filter(|_| receiver.shape != Shape::Pending)?;
        let has_member = !results[member.index()].targets.is_empty();
        let is_described = matches!(results[member.index()].value.label, Label::Function(_));
        // An operator names nothing, so it gives no edge.
        let is_named = matches!(facts.expr(member).kind, ExprKind::Member(..));
        // Where the receiver is a parameter, the arguments choose among all the extensions that may fit it.
        let is_overloaded =
            receiver.shape != Shape::Static && fits.iter().all(|&(_, one)| inference.declares_receiver(one));
        let least = if is_overloaded { best.min(Fit::Perhaps) } else { best };
        // Beside a member, an extension of the same type can only be an overload.
        if (has_member && best != Fit::Yes && !is_overloaded)
            || (best == Fit::No && (has_member || is_described || !is_named))
        {
            results[extension.index()] = Evaluated::default();
            return None;
        }
        let may_be_member = || {
            (self.rules(file).is_builtin)(facts.name(name))
                || (is_overloaded && self.signatures(file).lists_member(self.table(file).key(name)))
                || (receiver
                    .alternatives()
                    .iter()
                    .any(|one| one.shape == Shape::Unknown || one.label == Label::Undescribed)
                    && self.member_keys().contains(&self.table(file).key(name)))
        };
        let is_only_reading =
            !has_member && !is_described && (best == Fit::Yes || (best == Fit::Perhaps && !may_be_member()));
        let entities: Entities = fits.into_iter().filter(|&(fit, _)| fit >= least).map(|(_, one)| one).collect();
        let mut found =
            inference.referring(Found { entities, ..Found::default() }, !(is_only_reading && is_named), receiver);
        if found.value.shape == Shape::Static {
            found.value.label = Label::Extension;
        }
        let value = match &results[member.index()].value {
            _ if is_only_reading => found.value.clone(),
            own if has_member || is_described => own.clone().union(&found.value),
            own => own.clone(),
        };
        results[extension.index()] = found;
        let own = &mut results[member.index()];
        if matches!(own.outcome, Outcome::Missing { .. }) {
            *own = Evaluated::default();
        }
        Some(value)
    }

    /// Of the namesakes that a bare name finds, drops the extensions that fit no receiver around `scope`. That is done
    /// only if another does fit, because a lambda may bring a receiver that is not known.
    pub(super) fn fitting_implicit_receivers(
        &self,
        inference: &mut Inference<'_, '_>,
        file: FileId,
        scope: ScopeId,
        mut found: Found,
    ) -> Found {
        if found.entities.len() < 2 || !self.rules(file).implicit_receivers {
            return found;
        }
        let (facts, table) = (self.facts(file), self.table(file));
        let scopes = std::iter::successors(Some(scope), |&id| facts.scope(id).parent);
        let receiver = |id: ScopeId| match facts.scope(id).kind {
            ScopeKind::OpenType => Some(self.instance(&self.self_type(file, id))),
            _ if id == ScopeId::FILE => None,
            _ => Some(self.instance(table.globs.get(*table.scopes[id.index()].globs.as_ref()?.all.first()? as usize)?)),
        };
        let receivers: Vec<Value> = scopes.filter_map(receiver).map(|one| inference.apparent(&one)).collect();
        let fit = |&one: &Entity| receivers.iter().map(|receiver| self.fit(one, receiver)).max();
        let is_type = |&one: &Entity| self.definition(one).is_some_and(|one| one.spaces.contains(Spaces::TYPE));
        if !found.entities.iter().any(is_type) && found.entities.iter().any(|one| fit(one) == Some(Fit::Yes)) {
            found.entities.retain(|one| fit(one) != Some(Fit::No));
        }
        found
    }

    fn fit(&self, extension: Entity, receiver: &Value) -> Fit {
        let Some(extended) = self.extended(extension) else { return Fit::Perhaps };
        let extended = self.named_types(extended.clone());
        let is_alias = |&entity: &Entity| self.definition(entity).is_some_and(|one| one.kind == DefKind::TypeAlias);
        if extended.entities.iter().chain(&receiver.entities).any(is_alias) {
            return Fit::Perhaps;
        }
        match (receiver.shape, extended.shape) {
            (Shape::ForeignValue, Shape::Static) if receiver.label != Label::Undescribed => Fit::No,
            (Shape::Instance, Shape::Static | Shape::Foreign | Shape::Missing) => {
                let (mut pending, mut seen, mut foreign) = (receiver.entities.to_vec(), FxHashSet::default(), false);
                while let Some(ty) = pending.pop() {
                    if extended.entities.contains(&ty) {
                        return Fit::Yes;
                    }
                    if let Some(lineage) = self.hierarchy.of(self.identity(ty)).filter(|_| seen.insert(ty)) {
                        foreign |= lineage.foreign;
                        pending.extend(&lineage.supertypes);
                    }
                }
                if foreign && extended.shape != Shape::Static { Fit::Perhaps } else { Fit::No }
            }
            _ => Fit::Perhaps,
        }
    }

    pub(super) fn extended(&self, extension: Entity) -> Option<&Value> {
        let Entity::Definition(file, id) = extension else { return None };
        let (table, body) = (self.table(file), self.facts(file).definition(id).body?);
        table.globs.get(*table.scopes[body.index()].globs.as_ref()?.all.first()? as usize)
    }

    fn member_keys(&self) -> &FxHashSet<Key> {
        self.member_keys.get_or_init(|| {
            let keys = |file| {
                let members = self
                    .facts(file)
                    .definitions
                    .iter()
                    .filter(|one| one.kind.is_member() && !one.flags.contains(Flags::EDGE));
                members.map(move |member| self.table(file).key(member.key))
            };
            (0..self.tables.len())
                .map(FileId::new)
                .filter(|&file| self.rules(file).edges_from_names)
                .flat_map(keys)
                .collect()
        })
    }
}
