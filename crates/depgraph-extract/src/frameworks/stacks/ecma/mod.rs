//! The frameworks of TypeScript and JavaScript.

mod angular;
mod express;
mod mocks;
mod nest;
mod next;
mod supertest;
mod sveltekit;

use crate::frameworks::description::Framework;

pub(super) static FRAMEWORKS: &[&Framework] = &[
    &angular::FRAMEWORK,
    &express::FRAMEWORK,
    &mocks::FRAMEWORK,
    &nest::FRAMEWORK,
    &next::FRAMEWORK,
    &supertest::FRAMEWORK,
    &sveltekit::FRAMEWORK,
];
