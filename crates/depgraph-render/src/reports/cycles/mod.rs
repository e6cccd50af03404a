//! Every tangle, and the fewest imports to cut.

mod wire;

use std::collections::BTreeMap;
use std::io::{self, Write};

use depgraph_core::{Architecture, Cut, EdgeKind, FileId, Level, Link, MovePlan, Projection, Tangle, TangleSeverity};

pub(super) use self::wire::{WireTangle, schema};
use super::{links, move_command};
use crate::diagram::DEFAULT_MAX_NODES;
use crate::{Diagram, Document, Format, NodeState, Options, Text, Tone, count, number, printable};

const SHOWN_CORES: usize = 3;
const SHOWN_MOVES: usize = 3;
pub(super) const COARSE_TO_FINE: [Level; 3] = [Level::Domain, Level::Module, Level::File];

/// Writes the tangles at `level`, or at every level, as text, Markdown, JSON, Mermaid, DOT or a list of members.
///
/// Without a level, a diagram shows the coarsest that has a tangle, and a list has the files. If the graph has
/// symbols, a tangle of files comes with the moves that would free them.
pub fn cycles(
    architecture: &Architecture,
    level: Option<Level>,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    let levels = level.as_ref().map_or(&COARSE_TO_FINE[..], std::slice::from_ref);
    match options.format {
        Format::Json => wire::write(architecture, levels, out),
        Format::Mermaid | Format::Dot => diagram(architecture, levels).write(options.format, out),
        Format::List => {
            let level = level.unwrap_or(Level::File);
            let mut members = harmful(architecture, level).iter().flat_map(|tangle| &tangle.members);
            members.try_for_each(|&node| writeln!(out, "{}", printable(architecture.projection(level).name(node))))
        }
        _ => document(architecture, levels, options).write(options, out),
    }
}

/// The tangles at `level` that are more than a note.
pub(super) fn harmful<'a>(architecture: &'a Architecture, level: Level) -> &'a [Tangle] {
    let tangles = architecture.tangles(level);
    &tangles[..tangles.partition_point(|tangle| !tangle.one_unit)]
}

fn diagram(architecture: &Architecture, levels: &[Level]) -> Diagram {
    let mut diagram = Diagram::new();
    let Some(&level) = levels.iter().find(|&&level| !harmful(architecture, level).is_empty()) else {
        diagram.note("No cycles");
        return diagram;
    };
    let projection = architecture.projection(level);
    for tangle in harmful(architecture, level) {
        let state = if tangle.when == EdgeKind::Load { NodeState::Bad } else { NodeState::Warn };
        let boxes: Vec<_> = tangle.members.iter().map(|&node| diagram.node(projection.name(node), state)).collect();
        let box_of = |node| boxes[tangle.members.partition_point(|&member| member < node)];
        let cut = projection.cut(tangle).links;
        for link in projection.links_within(tangle) {
            let is_cut = cut.binary_search_by_key(&(link.from, link.to), |link| (link.from, link.to)).is_ok();
            diagram.arrow(box_of(link.from), box_of(link.to), link.weight, is_cut);
        }
    }
    diagram.note(format!("Tangles between {}s. Cut the dotted edges", level.as_str()));
    diagram.trimmed(DEFAULT_MAX_NODES)
}

/// How much of one level fits on the screen.
struct Room {
    in_full: usize,
    in_brief: usize,
    cut_links: usize,
}

fn document(architecture: &Architecture, levels: &[Level], options: &Options) -> Document {
    let total: usize = levels.iter().map(|&level| harmful(architecture, level).len()).sum();
    let room = match (levels.len(), total) {
        _ if options.verbose => Room { in_full: usize::MAX, in_brief: usize::MAX, cut_links: usize::MAX },
        (1, 1) => Room { in_full: 1, in_brief: 1, cut_links: 30 },
        (1, _) => Room { in_full: 3, in_brief: 10, cut_links: 8 },
        (_, ..=4) => Room { in_full: 4, in_brief: 4, cut_links: 5 },
        _ => Room { in_full: 1, in_brief: 3, cut_links: 4 },
    };
    let mut document = Document::new(verdict(architecture, levels, total));
    if options.format == Format::Markdown && total > 0 {
        document.diagram(diagram(architecture, levels));
    }
    for &level in levels {
        let (projection, tangles) = (architecture.projection(level), harmful(architecture, level));
        for tangle in tangles.iter().take(room.in_full) {
            in_full(&mut document, projection, tangle, room.cut_links, options);
        }
        if tangles.len() > room.in_full {
            let rest = count(tangles.len() - room.in_full, "more tangle");
            document.heading(severity(&tangles[0]).plain(format!(" {rest} between {}s", level.as_str())));
            for tangle in &tangles[room.in_full..tangles.len().min(room.in_brief)] {
                document.item(0, in_brief(projection, tangle));
            }
            document.more(0, tangles.len(), room.in_brief);
        }
    }
    notes(&mut document, architecture, levels, options);
    let finest = levels.iter().rev().find_map(|&level| harmful(architecture, level).first());
    if let Some(tangle) = finest.filter(|_| !options.verbose) {
        let command = format!("depgraph cycles --level {}", tangle.level.as_str());
        let filter = architecture.projection(tangle.level).filter();
        let is_large = |&level: &Level| harmful(architecture, level).iter().any(|tangle| tangle.members.len() > 3);
        if total <= room.in_full && !levels.iter().any(is_large) {
            document.next(format!("{command} --format mermaid"), "draws them.");
        } else if !filter.counts(EdgeKind::Type) {
            document.paragraph(Text::new().dim("--verbose lists every line to cut."));
        } else if tangle.load_cores.first().is_some_and(|core| core.len() < tangle.members.len()) {
            document.next(format!("{command} --when load"), "finds the smaller cut that is enough at load time.");
        } else if tangle.when == EdgeKind::Lazy && has_types(architecture.projection(tangle.level), tangle) {
            document.next(format!("{command} --when lazy"), "leaves out what is tangled only in types.");
        } else {
            document.next(format!("{command} --verbose"), "lists every line to cut.");
        }
    }
    document.not_understood(architecture.graph(), &[], options);
    document
}

fn has_types(projection: &Projection, tangle: &Tangle) -> bool {
    projection.links_within(tangle).any(|link| link.kind == EdgeKind::Type)
}

fn verdict(architecture: &Architecture, levels: &[Level], total: usize) -> Text {
    if total == 0 {
        let sizes = levels.iter().map(|&level| count(architecture.projection(level).nodes().len(), level.as_str()));
        let filter = architecture.projection(Level::File).filter();
        let when = match (filter.counts(EdgeKind::Lazy), filter.counts(EdgeKind::Type)) {
            (false, _) => " at load time",
            (true, false) => " at run time",
            (true, true) => "",
        };
        let among = format!("{when} among {}", sizes.collect::<Vec<_>>().join(", "));
        return Text::new().toned(Tone::Good, "No cycles").plain(among);
    }
    let tangles = || levels.iter().map(|&level| (level, harmful(architecture, level)));
    let by_level = tangles().filter(|(_, tangles)| !tangles.is_empty());
    let by_level: Vec<_> =
        by_level.map(|(level, all)| format!("{} between {}s", number(all.len()), level.as_str())).collect();
    let at_load = tangles().flat_map(|(_, tangles)| tangles).filter(|tangle| tangle.when == EdgeKind::Load).count();
    let (tone, at_load) = match at_load {
        0 => (Tone::Warn, ", none".into()),
        all if all == total => (Tone::Bad, String::new()),
        some => (Tone::Bad, format!(", {}", number(some))),
    };
    Text::new().toned(tone, count(total, "tangle")).plain(format!("{at_load} at load time: {}", by_level.join(", ")))
}

pub(super) fn severity(tangle: &Tangle) -> Text {
    let tone = if tangle.severity() >= TangleSeverity::High { Tone::Bad } else { Tone::Warn };
    Text::new().toned(tone, tangle.severity().as_str().to_uppercase())
}

/// `164 files, 36 of them at load time`.
pub(super) fn extent(tangle: &Tangle) -> String {
    let members = count(tangle.members.len(), tangle.level.as_str());
    match &tangle.load_cores[..] {
        [] if tangle.when == EdgeKind::Lazy => format!("{members}, only through lazy imports"),
        [] => format!("{members}, only in types"),
        [core] if core.len() == tangle.members.len() => format!("{members} at load time"),
        cores => {
            let mut sizes: Vec<_> = cores.iter().take(SHOWN_CORES).map(|core| number(core.len())).collect();
            sizes.extend((cores.len() > SHOWN_CORES).then(|| "…".to_owned()));
            format!("{members}, {} of them at load time", sizes.join(" + "))
        }
    }
}

/// One line for a tangle: its extent, and its first members without the folder that they share.
fn in_brief(projection: &Projection, tangle: &Tangle) -> Text {
    let names = || tangle.members.iter().map(|&node| projection.name(node));
    let first = projection.name(tangle.members[0]);
    let mut folders = first.rmatch_indices('/').map(|(end, _)| &first[..=end]);
    let shared = folders.find(|folder| names().all(|name| name.starts_with(folder))).unwrap_or_default();
    let lead = Text::from(extent(tangle));
    let lead = if shared.is_empty() { lead } else { lead.plain(", in ").code(shared) };
    lead.plain(": ").names(names().map(|name| &name[shared.len()..]), ", ", 2)
}

fn in_full(document: &mut Document, projection: &Projection, tangle: &Tangle, cut_links: usize, options: &Options) {
    let few = options.limit(match tangle.level {
        Level::Domain => 10,
        _ => 3,
    });
    let names = |nodes: &[_]| Text::new().names(nodes.iter().map(|&node| projection.name(node)), ", ", few);
    document.heading(severity(tangle).plain(format!(" {}", extent(tangle))));
    if tangle.members.len() > tangle.example.len() {
        document.item(0, Text::from("Members: ").then(names(&tangle.members)));
    }
    for core in tangle.load_cores.iter().filter(|core| core.len() < tangle.members.len()).take(options.limit(1)) {
        document.item(0, Text::from("At load time: ").then(names(core)));
    }
    let around = tangle.example.iter().chain(tangle.example.first()).map(|&node| projection.name(node));
    document.item(0, Text::from("Example: ").names(around, " → ", options.limit(7)));
    let cut = projection.cut(tangle);
    document.item(0, cut_summary(&cut).plain(":"));
    list_cut(document, 1, projection, (tangle, &cut), cut_links, options);
    if let Some(plan) = projection.moves(tangle).filter(|plan| !plan.moves.is_empty()) {
        list_moves(document, &plan, tangle, options);
    }
}

fn list_moves(document: &mut Document, plan: &MovePlan, tangle: &Tangle, options: &Options) {
    let lines = count(plan.moves.iter().map(|step| step.lines as usize).sum(), "line");
    let freed = match plan.left {
        0 => "every file".to_owned(),
        left => format!("{} of the {}", number(tangle.members.len() - left), count(tangle.members.len(), "file")),
    };
    let lead = Text::new().strong(format!("Or make {}", count(plan.moves.len(), "move")));
    document.item(0, lead.plain(format!(" ({lines}) to free {freed}:")));
    let limit = options.limit(SHOWN_MOVES);
    for step in plan.moves.iter().take(limit) {
        let names = |lead| Text::from(lead).names(step.symbols.iter().map(String::as_str), ", ", options.limit(3));
        let line = if step.is_automatic && (options.verbose || step.symbols.len() <= 2) {
            Text::new().code(move_command(&step.file, &step.symbols, &step.to))
        } else if step.is_redirect() {
            names("Import ").plain(" from ").code(&step.to).plain(", not through ").code(&step.file)
        } else {
            names("Move ").plain(" from ").code(&step.file).plain(" to ").code(&step.to)
        };
        let size = if step.is_redirect() { "only imports".to_owned() } else { count(step.lines as usize, "line") };
        let gain = if step.frees.is_empty() { String::new() } else { format!(", frees {}", number(step.frees.len())) };
        document.item(1, line.dim(format!("  ({size}{gain})")));
    }
    document.more(1, plan.moves.len(), limit);
}

/// `Cut 5 imports (proven the fewest)`.
pub(super) fn cut_summary(cut: &Cut) -> Text {
    let proof = if cut.optimal { " (proven the fewest)" } else { " (the fewest found)" };
    Text::new().strong(format!("Cut {}", count(cut.weight() as usize, "import"))).plain(proof)
}

/// Lists the first `limit` links of the cut of `tangle`, the best first: those inside a load-time core, then those
/// that their authors already deferred, and among equals those with the fewest statements.
pub(super) fn list_cut(
    document: &mut Document,
    depth: usize,
    projection: &Projection,
    (tangle, cut): (&Tangle, &Cut),
    limit: usize,
    options: &Options,
) {
    let cores = tangle.load_cores.iter().enumerate();
    let core_of: BTreeMap<_, _> = cores.flat_map(|(index, core)| core.iter().map(move |&node| (node, index))).collect();
    let urgency = |link: &Link| match (link.kind, core_of.get(&link.from)) {
        (EdgeKind::Load, Some(core)) if core_of.get(&link.to) == Some(core) => 0,
        (EdgeKind::Load, _) => 3,
        (EdgeKind::Type, _) => 2,
        _ => 1,
    };
    let mut easiest: Vec<_> = cut.links.iter().collect();
    easiest.sort_by_cached_key(|link| (projection.is_within_unit(link), urgency(link), link.weight));
    let mut shown = 0;
    for link in easiest.into_iter().take(limit) {
        let first_edge = projection.edges(link)[0];
        for statement in
            links::statements(projection, link).take(options.limit(if cut.links.len() == 1 { 5 } else { 1 }))
        {
            shown += 1;
            document.item(
                depth,
                match projection.level() {
                    Level::File => {
                        statement.plain("  → ").code(target_name(projection, first_edge.from, first_edge.to))
                    }
                    _ => links::arrow(projection, link).plain("  ").then(statement),
                },
            );
        }
    }
    document.more(depth, cut.weight() as usize, shown);
}

/// The path of `to`, or only its name if it lies beside `from`.
fn target_name<'a>(projection: &Projection<'a>, from: FileId, to: FileId) -> &'a str {
    let (from, to) = (projection.graph().file(from), projection.graph().file(to));
    to.path.rsplit_once('/').filter(|_| from.module() == to.module()).map_or(&to.path, |(_, name)| name)
}

fn notes(document: &mut Document, architecture: &Architecture, levels: &[Level], options: &Options) {
    let notes = || levels.iter().flat_map(|&level| architecture.tangles(level)).filter(|tangle| tangle.one_unit);
    if notes().next().is_none() {
        return;
    }
    let notes_count = count(notes().count(), "harmless tangle");
    document.paragraph(Text::new().dim(format!("Note: {notes_count} among files that compile as one unit.")));
    for tangle in notes().take(options.limit(0)) {
        let names = tangle.members.iter().map(|&node| architecture.projection(tangle.level).name(node));
        document.item(0, Text::new().names(names, ", ", usize::MAX));
    }
}
