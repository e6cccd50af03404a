//! Where the cache lives, and how it stays small.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs, io};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use xxhash_rust::xxh3::xxh3_64;

const MAX_AGE: Duration = Duration::from_hours(30 * 24);
const MAX_BYTES: u64 = 1 << 30;
/// How often a project's last use is noted, and the others are looked over.
const TIDY_INTERVAL: Duration = Duration::from_hours(24);
const LAST_USE: &str = "used";
const PROJECT_PREFIX: &str = "facts-";

/// `DEPGRAPH_CACHE_DIR`, else `depgraph` in the user's cache folder.
pub fn default_cache_dir() -> Option<PathBuf> {
    let chosen = env::var_os("DEPGRAPH_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen.or_else(|| Some(choose_native_strategy().ok()?.cache_dir().join("depgraph")))
}

/// Removes the cached facts of every project, and nothing else in `cache_dir`. Returns the bytes freed.
pub fn clear_cache(cache_dir: &Path) -> io::Result<u64> {
    projects(cache_dir).into_iter().map(|project| fs::remove_dir_all(&project.folder).map(|()| project.bytes)).sum()
}

/// The folder for the project at the canonical `root`, made if it can be. Other files put there age out with it.
pub fn project_cache_dir(cache_dir: &Path, root: &Path) -> PathBuf {
    let folder = cache_dir.join(format!("{PROJECT_PREFIX}{:016x}", xxh3_64(root.as_os_str().as_encoded_bytes())));
    let marker = folder.join(LAST_USE);
    if age(&marker).is_none_or(|age| age > TIDY_INTERVAL) {
        let _ = fs::create_dir_all(&folder).and_then(|()| fs::write(marker, "\n"));
        tidy(cache_dir, &folder, MAX_BYTES);
    }
    folder
}

struct Project {
    age: Duration,
    folder: PathBuf,
    bytes: u64,
}

fn age(path: &Path) -> Option<Duration> {
    Some(SystemTime::now().duration_since(fs::metadata(path).ok()?.modified().ok()?).unwrap_or_default())
}

fn children(folder: &Path, prefix: &'static str) -> impl Iterator<Item = fs::DirEntry> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(move |entry| entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()))
}

/// The most recently used first.
fn projects(cache_dir: &Path) -> Vec<Project> {
    let project = |entry: fs::DirEntry| {
        let folder = entry.path();
        let bytes = children(&folder, "").filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum();
        Some(Project { age: age(&folder.join(LAST_USE))?, folder, bytes })
    };
    let mut projects: Vec<_> = children(cache_dir, PROJECT_PREFIX).filter_map(project).collect();
    projects.sort_by_key(|project| project.age);
    projects
}

fn tidy(cache_dir: &Path, current: &Path, max_bytes: u64) {
    let mut total = 0;
    for project in projects(cache_dir) {
        total += project.bytes;
        if project.folder != current && (project.age > MAX_AGE || total > max_bytes) {
            let _ = fs::remove_dir_all(project.folder);
        }
    }
}

/// Removes what killed runs were writing. If the writer still lives, it only loses that one write.
pub(super) fn remove_drafts(project: &Path) {
    for draft in children(project, ".tmp") {
        let _ = fs::remove_file(draft.path());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_and_surplus_projects_go_and_foreign_files_stay() {
        let cache = tempfile::tempdir().unwrap();
        let project = |root: &str, days: u64| {
            let folder = project_cache_dir(cache.path(), root.as_ref());
            fs::write(folder.join("symbols-0"), [0; 100]).unwrap();
            let marker = fs::File::options().write(true).open(folder.join(LAST_USE)).unwrap();
            marker.set_modified(SystemTime::now() - Duration::from_hours(24 * days)).unwrap();
            folder
        };
        let folders = [project("/current", 0), project("/recent", 2), project("/surplus", 3), project("/old", 40)];
        fs::write(cache.path().join("notes.txt"), "mine").unwrap();

        tidy(cache.path(), &folders[0], MAX_BYTES);
        assert_eq!(folders.each_ref().map(|folder| folder.exists()), [true, true, true, false]);
        tidy(cache.path(), &folders[0], 250);
        assert_eq!(folders.each_ref().map(|folder| folder.exists()), [true, true, false, false]);
        assert_eq!(clear_cache(cache.path()).unwrap(), 202);
        assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 1);
    }
}
