//! The files of an application that are neither code nor views: launchers, static pages and other templates.

use depgraph_core::{LinkRule, SymbolId};

use super::boot::{ON_DEMAND, TOOLS, link_settings};
use crate::frameworks::keys::{ANY_KEY, is_any_name, is_any_path};
use crate::frameworks::links::{EVERY_REQUEST, Links, Origin};
use crate::frameworks::stacks::autoloaded::Names;
use crate::{path, unseen};

const STARTED: LinkRule = LinkRule::runs("rails command");
const RENDERED: LinkRule = LinkRule::runs("erb template");

/// What the server sends as it is, and so names no code.
const STATIC_KINDS: &str = "html htm txt xml json webmanifest example";

pub(super) fn link(links: &mut Links<'_>, names: &Names<'_>) {
    let program = links.program;
    let drivers = unseen::drivers(program);
    // Only code that names ERB, or a library around it, can run a template that is no view.
    let evaluators: Vec<SymbolId> = (links.files())
        .filter(|&file| program.mentions(file, |name| is_any_name(name, "ERB Erubi Erubis Tilt")))
        .map(|file| program.file_symbol(file))
        .collect();
    for path in program.paths.iter().filter(|path| program.graph.find(path).is_none()) {
        let extension = path::extension(path).unwrap_or_default();
        if is_any_path(path, &["lib/generators/*"]) {
            let (_, generators) = ON_DEMAND[2];
            if let Some(template) = links.resource(path) {
                links.provide(TOOLS, generators, template);
            }
        } else if path.starts_with("public/") && is_any_name(extension, STATIC_KINDS) {
            if let Some(page) = links.resource(path) {
                links.provide(EVERY_REQUEST, "", page);
            }
        } else if is_launcher(links, path)
            && let Some(launcher) = links.resource(path)
        {
            links.boots(links.origin(launcher), &STARTED);
            links.request(TOOLS, ANY_KEY, links.origin(launcher), &STARTED);
            let text = program.sources.read_text(path).unwrap_or_default();
            for (code, line) in text.lines().zip(1..) {
                super::views::link_code(links, names, Origin { symbol: launcher, line }, code);
            }
            for &(symbol, line) in &drivers {
                links.link(Origin { symbol, line }, launcher, &STARTED);
            }
        } else if extension == "erb"
            && !path.contains("app/views/")
            && !evaluators.is_empty()
            && let Some(template) = links.resource(path)
        {
            for &file in &evaluators {
                links.link(links.origin(file), template, &RENDERED);
            }
            link_settings(links, names, path, template);
        }
    }
}

/// Whether it is a script in `bin` that starts Rails or Rake.
fn is_launcher(links: &Links<'_>, path: &str) -> bool {
    let starts_rails = |text: String| text.contains("config/environment");
    is_any_path(path, &["bin/rails", "bin/rake"])
        || (is_any_path(path, &["bin/*"]) && links.program.sources.read_text(path).is_ok_and(starts_rails))
}
