//! The baseline as a file: sorted TOML with one line for each violation, so that it reviews and merges well.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;
use std::path::Path;

use depgraph_core::rules::{Baseline, Entry, Fingerprint};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::toml_text::{key, list, quoted};
use crate::config::ConfigFile;
use crate::error::Result;
use crate::output_file;

pub(super) const NAME: &str = "depgraph-baseline.toml";
/// Rises with any change that an older release would misread. Every earlier version must still open.
const VERSION: u32 = 2;
const MAX_MEBIBYTES: u64 = 256;
const REMEDY: &str = "mend this line or restore the file from version control; or delete it, and write it afresh with \
                      `depgraph check --update-baseline`";

#[derive(Deserialize)]
struct Header {
    version: Spanned<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    violations: BTreeMap<String, Vec<StoredEntry>>,
    #[serde(default)]
    fingerprints: BTreeMap<String, Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredEntry {
    from: String,
    #[serde(default)]
    to: String,
    #[serde(default)]
    amount: u32,
    #[serde(default)]
    via: Vec<String>,
    /// Since version 2.
    #[serde(default)]
    reaches: BTreeSet<String>,
}

pub(super) fn read(root: &Path) -> Result<Option<Baseline>> {
    let Some(file) = ConfigFile::read_up_to(root, NAME, MAX_MEBIBYTES)? else { return Ok(None) };
    // The version comes first, because a later one may have any shape.
    let version = parse::<Header>(&file)?.version;
    let (line, version) = (file.line_of(version.span().start), version.into_inner());
    if version > VERSION {
        let fault = format!("this baseline has version {version}, and this depgraph reads only up to {VERSION}");
        return Err(file.error(line, &fault).with_help("upgrade depgraph; the file was left as it is"));
    }
    if version == 0 {
        return Err(file.error(line, "there is no version 0").with_help(REMEDY));
    }
    let stored: Stored = parse(&file)?;
    let mut baseline = Baseline::default();
    for (rule, entries) in stored.violations {
        for stored in entries {
            let mut entry = Entry::new(&rule, stored.from, stored.to);
            (entry.amount, entry.via) = (stored.amount, stored.via);
            // Version 1 accepted a first step, whatever lay behind it. An update then records what does.
            entry.reaches = (version > 1).then_some(stored.reaches);
            baseline.entries.insert(entry);
        }
    }
    for (path, digits) in stored.fingerprints {
        let fault = || file.error(file.line_of(digits.span().start), "a fingerprint is 32 hexadecimal digits");
        baseline.files.insert(path, Fingerprint::from_hex(digits.get_ref()).ok_or_else(|| fault().with_help(REMEDY))?);
    }
    Ok(Some(baseline))
}

fn parse<T: DeserializeOwned>(file: &ConfigFile) -> Result<T> {
    toml::from_str(&file.text).map_err(|error| {
        let line = file.line_of(error.span().map_or(0, |span| span.start));
        file.error(line, &error.message().trim_end().replace('\n', "; ")).with_help(REMEDY)
    })
}

pub(super) fn write(root: &Path, baseline: &Baseline) -> Result<()> {
    let mut text = format!(
        "# Known violations of the rules in depgraph.toml. `depgraph check` fails only on others.\n\
         # Written by `depgraph check --update-baseline`. Commit this file.\n\
         version = {VERSION}\n\n[violations]\n"
    );
    let entries: Vec<_> = baseline.entries.iter().collect();
    for entries in entries.chunk_by(|a, b| a.rule == b.rule) {
        let _ = writeln!(text, "{} = [", key(&entries[0].rule));
        for entry in entries {
            let mut fields = vec![format!("from = {}", quoted(&entry.from))];
            fields.extend((!entry.to.is_empty()).then(|| format!("to = {}", quoted(&entry.to))));
            fields.extend((entry.amount > 0).then(|| format!("amount = {}", entry.amount)));
            fields.extend((!entry.via.is_empty()).then(|| format!("via = {}", list(&entry.via))));
            let reaches: Vec<_> = entry.reaches.iter().flatten().collect();
            fields.extend((!reaches.is_empty()).then(|| format!("reaches = {}", list(&reaches))));
            let _ = writeln!(text, "  {{ {} }},", fields.join(", "));
        }
        text.push_str("]\n");
    }
    text.push_str("\n# What these files look like, to recognise them after a move.\n[fingerprints]\n");
    for (path, fingerprint) in &baseline.files {
        let _ = writeln!(text, "{} = \"{fingerprint}\"", quoted(path));
    }
    output_file::write(&root.join(NAME), text.as_bytes())
}
