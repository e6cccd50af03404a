//! The checks that a principle can name. A check is one function and one line of [`CHECKS`].

#![expect(clippy::unnecessary_wraps, reason = "every check has the same signature")]

mod api;
mod boundaries;
mod clients;
mod data;
mod delivery;
mod evolution;
mod layers;
mod runtime;
mod smells;

use std::collections::BTreeMap;

use depgraph_core::{Location, Skipped};

use crate::Subject;
use crate::finding::{Outcome, Verdict, place};
use crate::structure::Structure;
use crate::survey::{Survey, Technology, is_aside};

pub struct Context<'a> {
    pub subject: &'a Subject<'a>,
    pub structure: &'a Structure<'a>,
    pub survey: &'a Survey<'a>,
}

type Run = fn(&Context) -> Outcome;

const CHECKS: &[(&str, Run)] = &[
    ("adapters", clients::adapters),
    ("api-calls", api::calls),
    ("api-contract", api::contract),
    ("architecture-rules", delivery::architecture_rules),
    ("code-owners", delivery::code_owners),
    ("cohesion", boundaries::cohesion),
    ("committed-secrets", runtime::committed_secrets),
    ("container-privileges", runtime::container_privileges),
    ("coupling", boundaries::coupling),
    ("decision-records", delivery::decision_records),
    ("domain-cycles", layers::domain_cycles),
    ("domain-shape", boundaries::domain_shape),
    ("domain-size", boundaries::domain_size),
    ("domain-surface", boundaries::domain_surface),
    ("entity-ownership", data::entity_ownership),
    ("file-cycles", layers::file_cycles),
    ("god-files", smells::god_files),
    ("health-checks", runtime::health_checks),
    ("hotspots", evolution::hotspots),
    ("hubs", smells::hubs),
    ("knowledge", evolution::knowledge),
    ("messaging", clients::messaging),
    ("migrations", data::migrations),
    ("model-clients", clients::model_clients),
    ("module-cycles", layers::module_cycles),
    ("pinned-images", delivery::pinned_images),
    ("pipeline", delivery::pipeline),
    ("propagation-cost", layers::propagation_cost),
    ("pure-core", clients::pure_core),
    ("replicas", runtime::replicas),
    ("resource-limits", runtime::resource_limits),
    ("retries", runtime::retries),
    ("runbooks", runtime::runbooks),
    ("shared-code", layers::shared_code),
    ("shared-database", data::shared_database),
    ("tangled-share", layers::tangled_share),
    ("telemetry", runtime::telemetry),
    ("tenant-keys", data::tenant_keys),
    ("test-reach", evolution::test_reach),
    ("tests-in-production", evolution::tests_in_production),
    ("unstable-dependencies", smells::unstable_dependencies),
];

/// These praise the code for what it lacks, which a file that was not read may have.
const NEED_ALL_CODE: [&str; 12] = [
    "adapters",
    "api-calls",
    "coupling",
    "domain-cycles",
    "domain-surface",
    "entity-ownership",
    "hotspots",
    "messaging",
    "model-clients",
    "propagation-cost",
    "pure-core",
    "tangled-share",
];
/// These praise all containers.
const NEED_ALL_CONTAINERS: [&str; 5] =
    ["container-privileges", "health-checks", "pinned-images", "replicas", "resource-limits"];

/// The outcome of each check that `is_wanted`, by its name.
pub fn run(context: &Context, is_wanted: impl Fn(&str) -> bool) -> BTreeMap<&'static str, Outcome> {
    let is_missing = |skip: &Skipped| skip.reason.is_warning() && !is_aside(&skip.path);
    let lacks_code = context.structure.graph.skipped().iter().any(is_missing);
    let run = |&(check, run): &(&'static str, Run)| {
        let mut outcome = run(context);
        if lacks_code && NEED_ALL_CODE.contains(&check) {
            outcome = without_praise(outcome, "Some of the code was not read.");
        } else if context.survey.deployment.is_partial && NEED_ALL_CONTAINERS.contains(&check) {
            outcome = without_praise(outcome, "Some containers, or some of their settings, were not read.");
        }
        outcome.iter_mut().flatten().for_each(|finding| finding.check = check);
        (check, outcome)
    };
    CHECKS.iter().filter(|(name, _)| is_wanted(name)).map(run).collect()
}

fn without_praise(outcome: Outcome, why: &str) -> Outcome {
    let mut findings = outcome?;
    findings.retain(|finding| finding.verdict != Verdict::Strength);
    require(!findings.is_empty(), why)?;
    Ok(findings)
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    CHECKS.iter().map(|&(name, _)| name)
}

impl Context<'_> {
    /// Where `technology` is imported.
    fn imports(&self, technology: &Technology) -> impl Iterator<Item = Location> {
        technology.uses.iter().map(|import| self.structure.place(import.file, &import.evidence))
    }

    /// Ends a check that compares domains, if there are none to compare.
    fn needs_domains(&self) -> Result<(), String> {
        require(self.structure.domains.nodes().len() > 1, "The code does not divide into domains.")
    }
}

/// Ends a check as not assessed, unless its evidence is there.
fn require(has_evidence: bool, otherwise: &str) -> Result<(), String> {
    if has_evidence { Ok(()) } else { Err(otherwise.to_owned()) }
}

fn whole_files<'a>(paths: &'a [&str]) -> impl Iterator<Item = Location> + 'a {
    paths.iter().map(|path| place(path, 0, ""))
}
