//! The diagrams of what surrounds the code: its context, programs, entities, integrations and deployment.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{EdgeKind, Origin};
use depgraph_render::internal::count;

use super::{Chart, Figure, Style};
use crate::OptionalDiagram;
use crate::checks::Context;
use crate::prose::list;
use crate::survey::{Kind, Platform, Technology, file_name};

const MOST_OUTSIDE: usize = 8;
const MOST_HOSTS: usize = 3;
const MOST_PROGRAMS: usize = 8;
const MOST_BOXES: usize = 18;
const MOST_ARROWS: usize = 26;

pub fn optional(context: &Context, diagram: OptionalDiagram) -> Option<Figure> {
    match diagram {
        OptionalDiagram::Applications => applications(context),
        OptionalDiagram::Entities => entities(context),
        OptionalDiagram::Integrations => integrations(context),
        OptionalDiagram::Deployment => deployment(context),
        OptionalDiagram::Sequence => super::sequence::figure(context.structure),
    }
}

impl Chart {
    fn outside(&mut self, name: &str, kind: Kind) -> usize {
        let is_store = Kind::STORES.contains(&kind) || kind == Kind::Orm;
        self.node(name, kind.noun(), if is_store { Style::Store } else { Style::Outside })
    }
}

/// " It shows `shown` of `all` things.", unless it shows all.
fn showing(shown: usize, all: usize, noun: &str) -> String {
    if shown < all { format!(" It shows {shown} of {}.", count(all, noun)) } else { String::new() }
}

pub fn context(context: &Context) -> Figure {
    let (structure, survey) = (context.structure, context.survey);
    let mut chart = Chart::sideways();
    let system = chart.node(context.subject.name, count(structure.files.nodes().len(), "source file"), Style::Focus);
    let server = survey.using(&[Kind::Framework]).next().map(|server| format!("served by {}", server.name));
    let endpoints = (!survey.endpoints.is_empty()).then(|| count(survey.endpoints.len(), "endpoint"));
    if let Some(detail) = endpoints.or(server) {
        let clients = chart.node("HTTP clients", detail, Style::Outside);
        chart.arrow(clients, system, "call", Style::Http);
    }
    if let [first, rest @ ..] = &survey.programs[..] {
        let name = file_name(structure.path(first.file));
        let detail = if rest.is_empty() { name.to_owned() } else { count(rest.len() + 1, "entry point") };
        let users = chart.node("Users", detail, Style::Outside);
        chart.arrow(users, system, "run", Style::Plain);
    } else if chart.arrows.is_empty() {
        let users = chart.node("Other code", "no entry point was found", Style::Outside);
        chart.arrow(users, system, "imports", Style::Plain);
    }
    let outside: Vec<_> = survey.using(Kind::OUTSIDE).collect();
    for technology in outside.iter().take(MOST_OUTSIDE) {
        let node = chart.outside(technology.name, technology.kind);
        chart.arrow(system, node, count(technology.uses.len(), "file"), Style::Plain);
    }
    for (name, kind) in survey.only_deployed() {
        let node = chart.outside(name, kind);
        chart.arrow(system, node, "deployed with", Style::Plain);
    }
    for host in survey.hosts.iter().take(MOST_HOSTS) {
        let node = chart.node(host, "outside host", Style::Outside);
        chart.arrow(system, node, "calls", Style::Http);
    }
    let imported = structure.graph.external().iter().filter(|import| {
        import.origin == Origin::Package && !import.evidence.test && structure.files.node_of(import.file).is_some()
    });
    let packages = imported.map(|import| &import.name).collect::<BTreeSet<_>>().len();
    if packages > 0 {
        let node = chart.node("Third-party code", count(packages, "package"), Style::Outside);
        chart.arrow(system, node, "imports", Style::Plain);
    }
    let rest = outside.get(MOST_OUTSIDE..).filter(|rest| !rest.is_empty());
    let rest = rest.map(|rest| format!(" Also used: {}.", list(rest.iter().map(|technology| technology.name))));
    let caption = "What starts the system, and the outside systems that its code and deployment name.";
    chart.figure("System context", format!("{caption}{}", rest.unwrap_or_default()))
}

fn applications(context: &Context) -> Option<Figure> {
    let (structure, all) = (context.structure, &context.survey.programs);
    let programs: Vec<_> = all.iter().filter(|program| program.reach.len() > 2).take(MOST_PROGRAMS).collect();
    let mut chart = Chart::sideways();
    for program in &programs {
        chart.node(structure.path(program.file), format!("runs {}", count(program.reach.len(), "file")), Style::Focus);
    }
    let mut calls: BTreeMap<_, usize> = BTreeMap::new();
    for edge in structure.graph.edges().iter().filter(|edge| edge.kind == EdgeKind::Http) {
        // Of the programs that hold a file, the smallest is the most specific.
        let holder = |file| programs.iter().rposition(|program| program.reach.contains(&file));
        if let Some(ends) = holder(edge.from).zip(holder(edge.to)).filter(|(from, to)| from != to) {
            *calls.entry(ends).or_default() += edge.evidence.len();
        }
    }
    for ((from, to), calls) in calls {
        chart.arrow(from, to, count(calls, "HTTP call"), Style::Http);
    }
    // Programs that reach the same systems share one box, which saves an arrow for each pair.
    let mut by_users: BTreeMap<Vec<usize>, Vec<&Technology>> = BTreeMap::new();
    let kinds = [Kind::OUTSIDE, &[Kind::Orm]].concat();
    for technology in context.survey.using(&kinds) {
        let reaches = |&at: &usize| technology.files().any(|file| programs[at].reach.contains(&file));
        by_users.entry((0..programs.len()).filter(reaches).collect()).or_default().push(technology);
    }
    for (users, systems) in by_users.iter().filter(|(users, _)| !users.is_empty()).take(MOST_OUTSIDE) {
        let node = chart.outside(systems[0].name, systems[0].kind);
        match systems[..] {
            [_] => {}
            [_, second] => chart.nodes[node].detail = format!("and {}", second.name),
            _ => chart.nodes[node].detail = format!("and {}", count(systems.len() - 1, "other system")),
        }
        for &user in users {
            chart.arrow(user, node, "", Style::Plain);
        }
    }
    let caption = "Each entry point, the others that it calls, and the outside systems that its imports reach.";
    let caption = format!("{caption}{}", showing(programs.len(), all.len(), "entry point"));
    (programs.len() > 1 && !chart.arrows.is_empty()).then(|| chart.figure("Applications", caption))
}

/// Draws the best connected of `total` things. `add` adds the box for one.
fn busiest(total: usize, links: &[(usize, usize)], mut add: impl FnMut(&mut Chart, usize) -> usize) -> Chart {
    let mut degree = vec![0; total];
    for &(from, to) in links {
        degree[from] += 1;
        degree[to] += 1;
    }
    let mut links = links.to_vec();
    links.sort_by_key(|&(from, to)| Reverse((degree[from].min(degree[to]), degree[from].max(degree[to]))));
    let (mut chart, mut boxes) = (Chart::sideways(), BTreeMap::new());
    for (from, to) in links {
        let new = [from, to].iter().filter(|end| !boxes.contains_key(*end)).count();
        if boxes.len() + new <= MOST_BOXES && chart.arrows.len() < MOST_ARROWS {
            let [from, to] = [from, to].map(|end| *boxes.entry(end).or_insert_with(|| add(&mut chart, end)));
            chart.arrow(from, to, "", Style::Plain);
        }
    }
    let room = MOST_OUTSIDE.saturating_sub(boxes.len());
    for alone in (0..total).filter(|&thing| degree[thing] == 0).take(room) {
        add(&mut chart, alone);
    }
    chart
}

fn entities(context: &Context) -> Option<Figure> {
    let entities = &context.survey.entities;
    let related = entities.iter().enumerate().flat_map(|(from, one)| one.relations.iter().map(move |&to| (from, to)));
    let links: Vec<_> = related.collect();
    let chart = busiest(entities.len(), &links, |chart, at| {
        let path = &entities[at].place.file;
        let folder = path.rsplit('/').nth(1).unwrap_or(path);
        chart.node(&entities[at].name, folder, Style::Plain)
    });
    let caption = "Stored entities, each with its folder. An arrow leads to an entity whose key it holds.";
    let caption = format!("{caption}{}", showing(chart.nodes.len(), entities.len(), "entity"));
    (!links.is_empty()).then(|| chart.figure("Data entities", caption))
}

fn integrations(context: &Context) -> Option<Figure> {
    let systems: Vec<_> = context.survey.using(Kind::OUTSIDE).collect();
    let (mut chart, mut domains) = (Chart::sideways(), BTreeMap::new());
    let mut shown = 0;
    for technology in &systems {
        let mut users: BTreeMap<_, usize> = BTreeMap::new();
        technology.files().for_each(|file| *users.entry(context.structure.owner(file)).or_default() += 1);
        if chart.arrows.len() + users.len() > MOST_ARROWS || chart.nodes.len() >= MOST_BOXES {
            continue;
        }
        let system = chart.outside(technology.name, technology.kind);
        for (name, files) in users {
            let domain = *domains.entry(name).or_insert_with(|| chart.node(name, "", Style::Plain));
            chart.arrow(domain, system, files.to_string(), Style::Plain);
        }
        shown += 1;
    }
    let caption = "Which domain imports the client of which outside system, and in how many files.";
    let caption = format!("{caption}{}", showing(shown, systems.len(), "system"));
    // With one domain, this would repeat the system context.
    (domains.len() > 1).then(|| chart.figure("Integrations", caption))
}

fn deployment(context: &Context) -> Option<Figure> {
    let deployment = &context.survey.deployment;
    let chart = busiest(deployment.services.len(), &deployment.links(), |chart, at| {
        let service = &deployment.services[at];
        let style = match service.kind {
            Some(_) => Style::Store,
            None if service.is_published => Style::Focus,
            None => Style::Plain,
        };
        let detail = match (service.platform, service.replicas, &service.image) {
            (Platform::Kubernetes, Some(replicas), _) => format!("Kubernetes, {}", count(replicas as usize, "replica")),
            (Platform::Kubernetes, None, _) => "Kubernetes".to_owned(),
            (_, _, Some(image)) => file_name(image).to_owned(),
            (_, _, None) => "built here".to_owned(),
        };
        chart.node(&service.name, detail, style)
    });
    let caption = "Services, and those that each waits for or names in its environment. Blue ones publish a port.";
    let caption = format!("{caption}{}", showing(chart.nodes.len(), deployment.services.len(), "service"));
    (chart.nodes.len() > 1).then(|| chart.figure("Deployment", caption))
}
