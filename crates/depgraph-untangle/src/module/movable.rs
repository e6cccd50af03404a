//! Whether a top-level definition would mean the same in another file, and what must go with it.

use depgraph_core::{FileId, Language, SymbolKind, Target};
use depgraph_extract::untangle::{Effect, ImportForm, Imported, StatementKind};

use super::{Module, is_comment};
use crate::edit::Reason;
use crate::text::{self, capitalised, is_listed};
use crate::tree::{Tree, reach};

/// Names whose meaning depends on the file that they stand in.
const OF_THE_FILE: &str = "__name__ __file__ __doc__ __all__ __spec__ __path__ globals eval exec import.meta __filename \
    module exports";
/// A value that starts out like this is there to be filled.
const EMPTY: [&str; 8] = ["= {}", "= []", "Map()", "Set()", "set()", "dict()", "list()", ">()"];
/// Frameworks take every file in such a folder for a page, a command or a migration.
const SCANNED: &str = "pages routes commands migrations";

impl Module {
    /// The statements that `statement` cannot do without, imports aside.
    pub(crate) fn needs(&self, statement: usize) -> Vec<usize> {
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

    fn is_variable(&self, statement: usize) -> bool {
        let source = self.source(statement).trim_start_matches("export ");
        match text::word_at(source, 0) {
            word if self.is_python() => !matches!(word, "" | "def" | "async" | "class"),
            word => matches!(word, "const" | "let" | "var"),
        }
    }

    /// Whether `name` may stand for different things over time.
    pub(crate) fn is_rebound(&self, name: &str) -> bool {
        let definers = self.definers(name);
        self.uses_of(name).any(|(_, used)| used.rebound)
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
    let is_state = |name: &String| {
        module.is_rebound(name)
            || module.uses_of(name).any(|(_, used)| used.mutated)
            || (module.is_variable(index) && EMPTY.iter().any(|it| source.trim_end_matches(';').ends_with(it)))
    };
    let imports = || {
        statement.uses.iter().flat_map(|used| module.definers(&used.name)).filter(|&&it| module.import(it).is_some())
    };
    let names = || statement.uses.iter().map(|used| &used.name).chain(&statement.defines);
    if !matches!(statement.kind, StatementKind::Definition | StatementKind::Type)
        || name.is_empty()
        || (name.starts_with("__") && name.ends_with("__"))
    {
        fault("is not a plain top-level definition")
    } else if statement.defines.iter().any(is_state) || is_assigned_elsewhere(tree, file, name) {
        fault("is mutable module state")
    } else if let Some(used) = statement.uses.iter().find(|used| module.is_rebound(&used.name)) {
        fault(&format!("uses the mutable module state `{}`", used.name))
    } else if statement.effect != Effect::None {
        fault("runs code at import, which may have side effects")
    } else if let Some(used) = statement.uses.iter().find(|used| is_listed(OF_THE_FILE, &used.name)) {
        fault(&format!("uses `{}`, which depends on the file that it stands in", used.name))
    } else if line.start != statement.span.start
        || !(rest.is_empty() || rest.starts_with("//") || (module.is_python() && is_comment(rest, module.language)))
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
        Ok(())
    }
}

/// Whether another file assigns to the variable, as `settings.limit = 3` does.
fn is_assigned_elsewhere(tree: &Tree, file: FileId, name: &str) -> bool {
    let top_level = tree.symbols.in_file(file).take(1).flat_map(|whole| tree.symbols.children(whole));
    let named = top_level.filter(|&id| &*tree.symbol(id).name == name && tree.symbol(id).kind != SymbolKind::Interface);
    named.flat_map(|id| tree.symbols.references_to(Target::Symbol(id))).any(|reference| {
        let text = tree.text(tree.symbol(reference.from).file);
        let rest = text::after(text, reference.offset + name.len() as u32).trim_start_matches([' ', '+', '-', '|']);
        text::before(text, reference.offset).ends_with('.') && rest.starts_with("= ")
    })
}

/// A path beside `file` for its code about `topic`, which no file has and `taken` does not list.
pub(crate) fn new_path(tree: &Tree, file: FileId, topic: &str, taken: &[String]) -> Result<String, Reason> {
    let (path, is_python) = (tree.path(file), tree.language(file) == Language::Python);
    let (folder, stem) = (text::folder(path), text::stem(path));
    let is_scanned = if is_python {
        is_listed(SCANNED, text::file_name(folder)) && !folder.ends_with("routes")
    } else {
        folder.split('/').any(|it| is_listed(SCANNED, it))
    };
    let uses_framework = || {
        tree.graph
            .external()
            .iter()
            .any(|one| ["django", "next", "nuxt", "@sveltejs/kit", "@remix-run/react"].contains(&&*one.name))
    };
    if (is_scanned && uses_framework()) || tree.text(file).contains("use server") {
        return Err(format!("a framework would give a new file beside `{path}` a meaning of its own"));
    }
    if [".d.ts", ".pyi"]
        .iter()
        .any(|it| path.ends_with(it) || tree.graph.find(&format!("{folder}/{stem}{it}")).is_some())
    {
        return Err(format!("`{path}` has its types declared apart from its code"));
    }
    let name = match stem {
        _ if is_python || stem.contains('_') => format!("{}_{topic}", stem.trim_end_matches('_')),
        _ if stem.contains(char::is_uppercase) => format!("{stem}{}", capitalised(topic)),
        _ => format!("{stem}-{topic}"),
    };
    let extension = path.rsplit('.').next().unwrap_or_default();
    let numbers = std::iter::once(String::new()).chain((2..100).map(|number| number.to_string()));
    let mut bases = numbers.map(|number| format!("{folder}/{name}{number}").trim_start_matches('/').to_owned());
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
