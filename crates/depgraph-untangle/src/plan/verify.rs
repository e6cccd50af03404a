//! Compares the tree with some edits to the tree without them. A new file may have the faults of the file that its
//! code comes from, and no others.

use std::collections::{BTreeMap, BTreeSet};

use super::{Candidate, Problem};
use crate::cycle;
use crate::finding::{self, Finding, Key, Subject};
use crate::load::{self, Scripts};
use crate::text::listed;
use crate::tree::Tree;

const SYNTAX_ERROR: &str = "a syntax error";

/// A path, and what is wrong there.
type Fault = (String, String);

pub(super) struct Baseline<'t, 'a> {
    scripts: Scripts<'t, 'a>,
    faults: BTreeSet<Fault>,
    /// The number of each tangled file's tangle: at load time, and of any kind.
    tangles: [BTreeMap<String, usize>; 2],
    findings: BTreeMap<Key, usize>,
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
    cycle::tangles(tree, at_load).into_iter().map(paths).collect()
}

pub(super) fn count<'f, 'a: 'f>(findings: impl Iterator<Item = &'f Finding<'a>>) -> BTreeMap<Key, usize> {
    let mut counts = BTreeMap::new();
    findings.for_each(|finding| *counts.entry(finding.key()).or_default() += 1);
    counts
}

impl<'t, 'a> Baseline<'t, 'a> {
    pub(super) fn new(tree: &'t Tree<'a>, findings: BTreeMap<Key, usize>) -> Self {
        let numbered = |at_load| {
            let tangles = tangles(tree, at_load).into_iter().enumerate();
            tangles
                .flat_map(|(number, members)| members.into_iter().map(move |path| (path.to_owned(), number)))
                .collect()
        };
        let scripts = Scripts::new(tree, BTreeMap::new());
        Self { scripts, faults: faults(tree), tangles: [true, false].map(numbered), findings }
    }

    /// Whether `after`, which has the edits of `chosen`, is no worse, and is rid of their findings. A
    /// tangle need only shrink.
    pub(super) fn check(&mut self, after: &Tree, chosen: &[&Candidate]) -> Result<(), Problem> {
        let origins = origins(chosen);
        let origin = |path: &str| origins.get(path).copied().unwrap_or(path).to_owned();
        let fail = |reason: String, paths: &[&str]| {
            Err(Problem { reason, paths: paths.iter().map(|&it| it.to_owned()).collect() })
        };
        if let Some(path) = origins.keys().find(|path| after.graph.find(path).is_none()) {
            return fail(format!("the new file `{path}` would be ignored or excluded"), &[path]);
        }
        // A helper copies names from other files, built-in and third-party ones among them.
        let is_old = |(path, fault): &Fault| {
            let has_helper = || chosen.iter().any(|one| one.repair.edits.contains_key(path));
            self.faults.contains(&(origin(path), fault.clone()))
                || (fault != SYNTAX_ERROR && has_helper() && self.faults.iter().any(|(_, old)| old == fault))
        };
        if let Some((path, fault)) = faults(after).iter().find(|fault| !is_old(fault)) {
            return fail(format!("the edit would leave {fault} in `{path}`"), &[path]);
        }

        let cycles = chosen.iter().filter(|one| matches!(one.finding.subject, Subject::Cycle(_)));
        let broken: Vec<_> =
            cycles.filter_map(|one| self.tangles[0].get(&one.finding.diagnostic.location.file)).collect();
        for (at_load, before) in [true, false].into_iter().zip(&self.tangles) {
            for members in tangles(after, at_load) {
                let numbers: BTreeSet<_> = members.iter().map(|path| before.get(&origin(path))).collect();
                let has_new_file = members.iter().any(|path| origins.contains_key(path));
                let is_whole = |number| before.values().filter(|&it| it == number).count() == members.len();
                let is_known = match numbers.into_iter().collect::<Vec<_>>()[..] {
                    [Some(number)] => !(at_load && (has_new_file || (broken.contains(&number) && is_whole(number)))),
                    _ => false,
                };
                if !is_known {
                    return fail(format!("the edit would leave a cycle between {}", listed(&members)), &members);
                }
            }
        }

        let findings = finding::detect(after);
        let is_new_hub = |one: &&Finding| {
            matches!(one.subject, Subject::Hub(_)) && origins.contains_key(&*one.diagnostic.location.file)
        };
        if let Some(hub) = findings.iter().find(is_new_hub) {
            let path = &hub.diagnostic.location.file;
            return fail(format!("the new file `{path}` would import from too many modules itself"), &[path]);
        }
        let left = count(findings.iter());
        let removed = chosen.iter().map(|one| &one.finding).filter(|one| !matches!(one.subject, Subject::Cycle(_)));
        for (key, repaired) in count(removed) {
            if left.get(&key).unwrap_or(&0) + repaired > self.findings[&key] {
                return fail("the edit would not remove the finding".to_owned(), &[&key.1]);
            }
        }

        self.check_loading(after, chosen)
    }

    /// Whether `after`, which has some or all of the edits of `chosen`, loads as the tree did.
    pub(super) fn check_loading(&mut self, after: &Tree, chosen: &[&Candidate]) -> Result<(), Problem> {
        let rewritten: Vec<_> = chosen.iter().flat_map(|one| one.repair.rewrites.keys()).map(String::as_str).collect();
        if rewritten.is_empty() {
            return Ok(());
        }
        let loaded = load::check(&mut self.scripts, &mut Scripts::new(after, origins(chosen)), &rewritten);
        loaded.map_err(|reason| Problem { reason, paths: rewritten.into_iter().map(str::to_owned).collect() })
    }
}

/// For each new file, the one that its code comes from.
fn origins<'c>(chosen: &[&'c Candidate]) -> BTreeMap<&'c str, &'c str> {
    chosen.iter().flat_map(|one| &one.repair.origins).map(|(new, old)| (&**new, &**old)).collect()
}
