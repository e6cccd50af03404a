//! What is kept between runs: each file's facts, and the [`linked`] graph. Any failure here is only a miss.
//!
//! Each file of a project's folder ends with a checksum, and is renamed into place. The checksum is seeded with the
//! extractor's fingerprint, so another build's files look corrupt.

mod folder;
mod graph_files;
pub(crate) mod linked;
mod store;

pub use folder::{clear_cache, default_cache_dir, project_cache_dir};
pub(crate) use store::Store;
