//! The expressions of a language whose files run from top to bottom, as the outline reads them.

use super::Statement;
use super::nodes::{Reading, children, descend};
use super::uses::{Place, Walk};
use crate::syntax::SyntaxNode;

/// Notes what a node means for the places inside it, given the nodes around it. Says whether to look inside.
type Enter = for<'t> fn(&mut Walk<'_, 't>, SyntaxNode<'t>, &[SyntaxNode<'t>], &mut Place, &mut Statement) -> bool;

pub(crate) struct Script {
    /// The kinds of nodes. In each of the first three, the first child is the object or the callee.
    pub members: &'static [&'static str],
    pub item: &'static str,
    pub calls: &'static [&'static str],
    pub arguments: &'static [&'static str],
    /// Those that have the value of their first child.
    pub wrappers: &'static [&'static str],
    /// Those that are run for what they do.
    pub actions: &'static [&'static str],
    /// The patterns that a node stores into.
    pub stores: for<'t> fn(SyntaxNode<'t>) -> Vec<SyntaxNode<'t>>,
    /// The object that a call of the language's own sets up, as `Object.freeze(it)` does.
    pub set_up_by: for<'t> fn(&Reading<'t>, SyntaxNode<'t>) -> Option<SyntaxNode<'t>>,
    /// Whether a call is marked as one that only builds a value.
    pub is_marked_pure: fn(&Reading, SyntaxNode) -> bool,
    pub enter: Enter,
    /// The last words of the calls and decorators that only build a value.
    pub pure: &'static str,
    /// The methods that change a collection.
    pub mutators: &'static str,
    /// The objects that every file has for itself.
    pub own_objects: &'static [&'static str],
}

impl Script {
    /// The object and the name of `object.name`.
    pub(crate) fn member<'t>(&self, node: SyntaxNode<'t>) -> Option<(SyntaxNode<'t>, SyntaxNode<'t>)> {
        if !self.members.contains(&node.kind()) {
            return None;
        }
        let parts = children(node);
        Some((*parts.first()?, *parts.last()?))
    }

    pub(crate) fn callee<'t>(&self, node: SyntaxNode<'t>) -> Option<SyntaxNode<'t>> {
        self.calls.contains(&node.kind()).then(|| children(node).first().copied())?
    }

    pub(crate) fn unwrapped<'t>(&self, mut node: SyntaxNode<'t>) -> SyntaxNode<'t> {
        while let Some(inner) = self.wrappers.contains(&node.kind()).then(|| children(node).first().copied()).flatten()
        {
            node = inner;
        }
        node
    }

    /// The last name of `a` or `a.b.c`.
    pub(crate) fn last_name<'t>(&self, node: SyntaxNode<'t>) -> Option<SyntaxNode<'t>> {
        let node = self.unwrapped(node);
        self.member(node).map(|(_, name)| name).or((node.kind() == "identifier").then_some(node))
    }

    /// The `a` of `a.b[c].d()`.
    pub(crate) fn root<'t>(&self, mut node: SyntaxNode<'t>) -> SyntaxNode<'t> {
        let is_step = |node: SyntaxNode| {
            [self.members, self.calls, self.wrappers, &[self.item]].iter().any(|kinds| kinds.contains(&node.kind()))
        };
        while let Some(inner) = is_step(node).then(|| children(node).first().copied()).flatten() {
            node = inner;
        }
        node
    }

    /// The names, members and items that `node` gives a value or deletes.
    pub(crate) fn targets<'t>(&self, node: SyntaxNode<'t>) -> Vec<SyntaxNode<'t>> {
        let mut targets = Vec::new();
        for pattern in (self.stores)(node) {
            descend(pattern, (), |part, (), _| {
                let is_target = part.is_leaf() || part.kind() == self.item || self.members.contains(&part.kind());
                targets.extend(is_target.then_some(part));
                (!is_target).then_some(())
            });
        }
        targets
    }
}
