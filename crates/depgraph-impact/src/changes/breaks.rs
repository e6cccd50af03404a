//! The lines that a diff is certain to break.
//!
//! Every rule is differential: a line counts only if it fails now *and* the base revision shows that it would have
//! worked. So a name that the linker never understood, or a call that it always miscounted, raises no alarm.
//! What is left is dropped if something else may still serve the line (`providers`), or its file allows for it (`guards`).

mod blocks;
mod conditional;
mod guards;
mod handlers;
mod probes;
mod providers;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use depgraph_core::{
    Confidence, External, FileId, Origin, Reference, ReferenceKind, SymbolId, SymbolKind, Target, UnresolvedReason,
};
use rustc_hash::{FxHashMap, FxHashSet};

use self::providers::Providers;
use super::Versions;
use super::fit::misfit;
use crate::mentions::lines;
use crate::paths::stem;
use crate::{Break, ChangeKind};

type Read<'r> = &'r dyn Fn(&str) -> Option<String>;

/// A line of the working tree that fails.
struct Fault {
    line: u32,
    cause: Cause,
    reason: String,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Cause {
    /// The file with this stem is missing.
    File(String),
    Name(String),
    /// The call does not fit.
    Arguments,
}

impl Cause {
    /// What the code would call the missing thing.
    fn name(&self) -> Option<&str> {
        match self {
            Self::File(name) | Self::Name(name) => Some(name.as_str()).filter(|name| !name.is_empty()),
            Self::Arguments => None,
        }
    }
}

type Faults = BTreeMap<FileId, Vec<Fault>>;

pub(super) fn find(versions: &Versions, read: Read) -> Vec<Break> {
    let (mut faults, providers) = (Faults::new(), Providers::new(versions, read));
    lost_files(versions, &mut faults);
    lost_names(versions, &providers, &mut faults);
    misfit_calls(versions, &providers, &mut faults);

    let mut breaks = Vec::new();
    for (file, mut faults) in faults {
        let path = &versions.graph.file(file).path;
        let text = read(path).unwrap_or_default();
        guards::retain_unguarded(&mut faults, versions.graph, file, &text, read);
        faults.sort_by_key(|fault| fault.line);
        faults.dedup_by_key(|fault| fault.line);
        let lines: Vec<&str> = lines(&text).collect();
        for Fault { line, reason, .. } in faults {
            let source = lines.get((line as usize).wrapping_sub(1)).copied().unwrap_or_default();
            breaks.push(Break {
                file: path.clone(),
                line,
                text: depgraph_core::excerpt(source).into_owned(),
                reason,
                definition: None,
            });
        }
    }
    breaks
}

/// Imports of a file that was deleted or moved.
fn lost_files(versions: &Versions, faults: &mut Faults) {
    let Versions { base, graph, .. } = versions;
    let mut lost: FxHashMap<(FileId, &str), (&str, String)> = FxHashMap::default();
    for old in base.file_ids().filter(|&id| graph.find(&base.file(id).path).is_none()) {
        let path = &base.file(old).path;
        let reason = match versions.new_file(old) {
            Some(new) => format!("{path} was moved to {}", graph.file(new).path),
            None if versions.deleted.contains(path.as_str()) => format!("{path} was deleted"),
            None => continue,
        };
        for edge in base.edges_to(old) {
            if let Some(importer) = versions.new_file(edge.from) {
                lost.extend(
                    edge.evidence.iter().map(|evidence| ((importer, &*evidence.text), (stem(path), reason.clone()))),
                );
            }
        }
    }
    // A file that moves takes its relative imports along.
    for (old, new) in versions.moved() {
        for edge in base.edges_from(old) {
            let path = &base.file(edge.to).path;
            let reason = || (stem(path), format!("it no longer leads to {path}, because this file was moved"));
            for evidence in &edge.evidence {
                lost.entry((new, &evidence.text)).or_insert_with(reason);
            }
        }
    }
    let missing = graph.unresolved().iter().filter(|import| import.reason == UnresolvedReason::NotFound);
    // With its file gone, a top-level module looks like a package.
    let is_package = |import: &&External| import.origin == Origin::Package && !versions.dependencies_changed;
    let was_external: FxHashSet<&str> = base.external().iter().map(|import| &*import.name).collect();
    let packages = graph.external().iter().filter(is_package).filter(|import| !was_external.contains(&*import.name));
    let imports = missing
        .map(|import| (import.file, &import.evidence))
        .chain(packages.map(|import| (import.file, &import.evidence)));
    for (file, evidence) in imports.filter(|_| !lost.is_empty()) {
        if let Some((stem, reason)) = lost.get(&(file, &*evidence.text)) {
            let fault = Fault { line: evidence.line, cause: Cause::File((*stem).to_owned()), reason: reason.clone() };
            faults.entry(file).or_default().push(fault);
        }
    }
}

/// Names that used to lead to a definition, and now lead nowhere.
fn lost_names(versions: &Versions, providers: &Providers, faults: &mut Faults) {
    let Versions { base, graph, old, new, .. } = versions;
    let always: FxHashSet<(FileId, &str)> =
        old.dangling().iter().map(|name| (old.get(name.from).file, &*name.name)).collect();
    let mut dangling: BTreeMap<FileId, FxHashMap<&str, Vec<u32>>> = BTreeMap::new();
    for name in new.dangling() {
        let file = new.get(name.from).file;
        if versions.old_file(file).is_none_or(|old| !always.contains(&(old, &*name.name))) {
            dangling.entry(file).or_default().entry(&name.name).or_default().push(name.line);
        }
    }
    let mut removed: FxHashMap<&str, Vec<SymbolId>> = FxHashMap::default();
    for id in versions.with_kind(ChangeKind::Removed).filter_map(|pair| pair.old) {
        removed.entry(&old.get(id).name).or_default().push(id);
    }
    let reason = |id: SymbolId| {
        let (name, path) = (old.qualified_name(id), &base.file(old.get(id).file).path);
        match versions.new_symbol(id) {
            None => format!("`{name}` was removed from {path}"),
            Some(_) => format!("`{name}` of {path} can no longer be reached by this name"),
        }
    };
    for (file, names) in dangling {
        let references = versions
            .old_file(file)
            .into_iter()
            .flat_map(|file| old.in_file(file))
            .flat_map(|id| old.references_from(id));
        let mut meant: FxHashMap<&str, SymbolId> = FxHashMap::default();
        let mut uses = Vec::new();
        for reference in references.filter(|reference| is_certain(reference)) {
            let Target::Symbol(id) = reference.to else { continue };
            let (name, gone) = (&*old.get(id).name, versions.new_symbol(id).is_none());
            // If the definition lives on, only a failing import is certain: a plain name may be a built-in's now.
            let imported = matches!(reference.kind, ReferenceKind::Import | ReferenceKind::ReExport);
            if names.contains_key(name) && (gone || imported || !versions.is_touched(file)) {
                meant.entry(name).or_insert(id);
                uses.extend((gone && !versions.is_touched(file)).then_some((reference.line, id)));
            }
        }
        // Code that the diff added can use what the same diff removed.
        for &name in names.keys() {
            let in_sight = |id: &&SymbolId| {
                let home = versions.new_file(old.get(**id).file);
                old.get(**id).member_name.is_none()
                    && home.is_some_and(|home| home == file || graph.edge(file, home).is_some())
            };
            if let Some(&id) = removed.get(name).and_then(|ids| ids.iter().find(in_sight)) {
                meant.entry(name).or_insert(id);
            }
        }
        uses.extend(meant.iter().flat_map(|(name, &id)| names[name].iter().map(move |&line| (line, id))));
        uses.sort_unstable();
        let mut supplied = FxHashMap::default();
        uses.retain(|&(line, id)| {
            let is_supplied = *supplied.entry(id).or_insert_with(|| providers.may_supply(id, file));
            !is_supplied && !providers.is_left_to_subclasses(id, file, line)
        });
        // A fixture may have moved to a `conftest.py`, where it is found with no import.
        for (line, id) in uses.into_iter().filter(|&(_, id)| !old.get(id).fixture) {
            let cause = Cause::Name(old.get(id).name.to_string());
            faults.entry(file).or_default().push(Fault { line, cause, reason: reason(id) });
        }
    }
}

fn is_certain(reference: &Reference) -> bool {
    reference.confidence != Confidence::Name && reference.kind != ReferenceKind::Override
}

/// Calls that fitted the old parameters, and fit no overload now.
fn misfit_calls(versions: &Versions, providers: &Providers, faults: &mut Faults) {
    let Versions { graph, old, new, .. } = versions;
    // A removed overload leaves its calls to the others.
    let mut reshaped: BTreeMap<(FileId, String), Vec<SymbolId>> = BTreeMap::new();
    for pair in versions.with_kind(ChangeKind::Signature).chain(versions.with_kind(ChangeKind::Removed)) {
        let Some(id) = pair.old.filter(|&id| old.get(id).parameters.is_some()) else { continue };
        if let Some(file) = versions.new_file(old.get(id).file) {
            reshaped.entry((file, old.qualified_name(id))).or_default().push(id);
        }
    }
    // A new constructor or override takes over calls that went elsewhere.
    for id in
        versions.with_kind(ChangeKind::Added).filter_map(|pair| pair.new).filter(|&id| new.get(id).parameters.is_some())
    {
        reshaped.entry((new.get(id).file, new.qualified_name(id))).or_default();
    }
    let mut indexed = None;
    let mut by_name: FxHashMap<String, Vec<SymbolId>> = FxHashMap::default();
    for ((file, name), before) in reshaped {
        if indexed.replace(file) != Some(file) {
            by_name.clear();
            new.in_file(file).for_each(|id| by_name.entry(new.qualified_name(id)).or_default().push(id));
        }
        let callable = |id: &&SymbolId| !matches!(new.get(**id).kind, SymbolKind::Interface | SymbolKind::TypeAlias);
        let overloads: Vec<SymbolId> = by_name.get(&name).into_iter().flatten().filter(callable).copied().collect();
        let (rules, may_go_elsewhere) = (&graph.file(file).traits.calls, OnceCell::new());
        for call in overloads.iter().flat_map(|&id| new.references_to(Target::Symbol(id))) {
            let caller = new.get(call.from).file;
            let checked = rules.are_checked && graph.file(caller).traits.calls.are_checked;
            let Some(arguments) = call.arguments.as_deref().filter(|_| checked && is_certain(call)) else { continue };
            let fitted = (before.is_empty() && !versions.is_touched(caller))
                || before
                    .iter()
                    .filter_map(|&id| old.get(id).parameters.as_deref())
                    .any(|parameters| misfit(parameters, arguments, rules).is_none());
            // The linker may offer the call other candidates: inherited overloads, or those of other files.
            let others =
                new.references_from(call.from).filter(|other| other.offset == call.offset && other.line == call.line);
            let others = others.filter_map(|other| if let Target::Symbol(id) = other.to { Some(id) } else { None });
            let others = others
                .filter(|&id| new.get(id).name == new.get(overloads[0]).name && new.get(id).kind != SymbolKind::Class);
            let refusal = |id: SymbolId| {
                let symbol = new.get(id);
                let rewrapped = symbol.decorated && rules.decorators_wrap;
                misfit(symbol.parameters.as_deref().filter(|_| !rewrapped)?, arguments, rules)
            };
            let mut candidates = overloads.iter().copied().chain(others);
            if let Some(why) =
                candidates.next().and_then(refusal).filter(|_| fitted && candidates.all(|id| refusal(id).is_some()))
                && !*may_go_elsewhere.get_or_init(|| providers.may_take_call(overloads[0], &before))
            {
                let fault = Fault { line: call.line, cause: Cause::Arguments, reason: format!("`{name}` {why}") };
                faults.entry(caller).or_default().push(fault);
            }
        }
    }
}
