//! A move that the user asks for, from its plan to its result. Whoever holds it asks the user in between.

use std::io::{self, Write};
use std::time::SystemTime;

use depgraph_core::rules::{self, Baseline, Check};
use depgraph_core::{Architecture, Domains, path};
use depgraph_render::Options;
use depgraph_render::internal::{MoveView, MovedItem};
use depgraph_untangle::{Movable, Move};

use super::{check_unchanged, read_tidied};
use crate::analysis::Analysis;
use crate::error::{Error, ErrorKind, Result};
use crate::reader::Reader;
use crate::report::Report;

/// How to plan a move. By default, nothing is set.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MoveOptions {
    /// Whether to begin by removing what an interrupted [`Relocation::apply`] left in the tree.
    pub tidy_up: bool,
}

/// A move of definitions, a file or a folder that has been shown to be safe, and what it does to the architecture.
#[derive(Debug)]
pub struct Relocation<'a> {
    reader: &'a Reader,
    before: Analysis,
    plan: Move,
    domains: Domains,
    /// `None` without rules.
    rules: Option<Check>,
    /// When the analysis began to read files.
    started: SystemTime,
    is_applied: bool,
}

impl<'a> Relocation<'a> {
    pub(crate) fn new(reader: &'a Reader, what: &[String], to: &str, options: &MoveOptions) -> Result<Self> {
        let extractor = depgraph_untangle::prepare(reader.extractor());
        let started = SystemTime::now();
        let before = read_tidied(reader, &extractor, options.tidy_up)?;
        let what = movable(reader, &before, what)?;
        let to = destination(reader, &what, to)?;
        let plan = || depgraph_untangle::plan_move(&before.project, &extractor, &reader.sources(), &what, &to);
        let plan = reader.step("Planning and checking the move", plan)?;
        let domains = reader.config.domains_of(plan.project().graph());
        let mut relocation = Self { reader, before, plan, domains, rules: None, started, is_applied: false };
        relocation.rules = relocation.check_rules()?;
        Ok(relocation)
    }

    /// The edits, as changes and as a diff.
    pub fn plan(&self) -> &Move {
        &self.plan
    }

    /// Writes the edits. If any source file has changed since it was read, none is written.
    pub fn apply(self) -> Result<Self> {
        check_unchanged(self.reader, self.before.graph(), self.started)?;
        self.plan.apply(self.reader.root())?;
        Ok(Self { is_applied: true, ..self })
    }

    /// The rules after the move, with the violations from before it as the known ones.
    fn check_rules(&self) -> Result<Option<Check>> {
        let config = &self.reader.config;
        let rules = config.rules(self.reader.filter())?;
        if rules.is_empty() {
            return Ok(None);
        }
        let (old, new) = (self.reader.sources(), self.plan.sources());
        let mut known =
            Baseline::of_revision(self.before.graph(), &self.before.domains, &rules, &|path| old.read_text(path).ok())
                .map_err(|error| config.locate(&error))?;
        let changes = self.plan.changes().iter();
        known.moves = changes.filter_map(|it| Some((it.renamed_from.clone()?, it.path.clone()))).collect();
        let graph = self.plan.project().graph();
        let check = rules::check(graph, &self.domains, &rules, &known, &|path| new.read_text(path).ok());
        // The configuration names paths, and may have to follow the move.
        let warn = |error: &_| self.reader.warn(&format!("after the move, {}", config.locate(error).message()));
        Ok(check.inspect_err(warn).ok())
    }
}

impl Report for Relocation<'_> {
    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        let filter = self.reader.filter();
        let moved = self.plan.moved().iter().map(|moved| MovedItem {
            file: &moved.file,
            name: moved.name.as_deref(),
            to: &moved.to,
            taken_along: moved.is_taken_along,
            kept_because: moved.kept_because.as_deref(),
        });
        let edited = self.plan.changes().iter().filter(|change| change.renamed_from.is_none());
        let (changed, new): (Vec<_>, Vec<_>) = edited.partition(|change| change.before.is_some());
        let view = MoveView {
            moved: moved.collect(),
            changed_files: changed.iter().map(|change| change.path.as_str()).collect(),
            new_files: new.iter().map(|change| change.path.as_str()).collect(),
            before: &Architecture::new(self.before.graph(), &self.before.domains, filter),
            after: &Architecture::new(self.plan.project().graph(), &self.domains, filter),
            rules: self.rules.as_ref(),
            diff: &self.plan.diff(),
            is_applied: self.is_applied,
        };
        depgraph_render::internal::moved(&view, options, out)
    }
}

fn usage(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Usage, cause).with_help("give either FILE::NAME, as often as needed, or one file or folder")
}

fn movable(reader: &Reader, analysis: &Analysis, arguments: &[String]) -> Result<Movable> {
    if let [argument] = arguments
        && !argument.contains("::")
    {
        let found = readings(reader, argument)?.into_iter().find(|path| reader.root().join(path).exists());
        return match found {
            Some(path) if path.is_empty() => Err(usage("the root itself cannot move")),
            Some(path) => Ok(Movable::Path(path)),
            None => Err(analysis.files(argument).err().unwrap_or_else(|| usage(format!("`{argument}` is no path")))),
        };
    }
    let definition = |argument: &String| match argument.rsplit_once("::") {
        Some((file, name)) if !file.is_empty() && !name.is_empty() => {
            Ok((analysis.graph().file(analysis.file(file)?).path.clone(), name.to_owned()))
        }
        _ => Err(usage(format!("`{argument}` names no definition"))),
    };
    match arguments {
        [] => Err(usage("there is nothing to move")),
        _ => Ok(Movable::Definitions(arguments.iter().map(definition).collect::<Result<_>>()?)),
    }
}

/// As with `mv`, a file or folder goes into a folder that exists, or that is written with a `/` at its end.
fn destination(reader: &Reader, what: &Movable, argument: &str) -> Result<String> {
    let mut readings = readings(reader, argument)?;
    let exists = |path: &str| reader.root().join(path).exists();
    let known = readings.iter().position(|path| exists(path));
    let to =
        readings.swap_remove(known.or_else(|| readings.iter().position(|to| exists(path::folder(to)))).unwrap_or(0));
    let is_folder = argument.ends_with('/') || reader.root().join(&to).is_dir();
    match what {
        _ if !is_folder => Ok(to),
        Movable::Path(from) if to.is_empty() => Ok(path::file_name(from).to_owned()),
        Movable::Path(from) => Ok(format!("{to}/{}", path::file_name(from))),
        _ => Err(Error::new(ErrorKind::Usage, format!("`{argument}` is a folder"))
            .with_help("give --to the file that is to hold the definitions; it need not exist")),
    }
}

/// Never empty.
fn readings(reader: &Reader, argument: &str) -> Result<Vec<String>> {
    let readings = reader.host.root.readings(argument);
    if readings.is_empty() {
        let cause = format!("`{argument}` lies outside the root, {}", reader.root().display());
        return Err(Error::new(ErrorKind::Name, cause).with_help("give --root the folder that holds it"));
    }
    Ok(readings)
}
