//! The templates of Django and Jinja: who names each, and what each names.

use std::collections::BTreeMap;

use depgraph_core::{FileId, LinkRule, SymbolId};
use rustc_hash::FxHashMap;

use crate::facts::sketch::Form;
use crate::frameworks::description::Framework;
use crate::frameworks::keys::{is_any_name, may_be_equal};
use crate::frameworks::links::{Links, Origin, ROUTE_NAME, Space};
use crate::frameworks::program::{Argument, HOLE, Program, Strings, is_type};
use crate::frameworks::templates::{self, Syntax, Tag, Token};
use crate::path;

/// Tags, filters, tests and global functions, by the name that a template uses.
pub(super) const HELPER: Space = "template helper";

const RENDERED: LinkRule = LinkRule::runs("template");
const BY_LIBRARY: LinkRule = LinkRule::runs("template that a library may render");
const SCRIPT: LinkRule = LinkRule::runs("static file");
const USED_HELPER: LinkRule = LinkRule::runs("template helper");
const USED_MEMBER: LinkRule = LinkRule::runs("template variable");
const NAMED_ROUTE: LinkRule = LinkRule::registers("route name");

const DJANGO: Syntax = Syntax {
    code: &[("{%", "%}"), ("{{", "}}")],
    comments: &[("{% comment", "endcomment %}"), ("{% verbatim", "endverbatim"), ("{#", "#}")],
    is_line_bound: true,
};
const JINJA: Syntax = Syntax { comments: &[("{% raw", "endraw"), ("{#", "#}")], is_line_bound: false, ..DJANGO };

/// The functions that fail if the one template that they are given does not exist.
const RENDERERS: &[&str] = &["render", "render_to_string", "render_template", "get_template", "TemplateResponse"];
const EXTENSIONS: &str = "html htm txt xml json js jinja jinja2 j2 md eml email subject csv tex ics yaml yml";
/// The names that the frameworks and their usual companions render by themselves.
const OF_LIBRARIES: &str =
    "admin/* registration/* django/* rest_framework/* flatpages/* 400.html 403* 404.html 500.html";
/// What Django's generic views put after the name of their model.
const GENERIC_VIEWS: &[(&str, &str)] = &[
    ("django.*.ListView", "_list"),
    ("django.*.DetailView", "_detail"),
    ("django.*.CreateView", "_form"),
    ("django.*.UpdateView", "_form"),
    ("django.*.DeleteView", "_confirm_delete"),
    ("django.*ArchiveView", "_archive\0"),
];

pub(super) static FRAMEWORK: Framework = Framework { packages: super::WEB_PACKAGES, link, ..Framework::of("python") };

/// The paths of the templates, by each name that they may have.
struct Names<'p>(BTreeMap<&'p str, Vec<&'p str>>);

impl<'p> Names<'p> {
    fn new(paths: &'p [String]) -> Self {
        let mut names: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for path in paths.iter().filter(|path| path::extension(path) != Some("py")) {
            let tails = std::iter::successors(Some(path.as_str()), |tail| Some(tail.split_once('/')?.1));
            for name in tails.filter_map(|tail| tail.strip_prefix("templates/").or(tail.strip_prefix("jinja2/"))) {
                names.entry(name).or_default().push(path);
            }
        }
        Self(names)
    }

    fn fitting(&self, key: &str) -> Vec<&'p str> {
        if !key.contains(HOLE) {
            return self.0.get(key).cloned().unwrap_or_default();
        }
        self.0.iter().filter(|(name, _)| may_be_equal(key, name)).flat_map(|(_, paths)| paths).copied().collect()
    }
}

struct Reader<'p> {
    names: Names<'p>,
    syntax: &'static Syntax,
    members: FxHashMap<&'p str, SymbolId>,
    scripts: FxHashMap<&'p str, Vec<SymbolId>>,
    /// `None` for one that does not parse.
    read: FxHashMap<&'p str, Option<SymbolId>>,
    pending: Vec<(Origin, String, &'static LinkRule)>,
}

fn link(links: &mut Links<'_>) {
    let (program, names) = (links.program, Names::new(links.program.paths));
    if names.0.is_empty() {
        return;
    }
    let django = program.graph.external().iter().find(|import| &*import.name == "django");
    let (syntax, members) =
        (if django.is_some() { &DJANGO } else { &JINJA }, templates::members_by_name(program, "python"));
    let mut reader =
        Reader { names, syntax, members, scripts: scripts(program), read: FxHashMap::default(), pending: Vec::new() };
    for file in links.files() {
        reader.named_in_code(links, file);
    }
    reader.run(links);
    // A framework's own apps and extensions find pages and mails that no code of the project names. Where nothing
    // boots, those stay files whose readers are unknown.
    if let Some(boot) = links.booted() {
        let is_left = |(name, paths): &(&&str, &Vec<&str>)| {
            let is_unread = !paths.iter().any(|path| reader.read.contains_key(path));
            is_any_name(name, OF_LIBRARIES) || (is_unread && is_any_name(name, "*.html *.txt"))
        };
        let left: Vec<_> = reader.names.0.iter().filter(is_left).map(|(&name, _)| name.to_owned()).collect();
        reader.pending.extend(left.into_iter().map(|name| (boot, name, &BY_LIBRARY)));
        reader.run(links);
    }
}

/// The scripts in folders of static files, by the name that a page or a form gives them.
fn scripts<'p>(program: &'p Program<'p>) -> FxHashMap<&'p str, Vec<SymbolId>> {
    let mut scripts: FxHashMap<&str, Vec<SymbolId>> = FxHashMap::default();
    for file in program.files("ecma") {
        let tails = std::iter::successors(Some(program.path(file)), |tail| Some(tail.split_once('/')?.1));
        for name in tails.filter_map(|tail| tail.strip_prefix("static/")) {
            scripts.entry(name).or_default().push(program.file_symbol(file));
        }
    }
    scripts
}

impl Reader<'_> {
    /// A name may go through any number of settings and helpers before it is rendered, so every string counts.
    fn named_in_code(&mut self, links: &mut Links<'_>, file: FileId) {
        let (program, facts) = (links.program, links.program.facts(file));
        let is_named = |word: &str| self.names.0.contains_key(word) || self.scripts.contains_key(word);
        for literal in facts.literals.iter().filter(|literal| is_named(facts.name(literal.word))) {
            let from = Origin { symbol: program.owner_at(file, literal.at), line: program.line_at(file, literal.at) };
            self.pending.push((from, facts.name(literal.word).to_owned(), &RENDERED));
        }
        for call in program.calls(file).filter(|call| RENDERERS.contains(&call.name)) {
            let position = usize::from(matches!(call.name, "render" | "TemplateResponse"));
            if let Some(name) = program.argument(call, Argument::At(position))
                && let Form::Text(text) = program.form(name)
                && !self.names.0.contains_key(text)
            {
                links.unmet(links.at(name), text, &RENDERED);
            }
        }
        let is_computed = |&site: &_| {
            matches!(program.form(site), Form::Joined(_))
                || program.call(site).is_some_and(|call| call.name == "format")
        };
        let is_whole = |&site: &_| program.parent(site).is_none_or(|it| !matches!(program.form(it), Form::Joined(_)));
        for site in program.terms(file).filter(is_computed).filter(is_whole) {
            let key = Strings::exact(program).text(site);
            let has_extension = is_any_name(path::extension(&key).unwrap_or_default(), EXTENSIONS);
            let has_name = key.contains(char::is_alphabetic) && key.contains(['/', '.']);
            if has_name && (has_extension || !key.starts_with(HOLE) || key.contains('_')) && !key.contains(' ') {
                self.pending.push((links.at(site), key, &RENDERED));
            }
        }
        for (class, _) in program.definitions(file).filter(|(_, symbol)| is_type(symbol)) {
            let lineage = program.lineage(class);
            for (_, suffix) in GENERIC_VIEWS.iter().filter(|(base, _)| lineage.has(&[base])) {
                let suffix = if program.member(class, "template_name_suffix").is_some() { "" } else { suffix };
                if program.member(class, "template_name").is_none() {
                    self.pending.push((links.origin(class), format!("{HOLE}{suffix}.html"), &RENDERED));
                }
            }
        }
    }

    fn run(&mut self, links: &mut Links<'_>) {
        while let Some((from, key, rule)) = self.pending.pop() {
            for &script in self.scripts.get(key.as_str()).into_iter().flatten() {
                links.link(from, script, &SCRIPT);
            }
            for path in self.names.fitting(&key) {
                if !self.read.contains_key(path) {
                    let template = templates::read(links, path, self.syntax);
                    self.read.insert(path, template.as_ref().map(|&(symbol, _)| symbol));
                    if let Some((symbol, tags)) = template {
                        for tag in &tags {
                            self.tag(links, symbol, tag);
                        }
                    }
                }
                if let Some(template) = self.read[path] {
                    links.link(from, template, rule);
                }
            }
        }
    }

    fn tag(&mut self, links: &mut Links<'_>, template: SymbolId, tag: &Tag) {
        let (from, tokens) = (Origin { symbol: template, line: tag.line }, tag.tokens());
        let includes =
            tokens.iter().take(2).any(|token| matches!(token, Token::Word("include" | "extends" | "import" | "from")));
        for (position, &token) in tokens.iter().enumerate() {
            match (&tokens[..position], token) {
                ([Token::Word("url")] | [.., Token::Word("url_for"), Token::Mark('(')], Token::Text(name)) => {
                    links.request(ROUTE_NAME, name, from, &NAMED_ROUTE);
                }
                ([Token::Word("include" | "extends")], Token::Text(name))
                    if tokens.len() == 2 && !name.starts_with('.') && !self.names.0.contains_key(name) =>
                {
                    links.unmet(from, name, &RENDERED);
                }
                (_, Token::Text(text)) => {
                    // `"pots/" ~ kind ~ ".html"`, or the same with `|add:`.
                    let is_start =
                        includes && matches!(tokens.get(position + 1), Some(Token::Mark('~' | '+' | '|' | '%')));
                    let start = text.split(['%', '{']).next().unwrap_or(text);
                    self.pending.push((
                        from,
                        if is_start { format!("{start}{HOLE}") } else { text.to_owned() },
                        &RENDERED,
                    ));
                    if let Some(path) = text.starts_with('.').then(|| self.beside(links, template, text)).flatten() {
                        self.pending.push((from, path, &RENDERED));
                    }
                }
                ([.., Token::Mark('.')], Token::Word(name)) => {
                    if let Some(&member) = self.members.get(name) {
                        links.link_by_name(from, member, &USED_MEMBER);
                    }
                }
                (_, Token::Word(name)) => links.request(HELPER, name, from, &USED_HELPER),
                _ => {}
            }
        }
    }

    /// The name of the template at a path that is relative to another.
    fn beside(&self, links: &Links<'_>, template: SymbolId, relative: &str) -> Option<String> {
        let wanted = path::resolve(path::parent(links.path_of(template)), relative)?;
        self.names.0.iter().find(|(_, paths)| paths.contains(&wanted.as_str())).map(|(&name, _)| name.to_owned())
    }
}
