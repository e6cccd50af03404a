//! Flask, and the Click commands that come with it.

use depgraph_core::{LinkRule, SymbolKind};

use super::boot::boot_tests;
use super::decorated;
use crate::frameworks::description::Framework;
use crate::frameworks::description::Rule::{CallsBack, NamesRoute, Wraps};
use crate::frameworks::http::Method::{Callee, Listed};
use crate::frameworks::http::RouteRule::{Mount, Route, Router};
use crate::frameworks::http::VERBS;
use crate::frameworks::links::{Links, ROUTE_NAME};
use crate::frameworks::program::Argument::{At, Named, NamedOrAt};
use crate::frameworks::program::{HOLE, Strings};

const CALLBACK: LinkRule = LinkRule::runs("flask callback");
const HOOK: LinkRule = LinkRule::runs("flask hook");
const VIEW: LinkRule = LinkRule::registers("flask view");
const COMMAND: LinkRule = LinkRule::runs("click command");
const TEST: LinkRule = LinkRule::runs("flask test");

/// The decorators of an application, a blueprint or a login manager whose functions run around views or templates.
const HOOKS: &str = "before_* after_* teardown_* *errorhandler *context_processor *template_filter *template_global \
                     *template_test *url_defaults *url_value_preprocessor record record_once *_loader *_handler \
                     connect connect_via";

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["flask"],
    routes: &[
        Router(&["Flask", "Blueprint"], Named("url_prefix")),
        Route(VERBS, Callee),
        Route(&["route", "add_url_rule"], Listed(Named("methods"), "GET")),
        Mount { callee: "register_blueprint", prefix: Named("url_prefix"), child: At(0), replaces: true },
    ],
    rules: &[
        CallsBack {
            bases: &["flask.*", "flask_wtf.*", "flask_login.*", "flask_babel.*", "werkzeug.*", "wtforms.*", "click.*"],
            members: "*",
            rule: &CALLBACK,
        },
        NamesRoute { calls: &["flask*.url_for"], name: NamedOrAt("endpoint", 0) },
        Wraps(&[
            "flask.stream_with_context",
            "flask.copy_current_request_context",
            "flask.after_this_request",
            "flask.cli.with_appcontext",
            "flask_login*login_required",
            "werkzeug.local.*",
            "werkzeug.utils.*",
            "wtforms.*",
            "click.*",
        ]),
    ],
    link,
    ..Framework::of("python")
};

fn link(links: &mut Links<'_>) {
    let program = links.program;
    decorated::link_hooks(links, &["flask*", "blinker.*"], HOOKS, &HOOK);
    for route in decorated::explain_routes(links, &["flask*"], &VIEW) {
        let Some((call, handler)) = program.call(route.site).zip(route.handler) else { continue };
        let given = program.argument(call, Named("endpoint")).map(|name| Strings::exact(program).text(name));
        // `as_view` takes the name of a class's endpoint, and `add_url_rule` may take it by position.
        let is_plain = program.symbols.get(handler).kind == SymbolKind::Function && call.name != "add_url_rule";
        let name =
            given.unwrap_or_else(|| if is_plain { program.symbols.get(handler).name.to_string() } else { HOLE.into() });
        for target in route.targets(program) {
            links.provide(ROUTE_NAME, format!("{HOLE}.{name}"), target);
            links.provide(ROUTE_NAME, name.as_str(), target);
        }
    }
    link_commands(links);
    if let Some(home) = links.files().find(|&file| program.mentions(file, |name| matches!(name, "Flask" | "Blueprint")))
    {
        links.boot(home);
        boot_tests(links, &["flask"], &TEST);
    }
}

/// A command runs for whoever uses its group, or the application that it is added to.
fn link_commands(links: &mut Links<'_>) {
    let program = links.program;
    for file in links.files().filter(|&file| program.mentions(file, |name| matches!(name, "command" | "group"))) {
        for call in program.decorations(file).filter(|call| matches!(call.name, "command" | "group")) {
            let mut qualifiers = std::iter::successors(call.receiver, |&site| program.qualifier(site));
            let is_group = |id| {
                let home = program.symbols.get(id).file;
                let mut decorators = program.decorations(home).filter(|one| program.owner(one.site) == id);
                decorators.any(|one| one.name == "group") || program.is(call.callee, &["flask*", "click.*"])
            };
            if let Some(group) = qualifiers.find_map(|site| program.symbol(site)).filter(|&id| is_group(id)) {
                links.link(links.origin(group), program.owner(call.site), &COMMAND);
                links.explain_call(call);
            }
        }
    }
}
