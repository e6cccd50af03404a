//! Actix Web.

use crate::frameworks::description::Framework;
use crate::frameworks::http::Method::Chained;
use crate::frameworks::http::RouteRule::{Annotated, Configure, Route, Router};
use crate::frameworks::http::{VERBS, mount};
use crate::frameworks::program::Argument::{At, Named};

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["actix_web", "actix-web"],
    routes: &[
        Router(&["scope", "resource"], At(0)),
        Route(&["route"], Chained),
        Annotated { routes: VERBS, controllers: &[], prefix: "" },
        mount("service", Named("prefix"), At(0)),
        Configure("configure"),
    ],
    ..Framework::of("rust")
};
