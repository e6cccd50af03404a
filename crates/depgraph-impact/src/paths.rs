//! The parts of a path relative to the root.

pub(crate) use depgraph_core::path::{folder, folders, module_path, stem};

/// Whether `character` can be part of the name of a definition.
pub(crate) fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}
