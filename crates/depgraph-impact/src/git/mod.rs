//! Everything that comes from git: history, changed files and their earlier contents.
//!
//! Only this module starts a process. It writes nothing to the repository, fetches nothing, and switches off every
//! hook, filter and monitor that the repository's configuration could name.

mod changes;
mod diff;
mod index;
mod line_ends;
mod log;
mod process;
mod renames;
mod shallow;

use std::path::{Path, PathBuf};

pub(crate) use diff::BlindSpot;
pub use diff::{ChangedFile, Diff};
use process::Git;

use crate::{Error, ErrorKind};

/// The git work tree around a project's root. Paths are relative to that root, which may lie below the top level.
#[derive(Clone, Debug)]
pub struct Repository {
    root: PathBuf,
    /// The root from the top level, empty or ending in `/`.
    prefix: String,
    /// `None` before the first commit.
    head: Option<String>,
    shallow: bool,
}

impl Repository {
    /// The repository that holds the folder `root`.
    pub fn open(root: impl AsRef<Path>) -> Result<Self, Error> {
        let root = root.as_ref();
        let questions = ["--is-inside-work-tree", "--is-shallow-repository", "--show-prefix"];
        let output = Git::new(root, "rev-parse").args(questions).args(["--verify", "--quiet", "HEAD"]).attempt()?;
        let text = String::from_utf8_lossy(&output.stdout);
        let mut lines = text.lines();
        if lines.next() != Some("true") {
            let cause = process::complaint(&output).unwrap_or_else(|| "not a git work tree".to_owned());
            return Err(Error::new(ErrorKind::NoRepository, cause));
        }
        let shallow = lines.next() == Some("true");
        let prefix = lines.next().unwrap_or_default().to_owned();
        Ok(Self { root: root.to_owned(), prefix, head: lines.next().map(str::to_owned), shallow })
    }

    /// Whether nothing comes before `HEAD`. In a shallow clone something does, although it is missing.
    pub fn is_at_first_commit(&self) -> bool {
        !self.shallow && self.commit("HEAD~1").is_none()
    }

    /// The main branch: `main` or `master`, here or else at `origin`.
    pub fn main_branch(&self) -> Option<&'static str> {
        ["main", "master", "origin/main", "origin/master"].into_iter().find(|branch| self.commit(branch).is_some())
    }

    fn top_level(&self) -> PathBuf {
        self.root.join("../".repeat(self.prefix.matches('/').count()))
    }

    fn git(&self, command: &str) -> Git {
        Git::new(&self.root, command)
    }

    /// The output of a command that detects renames. A partial clone lacks the contents by which git would find a file
    /// that was both moved and edited, so there it finds only plain moves.
    fn with_renames(&self, command: &str, arguments: &[&str]) -> Result<String, Error> {
        let run = |similarity| self.git(command).args([similarity]).args(arguments).text();
        run("-M").or_else(|_| run("-M100%"))
    }

    /// Its id depends on the repository's hash function.
    fn empty_tree(&self) -> Result<String, Error> {
        self.git("hash-object").args(["-t", "tree", "--stdin", "--no-filters"]).line()
    }

    fn commit(&self, revision: &str) -> Option<String> {
        let verify = |name: &str| {
            let git = self.git("rev-parse").args(["--verify", "--quiet", "--end-of-options", name]);
            git.line().ok().filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()))
        };
        // In two steps, because a suffix would become part of a search such as `:/text`.
        verify(&format!("{}^{{commit}}", verify(revision)?))
    }

    /// The last commit that `revision` and `HEAD` share.
    fn merge_base(&self, revision: &str) -> Result<String, Error> {
        let remedy = if self.shallow {
            shallow::remedy(revision, |name| self.commit(name).is_some())
        } else {
            "name a branch, tag or commit of this repository".to_owned()
        };
        let bad = |fault: &str| Error::new(ErrorKind::BadRevision, format!("`{revision}` {fault}: {remedy}"));
        let commit = self.commit(revision).ok_or_else(|| bad("is not a revision"))?;
        let shared = self.git("merge-base").args(["--end-of-options", &commit, "HEAD"]).line();
        shared.map_err(|_| bad("shares no history with HEAD"))
    }
}
