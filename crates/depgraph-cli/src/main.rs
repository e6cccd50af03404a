//! The `depgraph` command.

fn main() {}
