//! The arrows that only a name shows: from a string to what it names, and from a loader to what it may load.
//!
//! Whoever gets a definition in that way may run anything in it, so these lead to it as *exposed*.

use depgraph_core::{Reference, ReferenceKind, SymbolId, Target};

use super::flow::Flow;
use super::loading::{Loading, loaders};
use super::nodes::{Node, Nodes};
use crate::seeds::is_type;

pub(super) fn add(flow: &mut Flow, loading: &Loading) {
    add_contents(flow, loading);
    add_mentions(flow, loading);
    add_loaders(flow, loading);
    for caller in &flow.graph.unseen().callers {
        if let Some((giver, target)) = caller.giver.zip(node(flow.nodes, caller.target)) {
            flow.add(flow.nodes.symbol(giver), target, caller.line);
        }
    }
    for &(driver, line) in &flow.graph.unseen().drivers {
        flow.add(flow.nodes.symbol(driver), flow.nodes.driver(), line);
    }
}

/// The node for handing `target` to code that is not followed.
pub(super) fn node(nodes: Nodes, target: Target) -> Option<Node> {
    match target {
        Target::Symbol(id) => Some(nodes.exposed(id)),
        Target::Member(name) => nodes.name(name),
        _ => None,
    }
}

/// An exposed definition runs, its file is loaded, and what it holds or inherits is exposed too. A test case runs
/// only for its runner, whoever names it.
fn add_contents(flow: &mut Flow, loading: &Loading) {
    let (nodes, symbols) = (flow.nodes, flow.symbols);
    for (index, symbol) in symbols.all().iter().enumerate() {
        let id = SymbolId::new(index);
        if loading.is_test_case(symbol.file) {
            continue;
        }
        flow.add(nodes.exposed(id), nodes.symbol(id), 0);
        flow.add(nodes.exposed(id), Nodes::loaded(symbol.file), 0);
        if let Some(parent) = symbol.parent.filter(|_| !symbol.test) {
            flow.add(nodes.exposed(parent), nodes.exposed(id), 0);
        }
        let passes_on = |reference: &&Reference| match reference.kind {
            ReferenceKind::Inheritance => is_type(symbol.kind),
            ReferenceKind::ReExport => true,
            _ => false,
        };
        for reference in symbols.references_from(id).filter(passes_on) {
            if let Target::Symbol(target) = reference.to {
                flow.add(nodes.exposed(id), nodes.exposed(target), reference.line);
            }
        }
    }
}

fn add_mentions(flow: &mut Flow, loading: &Loading) {
    let (nodes, unseen) = (flow.nodes, flow.graph.unseen());
    for mention in &unseen.mentions {
        flow.add(nodes.symbol(mention.from), nodes.meaning(mention.meaning), mention.line);
    }
    for example in &unseen.examples {
        flow.add(nodes.test(flow.symbols.get(example.from).file), nodes.meaning(example.meaning), example.line);
    }
    for (meaning, number) in unseen.meanings.iter().zip(0..) {
        for &target in &meaning.targets {
            let file = if let Target::Symbol(id) = target { Some(flow.symbols.get(id).file) } else { None };
            // The path of an ordinary module is a way to start it, and no way to call what it defines.
            let module = file.filter(|&file| meaning.is_path && loading.is_imported_by_product(file));
            if let Some(to) = module.map(Nodes::loaded).or_else(|| node(nodes, target)) {
                flow.add(nodes.meaning(number), to, 0);
            }
        }
    }
}

fn add_loaders(flow: &mut Flow, loading: &Loading) {
    let (graph, nodes) = (flow.graph, flow.nodes);
    for (file, line) in loaders(graph) {
        if let Some(loader) = nodes.loader(graph.file(file)) {
            flow.add(flow.around(file, line), loader, line);
        }
    }
    for file in graph.file_ids().filter(|&file| loading.may_be_plugin(file)) {
        if let Some(loader) = nodes.loader(graph.file(file)) {
            flow.add(loader, flow.whole(file), 0);
        }
    }
}
