//! `FastAPI` and Starlette.

use crate::frameworks::description::Framework;
use crate::frameworks::http::Method::{Callee, Listed};
use crate::frameworks::http::RouteRule::{Route, Router};
use crate::frameworks::http::{VERBS, mount};
use crate::frameworks::program::Argument::{Named, NamedOrAt};

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["fastapi", "starlette"],
    routes: &[
        Router(&["FastAPI", "APIRouter"], Named("prefix")),
        Route(VERBS, Callee),
        Route(&["api_route", "add_api_route", "websocket"], Listed(Named("methods"), "GET")),
        mount("include_router", Named("prefix"), NamedOrAt("router", 0)),
        mount("mount", NamedOrAt("path", 0), NamedOrAt("app", 1)),
    ],
    ..Framework::of("python")
};
