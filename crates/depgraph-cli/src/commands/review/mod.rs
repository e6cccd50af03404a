//! `depgraph review`.

mod name;

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::{Path, PathBuf};

use depgraph_extract::Sources;
use depgraph_impact::History;
use depgraph_impact::git::Repository;
use depgraph_render::Format;
use depgraph_render::internal::printable;
use depgraph_review::{Activity, OptionalDiagram, Principles, Review, Subject};

use self::name::ProjectName;
use super::Outcome;
use crate::error::{Error, Result};
use crate::output_file;
use crate::session::{self, Session};

const DEFAULT_FOLDER: &str = "docs/architecture/review";
/// As for source files. The review names a larger file that it would have read.
const LARGEST_TEXT: u64 = 8 << 20;

/// Write the architecture review, as one offline HTML page
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph review
  depgraph review ../shop --out shop.html
  depgraph review --principles docs/principles.md --diagrams entities,deployment")]
pub struct Args {
    /// The project's folder [default: the root]
    pub dir: Option<PathBuf>,
    /// The page to write [default: docs/architecture/review/DATE-PROJECT-codebase-architecture.html under the root]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// A Markdown file of principles, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    pub principles: Option<PathBuf>,
    /// The optional diagrams: all, none, or some of applications, entities, integrations, deployment and sequence
    #[arg(long, value_name = "LIST", num_args = 0..=1, default_missing_value = "all")]
    pub diagrams: Option<String>,
    /// Ask nothing
    #[arg(long, short)]
    pub yes: bool,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let elsewhere = args.dir.as_deref().map(|folder| session.at(folder)).transpose()?;
    let session = elsewhere.as_ref().unwrap_or(session);
    let (options, now, root) = (session.output(&[Format::List])?, session::now()?, session.root());
    let date = now.strftime("%Y-%m-%d").to_string();
    let principles = principles(args.principles.as_deref(), session)?;
    let mut diagrams = diagrams(args.diagrams.as_deref().unwrap_or("all"))?;

    let sources = session.sources();
    let read = |path: &str| {
        root.join(path).metadata().ok().filter(|metadata| metadata.len() <= LARGEST_TEXT)?;
        sources.read_text(path).ok()
    };
    let project = ProjectName::find(&root.file_name().unwrap_or_default().to_string_lossy(), &read);
    if let Some(warning) = &project.warning {
        session.warn(warning);
    }
    let default = format!("{DEFAULT_FOLDER}/{date}-{}-codebase-architecture.html", project.slug);
    let mut path = args.out.clone().map_or_else(|| output_file::under_root(root, &default), Ok)?;
    if !args.yes && args.diagrams.is_none() && io::stdin().is_terminal() && io::stderr().is_terminal() {
        confirm(&mut path, &mut diagrams, &mut io::stdin().lock(), &mut io::stderr())?;
    }

    let analysis = session.analyse_with(&session.extractor()?.symbols(true).http(true).erased_imports(true))?;
    let cache = session.cache_dir().map(|folder| depgraph_extract::project_cache_dir(&folder, root));
    let history = Repository::open(root)
        .map_or_else(|error| History::unknown(error.to_string()), |repository| repository.history(cache.as_deref()));
    let activity = |path: &str| {
        let age = history.age(path, now.as_second());
        Activity::new(age.commits, age.authors)
    };
    let subject = Subject::new(&project.name, &date, analysis.graph(), &analysis.domains)
        .filter(session.filter())
        .files(analysis.project.paths(), &read)
        .history(&activity, history.gap())
        .diagrams(&diagrams);
    let review = session.progress("Reviewing", || Review::new(&subject, &principles));
    let mut page = Vec::new();
    review.write_html(&mut page)?;
    output_file::write(&path, &page)?;

    // From the current folder, so that `open $(depgraph review DIR)` works.
    let shown = output_file::display(&Path::new(".").canonicalize().unwrap_or_else(|_| root.to_owned()), &path);
    match options.format {
        Format::Text | Format::List if !options.verbose => writeln!(out, "{}", printable(&shown))?,
        _ => review.write_summary(&shown, &options, out)?,
    }
    Ok(Outcome::Success)
}

fn principles(file: Option<&Path>, session: &Session) -> Result<Principles> {
    let Some(file) = file else { return Ok(Principles::built_in()) };
    let found = if file.exists() { file.to_owned() } else { session.root().join(file) };
    let decode = |bytes| Sources::memory([("principles.md", bytes)]).read_text("principles.md");
    let text = std::fs::read(found).and_then(decode).map_err(|cause| {
        Error::new(format!("cannot read `{}`: {cause}", file.display())).help("give --principles a Markdown file")
    })?;
    let principles = Principles::parse(&text);
    for warning in principles.warnings() {
        session.warn(&format!("{}: {warning}", file.display()));
    }
    if principles.is_empty() {
        let error = Error::new(format!("`{}` has no principle that applies to a code base", file.display()));
        return Err(error.help("start each with a `##` heading, and name its checks on a `**Checks:**` line"));
    }
    Ok(principles)
}

fn diagrams(list: &str) -> Result<Vec<OptionalDiagram>> {
    let names = || OptionalDiagram::ALL.iter().map(|diagram| diagram.as_str());
    let mut chosen = Vec::new();
    for name in list.split([',', ' ']).filter(|name| !matches!(*name, "" | "none")) {
        let before = chosen.len();
        chosen.extend(OptionalDiagram::ALL.iter().filter(|diagram| name == "all" || name == diagram.as_str()));
        if chosen.len() == before {
            let remedy = format!("give all, none, or some of {}", names().collect::<Vec<_>>().join(", "));
            return Err(Error::new(format!("no diagram is called `{name}`")).help(remedy).suggest(name, names()));
        }
    }
    Ok(chosen)
}

/// Lets the user change the path and the diagrams. An empty answer, or a yes, keeps what is proposed.
fn confirm(
    path: &mut PathBuf,
    chosen: &mut Vec<OptionalDiagram>,
    input: &mut dyn BufRead,
    prompts: &mut dyn Write,
) -> Result<()> {
    let mut ask = |question: String| -> Result<Option<String>> {
        write!(prompts, "{question} ")?;
        prompts.flush()?;
        let mut answer = String::new();
        if input.read_line(&mut answer)? == 0 {
            return Err(cancelled());
        }
        let is_yes = matches!(answer.trim().to_lowercase().as_str(), "" | "y" | "yes");
        Ok((!is_yes).then(|| answer.trim().to_owned()))
    };
    let is_no = |answer: &str| matches!(answer.to_lowercase().as_str(), "n" | "no");
    match ask(format!("Write the review to {}? [Y/n, or another path]", printable(&path.to_string_lossy())))? {
        Some(answer) if is_no(&answer) => return Err(cancelled()),
        Some(other) => *path = other.into(),
        None => {}
    }
    let names: Vec<_> = chosen.iter().map(|diagram| diagram.as_str()).collect();
    match ask(format!("Draw {} where there is evidence? [Y/n, or some of them]", names.join(", ")))? {
        Some(answer) if is_no(&answer) => chosen.clear(),
        Some(some) => *chosen = diagrams(&some)?,
        None => {}
    }
    Ok(())
}

fn cancelled() -> Error {
    Error::new("cancelled, and nothing was written").help("give --out the file to write, and --yes to ask nothing")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(answers: &str) -> Option<(PathBuf, Vec<OptionalDiagram>)> {
        let (mut path, mut chosen) = (PathBuf::from("a.html"), OptionalDiagram::ALL.to_vec());
        confirm(&mut path, &mut chosen, &mut answers.as_bytes(), &mut io::sink()).ok().map(|()| (path, chosen))
    }

    #[test]
    fn answers_keep_change_or_cancel() {
        assert_eq!(answer("\nY\n"), Some(("a.html".into(), OptionalDiagram::ALL.to_vec())));
        assert_eq!(answer("b.html\nentities\n"), Some(("b.html".into(), vec![OptionalDiagram::Entities])));
        assert_eq!(answer("y\nn\n"), Some(("a.html".into(), vec![])));
        assert_eq!([answer("no\n"), answer("")], [None, None]);
    }
}
