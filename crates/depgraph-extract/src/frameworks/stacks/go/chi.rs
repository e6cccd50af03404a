//! chi.

use crate::frameworks::description::Framework;
use crate::frameworks::http::Method::{Callee, InPath};
use crate::frameworks::http::RouteRule::{Group, Route, Router};
use crate::frameworks::http::{CAPITALISED_VERBS, mount};
use crate::frameworks::program::Argument::{At, Named};

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["github.com/go-chi/chi"],
    routes: &[
        Router(&["NewRouter", "NewMux"], Named("prefix")),
        Route(CAPITALISED_VERBS, Callee),
        Route(&["HandleFunc", "Handle"], InPath),
        Group(&["Route", "Group"]),
        mount("Mount", At(0), At(1)),
    ],
    ..Framework::of("go")
};
