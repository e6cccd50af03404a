//! What Laravel makes and calls by a type or a name: injected services, facades, listeners, policies and factories.

use depgraph_core::{FileId, LinkRule, ReferenceKind, SymbolId, SymbolKind, Target};
use rustc_hash::FxHashMap;

use crate::frameworks::keys::{ANY_KEY, is_any_name, is_any_path, symbol_key};
use crate::frameworks::links::{Links, Origin, Space};
use crate::frameworks::program::{Argument, Call, Program, is_callable, is_type};
use crate::frameworks::stacks::autoloaded::Names;

/// The factory of each model.
const FACTORIES: Space = "factory";
const SEEDERS: Space = "seeder";

const CALLBACK: LinkRule = LinkRule::runs("laravel callback");
const INJECTED: LinkRule = LinkRule::runs("injection");
const FORWARDED: LinkRule = LinkRule::runs("facade");
const BY_CONVENTION: LinkRule = LinkRule::exposes("laravel naming convention");
const LISTENER: LinkRule = LinkRule::exposes("event listener");

/// What Laravel calls on a class with no base: a job, a middleware, a listener, a rule or a controller.
const CALLED: &str = "handle handle* __invoke terminate failed middleware subscribe shouldQueue via* backoff retryUntil \
    tags uniqueId callAction broadcast* boot* initialize* register displayName";
/// Every public method of these is named for an ability or an event.
const OPEN_CLASSES: &str = "*Policy *Observer *Subscriber *Composer";

pub(super) fn link(links: &mut Links<'_>, names: &Names<'_>) {
    let program = links.program;
    let mut facades = FxHashMap::default();
    for file in links.files().filter(|&file| !program.graph.file(file).test) {
        for (id, symbol) in program.definitions(file) {
            if is_type(symbol) {
                links.call_back(id, if is_any_name(&symbol.name, OPEN_CLASSES) { "*" } else { CALLED }, &CALLBACK);
                link_conventions(links, names, id);
                facades.extend(program.lineage(id).has(&["Illuminate.*.Facade"]).then(|| (id, root_of(program, id))));
            } else if is_callable(symbol) {
                link_parameters(links, id);
            }
        }
        // The container also fills the parameters of a closure in a file of routes or settings.
        link_parameters(links, program.file_symbol(file));
    }
    for file in links.files() {
        link_calls(links, names, &facades, file);
    }
}

fn types_named(program: &Program<'_>, function: SymbolId) -> Vec<(SymbolId, u32)> {
    let types = program.symbols.references_from(function).filter(|reference| reference.kind == ReferenceKind::Type);
    types.filter_map(|one| if let Target::Symbol(id) = one.to { Some((id, one.line)) } else { None }).collect()
}

/// The container makes what a function's parameters ask for. A provider's bindings have run at boot.
fn link_parameters(links: &mut Links<'_>, function: SymbolId) {
    for (class, line) in types_named(links.program, function) {
        links.link(Origin { symbol: function, line }, class, &INJECTED);
    }
}

fn link_conventions(links: &mut Links<'_>, names: &Names<'_>, class: SymbolId) {
    let (program, symbol) = (links.program, links.program.symbols.get(class));
    let (path, lineage) = (program.path(symbol.file), program.lineage(class));
    if let Some(model) = symbol.name.strip_suffix("Policy") {
        for &model in names.types(model) {
            links.link(links.origin(model), class, &BY_CONVENTION);
            links.found(symbol.file);
        }
    } else if lineage.has(&["Illuminate.*.Factory"]) {
        let models = names.types(symbol.name.trim_end_matches("Factory"));
        let keys: Vec<String> = if models.is_empty() {
            vec![ANY_KEY.to_owned()]
        } else {
            models.iter().map(|&model| symbol_key(model)).collect()
        };
        for key in keys {
            links.provide(FACTORIES, key, class);
        }
        for &model in models {
            links.link(links.origin(class), model, &INJECTED);
        }
        links.found(symbol.file);
    } else if lineage.has(&["Illuminate.*.Seeder"]) {
        links.provide(SEEDERS, "", class);
        links.found(symbol.file);
    } else if is_any_path(path, &["Listeners/*.php"]) {
        link_listener(links, class);
    }
}

/// A listener is found by the type of event that it takes. When one of the framework's own is sent is not known.
fn link_listener(links: &mut Links<'_>, class: SymbolId) {
    let (program, file) = (links.program, links.program.symbols.get(class).file);
    let is_handler = |&id: &SymbolId| is_any_name(&program.symbols.get(id).name, "handle* __invoke");
    for handler in program.symbols.children(class).filter(is_handler) {
        let line = program.symbols.get(handler).line;
        let events: Vec<SymbolId> =
            types_named(program, handler).into_iter().filter(|&(_, at)| at == line).map(|(event, _)| event).collect();
        if events.is_empty() {
            let boot = links.boot(file);
            links.link(boot, class, &LISTENER);
        }
        for event in events {
            links.link(links.origin(event), class, &LISTENER);
        }
        links.found(file);
    }
}

/// The class that a facade forwards to, if its accessor is one and not a key.
fn root_of(program: &Program<'_>, facade: SymbolId) -> Option<SymbolId> {
    let accessor = program.function_of(program.symbols.get(program.member(facade, "getFacadeAccessor")?))?;
    program.results(accessor).find_map(|result| program.symbol(result)).filter(|&id| is_type(program.symbols.get(id)))
}

fn is_on_factory(program: &Program<'_>, call: Call<'_>) -> bool {
    std::iter::successors(Some(call), |call| program.call(call.receiver?)).any(|earlier| earlier.name == "factory")
}

fn link_calls(links: &mut Links<'_>, names: &Names<'_>, facades: &FxHashMap<SymbolId, Option<SymbolId>>, file: FileId) {
    let program = links.program;
    for call in program.calls(file) {
        let (from, on) = (links.at(call.site), call.receiver.and_then(|receiver| program.symbol(receiver)));
        if let Some(root) = on.and_then(|class| facades.get(&class)) {
            match root.and_then(|root| program.member(root, call.name)) {
                Some(method) => links.link(from, method, &FORWARDED),
                None => names.link_word(links, from, call.name),
            }
        } else if call.name == "factory" {
            let model = on.or_else(|| program.symbol(program.argument(call, Argument::At(0))?));
            let model = model.filter(|&id| program.symbols.get(id).kind == SymbolKind::Class);
            let lineage = model.map(|model| program.lineage(model));
            let keys = lineage
                .map_or_else(|| vec![ANY_KEY.to_owned()], |it| it.classes.iter().map(|&id| symbol_key(id)).collect());
            for key in keys {
                links.request(FACTORIES, key, from, &BY_CONVENTION);
            }
        } else if is_on_factory(program, call)
            && is_any_name(call.name, "has* for*")
            && !is_any_name(call.name, "has for")
        {
            // `hasPosts(3)` uses the factory of a related model.
            links.request(FACTORIES, ANY_KEY, from, &BY_CONVENTION);
        }
    }
    let seeds = |name: &str| matches!(name.trim_start_matches('$'), "seed" | "seeder" | "db:seed" | "Seed");
    if program.mentions(file, seeds) {
        links.request(SEEDERS, "", links.origin(program.file_symbol(file)), &BY_CONVENTION);
    }
}
