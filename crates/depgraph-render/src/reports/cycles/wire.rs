//! Tangles as JSON.

use std::io::{self, Write};

use depgraph_core::{Architecture, Level, Move, NodeId, Projection, Tangle};
use schemars::JsonSchema;
use serde::Serialize;

use super::harmful;
use crate::json::{self, Dependency};

#[derive(Serialize, JsonSchema)]
struct CyclesReport<'a> {
    tangles: Vec<WireTangle<'a>>,
    /// Tangles among files that the language compiles as one unit.
    notes: Vec<Note<'a>>,
}

/// Files, modules or domains that all depend on each other.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Tangle")]
pub(crate) struct WireTangle<'a> {
    level: &'static str,
    severity: &'static str,
    /// `load`, `lazy` or `type`.
    when: &'static str,
    members: Vec<&'a str>,
    /// The tangles that remain with load-time imports alone, largest first.
    load_cores: Vec<Vec<&'a str>>,
    /// A shortest cycle. Each depends on the next, and the last on the first.
    example: Vec<&'a str>,
    edges: Vec<Dependency<'a>>,
    /// The lightest set of edges found whose removal leaves no cycle.
    cut: Vec<Dependency<'a>>,
    /// Whether it is proven that no cut is lighter.
    optimal: bool,
    /// In `cycles`, for a tangle of files: the least code found whose move frees the most of them, in order.
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<WireMove>>,
    /// With `moves`: how many files stay in a tangle after all of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    left: Option<usize>,
}

/// Top-level definitions of one file, and where they should be.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Move")]
struct WireMove {
    file: String,
    symbols: Vec<String>,
    /// It may not exist yet.
    to: String,
    /// Their size. 0 if `to` defines them already and `file` only passes them on.
    lines: u32,
    /// The files that leave the tangle with this step.
    frees: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Note<'a> {
    level: &'static str,
    members: Vec<&'a str>,
    example: Vec<&'a str>,
}

fn names<'a>(projection: &Projection<'a>, nodes: &[NodeId]) -> Vec<&'a str> {
    nodes.iter().map(|&node| projection.name(node)).collect()
}

impl<'a> WireTangle<'a> {
    /// Every tangle at `levels` that is more than a note.
    pub(crate) fn all(architecture: &Architecture<'a>, levels: &[Level]) -> Vec<Self> {
        let tangles = levels.iter().flat_map(|&level| harmful(architecture, level));
        tangles.map(|tangle| Self::new(architecture.projection(tangle.level), tangle)).collect()
    }

    fn new(projection: &Projection<'a>, tangle: &Tangle) -> Self {
        let cut = projection.cut(tangle);
        Self {
            level: tangle.level.as_str(),
            severity: tangle.severity().as_str(),
            when: tangle.when.as_str(),
            members: names(projection, &tangle.members),
            load_cores: tangle.load_cores.iter().map(|core| names(projection, core)).collect(),
            example: names(projection, &tangle.example),
            edges: projection.links_within(tangle).map(|link| Dependency::bare(projection, link)).collect(),
            cut: cut.links.iter().map(|link| Dependency::with_evidence(projection, link)).collect(),
            optimal: cut.optimal,
            moves: None,
            left: None,
        }
    }
}

pub(crate) fn schema() -> String {
    json::schema::<CyclesReport>()
}

pub(super) fn write(architecture: &Architecture, levels: &[Level], out: &mut dyn Write) -> io::Result<()> {
    let notes =
        levels.iter().flat_map(|&level| architecture.tangles(level)).filter(|tangle| tangle.one_unit).map(|tangle| {
            let names = |nodes| names(architecture.projection(tangle.level), nodes);
            Note { level: tangle.level.as_str(), members: names(&tangle.members), example: names(&tangle.example) }
        });
    let tangles = levels.iter().flat_map(|&level| harmful(architecture, level)).map(|tangle| {
        let projection = architecture.projection(tangle.level);
        let (moves, left) = projection.moves(tangle).map(|plan| (plan.moves, plan.left)).unzip();
        let wire = |Move { file, symbols, to, lines, frees, .. }| WireMove { file, symbols, to, lines, frees };
        let moves = moves.map(|moves| moves.into_iter().map(wire).collect());
        WireTangle { moves, left, ..WireTangle::new(projection, tangle) }
    });
    let report = CyclesReport { tangles: tangles.collect(), notes: notes.collect() };
    json::write_json(&report, architecture.graph(), out)
}
