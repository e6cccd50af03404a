//! `depgraph untangle`.

use std::io::{self, BufRead, IsTerminal, Write};

use depgraph_core::{Diagnostic, Severity};
use depgraph_engine::{Error, ErrorKind, Findings, Format, Options, RepairOptions, Repairs, Report, Result};
use depgraph_render::internal::{count, printable};

use super::Outcome;
use crate::args::one_of;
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

impl Args {
    fn asks(&self) -> bool {
        !self.dry_run && !self.yes
    }

    /// `findings` are those that the tree has in the end.
    fn outcome(&self, findings: &[Diagnostic]) -> Outcome {
        Outcome::failing_if(self.fail_on.is_some_and(|bar| findings.iter().any(|finding| finding.severity >= bar)))
    }
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    if args.fix {
        return fix(args, session, out);
    }
    let output = session.output(Findings::EXTRA_FORMATS)?;
    let findings = session.snapshot()?.untangle(args.path.as_deref())?;
    findings.write(&output, out)?;
    Ok(args.outcome(findings.findings()))
}

fn fix(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let output = session.output(Repairs::EXTRA_FORMATS)?;
    if args.asks() && !io::stdin().is_terminal() {
        let error = Error::new(ErrorKind::Usage, "--fix asks before it writes, and there is no terminal to ask on");
        return Err(error.with_help("add --yes to apply the repairs, or --dry-run to see them"));
    }
    let mut options = RepairOptions::default();
    options.split_large = args.split_large;
    options.tidy_up = !args.dry_run;
    let snapshot = session.snapshot()?;
    let mut repairs = snapshot.repairs(args.path.as_deref(), &options)?;

    let large_files = repairs.awaiting_consent().count();
    if args.asks() {
        repairs = ask_about_large_files(repairs)?;
    } else if large_files > 0 {
        session.warn(&format!("--split-large would also split {}", count(large_files, "large file")));
    }

    if args.dry_run {
        show_diff(&repairs, session, &output, out)?;
    } else if repairs.plan().changes().is_empty() {
        repairs.write(&output, out)?;
    } else if is_agreed(&repairs, args.asks(), &output, out)? {
        let applied = repairs.apply()?;
        if output.format != Format::Json {
            writeln!(out)?;
        }
        applied.write(&output, out)?;
        return Ok(args.outcome(applied.findings()));
    } else if output.format == Format::Json {
        repairs.write(&output, out)?;
    } else {
        writeln!(out, "Nothing was written.")?;
    }
    Ok(args.outcome(repairs.findings()))
}

fn ask_about_large_files(repairs: Repairs) -> Result<Repairs> {
    let mut agreed = Vec::new();
    for finding in repairs.awaiting_consent() {
        let (path, how) = (&finding.location.file, finding.help.as_deref().unwrap_or_default());
        if confirm(&format!("`{path}` has over {} lines. {how} Split it?", repairs.large_file_lines()))? {
            agreed.push(path.clone());
        }
    }
    repairs.split_anyway(agreed)
}

fn show_diff(repairs: &Repairs, session: &Session, output: &Options, out: &mut dyn Write) -> io::Result<()> {
    if output.format != Format::Json && !session.is_quiet() {
        show_on_stderr(repairs, output);
    }
    for path in repairs.plan().masked_in_diff() {
        session.warn(&format!("the diff masks a credential in `{path}`, so it will not apply; use --fix"));
    }
    if output.format == Format::Json {
        return repairs.write(output, out);
    }
    // `git apply` needs the bytes as they are, and a terminal would obey them.
    let diff = repairs.plan().diff();
    if io::stdout().is_terminal() {
        String::from_utf8_lossy(&diff).lines().try_for_each(|line| writeln!(out, "{}", printable(line)))
    } else {
        out.write_all(&diff)
    }
}

/// Shows the plan, and gets the user's yes if it `asks`. JSON is one document, so there the result takes its place.
fn is_agreed(repairs: &Repairs, asks: bool, output: &Options, out: &mut dyn Write) -> Result<bool> {
    let is_json = output.format == Format::Json;
    if asks && (is_json || !io::stdout().is_terminal()) {
        show_on_stderr(repairs, output);
    }
    if !is_json {
        repairs.write(output, out)?;
    }
    out.flush()?;
    Ok(!asks || confirm(&format!("Apply {}?", count(repairs.plan().repaired().len(), "repair")))?)
}

/// For when stdout is for a program, or the user may not see it.
fn show_on_stderr(repairs: &Repairs, output: &Options) {
    _ = repairs.write(&Options::new(Format::Text).verbose(output.verbose), &mut io::stderr().lock());
}

/// Anything but yes is no.
fn confirm(question: &str) -> Result<bool> {
    let failed =
        |cause| Error::new(ErrorKind::Io, format!("cannot ask for confirmation: {cause}")).with_help("add --yes");
    let mut answer = Vec::new();
    write!(io::stderr(), "\n{} [y/N] ", printable(question)).map_err(failed)?;
    io::stdin().lock().read_until(b'\n', &mut answer).map_err(failed)?;
    // At the end of input the terminal has echoed no line break.
    if !answer.ends_with(b"\n") {
        _ = writeln!(io::stderr());
    }
    Ok(matches!(answer.trim_ascii().to_ascii_lowercase().as_slice(), b"y" | b"yes"))
}
