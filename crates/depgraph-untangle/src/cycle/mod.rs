//! Files that import each other, and the lightest repair that frees the most of them at load time.
//!
//! `survey` describes a tangle as definitions and imports, core's search says which to change, and `repair` has them
//! changed. Whether the files still load as they did is checked on the result (`load`).

mod repair;
mod survey;

use std::collections::BTreeSet;

use depgraph_core::{
    Diagnostic, EdgeFilter, EdgeKind, FileId, Level, Link, Move, NodeId, Projection, Severity, Tangle,
};

pub(crate) use self::repair::repair;
use crate::finding::{Finding, Remedy, Subject};
use crate::limits::{SHOWN_CUTS, SHOWN_STEPS};
use crate::text::listed;
use crate::tree::Tree;

const RULE: &str = "import-cycle";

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
            Finding::new(diagnostic.with_help(fix), Subject::Style)
        }
        _ => Finding::new(diagnostic, Subject::Cycle(members)),
    })
}

pub(crate) fn remedy(tree: &Tree, members: &[FileId]) -> Remedy {
    let reason = match repair(tree, members, &BTreeSet::new()) {
        Ok((advice, repair)) => return Remedy { advice, is_plan: true, repair: Ok(repair) },
        Err(reason) => reason,
    };
    let filter = EdgeFilter::default().tests(true).only([EdgeKind::Load]);
    let files =
        Projection::grouped(tree.graph, Level::File, filter, |file| members.contains(&file).then(|| tree.path(file)));
    let tangle = files.tangles().into_iter().next();
    let moves = tangle.as_ref().and_then(|tangle| moves(&files, tangle));
    let cuts = || tangle.as_ref().map(|tangle| cuts(tree, &files, tangle)).unwrap_or_default();
    Remedy { is_plan: moves.is_some(), advice: moves.unwrap_or_else(cuts), repair: Err(reason) }
}

/// The moves that a person could make, in any language. `None` if none frees a file.
fn moves(files: &Projection, tangle: &Tangle) -> Option<String> {
    let plan = files.moves(tangle).filter(|plan| !plan.moves.is_empty())?;
    let describe = |Move { file, symbols, to, lines, .. }: &Move| match lines {
        0 => format!("Import {} from `{to}`, and not through `{file}`.", listed(symbols)),
        _ => format!("Move {} from `{file}` to `{to}`.", listed(symbols)),
    };
    let mut steps: Vec<_> = plan.moves.iter().take(SHOWN_STEPS).map(describe).collect();
    if plan.moves.len() > SHOWN_STEPS {
        steps.push(format!(
            "`depgraph cycles --level file --when load` lists {} more steps.",
            plan.moves.len() - SHOWN_STEPS
        ));
    }
    if plan.left > 0 {
        steps.push(format!("{} of the {} files then stay in a cycle.", plan.left, tangle.members.len()));
    }
    Some(steps.join(" "))
}

/// The lightest imports to remove, and the symbols behind them.
fn cuts(tree: &Tree, files: &Projection, tangle: &Tangle) -> String {
    let links = files.cut(tangle).links;
    let describe = |link: &Link| {
        let (from, to) = (file_of(files, link.from), file_of(files, link.to));
        let used = tree.targets(from, &(0..u32::MAX)).map(|id| tree.symbol(id));
        let used = used.filter(|one| one.file == to && one.parent.is_some_and(|it| tree.symbol(it).parent.is_none()));
        let names: BTreeSet<_> = used.map(|one| &one.name).collect();
        let what =
            if names.is_empty() { "the import of".to_owned() } else { format!("the use of {} from", listed(names)) };
        format!("{what} `{}` in `{}`", tree.path(to), tree.path(from))
    };
    let shown: Vec<_> = links.iter().take(SHOWN_CUTS).map(describe).collect();
    let more = match links.len() - shown.len() {
        0 => String::new(),
        rest => format!("; and {rest} more, which `depgraph cycles --level file --when load` lists"),
    };
    format!(
        "No move of whole definitions frees a file. Remove {}{more}, by passing in what is needed.",
        shown.join("; ")
    )
}
