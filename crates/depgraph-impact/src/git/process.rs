//! Runs git so that nothing the repository names is executed.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::{Error, ErrorKind};

/// Settings that would let a repository run a program, or change the output that is parsed here.
const SETTINGS: [&str; 4] = ["core.fsmonitor=", "log.showSignature=false", "log.follow=false", "log.showRoot=true"];

const ENVIRONMENT: [(&str, &str); 5] = [
    // The index is then never rewritten, so no hook has an event to run on.
    ("GIT_OPTIONAL_LOCKS", "0"),
    ("GIT_NO_LAZY_FETCH", "1"),
    // For a git that does not know the one above. Unlike `protocol.allow`, no setting overrides it.
    ("GIT_ALLOW_PROTOCOL", "none"),
    ("GIT_TERMINAL_PROMPT", "0"),
    // Its complaints are read here.
    ("LC_ALL", "C"),
];

/// A hook sets these for its own repository, and relative to a folder that need not be the root. The last one would
/// hide the repository's filters from `git config`, and from no other command.
const INHERITED: [&str; 9] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_SHALLOW_FILE",
    "GIT_PREFIX",
    "GIT_CONFIG",
];

pub(super) struct Git {
    /// Up to the name of the subcommand, which the settings must precede.
    command: Command,
    name: String,
    arguments: Vec<String>,
    input: Vec<u8>,
}

impl Git {
    pub(super) fn new(folder: &Path, name: &str) -> Self {
        let mut command = Command::new("git");
        command.arg("-C").arg(folder).args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).envs(ENVIRONMENT);
        for variable in INHERITED {
            command.env_remove(variable);
        }
        Self { command, name: name.to_owned(), arguments: Vec::new(), input: Vec::new() }
    }

    pub(super) fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(|argument| argument.as_ref().to_owned()));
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
        // `-c` could not spell such a name.
        let keys = String::from_utf8(listing.stdout).ok().filter(|keys| !keys.contains('=')).ok_or_else(|| {
            let cause = "the name of a git filter has `=` or is not UTF-8";
            Error::new(ErrorKind::Git, format!("{cause}: rename it in the git configuration"))
        })?;
        // An empty `required` is false.
        for key in keys.split_terminator('\0') {
            self.command.args(["-c", &format!("{key}=")]);
        }
        Ok(self)
    }

    /// Fails only if git cannot be started.
    pub(super) fn attempt(mut self) -> Result<Output, Error> {
        self.command.arg(&self.name).args(&self.arguments);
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
    let cause = line.split(" (or any").next().unwrap_or(line);
    let remedy = text.contains("safe.directory").then_some(": if you trust it, add it to git's `safe.directory`");
    Some([cause, remedy.unwrap_or_default()].concat())
}
