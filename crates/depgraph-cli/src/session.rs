//! What every command starts from: the global flags, and the engine's host as they set it up.

use std::path::Path;

use depgraph_engine::{Error, ErrorKind, Event, Format, Host, Options, Result, Snapshot};

use crate::args::Global;
use crate::{stderr, stdout};

pub struct Session {
    flags: Global,
    host: Host,
}

impl Session {
    pub fn new(flags: Global) -> Result<Self> {
        let host = match &flags.root {
            Some(root) => Host::open(root)?,
            None => Host::discover(".")?,
        };
        let host =
            host.exclude(&flags.exclude).include_tests(flags.include_tests).http(flags.http).cache(!flags.no_cache);
        Ok(Self { flags, host })
    }

    /// The same flags, for the project in `folder`.
    pub fn at(&self, folder: &Path) -> Result<Self> {
        Self::new(Global { root: Some(folder.to_owned()), ..self.flags.clone() })
    }

    /// For one command in a shell: it reads paths from the current folder, and warns on stderr.
    pub fn host(&self) -> Host {
        let report = (!self.flags.quiet).then(|| stderr::listener(self.flags.verbose));
        self.host.clone().working_dir(".").leak_graphs().on_event(move |event| {
            release_memory(&event);
            if let Some(report) = &report {
                report(event);
            }
        })
    }

    /// For a server, which a client starts in any folder: it reads paths from the root, and is silent.
    #[cfg(feature = "mcp")]
    pub fn server_host(&self) -> Host {
        self.host.clone().keep_in_memory().on_event(|event| release_memory(&event))
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        self.host().snapshot()
    }

    /// How to write the report, if `--format` is text, md, json or one of `extra`. Ask before doing any work.
    pub fn output(&self, extra: &[Format]) -> Result<Options> {
        let formats = [&[Format::Text, Format::Markdown, Format::Json], extra].concat();
        let format = self.flags.format;
        if !formats.contains(&format) {
            let names: Vec<_> = formats.into_iter().map(Format::as_str).collect();
            let error = Error::new(ErrorKind::Usage, format!("this command has no `{}` format", format.as_str()));
            return Err(error.with_help(format!("give --format one of {}", names.join(", "))));
        }
        Ok(self.host.report_options(format).color(stdout::has_color()).verbose(self.flags.verbose))
    }

    pub fn is_quiet(&self) -> bool {
        self.flags.quiet
    }

    pub fn warn(&self, message: &str) {
        if !self.flags.quiet {
            stderr::warning(message);
        }
    }

    /// Says what was done beside the report, which has stdout to itself.
    pub fn note(&self, message: &str) {
        if !self.flags.quiet {
            stderr::note(message);
        }
    }
}

/// Reading a project frees many small blocks, in which the large tables of a question would not fit.
fn release_memory(event: &Event<'_>) {
    if matches!(event, Event::Finished) {
        mimalloc::collect(true);
    }
}
