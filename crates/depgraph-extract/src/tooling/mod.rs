//! What the project's own tools would do, going by what each ecosystem says of them. Nothing is run.

mod commands;
mod packages;

pub use commands::test_commands;
pub use packages::{changed_packages, named_package};

use crate::ecosystem::tooling::Tooling;
use crate::ecosystem::{self, ECOSYSTEMS};

/// The tools of the language that the file at `path` is written in.
fn tooling_of(path: &str) -> Option<&'static Tooling> {
    ecosystem::reader(path).map(|reader| ECOSYSTEMS[reader.ecosystem].tooling)
}
