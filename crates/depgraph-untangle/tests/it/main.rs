//! Findings and repairs on small projects. `e2e/untangle/run` puts the fixtures through their real toolchains.

mod chain_classes;
mod chain_repairs;
mod chains;
mod cycles;
mod files;
mod hubs;
mod loading;
mod moves;
mod support;
mod worth;
