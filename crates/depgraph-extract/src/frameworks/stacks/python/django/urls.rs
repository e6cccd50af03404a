//! URL modules, read from each root down through its includes, and the admin site among them.

use depgraph_core::{FileId, LinkRule, SymbolId, SymbolKind, Target};
use rustc_hash::FxHashSet;

use crate::facts::sketch::Form;
use crate::frameworks::http::{ANY, Route, join_paths};
use crate::frameworks::keys::ANY_KEY;
use crate::frameworks::links::{EVERY_REQUEST, Links, ROUTE_NAME};
use crate::frameworks::program::{Argument, Call, HOLE, Program, Site, Strings, is_callable, is_type};
use crate::frameworks::stacks::python::dotted_paths::Modules;
use crate::frameworks::stacks::python::rest_framework;

const VIEW: LinkRule = LinkRule::registers("django view");
const INCLUDE: LinkRule = LinkRule::runs("django include");
const ENTRIES: &[&str] = &["django.urls.*path", "django.conf.urls.url"];
/// How many terms are read under one root. Lists that each include another twice grow exponentially.
const MAX_STEPS: usize = 200_000;

/// Where a list of patterns is included.
#[derive(Clone)]
struct Mount {
    prefix: String,
    /// What may come before a route's name. An application's namespace and an instance's both do.
    namespaces: Vec<String>,
    /// Whether a setting comes before the prefix.
    has_base_path: bool,
    /// The terms on the way here, which a loop meets again.
    trail: Vec<Site>,
}

impl Mount {
    fn at(prefix: &str) -> Self {
        Self { prefix: prefix.into(), namespaces: vec![prefix.into()], has_base_path: false, trail: Vec::new() }
    }

    fn named(mut self, names: [Option<String>; 2]) -> Self {
        let names: Vec<String> = names.into_iter().flatten().collect();
        if !names.is_empty() {
            let inside = |outer: &String| names.iter().map(|name| format!("{outer}{name}:")).collect::<Vec<_>>();
            self.namespaces = self.namespaces.iter().flat_map(inside).take(MAX_NAMESPACES).collect();
        }
        self
    }
}

/// Each level of includes may double them.
const MAX_NAMESPACES: usize = 16;

struct Reader<'a, 'p> {
    links: &'a mut Links<'p>,
    program: &'p Program<'p>,
    names: Modules,
    pending: Vec<(Site, Mount)>,
    /// The entries that a root leads to.
    read: FxHashSet<Site>,
    /// The registrations with the admin site.
    admin: Vec<SymbolId>,
    /// Whether some route's view is computed.
    has_unknown_view: bool,
}

pub(super) fn serve(links: &mut Links<'_>) {
    let (program, names) = (links.program, Modules::new(links.program));
    let has_entries = |&file: &FileId| program.mentions(file, |name| matches!(name, "path" | "re_path" | "url"));
    let calls = links.files().filter(has_entries).flat_map(|file| program.calls(file));
    let entries: Vec<Call<'_>> = calls.filter(|&call| is_entry(program, call)).collect();
    let modules: Vec<FileId> = links.files().filter(|&file| patterns_of(program, file).is_some()).collect();
    let included = entries.iter().filter_map(|&entry| included_module(program, &names, view_of(program, entry)?));
    let mut inner: FxHashSet<FileId> = included.collect();
    for &file in &modules {
        let Some(patterns) = patterns_of(program, file) else { continue };
        let importers = program.symbols.references_to(Target::Symbol(patterns));
        let mut others = importers.map(|reference| program.symbols.get(reference.from).file);
        if others.any(|other| other != file && !program.graph.file(other).test && modules.contains(&other)) {
            inner.insert(file);
        }
    }

    let admin = admin_registrations(links);
    let mut reader = Reader {
        links,
        program,
        names,
        pending: Vec::new(),
        read: FxHashSet::default(),
        admin,
        has_unknown_view: false,
    };
    for &root in modules.iter().filter(|file| !inner.contains(file)) {
        reader.module(root, Mount::at(""), None);
        reader.run();
    }
    // An entry that no root is seen to include may be under any prefix.
    for entry in entries.iter().rev() {
        if !reader.read.contains(&entry.site) {
            reader.pending.push((entry.site, Mount::at(ANY_KEY)));
            reader.run();
        }
    }
    reader.finish(&modules);
}

fn is_entry(program: &Program<'_>, call: Call<'_>) -> bool {
    call.items.len() > 1 && program.is(call.callee, ENTRIES)
}

fn view_of(program: &Program<'_>, entry: Call<'_>) -> Option<Site> {
    program.argument(entry, Argument::NamedOrAt("view", 1))
}

fn patterns_of(program: &Program<'_>, file: FileId) -> Option<SymbolId> {
    program.child(program.file_symbol(file), "urlpatterns")
}

/// What `include(..)` is given, with the application's name if that comes with it.
fn included(program: &Program<'_>, view: Site) -> Option<(Site, Option<Site>)> {
    let include = program.call(view).filter(|call| program.is(call.callee, &["django.*.include"]))?;
    let given = program.argument(include, Argument::At(0))?;
    match program.form(given) {
        Form::List([patterns, name]) if program.call(given.with(name.value)).is_none() => {
            Some((given.with(patterns.value), Some(given.with(name.value))))
        }
        _ => Some((given, None)),
    }
}

fn included_module(program: &Program<'_>, names: &Modules, view: Site) -> Option<FileId> {
    module_of(program, names, included(program, view)?.0)
}

/// The module that a term is, or names in a string.
fn module_of(program: &Program<'_>, names: &Modules, site: Site) -> Option<FileId> {
    let symbol = program.symbol(site).map(|id| program.symbols.get(id));
    let named = || names.named(&Strings::new(program).text(site));
    symbol.filter(|symbol| symbol.kind == SymbolKind::File).map(|symbol| symbol.file).or_else(named)
}

/// The models and the classes that are registered with an admin site.
fn admin_registrations(links: &mut Links<'_>) -> Vec<SymbolId> {
    let (program, mut registered) = (links.program, Vec::new());
    for file in links.files().filter(|&file| program.mentions(file, |name| name == "register")) {
        let calls = program.calls(file).filter(|call| call.name == "register" && !program.is_test(call.site));
        for call in calls.filter(|call| program.is(call.callee, &["django.contrib.admin.*"])) {
            let is_decorator = program.decorations(file).any(|decorator| decorator.site == call.site);
            registered.extend(is_decorator.then(|| program.owner(call.site)));
            registered.extend(program.named_in(call.site));
            links.registers(call.site, &VIEW);
            links.explain_call(call);
        }
    }
    registered
}

impl Reader<'_, '_> {
    fn run(&mut self) {
        for _ in 0..MAX_STEPS {
            let Some((site, mut mount)) = self.pending.pop() else { return };
            if !mount.trail.contains(&site) {
                mount.trail.push(site);
                self.patterns(site, &mount);
            }
        }
        if let Some((site, _)) = std::mem::take(&mut self.pending).pop() {
            self.program.reach_limit(site, &format!("only {MAX_STEPS} parts of these URL patterns were followed"));
        }
    }

    fn push(&mut self, sites: impl IntoIterator<Item = Site>, mount: &Mount) {
        self.pending.extend(sites.into_iter().map(|site| (site, mount.clone())));
    }

    fn module(&mut self, file: FileId, mount: Mount, namespace: Option<String>) {
        let program = self.program;
        let app_name =
            program.child(program.file_symbol(file), "app_name").and_then(|name| program.values(name).next());
        let app_name = app_name.filter(|_| !mount.trail.is_empty()).map(|name| Strings::exact(program).text(name));
        let mount = mount.named([namespace, app_name]);
        if let Some(patterns) = patterns_of(program, file) {
            self.push(program.values(patterns).chain(additions(program, file, "urlpatterns")), &mount);
        }
    }

    /// Reads a term that gives any number of patterns.
    fn patterns(&mut self, site: Site, mount: &Mount) {
        let program = self.program;
        match program.form(site) {
            Form::List(items) | Form::Joined(items) | Form::Either(items) => {
                self.push(items.iter().map(|item| site.with(item.value)), mount);
            }
            Form::Member(router, "urls") if rest_framework::is_router(program, site.with(router)) => {
                for (route, name) in rest_framework::routes(self.links, site.with(router), &mount.prefix) {
                    self.add(route, Some(&name), mount);
                }
            }
            Form::Name(name) | Form::Member(_, name) => {
                let variable = program.symbol(site);
                let home = variable.map_or(site.file, |id| program.symbols.get(id).file);
                let name = variable.map_or(name, |id| &program.symbols.get(id).name);
                let locals = program.locals(site).map(|local| site.with(local.value));
                let values = variable.into_iter().flat_map(|id| program.values(id));
                self.push(locals.chain(values).chain(additions(program, home, name)), mount);
            }
            Form::Call(..) => match program.call(site) {
                Some(call) if is_entry(program, call) => self.entry(call, mount),
                Some(call) => match program.function(call.callee) {
                    Some(function) => self.push(program.results(function), mount),
                    // `i18n_patterns`, `format_suffix_patterns` and the like.
                    None => self.push(call.items.iter().map(|item| site.with(item.value)), mount),
                },
                None => {}
            },
            _ => {}
        }
    }

    fn entry(&mut self, entry: Call<'_>, mount: &Mount) {
        let program = self.program;
        self.read.insert(entry.site);
        let route = program.argument(entry, Argument::NamedOrAt("route", 0));
        let Some((route, view)) = route.zip(view_of(program, entry)) else { return };
        let translated = program.call(route).filter(|call| program.is(call.callee, &["django.utils.translation.*"]));
        let route = translated.and_then(|call| program.argument(call, Argument::Last)).unwrap_or(route);
        let written = Strings::new(program).text(route);
        // Django puts nothing between a prefix and what it includes.
        let path = format!("{}{}", mount.prefix.trim_end_matches('$'), written.trim_start_matches('^'));
        let path = if mount.prefix == ANY_KEY { join_paths(ANY_KEY, &written) } else { path };
        let is_base_path = mount.prefix.is_empty() && written == ANY_KEY;
        let prefix = if is_base_path { String::new() } else { path.clone() };
        let inside = Mount { prefix, has_base_path: mount.has_base_path || is_base_path, ..mount.clone() };
        self.links.explain_call(entry);
        if let Some((patterns, app_name)) = included(program, view) {
            let namespace = program.call(view).and_then(|it| program.argument(it, Argument::NamedOrAt("namespace", 1)));
            let [namespace, app_name] = [namespace, app_name].map(|it| it.map(|it| Strings::exact(program).text(it)));
            self.links.explain_call(program.call(view).unwrap_or(entry));
            if let Some(file) = module_of(program, &self.names, patterns) {
                self.links.link(self.links.at(patterns), program.file_symbol(file), &INCLUDE);
                self.links.registers(patterns, &VIEW);
                self.module(file, inside, namespace.or(app_name));
            } else {
                self.pending.push((patterns, inside.named([namespace, app_name])));
            }
        } else if program.word(view) == Some("urls") && program.is(view, &["django.contrib.admin.*"]) {
            let route = Route::new(ANY, &format!("{path}<path:url>"), entry.site, None);
            self.add(Route { helpers: self.admin.clone(), ..route }, Some("admin:\0"), mount);
        } else {
            let handler = handler(program, view);
            self.has_unknown_view |= handler.is_none() && program.paths_of(view).iter().all(|it| it.starts_with('.'));
            let route = Route { helpers: program.named_in(entry.site), ..Route::new(ANY, &path, entry.site, handler) };
            let name = program.argument(entry, Argument::Named("name")).map(|name| Strings::exact(program).text(name));
            self.links.registers(entry.site, &VIEW);
            self.add(route, name.as_deref(), mount);
        }
    }

    fn add(&mut self, route: Route, name: Option<&str>, mount: &Mount) {
        // Whoever uses a route's name depends on the list that gives it.
        let table = Some(self.program.owner(route.site));
        let table = table.filter(|&id| self.program.symbols.get(id).kind == SymbolKind::Variable);
        for namespace in &mount.namespaces {
            let key = format!("{namespace}{}", name.unwrap_or_default());
            // A name that is all computed would hide that another is not known.
            if name.is_some_and(|name| name.contains(|letter| letter != HOLE)) {
                for target in route.targets(self.program).chain(table) {
                    self.links.provide(ROUTE_NAME, &key, target);
                }
            } else if name.is_some() {
                route.targets(self.program).for_each(|target| self.links.provide(EVERY_REQUEST, "", target));
            }
        }
        self.links.routes.push(Route { may_have_prefix: mount.has_base_path, ..route });
    }

    /// Any request may end at an error handler, or at a view that only a computed route can name.
    fn finish(self, modules: &[FileId]) {
        let (program, links) = (self.program, self.links);
        for &file in modules {
            let handlers = program.definitions(file).filter(|(_, symbol)| symbol.name.starts_with("handler"));
            handlers.for_each(|(handler, _)| links.provide(EVERY_REQUEST, "", handler));
        }
        let routed: FxHashSet<SymbolId> = links.routes.iter().flat_map(|route| route.targets(program)).collect();
        for &registered in self.admin.iter().filter(|registered| !routed.contains(registered)) {
            links.provide(EVERY_REQUEST, "", registered);
        }
        for (class, symbol) in links.files().filter(|_| self.has_unknown_view).flat_map(|it| program.definitions(it)) {
            let is_view =
                || program.lineage(class).has(&["django.*View", "rest_framework.*View", "rest_framework.*ViewSet"]);
            let mut uses = program.symbols.references_to(Target::Symbol(class));
            if is_type(symbol) && !uses.any(|used| routed.contains(&used.from)) && !routed.contains(&class) && is_view()
            {
                links.provide(EVERY_REQUEST, "", class);
            }
        }
    }
}

/// What a file appends to the list called `name`.
fn additions<'p>(program: &'p Program<'p>, file: FileId, name: &'p str) -> impl Iterator<Item = Site> {
    let adds = move |call: &Call<'_>| {
        matches!(call.name, "append" | "extend" | "insert")
            && call.receiver.and_then(|it| program.word(it)) == Some(name)
    };
    program.calls(file).filter(adds).filter_map(|call| program.argument(call, Argument::Last))
}

/// The function, class or variable that a view is, inside any wrappers: `login_required(Shelf.as_view())`.
fn handler(program: &Program<'_>, mut view: Site) -> Option<SymbolId> {
    let mut factory = None;
    while let Some(call) = program.call(view) {
        factory = factory.or(program
            .symbol(call.callee)
            .filter(|&id| is_callable(program.symbols.get(id)) || is_type(program.symbols.get(id))));
        match call.receiver.filter(|_| call.name == "as_view").or(program.argument(call, Argument::At(0))) {
            Some(inner) => view = inner,
            None => break,
        }
    }
    program.symbol(view).or(factory)
}
