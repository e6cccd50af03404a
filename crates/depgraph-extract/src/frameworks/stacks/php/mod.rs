//! The frameworks of PHP.

mod laravel;
mod symfony_console;

use crate::frameworks::description::Framework;

pub(super) static FRAMEWORKS: &[&Framework] = &[&laravel::FRAMEWORK, &symfony_console::FRAMEWORK];
