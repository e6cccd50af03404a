//! The requests of tests that use `net/http/httptest`, to a handler or to a test server.

use crate::frameworks::description::Framework;
use crate::frameworks::links::Links;
use crate::frameworks::program::{Argument, Strings, method_in};

pub(super) static FRAMEWORK: Framework = Framework { packages: &["net/http", "net"], link, ..Framework::of("go") };

fn link(links: &mut Links<'_>) {
    let program = links.program;
    let tests = links.files().filter(|&file| program.graph.file(file).test);
    let users = tests.filter(|&file| program.mentions(file, |name| name.ends_with("httptest")));
    for call in users.flat_map(|file| program.calls(file)) {
        let argument = |position| program.argument(call, Argument::At(position));
        let method_at = |position| Strings::exact(program).method(argument(position)?);
        let (method, url) = match call.name {
            "NewRequest" => (method_at(0), argument(1)),
            "NewRequestWithContext" => (method_at(1), argument(2)),
            "Get" | "Head" | "Post" | "PostForm" => (method_in(call.name), argument(0)),
            _ => continue,
        };
        if let Some(url) = url {
            links.visit_known(call.site, method, url);
        }
    }
}
