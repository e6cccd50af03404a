//! What a file does to other code, or asks of it, that no import shows.

use std::ops::Range;

use super::Outliner;
use super::nodes::{Reading, span};
use crate::syntax::SyntaxNode;

/// All such signs in one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "independent signs")]
pub struct Signs {
    /// The members that it assigns, deletes or mocks.
    pub patches: Vec<Patch>,
    /// The modules that it replaces as a test.
    pub module_mocks: Vec<ModuleMock>,
    /// The words of the statements that make a mock object, or tell one what to answer.
    pub mocked: Vec<String>,
    /// The members that it gives to objects, which may have no symbol.
    pub members: Vec<GivenMember>,
    /// The names that it asks objects whether they have. One that ends in `_` may be the start of a computed name.
    pub probed: Vec<String>,
    /// The offsets of the names whose value is given to a function that neither keeps it nor changes any member that
    /// `patches` lacks. Sorted.
    pub looked_at: Vec<u32>,
    /// The strings that may name a definition through its module.
    pub dotted_names: Vec<DottedName>,
    /// What it asks for the module that defines it, each with the offset of the question.
    pub module_reads: Vec<(u32, Inspected)>,
    /// Whether it picks classes or functions by the module that defines them, as plugin loaders do.
    pub compares_modules: bool,
    /// Whether it evaluates annotations, or uses a library that does.
    pub reads_annotations: bool,
    /// Whether it can assign its own top-level names without spelling them.
    pub assigns_own_names: bool,
    /// Whether it gets modules in a way that no import shows, so that any of its variables may hold one.
    pub finds_modules: bool,
}

/// A member that is given another value from outside its owner.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Patch {
    /// Where it is done.
    pub at: u32,
    /// Whose member it is.
    pub owner: Owner,
    /// `None` if the name is computed.
    pub member: Option<String>,
    /// Whether a mocking library does it.
    pub is_mock: bool,
}

/// The object of a [`Patch`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Owner {
    /// What the name at this offset stands for, which may be the last of a path.
    Name(u32),
    /// What this part of a string names.
    Dotted(Range<u32>),
    /// A module whose name is computed.
    AnyModule,
}

/// A test's replacement of a module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ModuleMock {
    /// The whole call.
    pub span: Range<u32>,
    /// The module as written, with no quotes.
    pub specifier: Range<u32>,
    /// The names that its factory gives. `None` if there is no factory, or they cannot be told.
    pub names: Option<Vec<String>>,
    /// Whether the factory passes on the real module's other names.
    pub is_partial: bool,
    /// Whether it has no factory, so that the runner makes a mock of each export.
    pub is_automatic: bool,
}

/// A name that is given to an object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GivenMember {
    /// The name.
    pub name: String,
    /// Its offset.
    pub at: u32,
    /// Whether its value shows that it can be called.
    pub is_function: bool,
}

/// A string such as `"shop.cart.total"`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DottedName {
    /// Without the quotes.
    pub span: Range<u32>,
    /// Whether it is the target of a mock.
    pub is_mock: bool,
}

/// What is asked for its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inspected {
    /// The class of the method that asks.
    OwnClass,
    /// What the name at this offset stands for.
    Name(u32),
    /// Any object.
    Anything,
}

impl Signs {
    pub(crate) fn patch(&mut self, place: SyntaxNode, owner: Owner, member: Option<&str>, is_mock: bool) {
        if let Owner::Name(at) = owner {
            self.looked_at.push(at);
        }
        self.patches.push(Patch { at: span(place).start, owner, member: member.map(str::to_owned), is_mock });
    }

    pub(crate) fn give(&mut self, name: &str, at: u32, is_function: bool) {
        self.members.push(GivenMember { name: name.to_owned(), at, is_function });
    }

    pub(crate) fn probe(&mut self, reading: &Reading, node: SyntaxNode) {
        self.probed.extend(reading.words(&span(node)).map(|(_, word)| word.to_owned()));
    }

    pub(super) fn note_mock(
        &mut self,
        reading: &Reading,
        outliner: &Outliner,
        node: SyntaxNode,
        around: &[SyntaxNode],
    ) {
        if !outliner.mock_makers.contains(&reading.of(node)) {
            return;
        }
        let is_statement = |node: &&SyntaxNode| {
            ["statement", "declaration", "parameter"].iter().any(|ending| node.kind().ends_with(ending))
                || matches!(node.kind(), "pair" | "decorator")
        };
        let statement = around.iter().rfind(is_statement).filter(|node| !node.kind().starts_with("import"));
        let words = statement.into_iter().flat_map(|&statement| reading.words(&span(statement)));
        self.mocked.extend(words.map(|(_, word)| word.to_owned()));
    }
}
