//! Standard error, which has all that is not the report: errors, warnings, notes and progress.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};

use anstyle::{AnsiColor, Style};
use depgraph_core::Skipped;
use depgraph_engine::{Error, Event};
use depgraph_render::internal::{count, printable};

use crate::progress::Progress;

const SHOWN_UNREAD: usize = 5;

pub fn error(error: &Error) {
    print("error", AnsiColor::Red, error);
}

pub fn warning(message: &str) {
    print("warning", AnsiColor::Yellow, &printable(message));
}

pub fn note(message: &str) {
    print("note", AnsiColor::Cyan, &printable(message));
}

/// Shows what the engine says while it works.
pub fn listener(verbose: bool) -> impl Fn(Event) + Send + Sync {
    let progress = Mutex::new(None);
    move |event| {
        let mut progress = progress.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::Started(step) if io::stderr().is_terminal() => *progress = Some(Progress::start(step.to_owned())),
            Event::Finished => progress.take().map_or((), Progress::finish),
            Event::Unread(files) => warn_of_unread(files, if verbose { usize::MAX } else { SHOWN_UNREAD }),
            Event::Warning(message) => warning(message),
            _ => {}
        }
    }
}

fn warn_of_unread(files: &[&Skipped], limit: usize) {
    for file in files.iter().take(limit) {
        warning(&format!("{}: {}", file.path, file.detail));
    }
    if files.len() > limit {
        warning(&format!("{} not read; --verbose lists all", count(files.len() - limit, "more file")));
    }
}

/// If stderr is closed, there is nobody left to tell.
fn print(label: &str, color: AnsiColor, message: &dyn Display) {
    let style = Style::new().bold().fg_color(Some(color.into()));
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {message}");
}
