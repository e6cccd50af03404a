//! The frameworks of Python.

mod clients;
mod django;
mod fastapi;
mod flask;
mod jinja;
mod modules;
mod rest_framework;

use crate::frameworks::description::Framework;

const WEB_PACKAGES: &[&str] = &["django", "rest_framework", "flask", "fastapi", "starlette"];

pub(super) static FRAMEWORKS: &[&Framework] = &[
    &django::FRAMEWORK,
    &rest_framework::FRAMEWORK,
    &fastapi::FRAMEWORK,
    &flask::FRAMEWORK,
    &jinja::FRAMEWORK,
    &clients::FRAMEWORK,
];
