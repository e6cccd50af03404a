//! The opening of the page: what the project is, and the diagrams of what surrounds it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use depgraph_core::FileId;
use depgraph_render::internal::{count, number, printable};

use crate::OptionalDiagram;
use crate::chart::{Figure, system};
use crate::checks::Context;
use crate::prose::{Prose, agree, code, language_name, list, names, percent, share};
use crate::structure::Structure;
use crate::survey::{Kind, Sign, System, commonest_first, is_product};

const SHOWN_HOTSPOTS: usize = 8;

#[derive(Debug)]
pub struct Overview {
    pub summary: Option<String>,
    pub files: usize,
    pub lines: usize,
    /// Whether the figures leave out cycles within a package.
    pub has_harmless_tangles: bool,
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
            has_harmless_tangles: structure.has_harmless_tangles(),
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
    let product: Vec<_> = structure.file_ids().filter(|&file| is_product(structure, file)).collect();
    for file in product.iter().map(|&file| structure.graph.file(file)) {
        *lines.entry(file.language).or_default() += file.lines as usize;
    }
    let total = lines.values().sum();
    let mut lines: Vec<_> = lines.into_iter().collect();
    lines.sort_by_key(|&(_, lines)| Reverse(lines));
    let languages =
        lines.iter().map(|&(language, lines)| format!("{} {}", language_name(language), percent(share(lines, total))));
    let built_with = survey.using(&[Kind::Framework, Kind::Library, Kind::Orm]).map(|used| used.name);
    let systems = |kinds: &[Kind]| {
        let systems = survey.systems.iter().filter(|system| kinds.contains(&system.kind));
        systems.map(described).collect::<Vec<_>>().join(", ")
    };
    let mut entities: Vec<_> = survey.entities.iter().enumerate().collect();
    entities.sort_by_cached_key(|(at, _)| {
        Reverse(survey.entities.iter().filter(|other| other.keys().any(|to| to == *at)).count())
    });
    let deployed = survey.deployment.dockerfiles.iter().map(|image| &image.place);
    let deployed = deployed.chain(survey.deployment.services.iter().map(|service| &service.place));
    let deployed: std::collections::BTreeSet<_> = deployed.map(|place| place.file.as_str()).collect();
    let facts = [
        ("Languages", list(languages)),
        ("Built with", list(built_with)),
        ("Entry points found", names(survey.programs.iter().map(|program| structure.path(program.file)))),
        (
            "HTTP API found",
            if survey.endpoints.is_empty() { String::new() } else { count(survey.endpoints.len(), "endpoint") },
        ),
        ("Data stores found", systems(Kind::STORES)),
        ("Services found", systems(&[Kind::Service, Kind::Mailer, Kind::Broker, Kind::Model])),
        ("Outside hosts found", names(survey.hosts.iter().copied())),
        ("Entities", names(entities.iter().map(|(_, entity)| entity.name.as_str()))),
        ("Container files", names(deployed)),
        ("Manifests", names(survey.documents.manifests.iter().copied())),
        ("Design documents", names(survey.documents.designs.iter().copied())),
        ("Scope", scope(structure, &product)),
        ("Limits", limits(context)),
    ];
    facts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(heading, text)| (heading, text.into())).collect()
}

/// What the facts are made from, so that none is taken for all that there is.
fn limits(context: &Context) -> String {
    let found = "These lists have what was found outside tests, examples and tools, and may lack more: libraries, \
                 stores and services are known from a table, and hosts from a literal URL in a request.";
    let endpoints = if context.survey.endpoints.is_empty() {
        ""
    } else {
        " An endpoint is one method with one path, in any format."
    };
    let entities = if context.survey.entities.is_empty() {
        ""
    } else {
        " Entities leave out classes that are abstract, are defined in a function, or lie among migrations."
    };
    let structure = context.structure;
    let bridged = match structure.bridged_calls.iter().filter(|&&(file, _)| is_product(structure, file)).count() {
        0 => String::new(),
        calls => format!(
            " Not drawn as requests: {} with the path of an endpoint, handed to a function of the project that is not \
             seen to use HTTP.",
            count(calls, "call"),
        ),
    };
    format!("{found}{endpoints}{bridged}{entities}{}{}", structure.link_note(), structure.framework_note())
}

/// Its name, and how it is known if no import shows it.
fn described(System { name, sign, .. }: &System) -> String {
    match sign {
        Sign::Configured(path) => format!("{name} (set in {})", code(path)),
        Sign::Deployed => format!("{name} (deployed)"),
        Sign::Imported(_) => (*name).to_owned(),
        Sign::Listed(path) => format!("{name} (driver in {})", code(path)),
        Sign::Behind(library) => format!("{name} (through {library})"),
    }
}

/// What the figures count, in the terms of `depgraph deps`.
fn scope(structure: &Structure, product: &[FileId]) -> String {
    let (graph, domains) = (structure.graph, structure.domains.nodes());
    let (files, placed) = (structure.files.nodes().len(), domains.iter().map(|node| node.files.len()).sum());
    let ungraded = domains.len() - structure.graded().count();
    let tests = graph
        .file_ids()
        .filter(|&file| {
            graph.file(file).test && !graph.file(file).is_resource() && structure.files.node_of(file).is_none()
        })
        .count();
    let aside = files - product.len();
    let unread = graph.skipped().iter().filter(|skip| !skip.reason.is_partial()).count();
    let parts = [
        (1, format!("{} in {}", count(placed, "file"), count(domains.len(), "domain"))),
        (ungraded, format!(" ({ungraded} ungraded)")),
        (1, format!(", from {}", origin(structure))),
        (files - placed, format!(", and {} in none ({})", number(files - placed), homeless(structure))),
        (tests, format!(". Left out: {}", count(tests, "test file"))),
        (unread, format!(". Not read: {}, listed at the end", count(unread, "path"))),
        (
            aside,
            format!(
                ". {} of tools, examples, bundles or vendored code {} in the figures, and not in the languages",
                count(aside, "file"),
                agree(aside, "counts", "count")
            ),
        ),
    ];
    parts.into_iter().filter(|&(applies, _)| applies > 0).map(|(_, text)| text).chain([".".to_owned()]).collect()
}

/// Where the domains come from. A rule such as `app/*` also takes large folders beside its own.
fn origin(structure: &Structure) -> String {
    let domains = structure.architecture.domains();
    let Some((base, _)) = domains.origin().split_once("/*") else { return code(domains.origin()) };
    let folders = structure.domains.nodes().iter().filter_map(|node| domains.of(node.files[0])?.paths.first());
    let beside =
        folders.filter(|folder| !Path::new(folder).starts_with(base)).map(|folder| code(&format!("{folder}/")));
    list(std::iter::once(code(&format!("{base}/*"))).chain(beside))
}

/// The top folders of the files that are in no domain, the fullest first.
fn homeless(structure: &Structure) -> String {
    let files = structure.file_ids().filter(|&file| structure.domains.node_of(file).is_none());
    names(commonest_first(files.filter_map(|file| structure.path(file).split_inclusive('/').next())))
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
        activity.commits > 2 && structure.dependents(file) > 1 && !structure.only_re_exports(file)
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
