//! Turns source code into a resolved dependency graph.
