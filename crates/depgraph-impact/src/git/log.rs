//! Reads history with one bounded `git log`, whose output is cached until `HEAD` moves.

use std::io::Write;
use std::path::Path;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::Repository;
use crate::{Error, History};

/// These two bound the time that a long history takes. History only weights a score, and [`History::gap`] names a limit
/// that was reached.
const MOST_COMMITS: usize = 10_000;
/// Git compares at most the square of this many pairs of files, to find one that was both moved and edited.
const RENAME_LIMIT: usize = 200;

/// Starts the field that describes a commit, and so cannot be the status of a file.
const COMMIT_MARK: char = '\u{1}';

impl Repository {
    /// The latest 10,000 commits, with renames followed. A copy is kept in `cache_dir`, a folder for this project.
    ///
    /// This cannot fail: what git does not tell is unknown, and [`History::gap`] says why.
    pub fn history(&self, cache_dir: Option<&Path>) -> History {
        let (log, uncommitted) = std::thread::scope(|scope| {
            let status = scope.spawn(|| self.uncommitted());
            (self.head.as_deref().map(|head| self.cached_log(head, cache_dir)), status.join())
        });
        let mut history = match log {
            Some(Ok(log)) => parse(&log, self.shallow),
            Some(Err(error)) => History::unknown(error.to_string()),
            None => History::unknown("the repository has no commits"),
        };
        if let Ok(Ok(paths)) = uncommitted {
            history.add_uncommitted(paths);
        }
        history
    }

    fn cached_log(&self, head: &str, cache_dir: Option<&Path>) -> Result<String, Error> {
        // Deepening a shallow clone changes its history and not its `HEAD`.
        let Some(folder) = cache_dir.filter(|_| !self.shallow) else { return self.log(head) };
        let file = folder.join("history");
        // Git names the authors by the `.mailmap` of the working tree, committed or not.
        let mailmap = self.top_level().join(".mailmap");
        let mailmap = mailmap.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok()));
        let key = format!("{} {head} {:?} {mailmap:?}", env!("CARGO_PKG_VERSION"), self.prefix);
        let seal = |log: &str| format!("{key} {:016x}", xxh3_64(log.as_bytes()));
        let stored = std::fs::read_to_string(&file).unwrap_or_default();
        if let Some((_, log)) = stored.split_once('\n').filter(|(first, log)| *first == seal(log)) {
            return Ok(log.to_owned());
        }
        let log = self.log(head)?;
        // A cache that cannot be written costs only time.
        let _ = replace(folder, &file, &format!("{}\n{log}", seal(&log)));
        Ok(log)
    }

    fn log(&self, head: &str) -> Result<String, Error> {
        let (limit, rename_limit) = (format!("--max-count={MOST_COMMITS}"), format!("-l{RENAME_LIMIT}"));
        let mut arguments = vec!["-z", "--name-status", "--no-merges", "--relative", "--no-ext-diff", "--no-textconv"];
        arguments.extend(["--no-color", "--encoding=UTF-8", &rename_limit, "--format=%x01%at,%p,%aE"]);
        arguments.extend([&limit, "--end-of-options", head, "--"]);
        arguments.extend((!self.prefix.is_empty()).then_some("."));
        self.with_renames("log", &arguments)
    }
}

fn replace(folder: &Path, file: &Path, contents: &str) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(contents.as_bytes())?;
    draft.persist(file)?;
    Ok(())
}

fn parse(log: &str, shallow: bool) -> History {
    let mut history = History::default();
    // The log runs backwards, so a rename says what to call the old path from there on.
    let mut current_names: FxHashMap<&str, &str> = FxHashMap::default();
    let mut fields = log.split('\0').map(|field| field.trim_start_matches('\n')).peekable();
    let mut count = 0;
    let mut renames_skipped = false;
    while let Some(header) = fields.next().and_then(|field| field.strip_prefix(COMMIT_MARK)) {
        let [time, parents, author] = header.splitn(3, ',').collect::<Vec<_>>()[..] else { break };
        let mut paths = Vec::new();
        let mut renames = Vec::new();
        let (mut added, mut deleted) = (0_usize, 0);
        while let Some(status) = fields.next_if(|field| !field.starts_with(COMMIT_MARK)) {
            let Some(old) = fields.next() else { break };
            let new = if status.starts_with(['R', 'C']) { fields.next().unwrap_or(old) } else { old };
            let current = current_names.get(new).copied().unwrap_or(new);
            if status.starts_with('R') {
                renames.push((old, current));
            }
            added += usize::from(status == "A");
            deleted += usize::from(status == "D");
            // Moving a file does not make its code any fresher.
            if status != "R100" {
                paths.push(current);
            }
        }
        current_names.extend(renames);
        renames_skipped |= added.saturating_mul(deleted) > RENAME_LIMIT * RENAME_LIMIT;
        count += 1;
        // The oldest commit of a shallow clone seems to add every file.
        if !(shallow && parents.is_empty()) {
            history.add_commit(time.parse().unwrap_or(0), author, paths);
        }
    }
    if shallow {
        history.set_gap("the clone is shallow, so older changes are unknown");
    } else if count >= MOST_COMMITS {
        history.set_truncated(format!("only the latest {MOST_COMMITS} commits were read"));
    } else if renames_skipped {
        history.set_gap(format!("a commit replaced over {RENAME_LIMIT} files, so not every move was followed"));
    }
    history
}
