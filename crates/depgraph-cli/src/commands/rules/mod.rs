//! The commands that guard an architecture.

pub mod check;
pub mod diff;
pub mod explain;
pub mod init;
