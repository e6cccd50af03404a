//! Runs git so that nothing the repository names is executed.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::{Error, ErrorKind};

/// Settings that would let a repository run a program, or change the output that is parsed here.
const SETTINGS: [&str; 5] = [
    "core.fsmonitor=false",
    "log.showSignature=false",
    "log.follow=false",
    "log.showRoot=true",
    "protocol.allow=never",
];

/// A hook sets these for its own repository, and relative to a folder that need not be the root.
const INHERITED: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"];

pub(super) struct Git {
    command: Command,
    name: String,
    input: Vec<u8>,
}

impl Git {
    pub(super) fn new(folder: &Path, name: &str) -> Self {
        let mut command = Command::new("git");
        command.arg("-C").arg(folder).args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).arg(name);
        // With no optional locks the index is never rewritten, so no hook has an event to run on.
        command.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1"), ("GIT_TERMINAL_PROMPT", "0")]);
        for variable in INHERITED {
            command.env_remove(variable);
        }
        Self { command, name: name.to_owned(), input: Vec::new() }
    }

    pub(super) fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(arguments);
        self
    }

    pub(super) fn input(mut self, input: Vec<u8>) -> Self {
        self.input = input;
        self
    }

    /// Empties every content filter, which git would otherwise run to compare a file of the work tree.
    pub(super) fn without_filters(mut self, folder: &Path) -> Result<Self, Error> {
        let listing =
            Self::new(folder, "config").args(["-z", "--name-only", "--get-regexp", r"^filter\."]).attempt()?;
        let listing = String::from_utf8(listing.stdout).map_err(|_| {
            Error::new(ErrorKind::Git, "a git filter has a name that is not UTF-8: rename it in the git configuration")
        })?;
        // The caller's own settings, such as `safe.directory`, keep their numbers.
        let mut count: usize = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|text| text.parse().ok()).unwrap_or(0);
        for key in listing.split_terminator('\0') {
            let is_switch = key.rsplit('.').next() == Some("required");
            self.command.env(format!("GIT_CONFIG_KEY_{count}"), key);
            self.command.env(format!("GIT_CONFIG_VALUE_{count}"), if is_switch { "false" } else { "" });
            count += 1;
        }
        self.command.env("GIT_CONFIG_COUNT", count.to_string());
        Ok(self)
    }

    /// Fails only if git cannot be started.
    pub(super) fn attempt(mut self) -> Result<Output, Error> {
        let piped = self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let output = piped.spawn().and_then(|mut child| {
            let stdin = child.stdin.take().filter(|_| !self.input.is_empty());
            // Git answers while it reads, so writing from this thread could fill both pipes.
            std::thread::scope(|scope| {
                if let Some(mut stdin) = stdin {
                    scope.spawn(move || stdin.write_all(&self.input));
                }
                child.wait_with_output()
            })
        });
        output.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::new(ErrorKind::NoRepository, "git is not installed, or not on the PATH"),
            _ => Error::new(ErrorKind::Git, format!("cannot run git: {error}")),
        })
    }

    pub(super) fn bytes(self) -> Result<Vec<u8>, Error> {
        let name = self.name.clone();
        let output = self.attempt()?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let cause = complaint(&output).unwrap_or_else(|| output.status.to_string());
        Err(Error::new(ErrorKind::Git, format!("`git {name}` failed: {cause}")))
    }

    pub(super) fn text(self) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.bytes()?).into_owned())
    }

    pub(super) fn line(self) -> Result<String, Error> {
        Ok(self.text()?.trim_end().to_owned())
    }
}

/// The line in which git says why it failed.
pub(super) fn complaint(output: &Output) -> Option<String> {
    let text = String::from_utf8_lossy(&output.stderr);
    let line = text.lines().find_map(|line| line.strip_prefix("fatal: ")).or_else(|| text.lines().next())?;
    Some(line.split(" (or any").next().unwrap_or(line).to_owned())
}
