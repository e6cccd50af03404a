//! Which file an include means.
//!
//! The first of these that has the header wins: the including file's folder, for quotes; the compilation database;
//! the build files around the including file; the nearest `include/`; the one folder that a library makes public; the
//! one path that ends so. Every suffix of every path is indexed, so an include costs a lookup or two.

mod build_files;
mod cmake;
mod database;
mod make;

use std::cmp::Reverse;
use std::collections::VecDeque;

use depgraph_core::{FileId, Origin, UnresolvedReason};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::build_files::{BuildFiles, Folders};
use self::database::Database;
use super::includes::QUOTED;
use super::standard;
use crate::ecosystem::Location;
use crate::facts::Import;
use crate::path;
use crate::workspace::Workspace;

/// What a build adds to the name of a header that it generates, to name its template.
const TEMPLATE_SUFFIXES: &[&str] = &[".in", ".cmake", ".cmake.in", ".cmakein"];

/// A folder from which a header's name leads to a file, and the path of that file.
type Candidate<'w> = (&'w str, &'w str);

pub(super) struct Search<'w> {
    workspace: &'w Workspace<'w>,
    /// By the name as an include would spell it. Each list is sorted.
    candidates: FxHashMap<&'w str, SmallVec<[Candidate<'w>; 1]>>,
    build_files: BuildFiles<'w>,
    database: Database,
}

impl<'w> Search<'w> {
    pub(super) fn new(workspace: &'w Workspace<'w>) -> Self {
        let (candidates, (build_files, database)) =
            rayon::join(|| candidates(workspace), || (BuildFiles::read(workspace), Database::read(workspace)));
        let mut search = Self { workspace, candidates, build_files, database };
        search.pass_commands_to_headers();
        search
    }

    /// A header has no command of its own, so it takes that of the first unit that reaches it.
    fn pass_commands_to_headers(&mut self) {
        let mut queue: VecDeque<FileId> = self.database.units().into();
        while let Some(file) = queue.pop_front() {
            for import in self.workspace.facts(file).imports.iter().filter(|import| import.form != Import::COMPUTED) {
                if let Location::Found { files, .. } = self.locate(file, import) {
                    queue.extend(files.into_iter().filter(|&header| self.database.share(file, header)));
                }
            }
        }
    }

    pub(super) fn locate(&self, file: FileId, import: &Import) -> Location {
        let (from, written) = (self.workspace.path(file), self.workspace.facts(file).name(import.specifier));
        let (folder, is_quoted) = (path::parent(from), import.form == QUOTED);
        let in_folder = |folder: &str| path::resolve(folder, written).and_then(|path| self.at(&path));
        if is_quoted && let Some(found) = in_folder(folder) {
            return found;
        }
        if let Some(folders) = self.database.folders(file, is_quoted) {
            let mut found = folders.iter().filter_map(|folder| in_folder(folder));
            match found.find(|found| *found != Location::file(file)) {
                Some(found) => return found,
                None if !is_quoted => return outside(written, is_quoted),
                None => {}
            }
        }
        let is_plain = !written.contains("./") && !written.contains(['\\']) && !written.contains("//");
        let normal = if is_plain { None } else { path::resolve("", written) };
        let name = normal.as_deref().unwrap_or(written);
        let candidates = self.candidates.get(name).map_or(&[][..], |candidates| candidates);
        let around = || path::ancestors(folder).filter_map(|folder| self.build_files.at(folder));
        let declared = around().find_map(|folders| first_declared(folders, candidates, from));
        let nearest =
            || path::ancestors(folder).find_map(|folder| among(candidates, &path::join(folder, "include"), from));
        if let Some(found) = declared.or_else(|| (!candidates.is_empty()).then(nearest).flatten()) {
            return self.listed(found, false);
        }
        if standard::is_system_header(name) {
            return outside(name, is_quoted);
        }
        // What the index lacks: a name that starts with `..`, and files that were skipped.
        if let Some(found) = around().flat_map(Folders::in_order).find_map(in_folder) {
            return found;
        }
        self.by_path_alone(candidates, from).unwrap_or_else(|| outside(name, is_quoted))
    }

    fn by_path_alone(&self, candidates: &[Candidate<'w>], from: &str) -> Option<Location> {
        /// More namesakes than this are not searched for one that is public, and are reported as ambiguous.
        const MANY: usize = 64;
        let mut others = candidates.iter().filter(|candidate| candidate.1 != from);
        let mut declared = others.clone().take(MANY).filter(|candidate| self.build_files.is_public(candidate.0));
        let sole_declared = declared.next().filter(|_| declared.next().is_none() && candidates.len() <= MANY);
        let first = others.next()?;
        let found = others.next().is_none().then_some(first).or(sole_declared);
        Some(found.map_or(Location::Unresolved(UnresolvedReason::Ambiguous), |found| self.listed(found.1, true)))
    }

    /// Where exactly `path` leads, if it exists or the build generates it.
    fn at(&self, path: &str) -> Option<Location> {
        let other = || self.candidates.get(path)?.first().filter(|candidate| candidate.0.is_empty());
        self.workspace.locate(path).or_else(|| Some(self.listed(other()?.1, false)))
    }

    fn listed(&self, path: &str, is_guess: bool) -> Location {
        let mut location =
            self.workspace.locate(path).unwrap_or_else(|| Location::External(path.into(), Origin::Asset));
        if let Location::Found { inferred, .. } = &mut location {
            *inferred = is_guess;
        }
        location
    }
}

fn candidates<'w>(workspace: &Workspace<'w>) -> FxHashMap<&'w str, SmallVec<[Candidate<'w>; 1]>> {
    let mut candidates: FxHashMap<_, SmallVec<[Candidate<'w>; 1]>> = FxHashMap::default();
    for path in workspace.paths() {
        let generated = TEMPLATE_SUFFIXES.iter().filter_map(|suffix| path.strip_suffix(suffix)).min();
        let generated = generated.filter(|header| path::extension(header).is_some() && !workspace.has_file(header));
        let name = generated.unwrap_or(path);
        candidates.entry(name).or_default().push(("", path));
        for slash in memchr::memchr_iter(b'/', name.as_bytes()) {
            candidates.entry(&name[slash + 1..]).or_default().push((&name[..slash], path));
        }
    }
    for list in candidates.values_mut() {
        list.sort_unstable();
        list.dedup_by_key(|candidate| candidate.0);
    }
    candidates
}

fn among<'w>(candidates: &[Candidate<'w>], folder: &str, from: &str) -> Option<&'w str> {
    let found = candidates.binary_search_by_key(&folder, |candidate| candidate.0).ok()?;
    Some(candidates[found].1).filter(|&path| path != from)
}

/// Within one target or variable the first folder wins, as it does for the compiler. Between them the nearest does.
fn first_declared<'w>(folders: &Folders, candidates: &[Candidate<'w>], from: &str) -> Option<&'w str> {
    let mut found: SmallVec<[_; 2]> = if candidates.len() <= folders.len() {
        let others = candidates.iter().filter(|candidate| candidate.1 != from);
        others.filter_map(|&(folder, path)| Some((folders.position(folder)?, path))).collect()
    } else {
        folders.in_order().filter_map(|one| Some((folders.position(one)?, among(candidates, one, from)?))).collect()
    };
    found.sort_unstable();
    found.dedup_by_key(|(position, _)| position.group);
    let shared = |other: &str| path::shared_depth(other, from);
    found.into_iter().min_by_key(|&(position, path)| (Reverse(shared(path)), position.index)).map(|(_, path)| path)
}

/// A header that the tree does not have.
fn outside(name: &str, is_quoted: bool) -> Location {
    if standard::is_system_header(name) || standard::is_platform_header(name) {
        return Location::External(name.to_owned(), Origin::Standard);
    }
    match name.split_once('/') {
        Some(("" | "." | "..", _)) => Location::Unresolved(UnresolvedReason::NotFound),
        Some((library, _)) if !is_quoted || standard::is_quoted_library(library) => {
            Location::External(library.to_owned(), Origin::Package)
        }
        None if !is_quoted => Location::External(path::stem(name).to_owned(), Origin::Package),
        _ => Location::Unresolved(UnresolvedReason::NotFound),
    }
}
