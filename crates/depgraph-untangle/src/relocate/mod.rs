//! The one engine that moves top-level definitions and makes imports follow, for `untangle --fix` and `move` alike.
//!
//! It first rewrites the importers, on the text that was analysed (`importers`). Then the definitions leave their files
//! one group at a time (`departure`) and arrive in the others (`arrival`), each on the text as it is by then.

mod arrival;
mod departure;
mod importers;
mod source;

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::FileId;
use depgraph_extract::editing::Wanted;

pub(crate) use self::source::{Source, source_of};
use crate::edit::{Edit, Reason, SourceChange};
use crate::module::{ItemId, Module, Motive};
use crate::tree::Tree;

/// Definitions of one file on their way to another.
#[derive(Clone)]
pub(crate) struct Departure {
    pub file: FileId,
    /// Their [companions](Module::companions) must be among them.
    pub names: Vec<String>,
    pub to: String,
    /// The names that other files can go on importing from `file`.
    pub passed_on: BTreeSet<String>,
    /// Those of them whose importers stay as they are.
    pub pinned: BTreeSet<String>,
}

impl Departure {
    /// One after which every old import still works.
    pub(crate) fn keeping_old_paths(module: &Module, file: FileId, statements: &[usize], to: String) -> Self {
        let names: Vec<_> = module.names(statements).into_iter().map(str::to_owned).collect();
        // A second binding of a variable would not follow the first.
        let passed_on =
            names.iter().filter(|name| module.has_live_bindings() || !module.is_rebound(name)).cloned().collect();
        Self { file, names, to, passed_on, pinned: BTreeSet::new() }
    }
}

/// All that is to change.
#[derive(Clone)]
pub(crate) struct Relocation {
    pub motive: Motive,
    /// Each after those that it uses.
    pub departures: Vec<Departure>,
    /// The files whose imports follow what moves.
    pub importers: BTreeSet<FileId>,
    /// The names that an item of an import is to take from their own files, and not through a barrel.
    pub bypassed: BTreeSet<(FileId, ItemId, String)>,
    /// The same for the items of imports inside functions, by where they start.
    pub bypassed_inside: BTreeSet<(FileId, u32)>,
    /// The items that are no longer to load their module as the file does.
    pub postponed: BTreeSet<(FileId, ItemId)>,
    /// The items that stay as they are, whatever moves.
    pub fixed: BTreeSet<(FileId, ItemId)>,
    /// Further edits to the analysed text, which touch no import.
    pub edits: Vec<(FileId, Edit)>,
    /// The imported names that a file need not keep for the sake of mocks, since those are rewritten.
    pub released: BTreeSet<(FileId, String)>,
}

/// The texts of the files that have changed so far.
pub(crate) struct Drafts<'t, 'a> {
    tree: &'t Tree<'a>,
    texts: BTreeMap<String, String>,
    /// For each new file, the one that its code comes from.
    origins: BTreeMap<String, FileId>,
    /// For an importer and a specifier that was written into it, the path that is meant.
    written: BTreeMap<(String, String), String>,
}

impl Relocation {
    pub(crate) fn new(motive: Motive) -> Self {
        Self {
            motive,
            departures: Vec::new(),
            importers: BTreeSet::new(),
            bypassed: BTreeSet::new(),
            bypassed_inside: BTreeSet::new(),
            postponed: BTreeSet::new(),
            fixed: BTreeSet::new(),
            edits: Vec::new(),
            released: BTreeSet::new(),
        }
    }

    pub(crate) fn drafts<'t, 'a>(&self, tree: &'t Tree<'a>) -> Result<Drafts<'t, 'a>, Reason> {
        let mut drafts = Drafts { tree, texts: BTreeMap::new(), origins: BTreeMap::new(), written: BTreeMap::new() };
        let mut files = self.importers.clone();
        files.extend(self.bypassed.iter().map(|(file, ..)| file));
        files.extend(self.bypassed_inside.iter().map(|(file, _)| file));
        files.extend(self.postponed.iter().map(|(file, _)| file));
        files.extend(self.edits.iter().map(|(file, _)| file));
        files.extend(self.departures.iter().map(|departure| departure.file));
        for file in files {
            importers::rewrite(self, &mut drafts, file)?;
        }
        for departure in &self.departures {
            departure::make(self, &mut drafts, departure)?;
        }
        Ok(drafts)
    }

    /// The edits that give `drafts`.
    pub(crate) fn change(&self, drafts: Drafts) -> SourceChange {
        let (tree, mut change) = (drafts.tree, SourceChange::default());
        for (path, text) in drafts.texts {
            match drafts.origins.get(&path) {
                Some(&origin) => change.create(&path, tree.path(origin), text),
                None => change.rewrite(&path, text),
            }
        }
        for Departure { file, names, to, .. } in &self.departures {
            change.note_moved(names, tree.path(*file), to);
            // Until then the old file has a copy of its own.
            let users = drafts.written.iter().filter(|&((user, _), path)| path == to && user != tree.path(*file));
            for ((user, _), _) in
                users.filter(|((user, _), _)| self.departures.iter().all(|it| tree.path(it.file) != user))
            {
                change.write_after(user, tree.path(*file));
            }
        }
        change
    }

    /// Where the top-level `name` of `file` goes, if its importers are to follow.
    fn destination(&self, file: FileId, name: &str) -> Option<&str> {
        let has_it =
            |it: &&Departure| it.file == file && it.names.iter().any(|own| own == name) && !it.pinned.contains(name);
        self.departures.iter().find(has_it).map(|departure| departure.to.as_str())
    }
}

impl Drafts<'_, '_> {
    pub(crate) fn text(&self, path: &str) -> Option<&str> {
        self.texts.get(path).map(String::as_str).or_else(|| Some(self.tree.text(self.tree.graph.find(path)?)))
    }

    pub(crate) fn set(&mut self, path: &str, text: String) {
        if self.text(path) != Some(&text) {
            self.texts.insert(path.to_owned(), text);
        }
    }

    pub(crate) fn create(&mut self, path: &str, origin: FileId, text: String) {
        self.origins.insert(path.to_owned(), origin);
        self.texts.insert(path.to_owned(), text);
    }

    /// The file at `path` as it is by now. `model` is in the same language.
    pub(crate) fn module(&self, path: &str, model: FileId) -> Result<Module, Reason> {
        Module::parse(path, self.tree.profile(model), self.text(path).unwrap_or_default())
    }

    /// The path that a specifier means which has been written into `importer`.
    pub(crate) fn written_target(&self, importer: &str, specifier: &str) -> Option<&str> {
        self.written.get(&(importer.to_owned(), specifier.to_owned())).map(String::as_str)
    }

    /// The path that `specifier` means in the file at `importer`, whose code was analysed as `file`.
    pub(crate) fn target(&self, file: FileId, importer: &str, specifier: &str) -> Option<String> {
        let written = self.written_target(importer, specifier).map(str::to_owned);
        written.or_else(|| self.tree.resolver.find(file, specifier))
    }

    fn specifier(&mut self, wanted: &Wanted) -> Result<String, Reason> {
        let specifier = self.tree.specifier(wanted)?;
        self.written.insert((wanted.from.to_owned(), specifier.clone()), wanted.to.to_owned());
        Ok(specifier)
    }
}
