//! Flask.

use crate::frameworks::description::Framework;
use crate::frameworks::http::Method::{Callee, Listed};
use crate::frameworks::http::RouteRule::{Mount, Route, Router};
use crate::frameworks::http::VERBS;
use crate::frameworks::program::Argument::{At, Named};

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["flask"],
    routes: &[
        Router(&["Flask", "Blueprint"], Named("url_prefix")),
        Route(VERBS, Callee),
        Route(&["route", "add_url_rule"], Listed(Named("methods"), "GET")),
        Mount { callee: "register_blueprint", prefix: Named("url_prefix"), child: At(0), replaces: true },
    ],
    ..Framework::of("python")
};
