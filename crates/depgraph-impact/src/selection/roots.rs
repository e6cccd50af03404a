//! Which of the unseen sources may act while tests run, and how to say why.

use depgraph_core::traits::ImportEffect;
use depgraph_core::uses::{Node, UnseenSource, UseGraph, is_created_by_product, symbols_of};
use depgraph_core::{
    FileId, Graph, Language, ReferenceKind, Sign, SkipReason, SymbolId, SymbolKind, Target, UnseenCaller, is_specimen,
};
use rustc_hash::FxHashSet;

use super::audience::Audience;
use super::premises::Premises;
use super::spread::Spread;
use crate::{Seeds, Settlement, UnknownReach};

const UNUSED_SUPPORT: &str = "test support that no test imports, so any test may load or read it";
const COMPUTED_NAME: &str = "code that nothing imports, in a project that loads code by computed name";

/// An unseen source that counts.
pub(super) struct Root {
    /// Its position in [`UseGraph::unseen`].
    pub(super) number: u32,
    why: Why,
}

enum Why {
    Sign(u32),
    /// The sign of a script.
    Command(u32),
    Convention(FileId),
    ComputedName(FileId),
    Support(FileId),
    Program(FileId),
    Operator(SymbolId),
    Registrar(FileId, u32),
}

pub(super) fn find(graph: &Graph, uses: &UseGraph, premises: &Premises, spread: &Spread) -> Vec<Root> {
    let symbols = symbols_of(graph);
    let is_tested = |node| spread.is_tested(uses.id(node));
    let starts_programs = is_tested(Node::Driver) || premises.blind_tests().next().is_some();
    let (by_convention, by_computed_name) = (premises.by_convention(), premises.by_computed_name());

    let sign_counts = |caller: &UnseenCaller| match caller.sign {
        _ if premises.is_sample(&caller.path) => false,
        Sign::Scripted => starts_programs,
        Sign::Convention => premises.is_framework_file(&caller.path),
        Sign::Base if is_only_given(graph, caller.target, &by_convention) => false,
        // The tests that run the giver are the ones whose library has it.
        _ => !caller.giver.is_some_and(|giver| is_tested(Node::running(symbols, giver))),
    };
    let why_loaded = |id: FileId| {
        let family = graph.file(id).family();
        if graph.file(id).entry {
            starts_programs.then_some(Why::Program(id))
        } else if uses.files().is_support(id) {
            let may_act = !is_tested(Node::Loaded(id)) && acts_by_itself(graph, id);
            (by_convention.contains(&family) || may_act).then_some(Why::Support(id))
        } else if by_convention.contains(&family) {
            Some(Why::Convention(id))
        } else {
            // The tests that run a loader have a chain to all that it may load.
            let is_bounded = is_tested(Node::Loader(family as u32));
            (by_computed_name.contains(&family) && !is_bounded).then_some(Why::ComputedName(id))
        }
    };
    let why = |source: UnseenSource| match source {
        UnseenSource::Sign(at) => match &graph.unseen().callers[at as usize] {
            caller if !sign_counts(caller) => None,
            caller if caller.sign == Sign::Scripted => Some(Why::Command(at)),
            _ => Some(Why::Sign(at)),
        },
        UnseenSource::Orphan(file) => why_loaded(file).filter(|_| premises.is_orphan(file)),
        UnseenSource::Program(file) => starts_programs.then_some(Why::Program(file)),
        UnseenSource::Operator(id) => Some(Why::Operator(id)),
        UnseenSource::Registrar(id, line) => {
            let file = symbols.get(id).file;
            (!premises.is_sample(&graph.file(file).path)).then_some(Why::Registrar(file, line))
        }
    };
    uses.unseen().iter().zip(0..).filter_map(|(&source, number)| Some(Root { number, why: why(source)? })).collect()
}

/// Whether a library has the type only where the project creates it or loads its file, which the arrows show. Nothing
/// scans for types, and the product does create this one, unless none can be.
fn is_only_given(graph: &Graph, target: Target, by_convention: &FxHashSet<Language>) -> bool {
    let (symbols, Target::Symbol(id)) = (symbols_of(graph), target) else { return false };
    let (symbol, file) = (symbols.get(id), graph.file(symbols.get(id).file));
    let is_extended = || symbols.references_to(target).any(|used| used.kind == ReferenceKind::Inheritance);
    let is_only_a_base = (symbol.is_abstract || symbol.kind == SymbolKind::Interface) && is_extended();
    let loading = &file.traits.loading;
    let is_given = if loading.finds_only_named_types() {
        is_only_a_base || is_created_by_product(graph, id)
    } else {
        loading.import == ImportEffect::RunsFile && is_created_by_product(graph, id)
    };
    is_given && !by_convention.contains(&file.family())
}

/// Whether a runner or a library could make the file do something without naming what is in it. Plain classes that
/// nothing names do nothing.
fn acts_by_itself(graph: &Graph, file: FileId) -> bool {
    let symbols = symbols_of(graph);
    let acts = |id: SymbolId| {
        let symbol = symbols.get(id);
        let runs_code = || symbols.references_from(id).any(|used| used.kind == ReferenceKind::Call);
        symbol.decorated
            || symbol.foreign_base
            || (matches!(symbol.kind, SymbolKind::File | SymbolKind::Module) && runs_code())
    };
    !graph.file(file).traits.loading.finds_only_named_types() || symbols.in_file(file).any(acts)
}

impl Root {
    /// Whether it runs in a process of its own.
    pub(super) fn is_program(&self) -> bool {
        matches!(self.why, Why::Program(_) | Why::Command(_))
    }

    pub(super) fn cause(&self, graph: &Graph, uses: &UseGraph) -> UnknownReach {
        let mut files = uses.unseen()[self.number as usize].files(graph);
        files.retain(|&file| !graph.file(file).has_declared_users);
        UnknownReach { settlement: Some(Settlement::link(graph, files)), ..self.describe(graph) }
    }

    fn describe(&self, graph: &Graph) -> UnknownReach {
        let (file, cause) = match self.why {
            Why::Sign(at) | Why::Command(at) => return cause_of_sign(graph, &graph.unseen().callers[at as usize]),
            Why::Operator(id) => {
                let symbol = symbols_of(graph).get(id);
                let cause = format!("`{}` is an operator, whose uses do not name it", symbol.name);
                return UnknownReach::new(&graph.file(symbol.file).path, symbol.line, cause);
            }
            Why::Registrar(file, line) => {
                let cause = "nothing uses this, so it may register code when a program starts";
                return UnknownReach::new(&graph.file(file).path, line, cause);
            }
            Why::Convention(file) => (file, "code that nothing imports, in a project that loads code by convention"),
            Why::ComputedName(file) => (file, COMPUTED_NAME),
            Why::Support(file) => (file, UNUSED_SUPPORT),
            Why::Program(file) => (file, "a program that a test may start"),
        };
        let (file, family) = (graph.file(file), graph.file(file).family());
        let audience = if matches!(self.why, Why::Program(_)) { Audience::Drivers } else { Audience::Family(family) };
        UnknownReach { audience, ..UnknownReach::new(&file.path, 1, cause) }
    }
}

pub(crate) fn cause_of_sign(graph: &Graph, caller: &UnseenCaller) -> UnknownReach {
    let (symbols, word) = (symbols_of(graph), &caller.word);
    let target = match caller.target {
        Target::Symbol(id) => Some(id),
        Target::Member(name) => symbols.members_named(name).next(),
        _ => None,
    };
    let name = target.map(|id| symbols.qualified_name(id)).unwrap_or_default();
    let cause = match caller.sign {
        Sign::Decorator => format!("`{word}` hands `{name}` to a library"),
        Sign::Base => format!("`{name}` is built on `{word}`, so a library may call it"),
        Sign::Argument => format!("`{name}` is passed to a library's `{word}`"),
        Sign::Registration => format!("`{name}` is passed to `{word}` when the file loads"),
        Sign::Convention => "a file that a framework or a runner loads by its name".to_owned(),
        Sign::Binding => format!("native code that another language calls, through `{word}`"),
        Sign::Named => format!("`{word}` is named in a file that is not read as source"),
        Sign::Scripted => format!("`{word}` is run by a command that a test may start"),
        Sign::Limit => format!("`{word}` is named in a file that reached a limit: {}", limit_of(graph, &caller.path)),
    };
    let audience = match target {
        _ if caller.sign == Sign::Scripted => Audience::Drivers,
        Some(id) if graph.file(symbols.get(id).file).is_resource() => Audience::Everyone,
        Some(id) if caller.sign != Sign::Binding => Audience::Family(graph.file(symbols.get(id).file).family()),
        _ => Audience::Everyone,
    };
    UnknownReach { audience, ..UnknownReach::new(&caller.path, caller.line, cause) }
}

fn limit_of<'a>(graph: &'a Graph, path: &str) -> &'a str {
    let mut entries = graph.skipped().iter().filter(|skipped| skipped.reason != SkipReason::PartlyParsed);
    entries.find(|skipped| skipped.path == path).map_or("", |skipped| &skipped.detail)
}

/// The causes that lie in the seeds themselves, or in how the tree was read.
pub(super) fn of_seeds(graph: &Graph, uses: &UseGraph, premises: &Premises, seeds: &Seeds) -> Vec<UnknownReach> {
    let files = seeds.files(graph);
    let by_computed_name = premises.by_computed_name();
    let is_plugin = |id| {
        let file = graph.file(id);
        premises.is_orphan(id) && file.traits.loading.by_name && by_computed_name.contains(&file.family())
    };
    let mut causes = Vec::new();
    for &id in &files {
        let path = &graph.file(id).path;
        if graph.symbols().is_none() {
            let cause = "its callers are not known, because the graph has no symbols";
            causes.push(UnknownReach { settlement: None, ..UnknownReach::new(path, 1, cause) });
        } else if uses.files().is_support(id) && premises.is_orphan(id) {
            let settlement = Some(Settlement::link(graph, [id]));
            causes.push(UnknownReach { settlement, ..UnknownReach::new(path, 1, UNUSED_SUPPORT) });
        } else if is_plugin(id) {
            let (settlement, audience) =
                (Some(Settlement::link(graph, [id])), Audience::Family(graph.file(id).family()));
            causes.push(UnknownReach { settlement, audience, ..UnknownReach::new(path, 1, COMPUTED_NAME) });
        }
    }
    for skipped in graph.skipped().iter().filter(|_| !files.is_empty()) {
        let (path, detail) = (&skipped.path, &skipped.detail);
        let cause = match skipped.reason {
            SkipReason::Limit if seeds.paths.contains(path) => format!("a limit was reached: {detail}"),
            SkipReason::BadManifest if !is_specimen(path) => format!("a manifest that does not parse: {detail}"),
            SkipReason::Unreadable if !is_specimen(path) => format!("it could not be read: {detail}"),
            _ => continue,
        };
        causes.push(UnknownReach::new(path, 1, cause));
    }
    causes
}
