//! Lines that ask a framework for a template, a route's name or another key that nothing provides any more.

use depgraph_core::path::{file_name, folder};
use depgraph_core::{Reference, ReferenceKind, SymbolId, SymbolKind, Target};

use super::fault::{Cause, Changed, Fault};
use super::judge::Judge;
use crate::changes::Versions;
use crate::changes::outline::words;

pub(super) fn unmet(judge: &Judge) -> Vec<Fault> {
    let links = judge.versions.old.references().iter().filter(|link| link.kind == ReferenceKind::Framework);
    links.filter_map(|link| lost(judge, link)).collect()
}

fn lost(judge: &Judge, link: &Reference) -> Option<Fault> {
    let versions = judge.versions;
    let Versions { old, new, .. } = versions;
    let (Target::Symbol(target), Some(rule)) = (link.to, link.rule) else { return None };
    let user = versions.new_symbol(link.from).filter(|&user| !new.get(user).is_stand_in())?;
    let line = versions.new_line(link.from, user, link.line);
    if new.references_from(user).any(|now| now.rule == link.rule && now.line == line) {
        return None;
    }
    // A link that a convention makes has no key in the code, and may go without harm.
    let file = new.get(user).file;
    let written = judge.location(judge.path(file), line).text;
    if written != judge.former_location(old.get(link.from).file, link.line).text || !written.contains(['"', '\'']) {
        return None;
    }
    let is_gone = !is_in_place(versions, target);
    let (symbol, path) = (old.get(target), &versions.base.file(old.get(target).file).path);
    let is_named = symbol.kind == SymbolKind::File && written.contains(file_name(path));
    if symbol.is_stand_in() || (symbol.kind != SymbolKind::File && old.get(link.from).kind == SymbolKind::Class) {
        return None;
    }
    let reason = match versions.graph.unseen().unmet_requests.iter().find(|it| (it.from, it.line) == (user, line)) {
        Some(request) => format!("nothing provides the {} `{}` any more", rule.name, request.key),
        None => format!("nothing provides this {} any more", rule.name),
    };
    let fault = Fault::new(file, line, Cause::Key, reason);
    let fault = fault.due_to(versions.new_symbol(target).map_or(Changed::Old(target), Changed::New));
    Some(fault.certain_if(is_gone && is_named && !may_override_library(versions, path)))
}

fn is_in_place(versions: &Versions, old: SymbolId) -> bool {
    let path = &versions.base.file(versions.old.get(old).file).path;
    versions.new_symbol(old).is_some() && versions.graph.find(path).is_some()
}

/// A project's `admin/base.html` takes the place of a library's, which is there again when it goes.
fn may_override_library(versions: &Versions, path: &str) -> bool {
    let group = file_name(folder(path));
    versions.graph.external().iter().any(|import| words(&import.evidence.text).any(|word| word == group))
}
