//! The frameworks of Rust.

mod actix;
mod axum;

use crate::frameworks::description::Framework;

pub(super) static FRAMEWORKS: &[&Framework] = &[&axum::FRAMEWORK, &actix::FRAMEWORK];
