//! What Flask and `FastAPI` share: an application object whose decorators add routes and hooks.

use depgraph_core::LinkRule;

use crate::frameworks::description::Patterns;
use crate::frameworks::http::Route;
use crate::frameworks::keys::is_any_name;
use crate::frameworks::links::{Links, Origin};

/// A hook is in force, with or without a request, once the code that declares it has run.
pub(super) fn link_hooks(links: &mut Links<'_>, owners: Patterns, names: &str, rule: &'static LinkRule) {
    let program = links.program;
    for call in links.files().flat_map(|file| program.decorations(file)) {
        if is_any_name(call.name, names) && program.is(call.callee, owners) {
            let hook = program.owner(call.site);
            let symbol = program.symbols.get(hook).parent.unwrap_or(hook);
            links.link(Origin { symbol, line: program.line(call.site) }, hook, rule);
            links.explain_call(call);
        }
    }
}

/// Leaves the handlers of the routes on one of `owners` to the requests that reach them, and gives those routes.
pub(super) fn explain_routes(links: &mut Links<'_>, owners: Patterns, rule: &'static LinkRule) -> Vec<Route> {
    let (program, mut explained) = (links.program, Vec::new());
    for position in 0..links.routes.len() {
        let Route { site, handler, .. } = links.routes[position];
        let Some(call) = program.call(site).filter(|call| program.is(call.callee, owners)) else { continue };
        links.explain_call(call);
        if handler.is_some_and(|handler| handler != program.owner(site)) {
            links.routes[position].helpers = program.named_in(site);
            links.registers(site, rule);
        }
        explained.push(links.routes[position].clone());
    }
    explained
}
