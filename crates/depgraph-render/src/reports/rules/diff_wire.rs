//! An architecture diff as JSON.

use std::io::{self, Write};

use depgraph_core::rules::{Changes, Difference, GradeChange, TangleChange};
use depgraph_core::{External, Level, Link, NodeId, Projection};
use schemars::JsonSchema;
use serde::Serialize;

use crate::json::{self, Dependency};

#[derive(Serialize, JsonSchema)]
struct DiffReport<'a> {
    /// The revision, as it was given.
    base: &'a str,
    /// What only the working tree has.
    added: Side<'a>,
    /// What only the revision has, with its paths and lines.
    removed: Side<'a>,
    grades: Vec<Regrade<'a>>,
    health: Transition<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Side<'a> {
    domains: &'a [&'a str],
    domain_dependencies: Vec<Dependency<'a>>,
    module_dependencies: Vec<Dependency<'a>>,
    file_dependencies: Vec<Dependency<'a>>,
    tangles: Vec<ChangedTangle<'a>>,
    /// Third-party packages, each with its first import.
    packages: Vec<Package<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct ChangedTangle<'a> {
    level: &'static str,
    severity: &'static str,
    when: &'static str,
    members: Vec<&'a str>,
    /// The members that the other side does not have in this tangle.
    changed_members: Vec<&'a str>,
    /// The members that are in a load-time cycle on this side, and not in that cycle on the other.
    changed_load_members: Vec<&'a str>,
    /// The edges within it that the other side lacks, or has only after load time.
    edges: Vec<Dependency<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Package<'a> {
    name: &'a str,
    file: &'a str,
    line: u32,
    text: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct Regrade<'a> {
    domain: &'a str,
    grade: Transition<&'static str>,
    ce: Transition<u32>,
}

#[derive(Serialize, JsonSchema)]
struct Transition<T> {
    before: T,
    after: T,
}

fn dependencies<'a>(view: &Projection<'a>, links: &[&Link]) -> Vec<Dependency<'a>> {
    links.iter().map(|link| Dependency::with_evidence(view, link)).collect()
}

impl<'a> Side<'a> {
    fn new(changes: &'a Changes<'a>) -> Self {
        let architecture = changes.architecture;
        let at = |level| dependencies(architecture.projection(level), changes.links(level));
        let tangle = |change: &TangleChange| {
            let view = architecture.projection(change.tangle.level);
            let names = |nodes: &[NodeId]| nodes.iter().map(|&node| view.name(node)).collect();
            ChangedTangle {
                level: view.level().as_str(),
                severity: change.tangle.severity().as_str(),
                when: change.tangle.when.as_str(),
                members: names(&change.tangle.members),
                changed_members: names(&change.members),
                changed_load_members: names(&change.load_members),
                edges: dependencies(view, &change.links),
            }
        };
        let package = |import: &&'a External| Package {
            name: &import.name,
            file: &architecture.graph().file(import.file).path,
            line: import.evidence.line,
            text: &import.evidence.text,
        };
        Self {
            domains: &changes.domains,
            domain_dependencies: at(Level::Domain),
            module_dependencies: at(Level::Module),
            file_dependencies: at(Level::File),
            tangles: changes.tangles.iter().map(tangle).collect(),
            packages: changes.packages.iter().map(package).collect(),
        }
    }
}

pub(crate) fn schema() -> String {
    json::schema::<DiffReport>()
}

pub(super) fn write<'a>(difference: &'a Difference<'a>, base: &'a str, out: &mut dyn Write) -> io::Result<()> {
    let (before, after) = (difference.removed.architecture, difference.added.architecture);
    let regrade = |change: &GradeChange<'a>| Regrade {
        domain: change.domain,
        grade: Transition { before: change.before.grade().as_str(), after: change.after.grade().as_str() },
        ce: Transition { before: change.before.ce, after: change.after.ce },
    };
    let report = DiffReport {
        base,
        added: Side::new(&difference.added),
        removed: Side::new(&difference.removed),
        grades: difference.grades.iter().map(regrade).collect(),
        health: Transition { before: before.health().as_str(), after: after.health().as_str() },
    };
    json::write_json(&report, after.graph(), out)
}
