//! Checks of how the project runs, as far as its imports and its deployment files show.

use depgraph_core::Location;
use depgraph_render::internal::count;

use super::{Context, require, whole_files};
use crate::finding::Verdict::{Concern, Risk, Strength};
use crate::finding::{Finding, Outcome};
use crate::prose::{agree, list, names};
use crate::survey::{Kind, Platform, Service};

const NO_SERVICES: &str = "No Compose or Kubernetes service was found outside examples and tools.";
const NO_WORKLOADS: &str = "No Kubernetes workload was found outside examples and tools.";

fn places<'a>(services: &'a [&Service]) -> impl Iterator<Item = Location> + 'a {
    services.iter().map(|service| service.place.clone())
}

fn workloads<'a>(context: &Context<'a>) -> Vec<&'a Service> {
    context.survey.deployment.services.iter().filter(|service| service.platform == Platform::Kubernetes).collect()
}

/// Whether every one of `services` has `what`, and what follows for those that lack it.
fn all_have(services: &[&Service], what: &str, otherwise: &str, has: fn(&Service) -> bool) -> Finding {
    let lacking: Vec<_> = services.iter().copied().filter(|service| !has(service)).collect();
    let all = count(services.len(), "service");
    if lacking.is_empty() {
        let detail = format!("Checked: {}.", names(services.iter().map(|service| service.name.as_str())));
        return Strength.finding(format!("{all} with {what}"), detail).at(places(services));
    }
    let detail = format!("For {}, {otherwise}.", names(lacking.iter().map(|service| service.name.as_str())));
    let title = format!("{} of {all} {} {what}", lacking.len(), agree(lacking.len(), "lacks", "lack"));
    Concern.finding(title, detail).at(places(&lacking))
}

pub fn telemetry(context: &Context) -> Outcome {
    let survey = context.survey;
    let signals = [(Kind::Logs, "logs"), (Kind::Metrics, "metrics"), (Kind::Traces, "traces")];
    let found = signals.map(|(kind, signal)| (signal, survey.technologies.iter().find(|used| used.kind == kind)));
    let present: Vec<_> = found.iter().filter_map(|&(signal, used)| Some((signal, used?))).collect();
    let server = survey.using(&[Kind::Framework]).next().filter(|_| !survey.deployment.dockerfiles.is_empty());
    let figures = present
        .iter()
        .map(|(signal, used)| format!("{signal} through {} ({})", used.name, count(used.uses.len(), "file")));
    let figures = if present.is_empty() { "no logs through a known library".to_owned() } else { list(figures) };
    let samples = present.iter().filter_map(|(_, used)| context.imports(used).next());
    let finding = match server {
        Some(server) if present.iter().all(|(_, used)| used.kind == Kind::Logs) => {
            let detail = format!(
                "It has a Dockerfile, is built on {}, and emits {figures}. No known metrics or tracing library is imported, so \
                 unless the platform adds them, a slow request cannot be followed.",
                server.name,
            );
            Concern
                .finding("A service with no known library for metrics or traces", detail)
                .at(context.imports(server).take(1))
        }
        _ => {
            require(!present.is_empty(), "No known logging, metrics or tracing library is imported.")?;
            let title = format!("The code imports libraries for {}", list(present.iter().map(|&(signal, _)| signal)));
            Strength.finding(title, format!("It has {figures}."))
        }
    };
    Ok(vec![finding.at(samples)])
}

pub fn container_privileges(context: &Context) -> Outcome {
    let deployment = &context.survey.deployment;
    let (images, services) = (&deployment.dockerfiles, &deployment.services);
    require(
        images.len() + services.len() > 0,
        "No container's definition was found, and the code is not scanned for flaws.",
    )?;
    let mut findings = Vec::new();
    let privileged: Vec<_> = services.iter().filter(|service| service.is_privileged).collect();
    if !privileged.is_empty() {
        let detail = format!(
            "Whoever takes over {} has the host as well.",
            names(privileged.iter().map(|service| service.name.as_str())),
        );
        let finding = Risk.finding(count(privileged.len(), "privileged container"), detail).at(places(&privileged));
        findings.push(finding.remedy("Drop privileged mode", "Grant only the capabilities that each service needs."));
    }
    let rooted: Vec<_> = services.iter().filter(|service| service.is_run_as_root).collect();
    if !rooted.is_empty() {
        let detail = format!(
            "The settings of {} can make root its user, whatever the image says.",
            names(rooted.iter().map(|service| service.name.as_str())),
        );
        let title = format!("{} may be started as root", count(rooted.len(), "service"));
        findings.push(Concern.finding(title, detail).at(places(&rooted)));
    }
    let as_root: Vec<_> = images.iter().filter(|image| !image.drops_root).map(|image| image.place.clone()).collect();
    if !as_root.is_empty() {
        let title = format!("{} of {} may run as root", as_root.len(), count(images.len(), "image"));
        let detail = "No plain user is certain. Unless the base image, the start-up script or the platform sets one, the process runs as root, and so does an intruder.";
        let how = "Add a USER instruction to the last stage, and give that user only the folders that it writes.";
        findings.push(Concern.finding(title, detail).at(as_root).remedy("Name a plain user in each Dockerfile", how));
    } else if !images.is_empty() && findings.is_empty() {
        let detail = format!("The last stage drops root in the project's {}.", count(images.len(), "Dockerfile"));
        let places = images.iter().map(|image| image.place.clone());
        let pulls_others = services.iter().any(|service| service.image.is_some());
        let who = if pulls_others { "The project's own images" } else { "Containers" };
        findings.push(Strength.finding(format!("{who} do not run as root"), detail).at(places));
    }
    Ok(findings)
}

pub fn committed_secrets(context: &Context) -> Outcome {
    let services = &context.survey.deployment.services;
    require(!services.is_empty(), NO_SERVICES)?;
    let secrets: Vec<_> = services.iter().flat_map(|service| &service.secrets).cloned().collect();
    let title = format!("{} in deployment files", count(secrets.len(), "literal secret"));
    let detail = "Anyone who can read the repository has the values, which are not repeated here. That is harmless \
                  only if these files never leave a developer's machine.";
    let how = "Read each from the environment or a secret store, and rotate any that was ever real.";
    let finding =
        Concern.finding(title, detail).at(secrets).remedy("Take the secrets out of the deployment files", how);
    Ok((!finding.places.is_empty()).then_some(finding).into_iter().collect())
}

pub fn health_checks(context: &Context) -> Outcome {
    // A service of Compose may be a job that runs once, unless it is a known store.
    let keeps_running = |service: &&Service| service.platform == Platform::Kubernetes || service.kind.is_some();
    let services: Vec<_> = context.survey.deployment.services.iter().filter(keeps_running).collect();
    require(
        !services.is_empty(),
        "No Kubernetes workload, and no store in a Compose file, was found outside examples and tools.",
    )?;
    let otherwise = "a process that has started counts as working, and gets traffic whether it is ready or not";
    Ok(vec![all_have(&services, "a health check", otherwise, |service| service.is_probed)])
}

pub fn replicas(context: &Context) -> Outcome {
    let mut services = workloads(context);
    require(!services.is_empty(), NO_WORKLOADS)?;
    services.retain(|service| service.replicas.is_some() && service.kind.is_none());
    require(!services.is_empty(), "No workload sets its number of replicas.")?;
    let otherwise = "one instance carries all the load, and each restart is an outage";
    Ok(vec![all_have(&services, "a second replica", otherwise, |service| service.replicas > Some(1))])
}

pub fn resource_limits(context: &Context) -> Outcome {
    let services = workloads(context);
    require(!services.is_empty(), NO_WORKLOADS)?;
    let otherwise = "the scheduler cannot tell how much to set aside, and a leak takes its neighbours' share";
    Ok(vec![all_have(&services, "resource requests or limits", otherwise, |service| service.is_limited)])
}

pub fn retries(context: &Context) -> Outcome {
    let used = context.survey.using(&[Kind::Retry]).next();
    let used =
        used.ok_or("No retry or circuit-breaker library is imported, and hand-written ones are not recognised.")?;
    let detail = format!("{} is imported by {}.", used.name, count(used.uses.len(), "file"));
    Ok(vec![Strength.finding("A library for retries or circuit breaking is in use", detail).at(context.imports(used))])
}

pub fn runbooks(context: &Context) -> Outcome {
    let found = &context.survey.documents.operations;
    require(!found.is_empty(), "No file is named as a runbook or as alerting rules.")?;
    let detail = format!("Runbooks or alerting rules fill {}.", count(found.len(), "file"));
    Ok(vec![Strength.finding("Operations are kept with the code", detail).at(whole_files(found))])
}
