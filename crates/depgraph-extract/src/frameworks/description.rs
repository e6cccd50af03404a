//! What a description of a framework can say.
//!
//! Calls, decorators and bases are named by the patterns of [`paths`](super::program), so imports under another name,
//! instances and the project's own subclasses all match. In the name of a file or a member, `*` stands for any text.

use depgraph_core::LinkRule;

use super::http::RouteRule;
use super::links::{Links, Space};
use super::program::Argument;

pub(super) type Patterns = &'static [&'static str];

pub(super) struct Framework {
    /// The Cargo feature that reads its language.
    pub ecosystem: &'static str,
    /// It is in use once some file imports a package whose name starts with one of these,
    pub packages: &'static [&'static str],
    /// or the tree has a file whose path ends with one of these.
    pub files: &'static [&'static str],
    /// How it declares routes.
    pub routes: &'static [RouteRule],
    /// Adds the routes that `routes` cannot express. It runs for `api` as well, so it adds no other links.
    pub serve: fn(&mut Links<'_>),
    pub rules: &'static [Rule],
    /// Adds the links that `rules` cannot express. It runs after every `serve`, and before the rules.
    pub link: fn(&mut Links<'_>),
}

impl Framework {
    /// A description that says nothing, from which each states how it differs.
    pub(super) const fn of(ecosystem: &'static str) -> Self {
        Self { ecosystem, packages: &[], files: &[], routes: &[], serve: |_| {}, rules: &[], link: |_| {} }
    }
}

pub(super) enum Rule {
    /// The framework finds these files by their place, and other links say when it runs them.
    Finds(Patterns),
    /// It loads these files at boot. They need not be source code.
    Boots(Patterns, &'static LinkRule),
    /// A class with one of these bases or decorators boots it, and so does code that makes one of these calls.
    BootedBy(Patterns, &'static LinkRule),
    /// Of a class with one of these bases, it calls only these members, and only once code has used the class.
    /// The names have a space between each two.
    CallsBack { bases: Patterns, members: &'static str, rule: &'static LinkRule },
    /// These calls and decorators keep nothing: what they get runs only while they do, or through their result.
    Wraps(Patterns),
    /// These offer something under a key: what they decorate, else the definition that is their `what`, else the
    /// code around them.
    Provides { calls: Patterns, space: Space, key: Key, what: Option<Argument> },
    /// These ask for whatever is offered under a key.
    Requests { calls: Patterns, space: Space, key: Key, rule: &'static LinkRule },
    /// In a test, these calls request the URL in an argument, by the method that they are named for.
    Visits { calls: Patterns, url: Argument },
    /// These give the URL of the route that an argument names.
    NamesRoute { calls: Patterns, name: Argument },
}

/// Where a key comes from.
#[derive(Clone, Copy)]
pub(super) enum Key {
    /// The text of an argument, or of each item of it. A computed part fits anything.
    Text(Argument),
    /// The same, or with no such argument the name of what is provided.
    TextOrName(Argument),
    Fixed(&'static str),
}
