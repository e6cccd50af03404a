//! Views: what renders each, and what each names.

use std::collections::BTreeSet;

use depgraph_core::{FileId, LinkRule, SymbolId, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::controllers::Controllers;
use crate::facts::sketch::Form;
use crate::frameworks::keys::{is_any_name, is_any_path, may_be_equal};
use crate::frameworks::links::{Links, Origin, ROUTE_NAME};
use crate::frameworks::program::{Argument, HOLE, Strings};
use crate::frameworks::stacks::autoloaded::{Names, singulars};
use crate::frameworks::stacks::scripts::Scripts;
use crate::frameworks::templates::{self, Syntax, Tag, Token};
use crate::path;
use crate::text::is_word_byte;

const RENDERED: LinkRule = LinkRule::runs("rails view");
const BY_LIBRARY: LinkRule = LinkRule::runs("view that a library may render");
const HELPERS: LinkRule = LinkRule::runs("view helper");
const NAMED_ROUTE: LinkRule = LinkRule::registers("route name");

const ERB: Syntax = Syntax { code: &[("<%", "%>")], comments: &[("<%#", "%>"), ("<%%", "")], is_line_bound: false };
/// In these any line may be code.
const OTHER_HANDLERS: &str = "haml slim jbuilder builder rabl rsb ruby arb prawn axlsx";
/// The arguments of `render` that name a view.
const VIEW_OPTIONS: [&str; 6] = ["partial", "template", "action", "layout", "spacer_template", "template_name"];

#[derive(Clone, Copy)]
struct View<'p> {
    /// Below `app/views`.
    folder: &'p str,
    /// With no extensions, and no underscore of a partial.
    name: &'p str,
    is_partial: bool,
    symbol: SymbolId,
}

/// The folders in which a name with no slash is looked for. `None` is any.
type Folders<'f> = Option<&'f BTreeSet<&'f str>>;

struct Views<'p> {
    all: Vec<View<'p>>,
    rendered: FxHashSet<SymbolId>,
    /// For each controller or mailer, and each module and base of one, the folders of all that share its code.
    folders: FxHashMap<SymbolId, BTreeSet<&'p str>>,
}

pub(super) fn link<'p>(links: &mut Links<'p>, names: &Names<'_>, controllers: &Controllers, scripts: &Scripts<'_>) {
    let program = links.program;
    let mut views = Views { all: Vec::new(), rendered: FxHashSet::default(), folders: FxHashMap::default() };
    let mut code = Vec::new();
    for path in program.paths {
        if let Some((view, tags)) = read(links, path) {
            views.all.push(view);
            code.push(tags);
        }
    }
    let known: BTreeSet<&'p str> = views.all.iter().map(|view| view.folder).collect();
    let own: FxHashMap<SymbolId, &'p str> =
        controllers.with_views().filter_map(|(folder, class)| Some((class, *known.get(folder)?))).collect();
    for (_, class) in controllers.with_views() {
        let lineage = program.lineage(class);
        let searched: Vec<&str> = lineage.classes.iter().filter_map(|ancestor| own.get(ancestor).copied()).collect();
        for &ancestor in &lineage.classes {
            views.folders.entry(ancestor).or_default().extend(&searched);
        }
        views.link_actions(links, class, &searched);
    }
    for file in links.files() {
        views.link_renders(links, file);
    }
    let helpers = helper_modules(links);
    for (position, tags) in code.iter().enumerate() {
        let (View { symbol, folder, .. }, whole) = (views.all[position], links.origin(views.all[position].symbol));
        let owner = own.iter().find(|&(_, &own)| own == folder).and_then(|(class, _)| views.folders.get(class));
        let folders = owner.cloned();
        if let Some(hub) = helpers {
            links.link(whole, hub, &HELPERS);
        }
        for tag in tags {
            views.link_tag(links, names, symbol, tag, folders.as_ref());
            super::assets::link_tag(links, scripts, symbol, tag);
        }
    }
    // Gems such as Devise and Kaminari render views that no code of the project names.
    for view in views.all.iter().filter(|view| !views.rendered.contains(&view.symbol)) {
        let boot = links.boot(links.symbol(view.symbol).file);
        links.link(boot, view.symbol, &BY_LIBRARY);
    }
}

fn read<'p>(links: &mut Links<'_>, path: &'p str) -> Option<(View<'p>, Vec<Tag>)> {
    let (above, below) = path.split_once("app/views/").filter(|(above, _)| above.is_empty() || above.ends_with('/'))?;
    let is_sample = depgraph_core::is_sample(above);
    let (symbol, tags) = match path::extension(path).filter(|_| !is_sample)? {
        "erb" => templates::read(links, path, &ERB)?,
        handler if is_any_name(handler, OTHER_HANDLERS) => {
            let text = links.program.sources.read_text(path).ok()?;
            let lines = text.lines().zip(1..).map(|(code, line)| Tag { line, code: code.to_owned() });
            (links.resource(path)?, lines.collect())
        }
        _ => return None,
    };
    let stem = path::name(below).split('.').next().unwrap_or_default();
    let name = stem.strip_prefix('_').unwrap_or(stem);
    Some((View { folder: path::parent(below), name, is_partial: name != stem, symbol }, tags))
}

/// The node through which every view has every helper module.
fn helper_modules(links: &mut Links<'_>) -> Option<SymbolId> {
    let program = links.program;
    let files: Vec<FileId> =
        links.files().filter(|&file| is_any_path(program.path(file), &["app/helpers/*.rb"])).collect();
    let hub = links.hub("view helpers", *files.first()?);
    links.shortcuts.insert(hub.symbol);
    for file in files {
        links.found(file);
        for (module, _) in program
            .definitions(file)
            .filter(|(_, symbol)| symbol.kind == SymbolKind::Module || symbol.name.ends_with("Helper"))
        {
            links.link(hub, module, &HELPERS);
        }
    }
    Some(hub.symbol)
}

impl<'p> Views<'p> {
    fn render(&mut self, links: &mut Links<'_>, from: Origin, fits: impl Fn(&View<'p>) -> bool) {
        for view in self.all.iter().filter(|view| fits(view)) {
            self.rendered.insert(view.symbol);
            links.link(from, view.symbol, &RENDERED);
        }
    }

    /// An action renders the view of its name, and needs no method for that. Any may have any layout.
    fn link_actions(&mut self, links: &mut Links<'_>, class: SymbolId, searched: &[&str]) {
        let program = links.program;
        let actions = self.all.iter().filter(|view| !view.is_partial && searched.contains(&view.folder));
        for View { name, symbol, .. } in actions.copied().collect::<Vec<_>>() {
            let from = links.origin(program.member(class, name).unwrap_or(class));
            self.render(links, from, |view| view.symbol == symbol);
        }
        if program
            .lineage(class)
            .classes
            .iter()
            .skip(1)
            .all(|&base| program.symbols.get(base).kind != SymbolKind::Class)
        {
            self.render(links, links.origin(class), |view| !view.is_partial && view.folder.starts_with("layouts"));
        }
    }

    fn link_key(&mut self, links: &mut Links<'_>, from: Origin, key: &str, folders: Folders<'_>) {
        let key = key.trim_start_matches('/');
        let (folder, name) = key.rsplit_once('/').map_or((None, key), |(folder, name)| (Some(folder), name));
        let name = name.split('.').next().unwrap_or(name).trim_start_matches('_');
        let is_searched = |own: &str| match folder {
            Some(folder) => may_be_equal(folder, own) || (name.contains(HOLE) && own.starts_with(folder)),
            // What is computed may have a folder in it.
            None => name.starts_with(HOLE) || folders.is_none_or(|folders| folders.contains(own)),
        };
        self.render(links, from, |view| may_be_equal(name, view.name) && is_searched(view.folder));
    }

    /// A record renders the partial of its kind. Any other value is a string that some code holds, and is linked there.
    fn link_computed(&mut self, links: &mut Links<'_>, from: Origin, folders: Folders<'_>) {
        let is_of_record = |view: &View<'_>| {
            let kinds = singulars(path::name(view.folder));
            view.is_partial && kinds.iter().any(|kind| kind == view.name)
        };
        let is_own = |view: &View<'_>| folders.is_some_and(|folders| folders.contains(view.folder));
        self.render(links, from, |view| is_of_record(view) || is_own(view));
    }

    fn link_renders(&mut self, links: &mut Links<'_>, file: FileId) {
        let (program, facts) = (links.program, links.program.facts(file));
        let folders_at = |views: &Self, owner| {
            let mut around = std::iter::successors(Some(owner), |&id| program.symbols.get(id).parent);
            around.find_map(|id| views.folders.get(&id)).cloned()
        };
        // A path may go through any number of tables and helpers before it is rendered.
        for literal in facts.literals.iter().filter(|literal| facts.name(literal.word).contains('/')) {
            let from = Origin { symbol: program.owner_at(file, literal.at), line: program.line_at(file, literal.at) };
            let (word, is_url) = (facts.name(literal.word), facts.name(literal.word).starts_with('/'));
            let is_address = (is_url && program.graph.file(file).test) || program.path(file).contains("config/routes");
            if !is_address {
                let rest = if word.ends_with(['/', '_']) { HOLE.to_string() } else { String::new() };
                self.link_key(links, from, &format!("{word}{rest}"), None);
            }
        }
        for call in program.calls(file).filter(|call| call.name.starts_with("render") || call.name == "mail") {
            let first =
                program.argument(call, Argument::At(0)).filter(|_| is_any_name(call.name, "render render_to_string"));
            let named = VIEW_OPTIONS.iter().filter_map(|&option| program.argument(call, Argument::Named(option)));
            let (from, folders) = (links.at(call.site), folders_at(self, program.owner(call.site)));
            for site in first.into_iter().chain(named) {
                if matches!(program.form(site), Form::Name("false" | "true" | "nil") | Form::Function(_)) {
                    continue;
                }
                for key in Strings::exact(program).texts(site) {
                    if key.contains(|letter| letter != HOLE) {
                        self.link_key(links, from, &key, folders.as_ref());
                    } else {
                        self.link_computed(links, from, folders.as_ref());
                    }
                }
            }
        }
    }

    fn link_tag(&mut self, links: &mut Links<'_>, names: &Names<'_>, view: SymbolId, tag: &Tag, folders: Folders<'_>) {
        // Also the words in strings and symbols, which are interpolated or sent.
        for (code, line) in tag.code.lines().zip(tag.line..) {
            link_code(links, names, Origin { symbol: view, line }, code);
        }
        let (from, tokens) = (Origin { symbol: view, line: tag.line }, tag.tokens());
        for (position, &token) in tokens.iter().enumerate() {
            let mut before = tokens[..position].iter().rev().filter(|token| !matches!(token, Token::Mark(_)));
            let is_view =
                matches!(before.next(), Some(Token::Word(word)) if *word == "render" || VIEW_OPTIONS.contains(word));
            match token {
                Token::Text(text) if is_view || text.contains('/') => {
                    let is_start = text.contains("#{") || tokens.get(position + 1) == Some(&Token::Mark('+'));
                    let start = text.split("#{").next().unwrap_or(text);
                    let key = if is_start { format!("{start}{HOLE}") } else { text.to_owned() };
                    if is_view || start.contains('/') {
                        self.link_key(links, from, &key, folders);
                    }
                }
                Token::Word(word)
                    if is_view && !VIEW_OPTIONS.contains(&word) && !matches!(word, "false" | "true" | "nil") =>
                {
                    self.link_key(links, from, word, folders);
                    self.link_computed(links, from, folders);
                }
                _ => {}
            }
        }
    }
}

/// Links to all that the words in some Ruby code may call.
pub(super) fn link_code(links: &mut Links<'_>, names: &Names<'_>, from: Origin, code: &str) {
    words(code).for_each(|word| link_name(links, names, from, word));
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_ascii() && !is_word_byte(letter as u8)).filter(|word| !word.is_empty())
}

fn link_name(links: &mut Links<'_>, names: &Names<'_>, from: Origin, word: &str) {
    for ending in ["", "?", "!", "="] {
        names.link_word(links, from, &format!("{word}{ending}"));
    }
    if let Some(route) = word.strip_suffix("_path").or(word.strip_suffix("_url")) {
        links.request(ROUTE_NAME, route, from, &NAMED_ROUTE);
    }
}
