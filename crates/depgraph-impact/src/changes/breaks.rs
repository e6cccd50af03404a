//! The lines that a diff is certain to break.
//!
//! Every rule is differential: a line counts only if it fails now *and* the base revision shows that it would have
//! worked. So a name that the linker never understood, or a call that it always miscounted, raises no alarm.

use std::collections::BTreeMap;

use depgraph_core::{
    Confidence, External, FileId, Language, Origin, Reference, ReferenceKind, SymbolId, SymbolKind, Target,
    UnresolvedReason,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Versions;
use super::fit::misfit;
use crate::mentions::lines;
use crate::paths::is_word_character;
use crate::{Break, ChangeKind};

/// A line of the working tree, and why it fails.
type Faults = BTreeMap<(FileId, u32), String>;

pub(super) fn find(versions: &Versions, read: &dyn Fn(&str) -> Option<String>) -> Vec<Break> {
    let mut faults = Faults::new();
    lost_files(versions, &mut faults);
    lost_names(versions, &mut faults);
    misfit_calls(versions, &mut faults);

    let faults: Vec<_> = faults.into_iter().collect();
    let mut breaks = Vec::new();
    for in_file in faults.chunk_by(|a, b| a.0.0 == b.0.0) {
        let file = &versions.graph.file(in_file[0].0.0).path;
        let text = read(file).unwrap_or_default();
        let lines: Vec<&str> = lines(&text).collect();
        for ((_, line), reason) in in_file {
            let upto = &lines[..lines.len().min(*line as usize)];
            if !is_expected(upto) {
                let text = upto.last().map(|line| depgraph_core::excerpt(line).into_owned()).unwrap_or_default();
                breaks.push(Break { file: file.clone(), line: *line, text, reason: reason.clone() });
            }
        }
    }
    breaks
}

/// Whether the last of `lines` is meant to fail, as in a test that the old call is refused.
fn is_expected(lines: &[&str]) -> bool {
    let announces = |line: &&str| {
        let asserts = line.contains("raises(") || line.contains("assertRaises") || line.contains("raise_error");
        let mut words = line.split(|character| !is_word_character(character));
        let about_the_call = |word| {
            matches!(
                word,
                "TypeError" | "AttributeError" | "ImportError" | "NameError" | "ArgumentError" | "NoMethodError"
            )
        };
        line.contains("@ts-expect-error") || (asserts && words.any(about_the_call))
    };
    lines.iter().rev().take(2).any(announces)
}

/// Imports of a file that was deleted or moved.
fn lost_files(versions: &Versions, faults: &mut Faults) {
    let Versions { base, graph, .. } = versions;
    let mut lost: FxHashMap<(FileId, &str), String> = FxHashMap::default();
    for old in base.file_ids().filter(|&id| graph.find(&base.file(id).path).is_none()) {
        let path = &base.file(old).path;
        let reason = match versions.new_file(old) {
            Some(new) => format!("{path} was moved to {}", graph.file(new).path),
            None if versions.deleted.contains(path.as_str()) => format!("{path} was deleted"),
            None => continue,
        };
        for edge in base.edges_to(old) {
            if let Some(importer) = versions.new_file(edge.from) {
                lost.extend(edge.evidence.iter().map(|evidence| ((importer, &*evidence.text), reason.clone())));
            }
        }
    }
    // A file that moves takes its relative imports along.
    for (old, new) in versions.moved() {
        for edge in base.edges_from(old) {
            let reason = || format!("it no longer leads to {}, because this file was moved", base.file(edge.to).path);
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
        if let Some(reason) = lost.get(&(file, &*evidence.text)) {
            faults.entry((file, evidence.line)).or_insert_with(|| reason.clone());
        }
    }
}

/// Names that used to lead to a definition, and now lead nowhere.
fn lost_names(versions: &Versions, faults: &mut Faults) {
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
        // A fixture may have moved to a `conftest.py`, where it is found with no import.
        for (line, id) in uses.into_iter().filter(|&(_, id)| !old.get(id).fixture) {
            faults.entry((file, line)).or_insert_with(|| reason(id));
        }
    }
}

fn is_certain(reference: &Reference) -> bool {
    reference.confidence != Confidence::Name && reference.kind != ReferenceKind::Override
}

/// Calls that fitted the old parameters, and fit no overload now.
fn misfit_calls(versions: &Versions, faults: &mut Faults) {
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
        let language = graph.file(file).language;
        for call in overloads.iter().flat_map(|&id| new.references_to(Target::Symbol(id))) {
            let caller = new.get(call.from).file;
            // JavaScript accepts any number of arguments.
            let checked = ![language, graph.file(caller).language].contains(&Language::JavaScript);
            let Some(arguments) = call.arguments.as_deref().filter(|_| checked && is_certain(call)) else { continue };
            let fitted = (before.is_empty() && !versions.is_touched(caller))
                || before
                    .iter()
                    .filter_map(|&id| old.get(id).parameters.as_deref())
                    .any(|parameters| misfit(parameters, arguments, language).is_none());
            // The linker may offer the call other candidates: inherited overloads, or those of other files.
            let others =
                new.references_from(call.from).filter(|other| other.offset == call.offset && other.line == call.line);
            let others = others.filter_map(|other| if let Target::Symbol(id) = other.to { Some(id) } else { None });
            let others = others
                .filter(|&id| new.get(id).name == new.get(overloads[0]).name && new.get(id).kind != SymbolKind::Class);
            let refusal = |id: SymbolId| {
                let symbol = new.get(id);
                // A Python decorator may supply arguments, or take them away.
                let rewrapped = symbol.decorated && language == Language::Python;
                misfit(symbol.parameters.as_deref().filter(|_| !rewrapped)?, arguments, language)
            };
            let mut candidates = overloads.iter().copied().chain(others);
            if let Some(why) =
                candidates.next().and_then(refusal).filter(|_| fitted && candidates.all(|id| refusal(id).is_some()))
            {
                faults.entry((caller, call.line)).or_insert_with(|| format!("`{name}` {why}"));
            }
        }
    }
}
