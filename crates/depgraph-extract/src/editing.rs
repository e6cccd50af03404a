//! What a tool that edits code needs beside the graph: the [`Outline`] of a file, where each of its imports leads, and how
//! to write another.

use std::cell::OnceCell;
use std::ops::Range;

use depgraph_core::FileId;

use crate::Sources;
use crate::discover::Listing;
pub use crate::ecosystem::Wanted;
use crate::ecosystem::{self, ECOSYSTEMS, Location, Place, Resolver};
use crate::facts::{self, Depth};
pub use crate::link::{Chain, ChainLink, Receiver};
pub use crate::outline::{
    Argument, Clue, Declares, DottedName, Effect, Export, Formal, GivenMember, Import, ImportForm, Imported, Initial,
    Inspected, Item, Modifiers, ModuleMock, NameUse, Outline, Owner, Patch, Signature, Signs, Statement, StatementKind,
    UseKind,
};
use crate::workspace::{SourceFile, Workspace};

/// Parses `text` in the language of `path`. `None` if that is no source code, or the parse is over budget.
pub fn outline(path: &str, text: &str) -> Option<Outline> {
    let reader = ecosystem::reader(path)?;
    let parsed = reader.dialect.parse(text, Depth::Symbols).ok()?;
    Some(Outline::new(text, parsed, ecosystem::outliner(reader.dialect.language), reader.rules.is_builtin))
}

/// Whether the [`Signs`] of the file at `path` may have any of that kind.
pub fn has_clue(path: &str, text: &str, clue: Clue) -> bool {
    ecosystem::reader(path).is_some_and(|reader| ecosystem::outliner(reader.dialect.language).has_clue(text, clue))
}

/// A request for another file, of any form, and where it leads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// Where its statement or call starts.
    pub at: u32,
    /// The module as written.
    pub specifier: String,
    /// The `b` of Python's `from a import b`.
    pub member: Option<String>,
    /// The source file that it loads. A file of declarations counts only if there is no other.
    pub file: Option<FileId>,
    /// Whether that file is the member, and not the module that has it.
    pub is_submodule: bool,
    /// Whether it may lead to any file, or to several: its name is computed, or is a pattern.
    pub is_open: bool,
}

impl Request {
    /// Where the specifier stands in the file's `text` as the whole of a string, before the offset `end`.
    pub fn quoted_in(&self, text: &str, end: u32) -> Option<Range<u32>> {
        let rest = text.get(self.at as usize..end as usize)?;
        let is_quote = |c: char| matches!(c, '"' | '\'' | '`');
        let is_whole = |&(at, found): &(usize, &str)| {
            rest[..at].ends_with(is_quote) && rest[at + found.len()..].starts_with(is_quote)
        };
        let (at, found) = rest.match_indices(&self.specifier).find(is_whole)?;
        Some(self.at + at as u32..self.at + (at + found.len()) as u32)
    }
}

/// The resolvers of one analysed tree.
pub trait Imports {
    /// All that the file asks for, in the order of its text.
    fn requests(&self, file: FileId) -> Vec<Request>;

    /// The path of the module or the asset that `specifier` means in `file`. `None` if that lies outside the tree.
    fn find(&self, file: FileId, specifier: &str) -> Option<String>;

    /// How the project would write the import. `None` if it cannot be written.
    fn specifier(&self, wanted: &Wanted<'_>) -> Option<String>;
}

/// What an extraction has read, for resolvers to be made from again.
pub(crate) struct Extracted {
    pub sources: Sources,
    pub listing: Listing,
    pub files: Vec<SourceFile>,
}

impl std::fmt::Debug for Extracted {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Extracted").finish_non_exhaustive()
    }
}

/// Lends the resolvers for `extracted` to `work`. Each is made when it is first asked. With none, nothing resolves.
pub(crate) fn with_imports<T>(extracted: Option<&Extracted>, work: impl FnOnce(&dyn Imports) -> T) -> T {
    let nothing = Extracted { sources: Sources::folder(""), listing: Listing::default(), files: Vec::new() };
    let Extracted { sources, listing, files } = extracted.unwrap_or(&nothing);
    let mut members = vec![Vec::new(); ECOSYSTEMS.len()];
    for (index, file) in files.iter().enumerate() {
        members[file.reader.ecosystem].push(FileId::new(index));
    }
    let workspace = Workspace::new(sources, listing, files);
    let made = members.iter().map(|_| OnceCell::new()).collect();
    work(&Resolvers { workspace: &workspace, members: &members, made })
}

struct Resolvers<'w> {
    workspace: &'w Workspace<'w>,
    members: &'w [Vec<FileId>],
    made: Vec<OnceCell<Box<dyn Resolver + 'w>>>,
}

impl<'w> Resolvers<'w> {
    fn of(&self, file: FileId) -> Option<&(dyn Resolver + 'w)> {
        let index = self.workspace.files().get(file.index())?.reader.ecosystem;
        Some(&**self.made[index].get_or_init(|| (ECOSYSTEMS[index].resolver)(self.workspace, &self.members[index])))
    }
}

impl Imports for Resolvers<'_> {
    fn requests(&self, file: FileId) -> Vec<Request> {
        let Some(resolver) = self.of(file) else { return Vec::new() };
        let facts = self.workspace.facts(file);
        let mut requests = Vec::new();
        for import in facts.imports.iter().filter(|import| import.kind.edge_kind().is_some()) {
            let is_computed = import.form == facts::Import::COMPUTED;
            let location = if is_computed { Location::Nothing } else { resolver.locate(file, import) };
            let (files, places) = match &location {
                Location::Found { files, places, .. } => (&files[..], &places[..]),
                _ => (&[][..], &[][..]),
            };
            let mut code = files.iter().copied().filter(|&file| !resolver.is_declaration_file(file));
            let loaded = code.next().or(files.first().copied());
            let member = import.detail.map(|name| facts.name(name).to_owned());
            requests.push(Request {
                at: import.at,
                specifier: facts.name(import.specifier).to_owned(),
                is_submodule: member.is_some() && loaded.is_some_and(|file| !places.contains(&Place::File(file))),
                member,
                file: loaded,
                is_open: is_computed || code.next().is_some(),
            });
        }
        requests.sort_by_key(|request| request.at);
        requests
    }

    fn find(&self, file: FileId, specifier: &str) -> Option<String> {
        self.of(file)?.find(file, specifier)
    }

    fn specifier(&self, wanted: &Wanted<'_>) -> Option<String> {
        self.of(wanted.model)?.specifier(wanted)
    }
}
