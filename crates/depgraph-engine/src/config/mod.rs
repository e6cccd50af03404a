//! `depgraph.toml`. A feature's section is a struct in a file of its own, and one field here.

mod domains;
mod file;
mod impact;
mod links;
mod rules;
mod size;
mod team;
mod untangle;

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

pub use self::domains::DeclaredDomain;
use self::domains::DomainEntry;
pub use self::file::ConfigFile;
use self::links::LinkTable;
pub use self::links::Matching;
use self::size::Size;
use crate::error::{Error, Result};

pub const FILE_NAME: &str = "depgraph.toml";

/// The configuration of depgraph. Every key is optional.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// Globs of paths to read although they would be skipped.
    pub include: Vec<String>,
    /// Globs of paths to leave out.
    pub exclude: Vec<String>,
    /// Larger source files are skipped. The default is 8 MiB.
    pub max_file_size: Option<Size>,
    /// The domains by name. Without them, they are read off the folders.
    #[schemars(with = "BTreeMap<String, DomainEntry>")]
    domains: BTreeMap<String, Spanned<DomainEntry>>,
    /// The weights and thresholds of `impact`, and the sensitive paths.
    pub impact: impact::ImpactConfig,
    /// Dependencies that no source shows.
    links: Vec<LinkTable>,
    /// The rules of `check` by name.
    rules: rules::Rules,
    /// The thresholds of `untangle`.
    pub untangle: untangle::UntangleConfig,

    /// The text that this was read from, for errors that point at a line.
    #[serde(skip)]
    pub file: ConfigFile,
    /// From `domains`, or else from the team file. Empty if neither names any.
    #[serde(skip)]
    pub declared_domains: Vec<DeclaredDomain>,
    #[serde(skip)]
    team_file: Option<ConfigFile>,
}

impl Config {
    pub fn load(root: &Path) -> Result<Self> {
        let mut config = ConfigFile::read(root, FILE_NAME)?.map(Self::parse).transpose()?.unwrap_or_default();
        if config.declared_domains.is_empty()
            && let Some(file) = ConfigFile::read(root, team::FILE_NAME)?
        {
            config.declared_domains = team::domains(&file)?;
            config.team_file = Some(file);
        }
        Ok(config)
    }

    pub fn parse(file: ConfigFile) -> Result<Self> {
        let mut config: Self = toml::from_str(&file.text).map_err(|error| explain(&file, &error))?;
        config.declared_domains = domains::declared(&config.domains, &file)?;
        config.file = file;
        Ok(config)
    }
}

/// The JSON Schema of `depgraph.toml`, for editors.
pub fn config_schema() -> String {
    format!("{:#}\n", schemars::schema_for!(Config).as_value())
}

fn explain(file: &ConfigFile, error: &toml::de::Error) -> Error {
    let line = file.line_of(error.span().map_or(0, |span| span.start));
    let message = error.message().trim_end().replace('\n', "; ");
    // Serde words these as "unknown field `a`, expected one of `b`, `c`".
    let mut quoted = message.split('`').skip(1).step_by(2);
    let what =
        [("unknown field", "key"), ("unknown variant", "value")].into_iter().find(|kind| message.starts_with(kind.0));
    match (what, quoted.next()) {
        (Some((_, what)), Some(wrong)) => {
            let known: Vec<_> = quoted.collect();
            let error = file.error(line, &format!("unknown {what} `{wrong}`"));
            error.with_help(format!("the {what}s here are {}", known.join(", "))).suggest(wrong, known)
        }
        _ => file.error(line, &message).with_help("correct this line, or remove it to use the default"),
    }
}
