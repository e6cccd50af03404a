//! Names that used to lead to a definition, and now lead nowhere.

use std::collections::BTreeMap;

use depgraph_core::traits::Checking;
use depgraph_core::{Confidence, Dangling, FileId, Receiver, Reference, Symbol, SymbolId, SymbolKind, Symbols, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fault::{Cause, Changed, Fault};
use super::files::imports_by_name;
use super::hierarchy::{foreign_bases, is_type, members, owner};
use super::judge::{Judge, is_certain, is_import};
use crate::changes::Versions;
use crate::changes::positions::Position;
use crate::hierarchy::enclosing;

pub(super) fn lost(judge: &Judge) -> Vec<Fault> {
    let versions = judge.versions;
    let mut removed: FxHashMap<&str, Vec<SymbolId>> = FxHashMap::default();
    for id in versions.gone() {
        removed.entry(&versions.old.get(id).name).or_default().push(id);
    }
    let mut faults = Vec::new();
    for (file, names) in newly_dangling(versions) {
        faults.extend(User::new(judge, file, &removed).faults(&names));
    }
    faults.extend(unreported(judge));
    faults
}

pub(super) fn reason(versions: &Versions, lost: SymbolId) -> String {
    let (name, path) = (versions.old.qualified_name(lost), &versions.base.file(versions.old.get(lost).file).path);
    match versions.new_symbol(lost) {
        None => format!("`{name}` was removed from {path}"),
        Some(_) => format!("`{name}` of {path} can no longer be reached by this name"),
    }
}

/// A name that leads nowhere now.
struct Lost<'v> {
    name: &'v Dangling,
    /// Whether a library's base class supplied it at the base revision.
    was_inherited: bool,
}

fn all_dangling(symbols: &Symbols) -> impl Iterator<Item = &Dangling> {
    symbols.dangling().iter().chain(symbols.dangling_or_inherited())
}

fn newly_dangling<'v>(versions: &Versions<'v>) -> BTreeMap<FileId, Vec<Lost<'v>>> {
    let Versions { old, new, .. } = *versions;
    // Whether it was open, by its place now. Where the code has changed, only the name can be compared.
    let mut by_place: FxHashMap<(FileId, u32), bool> = FxHashMap::default();
    let mut by_name: FxHashSet<(FileId, &str)> = FxHashSet::default();
    for name in all_dangling(old) {
        let file = old.get(name.from).file;
        match versions.position_now(file, name.offset, name.line) {
            Some(now) => _ = by_place.insert((file, now.offset), name.open),
            None => _ = by_name.insert((file, &name.name)),
        }
    }
    let mut by_file: BTreeMap<FileId, Vec<Lost>> = BTreeMap::new();
    for name in all_dangling(new) {
        let file = new.get(name.from).file;
        let old_file = versions.old_file(file);
        let was_open = old_file.and_then(|old| by_place.get(&(old, name.offset)));
        let was_inherited = was_open == Some(&true) && !name.open;
        if was_inherited || (was_open.is_none() && old_file.is_none_or(|old| !by_name.contains(&(old, &*name.name)))) {
            by_file.entry(file).or_default().push(Lost { name, was_inherited });
        }
    }
    by_file
}

/// A file that has lost names, and what its names led to at the base revision.
struct User<'u, 'a> {
    judge: &'u Judge<'a>,
    file: FileId,
    /// Each use with its target, and where it is now if the code around it is as it was.
    before: Vec<(&'u Reference, SymbolId, Option<Position>)>,
    removed: &'u FxHashMap<&'u str, Vec<SymbolId>>,
}

impl<'u, 'a> User<'u, 'a> {
    fn new(judge: &'u Judge<'a>, file: FileId, removed: &'u FxHashMap<&'u str, Vec<SymbolId>>) -> Self {
        let (versions, old) = (judge.versions, judge.versions.old);
        let definitions = versions.old_file(file).into_iter().flat_map(|file| old.in_file(file));
        let uses = definitions.flat_map(|id| old.references_from(id)).filter(|used| is_certain(used));
        let before = uses.filter_map(|used| match used.to {
            Target::Symbol(target) => Some((used, target, versions.use_now(used))),
            _ => None,
        });
        Self { judge, file, before: before.collect(), removed }
    }

    fn faults(&self, names: &[Lost]) -> Vec<Fault> {
        let versions = self.judge.versions;
        let mut faults = Vec::new();
        let mut gone: BTreeMap<SymbolId, bool> = BTreeMap::new();
        for &Lost { name, was_inherited } in names {
            if was_inherited {
                faults.extend(self.lost_inherited(name));
                continue;
            }
            // A fixture may have moved to a `conftest.py`, where it is found with no import.
            let Some((meant, used)) = self.meant(name).filter(|&(id, _)| !versions.old.get(id).fixture) else {
                continue;
            };
            let fault = self.fault(name.line, meant).certain_if(self.is_certain(name, meant, used));
            if versions.new_symbol(meant).is_none() && name.receiver == Receiver::None {
                *gone.entry(meant).or_default() |= fault.is_certain;
            }
            faults.push(fault);
        }
        // What the file has imported may go by an alias, which the linker does not report again.
        for &(used, target, now) in &self.before {
            if let Some((&is_certain, now)) =
                gone.get(&target).zip(now).filter(|&(_, now)| !leads_on(versions, used, now))
            {
                faults.push(self.fault(now.line, target).certain_if(is_certain));
            }
        }
        faults
    }

    fn fault(&self, line: u32, meant: SymbolId) -> Fault {
        let versions = self.judge.versions;
        let cause = Cause::Name(versions.old.get(meant).name.to_string());
        let definition = versions.new_symbol(meant).map_or(Changed::Old(meant), Changed::New);
        Fault::new(self.file, line, cause, reason(versions, meant)).due_to(definition)
    }

    /// The definition that the name led to, or would have, with the use that shows it.
    fn meant(&self, name: &Dangling) -> Option<(SymbolId, Option<&'u Reference>)> {
        let versions = self.judge.versions;
        let Versions { graph, old, .. } = versions;
        let has_name = |id: SymbolId| old.get(id).name == name.name;
        let same_place = self.before.iter().filter(|(.., now)| now.is_some_and(|now| now.offset == name.offset));
        if let Some(&(used, target, _)) = same_place.min_by_key(|&&(_, target, _)| !has_name(target)) {
            return Some((target, Some(used)));
        }
        if let Some(ty) = name.receiver_type {
            return Some((members(old, versions.old_symbol(ty)?).find(|&id| has_name(id))?, None));
        }
        let is_like = |used: &Reference| (used.receiver == Receiver::None) == (name.receiver == Receiver::None);
        let elsewhere =
            self.before.iter().filter(|(used, target, now)| now.is_none() && has_name(*target) && is_like(used));
        if let Some(&(used, target, _)) = elsewhere.min_by_key(|(used, ..)| !is_import(used)) {
            return Some((target, Some(used)));
        }
        // Code that the diff added can use what the same diff removed.
        let is_in_sight = |id: &&SymbolId| {
            let home = versions.new_file(old.get(**id).file);
            let is_seen = home.is_some_and(|home| home == self.file || graph.edge(self.file, home).is_some());
            is_seen && old.get(**id).member_name.is_none() && name.receiver == Receiver::None
        };
        let removed = self.removed.get(&*name.name).filter(|_| versions.is_touched(self.file))?;
        Some((*removed.iter().find(is_in_sight)?, None))
    }

    fn is_certain(&self, name: &Dangling, meant: SymbolId, used: Option<&Reference>) -> bool {
        let (judge, versions) = (self.judge, self.judge.versions);
        let symbol = versions.old.get(meant);
        let is_gone = versions.new_symbol(meant).is_none();
        if judge.may_supply(meant, self.file) || judge.is_left_to_subclasses(meant, self.file, name.line) {
            return false;
        }
        let Some(ty) = name.receiver_type else {
            // If the definition lives on, a plain name that the file no longer imports may be a built-in's now.
            let is_import = used.is_some_and(is_import) && self.is_on_line_of_import(name);
            let is_sure = is_gone || is_import || (!versions.is_touched(self.file) && name.receiver == Receiver::None);
            return is_sure && !name.open;
        };
        // Where the receiver has another type now, that may be less than the compiler knows of it.
        let had_type = used.and_then(|used| used.receiver_type).map(|before| versions.new_symbol(before));
        let is_same_type = had_type.is_none_or(|before| before == Some(ty));
        let is_supplied = judge.type_may_have(ty, symbol) || (name.open && judge.library_may_have(ty, meant));
        (is_same_type || is_gone) && !is_supplied
    }

    fn is_on_line_of_import(&self, name: &Dangling) -> bool {
        let versions = self.judge.versions;
        let mut statements = versions.graph.edges_from(self.file).iter().flat_map(|edge| &edge.evidence);
        !versions.is_touched(self.file)
            || statements.any(|statement| statement.line == name.line)
            || versions.new.references_from(name.from).any(|used| is_import(used) && used.line == name.line)
    }

    /// A member that came from a library's class, which the type no longer extends.
    fn lost_inherited(&self, name: &Dangling) -> Option<Fault> {
        let (judge, versions) = (self.judge, self.judge.versions);
        let ty = name.receiver_type?;
        let lost_bases = foreign_bases(versions.old, versions.old_symbol(ty)?);
        let rules = &judge.traits(versions.new.get(ty).file).members;
        let base = lost_bases.into_iter().find(|base| rules.standard_type_has(base, &name.name) != Some(false))?;
        let wanted = Symbol::new(name.name.clone(), SymbolKind::Method, self.file, name.line);
        let is_known = rules.standard_type_has(base, &name.name).is_some();
        let is_compiled = judge.traits(self.file).failures.checking != Checking::RunTime;
        let reason = format!("`{}` is no longer a `{base}`, and so has no `{}`", versions.new.get(ty).name, name.name);
        let fault = Fault::new(self.file, name.line, Cause::Name(name.name.to_string()), reason);
        (!judge.type_may_have(ty, &wanted)).then(|| fault.due_to(Changed::New(ty)).certain_if(is_known || is_compiled))
    }
}

/// Whether what stands now where `used` stood leads to some definition.
pub(super) fn leads_on(versions: &Versions, used: &Reference, now: Position) -> bool {
    let Some(user) = versions.new_symbol(used.from) else { return false };
    versions.new.references_from(user).any(|it| it.offset == now.offset && is_certain(it))
}

/// The linker does not report a name that may come from a library's glob, trait or base class. In compiled code, such
/// a use of a removed definition still fails if nothing known can have the name.
fn unreported(judge: &Judge) -> Vec<Fault> {
    let versions = judge.versions;
    let Versions { base, old, new, .. } = versions;
    let is_compiled = |id| matches!(base.file(old.get(id).file).traits.failures.checking, Checking::Compiler(_));
    let mut faults = Vec::new();
    for gone in versions.gone().filter(|&id| is_compiled(id) && old.get(id).kind != SymbolKind::Constructor) {
        let symbol = old.get(gone);
        // Whoever renames a type does not mean its users to get a library's, unless an import says so.
        let is_renamed = versions.is_renamed(gone);
        let is_renamed_type = is_renamed
            && is_type(old, gone)
            && !versions.new_file(symbol.file).is_some_and(|home| imports_by_name(judge, home, &symbol.name));
        let may_have = |&ty: &SymbolId| judge.type_may_have(ty, symbol) || judge.library_may_have(ty, gone);
        for used in old.references_to(Target::Symbol(gone)).filter(|used| is_certain(used)) {
            let Some((user, now)) = versions.new_symbol(used.from).zip(versions.use_now(used)) else { continue };
            let fails = if is_type(old, gone) {
                is_renamed_type && used.confidence == Confidence::Exact && !versions.is_edited(user)
            } else if used.receiver == Receiver::None {
                let types: Vec<_> = enclosing(new, user).filter(|&id| is_type(new, id)).collect();
                let is_open = types.iter().any(|&ty| new.get(ty).foreign_base);
                owner(old, gone).is_some() && is_open && !types.iter().any(may_have)
            } else {
                let ty = used.receiver_type.and_then(|ty| versions.new_symbol(ty));
                is_renamed
                    && !versions.is_edited(user)
                    && ty.is_some_and(|ty| !may_have(&ty))
                    && has_same_types(versions, user)
            };
            if fails && !leads_on(versions, used, now) {
                let fault = Fault::new(
                    new.get(user).file,
                    now.line,
                    Cause::Name(symbol.name.to_string()),
                    reason(versions, gone),
                );
                faults.push(fault.due_to(Changed::Old(gone)));
            }
        }
    }
    faults
}

/// Whether no function or field that `user` refers to has changed, so that its values have the types that they had.
fn has_same_types(versions: &Versions, user: SymbolId) -> bool {
    versions
        .new
        .references_from(user)
        .all(|used| !matches!(used.to, Target::Symbol(id) if versions.is_edited(id) && !is_type(versions.new, id)))
}
