//! The blast radius of a change, and the tests that it calls for.

mod breaks;
mod comment;
mod diagram;
mod document;
mod pipeline;
mod plan;
mod settlement;
mod tests_to_run;
mod wire;

use std::io::{self, Write};

use depgraph_core::Graph;
use depgraph_impact::{Dependent, Impact, Step};

pub use self::pipeline::Pipeline;
pub use self::tests_to_run::{tests, tests_in_pipeline};
pub(super) use self::wire::{schema, tests_schema};
use crate::{Format, Options, Text, printable};

const DEFAULT_MAX_NODES: usize = 100;

/// An [`Impact`], and how much of it to show.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct ImpactView<'a> {
    graph: &'a Graph,
    impact: &'a Impact,
    base: Option<&'a str>,
    max_nodes: usize,
    pipeline: Option<&'a Pipeline>,
}

impl<'a> ImpactView<'a> {
    /// All of `impact`, which was found in `graph`.
    pub fn new(graph: &'a Graph, impact: &'a Impact) -> Self {
        Self { graph, impact, base: None, max_nodes: DEFAULT_MAX_NODES, pipeline: None }
    }

    /// The revision that a diff starts from, as the user wrote it.
    pub fn base(self, base: Option<&'a str>) -> Self {
        Self { base, ..self }
    }

    /// Text, Markdown and pictures stop at the last whole depth within this many dependents. The default is 100.
    pub fn max_nodes(self, max_nodes: usize) -> Self {
        Self { max_nodes, ..self }
    }

    /// The commands that run its tests, and the workspace members that it reaches. Without them, JSON lists none.
    pub fn pipeline(self, pipeline: &'a Pipeline) -> Self {
        Self { pipeline: Some(pipeline), ..self }
    }

    /// The dependents within the limit, highest score first, and the depth that they go to.
    fn shown(&self) -> (Vec<&'a Dependent>, u32) {
        let mut depths: Vec<u32> = self.impact.dependents.iter().map(|dependent| dependent.depth).collect();
        depths.sort_unstable();
        let depth = match depths.get(self.max_nodes) {
            Some(&cut) => (cut - 1).max(depths[0]),
            None => self.impact.depth,
        };
        let within = self.impact.dependents.iter().filter(|dependent| dependent.depth <= depth);
        (within.take(self.max_nodes).collect(), depth)
    }
}

/// Writes the blast radius as text, Markdown, JSON, Mermaid, DOT or a list of every affected file. SARIF and
/// GitHub's annotations hold the breaks and the suspects.
pub fn impact(view: &ImpactView, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    match options.format {
        Format::Json => wire::write(view, out),
        Format::Markdown => comment::write(view, options, out),
        Format::Mermaid | Format::Dot => diagram::of(view, view.max_nodes).write(options.format, out),
        Format::Github => breaks::write_annotations(view.impact, options, out),
        Format::Sarif => breaks::write_sarif(view.impact, view.graph, options, out),
        Format::List => {
            wire::Affected::new(view.impact).all().try_for_each(|path| writeln!(out, "{}", printable(path)))
        }
        _ => document::of(view, options).write(options, out),
    }
}

/// Writes the report for people with nothing folded, and no limit on its size.
pub fn full_impact(view: &ImpactView, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    document::of(view, options).write(options, out)
}

/// `caller → helper → changed`, where `⇢` is a match by name alone, and a framework's rule follows the step that it
/// leads to. The first step's file is taken as known.
fn chain(steps: &[Step], options: &Options) -> Text {
    // The user, what it uses, and the change.
    let hidden = if options.verbose { 0..0 } else { 2..steps.len().saturating_sub(1) };
    let mut text = Text::new();
    for (index, step) in steps.iter().enumerate() {
        if hidden.contains(&index) {
            text = if index == hidden.start {
                text.dim(if steps[hidden.clone()].iter().any(|step| step.by_name) { " ⇢ …" } else { " → …" })
            } else {
                text
            };
            continue;
        }
        if index > 0 {
            text = text.dim(if step.by_name { " ⇢ " } else { " → " });
        }
        text = match &step.symbol {
            Some(symbol) => text.code(symbol),
            None if index == 0 => text.dim("top level"),
            None => text.code(&step.file),
        };
        if let Some(rule) = step.rule {
            text = text.dim(format!(" ({rule})"));
        }
    }
    text
}
