//! What a change reaches, what it breaks, which tests to run, and how risky it is.

mod error;
pub mod git;
mod history;

pub use error::{Error, ErrorKind};
pub use history::{Age, CoChange, History};
