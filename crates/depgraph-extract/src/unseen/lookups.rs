//! Code that may turn the bare name of a module, which stands in some other string, into that module.

use depgraph_core::path::stands_for_folder;
use depgraph_core::traits::ImportEffect;
use depgraph_core::{FileId, Origin, ReferenceKind, SymbolKind, Target};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Tree;
use crate::facts::{Expr, ExprKind, FileFacts, Role};
use crate::text::LineTable;

/// Words in the names of a library's functions that may take the name of a module.
const LOOKUP_WORDS: [&str; 7] = ["load", "import", "require", "resolve", "plugin", "module", "discover"];

/// A longer chain of members is no path to a library's function.
const LONGEST_PATH: usize = 8;

fn modules(tree: Tree<'_>) -> impl ParallelIterator<Item = (FileId, &FileFacts)> {
    let files = tree.files.par_iter().enumerate().map(|(index, source)| (FileId::new(index), &*source.facts));
    files.filter(move |&(file, _)| tree.graph.file(file).traits.loading.import == ImportEffect::RunsFile)
}

fn lines_of(facts: &FileFacts, is_wanted: impl Fn(&Expr) -> bool) -> Vec<u32> {
    let offsets: Vec<u32> = facts.exprs.iter().filter(|expr| is_wanted(expr)).map(|expr| expr.at).collect();
    if offsets.is_empty() {
        return offsets;
    }
    let lines = LineTable::new(&facts.line_lengths);
    offsets.into_iter().map(|at| lines.line_at(at)).collect()
}

pub(super) struct Lookups {
    /// The lines that may find a module that lies in no package.
    pub anywhere: Vec<(FileId, u32)>,
    /// Each package's initializer, with the lines that may find one of its modules.
    pub in_packages: Vec<(FileId, FileId, u32)>,
}

pub(super) fn find(tree: Tree<'_>) -> Lookups {
    let mut anywhere = calls_of_loaders(tree);
    // A library can tell the package of its caller.
    let own = anywhere.iter().filter_map(|&(file, line)| Some((package_of(tree, file)?, file, line)));
    let in_packages = own.chain(holders_of_packages(tree)).collect();
    let reads_table = |facts: &FileFacts, expr: &Expr| {
        matches!(expr.kind, ExprKind::Member(_, name, _) if matches!(facts.name(name), "modules" | "cache"))
            && matches!(root_of(facts, expr), "sys" | "require")
    };
    anywhere.par_extend(modules(tree).flat_map_iter(|(file, facts)| {
        lines_of(facts, |expr| reads_table(facts, expr)).into_iter().map(move |line| (file, line))
    }));
    Lookups { anywhere, in_packages }
}

fn package_of(tree: Tree<'_>, id: FileId) -> Option<FileId> {
    let file = tree.graph.file(id);
    if stands_for_folder(&file.path) { Some(id) } else { file.initializer }
}

/// The `a` of `a.b.c`.
fn root_of<'f>(facts: &'f FileFacts, expr: &Expr) -> &'f str {
    let inner = |kind: &ExprKind| if let ExprKind::Member(of, ..) = *kind { Some(facts.expr(of).kind) } else { None };
    match std::iter::successors(Some(expr.kind), inner).take(LONGEST_PATH).last() {
        Some(ExprKind::Name(root, ..)) => facts.name(root),
        Some(ExprKind::Import(_)) => "require",
        _ => "",
    }
}

/// The lines that call what may be a library's loader.
fn calls_of_loaders(tree: Tree<'_>) -> Vec<(FileId, u32)> {
    let mut imported: FxHashMap<FileId, Vec<&str>> = FxHashMap::default();
    for import in tree.graph.external().iter().filter(|import| import.origin == Origin::Package) {
        let words = import.evidence.text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        imported.entry(import.file).or_default().extend(words.filter(|word| !word.is_empty()));
    }
    let in_file = |(file, facts): (FileId, &FileFacts)| {
        let loads = |imported: &[&str], expr: &Expr| match expr.kind {
            ExprKind::Name(name, ..) | ExprKind::Member(_, name, _) if expr.role == Role::Call => {
                imported.contains(&root_of(facts, expr)) && speaks_of_loading(facts.name(name))
            }
            _ => false,
        };
        let lines = imported.get(&file).map(|imported| lines_of(facts, |expr| loads(imported, expr)));
        lines.into_iter().flatten().map(move |line| (file, line))
    };
    modules(tree).flat_map_iter(in_file).collect()
}

fn speaks_of_loading(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_read_as_import = matches!(&*name, "__import__" | "import_module" | "importorskip");
    !is_read_as_import && LOOKUP_WORDS.iter().any(|word| name.contains(word))
}

/// Each package's initializer, with the lines that take the package's name or place, or ask it for an attribute.
fn holders_of_packages(tree: Tree<'_>) -> Vec<(FileId, FileId, u32)> {
    let symbols = tree.symbols;
    let in_file = |(file, facts): (FileId, &FileFacts)| {
        let naming = |names: &[&str]| {
            let is_named =
                |expr: &Expr| matches!(expr.kind, ExprKind::Name(name, ..) if names.contains(&facts.name(name)));
            if facts.names.iter().any(|name| names.contains(&name)) { lines_of(facts, is_named) } else { Vec::new() }
        };
        let own = package_of(tree, file);
        let own_lines = naming(&["__package__", "__path__"]).into_iter();
        let mut lookups: Vec<_> = own_lines.filter_map(|line| Some((own?, file, line))).collect();
        let asks = naming(&["getattr"]);
        let definitions = symbols.in_file(file).filter(|_| !asks.is_empty());
        for used in definitions.flat_map(|id| symbols.references_from(id)) {
            if let (ReferenceKind::Value, Target::Symbol(id)) = (used.kind, used.to)
                && symbols.get(id).kind == SymbolKind::File
                && asks.contains(&used.line)
            {
                lookups.push((symbols.get(id).file, file, used.line));
            }
        }
        lookups
    };
    modules(tree).flat_map_iter(in_file).collect()
}
