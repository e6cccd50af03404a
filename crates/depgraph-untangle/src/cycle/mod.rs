//! Files that import each other, and the lightest set of repairs that leaves no cycle at load time.
//!
//! Each import in a tangle is asked how it could go (`cut`). With all of those gone, the tangle falls into parts,
//! which at best are single files. The imports are then put back, costliest first, wherever that joins no two parts,
//! and the rest are repaired. Whether the files still load as they did is checked on the result (`load`).

mod cut;
mod rewrite;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use depgraph_core::{Diagnostic, EdgeFilter, EdgeKind, FileId, Level, Link, NodeId, Projection, Severity, Tangle};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use self::cut::Cut;
use crate::edit::Reason;
use crate::finding::{Finding, Remedy, Subject};
use crate::limits::{MAX_TANGLE_FILES, SHOWN_CUTS};
use crate::text::{self, listed};
use crate::tree::Tree;

const RULE: &str = "import-cycle";
const NEED_EACH_OTHER: &str = "the definitions themselves need each other";

fn file_of(files: &Projection, node: NodeId) -> FileId {
    files.node(node).files[0]
}

pub(crate) fn find<'a>(tree: &Tree<'a>) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    for at_load in [true, false] {
        let files = tree.imports(at_load);
        let tangles = files.tangles().into_iter().filter(|it| !it.one_unit && (at_load || it.when != EdgeKind::Load));
        findings.extend(tangles.filter_map(|tangle| finding(tree, &files, &tangle)));
    }
    findings
}

fn finding<'a>(tree: &Tree<'a>, files: &Projection, tangle: &Tangle) -> Option<Finding<'a>> {
    let members: Vec<_> = tangle.members.iter().map(|&node| file_of(files, node)).collect();
    let mut statements = files.links_within(tangle).flat_map(|link| files.evidence(link));
    if !members.iter().any(|&file| tree.is_chosen(file) && !tree.is_generated(file))
        || statements.any(|(edge, one)| tree.is_suppressed(edge.from, RULE, one.line, one.line))
    {
        return None;
    }
    let example = &tangle.example;
    let steps = example.iter().zip(example.iter().cycle().skip(1)).filter_map(|(&from, &to)| files.link(from, to));
    let statement = |link| files.evidence(link).min_by_key(|(_, one)| one.runtime_kind());
    let mut places = steps
        .filter_map(statement)
        .map(|(edge, one)| depgraph_core::Location::new(tree.path(edge.from), one.line, &*one.text));
    let who = format!("{} import each other", listed(members.iter().map(|&file| tree.path(file))));
    let (severity, why) = match tangle.when {
        EdgeKind::Load if tree.profile(members[0]).modules.moves_definitions => (
            Severity::Critical,
            format!("{who} at load time, so one of them always runs before what it needs is defined."),
        ),
        EdgeKind::Load => {
            (Severity::Critical, format!("{who}, so none can be understood, tested or reused without the others."))
        }
        EdgeKind::Lazy => {
            (Severity::Style, format!("{who}, and only a lazy import keeps that from mattering at load time."))
        }
        _ => (Severity::Style, format!("{who}, but only through types, which is harmless at run time.")),
    };
    let mut diagnostic = Diagnostic::new(RULE, severity, places.next()?, why);
    diagnostic.related = places.collect();
    Some(match severity {
        Severity::Style => {
            let fix = "Nothing needs to change. To part them, move what they share into a file of its own.";
            Finding { diagnostic: diagnostic.with_help(fix), subject: Subject::Style }
        }
        _ => Finding { diagnostic, subject: Subject::Cycle(members) },
    })
}

pub(crate) fn remedy(tree: &Tree, members: &[FileId]) -> Remedy {
    let repaired = choose(tree, members).and_then(|(cuts, still_tangled)| {
        let (mut advice, mut repair) = rewrite::rewrite(tree, &cuts)?;
        repair.must_untangle(tree.path(members[0]));
        if still_tangled > 0 {
            let all = members.len();
            _ = write!(advice, " That is only a part: {still_tangled} of the {all} files stay in a cycle.");
        }
        Ok((advice, repair))
    });
    match repaired {
        Ok((advice, repair)) => Remedy { advice, repair: Ok(repair) },
        Err(reason) => Remedy { advice: advice(tree, members), repair: Err(reason) },
    }
}

/// The lightest imports to remove, and the symbols behind them.
fn advice(tree: &Tree, members: &[FileId]) -> String {
    let filter = EdgeFilter::default().tests(true).only([EdgeKind::Load]);
    let files =
        Projection::grouped(tree.graph, Level::File, filter, |file| members.contains(&file).then(|| tree.path(file)));
    let links = files.tangles().first().map(|tangle| files.cut(tangle).links).unwrap_or_default();
    let describe = |link: &Link| {
        let (from, to) = (file_of(&files, link.from), file_of(&files, link.to));
        let used = tree.targets(from, &(0..u32::MAX)).map(|id| tree.symbol(id));
        let used = used.filter(|one| one.file == to && one.parent.is_some_and(|it| tree.symbol(it).parent.is_none()));
        let names: std::collections::BTreeSet<_> = used.map(|one| &one.name).collect();
        let what =
            if names.is_empty() { "the import of".to_owned() } else { format!("the use of {} from", listed(names)) };
        format!("{what} `{}` in `{}`", tree.path(to), tree.path(from))
    };
    let shown: Vec<_> = links.iter().take(SHOWN_CUTS).map(describe).collect();
    let more = match links.len() - shown.len() {
        0 => String::new(),
        rest => format!("; and {rest} more, which `depgraph cycles --level file --when load` lists"),
    };
    format!("Remove {}{more}. Move what both sides need into a file of its own, or pass it in.", shown.join("; "))
}

type Imports<'t> = BTreeMap<(FileId, FileId), Result<Cut<'t>, Reason>>;

/// The cuts to make, and how many files stay in a cycle.
fn choose<'t>(tree: &'t Tree, members: &[FileId]) -> Result<(Vec<Cut<'t>>, usize), Reason> {
    if !members.iter().any(|&file| tree.profile(file).modules.moves_definitions) {
        return Err("cycles are repaired only in TypeScript, JavaScript and Python".to_owned());
    }
    if members.len() > MAX_TANGLE_FILES {
        return Err(format!("a tangle of over {MAX_TANGLE_FILES} files needs more than one repair"));
    }
    let edges = members.iter().flat_map(|&file| tree.graph.edges_from(file));
    let edges = edges.filter(|edge| {
        members.contains(&edge.to) && edge.evidence.iter().any(|it| it.runtime_kind() == EdgeKind::Load)
    });
    let mut imports: Imports = edges.map(|edge| ((edge.from, edge.to), cut::of(tree, edge, members))).collect();
    if parts(members, &imports).len() < members.len() {
        for cut in imports.values_mut().filter(|cut| cut.as_ref().is_ok_and(Cut::stays_tangled)) {
            *cut = Err(NEED_EACH_OTHER.to_owned());
        }
    }
    let best = parts(members, &imports).len();
    if best == 1 {
        return Err(obstacles(&imports));
    }

    let mut costliest: Vec<_> =
        imports.iter().filter_map(|(&pair, cut)| Some((Reverse(cut.as_ref().ok()?.cost), pair))).collect();
    costliest.sort();
    for (_, pair) in costliest {
        let cut = imports.insert(pair, Err(Reason::new()));
        if parts(members, &imports).len() < best {
            imports.extend(cut.map(|cut| (pair, cut)));
        }
    }
    let still_tangled = parts(members, &imports).into_iter().filter(|&size| size > 1).sum();
    Ok((imports.into_values().flatten().collect(), still_tangled))
}

/// Why no import can go: the reasons of two files that import each other, or else the first two.
fn obstacles(imports: &Imports) -> Reason {
    let reason = |pair: &(FileId, FileId)| imports.get(pair)?.as_ref().err().map(String::as_str);
    let mutual = imports.keys().find_map(|&(from, to)| Some(vec![reason(&(from, to))?, reason(&(to, from))?]));
    let mut reasons = mutual.unwrap_or_else(|| imports.keys().filter_map(reason).take(2).collect());
    reasons.dedup();
    if reasons.is_empty() { NEED_EACH_OTHER.to_owned() } else { reasons.join("; ") }
}

/// The sizes of the sets of files that still reach each other at load time, once every cut is made.
fn parts(members: &[FileId], imports: &Imports) -> Vec<usize> {
    let mut graph = DiGraph::new();
    let nodes: BTreeMap<_, _> = members.iter().map(|&file| (file, graph.add_node(file))).collect();
    for (&(from, to), cut) in imports {
        for &target in cut.as_ref().map_or(std::slice::from_ref(&to), |cut| &cut.instead) {
            graph.add_edge(nodes[&from], nodes[&target], ());
        }
    }
    kosaraju_scc(&graph).iter().map(Vec::len).collect()
}

/// Whether `package` is the `__init__.py` of a package around `file`, and so runs whether or not it is imported.
fn runs_first(tree: &Tree, package: FileId, file: FileId) -> bool {
    tree.is_package_file(package) && text::under(tree.path(file), tree.folder(package)).is_some()
}
