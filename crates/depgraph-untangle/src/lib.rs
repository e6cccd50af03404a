//! Finds method chains, hubs, import cycles and god classes, and repairs them with edits that are checked first.
//!
//! ```
//! use depgraph_extract::{Extractor, Sources};
//! use depgraph_untangle::{Options, findings, plan, prepare};
//!
//! let sources = Sources::memory([
//!     ("cart.py", "from price import Price\n\ndef total(price: Price):\n    return 1\n"),
//!     ("price.py", "import cart\n\nclass Price:\n    def sum(self):\n        return cart.total(self)\n"),
//! ]);
//! let extractor = prepare(Extractor::new());
//! let project = extractor.run(&sources)?;
//! assert_eq!(findings(&project, &sources, &Options::default())[0].rule, "import-cycle");
//!
//! let plan = plan(&project, &extractor, &sources, &Options::default())?;
//! assert!(String::from_utf8_lossy(&plan.diff()).contains("+if TYPE_CHECKING:"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Nothing is written until [`Plan::apply`]. [`plan_move`] moves the definitions or files that you name, with the same checks.

// How the parts fit: `tree` is one analysed version of the project. `chain`, `cycle`, `fan_out` and `god_class` each
// find one rule's findings in it, and propose a `SourceChange` for each. `plan` takes those in rounds through `edit`,
// which alone checks and writes, and `request` does so for a move that the user names. Both move definitions with
// `relocate`. `module` is one file's statements, `signs` what other code does to them, `load` plays imports through, and
// `language` holds all that differs between languages.

mod chain;
mod cycle;
mod edit;
mod error;
mod fan_out;
mod finding;
mod forks;
mod god_class;
mod language;
mod limits;
mod load;
mod module;
mod options;
mod parse;
mod plan;
mod rank;
mod relocate;
mod request;
mod signs;
mod text;
mod tree;

use depgraph_core::Diagnostic;
use depgraph_extract::{Extractor, Project, Sources};

pub use edit::{Change, tidy_up};
pub use error::{Error, ErrorKind};
pub use options::Options;
pub use plan::{Declined, Plan, Repaired, plan};
pub use request::{Movable, Move, Moved, plan_move};

/// Sets `extractor` to give all that [`findings`] and [`plan()`] need.
pub fn prepare(extractor: Extractor) -> Extractor {
    extractor.symbols(true).chains(true).erased_imports(true).keep_in_memory()
}

/// What is tangled in `project`, the most worth acting on first. Each message says why that matters, and each help how to fix it.
/// The project must come from `sources` and a [`prepare`]d extractor.
pub fn findings(project: &Project, sources: &Sources, options: &Options) -> Vec<Diagnostic> {
    tree::with_tree(project, sources, options, &parse::Parses::default(), |tree| {
        finding::with_remedies(tree).into_iter().map(|(finding, _)| finding.diagnostic).collect()
    })
}
