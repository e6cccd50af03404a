//! The dependencies, cycles and grades that appeared or went since a revision.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use depgraph_core::rules::{Changes, Difference};
use depgraph_core::{Level, NodeId};

use crate::diagram::DEFAULT_MAX_NODES;
use crate::reports::links;
use crate::{Diagram, Document, Format, NodeState, Options, Table, Text, Tone, count, shell_word};

const SHOWN: usize = 8;
const SHOWN_LINES: usize = 3;
const LEVELS: [Level; 3] = [Level::Domain, Level::Module, Level::File];

/// Writes what changed since the revision called `base`, as text, Markdown with a picture, JSON, Mermaid or DOT.
pub fn diff(difference: &Difference, base: &str, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    match options.format {
        Format::Json => super::diff_wire::write(difference, base, out),
        Format::Mermaid | Format::Dot => picture(difference).write(options.format, out),
        _ => document(difference, base, options).write(options, out),
    }
}

/// The coarsest level at which a dependency came or went.
fn changed_level(difference: &Difference) -> Option<Level> {
    LEVELS.into_iter().find(|&level| difference.added.links(level).len() + difference.removed.links(level).len() > 0)
}

fn title(difference: &Difference, base: &str) -> Text {
    let Difference { added, removed, grades, .. } = difference;
    let level = changed_level(difference).unwrap_or(Level::File);
    let dependency = format!("{} dependency", level.as_str());
    let cycles = |changes: &Changes, at_load: bool| {
        changes.tangles.iter().filter(|change| change.load_members.is_empty() != at_load).count()
    };
    let figures = [
        (cycles(added, true), "cycle", "new or larger at load time", Tone::Bad),
        (cycles(removed, true), "cycle", "gone or smaller at load time", Tone::Good),
        (cycles(added, false), "cycle", "new or larger through lazy or type imports", Tone::Warn),
        (cycles(removed, false), "cycle", "gone or smaller through lazy or type imports", Tone::Good),
        (added.links(level).len(), dependency.as_str(), "added", Tone::Strong),
        (removed.links(level).len(), dependency.as_str(), "removed", Tone::Strong),
        (added.domains.len(), "domain", "added", Tone::Strong),
        (removed.domains.len(), "domain", "removed", Tone::Strong),
        (added.packages.len(), "package", "added", Tone::Strong),
        (removed.packages.len(), "package", "removed", Tone::Strong),
        (grades.len(), "grade", "changed", Tone::Strong),
    ];
    let mut parts = figures.into_iter().filter(|figure| figure.0 > 0).enumerate().peekable();
    if parts.peek().is_none() {
        return Text::new().toned(Tone::Good, "No change to the architecture").plain(" since ").code(base);
    }
    parts.fold(Text::new().plain("Since ").code(base), |title, (index, (amount, noun, what, tone))| {
        title.plain(if index == 0 { ": " } else { ", " }).toned(tone, format!("{} {what}", count(amount, noun)))
    })
}

fn document(difference: &Difference, base: &str, options: &Options) -> Document {
    let Difference { added, removed, grades, .. } = difference;
    let mut document = Document::new(title(difference, base));
    let (before, after) = (removed.architecture.health(), added.architecture.health());
    if before != after {
        let tone = if after > before { Tone::Bad } else { Tone::Good };
        document.paragraph(
            Text::new().plain(format!("Health went from {} to ", before.as_str())).toned(tone, after.as_str()),
        );
    }
    if changed_level(difference).is_some() {
        document.diagram(picture(difference));
    }
    let mut sides =
        [(added, ["Cycles that appeared or grew", " joined"]), (removed, ["Cycles that went or shrank", " left"])];
    // What changed at load time matters most.
    sides.sort_by_key(|(changes, _)| changes.tangles.iter().all(|change| change.load_members.is_empty()));
    for (changes, words) in sides {
        tangles(&mut document, changes, words, options);
    }
    if !grades.is_empty() {
        let mut table = Table::new(["Domain", "Before", "After"]);
        for change in grades {
            let [before, after] = [change.before, change.after]
                .map(|coupling| format!("{} (Ce {})", coupling.grade().as_str(), coupling.ce));
            table.row([Text::new().code(change.domain), before.into(), after.into()]);
        }
        document.heading("Grades").table(table);
    }
    for (changes, what) in [(added, "added"), (removed, "removed")] {
        dependencies(&mut document, changes, what, changed_level(difference), options);
    }
    if !added.links(Level::File).is_empty() {
        document.next(format!("depgraph check --since {}", shell_word(base)), "shows which of these break a rule.");
    }
    document.not_understood(added.architecture.graph(), &[], options);
    document
}

fn tangles(document: &mut Document, changes: &Changes, [heading, verb]: [&str; 2], options: &Options) {
    if changes.tangles.is_empty() {
        return;
    }
    document.heading(heading);
    let (limit, line_limit) = (options.limit(SHOWN), options.limit(SHOWN_LINES));
    for change in changes.tangles.iter().take(limit) {
        let (tangle, view) = (change.tangle, changes.architecture.projection(change.tangle.level));
        let names = |nodes: &[NodeId]| Text::new().names(nodes.iter().map(|&node| view.name(node)), ", ", limit);
        let size = format!("{} ({})", count(tangle.members.len(), tangle.level.as_str()), tangle.when.as_str());
        let line = if change.members.len() == tangle.members.len() {
            Text::new().plain(format!("{size}: ")).then(names(&change.members))
        } else if change.members.is_empty() {
            names(&change.load_members).plain(format!("{verb} a load-time cycle, within a tangle that stays"))
        } else {
            names(&change.members).plain(format!("{verb} a tangle of {size}"))
        };
        document.item(0, line);
        for line in change.links.iter().take(line_limit).filter_map(|link| links::statements(view, link).next()) {
            document.item(1, line);
        }
        document.more(1, change.links.len(), line_limit);
    }
    document.more(0, changes.tangles.len(), limit);
}

fn dependencies(document: &mut Document, changes: &Changes, what: &str, coarsest: Option<Level>, options: &Options) {
    let limit = options.limit(SHOWN);
    if !changes.domains.is_empty() {
        document
            .heading(format!("Domains {what}"))
            .item(0, Text::new().names(changes.domains.iter().copied(), ", ", limit));
    }
    for level in LEVELS.into_iter().filter(|&level| options.verbose || Some(level) == coarsest) {
        let (view, links) = (changes.architecture.projection(level), changes.links(level));
        if !links.is_empty() {
            document.heading(format!("Dependencies {what} between {}s", level.as_str()));
        }
        for link in links.iter().take(limit) {
            document.item(0, links::arrow(view, link));
            let line_limit = options.limit(SHOWN_LINES);
            for line in links::statements(view, link).take(line_limit) {
                document.item(1, line);
            }
            document.more(1, link.weight as usize, line_limit);
        }
        document.more(0, links.len(), limit);
    }
    let files = changes.links(Level::File).len();
    if !options.verbose && files > 0 && coarsest != Some(Level::File) {
        document.paragraph(
            Text::new().dim(format!("{} {what} in all (--verbose lists all)", count(files, "file dependency"))),
        );
    }
    if !changes.packages.is_empty() {
        document.heading(format!("Packages {what}"));
        for import in changes.packages.iter().take(limit) {
            let path = &changes.architecture.graph().file(import.file).path;
            let name = Text::new().code(&*import.name).plain("  ");
            document.item(0, name.evidence(path, import.evidence.line, &import.evidence.text));
        }
        document.more(0, changes.packages.len(), limit);
    }
}

/// The dependencies that came and went, at the coarsest level that has any.
fn picture(difference: &Difference) -> Diagram {
    let mut diagram = Diagram::new();
    let Some(level) = changed_level(difference) else {
        diagram.note("No dependency was added or removed");
        return diagram;
    };
    let tangled = |changes: &Changes| -> BTreeSet<String> {
        let view = changes.architecture.projection(level);
        let here = changes.tangles.iter().filter(|change| change.tangle.level == level);
        let members = here.flat_map(|change| change.members.iter().chain(&change.load_members));
        members.map(|&node| view.name(node).to_owned()).collect()
    };
    let (caught, freed) = (tangled(&difference.added), tangled(&difference.removed));
    let mut boxes = BTreeMap::new();
    for (changes, is_removed) in [(&difference.added, false), (&difference.removed, true)] {
        let view = changes.architecture.projection(level);
        for link in changes.links(level) {
            let [from, to] = [link.from, link.to].map(|node| {
                let name = view.name(node);
                let state = match (caught.contains(name), freed.contains(name)) {
                    (true, _) => NodeState::Bad,
                    (_, true) => NodeState::Good,
                    _ => NodeState::Plain,
                };
                *boxes.entry(name).or_insert_with(|| diagram.node(name, state))
            });
            diagram.arrow(from, to, link.weight, is_removed);
        }
    }
    diagram.note("Solid arrows are new, dotted ones are gone. Red joined a cycle, green left one");
    diagram.trimmed(DEFAULT_MAX_NODES)
}
