//! The test clients of Django, Flask and Starlette. They mostly come from a fixture, so their type is not known.

use crate::facts::sketch::Form;
use crate::frameworks::description::Framework;
use crate::frameworks::links::Links;
use crate::frameworks::program::{Argument, Call, Program, Site, Strings, method_in};

pub(super) static FRAMEWORK: Framework = Framework { packages: super::WEB_PACKAGES, link, ..Framework::of("python") };

fn link(links: &mut Links<'_>) {
    let program = links.program;
    for call in links.files().filter(|&file| program.graph.file(file).test).flat_map(|file| program.calls(file)) {
        let url = |position| {
            let named = ["path", "url"].into_iter().find_map(|name| program.argument(call, Argument::Named(name)));
            named.or_else(|| program.argument(call, Argument::At(position)))
        };
        let (method, url) = match call.name {
            "assertRedirects" => (None, url(1)),
            "generic" | "request" | "stream" if is_client(program, call, url(1)) => (None, url(1)),
            "open" | "trace" | "websocket_connect" if is_client(program, call, url(0)) => (None, url(0)),
            name if method_in(name).is_some() && is_client(program, call, url(0)) => (method_in(name), url(0)),
            // WebTest follows what a page offers, and an application can be called as a function.
            "submit"
            | "follow"
            | "maybe_follow"
            | "click"
            | "wsgi_app"
            | "full_dispatch_request"
            | "dispatch_request" => (None, None),
            // `getattr(client, method)(url)`.
            "" if picks_method(program, call) => (None, url(0)),
            _ => continue,
        };
        links.visit(call.site, method, url);
        let follows = ["follow", "follow_redirects"].map(|name| program.argument(call, Argument::Named(name)));
        if follows.into_iter().flatten().any(|follows| program.form(follows) != Form::Name("False")) {
            links.visit(call.site, None, None);
        }
    }
}

fn is_named_client(program: &Program<'_>, site: Site) -> bool {
    let says_so = |name: &str| name.to_ascii_lowercase().contains("client");
    let named = program.call(site).map(|call| call.name).or_else(|| program.word(site));
    named.is_some_and(says_so) || program.paths_of(site).iter().any(|path| path.rsplit('.').next().is_some_and(says_so))
}

fn picks_method(program: &Program<'_>, call: Call<'_>) -> bool {
    let getattr = program.call(call.callee).filter(|inner| inner.name == "getattr");
    getattr.and_then(|inner| program.argument(inner, Argument::At(0))).is_some_and(|it| is_named_client(program, it))
}

/// Whether the receiver is a client by its name or its origin, or is asked for something that is a URL.
fn is_client(program: &Program<'_>, call: Call<'_>, url: Option<Site>) -> bool {
    let Some(receiver) = call.receiver else { return false };
    // A request factory only makes the request, and a decorator declares a route.
    let is_factory = matches!(program.word(receiver), Some("rf" | "async_rf" | "factory"))
        || program.is(receiver, &["*RequestFactory"])
        || program.sketch(call.site.file).decorations.contains(&call.site.id);
    let is_url = |url: Site| {
        let mut strings = Strings::new(program);
        let is_path = strings.text(url).starts_with('/');
        let builder = strings.first_unknown.and_then(|unknown| program.call(unknown)).map(|call| call.name);
        is_path || builder.or(program.word(url)).is_some_and(|name| name.contains("url") || name.starts_with("reverse"))
    };
    !is_factory && (is_named_client(program, receiver) || url.is_some_and(is_url))
}
