//! Writes the reports of depgraph.
