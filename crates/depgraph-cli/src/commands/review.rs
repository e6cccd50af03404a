//! `depgraph review`.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::PathBuf;

use depgraph_engine::{Error, ErrorKind, OptionalDiagram, Principles, Result, Review, parse_diagrams};
use depgraph_render::internal::printable;

use super::Outcome;
use crate::session::Session;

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
    let options = session.output(Review::EXTRA_FORMATS)?;
    let snapshot = session.snapshot()?;
    let principles = match &args.principles {
        Some(file) => snapshot.principles(file)?,
        None => Principles::built_in(),
    };
    let mut diagrams = parse_diagrams(args.diagrams.as_deref().unwrap_or("all"))?;
    let review = snapshot.review(principles)?;
    let mut path = args.out.clone().map_or_else(|| review.default_path(), Ok)?;
    if !args.yes && args.diagrams.is_none() && io::stdin().is_terminal() && io::stderr().is_terminal() {
        confirm(&mut path, &mut diagrams, &mut io::stdin().lock(), &mut io::stderr())?;
    }
    review.diagrams(diagrams).save(&path, &options, out)?;
    Ok(Outcome::Success)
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
        Some(some) => *chosen = parse_diagrams(&some)?,
        None => {}
    }
    Ok(())
}

fn cancelled() -> Error {
    Error::new(ErrorKind::Usage, "cancelled, and nothing was written")
        .with_help("give --out the file to write, and --yes to ask nothing")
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
