//! Endpoints that code declares.
//!
//! Every router is known by the term that made it. Routes hang on routers and routers on each other, each with a
//! prefix. An endpoint is a path from a router that has no parent.

use depgraph_core::{FileId, SymbolId, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::{Method, RouteRule as Rule};
use crate::facts::sketch::Form;
use crate::frameworks::description::Framework;
use crate::frameworks::links::Links;
use crate::frameworks::program::{Argument, Call, Program, Site, Strings, is_callable, is_type, method_in};

/// The method of a route that serves them all.
pub(crate) const ANY: &str = "ANY";
/// How many mounts are followed for one route. Routers that are each mounted twice have exponentially many paths.
const MAX_MOUNTS: usize = 4096;

struct Route {
    router: Site,
    method: &'static str,
    path: String,
    site: Site,
    handler: Option<SymbolId>,
}

struct Parent {
    router: Site,
    prefix: String,
    replaces: bool,
}

pub(super) struct Finder<'a, 'p> {
    pub(super) program: &'a Program<'p>,
    strings: Strings<'a, 'p>,
    /// Of the frameworks in use, for the family of the current file.
    rules: Vec<&'static Rule>,
    routes: Vec<Route>,
    prefixes: FxHashMap<Site, String>,
    parents: FxHashMap<Site, Vec<Parent>>,
}

/// Adds the routes that the frameworks' rules find, and gives the calls that declare them.
pub(crate) fn declare_routes(links: &mut Links<'_>, frameworks: &[&'static Framework]) -> FxHashSet<Site> {
    let program = links.program;
    let mut finder = Finder {
        program,
        strings: Strings::new(program),
        rules: Vec::new(),
        routes: Vec::new(),
        prefixes: FxHashMap::default(),
        parents: FxHashMap::default(),
    };
    for file in program.graph.file_ids() {
        let ecosystem = program.ecosystem(file);
        finder.rules = frameworks.iter().filter(|one| one.ecosystem == ecosystem).flat_map(|one| one.routes).collect();
        if !finder.rules.is_empty() && program.mentions(file, |name| finder.is_telling(name)) {
            finder.read(file);
        }
    }
    links.routes.extend(finder.routes.iter().flat_map(|route| finder.composed(route)));
    finder.routes.iter().map(|route| route.site).collect()
}

impl<'a> Finder<'a, '_> {
    /// Whether a file that has this name in it may declare a route.
    fn is_telling(&self, name: &str) -> bool {
        let annotates = |rule: &&Rule| match rule {
            Rule::Annotated { routes, controllers, .. } => routes.contains(&name) || controllers.contains(&name),
            _ => false,
        };
        self.named_rule(name).is_some() || self.rules.iter().any(annotates)
    }

    fn named_rule(&self, name: &str) -> Option<&'static Rule> {
        self.rules.iter().copied().find(|rule| match **rule {
            Rule::Router(names, _) | Rule::Route(names, _) | Rule::Group(names) => names.contains(&name),
            Rule::Mount { callee, .. } | Rule::Configure(callee) => callee == name,
            Rule::Annotated { .. } => false,
        })
    }

    pub(super) fn rule(&self, call: Call<'_>) -> Option<&'static Rule> {
        self.named_rule(call.name).or_else(|| {
            let program = self.program;
            let class = program.symbol(call.callee).filter(|&id| is_type(program.symbols.get(id)))?;
            let lineage = program.lineage(class);
            let inherited = lineage.foreign.iter().find_map(|base| self.named_rule(base.rsplit('.').next()?));
            inherited.filter(|rule| matches!(rule, Rule::Router(..)))
        })
    }

    fn read(&mut self, file: FileId) {
        let program = self.program;
        let decorators: FxHashSet<_> = program.decorations(file).map(|call| call.site.id).collect();
        for call in program.calls(file) {
            match self.rule(call) {
                Some(&Rule::Router(_, prefix)) => {
                    let prefix = self.known(call, prefix);
                    self.prefixes.insert(call.site, prefix.unwrap_or_default());
                }
                Some(&Rule::Route(_, method)) => self.route(call, method, decorators.contains(&call.site.id)),
                Some(Rule::Group(_)) => {
                    let prefix = self.known(call, Argument::At(0)).unwrap_or_default();
                    self.mount(&self.receivers(call), &[call.site], &prefix, false);
                }
                Some(&Rule::Mount { prefix, child, replaces, .. }) if !program.is_test(call.site) => {
                    let (prefix, children) = (self.known(call, prefix), program.argument(call, child));
                    let children = children.map(|child| self.mounted(child)).unwrap_or_default();
                    self.mount(
                        &self.receivers(call),
                        &children,
                        prefix.as_deref().unwrap_or_default(),
                        replaces && prefix.is_some(),
                    );
                }
                _ => {}
            }
        }
        for rule in self.rules.clone() {
            let Rule::Annotated { routes, controllers, prefix } = *rule else { continue };
            for call in program.decorations(file) {
                if controllers.contains(&call.name) {
                    self.controller(call.site, routes, prefix);
                } else if controllers.is_empty() && routes.contains(&call.name) {
                    self.annotated(call, &[String::new()], call.site, program.owner(call.site));
                }
            }
        }
    }

    fn known(&mut self, call: Call<'_>, which: Argument) -> Option<String> {
        self.strings.known(self.program.argument(call, which)?)
    }

    fn mount(&mut self, parents: &[Site], children: &[Site], prefix: &str, replaces: bool) {
        for &child in children {
            let parents = parents.iter().filter(|&&router| router != child);
            self.parents.entry(child).or_default().extend(parents.map(|&router| Parent {
                router,
                prefix: prefix.into(),
                replaces,
            }));
        }
    }

    fn add(&mut self, routers: &[Site], methods: &[&'static str], path: &str, site: Site, handler: Option<SymbolId>) {
        for (&router, &method) in routers.iter().flat_map(|router| methods.iter().map(move |method| (router, method))) {
            self.routes.push(Route { router, method, path: path.into(), site, handler });
        }
    }

    /// Whether a rule says that this term makes a router.
    pub(super) fn is_made(&self, router: Site) -> bool {
        let rule = self.program.call(router).and_then(|call| self.rule(call));
        matches!(rule, Some(Rule::Router(..) | Rule::Group(_)))
    }

    fn route(&mut self, call: Call<'a>, method: Method, decorates: bool) {
        let (program, routers) = (self.program, self.receivers(call));
        let last = program.argument(call, Argument::Named("view_func")).or(program.argument(call, Argument::Last));
        let is_made = routers.iter().any(|&router| self.is_made(router));
        let written = self.known(call, Argument::NamedOrAt("path", 0));
        let has_handler = decorates || call.items.len() > usize::from(written.is_some());
        let is_chained = call.receiver.is_some_and(|receiver| program.call(receiver).is_some()) && is_made;
        let Some(mut path) = written.or_else(|| is_chained.then(String::new)).filter(|_| has_handler) else { return };
        let mut methods = match method {
            Method::Callee => vec![method_in(call.name).unwrap_or(ANY)],
            Method::Listed(which, default) => {
                program.argument(call, which).map_or(vec![default], |list| self.methods(list))
            }
            Method::InPath | Method::Chained => vec![ANY],
        };
        if let (Method::InPath, Some((word, rest))) = (method, path.split_once(' ')) {
            (methods, path) = (vec![method_in(word).unwrap_or(ANY)], rest.trim().into());
        }
        // `table.get(key, fallback)` is no route, even where the key may be empty.
        let is_literal = |site| matches!(program.form(site), Form::Text(_));
        let is_root =
            || path.is_empty() && program.argument(call, Argument::NamedOrAt("path", 0)).is_some_and(is_literal);
        if !(path.starts_with(['/', '*']) || is_made || is_root() || (decorates && path.is_empty())) {
            return;
        }
        if matches!(method, Method::Chained) {
            for (method, handler) in last.map(|chain| self.chained(chain)).unwrap_or_default() {
                self.add(&routers, &[method], &path, call.site, handler);
            }
            return;
        }
        let handler = if decorates { Some(program.owner(call.site)) } else { last.and_then(|last| self.handler(last)) };
        // `client.get("/users", options)` has the shape of a route, so an unknown receiver needs a real handler.
        let is_function = handler.is_some() || last.is_some_and(|last| program.function(last).is_some());
        let is_mount = !decorates && last.is_some_and(|last| self.is_mounted(last, &routers));
        let is_telling = !matches!(method, Method::Callee) || call.name.chars().all(char::is_uppercase);
        if (is_made || is_function || is_telling) && !is_mount {
            self.add(&routers, &methods, &path, call.site, handler);
        }
    }

    /// The routers that a term may be, or wrap.
    fn mounted(&self, child: Site) -> Vec<Site> {
        let routers_are_handlers = self.rules.iter().any(|rule| matches!(rule, Rule::Route(_, Method::InPath)));
        let wrapped = if routers_are_handlers { self.wrapped_routers(child) } else { Vec::new() };
        if wrapped.is_empty() { self.routers(child) } else { wrapped }
    }

    /// Whether a handler is really a router, and not one of those that it is added to.
    fn is_mounted(&self, handler: Site, parents: &[Site]) -> bool {
        let strips = self.program.call(handler).filter(|&call| matches!(self.rule(call), Some(Rule::Mount { .. })));
        let inner = strips.and_then(|call| self.program.argument(call, Argument::Last)).unwrap_or(handler);
        self.mounted(inner).iter().any(|router| self.is_made(*router) && !parents.contains(router))
    }

    fn methods(&mut self, list: Site) -> Vec<&'static str> {
        self.program.each(list).into_iter().map(|item| self.strings.method(item).unwrap_or(ANY)).collect()
    }

    /// The methods and handlers of `get(a).post(b)` or of `get().to(a)`.
    fn chained(&self, chain: Site) -> Vec<(&'static str, Option<SymbolId>)> {
        let (program, mut given, mut found) = (self.program, None, Vec::new());
        let links = std::iter::successors(program.call(chain), |call| program.call(call.receiver?));
        for call in links {
            let handler = program.argument(call, Argument::At(0)).and_then(|handler| self.handler(handler));
            match method_in(call.name).or((call.name == "any").then_some(ANY)) {
                Some(method) => found.push((method, handler.or(given))),
                None if call.name == "to" => given = handler,
                None => {}
            }
        }
        found
    }

    /// The function or class that a term names, inside any wrappers: `View.as_view()`, `guard(show)`.
    fn handler(&self, mut site: Site) -> Option<SymbolId> {
        let program = self.program;
        let definition = |site: Site| {
            let id = program.symbol(site)?;
            let symbol = program.symbols.get(id);
            (is_callable(symbol) || symbol.kind == SymbolKind::Class || program.function_of(symbol).is_some())
                .then_some(id)
        };
        let mut factory = None;
        while let Some(call) = program.call(site) {
            let class = call.receiver.filter(|_| call.name == "as_view");
            factory = factory.or(definition(call.callee));
            match class.or(program.argument(call, Argument::Last)) {
                Some(inner) => site = inner,
                None => break,
            }
        }
        definition(site).or(factory.filter(|_| program.function(site).is_none()))
    }

    /// The routes of the class that `mark` is on. Of the methods that override each other, the nearest with a route
    /// gives it, and the nearest of all handles it.
    fn controller(&mut self, mark: Site, routes: &[&str], prefix: &str) {
        let (program, symbols) = (self.program, self.program.symbols);
        let class = program.owner(mark);
        if !is_type(symbols.get(class)) {
            return;
        }
        let lineage = program.lineage(class);
        let prefixed = lineage.classes.iter().find_map(|&ancestor| program.decoration(ancestor, prefix));
        let prefixes = prefixed.map_or_else(|| vec![String::new()], |call| self.annotated_paths(call));
        let shape = |id| (&symbols.get(id).name, symbols.get(id).parameters.as_ref().map(|all| all.len()));
        let mut mapped_in = FxHashMap::default();
        for &ancestor in &lineage.classes {
            let calls = program.decorations(symbols.get(ancestor).file);
            for call in calls.filter(|call| routes.contains(&call.name) && call.receiver.is_none()) {
                let method = program.owner(call.site);
                let is_member = method != ancestor && program.class_around(call.site) == Some(ancestor);
                if !is_member || *mapped_in.entry(shape(method)).or_insert(ancestor) != ancestor {
                    continue;
                }
                let heirs = lineage.classes.iter().take_while(|&&heir| heir != ancestor);
                let overriding = heirs.flat_map(|&heir| symbols.children(heir)).find(|&it| shape(it) == shape(method));
                let site = if ancestor == class { call.site } else { mark };
                self.annotated(call, &prefixes, site, overriding.unwrap_or(method));
            }
        }
    }

    fn annotated(&mut self, call: Call<'_>, prefixes: &[String], site: Site, handler: SymbolId) {
        let program = self.program;
        let listed = program.argument(call, Argument::Named("method")).map(|list| self.methods(list));
        let methods = listed.unwrap_or_else(|| vec![method_in(call.name).unwrap_or(ANY)]);
        let router = program.function_of(program.symbols.get(handler)).unwrap_or(site);
        for path in self.annotated_paths(call) {
            for prefix in prefixes {
                self.add(&[router], &methods, &join_paths(prefix, &path), site, Some(handler));
            }
        }
    }

    fn annotated_paths(&mut self, call: Call<'_>) -> Vec<String> {
        let given = [Argument::Named("value"), Argument::NamedOrAt("path", 0)]
            .into_iter()
            .find_map(|which| self.program.argument(call, which));
        let paths = given.map(|list| self.program.each(list)).unwrap_or_default();
        let paths: Vec<String> = paths.into_iter().filter_map(|path| self.strings.known(path)).collect();
        if paths.is_empty() { vec![String::new()] } else { paths }
    }

    fn composed(&self, route: &Route) -> Vec<super::Route> {
        let program = self.program;
        let (mut paths, mut pending) = (Vec::new(), vec![(route.router, route.path.clone(), 0)]);
        // The routers from the route's own up to the current one.
        let mut trail = Vec::new();
        for _ in 0..MAX_MOUNTS {
            let Some((router, path, depth)) = pending.pop() else { break };
            trail.truncate(depth);
            trail.push(router);
            let own = join_paths(self.prefixes.get(&router).map_or("", String::as_str), &path);
            let before = pending.len();
            for parent in self.parents.get(&router).into_iter().flatten().filter(|it| !trail.contains(&it.router)) {
                let path = join_paths(&parent.prefix, if parent.replaces { &path } else { &own });
                pending.push((parent.router, path, depth + 1));
            }
            if pending.len() == before {
                paths.push(own);
            }
        }
        if !pending.is_empty() {
            program.reach_limit(route.site, &format!("only {MAX_MOUNTS} of the mounts above this route were followed"));
        }
        let served = paths.iter().map(|path| super::Route::new(route.method, path, route.site, route.handler));
        served.map(|route| super::Route { may_have_prefix: true, ..route }).collect()
    }
}

/// A path under a prefix.
pub(crate) fn join_paths(prefix: &str, path: &str) -> String {
    match (prefix.trim_end_matches('$'), path.trim_start_matches('^')) {
        ("", only) | (only, "") => only.into(),
        (prefix, path) => format!("{}/{}", prefix.trim_end_matches('/'), path.trim_start_matches('/')),
    }
}
