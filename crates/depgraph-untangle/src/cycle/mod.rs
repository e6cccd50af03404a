//! Files that import each other, and the lightest repair that frees the most of them at load time.
//!
//! `survey` describes a tangle as definitions and imports, core's search says which to change, and `repair` has them
//! changed. Whether the files still load as they did is checked on the result (`load`).

mod repair;
mod survey;
mod tolerated;
mod verdict;

use std::collections::BTreeSet;

use depgraph_core::traits::ImportEffect;
use depgraph_core::{
    Diagnostic, EdgeFilter, EdgeKind, FileId, Level, Link, Move, NodeId, Projection, ReferenceKind, Severity,
    SymbolKind, Tangle, Target,
};

pub(crate) use self::repair::repair;
use self::verdict::{Moved, Work};
use crate::finding::{Finding, Remedy, Step, Subject};
use crate::limits::{SHOWN_CUTS, SHOWN_STEPS};
use crate::text::listed;
use crate::tree::Tree;

const RULE: &str = "import-cycle";
/// A plan for a person to carry out must free one in this many of the files.
const LEAST_SHARE: usize = 20;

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
            format!(
                "{who} at load time, so they depend on the order in which they load, and one more import or top-level use can break them."
            ),
        ),
        EdgeKind::Load => (
            if is_tolerated(tree, members[0]) { Severity::Warning } else { Severity::Critical },
            format!("{who}, so none can be understood, tested or reused without the others."),
        ),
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
        _ => Finding { size: members.len(), ..Finding::new(diagnostic, Subject::Cycle(members)) },
    })
}

/// Whether the language finds a name whatever the order in which files are read.
fn is_tolerated(tree: &Tree, file: FileId) -> bool {
    matches!(tree.graph.file(file).traits.loading.import, ImportEffect::Names | ImportEffect::PastesHeader)
}

/// The remedy, and why it is only a matter of style if it is. `Err` has the advice for a cycle that does no harm and has
/// no small remedy.
pub(crate) fn remedy(tree: &Tree, members: &[FileId]) -> Result<(Remedy, Option<&'static str>), String> {
    // In any other language, a cycle is either harmless or does not compile.
    let is_script = tree.profile(members[0]).modules.moves_definitions;
    let judge =
        |drawback: Option<&'static str>| is_script.then(|| verdict::intent(tree, members).or(drawback)).flatten();
    let planned = |advice, work: &Work, repair| {
        let step = if 2 * work.left <= members.len() { Step::Cheap } else { Step::Planned };
        (Remedy { advice, step, repair }, judge(work.drawback(tree)))
    };
    let reason = match repair(tree, members, &BTreeSet::new()) {
        Ok((advice, work, repair)) => return Ok(planned(advice, &work, Ok(repair))),
        Err(reason) => reason,
    };
    if is_tolerated(tree, members[0]) {
        let harmless = "Nothing needs to change, since the language allows it. No small move was found to part them.";
        let (advice, left) = tolerated::plan(tree, members).ok_or(harmless)?;
        let drawback = Work { left, ..Work::default() }.drawback(tree);
        return Ok((Remedy { advice, step: Step::Planned, repair: Err(reason) }, drawback));
    }
    let filter = EdgeFilter::default().tests(true).only([EdgeKind::Load]);
    let files =
        Projection::grouped(tree.graph, Level::File, filter, |file| members.contains(&file).then(|| tree.path(file)));
    let tangle = files.tangles().into_iter().next();
    if let Some((advice, work)) = tangle.as_ref().and_then(|tangle| moves(tree, &files, tangle)) {
        let is_worth_it = LEAST_SHARE * members.len().saturating_sub(work.left) >= members.len();
        return if is_worth_it { Ok(planned(advice, &work, Err(reason))) } else { Err(advice) };
    }
    let is_used_early = members.iter().any(|&file| uses_others_at_load(tree, file, members));
    if !is_used_early && members.iter().all(|&file| has_live_imports(tree, file)) {
        return Err("Nothing needs to change, since they use each other only once all are loaded. No small move was \
                    found to part them."
            .to_owned());
    }
    let advice = tangle.map(|tangle| cuts(tree, &files, &tangle)).unwrap_or_default();
    let drawback = (!is_used_early).then_some("no move was found that ends the cycle");
    Ok((Remedy { advice, step: Step::Unknown, repair: Err(reason) }, judge(drawback)))
}

/// Whether the file is an ES module.
fn has_live_imports(tree: &Tree, file: FileId) -> bool {
    let loading = &tree.graph.file(file).traits.loading;
    loading.import == ImportEffect::RunsFile && !loading.defers_for_cycles && !tree.mentions(file, "require(")
}

/// Whether anything but the file's functions names the other `members`.
fn uses_others_at_load(tree: &Tree, file: FileId, members: &[FileId]) -> bool {
    let is_function =
        |id| matches!(tree.symbol(id).kind, SymbolKind::Function | SymbolKind::Method | SymbolKind::Constructor);
    let early = tree.symbols.in_file(file).filter(|&id| !tree.around(id).any(is_function));
    let is_other = |other: FileId| other != file && members.contains(&other);
    early.flat_map(|id| tree.symbols.references_from(id)).any(|one| {
        !matches!(one.kind, ReferenceKind::Import | ReferenceKind::ReExport | ReferenceKind::Type)
            && matches!(one.to, Target::Symbol(id) if is_other(tree.symbol(id).file))
    })
}

/// What a plan gains that leaves `left` of `all` files in a cycle.
fn outcome(all: usize, left: usize) -> String {
    match left {
        0 => "That ends the cycle.".to_owned(),
        _ => format!("That frees {} of the {all} files, and {left} stay in a cycle.", all.saturating_sub(left)),
    }
}

/// The moves that a person could make, in words and in numbers. `None` if none frees a file, or one would only rename a file.
fn moves(tree: &Tree, files: &Projection, tangle: &Tangle) -> Option<(String, Work)> {
    let empties =
        |one: &Move| tree.graph.find(&one.file).is_some_and(|file| 5 * one.lines > 4 * tree.graph.file(file).lines);
    // A declaration file stands for its script, and nothing can be loaded from it.
    let misleads = |one: &Move| empties(one) || tree.graph.find(&one.to).is_some_and(|to| tree.only_declares(to));
    let plan = files.moves(tangle).filter(|plan| !plan.moves.is_empty() && !plan.moves.iter().any(misleads))?;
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
    steps.push(outcome(tangle.members.len(), plan.left));
    let moved =
        |one: &Move| Some(Moved { file: tree.graph.find(&one.file)?, names: one.symbols.clone(), lines: one.lines });
    let moves = plan.moves.iter().filter(|one| !one.is_redirect()).filter_map(moved).collect();
    Some((steps.join(" "), Work { steps: plan.moves.len(), moves, left: plan.left }))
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
        "No move of a definition was found that frees a file. Remove {}{more}, by importing from elsewhere or passing \
         in what is needed.",
        shown.join("; ")
    )
}
