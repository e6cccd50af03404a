//! What source code names without referring to it: in its strings, by names that did not resolve, and in the parts
//! that did not parse.
//!
//! A string can be acted on only after the code that holds it has run, so each is a step from that code, and no
//! unseen caller by itself.

use depgraph_core::traits::ImportEffect;
use depgraph_core::{
    Dangling, File, FileId, Language, Meaning, Mention, PathLiteral, SkipReason, SymbolId, SymbolKind, Target,
    UnresolvedReason, Unseen, is_sample,
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{Index, bare_path, is_distinctive};
use super::{Tree, doctests};
use crate::text::{LineTable, is_word_byte};
use crate::{ecosystem, path};

/// How a word stands in the source, which decides what it may mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form<'a> {
    /// All of a string, or a part of one that has no spaces.
    String,
    /// In a sentence or a command line.
    Prose,
    /// The path of a source file, from this folder.
    Beside(&'a str),
    /// A name in code that leads nowhere.
    Unbound,
    /// A name in code that did not parse, or in an example.
    Unparsed,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Word<'a> {
    text: &'a str,
    form: Form<'a>,
    family: Language,
    import: ImportEffect,
    in_test: bool,
}

impl<'a> Word<'a> {
    fn new(text: &'a str, form: Form<'a>, file: &File) -> Self {
        Self { text, form, family: file.family(), import: file.traits.loading.import, in_test: file.test }
    }
}

struct Occurrence<'a> {
    word: Word<'a>,
    from: SymbolId,
    line: u32,
}

pub(super) fn read(tree: Tree<'_>, index: &Index<'_>) -> Unseen {
    let unparsed = partly_parsed(tree);
    let (mut occurrences, paths) = in_strings(tree, index);
    occurrences.extend(unbound_names(tree));
    occurrences.extend(unresolved_imports(tree));
    occurrences.extend(unparsed.iter().flat_map(|(file, text)| unparsed_names(tree, *file, text)));

    let doctests = doctests::find(tree);
    let examples = doctests.iter().flat_map(|(file, lines)| {
        lines.iter().flat_map(|(line, code)| names_in(tree, code, tree.file_symbol(*file), *line))
    });

    let mut meanings = Vec::new();
    let mut known: FxHashMap<Word<'_>, Option<u32>> = FxHashMap::default();
    let mut mention = |Occurrence { word, from, line }| {
        let meaning = *known.entry(word).or_insert_with_key(|word| {
            let targets = meaning(index, word);
            let is_path = word.text.contains('/') || ecosystem::feature(word.text).is_some();
            let modules = modules(index, word);
            (!targets.is_empty() || !modules.is_empty()).then(|| {
                let is_qualified = word.text.contains(['.', '/', ':', '\\']);
                let is_string = word.form == Form::String;
                let is_folder = is_string && index.orphans_in(word.text).next().is_some();
                meanings.push(Meaning { targets, modules, is_path, is_qualified, is_folder, is_string });
                meanings.len() as u32 - 1
            })
        });
        meaning.map(|meaning| Mention { from, line, meaning })
    };
    let mentions = occurrences.into_iter().filter_map(&mut mention).collect();
    let examples = examples.filter_map(&mut mention).collect();
    Unseen { mentions, examples, meanings, paths, ..Unseen::default() }
}

fn meaning(index: &Index<'_>, word: &Word<'_>) -> Vec<Target> {
    let &Word { text, form, family, import, in_test } = word;
    let mut names: Vec<Target> = match form {
        Form::Beside(folder) => return index.beside(folder, text),
        Form::Prose => return index.by_path(text),
        Form::Unbound => index.definitions(text).collect(),
        Form::Unparsed => index.definitions(text).chain(index.members(text)).collect(),
        Form::String => {
            // Where files are modules, a name is looked up only in one of them, whose use as a value is followed.
            let finds_by_name = in_test || import != ImportEffect::RunsFile;
            let is_meant = |&target: &Target| {
                (finds_by_name && is_distinctive(text)) || index.is_unreferenced(target) || index.is_looked_up(target)
            };
            let definitions = index.definitions(text).filter(is_meant);
            definitions
                .chain(index.members(text))
                .chain(index.by_qualified_name(text))
                .chain(index.orphans_in(text))
                .collect()
        }
    };
    names.retain(|&target| index.home(target).map(File::family) == Some(family));
    if form != Form::Unbound {
        names.retain(|&target| index.file_of(target).is_none_or(|file| !file.traits.loading.only_declares(&file.path)));
    }
    if form == Form::String {
        // A program or a plug-in may be in any language.
        let is_started = |&target: &Target| in_test || index.file_of(target).is_some_and(|file| !file.entry);
        names.extend(index.unimported(text).filter(is_started).chain(index.by_path(text)));
    }
    // A bare word is too weak a sign that product code runs a test's, or that any code runs a sample.
    let is_bare = !text.contains(['.', '/', ':', '\\']);
    let is_apart = |file: &File| (file.test && !in_test) || is_sample(&file.path);
    names.retain(|&target| !(is_bare && index.file_of(target).is_some_and(is_apart)));
    names
}

/// The product's modules that a string names by their last name.
fn modules(index: &Index<'_>, word: &Word<'_>) -> Vec<FileId> {
    if word.form != Form::String || word.import != ImportEffect::RunsFile {
        return Vec::new();
    }
    index.modules(word.text, word.family).collect()
}

fn in_strings<'a>(tree: Tree<'a>, index: &Index<'_>) -> (Vec<Occurrence<'a>>, Vec<PathLiteral>) {
    let components: FxHashSet<&str> = tree.paths.iter().flat_map(|path| path.split('/')).collect();
    let is_path = |text: &str| text.contains('*') || text.starts_with('.') || components.contains(path::name(text));
    let in_file = |position: usize| {
        let (file, source) = (FileId::new(position), &tree.files[position]);
        let facts = &source.facts;
        let (lines, owners) = (LineTable::new(&facts.line_lengths), tree.owners(file));
        let imported: FxHashSet<_> = facts
            .imports
            .iter()
            .filter(|import| import.kind.edge_kind().is_some())
            .map(|import| import.specifier)
            .collect();
        let bound: FxHashSet<_> = facts.definitions.iter().map(|definition| definition.name).collect();
        let (mut occurrences, mut paths, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for literal in facts.literals.iter().filter(|literal| !imported.contains(&literal.word)) {
            let (text, line) = (facts.name(literal.word), lines.line_at(literal.at));
            let Some(&from) = owners.get(line as usize).filter(|&&from| seen.insert((from, literal.word))) else {
                continue;
            };
            if is_path(bare_path(text)) {
                paths.push(PathLiteral { from, line, text: bare_path(text).into() });
            }
            // A list of a module's own names, such as `__all__`, runs none of them.
            let is_outermost = matches!(tree.symbols.get(from).kind, SymbolKind::File | SymbolKind::Variable);
            if is_outermost && bound.contains(&literal.word) {
                continue;
            }
            let folder = path::parent(&source.path);
            let form = match literal.in_prose {
                _ if !index.beside(folder, text).is_empty() => Form::Beside(folder),
                true => Form::Prose,
                false => Form::String,
            };
            occurrences.push(Occurrence { word: Word::new(text, form, tree.graph.file(file)), from, line });
        }
        (occurrences, paths)
    };
    let (occurrences, paths): (Vec<_>, Vec<_>) = (0..tree.files.len()).into_par_iter().map(in_file).unzip();
    (occurrences.into_iter().flatten().collect(), paths.into_iter().flatten().collect())
}

/// A global from another script, or a name that a framework imports for the file.
fn unbound_names(tree: Tree<'_>) -> impl Iterator<Item = Occurrence<'_>> {
    // A library's class often shares its name with the one that extends it, which would have been found if meant.
    let classes = tree.symbols.all().iter().filter(|symbol| symbol.kind == SymbolKind::Class);
    let classes: FxHashSet<(FileId, &str)> = classes.map(|class| (class.file, &*class.name)).collect();
    let may_be_the_trees = move |name: &&Dangling| !classes.contains(&(tree.symbols.get(name.from).file, &*name.name));
    tree.symbols.dangling().iter().filter(may_be_the_trees).map(move |name| {
        let file = tree.graph.file(tree.symbols.get(name.from).file);
        Occurrence { word: Word::new(&name.name, Form::Unbound, file), from: name.from, line: name.line }
    })
}

/// An alias or a search path that is not known may still lead to the file that the import seems to name.
fn unresolved_imports(tree: Tree<'_>) -> impl Iterator<Item = Occurrence<'_>> {
    let imports = tree.graph.unresolved().iter().filter(|import| import.reason != UnresolvedReason::Computed);
    imports.map(move |import| {
        let text = import.specifier.trim_start_matches(['@', '~', '#', '$']);
        let word = Word::new(text, Form::String, tree.graph.file(import.file));
        Occurrence { word, from: tree.file_symbol(import.file), line: import.evidence.line }
    })
}

fn partly_parsed(tree: Tree<'_>) -> Vec<(FileId, String)> {
    let skipped = tree.graph.skipped().par_iter().filter(|skipped| skipped.reason == SkipReason::PartlyParsed);
    skipped.filter_map(|one| Some((tree.graph.find(&one.path)?, tree.sources.read_text(&one.path).ok()?))).collect()
}

/// The names in each definition that holds a syntax error. One in top-level code may have swallowed what follows it.
fn unparsed_names<'a>(tree: Tree<'_>, file: FileId, text: &'a str) -> Vec<Occurrence<'a>> {
    let owners = tree.owners(file);
    let errors = tree.files[file.index()].facts.unparsed_lines.iter();
    let damaged: FxHashSet<SymbolId> = errors.filter_map(|&line| owners.get(line as usize).copied()).collect();
    let mut occurrences = Vec::new();
    for ((source, line), &from) in text.lines().zip(1..).zip(&owners[1..]).filter(|(_, from)| damaged.contains(from)) {
        occurrences.extend(names_in(tree, source, from, line));
    }
    occurrences
}

/// The names in a line of code that has no facts.
fn names_in<'a>(tree: Tree<'_>, code: &'a str, from: SymbolId, line: u32) -> Vec<Occurrence<'a>> {
    let file = tree.graph.file(tree.symbols.get(from).file);
    let names = code.split(|letter: char| letter.is_ascii() && !is_word_byte(letter as u8));
    let words = names.filter(|name| !name.is_empty()).map(|name| Word::new(name, Form::Unparsed, file));
    words.map(|word| Occurrence { word, from, line }).collect()
}
