//! Rails: its routes, controllers and views, its models, what it boots, and the tests of `RSpec` and Minitest.

mod assets;
mod boot;
mod controllers;
mod files;
mod models;
mod routes;
mod testing;
mod views;

use depgraph_core::{LinkRule, SymbolId};

use crate::frameworks::description::Framework;
use crate::frameworks::keys::is_any_path;
use crate::frameworks::links::Links;
use crate::frameworks::program::{Program, Site, fits_any, is_type};
use crate::frameworks::stacks::autoloaded::{self, Names};
use crate::frameworks::stacks::scripts::Scripts;

const CALLBACK: LinkRule = LinkRule::runs("rails callback");

pub(super) static FRAMEWORK: Framework =
    Framework { files: &["config/application.rb", "config/routes.rb"], serve, link, ..Framework::of("ruby") };

/// Hanami has files of the same names.
fn is_rails(links: &Links<'_>) -> bool {
    links.files().any(|file| links.program.mentions(file, |name| name == "Rails"))
}

fn serve(links: &mut Links<'_>) {
    if is_rails(links) {
        routes::serve(links);
    }
}

fn link(links: &mut Links<'_>) {
    if !is_rails(links) {
        return;
    }
    let (names, controllers) = (Names::new(links.program, "ruby"), controllers::Controllers::new(links.program));
    boot::link(links, &names);
    files::link(links, &names);
    routes::link(links);
    controllers.link(links);
    let scripts = Scripts::new(links.program);
    assets::link(links, &scripts);
    views::link(links, &names, &controllers, &scripts);
    models::link(links, &names);
    testing::link(links, &names, &controllers);
    autoloaded::link_handovers(links);
}

/// The classes of the product in the files that `places` describe.
fn classes_in(links: &Links<'_>, places: &[&str]) -> Vec<SymbolId> {
    let program = links.program;
    let files = links.files().filter(|&file| !program.graph.file(file).test && is_any_path(program.path(file), places));
    files.flat_map(|file| program.definitions(file)).filter(|(_, symbol)| is_type(symbol)).map(|(id, _)| id).collect()
}

/// Goes by how the bases are written, since a project that reopens a class of Rails seems to define it.
fn descends_from(program: &Program<'_>, class: SymbolId, patterns: &[&str]) -> bool {
    let is_written = |base: Site| {
        let mut words: Vec<&str> = std::iter::successors(Some(base), |&site| program.qualifier(site))
            .filter_map(|site| program.word(site))
            .collect();
        words.reverse();
        fits_any(&words.join("."), patterns)
    };
    program.lineage(class).classes.iter().any(|&ancestor| program.bases(ancestor).any(is_written))
}

/// Says that Rails calls only `members` of a class. A gem's module, or a base that is not Rails', may call any.
fn call_back(links: &mut Links<'_>, class: SymbolId, members: &str) {
    let program = links.program;
    let lineage = program.lineage(class);
    let mut foreign = lineage.classes.iter().flat_map(|&ancestor| &program.symbols.get(ancestor).foreign_bases);
    let is_plain = foreign.all(|base| matches!(&**base, "Base" | "API" | "Comparable" | "Concern"));
    links.call_back(class, if is_plain { members } else { "*" }, &CALLBACK);
    links.explain_bases(class);
}
