//! When each file changed, who changed it, and what changed with it.

use rustc_hash::{FxHashMap, FxHashSet};

/// A commit of more files than this is a sweep, and says nothing about which belong together.
const LARGEST_FOCUSED_COMMIT: usize = 30;

const SECONDS_A_DAY: i64 = 86_400;

#[derive(Clone, Debug)]
struct Commit {
    time: i64,
    author: u32,
    files: Vec<u32>,
}

/// The commits of a project, as a value. [`Repository::history`](crate::git::Repository::history) reads one from git.
#[derive(Clone, Debug, Default)]
pub struct History {
    commits: Vec<Commit>,
    authors: FxHashMap<String, u32>,
    numbers: FxHashMap<String, u32>,
    /// Each path with its commits.
    files: Vec<(String, Vec<u32>)>,
    uncommitted: FxHashSet<String>,
    gap: Option<String>,
    /// If older commits exist, the time before which a file with no commit here last changed.
    horizon: Option<i64>,
}

/// The record of one file. Times are seconds since 1970.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Age {
    /// How many commits changed it.
    pub commits: usize,
    /// How many people did.
    pub authors: usize,
    /// The first known commit.
    pub first_change: Option<i64>,
    /// The last commit.
    pub last_change: Option<i64>,
    /// Days since the last commit: 0 if it has uncommitted changes, and a lower bound if that is older than every
    /// commit that was read.
    pub days: Option<u32>,
    /// Whether it differs from `HEAD`.
    pub uncommitted: bool,
}

/// A file that usually changes with another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CoChange {
    /// The file that did not change this time.
    pub file: String,
    /// The file that did.
    pub with: String,
    /// How many commits changed both.
    pub together: usize,
    /// How many changed `with`.
    pub commits: usize,
}

impl History {
    /// No history, for this reason.
    pub fn unknown(reason: impl Into<String>) -> Self {
        Self { gap: Some(reason.into()), ..Self::default() }
    }

    /// Records a commit at `time`, in seconds since 1970, under the paths that its files have now.
    pub fn add_commit<'a>(&mut self, time: i64, author: &str, paths: impl IntoIterator<Item = &'a str>) {
        let commit = self.commits.len() as u32;
        let author = number(&mut self.authors, author);
        let mut files: Vec<u32> = Vec::new();
        for path in paths {
            let file = number(&mut self.numbers, path);
            if file as usize == self.files.len() {
                self.files.push((path.to_owned(), Vec::new()));
            }
            let commits = &mut self.files[file as usize].1;
            if commits.last() != Some(&commit) {
                commits.push(commit);
                files.push(file);
            }
        }
        self.commits.push(Commit { time, author, files });
    }

    /// Records paths that differ from the last commit.
    pub fn add_uncommitted(&mut self, paths: impl IntoIterator<Item = String>) {
        self.uncommitted.extend(paths);
    }

    /// What is missing, if anything is.
    pub fn gap(&self) -> Option<&str> {
        self.gap.as_deref()
    }

    pub(crate) fn set_gap(&mut self, reason: impl Into<String>) {
        self.gap = Some(reason.into());
    }

    pub(crate) fn set_truncated(&mut self, reason: String) {
        self.horizon = self.commits.last().map(|commit| commit.time);
        self.set_gap(reason);
    }

    fn commits_of(&self, path: &str) -> impl Iterator<Item = &Commit> + Clone {
        let commits = self.numbers.get(path).map_or(&[][..], |&file| &self.files[file as usize].1);
        commits.iter().map(|&commit| &self.commits[commit as usize])
    }

    /// The record of `path`, as seen at the time `now`.
    pub fn age(&self, path: &str, now: i64) -> Age {
        let commits = self.commits_of(path);
        let times = commits.clone().map(|commit| commit.time);
        let uncommitted = self.uncommitted.contains(path);
        let days_since = |time: i64| u32::try_from(now.saturating_sub(time).max(0) / SECONDS_A_DAY).unwrap_or(u32::MAX);
        // A recent horizon says nothing: the file may be a month old or ten years.
        let at_least = self.horizon.map(days_since).filter(|&days| days > 180);
        Age {
            commits: times.clone().count(),
            authors: commits.map(|commit| commit.author).collect::<FxHashSet<_>>().len(),
            first_change: times.clone().min(),
            last_change: times.clone().max(),
            days: if uncommitted { Some(0) } else { times.max().map(days_since).or(at_least) },
            uncommitted,
        }
    }

    /// The files that changed in at least three of the commits of `path`, and in at least half.
    pub(crate) fn companions(&self, path: &str) -> Vec<CoChange> {
        let focused = self.commits_of(path).filter(|commit| commit.files.len() <= LARGEST_FOCUSED_COMMIT);
        let commits = focused.clone().count();
        let mut counts: FxHashMap<u32, usize> = FxHashMap::default();
        for &file in focused.flat_map(|commit| &commit.files) {
            *counts.entry(file).or_default() += 1;
        }
        let usual = counts.into_iter().filter(|&(_, together)| together >= 3 && 2 * together >= commits);
        let named = usual.map(|(file, together)| (&self.files[file as usize].0, together));
        let others = named.filter(|(file, _)| *file != path);
        others
            .map(|(file, together)| CoChange { file: file.clone(), with: path.to_owned(), together, commits })
            .collect()
    }
}

fn number(numbers: &mut FxHashMap<String, u32>, name: &str) -> u32 {
    numbers.get(name).copied().unwrap_or_else(|| {
        let next = numbers.len() as u32;
        numbers.insert(name.to_owned(), next);
        next
    })
}
