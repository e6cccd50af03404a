//! The frameworks of .NET.

mod aspnet;
mod razor;
mod routes;

use crate::frameworks::description::Framework;

pub(super) static FRAMEWORKS: &[&Framework] = &[&aspnet::FRAMEWORK];
