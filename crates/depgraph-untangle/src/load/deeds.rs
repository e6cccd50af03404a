//! What one top-level statement needs, reads and changes when it runs, with the project's functions that it calls.
//!
//! Code outside the project cannot be read, so a call into it is judged by its name and by whether its value is used.

use std::rc::Rc;

use depgraph_core::{FileId, ReferenceKind, SymbolId, SymbolKind, Target};
use depgraph_extract::untangle::{Effect, NameUse, StatementKind};
use rustc_hash::FxHashMap;

use crate::module::Module;
use crate::text::{self, is_listed, parts};
use crate::tree::{Tree, reach};

/// A call with one of these in its name is seen outside the program.
const OUTWARD: &str = "connect critical debug emit error exit info listen log makedirs mkdir open print run send start \
    warning write";
/// A call with one of these in its name changes the object that it is made on.
const CHANGING: &str = "add append config configure dotenv init install patch push register seed setup subscribe use";
/// A call whose name starts with one of these is made for its value, whatever follows.
const ANSWERING: &str = "build create format get has is parse to";
/// Decorators that only wrap or mark what they are given.
const WRAPPING: &str = "asynccontextmanager cache contextmanager dataclass define deprecated final frozen lru_cache \
    overload runtime_checkable s total_ordering unique wraps";

/// What is read or changed: a top-level variable or class, or `None` for everything outside the project.
pub(super) type Subject = Option<SymbolId>;

/// A name that must be bound by now.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Need {
    pub file: FileId,
    /// How many of that file's statements must have run.
    pub statements: usize,
    pub name: String,
}

#[derive(Default)]
pub(super) struct Deeds {
    pub needs: Vec<Need>,
    pub reads: Vec<Subject>,
    pub writes: Vec<Subject>,
    /// Whether it may do something unseen, for which order does not matter: a decorator may keep what it is given.
    pub must_run: bool,
    calls: Vec<SymbolId>,
}

pub(super) struct Reader<'t, 'a> {
    pub tree: &'t Tree<'a>,
    functions: FxHashMap<SymbolId, Rc<Deeds>>,
}

/// A use of a name with the members that follow it, as in `a.b.c(`.
pub(super) struct Path<'m> {
    /// Each word, with its offset.
    pub words: Vec<(u32, &'m str)>,
    is_called: bool,
    is_decorator: bool,
}

impl<'m> Path<'m> {
    pub(super) fn of(module: &'m Module, used: &NameUse) -> Self {
        let (mut words, mut at) = (Vec::new(), used.at);
        let rest = loop {
            let word = text::word_at(&module.text, at);
            words.push((at, word));
            let rest = text::after(&module.text, at + word.len() as u32);
            match rest.trim_start().trim_start_matches(['?', '!']).strip_prefix('.') {
                Some(member) if member.starts_with(text::is_word) => at = (module.text.len() - member.len()) as u32,
                _ => break rest,
            }
        };
        let before = text::before(&module.text, used.at);
        let is_decorator = before.ends_with('@');
        Self {
            words,
            is_called: is_decorator || before.ends_with("new ") || rest.starts_with(['(', '<']),
            is_decorator,
        }
    }

    fn last(&self) -> &str {
        self.words.last().map_or("", |&(_, word)| word)
    }

    fn says(&self, list: &str) -> bool {
        let name = self.last();
        self.is_called
            && !name.starts_with(char::is_uppercase)
            && !is_listed(ANSWERING, &text::first_part(name))
            && !self.words[0].1.eq_ignore_ascii_case("math")
            && parts(name).iter().any(|part| is_listed(list, &part.to_lowercase()))
    }
}

/// Whether a definition opens with a decorator that may hand it to something else.
pub(crate) fn may_register(source: &str) -> bool {
    let opening = source
        .trim_start_matches("export ")
        .lines()
        .take_while(|line| !matches!(text::word_at(line, 0), "def" | "async" | "class" | "abstract" | "export"));
    let mut names = opening.filter_map(|line| line.strip_prefix('@')?.split(['(', ' ']).next()?.rsplit('.').next());
    source.trim_start_matches("export ").starts_with('@') && names.any(|name| !is_listed(WRAPPING, name.trim()))
}

/// Whether the statement keeps a value that nothing can read, as `_handle = library.attach()` does.
fn is_discarded(module: &Module, index: usize) -> bool {
    let is_unread = |name: &String| {
        (module.profile.modules.is_private)(module, name) && module.uses_of(name).all(|(by, _)| by == index)
    };
    let names = &module.statements[index].defines;
    module.is_variable(index) && !names.is_empty() && names.iter().all(is_unread)
}

fn is_function(kind: SymbolKind) -> bool {
    matches!(kind, SymbolKind::Function | SymbolKind::Method | SymbolKind::Constructor)
}

impl<'t, 'a> Reader<'t, 'a> {
    pub(super) fn new(tree: &'t Tree<'a>) -> Self {
        Self { tree, functions: FxHashMap::default() }
    }

    pub(super) fn statement(&mut self, file: FileId, module: &Module, index: usize) -> Deeds {
        let (statement, source) = (&module.statements[index], module.source(index));
        let mut deeds = Deeds { must_run: may_register(source), ..Deeds::default() };
        let (runs_code, is_plain_code) = (statement.effect != Effect::None, statement.kind == StatementKind::Other);
        let calls_back = runs_code && (is_plain_code || module.is_variable(index));
        let finished = self.finished_object(file, module, index);
        let calls_itself = calls_back
            && module.profile.loading.has_immediate_functions
            && (source.contains("})(") || source.contains(")()"));
        let (runs_all, mut is_aimed) = (calls_itself || finished.is_some(), finished.is_some());
        deeds.writes.extend(finished.map(Some));
        for used in statement.uses.iter().filter(|used| module.is_read(used)) {
            let path = Path::of(module, used);
            if !used.deferred || runs_all {
                let subject = self.note(file, used, &path, runs_code, &mut deeds);
                is_aimed |= used.mutated && self.is_field(file, used);
                let is_method_call = path.is_called && path.words.len() > 1;
                let is_first = used.at == statement.span.start && (is_method_call || !path.is_called);
                if subject.is_some()
                    && runs_code
                    && (is_first || is_method_call && (is_plain_code || path.is_decorator))
                {
                    is_aimed |= is_first;
                    deeds.writes.push(subject);
                    // A method may do more than change its object, as `metadata.create_all()` does.
                    deeds.must_run |= is_method_call && !used.mutated && finished.is_none();
                }
                if source.starts_with("class") && module.profile.loading.bases_see_subclasses {
                    deeds.writes.extend(subject.and_then(|base| self.collecting_base(base)).map(Some));
                }
            } else if calls_back {
                // A function that is passed to a call may run at once.
                self.note_needs(file, &path, &mut deeds);
            }
        }
        let is_for_effect = statement.effect == Effect::Acts || (runs_code && is_discarded(module, index));
        if is_for_effect && !is_aimed {
            deeds.writes.push(None);
        }
        deeds.reads.extend(runs_code.then_some(None));

        reach(&std::mem::take(&mut deeds.calls), |function| {
            let inner = self.function(function);
            deeds.needs.extend(inner.needs.iter().cloned());
            deeds.reads.extend(&inner.reads);
            deeds.writes.extend(&inner.writes);
            inner.calls.clone()
        });
        deeds.needs.retain(|need| need.file != file || need.statements > index + 1);
        deeds.needs.sort();
        deeds.needs.dedup();
        for subjects in [&mut deeds.reads, &mut deeds.writes] {
            subjects.sort();
            subjects.dedup();
        }
        deeds
    }

    /// The file's own class, function or object in a JavaScript statement such as `applyMixins(Parser, [Lexing])`,
    /// where a function of the project completes it.
    fn finished_object(&self, file: FileId, module: &Module, index: usize) -> Option<SymbolId> {
        let (tree, statement) = (self.tree, &module.statements[index]);
        let [callee, object, ..] = &statement.uses[..] else { return None };
        let target = |used: &NameUse| tree.targets(file, &(used.at..used.at + 1)).next();
        let is_such_a_call = module.profile.loading.applies_mixins
            && module.slice(&(statement.span.start..object.at)).trim_end().strip_suffix('(') == Some(&callee.name)
            && !Path::of(module, callee).says(CHANGING)
            && target(callee).is_some()
            && text::after(&module.text, object.at + object.name.len() as u32).starts_with(',');
        target(object).filter(|&id| is_such_a_call && tree.symbol(id).file == file)
    }

    /// The class, or an ancestor of it, that keeps track of the classes derived from it.
    fn collecting_base(&self, class: SymbolId) -> Option<SymbolId> {
        self.tree.with_ancestors(&[class]).into_iter().find(|&id| {
            let symbol = self.tree.symbol(id);
            let source = self.tree.slice(symbol.file, &symbol.span);
            let has_metaclass = source.lines().next().is_some_and(|it| it.contains("metaclass") && !it.contains("ABC"));
            symbol.kind == SymbolKind::Class
                && (has_metaclass || source.contains("__init_subclass__") || source.contains("__subclasses__"))
        })
    }

    fn function(&mut self, id: SymbolId) -> Rc<Deeds> {
        if let Some(known) = self.functions.get(&id) {
            return known.clone();
        }
        let (tree, symbol, mut deeds) = (self.tree, self.tree.symbol(id), Deeds::default());
        if let Ok(module) = tree.module(symbol.file) {
            let statement = module.statement_at(symbol.span.start).map(|index| &module.statements[index]);
            let uses = statement.into_iter().flat_map(|statement| &statement.uses);
            for used in uses.filter(|used| used.deferred && symbol.span.contains(&used.at) && module.is_read(used)) {
                let subject = self.note(symbol.file, used, &Path::of(module, used), true, &mut deeds);
                deeds.writes.extend(used.rebound.then_some(subject));
            }
        }
        let calls = tree.symbols.references_from(id).filter(|one| one.kind == ReferenceKind::Call);
        let callees = calls.filter_map(|one| if let Target::Symbol(to) = one.to { Some(to) } else { None });
        deeds.calls.extend(callees.filter(|&to| is_function(tree.symbol(to).kind)));
        self.functions.entry(id).or_insert(Rc::new(deeds)).clone()
    }

    /// Notes what a use does, and gives the project's object that it starts from.
    fn note(&self, file: FileId, used: &NameUse, path: &Path, runs_code: bool, deeds: &mut Deeds) -> Subject {
        let tree = self.tree;
        if used.name == "require" || self.is_field(file, used) {
            return None;
        }
        let subject = self.note_needs(file, path, deeds);
        let subject = subject.filter(|&id| used.mutated || tree.symbol(id).kind != SymbolKind::Function);
        deeds.reads.extend(subject.map(Some));
        let at = path.words.last().map_or(used.at, |&(at, _)| at);
        let callees =
            tree.targets(file, &(at..at + 1)).filter(|&id| path.is_called && is_function(tree.symbol(id).kind));
        let is_known = callees.clone().next().is_some();
        deeds.calls.extend(callees);
        if runs_code && !is_known && (path.says(OUTWARD) || used.name == "console") {
            deeds.writes.push(None);
        } else if (subject.is_some() || runs_code)
            && !matches!(&*used.name, "module" | "exports" | "arguments")
            && (used.mutated || (path.says(CHANGING) && (subject.is_some() || !is_known)))
        {
            deeds.writes.push(subject);
        }
        subject
    }

    /// Whether the name is a field of the Python class whose body it stands in.
    fn is_field(&self, file: FileId, used: &NameUse) -> bool {
        self.tree.targets(file, &(used.at..used.at + 1)).any(|id| self.tree.symbol(id).kind == SymbolKind::Field)
    }

    /// Gives the first top-level definition on the path.
    fn note_needs(&self, file: FileId, path: &Path, deeds: &mut Deeds) -> Option<SymbolId> {
        let tree = self.tree;
        for (position, &(at, _)) in path.words.iter().enumerate() {
            for (id, symbol) in tree.targets(file, &(at..at + 1)).map(|id| (id, tree.symbol(id))) {
                let Ok(home) = tree.module(symbol.file) else { continue };
                let mut need = |index: Option<usize>, name: &str| {
                    let is_hoisted = index.is_some_and(|it| home.is_hoisted(it));
                    let statements = index.filter(|_| !is_hoisted).map_or(0, |it| it + 1);
                    deeds.needs.push(Need { file: symbol.file, statements, name: name.to_owned() });
                };
                match symbol.parent.map(|parent| tree.symbol(parent).kind) {
                    None => {
                        let member = path.words.get(position + 1).map_or("", |&(_, word)| word);
                        need(home.definers(member).first().copied(), member);
                    }
                    Some(SymbolKind::File) => {
                        need(home.statement_at(symbol.span.start), &symbol.name);
                        return Some(id);
                    }
                    Some(_) => {}
                }
            }
        }
        None
    }
}
