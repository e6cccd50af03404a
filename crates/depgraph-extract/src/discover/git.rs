//! Asks git for what its ignore rules depend on: its settings, and which files it tracks.
//!
//! These commands only read. The one program that a repository could make them start, a file monitor, is switched off.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// A hook sets these for its own repository, which need not be the one that is asked about.
const INHERITED: [&str; 7] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_CONFIG",
];

/// The settings of a repository that bear on what it ignores.
pub(super) struct Settings {
    pub excludes_file: Option<PathBuf>,
    pub ignores_case: bool,
}

impl Settings {
    /// Those of the repository whose top level is `top`.
    pub(super) fn read(top: &Path) -> Self {
        let arguments = ["config", "-z", "--path", "--get-regexp", r"^core\.(excludesfile|ignorecase)$"];
        let mut settings = Self { excludes_file: default_excludes_file(), ignores_case: false };
        // The last value of a key wins. Git fails if there is none.
        for entry in run(top, &arguments).unwrap_or_default().split('\0') {
            match entry.split_once('\n') {
                Some(("core.excludesfile", path)) => settings.excludes_file = Some(top.join(path)),
                Some((_, value)) => {
                    settings.ignores_case = matches!(&*value.to_lowercase(), "true" | "yes" | "on" | "1");
                }
                None => {}
            }
        }
        settings
    }
}

fn default_excludes_file() -> Option<PathBuf> {
    let named = std::env::var_os("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    Some(named.or_else(|| Some(std::env::home_dir()?.join(".config")))?.join("git/ignore"))
}

/// Where `info/exclude` is. A submodule and a linked work tree keep theirs elsewhere.
pub(super) fn exclude_file(top: &Path) -> Option<PathBuf> {
    if top.join(".git").is_dir() {
        return Some(top.join(".git/info/exclude"));
    }
    Some(top.join(run(top, &["rev-parse", "--git-path", "info/exclude"]).ok()?.trim_end()))
}

/// The tracked files below `folder`, relative to it and sorted. The error is git's complaint.
pub(super) fn tracked_files(folder: &Path) -> Result<Vec<String>, String> {
    let mut paths: Vec<_> = run(folder, &["ls-files", "-z"])?.split_terminator('\0').map(str::to_owned).collect();
    paths.sort_unstable();
    Ok(paths)
}

fn run(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(["-c", "core.fsmonitor="]).args(arguments).stdin(Stdio::null());
    // Listing a sparse index reads trees, which a partial clone would fetch.
    command.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "none")]);
    for variable in INHERITED {
        command.env_remove(variable);
    }
    let output = command.output().map_err(|error| format!("cannot run git: {error}"))?;
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("git failed").to_owned())
    }
}
