//! The frameworks of Java and Kotlin.

mod spring;

use crate::frameworks::description::Framework;

pub(super) static FRAMEWORKS: &[&Framework] = &[&spring::FRAMEWORK];
