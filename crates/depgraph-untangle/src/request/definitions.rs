//! Moves the definitions that the user names, with the private helpers that only they use.
//!
//! Where the two files then need each other, the first of a few arrangements that passes its check is taken.

use std::collections::BTreeMap;

use depgraph_core::{FileId, closest, path};
use depgraph_extract::editing::ImportForm;

use super::{Moved, make_packages, mocks, old_names};
use crate::edit::{self, Checked, Checker, Failure, Reason, SourceChange};
use crate::load::EarlyFunctions;
use crate::module::{
    ImportChanges, Mobility, Module, Motive, bindings, check_has_no_stub, head, inner_bindings, namesake_of, references,
};
use crate::relocate::{Departure, Drafts, Relocation, Source, source_of};
use crate::text::{self, is_listed};
use crate::tree::{Tree, reach};

/// How the moved code gets what stays, and the other way round.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Arrangement {
    /// Each file imports the other as it loads, if it needs it.
    Plain,
    /// The moved code imports its old file for types only, or inside its functions.
    LateInDestination,
    /// The old file does so with the new one.
    LateInOrigin,
    /// All that the moved code needs of its old file goes with it.
    WithNeeds,
}

/// The names that are asked for, by their file.
type Asked<'w> = BTreeMap<FileId, Vec<&'w str>>;

pub(super) fn plan(
    tree: &Tree,
    checker: &mut Checker,
    wanted: &[(String, String)],
    to: &str,
) -> Result<(Vec<Moved>, Checked), Failure> {
    let (mut asked, mut redirects) = (Asked::new(), Relocation::new(Motive::Request));
    for (path, name) in wanted {
        let file = tree.graph.find(path).ok_or_else(|| format!("`{path}` is no source file of the project"))?;
        if !tree.profile(file).modules.moves_definitions {
            return Err(format!(
                "definitions move only between files of Python, TypeScript or JavaScript, and `{path}` is none"
            )
            .into());
        }
        if path == to {
            return Err(format!("`{name}` is in `{to}` already").into());
        }
        let module = tree.module(file)?;
        match [Some(name.as_str()), module.own_name(name)]
            .into_iter()
            .flatten()
            .find(|it| module.own_definers(it).next().is_some())
        {
            Some(own) => asked.entry(file).or_default().push(own),
            None => redirect(tree, file, name, to, &mut redirects)?,
        }
    }
    for &file in asked.keys() {
        tree.check_editable(file)?;
        check_has_no_stub(tree, file)?;
        check_destination(tree, file, to)?;
    }

    let mut first_failure = None;
    for arrangement in
        [Arrangement::Plain, Arrangement::LateInDestination, Arrangement::LateInOrigin, Arrangement::WithNeeds]
    {
        let attempt = Attempt { tree, asked: &asked, to, arrangement };
        let checked = match attempt.change(redirects.clone()) {
            Ok(Some((moved, change))) => checker.check(&change, |_| Ok(())).map(|checked| (moved, checked)),
            Ok(None) => continue,
            Err(reason) => Err(reason.into()),
        };
        match checked {
            Err(Failure::Refused(problem)) => _ = first_failure.get_or_insert(problem),
            outcome => return outcome,
        }
    }
    Err(first_failure.map_or_else(|| "there is nothing to move".to_owned().into(), Failure::Refused))
}

/// `barrel` only passes on what `to` defines as `name`. Those of its importers that it leads back to take the name from
/// there, or all of them if it is not meant as a barrel.
fn redirect(tree: &Tree, barrel: FileId, name: &str, to: &str, relocation: &mut Relocation) -> Result<(), Reason> {
    let below = reach(&[barrel], |file| tree.graph.edges_from(file).iter().map(|edge| edge.to).collect());
    let defines = |&file: &FileId| tree.top_level(file, name).next().is_some();
    let Some(home) = tree.graph.find(to).filter(|home| defines(home) && below.contains(home)) else {
        let (path, module) = (tree.path(barrel), tree.module(barrel)?);
        let names = module.statements.iter().flat_map(|statement| &statement.defines).map(String::as_str);
        return Err(match (module.definers(name).first(), closest(name, names)) {
            (Some(&import), _) => {
                let place = tree.place(barrel, module.statements[import].span.start);
                format!("`{path}` only imports `{name}`; name the file that defines it ({place})")
            }
            (None, Some(near)) => format!("`{path}` has no top-level `{name}`; did you mean `{near}`?"),
            (None, None) => format!("`{path}` has no top-level `{name}`"),
        });
    };
    let is_barrel =
        tree.graph.file(barrel).barrel || text::module_name(tree.path(barrel)) == path::file_name(tree.folder(barrel));
    let importers = tree.graph.edges_to(barrel).map(|edge| edge.from);
    for importer in importers.filter(|it| (!is_barrel || below.contains(it)) && tree.package(*it) == tree.package(home))
    {
        let module = tree.module(importer)?;
        let outer = bindings(tree, importer, module).into_iter().map(|binding| (binding, false));
        let inner = inner_bindings(tree, importer, module).into_iter().flat_map(|(_, items)| items);
        let inner = inner.filter(|binding| !binding.is_module).map(|binding| (binding, true));
        for (binding, is_inner) in outer.chain(inner).filter(|(binding, _)| binding.target == Some(barrel)) {
            for taken in binding.taken(module).0 {
                let is_meant =
                    tree.targets(importer, &taken.span).any(|id| tree.top_level(home, name).any(|it| it == id));
                if !(is_meant && matches!(source_of(tree, importer, barrel, &taken)?, Source::Definition { .. })) {
                    continue;
                }
                if is_inner {
                    relocation.bypassed_inside.insert((importer, binding.item.span.start));
                } else {
                    relocation.bypassed.insert((importer, binding.id, taken.name.to_owned()));
                }
            }
        }
    }
    Ok(())
}

fn check_destination(tree: &Tree, origin: FileId, to: &str) -> Result<(), Reason> {
    let (from, extension) = (tree.path(origin), path::extension(to));
    let is_alike = |list: &&str| is_listed(list, path::extension(from)) && is_listed(list, extension);
    if !tree.profile(origin).modules.alike_extensions.iter().any(is_alike)
        || text::module_name(to).rsplit('.').next() == Some("d")
    {
        return Err(format!("`{to}` is another kind of file than `{from}`"));
    }
    if let Some(file) = tree.graph.find(to) {
        tree.check_editable(file)?;
        check_has_no_stub(tree, file)?;
        return tree.module(file).map(drop);
    }
    if tree.sources.read(to).is_ok() {
        return Err(format!("`{to}` exists, and is ignored, excluded or not understood"));
    }
    let base = to.strip_suffix(extension).unwrap_or(to).trim_end_matches('.');
    namesake_of(tree, base).map_or(Ok(()), |other| Err(format!("an import of `{to}` could also mean `{other}`")))
}

struct Attempt<'r, 't, 'a> {
    tree: &'t Tree<'a>,
    asked: &'r Asked<'r>,
    to: &'r str,
    arrangement: Arrangement,
}

impl Attempt<'_, '_, '_> {
    /// `None` if the arrangement does not apply.
    fn change(&self, mut relocation: Relocation) -> Result<Option<(Vec<Moved>, SourceChange)>, Reason> {
        let (tree, mut moved, mut needs_old_file) = (self.tree, Vec::new(), false);
        for (&file, names) in self.asked {
            let module = tree.module(file)?;
            let (statements, takes_all_needs) = self.statements(file, module, names)?;
            needs_old_file |= !takes_all_needs;
            let going = module.names(&statements);
            let mut kept = old_names::kept(tree, file, module, &statements);
            let pinned = mocks::follow(tree, (file, module), &statements, self.to, &mut kept, &mut relocation)?;
            moved.extend(going.iter().map(|&name| Moved {
                file: module.path.clone(),
                name: Some(name.to_owned()),
                to: self.to.to_owned(),
                is_taken_along: !names.contains(&name),
                kept_because: kept.get(name).cloned(),
            }));
            relocation.departures.push(Departure {
                passed_on: kept.into_keys().map(str::to_owned).collect(),
                pinned,
                ..Departure::keeping_old_paths(module, file, &statements, self.to.to_owned())
            });
            let may_use = |&importer: &FileId| {
                let is_named = |name: &&str| {
                    module.exported_as(name).is_some_and(|it| it == "default" || tree.mentions(importer, it))
                };
                going.iter().any(is_named) && tree.module(importer).is_ok() && tree.check_editable(importer).is_ok()
            };
            relocation.importers.extend(tree.graph.edges_to(file).map(|edge| edge.from).filter(may_use));
        }
        if self.arrangement == Arrangement::WithNeeds && !needs_old_file {
            return Ok(None);
        }
        let Some(drafts) = self.drafts(&relocation)? else { return Ok(None) };
        let mut change = relocation.change(drafts);
        change.write_in_turn(self.to);
        self.add_bridges(&relocation, &mut change)?;
        if let Some(&model) = self.asked.keys().next() {
            make_packages(tree, model, self.to, &mut change);
        }
        Ok(Some((moved, change)))
    }

    /// What leaves the file for the sake of `names`, and whether the first arrangement would take all that those need.
    fn statements(&self, file: FileId, module: &Module, names: &[&str]) -> Result<(Vec<usize>, bool), Reason> {
        let asked = module.group(names.iter().copied());
        let mobility = Mobility::new(self.tree, file, module, Motive::Request).taking(&asked);
        asked.iter().try_for_each(|&index| mobility.check(index))?;
        if let Some(name) = names.iter().find(|name| module.own_definers(name).any(|it| module.is_copied(it))) {
            let place = self.tree.place(file, module.statements[module.definers(name)[0]].span.start);
            return Err(format!(
                "`{name}` in `{}` is a logger or an import, which each file has for itself ({place})",
                module.path
            ));
        }
        let all = module.closure(&asked);
        let is_helper = |index: usize| {
            let is_private = |name: &String| {
                (module.profile.modules.is_private)(module, name)
                    && references(self.tree, file, name).all(|one| self.tree.symbol(one.from).file == file)
            };
            module.statements[index].defines.iter().all(is_private) && mobility.check(index).is_ok()
        };
        let mut going: Vec<_> =
            all.iter().copied().filter(|&it| asked.contains(&it) || module.is_copied(it) || is_helper(it)).collect();
        // A helper stays if anything that stays has to do with it.
        while let Some(position) = going.iter().position(|&index| {
            let users =
                module.statements[index].defines.iter().flat_map(|name| module.uses_of(name)).map(|(user, _)| user);
            let mut related = users.chain(module.companions(index));
            !asked.contains(&index) && !module.is_copied(index) && related.any(|other| !going.contains(&other))
        }) {
            going.remove(position);
        }
        let going = module.group(module.names(&going));
        let takes_all_needs = going == all;
        let statements = if self.arrangement == Arrangement::WithNeeds { all } else { going };
        statements.iter().try_for_each(|&index| mobility.check(index))?;
        let mut uses = statements.iter().flat_map(|&index| &module.statements[index].uses);
        if let Some(used) =
            uses.find(|used| used.name == "__dirname" && path::folder(self.to) != self.tree.folder(file))
        {
            return Err(format!("`__dirname` would be another folder ({})", self.tree.place(file, used.at)));
        }
        Ok((statements, takes_all_needs))
    }

    fn drafts<'s>(&'s self, relocation: &Relocation) -> Result<Option<Drafts<'s, 's>>, Reason> {
        let tree: &'s Tree<'s> = self.tree;
        let mut drafts = relocation.drafts(tree)?;
        let mut has_changed = matches!(self.arrangement, Arrangement::Plain | Arrangement::WithNeeds);
        for departure in &relocation.departures {
            let (origin, to) = (tree.path(departure.file), self.to);
            let (importer, imported) = match self.arrangement {
                Arrangement::LateInDestination => (to, origin),
                Arrangement::LateInOrigin if departure.passed_on.is_empty() => (origin, to),
                _ => continue,
            };
            let module = drafts.module(importer, departure.file)?;
            let (mut changes, mut edits) = (ImportChanges::new(), Vec::new());
            for (index, import) in module.imports().filter(|(_, import)| import.form == ImportForm::Import) {
                let is_of_it = drafts.written_target(importer, &import.specifier) == Some(imported);
                for (position, item) in import.items.iter().enumerate().filter(|(_, item)| is_of_it && !item.type_only)
                {
                    if module.late_users(import, item).is_none() || self.is_used_at_load(departure, head(&item.local)) {
                        return Ok(None);
                    }
                    module.postpone((index, position), &mut changes, &mut edits);
                    has_changed = true;
                }
            }
            edits.extend(module.change_imports(&changes));
            drafts.set(importer, edit::apply(&module.text, edits));
        }
        Ok(has_changed.then_some(drafts))
    }

    /// Whether a function that uses `name` across the two files runs while the old one loads.
    fn is_used_at_load(&self, departure: &Departure, name: &str) -> bool {
        let (tree, file) = (self.tree, departure.file);
        let Ok(module) = tree.module(file) else { return true };
        let (early, going) =
            (EarlyFunctions::new(tree, &[file]), module.group(departure.names.iter().map(String::as_str)));
        let is_going = departure.names.iter().any(|own| own == name);
        let mut across = module.uses_of(name).filter(|(user, used)| going.contains(user) != is_going && !used.in_type);
        across.any(|(_, used)| early.hold(tree, file, used.at))
    }

    /// While the importers are being written, each old file passes on all that has left it.
    fn add_bridges(&self, relocation: &Relocation, change: &mut SourceChange) -> Result<(), Reason> {
        let mut bridging = relocation.clone();
        for departure in &mut bridging.departures {
            let module = self.tree.module(departure.file)?;
            let statements = module.group(departure.names.iter().map(String::as_str));
            departure.passed_on =
                Departure::keeping_old_paths(module, departure.file, &statements, String::new()).passed_on;
        }
        let drafts = self.drafts(&bridging)?;
        for origin in relocation.departures.iter().map(|departure| self.tree.path(departure.file)) {
            change.write_last(origin, drafts.as_ref().and_then(|drafts| drafts.text(origin)));
        }
        Ok(())
    }
}
