//! Splits a Python, TypeScript or JavaScript hub by moving top-level definitions out.
//!
//! A definition may go if it and all that it needs can move, and use few enough modules. Those that need each other
//! form a unit, units form groups, and as few groups go as bring the hub under the limit. Helpers that use no module
//! and serve several groups get a file of their own, so that the new files need neither the hub nor each other.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{FileId, is_namesake};
use depgraph_extract::editing::ImportForm;
use petgraph::unionfind::UnionFind;

use super::groups::{Group, cluster, is_fair_share};
use super::{Imported, describe};
use crate::edit::{Reason, SourceChange};
use crate::limits::MAX_HUB_STATEMENTS;
use crate::module::{self, Mobility, Module, Motive, bindings, is_reexported};
use crate::relocate::{Departure, Relocation};
use crate::tree::Tree;

struct Hub<'t> {
    module: &'t Module,
    /// For each statement, the modules that count because of it.
    uses: Vec<BTreeSet<&'t str>>,
    /// For each statement, itself and all that it needs.
    closures: Vec<Vec<usize>>,
    limit: usize,
}

pub(super) struct Split {
    pub advice: String,
    pub repair: SourceChange,
    /// Whether what leaves are jobs of their own, and not just enough code to bring the count down.
    pub parts_jobs: bool,
}

pub(super) fn split<'t>(tree: &'t Tree, file: FileId, modules: &Imported<'t>) -> Result<Split, Reason> {
    if !tree.profile(file).modules.moves_definitions {
        return Err("files are split only in TypeScript, JavaScript and Python".to_owned());
    }
    tree.check_editable(file)?;
    let module = tree.module(file)?;
    if module.statements.len() > MAX_HUB_STATEMENTS {
        return Err(format!("the file has over {MAX_HUB_STATEMENTS} top-level statements"));
    }
    let closures = (0..module.statements.len()).map(|index| module.closure(&[index])).collect();
    let hub = Hub { module, uses: uses(tree, file, module, modules), closures, limit: tree.options.fan_out_warning };
    let mobility = Mobility::new(tree, file, module, Motive::Repair);
    let fault = |index| hub.check_not_namesake(index).and_then(|()| mobility.check(index)).err();
    let faults: Vec<_> = (0..module.statements.len()).map(fault).collect();
    // A new file that is full has no room for an import of shared helpers, so that is tried last.
    let mut rooms = [hub.limit.saturating_sub(1), hub.limit].into_iter();
    let groups =
        rooms.find_map(|room| hub.choose(hub.units(&faults, room), room)).ok_or_else(|| hub.obstacle(&faults))?;

    let (mut relocation, mut paths) = (Relocation::new(Motive::Repair), Vec::new());
    let mut gone: Vec<usize> = Vec::new();
    for group in &groups {
        let topics = if group.modules.is_empty() { vec!["shared".to_owned()] } else { group.topics(&module.path) };
        let path = module::new_path(tree, file, &topics, &paths)?;
        let mut statements = module.closure(&group.members);
        statements.retain(|statement| !gone.contains(statement));
        gone.extend(&statements);
        relocation.departures.push(Departure::keeping_old_paths(module, file, &statements, path.clone()));
        paths.push(path);
    }
    Ok(Split {
        advice: describe(groups.iter().zip(paths)),
        repair: relocation.change(relocation.drafts(tree)?),
        parts_jobs: groups.iter().any(|group| hub.is_a_job(group)) && groups.iter().all(|group| hub.is_apart(group)),
    })
}

/// An import counts for the statements that use it, or for itself if it would stay without them.
fn uses<'t>(tree: &Tree, file: FileId, module: &Module, modules: &Imported<'t>) -> Vec<BTreeSet<&'t str>> {
    let mut by_line: BTreeMap<u32, Vec<&str>> = BTreeMap::new();
    for (&name, lines) in modules {
        for &line in lines {
            by_line.entry(line).or_default().push(name);
        }
    }
    let at = |index: usize| {
        let lines = tree.lines_of(file, &module.statements[index].span);
        by_line.range(lines).flat_map(|(_, names)| names).copied()
    };
    let has_items = |index| module.import(index).is_some_and(|import| !import.items.is_empty());
    let mut uses: Vec<BTreeSet<_>> =
        (0..module.statements.len()).map(|it| at(it).filter(|_| !has_items(it)).collect()).collect();
    for binding in bindings(tree, file, module) {
        let names =
            at(binding.id.0).filter(|&name| binding.target.is_none_or(|target| tree.counts_as(file, target) == name));
        let local = &binding.item.local;
        let mut owners: Vec<_> = module
            .uses_of(local)
            .filter(|(_, it)| module.profile.types.are_evaluated || !it.in_type)
            .map(|it| it.0)
            .collect();
        let is_explicit_reexport = binding.import.form == ImportForm::ReExport;
        if is_explicit_reexport || !module.uses(local) || is_reexported(tree, file, module, local) {
            owners.push(binding.id.0);
        }
        for user in owners {
            uses[user].extend(names.clone());
        }
    }
    uses
}

impl<'t> Hub<'t> {
    /// What would be copied for the members counts with them, and is no member itself.
    fn group(&self, mut members: Vec<usize>) -> Group<'t> {
        let copies = members.iter().flat_map(|&it| &self.closures[it]).filter(|&&it| self.module.is_copied(it));
        let modules = members.iter().chain(copies).flat_map(|&it| &self.uses[it]).copied().collect();
        members.retain(|&it| !self.module.is_copied(it));
        let names = members.iter().flat_map(|&it| &self.module.statements[it].defines).map(String::as_str).collect();
        Group { members, names, modules }
    }

    /// A file keeps the class that it is named for.
    fn check_not_namesake(&self, index: usize) -> Result<(), Reason> {
        let namesake = self.module.statements[index].defines.iter().find(|name| is_namesake(name, &self.module.path));
        namesake.map_or(Ok(()), |name| {
            Err(format!("`{name}` is what the file is named for, and too little can go without it"))
        })
    }

    /// Sets of definitions that need each other, could move, and use from one to `room` modules.
    fn units(&self, faults: &[Option<Reason>], room: usize) -> Vec<Group<'t>> {
        let weight = |index: usize| self.group(self.closures[index].clone()).modules.len();
        let weights: Vec<_> =
            (0..faults.len()).map(|it| if self.module.is_copied(it) { 0 } else { weight(it) }).collect();
        let can_go =
            |&it: &usize| (1..=room).contains(&weights[it]) && self.closures[it].iter().all(|&it| faults[it].is_none());
        let mut order: Vec<_> = (0..faults.len()).filter(can_go).collect();
        // What is needed comes before what needs it, which stays behind if it would tie too much together.
        order.sort_by_key(|&index| self.closures[index].len());
        let (mut sets, mut units) = (UnionFind::new(faults.len()), BTreeMap::<usize, Group>::new());
        for index in order {
            let needed = || self.closures[index].iter().copied().filter(|&it| weights[it] > 0);
            let roots: BTreeSet<_> = needed().map(|it| sets.find(it)).collect();
            let members = roots.iter().filter_map(|root| units.get(root)).flat_map(|unit| unit.members.iter().copied());
            let unit = self.group(members.chain(needed()).collect::<BTreeSet<_>>().into_iter().collect());
            if unit.modules.len() <= room {
                for root in roots {
                    units.remove(&root);
                    sets.union(index, root);
                }
                units.insert(sets.find(index), unit);
            }
        }
        // What takes no import out of the hub may as well stay.
        let going: BTreeSet<_> = units.values().flat_map(|unit| &unit.members).copied().collect();
        let staying = self.group((0..faults.len()).filter(|it| !going.contains(it)).collect()).modules;
        units.into_values().filter(|unit| !unit.modules.is_subset(&staying)).collect()
    }

    /// The helpers that more than one of the groups needs.
    fn shared(&self, groups: &[Group]) -> Vec<usize> {
        let mut users = vec![0; self.uses.len()];
        for group in groups {
            self.module.closure(&group.members).into_iter().for_each(|needed| users[needed] += 1);
        }
        (0..users.len()).filter(|&index| users[index] > 1 && !self.module.is_copied(index)).collect()
    }

    /// Whether all of the group is there for the modules that it has to itself.
    fn is_apart(&self, group: &Group) -> bool {
        let others = self.without(std::slice::from_ref(group)).modules;
        let takes_a_module = |&member: &usize| !self.uses[member].is_subset(&others);
        let core: Vec<_> = group.members.iter().copied().filter(takes_a_module).collect();
        let belongs = |member: &usize| {
            core.iter().any(|it| self.closures[*it].contains(member) || self.closures[*member].contains(it))
        };
        group.modules.is_empty() || (group.stands_apart(&others) && group.members.iter().all(belongs))
    }

    fn is_a_job(&self, group: &Group) -> bool {
        let length = |group: &Group| group.names.iter().map(|name| self.length_of(name)).sum::<usize>();
        let mut rest = self.without(std::slice::from_ref(group));
        rest.names.retain(|name| self.module.own_definers(name).next().is_some());
        group.stands_apart(&rest.modules) && is_fair_share(length(group), length(group) + length(&rest))
    }

    fn without(&self, groups: &[Group]) -> Group<'t> {
        let gone: BTreeSet<_> = groups.iter().flat_map(|group| &group.members).collect();
        self.group((0..self.uses.len()).filter(|index| !gone.contains(index)).collect())
    }

    /// How many modules the hub would import from with `groups` gone.
    fn count_without(&self, groups: &[Group]) -> usize {
        self.without(groups).modules.len() + groups.len() + usize::from(!self.shared(groups).is_empty())
    }

    /// The groups to move, in order. Shared helpers come first.
    fn choose(&self, units: Vec<Group<'t>>, room: usize) -> Option<Vec<Group<'t>>> {
        let mut groups = cluster(units, &self.module.path, room);
        loop {
            if let Some(enough) = (1..=groups.len()).find(|&count| self.count_without(&groups[..count]) <= self.limit) {
                groups.truncate(enough);
                self.keep_only_needed(&mut groups);
                for group in &mut groups {
                    // The longest definition says most about its group.
                    group.names.sort_by_key(|name| std::cmp::Reverse(self.length_of(name)));
                }
                let shared = self.shared(&groups);
                if !shared.is_empty() {
                    groups.insert(0, self.group(shared));
                }
                return Some(groups);
            }
            // Each new file is an import too, so small groups must go together.
            let smallest = groups.pop()?;
            groups.iter_mut().rev().find(|group| group.fits_with(&smallest, room))?.absorb(smallest);
            groups.sort_by_key(|group| std::cmp::Reverse(group.modules.len()));
        }
    }

    /// Drops each group, the last first, that can stay while the hub is still within its limit.
    fn keep_only_needed(&self, groups: &mut Vec<Group>) {
        for index in (0..groups.len()).rev() {
            let spared = groups.remove(index);
            if self.count_without(groups) > self.limit {
                groups.insert(index, spared);
            }
        }
    }

    fn length_of(&self, name: &str) -> usize {
        self.module.definers(name).iter().map(|&statement| self.module.source(statement).len()).sum()
    }

    /// What keeps the most modules in the hub.
    fn obstacle(&self, faults: &[Option<Reason>]) -> Reason {
        let code = (0..faults.len()).filter(|&index| self.module.import(index).is_none());
        let Some(index) = code.max_by_key(|&index| self.uses[index].len()) else {
            return "the file only imports".to_owned();
        };
        let Some(name) = self.module.statements[index].defines.first() else {
            return "top-level code, which cannot move, uses the imports".to_owned();
        };
        let count = self.uses[index].len();
        match self.closures[index].iter().find_map(|&needed| faults[needed].clone()) {
            _ if count > self.limit => format!("`{name}` alone uses {count} modules"),
            Some(fault) => fault,
            None => "no set of top-level definitions takes enough imports with it".to_owned(),
        }
    }
}
