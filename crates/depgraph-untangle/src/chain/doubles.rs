//! The mocks and fakes that tests pass for an object. They have the chain's first method, but would lack its helper.

use std::cell::OnceCell;

use depgraph_core::{FileId, Reference, SymbolId, Target};
use rustc_hash::FxHashSet;

use crate::language::Mocks;
use crate::text::{self, words};
use crate::tree::Tree;

/// What shows that the value given to a name can be called.
const FUNCTIONS: [&str; 6] = ["lambda", "function", "=>", "Mock", "fn(", "stub"];

#[derive(Default)]
pub(super) struct Doubles {
    faked: OnceCell<FxHashSet<String>>,
}

impl Doubles {
    /// Whether a test may pass a double where code calls the method `first` of `owner`.
    pub(super) fn stand_in_for(&self, tree: &Tree, owner: SymbolId, first: SymbolId) -> bool {
        let (mocks, method) = (tree.mocks(), tree.symbol(first));
        let has_mock = || tree.with_descendants(owner).iter().any(|&ty| mocks.has_mock_of(&tree.symbol(ty).name));
        match tree.profile(method.file).classes.mocks {
            Mocks::None => false,
            // A mock gives null unless a test names the method to say otherwise, and then the chain never ran on it.
            Mocks::Subclasses => has_mock() && is_named_in_tests(tree, owner, first),
            Mocks::Anything => {
                has_mock()
                    || mocks.has_mock_of(&method.name)
                    || mocks.mocks_file(method.file)
                    || (!is_test(tree, method.file) && self.faked.get_or_init(|| faked(tree)).contains(&*method.name))
            }
        }
    }
}

fn is_named_in_tests(tree: &Tree, owner: SymbolId, first: SymbolId) -> bool {
    let (name, family) = (tree.symbol(first).member_name, tree.with_ancestors(&tree.with_descendants(owner)));
    let namesakes = name.into_iter().flat_map(|name| tree.symbols.members_named(name));
    let related = namesakes.filter(|&id| tree.symbol(id).parent.is_some_and(|ty| family.contains(&ty)));
    let mut targets = related.map(Target::Symbol).chain(name.map(Target::Member));
    let is_in_test = |one: &Reference| is_test(tree, tree.symbol(one.from).file);
    targets.any(|target| tree.symbols.references_to(target).any(is_in_test))
}

/// Also a file that no runner would find by its name.
fn is_test(tree: &Tree, file: FileId) -> bool {
    tree.graph.file(file).test || text::stem(tree.path(file)).ends_with("Tests")
}

/// The names of the methods that tests give to objects of their own, where any object with a name will do.
fn faked(tree: &Tree) -> FxHashSet<String> {
    let mut names = FxHashSet::default();
    for file in tree.graph.file_ids().filter(|&file| tree.profile(file).classes.are_duck_typed && is_test(tree, file)) {
        for line in tree.text(file).lines() {
            let last_function = FUNCTIONS.iter().filter_map(|sign| line.rfind(sign)).max();
            let last_brace = line.rfind('{');
            let is_defined = |&(at, word): &(u32, &str)| {
                let (before, after) = (text::before(line, at), text::after(line, at + word.len() as u32));
                let follows = |place: Option<usize>| place.is_some_and(|place| place >= at as usize + word.len());
                match after.trim_start().chars().next() {
                    Some('=' | ':') => follows(last_function),
                    Some('(') if before.ends_with("def ") => after.starts_with("(self") || after.ends_with('('),
                    Some('(') => !before.ends_with('.') && !before.ends_with("function ") && follows(last_brace),
                    _ => false,
                }
            };
            names.extend(words(line).filter(is_defined).map(|(_, word)| word));
        }
    }
    names.into_iter().map(str::to_owned).collect()
}
