//! A chain as JSON.

use schemars::JsonSchema;
use serde::Serialize;

use crate::json::{self, Dependency};

#[derive(Serialize, JsonSchema)]
pub(super) struct WhyReport<'a> {
    pub(super) from: &'a str,
    pub(super) to: &'a str,
    /// Whether there is a chain.
    pub(super) found: bool,
    /// The files on the chain, in order.
    pub(super) path: Vec<&'a str>,
    /// Its steps from file to file, with their lines.
    pub(super) chain: Vec<Crossing<'a>>,
    /// Every edge that leads there in one step.
    pub(super) direct: Vec<Crossing<'a>>,
    /// The definitions on the chain, in order. Empty for a chain of imports.
    pub(super) steps: Vec<Step<'a>>,
}

/// A step from one file to another.
#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct Crossing<'a> {
    #[serde(flatten)]
    pub(super) edge: Dependency<'a>,
    /// The definitions of `to` that `from` uses.
    pub(super) definitions: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Step<'a> {
    file: &'a str,
    /// Null for the file's top level.
    symbol: Option<&'a str>,
    /// Where it uses the next step, else where it is defined.
    line: Option<u32>,
    text: &'a str,
    /// Present where the step before matches it by name alone.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    by_name: bool,
    /// The rule of a framework, or the declared link, by which the step before leads to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'static str>,
}

impl<'a> Step<'a> {
    pub(super) fn new(step: &'a depgraph_impact::Step, text: &'a str) -> Self {
        let (file, symbol) = (step.file.as_str(), step.symbol.as_deref());
        Self { file, symbol, line: step.line, text, by_name: step.by_name, rule: step.rule }
    }
}

pub(in crate::reports) fn schema() -> String {
    json::schema::<WhyReport>()
}
