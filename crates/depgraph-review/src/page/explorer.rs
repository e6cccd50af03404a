//! The explorer's data: a tree of domains, folders and files, with a layer order and a diagram for each part.
//!
//! A dependency between two files belongs to the lowest part that holds both, where it ties two of that part's
//! children. Ordering and layout happen here, so the script only sums and shows.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use depgraph_core::FileId;
use depgraph_render::internal::count;

use super::data;
use crate::chart::{Arrow, Figure, MATCHED_BY_PATH, Node, Style, components};
use crate::layering::{Layering, Ties};
use crate::structure::{HUB_DEGREE, Structure};

/// The smallest parts of a very large project get a matrix and no diagram.
const MOST_DIAGRAMS: usize = 250;

#[derive(Debug)]
pub struct Explorer {
    /// By part, the root first.
    pub figures: Vec<(usize, Figure)>,
    /// JSON that is safe inside a `script` element.
    pub data: String,
}

#[derive(Default)]
pub(super) struct Part<'a> {
    pub name: &'a str,
    /// Of a file, or with a closing slash of a folder. A domain has none.
    pub path: Option<&'a str>,
    pub parent: usize,
    depth: usize,
    /// Its position among its parent's children.
    pub seat: usize,
    pub files: Vec<FileId>,
    pub is_file: bool,
    /// Whether it gathers the files that are in no domain.
    is_rest: bool,
    pub children: Vec<usize>,
    ties: Ties,
    /// How many HTTP calls go from one child to another, by their seats.
    calls: BTreeMap<(usize, usize), usize>,
}

impl Explorer {
    pub fn new(name: &str, structure: &Structure) -> Self {
        let mut parts = tree(name, structure);
        let mut leaf = vec![0; structure.graph.files().len()];
        for (number, part) in parts.iter().enumerate().filter(|(_, part)| part.is_file) {
            leaf[part.files[0].index()] = number;
        }
        for (from, to, weight) in structure.file_links() {
            let (holder, seats) = meeting(&parts, leaf[from.index()], leaf[to.index()]);
            parts[holder].ties.entry(seats).or_default().add(structure.graph, from, to, weight);
        }
        for (from, to) in structure.uncounted_calls() {
            let (holder, seats) = meeting(&parts, leaf[from.index()], leaf[to.index()]);
            *parts[holder].calls.entry(seats).or_default() += 1;
        }
        let layerings: Vec<_> = parts.iter().map(|part| layering(&parts, part)).collect();
        let mut drawn: Vec<_> = (0..parts.len())
            .filter(|&at| at == 0 || !parts[at].ties.is_empty() || !parts[at].calls.is_empty())
            .collect();
        drawn.sort_by_key(|&at| Reverse(parts[at].files.len()));
        drawn.truncate(MOST_DIAGRAMS);
        let figures = drawn.into_iter().map(|at| (at, figure(structure, &parts, at, &layerings[at]))).collect();
        Self { figures, data: data::json(structure, &parts, &layerings) }
    }
}

/// The lowest part that holds two files, and the seats of its children that hold each.
fn meeting(parts: &[Part], mut source: usize, mut target: usize) -> (usize, (usize, usize)) {
    while parts[source].parent != parts[target].parent {
        let deeper = if parts[source].depth > parts[target].depth { &mut source } else { &mut target };
        *deeper = parts[*deeper].parent;
    }
    (parts[source].parent, (parts[source].seat, parts[target].seat))
}

fn tree<'a>(name: &'a str, structure: &Structure<'a>) -> Vec<Part<'a>> {
    let mut parts = vec![Part { name, files: structure.file_ids().collect(), ..Part::default() }];
    let mut next = 0;
    while let Some(part) = parts.get(next) {
        let children = match (next, part.is_file) {
            (_, true) => Vec::new(),
            (0, _) if structure.domains.nodes().len() > 1 => domains(structure),
            _ => contents(structure, &part.files),
        };
        let (depth, first) = (part.depth + 1, parts.len());
        parts.extend(children.into_iter().enumerate().map(|(seat, child)| Part { parent: next, depth, seat, ..child }));
        parts[next].children = (first..parts.len()).collect();
        next += 1;
    }
    parts
}

fn domains<'a>(structure: &Structure<'a>) -> Vec<Part<'a>> {
    let domain =
        |node: &depgraph_core::Node<'a>| Part { name: node.name, files: node.files.clone(), ..Part::default() };
    let files: Vec<_> = structure.file_ids().filter(|&file| structure.domains.node_of(file).is_none()).collect();
    let rest = (!files.is_empty()).then(|| Part { name: "other files", files, is_rest: true, ..Part::default() });
    structure.domains.nodes().iter().map(domain).chain(rest).collect()
}

/// The files and folders directly in the lowest folder that holds all of `files`.
fn contents<'a>(structure: &Structure<'a>, files: &[FileId]) -> Vec<Part<'a>> {
    let paths = files.iter().map(|&file| structure.path(file));
    let (first, last) = (paths.clone().min().unwrap_or_default(), paths.max().unwrap_or_default());
    let shared = first.bytes().zip(last.bytes()).take_while(|(a, b)| a == b).count();
    let start = first.as_bytes()[..shared].iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
    let mut groups: BTreeMap<&str, Vec<FileId>> = BTreeMap::new();
    for &file in files {
        let rest = &structure.path(file)[start..];
        groups.entry(rest.find('/').map_or(rest, |slash| &rest[..=slash])).or_default().push(file);
    }
    let part = |(name, files): (&'a str, Vec<FileId>)| {
        let (whole, is_file) = (structure.path(files[0]), files.len() == 1);
        let path = if is_file { whole } else { &whole[..start + name.len()] };
        Part { name: &path[start..], path: Some(path), files, is_file, ..Part::default() }
    };
    // A graph built by hand may hold one path twice.
    let is_stuck = groups.len() == 1 && files.len() > 1;
    if is_stuck {
        files.iter().map(|&file| part((first, vec![file]))).collect()
    } else {
        groups.into_iter().map(part).collect()
    }
}

/// The order of a part's children. Files in no domain come first, and take no part in the domains' cycles.
fn layering(parts: &[Part], part: &Part) -> Layering {
    let rest = part.children.last().filter(|&&last| parts[last].is_rest).map(|&last| parts[last].seat);
    let Some(rest) = rest else { return Layering::new(part.children.len(), &part.ties) };
    let mut ties = part.ties.clone();
    ties.retain(|&(from, to), _| from != rest && to != rest);
    let mut layering = Layering::new(rest, &ties);
    layering.order.insert(0, rest);
    layering.position.iter_mut().for_each(|position| *position += 1);
    layering.position.push(0);
    layering.tangle.push(None);
    layering
}

fn figure(structure: &Structure, parts: &[Part], at: usize, layering: &Layering) -> Figure {
    let lines = |&child: &usize| structure.lines(parts[child].files.iter().copied());
    let lines: Vec<_> = parts[at].children.iter().map(lines).collect();
    let node = |(&child, &lines): (&usize, &usize)| {
        let part = &parts[child];
        let detail = if part.is_file { count(lines, "line") } else { count(part.files.len(), "file") };
        let style = if part.is_rest { Style::Outside } else { Style::Plain };
        let is_hub = part.is_file && structure.hubs.contains(&part.files[0]);
        Node { label: part.name.to_owned(), detail, style, is_hub, part: Some(child) }
    };
    let nodes: Vec<_> = parts[at].children.iter().zip(&lines).map(node).collect();
    let request = |(&(from, to), &calls): (&(usize, usize), &usize)| {
        let is_backward = layering.position[from] > layering.position[to] && parts[at].ties.contains_key(&(to, from));
        Arrow { from, to, label: count(calls, "call"), style: Style::Http, is_backward }
    };
    let requests = parts[at].calls.iter().map(request).collect();
    let (chart, left_out) = components::chart(&nodes, &lines, &parts[at].ties, layering, requests);
    let has_requests = chart.arrows.iter().any(|arrow| arrow.style == Style::Http);
    let noun = structure.link_noun();
    let mut caption = format!("An arrow leads to what a part needs, and counts {noun}s.{}", structure.link_note());
    if has_requests {
        caption.push_str(" A blue one counts the calls that were found to its endpoints, which are in no figure.");
        caption.push_str(MATCHED_BY_PATH);
    }
    if layering.tangle.iter().any(Option::is_some) {
        let _ = write!(caption, " Red boxes are in a cycle, and dashed arrows are the {noun}s that close it.");
    }
    let is_upward = |from: usize, to: usize| layering.position[from] > layering.position[to];
    if parts[at].ties.iter().any(|(&(from, to), tie)| !tie.crosses_units && is_upward(from, to)) {
        caption.push_str(" A cycle within one package does no harm, and is not marked.");
    }
    if let Some(rest) = parts[at].children.iter().map(|&child| &parts[child]).find(|part| part.is_rest)
        && parts[at].ties.keys().any(|&(_, to)| to == rest.seat)
    {
        let _ = write!(caption, " The box \"{}\" is no domain, so no cycle through it is marked.", rest.name);
    }
    if chart.nodes.iter().any(|node| node.is_hub) {
        let (users, needs) = HUB_DEGREE;
        let _ = write!(
            caption,
            " A hub is a file with at least {users} dependents and {needs} dependencies in all, unless it only re-exports."
        );
    }
    chart.figure("Components", caption + structure.framework_note() + &left_out)
}
