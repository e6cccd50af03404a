//! Extraction as an embedder sees it.

// A build with one ecosystem uses only some of the helpers.
#![cfg_attr(not(all(feature = "python", feature = "go", feature = "ecma")), allow(dead_code))]

#[cfg(feature = "c-family")]
mod c_family;
#[cfg(feature = "python")]
mod cache;
mod cases;
#[cfg(feature = "python")]
mod decoding;
#[cfg(feature = "dotnet")]
mod dotnet;
#[cfg(feature = "ecma")]
mod ecma;
mod formats;
mod frameworks;
#[cfg(feature = "go")]
mod go;
#[cfg(all(
    feature = "dotnet",
    feature = "ecma",
    feature = "jvm",
    feature = "python",
    feature = "ruby",
    feature = "rust"
))]
mod growth;
#[cfg(all(
    feature = "c-family",
    feature = "dotnet",
    feature = "ecma",
    feature = "go",
    feature = "jvm",
    feature = "php",
    feature = "python",
    feature = "ruby",
    feature = "rust"
))]
mod hostile;
#[cfg(all(feature = "ecma", feature = "go", feature = "jvm", feature = "python", feature = "rust"))]
mod http;
#[cfg(feature = "jvm")]
mod jvm;
#[cfg(all(
    feature = "dotnet",
    feature = "ecma",
    feature = "jvm",
    feature = "python",
    feature = "ruby",
    feature = "rust"
))]
mod limits;
#[cfg(all(feature = "ecma", feature = "python", feature = "ruby"))]
mod loading;
#[cfg(feature = "php")]
mod php;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "ruby")]
mod ruby;
#[cfg(feature = "rust")]
mod rust;
mod support;
#[cfg(feature = "python")]
mod trees;
