//! The overview of a project: its domains, their coupling, its cycles and its health.

mod domain;
mod wire;

use std::cmp::Reverse;
use std::io::{self, Write};

use depgraph_core::{Architecture, Grade, Health, Level, NodeId, Projection, Role};

pub use self::domain::domain;
pub(super) use self::wire::{domain_schema, schema};
use super::cycles::{self, COARSE_TO_FINE, harmful};
use crate::diagram::DEFAULT_MAX_NODES;
use crate::{Diagram, Document, Format, Options, Table, Text, Tone, count, number, printable, shell_word};

const SHOWN_DOMAINS: usize = 16;
const SHOWN_NAMES: usize = 6;
const SHOWN_CUTS: usize = 3;

/// Writes the overview as text, Markdown, JSON, Mermaid, DOT or a list of the domains.
pub fn deps(architecture: &Architecture, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let domains = architecture.projection(Level::Domain);
    match options.format {
        Format::Json => wire::write_overview(architecture, out),
        Format::Mermaid | Format::Dot => Diagram::of(domains).trimmed(DEFAULT_MAX_NODES).write(options.format, out),
        Format::List => domains.nodes().iter().try_for_each(|node| writeln!(out, "{}", printable(node.name))),
        _ => document(architecture, options).write(options, out),
    }
}

fn document(architecture: &Architecture, options: &Options) -> Document {
    if architecture.projection(Level::File).nodes().is_empty() {
        let mut document = Document::new("Nothing to judge: every source file is a test.");
        document.next("depgraph deps --include-tests", "counts them.");
        document.not_understood(architecture.graph(), &[], options);
        return document;
    }
    let domains = architecture.projection(Level::Domain);
    let tone = match architecture.health() {
        Health::Good => Tone::Good,
        Health::Poor => Tone::Bad,
        _ => Tone::Warn,
    };
    let health = Text::from("Health: ").toned(tone, architecture.health().as_str());
    let mut document = Document::new(health.plain(format!(". {}", reason(architecture))));
    document.line(size(architecture));
    if options.format == Format::Markdown {
        document.diagram(Diagram::of(domains).trimmed(DEFAULT_MAX_NODES));
    }

    let mut graded: Vec<_> = domains.node_ids().filter(|&node| domains.node(node).graded).collect();
    graded.sort_by_cached_key(|&node| Reverse((domains.coupling(node).ce, domains.coupling(node).ca)));
    if !graded.is_empty() {
        // A line that says "and 1 more" saves nothing.
        let limit = options.limit(if graded.len() <= SHOWN_DOMAINS + 2 { graded.len() } else { SHOWN_DOMAINS });
        document.table(table(domains, &graded[..graded.len().min(limit)])).more(0, graded.len(), limit);
        document.item(0, Text::new().dim("Ca: domains that depend on it. Ce: domains that it depends on."));
    }
    stand_outs(&mut document, architecture, options);

    if let Some(worst) = COARSE_TO_FINE.iter().find_map(|&level| harmful(architecture, level).first()) {
        document.heading("Cycles");
        for tangles in COARSE_TO_FINE.map(|level| harmful(architecture, level)) {
            let Some(first) = tangles.first() else { continue };
            let lead = if tangles.len() == 1 {
                "1 tangle of".into()
            } else {
                format!("{} tangles; the worst has", number(tangles.len()))
            };
            document.item(0, cycles::severity(first).plain(format!(" {lead} {}", cycles::extent(first))));
        }
        let projection = architecture.projection(worst.level);
        let cut = projection.cut(worst);
        let freed = count(worst.members.len(), worst.level.as_str());
        document.heading(cycles::cut_summary(&cut).plain(format!(" to untangle the {freed}")));
        cycles::list_cut(&mut document, 0, projection, (worst, &cut), options.limit(SHOWN_CUTS), options);
        document.next("depgraph cycles", "shows every tangle and its cut.");
    } else if let [first, _, ..] = graded[..] {
        document.next(format!("depgraph deps {}", shell_word(domains.name(first))), "shows its ins and outs.");
    } else {
        document.next("depgraph graph", "shows what each file depends on.");
    }
    document.not_understood(architecture.graph(), &[], options);
    document
}

/// Why the health is what it is.
fn reason(architecture: &Architecture) -> String {
    let worst = |level| harmful(architecture, level).first();
    let at_load = |level| worst(level)?.load_cores.first().map(|core| (level, core.len()));
    let in_cycle =
        |(level, size): (Level, usize)| format!("{} depend on each other at load time.", count(size, level.as_str()));
    let domains = architecture.projection(Level::Domain);
    let tangled = domains
        .node_ids()
        .filter(|&node| domains.node(node).graded && domains.coupling(node).grade() == Grade::Tangled);
    let harmless = COARSE_TO_FINE.into_iter().any(|level| worst(level).is_some());
    match (
        at_load(Level::Domain),
        worst(Level::Domain),
        at_load(Level::Module).or(at_load(Level::File)),
        tangled.count(),
    ) {
        (Some(core), ..) => in_cycle(core),
        (_, Some(tangle), ..) => format!("There is a cycle between {}.", cycles::extent(tangle)),
        (_, _, Some(core), _) => format!("No cycle between domains, but {}", in_cycle(core)),
        (.., 0) if harmless => "No cycle between domains, and none at load time.".into(),
        (.., 0) => "No cycles.".into(),
        (.., tangled) => format!("No cycle between domains, but {} graded Tangled.", count(tangled, "domain")),
    }
}

/// How many files count, and how they were grouped.
fn size(architecture: &Architecture) -> String {
    let (domains, files) = (architecture.projection(Level::Domain), architecture.projection(Level::File).nodes().len());
    let graded = domains.nodes().iter().filter(|node| node.graded).count();
    let inside: usize = domains.nodes().iter().map(|node| node.files.len()).sum();
    let tests = architecture.graph().files().len() - files;
    let ungraded = match domains.nodes().len() - graded {
        0 => String::new(),
        groups => format!(" and {}", count(groups, "ungraded group")),
    };
    let mut sentences = vec![format!(
        "{} in {}{ungraded}, from {}.",
        count(inside, "file"),
        count(graded, "domain"),
        architecture.domains().origin()
    )];
    if architecture.domains().layers_stand_in() {
        sentences.push("There are only layers, so they stand in for domains.".into());
    }
    let left_out = [
        (tests, count(tests, "test file")),
        (files - inside, format!("{} in no domain", count(files - inside, "file"))),
    ];
    let left_out: Vec<_> = left_out.into_iter().filter(|(files, _)| *files > 0).map(|(_, words)| words).collect();
    if !left_out.is_empty() {
        sentences.push(format!("Left out: {}.", left_out.join(", ")));
    }
    sentences.join(" ")
}

fn table(domains: &Projection, rows: &[NodeId]) -> Table {
    let mut table = Table::new(["Domain", "Files", "Ca", "Ce", "Instability", "Grade"]).numeric(1..5);
    for &node in rows {
        let coupling = domains.coupling(node);
        table.row([
            Text::new().code(domains.name(node)),
            domains.node(node).files.len().into(),
            (coupling.ca as usize).into(),
            (coupling.ce as usize).into(),
            format!("{:.2}", coupling.instability()).into(),
            grade(coupling.grade()),
        ]);
    }
    table
}

fn grade(grade: Grade) -> Text {
    let (initial, rest) = grade.as_str().split_at(1);
    let tone = match grade {
        Grade::Tangled => Tone::Bad,
        Grade::Tight => Tone::Warn,
        _ => Tone::Plain,
    };
    Text::new().toned(tone, initial.to_uppercase() + rest)
}

fn role(architecture: &Architecture, node: NodeId) -> Role {
    let first_file = architecture.projection(Level::Domain).node(node).files[0];
    architecture.domains().of(first_file).map_or(Role::Domain, |domain| domain.role)
}

fn stand_outs(document: &mut Document, architecture: &Architecture, options: &Options) {
    let domains = architecture.projection(Level::Domain);
    let with_role = |wanted| domains.node_ids().filter(|&node| role(architecture, node) == wanted).collect::<Vec<_>>();
    let lists = [
        ("Hotspots", " (many depend on them, and they on many)", domains.hotspots()),
        ("Isolated", "", if domains.nodes().len() > 1 { domains.isolated() } else { Vec::new() }),
        ("Layers", " (not graded)", with_role(Role::Layer)),
        ("Loose files", " (beside the domains, not graded)", with_role(Role::Loose)),
    ];
    for (index, (title, remark, nodes)) in lists.into_iter().filter(|(_, _, nodes)| !nodes.is_empty()).enumerate() {
        let names = nodes.iter().map(|&node| domains.name(node));
        let text = Text::new().strong(title).plain(": ").names(names, ", ", options.limit(SHOWN_NAMES)).dim(remark);
        if index == 0 {
            document.paragraph(text)
        } else {
            document.line(text)
        };
    }
}
