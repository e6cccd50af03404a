//! The answer on why one part of the project depends on another.

use std::io::{self, Write};

use depgraph_core::{EdgeFilter, EdgeKind, FileId, Graph};
use depgraph_impact::{Following, UseChain, find_chain};
use depgraph_render::{Format, Options};

use crate::analysis::Analysis;
use crate::error::Result;
use crate::impact::seeds_of;
use crate::reader::Reader;
use crate::report::{GRAPH_FORMATS, Report};

/// The shortest chain of dependencies from one part of the project to another.
#[derive(Debug)]
pub struct Chain<'a> {
    graph: &'a Graph,
    from: String,
    to: String,
    way: Way,
}

#[derive(Debug)]
enum Way {
    Imports { from: Vec<FileId>, to: Vec<FileId>, filter: EdgeFilter },
    Definitions(UseChain),
}

impl<'a> Chain<'a> {
    pub(crate) fn new(
        reader: &Reader,
        analysis: &'a Analysis,
        (from, to): (&str, &str),
        when: Option<EdgeKind>,
    ) -> Result<Self> {
        let graph = analysis.graph();
        let of_definitions = |following| -> Result<UseChain> {
            let (start, goal) = (seeds_of(reader, analysis, from)?, seeds_of(reader, analysis, to)?);
            let mut chain = find_chain(graph, &start, &goal, following);
            let sources = reader.sources();
            chain.read_text(|path| sources.read_text(path).ok());
            Ok(chain)
        };
        let way = if let (Ok(from), Ok(to)) = (analysis.files(from), analysis.files(to)) {
            let (from, to) = without_each_other(from, to);
            let filter = as_strong_as(reader.filter(), when);
            let may_need_links =
                when != Some(EdgeKind::Load) && !depgraph_render::internal::has_chain(graph, &from, &to, filter);
            let links = Following::Links { http: reader.filter().counts(EdgeKind::Http) };
            match may_need_links.then(|| of_definitions(links)).transpose()? {
                Some(chain) if !chain.steps.is_empty() => Way::Definitions(chain),
                _ => Way::Imports { from, to, filter },
            }
        } else {
            Way::Definitions(of_definitions(match when {
                Some(EdgeKind::Load) => Following::Loading,
                Some(EdgeKind::Lazy) => Following::Runs,
                _ => Following::All,
            })?)
        };
        Ok(Self { graph, from: from.to_owned(), to: to.to_owned(), way })
    }
}

/// Where one end holds the other, the question is about the rest of it.
fn without_each_other(mut from: Vec<FileId>, mut to: Vec<FileId>) -> (Vec<FileId>, Vec<FileId>) {
    if from.len() > to.len() {
        from.retain(|file| to.binary_search(file).is_err());
    } else if to.len() > from.len() {
        to.retain(|file| from.binary_search(file).is_err());
    }
    (from, to)
}

/// The filter for imports of the kind `when` or a stronger one. A link is no import: only references say what it joins.
fn as_strong_as(filter: EdgeFilter, when: Option<EdgeKind>) -> EdgeFilter {
    match when {
        Some(EdgeKind::Load) => filter.only([EdgeKind::Load]),
        Some(EdgeKind::Lazy) => filter.kind(EdgeKind::Type, false).kind(EdgeKind::Framework, false),
        _ => filter.kind(EdgeKind::Framework, false),
    }
}

impl Report for Chain<'_> {
    const EXTRA_FORMATS: &'static [Format] = GRAPH_FORMATS;

    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        match &self.way {
            Way::Imports { from, to, filter } => {
                depgraph_render::why(self.graph, (&self.from, from), (&self.to, to), *filter, options, out)
            }
            Way::Definitions(chain) => {
                depgraph_render::why_definitions(self.graph, (&self.from, &self.to), chain, options, out)
            }
        }
    }
}
