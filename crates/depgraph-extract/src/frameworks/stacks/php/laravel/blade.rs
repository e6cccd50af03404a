//! Views and components: who names each, and what each names.

use std::collections::BTreeMap;

use depgraph_core::{FileId, LinkRule, SymbolId};
use rustc_hash::FxHashSet;

use crate::facts::sketch::Form;
use crate::frameworks::keys::{is_any_name, is_any_path, may_be_equal};
use crate::frameworks::links::{Links, Origin, ROUTE_NAME};
use crate::frameworks::program::{Argument, HOLE, Strings, is_type};
use crate::frameworks::stacks::autoloaded::{Names, folded};
use crate::frameworks::stacks::scripts::Scripts;
use crate::frameworks::templates::{Tag, Token};

const RENDERED: LinkRule = LinkRule::runs("blade view");
const BY_LIBRARY: LinkRule = LinkRule::runs("view that a library may render");
const COMPONENT: LinkRule = LinkRule::exposes("blade component");
const NAMED_ROUTE: LinkRule = LinkRule::registers("route name");

/// The functions, methods and directives whose first argument names a view.
const RENDERERS: &str = "view markdown include includeIf extends each component";
/// What Laravel and its packages render by themselves.
const OF_LIBRARIES: &str = "errors.* vendor.*";

struct Views {
    /// By names such as `mail.welcome`.
    by_name: BTreeMap<String, Vec<SymbolId>>,
    rendered: FxHashSet<SymbolId>,
}

pub(super) fn link(links: &mut Links<'_>, names: &Names<'_>) {
    let program = links.program;
    let mut views = Views { by_name: BTreeMap::new(), rendered: FxHashSet::default() };
    let (templates, code): (Vec<FileId>, Vec<FileId>) =
        links.files().partition(|&file| view_name(program.path(file)).is_some());
    for &file in &templates {
        let path = program.path(file);
        links.found(file);
        views.by_name.entry(view_name(path).unwrap_or_default()).or_default().extend(links.resource(path));
    }
    for file in code {
        views.link_code(links, file);
        views.link_directives(links, names, file);
    }
    let scripts = Scripts::new(program);
    for file in templates {
        scripts.link_page(links, program.file_symbol(file), program.source(file));
        views.link_template(links, names, file);
    }
    for (name, &view) in views.by_name.iter().flat_map(|(name, all)| all.iter().map(move |view| (name, view))) {
        if is_any_name(name, OF_LIBRARIES) || !views.rendered.contains(&view) {
            let boot = links.boot(links.symbol(view).file);
            links.link(boot, view, &BY_LIBRARY);
        }
    }
}

fn view_name(path: &str) -> Option<String> {
    let (_, below) = path.split_once("resources/views/")?;
    Some(below.strip_suffix(".blade.php").or(below.strip_suffix(".php"))?.replace('/', "."))
}

impl Views {
    fn render(&mut self, links: &mut Links<'_>, from: Origin, key: &str) {
        // What stands before `::` is the namespace that a provider gave to a folder of views.
        let key = key.rsplit("::").next().unwrap_or(key).replace('/', ".");
        let start = key.split(HOLE).next().unwrap_or_default();
        let near = self.by_name.range(start.to_owned()..).take_while(|(name, _)| name.starts_with(start));
        for &view in near.filter(|(name, _)| may_be_equal(&key, name)).flat_map(|(_, all)| all) {
            self.rendered.insert(view);
            links.link(from, view, &RENDERED);
        }
    }

    /// A name may go through any number of settings and helpers before it is rendered, so every string counts.
    fn link_code(&mut self, links: &mut Links<'_>, file: FileId) {
        let (program, facts) = (links.program, links.program.facts(file));
        for literal in facts.literals.iter().filter(|literal| !literal.in_prose) {
            let from = Origin { symbol: program.owner_at(file, literal.at), line: program.line_at(file, literal.at) };
            self.render(links, from, facts.name(literal.word));
        }
        for call in program.calls(file).filter(|call| is_any_name(call.name, RENDERERS) || call.name == "make") {
            let Some(name) =
                program.argument(call, Argument::At(0)).filter(|&it| !matches!(program.form(it), Form::Text(_)))
            else {
                continue;
            };
            let is_certain = call.name == "view" && call.receiver.is_none();
            for key in Strings::exact(program).texts(name) {
                if is_certain || key.contains(char::is_alphabetic) {
                    self.render(links, links.at(call.site), &key);
                }
            }
        }
        // A component of Livewire needs no `render`.
        if let Some((_, below)) = program.path(file).trim_end_matches(".php").split_once("Livewire/") {
            let own = folded(&format!("livewire.{}", below.replace('/', ".")));
            if let Some(name) = self.by_name.keys().find(|name| folded(name) == own).cloned() {
                for (class, _) in program.definitions(file).filter(|(_, symbol)| is_type(symbol)) {
                    self.render(links, links.origin(class), &name);
                }
            }
        }
    }

    /// A directive of the project's own gives its code as a string.
    fn link_directives(&mut self, links: &mut Links<'_>, names: &Names<'_>, file: FileId) {
        let program = links.program;
        for call in program.calls(file).filter(|call| call.name == "directive") {
            let Some(compiler) = program.argument(call, Argument::At(1)) else { continue };
            let code = program.span(compiler).of(program.source(file)).replace(['\'', '"'], " ");
            let from = links.at(call.site);
            self.link_tokens(links, names, from, &Tag { line: from.line, code }.tokens());
        }
    }

    /// Code may stand in a directive, an attribute or an echo, so the whole text is searched for what looks like it.
    fn link_template(&mut self, links: &mut Links<'_>, names: &Names<'_>, file: FileId) {
        let program = links.program;
        let text = program.sources.read_text(program.path(file)).unwrap_or_default();
        for (written, line) in text.lines().zip(1..) {
            let from = Origin { symbol: program.file_symbol(file), line };
            for start in written.split('<').skip(1) {
                let tag = start.split([' ', '\t', '>', '/']).next().unwrap_or_default();
                self.link_component(links, names, from, tag);
            }
            // The quotes of an attribute may hold code, and those of PHP may hold a name.
            for text in written.split(['\'', '"']).skip(1).filter(|text| !text.is_empty() && !text.contains(' ')) {
                self.render(
                    links,
                    from,
                    &if text.ends_with(['.', '-', '_']) && text.len() > 1 {
                        format!("{text}{HOLE}")
                    } else {
                        text.to_owned()
                    },
                );
                names.link_word(links, from, text.rsplit('\\').next().unwrap_or(text));
                links.request(ROUTE_NAME, text, from, &NAMED_ROUTE);
                if written.contains("@livewire") {
                    self.link_component(links, names, from, &format!("livewire:{text}"));
                }
            }
            let tag = Tag { line, code: written.replace(['\'', '"'], " ") };
            self.link_tokens(links, names, from, &tag.tokens());
        }
    }

    fn link_tokens(&mut self, links: &mut Links<'_>, names: &Names<'_>, from: Origin, tokens: &[Token<'_>]) {
        use Token::{Mark, Word};
        for (position, &token) in tokens.iter().enumerate() {
            let Word(word) = token else { continue };
            let (before, after) = (&tokens[..position], &tokens[position + 1..]);
            let is_member = matches!(before, [.., Mark('-'), Mark('>')] | [.., Mark(':'), Mark(':')]);
            let is_named = matches!(before, [.., Mark('\\' | '$') | Word("new" | "instanceof")]);
            if is_member || is_named || matches!(after, [Mark('('), ..] | [Mark(':'), Mark(':'), ..]) {
                names.link_word(links, from, word);
            }
            if matches!(after, [Mark('('), Mark('$'), ..])
                && matches!(before, [.., Mark('@')])
                && is_any_name(word, RENDERERS)
            {
                self.render(links, from, &HOLE.to_string());
            }
        }
    }

    /// `<x-forms.input>` is a class, or else a view below `components`.
    fn link_component(&mut self, links: &mut Links<'_>, names: &Names<'_>, from: Origin, tag: &str) {
        let Some(name) = tag.strip_prefix("x-").or(tag.strip_prefix("livewire:")) else { return };
        let name =
            if name == "dynamic-component" { &HOLE.to_string() } else { name.rsplit("::").next().unwrap_or(name) };
        let last = name.rsplit('.').next().unwrap_or(name);
        for ending in [String::new(), ".index".to_owned(), format!(".{last}")] {
            self.render(links, from, &format!("{HOLE}components.{name}{ending}"));
        }
        self.render(links, from, &format!("livewire.{name}"));
        let program = links.program;
        for &class in names.types(name) {
            let file = program.symbols.get(class).file;
            if is_any_path(program.path(file), &["Components/*.php", "Livewire/*.php"]) {
                links.found(file);
                links.link(from, class, &COMPONENT);
            }
        }
    }
}
