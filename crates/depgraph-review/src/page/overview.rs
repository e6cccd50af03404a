//! The opening of the page: what the project is, and the diagrams of what surrounds it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use depgraph_render::internal::{count, number, printable};

use crate::OptionalDiagram;
use crate::chart::{Figure, system};
use crate::checks::Context;
use crate::prose::{Prose, code, list, names, percent, share};
use crate::survey::Kind;

const SHOWN_HOTSPOTS: usize = 8;

#[derive(Debug)]
pub struct Overview {
    pub summary: Option<String>,
    pub files: usize,
    pub lines: usize,
    /// Each with its heading. None is empty.
    pub facts: Vec<(&'static str, Prose)>,
    pub context: Figure,
    pub figures: Vec<Figure>,
    /// In layer order.
    pub domains: Vec<DomainRow>,
    pub hotspots: Vec<Hotspot>,
}

#[derive(Debug)]
pub struct DomainRow {
    pub name: String,
    pub files: String,
    pub lines: String,
    /// Its lines against those of the largest, in percent.
    pub size: usize,
    pub ca: u32,
    pub ce: u32,
    pub instability: String,
    pub grade: &'static str,
    pub is_tangled: bool,
}

#[derive(Debug)]
pub struct Hotspot {
    pub path: String,
    pub commits: usize,
    pub dependents: usize,
    /// Commits times dependents against the highest, in percent.
    pub heat: usize,
}

impl Overview {
    pub fn new(context: &Context) -> Self {
        let structure = context.structure;
        let wanted = OptionalDiagram::ALL.iter().filter(|diagram| context.subject.diagrams.contains(diagram));
        Self {
            summary: context.survey.documents.summary.clone(),
            files: structure.files.nodes().len(),
            lines: structure.lines(structure.file_ids()),
            facts: facts(context),
            context: system::context(context),
            figures: wanted.filter_map(|&diagram| system::optional(context, diagram)).collect(),
            domains: domains(context),
            hotspots: hotspots(context),
        }
    }
}

fn facts(context: &Context) -> Vec<(&'static str, Prose)> {
    let (structure, survey) = (context.structure, context.survey);
    let mut lines: BTreeMap<_, usize> = BTreeMap::new();
    for file in structure.file_ids().map(|file| structure.graph.file(file)) {
        *lines.entry(file.language).or_default() += file.lines as usize;
    }
    let total = lines.values().sum();
    let mut lines: Vec<_> = lines.into_iter().collect();
    lines.sort_by_key(|&(_, lines)| Reverse(lines));
    let languages = lines.iter().map(|&(language, lines)| {
        let name = format!("{language:?}").replace("Cpp", "C++").replace("Sharp", "#").replace("Php", "PHP");
        format!("{name} {}", percent(share(lines, total)))
    });
    let using = |kinds: &[Kind]| {
        let deployed = survey.only_deployed().into_iter().filter(|(_, kind)| kinds.contains(kind));
        let imported = survey.using(kinds).map(|used| used.name);
        imported.chain(deployed.map(|(name, _)| name)).collect::<Vec<_>>().join(", ")
    };
    let tests = structure.graph.files().iter().filter(|file| file.test).count();
    let left_out = structure.graph.files().len() > structure.files.nodes().len();
    let origin = code(structure.architecture.domains().origin());
    let scope = if left_out { format!("; {} left out", count(tests, "test file")) } else { String::new() };
    let deployed = survey.deployment.dockerfiles.iter().map(|image| &image.place);
    let deployed = deployed.chain(survey.deployment.services.iter().map(|service| &service.place));
    let deployed: std::collections::BTreeSet<_> = deployed.map(|place| place.file.as_str()).collect();
    let facts = [
        ("Languages", list(languages)),
        ("Built with", using(&[Kind::Framework, Kind::Library, Kind::Orm])),
        ("Entry points", names(survey.programs.iter().map(|program| structure.path(program.file)))),
        (
            "HTTP API found",
            if survey.endpoints.is_empty() { String::new() } else { count(survey.endpoints.len(), "endpoint") },
        ),
        ("Data stores", using(Kind::STORES)),
        ("Outside services", using(&[Kind::Service, Kind::Broker, Kind::Model])),
        ("Hosts called", names(survey.hosts.iter().copied())),
        ("Entities", names(survey.entities.iter().map(|entity| entity.name.as_str()))),
        ("Deployment", names(deployed)),
        ("Manifests", names(survey.documents.manifests.iter().copied())),
        ("Design documents", names(survey.documents.designs.iter().copied())),
        ("Scope", format!("Domains from {origin}{scope}")),
    ];
    facts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(heading, text)| (heading, text.into())).collect()
}

fn domains(context: &Context) -> Vec<DomainRow> {
    let (structure, view) = (context.structure, context.structure.domains);
    let lines = |node| structure.lines(view.node(node).files.iter().copied());
    let largest = view.node_ids().map(lines).max().unwrap_or(0).max(1);
    let mut nodes: Vec<_> = view.node_ids().collect();
    nodes.sort_by_key(|node| structure.layering.position[node.index()]);
    let row = |node| {
        let (coupling, files) = (view.coupling(node), &view.node(node).files);
        let role = structure.architecture.domains().of(files[0]).map(|domain| domain.role);
        let ungraded = if role == Some(depgraph_core::Role::Layer) { "a layer" } else { "ungraded" };
        DomainRow {
            name: printable(view.name(node)).into_owned(),
            files: number(files.len()),
            lines: number(lines(node)),
            size: lines(node) * 100 / largest,
            ca: coupling.ca,
            ce: coupling.ce,
            instability: format!("{:.2}", coupling.instability()),
            grade: if view.node(node).graded { coupling.grade().as_str() } else { ungraded },
            is_tangled: structure.layering.tangle[node.index()].is_some(),
        }
    };
    nodes.into_iter().map(row).collect()
}

fn hotspots(context: &Context) -> Vec<Hotspot> {
    let structure = context.structure;
    let changed = context.survey.activity.iter().filter(|&&(file, activity)| {
        activity.commits > 2 && structure.dependents(file) > 1 && !structure.graph.file(file).barrel
    });
    let hotspot = |&(file, activity): &(_, crate::Activity)| {
        let (commits, dependents) = (activity.commits, structure.dependents(file));
        Hotspot { path: printable(structure.path(file)).into_owned(), commits, dependents, heat: commits * dependents }
    };
    let mut hotspots: Vec<_> = changed.map(hotspot).collect();
    hotspots.sort_by_key(|hotspot| Reverse(hotspot.heat));
    hotspots.truncate(SHOWN_HOTSPOTS);
    let hottest = hotspots.first().map_or(1, |hotspot| hotspot.heat);
    for hotspot in &mut hotspots {
        hotspot.heat = hotspot.heat * 100 / hottest;
    }
    hotspots
}
