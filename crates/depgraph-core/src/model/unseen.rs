//! The signs that code may run, or a file be read, in a way that no reference shows.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{FileId, LinkRule, SymbolId, Target};

/// Why something that depgraph does not follow may run a definition or a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub enum Sign {
    /// It has a decorator, annotation or attribute from outside the tree.
    Decorator,
    /// It has a base class from outside the tree.
    Base,
    /// It is passed to a library.
    Argument,
    /// It is passed to an object of unknown type while its file loads.
    Registration,
    /// A framework or a runner loads it because of its name or place.
    Convention,
    /// It is native code with an interface for another language.
    Binding,
    /// A template, a manifest or a file of a kind that is not read names it.
    Named,
    /// A script names it, so it runs if a test starts that script.
    Scripted,
    /// A file that was cut short by a limit names it.
    Limit,
}

impl Sign {
    /// Whether code gives the definition away, as opposed to something naming or finding it.
    pub const fn is_handover(self) -> bool {
        matches!(self, Self::Decorator | Self::Base | Self::Argument | Self::Registration)
    }
}

/// One sign that `target` has an unseen caller.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub struct UnseenCaller {
    /// What may run, with all that is defined in it. A file is its own symbol.
    pub target: Target,
    /// The kind of sign.
    pub sign: Sign,
    /// The function that hands it over, if that does not happen when the file loads.
    pub giver: Option<SymbolId>,
    /// The file that shows it, which need not be source code.
    pub path: String,
    /// Its line there.
    pub line: u32,
    /// The word on that line: the decorator, the base class, the library's function, or the name itself.
    pub word: Box<str>,
}

/// A word in a string, or a name that did not resolve, which may mean some code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Mention {
    /// The innermost symbol around it.
    pub from: SymbolId,
    /// Its line.
    pub line: u32,
    /// A position in [`Unseen::meanings`].
    pub meaning: u32,
}

/// The code that a word may stand for.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
#[expect(clippy::struct_excessive_bools, reason = "independent traits of a word")]
pub struct Meaning {
    /// The definitions, files and member names.
    pub targets: Vec<Target>,
    /// The modules that have it as their bare name, which only code that looks modules up can act on.
    pub modules: Vec<FileId>,
    /// Whether the word is a file's path, as opposed to a name.
    pub is_path: bool,
    /// Whether the word is a path or a name of several parts, which is unlikely to fit by chance.
    pub is_qualified: bool,
    /// Whether it names a folder, and means the files there that nothing imports.
    pub is_folder: bool,
    /// Whether it stands in a string, as opposed to code that did not resolve or parse.
    pub is_string: bool,
}

/// A word in a string that may be the end of a file's path, a folder, or a glob.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct PathLiteral {
    /// The innermost symbol around it.
    pub from: SymbolId,
    /// Its line.
    pub line: u32,
    /// The word, without `./`, `../` or `/` around it.
    pub text: Box<str>,
}

/// A literal key that nothing in the tree provides, where a framework fails without it: a template, a route's name.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct UnmetRequest {
    /// The innermost symbol around it.
    pub from: SymbolId,
    /// Its line.
    pub line: u32,
    /// The rule of the link that it would have.
    pub rule: &'static LinkRule,
    /// The key.
    pub key: Box<str>,
}

/// All such signs in a tree.
#[derive(Clone, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Unseen {
    /// What may run at any time. Sorted.
    pub callers: Vec<UnseenCaller>,
    /// What may run once the code that names it does.
    pub mentions: Vec<Mention>,
    /// What the examples that a runner takes from each file's documentation name. Sorted by file.
    pub examples: Vec<Mention>,
    /// What each distinct word may mean.
    pub meanings: Vec<Meaning>,
    /// What code may read.
    pub paths: Vec<PathLiteral>,
    /// Test code that starts a process or drives a browser, with the line at which it does.
    pub drivers: Vec<(SymbolId, u32)>,
    /// The lines that find a class or a module by a computed name, other than by an import.
    pub loaders: Vec<(FileId, u32)>,
    /// The lines that find members or modules by reflection, or let a library, a script or native code do so.
    pub reflectors: Vec<(FileId, u32)>,
    /// Each package's initializer with a file and line that may get at the package's modules by their bare names.
    pub package_lookups: Vec<(FileId, FileId, u32)>,
    /// What only a library could provide.
    pub unmet_requests: Vec<UnmetRequest>,
    /// Test files that declare no test, and that settings name. Sorted.
    pub set_up_files: Vec<FileId>,
    /// Whether a test runner is set up to run the examples in text files.
    pub runs_documentation: bool,
    /// Whether one is set up to run those in docstrings.
    pub runs_docstrings: bool,
    /// Each workspace member with one that its manifest names, as positions in [`Graph::packages`](crate::Graph).
    pub package_links: Vec<(usize, usize)>,
}
