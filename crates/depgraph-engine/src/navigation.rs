//! The answers that follow the edges of the file graph: a chain, a tree, or the graph itself.

use std::io::{self, Write};

use depgraph_core::{EdgeFilter, FileId, Graph};
use depgraph_render::{Format, GraphView, Options, TreeView};

use crate::analysis::Analysis;
use crate::error::Result;
use crate::report::{GRAPH_FORMATS, Report};

/// The shortest chain of dependencies from one part of the project to another.
#[derive(Debug)]
pub struct Chain<'a> {
    graph: &'a Graph,
    filter: EdgeFilter,
    from: End,
    to: End,
}

#[derive(Debug)]
struct End {
    name: String,
    files: Vec<FileId>,
}

impl<'a> Chain<'a> {
    pub(crate) fn new(analysis: &'a Analysis, filter: EdgeFilter, from: &str, to: &str) -> Result<Self> {
        let mut from = End { name: from.to_owned(), files: analysis.files(from)? };
        let mut to = End { name: to.to_owned(), files: analysis.files(to)? };
        // Where one end holds the other, the question is about the rest of it.
        if from.files.len() > to.files.len() {
            from.leave_out(&to);
        } else if to.files.len() > from.files.len() {
            to.leave_out(&from);
        }
        Ok(Self { graph: analysis.graph(), filter, from, to })
    }
}

impl End {
    fn leave_out(&mut self, other: &Self) {
        self.files.retain(|file| other.files.binary_search(file).is_err());
    }
}

impl Report for Chain<'_> {
    const EXTRA_FORMATS: &'static [Format] = GRAPH_FORMATS;

    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        let Self { graph, filter, from, to } = self;
        depgraph_render::why(graph, (&from.name, &from.files), (&to.name, &to.files), *filter, options, out)
    }
}

impl Report for TreeView<'_> {
    const EXTRA_FORMATS: &'static [Format] = GRAPH_FORMATS;

    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        depgraph_render::tree(self, options, out)
    }
}

impl Report for GraphView<'_> {
    const EXTRA_FORMATS: &'static [Format] = GRAPH_FORMATS;

    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        depgraph_render::graph(self, options, out)
    }
}
