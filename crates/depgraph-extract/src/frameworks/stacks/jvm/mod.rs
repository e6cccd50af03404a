//! The frameworks of Java and Kotlin.

mod dagger;
mod junit;
mod spring;

use crate::frameworks::description::Framework;

pub(super) static FRAMEWORKS: &[&Framework] = &[&dagger::FRAMEWORK, &junit::FRAMEWORK, &spring::FRAMEWORK];
