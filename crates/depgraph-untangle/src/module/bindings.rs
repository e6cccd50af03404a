//! Where a file's imported names lead, and who else relies on them.

use depgraph_core::{Edge, FileId, SymbolKind};
use depgraph_extract::editing::{Import, Imported, Item, NameUse, Request};

use super::{ItemId, Module, head};
use crate::text::{self, Span, has_word};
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

/// A name that an import takes from its module, by itself or as `module.name`.
pub(crate) struct Taken<'m> {
    pub name: &'m str,
    /// Where it stands.
    pub span: Span,
    /// For `module.name`, the statement and the use of the module.
    pub qualified: Option<(usize, &'m NameUse)>,
}

pub(crate) fn bindings<'m>(tree: &Tree, file: FileId, module: &'m Module) -> Vec<Binding<'m>> {
    let mut bindings = Vec::new();
    for (index, import) in module.imports() {
        bindings.extend(bindings_of(tree, file, index, &module.statements[index].span, import));
    }
    bindings
}

/// The items of the import at `span`, which is the statement at `index` or lies inside it.
pub(crate) fn bindings_of<'m>(
    tree: &Tree,
    file: FileId,
    index: usize,
    span: &Span,
    import: &'m Import,
) -> Vec<Binding<'m>> {
    let requests = within(tree.requests(file), &(span.start..=span.end.saturating_sub(1)), |request| request.at);
    let bind = |(position, item): (usize, &'m Item)| {
        let is_for_it = |request: &&Request| match (&item.imported, &request.member) {
            (Imported::Name(name), Some(member)) => name == member,
            (Imported::Module(name), _) => *name == request.specifier,
            _ => true,
        };
        let request = requests.iter().find(is_for_it);
        // A package may bind the name of a submodule to something else.
        let is_submodule = request.is_some_and(|request| request.is_submodule)
            && tree.targets(file, &item.span).all(|id| tree.symbol(id).kind == SymbolKind::File);
        let is_hidden = request.is_some_and(|request| request.is_submodule) && !is_submodule;
        let package = || tree.graph.find(&tree.resolver.find(file, &import.specifier)?);
        let loaded = if is_hidden { package() } else { request.and_then(|request| request.file) };
        Binding {
            id: (index, position),
            import,
            item,
            line: tree.line_at(file, request.map_or(span.start, |request| request.at)),
            target: loaded.filter(|&loaded| !tree.only_declares(loaded)),
            is_module: is_submodule || matches!(item.imported, Imported::Module(_)),
        }
    };
    import.items.iter().enumerate().map(bind).collect()
}

impl<'m> Binding<'m> {
    /// The names that it takes, and whether that is all that the file does with it.
    pub(crate) fn taken(&self, module: &'m Module) -> (Vec<Taken<'m>>, bool) {
        let local = &self.item.local;
        if let (Imported::Name(name), false) = (&self.item.imported, self.is_module) {
            return (vec![Taken { name, span: self.item.span.clone(), qualified: None }], true);
        }
        let mut taken = Vec::new();
        // `import a.b` also gives `a.c`, and markup may use anything.
        let is_shared = module.uses_of(local).count() < module.uses_of(head(local)).count()
            && module.definers(head(local)).len() == 1;
        let mut is_all = self.is_module && self.import.binds() && !is_shared && !module.profile.is_component;
        for (statement, used) in module.uses_of(local).filter(|_| self.is_module && self.import.binds()) {
            match used.members.get(local.matches('.').count()) {
                Some((at, name)) => {
                    taken.push(Taken { name, span: *at..at + name.len() as u32, qualified: Some((statement, used)) });
                }
                None => is_all = false,
            }
        }
        (taken, is_all)
    }
}

/// Whether other files may get the imported name `local` from this one, with no `export` to say so.
pub(crate) fn is_reexported(tree: &Tree, file: FileId, module: &Module, local: &str) -> bool {
    if !module.profile.modules.export_every_name {
        return false;
    }
    let name = head(local);
    module.lists(name)
        || is_marked_as_reexport(module, name)
        || tree.is_package_file(file)
        || !tree.replacements(file, name).is_empty()
        || tree.graph.edges_to(file).any(|edge| may_take(tree, edge, name) && takes(tree, edge, module, name))
        || !tree.dotted_names(file, name).is_empty()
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

/// Spares the parse of an importer that has the name neither in its import nor after a dot.
fn may_take(tree: &Tree, edge: &Edge, name: &str) -> bool {
    let is_in_import = |first: u32| {
        let lines = (first..).map(|line| tree.line(edge.from, line));
        let mut continued = lines.scan(true, |goes_on, line| {
            let is_inside = *goes_on && !line.is_empty();
            *goes_on = !line.contains(')') && (line.contains('(') || !line.contains("import") || line.contains('\\'));
            is_inside.then_some(line)
        });
        continued.any(|line| has_word(line, name) || line.contains('*'))
    };
    tree.mentions(edge.from, &format!(".{name}")) || edge.evidence.iter().any(|import| is_in_import(import.line))
}

/// Whether the importer has `from module import name`, a `*` that takes it, or `module.name`.
fn takes(tree: &Tree, edge: &Edge, exporter: &Module, name: &str) -> bool {
    let Ok(importer) = tree.module(edge.from) else { return true };
    let is_taken = |binding: &Binding, is_inner: bool| match &binding.item.imported {
        Imported::Glob => exporter.definers("__all__").is_empty() && !name.starts_with('_'),
        // The uses of a local name are not listed.
        _ if binding.is_module && is_inner => tree.mentions(edge.from, &format!("{}.{name}", binding.item.local)),
        _ => binding.taken(importer).0.iter().any(|taken| taken.name == name),
    };
    let mut all: Vec<_> = bindings(tree, edge.from, importer).into_iter().map(|binding| (binding, false)).collect();
    all.extend(inner_bindings(tree, edge.from, importer).into_iter().flat_map(|(_, own)| own).map(|it| (it, true)));
    all.iter().any(|(binding, is_inner)| binding.target == Some(edge.to) && is_taken(binding, *is_inner))
}

/// The imports in functions and under conditions, each with its span.
pub(crate) fn inner_bindings<'m>(tree: &Tree, file: FileId, module: &'m Module) -> Vec<(&'m Span, Vec<Binding<'m>>)> {
    let mut all = Vec::new();
    for (index, statement) in module.statements.iter().enumerate() {
        all.extend(
            statement.inner_imports.iter().map(|(span, import)| (span, bindings_of(tree, file, index, span, import))),
        );
    }
    all
}
