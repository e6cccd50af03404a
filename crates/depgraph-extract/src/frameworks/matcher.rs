//! Applies the rules of the descriptions to files, classes and calls.

use std::collections::BTreeMap;

use depgraph_core::{FileId, LinkRule, Target};
use rustc_hash::FxHashSet;

use super::description::{Framework, Key, Rule};
use super::keys::{ANY_KEY, is_any_path};
use super::links::{Links, Origin, ROUTE_NAME};
use super::program::{Argument, Call, Program, Site, Strings, fits_any, is_type, method_in};
use crate::unseen::vocabulary;

const REGISTERED: LinkRule = LinkRule::registers("registration");
const MAY_REGISTER: LinkRule = LinkRule::runs("decorator that may register");
const NAMED_ROUTE: LinkRule = LinkRule::registers("route name");
const NAMED_ROUTE_IN_TEST: LinkRule = LinkRule::runs("route name");

pub(super) fn apply(links: &mut Links<'_>, frameworks: &[&'static Framework]) {
    let mut by_ecosystem: BTreeMap<&str, Vec<&Rule>> = BTreeMap::new();
    for framework in frameworks.iter().filter(|framework| !framework.rules.is_empty()) {
        by_ecosystem.entry(framework.ecosystem).or_default().extend(framework.rules);
    }
    for (ecosystem, rules) in by_ecosystem {
        links.ecosystem = ecosystem;
        match_paths(links, &rules);
        for file in links.files() {
            match_classes(links, &rules, file);
            match_calls(links, &rules, file);
        }
    }
}

fn match_paths(links: &mut Links<'_>, rules: &[&Rule]) {
    let program = links.program;
    for rule in rules {
        let (Rule::Finds(endings) | Rule::Boots(endings, _)) = **rule else { continue };
        for path in program.paths.iter().filter(|path| is_any_path(path, endings)) {
            let source = program.graph.find(path);
            if let Some(file) = source {
                links.found(file);
            }
            let Rule::Boots(_, rule) = **rule else { continue };
            if let Some(loaded) = source.map(|file| program.file_symbol(file)).or_else(|| links.resource(path)) {
                let boot = links.boot(links.symbol(loaded).file);
                links.link(boot, loaded, rule);
            }
        }
    }
}

fn match_classes(links: &mut Links<'_>, rules: &[&Rule], file: FileId) {
    let program = links.program;
    for (class, _) in program.definitions(file).filter(|(_, symbol)| is_type(symbol)) {
        let lineage = program.lineage(class);
        let mut undescribed: Vec<&String> = lineage.foreign.iter().collect();
        for rule in rules {
            match **rule {
                Rule::BootedBy(bases, rule) if lineage.has(bases) => links.boots(links.origin(class), rule),
                // The first rule that fits a base describes it, so a general one can follow the exact ones.
                Rule::CallsBack { bases, members, rule } if undescribed.iter().any(|base| fits_any(base, bases)) => {
                    links.call_back(class, members, rule);
                    undescribed.retain(|base| !fits_any(base, bases));
                }
                _ => {}
            }
        }
        let is_inert = |base: &&String| vocabulary::is_inert(base.rsplit('.').next().unwrap_or(base));
        if undescribed.len() < lineage.foreign.len() && undescribed.iter().all(is_inert) {
            links.explain_bases(class);
        }
    }
}

fn match_calls(links: &mut Links<'_>, rules: &[&Rule], file: FileId) {
    let program = links.program;
    let decorations: FxHashSet<Site> = program.decorations(file).map(|call| call.site).collect();
    for call in program.calls(file) {
        let paths = program.paths_of(call.callee);
        let is = |patterns| paths.iter().any(|path| fits_any(path, patterns));
        for rule in rules.iter().filter(|_| !paths.is_empty()) {
            match **rule {
                Rule::BootedBy(calls, rule) if is(calls) => links.boots(links.at(call.site), rule),
                Rule::Wraps(calls) if is(calls) => wrap(links, call, decorations.contains(&call.site)),
                Rule::Provides { calls, space, key, what } if is(calls) => {
                    let given = what.filter(|_| !decorations.contains(&call.site));
                    let given = given.and_then(|what| program.argument(call, what));
                    let named = given.and_then(|given| Some((given, program.symbol(given)?)));
                    if let Some((given, _)) = named {
                        links.registers(given, &REGISTERED);
                    }
                    let provided = named.map_or_else(|| program.owner(call.site), |(_, symbol)| symbol);
                    for key in keys(program, call, key, &program.symbols.get(provided).name) {
                        links.provide(space, key, provided);
                    }
                    links.explain_call(call);
                }
                Rule::Requests { calls, space, key, rule } if is(calls) => {
                    for key in keys(program, call, key, ANY_KEY) {
                        links.request(space, key, links.at(call.site), rule);
                    }
                }
                Rule::Visits { calls, url } if is(calls) && program.is_test(call.site) => {
                    links.visit(call.site, method_in(call.name), program.argument(call, url));
                }
                Rule::NamesRoute { calls, name } if is(calls) => name_route(links, call, name),
                _ => {}
            }
        }
    }
}

/// A top-level definition that the product never names can only be there for its decorator to register it after all.
fn wrap(links: &mut Links<'_>, call: Call<'_>, is_decorator: bool) {
    let (program, symbols) = (links.program, links.program.symbols);
    let (decorated, whole) = (program.owner(call.site), program.file_symbol(call.site.file));
    if is_decorator && symbols.get(decorated).parent == Some(whole) && !program.is_test(call.site) {
        let mut users = symbols.references_to(Target::Symbol(decorated)).map(|reference| reference.from);
        if users.all(|user| user == decorated || program.graph.file(symbols.get(user).file).test) {
            links.link(Origin { symbol: whole, line: program.line(call.site) }, decorated, &MAY_REGISTER);
        }
    }
    links.explain_call(call);
}

/// A test names a route to request it. Other code only writes its URL down.
fn name_route(links: &mut Links<'_>, call: Call<'_>, name: Argument) {
    let program = links.program;
    let is_test = program.is_test(call.site);
    for key in keys(program, call, Key::Text(name), ANY_KEY).into_iter().filter(|key| key != ANY_KEY) {
        links.request(ROUTE_NAME, key, links.at(call.site), if is_test { &NAMED_ROUTE_IN_TEST } else { &NAMED_ROUTE });
    }
}

/// All the keys that a call may give. `name` stands in for an optional one.
fn keys(program: &Program<'_>, call: Call<'_>, key: Key, name: &str) -> Vec<String> {
    match key {
        Key::Fixed(key) => vec![key.to_owned()],
        Key::Text(which) | Key::TextOrName(which) => match program.argument(call, which) {
            Some(site) => Strings::exact(program).texts(site),
            None => vec![if matches!(key, Key::Text(_)) { ANY_KEY } else { name }.to_owned()],
        },
    }
}
