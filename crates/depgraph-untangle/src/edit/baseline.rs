//! Compares the tree with some edits to the tree without them. A new file may have the faults of the file that its
//! code comes from, and no others.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{Origin, path};

use super::source_change::Stage;
use super::{Change, Problem, SourceChange};
use crate::limits::MAX_HALFWAY_ENTRIES;
use crate::load::{self, Provenance, Scripts};
use crate::text::listed;
use crate::tree::Tree;

const SYNTAX_ERROR: &str = "a syntax error";

/// For a path and what is wrong there, the line.
type Faults = BTreeMap<(String, String), u32>;

/// The number of each tangled file's tangle, by path.
type TangleNumbers<'a> = BTreeMap<&'a str, usize>;

pub(super) struct Baseline<'t, 'a> {
    tree: &'t Tree<'a>,
    scripts: Scripts<'t, 'a>,
    faults: Faults,
    tangles_at_load: TangleNumbers<'a>,
    tangles_of_any_kind: TangleNumbers<'a>,
}

fn faults(tree: &Tree) -> Faults {
    let mut faults: Faults =
        tree.graph.skipped().iter().map(|gap| ((gap.path.clone(), SYNTAX_ERROR.to_owned()), 1)).collect();
    // Only the end of a path is the same from another folder.
    let unresolved = tree
        .graph
        .unresolved()
        .iter()
        .map(|gap| (gap.file, path::file_name(&gap.specifier).trim_start_matches('.'), gap.evidence.line));
    let dangling = tree.symbols.dangling().iter().map(|gap| (tree.symbol(gap.from).file, &*gap.name, gap.line));
    for (file, name, line) in unresolved.chain(dangling) {
        faults.entry((tree.path(file).to_owned(), format!("`{name}` unresolved"))).or_insert(line);
    }
    faults
}

fn tangles<'a>(tree: &Tree<'a>, at_load: bool) -> Vec<Vec<&'a str>> {
    let paths = |members: Vec<_>| members.into_iter().map(|file| tree.path(file)).collect();
    tree.tangles(at_load).into_iter().map(paths).collect()
}

fn number_tangles<'a>(tree: &Tree<'a>, at_load: bool) -> TangleNumbers<'a> {
    let mut numbers = TangleNumbers::new();
    for (number, members) in tangles(tree, at_load).into_iter().enumerate() {
        numbers.extend(members.into_iter().map(|path| (path, number)));
    }
    numbers
}

impl<'t, 'a> Baseline<'t, 'a> {
    pub(super) fn new(tree: &'t Tree<'a>) -> Self {
        Self {
            tree,
            scripts: Scripts::before(tree),
            faults: faults(tree),
            tangles_at_load: number_tangles(tree, true),
            tangles_of_any_kind: number_tangles(tree, false),
        }
    }

    /// Fails if `after` lacks a new file, or has a new syntax error or unresolved name.
    pub(super) fn check_faults(&self, after: &Tree, change: &SourceChange) -> Result<(), Problem> {
        let origins = change.origins();
        if let Some(path) =
            origins.keys().find(|path| after.project.paths().binary_search_by(|it| it.as_str().cmp(path)).is_err())
        {
            return Err(Problem::new(format!("the new file `{path}` would be ignored or excluded"), &[path]));
        }
        let Provenance { moved, .. } = change.provenance();
        for ((path, fault), line) in faults(after) {
            let givers = moved.iter().filter(|((to, _), _)| *to == path).map(|(_, from)| from.as_str());
            let mut earlier = givers.chain([origins.get(path.as_str()).copied().unwrap_or(&path)]);
            if earlier.any(|old| self.faults.contains_key(&(old.to_owned(), fault.clone()))) {
                continue;
            }
            // A helper copies names from other files, built-in and third-party ones among them.
            let may_copy_names = change.files.get(&path).is_some_and(|file| !file.has(Stage::Load));
            let is_copied = may_copy_names && fault != SYNTAX_ERROR && self.faults.keys().any(|(_, old)| *old == fault);
            if !is_copied {
                return Err(Problem::new(
                    format!("the edit would leave {fault} in `{path}` ({path}:{line})"),
                    &[&path],
                ));
            }
        }
        // An import that no longer finds its module is taken for one of a library.
        let packages = |tree: &Tree| -> BTreeSet<Box<str>> {
            tree.graph.external().iter().filter(|it| it.origin != Origin::Asset).map(|it| it.name.clone()).collect()
        };
        let known = packages(self.tree);
        match after.graph.external().iter().find(|it| it.origin == Origin::Package && !known.contains(&it.name)) {
            Some(import) => {
                let (path, line) = (after.path(import.file), import.evidence.line);
                Err(Problem::new(format!("`{path}` would not find `{}` ({path}:{line})", import.name), &[path]))
            }
            None => Ok(()),
        }
    }

    /// Fails if a tangle of `after` is not within an old one. One at load time must be smaller than before if it has a
    /// new file, or if the change says so.
    pub(super) fn check_tangles(&self, after: &Tree, change: &SourceChange) -> Result<(), Problem> {
        let refuse = |members: &[&str]| {
            Err(Problem::new(format!("the edit would leave a cycle between {}", listed(members)), members))
        };
        let origins = change.origins();
        for members in tangles(after, true) {
            let Some(number) = old_tangle(&self.tangles_at_load, &origins, &members) else { return refuse(&members) };
            let old_size = self.tangles_at_load.values().filter(|&&other| other == number).count();
            let must_shrink =
                change.untangles.iter().any(|path| self.tangles_at_load.get(path.as_str()) == Some(&number));
            let has_new_file = members.iter().any(|path| change.creates(path));
            if (has_new_file || must_shrink) && members.len() >= old_size {
                return refuse(&members);
            }
        }
        for members in tangles(after, false) {
            if old_tangle(&self.tangles_of_any_kind, &origins, &members).is_none() {
                return refuse(&members);
            }
        }
        Ok(())
    }

    /// Fails unless `after` loads as the tree did. Gives a check of the states on the way there.
    pub(super) fn check_loading<'s, 'n, 'm>(
        &'s mut self,
        after: &'n Tree<'m>,
        change: &SourceChange,
    ) -> Result<impl FnMut(&[Change]) -> Result<(), Problem> + use<'s, 'n, 'm, 't, 'a>, Problem> {
        let tree = self.tree;
        let files = change.files.iter().filter(|(_, file)| file.has(Stage::Load));
        let paths: Vec<_> = files.clone().map(|(path, _)| path.clone()).collect();
        let old_paths = files.map(|(path, file)| file.origin.as_ref().filter(|_| file.is_renamed).unwrap_or(path));
        let edited: Vec<_> = old_paths.filter_map(|path| tree.graph.find(path)).collect();
        let all = paths.clone();
        let problem = move |reason: String, culprit| Problem { reason, paths: all.clone(), culprit };
        let mut entries = load::entries(tree, &edited).map_err(|reason| problem(reason, None))?;
        let mut scripts = Scripts::after(after, tree, change.provenance());
        load::check(&mut self.scripts, &mut scripts, &entries, &|_| true)
            .map_err(|it| problem(it.reason, Some(it.culprit)))?;

        entries.sort_by_key(|entry| !entry.is_start);
        Ok(move |written: &[Change]| {
            let is_written =
                |path: &str| !paths.iter().any(|it| it == path) || written.iter().any(|it| it.path == path);
            let latest = written.last().and_then(|change| tree.graph.find(&change.path));
            let chosen = entries
                .iter()
                .enumerate()
                .filter(|(index, it)| *index < MAX_HALFWAY_ENTRIES || Some(it.file) == latest);
            let chosen: Vec<_> = chosen.map(|(_, entry)| *entry).collect();
            load::check(&mut self.scripts, &mut scripts, &chosen, &is_written)
                .map_err(|it| problem(it.reason, Some(it.culprit)))
        })
    }
}

/// The one tangle that all the members were in. A new file counts as its origin.
fn old_tangle(numbers: &TangleNumbers, origins: &BTreeMap<&str, &str>, members: &[&str]) -> Option<usize> {
    let number_of = |path: &&str| numbers.get(*origins.get(path).unwrap_or(path)).copied();
    let first = number_of(members.first()?)?;
    members.iter().all(|path| number_of(path) == Some(first)).then_some(first)
}
