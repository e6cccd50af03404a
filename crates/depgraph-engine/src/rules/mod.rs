//! The answers that guard an architecture.

mod baseline_file;
mod check;
mod diff;
mod explain;
mod init;
mod toml_text;

pub use self::check::{Known, RuleCheck};
pub use self::diff::ArchitectureDiff;
pub use self::explain::Explanation;
pub use self::init::InitialConfig;
