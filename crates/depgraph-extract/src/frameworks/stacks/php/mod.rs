//! The frameworks of PHP.

mod laravel;

use crate::frameworks::description::Framework;

pub(super) static FRAMEWORKS: &[&Framework] = &[&laravel::FRAMEWORK];
