//! The code that has an unseen caller, each with the sign that shows it.

use depgraph_core::traits::ImportEffect;
use depgraph_core::{
    FileId, Graph, Reference, ReferenceKind, Sign, SkipReason, Symbol, SymbolId, SymbolKind, Target, UnseenCaller,
    is_build_file, is_sample,
};

use super::audience::Audience;
use super::exposure;
use super::flow::Flow;
use super::loading::Loading;
use super::nodes::{Node, Nodes};
use super::spread::Spread;
use crate::paths::{folder, stem};
use crate::seeds::{is_type, symbols_of};
use crate::{Seeds, UnknownReach};

const UNUSED_SUPPORT: &str = "test support that no test imports, so any test may load or read it";

pub(super) struct Root<'a> {
    pub(super) node: Node,
    why: Why<'a>,
}

enum Why<'a> {
    Sign(&'a UnseenCaller),
    Convention(FileId),
    ComputedName(FileId),
    Support(FileId),
    Program(FileId),
    Operator(&'a Symbol),
    Registrar(FileId, u32),
}

pub(super) fn find<'a>(flow: &Flow<'a>, spread: &Spread, loading: &Loading) -> Vec<Root<'a>> {
    let graph = flow.graph;
    let is_tested = |node| spread.share_a_test(node, node);
    let is_blind = |id| loading.is_test_case(id) && loading.is_blind(id);
    let starts_programs = is_tested(flow.nodes.driver()) || graph.file_ids().any(is_blind);
    let (by_convention, by_computed_name) = (loading.by_convention(), loading.by_computed_name());

    let mut roots = Vec::new();
    for caller in &graph.unseen().callers {
        // The tests that run the giver are the ones whose library has it.
        let is_bounded = caller.giver.is_some_and(|giver| is_tested(flow.nodes.symbol(giver)));
        let applies = match caller.sign {
            Sign::Scripted => starts_programs,
            Sign::Convention => loading.is_framework_file(&caller.path),
            _ => !is_bounded,
        };
        if applies && !loading.is_sample(&caller.path) && counts(graph, caller) {
            roots.extend(exposure::node(flow.nodes, caller.target).map(|node| Root { node, why: Why::Sign(caller) }));
        }
    }
    for id in graph.file_ids().filter(|&id| loading.is_orphan(id) && graph.file(id).traits.loading.by_name) {
        let family = graph.file(id).family();
        let why = if graph.file(id).entry {
            starts_programs.then_some(Why::Program(id))
        } else if loading.is_support(id) {
            (by_convention.contains(&family) || !is_tested(Nodes::loaded(id))).then_some(Why::Support(id))
        } else if by_convention.contains(&family) {
            Some(Why::Convention(id))
        } else {
            by_computed_name.contains(&family).then_some(Why::ComputedName(id))
        };
        roots.extend(why.map(|why| Root { node: flow.whole(id), why }));
    }
    for id in graph.file_ids().filter(|&id| starts_programs && is_program(graph, id)) {
        let mains = flow.symbols.in_file(id).filter(|&main| flow.symbols.get(main).name.eq_ignore_ascii_case("main"));
        let mut nodes: Vec<Node> = mains.map(|main| flow.nodes.symbol(main)).collect();
        // Compiled code with no `main` is a library.
        if !nodes.is_empty() || graph.file(id).traits.loading.by_name {
            nodes.push(Nodes::loaded(id));
        }
        roots.extend(nodes.into_iter().map(|node| Root { node, why: Why::Program(id) }));
    }
    for (index, symbol) in flow.symbols.all().iter().enumerate().filter(|(_, symbol)| !symbol.test) {
        let id = SymbolId::new(index);
        if is_free_operator(graph, symbol) {
            roots.push(Root { node: flow.nodes.symbol(id), why: Why::Operator(symbol) });
        } else if let Some(line) = registration(graph, id)
            && !loading.is_sample(&graph.file(symbol.file).path)
        {
            roots.push(Root { node: flow.nodes.symbol(id), why: Why::Registrar(symbol.file, line) });
        }
    }
    roots
}

/// Whether it adds an operator to a type from outside the tree, which any code in sight can use without a name.
fn is_free_operator(graph: &Graph, symbol: &Symbol) -> bool {
    let loading = &graph.file(symbol.file).traits.loading;
    // Where an import runs the file, such a function already runs for all who load it.
    let needs_no_import = loading.by_name && loading.import != ImportEffect::RunsFile;
    let is_operator =
        symbol.implicit && symbol.kind == SymbolKind::Function && !symbol.decorated && &*symbol.name != "main";
    let has_no_type = || symbol.parent.is_some_and(|parent| !is_type(symbols_of(graph).get(parent).kind));
    is_operator && needs_no_import && has_no_type()
}

/// The line at which a static, a macro call or top-level code holds a function, if nothing uses it. It can then only
/// be there for the linker or the start of the program to act on.
fn registration(graph: &Graph, id: SymbolId) -> Option<u32> {
    let (symbols, symbol) = (symbols_of(graph), symbols_of(graph).get(id));
    let file = graph.file(symbol.file);
    if file.traits.loading.by_name || file.traits.loading.has_init_functions || file.test {
        return None;
    }
    let is_outermost = |parent| matches!(symbols.get(parent).kind, SymbolKind::File | SymbolKind::Module);
    let is_unused = symbol.parent.is_some_and(is_outermost)
        && symbols.references_to(Target::Symbol(id)).all(|used| used.from == id);
    let is_offered = symbol.public && !symbol.decorated && !file.traits.has_headers();
    let is_candidate = match symbol.kind {
        SymbolKind::File => true,
        _ if symbol.implicit => is_unused && &*symbol.name != "main",
        SymbolKind::Variable => is_unused && !is_offered,
        _ => false,
    };
    let is_code = |target: SymbolId| matches!(symbols.get(target).kind, SymbolKind::Function | SymbolKind::Constructor);
    let holds_code = |used: &&Reference| {
        matches!(used.kind, ReferenceKind::Value | ReferenceKind::Call)
            && matches!(used.to, Target::Symbol(target) if is_code(target) && !symbols.get(target).test)
    };
    is_candidate.then(|| symbols.references_from(id).find(holds_code)).flatten().map(|used| used.line)
}

/// What a test case, or a helper that one imports, hands to a library is for that test alone.
fn counts(graph: &Graph, caller: &UnseenCaller) -> bool {
    let is_handed = caller.sign.is_handover();
    let in_test_code = matches!(caller.target, Target::Symbol(id) if symbols_of(graph).get(id).test);
    let from_test = graph.find(&caller.path).is_some_and(|file| graph.file(file).test);
    !(in_test_code || (is_handed && from_test))
}

/// Whether a test may start it by a name that the source does not show.
fn is_program(graph: &Graph, id: FileId) -> bool {
    let file = graph.file(id);
    // A module of a package is started by its own name, in a string or a manifest.
    let is_module = (file.initializer.is_some() || stem(&file.path) == "__init__") && stem(&file.path) != "__main__";
    file.entry && !(is_module || file.test || is_sample(&file.path) || is_build_file(&file.path))
}

impl Root<'_> {
    pub(super) fn cause(&self, graph: &Graph) -> UnknownReach {
        let (file, cause) = match self.why {
            Why::Sign(caller) => return cause_of_sign(graph, caller),
            Why::Operator(symbol) => {
                let cause = format!("`{}` is an operator, whose uses do not name it", symbol.name);
                return UnknownReach::new(&graph.file(symbol.file).path, symbol.line, cause);
            }
            Why::Registrar(file, line) => {
                let cause = "nothing uses this, so it may register code when a program starts";
                return UnknownReach::new(&graph.file(file).path, line, cause);
            }
            Why::Convention(file) => (file, "code that nothing imports, in a project that loads code by convention"),
            Why::ComputedName(file) => {
                (file, "code that nothing imports, in a project that loads code by computed name")
            }
            Why::Support(file) => (file, UNUSED_SUPPORT),
            Why::Program(file) => (file, "a program that a test may start"),
        };
        let (file, family) = (graph.file(file), graph.file(file).family());
        let audience = if matches!(self.why, Why::Program(_)) { Audience::Drivers } else { Audience::Family(family) };
        UnknownReach { audience, ..UnknownReach::new(&file.path, 1, cause) }
    }
}

fn cause_of_sign(graph: &Graph, caller: &UnseenCaller) -> UnknownReach {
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
pub(super) fn of_seeds(graph: &Graph, seeds: &Seeds, loading: &Loading) -> Vec<UnknownReach> {
    let files = seeds.files(graph);
    let mut causes = Vec::new();
    for &id in &files {
        let path = &graph.file(id).path;
        if graph.symbols().is_none() {
            causes.push(UnknownReach::new(path, 1, "its callers are not known, because the graph has no symbols"));
        } else if loading.is_support(id) && loading.is_orphan(id) {
            causes.push(UnknownReach::new(path, 1, UNUSED_SUPPORT));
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

/// Whether it lies among samples or test data, where files are broken on purpose.
fn is_specimen(path: &str) -> bool {
    let is_for_tests = |name: &str| {
        let name = name.trim_matches('_').to_lowercase();
        matches!(name.as_str(), "test" | "tests" | "spec" | "fixtures" | "testdata" | "template" | "templates")
    };
    is_sample(path) || folder(path).split('/').any(is_for_tests)
}
