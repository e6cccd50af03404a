//! Gin.

use crate::frameworks::description::Framework;
use crate::frameworks::http::Method::Callee;
use crate::frameworks::http::RouteRule::{Group, Route};

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["github.com/gin-gonic/gin"],
    routes: &[Route(&["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "Any"], Callee), Group(&["Group"])],
    ..Framework::of("go")
};
