//! What the frameworks with a container have in common: marked classes, and the files that they read at boot.

use depgraph_core::{FileId, LinkRule, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::autoloaded::Names;
use super::scripts::Scripts;
use crate::frameworks::keys::is_any_name;
use crate::frameworks::links::{Links, Origin};
use crate::frameworks::program::{Call, Program, is_type};
use crate::path;
use crate::text::is_word_byte;
use crate::unseen::vocabulary;

const CALLBACK: LinkRule = LinkRule::runs("container callback");
const OPENED: LinkRule = LinkRule::runs("path in a string");
const SETTING: LinkRule = LinkRule::exposes("class in a setting");

/// The files that import from one of `packages`, each with the line at which it first does.
pub(super) fn importers(program: &Program<'_>, packages: &[&str]) -> FxHashMap<FileId, u32> {
    let is_theirs = |text: &str| packages.iter().any(|package| text.contains(package));
    let imports = program.graph.external().iter().rev();
    let theirs = imports.filter(|import| is_theirs(&import.name) || is_theirs(&import.evidence.text));
    theirs.map(|import| (import.file, import.evidence.line)).collect()
}

/// Says that the product's definitions with an annotation or a base from `packages` are used only by whoever uses
/// their class, and gives those classes.
pub(super) fn marked_classes(links: &mut Links<'_>, packages: &[&str]) -> Vec<SymbolId> {
    marked_or_named_classes(links, packages, "")
}

/// Like [`marked_classes`], where `names` are the framework's in any file, since an import may be a project's.
pub(super) fn marked_or_named_classes(links: &mut Links<'_>, packages: &[&str], names: &str) -> Vec<SymbolId> {
    let (program, importers) = (links.program, importers(links.program, packages));
    let mut marked = Vec::new();
    for file in links.files().filter(|&file| !program.graph.file(file).test) {
        // A name that no import explains comes from a wildcard or a namespace.
        let is_theirs = |path: &String, home: FileId| {
            let is_qualified = packages.iter().any(|package| path.trim_start_matches('.').starts_with(package));
            let is_known =
                |name: &str| importers.contains_key(&home) || is_any_name(name.trim_end_matches("Attribute"), names);
            is_qualified || path.strip_prefix('.').is_some_and(is_known)
        };
        let is_their_mark = |call: &Call<'_>| {
            !vocabulary::is_inert(call.name) && program.paths_of(call.callee).iter().any(|path| is_theirs(path, file))
        };
        for call in program.decorations(file).filter(is_their_mark) {
            let owner = program.owner(call.site);
            let class = program.class_around(call.site);
            links.link(links.origin(class.unwrap_or_else(|| program.file_symbol(file))), owner, &CALLBACK);
            links.explain_call(call);
            marked.push(class.unwrap_or(owner));
        }
        for (class, _) in program.definitions(file).filter(|(_, symbol)| is_type(symbol)) {
            let lineage = program.lineage(class);
            let homes = || lineage.classes.iter().map(|&ancestor| program.symbols.get(ancestor).file);
            if !lineage.foreign.is_empty()
                && lineage.foreign.iter().all(|base| homes().any(|home| is_theirs(base, home)))
            {
                links.explain_bases(class);
                marked.push(class);
            }
        }
    }
    marked.sort_unstable();
    marked.dedup();
    for &class in &marked {
        links.call_back(class, "*", &CALLBACK);
    }
    marked
}

/// Makes files into nodes, and keeps as their readers the code that holds their names.
pub(super) struct Resources<'p> {
    names: Names<'p>,
    scripts: Scripts<'p>,
    readers: FxHashMap<&'p str, Vec<(FileId, u32)>>,
}

impl<'p> Resources<'p> {
    pub(super) fn new(links: &Links<'p>) -> Self {
        let (program, mut readers) = (links.program, FxHashMap::<_, Vec<_>>::default());
        for file in program.graph.file_ids() {
            let facts = program.facts(file);
            for literal in facts.literals.iter().filter(|literal| facts.name(literal.word).contains('.')) {
                readers.entry(path::name(facts.name(literal.word))).or_default().push((file, literal.at));
            }
        }
        Self { names: Names::new(program, links.ecosystem), scripts: Scripts::new(program), readers }
    }

    /// A file that names no code.
    pub(super) fn data(&self, links: &mut Links<'_>, path: &str) -> Option<SymbolId> {
        let (program, resource) = (links.program, links.resource(path)?);
        for &(file, at) in self.readers.get(path::name(path)).into_iter().flatten() {
            let from = Origin { symbol: program.owner_at(file, at), line: program.line_at(file, at) };
            links.link(from, resource, &OPENED);
        }
        Some(resource)
    }

    /// A file in which a word may be the name of a class.
    pub(super) fn settings(&self, links: &mut Links<'_>, path: &str) -> Option<SymbolId> {
        let (text, symbol) = (links.program.sources.read_text(path).ok()?, self.data(links, path)?);
        for (word, line) in words(&text).filter(|(word, _)| word.starts_with(char::is_uppercase)) {
            self.names.definitions(word).iter().for_each(|&class| links.link(Origin { symbol, line }, class, &SETTING));
        }
        Some(symbol)
    }

    /// A file in which any word may be a member, a property or a class.
    pub(super) fn template(&self, links: &mut Links<'_>, path: &str) -> Option<SymbolId> {
        let (text, symbol) = (links.program.sources.read_text(path).ok()?, self.data(links, path)?);
        self.link_text(links, Origin { symbol, line: 1 }, &text);
        self.scripts.link_page(links, symbol, &text);
        Some(symbol)
    }

    /// Links each word of a template that starts at `start`, where it first stands.
    pub(super) fn link_text(&self, links: &mut Links<'_>, start: Origin, text: &str) {
        let mut seen = FxHashSet::default();
        for (word, line) in words(text).filter(|&(word, _)| seen.insert(word)) {
            let from = Origin { line: start.line + line - 1, ..start };
            self.names.link_word(links, from, word);
            let capitalised: String =
                word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
            for verb in ["get", "set", "is"] {
                self.names.link_word(links, from, &format!("{verb}{capitalised}"));
            }
        }
    }
}

pub(super) fn words(text: &str) -> impl Iterator<Item = (&str, u32)> {
    let is_apart = |letter: char| letter.is_ascii() && !is_word_byte(letter as u8);
    let lines = text.lines().zip(1..);
    lines.flat_map(move |(code, line)| {
        code.split(is_apart).filter(|word| !word.is_empty()).map(move |word| (word, line))
    })
}

/// Says that all that a file defines boots the framework, and so does whatever extends or uses it.
pub(super) fn boot_with(links: &mut Links<'_>, file: FileId, line: u32, rule: &'static LinkRule) {
    let program = links.program;
    let types = program.definitions(file).filter(|(_, symbol)| is_type(symbol)).map(|(id, _)| id);
    for symbol in types.chain([program.file_symbol(file)]) {
        links.boots(Origin { symbol, line }, rule);
    }
}
