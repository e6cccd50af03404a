//! What files that are not read as source name: templates, manifests, settings, scripts and code in other languages.
//!
//! Nothing shows when such a file is used, so what it names has an unseen caller.

use depgraph_core::{FileRole, Language, Sign, SkipReason, SymbolId, SymbolKind, Target, UnseenCaller, is_sample};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::index::{Index, bare_path, is_distinctive};
use super::manifests::Purpose;
use super::{Tree, manifests};
use crate::ecosystem::Words;
use crate::facts::words;
use crate::frameworks::Explained;
use crate::path;
use crate::text::LineCounter;

/// Files in which any word may be a name in code.
static CODE: Words = Words::new(
    "mdx marko haml slim pug jade cshtml razor jbuilder builder rabl arb jsp jspx tag aspx ascx xaml axaml fxml \
     qml scala groovy clj cljs cljc swift m mm fs vb pyx pxd coffee lua ex exs dart robot gjs gts inc thor",
);
/// Media, archives, translations, tables and saved requests, which name no code.
static DATA: Words = Words::new(
    "png jpg jpeg gif webp avif bmp tif tiff ico svg pdf woff woff2 ttf otf eot mp3 mp4 wav ogg webm zip gz bz2 xz tar \
     jar class so dll exe wasm pyc bin dat db sqlite sqlite3 parquet npy pkl csv tsv jsonl ndjson po pot mo xlf \
     css scss less map snap golden log patch diff ipynb bru http",
);
/// What opens and closes an expression in the common template languages.
const DELIMITERS: [(&str, &str); 8] =
    [("{{", "}}"), ("{%", "%}"), ("<%", "%>"), ("{!!", "!!}"), ("${", "}"), ("#{", "}"), ("*{", "}"), ("{$", "}")];

/// What a first line with `#!` may name, each with an extension of the language that it runs.
const INTERPRETERS: [(&str, &str); 10] = [
    ("python", "py"),
    ("pypy", "py"),
    ("uv", "py"),
    ("ruby", "rb"),
    ("php", "php"),
    ("node", "js"),
    ("deno", "js"),
    ("bun", "js"),
    ("tsx", "js"),
    ("zx", "js"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Code,
    /// Settings, data or a template.
    Text,
    Manifest,
    /// Commands, which run only if something starts them.
    Script,
}

struct Scan<'a> {
    tree: Tree<'a>,
    index: &'a Index<'a>,
    path: &'a str,
    text: &'a str,
    sign: Sign,
    lines: LineCounter<'a>,
    found: Vec<UnseenCaller>,
}

pub(super) fn read(tree: Tree<'_>, index: &Index<'_>, explained: &Explained) -> Vec<UnseenCaller> {
    let is_unread = |path: &&String| tree.graph.find(path).is_none_or(|file| !explained.texts.contains(&file));
    let others = tree
        .paths
        .par_iter()
        .filter(is_unread)
        .filter_map(|path| Some((path.as_str(), kind(tree, path)?, Sign::Named)));
    let cut_short = tree.graph.skipped().par_iter().filter_map(|skipped| match skipped.reason {
        SkipReason::TooLarge | SkipReason::TooComplex | SkipReason::Limit => Some((&*skipped.path, Sign::Limit)),
        SkipReason::NoGrammar | SkipReason::Unreadable => Some((&*skipped.path, Sign::Named)),
        _ => None,
    });
    let files = others.chain(cut_short.map(|(path, sign)| (path, Kind::Code, sign)));
    files.filter(|(path, ..)| !is_sample(path)).flat_map_iter(|file| scan(tree, index, file)).collect()
}

fn kind(tree: Tree<'_>, file: &str) -> Option<Kind> {
    let (name, extension) = (path::name(file), path::extension(file).unwrap_or_default());
    if name.ends_with(".blade.php") {
        return Some(Kind::Code);
    }
    if tree.graph.find(file).is_some() || crate::ecosystem::feature(file).is_some() || DATA.contains(extension) {
        return None;
    }
    // A forge keeps the forms of its issues and pull requests in a hidden folder.
    if file.starts_with('.') && extension == "md" {
        return None;
    }
    let is_script = matches!(extension, "sh" | "bash" | "ps1" | "bat" | "mk" | "service" | "pl" | "pm")
        || matches!(name, "Makefile" | "GNUmakefile" | "justfile")
        || ["Dockerfile", "Procfile", "docker-compose.", "compose."].iter().any(|start| name.starts_with(start));
    match FileRole::of(file) {
        FileRole::Docs | FileRole::Tooling | FileRole::LockFile => None,
        _ if CODE.contains(extension) => Some(Kind::Code),
        _ if is_script => Some(Kind::Script),
        FileRole::Build => Some(Kind::Manifest),
        FileRole::Config | FileRole::Data => Some(Kind::Text),
    }
}

fn scan(tree: Tree<'_>, index: &Index<'_>, (path, kind, sign): (&str, Kind, Sign)) -> Vec<UnseenCaller> {
    let text = tree.sources.read_text(path).unwrap_or_default();
    if text.contains('\0') {
        return Vec::new();
    }
    let kind = if kind == Kind::Text && text.starts_with("#!") { Kind::Script } else { kind };
    let sign = if kind == Kind::Script { Sign::Scripted } else { sign };
    let mut scan = Scan { tree, index, path, text: &text, sign, lines: LineCounter::new(&text), found: Vec::new() };
    let settings = manifests::settings(path, &text);
    let mut seen = FxHashSet::default();
    for (at, word) in words(&text) {
        let purpose = settings.as_ref().map(|settings| settings.get(word).copied());
        if purpose != Some(None) && seen.insert(word) {
            scan.setting(at, word, kind, purpose.flatten());
        }
    }
    match kind {
        Kind::Code => scan.expression(0, &text, &mut FxHashSet::default()),
        Kind::Text => scan.template(),
        Kind::Script => interpreted_family(&text).into_iter().for_each(|family| scan.program(family)),
        Kind::Manifest => {}
    }
    scan.found
}

/// The family of languages of a script that has no extension to show it.
fn interpreted_family(text: &str) -> Option<Language> {
    let line = text.lines().next()?.strip_prefix("#!")?;
    let mut programs = line.split(|letter: char| !letter.is_ascii_alphabetic());
    let (_, extension) = programs.find_map(|word| INTERPRETERS.iter().find(|(name, _)| *name == word))?;
    let dialect = crate::ecosystem::reader(&format!("script.{extension}"))?.dialect;
    Some(dialect.traits.family.unwrap_or(dialect.language))
}

impl<'a> Scan<'a> {
    fn add(&mut self, at: usize, word: &str, sign: Sign, targets: impl IntoIterator<Item = Target>) {
        for target in targets {
            let (path, line) = (self.path.to_owned(), self.lines.line_at(at as u32));
            self.found.push(UnseenCaller { target, sign, giver: None, path, line, word: word.into() });
        }
    }

    /// A path, a qualified name, or a name that nothing else explains.
    fn setting(&mut self, at: usize, word: &str, kind: Kind, purpose: Option<Purpose>) {
        let index = self.index;
        let mut targets = index.beside(path::parent(self.path), word);
        if targets.is_empty() {
            targets = index.by_path(word);
        }
        if targets.is_empty() {
            targets = index.by_qualified_name(word);
        }
        if is_distinctive(word) && kind != Kind::Script {
            targets.extend(index.definitions(word).filter(|&target| self.may_be_meant(target)));
            targets.extend(index.unimported(word));
        }
        if kind == Kind::Text && FileRole::of(self.path) == FileRole::Config {
            let folder = path::resolve(path::parent(self.path), bare_path(word));
            targets.extend(folder.iter().flat_map(|folder| index.orphans_in(folder)));
        }
        if purpose == Some(Purpose::Offer) {
            targets.retain(|&target| index.file_of(target).is_some_and(|file| !file.test));
        }
        // A build's list of the files to compile runs none of them.
        targets.retain(|&target| index.home(target).is_some_and(|file| file.traits.loading.by_name));
        for target in targets {
            let starts_it = purpose.map_or_else(
                || kind == Kind::Manifest && index.file_of(target).is_some_and(|file| file.entry),
                |known| known == Purpose::Command,
            );
            self.add(at, word, if starts_it { Sign::Scripted } else { self.sign }, [target]);
        }
    }

    fn template(&mut self) {
        let (text, mut seen) = (self.text, FxHashSet::default());
        for (open, close) in DELIMITERS {
            let mut rest = 0;
            while let Some(start) = text[rest..].find(open).map(|found| rest + found + open.len()) {
                let Some(length) = text[start..].find(close) else { break };
                rest = start + length;
                if !(open == "${" && is_placeholder(self.path, &text[start..rest])) {
                    self.expression(start, &text[start..rest], &mut seen);
                }
            }
        }
    }

    /// Code at the offset `start`, in which any name may be a member or a definition.
    fn expression(&mut self, start: usize, code: &'a str, seen: &mut FxHashSet<&'a str>) {
        let index = self.index;
        let mut at = start;
        for name in code.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_') {
            let word = name.trim_end_matches(|letter: char| !letter.is_alphanumeric() && letter != '_');
            if !word.is_empty() && seen.insert(word) {
                let is_meant = |&target: &Target| {
                    self.sign == Sign::Limit
                        || word.contains(char::is_uppercase)
                        || is_distinctive(word)
                        || index.is_unreferenced(target)
                };
                let definitions = index.definitions(word).filter(is_meant);
                let accessors = accessors(word).into_iter().flat_map(|name| index.members(&name).collect::<Vec<_>>());
                let mut targets: Vec<Target> = definitions.chain(index.members(word)).chain(accessors).collect();
                targets.retain(|&target| {
                    self.sign == Sign::Limit || index.home(target).is_none_or(|file| !file.traits.has_headers())
                });
                self.add(at, word, self.sign, targets);
            }
            at += name.len();
        }
    }

    /// A script in a language of the tree, in which any name may be a module, a definition or a member.
    fn program(&mut self, family: Language) {
        let (index, text, mut seen) = (self.index, self.text, FxHashSet::default());
        let code = text.lines().filter(|line| !["#", "//"].iter().any(|mark| line.trim_start().starts_with(mark)));
        let names = code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
        let names: Vec<&str> = names.filter(|name| !name.is_empty() && seen.insert(*name)).collect();
        let is_in_family = |target: &Target| index.home(*target).is_some_and(|file| file.family() == family);
        let symbols = self.tree.symbols;
        let is_free =
            move |target: &Target| matches!(*target, Target::Symbol(id) if symbols.get(id).member_name.is_none());
        let outermost =
            |name| index.definitions(name).filter(is_free).chain(index.modules(name, family).map(|id| index.whole(id)));
        // One that names nothing else of the project has no object whose member it could mean.
        if !names.iter().any(|name| index.is_container(name) || outermost(name).any(|target| is_in_family(&target))) {
            return;
        }
        for name in names {
            let targets = outermost(name).chain(index.members(name)).filter(is_in_family);
            self.add(name.as_ptr().addr() - text.as_ptr().addr(), name, self.sign, targets);
        }
    }

    /// Whether a bare word in a setting may stand for it: a class of the product, or a function that it does not call.
    fn may_be_meant(&self, target: Target) -> bool {
        let Tree { graph, symbols, .. } = self.tree;
        let is_product = |id: SymbolId| !graph.file(symbols.get(id).file).test;
        let is_called = || symbols.references_to(target).any(|reference| is_product(reference.from));
        matches!(target, Target::Symbol(id) if is_product(id) && (symbols.get(id).kind == SymbolKind::Class || !is_called()))
    }
}

/// Whether what stands in a `${…}` is no code, but a variable of the environment or, for Spring, another setting.
fn is_placeholder(file: &str, inside: &str) -> bool {
    let name = inside.split(':').next().unwrap_or_default();
    let is_variable = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    let is_springs = path::name(file).starts_with("application") && path::is_under(file, &["resources"]);
    !inside.contains('(') && (is_variable || is_springs)
}

/// The methods through which a template reads the property `name`.
fn accessors(name: &str) -> [String; 3] {
    let mut letters = name.chars();
    let capitalised: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    ["get", "is", "has"].map(|verb| format!("{verb}{capitalised}"))
}
