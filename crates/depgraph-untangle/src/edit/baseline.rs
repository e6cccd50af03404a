//! Compares the tree with some edits to the tree without them. A new file may have the faults of the file that its
//! code comes from, and no others.

use std::collections::{BTreeMap, BTreeSet};

use super::source_change::Stage;
use super::{Problem, SourceChange};
use crate::load::{self, Scripts};
use crate::text::listed;
use crate::tree::Tree;

const SYNTAX_ERROR: &str = "a syntax error";

/// A path, and what is wrong there.
type Fault = (String, String);

/// The number of each tangled file's tangle, by path.
type TangleNumbers<'a> = BTreeMap<&'a str, usize>;

pub(super) struct Baseline<'t, 'a> {
    scripts: Scripts<'t, 'a>,
    faults: BTreeSet<Fault>,
    tangles_at_load: TangleNumbers<'a>,
    tangles_of_any_kind: TangleNumbers<'a>,
}

fn faults(tree: &Tree) -> BTreeSet<Fault> {
    let skipped = tree.graph.skipped().iter().map(|gap| (gap.path.clone(), SYNTAX_ERROR.to_owned()));
    let unresolved = tree.graph.unresolved().iter().map(|gap| (gap.file, &gap.specifier));
    let dangling = tree.symbols.dangling().iter().map(|gap| (tree.symbol(gap.from).file, &gap.name));
    let names =
        unresolved.chain(dangling).map(|(file, name)| (tree.path(file).to_owned(), format!("`{name}` unresolved")));
    skipped.chain(names).collect()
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
            scripts: Scripts::new(tree, BTreeMap::new()),
            faults: faults(tree),
            tangles_at_load: number_tangles(tree, true),
            tangles_of_any_kind: number_tangles(tree, false),
        }
    }

    /// Fails if `after` lacks a new file, or has a new syntax error or unresolved name.
    pub(super) fn check_faults(&self, after: &Tree, change: &SourceChange) -> Result<(), Problem> {
        let origins = change.origins();
        if let Some(path) = origins.keys().find(|path| after.graph.find(path).is_none()) {
            return Err(Problem::new(format!("the new file `{path}` would be ignored or excluded"), &[path]));
        }
        for (path, fault) in faults(after) {
            let origin = origins.get(path.as_str()).copied().unwrap_or(&path);
            if self.faults.contains(&(origin.to_owned(), fault.clone())) {
                continue;
            }
            // A helper copies names from other files, built-in and third-party ones among them.
            let may_copy_names = change.files.get(&path).is_some_and(|file| !file.has(Stage::Load));
            let is_copied = may_copy_names && fault != SYNTAX_ERROR && self.faults.iter().any(|(_, old)| *old == fault);
            if !is_copied {
                return Err(Problem::new(format!("the edit would leave {fault} in `{path}`"), &[&path]));
            }
        }
        Ok(())
    }

    /// Fails if a tangle of `after` is not within an old one. One at load time may also have no new file, and must be
    /// smaller than before if the change says so.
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
            if has_new_file || (must_shrink && members.len() == old_size) {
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

    /// Fails unless `after`, which has some or all of the edits of `change`, loads as the tree did.
    pub(super) fn check_loading(&mut self, after: &Tree, change: &SourceChange) -> Result<(), Problem> {
        let files = change.files.iter().filter(|(_, file)| file.has(Stage::Load));
        let paths: Vec<_> = files.map(|(path, _)| path.as_str()).collect();
        if paths.is_empty() {
            return Ok(());
        }
        let mut scripts_after = Scripts::new(after, change.origins());
        load::check(&mut self.scripts, &mut scripts_after, &paths).map_err(|reason| Problem::new(reason, &paths))
    }
}

/// The one tangle that all the members were in. A new file counts as its origin.
fn old_tangle(numbers: &TangleNumbers, origins: &BTreeMap<&str, &str>, members: &[&str]) -> Option<usize> {
    let number_of = |path: &&str| numbers.get(*origins.get(path).unwrap_or(path)).copied();
    let first = number_of(members.first()?)?;
    members.iter().all(|path| number_of(path) == Some(first)).then_some(first)
}
