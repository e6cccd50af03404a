//! The entries of `depgraph.toml` that would settle the causes of an incomplete answer.

use std::collections::BTreeSet;

use depgraph_impact::{Settlement, UnknownReach};

use crate::{Document, Text};

/// The entry for one cause, as TOML.
pub(super) fn entry(cause: &UnknownReach) -> Option<String> {
    Some(lines(std::slice::from_ref(cause)).join("\n")).filter(|entry| !entry.is_empty())
}

/// Adds one listing that settles all of `causes`.
pub(super) fn add(document: &mut Document, causes: &[UnknownReach]) {
    let lines = lines(causes);
    if !lines.is_empty() {
        document.paragraph(Text::new().dim("If you know better, say so in depgraph.toml:"));
        document.listing("toml", lines.into_iter().map(Text::from));
    }
}

fn lines(causes: &[UnknownReach]) -> Vec<String> {
    let (mut users, mut used, mut inert) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for settlement in causes.iter().filter_map(|cause| cause.settlement.as_ref()) {
        match settlement {
            Settlement::Link { from, to } => {
                users.extend(from);
                used.extend(to);
            }
            Settlement::Inert(selector) => inert.extend([selector]),
            _ => {}
        }
    }
    let mut lines = Vec::new();
    if !used.is_empty() {
        lines.push("[[links]]".to_owned());
        lines.push(format!("from = {}  # narrow this to the code or tests that run them", list(&users)));
        lines.push(format!("to = {}", list(&used)));
    }
    if !inert.is_empty() {
        lines.push("[impact]".to_owned());
        lines.push(format!("inert = {}  # only if no test depends on them", list(&inert)));
    }
    lines
}

/// JSON's strings are TOML's too.
fn list(selectors: &BTreeSet<&String>) -> String {
    let quoted: Vec<String> =
        selectors.iter().map(|selector| serde_json::Value::from(selector.as_str()).to_string()).collect();
    format!("[{}]", quoted.join(", "))
}
