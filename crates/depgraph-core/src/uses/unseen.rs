//! All that may run code in a way that no reference shows. Which of it counts for the tests is for a search to say.

use super::{FileUses, is_namespace, is_type, symbols_of};
use crate::path::stem;
use crate::traits::ImportEffect;
use crate::{
    FileId, Graph, Reference, ReferenceKind, Symbol, SymbolId, SymbolKind, Target, UnseenCaller, is_build_file,
    is_sample,
};

/// What a [`Node::Unseen`](super::Node::Unseen) stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnseenSource {
    /// What the sign at this position of [`Unseen::callers`](crate::Unseen::callers) shows.
    Sign(u32),
    /// Whatever loads a file that nothing imports.
    Orphan(FileId),
    /// Whatever starts a program.
    Program(FileId),
    /// The users of an operator that is added to a type from outside the tree.
    Operator(SymbolId),
    /// The start of a program, which acts on a definition that holds a function at this line and that nothing uses.
    Registrar(SymbolId, u32),
}

pub(super) fn find(graph: &Graph, files: &FileUses) -> Vec<UnseenSource> {
    let signs = graph.unseen().callers.iter().zip(0..).filter(|(caller, _)| !is_for_one_test(graph, caller));
    let mut sources: Vec<_> = signs.map(|(_, position)| UnseenSource::Sign(position)).collect();
    let orphans = graph.file_ids().filter(|&id| files.is_orphan(id) && graph.file(id).traits.loading.by_name);
    sources.extend(orphans.map(UnseenSource::Orphan));
    sources.extend(graph.file_ids().filter(|&id| is_program(graph, id)).map(UnseenSource::Program));
    for (index, symbol) in symbols_of(graph).all().iter().enumerate().filter(|(_, symbol)| !symbol.test) {
        let id = SymbolId::new(index);
        if is_free_operator(graph, symbol) {
            sources.push(UnseenSource::Operator(id));
        } else if let Some(line) = registration(graph, id) {
            sources.push(UnseenSource::Registrar(id, line));
        }
    }
    if graph.files().iter().any(|file| file.has_declared_users) {
        sources.retain(|source| !source.is_settled(graph));
    }
    sources
}

impl UnseenSource {
    /// The files whose code it may run first.
    pub fn files(self, graph: &Graph) -> Vec<FileId> {
        let symbols = symbols_of(graph);
        match self {
            Self::Sign(position) => match graph.unseen().callers[position as usize].target {
                Target::Symbol(id) => vec![symbols.get(id).file],
                Target::Member(name) => symbols.members_named(name).map(|id| symbols.get(id).file).collect(),
            },
            Self::Orphan(file) | Self::Program(file) => vec![file],
            Self::Operator(id) | Self::Registrar(id, _) => vec![symbols.get(id).file],
        }
    }

    /// Whether declared links say who runs all of them.
    fn is_settled(self, graph: &Graph) -> bool {
        self.files(graph).into_iter().all(|file| graph.file(file).has_declared_users)
    }
}

/// What a test case, or a helper that one imports, hands to a library is for that test alone.
fn is_for_one_test(graph: &Graph, caller: &UnseenCaller) -> bool {
    let in_test_code = matches!(caller.target, Target::Symbol(id) if symbols_of(graph).get(id).test);
    let from_test = || graph.find(&caller.path).is_some_and(|file| graph.file(file).test);
    in_test_code || (caller.sign.is_handover() && from_test())
}

/// Whether a test may start it by a name that the source does not show.
fn is_program(graph: &Graph, id: FileId) -> bool {
    let file = graph.file(id);
    // A module of a package is started by its own name, in a string or a manifest.
    let is_module = file.traits.loading.package_files.is_some_and(|names| {
        (file.initializer.is_some() || stem(&file.path) == names.initializer) && stem(&file.path) != names.program
    });
    file.entry
        && !(is_module || file.found_by_framework || file.test || is_sample(&file.path) || is_build_file(&file.path))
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
    let is_outermost = |parent| is_namespace(symbols.get(parent).kind);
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
