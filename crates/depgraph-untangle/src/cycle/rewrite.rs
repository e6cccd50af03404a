//! Turns the chosen cuts into text: first every importer's imports, then the moves, from the text as it is by then.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::FileId;

use super::cut::{Cut, Step};
use crate::edit::{self, Edit, Reason, SourceChange};
use crate::limits::SHOWN_STEPS;
use crate::module::{self, ImportChanges, ImportRequest, Module, Move, is_reexported};
use crate::text::{self, listed};
use crate::tree::Tree;

/// For each file that loses definitions, the path of the new file and the names that were asked for.
type Moves<'t> = BTreeMap<FileId, (String, BTreeSet<&'t str>)>;

/// The repair in words, and its edits.
pub(super) fn rewrite(tree: &Tree, cuts: &[Cut]) -> Result<(String, SourceChange), Reason> {
    let moves = plan_moves(tree, cuts)?;
    let (mut repair, mut advice) = (SourceChange::default(), Vec::new());
    for cut in cuts.iter().filter(|cut| cut.moved_names().next().is_some()) {
        repair.write_after(tree.path(cut.from), tree.path(cut.to));
    }
    let mut texts = BTreeMap::new();
    for cuts in cuts.chunk_by(|one, other| one.from == other.from) {
        let importer = cuts[0].from;
        texts.insert(importer, rewrite_importer(tree, tree.module(importer)?, cuts, &moves, &mut advice)?);
    }
    for (&file, (path, names)) in &moves {
        let original = tree.module(file)?;
        let module = original.with_text(texts.get(&file).unwrap_or(&original.text))?;
        let leaving = module.closure_of_names(names.iter().copied());
        let keeps = |local: &str| is_reexported(tree, file, &module, local);
        let specifier = specifier(tree, file, path)?;
        let (old, new) =
            module.relocate(tree, file, &Move { statements: &leaving, specifier: &specifier, keeps: &keeps });
        texts.insert(file, old);
        repair.create(path, &module.path, new);

        let moved = leaving.iter().filter(|&&statement| !module.is_copied(statement));
        let names: BTreeSet<_> = moved.flat_map(|&statement| &module.statements[statement].defines).collect();
        advice.insert(
            0,
            format!("Move {} from `{}` to a new file, `{path}`, which both sides import.", listed(names), module.path),
        );
    }
    for (file, text) in texts {
        repair.rewrite(tree.path(file), text);
    }
    if advice.len() > SHOWN_STEPS + 1 {
        let rest = advice.split_off(SHOWN_STEPS).len();
        advice.push(format!("Change {rest} more imports likewise."));
    }
    Ok((advice.join(" "), repair))
}

fn plan_moves<'c>(tree: &Tree, cuts: &'c [Cut]) -> Result<Moves<'c>, Reason> {
    let (mut moves, mut paths) = (Moves::new(), Vec::new());
    for cut in cuts {
        let Some(first_name) = cut.moved_names().next() else { continue };
        let (_, names) = match moves.entry(cut.to) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(entry) => {
                let topic = text::parts(first_name).last().map_or("shared".to_owned(), |word| word.to_lowercase());
                let path = module::new_path(tree, cut.to, &["shared".to_owned(), topic], &paths)?;
                paths.push(path.clone());
                entry.insert((path, BTreeSet::new()))
            }
        };
        names.extend(cut.moved_names());
    }
    Ok(moves)
}

fn specifier(tree: &Tree, from: FileId, to: &str) -> Result<String, Reason> {
    module::specifier(tree, from, to).ok_or_else(|| format!("`{}` has no way to import `{to}`", tree.path(from)))
}

fn rewrite_importer(
    tree: &Tree,
    module: &Module,
    cuts: &[Cut],
    moves: &Moves,
    advice: &mut Vec<String>,
) -> Result<String, Reason> {
    let (mut changes, mut edits, mut annotations) = (ImportChanges::new(), Vec::new(), BTreeSet::new());
    // The name that each member of a module now goes by.
    let mut locals: BTreeMap<(&str, &str), String> = BTreeMap::new();
    let (mut types, mut direct) = (Vec::new(), BTreeMap::<_, BTreeSet<_>>::new());
    for (cut, (binding, step)) in cuts.iter().flat_map(|cut| cut.steps.iter().map(move |step| (cut, step))) {
        let (local, wanted) = (&binding.item.local, changes.entry(binding.id).or_default());
        let Step::Redirect(redirects) = step else {
            wanted.push(ImportRequest { type_only: true, ..ImportRequest::like(binding.import, binding.item) });
            let evaluated = module.uses_of(local).filter_map(|(_, used)| used.annotation.as_ref());
            annotations.extend(evaluated.filter(|_| !module.postpones_annotations()).map(|it| (it.start, it.end)));
            types.push(local);
            continue;
        };
        for redirect in redirects {
            let path = redirect.home.map_or_else(|| moves[&cut.to].0.as_str(), |home| tree.path(home));
            let (name, mut specifier) = (redirect.name, specifier(tree, cut.from, path)?);
            if redirect.is_module {
                specifier = package_of(&specifier, name).to_owned();
            }
            direct.entry(path).or_default().extend(redirect.home.map(|_| name));
            let Some(written) = &redirect.written else {
                wanted.push(ImportRequest::named(&specifier, name, local, redirect.is_type));
                continue;
            };
            if !locals.contains_key(&(path, name)) {
                let free = free_name(module, local, name, &locals)?;
                wanted.push(ImportRequest::named(&specifier, name, &free, redirect.is_type));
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
        advice.push(format!("In `{}`, import {} for types only.", module.path, listed(types)));
    }
    for (path, names) in direct.into_iter().filter(|(_, names)| !names.is_empty()) {
        advice.push(format!("In `{}`, import {} directly from `{path}`.", module.path, listed(names)));
    }
    edits.extend(module.change_imports(&changes));
    Ok(edit::apply(&module.text, edits))
}

/// `a.b` of `a.b.submodule`, and `..` of `..submodule`.
fn package_of<'s>(specifier: &'s str, submodule: &str) -> &'s str {
    let package = specifier.strip_suffix(submodule).unwrap_or_default();
    if package.ends_with("..") || package == "." { package } else { package.trim_end_matches('.') }
}

/// What the file can call `owner.member` once it imports that by name.
fn free_name(
    module: &Module,
    owner: &str,
    member: &str,
    taken: &BTreeMap<(&str, &str), String>,
) -> Result<String, Reason> {
    let choices = [member.to_owned(), format!("{}_{member}", owner.replace('.', "_"))];
    let is_free =
        |name: &String| name != "default" && !module.has_bare_word(name) && !taken.values().any(|other| other == name);
    choices.into_iter().find(is_free).ok_or_else(|| format!("`{}` has its own `{member}`", module.path))
}
