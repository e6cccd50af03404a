//! Go's `net/http`.

use crate::frameworks::description::Framework;
use crate::frameworks::http::Method::InPath;
use crate::frameworks::http::RouteRule::{Route, Router};
use crate::frameworks::http::mount;
use crate::frameworks::program::Argument::{At, Named};

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["net/http", "net"],
    routes: &[
        Router(&["NewServeMux"], Named("prefix")),
        Route(&["HandleFunc", "Handle"], InPath),
        mount("StripPrefix", At(0), At(1)),
    ],
    ..Framework::of("go")
};
