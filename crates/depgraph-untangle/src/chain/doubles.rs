//! The mocks and fakes that tests pass for an object. They have the chain's first method, but would lack its helper.

use depgraph_core::{Reference, SymbolId, Target};

use crate::language::Mocks;
use crate::signs::{has_mock_of, module_mocks};
use crate::tree::Tree;

/// Whether a test may pass a double where code calls the method `first` of `owner`.
pub(super) fn stand_in_for(tree: &Tree, owner: SymbolId, first: SymbolId) -> bool {
    let method = tree.symbol(first);
    let has_mock = || tree.with_descendants(owner).iter().any(|&ty| has_mock_of(tree, &tree.symbol(ty).name));
    match tree.profile(method.file).classes.mocks {
        Mocks::None => false,
        // A mock gives null unless a test names the method to say otherwise, and then the chain never ran on it.
        Mocks::Subclasses => has_mock() && is_named_in_tests(tree, owner, first),
        Mocks::Anything => {
            has_mock()
                || has_mock_of(tree, &method.name)
                || !module_mocks(tree, method.file).is_empty()
                || (!tree.is_test(method.file) && is_faked(tree, &method.name))
        }
    }
}

fn is_named_in_tests(tree: &Tree, owner: SymbolId, first: SymbolId) -> bool {
    let (name, family) = (tree.symbol(first).member_name, tree.with_ancestors(&tree.with_descendants(owner)));
    let namesakes = name.into_iter().flat_map(|name| tree.symbols.members_named(name));
    let related = namesakes.filter(|&id| tree.symbol(id).parent.is_some_and(|ty| family.contains(&ty)));
    let mut targets = related.map(Target::Symbol).chain(name.map(Target::Member));
    let is_in_test = |one: &Reference| tree.is_test(tree.symbol(one.from).file);
    targets.any(|target| tree.symbols.references_to(target).any(is_in_test))
}

/// Whether a test gives an object of its own a method of this name, where any object with a name will do.
fn is_faked(tree: &Tree, name: &str) -> bool {
    let tests = tree.graph.file_ids().filter(|&file| tree.profile(file).classes.are_duck_typed && tree.is_test(file));
    let mut members = tests.filter(|&file| tree.mentions(file, name)).flat_map(|file| &tree.signs(file).members);
    members.any(|member| member.is_function && member.name == name)
}
