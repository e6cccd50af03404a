//! Turns a walk along arrows into the steps that a report shows.

use depgraph_core::Graph;
use depgraph_core::uses::{Arrow, NodeId, UseGraph, symbols_of};

use crate::Step;
use crate::seeds::Item;

/// Only code is a step. What lies between two steps says how the first leads to the second.
pub(crate) struct Trail<'a> {
    graph: &'a Graph,
    uses: &'a UseGraph,
    steps: Vec<Step>,
    by_name: bool,
    rule: Option<&'static str>,
}

impl<'a> Trail<'a> {
    pub(crate) fn new(graph: &'a Graph, uses: &'a UseGraph) -> Self {
        Self { graph, uses, steps: Vec::new(), by_name: false, rule: None }
    }

    pub(crate) fn len(&self) -> usize {
        self.steps.len()
    }

    pub(crate) fn follow(&mut self, arrow: &Arrow) {
        let (symbols, node) = (symbols_of(self.graph), self.uses.node(arrow.from));
        match Item::at(node) {
            Some(item) if !item.is_stand_in(symbols) => self.push(item, Some(arrow.line).filter(|&line| line > 0)),
            _ => self.by_name |= node.is_name(),
        }
        let rule = arrow.reference(symbols).and_then(|reference| reference.rule);
        self.rule = rule.map(|rule| rule.name).or(self.rule);
    }

    pub(crate) fn end_at(mut self, node: NodeId) -> Vec<Step> {
        if let Some(item) = Item::at(self.uses.node(node)) {
            self.push(item, None);
        }
        self.steps
    }

    fn push(&mut self, item: Item, line: Option<u32>) {
        let step = Step::new(self.graph, item, line, std::mem::take(&mut self.by_name));
        self.steps.push(step.by_rule(self.rule.take()));
    }
}
