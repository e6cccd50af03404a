//! What a file is for.

pub(crate) use depgraph_core::{FileRole, is_build_file, is_sample};
