//! What follows when an application's code is loaded only as its names are used, as under Rails and Laravel.

use depgraph_core::{FileId, LinkRule, Sign, SymbolId, SymbolKind, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::frameworks::keys::is_any_name;
use crate::frameworks::links::{Links, Origin};
use crate::frameworks::program::{Program, is_type};

const HANDED_OVER: LinkRule = LinkRule::exposes("handed to a library");
const CALLBACK: LinkRule = LinkRule::runs("library callback");
const USED_MEMBER: LinkRule = LinkRule::runs("template variable");
const USED_NAME: LinkRule = LinkRule::runs("name in a template");

/// A library has a class or a function only once its file is loaded, so it runs for those who load or use it. Call
/// this last: a file that nothing is known to load keeps its unseen callers.
pub(super) fn link_handovers(links: &mut Links<'_>) {
    let program = links.program;
    let targets = links.references.iter().filter_map(|link| match link.to {
        Target::Symbol(id) if links.symbol(id).file != links.symbol(link.from).file => Some(id),
        _ => None,
    });
    let linked: FxHashSet<SymbolId> = targets.collect();
    let mut loaded: FxHashSet<FileId> = linked.iter().map(|&id| links.symbol(id).file).collect();
    loaded.extend(&links.explained.files);
    loaded.extend(
        links.files().filter(|&file| program.graph.edges_to(file).any(|edge| !program.graph.file(edge.from).test)),
    );

    for file in links.files().filter(|&file| !program.graph.file(file).test) {
        for (class, _) in program.definitions(file).filter(|(_, symbol)| symbol.foreign_base) {
            let is_passive = has_only_passive_bases(program, class);
            if links.explained.classes.contains(&class) || !(loaded.contains(&file) || is_passive) {
                continue;
            }
            links.call_back(class, "*", &CALLBACK);
            links.explain_bases(class);
            if !(is_passive || linked.contains(&class) || is_named(program, class)) {
                links.link(links.origin(program.file_symbol(file)), class, &HANDED_OVER);
            }
        }
    }
    let mut handed = Vec::new();
    for caller in &program.graph.unseen().callers {
        let (Some(file), Target::Symbol(target)) = (program.graph.find(&caller.path), caller.target) else { continue };
        let is_given = matches!(caller.sign, Sign::Argument | Sign::Registration);
        let is_own = program.ecosystem(file) == links.ecosystem && loaded.contains(&file);
        if is_given && is_own && !links.explained.covers(program.graph, caller) {
            let giver = caller.giver.or(program.symbols.at(file, caller.line)).filter(|&giver| giver != target);
            let symbol = giver.unwrap_or_else(|| program.file_symbol(file));
            links.link(Origin { symbol, line: caller.line }, target, &HANDED_OVER);
            handed.push(((file, caller.word.clone()), caller.line));
        }
    }
    for (call, line) in handed {
        links.explained.calls.entry(call).or_default().push(line..=line);
    }
}

fn is_named(program: &Program<'_>, class: SymbolId) -> bool {
    program.symbols.references_to(Target::Symbol(class)).any(|reference| {
        let user = program.symbols.get(reference.from);
        reference.from != class && user.parent != Some(class) && !program.graph.file(user.file).test
    })
}

/// Whether its bases from outside the tree only lend it methods, and keep no list of their heirs.
fn has_only_passive_bases(program: &Program<'_>, class: SymbolId) -> bool {
    let lineage = program.lineage(class);
    let mut bases = lineage.classes.iter().flat_map(|&ancestor| &program.symbols.get(ancestor).foreign_bases);
    bases.all(|base| is_any_name(base, "*Helper *Helpers Util Array Hash String Comparable Enumerable Singleton"))
}

/// The product's definitions by their names, for text that names them with no import.
pub(super) struct Names<'p> {
    /// One member for each name that members have.
    members: FxHashMap<&'p str, SymbolId>,
    /// Types, modules, constants and free functions.
    definitions: FxHashMap<&'p str, Vec<SymbolId>>,
    /// Types and modules, by their [`folded`] names.
    types: FxHashMap<String, Vec<SymbolId>>,
}

impl<'p> Names<'p> {
    pub(super) fn new(program: &'p Program<'p>, ecosystem: &str) -> Self {
        let (members, definitions, types) = Default::default();
        let mut names = Self { members, definitions, types };
        let files = program.files(ecosystem).filter(|&file| !program.graph.file(file).test);
        for (id, symbol) in files.flat_map(|file| program.definitions(file)) {
            let is_container = is_type(symbol) || symbol.kind == SymbolKind::Module;
            if symbol.member_name.is_some() {
                names.members.insert(&symbol.name, id);
            }
            if is_container || symbol.member_name.is_none() {
                names.definitions.entry(&symbol.name).or_default().push(id);
            }
            if is_container {
                names.types.entry(folded(&symbol.name)).or_default().push(id);
            }
        }
        names
    }

    /// The types and modules whose own name is the last part of `name`, as `LilyPad` is of `pond/lily_pad`.
    pub(super) fn types(&self, name: &str) -> &[SymbolId] {
        let last = name.rsplit(['/', ':', '\\', '.']).next().unwrap_or(name);
        self.types.get(&folded(last)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn definitions(&self, name: &str) -> &[SymbolId] {
        self.definitions.get(name).map_or(&[], Vec::as_slice)
    }

    /// Links to all that a word in a template may mean.
    pub(super) fn link_word(&self, links: &mut Links<'_>, from: Origin, word: &str) {
        if let Some(&member) = self.members.get(word) {
            links.link_by_name(from, member, &USED_MEMBER);
        }
        for &definition in self.definitions(word) {
            links.link(from, definition, &USED_NAME);
        }
    }
}

/// So that `lily_pad`, `lily-pad` and `LilyPad` are the same, whatever acronyms the project has declared.
pub(super) fn folded(name: &str) -> String {
    name.chars().filter(|letter| !matches!(letter, '_' | '-')).flat_map(char::to_lowercase).collect()
}

/// What an English plural may be the plural of, the likeliest first. The last is the word itself.
pub(super) fn singulars(plural: &str) -> Vec<String> {
    const ENDINGS: [(&str, &str); 19] = [
        ("people", "person"),
        ("children", "child"),
        ("men", "man"),
        ("ies", "y"),
        ("sses", "ss"),
        ("tuses", "tus"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("xes", "x"),
        ("news", "news"),
        ("s", ""),
        ("es", ""),
        ("es", "is"),
        ("ves", "f"),
        ("ves", "fe"),
        ("ices", "ex"),
        ("ices", "ix"),
        ("a", "um"),
        ("i", "us"),
    ];
    let changed =
        ENDINGS.iter().filter_map(|(ending, singular)| Some(format!("{}{singular}", plural.strip_suffix(ending)?)));
    changed.chain([plural.to_owned()]).collect()
}
