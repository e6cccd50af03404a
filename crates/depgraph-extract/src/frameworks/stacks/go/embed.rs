//! `//go:embed`, which compiles files into the variable below it. They may be templates, which call methods by name.

use depgraph_core::LinkRule;

use crate::frameworks::description::Framework;
use crate::frameworks::keys::is_any_name;
use crate::frameworks::links::{Links, Origin};
use crate::frameworks::stacks::injection::Resources;
use crate::path;

const EMBEDDED: LinkRule = LinkRule::runs("go:embed");

pub(super) static FRAMEWORK: Framework = Framework { packages: &["embed"], link, ..Framework::of("go") };

fn link(links: &mut Links<'_>) {
    let (program, resources) = (links.program, Resources::new(links));
    for import in program.graph.external().iter().filter(|import| &*import.name == "embed") {
        let (file, folder) = (import.file, path::parent(program.path(import.file)));
        let text = program.sources.read_text(program.path(file)).unwrap_or_default();
        let directives = text
            .lines()
            .zip(1..)
            .filter_map(|(code, line)| Some((code.trim_start().strip_prefix("//go:embed ")?, line)));
        // The other wildcards, and quoted names, are left to have unknown readers.
        for (patterns, line) in directives.filter(|(patterns, _)| !patterns.contains(['?', '[', '"', '`'])) {
            let Some((symbol, _)) =
                program.definitions(file).filter(|(_, it)| it.line > line).min_by_key(|(_, it)| it.line)
            else {
                continue;
            };
            let patterns = patterns.replace("all:", "");
            for embedded in program.paths.iter().filter(|path| program.graph.find(path).is_none()) {
                let mut around = path::within(folder, embedded).into_iter().flat_map(path::ancestors);
                if !around.any(|own| is_any_name(own, &patterns)) {
                    continue;
                }
                let is_template = program.sources.read_text(embedded).is_ok_and(|text| text.contains("{{"));
                let read =
                    if is_template { resources.template(links, embedded) } else { resources.data(links, embedded) };
                if let Some(resource) = read {
                    links.link(Origin { symbol, line }, resource, &EMBEDDED);
                    // The package does not compile without it.
                    links.link(Origin { symbol: program.file_symbol(file), line }, resource, &EMBEDDED);
                }
            }
        }
    }
}
