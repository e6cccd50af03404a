//! What code anywhere in the project does to a definition that no import shows: replacing it, mocking its module, or
//! asking where it stands. Extraction finds the signs in one file; here they are tied to their targets.
//!
//! A file is asked for its signs only if its text has the name in question, or a clue of the right kind.

mod mocks;
mod patches;
mod reflection;

pub(crate) use self::mocks::{has_mock_of, module_mocks, replaces};
pub(crate) use self::patches::{Means, Patches, Replacement};
pub(crate) use self::reflection::Reflection;
