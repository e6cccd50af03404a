//! `compile_commands.json`: the search path of each translation unit.
//!
//! Its paths are absolute on the machine that wrote it. Where the tree stood there is read off each entry: it is what
//! precedes the longest suffix of the entry's file that the tree has.

use depgraph_core::FileId;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::build_files::flagged;
use crate::path;
use crate::workspace::Workspace;

const NAME: &str = "compile_commands.json";
/// Build folders are usually ignored, and so are not listed.
const BUILD_FOLDERS: &[&str] = &[
    "",
    "build",
    "builddir",
    "_build",
    "out",
    "build/debug",
    "build/release",
    "build/Debug",
    "build/Release",
    "cmake-build-debug",
    "cmake-build-release",
];

#[derive(Deserialize)]
struct Entry {
    #[serde(default)]
    directory: String,
    file: String,
    #[serde(default)]
    arguments: Vec<String>,
    #[serde(default)]
    command: String,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct SearchPath {
    folders: Vec<String>,
    /// How many of the first folders only quoted includes search.
    quoted_only: usize,
}

#[derive(Default)]
pub(super) struct Database {
    search_paths: Vec<SearchPath>,
    of_file: FxHashMap<FileId, usize>,
}

impl Database {
    pub(super) fn read(workspace: &Workspace<'_>) -> Self {
        let mut paths: Vec<String> = BUILD_FOLDERS.iter().map(|folder| path::join(folder, NAME)).collect();
        paths.extend(workspace.named(NAME).filter(|one| !BUILD_FOLDERS.contains(&path::parent(one))).map(String::from));
        let mut database = Self::default();
        let mut distinct = FxHashMap::default();
        for path in &paths {
            let entries = workspace.manifest(path, |text| serde_json::from_str::<Vec<Entry>>(text)).unwrap_or_default();
            for (file, search_path) in entries.iter().filter_map(|entry| entry.read(workspace, path::parent(path))) {
                let index = *distinct.entry(search_path).or_insert_with_key(|search_path: &SearchPath| {
                    database.search_paths.push(search_path.clone());
                    database.search_paths.len() - 1
                });
                database.of_file.entry(file).or_insert(index);
            }
        }
        database
    }

    /// The files that have a search path, sorted.
    pub(super) fn units(&self) -> Vec<FileId> {
        let mut units: Vec<FileId> = self.of_file.keys().copied().collect();
        units.sort_unstable();
        units
    }

    /// Gives `header` the search path of `file`, and says whether it had none.
    pub(super) fn share(&mut self, file: FileId, header: FileId) -> bool {
        let is_new = !self.of_file.contains_key(&header);
        if is_new {
            self.of_file.insert(header, self.of_file[&file]);
        }
        is_new
    }

    pub(super) fn folders(&self, file: FileId, is_quoted: bool) -> Option<&[String]> {
        let search_path = &self.search_paths[*self.of_file.get(&file)?];
        Some(&search_path.folders[if is_quoted { 0 } else { search_path.quoted_only }..])
    }
}

impl Entry {
    fn read(&self, workspace: &Workspace<'_>, home: &str) -> Option<(FileId, SearchPath)> {
        let directory = absolute(home, &self.directory)?;
        let full = absolute(&directory, &self.file)?;
        let mut starts = std::iter::once(0).chain(full.match_indices('/').map(|(slash, _)| slash + 1));
        let (file, root) = starts.find_map(|start| Some((workspace.find(&full[start..])?, &full[..start])))?;
        let words = if self.arguments.is_empty() { shell_words(&self.command) } else { self.arguments.clone() };
        let inside =
            |folder| Some(path::within(root.trim_end_matches('/'), &absolute(&directory, folder)?)?.to_owned());
        let mut folders: Vec<_> = flagged(words.iter().map(String::as_str))
            .filter_map(|(folder, quoted_only)| Some((!quoted_only, inside(folder)?)))
            .collect();
        folders.sort_by_key(|&(for_all, _)| for_all);
        let quoted_only = folders.partition_point(|&(for_all, _)| !for_all);
        Some((file, SearchPath { folders: folders.into_iter().map(|(_, folder)| folder).collect(), quoted_only }))
    }
}

/// `written` from `folder`, or from the top of its file system if it is absolute, with no leading slash.
fn absolute(folder: &str, written: &str) -> Option<String> {
    let is_absolute = written.starts_with(['/', '\\']) || written.as_bytes().get(1) == Some(&b':');
    path::resolve(if is_absolute { "" } else { folder }, written.trim_start_matches(['/', '\\']))
}

/// A backslash escapes only a quote or a space, since on Windows it also parts folders.
fn shell_words(command: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    let mut chars = command.chars().peekable();
    while let Some(next) = chars.next() {
        match next {
            '\\' => word.push(chars.next_if(|next| matches!(next, '"' | '\'' | ' ')).unwrap_or('\\')),
            '"' | '\'' if quote.is_none_or(|open| open == next) => quote = quote.xor(Some(next)),
            _ if next.is_whitespace() && quote.is_none() => words.push(std::mem::take(&mut word)),
            _ => word.push(next),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}
