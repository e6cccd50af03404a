//! The language of `config/routes.rb`, as the guide "Rails Routing from the Outside In" gives it.

use depgraph_core::{FileId, LinkRule};
use rustc_hash::{FxHashMap, FxHashSet};

use super::controllers::{Controllers, actions};
use crate::facts::sketch::{Form, Item};
use crate::frameworks::http::{ANY, Route, join_paths};
use crate::frameworks::keys::{is_any_name, is_any_path};
use crate::frameworks::links::{Links, ROUTE_NAME};
use crate::frameworks::program::{Argument, Call, HOLE, Program, Site, Strings, method_in};
use crate::frameworks::stacks::autoloaded::singulars;

const DRAWN: LinkRule = LinkRule::registers("rails route");

/// The calls that say something of the routes in their block. Any other block is looked through.
const NESTING: &str = "namespace scope resources resource member collection new nested shallow controller concern \
    with_options";
const VERBS: &str = "get post put patch delete options match root";
/// A concern or a drawn file may name itself.
const MOST_NESTING: usize = 32;
/// Loops within loops multiply. After this many turns, a loop's variable fits anything.
const MOST_TURNS: usize = 4096;

/// An action, its method, whether it is for one member, and what its path and its name have added.
const STANDARD_ACTIONS: [(&str, &str, bool, &str); 8] = [
    ("index", "GET", false, ""),
    ("create", "POST", false, ""),
    ("new", "GET", false, "new"),
    ("edit", "GET", true, "edit"),
    ("show", "GET", true, ""),
    ("update", "PATCH", true, ""),
    ("update", "PUT", true, ""),
    ("destroy", "DELETE", true, ""),
];

/// The start of a path, and of the names of the routes below it.
#[derive(Clone, Default)]
struct Prefix {
    path: String,
    name: String,
}

impl Prefix {
    fn then(&self, path: &str, name: &str) -> Self {
        Self { path: join_paths(&self.path, path), name: joined(&self.name, "_", name) }
    }
}

#[derive(Clone)]
struct Resource {
    collection: Prefix,
    member: Prefix,
    new: Prefix,
    is_singular: bool,
}

#[derive(Clone, Default)]
struct Scope {
    prefix: Prefix,
    /// The same without the resources around, for shallow routes.
    outside_resources: Prefix,
    module: String,
    controller: Option<String>,
    action: Option<String>,
    resource: Option<Resource>,
    /// Inside `member`, `collection` or `new`, where an action's name goes before the resource's.
    is_on_resource: bool,
    is_shallow: bool,
    depth: usize,
}

struct Mapper<'l, 'p> {
    links: &'l mut Links<'p>,
    program: &'p Program<'p>,
    controllers: Controllers,
    /// The calls directly inside each nesting call. Those at the top of a file are under its first term.
    inside: FxHashMap<Site, Vec<Call<'p>>>,
    concerns: FxHashMap<String, Site>,
    drawn: FxHashSet<FileId>,
    /// The block of each loop that is being followed, with its current item.
    items: Vec<(Site, Site)>,
    turns: usize,
}

fn route_files<'p>(links: &Links<'p>) -> impl Iterator<Item = FileId> + use<'p> {
    let program = links.program;
    links.files().filter(|&file| is_any_path(program.path(file), &["config/routes.rb", "config/routes/*.rb"]))
}

pub(super) fn serve(links: &mut Links<'_>) {
    let (program, mut files) = (links.program, route_files(links).collect::<Vec<_>>());
    let (inside, concerns, drawn, items, turns) = Default::default();
    let controllers = Controllers::new(program);
    let mut mapper = Mapper { links, program, controllers, inside, concerns, drawn, items, turns };
    for call in files.iter().flat_map(|&file| program.calls(file)) {
        let around = program.functions_around(call.site).filter_map(|block| program.call(program.parent(block)?));
        let nesting = around.into_iter().find(|outer| is_any_name(outer.name, NESTING));
        mapper.inside.entry(nesting.map_or(call.site.with(0), |outer| outer.site)).or_default().push(call);
    }
    files.sort_by_key(|&file| !program.path(file).ends_with("config/routes.rb"));
    for file in files {
        if !mapper.drawn.contains(&file) {
            // An engine's routes lie wherever it is mounted.
            let is_engine = program.calls(file).any(|call| call.name == "routes" && is_engine(program, call));
            let path = if is_engine { HOLE.to_string() } else { String::new() };
            let prefix = Prefix { path, name: String::new() };
            mapper
                .block(Site { file, id: 0 }, &Scope { outside_resources: prefix.clone(), prefix, ..Scope::default() });
        }
    }
}

fn is_engine(program: &Program<'_>, routes: Call<'_>) -> bool {
    routes.receiver.and_then(|receiver| program.word(receiver)) == Some("Engine")
}

/// The route table depends on its actions, though drawing it runs none.
pub(super) fn link(links: &mut Links<'_>) {
    let program = links.program;
    for route in links.routes.clone().into_iter().filter(|route| program.ecosystem(route.site.file) == "ruby") {
        for target in route.targets(program) {
            links.link(links.at(route.site), target, &DRAWN);
        }
    }
    for file in route_files(links) {
        for site in program.terms(file).filter(|&site| matches!(program.form(site), Form::Text(_))) {
            links.registers(site, &DRAWN);
        }
    }
}

impl<'p> Mapper<'_, 'p> {
    fn strings(&self) -> Strings<'p, 'p> {
        let mut strings = Strings::exact(self.program);
        strings.items.clone_from(&self.items);
        strings
    }

    fn text(&self, call: Call<'_>, which: Argument) -> Option<String> {
        let site = self.program.argument(call, which)?;
        match self.program.form(site) {
            Form::Function(_) | Form::Name("nil" | "false") => None,
            _ => Some(self.strings().text(site)),
        }
    }

    fn option(&self, call: Call<'_>, name: &'static str) -> Option<String> {
        self.text(call, Argument::Named(name))
    }

    fn list(&self, call: Call<'_>, name: &'static str) -> Option<Vec<String>> {
        self.program.argument(call, Argument::Named(name)).map(|site| self.strings().texts(site))
    }

    fn positional(&self, call: Call<'_>) -> Vec<String> {
        let sites = call.items.iter().filter(|item| item.key == 0).map(|item| call.site.with(item.value));
        let sites = sites.filter(|&site| !matches!(self.program.form(site), Form::Function(_)));
        sites.flat_map(|site| self.strings().texts(site)).collect()
    }

    fn is_set(&self, call: Call<'_>, name: &'static str) -> Option<bool> {
        self.program.argument(call, Argument::Named(name)).map(|site| self.program.word(site) != Some("false"))
    }

    fn block(&mut self, owner: Site, scope: &Scope) {
        if scope.depth > MOST_NESTING {
            return self.program.reach_limit(owner, &format!("routes are nested more than {MOST_NESTING} deep"));
        }
        let scope = Scope { depth: scope.depth + 1, ..scope.clone() };
        for call in self.inside.get(&owner).cloned().unwrap_or_default() {
            // `with_options` may hand its block an object to call these on.
            let is_own = |receiver| matches!(self.program.form(receiver), Form::Name(name) if name.starts_with(char::is_lowercase));
            if call
                .receiver
                .is_none_or(|receiver| is_own(receiver) && is_any_name(call.name, "resources resource match"))
            {
                self.repeat(call, &self.loops_around(call), &scope);
            } else if is_any_name(call.name, NESTING) {
                self.block(call.site, &scope);
            }
        }
    }

    /// The loops over literal lists between a call and the nesting call around it: each block, with its items.
    fn loops_around(&self, call: Call<'_>) -> Vec<(Site, Vec<Site>)> {
        let program = self.program;
        let given_to = |block| Some((block, program.call(program.parent(block)?)?));
        let around = program.functions_around(call.site).filter_map(given_to);
        let as_loop = |(block, each): (Site, Call<'_>)| {
            let list = each.receiver.filter(|_| each.name == "each")?;
            let list = if let [only] = program.assigned(list)[..] { only } else { list };
            let Form::List(items) = program.form(list) else { return None };
            let is_word = |item: &Item| item.key == 0 && matches!(program.form(list.with(item.value)), Form::Text(_));
            (!items.is_empty() && items.iter().all(is_word)).then(|| (block, program.items(list)))
        };
        around
            .take_while(|(_, outer)| !is_any_name(outer.name, NESTING))
            .take(MOST_NESTING)
            .filter_map(as_loop)
            .collect()
    }

    /// Makes the call once for each turn of `loops`.
    fn repeat(&mut self, call: Call<'p>, loops: &[(Site, Vec<Site>)], scope: &Scope) {
        let Some(((block, items), others)) = loops.split_first().filter(|_| self.turns < MOST_TURNS) else {
            return self.call(call, scope);
        };
        self.turns += items.len();
        for &item in items {
            self.items.push((*block, item));
            self.repeat(call, others, scope);
            self.items.pop();
        }
    }

    fn call(&mut self, call: Call<'p>, scope: &Scope) {
        let first = self.text(call, Argument::At(0));
        match call.name {
            "namespace" | "scope" | "with_options" => self.block(call.site, &self.scoped(call, first, scope)),
            "controller" => self.block(call.site, &Scope { controller: first, ..scope.clone() }),
            "shallow" => self.block(call.site, &Scope { is_shallow: true, ..scope.clone() }),
            "member" | "collection" | "new" | "nested" => self.block(call.site, &scope.on(call.name)),
            "resources" | "resource" => self.positional(call).iter().for_each(|name| self.resource(call, name, scope)),
            "concern" => self.concerns.extend(first.map(|name| (name, call.site))),
            "concerns" => self.use_concerns(&self.positional(call), scope),
            "draw" => {
                let folder = crate::path::parent(self.program.path(call.site.file)).trim_end_matches("/routes");
                let file = first.and_then(|name| self.program.graph.find(&format!("{folder}/routes/{name}.rb")));
                if let Some(file) = file {
                    self.drawn.insert(file);
                    self.block(Site { file, id: 0 }, scope);
                }
            }
            "mount" => self.mount(call, scope),
            verb if is_any_name(verb, VERBS) => self.verb(call, scope),
            _ => {}
        }
    }

    fn scoped(&self, call: Call<'_>, first: Option<String>, outer: &Scope) -> Scope {
        let of_namespace = first.clone().filter(|_| call.name == "namespace");
        let path = self.option(call, "path").or(first).unwrap_or_default();
        let name = self.option(call, "as").or(of_namespace.clone()).unwrap_or_default();
        let module = self.option(call, "module").or(of_namespace).unwrap_or_default();
        let mut scope = outer.clone();
        scope.prefix = outer.prefix.then(&path, &name);
        if outer.resource.is_none() {
            let shallow_path = self.option(call, "shallow_path").unwrap_or(path);
            let shallow_name = self.option(call, "shallow_prefix").unwrap_or(name);
            scope.outside_resources = outer.outside_resources.then(&shallow_path, &shallow_name);
        }
        scope.module = joined(&outer.module, "/", &module);
        scope.controller = self.option(call, "controller").or(scope.controller);
        scope.action = self.option(call, "action").or(scope.action);
        scope.is_shallow = self.is_set(call, "shallow").unwrap_or(scope.is_shallow);
        scope
    }

    fn use_concerns(&mut self, names: &[String], scope: &Scope) {
        for site in names.iter().filter_map(|name| self.concerns.get(name)).copied().collect::<Vec<_>>() {
            self.block(site, scope);
        }
    }

    fn resource(&mut self, call: Call<'p>, written: &str, outer: &Scope) {
        let is_singular = call.name == "resource";
        let name = self.option(call, "as").unwrap_or_else(|| written.to_owned());
        let singular = if is_singular { name.clone() } else { singulars(&name).swap_remove(0) };
        let segment = self.option(call, "path").unwrap_or_else(|| written.to_owned());
        let parameter = self.option(call, "param").unwrap_or_else(|| "id".to_owned());

        let mut scope = outer.clone();
        scope.module = joined(&outer.module, "/", &self.option(call, "module").unwrap_or_default());
        scope.is_shallow = self.is_set(call, "shallow").unwrap_or(outer.is_shallow);
        let own_controller =
            if is_singular { self.plural_controller(&scope.module, written) } else { written.to_owned() };
        scope.controller = Some(self.option(call, "controller").unwrap_or(own_controller));
        let around_member = if scope.is_shallow && !is_singular { &outer.outside_resources } else { &outer.prefix };
        let one = |parameter: String| {
            around_member
                .then(&if is_singular { segment.clone() } else { format!("{segment}/:{parameter}") }, &singular)
        };
        let all = if !is_singular && name == singular { format!("{name}_index") } else { name };
        let resource = Resource {
            collection: outer.prefix.then(&segment, &all),
            member: one(parameter.clone()),
            new: outer.prefix.then(&format!("{segment}/new"), &singular),
            is_singular,
        };
        (scope.prefix, scope.is_on_resource) = (one(format!("{singular}_{parameter}")), false);
        scope.resource = Some(resource.clone());

        self.block(call.site, &scope);
        self.use_concerns(&self.list(call, "concerns").unwrap_or_default(), &scope);
        let (only, except) = (self.list(call, "only"), self.list(call, "except").unwrap_or_default());
        for (action, method, is_for_member, word) in STANDARD_ACTIONS {
            let is_listed = only.as_ref().is_none_or(|only| only.iter().any(|one| one == action || one.contains(HOLE)));
            if is_listed && !except.iter().any(|one| one == action) && !(is_singular && action == "index") {
                let prefix = match (action, is_for_member) {
                    ("new", _) => resource.new.clone(),
                    (_, true) => resource.member.then(word, ""),
                    (_, false) => resource.collection.clone(),
                };
                let route = Prefix { name: joined(word, "_", &prefix.name), ..prefix };
                self.add(call.site, method, &route, Some((&scope.controller_path(None), action)));
            }
        }
    }

    /// A singular resource has a controller in the plural.
    fn plural_controller(&self, module: &str, singular: &str) -> String {
        let own = self.controllers.by_path.keys().filter_map(|path| path.strip_prefix(module));
        let mut own = own.map(|path| path.trim_start_matches('/'));
        let found = own.rfind(|path| singulars(path).iter().any(|one| one == singular));
        found.map_or_else(|| format!("{singular}s"), str::to_owned)
    }

    fn verb(&mut self, call: Call<'p>, outer: &Scope) {
        let on = self.option(call, "on").or(outer
            .resource
            .as_ref()
            .filter(|it| it.is_singular && !outer.is_on_resource)
            .map(|_| "member".to_owned()));
        let scope = on.map_or_else(|| outer.clone(), |place| outer.on(&place));
        // In `get "/feed" => "meals#serve"` the path is a key.
        let pair =
            call.items.first().filter(|item| item.key != 0 && call.name != "root" && self.positional(call).is_empty());
        let text = |id| self.strings().text(call.site.with(id));
        let (paths, to) = match pair {
            Some(item) => (vec![text(item.key)], Some(text(item.value))),
            None if call.name == "root" => (vec![String::new()], self.text(call, Argument::NamedOrAt("to", 0))),
            None => (self.positional(call), self.option(call, "to")),
        };
        let methods = match (call.name, self.list(call, "via")) {
            ("match", via) => via.unwrap_or_default().iter().map(|word| method_in(word).unwrap_or(ANY)).collect(),
            (verb, _) => vec![method_in(verb).unwrap_or("GET")],
        };
        for written in paths {
            let word = written.trim_matches('/').replace('-', "_");
            let is_plain = !word.contains([':', '*', '(', '.']);
            let own = self.option(call, "as").unwrap_or_else(|| {
                if call.name == "root" {
                    "root".to_owned()
                } else if is_plain {
                    word.replace('/', "_")
                } else {
                    String::new()
                }
            });
            let name = match &scope.prefix.name {
                _ if own.is_empty() => String::new(),
                prefix if scope.is_on_resource => joined(&own, "_", prefix),
                prefix => joined(prefix, "_", &own),
            };
            let path = join_paths(&scope.prefix.path, &self.option(call, "path").unwrap_or(written));
            let (controller, action) = match to.as_deref().map(|to| to.split_once('#').ok_or(to)) {
                Some(Ok((controller, action))) => {
                    (Some(controller.to_owned()).filter(|it| !it.is_empty()), Some(action.to_owned()))
                }
                // A redirect or a Rack application.
                Some(Err(computed)) if computed.starts_with(HOLE) => (None, None),
                Some(Err(action)) => (self.option(call, "controller"), Some(action.to_owned())),
                None => match (self.option(call, "action").or(scope.action.clone()), word.rsplit_once('/')) {
                    (Some(action), _) => (self.option(call, "controller"), Some(action)),
                    (None, Some((controller, action))) if is_plain => {
                        (Some(controller.to_owned()), Some(action.to_owned()))
                    }
                    (None, _) => {
                        (self.option(call, "controller"), Some(if is_plain { word } else { HOLE.to_string() }))
                    }
                },
            };
            let (controller, route) = (scope.controller_path(controller.as_deref()), Prefix { path, name });
            for &method in &methods {
                self.add(call.site, method, &route, action.as_deref().map(|action| (&*controller, action)));
            }
        }
    }

    fn mount(&mut self, call: Call<'p>, scope: &Scope) {
        let Some(first) = call.items.first() else { return };
        let (app, at) = match first.key {
            0 => (first.value, self.option(call, "at").unwrap_or_default()),
            app => (app, self.strings().text(call.site.with(first.value))),
        };
        let path = join_paths(&join_paths(&scope.prefix.path, &at), "*path");
        self.links.routes.push(Route::new(ANY, &path, call.site, self.program.meant(call.site.with(app))));
    }

    fn add(&mut self, site: Site, method: &'static str, route: &Prefix, to: Option<(&str, &str)>) {
        let program = self.program;
        let classes = to.map(|(controller, _)| self.controllers.named(controller)).unwrap_or_default();
        let methods = classes.iter().flat_map(|&class| actions(program, class, to.map_or("", |(_, action)| action)));
        let targets: Vec<_> = methods.chain(classes.iter().copied()).collect();
        for path in variants(&route.path) {
            let mut route = Route::new(method, &path, site, targets.first().copied());
            route.helpers.extend(targets.iter().skip(1));
            self.links.routes.push(route);
        }
        for &target in targets.iter().filter(|_| !route.name.is_empty()) {
            self.links.provide(ROUTE_NAME, &route.name, target);
        }
    }
}

impl Scope {
    fn on(&self, place: &str) -> Self {
        let prefix = self.resource.as_ref().and_then(|resource| match place {
            "member" => Some(&resource.member),
            "collection" => Some(&resource.collection),
            "new" => Some(&resource.new),
            _ => None,
        });
        Self { is_on_resource: prefix.is_some(), prefix: prefix.unwrap_or(&self.prefix).clone(), ..self.clone() }
    }

    /// An engine's controllers lie in a module that its routes do not name.
    fn controller_path(&self, written: Option<&str>) -> String {
        let any = HOLE.to_string();
        let name = written.or(self.controller.as_deref()).unwrap_or(&any);
        let path = name.strip_prefix('/').map_or_else(|| joined(&self.module, "/", name), str::to_owned);
        if self.outside_resources.path.starts_with(HOLE) { format!("{HOLE}{path}") } else { path }
    }
}

fn joined(first: &str, between: &str, second: &str) -> String {
    if first.is_empty() || second.is_empty() { [first, second].concat() } else { [first, between, second].concat() }
}

/// The path with none of its optional parts, and with more and more of them. A format is no part of it.
fn variants(path: &str) -> Vec<String> {
    let path = path.replace("(.:format)", "").replace(".:format", "");
    let with_groups = |kept: usize| {
        let (mut plain, mut seen, mut skipped_depth) = (String::new(), 0, 0);
        for letter in path.chars() {
            match letter {
                '(' if skipped_depth > 0 || seen == kept => skipped_depth += 1,
                '(' => seen += 1,
                ')' => skipped_depth = usize::saturating_sub(skipped_depth, 1),
                _ if skipped_depth == 0 => plain.push(letter),
                _ => {}
            }
        }
        plain.replace("//", "/")
    };
    (0..=path.matches('(').count().min(MOST_NESTING)).map(with_groups).collect()
}
