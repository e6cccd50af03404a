//! Architecture rules, the baseline of their known violations, and the difference between two revisions.
//!
//! Each rule yields findings that are named by what depends on what, never by a line. [`check`] then follows moved
//! files, compares the findings with the [`Baseline`], and words them as diagnostics.
//!
//! ```
//! use depgraph_core::rules::{Baseline, Constraint, Rule, check};
//! use depgraph_core::{Domains, EdgeKind, Evidence, File, GraphBuilder, Language};
//!
//! let mut builder = GraphBuilder::new();
//! let page = builder.add_file(File::new("web/page.py", Language::Python));
//! let table = builder.add_file(File::new("db/table.py", Language::Python));
//! builder.add_dependency(table, page, Evidence::new(3, "import web.page", EdgeKind::Load));
//! let graph = builder.build();
//!
//! let order = vec![vec!["web".to_owned()], vec!["db".to_owned()]];
//! let rules = [Rule::new("layers", Constraint::Layers { order, indirect: false })];
//! let result = check(&graph, &Domains::discover(&graph), &rules, &Baseline::default(), &|_| None)?;
//! assert_eq!(result.new[0].diagnostic.location.line, 3);
//! # Ok::<(), depgraph_core::rules::RuleError>(())
//! ```

mod baseline;
mod binding;
mod boundaries;
mod check;
mod difference;
mod finding;
mod forbidden;
mod loads;
mod moves;
mod orphans;
mod packages;
mod reach;
mod rule;
mod scope;
mod structure;
mod unread;
mod unresolved;

pub use baseline::{Baseline, Entry};
#[doc(hidden)]
pub use binding::binding;
pub use check::{Check, Violation, check};
pub use difference::{Changes, Difference, GradeChange, TangleChange};
#[doc(hidden)]
pub use moves::Fingerprint;
pub use rule::{Constraint, Rule, RuleError, RuleErrorKind};
