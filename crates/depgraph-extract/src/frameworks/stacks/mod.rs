//! The descriptions, with a folder for each ecosystem and a file for each framework.

mod autoloaded;
mod dotnet;
mod ecma;
mod go;
mod injection;
mod jvm;
mod php;
mod python;
mod ruby;
mod rust;
mod scripts;

use super::description::Framework;

pub(super) static FRAMEWORKS: &[&[&Framework]] = &[
    dotnet::FRAMEWORKS,
    ecma::FRAMEWORKS,
    go::FRAMEWORKS,
    jvm::FRAMEWORKS,
    php::FRAMEWORKS,
    python::FRAMEWORKS,
    ruby::FRAMEWORKS,
    rust::FRAMEWORKS,
];
