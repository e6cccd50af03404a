//! `depgraph untangle`.

use std::io::Write;

use depgraph_core::{Diagnostic, Severity};
use depgraph_engine::{Findings, Format, RepairOptions, Repairs, Report, Result};
use depgraph_render::internal::count;

use super::{Outcome, consent};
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
    if args.asks() {
        consent::require_terminal("--fix", "repairs")?;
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

    let plan = repairs.plan();
    let question = args.asks().then(|| format!("Apply {}?", count(plan.repaired().len(), "repair")));
    if args.dry_run {
        consent::show_diff(&repairs, (&plan.diff(), &plan.masked_in_diff(), "--fix"), session, &output, out)?;
    } else if plan.changes().is_empty() {
        repairs.write(&output, out)?;
    } else if consent::is_agreed(&repairs, question.as_deref(), &output, out)? {
        let applied = repairs.apply()?;
        if output.format != Format::Json {
            writeln!(out)?;
        }
        applied.write(&output, out)?;
        return Ok(args.outcome(applied.findings()));
    }
    Ok(args.outcome(repairs.findings()))
}

fn ask_about_large_files(repairs: Repairs) -> Result<Repairs> {
    let mut agreed = Vec::new();
    for finding in repairs.awaiting_consent() {
        let (path, how) = (&finding.location.file, finding.help.as_deref().unwrap_or_default());
        if consent::confirm(&format!("`{path}` has over {} lines. {how} Split it?", repairs.large_file_lines()))? {
            agreed.push(path.clone());
        }
    }
    repairs.split_anyway(agreed)
}
