//! What every command starts from: the root, the global flags, the configuration, and a way to get the graph.

use std::cell::OnceCell;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anstyle::AnsiColor;
use depgraph_core::{EdgeFilter, EdgeKind};
use depgraph_extract::{Extractor, Project, Sources};
use depgraph_render::internal::{count, printable};
use depgraph_render::{Format, Options};
use jiff::Timestamp;

use crate::analysis::Analysis;
use crate::args::Global;
use crate::config::Config;
use crate::error::{self, Error, Result};
use crate::{progress, root};

const SHOWN_WARNINGS: usize = 5;

pub struct Session {
    root: PathBuf,
    flags: Global,
    color: bool,
    one_shot: bool,
    config: OnceCell<Config>,
    /// What every extractor starts from, so that they can share facts.
    base: Extractor,
}

impl Session {
    pub fn new(flags: Global) -> Result<Self> {
        let root = root::find(flags.root.as_deref())?;
        Ok(Self { root, flags, color: false, one_shot: false, config: OnceCell::new(), base: Extractor::new() })
    }

    pub fn color(self, color: bool) -> Self {
        Self { color, ..self }
    }

    /// The process ends with the command, so freeing the graph would only cost time.
    pub fn one_shot(self) -> Self {
        Self { one_shot: true, ..self }
    }

    /// The same flags, for the project in `folder`.
    pub fn at(&self, folder: &Path) -> Result<Self> {
        Ok(Self { root: root::find(Some(folder))?, ..self.fresh() })
    }

    /// For a server: it keeps facts in memory, writes plain text, and neither warns nor leaks.
    #[cfg(feature = "mcp")]
    pub fn long_lived(&self) -> Self {
        let flags = Global { format: Format::Text, quiet: true, ..self.flags.clone() };
        Self { flags, color: false, one_shot: false, base: Extractor::new().keep_in_memory(), ..self.fresh() }
    }

    #[cfg(feature = "mcp")]
    pub fn for_request(&self, verbose: bool) -> Self {
        Self { flags: Global { verbose, ..self.flags.clone() }, ..self.fresh() }
    }

    /// The same, with the configuration still to be read.
    fn fresh(&self) -> Self {
        let (root, flags, base) = (self.root.clone(), self.flags.clone(), self.base.clone());
        Self { root, flags, base, config: OnceCell::new(), ..*self }
    }

    /// Canonical.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Read on first use, so that a broken file stops only the commands that need it.
    pub fn config(&self) -> Result<&Config> {
        if let Some(config) = self.config.get() {
            return Ok(config);
        }
        let config = Config::load(&self.root)?;
        Ok(self.config.get_or_init(|| config))
    }

    /// How to write the report, if `--format` is text, md, json or one of `others`. Ask before doing any work.
    pub fn output(&self, others: &[Format]) -> Result<Options> {
        let formats = [&[Format::Text, Format::Markdown, Format::Json], others].concat();
        let format = self.flags.format;
        if !formats.contains(&format) {
            let names: Vec<_> = formats.into_iter().map(Format::as_str).collect();
            let error = Error::new(format!("this command has no `{}` format", format.as_str()));
            return Err(error.help(format!("give --format one of {}", names.join(", "))));
        }
        let options = Options::new(format).color(self.color).verbose(self.flags.verbose);
        Ok(options.root_in_repository(root::in_repository(&self.root)))
    }

    /// Which files and statements count in cycles and metrics.
    pub fn filter(&self) -> EdgeFilter {
        EdgeFilter::default().tests(self.flags.include_tests).kind(EdgeKind::Http, self.flags.http)
    }

    /// The globs of `--exclude`.
    pub fn excluded(&self) -> &[String] {
        &self.flags.exclude
    }

    /// The working tree.
    pub fn sources(&self) -> Sources {
        Sources::folder(&self.root)
    }

    /// `None` under `--no-cache`.
    pub fn cache_dir(&self) -> Option<PathBuf> {
        depgraph_extract::default_cache_dir().filter(|_| !self.flags.no_cache)
    }

    /// An extractor set up by the flags and the configuration.
    pub fn extractor(&self) -> Result<Extractor> {
        let config = self.config()?;
        let mut extractor = self.base.clone().http(self.flags.http);
        for glob in config.exclude.iter().chain(&self.flags.exclude) {
            extractor = extractor.exclude(glob);
        }
        for glob in &config.include {
            extractor = extractor.include(glob);
        }
        if let Some(size) = config.max_file_size {
            extractor = extractor.max_file_size(size.bytes());
        }
        if let Some(folder) = self.cache_dir() {
            extractor = extractor.cache_dir(folder);
        }
        Ok(extractor)
    }

    /// The working tree as commands that report cycles need it: with the imports that TypeScript erases marked.
    pub fn analyse(&self) -> Result<Analysis> {
        self.analyse_with(&self.extractor()?.erased_imports(true))
    }

    /// The working tree and its domains. Warns of what could not be read.
    pub fn analyse_with(&self, extractor: &Extractor) -> Result<Analysis> {
        let project = self.progress("Reading the project", || extractor.run(&self.sources()))?;
        self.warn_of_skips(&project);
        let analysis = self.analysis_of(project)?;
        // A flag that hides a domain's files is no mistake in the configuration.
        if self.flags.exclude.is_empty() {
            self.config()?.check_domains(analysis.graph(), |warning| self.warn(warning))?;
        }
        Ok(analysis)
    }

    /// The domains of any tree, such as an earlier revision, with no warnings and no checks.
    pub fn analysis_of(&self, project: Project) -> Result<Analysis> {
        let domains = self.config()?.domains_of(project.graph());
        let project = Arc::new(project);
        if self.one_shot {
            std::mem::forget(Arc::clone(&project));
        }
        Ok(Analysis::new(project, domains, self.root.clone()))
    }

    /// Runs `work`, and shows `activity` on a terminal if it takes long.
    pub fn progress<T>(&self, activity: &str, work: impl FnOnce() -> T) -> T {
        if self.flags.quiet || !io::stderr().is_terminal() { work() } else { progress::show_while(activity, work) }
    }

    pub fn is_quiet(&self) -> bool {
        self.flags.quiet
    }

    pub fn warn(&self, message: &str) {
        if !self.flags.quiet {
            error::print_labelled("warning", AnsiColor::Yellow, &printable(message));
        }
    }

    /// Says what was done beside the report, which has stdout to itself.
    pub fn note(&self, message: &str) {
        if !self.flags.quiet {
            error::print_labelled("note", AnsiColor::Cyan, &printable(message));
        }
    }

    fn warn_of_skips(&self, project: &Project) {
        let mut skips = project.graph().skipped().iter().filter(|skip| skip.reason.is_warning());
        for skip in skips.by_ref().take(if self.flags.verbose { usize::MAX } else { SHOWN_WARNINGS }) {
            self.warn(&format!("{}: {}", skip.path, skip.detail));
        }
        match skips.count() {
            0 => {}
            rest => self.warn(&format!("{} not read; --verbose lists all", count(rest, "more file"))),
        }
    }
}

/// The time as exported documents state it.
pub fn generated() -> Result<String> {
    Ok(now()?.strftime("%Y-%m-%dT%H:%M:%SZ").to_string())
}

/// The time, or `SOURCE_DATE_EPOCH` if that is set.
pub fn now() -> Result<Timestamp> {
    let Some(epoch) = std::env::var_os("SOURCE_DATE_EPOCH").filter(|epoch| !epoch.is_empty()) else {
        return Ok(Timestamp::now());
    };
    let epoch = epoch.to_string_lossy();
    epoch.trim().parse().ok().and_then(|seconds| Timestamp::from_second(seconds).ok()).ok_or_else(|| {
        Error::new(format!("SOURCE_DATE_EPOCH is `{epoch}`, which is not a time"))
            .help("set it to a number of seconds since 1970, or unset it")
    })
}
