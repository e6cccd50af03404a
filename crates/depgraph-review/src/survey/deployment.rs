//! Dockerfiles, and the services of Compose and Kubernetes files.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{Location, excerpt};
use serde_json::{Map, Value};

use super::dockerfile::{Dockerfile, is_root};
use super::yaml::{Documents, Node};
use super::{Kind, file_name, has_extension, is_aside, is_for_development, technology};
use crate::Subject;

const WORKLOADS: [&str; 3] = ["Deployment", "StatefulSet", "DaemonSet"];
/// These run containers too, of which only the images are read.
const OTHER_WORKLOADS: [&str; 4] = ["Pod", "Job", "CronJob", "ReplicaSet"];
const SECRET_ENDINGS: [&str; 6] = ["PASSWORD", "SECRET", "SECRET_KEY", "TOKEN", "API_KEY", "PRIVATE_KEY"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Platform {
    Compose,
    Kubernetes,
}

#[expect(clippy::struct_excessive_bools, reason = "independent properties")]
pub struct Service {
    pub name: String,
    pub platform: Platform,
    pub place: Location,
    pub image: Option<String>,
    /// What it is built from, which is the same for two roles of one program.
    pub origin: String,
    /// `None` unless it is a known store or broker.
    pub kind: Option<Kind>,
    /// The services that it waits for, and the words in its environment, which may name hosts.
    mentions: BTreeSet<String>,
    pub is_published: bool,
    pub is_probed: bool,
    pub is_limited: bool,
    pub is_privileged: bool,
    /// Whether it asks for root, whichever user its image has.
    pub is_run_as_root: bool,
    /// `None` if something else decides.
    pub replicas: Option<u64>,
    /// Variables with a secret's name and a literal value. The value is not kept.
    pub secrets: Vec<Location>,
}

#[derive(Default)]
pub struct Deployment {
    pub dockerfiles: Vec<Dockerfile>,
    pub services: Vec<Service>,
    /// Each mention of an image that is pulled, in any of those files.
    pub images: Vec<(String, Location)>,
    /// The names under which Compose builds images.
    built: BTreeSet<String>,
    /// Files that look like Compose or Kubernetes and are not plain YAML, such as Helm's templates.
    pub unreadable: Vec<String>,
    /// Whether some containers or settings are not in the lists above, so that nothing can be said of all.
    pub is_partial: bool,
}

impl Deployment {
    pub(super) fn find(subject: &Subject) -> Self {
        let mut found = Self::default();
        let mut paths: Vec<_> = subject.paths.iter().filter(|path| !is_aside(path) && !path.starts_with('.')).collect();
        // `compose.yml` comes before `compose.prod.yml`, whose services only amend it.
        paths.sort_by_key(|path| path.len());
        for path in paths {
            let name = file_name(path).to_lowercase();
            if is_for_development(path) {
                continue;
            }
            if name.split('.').any(|part| part == "dockerfile" || part == "containerfile") {
                let text = (subject.read)(path);
                found.is_partial |= text.is_none();
                found.dockerfiles.extend(text.and_then(|text| Dockerfile::parse(path, &text)));
            } else if has_extension(&name, &["yml", "yaml"]) {
                match (subject.read)(path) {
                    Some(text) => found.read_yaml(path, &text, name.contains("compose")),
                    None => found.unreadable.push(path.clone()),
                }
            }
        }
        found.images.retain(|(image, _)| !found.built.contains(image));
        found.images.extend(found.dockerfiles.iter().flat_map(|file| file.images.iter().cloned()));
        found.images.sort_by(|a, b| a.1.cmp(&b.1));
        // A line that several services share through an anchor is one mention.
        found.images.dedup();
        let (mut seen, defined) = (BTreeSet::new(), found.services.len());
        found.services.retain(|service| seen.insert((service.platform, service.name.clone())));
        found.is_partial |= found.services.len() < defined || !found.unreadable.is_empty();
        found
    }

    /// The positions of each service and of one that it uses.
    pub fn links(&self) -> Vec<(usize, usize)> {
        let services = self.services.iter().enumerate();
        let by_name: BTreeMap<_, _> = services.clone().map(|(at, one)| ((one.platform, &one.name), at)).collect();
        let used = |one: &Service| -> Vec<usize> {
            one.mentions.iter().filter_map(|name| by_name.get(&(one.platform, name)).copied()).collect()
        };
        let links = services.flat_map(|(from, one)| used(one).into_iter().map(move |to| (from, to)));
        links.filter(|(from, to)| from != to).collect()
    }

    fn read_yaml(&mut self, path: &str, text: &str, is_compose: bool) {
        let kinds = text.lines().filter_map(|line| line.strip_prefix("kind:"));
        let kinds: Vec<_> =
            kinds.filter_map(|kind| kind.split([' ', '"', '\'']).find(|word| !word.is_empty())).collect();
        let has_others = kinds.iter().any(|kind| OTHER_WORKLOADS.contains(kind));
        self.is_partial |= has_others;
        if !is_compose
            && !has_others
            && !WORKLOADS.iter().any(|kind| kinds.contains(kind) || text.contains(&format!("kind: {kind}")))
        {
            return;
        }
        let Some(documents) = Documents::parse(path, text) else { return self.unreadable.push(path.to_owned()) };
        for document in documents.roots() {
            let value = document.value;
            let mut found = Vec::new();
            for name in value["services"].as_object().filter(|_| is_compose).into_iter().flat_map(Map::keys) {
                let definition = document.get("services").get(name);
                self.add_image(definition);
                found.push(compose_service(name, definition));
            }
            let kind = value["kind"].as_str().unwrap_or_default();
            containers(pod(document, kind)).for_each(|container| self.add_image(container));
            if WORKLOADS.contains(&kind) {
                found.push(workload(document, kind));
            }
            // One with no image amends another, and the two are not merged.
            self.is_partial |= found.iter().any(Option::is_none);
            self.services.extend(found.into_iter().flatten());
        }
    }

    fn add_image(&mut self, container: Node) {
        let Some(image) = container.value["image"].as_str() else { return };
        if container.value.get("build").is_some() {
            self.built.insert(image.to_owned());
            return;
        }
        self.images.push((image.to_owned(), container.get("image").place(&excerpt(&format!("image: {image}")))));
    }
}

/// A service with what both platforms write in the same way.
fn service(name: &str, platform: Platform, place: Location, definition: Node) -> Service {
    let container = definition.value;
    let image = container["image"].as_str().map(str::to_owned);
    let variables = variables(definition.get(if platform == Platform::Compose { "environment" } else { "env" }));
    let is_secret = |Variable { key, value, .. }: &&Variable| {
        SECRET_ENDINGS.iter().any(|end| key.to_uppercase().ends_with(end))
            && !key.contains("EMPTY")
            && !value.is_empty()
            && !value.contains(['$', '{'])
    };
    let names_host = |Variable { key, value, .. }: &&Variable| {
        value.contains(':') || ["HOST", "SERVER", "ADDR"].iter().any(|word| key.to_uppercase().contains(word))
    };
    let hosts = variables.iter().filter(names_host).filter_map(|Variable { value, .. }| {
        value.rsplit("//").next()?.rsplit('@').next()?.split([':', '/', '.']).next().map(str::to_owned)
    });
    Service {
        name: name.to_owned(),
        platform,
        origin: container.get("build").unwrap_or(&container["image"]).to_string(),
        kind: image.as_deref().and_then(technology::of_image).map(|(_, kind)| kind),
        image: image.filter(|_| container.get("build").is_none()),
        mentions: hosts.collect(),
        is_published: false,
        is_probed: is_probed(container),
        is_limited: is_limited(container),
        is_privileged: is_privileged(container),
        is_run_as_root: asks_for_root(definition),
        replicas: None,
        secrets: variables.iter().filter(is_secret).map(|secret| secret.place.clone()).collect(),
        place,
    }
}

fn is_probed(container: &Value) -> bool {
    let check = &container["healthcheck"];
    let is_disabled = check["disable"] == true || check["test"] == "NONE" || check["test"][0] == "NONE";
    (check.is_object() && !is_disabled)
        || ["readinessProbe", "livenessProbe"].iter().any(|key| container[key].is_object())
}

fn is_limited(container: &Value) -> bool {
    let has = |key: &&str| container["resources"][key].as_object().is_some_and(|amounts| !amounts.is_empty());
    ["requests", "limits"].iter().any(has)
}

fn is_privileged(container: &Value) -> bool {
    container["privileged"] == true || container["securityContext"]["privileged"] == true
}

/// Whether a container or a pod sets a user that may be root, or hands root to its build.
fn asks_for_root(definition: Node) -> bool {
    let container = definition.value;
    let may_be_root = |user: &Value| user == 0 || user.as_str().is_some_and(|user| is_root(user) || user.contains('$'));
    let names_user = |key: &str| ["USER", "UID"].iter().any(|word| key.to_uppercase().contains(word));
    let arguments = variables(definition.get("build").get("args"));
    may_be_root(&container["user"])
        || may_be_root(&container["securityContext"]["runAsUser"])
        || arguments.iter().any(|Variable { key, value, .. }| value == "root" || (names_user(key) && is_root(value)))
}

struct Variable {
    key: String,
    value: String,
    /// It shows only the key.
    place: Location,
}

/// From a map, a list of `KEY=value`, or a list of `name` and `value`.
fn variables(environment: Node) -> Vec<Variable> {
    let text = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    };
    let variable = |at: Node, key: &str, value: String| Variable { key: key.to_owned(), value, place: at.place(key) };
    let listed = |item: Node| match item.value.as_str() {
        Some(pair) => pair.split_once('=').map(|(key, value)| variable(item, key, value.to_owned())),
        None => Some(variable(item.get("name"), &text(&item.value["name"]), text(&item.value["value"]))),
    };
    let mapped = environment.value.as_object().into_iter().flatten();
    let mapped = mapped.map(|(key, value)| variable(environment.get(key), key, text(value)));
    mapped.chain(environment.items().filter_map(listed)).collect()
}

fn compose_service(name: &str, definition: Node) -> Option<Service> {
    definition.value.get("image").or(definition.value.get("build"))?;
    let mut service = service(name, Platform::Compose, definition.place(name), definition);
    let needs = &definition.value["depends_on"];
    service.mentions.extend(needs.as_object().into_iter().flatten().map(|(name, _)| name.clone()));
    service.mentions.extend(needs.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned));
    Some(Service { is_published: definition.value.get("ports").is_some(), ..service })
}

/// The specification of the pods that a document of this `kind` runs.
fn pod<'a>(document: Node<'a>, kind: &str) -> Node<'a> {
    let specification = document.get("spec");
    match kind {
        "Pod" => specification,
        "CronJob" => pod(specification.get("jobTemplate"), "Job"),
        _ => specification.get("template").get("spec"),
    }
}

fn containers(pod: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    pod.get("containers").items().chain(pod.get("initContainers").items())
}

fn workload(document: Node, kind: &str) -> Option<Service> {
    let (named, pod) = (document.get("metadata").get("name"), pod(document, kind));
    let name = named.value.as_str()?;
    let container = pod.get("containers").items().next().filter(|first| first.value.get("image").is_some())?;
    Some(Service {
        replicas: document.value["spec"]["replicas"].as_u64(),
        is_limited: pod.get("containers").items().all(|container| is_limited(container.value)),
        is_privileged: containers(pod).any(|container| is_privileged(container.value)),
        is_run_as_root: asks_for_root(pod) || containers(pod).any(asks_for_root),
        ..service(name, Platform::Kubernetes, named.place(&format!("{kind} {name}")), container)
    })
}
