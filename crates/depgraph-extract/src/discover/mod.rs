//! Finds the files to analyse, one folder a task.
//!
//! The walk goes through [`Sources`], so ignore files work in memory and in an overlay too. It remembers what it
//! leaves out, because an import of such a file must not resolve to another.

mod git;
#[cfg(any(feature = "dotnet", feature = "ecma", feature = "rust"))]
pub(crate) mod glob;
mod ignores;
mod listing;
mod skip;

use std::sync::{Arc, Mutex, PoisonError};

use depgraph_core::{SkipReason, Skipped};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::slice::ParallelSliceMut;

pub(crate) use listing::Listing;
pub(crate) use skip::is_minified;

use self::ignores::Ignores;
use crate::sources::{Entry, EntryKind};
use crate::{Error, ErrorKind, Sources, ecosystem, path};

/// The user's patterns, in the syntax of `.gitignore`.
pub(crate) struct Filter {
    exclude: Gitignore,
    include: Gitignore,
    /// Each `include` pattern up to its first wildcard.
    include_stems: Vec<String>,
}

impl Filter {
    pub(crate) fn new(exclude: &[String], include: &[String]) -> Result<Self, Error> {
        let compile = |patterns: &[String]| {
            let mut builder = GitignoreBuilder::new(".");
            builder.allow_unclosed_class(false);
            let added =
                patterns.iter().try_for_each(|line| builder.add_line(None, line.trim_start_matches("./")).map(drop));
            added.and_then(|()| builder.build()).map_err(|error| Error::new(ErrorKind::Pattern, error.to_string()))
        };
        let stem = |pattern: &String| {
            let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
            pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())].to_owned()
        };
        let include_stems = include.iter().map(stem).collect();
        Ok(Self { exclude: compile(exclude)?, include: compile(include)?, include_stems })
    }

    pub(crate) fn includes(&self, file: &str) -> bool {
        self.include.matched_path_or_any_parents(file, false).is_ignore()
    }

    fn includes_something_in(&self, folder: &str) -> bool {
        self.include_stems.iter().any(|stem| path::within(folder, stem).is_some())
    }
}

/// What a folder inherits.
#[derive(Clone)]
struct Context {
    ignores: Ignores,
    admission: Admission,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Admission {
    Usual,
    /// Inside a folder that `include` names.
    Everything,
    /// Inside a skipped folder that `include` reaches into.
    OnlyIncluded,
}

struct Walk<'a> {
    sources: &'a Sources,
    filter: &'a Filter,
    listing: Mutex<Listing>,
}

pub(crate) fn discover(sources: &Sources, filter: &Filter) -> Result<Listing, Error> {
    let root = sources.root().unwrap_or(".".as_ref());
    let entries = sources
        .list("")
        .map_err(|error| Error::new(ErrorKind::Root, format!("cannot read the folder {}: {error}", root.display())))?;
    let walk = Walk { sources, filter, listing: Mutex::default() };
    let context = Context { ignores: Ignores::above(sources), admission: Admission::Usual };
    rayon::scope(|scope| walk.visit(scope, String::new(), entries, context));
    let mut listing = walk.listing.into_inner().unwrap_or_else(PoisonError::into_inner);
    listing.paths.par_sort_unstable();
    Ok(listing)
}

impl<'a> Walk<'a> {
    fn visit(&'a self, scope: &rayon::Scope<'a>, folder: String, entries: Vec<Entry>, mut context: Context) {
        let mut found = Listing::default();
        context.ignores.enter(self.sources, &folder, &entries, &mut found.skipped);
        let entries: Arc<[Entry]> = entries.into();
        for entry in entries.iter().filter(|entry| !skip::is_bookkeeping(&entry.name)) {
            let path = path::join(&folder, &entry.name);
            let is_folder = entry.kind == EntryKind::Folder;
            let Some(admission) = self.admit(&path, is_folder, &context, &mut found.skipped) else {
                found.left_out.push(path);
                continue;
            };
            match &entry.kind {
                EntryKind::File => found.paths.push(path),
                EntryKind::Folder => {
                    let (context, siblings) = (Context { admission, ..context.clone() }, Arc::clone(&entries));
                    scope.spawn(move |scope| self.descend(scope, path, &siblings, context));
                }
                EntryKind::Link(target) => _ = found.links.insert(path, target.clone()),
                // A link or an odd file is worth a word only if it could be, or hold, source code.
                _ if path::extension(&path).is_some() && ecosystem::feature(&path).is_none() => {}
                EntryKind::BrokenLink(_) if ecosystem::feature(&path).is_none() => {}
                EntryKind::LinkOutside => match skip::by_name(&entry.name) {
                    Some((reason, detail)) => found.skip(path, reason, detail),
                    None => found.skip(path, SkipReason::OutsideRoot, "the link leads outside the root"),
                },
                EntryKind::BrokenLink(cause) | EntryKind::Unreadable(cause) => {
                    found.skip(path, SkipReason::Unreadable, cause);
                }
            }
        }
        found.folders.push(folder);
        self.listing.lock().unwrap_or_else(PoisonError::into_inner).absorb(found);
    }

    fn admit(&self, path: &str, is_folder: bool, context: &Context, faults: &mut Vec<Skipped>) -> Option<Admission> {
        if self.filter.exclude.matched(path, is_folder).is_ignore() {
            None
        } else if context.admission == Admission::Everything || self.filter.include.matched(path, is_folder).is_ignore()
        {
            Some(Admission::Everything)
        } else if context.admission == Admission::Usual
            && !context.ignores.ignores(self.sources, path, is_folder, faults)
        {
            Some(Admission::Usual)
        } else {
            (is_folder && self.filter.includes_something_in(path)).then_some(Admission::OnlyIncluded)
        }
    }

    fn descend(&'a self, scope: &rayon::Scope<'a>, folder: String, siblings: &[Entry], mut context: Context) {
        let skip = |reason, detail: &str| {
            self.listing.lock().unwrap_or_else(PoisonError::into_inner).skip(folder.clone(), reason, detail);
        };
        let entries = match self.sources.list(&folder) {
            Ok(entries) => entries,
            Err(error) => return skip(SkipReason::Unreadable, &error.to_string()),
        };
        if context.admission == Admission::Usual
            && let Some((reason, detail)) = skip::folder(path::name(&folder), &entries, siblings)
                .or_else(|| skip::work_tree(self.sources, &folder, &entries))
        {
            if !self.filter.includes_something_in(&folder) {
                return skip(reason, detail);
            }
            context.admission = Admission::OnlyIncluded;
        }
        self.visit(scope, folder, entries, context);
    }
}
