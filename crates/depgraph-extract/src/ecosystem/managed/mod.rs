//! What Java, Kotlin and C# have in common: classes with bare-name members, and builds made of projects.

mod calls;
mod code;
mod reach;
mod words;

pub(super) use calls::component_key;
pub(super) use code::{CONSTRUCTOR, Code, EXTENSION, EXTENSION_PROPERTY, QUALIFIER};
pub(super) use reach::Reach;
pub(super) use words::{blank_literals, words};

/// More parts than any real name has. Each part repeats the name so far, so their cost is quadratic.
pub(super) const MAX_NAMESPACE_PARTS: usize = crate::facts::Limit::PathParts.most();
