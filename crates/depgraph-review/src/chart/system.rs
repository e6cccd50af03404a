//! The diagrams of what surrounds the code: its context, programs, entities, integrations and deployment.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use depgraph_core::{FileId, Origin};
use depgraph_render::internal::count;

use super::{Chart, Figure, MATCHED_BY_PATH, Style};
use crate::OptionalDiagram;
use crate::checks::Context;
use crate::prose::{code, list};
use crate::survey::{Kind, Platform, Program, Sign, Technology, commonest_first, file_name, is_product};

const MOST_OUTSIDE: usize = 10;
const MOST_HOSTS: usize = 3;
const MOST_PROGRAMS: usize = 8;
const MOST_BOXES: usize = 18;
const MOST_ARROWS: usize = 24;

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

/// " It shows the 3 `most` of 8 things.", unless it shows all.
fn showing(shown: usize, most: &str, all: usize, noun: &str) -> String {
    if shown < all { format!(" It shows the {shown} {most} of {}.", count(all, noun)) } else { String::new() }
}

pub fn context(context: &Context) -> Figure {
    let (structure, survey) = (context.structure, context.survey);
    let mut chart = Chart::sideways();
    let system = chart.node(context.subject.name, count(structure.files.nodes().len(), "source file"), Style::Focus);
    let server = survey.using(&[Kind::Framework]).next().map(|server| format!("served by {}", server.name));
    let endpoints = (!survey.endpoints.is_empty()).then(|| count(survey.endpoints.len(), "endpoint") + " found");
    if let Some(detail) = endpoints.or(server) {
        let clients = chart.node("HTTP clients", detail, Style::Outside);
        chart.arrow(clients, system, "call", Style::Http);
    }
    if let [first, rest @ ..] = &survey.programs[..] {
        let name = file_name(structure.path(first.file));
        let detail = if rest.is_empty() { name.to_owned() } else { count(rest.len() + 1, "entry point") + " found" };
        let users = chart.node("Users", detail, Style::Outside);
        chart.arrow(users, system, "run", Style::Plain);
    } else if chart.arrows.is_empty() {
        let users = chart.node("Other code", "", Style::Outside);
        chart.arrow(users, system, "imports", Style::Plain);
    }
    // Each kind of system has a box before any has two.
    let place_in_kind =
        |at: usize| survey.systems[..at].iter().filter(|other| other.kind == survey.systems[at].kind).count();
    let mut shown: Vec<_> = (0..survey.systems.len()).collect();
    shown.sort_by_key(|&at| place_in_kind(at));
    let rest = shown.split_off(shown.len().min(MOST_OUTSIDE));
    shown.sort_unstable();
    for outside in shown.into_iter().map(|at| &survey.systems[at]) {
        let label = match outside.sign {
            Sign::Configured(_) => "configured".to_owned(),
            Sign::Deployed => "deployed".to_owned(),
            Sign::Imported(files) => count(files, "file"),
            Sign::Listed(_) => "driver".to_owned(),
            Sign::Behind(library) => library.to_owned(),
        };
        let node = chart.outside(outside.name, outside.kind);
        chart.arrow(system, node, label, Style::Plain);
    }
    for host in survey.hosts.iter().take(MOST_HOSTS) {
        let node = chart.node(host, "outside host", Style::Outside);
        chart.arrow(system, node, "calls", Style::Http);
    }
    let imported = structure.graph.external().iter().filter(|import| {
        import.origin == Origin::Package && !import.evidence.test && is_product(structure, import.file)
    });
    // Imports give no total: one package may have several names, and a name may lie on a search path of the project.
    if let Some(commonest) = commonest_first(imported.map(|import| &import.name)).first() {
        let node = chart.node("Third-party code", format!("such as {commonest}"), Style::Outside);
        chart.arrow(system, node, "imports", Style::Plain);
    }
    let rest = rest.into_iter().map(|at| survey.systems[at].name.to_owned());
    let rest = list(rest.chain(survey.hosts.iter().skip(MOST_HOSTS).map(|host| code(host))));
    let also = if rest.is_empty() { rest } else { format!(" Also named: {rest}.") };
    let caption = "What starts the system, and the known outside systems that its imports, settings and deployment \
                   name. Some of those may be optional, and there may be others. A count is of the files that import or \
                   name a client.";
    chart.figure("System context", format!("{caption}{also}"))
}

/// The one of `programs` that `file` runs in. Others may import it too, for what it defines.
fn home_of(context: &Context, programs: &[&Program], file: FileId) -> Option<usize> {
    let owner = |file| context.structure.owner(file);
    let holders = || (0..programs.len()).filter(|&at| programs[at].reach.contains(&file));
    let only = |found: Vec<usize>| found.first().copied().filter(|_| found.len() == 1);
    only(holders().filter(|&at| owner(programs[at].file) == owner(file)).collect())
        .or_else(|| only(holders().filter(|&at| programs[at].serves).collect()))
}

fn applications(context: &Context) -> Option<Figure> {
    let (structure, all) = (context.structure, &context.survey.programs);
    let programs: Vec<_> = all.iter().filter(|program| program.reach.len() > 2).take(MOST_PROGRAMS).collect();
    let mut chart = Chart::sideways();
    for program in &programs {
        chart.node(
            structure.path(program.file),
            format!("{} with all that it imports", count(program.reach.len(), "file")),
            Style::Focus,
        );
    }
    let (mut calls, mut domains): (BTreeMap<_, usize>, _) = (BTreeMap::new(), BTreeMap::new());
    let requests = structure.graph.edges().iter().filter(|edge| is_product(structure, edge.from));
    for edge in requests.filter(|edge| is_product(structure, edge.to)) {
        let made = edge.evidence.iter().filter(|one| structure.is_request(edge.from, one) && !one.test).count();
        if made == 0 {
            continue;
        }
        // Where the program is not certain, the domain stands in for it.
        let ends = [edge.from, edge.to].map(|file| {
            let name = structure.owner(file);
            let stand_in = || *domains.entry(name).or_insert_with(|| chart.node(name, "domain", Style::Plain));
            home_of(context, &programs, file).unwrap_or_else(stand_in)
        });
        *calls.entry((ends[0], ends[1])).or_default() += made;
    }
    for ((from, to), calls) in calls {
        chart.arrow(from, to, count(calls, "call") + " found", Style::Http);
    }
    // Programs that reach the same systems share one box, which saves an arrow for each pair.
    let mut by_users: BTreeMap<Vec<usize>, Vec<&Technology>> = BTreeMap::new();
    let kinds = [Kind::OUTSIDE, &[Kind::Orm]].concat();
    for technology in context.survey.using(&kinds) {
        let reaches = |&at: &usize| technology.files().any(|file| programs[at].reach.contains(&file));
        by_users.entry((0..programs.len()).filter(reaches).collect()).or_default().push(technology);
    }
    by_users.remove(&Vec::new());
    let mut groups: Vec<_> = by_users.iter().collect();
    groups.sort_by_key(|(users, _)| Reverse(users.len()));
    let rest = groups.split_off(groups.len().min(MOST_OUTSIDE));
    let mut notes = String::new();
    for (users, systems) in groups {
        let node = chart.outside(systems[0].name, systems[0].kind);
        match systems[..] {
            [_] => {}
            [_, second] => chart.nodes[node].detail = format!("and {}", second.name),
            _ => {
                chart.nodes[node].detail = format!("and {}", count(systems.len() - 1, "other system"));
                let others = list(systems[1..].iter().map(|other| other.name));
                let _ = write!(notes, " With {} are {others}.", systems[0].name);
            }
        }
        for &user in users {
            chart.arrow(user, node, "", Style::Plain);
        }
    }
    if !rest.is_empty() {
        let rest = list(rest.iter().flat_map(|(_, systems)| systems.iter().map(|system| system.name)));
        let _ = write!(notes, " Fewer programs reach {rest}.");
    }
    let caption = "The entry points found, the calls to endpoints that were found, and the known outside systems whose \
                   clients their imports reach.";
    if chart.arrows.iter().any(|arrow| arrow.style == Style::Http) {
        notes.push_str(MATCHED_BY_PATH);
    } else {
        notes.push_str(
            " No call is drawn. One with a computed address, or that goes by way of the project's own transport, may exist.",
        );
    }
    let caption = format!("{caption}{}{notes}", showing(programs.len(), "largest", all.len(), "entry point"));
    (programs.len() > 1 && !chart.arrows.is_empty()).then(|| chart.figure("Applications", caption))
}

/// Draws those of `total` things with the most neighbours, and says what it leaves out. `add` adds the box for one.
fn busiest(
    total: usize,
    noun: &str,
    links: &[(usize, usize, Style)],
    mut add: impl FnMut(&mut Chart, usize) -> usize,
) -> (Chart, String) {
    let mut degree = vec![0; total];
    let neighbours: BTreeSet<_> = links.iter().map(|&(from, to, _)| (from.min(to), from.max(to))).collect();
    for (from, to) in neighbours {
        degree[from] += 1;
        degree[to] += 1;
    }
    let mut things: Vec<_> = (0..total).collect();
    things.sort_by_key(|&thing| Reverse(degree[thing]));
    things.truncate(MOST_BOXES);
    let among = |things: &[usize]| {
        links.iter().filter(|(from, to, _)| things.contains(from) && things.contains(to)).copied().collect::<Vec<_>>()
    };
    // Between the boxes that are drawn, no arrow is missing.
    while among(&things).len() > MOST_ARROWS {
        things.pop();
    }
    let mut chart = Chart::sideways();
    let boxes: BTreeMap<_, _> = things.iter().map(|&thing| (thing, add(&mut chart, thing))).collect();
    for (from, to, style) in among(&things) {
        chart.arrow(boxes[&from], boxes[&to], "", style);
    }
    (chart, showing(things.len(), "best connected", total, noun))
}

fn entities(context: &Context) -> Option<Figure> {
    let entities = &context.survey.entities;
    let mut links = BTreeSet::new();
    for (from, entity) in entities.iter().enumerate() {
        for relation in &entity.relations {
            // Both ends may declare one table of pairs.
            if !relation.is_many_to_many {
                links.insert((from, relation.to, Style::Plain));
            } else if !links.contains(&(relation.to, from, Style::Pairs)) {
                links.insert((from, relation.to, Style::Pairs));
            }
        }
    }
    let links = Vec::from_iter(links);
    let (chart, left_out) = busiest(entities.len(), "entity", &links, |chart, at| {
        let path = &entities[at].place.file;
        let folder = path.rsplit('/').nth(1).unwrap_or(path);
        chart.node(&entities[at].name, folder, Style::Plain)
    });
    let caption = "Stored entities, each with its folder. An arrow leads to another whose key it declares.";
    let has_pairs = chart.arrows.iter().any(|arrow| arrow.style == Style::Pairs);
    let caption = format!("{caption}{}{left_out}", if has_pairs { " A dashed one is many to many." } else { "" });
    (!links.is_empty()).then(|| chart.figure("Data entities", caption))
}

fn integrations(context: &Context) -> Option<Figure> {
    let systems: Vec<_> = context.survey.using(Kind::OUTSIDE).collect();
    let (mut chart, mut domains) = (Chart::sideways(), BTreeMap::new());
    let mut rest = Vec::new();
    for technology in &systems {
        let mut users: BTreeMap<_, usize> = BTreeMap::new();
        technology.files().for_each(|file| *users.entry(context.structure.owner(file)).or_default() += 1);
        if chart.arrows.len() + users.len() > MOST_ARROWS || chart.nodes.len() >= MOST_BOXES {
            rest.push(technology.name);
            continue;
        }
        let system = chart.outside(technology.name, technology.kind);
        for (name, files) in users {
            let domain = *domains.entry(name).or_insert_with(|| chart.node(name, "", Style::Plain));
            chart.arrow(domain, system, files.to_string(), Style::Plain);
        }
    }
    let caption =
        "Which domain or folder imports or names the client of which known outside system, and in how many files.";
    let caption =
        if rest.is_empty() { caption.to_owned() } else { format!("{caption} There is no room for {}.", list(rest)) };
    // With one domain, this would repeat the system context.
    (domains.len() > 1).then(|| chart.figure("Integrations", caption))
}

fn deployment(context: &Context) -> Option<Figure> {
    let deployment = &context.survey.deployment;
    let links: Vec<_> = deployment.links().into_iter().map(|(from, to)| (from, to, Style::Plain)).collect();
    let (chart, left_out) = busiest(deployment.services.len(), "service", &links, |chart, at| {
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
    let caption = format!("{caption}{left_out}");
    (chart.nodes.len() > 1).then(|| chart.figure("Deployment", caption))
}
