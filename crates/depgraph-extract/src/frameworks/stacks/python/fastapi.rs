//! `FastAPI` and Starlette. A dependency is named by its handler or its router, so it runs with them.

use depgraph_core::LinkRule;

use super::decorated;
use crate::frameworks::description::Framework;
use crate::frameworks::description::Rule::{CallsBack, Wraps};
use crate::frameworks::http::Method::{Callee, Listed};
use crate::frameworks::http::RouteRule::{Route, Router};
use crate::frameworks::http::{VERBS, mount};
use crate::frameworks::links::Links;
use crate::frameworks::program::Argument::{Named, NamedOrAt};

const CALLBACK: LinkRule = LinkRule::runs("fastapi callback");
const HOOK: LinkRule = LinkRule::runs("fastapi hook");
const HANDLER: LinkRule = LinkRule::registers("fastapi handler");
const PACKAGES: &[&str] = &["fastapi.*", "starlette.*"];

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["fastapi", "starlette"],
    routes: &[
        Router(&["FastAPI", "APIRouter"], Named("prefix")),
        Route(VERBS, Callee),
        Route(&["api_route", "add_api_route", "websocket"], Listed(Named("methods"), "GET")),
        mount("include_router", Named("prefix"), NamedOrAt("router", 0)),
        mount("mount", NamedOrAt("path", 0), NamedOrAt("app", 1)),
    ],
    rules: &[
        CallsBack { bases: PACKAGES, members: "*", rule: &CALLBACK },
        Wraps(&[
            "fastapi*.Depends",
            "fastapi*.Security",
            "fastapi*.FastAPI",
            "fastapi*.APIRouter",
            "fastapi*.add_task",
            "fastapi*.add_middleware",
            "fastapi*.add_exception_handler",
            "fastapi*.add_event_handler",
            "fastapi*.include_router",
            "starlette.concurrency.*",
        ]),
    ],
    link,
    ..Framework::of("python")
};

fn link(links: &mut Links<'_>) {
    decorated::link_hooks(links, PACKAGES, "middleware exception_handler on_event", &HOOK);
    decorated::explain_routes(links, PACKAGES, &HANDLER);
}
