//! Chains of calls, such as `order.customer().address().city()`, with what each link is called on.
//!
//! A chain is read backwards from each call whose result no further call is made on. It passes through properties,
//! `await` and indexing, and ends at a variable, since storing a result is where one expression ends.

use std::ops::Range;

use depgraph_core::{FileId, SymbolId};

use super::Linker;
use super::evaluated::Evaluated;
use super::numbering::Numbering;
use super::outline::Outline;
use super::value::{Entities, Entity, Shape};
use crate::facts::{ExprId, ExprKind, FileFacts};

/// Two or more calls, each made on what the one before gave.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chain {
    /// The file that holds it.
    pub file: FileId,
    /// The innermost symbol around it.
    pub from: SymbolId,
    /// From left to right. The first and the last are calls.
    pub links: Vec<ChainLink>,
}

/// One call or property of a [`Chain`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChainLink {
    /// The offset of the member's name.
    pub at: u32,
    /// The whole call, from the start of its receiver. `None` for a property.
    pub call: Option<Range<u32>>,
    /// How many arguments the call has.
    pub arguments: u32,
    /// What the member is asked of.
    pub receiver: Receiver,
    /// The definitions that the name leads to.
    pub members: Box<[SymbolId]>,
}

/// What a [`ChainLink`] is called on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Receiver {
    /// Nothing: it is a bare name, which may be a function, a class or a method of the enclosing type.
    Absent,
    /// A value whose type is not known.
    Unknown,
    /// Something from outside the tree, or a library's container.
    Foreign,
    /// These types or modules themselves.
    Static(Box<[SymbolId]>),
    /// An instance of one of these types.
    Instance(Box<[SymbolId]>),
    /// `this` or `super`, which is an instance of one of these types.
    This(Box<[SymbolId]>),
}

/// The expression that names a link's member, and the call of it.
type Step = (ExprId, Option<ExprId>);

impl Linker<'_> {
    pub(super) fn chains(
        &self,
        file: FileId,
        evaluated: &[Evaluated],
        outline: &Outline,
        numbering: &Numbering,
    ) -> Vec<Chain> {
        let facts = self.facts(file);
        let ids = |entities: &Entities| entities.iter().filter_map(|&entity| numbering.id(entity)).collect();
        let receiver = |of: ExprId| {
            let is_self_type = |ty: ExprId| matches!(facts.expr(ty).kind, ExprKind::SelfType(_));
            let value = &evaluated[of.index()].value;
            match (value.shape, facts.expr(of).kind) {
                (Shape::Instance, ExprKind::Instance(ty)) if is_self_type(ty) => Receiver::This(ids(&value.entities)),
                (Shape::Instance, ExprKind::Super(_)) => Receiver::This(ids(&value.entities)),
                (Shape::Instance, _) => Receiver::Instance(ids(&value.entities)),
                (Shape::Static, _) => Receiver::Static(ids(&value.entities)),
                (Shape::Union, _) if value.parts().iter().all(|one| one.shape != Shape::Unknown) => {
                    let types: Entities = value.entities_as(Shape::Instance).collect();
                    if types.is_empty() { Receiver::Foreign } else { Receiver::Instance(ids(&types)) }
                }
                (Shape::Unknown | Shape::Pending | Shape::Union | Shape::Null | Shape::Function, _) => {
                    Receiver::Unknown
                }
                _ => Receiver::Foreign,
            }
        };
        let link = |&(name, call): &Step| {
            let (call, arguments) = match call.map(|call| facts.expr(call)).map(|call| (call.at, call.kind)) {
                Some((start, ExprKind::Call { arguments, end, .. })) => {
                    let list = &facts.arguments[usize::from(arguments)];
                    (Some(start..end), list.positional + list.keywords.len() as u32)
                }
                _ => (None, 0),
            };
            let receiver = match facts.expr(name).kind {
                ExprKind::Member(of, ..) => receiver(of),
                _ => Receiver::Absent,
            };
            let members = ids(&evaluated[name.index()].targets);
            ChainLink { at: facts.expr(name).at, call, arguments, receiver, members }
        };

        let mut taken = vec![false; facts.exprs.len()];
        let mut chains = Vec::new();
        for last in (0..facts.exprs.len() as u32).rev().map(ExprId) {
            if !matches!(facts.expr(last).kind, ExprKind::Call { .. }) {
                continue;
            }
            let steps = steps_before(facts, last, &mut taken);
            if steps.len() > 1 {
                let owner = outline.owner(facts.expr(steps[0].0).at);
                let from = numbering.id(Entity::Definition(file, owner));
                chains.extend(from.map(|from| Chain { file, from, links: steps.iter().rev().map(link).collect() }));
            }
        }
        chains.reverse();
        chains
    }
}

/// The links of the chain that ends at the call `last`, from right to left. No expression is `taken` twice.
fn steps_before(facts: &FileFacts, last: ExprId, taken: &mut [bool]) -> Vec<Step> {
    let (mut steps, mut call, mut next) = (Vec::new(), None, last);
    while !std::mem::replace(&mut taken[next.index()], true) {
        next = match facts.expr(next).kind {
            ExprKind::Call { callee, .. } if call.is_none() => {
                // An index or an operator is no link.
                if let ExprKind::Keyword(of, _) = facts.expr(callee).kind {
                    of
                } else {
                    call = Some(next);
                    callee
                }
            }
            ExprKind::Member(of, ..) => {
                steps.push((next, call.take()));
                of
            }
            ExprKind::Operator(of, _) | ExprKind::Indexed(of, _) if call.is_none() => of,
            ExprKind::Applied(generic, _) => generic,
            // A member, before the extension or the library's method that the name may also be.
            ExprKind::Otherwise(first, _) => first,
            ExprKind::Name(..) => {
                steps.push((next, call));
                break;
            }
            _ => break,
        };
    }
    while steps.pop_if(|(_, call)| call.is_none()).is_some() {}
    steps
}
