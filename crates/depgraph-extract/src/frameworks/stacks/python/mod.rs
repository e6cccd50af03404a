//! The frameworks of Python.

mod boot;
mod celery;
mod clients;
mod data_models;
mod decorated;
mod django;
mod dotted_paths;
mod fastapi;
mod flask;
mod jinja;
mod pytest;
mod rest_framework;

use crate::frameworks::description::Framework;

const WEB_PACKAGES: &[&str] = &["django", "rest_framework", "flask", "fastapi", "starlette"];

pub(super) static FRAMEWORKS: &[&Framework] = &[
    &django::FRAMEWORK,
    &rest_framework::FRAMEWORK,
    &fastapi::FRAMEWORK,
    &flask::FRAMEWORK,
    &celery::FRAMEWORK,
    &data_models::FRAMEWORK,
    &pytest::FRAMEWORK,
    &dotted_paths::FRAMEWORK,
    &jinja::FRAMEWORK,
    &clients::FRAMEWORK,
];
