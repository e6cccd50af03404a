//! What a change reaches, what it breaks, which tests to run, and how risky it is.
//!
//! Start from [`Seeds`]: targets by name, or the definitions that a diff changed. [`blast_radius`] and
//! [`select_tests`] then work on values alone. Only the [`git`] module runs a program.
//!
//! ```
#![doc = include_str!("../examples/two_files.rs")]
//! ```

mod changes;
mod conventions;
mod error;
mod former;
pub mod git;
mod hierarchy;
mod history;
mod mentions;
mod options;
mod outside;
mod radius;
mod readers;
mod report;
mod seeds;
mod selection;
mod settlement;
mod targets;
mod trail;
mod usages;
mod why;

pub use changes::{Break, Change, ChangeKind, Revision};
pub use error::{Error, ErrorKind};
pub use history::{Age, CoChange, History};
pub use options::{Options, Scoring, Sensitive};
pub use radius::blast_radius;
pub use report::{Coverage, Dependent, Impact, Risk, SeedFile, Use, UseKind, Verdict, ZeroCheck};
pub use seeds::{Seeds, UnknownReach};
#[doc(hidden)]
pub use selection::TestRuns;
pub use selection::{SelectedTest, Step, TestReason, TestSelection, select_tests};
pub use settlement::Settlement;
pub use usages::{Relation, Usage, Usages, find_usages};
pub use why::{Following, UseChain, crossing_definitions, find_chain};
