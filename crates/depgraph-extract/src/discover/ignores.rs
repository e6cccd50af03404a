//! The ignore rules that apply in a folder: git's, and `.depgraphignore`, which overrides them.
//!
//! Git's come from `core.excludesFile`, `info/exclude` and each `.gitignore` from the top level down, the later
//! overriding the earlier. None of them hides a file that git tracks.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use depgraph_core::{SkipReason, Skipped};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::git::{self, Settings};
use crate::sources::{Entry, EntryKind};
use crate::{Sources, path, text};

const OWN_FILE: &str = ".depgraphignore";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Own,
    Git { ignores_case: bool },
}

/// One file's rules, and those that they override.
struct Layer {
    /// Where the rules apply, as [`Chain::verdict`] is given paths.
    folder: String,
    rules: Gitignore,
    outer: Chain,
}

#[derive(Clone, Default)]
struct Chain(Option<Arc<Layer>>);

impl Chain {
    fn push(&mut self, folder: &str, rules: Gitignore) {
        if !rules.is_empty() {
            *self = Self(Some(Arc::new(Layer { folder: folder.into(), rules, outer: self.clone() })));
        }
    }

    /// Whether the innermost rule that matches `path` ignores it.
    fn verdict(&self, path: &str, is_folder: bool) -> Option<bool> {
        std::iter::successors(self.0.as_deref(), |layer| layer.outer.0.as_deref())
            .map(|layer| layer.rules.matched(path::within(&layer.folder, path).unwrap_or(path), is_folder))
            .find(|verdict| !verdict.is_none())
            .map(|verdict| verdict.is_ignore())
    }
}

/// The repository that a folder belongs to.
#[derive(Default)]
struct Repository {
    /// Its top level from the root. Empty if that is the root or lies above it.
    folder: String,
    /// The same on disk, if git can be asked about it.
    on_disk: Option<PathBuf>,
    /// The root from its top level, if that lies above. Git's rules are given paths that start with this.
    prefix: String,
    ignores_case: bool,
    /// Relative to `folder`. Listed only once a rule matches something.
    tracked: OnceLock<Result<Vec<String>, String>>,
}

impl Repository {
    /// Whether it tracks `path` or something below it.
    fn tracks(&self, path: &str, is_folder: bool, faults: &mut Vec<Skipped>) -> bool {
        let (Some(on_disk), Some(path)) = (&self.on_disk, path::within(&self.folder, path)) else { return false };
        let tracked = self.tracked.get_or_init(|| {
            git::tracked_files(on_disk).inspect_err(|cause| {
                let detail = format!("files that git tracks and `.gitignore` matches were not read ({cause})");
                faults.push(Skipped::new(path::join(&self.folder, ".git"), SkipReason::Unreadable, detail));
            })
        });
        let Ok(tracked) = tracked else { return false };
        let first_from = |start: &str| tracked.get(tracked.partition_point(|known| known.as_str() < start));
        let inside = format!("{path}/");
        first_from(path).is_some_and(|known| known == path)
            || (is_folder && first_from(&inside).is_some_and(|known| known.starts_with(&inside)))
    }
}

#[derive(Clone, Default)]
pub(super) struct Ignores {
    own: Chain,
    git: Chain,
    repository: Option<Arc<Repository>>,
    /// Whether git ignores this folder, which was entered only for the tracked files in it.
    only_tracked: bool,
}

impl Ignores {
    /// The rules that the root inherits from a repository whose top level lies above it.
    pub(super) fn above(sources: &Sources) -> Self {
        let mut ignores = Self::default();
        let Some(root) = sources.root() else { return ignores };
        let top = root.ancestors().find(|folder| folder.join(".git").exists());
        let Some(top) = top.filter(|&top| top != root) else { return ignores };
        let below: Vec<_> = root.iter().skip(top.iter().count()).map(|name| name.to_string_lossy()).collect();
        let syntax = ignores.start_repository("", &below.join("/"), top, root);

        let mut folder = String::new();
        for name in &below {
            let file = top.join(&folder).join(".gitignore");
            if !file.is_symlink() {
                ignores.git.push(&folder, rules_outside_tree(&file, syntax));
            }
            folder = path::join(&folder, name);
            // Whoever names an ignored folder as the root wants it read.
            if ignores.git.verdict(&folder, true) == Some(true) {
                ignores.git = Chain::default();
                break;
            }
        }
        ignores
    }

    /// Drops the rules so far, for those of the repository at `top`. It is first met at `folder`, which is `on_disk`.
    fn start_repository(&mut self, folder: &str, prefix: &str, top: &Path, on_disk: &Path) -> Syntax {
        let Settings { excludes_file, ignores_case } = Settings::read(top);
        let syntax = Syntax::Git { ignores_case };
        self.git = Chain::default();
        for file in excludes_file.into_iter().chain(git::exclude_file(top)) {
            self.git.push(folder, rules_outside_tree(&file, syntax));
        }
        // With no index, nothing is tracked yet.
        let has_index = top.join(".git").is_file() || top.join(".git/index").exists();
        self.repository = Some(Arc::new(Repository {
            folder: folder.into(),
            on_disk: has_index.then(|| on_disk.to_owned()),
            prefix: prefix.into(),
            ignores_case,
            tracked: OnceLock::new(),
        }));
        syntax
    }

    pub(super) fn ignores(&self, sources: &Sources, path: &str, is_folder: bool, faults: &mut Vec<Skipped>) -> bool {
        if let Some(verdict) = self.own.verdict(path, is_folder) {
            return verdict;
        }
        self.repository.as_ref().is_some_and(|repository| {
            self.matches_git_rule(repository, path, is_folder)
                && !(sources.is_committed(path) || repository.tracks(path, is_folder, faults))
        })
    }

    fn matches_git_rule(&self, repository: &Repository, path: &str, is_folder: bool) -> bool {
        let verdict = match repository.prefix.as_str() {
            _ if self.only_tracked => Some(true),
            "" => self.git.verdict(path, is_folder),
            prefix => self.git.verdict(&path::join(prefix, path), is_folder),
        };
        verdict == Some(true)
    }

    /// Adds the files among the `entries` of `folder`. What cannot be read goes to `faults`.
    pub(super) fn enter(&mut self, sources: &Sources, folder: &str, entries: &[Entry], faults: &mut Vec<Skipped>) {
        let kind = |name: &str| entries.iter().find(|entry| entry.name == name).map(|entry| &entry.kind);
        let mut read = |name: &str, syntax| {
            let path = path::join(folder, name);
            let mut fault = |detail: String| faults.push(Skipped::new(&path, SkipReason::BadManifest, detail));
            let bytes = sources.read(&path).inspect_err(|error| fault(error.to_string())).unwrap_or_default();
            compile(&decode(bytes), syntax, fault)
        };
        self.only_tracked = !folder.is_empty()
            && self.repository.as_ref().is_some_and(|repository| self.matches_git_rule(repository, folder, true))
            && self.own.verdict(folder, true).is_none();

        // A submodule does not inherit the rules of the repository around it.
        if kind(".git").is_some() {
            self.only_tracked = false;
            if let Some(top) = sources.root().map(|root| root.join(folder)) {
                self.start_repository(folder, "", &top, &top);
            } else {
                self.start_repository_in_memory(folder);
                if sources.is_file(&path::join(folder, ".git/info/exclude")) {
                    self.git.push(folder, read(".git/info/exclude", Syntax::Git { ignores_case: false }));
                }
            }
        }
        // Git does not follow a link by this name.
        if let (Some(repository), Some(EntryKind::File)) = (&self.repository, kind(".gitignore")) {
            let rules = read(".gitignore", Syntax::Git { ignores_case: repository.ignores_case });
            self.git.push(&path::join(&repository.prefix, folder), rules);
        }
        if kind(OWN_FILE).is_some() {
            self.own.push(folder, read(OWN_FILE, Syntax::Own));
        }
    }

    fn start_repository_in_memory(&mut self, folder: &str) {
        self.git = Chain::default();
        self.repository = Some(Arc::new(Repository { folder: folder.into(), ..Repository::default() }));
    }
}

/// The rules of a file that need not exist. Git, too, goes on without one that it cannot read.
fn rules_outside_tree(file: &Path, syntax: Syntax) -> Gitignore {
    // Opening a FIFO would wait for a writer.
    let bytes = file.is_file().then(|| std::fs::read(file).ok()).flatten();
    bytes.map_or_else(Gitignore::empty, |bytes| compile(&decode(bytes), syntax, drop))
}

/// The usual list for macOS names a file `Icon` with a carriage return at its end. To take that for the end of a line
/// would hide every folder called `Icon`, so such lines are dropped.
fn decode(bytes: Vec<u8>) -> String {
    if bytes.contains(&0) || !bytes.contains(&b'\n') {
        return text::decode(bytes);
    }
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let is_plain = |line: &&[u8]| !line[..line.len().saturating_sub(2)].contains(&b'\r');
    text::decode(lines.filter(is_plain).flatten().copied().collect())
}

fn compile(text: &str, syntax: Syntax, mut fault: impl FnMut(String)) -> Gitignore {
    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false);
    let _ = builder.case_insensitive(syntax == Syntax::Git { ignores_case: true });
    for (index, line) in text.lines().enumerate() {
        if syntax != Syntax::Own {
            // Git passes over a pattern that it cannot read.
            let _ = builder.add_line(None, &with_plain_braces(line));
        } else if let Err(error) = builder.add_line(None, line) {
            fault(format!("line {}: {error}", index + 1));
        }
    }
    builder.build().unwrap_or_else(|error| {
        fault(error.to_string());
        Gitignore::empty()
    })
}

/// Git has no `{a,b}`.
fn with_plain_braces(pattern: &str) -> String {
    let mut escaped = String::with_capacity(pattern.len());
    for letter in pattern.chars() {
        if matches!(letter, '{' | '}') && !escaped.ends_with('\\') {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}
