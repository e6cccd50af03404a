//! Server frameworks and clients, as data. Supporting another is a row here.

use depgraph_core::Language;

use self::Argument::{At, Last, Named, NamedOrAt};
use self::Method::{Callee, Chained, InPath, Listed};
use self::Rule::{Annotated, Configure, Group, Mount, Patterns, Resource, Route, Router};

/// Languages that share frameworks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Family {
    Python,
    Ecma,
    Go,
    Rust,
    Jvm,
}

impl Family {
    pub(super) fn of(language: Language) -> Option<Self> {
        Some(match language {
            Language::Python => Self::Python,
            Language::TypeScript | Language::JavaScript | Language::Vue | Language::Svelte => Self::Ecma,
            Language::Go => Self::Go,
            Language::Rust => Self::Rust,
            Language::Java | Language::Kotlin => Self::Jvm,
            _ => return None,
        })
    }

    /// A file with none of these declares no route and makes no request, so it is not parsed.
    pub(super) fn markers(self) -> &'static [&'static str] {
        match self {
            Self::Python => &[
                "fastapi",
                "flask",
                "urlpatterns",
                "import requests",
                "from requests",
                "httpx",
                ".route(",
                "include_router(",
                "register_blueprint(",
                "router.get(",
                "router.post(",
                "router.put(",
                "router.patch(",
                "router.delete(",
                "@app.",
                "@bp.",
                "@api.",
                "router.register(",
                " client.get(",
                " client.post(",
                " client.put(",
                " client.delete(",
            ],
            Self::Ecma => &[
                "fetch(",
                "axios",
                "express'",
                "express\"",
                "@nestjs/",
                "Router(",
                "url:",
                "router.get(",
                "router.post(",
                "('/",
                "(\"/",
                "(`/",
            ],
            Self::Go => &["\"net/http\"", "gin-gonic/gin", "go-chi/chi"],
            Self::Rust => &["axum", "actix_web", "reqwest", ".route(", "#[get(", "#[post("],
            Self::Jvm => &["Mapping"],
        }
    }
}

/// Which argument of a call.
#[derive(Clone, Copy)]
pub(super) enum Argument {
    At(usize),
    Named(&'static str),
    NamedOrAt(&'static str, usize),
    Last,
}

/// Where a route's method stands.
#[derive(Clone, Copy)]
pub(super) enum Method {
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
pub(super) enum Rule {
    /// It makes a router, which may have a prefix.
    Router(&'static [&'static str], Argument),
    /// It adds a route: the path is the first argument, and the handler is the last or is what it decorates.
    Route(&'static [&'static str], Method),
    /// It gives a router under the path in its first argument, as its result or to a closure.
    Group(&'static [&'static str]),
    /// It puts `child` under a prefix, which may replace the child's own.
    Mount { callee: &'static str, prefix: Argument, child: Argument, replaces: bool },
    /// It passes the router to the function in its first argument.
    Configure(&'static str),
    /// It adds a collection and its items, served by one class.
    Resource(&'static str),
    /// It is an entry of a list of routes, which `include` nests.
    Patterns(&'static [&'static str]),
    /// It annotates a function with its route, under the prefix that one of `class` gives the class around it.
    Annotated { routes: &'static [&'static str], class: &'static [&'static str], global_prefix: Option<&'static str> },
}

pub(super) struct Framework {
    pub family: Family,
    /// Its rules apply once some file imports a package whose name starts with one of these.
    pub packages: &'static [&'static str],
    pub rules: &'static [Rule],
}

pub(super) const VERBS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "options"];
const CAPITALISED_VERBS: &[&str] = &["Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "All"];

const fn mount(callee: &'static str, prefix: Argument, child: Argument) -> Rule {
    Mount { callee, prefix, child, replaces: false }
}

pub(super) static FRAMEWORKS: &[Framework] = &[
    Framework {
        family: Family::Python,
        packages: &["fastapi", "starlette"],
        rules: &[
            Router(&["FastAPI", "APIRouter"], Named("prefix")),
            Route(VERBS, Callee),
            Route(&["api_route", "add_api_route", "websocket"], Listed(Named("methods"), "GET")),
            mount("include_router", Named("prefix"), NamedOrAt("router", 0)),
            mount("mount", NamedOrAt("path", 0), NamedOrAt("app", 1)),
        ],
    },
    Framework {
        family: Family::Python,
        packages: &["flask"],
        rules: &[
            Router(&["Flask", "Blueprint"], Named("url_prefix")),
            Route(VERBS, Callee),
            Route(&["route", "add_url_rule"], Listed(Named("methods"), "GET")),
            Mount { callee: "register_blueprint", prefix: Named("url_prefix"), child: At(0), replaces: true },
        ],
    },
    Framework { family: Family::Python, packages: &["django"], rules: &[Patterns(&["path", "re_path", "url"])] },
    Framework {
        family: Family::Python,
        packages: &["rest_framework"],
        rules: &[Router(&["DefaultRouter", "SimpleRouter"], Named("prefix")), Resource("register")],
    },
    Framework {
        family: Family::Ecma,
        packages: &["express"],
        rules: &[
            Router(&["express", "Router"], Named("prefix")),
            Route(VERBS, Callee),
            Route(&["all"], Callee),
            Group(&["route"]),
            mount("use", At(0), Last),
        ],
    },
    Framework {
        family: Family::Ecma,
        packages: &["@nestjs/"],
        rules: &[Annotated {
            routes: CAPITALISED_VERBS,
            class: &["Controller"],
            global_prefix: Some("setGlobalPrefix"),
        }],
    },
    Framework {
        family: Family::Go,
        packages: &["net/http", "net"],
        rules: &[
            Router(&["NewServeMux"], Named("prefix")),
            Route(&["HandleFunc", "Handle"], InPath),
            mount("StripPrefix", At(0), At(1)),
        ],
    },
    Framework {
        family: Family::Go,
        packages: &["github.com/gin-gonic/gin"],
        rules: &[
            Route(&["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "Any"], Callee),
            Group(&["Group"]),
        ],
    },
    Framework {
        family: Family::Go,
        packages: &["github.com/go-chi/chi"],
        rules: &[
            Router(&["NewRouter", "NewMux"], Named("prefix")),
            Route(CAPITALISED_VERBS, Callee),
            Route(&["HandleFunc", "Handle"], InPath),
            Group(&["Route", "Group"]),
            mount("Mount", At(0), At(1)),
        ],
    },
    Framework {
        family: Family::Rust,
        packages: &["axum"],
        rules: &[Route(&["route"], Chained), mount("nest", At(0), At(1)), mount("merge", Named("prefix"), At(0))],
    },
    Framework {
        family: Family::Rust,
        packages: &["actix_web", "actix-web"],
        rules: &[
            Router(&["scope", "resource"], At(0)),
            Route(&["route"], Chained),
            Annotated { routes: VERBS, class: &[], global_prefix: None },
            mount("service", Named("prefix"), At(0)),
            Configure("configure"),
        ],
    },
    Framework {
        family: Family::Jvm,
        packages: &["org.springframework"],
        rules: &[Annotated {
            routes: &["GetMapping", "PostMapping", "PutMapping", "PatchMapping", "DeleteMapping", "RequestMapping"],
            class: &["RequestMapping", "RestController", "Controller"],
            global_prefix: None,
        }],
    },
];

/// A function that makes a request by itself, not as the method of a client.
pub(super) struct Request {
    pub family: Family,
    pub callees: &'static [&'static str],
    pub url: Argument,
    pub method: Option<Argument>,
}

/// A named argument is also looked for among the keys of an object that is passed.
pub(super) static REQUESTS: &[Request] = &[
    Request {
        family: Family::Ecma,
        callees: &["fetch", "$fetch", "useFetch", "axios", "request"],
        url: NamedOrAt("url", 0),
        method: Some(Named("method")),
    },
    Request { family: Family::Ecma, callees: &["EventSource"], url: At(0), method: None },
    Request {
        family: Family::Python,
        callees: &["request", "stream"],
        url: NamedOrAt("url", 1),
        method: Some(NamedOrAt("method", 0)),
    },
    Request { family: Family::Go, callees: &["NewRequest"], url: At(1), method: Some(At(0)) },
    Request { family: Family::Go, callees: &["NewRequestWithContext"], url: At(2), method: Some(At(1)) },
    Request { family: Family::Rust, callees: &["request"], url: At(1), method: Some(At(0)) },
];

/// A value whose name or origin has one of these words is a client, so its `get` and `post` are requests.
pub(super) const CLIENT_WORDS: &[&str] = &["axios", "request", "httpx", "reqwest", "client", "http", "api", "session"];

/// The options that give a client its base.
pub(super) const BASE_OPTIONS: &[&str] = &["baseURL", "baseUrl", "base_url"];
