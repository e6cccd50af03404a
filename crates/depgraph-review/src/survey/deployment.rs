//! Dockerfiles, and the services of Compose and Kubernetes files.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{Location, is_auxiliary};
use serde_json::Value;

use super::dockerfile::{Dockerfile, is_root};
use super::{Kind, file_name, has_extension, technology};
use crate::Subject;
use crate::finding::place;

const WORKLOADS: [&str; 3] = ["Deployment", "StatefulSet", "DaemonSet"];
/// These run containers too, and are not read.
const OTHER_WORKLOADS: [&str; 4] = ["Pod", "Job", "CronJob", "ReplicaSet"];
/// In a file's name, these say that it is not how the product is deployed.
const DEVELOPMENT_WORDS: [&str; 8] = ["override", "dev", "local", "test", "tests", "e2e", "playwright", "ci"];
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
    /// The images of a pod's other containers.
    pub sidecars: Vec<String>,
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
    /// Files that look like Compose or Kubernetes and are not plain YAML, such as Helm's templates.
    pub unreadable: Vec<String>,
    /// Whether some containers or settings are not in the lists above, so that nothing can be said of all.
    pub is_partial: bool,
}

impl Deployment {
    pub(super) fn find(subject: &Subject) -> Self {
        let mut found = Self::default();
        let mut paths: Vec<_> =
            subject.paths.iter().filter(|path| !is_auxiliary(path) && !path.starts_with('.')).collect();
        // `compose.yml` comes before `compose.prod.yml`, whose services only amend it.
        paths.sort_by_key(|path| path.len());
        for path in paths {
            let name = file_name(path).to_lowercase();
            if name.split(['.', '-', '_']).any(|word| DEVELOPMENT_WORDS.contains(&word)) {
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
        let kinds =
            || text.lines().filter_map(|line| line.strip_prefix("kind:")).map(|kind| kind.trim_matches([' ', '"']));
        self.is_partial |= kinds().any(|kind| OTHER_WORKLOADS.contains(&kind));
        if !is_compose && !WORKLOADS.iter().any(|kind| text.contains(&format!("kind: {kind}"))) {
            return;
        }
        let Ok(documents) = serde_saphyr::from_str_multiple::<Value, Vec<Value>>(text) else {
            return self.unreadable.push(path.to_owned());
        };
        let source = Source::new(path, text);
        for document in &documents {
            let services = document["services"].as_object().filter(|_| is_compose).into_iter().flatten();
            let mut found: Vec<_> = services.map(|(name, service)| compose_service(&source, name, service)).collect();
            if document["kind"].as_str().is_some_and(|kind| WORKLOADS.contains(&kind)) {
                found.push(workload(&source, document));
            }
            // One with no image amends another, and the two are not merged.
            self.is_partial |= found.iter().any(Option::is_none);
            self.services.extend(found.into_iter().flatten());
        }
    }
}

/// The lines of a YAML file, by their text and by their key.
struct Source<'a> {
    path: &'a str,
    lines: BTreeMap<&'a str, Vec<u32>>,
}

impl<'a> Source<'a> {
    fn new(path: &'a str, text: &'a str) -> Self {
        let mut lines: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (number, line) in (1..).zip(text.lines()) {
            let line = line.trim_end().trim_start_matches([' ', '-', '"', '\'']);
            for key in BTreeSet::from([line, line.split([':', '=']).next().unwrap_or(line)]) {
                lines.entry(key).or_default().push(number);
            }
        }
        Self { path, lines }
    }

    /// The first line from `start` on with one of these `spellings`, shown as `text`.
    fn find(&self, spellings: &[&str], start: u32, text: &str) -> Location {
        let first = |lines: &Vec<u32>| lines.get(lines.partition_point(|&line| line < start)).copied();
        place(self.path, spellings.iter().find_map(|key| first(self.lines.get(key)?)).unwrap_or(0), text)
    }

    /// A service with what both platforms write in the same way.
    fn service(&self, name: &str, platform: Platform, place: Location, container: &Value) -> Service {
        let image = container["image"].as_str().map(str::to_owned);
        let variables = variables(container.get("environment").unwrap_or(&container["env"]));
        let is_secret = |(key, value): &&(String, String)| {
            SECRET_ENDINGS.iter().any(|end| key.to_uppercase().ends_with(end))
                && !key.contains("EMPTY")
                && !value.is_empty()
                && !value.contains(['$', '{'])
        };
        let secret = |(key, _): &(String, String)| self.find(&[key, &format!("name: {key}")], place.line, key);
        let names_host = |(key, value): &&(String, String)| {
            value.contains(':') || ["HOST", "SERVER", "ADDR"].iter().any(|word| key.to_uppercase().contains(word))
        };
        let hosts = variables.iter().filter(names_host).filter_map(|(_, value)| {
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
            sidecars: Vec::new(),
            is_probed: is_probed(container),
            is_limited: is_limited(container),
            is_privileged: is_privileged(container),
            is_run_as_root: asks_for_root(container),
            replicas: None,
            secrets: variables.iter().filter(is_secret).map(secret).collect(),
            place,
        }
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
fn asks_for_root(container: &Value) -> bool {
    let may_be_root = |user: &Value| user == 0 || user.as_str().is_some_and(|user| is_root(user) || user.contains('$'));
    let names_user = |key: &str| ["USER", "UID"].iter().any(|word| key.to_uppercase().contains(word));
    let arguments = variables(&container["build"]["args"]);
    may_be_root(&container["user"])
        || may_be_root(&container["securityContext"]["runAsUser"])
        || arguments.iter().any(|(key, value)| value == "root" || (names_user(key) && is_root(value)))
}

/// From a map, a list of `KEY=value`, or a list of `name` and `value`.
fn variables(environment: &Value) -> Vec<(String, String)> {
    let text = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    };
    let listed = |item: &Value| match item.as_str() {
        Some(pair) => pair.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())),
        None => Some((text(&item["name"]), text(&item["value"]))),
    };
    let mapped = environment.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), text(value)));
    mapped.chain(environment.as_array().into_iter().flatten().filter_map(listed)).collect()
}

fn compose_service(source: &Source, name: &str, definition: &Value) -> Option<Service> {
    definition.get("image").or(definition.get("build"))?;
    let place = source.find(&[&format!("{name}:")], 0, name);
    let mut service = source.service(name, Platform::Compose, place, definition);
    let needs = &definition["depends_on"];
    service.mentions.extend(needs.as_object().into_iter().flatten().map(|(name, _)| name.clone()));
    service.mentions.extend(needs.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned));
    Some(Service { is_published: definition.get("ports").is_some(), ..service })
}

fn workload(source: &Source, document: &Value) -> Option<Service> {
    let kind = document["kind"].as_str().filter(|kind| WORKLOADS.contains(kind))?;
    let name = document["metadata"]["name"].as_str()?;
    let pod = &document["spec"]["template"]["spec"];
    let container = &pod["containers"][0];
    container.get("image")?;
    let place = source.find(&[&format!("name: {name}")], 0, &format!("{kind} {name}"));
    let replicas = document["spec"]["replicas"].as_u64();
    let listed = |key: &str| pod[key].as_array().into_iter().flatten();
    let all = || listed("containers").chain(listed("initContainers"));
    Some(Service {
        replicas,
        sidecars: all().skip(1).filter_map(|other| other["image"].as_str()).map(str::to_owned).collect(),
        is_limited: listed("containers").all(is_limited),
        is_privileged: all().any(is_privileged),
        is_run_as_root: asks_for_root(pod) || all().any(asks_for_root),
        ..source.service(name, Platform::Kubernetes, place, container)
    })
}
