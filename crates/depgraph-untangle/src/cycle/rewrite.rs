//! Turns the chosen cuts into text: first every importer's imports, then the moves, from the text as it is by then.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::FileId;

use super::cut::{Cut, Step};
use crate::edit::{self, Edit, Reason, Repair};
use crate::module::{self, ImportChanges, Module, Move, Wanted, is_passed_on};
use crate::text::{self, listed};
use crate::tree::Tree;

const SHOWN_STEPS: usize = 4;

/// For each file that loses definitions, the path of the new file and the names that were asked for.
type Moves<'t> = BTreeMap<FileId, (String, BTreeSet<&'t str>)>;

/// The repair in words, and its edits.
pub(super) fn rewrite(tree: &Tree, cuts: &[Cut]) -> Result<(String, Repair), Reason> {
    let mut moves = Moves::new();
    for cut in cuts {
        for redirect in cut.redirects().filter(|one| one.home.is_none()) {
            if !moves.contains_key(&cut.to) {
                let taken: Vec<_> = moves.values().map(|(path, _)| path.clone()).collect();
                let word = text::parts(redirect.name).last().map_or("shared".to_owned(), |it| it.to_lowercase());
                moves.insert(
                    cut.to,
                    (module::new_path(tree, cut.to, &["shared".to_owned(), word], &taken)?, BTreeSet::new()),
                );
            }
            moves.get_mut(&cut.to).into_iter().for_each(|(_, names)| _ = names.insert(redirect.name));
        }
    }
    let (mut repair, mut told) = (Repair::default(), Vec::new());
    for cut in cuts.iter().filter(|cut| cut.redirects().any(|one| one.home.is_none())) {
        repair.waits_for.push((tree.path(cut.from).to_owned(), tree.path(cut.to).to_owned()));
    }
    for cuts in cuts.chunk_by(|one, other| one.from == other.from) {
        let module = tree.module(cuts[0].from)?;
        repair.rewrites.insert(module.path.clone(), rewrite_importer(tree, module, cuts, &moves, &mut told)?);
    }
    for (&file, (path, names)) in &moves {
        let original = tree.module(file)?;
        let module = original.with_text(repair.rewrites.get(&original.path).unwrap_or(&original.text))?;
        let leaving = module.closure(&names.iter().flat_map(|name| module.definers(name)).copied().collect::<Vec<_>>());
        let keeps = |local: &str| is_passed_on(tree, file, &module, local);
        let (old, new) = module.relocate(
            tree,
            file,
            &Move { statements: &leaving, specifier: &specifier(tree, file, path)?, keeps: &keeps },
        );
        let names: BTreeSet<_> = leaving
            .iter()
            .filter(|&&it| !module.is_copied(it))
            .flat_map(|&it| &module.statements[it].defines)
            .collect();
        told.insert(
            0,
            format!("Move {} from `{}` to a new file, `{path}`, which both sides import.", listed(names), module.path),
        );
        repair.rewrites.extend([(module.path.clone(), old), (path.clone(), new)]);
        repair.origins.insert(path.clone(), module.path.clone());
    }
    if told.len() > SHOWN_STEPS + 1 {
        let rest = told.split_off(SHOWN_STEPS).len();
        told.push(format!("Change {rest} more imports likewise."));
    }
    Ok((told.join(" "), repair))
}

fn specifier(tree: &Tree, from: FileId, to: &str) -> Result<String, Reason> {
    module::specifier(tree, from, to).ok_or_else(|| format!("`{}` has no way to import `{to}`", tree.path(from)))
}

fn rewrite_importer(
    tree: &Tree,
    module: &Module,
    cuts: &[Cut],
    moves: &Moves,
    told: &mut Vec<String>,
) -> Result<String, Reason> {
    let (mut changes, mut edits, mut annotations) = (ImportChanges::new(), Vec::new(), BTreeSet::new());
    // The name that each member of a module now goes by.
    let mut locals: BTreeMap<(&str, &str), String> = BTreeMap::new();
    let (mut types, mut direct) = (Vec::new(), BTreeMap::<_, BTreeSet<_>>::new());
    for (cut, (binding, step)) in cuts.iter().flat_map(|cut| cut.steps.iter().map(move |step| (cut, step))) {
        let (local, wanted) = (&binding.item.local, changes.entry(binding.id).or_default());
        let Step::Redirect(redirects) = step else {
            wanted.push(Wanted { type_only: true, ..Wanted::like(binding.import, binding.item) });
            let evaluated = module.uses_of(local).filter_map(|(_, used)| used.annotation.as_ref());
            annotations.extend(evaluated.filter(|_| !module.postpones_annotations()).map(|it| (it.start, it.end)));
            types.push(local);
            continue;
        };
        for redirect in redirects {
            let path = redirect.home.map_or_else(|| moves[&cut.to].0.as_str(), |home| tree.path(home));
            let (name, mut specifier) = (redirect.name, specifier(tree, cut.from, path)?);
            if redirect.is_module {
                let package = specifier.strip_suffix(name).unwrap_or_default();
                specifier =
                    if package.ends_with("..") || package == "." { package } else { package.trim_end_matches('.') }
                        .to_owned();
            }
            direct.entry(path).or_default().extend(redirect.home.map(|_| name));
            let Some(written) = &redirect.written else {
                wanted.push(Wanted::named(&specifier, name, local, redirect.is_type));
                continue;
            };
            if !locals.contains_key(&(path, name)) {
                let choices = [name.to_owned(), format!("{}_{name}", local.replace('.', "_"))];
                let is_free = |it: &String| {
                    it != "default" && !module.has_bare_word(it) && !locals.values().any(|other| other == it)
                };
                let free = choices
                    .into_iter()
                    .find(is_free)
                    .ok_or_else(|| format!("`{}` has its own `{name}`", module.path))?;
                wanted.push(Wanted::named(&specifier, name, &free, redirect.is_type));
                locals.insert((path, name), free);
            }
            edits.push(Edit::replace(written, &locals[&(path, name)]));
        }
        wanted.sort_by(|one, other| one.local.cmp(&other.local));
    }
    for (start, end) in annotations {
        let quote = module.quoted(module.slice(&(start..end))).map(|quoted| quoted[..1].to_owned()).unwrap_or_default();
        edits.extend([Edit::insert(start, 0, &quote), Edit::insert(end, 0, quote)]);
    }
    if !types.is_empty() {
        told.push(format!("In `{}`, import {} for types only.", module.path, listed(types)));
    }
    for (path, names) in direct.into_iter().filter(|(_, names)| !names.is_empty()) {
        told.push(format!("In `{}`, import {} directly from `{path}`.", module.path, listed(names)));
    }
    edits.extend(module.change_imports(&changes));
    Ok(edit::apply(&module.text, edits))
}
