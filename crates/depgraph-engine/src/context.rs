//! One target with its source, callers, callees, tests and rules, from one reading of the project.

use std::io::{self, Write};

use depgraph_core::rules::{Rule, binding};
use depgraph_core::{EXCERPT_LENGTH, FileId, Graph, excerpt, mask_secrets};
use depgraph_impact::{Relation, Step, TestSelection, Usages, find_usages, select_tests};
use depgraph_render::Options;
use depgraph_render::internal::{ContextView, Source};

use crate::analysis::Analysis;
use crate::error::Result;
use crate::impact::seeds_of;
use crate::reader::Reader;
use crate::report::Report;

/// A longer line is data or generated, and would fill a page by itself.
const LONGEST_LINE: usize = 4 * EXCERPT_LENGTH;

/// What to know before editing one definition or file.
#[derive(Debug)]
pub struct Context {
    analysis: Analysis,
    sources: Vec<Source>,
    callers: Usages,
    callees: Usages,
    tests: TestSelection,
    rules: Vec<Rule>,
}

impl Context {
    pub(crate) fn new(reader: &Reader, target: &str) -> Result<Self> {
        let analysis = reader.analyse_uses(&reader.use_extractor())?;
        let (graph, tree) = (analysis.graph(), reader.sources());
        let seeds = seeds_of(reader, &analysis, target)?;
        let [callers, callees] = [Relation::Uses, Relation::Callees].map(|relation| {
            let mut usages = find_usages(graph, &seeds, relation);
            usages.read_text(|path| tree.read_text(path).ok());
            usages
        });

        let mut extents: Vec<_> = callers.definitions.iter().flat_map(|step| extents_of(graph, step)).collect();
        if extents.is_empty() {
            let file = graph.find(&callers.target).map_or_else(|| analysis.file(target), Ok)?;
            extents.push(Extent { file, first_line: 1, last_line: u32::MAX });
        }
        extents.sort_unstable();
        extents.dedup();
        let quoted =
            extents.iter().map(|extent| Ok(extent.quote(graph, &tree.read_text(&graph.file(extent.file).path)?)));
        let sources = quoted.collect::<io::Result<_>>()?;

        let all = reader.config.rules(reader.filter())?;
        let bound = binding(graph, &analysis.domains, &all, extents[0].file);
        let rules = bound.map_err(|error| reader.config.locate(&error))?.into_iter().cloned().collect();
        Ok(Self { sources, callers, callees, tests: select_tests(graph, &seeds), rules, analysis })
    }

    /// The lines that use it.
    pub fn callers(&self) -> &Usages {
        &self.callers
    }

    /// The lines in which it uses something.
    pub fn callees(&self) -> &Usages {
        &self.callees
    }

    /// The tests to run for a change to it.
    pub fn tests(&self) -> &TestSelection {
        &self.tests
    }

    /// The rules that an import in its file, or of its file, could violate.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }
}

impl Report for Context {
    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        let Self { analysis, sources, callers, callees, tests, rules } = self;
        let view = ContextView { graph: analysis.graph(), sources, callers, callees, tests, rules };
        depgraph_render::internal::context(&view, options, out)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Extent {
    file: FileId,
    first_line: u32,
    last_line: u32,
}

fn extents_of(graph: &Graph, definition: &Step) -> Vec<Extent> {
    let (Some(file), Some(symbols)) = (graph.find(&definition.file), graph.symbols()) else { return Vec::new() };
    let on_line = symbols.in_file(file).filter(|&id| Some(symbols.get(id).line) == definition.line);
    let named = on_line.filter(|&id| Some(symbols.qualified_name(id)) == definition.symbol).map(|id| symbols.get(id));
    named.map(|symbol| Extent { file, first_line: symbol.first_line, last_line: symbol.last_line }).collect()
}

impl Extent {
    fn quote(&self, graph: &Graph, text: &str) -> Source {
        let own = text.lines().take(self.last_line as usize).skip(self.first_line.saturating_sub(1) as usize);
        // As a whole, since a secret's name and its value may stand on different lines.
        let masked = mask_secrets(&own.collect::<Vec<_>>().join("\n")).into_owned();
        let shown = |line: &str| if line.len() > LONGEST_LINE { excerpt(line).into_owned() } else { line.to_owned() };
        let (file, lines) = (graph.file(self.file).path.clone(), masked.lines().map(shown).collect());
        Source { file, line: self.first_line, lines }
    }
}
