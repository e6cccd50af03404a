//! What the project offers by a key and not by a name: routes, templates, programs and the exports of a package.

use std::collections::BTreeSet;

use depgraph_core::{Endpoint, FileId, Graph, ReferenceKind, SymbolId, SymbolKind, Symbols, Target, is_sample};
use rustc_hash::FxHashSet;

use super::Found;
use super::fault::{Cause, Changed, Fault};
use super::files::fate;
use super::judge::Judge;
use crate::Break;
use crate::changes::Versions;

/// The requests that a route served, and that nothing serves now.
pub(super) fn requests(judge: &Judge) -> Vec<Fault> {
    let versions = judge.versions;
    let mut faults = Vec::new();
    for endpoint in lost_endpoints(versions) {
        let was_its_caller = |file, text: &str| {
            endpoint.callers.iter().any(|call| versions.new_file(call.file) == Some(file) && call.text == text)
        };
        for call in versions.graph.unmatched_calls().iter().filter(|call| call.matches == 0) {
            if was_its_caller(call.file, &call.text) {
                let reason = format!("`{} {}` is no longer served", endpoint.method, endpoint.path);
                let mut fault = Fault::new(call.file, call.line, Cause::Key, reason);
                let handler = versions.old.at(endpoint.file, endpoint.line);
                fault.definition = handler.map(Changed::Old);
                // A computed part of the path may be meant for some other route.
                faults.push(fault.certain_if(!call.path.contains("{}") || endpoint.path.contains('{')));
            }
        }
    }
    faults
}

fn lost_endpoints<'v>(versions: &Versions<'v>) -> Vec<&'v Endpoint> {
    // The names of a path's parameters mean nothing to a client.
    let shape = |path: &str| -> String {
        path.split('/')
            .map(|part| if part.starts_with('{') && part.ends_with('}') { "{}" } else { part })
            .collect::<Vec<_>>()
            .join("/")
    };
    let served: FxHashSet<_> =
        versions.graph.endpoints().iter().map(|it| (it.method.as_str(), shape(&it.path))).collect();
    let is_served =
        |old: &Endpoint| [old.method.as_str(), "ANY"].into_iter().any(|it| served.contains(&(it, shape(&old.path))));
    versions.base.endpoints().iter().filter(|old| !is_served(old)).collect()
}

/// What the outside world may be using, and is gone. Each is a suspect at the place that it had.
pub(super) fn add_lost_offers(judge: &Judge, found: &mut Found) {
    let versions = judge.versions;
    let Versions { base, old, .. } = versions;
    let mut add =
        |file: FileId, line, reason| found.add(Break::new(judge.former_location(file, line), reason, None), false);
    for endpoint in lost_endpoints(versions).into_iter().filter(|endpoint| !base.is_test_only(endpoint.file)) {
        let reason = format!("`{} {}` is no longer served, and clients may ask for it", endpoint.method, endpoint.path);
        add(endpoint.file, endpoint.line, reason);
    }
    let fronts = base.file_ids().filter(|&file| is_front(base, file));
    for front in fronts {
        if let Some(fate) = fate(versions, front).filter(|_| base.file(front).entry) {
            add(front, 1, format!("{fate}, and it may be started or imported from outside"));
            continue;
        }
        let Some(now) = versions.new_file(front) else { continue };
        let before = exports(base, old, front);
        let after = exports(versions.graph, versions.new, now);
        let kept: BTreeSet<&str> = after.iter().map(|&(id, _)| &*versions.new.get(id).name).collect();
        for (id, line) in before.into_iter().filter(|&(id, _)| !kept.contains(&*old.get(id).name)) {
            let reason = format!("`{}` is no longer exported, and other projects may use it", old.get(id).name);
            add(front, line, reason);
        }
    }
}

/// Whether the file is a program or a page, or what the users of a package import.
fn is_front(graph: &Graph, id: FileId) -> bool {
    let file = graph.file(id);
    let is_package_root =
        file.barrel && file.initializer.is_none() && graph.edges_to(id).all(|it| !graph.file(it.from).barrel);
    !file.test && !is_sample(&file.path) && (file.entry || is_package_root)
}

/// The definitions that a front offers by name, each with the line that does so.
fn exports(graph: &Graph, symbols: &Symbols, front: FileId) -> Vec<(SymbolId, u32)> {
    let Some(whole) = symbols.in_file(front).next() else { return Vec::new() };
    let file = graph.file(front);
    let is_offered =
        |id: SymbolId| symbols.get(id).public && !symbols.get(id).test && symbols.get(id).kind != SymbolKind::File;
    let mut exports = Vec::new();
    for used in symbols.references_from(whole) {
        let passes_on = used.kind == ReferenceKind::ReExport || (file.barrel && used.kind == ReferenceKind::Import);
        if let Target::Symbol(id) = used.to
            && passes_on
            && is_offered(id)
        {
            exports.push((id, used.line));
        }
    }
    if file.traits.members.declares_exports {
        exports.extend(symbols.children(whole).filter(|&id| is_offered(id)).map(|id| (id, symbols.get(id).line)));
    }
    exports
}
