//! The frameworks of Ruby.

mod factory_bot;
mod rails;

use crate::frameworks::description::Framework;

pub(super) static FRAMEWORKS: &[&Framework] = &[&factory_bot::FRAMEWORK, &rails::FRAMEWORK];
