//! Whether a top-level definition would mean the same in another file, and what must go with it.

use depgraph_core::{FileId, Reference, ReferenceKind, SymbolId, SymbolKind, Target};
use depgraph_extract::untangle::{Effect, ImportForm, Imported, NameUse, StatementKind};

use super::Module;
use crate::edit::Reason;
use crate::load;
use crate::text::{self, capitalised, is_listed};
use crate::tree::{Tree, reach};

/// Names whose meaning depends on the file that they stand in.
const OF_THE_FILE: &str = "__name__ __file__ __doc__ __all__ __spec__ __path__ __module__ globals eval exec import.meta __filename \
    module exports";
/// A value that starts out like this is there to be filled.
const EMPTY: [&str; 8] = ["= {}", "= []", "Map()", "Set()", "set()", "dict()", "list()", ">()"];

impl Module {
    /// The statements that `statement` cannot do without, imports aside.
    fn needs(&self, statement: usize) -> Vec<usize> {
        let statement = &self.statements[statement];
        let names = statement.uses.iter().map(|used| &used.name).chain(&statement.defines);
        let mut needed: Vec<_> =
            names.flat_map(|name| self.definers(name)).copied().filter(|&it| self.import(it).is_none()).collect();
        needed.sort_unstable();
        needed.dedup();
        needed
    }

    /// `roots` with all that they need, in the file's order.
    pub(crate) fn closure(&self, roots: &[usize]) -> Vec<usize> {
        let mut all = reach(roots, |statement| self.needs(statement));
        all.sort_unstable();
        all
    }

    /// The statements that define `names`, with all that they need.
    pub(crate) fn closure_of_names<'n>(&self, names: impl Iterator<Item = &'n str>) -> Vec<usize> {
        let roots: Vec<_> = names.flat_map(|name| self.definers(name)).copied().collect();
        self.closure(&roots)
    }

    /// Whether a new file gets a copy of the statement, while this one keeps its own.
    pub(crate) fn is_copied(&self, statement: usize) -> bool {
        self.statements[statement].kind == StatementKind::ConditionalImport || self.is_logger(statement)
    }

    /// `logger = logging.getLogger(__name__)`, whose copy spells the name out and so gets the same logger.
    pub(super) fn is_logger(&self, statement: usize) -> bool {
        self.statements[statement].kind == StatementKind::Definition
            && (self.profile.modules.is_named_logger)(self.source(statement))
    }

    pub(crate) fn is_variable(&self, statement: usize) -> bool {
        let source = self.source(statement).trim_start_matches("export ");
        (self.profile.modules.declares_variable)(text::word_at(source, 0))
    }

    /// Whether `name` may stand for different things over time.
    pub(crate) fn is_rebound(&self, name: &str) -> bool {
        let definers = self.definers(name);
        self.uses_of(name).any(|(by, used)| used.rebound && !self.is_copied(by))
            || (definers.len() > 1 && definers.iter().any(|&it| self.import(it).is_none() && self.is_variable(it)))
    }
}

/// Whether the statement at `index` alone could move. What it [needs](Module::needs) must be able to as well.
pub(crate) fn check_movable(tree: &Tree, file: FileId, module: &Module, index: usize) -> Result<(), Reason> {
    let (statement, source, stem) = (&module.statements[index], module.source(index), text::stem(&module.path));
    let name = statement.defines.first().map_or("", String::as_str);
    let fault = |what: &str| Err(format!("`{name}` in `{}` {what}", module.path));
    let line = text::line_start(&module.text, statement.span.start)..text::next_line(&module.text, statement.span.end);
    let rest = module.slice(&(statement.span.end..line.end)).trim();
    let (is_variable, is_copied) = (module.is_variable(index), module.is_copied(index));
    let is_state = |name: &String| {
        module.is_rebound(name)
            || (is_variable && !is_copied && module.uses_of(name).any(|(_, used)| used.mutated))
            || (is_variable && EMPTY.iter().any(|it| source.trim_end_matches(';').ends_with(it)))
    };
    let is_container = is_variable
        && (statement.effect != Effect::None
            || ["= {", "= [", "dict(", "list(", "= set(", "new "].iter().any(|it| source.contains(it)));
    // Code that imports the new file alone would find the definition unfinished.
    let is_amended = |name: &String| {
        let mut uses = module.uses_of(name).filter(|(by, used)| *by != index && !used.deferred && !used.in_type);
        uses.any(|(by, used)| {
            let (user, rest) = (&module.statements[by], text::after(&module.text, used.at + name.len() as u32));
            let runs_code = user.effect != Effect::None;
            used.mutated
                || (user.kind == StatementKind::Other && (runs_code || rest.starts_with(['.', '['])))
                || (is_container && runs_code && rest.starts_with([',', ')']))
        })
    };
    let depends_on_file = |used: &&NameUse| {
        is_listed(OF_THE_FILE, &used.name)
            && !(module.is_logger(index) && (module.profile.modules.runtime_name)(tree, file).is_some())
    };
    let imports = || {
        statement.uses.iter().flat_map(|used| module.definers(&used.name)).filter(|&&it| module.import(it).is_some())
    };
    let names = || statement.uses.iter().map(|used| &used.name).chain(&statement.defines);
    if !matches!(statement.kind, StatementKind::Definition | StatementKind::Type | StatementKind::ConditionalImport)
        || name.is_empty()
        || (name.starts_with("__") && name.ends_with("__"))
    {
        fault("is not a plain top-level definition")
    } else if statement.defines.iter().any(is_state) {
        fault("is mutable module state")
    } else if let Some(used) = statement.uses.iter().find(|used| module.is_rebound(&used.name)) {
        fault(&format!("uses the mutable module state `{}`", used.name))
    } else if !is_copied && statement.defines.iter().any(is_amended) {
        fault("is set up by top-level code, which cannot move")
    } else if module.profile.modules.are_introspected && load::may_register(source) {
        fault("has a decorator that may register it under the name of its module")
    } else if statement.effect != Effect::None && !load::is_repeatable(tree, file, module, index) {
        fault("runs code with side effects at import")
    } else if module.profile.modules.are_introspected && !is_variable && is_discovered(tree, file, module, index) {
        fault("may be looked up by the module that defines it")
    } else if let Some(used) = statement.uses.iter().find(depends_on_file) {
        fault(&format!("uses `{}`, which depends on the file that it stands in", used.name))
    } else if line.start != statement.span.start
        || !(rest.is_empty() || rest.starts_with(module.profile.style.line_comment))
    {
        fault("shares a line with other code")
    } else if statement.defines.iter().any(|name| module.definers(name).iter().any(|&it| module.import(it).is_some())) {
        fault("is also the name of an import")
    } else if module.items().any(|(_, item)| item.imported == Imported::Glob) {
        fault("may need names from an `import *`")
    } else if imports().max().is_some_and(|&last| {
        module.statements[..last]
            .iter()
            .any(|one| one.effect == Effect::Acts && !matches!(one.kind, StatementKind::Import(_)))
    }) {
        fault("needs an import that comes after code with side effects")
    } else if module.form() == ImportForm::Require && !source.starts_with("class") && source.contains("this.") {
        fault("may be called on the module object")
    } else if tree.outsiders().mocks_file(file) || names().any(|name| tree.outsiders().replaces(stem, name)) {
        fault("is mocked by tests, or uses a name that is, in its present place")
    } else {
        check_unwatched(tree, file, module, index)
    }
}

/// Fails if other code counts on finding the statement, or a name that it uses, in its present file.
fn check_unwatched(tree: &Tree, file: FileId, module: &Module, index: usize) -> Result<(), Reason> {
    let (statement, path) = (&module.statements[index], &module.path);
    let used = statement.uses.iter().map(|used| &used.name).filter(|name| !module.definers(name).is_empty());
    for name in statement.defines.iter().chain(used) {
        if statement.kind != StatementKind::Type && (tree.is_patched(file, name) || module.assigns_by_string()) {
            return Err(format!("`{name}` in `{path}` is mutable module state, since other code may assign it"));
        }
    }
    for name in &statement.defines {
        tree.check_all_read(file, name)?;
        let mut symbols = definitions(tree, file, name).filter(|_| module.profile.modules.are_introspected);
        if let Some(reader) = symbols.find_map(|id| tree.module_readers().of(tree, id)) {
            let reader = tree.path(reader);
            return Err(format!("`{name}` in `{path}` would get another `__module__`, which `{reader}` may read"));
        }
    }
    Ok(())
}

/// Whether nothing names the definition, in a project that looks for definitions by their `__module__`.
fn is_discovered(tree: &Tree, file: FileId, module: &Module, index: usize) -> bool {
    let is_named = |name: &String| {
        let is_outside = |from| tree.symbol(from).file != file && !tree.graph.file(tree.symbol(from).file).test;
        name.starts_with('_')
            || module.uses_of(name).any(|(by, _)| by != index)
            || references(tree, file, name).any(|reference| is_outside(reference.from))
    };
    tree.outsiders().compares_modules && !module.statements[index].defines.iter().any(is_named)
}

/// Whether something may evaluate the annotations of a Python definition, as `get_type_hints(f)` does.
pub(crate) fn is_inspected(tree: &Tree, file: FileId, module: &Module, index: usize) -> bool {
    let is_argument = |reference: &Reference, name: &str| {
        let text = tree.text(tree.symbol(reference.from).file);
        !matches!(reference.kind, ReferenceKind::Import | ReferenceKind::ReExport)
            && text::after(text, reference.offset + name.len() as u32).starts_with([',', ')'])
            && !tree.line(tree.symbol(reference.from).file, reference.line).contains("isinstance(")
    };
    let is_passed =
        |name: &String| references(tree, file, name).any(|it| it.kind != ReferenceKind::Type && is_argument(it, name));
    module.profile.types.are_evaluated
        && tree.outsiders().reads_annotations
        && (module.source(index).starts_with('@') || module.statements[index].defines.iter().any(is_passed))
}

fn definitions<'t>(tree: &'t Tree, file: FileId, name: &'t str) -> impl Iterator<Item = SymbolId> {
    let top_level = tree.symbols.in_file(file).take(1).flat_map(|whole| tree.symbols.children(whole));
    top_level.filter(move |&id| &*tree.symbol(id).name == name && tree.symbol(id).kind != SymbolKind::Interface)
}

fn references<'t>(tree: &'t Tree, file: FileId, name: &'t str) -> impl Iterator<Item = &'t Reference> {
    definitions(tree, file, name).flat_map(|id| tree.symbols.references_to(Target::Symbol(id)))
}

/// A path beside `file` for its code about one of `topics`, which no file has and `taken` does not list.
pub(crate) fn new_path(tree: &Tree, file: FileId, topics: &[String], taken: &[String]) -> Result<String, Reason> {
    let (path, profile) = (tree.path(file), tree.profile(file));
    let (folder, stem) = (text::folder(path), text::stem(path));
    let is_scanned = (profile.modules.is_scanned_folder)(folder);
    let uses_framework = || {
        tree.graph
            .external()
            .iter()
            .any(|one| ["django", "next", "nuxt", "@sveltejs/kit", "@remix-run/react"].contains(&&*one.name))
    };
    if (is_scanned && uses_framework()) || tree.text(file).contains("use server") {
        return Err(format!("a framework would give a new file beside `{path}` a meaning of its own"));
    }
    let is_unimported = |it: &FileId| tree.graph.edges_to(*it).all(|edge| tree.graph.file(edge.from).test);
    if is_unimported(&file) {
        let is_sibling = |it: &FileId| text::folder(tree.path(*it)) == folder && !tree.graph.file(*it).test;
        let (loose, imported): (Vec<_>, Vec<_>) = tree.graph.file_ids().filter(is_sibling).partition(is_unimported);
        if loose.len() > imported.len().max(2) {
            return Err(format!("little imports the files beside `{path}`, so a loader may take in every one of them"));
        }
    }
    if [".d.ts", ".pyi"]
        .iter()
        .any(|it| path.ends_with(it) || tree.graph.find(&format!("{folder}/{stem}{it}")).is_some())
    {
        return Err(format!("`{path}` has its types declared apart from its code"));
    }
    let name = |topic: &str| match stem {
        "__main__" => format!("_{topic}"),
        _ if profile.style.snake_case || stem.contains('_') => format!("{}_{topic}", stem.trim_end_matches('_')),
        // A suffix such as `.service` or `.entity` may be what a framework looks for.
        _ if stem.contains('.') => format!("{}-{topic}", stem.replace('.', "-")),
        _ if stem.contains(char::is_uppercase) => format!("{stem}{}", capitalised(topic)),
        _ => format!("{stem}-{topic}"),
    };
    let extension = text::extension(path);
    let numbered = (2..100).map(|number| format!("{}{number}", name(&topics[0])));
    let names = topics.iter().map(|topic| name(topic)).chain(numbered);
    let mut bases = names.map(|name| format!("{folder}/{name}").trim_start_matches('/').to_owned());
    // Another extension, a folder or another case may win when the import is resolved.
    let has_base = |other: &String, base: &str| {
        other.get(..base.len()).is_some_and(|start| start.eq_ignore_ascii_case(base))
            && other[base.len()..].starts_with(['.', '/'])
    };
    let is_free = |base: &String| {
        !tree.project.paths().iter().chain(taken).any(|other| has_base(other, base))
            && tree.sources.read(&format!("{base}.{extension}")).is_err()
    };
    bases
        .find(is_free)
        .map(|base| format!("{base}.{extension}"))
        .ok_or_else(|| format!("no name is free for a file beside `{path}`"))
}
