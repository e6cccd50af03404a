//! The binary, run in scratch folders. One module for each topic.

mod api;
mod config;
mod contract;
mod cycles;
mod deps;
mod export;
mod graph;
mod hostile;
mod impact;
mod mcp;
mod navigate;
mod relocate;
mod review;
mod rules;
mod scratch;
mod secrets;
mod untangle;
mod usage;
mod uses;
