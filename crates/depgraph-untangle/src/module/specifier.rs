//! How one file names another in an import, in the way that it names the others.

use depgraph_core::{FileId, Language};
use depgraph_extract::untangle::Imported;

use super::bindings;
use crate::text::{self, folder, under};
use crate::tree::Tree;

/// The specifier by which `from` imports the file at `to`, which need not exist yet.
pub(crate) fn specifier(tree: &Tree, from: FileId, to: &str) -> Option<String> {
    if tree.language(from) == Language::Python { python(tree, from, to) } else { ecma(tree, from, to) }
}

/// How many folders lead up from the one of `from`, and the parts that then lead down to `to`.
fn relative<'p>(from: &str, to: &'p str) -> (usize, Vec<&'p str>) {
    let own: Vec<_> = folder(from).split('/').filter(|part| !part.is_empty()).collect();
    let parts: Vec<_> = to.split('/').collect();
    let shared = own.iter().zip(&parts[..parts.len() - 1]).take_while(|(one, other)| one == other).count();
    (own.len() - shared, parts[shared..].to_vec())
}

fn ecma(tree: &Tree, from: FileId, to: &str) -> Option<String> {
    let (ups, downs) = relative(tree.path(from), to);
    let path = format!("{}{}", if ups == 0 { "./".to_owned() } else { "../".repeat(ups) }, downs.join("/"));
    let (base, extension) = path.rsplit_once('.').filter(|(base, _)| !base.contains(['"', '\'', '\\', '\n']))?;
    let edges = tree.graph.edges_from(from).iter().chain(tree.graph.edges_to(from));
    let edges = edges.filter(|edge| matches!(tree.language(edge.to), Language::TypeScript | Language::JavaScript));
    let quoted = edges.flat_map(|edge| &edge.evidence).filter_map(|one| one.text.rsplit(['"', '\'']).nth(1));
    let sample = quoted.min_by_key(|specifier| !specifier.starts_with('.'));
    let emitted = extension.replace("tsx", "js").replace("ts", "js");
    Some(match sample.map(|sample| sample.rsplit('.').next().unwrap_or_default()) {
        Some("ts" | "tsx" | "mts" | "cts") => path,
        Some("js" | "jsx" | "mjs" | "cjs") => format!("{base}.{emitted}"),
        _ if extension.starts_with(['m', 'c']) => format!("{base}.{emitted}"),
        _ => base.to_owned(),
    })
}

fn python(tree: &Tree, from: FileId, to: &str) -> Option<String> {
    let module = tree.module(from).ok()?;
    let to = to.rsplit_once('.')?.0.trim_end_matches("/__init__");
    let root_of = |path| root_of(tree, path);
    let (ups, downs) = relative(&module.path, to);
    // A file with no imports from the project follows those that import it.
    let own = tree.graph.edges_from(from);
    let models = own.iter().chain(tree.graph.edges_to(from).filter(|_| own.is_empty()));
    let is_relative = models.flat_map(|edge| &edge.evidence).any(|one| one.text.starts_with("from ."));
    if is_relative
        && (ups == 0
            || root_of(&module.path) == root_of(to) && downs.len() < under(to, root_of(to)?)?.split('/').count())
    {
        return Some(format!("{}{}", ".".repeat(ups + 1), dotted(&downs)?));
    }
    absolute(tree, from, to)
}

/// The name of the Python file as `__name__` has it, unless that depends on how it is run.
pub(super) fn python_name(tree: &Tree, file: FileId) -> Option<String> {
    let module = tree.module(file).ok()?;
    let is_program = module.path.ends_with("__main__.py") || module.text.contains("__name__ ==");
    let path = module.path.rsplit_once('.')?.0.trim_end_matches("/__init__");
    absolute(tree, file, path).filter(|_| !is_program && tree.graph.edges_to(file).next().is_some())
}

/// The nearest folder around `path` that is no package.
fn root_of<'p>(tree: &Tree, path: &'p str) -> Option<&'p str> {
    let mut folders = std::iter::successors(Some(folder(path)), |&it| (!it.is_empty()).then(|| folder(it)));
    folders.find(|folder| tree.graph.find(format!("{folder}/__init__.py").trim_start_matches('/')).is_none())
}

fn dotted(parts: &[&str]) -> Option<String> {
    parts.iter().all(|part| part.chars().all(text::is_word)).then(|| parts.join("."))
}

/// The full name of the module at `to`, which has no extension, as `from` would write it.
fn absolute(tree: &Tree, from: FileId, to: &str) -> Option<String> {
    let module = tree.module(from).ok()?;
    // An absolute import that resolves shows where names start, even in a package with no `__init__.py`.
    let roots = bindings(tree, from, module).into_iter().filter_map(|binding| {
        let written = match &binding.item.imported {
            Imported::Module(name) => name.clone(),
            Imported::Name(name) if binding.is_module => format!("{}.{name}", binding.import.specifier),
            _ => binding.import.specifier.clone(),
        };
        let target = tree.path(binding.target?).rsplit_once('.')?.0.trim_end_matches("/__init__");
        Some(target.strip_suffix(&written.replace('.', "/"))?.trim_end_matches('/'))
    });
    let inside = roots.chain(root_of(tree, to)).find_map(|root| under(to, root))?;
    dotted(&inside.split('/').collect::<Vec<_>>())
}
