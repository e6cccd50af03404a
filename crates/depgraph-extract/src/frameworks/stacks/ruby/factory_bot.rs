//! `FactoryBot`: a factory is asked for by its name, and makes the class of that name.

use depgraph_core::{FileId, LinkRule};

use crate::frameworks::description::Framework;
use crate::frameworks::keys::{ANY_KEY, is_any_name, is_any_path};
use crate::frameworks::links::{Links, Origin, Space};
use crate::frameworks::program::{Argument, Strings};
use crate::frameworks::stacks::autoloaded::Names;

/// Factories, traits and sequences by their names. Each is its file.
const FACTORIES: Space = "factory";
const BUILT: LinkRule = LinkRule::runs("factory");
const MODEL: LinkRule = LinkRule::runs("class of a factory");

const FILES: &[&str] = &["spec/factories/*.rb", "test/factories/*.rb", "spec/factories.rb", "test/factories.rb"];
const STRATEGIES: &str = "create build build_stubbed attributes_for generate create_list build_list build_stubbed_list \
    attributes_for_list generate_list create_pair build_pair build_stubbed_pair";

pub(super) static FRAMEWORK: Framework = Framework { files: FILES, link, ..Framework::of("ruby") };

fn link(links: &mut Links<'_>) {
    let (program, names) = (links.program, Names::new(links.program, "ruby"));
    for file in links.files() {
        if is_any_path(program.path(file), FILES) && program.mentions(file, |name| name == "FactoryBot") {
            define(links, &names, file);
        } else if program.graph.file(file).test || program.mentions(file, |name| name == "FactoryBot") {
            request(links, file);
        }
    }
}

fn define(links: &mut Links<'_>, names: &Names<'_>, file: FileId) {
    let (program, whole) = (links.program, links.program.file_symbol(file));
    links.found(file);
    for call in program.calls(file).filter(|call| matches!(call.name, "factory" | "trait" | "sequence")) {
        let texts = |which| program.argument(call, which).map(|site| Strings::exact(program).texts(site));
        let own = texts(Argument::At(0)).unwrap_or_default();
        for name in own.iter().chain(&texts(Argument::Named("aliases")).unwrap_or_default()) {
            links.provide(FACTORIES, name, whole);
        }
        let classes = texts(Argument::Named("class")).unwrap_or(own);
        for &class in classes.iter().filter(|_| call.name == "factory").flat_map(|name| names.types(name)) {
            links.link(links.at(call.site), class, &MODEL);
        }
    }
    // An association, a parent or a trait of another file is any bare word or symbol.
    for word in program.facts(file).names.iter() {
        links.request(FACTORIES, word, Origin { symbol: whole, line: 1 }, &BUILT);
    }
}

fn request(links: &mut Links<'_>, file: FileId) {
    let program = links.program;
    for call in program.calls(file).filter(|call| is_any_name(call.name, STRATEGIES) || call.name == "lint") {
        if call.receiver.is_none_or(|receiver| program.word(receiver) == Some("FactoryBot")) {
            let positional = call.items.iter().filter(|item| item.key == 0).map(|item| call.site.with(item.value));
            // What follows the factory's name may be traits.
            let traits = positional.skip(1).filter_map(|site| program.word(site).map(str::to_owned));
            let factories = match program.argument(call, Argument::At(0)) {
                Some(name) => Strings::exact(program).texts(name),
                None => vec![ANY_KEY.to_owned()],
            };
            for key in factories.into_iter().chain(traits) {
                links.request(FACTORIES, key, links.at(call.site), &BUILT);
            }
        }
    }
}
