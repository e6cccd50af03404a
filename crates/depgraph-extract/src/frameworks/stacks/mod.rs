//! The descriptions, with a folder for each ecosystem and a file for each framework.

mod ecma;
mod go;
mod jvm;
mod python;
mod rust;

use super::description::Framework;

pub(super) static FRAMEWORKS: &[&[&Framework]] =
    &[ecma::FRAMEWORKS, go::FRAMEWORKS, jvm::FRAMEWORKS, python::FRAMEWORKS, rust::FRAMEWORKS];
