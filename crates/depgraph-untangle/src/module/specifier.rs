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
    let is_package = |folder: &str| tree.graph.find(format!("{folder}/__init__.py").trim_start_matches('/')).is_some();
    let root_of = |path| {
        let mut folders = std::iter::successors(Some(folder(path)), |&it| (!it.is_empty()).then(|| folder(it)));
        folders.find(|folder| !is_package(folder))
    };
    let dotted = |parts: &[&str]| parts.iter().all(|part| part.chars().all(text::is_word)).then(|| parts.join("."));
    let (ups, downs) = relative(&module.path, to);
    let is_relative = module.imports().any(|(_, import)| import.specifier.starts_with('.'));
    if is_relative
        && (ups == 0
            || root_of(&module.path) == root_of(to) && downs.len() < under(to, root_of(to)?)?.split('/').count())
    {
        return Some(format!("{}{}", ".".repeat(ups + 1), dotted(&downs)?));
    }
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
    let inside = roots.chain(root_of(to)).find_map(|root| under(to, root))?;
    dotted(&inside.split('/').collect::<Vec<_>>())
}
