//! The include folders that build files name, by the folder of the build file.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{cmake, make};
use crate::path;
use crate::workspace::Workspace;

/// Starts a path that is relative to the root, in the value of a variable.
pub(super) const ROOTED: char = '\u{1}';
/// Stands for the value of a variable that is not known.
pub(super) const UNKNOWN: char = '\u{2}';
/// Variables that grow beyond this are unknown, which bounds the work of expanding them. An include that needed one
/// is then matched by its path alone, or reported as ambiguous.
pub(super) const MAX_VALUE: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    /// The target or variable that names the folder first.
    pub group: usize,
    pub index: usize,
}

/// The include folders of the build files in one folder.
#[derive(Default)]
pub(super) struct Folders {
    ordered: Vec<String>,
    positions: FxHashMap<String, Position>,
    groups: FxHashMap<String, usize>,
}

impl Folders {
    pub(super) fn len(&self) -> usize {
        self.ordered.len()
    }

    pub(super) fn in_order(&self) -> impl Iterator<Item = &str> {
        self.ordered.iter().map(String::as_str)
    }

    pub(super) fn position(&self, folder: &str) -> Option<Position> {
        self.positions.get(folder).copied()
    }

    fn add(&mut self, group: String, folder: String) {
        let next = self.groups.len();
        let position = Position { group: *self.groups.entry(group).or_insert(next), index: self.ordered.len() };
        self.positions.entry(folder).or_insert_with_key(|folder| {
            self.ordered.push(folder.clone());
            position
        });
    }
}

/// An include folder as a build file in `home` writes it, with its variables expanded.
pub(super) struct Named<'w> {
    pub home: &'w str,
    pub group: String,
    pub folder: String,
    /// Whether code outside `home` may search it too, as the users of a library target do.
    pub is_public: bool,
}

pub(super) struct BuildFiles<'w> {
    by_home: FxHashMap<&'w str, Folders>,
    public: FxHashSet<String>,
}

impl<'w> BuildFiles<'w> {
    pub(super) fn read(workspace: &Workspace<'w>) -> Self {
        let paths = || workspace.paths().par_iter().map(String::as_str);
        let mut named: Vec<Named<'w>> =
            paths().filter(|path| make::reads(path)).flat_map_iter(|path| make::folders(workspace, path)).collect();
        named.extend(cmake::folders(workspace, paths().filter(|path| cmake::reads(path)).collect()));
        // Bazel and GN put the root of their workspace on every search path.
        let is_marker =
            |path: &&str| matches!(path::name(path), "WORKSPACE" | "WORKSPACE.bazel" | "MODULE.bazel" | ".gn");
        let marked =
            |path| Named { home: path::parent(path), group: String::new(), folder: ".".to_owned(), is_public: false };
        named.par_extend(paths().filter(is_marker).map(marked));

        let mut files = Self { by_home: FxHashMap::default(), public: FxHashSet::default() };
        for Named { home, group, folder, is_public } in
            named.into_iter().filter(|named| !named.folder.contains(UNKNOWN))
        {
            let folder = match folder.rsplit_once(ROOTED) {
                Some((_, rooted)) => path::resolve("", rooted.trim_start_matches('/')),
                None => path::resolve(home, &folder),
            };
            if let Some(folder) = folder {
                files.public.extend(is_public.then(|| folder.clone()));
                files.by_home.entry(home).or_default().add(group, folder);
            }
        }
        files
    }

    pub(super) fn at(&self, home: &str) -> Option<&Folders> {
        self.by_home.get(home)
    }

    /// Whether any target passes `folder` on to its users.
    pub(super) fn is_public(&self, folder: &str) -> bool {
        self.public.contains(folder)
    }
}

/// The value of a variable that holds `folder`.
pub(super) fn rooted(folder: &str) -> String {
    format!("{ROOTED}{folder}/")
}

/// The folders that compiler flags add to the search path, each with whether only quoted includes search it.
pub(super) fn flagged<'a>(mut words: impl Iterator<Item = &'a str>) -> impl Iterator<Item = (&'a str, bool)> {
    const FLAGS: [&str; 6] = ["-I", "-iquote", "-isystem", "-idirafter", "/I", "/external:I"];
    std::iter::from_fn(move || {
        let (flag, rest) =
            words.find_map(|word| FLAGS.iter().find_map(|&flag| Some((flag, word.strip_prefix(flag)?))))?;
        let folder = if rest.is_empty() { words.next()? } else { rest };
        Some((folder.trim_matches(['"', '\'']), flag == "-iquote"))
    })
}
