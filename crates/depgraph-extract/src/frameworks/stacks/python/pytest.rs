//! What pytest loads by a name in a string. Fixtures that parameters ask for need no description.

use std::cell::OnceCell;

use depgraph_core::{FileId, LinkRule, Target};

use super::dotted_paths::Modules;
use crate::frameworks::description::Framework;
use crate::frameworks::links::{Links, Origin, Space};
use crate::frameworks::program::{Argument, Site, Strings};

const FIXTURES: Space = "fixture";
const FIXTURE: LinkRule = LinkRule::runs("pytest fixture");
const PLUGIN: LinkRule = LinkRule::runs("pytest plugin");

pub(super) static FRAMEWORK: Framework = Framework { packages: &["pytest"], link, ..Framework::of("python") };

fn link(links: &mut Links<'_>) {
    let (program, modules) = (links.program, OnceCell::new());
    let asks = |name: &str| matches!(name, "getfixturevalue" | "lazy_fixture");
    for file in links.files() {
        for (id, fixture) in program.definitions(file).filter(|(_, symbol)| symbol.fixture) {
            links.provide(FIXTURES, &*fixture.name, id);
        }
        let plugins = program.child(program.file_symbol(file), "pytest_plugins");
        for name in plugins.into_iter().flat_map(|list| program.values(list)).flat_map(|list| program.each(list)) {
            if let Some(plugin) =
                modules.get_or_init(|| Modules::new(program)).named(&Strings::exact(program).text(name))
            {
                let from = Origin { symbol: program.file_symbol(file), ..links.at(name) };
                links.link(from, program.file_symbol(plugin), &PLUGIN);
            }
        }
        explain_ignored_files(links, file);
        if program.mentions(file, asks) {
            for call in program.calls(file).filter(|call| asks(call.name)) {
                let names = program.argument(call, Argument::At(0)).map(|name| Strings::exact(program).texts(name));
                for name in names.unwrap_or_default() {
                    links.request(FIXTURES, name, links.at(call.site), &FIXTURE);
                }
            }
        }
    }
}

/// The files that `collect_ignore` lists are not read, unless the same list has another use.
fn explain_ignored_files(links: &mut Links<'_>, file: FileId) {
    let (program, whole) = (links.program, links.program.file_symbol(file));
    let settings = ["collect_ignore", "collect_ignore_glob"].into_iter().filter_map(|name| program.child(whole, name));
    let lists: Vec<Site> = settings.flat_map(|setting| program.values(setting)).collect();
    let is_only_for_that = |list: &&Site| {
        let mut uses =
            program.symbol(**list).into_iter().flat_map(|id| program.symbols.references_to(Target::Symbol(id)));
        uses.all(|used| {
            program.symbols.get(used.from).file == file && lists.iter().any(|&list| program.line(list) == used.line)
        })
    };
    for item in lists.iter().filter(is_only_for_that).flat_map(|&list| program.each(list)) {
        links.explained.unread_paths.insert((item.file, program.line(item)));
    }
}
