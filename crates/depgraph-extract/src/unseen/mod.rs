//! Finds the signs that code runs, or a file is read, in a way that no reference shows. It knows no framework,
//! and leaves out what a description of one has explained.
//!
//! The linker has found what is handed to libraries, and [`handed`] completes that. [`strings`] reads what the source
//! names in its literals, and [`unread`] what templates, manifests and other files name. Both ask the [`index`] what
//! a word may mean. [`drivers`] finds the tests that start programs. `depgraph-impact` draws the conclusions.

mod doctests;
mod drivers;
mod embeds;
mod handed;
mod index;
mod loaders;
mod lookups;
mod manifests;
mod packages;
mod private_templates;
mod registries;
mod set_up;
mod strings;
mod unread;
pub(crate) mod vocabulary;

use depgraph_core::{FileId, Graph, SymbolId, Symbols, Unseen};

use self::index::Index;
use crate::Sources;
use crate::frameworks::Explained;
use crate::frameworks::program::Program;
use crate::workspace::SourceFile;

/// The tree, and the graph that was linked from it.
#[derive(Clone, Copy)]
struct Tree<'a> {
    sources: &'a Sources,
    paths: &'a [String],
    files: &'a [SourceFile],
    graph: &'a Graph,
    symbols: &'a Symbols,
}

/// Completes the signs in `graph`, which was linked from `files`. `paths` has every file, source or not.
pub(crate) fn find(
    sources: &Sources,
    paths: &[String],
    files: &[SourceFile],
    graph: &Graph,
    explained: &Explained,
) -> Unseen {
    let Some(symbols) = graph.symbols() else { return Unseen::default() };
    let tree = Tree { sources, paths, files, graph, symbols };
    let (index, rest) = rayon::join(|| Index::new(tree), || without_index(tree));
    let (words, named) = rayon::join(|| strings::read(tree, &index), || unread::read(tree, &index, explained));
    let Unseen { mentions, examples, meanings, paths, .. } = words;
    let mut unseen = Unseen { mentions, examples, meanings, paths, ..rest };
    unseen.callers = handed::complete(tree, &index, graph.unseen().callers.clone());
    let place = |from, line| (symbols.get(from).file, line);
    let is_explained = |place| explained.lines.contains(&place) || explained.unread_paths.contains(&place);
    unseen.mentions.retain(|mention| !is_explained(place(mention.from, mention.line)));
    unseen.paths.retain(|path| !explained.unread_paths.contains(&place(path.from, path.line)));
    registries::add(tree, &mut unseen);
    unseen.callers.extend(private_templates::give_to_readers(tree, &named, &unseen.paths));
    unseen.callers.retain(|caller| !explained.covers(graph, caller));
    unseen.callers.sort();
    unseen.callers.dedup_by_key(|caller| (caller.target, caller.sign, caller.giver));
    unseen.set_up_files = set_up::files(tree, &unseen);
    unseen.paths.extend(embeds::find(tree));
    unseen.unmet_requests.clone_from(&explained.unmet);
    unseen
}

/// The signs that need no word looked up.
fn without_index(tree: Tree<'_>) -> Unseen {
    let lookups = lookups::find(tree);
    Unseen {
        loaders: loaders::find(tree),
        reflectors: [loaders::reflectors(tree), lookups.anywhere].concat(),
        package_lookups: lookups.in_packages,
        drivers: drivers::find(tree),
        runs_documentation: manifests::run_documentation(tree),
        runs_docstrings: manifests::run_docstrings(tree),
        package_links: packages::links(tree),
        ..Unseen::default()
    }
}

/// The test code that starts a process or drives a browser, with the line at which it does.
pub(crate) fn drivers(program: &Program<'_>) -> Vec<(SymbolId, u32)> {
    let &Program { sources, paths, files, graph, symbols, .. } = program;
    drivers::find(Tree { sources, paths, files, graph, symbols })
}

impl Tree<'_> {
    fn file_symbol(self, file: FileId) -> SymbolId {
        self.symbols.in_file(file).next().expect("a file is its own first symbol")
    }

    /// The innermost symbol around each line of a file. Line 0 is the file's.
    fn owners(self, file: FileId) -> Vec<SymbolId> {
        let mut owners = vec![self.file_symbol(file); self.graph.file(file).lines as usize + 2];
        let mut inner: Vec<SymbolId> = self.symbols.in_file(file).skip(1).collect();
        inner.retain(|&id| !self.symbols.get(id).span.is_empty());
        inner.sort_by_key(|&id| std::cmp::Reverse(self.symbols.get(id).span.len()));
        for id in inner {
            let symbol = self.symbols.get(id);
            owners.get_mut(symbol.first_line as usize..=symbol.last_line as usize).unwrap_or_default().fill(id);
        }
        owners
    }
}
