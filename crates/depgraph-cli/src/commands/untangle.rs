//! `depgraph untangle`.

use std::io::{self, BufRead, IsTerminal, Write};
use std::time::SystemTime;

use depgraph_core::{Diagnostic, Graph, Severity};
use depgraph_extract::{Extractor, Project};
use depgraph_render::internal::{count, printable};
use depgraph_render::{Format, UntangleView};
use depgraph_untangle::{ErrorKind, Options, Plan};

use super::Outcome;
use crate::args::one_of;
use crate::error::{Error, Result};
use crate::session::Session;

const SEVERITIES: &[Severity] = &[Severity::Style, Severity::Warning, Severity::Critical];

/// Find method chains, hubs, import cycles and god classes, and repair them
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  depgraph untangle
  depgraph untangle src/orders --fix
  depgraph untangle --fix --dry-run > repairs.diff")]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of its own")]
pub struct Args {
    /// Only the findings in this file, folder or domain
    pub path: Option<String>,
    /// Show a plan of the repairs that are safe, ask, and apply it
    #[arg(long)]
    pub fix: bool,
    /// Print the repairs as a diff, and write nothing
    #[arg(long, requires = "fix")]
    pub dry_run: bool,
    /// Apply the plan without asking
    #[arg(long, short, requires = "fix")]
    pub yes: bool,
    /// Also split files of more than 400 lines, without asking
    #[arg(long, requires = "fix")]
    pub split_large: bool,
    /// Exit with 1 if a finding is this severe; with --fix, one that remains
    #[arg(long, value_name = "SEVERITY", ignore_case = true, value_parser = one_of(SEVERITIES, Severity::as_str))]
    pub fail_on: Option<Severity>,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let output = session.output(if args.fix { &[] } else { &[Format::Sarif, Format::Github] })?;
    let asks = args.fix && !args.dry_run && !args.yes;
    if asks && !io::stdin().is_terminal() {
        let error = Error::new("--fix asks before it writes, and there is no terminal to ask on");
        return Err(error.help("add --yes to apply the repairs, or --dry-run to see them"));
    }
    let config = session.config()?;
    let mut options = config.untangle.options(&config.file)?;
    let extractor = depgraph_untangle::prepare(session.extractor()?);
    let started = SystemTime::now();
    let mut analysis = session.analyse_with(&extractor)?;
    if args.fix && !args.dry_run {
        let removed = depgraph_untangle::tidy_up(session.root(), &analysis.project)?;
        if !removed.is_empty() {
            session.warn(&format!("removed {} that an interrupted --fix left behind", count(removed.len(), "file")));
        }
        if removed.iter().any(|path| analysis.graph().find(path).is_some()) {
            analysis = session.analyse_with(&extractor)?;
        }
    }
    options.include_tests = session.filter().counts_tests();
    if let Some(path) = &args.path {
        let files: Vec<_> = analysis.files(path)?.into_iter().map(|file| analysis.graph().file(file)).collect();
        // To name only tests is to ask for them.
        options.include_tests |= files.iter().all(|file| file.test);
        options.files = Some(files.into_iter().map(|file| file.path.clone()).collect());
    }
    if args.split_large {
        options.large_file_lines = u32::MAX;
    }
    let mut run = Run { session, extractor, options, output, started };
    let findings = if args.fix {
        run.fix(args, &analysis.project, out)?
    } else {
        let findings = run.findings(&analysis.project);
        depgraph_render::untangle(&UntangleView::new(analysis.graph(), &findings), &run.output, out)?;
        findings
    };
    let fails = args.fail_on.is_some_and(|bar| findings.iter().any(|finding| finding.severity >= bar));
    Ok(if fails { Outcome::Findings } else { Outcome::Success })
}

struct Run<'s> {
    session: &'s Session,
    extractor: Extractor,
    options: Options,
    output: depgraph_render::Options,
    /// When the analysis began to read files.
    started: SystemTime,
}

impl Run<'_> {
    fn findings(&self, project: &Project) -> Vec<Diagnostic> {
        let sources = self.session.sources();
        self.session.progress("Looking for tangles", || depgraph_untangle::findings(project, &sources, &self.options))
    }

    fn plan(&self, project: &Project) -> Result<Plan> {
        let plan = || depgraph_untangle::plan(project, &self.extractor, &self.session.sources(), &self.options);
        Ok(self.session.progress("Planning and checking repairs", plan)?)
    }

    /// The plan, with the large files that the user agrees to split.
    fn agreed_plan(&mut self, project: &Project, may_ask: bool) -> Result<Plan> {
        let plan = self.plan(project)?;
        let large = plan.declined().iter().filter(|declined| declined.needs_consent);
        if !may_ask && large.clone().count() > 0 {
            self.session
                .warn(&format!("--split-large would also split {}", count(large.clone().count(), "large file")));
        }
        for finding in large.filter(|_| may_ask).map(|declined| &declined.finding) {
            let (path, how) = (&finding.location.file, finding.help.as_deref().unwrap_or_default());
            if confirm(&format!("`{path}` has over {} lines. {how} Split it?", self.options.large_file_lines))? {
                self.options.split_anyway.push(path.clone());
            }
        }
        if self.options.split_anyway.is_empty() {
            return Ok(plan);
        }
        self.check_unchanged(project)?;
        self.plan(project)
    }

    /// A plan rests on every file of the analysis, and itself checks only those that it edits.
    fn check_unchanged(&self, project: &Project) -> Result<()> {
        let is_newer = |path: &&String| {
            let modified = self.session.root().join(path).metadata().and_then(|metadata| metadata.modified());
            // A time in the future comes from a wrong clock, and tells nothing.
            modified.is_ok_and(|time| self.started < time && time <= SystemTime::now())
        };
        project.graph().files().iter().map(|file| &file.path).find(is_newer).map_or(Ok(()), |path| {
            let error = Error::new(format!("`{path}` has changed since it was read; no file was changed"));
            Err(error.help("run the command again"))
        })
    }

    /// Gives the findings that the tree has in the end.
    fn fix(&mut self, args: &Args, project: &Project, out: &mut dyn Write) -> Result<Vec<Diagnostic>> {
        let asks = !args.dry_run && !args.yes;
        let (plan, before) = (self.agreed_plan(project, asks)?, self.findings(project));
        let (planned, is_json) = (view(project.graph(), &before, &plan), self.output.format == Format::Json);
        let writes = !args.dry_run && !plan.changes().is_empty();
        // Where stdout is for a program, or the user may not see it, the plan goes to stderr.
        if (args.dry_run && !is_json && !self.session.is_quiet())
            || (writes && asks && (is_json || !io::stdout().is_terminal()))
        {
            let text = depgraph_render::Options::new(Format::Text).verbose(self.output.verbose);
            _ = depgraph_render::untangle(&planned, &text, &mut io::stderr().lock());
        }
        for path in plan.masked_in_diff().into_iter().filter(|_| args.dry_run) {
            self.session.warn(&format!("the diff masks a credential in `{path}`, so it will not apply; use --fix"));
        }
        match (args.dry_run, is_json) {
            // `git apply` needs the bytes as they are, and a terminal would obey them.
            (true, false) if io::stdout().is_terminal() => {
                String::from_utf8_lossy(&plan.diff())
                    .lines()
                    .try_for_each(|line| writeln!(out, "{}", printable(line)))?;
            }
            (true, false) => out.write_all(&plan.diff())?,
            (_, true) if writes => {}
            _ => depgraph_render::untangle(&planned, &self.output, out)?,
        }
        out.flush()?;
        if !writes {
            return Ok(before);
        }
        if asks && !confirm(&format!("Apply {}?", count(plan.repaired().len(), "repair")))? {
            if is_json {
                depgraph_render::untangle(&planned, &self.output, out)?;
            } else {
                writeln!(out, "Nothing was written.")?;
            }
            return Ok(before);
        }
        self.check_unchanged(project)?;
        plan.apply(self.session.root())?;
        let project =
            self.session.progress("Reading the project again", || self.extractor.run(&self.session.sources()))?;
        let after = self.findings(&project);
        if !is_json {
            writeln!(out)?;
        }
        depgraph_render::untangle(&view(project.graph(), &after, &plan).applied(), &self.output, out)?;
        Ok(after)
    }
}

fn view<'a>(graph: &'a Graph, findings: &'a [Diagnostic], plan: &'a Plan) -> UntangleView<'a> {
    let declined = plan.declined().iter().map(|declined| (&declined.finding, declined.reason.as_str()));
    UntangleView::new(graph, findings)
        .plan(plan.repaired().iter().map(|repaired| &repaired.finding), declined)
        .edits(&plan.diff(), plan.changes().iter().map(|change| (change.path.as_str(), change.before.is_none())))
}

/// Anything but yes is no.
fn confirm(question: &str) -> Result<bool> {
    let mut answer = Vec::new();
    write!(io::stderr(), "\n{} [y/N] ", printable(question))
        .and_then(|()| io::stdin().lock().read_until(b'\n', &mut answer))
        .map_err(|cause| Error::new(format!("cannot ask for confirmation: {cause}")).help("add --yes"))?;
    // At the end of input the terminal has echoed no line break.
    if !answer.ends_with(b"\n") {
        _ = writeln!(io::stderr());
    }
    Ok(matches!(answer.trim_ascii().to_ascii_lowercase().as_slice(), b"y" | b"yes"))
}

impl From<depgraph_untangle::Error> for Error {
    fn from(cause: depgraph_untangle::Error) -> Self {
        Self::new(cause.to_string()).help(match cause.kind() {
            ErrorKind::Write => "check the free space, and that the file and its folder are writable",
            _ => "run the command again",
        })
    }
}
