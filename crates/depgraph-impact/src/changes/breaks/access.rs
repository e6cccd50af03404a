//! Uses of a definition that has become less visible, or has changed between static and instance.

use depgraph_core::context::SignKind;
use depgraph_core::path::folder;
use depgraph_core::traits::{ModuleReach, Privacy};
use depgraph_core::{
    FileId, Package, Parameter, ParameterKind, Receiver, Reference, ReferenceKind, SymbolId, SymbolKind, Target,
    Visibility,
};

use super::fault::{Cause, Changed, Fault};
use super::fit::misfit;
use super::hierarchy::{is_type, modules_around, owner};
use super::judge::{Judge, is_certain};
use crate::changes::Versions;
use crate::hierarchy::{ancestors, enclosing, enclosing_type};

/// A use that worked at the base revision, or that the diff wrote.
struct Site<'r> {
    /// As it was, if its code is unchanged.
    used: &'r Reference,
    user: SymbolId,
    line: u32,
    offset: u32,
}

/// The uses of a definition that both revisions have. The linker may no longer follow those that fail.
fn sites<'r>(versions: &Versions<'r>, before: SymbolId, after: SymbolId) -> Vec<Site<'r>> {
    let is_code =
        |used: &&Reference| is_certain(used) && !matches!(used.kind, ReferenceKind::String | ReferenceKind::Mock);
    let mut sites = Vec::new();
    for used in versions.old.references_to(Target::Symbol(before)).filter(is_code) {
        if let Some((user, now)) = versions.new_symbol(used.from).zip(versions.use_now(used)) {
            sites.push(Site { used, user, line: now.line, offset: now.offset });
        }
    }
    let is_touched = |used: &&Reference| versions.is_touched(versions.new.get(used.from).file);
    for used in versions.new.references_to(Target::Symbol(after)).filter(is_code).filter(is_touched) {
        if !sites.iter().any(|site| (site.user, site.offset) == (used.from, used.offset)) {
            sites.push(Site { used, user: used.from, line: used.line, offset: used.offset });
        }
    }
    sites.retain(|site| !versions.new.get(site.user).is_stand_in());
    sites
}

impl Site<'_> {
    /// The other definitions that it may mean: overloads, or what it finds in place of the changed one.
    fn alternatives(&self, versions: &Versions, changed: SymbolId) -> Vec<SymbolId> {
        let new = versions.new;
        let here = new.references_from(self.user).filter(|it| it.offset == self.offset && is_certain(it));
        let targets = here.filter_map(|it| if let Target::Symbol(id) = it.to { Some(id) } else { None });
        let fits = |id: SymbolId| match (&new.get(id).parameters, &self.used.arguments) {
            (Some(parameters), Some(arguments)) => {
                misfit(parameters, arguments, &versions.graph.file(new.get(id).file).traits.calls).is_none()
            }
            _ => true,
        };
        let is_like = |id: SymbolId| is_type(new, id) == is_type(new, changed);
        targets.filter(|&id| id != changed && is_like(id) && fits(id)).collect()
    }

    /// Whether an overload that the linker passed over may take the call.
    fn has_runner_up(&self, versions: &Versions) -> bool {
        let here = versions.new.references_from(self.user).filter(|it| it.offset == self.offset);
        here.filter_map(|it| it.arguments.as_deref()).any(|arguments| arguments.have_runner_up)
    }

    fn fault(&self, judge: &Judge, changed: SymbolId, why: &str) -> Fault {
        let new = judge.versions.new;
        let reason = format!("`{}` {why}", new.qualified_name(changed));
        let cause = Cause::Name(new.get(changed).name.to_string());
        Fault::new(new.get(self.user).file, self.line, cause, reason).due_to(Changed::New(changed))
    }

    /// A suspect, if only the types of the arguments say whether it meant `changed` or one of these overloads.
    fn doubt(&self, judge: &Judge, changed: SymbolId, why: &str, others: &[SymbolId]) -> Option<Fault> {
        let new = judge.versions.new;
        let is_overload = |&id: &SymbolId| new.get(id).parent == new.get(changed).parent;
        (self.used.arguments.is_some() && others.iter().all(is_overload))
            .then(|| self.fault(judge, changed, &format!("{why}, and another overload may not fit")).suspected())
    }
}

pub(super) fn hidden(judge: &Judge) -> Vec<Fault> {
    let versions = judge.versions;
    let Versions { old, new, .. } = versions;
    let mut faults = Vec::new();
    for (before, after) in versions.kept().filter(|&(was, is)| new.get(is).visibility < old.get(was).visibility) {
        let symbol = new.get(after);
        let why = match symbol.visibility {
            Visibility::Private => "is now private",
            Visibility::Protected => "is now protected",
            _ => "can no longer be used outside its package",
        };
        let mut uses = sites(versions, before, after);
        if is_type(new, after)
            && judge.traits(symbol.file).access.privacy == Privacy::Module
            && uses.iter().all(|site| may_use(judge, site, after))
        {
            // Not even a value of the type may be handled. The compiler says so once all names are in order.
            let members = old.children(before).filter_map(|member| Some((member, versions.new_symbol(member)?)));
            uses.extend(members.flat_map(|(was, is)| sites(versions, was, is)));
        }
        for site in uses.iter().filter(|site| !may_use(judge, site, after)) {
            let mut others = site.alternatives(versions, after);
            others.retain(|&id| owner(new, id) != Some(after) && may_use(judge, site, id));
            if !others.is_empty() || site.has_runner_up(versions) {
                faults.extend(site.doubt(judge, after, why, &others));
                continue;
            }
            let has_way_in = owner(new, after).is_some_and(|ty| {
                judge.definition_has(ty, |sign| *sign == SignKind::Friend) || judge.type_may_have(ty, symbol)
            });
            let is_by_build = symbol.visibility == Visibility::Module
                && judge.traits(symbol.file).access.module == ModuleReach::Project;
            faults.push(site.fault(judge, after, why).certain_if(!has_way_in && !is_by_build));
        }
    }
    faults
}

fn may_use(judge: &Judge, site: &Site, target: SymbolId) -> bool {
    let Versions { graph, new, .. } = judge.versions;
    let (home, file) = (new.get(target).file, new.get(site.user).file);
    let rules = &judge.traits(home).access;
    // The parts of a partial or reopened class have one name.
    let around: Vec<String> =
        enclosing(new, site.user).filter(|&id| is_type(new, id)).map(|id| new.qualified_name(id)).collect();
    let is_inside = |ty: SymbolId| around.contains(&new.qualified_name(ty));
    let is_in_owner = || enclosing(new, target).skip(1).filter(|&id| is_type(new, id)).any(is_inside);
    let is_in_heir = || is_in_heir_of(judge.versions, site.user, owner(new, target));
    match (new.get(target).visibility, rules.privacy) {
        (Visibility::Public, _) => true,
        (Visibility::Module, _) => share_module(judge, home, file),
        (Visibility::Private, Privacy::Module) => modules_around(graph, file).any(|(module, _)| module == home),
        (Visibility::Private | Visibility::Protected, Privacy::Receiver) => {
            site.used.receiver == Receiver::None || is_in_owner() || is_in_heir()
        }
        (Visibility::Private, Privacy::Type) if enclosing_type(new, target).is_some() => is_in_owner(),
        (Visibility::Private, Privacy::Type) => {
            home == file || new.get(target).public || judge.traits(home).has_headers()
        }
        (Visibility::Protected, _) => {
            is_in_owner() || is_in_heir() || (rules.module == ModuleReach::Folder && share_module(judge, home, file))
        }
    }
}

/// Whether `user` lies in `ty`, or in a type that extends it.
fn is_in_heir_of(versions: &Versions, user: SymbolId, ty: Option<SymbolId>) -> bool {
    let new = versions.new;
    let mut around = enclosing(new, user).filter(|&id| is_type(new, id));
    ty.is_some_and(|ty| around.any(|id| ancestors(new, id).contains(&ty)))
}

fn share_module(judge: &Judge, one: FileId, other: FileId) -> bool {
    let graph = judge.versions.graph;
    match judge.traits(one).access.module {
        // Tests have the same package in another tree of folders.
        ModuleReach::Folder => {
            let last_folder = |file| folder(judge.path(file)).rsplit('/').next();
            let unit = graph.file(one).unit;
            last_folder(one) == last_folder(other) || (unit.is_some() && unit == graph.file(other).unit)
        }
        ModuleReach::Crate => {
            let root = |file| modules_around(graph, file).last().map(|(root, _)| root);
            root(one) == root(other)
        }
        ModuleReach::Project => {
            let package = |file| {
                let is_around = |it: &&Package| judge.path(file).starts_with(&format!("{}/", it.folder));
                graph.packages().iter().filter(is_around).max_by_key(|it| it.folder.len())
            };
            package(one) == package(other)
        }
    }
}

pub(super) fn static_or_instance(judge: &Judge) -> Vec<Fault> {
    let versions = judge.versions;
    let Versions { old, new, .. } = versions;
    let mut faults = Vec::new();
    for (before, after) in versions.kept().filter(|&(was, is)| old.get(was).is_static != new.get(is).is_static) {
        let symbol = new.get(after);
        if !matches!(symbol.kind, SymbolKind::Method | SymbolKind::Field) || owner(new, after).is_none() {
            continue;
        }
        let why = if symbol.is_static { "is now static" } else { "is no longer static" };
        for site in sites(versions, before, after) {
            let fails =
                if symbol.is_static { needs_type(judge, &site, after) } else { needs_instance(judge, &site, after) };
            let mut others = site.alternatives(versions, after);
            others.retain(|&id| new.get(id).is_static != symbol.is_static);
            if !fails {
                let is_doubtful = !symbol.is_static && leans_on_outer_instance(versions, &site, after);
                faults.extend(is_doubtful.then(|| site.fault(judge, after, why).suspected()));
            } else if !others.is_empty() {
                faults.extend(site.doubt(judge, after, why, &others));
            } else {
                let is_wrapped = symbol.decorated && judge.traits(symbol.file).calls.decorators_wrap;
                // Where the type has its instances' methods too, a catch-all is never asked.
                let is_supplied = !judge.traits(symbol.file).access.passes_receiver
                    && owner(new, after).is_some_and(|ty| judge.type_may_have(ty, old.get(before)));
                faults.push(site.fault(judge, after, why).certain_if(!is_wrapped && !is_supplied));
            }
        }
    }
    faults
}

/// Members that a type passed on from an object inside it, such as a companion, and that its instances have now.
pub(super) fn moved_to_instances(judge: &Judge) -> Vec<Fault> {
    let versions = judge.versions;
    let Versions { old, new, .. } = versions;
    let mut faults = Vec::new();
    for gone in versions.gone() {
        let Some(outer) = owner(old, gone).and_then(|inner| owner(old, inner)) else { continue };
        let is_successor = |&id: &SymbolId| {
            let (was, is) = (old.get(gone), new.get(id));
            (&was.name, was.kind) == (&is.name, is.kind) && !is.is_static && versions.is_added(id)
        };
        let Some(after) = versions.new_symbol(outer).and_then(|ty| new.children(ty).find(is_successor)) else {
            continue;
        };
        for site in sites(versions, gone, after).into_iter().filter(|site| !versions.is_edited(site.user)) {
            let is_through_outer = site.used.receiver == Receiver::Type && site.used.receiver_type == Some(outer);
            if is_through_outer && needs_instance(judge, &site, after) {
                faults.push(site.fault(judge, after, "now needs an instance"));
            }
        }
    }
    faults
}

/// Whether a bare name in a nested type means a member of a type around it. Not every nested type has its instance.
fn leans_on_outer_instance(versions: &Versions, site: &Site, member: SymbolId) -> bool {
    let new = versions.new;
    let is_named_type = |&id: &SymbolId| is_type(new, id) && !new.get(id).name.starts_with('<');
    let nearest = enclosing(new, site.user).find(is_named_type);
    site.used.receiver == Receiver::None
        && nearest.zip(owner(new, member)).is_some_and(|(inner, ty)| !ancestors(new, inner).contains(&ty))
}

/// Whether the use asks an instance for what only its type has.
fn needs_type(judge: &Judge, site: &Site, member: SymbolId) -> bool {
    let rules = &judge.traits(judge.versions.new.get(member).file).access;
    site.used.receiver == Receiver::Instance && !rules.instances_have_statics
}

/// Whether the use has no instance to ask.
fn needs_instance(judge: &Judge, site: &Site, member: SymbolId) -> bool {
    let versions = judge.versions;
    let (new, symbol) = (versions.new, versions.new.get(member));
    let traits = judge.traits(symbol.file);
    let has_member = |id| is_type(new, id) && owner(new, member).is_some_and(|ty| ancestors(new, id).contains(&ty));
    let is_in_static = enclosing(new, site.user).take_while(|&id| !has_member(id)).any(|id| new.get(id).is_static);
    let has_instance = !is_in_static && is_in_heir_of(versions, site.user, owner(new, member));
    match site.used.receiver {
        Receiver::Instance => false,
        Receiver::None => {
            !has_instance
                && matches!(site.used.kind, ReferenceKind::Call | ReferenceKind::Value | ReferenceKind::Import)
        }
        Receiver::Type if traits.access.passes_receiver => {
            // The arguments are known as they are written only where the call is as it was.
            let arguments = site.used.arguments.as_deref().filter(|_| !versions.is_edited(site.user));
            arguments.zip(symbol.parameters.as_deref()).is_some_and(|(arguments, parameters)| {
                let receiver = Parameter::new("self", ParameterKind::Positional, false);
                misfit(&[&[receiver], parameters].concat(), arguments, &traits.calls).is_some()
            })
        }
        // `Base::f()` in a method has that method's instance, and `A::f` may be a reference to a method.
        Receiver::Type => {
            let is_used = site.used.arguments.is_some() || symbol.kind == SymbolKind::Field;
            is_used && !(has_instance && traits.access.qualifies_own_calls)
        }
    }
}
