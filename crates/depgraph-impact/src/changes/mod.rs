//! Turns a diff into seeds.
//!
//! Each changed file is cut into the tokens that each definition owns ([`outline`]), in both versions. [`compare`]
//! pairs the definitions and names the kind of each change, with the help of [`imports`] and [`docs`], and only those
//! that really changed become seeds. The users of what is gone come from the graph of the base revision, which also
//! shows the names that lead elsewhere now ([`retargets`]) and lets [`breaks`] tell new faults from old ones.

mod breaks;
mod compare;
mod docs;
mod file;
mod imports;
mod loading;
mod outline;
mod paths;
mod positions;
mod retargets;
mod scope;
mod versions;

use std::collections::BTreeSet;

use depgraph_core::{Edge, FileId, Graph, Location, SymbolId, SymbolKind, Symbols, Target, Tokens, is_build_file};

use self::compare::Pair;
use self::file::FileChange;
use self::loading::of_file;
use self::versions::Versions;
use crate::git::ChangedFile;
use crate::seeds::{Item, LooseUse};
use crate::{Seeds, UnknownReach};

/// What happened to a definition, from the most serious to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ChangeKind {
    /// It is gone.
    Removed,
    /// What its users rely on has changed: parameters, types, bases, decorators, or the path of a file.
    Signature,
    /// Only what it does has changed.
    Body,
    /// It is new.
    Added,
    /// Only layout has changed, or comments that nothing reads, which reaches nothing.
    Cosmetic,
}

impl ChangeKind {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Removed => "removed",
            Self::Signature => "signature",
            Self::Body => "body",
            Self::Added => "added",
            Self::Cosmetic => "cosmetic",
        }
    }
}

/// What a diff did to one definition.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The path now, or the last one.
    pub file: String,
    /// The qualified name, or `None` for the file itself: its top-level code, its imports or its path.
    pub symbol: Option<String>,
    /// What happened.
    pub kind: ChangeKind,
    /// Where it is now, or where it was.
    pub line: u32,
    /// The earlier path of a file that has moved.
    pub renamed_from: Option<String>,
    /// Whether it is test code.
    pub in_test: bool,
    /// Whether some test may run it. `None` where the question does not arise.
    pub tested: Option<bool>,
    /// The files that refer to it and that the diff left alone, sorted. Tests count too.
    pub untouched: Vec<String>,
    pub(crate) item: Option<Item>,
}

/// A line that worked at the base revision, and that fails now or probably does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Break {
    /// Its path.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// The source there.
    pub text: String,
    /// Why it fails.
    pub reason: String,
    /// What changed, where it is now or where it was. `None` if the reason names a whole file.
    pub definition: Option<Location>,
}

/// One side of a diff.
#[derive(Clone, Copy)]
pub struct Revision<'a> {
    graph: &'a Graph,
    read: &'a (dyn Fn(&str) -> Option<String> + Sync),
}

impl<'a> Revision<'a> {
    /// `graph` must have symbols, and `read` gives the text of a path in the same revision.
    pub fn new(graph: &'a Graph, read: &'a (dyn Fn(&str) -> Option<String> + Sync)) -> Self {
        Self { graph, read }
    }
}

impl std::fmt::Debug for Revision<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Revision").field("files", &self.graph.files().len()).finish_non_exhaustive()
    }
}

impl Seeds {
    /// The definitions that differ between `base` and `current`, as seeds for the graph of `current`.
    ///
    /// `tokens` takes a path and a text, as `depgraph_extract::tokens` does.
    pub fn from_diff(
        base: Revision,
        current: Revision,
        files: &[ChangedFile],
        tokens: impl Fn(&str, &str) -> Tokens + Sync,
    ) -> Self {
        let versions = Versions::new(base, current, files, &tokens);
        let breaks::Found { breaks, suspects } = breaks::find(&versions, base, current, &tokens);
        let mut seeds = Self { breaks, suspects, ..Self::default() };
        seeds.add_paths(base.graph, current.graph, files);
        seeds.add_former_importers(&versions);
        seeds.loose_uses.extend(retargets::find(&versions));

        let mut changes = Vec::new();
        for file in &versions.files {
            let first = changes.len();
            for pair in file.pairs.iter().filter(|pair| pair.kind.is_some()) {
                let change = describe(&versions, pair);
                if let (Some(gone), None) = (pair.old, pair.new) {
                    seeds.add_former_users(&versions, gone);
                }
                changes.extend((!follows_parent(&versions, pair)).then_some(change));
            }
            settle_file(&versions, file, &mut changes, first);
            seeds.unknown.extend_from_slice(&file.unknown);
        }
        changes.sort_by(|a, b| (&a.file, a.line, &a.symbol, a.kind).cmp(&(&b.file, b.line, &b.symbol, b.kind)));
        let scripts =
            changes.iter().filter(|change| change.kind != ChangeKind::Cosmetic && is_build_file(&change.file));
        seeds.unknown.extend(scripts.map(|change| UnknownReach::new(&change.file, change.line, "a build script")));
        let pairs = versions.files.iter().flat_map(|file| &file.pairs);
        let altered = pairs.filter(|pair| pair.kind.is_some_and(|kind| kind != ChangeKind::Cosmetic));
        let former = altered.filter_map(|pair| pair.old).map(|id| Item::of(versions.old, id)).collect();
        seeds.add_former_reach(base.graph, former);
        seeds.groups = vec![scope::seeds(&versions)];
        seeds.changes = Some(changes);
        seeds
    }

    fn add_former_users(&mut self, versions: &Versions, gone: SymbolId) {
        let Versions { base, old, new, .. } = versions;
        let item = Item::of(old, gone);
        let direct = old.references_to(Target::Symbol(gone));
        let stand_ins = direct.clone().map(|reference| reference.from).filter(|&user| old.get(user).is_stand_in());
        for reference in direct.chain(stand_ins.flat_map(|id| old.references_to(Target::Symbol(id)))) {
            if let Some(user) = versions.new_symbol(reference.from) {
                self.loose_uses.push(LooseUse {
                    from: Item::of(new, user),
                    line: versions.new_line(reference.from, user, reference.line),
                    kind: reference.kind,
                    confidence: reference.confidence,
                    path: base.file(item.file(old)).path.clone(),
                    symbol: item.name(old),
                });
            }
        }
    }

    /// Files that still load one that was deleted or moved: by an import, or because it was their Python package's own.
    fn add_former_importers(&mut self, versions: &Versions) {
        let Versions { base, graph, .. } = versions;
        let is_gone = |id: FileId| graph.find(&base.file(id).path).is_none();
        for edge in base.file_ids().filter(|&id| is_gone(id)).flat_map(|gone| base.edges_to(gone)) {
            let Some(importer) = versions.new_file(edge.from) else { continue };
            let line = if versions.is_touched(importer) {
                stale_import(graph, importer, edge)
            } else {
                Some(edge.evidence[0].line)
            };
            self.loose_uses.extend(line.map(|line| LooseUse::import(importer, line, &base.file(edge.to).path)));
        }
        for member in base.file_ids() {
            let package = base.file(member).initializer.filter(|&package| versions.new_file(package).is_none());
            if let Some((package, member)) = package.zip(package.and_then(|_| versions.new_file(member))) {
                self.loose_uses.push(LooseUse::import(member, 1, &base.file(package).path));
            }
        }
    }
}

/// The line on which `importer` still has a statement of `former`, which now leads out of the tree or nowhere.
fn stale_import(graph: &Graph, importer: FileId, former: &Edge) -> Option<u32> {
    let unresolved = of_file(graph.unresolved(), importer, |import| import.file).iter().map(|import| &import.evidence);
    let external = of_file(graph.external(), importer, |import| import.file).iter().map(|import| &import.evidence);
    let mut statements = unresolved.chain(external);
    statements.find(|now| former.evidence.iter().any(|then| then.text == now.text)).map(|statement| statement.line)
}

fn describe(versions: &Versions, pair: &Pair) -> Change {
    let (graph, symbols, id) = match (pair.old, pair.new) {
        (Some(id), None) => (versions.base, versions.old, id),
        (_, id) => (versions.graph, versions.new, id.unwrap_or(SymbolId::new(0))),
    };
    let symbol = symbols.get(id);
    let moved = pair.new.is_none().then(|| versions.new_file(symbol.file)).flatten();
    let kind = pair.kind.unwrap_or(ChangeKind::Cosmetic);
    let users =
        symbols.references_to(Target::Symbol(id)).map(|reference| &graph.file(symbols.get(reference.from).file).path);
    let importers =
        (symbol.kind == SymbolKind::File).then(|| graph.edges_to(symbol.file).map(|edge| &graph.file(edge.from).path));
    let left_alone = |path: &&String| {
        kind != ChangeKind::Cosmetic && versions.graph.find(path).is_some_and(|file| !versions.is_touched(file))
    };
    let untouched: BTreeSet<&String> = users.chain(importers.into_iter().flatten()).filter(left_alone).collect();
    Change {
        file: moved.map_or(&graph.file(symbol.file).path, |file| &versions.graph.file(file).path).clone(),
        symbol: Item::of(symbols, id).name(symbols),
        kind,
        line: symbol.line.max(1),
        renamed_from: None,
        in_test: symbol.test || graph.file(symbol.file).test,
        tested: None,
        untouched: untouched.into_iter().cloned().collect(),
        item: pair.new.map(|id| Item::of(symbols, id)),
    }
}

/// Whether it came or went only because the definition around it did.
fn follows_parent(versions: &Versions, pair: &Pair) -> bool {
    let parent = |symbols: &Symbols, id: SymbolId| {
        symbols
            .get(id)
            .parent
            .filter(|&parent| !matches!(symbols.get(parent).kind, SymbolKind::File | SymbolKind::Module))
    };
    match (pair.old, pair.new) {
        (Some(id), None) => parent(versions.old, id).is_some_and(|parent| versions.new_symbol(parent).is_none()),
        (None, Some(id)) => parent(versions.new, id).is_some_and(|parent| versions.is_added(parent)),
        _ => false,
    }
}

/// Gives the file an entry of its own if it moved, or if nothing else says why it is in the diff.
fn settle_file(versions: &Versions, file: &FileChange, changes: &mut Vec<Change>, first: usize) {
    let Some(top) = file.pairs.first().filter(|pair| pair.old.is_some() && pair.new.is_some()) else { return };
    let entry =
        |kind| Change { item: None, untouched: Vec::new(), ..describe(versions, &Pair { kind: Some(kind), ..*top }) };
    let is_real = changes[first..].iter().any(|change| change.kind != ChangeKind::Cosmetic);
    if is_real {
        // The blank lines and comments around a real change are part of it.
        let own = changes.split_off(first);
        changes.extend(own.into_iter().filter(|change| change.kind != ChangeKind::Cosmetic || change.symbol.is_some()));
    }
    if let Some(old_path) = file.renamed_from {
        changes.push(Change { renamed_from: Some(old_path.to_owned()), ..entry(ChangeKind::Signature) });
    } else if changes.len() == first {
        changes.push(entry(ChangeKind::Cosmetic));
    }
}
