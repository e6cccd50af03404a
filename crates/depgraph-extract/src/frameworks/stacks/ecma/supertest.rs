//! Supertest's requests, to the routes of Express or Nest.

use crate::frameworks::description::Framework;
use crate::frameworks::links::Links;
use crate::frameworks::program::{Argument, method_in};

pub(super) static FRAMEWORK: Framework = Framework { packages: &["supertest"], link, ..Framework::of("ecma") };

/// An agent mostly comes from a hook or a helper, so any receiver counts that is asked for a path and given no handler.
fn link(links: &mut Links<'_>) {
    let program = links.program;
    for call in links.files().filter(|&file| program.graph.file(file).test).flat_map(|file| program.calls(file)) {
        let Some(method) = method_in(if call.name == "del" { "delete" } else { call.name }) else { continue };
        let url = program.argument(call, Argument::At(0)).filter(|_| call.receiver.is_some() && call.items.len() == 1);
        if let Some(url) = url {
            links.visit_known(call.site, Some(method), url);
        }
    }
}
