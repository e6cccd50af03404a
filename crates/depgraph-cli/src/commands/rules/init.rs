//! `depgraph init`.

use std::fmt::Write as _;
use std::io::Write;

use depgraph_core::rules::{self, Baseline, Check};
use depgraph_core::{Domains, Level, PathPattern, Projection};

use super::toml_text::{key, list, quoted};
use crate::analysis::Analysis;
use crate::commands::Outcome;
use crate::config::{Config, ConfigFile, FILE_NAME};
use crate::error::{Error, Result};
use crate::output_file;
use crate::session::Session;

/// Write a depgraph.toml with the domains, their layer order, and rules that keep it
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  depgraph init
  depgraph init --print
  depgraph init --schema > depgraph.schema.json")]
pub struct Args {
    /// Print the file instead of writing it
    #[arg(long)]
    pub print: bool,
    /// Print the JSON Schema of depgraph.toml, for editors
    #[arg(long, conflicts_with = "print")]
    pub schema: bool,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(&[])?;
    if args.schema {
        writeln!(out, "{:#}", schemars::schema_for!(Config).as_value())?;
        return Ok(Outcome::Success);
    }
    let path = session.root().join(FILE_NAME);
    let refuse_to_overwrite = || match path.symlink_metadata() {
        Ok(_) if !args.print => Err(Error::new(format!("{FILE_NAME} already exists, and was left as it is"))
            .help("`depgraph init --print` shows what would be written")),
        _ => Ok(()),
    };
    refuse_to_overwrite()?;
    let analysis = session.analyse()?;
    let graph = analysis.graph();

    let mut text =
        String::from("# Architecture rules for `depgraph check`. `depgraph explain` lists the kinds of rule.\n");
    let exclude = [&session.config()?.exclude[..], session.excluded()].concat();
    if !exclude.is_empty() {
        let _ = writeln!(text, "exclude = {}", list(&exclude));
    }
    // Domains are written down so that the rules keep their meaning as the tree grows. Declared ones stay where they are.
    let domains = if session.config()?.declared_domains.is_empty() {
        text.push_str(&domains_table(&analysis, session));
        parse(&text)?.domains_of(graph)
    } else {
        analysis.domains.clone()
    };
    let view = Projection::new(graph, &domains, Level::Domain, session.filter());
    let layers: Vec<Vec<_>> =
        view.layers().iter().map(|layer| layer.iter().map(|&id| view.name(id)).collect()).collect();
    let check = checked(&format!("{text}{}", rule_tables(&layers, &[])), &analysis, &domains, session)?;
    let unread: Vec<_> = check.unread.iter().map(|unread| pattern(&unread.location.file)).collect();
    text.push_str(&rule_tables(&layers, &unread));

    let violations = check.new.len();
    if !args.print {
        refuse_to_overwrite()?;
        output_file::write(&path, text.as_bytes())?;
    }
    let file = ((!args.print).then_some(FILE_NAME), text.as_str());
    depgraph_render::internal::initialized(graph, file, &layers, violations, &options, out)?;
    Ok(Outcome::Success)
}

fn parse(text: &str) -> Result<Config> {
    Config::parse(ConfigFile { name: FILE_NAME, text: text.to_owned() })
}

/// What `check` finds with this file. That also proves, before it is written, that `check` accepts it.
fn checked(text: &str, analysis: &Analysis, domains: &Domains, session: &Session) -> Result<Check> {
    let mut config = parse(text)?;
    config.check_domains(analysis.graph(), |_| {})?;
    config.declared_domains.extend(session.config()?.declared_domains.iter().cloned());
    let check =
        rules::check(analysis.graph(), domains, &config.rules(session.filter())?, &Baseline::default(), &|_| None);
    check.map_err(|error| {
        Error::new(format!("found nothing to write rules for: {error}"))
            .help("if the project has only tests, write depgraph.toml by hand, with `tests = true` in each rule")
    })
}

fn domains_table(analysis: &Analysis, session: &Session) -> String {
    let view = Projection::new(analysis.graph(), &analysis.domains, Level::Domain, session.filter());
    let mut text = String::from(
        "\n# The parts of the project. A file belongs to the most specific path that matches it.\n[domains]\n",
    );
    for domain in analysis.domains.list().iter().filter(|domain| view.find(&domain.name).is_some()) {
        let paths: Vec<_> = domain.paths.iter().map(|path| pattern(path)).collect();
        let paths = if let [path] = &paths[..] { quoted(path) } else { list(&paths) };
        let _ = writeln!(text, "{} = {paths}", key(&domain.name));
    }
    text
}

/// A folder's name may hold a bracket that no glob could.
fn pattern(path: &str) -> String {
    if PathPattern::new(path).is_ok() {
        return path.to_owned();
    }
    path.chars().flat_map(|c| "\\*?[]{}".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

fn rule_tables(layers: &[Vec<&str>], unread: &[String]) -> String {
    let except = match unread {
        [] => String::new(),
        _ => {
            format!("# These could not be read in full. Take out each once it is mended.\nexcept = {}\n", list(unread))
        }
    };
    let mut text = String::new();
    if layers.len() > 1 {
        text.push_str("\n# From the top down: a layer may use those below it, and not those above.\n");
        text.push_str("# This is the order that the fewest imports go against. Change it to the one that you want.\n");
        text.push_str("[rules.layers]\norder = [\n");
        for layer in layers {
            let _ = writeln!(text, "  {},", if let [only] = &layer[..] { quoted(only) } else { list(layer) });
        }
        text.push_str("]\n");
        text.push_str(&except);
    }
    // With one domain, a rule on domains could never fail.
    let level = if layers.iter().flatten().count() > 1 { Level::Domain } else { Level::File };
    let level = level.as_str();
    let _ =
        writeln!(text, "\n# No {level} may depend on itself through others. The levels are domain, module and file.");
    let _ = writeln!(text, "[rules.no-cycles]\nlevel = \"{level}\"");
    text + &except
}
