//! The arguments of one call to a tool.

use depgraph_core::Level;
use depgraph_engine::{Format, Options, Relation, Report, Result, Subject};
use serde::Deserialize;
use serde_json::Value;

use crate::args::LEVELS;

/// Every tool's arguments. Those that the called tool lacks, or was not given, are empty.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Call {
    pub domain: Option<String>,
    level: Option<String>,
    pub from: String,
    pub to: String,
    pub target: String,
    relation: Option<String>,
    targets: Vec<String>,
    changed: Option<String>,
    pub depth: Option<u32>,
    pub path: Option<String>,
    pub query: String,
    pub base: Option<String>,
    pub since: Option<String>,
    pub verbose: bool,
    pub page: Option<usize>,
}

impl Call {
    pub fn level(&self) -> Option<Level> {
        LEVELS.iter().copied().find(|level| self.level.as_deref() == Some(level.as_str()))
    }

    pub fn relation(&self) -> Relation {
        let mut others = [Relation::Callees, Relation::Implementations].into_iter();
        others.find(|relation| self.relation.as_deref() == Some(relation.as_str())).unwrap_or(Relation::Uses)
    }

    pub fn subject(&self) -> Subject {
        self.changed.as_ref().map_or_else(|| Subject::targets(&self.targets), Subject::changed)
    }

    /// `answer` as plain text, at the length that was asked for, and as its JSON document.
    pub fn write(&self, answer: &impl Report) -> Result<(String, Value)> {
        let (mut text, mut json) = (Vec::new(), Vec::new());
        answer.write(&Options::new(Format::Text).verbose(self.verbose), &mut text)?;
        answer.write(&Options::new(Format::Json), &mut json)?;
        Ok((String::from_utf8_lossy(&text).into_owned(), serde_json::from_slice(&json).map_err(std::io::Error::from)?))
    }
}
