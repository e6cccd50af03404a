//! What Rails loads when it starts, and what it runs only on demand: tasks, seeds and generators.

use depgraph_core::{FileId, LinkRule, SymbolId};

use super::views::{link_code, words};
use crate::frameworks::keys::is_any_path;
use crate::frameworks::links::{Links, Origin, Space};
use crate::frameworks::stacks::autoloaded::Names;
use crate::path;

/// Code that a test runs only if it asks for that kind, by one of [`ON_DEMAND`]'s words.
pub(super) const TOOLS: Space = "rails tool";
/// The files of each kind, and the words with which a test may run them.
pub(super) const ON_DEMAND: [(&[&str], &str); 3] = [
    (&["Rakefile", "*.rake"], "Rake load_tasks"),
    (&["db/seeds.rb", "db/seeds/*.rb"], "load_seed"),
    (&["lib/generators/*.rb"], "Generators run_generator"),
];

const BOOT: LinkRule = LinkRule::exposes("rails boot");
const LOADED: LinkRule = LinkRule::runs("rails boot");
const SETTING: LinkRule = LinkRule::exposes("class in a setting");

const SCHEMAS: &[&str] = &["db/*schema.rb", "db/*structure.sql"];
const MIGRATIONS: &[&str] = &["db/*migrate/*.rb"];
const TRANSLATIONS: &[&str] = &["config/locales/*.yml"];

pub(super) fn link(links: &mut Links<'_>, names: &Names<'_>) {
    let program = links.program;
    let homes =
        links.files().filter(|&file| is_any_path(program.path(file), &["config/application.rb", "config/routes.rb"]));
    let Some(home) = homes.min_by_key(|&file| program.path(file).matches('/').count()) else { return };
    let boot = links.boot(home);
    for class in super::classes_in(links, &["*.rb"]) {
        if super::descends_from(program, class, &["Rails.Railtie", "Rails.Engine", "Rails.Application"]) {
            links.link(boot, class, &BOOT);
            links.explain_bases(class);
        }
    }
    // A test database is made from the schema if there is one. Rails then only looks which migrations there are.
    let has_schema = program.paths.iter().any(|path| is_any_path(path, SCHEMAS));
    for path in program.paths {
        let source = program.graph.find(path).filter(|&file| program.ecosystem(file) == "ruby");
        let tool = ON_DEMAND.iter().find(|(places, _)| is_any_path(path, places));
        if let Some((file, (_, words))) = source.zip(tool) {
            links.found(file);
            program.symbols.in_file(file).for_each(|id| links.provide(TOOLS, *words, id));
        } else if let Some(file) = source.filter(|_| is_loaded_at_boot(path)) {
            links.found(file);
            let rule = if has_schema && is_any_path(path, MIGRATIONS) { &LOADED } else { &BOOT };
            links.link(boot, program.file_symbol(file), rule);
            link_named_files(links, file);
            if is_any_path(path, &["config/environment.rb", "config/application.rb"]) {
                links.boots(links.origin(program.file_symbol(file)), &LOADED);
            }
        } else if is_any_path(path, &["config/*.yml", "config/*.yml.example", "db/*structure.sql"])
            && let Some(settings) = links.resource(path)
        {
            links.link(boot, settings, &LOADED);
            if !is_any_path(path, TRANSLATIONS) {
                link_settings(links, names, path, settings);
            }
        }
    }
}

/// An initializer may load files by a glob, or look for one name in several folders.
fn link_named_files(links: &mut Links<'_>, initializer: FileId) {
    let (program, facts) = (links.program, links.program.facts(initializer));
    for literal in facts.literals.iter().filter(|literal| path::extension(facts.name(literal.word)) == Some("rb")) {
        let pattern = facts.name(literal.word).trim_start_matches(['.', '/']).replace("**/", "");
        let from = Origin {
            symbol: program.owner_at(initializer, literal.at),
            line: program.line_at(initializer, literal.at),
        };
        for file in
            links.files().filter(|&file| !pattern.starts_with('*') && is_any_path(program.path(file), &[&pattern]))
        {
            if !program.graph.file(file).test {
                links.found(file);
                links.link(from, program.file_symbol(file), &BOOT);
            }
        }
    }
}

/// `lib/config/parser.rb` and `app/models/db/table.rb` are ordinary code.
fn is_loaded_at_boot(path: &str) -> bool {
    let is_own_place =
        is_any_path(path, &["config/*.rb", "config.ru"]) || is_any_path(path, SCHEMAS) || is_any_path(path, MIGRATIONS);
    let outermost = path.split('/').find(|folder| matches!(*folder, "app" | "lib" | "config" | "db"));
    is_own_place && !matches!(outermost, Some("app" | "lib"))
}

/// A schedule or a queue's settings name classes, and ERB in them runs code.
pub(super) fn link_settings(links: &mut Links<'_>, names: &Names<'_>, path: &str, settings: SymbolId) {
    let text = links.program.sources.read_text(path).unwrap_or_default();
    let mut in_code = false;
    for (written, line) in text.lines().zip(1..) {
        let from = Origin { symbol: settings, line };
        in_code |= written.contains("<%");
        if in_code {
            link_code(links, names, from, written);
        } else if !written.trim_start().starts_with('#') {
            let classes = words(written).filter(|word| word.starts_with(char::is_uppercase));
            classes.flat_map(|name| names.definitions(name)).for_each(|&class| links.link(from, class, &SETTING));
        }
        in_code &= written.rfind("%>") <= written.rfind("<%");
    }
}
