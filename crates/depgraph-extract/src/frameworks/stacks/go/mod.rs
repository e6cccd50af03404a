//! The frameworks of Go.

mod chi;
mod embed;
mod gin;
mod httptest;
mod net_http;

use crate::frameworks::description::Framework;

pub(super) static FRAMEWORKS: &[&Framework] =
    &[&net_http::FRAMEWORK, &gin::FRAMEWORK, &chi::FRAMEWORK, &embed::FRAMEWORK, &httptest::FRAMEWORK];
