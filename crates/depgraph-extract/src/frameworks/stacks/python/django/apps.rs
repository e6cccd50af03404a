//! What `django.setup()` and a test database load: settings, apps, migrations and checks. Also the commands of apps.

use depgraph_core::{FileId, LinkRule};

use crate::frameworks::keys::is_any_path;
use crate::frameworks::links::{Links, Origin, Space};
use crate::frameworks::program::is_type;
use crate::frameworks::stacks::python::boot::boot_tests;
use crate::frameworks::stacks::python::dotted_paths::Modules;
use crate::{path, unseen};

/// Management commands, by their names.
pub(super) const COMMANDS: Space = "command";

const SETTINGS: LinkRule = LinkRule::exposes("django settings");
const MIGRATION: LinkRule = LinkRule::exposes("django migration");
const PROGRAM: LinkRule = LinkRule::exposes("program that a test may start");
const CONVERTER: LinkRule = LinkRule::exposes("django path converter");
const APP: LinkRule = LinkRule::runs("django app");
const TEST: LinkRule = LinkRule::runs("django test");
const URLS: LinkRule = LinkRule::runs("django url module");

pub(super) fn link(links: &mut Links<'_>) {
    let (program, settings) = (links.program, settings(links));
    let Some(home) = settings.first().copied().or_else(|| links.files().next()) else { return };
    let (boot, drivers) = (links.boot(home), unseen::drivers(program));
    for file in settings {
        links.explain_names(file);
        links.link(boot, program.file_symbol(file), &SETTINGS);
    }
    for file in links.files() {
        let (path, whole) = (program.path(file), program.file_symbol(file));
        if is_any_path(path, &["migrations/*.py"]) {
            links.found(file);
            links.link(boot, whole, &MIGRATION);
        } else if is_any_path(path, &["management/commands/*.py"]) {
            links.provide(COMMANDS, path::stem(path), program.child(whole, "Command").unwrap_or(whole));
        } else if matches!(path::name(path), "manage.py" | "wsgi.py" | "asgi.py") {
            links.explain_names(file);
            for &(symbol, line) in &drivers {
                links.link(Origin { symbol, line }, whole, &PROGRAM);
            }
        } else if let Some(patterns) = program.child(whole, "urlpatterns") {
            // The system checks read the URL modules.
            links.link(boot, patterns, &URLS);
        }
        link_app(links, file, boot);
    }
    boot_tests(links, &["django", "rest_framework", "pytest_django"], &TEST);
}

/// The modules that have Django's settings, or that `DJANGO_SETTINGS_MODULE` names.
fn settings(links: &Links<'_>) -> Vec<FileId> {
    let (program, modules) = (links.program, Modules::new(links.program));
    let sets = |file, name| program.child(program.file_symbol(file), name).is_some();
    let mut files: Vec<FileId> =
        links.files().filter(|&file| sets(file, "INSTALLED_APPS") || sets(file, "ROOT_URLCONF")).collect();
    for file in links.files().filter(|&file| program.mentions(file, |word| word == "DJANGO_SETTINGS_MODULE")) {
        let facts = program.facts(file);
        let words = facts.literals.iter().map(|literal| facts.name(literal.word));
        files.extend(words.filter(|word| word.contains("settings")).filter_map(|word| modules.named(word)));
    }
    // A module for each environment mostly imports the common one.
    let variants = files.iter().flat_map(|&file| program.graph.edges_to(file)).map(|edge| edge.from);
    files.extend(variants.filter(|&file| program.path(file).contains("settings")).collect::<Vec<_>>());
    files.sort_by_key(|&file| (program.graph.file(file).test, file));
    files.dedup();
    files
}

fn link_app(links: &mut Links<'_>, file: FileId, boot: Origin) {
    let program = links.program;
    for (class, _) in program.definitions(file).filter(|(_, symbol)| is_type(symbol)) {
        if program.lineage(class).has(&["django.*Config"]) {
            links.found(file);
            links.link(boot, class, &APP);
        }
    }
    // A converter runs for any URL that is matched or made.
    if program.mentions(file, |name| name == "register_converter") {
        for call in program.calls(file).filter(|call| program.is(call.callee, &["django.urls*.register_converter"])) {
            program.named_in(call.site).into_iter().for_each(|converter| links.link(boot, converter, &CONVERTER));
            links.explain_call(call);
        }
    }
    if program.mentions(file, |name| name == "register") {
        for call in program.decorations(file).filter(|call| program.is(call.callee, &["django.core.checks.*"])) {
            links.link(boot, program.owner(call.site), &APP);
            links.explain_call(call);
        }
    }
}
