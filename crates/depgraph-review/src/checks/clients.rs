//! Checks of how far the clients of databases, brokers and outside services have spread.

use depgraph_core::{EdgeKind, Level};
use depgraph_render::internal::count;

use super::{Context, require};
use crate::finding::Verdict::{Concern, Strength};
use crate::finding::{Outcome, place};
use crate::prose::{agree, list};
use crate::survey::{Kind, Technology, is_product, is_under};

/// A client that more folders import has no adapter.
const MOST_ADAPTER_FOLDERS: usize = 3;

pub fn adapters(context: &Context) -> Outcome {
    let kinds = [Kind::Database, Kind::Store, Kind::Service];
    containment(context, &kinds, "No client of a known database or outside service is imported.")
}

pub fn messaging(context: &Context) -> Outcome {
    containment(context, &[Kind::Broker], "No client of a known message broker or job queue is imported.")
}

pub fn model_clients(context: &Context) -> Outcome {
    containment(context, &[Kind::Model], "No client of a known language model is imported.")
}

/// Whether the clients of these kinds are imported in few places.
fn containment(context: &Context, kinds: &[Kind], otherwise: &str) -> Outcome {
    let folders = |technology: &Technology| technology.modules(context.structure).len();
    let (spread, mut kept): (Vec<_>, Vec<_>) =
        context.survey.using(kinds).partition(|technology| folders(technology) > MOST_ADAPTER_FOLDERS);
    require(spread.len() + kept.len() > 0, otherwise)?;
    let leak = |technology: &&Technology| {
        let detail = format!(
            "Its client is imported by {} in {}. Replacing it, or faking it in a test, means visiting each.",
            count(technology.uses.len(), "file"),
            count(folders(technology), "folder"),
        );
        let title = format!("{} has no single adapter", technology.name);
        Concern.finding(title, detail).at(context.imports(technology))
    };
    let mut findings: Vec<_> = spread.iter().map(leak).collect();
    // In a project of few folders, a few is all of them.
    let all_folders = context.structure.architecture.projection(Level::Module).nodes().len();
    kept.retain(|technology| 2 * folders(technology) <= all_folders);
    if let Some(most) = kept.iter().map(|technology| folders(technology)).max() {
        let detail = format!(
            "{} {} imported in {}{}, and no other folder imports {}.",
            list(kept.iter().map(|technology| technology.name)),
            agree(kept.len(), "is", "are each"),
            if most > 1 && kept.len() > 1 { "at most " } else { "just " },
            count(most, "folder"),
            agree(kept.len(), "it", "them"),
        );
        let title = format!("{} {} contained", count(kept.len(), "client"), agree(kept.len(), "is", "are"));
        let places = kept.iter().filter_map(|technology| context.imports(technology).next());
        findings.push(Strength.finding(title, detail).at(places));
    }
    Ok(findings)
}

pub fn pure_core(context: &Context) -> Outcome {
    let structure = context.structure;
    // Among components, `domain` only groups the views by their subject.
    let is_core = |path: &str| is_under(path, &["domain", "usecases", "use_cases"]) && !is_under(path, &["components"]);
    let core: Vec<_> =
        structure.file_ids().filter(|&file| is_product(structure, file) && is_core(structure.path(file))).collect();
    require(!core.is_empty(), "No folder is named as the domain core.")?;
    let kinds = [Kind::OUTSIDE, &[Kind::Framework, Kind::Orm]].concat();
    let in_core = |technology: &Technology| technology.files().any(|file| is_core(structure.path(file)));
    let known: Vec<_> = context.survey.using(&kinds).filter(|technology| in_core(technology)).collect();
    if known.is_empty() {
        let reached = structure.reach(core.iter().copied(), |edge| edge.kind <= EdgeKind::Lazy);
        if context.survey.using(&kinds).flat_map(Technology::files).any(|file| reached.contains(&file)) {
            return Err("The domain core imports no infrastructure itself, but loads files that do.".to_owned());
        }
        let detail = format!(
            "None of its {} imports a known web framework, ORM or client, directly or not.",
            count(core.len(), "file"),
        );
        let folder = place(structure.graph.file(core[0]).module(), 0, "");
        return Ok(vec![Strength.finding("The domain core loads no known infrastructure", detail).at([folder])]);
    }
    let imports = known.iter().flat_map(|technology| context.imports(technology));
    let places: Vec<_> = imports.filter(|place| is_core(&place.file)).collect();
    let detail = format!(
        "It has {} of {} among its {}. The rules cannot run, or be tested, without them.",
        count(places.len(), "import"),
        list(known.iter().map(|technology| technology.name)),
        count(core.len(), "file"),
    );
    let how = "Declare what the core needs as an interface there, and implement it in an adapter outside.";
    let finding = Concern.finding("The domain core knows its infrastructure", detail).at(places);
    Ok(vec![finding.remedy("Put a port between the domain core and its infrastructure", how)])
}
