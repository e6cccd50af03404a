//! How unlikely it is that a run really goes along an arrow. Costs add up along a chain, like negative logarithms.
//!
//! They only order the tests and choose their chains. No test is ever left out for its cost.

use depgraph_core::traits::{Checking, ImportEffect};
use depgraph_core::uses::{Arrow, Cause, Effect, Node, UseGraph, is_type, symbols_of};
use depgraph_core::{Graph, ReferenceKind, SymbolKind};

pub(super) type Cost = u32;

/// What nearly always happens: a constructor runs, an import loads its file.
const ALMOST_SURE: Cost = 3;
/// A call, which may lie in a branch that is not taken.
pub(super) const CALL: Cost = 10;
/// A match by name, or the mere mention of a type.
const GUESS: Cost = 20;
/// What only a library, or nothing at all, may do.
pub(super) const LONG_SHOT: Cost = 40;

/// For each doubling of the candidates among which dispatch or a name picks one.
const PER_CHOICE: Cost = 5;
/// For each doubling of the uses in a definition: a long function takes a smaller share of its branches.
const PER_BRANCH: Cost = 1;

pub(super) fn of(graph: &Graph, uses: &UseGraph, arrow: &Arrow) -> Cost {
    let symbols = symbols_of(graph);
    let doublings = || uses.arrows_from(arrow.from).len().max(1).ilog2();
    match arrow.cause {
        _ if arrow.effect == Effect::NeedsShape => LONG_SHOT,
        Cause::Reference(position) => {
            let reference = &symbols.references()[position as usize];
            let user = symbols.get(reference.from);
            match reference.kind {
                ReferenceKind::Inheritance => ALMOST_SURE,
                ReferenceKind::Type | ReferenceKind::Mock | ReferenceKind::Override => GUESS,
                _ if user.is_stand_in() => PER_CHOICE * doublings(),
                // A test is written to run all its lines.
                _ if user.test || graph.file(user.file).test => CALL,
                _ => CALL + PER_BRANCH * doublings(),
            }
        }
        Cause::Runner | Cause::Dispatch | Cause::Process | Cause::Unseen => 0,
        Cause::Import { .. } if only_names(graph, uses.node(arrow.to)) => GUESS,
        Cause::Import { .. } | Cause::Initializer | Cause::Package | Cause::Header | Cause::Fixture => ALMOST_SURE,
        Cause::Override => PER_CHOICE * doublings(),
        // Where a compiler knows every type, a receiver that has none of the project's is mostly a library's.
        Cause::Namesake if is_compiled(graph, uses.node(arrow.to)) => LONG_SHOT + PER_CHOICE * doublings(),
        Cause::Namesake | Cause::Meaning | Cause::Exposure => CALL + PER_CHOICE * doublings(),
        Cause::Enclosing => match (uses.node(arrow.from), uses.node(arrow.to)) {
            (Node::Running(owner), Node::Running(member)) if is_type(symbols.get(owner).kind) => {
                let member = symbols.get(member);
                match member.kind {
                    SymbolKind::Constructor | SymbolKind::Field => ALMOST_SURE,
                    _ if member.test || graph.file(member.file).test => CALL,
                    _ if member.implicit => GUESS,
                    _ => LONG_SHOT,
                }
            }
            _ => ALMOST_SURE,
        },
        // Some other line has created the type, and says more.
        Cause::Owner if matches!(uses.node(arrow.to), Node::Running(_)) => LONG_SHOT,
        Cause::Owner | Cause::Mention | Cause::Handover => CALL,
        Cause::Callback | Cause::Registration | Cause::ComputedName | Cause::Reflection => LONG_SHOT,
    }
}

/// Whether the node is a file that an import does not load.
fn only_names(graph: &Graph, node: Node) -> bool {
    matches!(node, Node::Loaded(file) if graph.file(file).traits.loading.import == ImportEffect::Names)
}

fn is_compiled(graph: &Graph, node: Node) -> bool {
    let Node::Dispatched(member) = node else { return false };
    matches!(graph.file(symbols_of(graph).get(member).file).traits.failures.checking, Checking::Compiler(_))
}
