//! The architecture review: what it is made from, and where its page goes.

mod name;

use std::cell::LazyCell;
use std::io::Write;
use std::path::{Path, PathBuf};

use depgraph_extract::Sources;
use depgraph_render::internal::printable;
use depgraph_render::{Format, Options};
use depgraph_review::{Activity, OptionalDiagram, Principles, Subject};
use depgraph_untangle::{Movable, plan_move, prepare};
use jiff::Timestamp;

use self::name::ProjectName;
use crate::error::{Error, ErrorKind, Result};
use crate::reader::Reader;
use crate::{clock, output_file};

const DEFAULT_FOLDER: &str = "docs/architecture/review";
/// As for source files. The review names a larger file that it would have read.
const LARGEST_TEXT: u64 = 8 << 20;

/// An architecture review that is ready to be made. No source is read before [`html`](Self::html) or
/// [`save`](Self::save), so a user can be asked about the page without a wait.
#[derive(Debug)]
pub struct Review<'a> {
    reader: &'a Reader,
    principles: Principles,
    diagrams: Vec<OptionalDiagram>,
    project: ProjectName,
    time: Timestamp,
}

impl<'a> Review<'a> {
    /// The formats of [`save`](Self::save) beside text, Markdown and JSON.
    pub const EXTRA_FORMATS: &'static [Format] = &[Format::List];

    pub(crate) fn new(reader: &'a Reader, principles: Principles) -> Result<Self> {
        let time = clock::now()?;
        let (root, sources) = (reader.root(), reader.sources());
        let folder = root.file_name().unwrap_or_default().to_string_lossy();
        let project = ProjectName::find(&folder, &|path| read_text(root, &sources, path));
        if let Some(warning) = &project.warning {
            reader.warn(warning);
        }
        Ok(Self { reader, principles, diagrams: OptionalDiagram::ALL.to_vec(), project, time })
    }

    /// The optional diagrams to draw where there is evidence for them. The default is all.
    #[must_use]
    pub fn diagrams(self, diagrams: Vec<OptionalDiagram>) -> Self {
        Self { diagrams, ..self }
    }

    /// `docs/architecture/review/DATE-PROJECT-codebase-architecture.html` under the root.
    pub fn default_path(&self) -> Result<PathBuf> {
        let path = format!("{DEFAULT_FOLDER}/{}-{}-codebase-architecture.html", self.date(), self.project.slug);
        output_file::under_root(self.reader.root(), &path)
    }

    /// The page: one file, which makes no request.
    pub fn html(&self) -> Result<Vec<u8>> {
        self.make(page_of)
    }

    /// Writes the page to `path`, and a summary to `out`. Unless it is verbose, text is only the page's path.
    pub fn save(&self, path: &Path, options: &Options, out: &mut dyn Write) -> Result<()> {
        self.make(|review| {
            output_file::write(path, &page_of(review)?)?;
            // From the working folder, so that `open $(depgraph review DIR)` works.
            let shown = output_file::display(self.reader.host.root.working_dir(), path);
            match options.format {
                Format::Text | Format::List if !options.verbose => writeln!(out, "{}", printable(&shown))?,
                _ => review.write_summary(&shown, options, out)?,
            }
            Ok(())
        })
    }

    /// Reviews the project and lends the result, which borrows what was read, to `write`.
    fn make<T>(&self, write: impl FnOnce(&depgraph_review::Review) -> Result<T>) -> Result<T> {
        let reader = self.reader;
        let analysis = reader.analyse(&reader.extractor().symbols(true).frameworks(true).erased_imports(true))?;
        let (history, sources, date) = (reader.history(), reader.sources(), self.date());
        let read = |path: &str| read_text(reader.root(), &sources, path);
        let activity = |path: &str| {
            let age = history.age(path, self.time.as_second());
            Activity::new(age.commits, age.authors)
        };
        let editor = prepare(reader.extractor());
        let editable = LazyCell::new(|| editor.run(&sources));
        let can_move = |path: &str, names: &[String], to: &str| {
            let what = Movable::Definitions(names.iter().map(|name| (path.to_owned(), name.clone())).collect());
            editable.as_ref().is_ok_and(|project| plan_move(project, &editor, &sources, &what, to).is_ok())
        };
        let subject = Subject::new(&self.project.name, &date, analysis.graph(), &analysis.domains)
            .filter(reader.filter())
            .files(analysis.project.paths(), &read)
            .history(&activity, history.gap())
            .move_check(&can_move)
            .diagrams(&self.diagrams);
        write(&reader.step("Reviewing", || depgraph_review::Review::new(&subject, &self.principles)))
    }

    fn date(&self) -> String {
        self.time.strftime("%Y-%m-%d").to_string()
    }
}

fn page_of(review: &depgraph_review::Review) -> Result<Vec<u8>> {
    let mut page = Vec::new();
    review.write_html(&mut page)?;
    Ok(page)
}

fn read_text(root: &Path, sources: &Sources, path: &str) -> Option<String> {
    root.join(path).metadata().ok().filter(|metadata| metadata.len() <= LARGEST_TEXT)?;
    sources.read_text(path).ok()
}

pub(crate) fn read_principles(reader: &Reader, file: &Path) -> Result<Principles> {
    let found = if file.exists() { file.to_owned() } else { reader.root().join(file) };
    let decode = |bytes| Sources::memory([("principles.md", bytes)]).read_text("principles.md");
    let text = std::fs::read(found).and_then(decode).map_err(|cause| {
        Error::new(ErrorKind::Io, format!("cannot read `{}`: {cause}", file.display()))
            .with_help("give --principles a Markdown file")
    })?;
    let principles = Principles::parse(&text);
    for warning in principles.warnings() {
        reader.warn(&format!("{}: {warning}", file.display()));
    }
    if principles.is_empty() {
        let cause = format!("`{}` has no principle that applies to a code base", file.display());
        return Err(Error::new(ErrorKind::Config, cause)
            .with_help("start each with a `##` heading, and name its checks on a `**Checks:**` line"));
    }
    Ok(principles)
}

/// The diagrams in `list`: `all`, `none`, or their names with commas or spaces between them.
pub fn parse_diagrams(list: &str) -> Result<Vec<OptionalDiagram>> {
    let names = || OptionalDiagram::ALL.iter().map(|diagram| diagram.as_str());
    let mut chosen = Vec::new();
    for name in list.split([',', ' ']).filter(|name| !matches!(*name, "" | "none")) {
        let before = chosen.len();
        chosen.extend(OptionalDiagram::ALL.iter().filter(|diagram| name == "all" || name == diagram.as_str()));
        if chosen.len() == before {
            let remedy = format!("give all, none, or some of {}", names().collect::<Vec<_>>().join(", "));
            let error = Error::new(ErrorKind::Name, format!("no diagram is called `{name}`"));
            return Err(error.with_help(remedy).suggest(name, names()));
        }
    }
    Ok(chosen)
}
