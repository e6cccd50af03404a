//! Domains that the project declares, in `[domains]` or in the team file.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use depgraph_core::{Domains, File, Graph, PathPattern};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, Visitor};
use toml::Spanned;

use super::{Config, ConfigFile};
use crate::error::Result;

/// A domain as declared, whichever file declares it.
#[derive(Clone, Debug)]
pub struct DeclaredDomain {
    pub name: String,
    pub paths: Vec<PathPattern>,
    /// The other domains that it may depend on, if that is limited.
    pub dependencies: Option<Vec<String>>,
    /// Where it is declared, in [`Config::domains_file`].
    pub line: usize,
}

/// A folder or glob, a list of them, or a table.
#[derive(Debug, JsonSchema)]
#[serde(untagged)]
pub(super) enum DomainEntry {
    Paths(Paths),
    Table(DomainTable),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = allow_paths)]
pub(super) struct DomainTable {
    #[serde(alias = "paths")]
    path: Paths,
    /// The other domains that it may depend on.
    dependencies: Option<Vec<String>>,
}

/// The derived schema knows nothing of serde's aliases.
fn allow_paths(schema: &mut schemars::Schema) {
    if let Some(properties) = schema.get_mut("properties") {
        properties["paths"] = properties["path"].clone();
    }
    schema.remove("required");
    schema.insert("oneOf".into(), serde_json::json!([{ "required": ["path"] }, { "required": ["paths"] }]));
}

/// A folder or glob relative to the root, or a list of them.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a path or a list of paths")]
pub(super) enum Paths {
    One(String),
    Several(Vec<String>),
}

/// An untagged enum would hide which key of a table is wrong.
impl<'de> Deserialize<'de> for DomainEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntryVisitor)
    }
}

struct EntryVisitor;

impl<'de> Visitor<'de> for EntryVisitor {
    type Value = DomainEntry;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a path, a list of paths, or a table with `path`")
    }

    fn visit_str<E: de::Error>(self, path: &str) -> Result<DomainEntry, E> {
        Ok(DomainEntry::Paths(Paths::One(path.to_owned())))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<DomainEntry, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(|paths| DomainEntry::Paths(Paths::Several(paths)))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<DomainEntry, A::Error> {
        DomainTable::deserialize(MapAccessDeserializer::new(table)).map(DomainEntry::Table)
    }
}

impl DeclaredDomain {
    pub(super) fn new(
        name: &str,
        paths: &Paths,
        dependencies: Option<Vec<String>>,
        line: usize,
        file: &ConfigFile,
    ) -> Result<Self> {
        let paths = match paths {
            Paths::One(path) => std::slice::from_ref(path),
            Paths::Several(paths) => paths,
        };
        if name.is_empty() || paths.is_empty() {
            return Err(file.error(line, "a domain needs a name and a path").with_help("complete it, or remove it"));
        }
        let paths = paths.iter().map(|path| PathPattern::new(path)).collect::<Result<_, _>>();
        let paths = paths
            .map_err(|cause| file.error(line, &cause.to_string()).with_help("write `\\` before a literal bracket"))?;
        Ok(Self { name: name.to_owned(), paths, dependencies, line })
    }
}

/// The domains of `[domains]`, in the order of the file.
pub(super) fn declared(
    entries: &BTreeMap<String, Spanned<DomainEntry>>,
    file: &ConfigFile,
) -> Result<Vec<DeclaredDomain>> {
    let mut domains = Vec::new();
    for (name, entry) in entries {
        let (paths, dependencies) = match entry.get_ref() {
            DomainEntry::Paths(paths) => (paths, None),
            DomainEntry::Table(table) => (&table.path, table.dependencies.clone()),
        };
        domains.push(DeclaredDomain::new(name, paths, dependencies, file.line_of(entry.span().start), file)?);
    }
    domains.sort_by_key(|domain| domain.line);
    refuse_unknown_dependencies(&domains, file)?;
    Ok(domains)
}

/// The team file serves other tools too, so there only the rules insist on this.
pub(super) fn refuse_unknown_dependencies(domains: &[DeclaredDomain], file: &ConfigFile) -> Result<()> {
    let names: BTreeSet<_> = domains.iter().map(|domain| domain.name.as_str()).collect();
    for domain in domains {
        if let Some(unknown) = domain.dependencies.iter().flatten().find(|name| !names.contains(name.as_str())) {
            let error =
                file.error(domain.line, &format!("`{}` depends on `{unknown}`, which is no domain", domain.name));
            return Err(error.with_help("declare it as a domain, or take it off the list").suggest(unknown, names));
        }
    }
    Ok(())
}

impl Config {
    /// The file that declares the domains.
    pub fn domains_file(&self) -> &ConfigFile {
        self.team_file.as_ref().unwrap_or(&self.file)
    }

    /// The declared domains, or else the discovered ones.
    pub fn domains_of(&self, graph: &Graph) -> Domains {
        if self.declared_domains.is_empty() {
            return Domains::discover(graph);
        }
        let named: Vec<_> =
            self.declared_domains.iter().map(|domain| (domain.name.clone(), domain.paths.clone())).collect();
        Domains::configured(graph, &named, self.domains_file().name)
    }

    /// Refuses a path that matches no file. The team file serves other tools too, so there it is only a warning.
    pub fn check_domains(&self, graph: &Graph, warn: impl Fn(&str)) -> Result<()> {
        for domain in &self.declared_domains {
            for path in domain.paths.iter().filter(|path| !graph.files().iter().any(|file| path.matches(&file.path))) {
                let message = format!("`{}` of the domain `{}` matches no source file", path.as_str(), domain.name);
                if let Some(file) = &self.team_file {
                    warn(&format!("{}:{}: {message}", file.name, domain.line));
                } else {
                    let folders: BTreeSet<_> = graph.files().iter().map(File::module).collect();
                    let error = self.file.error(domain.line, &message).with_help("paths are relative to the root");
                    return Err(error.suggest(path.as_str(), folders));
                }
            }
        }
        Ok(())
    }
}
