//! A first `depgraph.toml`, which describes the code as it is.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;

use depgraph_core::rules::{self, Baseline, Check};
use depgraph_core::{Domains, Level, PathPattern, Projection};
use depgraph_render::Options;

use super::toml_text::{key, list, quoted};
use crate::analysis::Analysis;
use crate::config::{Config, ConfigFile, FILE_NAME};
use crate::error::{Error, ErrorKind, Result};
use crate::host::Host;
use crate::output_file;
use crate::reader::Reader;
use crate::report::Report;

/// A `depgraph.toml` with the domains, their layer order, and rules that keep it.
#[derive(Debug)]
pub struct InitialConfig {
    analysis: Analysis,
    text: String,
    /// The names of the domains, from the top down.
    layers: Vec<Vec<String>>,
    violations: usize,
    is_written: bool,
}

impl InitialConfig {
    pub(crate) fn new(reader: &Reader) -> Result<Self> {
        let analysis = reader.analyse(&reader.extractor().erased_imports(true))?;
        let graph = analysis.graph();

        let mut text =
            String::from("# Architecture rules for `depgraph check`. `depgraph explain` lists the kinds of rule.\n");
        let exclude = [&reader.config.exclude[..], &reader.host.exclude].concat();
        if !exclude.is_empty() {
            let _ = writeln!(text, "exclude = {}", list(&exclude));
        }
        // Domains are written down so that the rules keep their meaning as the tree grows. Declared ones stay where they are.
        let domains = if reader.config.declared_domains.is_empty() {
            text.push_str(&domains_table(&analysis, reader));
            parse(&text)?.domains_of(graph)
        } else {
            analysis.domains.clone()
        };
        let view = Projection::new(graph, &domains, Level::Domain, reader.filter());
        let layers: Vec<Vec<_>> =
            view.layers().iter().map(|layer| layer.iter().map(|&id| view.name(id).to_owned()).collect()).collect();
        let check = checked(&format!("{text}{}", rule_tables(&layers, &[])), &analysis, &domains, reader)?;
        let unread: Vec<_> = check.unread.iter().map(|unread| pattern(&unread.location.file)).collect();
        text.push_str(&rule_tables(&layers, &unread));
        Ok(Self { analysis, text, layers, violations: check.new.len(), is_written: false })
    }

    pub(crate) fn create(host: &Host) -> Result<Self> {
        let path = host.root().join(FILE_NAME);
        refuse_to_overwrite(&path)?;
        let config = Self::new(&Reader::new(host.clone())?)?;
        // One may have been made while the project was read.
        refuse_to_overwrite(&path)?;
        output_file::write(&path, config.text.as_bytes())?;
        Ok(Self { is_written: true, ..config })
    }

    /// The contents of the file.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl Report for InitialConfig {
    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        let file = (self.is_written.then_some(FILE_NAME), self.text());
        let layers: Vec<Vec<_>> = self.layers.iter().map(|layer| layer.iter().map(String::as_str).collect()).collect();
        depgraph_render::internal::initialized(self.analysis.graph(), file, &layers, self.violations, options, out)
    }
}

fn refuse_to_overwrite(path: &Path) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        return Err(Error::new(ErrorKind::Usage, format!("{FILE_NAME} already exists, and was left as it is"))
            .with_help("`depgraph init --print` shows what would be written"));
    }
    Ok(())
}

fn parse(text: &str) -> Result<Config> {
    Config::parse(ConfigFile { name: FILE_NAME, text: text.to_owned() })
}

/// What `check` finds with this file. That also proves, before it is written, that `check` accepts it.
fn checked(text: &str, analysis: &Analysis, domains: &Domains, reader: &Reader) -> Result<Check> {
    let mut config = parse(text)?;
    config.check_domains(analysis.graph(), |_| {})?;
    config.declared_domains.extend(reader.config.declared_domains.iter().cloned());
    let check =
        rules::check(analysis.graph(), domains, &config.rules(reader.filter())?, &Baseline::default(), &|_| None);
    check.map_err(|error| {
        Error::new(ErrorKind::Config, format!("found nothing to write rules for: {error}"))
            .with_help("if the project has only tests, write depgraph.toml by hand, with `tests = true` in each rule")
    })
}

fn domains_table(analysis: &Analysis, reader: &Reader) -> String {
    let view = Projection::new(analysis.graph(), &analysis.domains, Level::Domain, reader.filter());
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

fn rule_tables(layers: &[Vec<String>], unread: &[String]) -> String {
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
