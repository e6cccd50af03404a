//! What a pipeline takes from an answer: the commands that run its tests, and the workspace members to build.

use std::io::{self, Write};

use depgraph_core::{Package, TestCommand, TestCommands};
use schemars::JsonSchema;
use serde::Serialize;

use crate::shell_word;

/// How to run the tests of an answer, and the workspace members that its change reaches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pipeline {
    /// The commands.
    pub tests: TestCommands,
    /// The members, sorted by folder.
    pub packages: Vec<Package>,
}

impl Pipeline {
    /// From `depgraph_extract::test_commands` and [`depgraph_impact::Seeds::reached_packages`].
    pub fn new(tests: TestCommands, packages: Vec<Package>) -> Self {
        Self { tests, packages }
    }

    /// Why the commands cannot stand for the whole selection as lines of a shell script, if they cannot.
    #[doc(hidden)]
    pub fn fault(&self) -> Option<(&'static str, Vec<String>)> {
        if !self.tests.without_runner.is_empty() {
            return Some(("no runner is known for these test files", self.tests.without_runner.clone()));
        }
        let words = self.tests.commands.iter().flat_map(|command| command.argv.iter().chain([&command.directory]));
        let unprintable: Vec<String> = words.filter(|word| word.contains(crate::escape::is_unsafe)).cloned().collect();
        (!unprintable.is_empty()).then_some(("these names cannot be written on a line of a script", unprintable))
    }

    /// Writes the commands for a POSIX shell at the root, one a line. It fails if they would leave out a test.
    pub fn write_commands(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some((fault, names)) = self.fault() {
            return Err(io::Error::new(io::ErrorKind::InvalidData, format!("{fault}: {}", names.join(", "))));
        }
        self.tests.commands.iter().try_for_each(|command| writeln!(out, "{}", shell_line(command)))
    }
}

/// The subshell keeps the folder from passing to the next line.
pub(super) fn shell_line(command: &TestCommand) -> String {
    let line = command.argv.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ");
    if command.directory.is_empty() {
        return line;
    }
    // With the dot, it is neither an option nor looked up in `CDPATH`.
    format!("(cd {} && {line})", shell_word(&format!("./{}", command.directory)))
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct PipelineKeys<'a> {
    /// What runs `test_files`, apart from those in `without_runner`.
    commands: Vec<Command<'a>>,
    /// The test files whose runner is unknown.
    without_runner: &'a [String],
    /// The workspace members that the change reaches.
    packages: Vec<Member<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Command<'a> {
    runner: &'a str,
    /// Where to run it. The root is `.`.
    directory: &'a str,
    /// The program and its arguments, with no quoting.
    argv: &'a [String],
}

#[derive(Serialize, JsonSchema)]
struct Member<'a> {
    name: &'a str,
    /// Its folder. The root is `.`.
    path: &'a str,
}

impl<'a> PipelineKeys<'a> {
    pub(super) fn new(pipeline: &'a Pipeline) -> Self {
        let or_dot = |folder: &'a str| if folder.is_empty() { "." } else { folder };
        let commands = pipeline.tests.commands.iter();
        let commands =
            commands.map(|one| Command { runner: one.runner, directory: or_dot(&one.directory), argv: &one.argv });
        let packages = pipeline.packages.iter().map(|one| Member { name: &one.name, path: or_dot(&one.folder) });
        Self {
            commands: commands.collect(),
            without_runner: &pipeline.tests.without_runner,
            packages: packages.collect(),
        }
    }
}
