//! How a command that edits source shows its plan, and asks.

use std::io::{self, BufRead, IsTerminal, Write};

use depgraph_engine::{Error, ErrorKind, Format, Options, Report, Result};
use depgraph_render::internal::printable;

use crate::session::Session;

/// `asker` is the command or flag that is about to ask, and `edits` what it calls its edits.
pub fn require_terminal(asker: &str, edits: &str) -> Result<()> {
    if io::stdin().is_terminal() {
        return Ok(());
    }
    let error =
        Error::new(ErrorKind::Usage, format!("{asker} asks before it writes, and there is no terminal to ask on"));
    Err(error.with_help(format!("add --yes to apply the {edits}, or --dry-run to see them")))
}

/// `masked` has the files in which `diff` masks a credential, and `flag` writes the edits without a diff.
pub fn show_diff(
    plan: &impl Report,
    (diff, masked, flag): (&[u8], &[&str], &str),
    session: &Session,
    output: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    if output.format != Format::Json && !session.is_quiet() {
        show_on_stderr(plan, output);
    }
    for path in masked {
        session.warn(&format!("the diff masks a credential in `{path}`, so it will not apply; use {flag}"));
    }
    if output.format == Format::Json {
        return plan.write(output, out);
    }
    // `git apply` needs the bytes as they are, and a terminal would obey them.
    if io::stdout().is_terminal() {
        String::from_utf8_lossy(diff).lines().try_for_each(|line| writeln!(out, "{}", printable(line)))
    } else {
        out.write_all(diff)
    }
}

/// Shows the plan, and gets the user's yes if there is a `question`. After a no, the output is complete. JSON is one
/// document, so after a yes the result takes the plan's place there.
pub fn is_agreed(plan: &impl Report, question: Option<&str>, output: &Options, out: &mut dyn Write) -> Result<bool> {
    let is_json = output.format == Format::Json;
    if question.is_some() && (is_json || !io::stdout().is_terminal()) {
        show_on_stderr(plan, output);
    }
    if !is_json {
        plan.write(output, out)?;
    }
    out.flush()?;
    let is_agreed = question.map_or(Ok(true), confirm)?;
    match is_agreed {
        true => {}
        false if is_json => plan.write(output, out)?,
        false => writeln!(out, "Nothing was written.")?,
    }
    Ok(is_agreed)
}

/// For when stdout is for a program, or the user may not see it.
fn show_on_stderr(plan: &impl Report, output: &Options) {
    _ = plan.write(&Options::new(Format::Text).verbose(output.verbose), &mut io::stderr().lock());
}

/// Anything but yes is no.
pub fn confirm(question: &str) -> Result<bool> {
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
