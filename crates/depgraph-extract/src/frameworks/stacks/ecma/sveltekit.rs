//! `SvelteKit`.

use crate::frameworks::description::Framework;
use crate::frameworks::http::{Convention, serve_files};

const ROUTES: &[Convention] = &[Convention { folder: ("/src/routes/", ""), stem: Some("+server") }];

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["@sveltejs/kit"],
    files: &["+server.*"],
    serve: |links| serve_files(links, ROUTES),
    ..Framework::of("ecma")
};
