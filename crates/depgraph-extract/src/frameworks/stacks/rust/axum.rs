//! axum.

use crate::frameworks::description::Framework;
use crate::frameworks::http::Method::Chained;
use crate::frameworks::http::RouteRule::Route;
use crate::frameworks::http::mount;
use crate::frameworks::program::Argument::{At, Named};

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["axum"],
    routes: &[Route(&["route"], Chained), mount("nest", At(0), At(1)), mount("merge", Named("prefix"), At(0))],
    ..Framework::of("rust")
};
