//! The analyses of depgraph-core, through its public API.

mod coupling;
mod cycles;
mod domains;
mod support;
