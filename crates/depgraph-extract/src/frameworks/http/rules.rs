//! The ways in which frameworks declare routes, and the clients that request them.

use crate::frameworks::description::Patterns;
use crate::frameworks::program::Argument::{self, At, Named, NamedOrAt};

/// Where a route's method stands.
#[derive(Clone, Copy)]
pub(crate) enum Method {
    /// In the name that is called: `get`, `GET`, `GetMapping`.
    Callee,
    /// In an argument, or else it is this one.
    Listed(Argument, &'static str),
    /// Before the path: `"GET /users"`.
    InPath,
    /// In the last argument, each with its handler: `get(list).post(create)`.
    Chained,
}

/// What calling one of some names means. Where a rule has a receiver, that is the router.
pub(crate) enum RouteRule {
    /// It makes a router, which may have a prefix. So does a subclass of one of these.
    Router(Patterns, Argument),
    /// It adds a route: the path is the first argument, and the handler is the last or is what it decorates.
    Route(&'static [&'static str], Method),
    /// It gives a router under the path in its first argument, as its result or to a closure.
    Group(&'static [&'static str]),
    /// It puts `child` under a prefix, which may replace the child's own.
    Mount { callee: &'static str, prefix: Argument, child: Argument, replaces: bool },
    /// It passes the router to the function in its first argument.
    Configure(&'static str),
    /// It annotates a function with its route. If there are `controllers`, that is a method which a class with one of
    /// those annotations has or inherits, and the annotation `prefix` of the class or of a base gives its prefix.
    Annotated { routes: &'static [&'static str], controllers: &'static [&'static str], prefix: &'static str },
}

pub(crate) const VERBS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "options"];
pub(crate) const CAPITALISED_VERBS: &[&str] = &["Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "All"];

pub(crate) const fn mount(callee: &'static str, prefix: Argument, child: Argument) -> RouteRule {
    RouteRule::Mount { callee, prefix, child, replaces: false }
}

/// A function that makes a request by itself, not as the method of a client.
pub(super) struct Request {
    pub ecosystem: &'static str,
    pub callees: &'static [&'static str],
    pub url: Argument,
    pub method: Option<Argument>,
}

/// A named argument is also looked for among the keys of an object that is passed.
pub(super) static REQUESTS: &[Request] = &[
    Request {
        ecosystem: "ecma",
        callees: &["fetch", "$fetch", "useFetch", "axios", "request"],
        url: NamedOrAt("url", 0),
        method: Some(Named("method")),
    },
    Request { ecosystem: "ecma", callees: &["EventSource"], url: At(0), method: None },
    Request {
        ecosystem: "python",
        callees: &["request", "stream"],
        url: NamedOrAt("url", 1),
        method: Some(NamedOrAt("method", 0)),
    },
    Request { ecosystem: "go", callees: &["NewRequest"], url: At(1), method: Some(At(0)) },
    Request { ecosystem: "go", callees: &["NewRequestWithContext"], url: At(2), method: Some(At(1)) },
    Request { ecosystem: "rust", callees: &["request"], url: At(1), method: Some(At(0)) },
];

/// A value whose name or origin has one of these words is a client, so its `get` and `post` are requests.
const CLIENT_WORDS: &[&str] = &["axios", "request", "httpx", "reqwest", "client", "http", "api", "session"];

/// The options that give a client its base.
pub(super) const BASE_OPTIONS: &[&str] = &["baseURL", "baseUrl", "base_url"];

/// Whether a name or a word in a string shows that a file of `ecosystem` may make a request.
pub(super) fn hints_at_request(ecosystem: &str, word: &str) -> bool {
    match ecosystem {
        "python" => matches!(word, "requests" | "httpx" | "client"),
        "ecma" => word.starts_with('/') || word == "url" || word.ends_with("etch") || is_client_word(word),
        "go" => word == "net/http",
        "rust" => word == "reqwest",
        _ => false,
    }
}

pub(super) fn is_client_word(name: &str) -> bool {
    let contains =
        |word: &&str| name.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()));
    CLIENT_WORDS.iter().any(contains)
}
