//! Where a file's imported names lead, and who else relies on them.

use depgraph_core::{Edge, EdgeKind, FileId, SymbolKind};
use depgraph_extract::untangle::{Import, Imported, Item};

use super::{ItemId, Module, head};
use crate::text::{self, has_word};
use crate::tree::Tree;

/// One item of a top-level import.
pub(crate) struct Binding<'m> {
    pub id: ItemId,
    pub import: &'m Import,
    pub item: &'m Item,
    /// The line of the statement's evidence.
    pub line: u32,
    /// The file that it loads, if that is in the project.
    pub target: Option<FileId>,
    /// Whether it names that file as a whole.
    pub is_module: bool,
}

pub(crate) fn bindings<'m>(tree: &Tree, file: FileId, module: &'m Module) -> Vec<Binding<'m>> {
    let edges = tree.graph.edges_from(file).iter().filter(|edge| !tree.only_declares(edge.to));
    let mut evidence: Vec<_> = edges.flat_map(|edge| edge.evidence.iter().map(|one| (one.line, edge.to))).collect();
    evidence.sort_unstable();
    let has_submodules = module.profile.modules.package_file.is_some();
    let mut bindings = Vec::new();
    for (index, import) in module.imports() {
        let span = &module.statements[index].span;
        let [first, last] = [span.start, span.end].map(|offset| tree.line_at(file, offset));
        let here =
            &evidence[evidence.partition_point(|one| one.0 < first)..evidence.partition_point(|one| one.0 <= last)];
        // One Python statement may load several submodules, and their package for its other names.
        let submodule = |item: &Item| {
            let files =
                tree.targets(file, &item.span).map(|id| tree.symbol(id)).filter(|one| one.kind == SymbolKind::File);
            files.map(|one| one.file).find(|&to| has_submodules && here.iter().any(|one| one.1 == to))
        };
        let submodules: Vec<_> = import.items.iter().map(submodule).collect();
        let rest = here.iter().map(|one| one.1).find(|&to| !submodules.contains(&Some(to)));
        for (position, (item, submodule)) in import.items.iter().zip(&submodules).enumerate() {
            bindings.push(Binding {
                id: (index, position),
                import,
                item,
                line: here.first().map_or(first, |one| one.0),
                target: submodule.or(rest.filter(|_| !import.specifier.is_empty())),
                is_module: submodule.is_some() || matches!(item.imported, Imported::Module(_)),
            });
        }
    }
    bindings
}

/// Whether other files may get the imported name `local` from this one. Only Python passes imports on unasked.
pub(crate) fn is_passed_on(tree: &Tree, file: FileId, module: &Module, local: &str) -> bool {
    let (name, stem) = (head(local), text::stem(&module.path));
    let asks = |edge: &Edge| {
        let text = tree.text(edge.from);
        let is_named = |line: u32| {
            let opens = tree.line(edge.from, line).contains('(');
            let lines = (line..).map(|line| tree.line(edge.from, line)).take_while(|line| !line.is_empty());
            let mut goes_on = true;
            let mut statement = lines.take_while(|line| std::mem::replace(&mut goes_on, opens && !line.contains(')')));
            statement.any(|line| {
                let names = line.split_once("import ").map_or(line, |(_, names)| names);
                has_word(names, name) || (names.starts_with('*') && module.definers("__all__").is_empty())
            })
        };
        let renaming = format!("{stem} as ");
        let aliases = text.match_indices(&renaming).map(|(at, _)| text::word_at(text, (at + renaming.len()) as u32));
        aliases.chain([stem]).any(|owner| text.contains(&format!("{owner}.{name}")))
            || edge
                .evidence
                .iter()
                .any(|one| one.kind <= EdgeKind::Type && one.text.starts_with("from") && is_named(one.line))
    };
    let is_listed = module.definers("__all__").iter().any(|&list| has_word(module.source(list), name));
    let is_explicit = module.item(name).is_some_and(|(_, item)| {
        let statement = module.statement_at(item.span.start).map_or(0, |index| module.statements[index].span.start);
        let is_excused = |at: u32| module.slice(&(at..text::next_line(&module.text, at))).contains("F401");
        module.slice(&item.span) == format!("{name} as {name}") || is_excused(statement) || is_excused(item.span.start)
    });
    module.profile.modules.export_every_name
        && (is_listed
            || is_explicit
            || tree.is_package_file(file)
            || tree.is_patched(file, name)
            || tree.graph.edges_to(file).any(asks))
}
