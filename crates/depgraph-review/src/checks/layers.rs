//! Checks of the direction of dependencies: cycles at each level, and how far a change can travel.

use std::cmp::Reverse;

use depgraph_core::{EdgeKind, Level, Link, Projection, Role, Tangle};
use depgraph_render::internal::{count, number};

use super::{Context, require};
use crate::finding::Verdict::{self, Concern, Strength};
use crate::finding::{Finding, Outcome, place};
use crate::metrics::MOST_TARGETS;
use crate::prose::{agree, code, names, percent, share};

/// In a smaller project, any design has a high propagation cost.
const FEWEST_FILES: usize = 20;
const PROPAGATION_LIMITS: (f64, f64) = (0.2, 0.4);
const TANGLED_LIMITS: (f64, f64) = (0.05, 0.3);
const SHARED_FOLDERS: [&str; 7] = ["utils", "util", "common", "shared", "helpers", "support", "base"];

pub fn domain_cycles(context: &Context) -> Outcome {
    context.needs_domains()?;
    let (structure, view) = (context.structure, context.structure.domains);
    let crossing: usize = view.links().iter().map(|link| link.weight as usize).sum();
    let Some(worst) = structure.tangles(Level::Domain).next() else {
        if crossing == 0 || !structure.architecture.tangles(Level::Domain).is_empty() {
            return Ok(Vec::new());
        }
        let mut links: Vec<_> = view.links().iter().collect();
        links.sort_by_key(|link| Reverse(link.weight));
        let detail = format!(
            "The {} stand in {}, and none of the {} between them points upwards.",
            count(view.nodes().len(), "domain"),
            count(view.layers().len(), "layer"),
            count(crossing, structure.link_noun()),
        );
        let samples = structure.samples(view, links.into_iter().take(2));
        return Ok(vec![Strength.finding("The domains have no cycle", detail).at(samples)]);
    };
    let (upward, links) = (structure.metrics.upward_imports, structure.upward_links());
    let detail = format!(
        "{} can only be understood, tested and released together. The cause is {} of the {} between domains ({}), \
         which {} against the layer order. {}",
        names(worst.members.iter().map(|&member| view.name(member))),
        number(upward),
        count(crossing, structure.link_noun()),
        percent(share(upward, crossing)),
        agree(upward, "points", "point"),
        when(view, worst),
    );
    let title = format!("{} of {} domains are in a cycle", structure.metrics.tangled_domains, view.nodes().len());
    Ok(vec![Verdict::risk_if(worst.when == EdgeKind::Load).finding(title, detail).at(structure.samples(view, links))])
}

fn when(view: &Projection, tangle: &Tangle) -> String {
    match (tangle.when, &tangle.load_cores[..]) {
        (EdgeKind::Load, [core]) if core.len() == tangle.members.len() => "The cycle holds at load time.".to_owned(),
        (EdgeKind::Load, cores) => {
            let members = cores.iter().map(|core| names(core.iter().map(|&member| view.name(member))));
            format!("At load time there is a cycle only among {}.", members.collect::<Vec<_>>().join("; and among "))
        }
        (EdgeKind::Type, _) => "The cycle is in types alone, so it costs nothing at run time.".to_owned(),
        _ => {
            "Imports inside functions keep the cycle from load time, which hides it and does not remove it.".to_owned()
        }
    }
}

pub fn module_cycles(context: &Context) -> Outcome {
    Ok(cycles(context, Level::Module, "folder", "None of them can be moved or replaced alone.").into_iter().collect())
}

pub fn file_cycles(context: &Context) -> Outcome {
    let why = "A cycle at load time makes the result depend on which file is loaded first.";
    Ok(cycles(context, Level::File, "file", why).into_iter().collect())
}

/// The load-time cycles at `level`.
fn cycles(context: &Context, level: Level, noun: &str, why: &str) -> Option<Finding> {
    let view = context.structure.architecture.projection(level);
    let tangles = context.structure.tangles(level).filter(|tangle| tangle.when == EdgeKind::Load);
    // Where a compiler reads all files before any runs, their order does not matter.
    let has_load_order =
        |tangle: &&Tangle| view.graph().file(view.node(tangle.members[0]).files[0]).traits.loading.is_ordered;
    let tangles = tangles.filter(|tangle| level != Level::File || has_load_order(tangle));
    let (worst, cores) = (tangles.clone().next()?, tangles.clone().flat_map(|tangle| &tangle.load_cores));
    let members: usize = cores.clone().map(Vec::len).sum();
    // A folder or package that shares a cycle with its own contents is the least telling case.
    let is_telling = |link: &&Link| {
        let (from, to) = (view.name(link.from), view.name(link.to));
        let is_barrel = |node| level == Level::File && view.graph().file(view.node(node).files[0]).barrel;
        let is_mutual = view.link(link.to, link.from).is_some_and(|back| back.kind == EdgeKind::Load);
        let is_nested = from.starts_with(to) || to.starts_with(from) || is_barrel(link.from) || is_barrel(link.to);
        link.kind == EdgeKind::Load && is_mutual && !is_nested
    };
    let pair = tangles.flat_map(|tangle| view.links_within(tangle)).find(is_telling);
    let pair = pair.map(|link| vec![link.from, link.to]);
    let example = pair.as_ref().unwrap_or(&worst.example);
    let steps = example.iter().zip(example.iter().cycle().skip(1));
    let chain: Vec<_> = example.iter().chain(&example[..1]).map(|&node| code(view.name(node))).collect();
    let detail = format!(
        "Without lazy and type-only imports, they form {}{} of {}. One short cycle is {}. {why}",
        count(cores.clone().count(), "tangle"),
        agree(cores.clone().count(), "", ", the largest"),
        count(cores.map(Vec::len).max()?, noun),
        chain.join(" → "),
    );
    let title = format!("{} of {} are in cycles", number(members), count(view.nodes().len(), noun));
    let places = context.structure.samples(view, steps.filter_map(|(&from, &to)| view.link(from, to)));
    Some(Concern.finding(title, detail).at(places))
}

pub fn shared_code(context: &Context) -> Outcome {
    context.needs_domains()?;
    let (structure, view) = (context.structure, context.structure.domains);
    let is_shared = |&node: &_| SHARED_FOLDERS.contains(&view.name(node));
    let is_feature = |link: &&Link| {
        let domain = structure.architecture.domains().of(view.node(link.to).files[0]);
        domain.is_some_and(|domain| domain.role == Role::Domain) && !is_shared(&link.to)
    };
    let is_mutual = |link: &&Link| view.link(link.to, link.from).is_some();
    let finding = |node| {
        let (name, users) = (view.name(node), view.coupling(node).ca as usize);
        let mut back: Vec<_> = view.links_from(node).iter().filter(is_feature).filter(is_mutual).collect();
        back.sort_by_key(|link| Reverse(link.weight));
        let imports = back.iter().map(|link| link.weight as usize).sum();
        let detail = format!(
            "{} is used by {}, yet it imports {}, which {} on it ({}). Whatever needs one helper is then tied to \
             those features too.",
            code(name),
            count(users, "domain"),
            names(back.iter().map(|link| view.name(link.to))),
            agree(back.len(), "depends", "depend"),
            count(imports, structure.link_noun()),
        );
        let title = format!("Shared code in {name} knows its users");
        (imports > 0).then(|| Concern.finding(title, detail).at(structure.samples(view, back)))
    };
    Ok(view.node_ids().filter(is_shared).filter_map(finding).collect())
}

pub fn propagation_cost(context: &Context) -> Outcome {
    let structure = context.structure;
    let (files, cost) = (structure.files.nodes().len(), structure.metrics.propagation_cost);
    require(files >= FEWEST_FILES, "The project is too small for these figures to mean much.")?;
    let (low, high) = PROPAGATION_LIMITS;
    let is_low = cost < low;
    // Many files with no links, such as translations, can hide a tangled core in the average.
    if is_low && structure.metrics.tangled_share >= TANGLED_LIMITS.1 {
        return Ok(Vec::new());
    }
    let verdict = if is_low { Strength } else { Verdict::risk_if(cost >= high) };
    let detail = format!(
        "A change to the average file can reach {:.0} of the other {}, directly or not{}. {}",
        cost * (files - 1) as f64,
        number(files - 1),
        if files > MOST_TARGETS { " (estimated from a sample)" } else { "" },
        if is_low {
            "Files with no links are in that average too. These files carry the most dependents:"
        } else {
            "That is how much has to be retested and kept in mind. These files pass the most change on:"
        },
    );
    let traffic = |file| structure.dependents(file) * if is_low { 1 } else { structure.links_from(file).len() };
    let mut busiest: Vec<_> = structure.file_ids().filter(|&file| traffic(file) > 0).collect();
    busiest.sort_by_key(|&file| Reverse(traffic(file)));
    let places = busiest.into_iter().take(3).map(|file| super::smells::degrees(structure, file));
    Ok(vec![verdict.finding(format!("Propagation cost is {}", percent(cost)), detail).at(places)])
}

pub fn tangled_share(context: &Context) -> Outcome {
    let structure = context.structure;
    let (metrics, files) = (structure.metrics, structure.files.nodes().len());
    let Some(largest) = structure.tangles(Level::File).max_by_key(|tangle| tangle.members.len()) else {
        let detail = format!(
            "None of the {} between {} closes a cycle, other than within what the language compiles as one unit.",
            count(structure.files.links().len(), "dependency"),
            count(files, "file"),
        );
        let has_links = structure.files.links().len() > 1;
        let title = if structure.has_harmless_tangles() {
            "No tangle of files crosses packages"
        } else {
            "No code is in a tangle"
        };
        return Ok(has_links.then(|| Strength.finding(title, detail)).into_iter().collect());
    };
    let (low, high) = TANGLED_LIMITS;
    let is_severe = metrics.tangled_share >= high && files >= FEWEST_FILES;
    let verdict = if metrics.tangled_share < low { Strength } else { Verdict::risk_if(is_severe) };
    let detail = format!(
        "{} of {} lie on a cycle, counting lazy and type-only imports. In the largest tangle, each of {} depends on \
         all the others. Its largest files:",
        number(metrics.tangled_files),
        count(files, "file"),
        count(largest.members.len(), "file"),
    );
    let mut members: Vec<_> = largest.members.iter().map(|&node| structure.graph.file(structure.file(node))).collect();
    members.sort_by_key(|file| Reverse(file.lines));
    let places = members.iter().take(3).map(|file| place(&file.path, 0, count(file.lines as usize, "line")));
    let only = if verdict == Strength { "Only " } else { "" };
    let which = if structure.has_harmless_tangles() { " across packages" } else { "" };
    let title = format!("{only}{} of the code is in tangles{which}", percent(metrics.tangled_share));
    Ok(vec![verdict.finding(title, detail).at(places)])
}
