//! Next.js.

use crate::frameworks::description::Framework;
use crate::frameworks::http::{Convention, serve_files};

const ROUTES: &[Convention] = &[
    Convention { folder: ("/app/", ""), stem: Some("route") },
    Convention { folder: ("/pages/api/", "api"), stem: None },
];

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["next"],
    files: &["app/route.*", "app/*/route.*", "pages/api/*"],
    serve: |links| serve_files(links, ROUTES),
    ..Framework::of("ecma")
};
