//! Prints the tests for what has changed since a revision, and checks the rules: `embed-engine ROOT BASE`.

use std::process::ExitCode;

use depgraph_engine::{Event, Format, Host, Known, Options, Report, Subject};

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let (root, base) = arguments.next().zip(arguments.next()).ok_or("usage: embed-engine ROOT BASE")?;

    let host = Host::open(root)?.on_event(|event| {
        if let Event::Warning(message) = event {
            eprintln!("warning: {message}");
        }
    });
    let snapshot = host.snapshot()?;
    for rule in snapshot.rules()? {
        println!("rule: {}", rule.name);
    }
    for test in &snapshot.tests(&Subject::changed(base))?.selection().tests {
        println!("run: {}", test.file);
    }

    let check = snapshot.check(Known::Baseline)?;
    if check.passes() {
        return Ok(ExitCode::SUCCESS);
    }
    check.write(&Options::new(Format::Text), &mut std::io::stdout())?;
    Ok(ExitCode::FAILURE)
}
