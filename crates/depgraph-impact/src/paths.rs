//! The parts of a path relative to the root.

pub(crate) use depgraph_core::path::folder;
