//! Express.

use crate::frameworks::description::Framework;
use crate::frameworks::http::Method::Callee;
use crate::frameworks::http::RouteRule::{Group, Route, Router};
use crate::frameworks::http::{VERBS, mount};
use crate::frameworks::program::Argument::{At, Last, Named};

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["express"],
    routes: &[
        Router(&["express", "Router"], Named("prefix")),
        Route(VERBS, Callee),
        Route(&["all"], Callee),
        Group(&["route"]),
        mount("use", At(0), Last),
    ],
    ..Framework::of("ecma")
};
