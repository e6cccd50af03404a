//! Laravel: what it boots, its commands, and its tests. Routes, views and the container have files of their own.

mod blade;
mod container;
mod routes;

use depgraph_core::{FileId, LinkRule, SymbolId};

use crate::frameworks::description::Rule::{BootedBy, Boots, Finds, NamesRoute};
use crate::frameworks::description::{Framework, Rule};
use crate::frameworks::keys::{ANY_KEY, is_any_name, is_any_path};
use crate::frameworks::links::{Links, Origin, Space};
use crate::frameworks::program::{Argument, Call, Program, Strings, is_type, method_in};
use crate::frameworks::stacks::autoloaded::{self, Names};
use crate::unseen;

/// Artisan's commands, by their names.
const COMMANDS: Space = "command";

const BOOT: LinkRule = LinkRule::exposes("laravel boot");
const LOADED: LinkRule = LinkRule::runs("laravel boot");
const TEST: LinkRule = LinkRule::runs("laravel test");
const COMMAND: LinkRule = LinkRule::exposes("artisan command");

/// Every definition in these may run at boot, or while a test's database is made.
const RUN_AT_BOOT: &[&str] = &[
    "bootstrap/*.php",
    "app/Providers/*.php",
    "app/*Kernel.php",
    "app/Exceptions/Handler.php",
    "database/migrations/*.php",
];
const TEST_CASES: &[&str] = &["Illuminate.*.TestCase", "Orchestra.*.TestCase", "Laravel.*.TestCase"];
const REQUESTS: &str =
    "get post put patch delete options head getJson postJson putJson patchJson deleteJson optionsJson";

const RULES: &[Rule] = &[
    Boots(&["lang/*.php", "lang/*.json", "database/schema/*.sql"], &LOADED),
    Finds(&["public/index.php"]),
    BootedBy(TEST_CASES, &TEST),
    NamesRoute { calls: &["route", "to_route"], name: Argument::At(0) },
];

pub(super) static FRAMEWORK: Framework = Framework {
    files: &["artisan", "bootstrap/app.php", "routes/web.php", "routes/api.php"],
    serve: routes::serve,
    rules: RULES,
    link,
    ..Framework::of("php")
};

fn link(links: &mut Links<'_>) {
    let (program, names) = (links.program, Names::new(links.program, "php"));
    let is_home = |&file: &FileId| is_any_path(program.path(file), &["bootstrap/app.php"]);
    let Some(home) = links.files().find(is_home).or_else(|| links.files().next()) else { return };
    let boot = links.boot(home);
    for file in links.files() {
        let (path, whole) = (program.path(file), program.file_symbol(file));
        let is_setting = is_any_path(path, &["config/*.php", "Config/*.php", "routes/*.php"])
            && !program.definitions(file).any(|(_, symbol)| is_type(symbol));
        let is_provider = |(class, _)| program.lineage(class).has(&["Illuminate.*ServiceProvider"]);
        if is_setting || is_any_path(path, RUN_AT_BOOT) || program.definitions(file).any(is_provider) {
            links.found(file);
            links.link(boot, whole, &BOOT);
        }
        link_commands(links, file);
        if program.graph.file(file).test {
            link_test(links, file);
        }
    }
    // A test that starts `artisan` may run any command.
    if let Some(artisan) =
        program.paths.iter().find(|path| is_any_path(path, &["artisan"])).and_then(|it| links.resource(it))
    {
        links.boots(links.origin(artisan), &LOADED);
        links.request(COMMANDS, ANY_KEY, links.origin(artisan), &COMMAND);
        for (symbol, line) in unseen::drivers(program) {
            links.link(Origin { symbol, line }, artisan, &COMMAND);
        }
    }
    routes::link(links);
    blade::link(links, &names);
    container::link(links, &names);
    autoloaded::link_handovers(links);
}

fn link_commands(links: &mut Links<'_>, file: FileId) {
    let program = links.program;
    let is_command = |&(class, symbol): &(SymbolId, _)| {
        is_type(symbol) && program.lineage(class).has(&["*.Console.Command", "*.Command.Command"])
    };
    for (class, _) in program.definitions(file).filter(is_command) {
        let fields = ["signature", "name"].iter().filter_map(|field| program.member(class, field));
        let written: Vec<_> = fields.flat_map(|field| program.values(field)).collect();
        let mut names: Vec<String> =
            written.into_iter().map(|site| first_word(&Strings::exact(program).text(site))).collect();
        if names.is_empty() || program.member(class, "aliases").is_some() {
            names.push(ANY_KEY.to_owned());
        }
        for name in names {
            links.provide(COMMANDS, name, class);
        }
        links.found(file);
    }
    for call in program.calls(file).filter(|call| runs_command(program, *call)) {
        let given = program.argument(call, Argument::At(0));
        if given.and_then(|class| program.symbol(class)).is_none_or(|id| !is_type(program.symbols.get(id))) {
            for written in given.map(|site| Strings::exact(program).texts(site)).unwrap_or_default() {
                links.request(COMMANDS, first_word(&written), links.at(call.site), &COMMAND);
            }
        }
    }
}

fn runs_command(program: &Program<'_>, call: Call<'_>) -> bool {
    let on = call.receiver.and_then(|receiver| program.word(receiver)).unwrap_or_default();
    match call.name {
        "artisan" => true,
        "call" | "callSilent" | "callSilently" | "queue" if on.ends_with("Artisan") => true,
        "call" | "callSilent" | "callSilently" => on == "$this" && !program.is_test(call.site),
        "command" => on.to_lowercase().ends_with("schedule"),
        _ => false,
    }
}

fn first_word(command: &str) -> String {
    command.split_whitespace().next().unwrap_or_default().to_owned()
}

fn link_test(links: &mut Links<'_>, file: FileId) {
    let program = links.program;
    // Pest gives its test case to whole folders.
    let is_pest = program.definitions(file).all(|(_, symbol)| !is_type(symbol));
    if is_pest && program.mentions(file, |name| matches!(name, "it" | "test")) {
        links.boots(links.origin(program.file_symbol(file)), &TEST);
    }
    for call in program.calls(file).filter(|call| is_on_test(program, *call)) {
        match call.name {
            name if is_any_name(name, REQUESTS) => {
                links.visit(
                    call.site,
                    method_in(name.trim_end_matches("Json")),
                    program.argument(call, Argument::At(0)),
                );
            }
            "call" | "json" if call.items.len() > 1 => {
                links.visit(call.site, None, program.argument(call, Argument::At(1)));
            }
            "followingRedirects" | "followRedirects" | "browse" | "visit" => links.visit(call.site, None, None),
            _ => {}
        }
    }
}

/// Whether a call is made on the test case, as in `$this->actingAs($user)->get(..)`, and not on a response.
fn is_on_test(program: &Program<'_>, call: Call<'_>) -> bool {
    let mut receiver = call.receiver;
    while let Some(earlier) = receiver.and_then(|receiver| program.call(receiver)) {
        if is_any_name(earlier.name, REQUESTS) || earlier.name.starts_with("assert") {
            return false;
        }
        receiver = earlier.receiver;
    }
    // A helper may keep the test case, or what `actingAs` returns, in a variable.
    let is_url = || {
        program.argument(call, Argument::At(0)).is_some_and(|url| Strings::exact(program).text(url).starts_with('/'))
    };
    receiver.is_none_or(|first| program.word(first) == Some("$this") || is_url())
}
