//! Opens a project on disk and answers every question that the `depgraph` command does.
//!
//! A [`Host`] stands for the project: its root, its cache and the settings that hold for every question. A [`Snapshot`]
//! has its configuration, and one method for each question. An answer is a value that can be inspected, and a
//! [`Report`] that can be written in any of its formats.
//!
//! ```
//! use depgraph_engine::{Format, Host, Options, Report, Subject};
//!
//! # let folder = tempfile::tempdir()?;
//! let root = folder.path();
//! std::fs::write(root.join("price.py"), "def vat():\n    return 20\n")?;
//! std::fs::write(root.join("test_price.py"), "import price\n\ndef test_vat():\n    assert price.vat()\n")?;
//!
//! let snapshot = Host::open(root)?.cache(false).snapshot()?;
//! let tests = snapshot.tests(&Subject::targets(["vat"]))?;
//! assert!(tests.selection().unknown.is_empty());
//!
//! let mut list = Vec::new();
//! tests.write(&Options::new(Format::List), &mut list)?;
//! assert_eq!(list, b"test_price.py\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Nothing here prints or prompts. Warnings and progress go to [`Host::on_event`], and what needs consent comes back as
//! a value, such as [`Repairs`]. Work runs on the current rayon pool.

mod analysis;
mod cache;
mod clock;
mod config;
mod context;
mod error;
mod event;
mod export;
mod host;
mod impact;
mod navigation;
mod output_file;
mod reader;
mod report;
mod review;
mod revision;
mod root;
mod rules;
mod search;
mod snapshot;
mod structure;
mod untangle;
mod uses;
mod why;

pub use depgraph_impact::{Impact, Relation, TestSelection, Usages, Verdict};
pub use depgraph_render::{Format, GraphView, Options, TreeView};
pub use depgraph_review::{OptionalDiagram, Principles};
pub use depgraph_untangle::{Move, Plan};

pub use self::cache::Cache;
pub use self::config::config_schema;
pub use self::context::Context;
pub use self::error::{Error, ErrorKind, Result};
pub use self::event::Event;
pub use self::export::{Endpoints, Export};
pub use self::host::Host;
pub use self::impact::{BlastRadius, ImpactOptions, Scope, Subject, Tests};
pub use self::report::{Report, report_schemas};
pub use self::review::{Review, parse_diagrams};
pub use self::rules::{ArchitectureDiff, Explanation, InitialConfig, Known, RuleCheck};
pub use self::search::Search;
pub use self::snapshot::Snapshot;
pub use self::structure::{Cycles, Matrix, Overview};
pub use self::untangle::{Applied, Findings, MoveOptions, Relocation, RepairOptions, Repairs};
pub use self::uses::Uses;
pub use self::why::Chain;
