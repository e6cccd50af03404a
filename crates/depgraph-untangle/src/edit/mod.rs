//! The one way in which source is changed, whatever the reason for the change.
//!
//! 1. A refactoring says what it wants as a [`SourceChange`]: text edits by path, some of them to new files.
//! 2. A [`Checker`] tries that on an overlay in memory. It refuses a change that adds a syntax error, an unresolved
//!    name or a cycle, or after which the project loads differently. The caller adds its own goal.
//! 3. What passes is a [`Transaction`]: the bytes of each file, and an order of writes with a working program after
//!    each. Only that can be shown as a diff or written, and only the checker can fill one.
//!
//! Nothing here knows of findings or rules.

mod baseline;
mod check;
mod diff;
mod encoding;
mod leftovers;
mod source_change;
mod steps;
mod text_edit;
mod transaction;
mod write;

pub(crate) use self::check::{Checked, Checker, Failure, Problem};
pub use self::leftovers::tidy_up;
pub(crate) use self::source_change::SourceChange;
pub(crate) use self::text_edit::{Edit, apply, with_endings_of};
pub use self::transaction::Change;
pub(crate) use self::transaction::Transaction;

/// Why a change cannot be shown to be safe, as a clause in lower case.
pub(crate) type Reason = String;
