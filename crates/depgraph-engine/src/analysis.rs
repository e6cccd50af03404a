//! An extracted project with its domains, and the lookup of what the user names in it.

use std::sync::Arc;

use depgraph_core::{Domain, Domains, FileId, Graph};
use depgraph_extract::Project;

use crate::error::{Error, ErrorKind, Result};
use crate::root::Root;

const SHOWN_CANDIDATES: usize = 8;

#[derive(Debug)]
pub struct Analysis {
    pub project: Arc<Project>,
    pub domains: Domains,
    root: Root,
}

impl Analysis {
    pub fn new(project: Arc<Project>, domains: Domains, root: Root) -> Self {
        Self { project, domains, root }
    }

    pub fn graph(&self) -> &Graph {
        self.project.graph()
    }

    /// The source files that `argument` names as a file, a folder or a domain. Never empty.
    pub fn files(&self, argument: &str) -> Result<Vec<FileId>> {
        let graph = self.graph();
        for path in self.root.readings(argument) {
            let folder = if path.is_empty() { path.clone() } else { format!("{path}/") };
            let files = self.select(|file| graph.file(file).path == path || graph.file(file).path.starts_with(&folder));
            if !files.is_empty() {
                // A domain can have the name of a folder that also holds other domains. `name/` is then the folder.
                let namesake = self.domains.list().iter().find(|domain| domain.name == argument);
                let own = namesake.map(|domain| self.files_of(domain)).unwrap_or_default();
                let is_part = !own.is_empty() && own.iter().all(|file| files.binary_search(file).is_ok());
                return Ok(if is_part { own } else { files });
            }
        }
        let files = self.domains.find(argument).map(|domain| self.files_of(domain));
        files.filter(|files| !files.is_empty()).ok_or_else(|| self.unknown(argument))
    }

    /// The one source file that `argument` names.
    pub fn file(&self, argument: &str) -> Result<FileId> {
        match &self.files(argument)?[..] {
            &[file] => Ok(file),
            files => {
                let paths = files.iter().take(SHOWN_CANDIDATES).map(|&file| self.graph().file(file).path.clone());
                let error = Error::new(ErrorKind::Name, format!("`{argument}` holds {} files", files.len()))
                    .with_details(paths);
                Err(error.with_help("name one file, or give the folder to `depgraph graph --focus`"))
            }
        }
    }

    /// The domain that `argument` names, by its name or by its folder.
    pub fn domain(&self, argument: &str) -> Result<&Domain> {
        let mut spellings = std::iter::once(argument.to_owned()).chain(self.root.readings(argument));
        spellings.find_map(|name| self.domains.find(&name)).ok_or_else(|| {
            let names = || self.domains.list().iter().map(|domain| domain.name.as_str());
            let error = Error::new(ErrorKind::Name, format!("no domain is called `{argument}`"));
            let word = depgraph_render::internal::shell_word(argument);
            match self.files(argument).as_deref() {
                Ok([_]) => error.with_help(format!("for a file, try `depgraph tree {word}`")),
                Ok(_) => error.with_help(format!("for a folder, try `depgraph graph --level module --focus {word}`")),
                Err(_) => {
                    let shown: Vec<_> = names().take(4 * SHOWN_CANDIDATES).collect();
                    let more = if names().len() > shown.len() { " and more" } else { "" };
                    let error = error.with_details([format!("the domains are {}{more}", shown.join(", "))]);
                    error.with_help("`depgraph deps` shows where they come from").suggest(argument, names())
                }
            }
        })
    }

    fn files_of(&self, domain: &Domain) -> Vec<FileId> {
        self.select(|file| self.domains.of(file).is_some_and(|owner| owner.name == domain.name))
    }

    fn select(&self, keep: impl Fn(FileId) -> bool) -> Vec<FileId> {
        self.graph().file_ids().filter(|&file| keep(file)).collect()
    }

    /// Why `argument` names no source file, with what it may have meant.
    fn unknown(&self, argument: &str) -> Error {
        let graph = self.graph();
        let readings = self.root.readings(argument);
        if readings.is_empty() {
            let error = Error::new(
                ErrorKind::Name,
                format!("`{argument}` lies outside the root, {}", self.root.path().display()),
            );
            return error.with_help("give --root the folder that holds it");
        }
        let covers = |skipped: &str| {
            readings
                .iter()
                .any(|path| path.strip_prefix(skipped).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')))
        };
        if let Some(skip) = graph.skipped().iter().find(|skip| covers(&skip.path)) {
            let error = Error::new(ErrorKind::Name, format!("`{argument}` was not read: {}", skip.detail));
            return error.with_help("`include` and `max-file-size` in depgraph.toml decide what is read");
        }
        if readings.iter().any(|path| self.root.path().join(path).exists()) {
            let error = Error::new(ErrorKind::Name, format!("`{argument}` holds no source that was analysed"));
            return error.with_help("it is ignored, excluded, or not in a supported language");
        }
        let paths = || graph.files().iter().map(|file| file.path.as_str());
        let error = Error::new(ErrorKind::Name, format!("no file, folder or domain is called `{argument}`"));
        let ending = format!("/{}", argument.trim_start_matches("./"));
        let namesakes: Vec<_> = paths().filter(|path| path.ends_with(&ending)).take(SHOWN_CANDIDATES).collect();
        if !namesakes.is_empty() {
            return error
                .with_details(namesakes.into_iter().map(str::to_owned))
                .with_help("give the whole path, such as one of these");
        }
        let modules = graph.files().iter().map(depgraph_core::File::module);
        let domains = self.domains.list().iter().map(|domain| domain.name.as_str());
        let error = error.with_help("`depgraph graph --format list` lists the files");
        error.suggest(&readings[0], paths().chain(modules).chain(domains))
    }
}
