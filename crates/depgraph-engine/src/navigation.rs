//! The answers that follow the edges of the file graph: a tree, or the graph itself.

use std::io::{self, Write};

use depgraph_render::{Format, GraphView, Options, TreeView};

use crate::report::{GRAPH_FORMATS, Report};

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
