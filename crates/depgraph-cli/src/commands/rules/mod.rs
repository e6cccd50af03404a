//! The commands that guard an architecture.

mod baseline_file;
pub mod check;
pub mod diff;
pub mod explain;
pub mod init;
mod revision;
mod toml_text;
