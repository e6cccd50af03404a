//! Reads a target: a path, `FILE:LINE`, `FILE::name`, a qualified name or a module, in that order.

use std::collections::BTreeSet;

use depgraph_core::path::{ends_with, file_name, folders, module_path};
use depgraph_core::uses::symbols_of;
use depgraph_core::{FileId, Graph, ReferenceKind, SymbolId, SymbolKind, Target, closest};

use crate::{Error, ErrorKind};

/// Never empty.
pub(crate) enum Found {
    Files(Vec<FileId>),
    /// One definition, with its overloads and other variants.
    Symbols(Vec<SymbolId>),
}

pub(crate) fn resolve(graph: &Graph, target: &str) -> Result<Found, Error> {
    let path = target.trim_start_matches("./").trim_end_matches('/');
    if path.is_empty() {
        return Err(not_found("the target is empty", Vec::new()));
    }
    if let Some(files) = at_path(graph, path) {
        return Ok(Found::Files(files));
    }
    if let Some((file, rest)) =
        path.match_indices(':').find_map(|(at, _)| Some((graph.find(&path[..at])?, &path[at + 1..])))
    {
        // Compilers and editors add a column.
        let line = rest.split(':').next().and_then(|line| line.parse().ok());
        return match line {
            Some(line) => at_line(graph, file, line),
            None => in_file(graph, file, rest.trim_start_matches(':')),
        };
    }
    let parts = name_parts(path);
    let ids = (0..symbols_of(graph).all().len()).map(SymbolId::new);
    let definitions = best(graph, ids.filter(|&id| has_name(graph, id, &parts)).collect());
    let modules = modules(graph, &parts.join("/"));
    match (distinct(graph, &definitions).as_slice(), modules.as_slice()) {
        ([], []) => Err(unknown(graph, path)),
        // A function or class is often called like its file, and is then the narrower reading.
        ([_], _) => Ok(Found::Symbols(definitions)),
        ([], [module]) => at_path(graph, module).map(Found::Files).ok_or_else(|| unknown(graph, path)),
        (several, _) => {
            let modules = modules.iter().map(|&module| module.to_owned());
            Err(ambiguous(target, several.iter().map(|&id| describe(graph, id)).chain(modules).collect()))
        }
    }
}

fn at_path(graph: &Graph, path: &str) -> Option<Vec<FileId>> {
    if let Some(file) = graph.find(path) {
        return Some(vec![file]);
    }
    let below = |inner: &str| path == "." || inner.strip_prefix(path).is_some_and(|rest| rest.starts_with('/'));
    Some(graph.file_ids().filter(|&id| below(&graph.file(id).path)).collect::<Vec<_>>()).filter(|ids| !ids.is_empty())
}

fn at_line(graph: &Graph, file: FileId, line: u32) -> Result<Found, Error> {
    let (path, lines) = (&graph.file(file).path, graph.file(file).lines);
    if line == 0 || (lines > 0 && line > lines) {
        return Err(Error::new(
            ErrorKind::UnknownTarget,
            format!("`{path}` has no line {line}: give one from 1 to {lines}"),
        ));
    }
    let symbols = symbols_of(graph);
    Ok(match symbols.at(file, line).filter(|&id| symbols.get(id).kind != SymbolKind::File) {
        Some(id) => Found::Symbols(vec![id]),
        None => Found::Files(vec![file]),
    })
}

fn in_file(graph: &Graph, file: FileId, name: &str) -> Result<Found, Error> {
    let symbols = symbols_of(graph);
    let parts = name_parts(name);
    let mut ids: Vec<_> = symbols.in_file(file).filter(|&id| has_name(graph, id, &parts)).collect();
    let whole_name = parts.join(".");
    if ids.iter().any(|&id| symbols.qualified_name(id) == whole_name) {
        ids.retain(|&id| symbols.qualified_name(id) == whole_name);
    }
    if ids.is_empty() {
        // The file may only pass the name on.
        let passed_on = symbols.in_file(file).take(1).flat_map(|id| symbols.references_from(id));
        let targets = passed_on.filter_map(|reference| match (reference.kind, reference.to) {
            (ReferenceKind::ReExport, Target::Symbol(id)) => Some(id),
            _ => None,
        });
        ids.extend(targets.filter(|&id| has_name(graph, id, &parts)));
    }
    let path = &graph.file(file).path;
    match distinct(graph, &ids).as_slice() {
        [_] => Ok(Found::Symbols(ids)),
        [] => {
            let all: Vec<_> = symbols.in_file(file).skip(1).collect();
            let near = near_symbols(graph, &all, parts.last().copied().unwrap_or_default());
            let offered = if near.is_empty() { all.iter().map(|&id| describe(graph, id)).collect() } else { near };
            Err(not_found(&format!("`{path}` does not define `{name}`"), offered))
        }
        several => Err(ambiguous(name, several.iter().map(|&id| describe(graph, id)).collect())),
    }
}

fn name_parts(name: &str) -> Vec<&str> {
    name.trim_end_matches("()").split(['.', ':', '#', '\\', '/']).filter(|part| !part.is_empty()).collect()
}

/// Whether `parts` is the end of the symbol's name, which goes on through its parents and then its module.
fn has_name(graph: &Graph, id: SymbolId, parts: &[&str]) -> bool {
    let symbols = symbols_of(graph);
    let symbol = symbols.get(id);
    if symbol.kind == SymbolKind::File || symbol.is_stand_in() || parts.last() != Some(&&*symbol.name) {
        return false;
    }
    let qualified = symbols.qualified_name(id);
    let own = name_parts(&qualified);
    let (module, tail) = parts.split_at(parts.len().saturating_sub(own.len()));
    let file = graph.file(symbol.file);
    let module = module.join("/");
    own.ends_with(tail)
        && (module.is_empty() || ends_with(module_path(&file.path), &module) || ends_with(file.module(), &module))
}

/// Leaves out a constructor that is called like its class, and a prototype whose definition is there.
fn best(graph: &Graph, mut ids: Vec<SymbolId>) -> Vec<SymbolId> {
    let symbols = symbols_of(graph);
    let all: BTreeSet<_> = ids.iter().copied().collect();
    ids.retain(|&id| {
        let symbol = symbols.get(id);
        let defined = || {
            symbols.references_to(Target::Symbol(id)).any(|reference| {
                reference.kind == ReferenceKind::Override
                    && all.contains(&reference.from)
                    && symbols.qualified_name(reference.from) == symbols.qualified_name(id)
            })
        };
        let constructor = symbol.kind == SymbolKind::Constructor && symbol.parent.is_some_and(|id| all.contains(&id));
        !(constructor || symbol.declaration && defined())
    });
    ids
}

/// One symbol for each file and qualified name.
fn distinct(graph: &Graph, ids: &[SymbolId]) -> Vec<SymbolId> {
    let symbols = symbols_of(graph);
    let mut seen = BTreeSet::new();
    ids.iter().copied().filter(|&id| seen.insert((symbols.get(id).file, symbols.qualified_name(id)))).collect()
}

/// The files and folders whose path ends with `tail`.
fn modules<'a>(graph: &'a Graph, tail: &str) -> Vec<&'a str> {
    let mut found = BTreeSet::new();
    for file in graph.files().iter().filter(|file| !tail.is_empty() && file.path.contains(tail)) {
        let module = module_path(&file.path);
        if ends_with(module, tail) && module != file.module() {
            found.insert(file.path.as_str());
        }
        found.extend(folders(&file.path).filter(|folder| ends_with(folder, tail)));
    }
    found.into_iter().collect()
}

fn describe(graph: &Graph, id: SymbolId) -> String {
    let symbols = symbols_of(graph);
    let symbol = symbols.get(id);
    let (path, name) = (&graph.file(symbol.file).path, symbols.qualified_name(id));
    format!("{path}::{name}  ({}, line {})", symbol.kind.as_str(), symbol.line)
}

fn near_symbols(graph: &Graph, ids: &[SymbolId], name: &str) -> Vec<String> {
    let symbols = symbols_of(graph);
    let named = || ids.iter().filter(|&&id| symbols.get(id).kind != SymbolKind::File);
    let nearest = closest(name, named().map(|&id| &*symbols.get(id).name));
    named().filter(|&&id| Some(&*symbols.get(id).name) == nearest).map(|&id| describe(graph, id)).collect()
}

fn unknown(graph: &Graph, target: &str) -> Error {
    let path = target.split(':').next().unwrap_or(target);
    let paths = || graph.files().iter().map(|file| file.path.as_str());
    let nearest = closest(file_name(path), paths().map(file_name));
    let mut near: Vec<_> = paths().filter(|path| Some(file_name(path)) == nearest).map(str::to_owned).collect();
    near.sort_by_cached_key(|candidate| strsim::levenshtein(path, candidate));
    if near.is_empty() {
        near.extend(closest(path, paths().flat_map(folders).collect::<BTreeSet<_>>()).map(str::to_owned));
    }
    if !target.contains('/') {
        let ids: Vec<_> = (0..symbols_of(graph).all().len()).map(SymbolId::new).collect();
        near.extend(near_symbols(graph, &ids, name_parts(target).last().copied().unwrap_or_default()));
    }
    not_found(&format!("no source file, folder, module, domain or symbol matches `{target}`"), near)
}

fn not_found(fault: &str, near: Vec<String>) -> Error {
    let remedy = if near.is_empty() { "give a path, FILE:LINE, FILE::name or Class.method" } else { "did you mean" };
    Error::new(ErrorKind::UnknownTarget, format!("{fault}: {remedy}")).offering(near)
}

fn ambiguous(target: &str, mut candidates: Vec<String>) -> Error {
    candidates.sort();
    Error::new(ErrorKind::AmbiguousTarget, format!("`{target}` is ambiguous: name one of these")).offering(candidates)
}
