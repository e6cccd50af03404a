//! The routes of the `Route` facade, with their groups and resources.

use depgraph_core::{FileId, LinkRule, SymbolId};
use rustc_hash::FxHashMap;

use crate::facts::sketch::Form;
use crate::frameworks::http::{ANY, Route, join_paths};
use crate::frameworks::keys::{is_any_name, is_any_path};
use crate::frameworks::links::{Links, ROUTE_NAME};
use crate::frameworks::program::{Argument, Call, Program, Site, Strings, is_type, method_in};
use crate::frameworks::stacks::autoloaded::{Names, singulars};

const DECLARED: LinkRule = LinkRule::registers("laravel route");

const VERBS: &str = "get post put patch delete options any match view redirect permanentRedirect fallback";
const RESOURCES: &str = "resource apiResource singleton apiSingleton resources apiResources";

/// An action, its method, whether it is for one member, and what its path has added.
const STANDARD_ACTIONS: [(&str, &str, bool, &str); 8] = [
    ("index", "GET", false, ""),
    ("create", "GET", false, "create"),
    ("store", "POST", false, ""),
    ("show", "GET", true, ""),
    ("edit", "GET", true, "edit"),
    ("update", "PUT", true, ""),
    ("update", "PATCH", true, ""),
    ("destroy", "DELETE", true, ""),
];

/// What the groups around a route add to it.
#[derive(Clone, Default)]
struct Group {
    path: String,
    name: String,
    controller: Option<SymbolId>,
}

struct Registrar<'l, 'p> {
    links: &'l mut Links<'p>,
    program: &'p Program<'p>,
    names: Names<'p>,
    /// The call that loads each file of routes.
    loaders: FxHashMap<FileId, Call<'p>>,
}

/// The calls of a chain such as `Route::prefix('a')->get(..)->name('b')`, in order, given any of them.
fn chain<'p>(program: &'p Program<'_>, call: Call<'p>) -> Vec<Call<'p>> {
    let mut calls: Vec<_> = std::iter::successors(Some(call), |call| program.call(call.receiver?)).collect();
    calls.reverse();
    let next = |call: &Call<'p>| {
        let member = program.parent(call.site).filter(|&member| program.qualifier(member) == Some(call.site))?;
        program.call(program.parent(member)?).filter(|next| next.callee == member)
    };
    calls.extend(std::iter::successors(next(&call), next));
    calls
}

fn is_on_router(program: &Program<'_>, call: Call<'_>) -> bool {
    let first = std::iter::successors(Some(call), |call| program.call(call.receiver?)).last();
    let on = first.and_then(|first| program.word(first.receiver?)).unwrap_or_default();
    matches!(on.rsplit('\\').next(), Some("Route" | "$router" | "$route"))
}

fn declarations<'p>(links: &Links<'p>) -> Vec<Call<'p>> {
    let program = links.program;
    let files = links
        .files()
        .filter(|&file| program.mentions(file, |name| matches!(name, "Route" | "route" | "router" | "$router")));
    let declares =
        |call: &Call<'_>| is_any_name(call.name, VERBS) || is_any_name(call.name, RESOURCES) || call.name == "group";
    files.flat_map(|file| program.calls(file)).filter(|call| declares(call) && is_on_router(program, *call)).collect()
}

pub(super) fn serve(links: &mut Links<'_>) {
    let (program, calls) = (links.program, declarations(links));
    let mut registrar = Registrar { links, program, names: Names::new(program, "php"), loaders: FxHashMap::default() };
    for &group in calls.iter().filter(|call| call.name == "group") {
        registrar.loaders.extend(loaded_files(program, group).into_iter().map(|file| (file, group)));
    }
    for call in calls {
        if is_any_name(call.name, VERBS) {
            registrar.verb(call);
        } else if call.name != "group" {
            registrar.resources(call);
        }
    }
}

/// The files that a group is given the path of, or that its closure requires.
fn loaded_files(program: &Program<'_>, group: Call<'_>) -> Vec<FileId> {
    let Some(routes) = program.argument(group, Argument::Last) else { return Vec::new() };
    let (span, facts) = (program.span(routes), program.facts(group.site.file));
    let is_own = |at: u32| {
        let around = program.functions_around(routes).count() + 1;
        let blocks = program.terms(routes.file).filter(|&term| matches!(program.form(term), Form::Function(_)));
        blocks.filter(|&block| program.span(block).contains(at)).count() <= around
    };
    let words = facts
        .literals
        .iter()
        .filter(|literal| span.contains(literal.at))
        .map(|literal| (facts.name(literal.word), literal.at));
    let written: Vec<&str> = words
        .filter(|&(word, at)| crate::path::extension(word) == Some("php") && is_own(at))
        .map(|(word, _)| word.trim_start_matches(['.', '/']))
        .collect();
    if written.is_empty() {
        return Vec::new();
    }
    let is_named =
        |&file: &FileId| is_any_path(program.path(file), &written) && program.mentions(file, |name| name == "Route");
    program.files("php").filter(|&file| file != routes.file).filter(is_named).collect()
}

/// A route file depends on its controllers, though loading it runs none.
pub(super) fn link(links: &mut Links<'_>) {
    let program = links.program;
    for route in links.routes.clone().into_iter().filter(|route| program.ecosystem(route.site.file) == "php") {
        let (Some(handler), Some(call)) = (route.handler, program.call(route.site)) else { continue };
        links.link(links.at(route.site), handler, &DECLARED);
        links.explain_call(call);
        if let Some(action) = program.argument(call, Argument::At(1 + usize::from(call.name == "match"))) {
            links.registers(action, &DECLARED);
        }
    }
}

impl<'p> Registrar<'_, 'p> {
    fn text(&self, site: Option<Site>) -> Option<String> {
        site.map(|site| Strings::exact(self.program).text(site))
    }

    fn first_text(&self, call: Call<'_>) -> String {
        self.text(self.program.argument(call, Argument::At(0))).unwrap_or_default()
    }

    /// All that is said around a call, from the outermost group to the call's own chain.
    fn group_of(&self, call: Call<'p>) -> Group {
        let program = self.program;
        let (mut around, mut inner, mut seen) = (vec![call], call, Vec::new());
        loop {
            let blocks = program.functions_around(inner.site).filter_map(|block| program.call(program.parent(block)?));
            around.extend(blocks.filter(|outer| outer.name == "group"));
            seen.push(inner.site.file);
            match self.loaders.get(&inner.site.file).filter(|loader| !seen.contains(&loader.site.file)) {
                Some(&loader) => inner = loader,
                None => break,
            }
            around.push(inner);
        }
        let mut group = Group::default();
        if is_any_path(program.path(inner.site.file), &["routes/api.php"]) {
            group.path = self.api_prefix();
        }
        for link in around.into_iter().rev().flat_map(|outer| chain(program, outer)) {
            let attribute = |name: &'static str| match link.name {
                "group" => program.argument(link, Argument::Named(name)),
                own => program.argument(link, Argument::At(0)).filter(|_| own == name),
            };
            group.path = join_paths(&group.path, &self.text(attribute("prefix")).unwrap_or_default());
            group.name += &self.text(attribute("as").or(attribute("name"))).unwrap_or_default();
            group.controller = attribute("controller").and_then(|class| self.class(class)).or(group.controller);
        }
        group
    }

    /// What `withRouting` puts before the routes of `routes/api.php`.
    fn api_prefix(&self) -> String {
        let program = self.program;
        let files = program.files("php").filter(|&file| is_any_path(program.path(file), &["bootstrap/app.php"]));
        let mut calls = files.flat_map(|file| program.calls(file)).filter(|call| call.name == "withRouting");
        self.text(calls.find_map(|call| program.argument(call, Argument::Named("apiPrefix"))))
            .unwrap_or_else(|| "api".to_owned())
    }

    fn class(&self, site: Site) -> Option<SymbolId> {
        let stated = self.program.meant(site).filter(|&id| is_type(self.program.symbols.get(id)));
        stated.or_else(|| self.classes_named(&Strings::exact(self.program).text(site)).first().copied())
    }

    /// Those that a string may mean, which is relative to a namespace that a group or a provider sets.
    fn classes_named(&self, written: &str) -> Vec<SymbolId> {
        let ending = format!(
            "{}.php",
            written.replace("\\\\", "/").replace('\\', "/").trim_start_matches('/').trim_start_matches("App/")
        );
        let mut classes = self.names.types(written).to_vec();
        classes.sort_by_key(|&id| {
            let path = self.program.path(self.program.symbols.get(id).file);
            (!is_any_path(path, &[&ending]), path.len())
        });
        classes
    }

    /// The methods that an action may be, each followed by its class.
    fn handlers(&self, action: Site, group: &Group) -> Vec<SymbolId> {
        let program = self.program;
        let (classes, method) = match program.form(action) {
            Form::Function(_) => return Vec::new(),
            Form::List([class, method]) if class.key == 0 => (
                Vec::from_iter(self.class(action.with(class.value))),
                self.text(Some(action.with(method.value))).unwrap_or_default(),
            ),
            Form::List(_) => {
                return program
                    .entry(action, "uses")
                    .filter(|&uses| uses != action)
                    .map(|uses| self.handlers(uses, group))
                    .unwrap_or_default();
            }
            _ => {
                let written = Strings::exact(program).text(action);
                match (written.split_once('@'), group.controller, program.form(action)) {
                    (Some((class, method)), ..) => (self.classes_named(class), method.to_owned()),
                    (None, Some(class), Form::Text(_)) => (vec![class], written),
                    _ => (Vec::from_iter(self.class(action)), "__invoke".to_owned()),
                }
            }
        };
        classes.into_iter().flat_map(|class| program.member(class, &method).into_iter().chain([class])).collect()
    }

    fn verb(&mut self, call: Call<'p>) {
        let (program, mut group) = (self.program, self.group_of(call));
        let argument = |position| program.argument(call, Argument::At(position));
        let (methods, path, action) = match call.name {
            "match" => {
                let listed = argument(0).map(|list| Strings::exact(program).texts(list)).unwrap_or_default();
                (
                    listed.iter().map(|word| method_in(word).unwrap_or(ANY)).collect(),
                    self.text(argument(1)),
                    argument(2),
                )
            }
            "fallback" => (vec!["GET"], Some("{*fallback}".to_owned()), argument(0)),
            "view" => (vec!["GET"], self.text(argument(0)), None),
            "redirect" | "permanentRedirect" => (vec![ANY], self.text(argument(0)), None),
            verb => (vec![method_in(verb).unwrap_or(ANY)], self.text(argument(0)), argument(1)),
        };
        let Some(mut path) = path else { return };
        // `where('path', '.*')` lets a parameter take the rest.
        for limit in chain(program, call).into_iter().filter(|link| link.name == "where") {
            if self
                .text(program.argument(limit, Argument::At(1)))
                .is_some_and(|it| it.contains(".*") || it.contains(".+"))
            {
                let name = self.first_text(limit);
                path = path.replace(&format!("{{{name}"), &format!("{{*{name}"));
            }
        }
        group.name += &self.text(action.and_then(|action| program.entry(action, "as"))).unwrap_or_default();
        let handlers = action.map(|action| self.handlers(action, &group)).unwrap_or_default();
        for method in methods {
            self.add(call.site, method, &join_paths(&group.path, &path), &group.name, &handlers);
        }
    }

    fn resources(&mut self, call: Call<'p>) {
        let program = self.program;
        let given = program.argument(call, Argument::At(0));
        let pairs: Vec<(Site, Site)> = match given.map(|given| (given, program.form(given))) {
            Some((map, Form::List(items))) => {
                items.iter().map(|item| (map.with(item.key), map.with(item.value))).collect()
            }
            _ => Vec::from_iter(given.zip(program.argument(call, Argument::At(1)))),
        };
        for (name, controller) in pairs {
            self.resource(call, &Strings::exact(program).text(name), self.class(controller));
        }
    }

    fn resource(&mut self, call: Call<'p>, written: &str, controller: Option<SymbolId>) {
        let (program, group, calls) = (self.program, self.group_of(call), chain(self.program, call));
        let listed = |option: &'static str| {
            let chained = calls.iter().find(|link| link.name == option);
            let sites =
                chained.map(|link| link.items.iter().map(|item| link.site.with(item.value)).collect::<Vec<_>>());
            let sites = sites.or_else(|| program.argument(call, Argument::Named(option)).map(|list| vec![list]))?;
            Some(sites.into_iter().flat_map(|site| Strings::exact(program).texts(site)).collect::<Vec<_>>())
        };
        let has = |option: &str| calls.iter().any(|link| link.name == option);
        let (only, except) = (listed("only"), listed("except").unwrap_or_default());
        let is_single = call.name.ends_with("ingleton");

        let (folder, nested) = written.rsplit_once('/').unwrap_or(("", written));
        let (parents, own) = nested.rsplit_once('.').unwrap_or(("", nested));
        let member_of = |name: &str| format!("{name}/{{{}}}", singulars(name).swap_remove(0).replace('-', "_"));
        let base = join_paths(&group.path, folder);
        let below = parents
            .split('.')
            .filter(|it| !it.is_empty())
            .fold(base.clone(), |path, it| join_paths(&path, &member_of(it)));
        for (action, method, is_for_member, word) in STANDARD_ACTIONS {
            let exists = match action {
                "create" | "edit" if call.name.starts_with("api") => false,
                "index" => !is_single,
                "create" | "store" => !is_single || has("creatable"),
                "destroy" => !is_single || has("creatable") || has("destroyable"),
                _ => true,
            };
            let is_listed = only.as_ref().is_none_or(|only| only.iter().any(|one| one == action));
            if exists && is_listed && !except.iter().any(|one| one == action) {
                let is_shallow = is_for_member && has("shallow");
                let last = if is_for_member && !is_single { member_of(own) } else { own.to_owned() };
                let path = join_paths(&join_paths(if is_shallow { &base } else { &below }, &last), word);
                let name = format!("{}{}.{action}", group.name, if is_shallow { own } else { nested });
                let handlers: Vec<_> = controller
                    .into_iter()
                    .flat_map(|class| program.member(class, action).into_iter().chain([class]))
                    .collect();
                self.add(call.site, method, &path, &name, &handlers);
            }
        }
    }

    /// A path whose last parameters are optional is also served without them.
    fn add(&mut self, site: Site, method: &'static str, path: &str, name: &str, handlers: &[SymbolId]) {
        let paths = std::iter::successors(Some(path), |path| path.ends_with("?}").then(|| crate::path::parent(path)));
        for path in paths {
            let mut route = Route::new(method, path.trim_end_matches('/'), site, handlers.first().copied());
            route.helpers.extend(handlers.iter().skip(1));
            for target in route.targets(self.program).filter(|_| !name.is_empty()) {
                self.links.provide(ROUTE_NAME, name, target);
            }
            self.links.routes.push(route);
        }
    }
}
