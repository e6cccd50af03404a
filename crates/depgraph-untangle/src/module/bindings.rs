//! Where a file's imported names lead, and who else relies on them.

use depgraph_core::{Edge, EdgeKind, FileId, SymbolKind};
use depgraph_extract::untangle::{Import, Imported, Item};

use super::{ItemId, Module, head};
use crate::text::{self, has_word};
use crate::tree::{Tree, within};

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
        let lines = tree.lines_of(file, &module.statements[index].span);
        let here = within(&evidence, &lines, |&(line, _)| line);
        // One Python statement may load several submodules, and their package for its other names.
        let submodule = |item: &Item| {
            let symbols = tree.targets(file, &item.span).map(|id| tree.symbol(id));
            let mut files = symbols.filter(|symbol| symbol.kind == SymbolKind::File).map(|symbol| symbol.file);
            files.find(|&file| has_submodules && here.iter().any(|&(_, loaded)| loaded == file))
        };
        let submodules: Vec<_> = import.items.iter().map(submodule).collect();
        let imported_file = here.iter().map(|&(_, loaded)| loaded).find(|&to| !submodules.contains(&Some(to)));
        for (position, (item, submodule)) in import.items.iter().zip(&submodules).enumerate() {
            bindings.push(Binding {
                id: (index, position),
                import,
                item,
                line: here.first().map_or(*lines.start(), |&(line, _)| line),
                target: submodule.or(imported_file.filter(|_| !import.specifier.is_empty())),
                is_module: submodule.is_some() || matches!(item.imported, Imported::Module(_)),
            });
        }
    }
    bindings
}

/// Whether other files may get the imported name `local` from this one, with no `export` to say so.
pub(crate) fn is_reexported(tree: &Tree, file: FileId, module: &Module, local: &str) -> bool {
    if !module.profile.modules.export_every_name {
        return false;
    }
    let name = head(local);
    module.definers("__all__").iter().any(|&list| has_word(module.source(list), name))
        || is_marked_as_reexport(module, name)
        || tree.is_package_file(file)
        || tree.is_patched(file, name)
        || tree
            .graph
            .edges_to(file)
            .any(|edge| uses_as_member(tree, edge, name) || imports_by_name(tree, edge, module, name))
}

/// `import a as a`, or a comment that tells the linter that the import is wanted though unused.
fn is_marked_as_reexport(module: &Module, name: &str) -> bool {
    let Some((_, item)) = module.item(name) else { return false };
    let statement_start = module.statement_at(item.span.start).map_or(0, |index| module.statements[index].span.start);
    let has_comment = |at: u32| module.slice(&(at..text::next_line(&module.text, at))).contains("F401");
    module.slice(&item.span) == format!("{name} as {name}")
        || has_comment(statement_start)
        || has_comment(item.span.start)
}

/// Whether the importer has `module.name`, under the module's own name or an alias.
fn uses_as_member(tree: &Tree, edge: &Edge, name: &str) -> bool {
    let (code, stem) = (tree.text(edge.from), text::stem(tree.path(edge.to)));
    let renaming = format!("{stem} as ");
    let aliases = code.match_indices(&renaming).map(|(at, _)| text::word_at(code, (at + renaming.len()) as u32));
    aliases.chain([stem]).any(|owner| code.contains(&format!("{owner}.{name}")))
}

/// Whether the importer has `from module import name`, or a `*` that takes it.
fn imports_by_name(tree: &Tree, edge: &Edge, module: &Module, name: &str) -> bool {
    let takes_name = |line: &str| {
        let names = line.split_once("import ").map_or(line, |(_, names)| names);
        has_word(names, name) || (names.starts_with('*') && module.definers("__all__").is_empty())
    };
    let mut imports =
        edge.evidence.iter().filter(|import| import.kind <= EdgeKind::Type && import.text.starts_with("from"));
    imports.any(|import| lines_of_import(tree, edge.from, import.line).into_iter().any(takes_name))
}

/// The line `first`, and those up to the closing bracket if it opens one.
fn lines_of_import<'t>(tree: &'t Tree, file: FileId, first: u32) -> Vec<&'t str> {
    let has_brackets = tree.line(file, first).contains('(');
    let mut lines = Vec::new();
    for line in (first..).map(|number| tree.line(file, number)).take_while(|line| !line.is_empty()) {
        lines.push(line);
        if !has_brackets || line.contains(')') {
            break;
        }
    }
    lines
}
