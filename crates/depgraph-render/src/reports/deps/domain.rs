//! One domain: what it needs, what needs it, and through which files.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use depgraph_core::{Architecture, FileId, Level, Link, NodeId, Origin, Projection, Role};

use super::{SHOWN_NAMES, grade, role, wire};
use crate::diagram::DEFAULT_MAX_NODES;
use crate::reports::{cycles, links};
use crate::{Diagram, Document, Format, NodeState, Options, Table, Text, count, printable, shell_word};

const SHOWN_LINKS: usize = 10;
const SHOWN_FILES: usize = 4;

/// Writes the ins and outs of `node`, a node of the domain projection, as text, Markdown, JSON, Mermaid, DOT or a list
/// of its files.
pub fn domain(architecture: &Architecture, node: NodeId, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let domains = architecture.projection(Level::Domain);
    let path = |&file: &FileId| printable(&architecture.graph().file(file).path);
    match options.format {
        Format::Json => wire::write_domain(architecture, node, out),
        Format::Mermaid | Format::Dot => diagram(domains, node).write(options.format, out),
        Format::List => domains.node(node).files.iter().try_for_each(|file| writeln!(out, "{}", path(file))),
        _ => document(architecture, node, options).write(options, out),
    }
}

fn diagram(domains: &Projection, node: NodeId) -> Diagram {
    let around = domains.focus(&domains.node(node).files);
    let mut diagram = Diagram::of(&around);
    if let Some(centre) = around.find(domains.name(node)) {
        diagram.set_state(centre.index(), NodeState::Focus);
    }
    diagram.trimmed(DEFAULT_MAX_NODES)
}

/// The files of `node` that other domains import, each with how often, most used first.
pub(super) fn used_files<'a>(domains: &Projection<'a>, node: NodeId) -> Vec<(&'a str, usize)> {
    let statements = domains.links_to(node).flat_map(|link| domains.evidence(link));
    tally(statements.map(|(edge, _)| domains.graph().file(edge.to).path.as_str()))
}

/// The third-party packages that `node` imports, each with how often, most used first.
pub(super) fn packages<'a>(domains: &Projection<'a>, node: NodeId) -> Vec<(&'a str, usize)> {
    let imports = domains.graph().external().iter().filter(|import| domains.filter().accepts(&import.evidence));
    let own = imports.filter(|import| import.origin == Origin::Package && domains.node_of(import.file) == Some(node));
    tally(own.map(|import| &*import.name))
}

fn tally<'a>(names: impl Iterator<Item = &'a str>) -> Vec<(&'a str, usize)> {
    let mut counts = BTreeMap::new();
    for name in names {
        *counts.entry(name).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, uses)| Reverse(uses));
    counts
}

fn document(architecture: &Architecture, node: NodeId, options: &Options) -> Document {
    let domains = architecture.projection(Level::Domain);
    let (name, coupling) = (domains.name(node), domains.coupling(node));
    let title = Text::new().code(name).plain(format!(": {}, ", count(domains.node(node).files.len(), "file")));
    let mut document = Document::new(match role(architecture, node) {
        Role::Domain => {
            let figures =
                format!(" (Ca {}, Ce {}, instability {:.2})", coupling.ca, coupling.ce, coupling.instability());
            title.then(grade(coupling.grade())).plain(figures)
        }
        Role::Layer => title.plain("a layer, so not graded"),
        _ => title.plain("beside the domains, so not graded"),
    });
    let tangle = cycles::harmful(architecture, Level::Domain).iter().find(|tangle| tangle.members.contains(&node));
    if let Some(tangle) = tangle {
        document.line(cycles::severity(tangle).plain(format!(" It is in a tangle of {}.", cycles::extent(tangle))));
    }
    if options.format == Format::Markdown {
        document.diagram(diagram(domains, node));
    }

    let outgoing: Vec<_> = domains.links_from(node).iter().map(|link| (link.to, link)).collect();
    let incoming: Vec<_> = domains.links_to(node).map(|link| (link.from, link)).collect();
    let heaviest = outgoing.iter().chain(&incoming).max_by_key(|(_, link)| link.weight).map(|&(_, link)| link);
    neighbours(&mut document, "Depends on", domains, outgoing, options);
    neighbours(&mut document, "Used by", domains, incoming, options);

    for (title, counts, few) in [
        ("Most used files", used_files(domains, node), SHOWN_FILES),
        ("Packages", packages(domains, node), SHOWN_NAMES),
    ] {
        if !counts.is_empty() {
            let names = counts.iter().map(|&(name, _)| name);
            document.paragraph(Text::new().strong(title).plain(": ").names(names, ", ", options.limit(few)));
        }
    }
    if tangle.is_some() {
        document.next("depgraph cycles --level domain", "shows the fewest imports to cut.");
    } else if let Some(link) = heaviest {
        let [from, to] = [link.from, link.to].map(|node| shell_word(domains.name(node)));
        document.next(format!("depgraph why {from} {to}"), "explains a dependency.");
    }
    document.not_understood(architecture.graph(), &[], options);
    document
}

fn neighbours(
    document: &mut Document,
    title: &str,
    domains: &Projection,
    mut others: Vec<(NodeId, &Link)>,
    options: &Options,
) {
    if others.is_empty() {
        document.heading(format!("{title} no other domain"));
        return;
    }
    others.sort_by_key(|(_, link)| Reverse(link.weight));
    let mut table =
        Table::new(["Domain", "Imports", if options.verbose { "Where" } else { "For example" }]).numeric([1]);
    let limit = options.limit(SHOWN_LINKS);
    for &(other, link) in others.iter().take(limit) {
        let name = Text::new().code(domains.name(other));
        let mut head =
            [if domains.node(other).graded { name } else { name.dim(" (not graded)") }, (link.weight as usize).into()];
        for statement in links::statements(domains, link).take(options.limit(1)) {
            table.row(std::mem::take(&mut head).into_iter().chain([statement]));
        }
    }
    document.heading(title).table(table).more(0, others.len(), limit);
}
