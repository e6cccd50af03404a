//! Why a load-time cycle may not be worth a maintainer's time: its plan costs too much, or its authors want it.

use std::collections::BTreeSet;

use depgraph_core::{EdgeKind, FileId, SymbolKind, is_namesake};

use crate::limits::{MOST_CYCLE_STEPS, MOST_MOVED_LINES, MOST_MOVED_NAMES, MOST_USERS};
use crate::module::bindings;
use crate::text::{self, word_at};
use crate::tree::Tree;

/// In a comment on an import, these say that its author knows what it does.
const KNOWING_WORDS: [&str; 7] = ["noqa", "isort:", "circular", "cyclic", "cycle", "regist", "side effect"];

/// What a plan asks for, and what it gains.
#[derive(Default)]
pub(crate) struct Work {
    pub steps: usize,
    pub moves: Vec<Moved>,
    /// How many files stay in a cycle.
    pub left: usize,
}

/// Definitions that leave a file together.
pub(crate) struct Moved {
    pub file: FileId,
    pub names: Vec<String>,
    pub lines: u32,
}

impl Work {
    /// `None` if a few changes of imports and one small move at most end the cycle.
    pub(super) fn drawback(&self, tree: &Tree) -> Option<&'static str> {
        let is_large = |moved: &Moved| moved.names.len() > MOST_MOVED_NAMES || moved.lines > MOST_MOVED_LINES;
        if self.left > 0 {
            Some("the plan does not end the cycle")
        } else if self.steps > MOST_CYCLE_STEPS {
            Some("it takes many edits to end the cycle")
        } else if self.moves.len() > 1 || self.moves.iter().any(is_large) {
            Some("it takes more than one small move to end the cycle")
        } else if self.moves.iter().any(|moved| moved.names.iter().any(|name| is_central(tree, moved.file, name))) {
            Some("the plan moves a name that its file is there for")
        } else {
            None
        }
    }
}

fn is_central(tree: &Tree, file: FileId, name: &str) -> bool {
    let is_published = tree.profile(file).modules.export_every_name
        && (tree.is_package_file(file) || tree.module(file).is_ok_and(|module| module.lists(name)));
    let references =
        tree.top_level(file, name).flat_map(|id| tree.symbols.references_to(depgraph_core::Target::Symbol(id)));
    let users: BTreeSet<_> = references.map(|one| tree.symbol(one.from).file).filter(|&it| !tree.is_test(it)).collect();
    is_published || is_namesake(name, tree.path(file)) || users.len() > MOST_USERS
}

/// How the source shows that the cycle is meant, if it does.
pub(super) fn intent(tree: &Tree, members: &[FileId]) -> Option<&'static str> {
    let edges = members.iter().flat_map(|&file| tree.graph.edges_from(file)).filter(|it| members.contains(&it.to));
    let imports: Vec<_> = edges
        .flat_map(|edge| {
            let at_load = edge.evidence.iter().filter(|one| one.runtime_kind() == EdgeKind::Load);
            at_load.map(|one| (edge.from, one.line))
        })
        .collect();
    if imports.iter().any(|&(file, line)| is_explained(tree, file, line)) {
        Some("a comment on one of the imports shows that it is meant")
    } else if imports.iter().any(|&(file, line)| follows_definitions(tree, file, line)) {
        Some("one of the imports was put below its file's definitions")
    } else if members.iter().any(|&file| has_lazy_relation(tree, file, members)) {
        Some("they name each other in lazy relations, which are made for that")
    } else if members.iter().any(|&file| is_settled_package(tree, file, members)) {
        Some("their package always loads them in the same order")
    } else {
        None
    }
}

fn is_explained(tree: &Tree, file: FileId, line: u32) -> bool {
    let mark = tree.profile(file).style.line_comment;
    let beside = tree.line(file, line).split_once(mark).map(|(_, comment)| comment);
    let above = tree.line(file, line.saturating_sub(1)).trim_start().strip_prefix(mark);
    beside.into_iter().chain(above).map(str::to_lowercase).any(|it| KNOWING_WORDS.iter().any(|word| it.contains(word)))
}

/// A re-export does not count, since it is often written last.
fn follows_definitions(tree: &Tree, file: FileId, line: u32) -> bool {
    if tree.line(file, line).starts_with("export ") {
        return false;
    }
    let mut symbols = tree.symbols.in_file(file).map(|id| tree.symbol(id));
    symbols.any(|one| matches!(one.kind, SymbolKind::Class | SymbolKind::Function) && one.last_line < line)
}

/// As in `@ManyToOne(() => Order)`.
fn has_lazy_relation(tree: &Tree, file: FileId, members: &[FileId]) -> bool {
    let decorators = tree.text(file).lines().filter(|line| line.trim_start().starts_with('@'));
    let mut named = decorators.filter_map(|line| Some(word_at(line.split_once("=> ")?.1, 0)));
    named.any(|name| members.iter().any(|&other| other != file && tree.top_level(other, name).next().is_some()))
}

/// Whether `package` is a file such as `__init__.py`, which is run before all the other `members`, and binds each name
/// that they take from it before it imports them.
fn is_settled_package(tree: &Tree, package: FileId, members: &[FileId]) -> bool {
    let is_inside = |&file: &FileId| text::under(tree.path(file), tree.folder(package)).is_some();
    if !tree.is_package_file(package) || !members.iter().all(is_inside) {
        return false;
    }
    let Ok(own) = tree.module(package) else { return false };
    let bound_at = |name: &str| Some(tree.line_at(package, own.statements[*own.definers(name).first()?].span.start));
    members.iter().filter(|&&file| file != package).all(|&file| {
        let edges = tree.graph.edges_from(package).iter().filter(|edge| edge.to == file);
        let loaded_at = edges.flat_map(|edge| &edge.evidence).map(|one| one.line).min().unwrap_or(u32::MAX);
        tree.module(file).is_ok_and(|module| {
            bindings(tree, file, module).into_iter().filter(|it| it.target == Some(package)).all(|binding| {
                binding.taken(module).0.iter().all(|taken| bound_at(taken.name).is_none_or(|line| line < loaded_at))
            })
        })
    })
}
