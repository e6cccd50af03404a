//! The frameworks of TypeScript and JavaScript.

mod express;
mod nest;
mod next;
mod sveltekit;

use crate::frameworks::description::Framework;

pub(super) static FRAMEWORKS: &[&Framework] =
    &[&express::FRAMEWORK, &nest::FRAMEWORK, &next::FRAMEWORK, &sveltekit::FRAMEWORK];
