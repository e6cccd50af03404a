//! The `domains` list of `.claude/project-team.yaml`.
//!
//! Other tools keep their own keys in this file, so an unknown key is an error only if it is a near miss of ours.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::Error::{AliasReplayLimitExceeded, Budget};
use serde_saphyr::{MessageFormatter, Spanned, UserMessageFormatter};

use super::domains::Paths;
use super::{ConfigFile, DeclaredDomain};
use crate::error::{Error, Result};

pub(super) const FILE_NAME: &str = ".claude/project-team.yaml";
const SHAPE: &str = "`domains` is a list of entries with `name`, `path` and optionally `dependencies`";

#[derive(Deserialize)]
struct Team {
    domains: Option<Vec<Spanned<Entry>>>,
}

#[derive(Deserialize)]
struct Entry {
    name: Option<String>,
    #[serde(alias = "paths")]
    path: Option<Paths>,
    dependencies: Option<Vec<String>>,
    #[serde(flatten)]
    #[expect(clippy::zero_sized_map_values, reason = "serde gathers the other keys only into a map")]
    others: BTreeMap<String, IgnoredAny>,
}

pub(super) fn domains(file: &ConfigFile) -> Result<Vec<DeclaredDomain>> {
    // A folder called `y` or `on` is no boolean.
    let options = serde_saphyr::options! { strict_booleans: true };
    let team: Option<Team> =
        serde_saphyr::from_str_with_options(&file.text, options).map_err(|error| explain(file, &error))?;
    let mut names = BTreeSet::new();
    let mut domains = Vec::new();
    for entry in team.and_then(|team| team.domains).unwrap_or_default() {
        let (line, entry) = (entry.referenced.line() as usize, entry.value);
        let given = [
            ("name", entry.name.is_some()),
            ("path", entry.path.is_some()),
            ("dependencies", entry.dependencies.is_some()),
        ];
        let missing = || given.iter().filter(|(_, is_given)| !is_given).map(|&(key, _)| key);
        if let Some(key) = entry.others.keys().find(|key| depgraph_core::closest(key, missing()).is_some()) {
            return Err(file.error(line, &format!("unknown key `{key}` in this domain")).suggest(key, missing()));
        }
        let (Some(name), Some(path)) = (entry.name, entry.path) else {
            return Err(file.error(line, "a domain needs a `name` and a `path`").with_help(SHAPE));
        };
        if !names.insert(name.clone()) {
            return Err(file
                .error(line, &format!("a second domain is called `{name}`"))
                .with_help("give `path` a list instead"));
        }
        domains.push(DeclaredDomain::new(&name, &path, entry.dependencies, line, file)?);
    }
    Ok(domains)
}

fn explain(file: &ConfigFile, error: &serde_saphyr::Error) -> Error {
    let line = error.location().map_or(1, |location| location.line() as usize);
    match error.original_error() {
        Budget { .. } | AliasReplayLimitExceeded { .. } => file
            .error(line, "this nests too deeply, or its aliases expand too far")
            .with_help("write the values out in place of the `*aliases`"),
        cause => file.error(line, &UserMessageFormatter.format_message(cause)).with_help(SHAPE),
    }
}
