//! Nest.

use crate::frameworks::description::Framework;
use crate::frameworks::http::CAPITALISED_VERBS;
use crate::frameworks::http::RouteRule::Annotated;

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["@nestjs/"],
    routes: &[Annotated { routes: CAPITALISED_VERBS, class: &["Controller"], global_prefix: Some("setGlobalPrefix") }],
    ..Framework::of("ecma")
};
