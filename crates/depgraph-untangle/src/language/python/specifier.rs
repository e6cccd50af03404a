//! How one Python file names another in an import, in the way that it names the others.

use depgraph_core::{Edge, FileId};
use depgraph_extract::untangle::Imported;

use crate::module::{Binding, bindings};
use crate::text::{self, folder, under};
use crate::tree::Tree;

#[derive(PartialEq, Eq)]
enum ImportStyle {
    Absolute,
    Relative,
}

pub(super) fn between(tree: &Tree, from: FileId, to: &str) -> Option<String> {
    let from_path = &tree.module(from).ok()?.path;
    let to = module_path(to)?;
    if import_style(tree, from) == ImportStyle::Relative {
        let (ups, downs) = text::relative(from_path, to);
        if ups == 0 || share_a_package(tree, from_path, to, downs.len())? {
            return Some(format!("{}{}", ".".repeat(ups + 1), dotted(&downs)?));
        }
    }
    absolute(tree, from, to)
}

/// The name of the file as `__name__` has it, unless that depends on how it is run.
pub(super) fn runtime_name(tree: &Tree, file: FileId) -> Option<String> {
    let module = tree.module(file).ok()?;
    let is_program = module.path.ends_with("__main__.py") || module.text.contains("__name__ ==");
    let is_imported = tree.graph.edges_to(file).next().is_some();
    if is_program || !is_imported {
        return None;
    }
    absolute(tree, file, module_path(&module.path)?)
}

/// A file with no imports from the project follows those that import it.
fn import_style(tree: &Tree, file: FileId) -> ImportStyle {
    let is_relative = |edge: &Edge| edge.evidence.iter().any(|import| import.text.starts_with("from ."));
    let has_relative_import = match tree.graph.edges_from(file) {
        [] => tree.graph.edges_to(file).any(is_relative),
        own => own.iter().any(is_relative),
    };
    if has_relative_import { ImportStyle::Relative } else { ImportStyle::Absolute }
}

/// Whether a relative import that goes `depth` levels down to `to` starts from a package, and not from the root.
fn share_a_package(tree: &Tree, from: &str, to: &str, depth: usize) -> Option<bool> {
    let root = source_root(tree, to);
    if source_root(tree, from) != root {
        return Some(false);
    }
    Some(depth < under(to, root?)?.split('/').count())
}

/// `a/b` for `a/b.py` and for `a/b/__init__.py`.
fn module_path(path: &str) -> Option<&str> {
    let (without_extension, _) = path.rsplit_once('.')?;
    Some(without_extension.trim_end_matches("/__init__"))
}

/// The nearest folder around `path` that is no package.
fn source_root<'p>(tree: &Tree, path: &'p str) -> Option<&'p str> {
    text::with_outer_folders(folder(path)).find(|folder| tree.graph.find(&text::join(folder, "__init__.py")).is_none())
}

/// The folder in which the name of an absolute import starts. It shows a root even where no `__init__.py` does.
fn root_shown_by<'a>(tree: &Tree<'a>, binding: &Binding) -> Option<&'a str> {
    let written = match &binding.item.imported {
        Imported::Module(name) => name.clone(),
        Imported::Name(name) if binding.is_module => format!("{}.{name}", binding.import.specifier),
        _ => binding.import.specifier.clone(),
    };
    let target = module_path(tree.path(binding.target?))?;
    Some(target.strip_suffix(&written.replace('.', "/"))?.trim_end_matches('/'))
}

/// The full name of the module at `to`, which has no extension, as `from` would write it.
fn absolute(tree: &Tree, from: FileId, to: &str) -> Option<String> {
    let bindings = bindings(tree, from, tree.module(from).ok()?);
    let shown_roots = bindings.iter().filter_map(|binding| root_shown_by(tree, binding));
    let inside = shown_roots.chain(source_root(tree, to)).find_map(|root| under(to, root))?;
    dotted(&inside.split('/').collect::<Vec<_>>())
}

fn dotted(parts: &[&str]) -> Option<String> {
    parts.iter().all(|part| part.chars().all(text::is_word)).then(|| parts.join("."))
}
