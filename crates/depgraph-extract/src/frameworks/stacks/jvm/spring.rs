//! Spring.

use crate::frameworks::description::Framework;
use crate::frameworks::http::RouteRule::Annotated;

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["org.springframework"],
    routes: &[Annotated {
        routes: &["GetMapping", "PostMapping", "PutMapping", "PatchMapping", "DeleteMapping", "RequestMapping"],
        class: &["RequestMapping", "RestController", "Controller"],
        global_prefix: None,
    }],
    ..Framework::of("jvm")
};
