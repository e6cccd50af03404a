//! What may still answer to a name, or take a call, although the linker finds no definition that does.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use depgraph_core::traits::{Checking, Members, Overload, Provider, Traits};
use depgraph_core::{FileId, ReferenceKind, Symbol, SymbolId, SymbolKind, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::{has_any, occurrences, words};
use super::{Read, Versions};
use crate::mentions::lines;

/// Calls that define the name which they are given as a string or a symbol.
const DEFINERS: &str = "alias_method autoload class_alias const_set def_delegator def_delegators define \
    defineProperty define_method delegate setattr";

pub(super) struct Providers<'p> {
    versions: &'p Versions<'p>,
    read: Read<'p>,
    texts: RefCell<FxHashMap<FileId, Rc<str>>>,
    by_name: OnceCell<FxHashMap<Box<str>, Vec<SymbolId>>>,
    /// The words on the lines of changed files that define names at run time.
    defined_by_call: OnceCell<FxHashSet<String>>,
}

impl<'p> Providers<'p> {
    pub(super) fn new(versions: &'p Versions<'p>, read: Read<'p>) -> Self {
        Self { versions, read, texts: RefCell::default(), by_name: OnceCell::new(), defined_by_call: OnceCell::new() }
    }

    fn text(&self, file: FileId) -> Rc<str> {
        let read = || (self.read)(&self.versions.graph.file(file).path).unwrap_or_default().into();
        self.texts.borrow_mut().entry(file).or_insert_with(read).clone()
    }

    /// The definition with the attributes above it.
    fn source(&self, id: SymbolId) -> String {
        let symbol = self.versions.new.get(id);
        let text = self.text(symbol.file);
        let above = text.get(..symbol.span.start as usize).unwrap_or_default().trim_end().lines().rev();
        let attributes: String = above.take_while(|line| line.trim_start().starts_with("#[")).collect();
        attributes + text.get(symbol.span.start as usize..symbol.span.end as usize).unwrap_or_default()
    }

    /// Whether `user` may still get something by the name of `lost`, a definition of the base revision.
    pub(super) fn may_supply(&self, lost: SymbolId, user: FileId) -> bool {
        let Versions { base, old, .. } = self.versions;
        let symbol = old.get(lost);
        let (traits, home) = (base.file(symbol.file).traits, self.versions.new_file(symbol.file));
        let is_assigned =
            || [Some(user), home].into_iter().flatten().any(|it| assigns_member(&self.text(it), &symbol.name));
        if (traits.members.providers.contains(&Provider::Assignment) && is_assigned() && !self.is_type_checked(symbol))
            || (is_dynamic(traits) && self.is_defined_by_call(&symbol.name))
        {
            return true;
        }
        match symbol.parent.filter(|&parent| old.get(parent).kind != SymbolKind::File) {
            Some(owner) => {
                self.versions.new_symbol(owner).is_some_and(|it| self.type_may_have(it, symbol, &traits.members))
            }
            None if traits.members.providers.contains(&Provider::ComputedGlobals) => self.module_may_have(symbol, user),
            None => home == Some(user) && self.is_global(&symbol.name, user),
        }
    }

    /// Whether a call may go to another function than those of the name of `function`, which all refuse it.
    /// `before` are those of the base revision that have changed or gone.
    pub(super) fn may_take_call(&self, function: SymbolId, before: &[SymbolId]) -> bool {
        let Versions { graph, new, .. } = self.versions;
        let symbol = new.get(function);
        let (overloads, name) = (graph.file(symbol.file).traits.calls.overloads, &*symbol.name);
        let is_extension = |id: SymbolId| new.get(id).is_static && self.source(id).contains(&format!("{name}(this "));
        // An overload that was removed may have overridden one of a library.
        let may_be_inherited = || {
            symbol.parent.is_some_and(|owner| new.get(owner).foreign_base)
                && before.iter().any(|&id| self.versions.new_symbol(id).is_none())
        };
        let owner_has = |test: &dyn Fn(&str) -> bool| symbol.parent.is_some_and(|owner| test(&self.source(owner)));
        overloads.iter().any(|&overload| match (overload, symbol.kind) {
            (Overload::GeneratedConstructors(annotations), SymbolKind::Constructor) => {
                owner_has(&|code| has_annotation(code, annotations))
            }
            (Overload::Inherited, SymbolKind::Method) => may_be_inherited(),
            (Overload::StandardMethods(names), SymbolKind::Method)
            | (Overload::StandardFunctions(names), SymbolKind::Function) => is_listed(names, name),
            (Overload::Extension, SymbolKind::Method) => self.namesakes(name).any(is_extension),
            // `using Base::name;`
            (Overload::Unhidden, SymbolKind::Method) => owner_has(&|code| code.contains(&format!("::{name};"))),
            _ => false,
        })
    }

    /// Whether the definition is in a typed Python package, whose checker refuses a member that is not declared.
    fn is_type_checked(&self, lost: &Symbol) -> bool {
        let path = &self.versions.base.file(lost.file).path;
        path.match_indices('/').any(|(at, _)| (self.read)(&format!("{}/py.typed", &path[..at])).is_some())
    }

    fn namesakes(&self, name: &str) -> impl Iterator<Item = SymbolId> + use<'_, 'p> {
        let index = || {
            let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (index, symbol) in self.versions.new.all().iter().enumerate() {
                by_name.entry(symbol.name.clone()).or_default().push(SymbolId::new(index));
            }
            by_name
        };
        self.by_name.get_or_init(index).get(name).into_iter().flatten().copied()
    }

    fn is_defined_by_call(&self, name: &str) -> bool {
        let find = || {
            let mut names = FxHashSet::default();
            for file in self.versions.graph.file_ids().filter(|&file| self.versions.is_touched(file)) {
                let text = self.text(file);
                for line in lines(&text).filter(|line| has_any(line, DEFINERS)) {
                    let literals = line.split([':', '"', '\'', '\\']).skip(1);
                    names.extend(literals.filter_map(|rest| rest.split([',', ')', ' ']).next()).map(str::to_owned));
                }
            }
            names
        };
        self.defined_by_call.get_or_init(find).contains(name)
    }

    /// `owner` and the types that it extends, or with `upwards` unset, those that extend it.
    fn family(&self, owner: SymbolId, upwards: bool) -> Vec<SymbolId> {
        let (new, mut family, mut done) = (self.versions.new, vec![owner], 0);
        while let Some(&ty) = family.get(done) {
            let bases = new.references_from(ty).filter(|it| upwards && it.kind == ReferenceKind::Inheritance);
            let bases = bases.filter_map(|it| if let Target::Symbol(base) = it.to { Some(base) } else { None });
            let heirs =
                new.references_to(Target::Symbol(ty)).filter(|it| !upwards && it.kind == ReferenceKind::Inheritance);
            for relative in bases.chain(heirs.map(|it| it.from)) {
                if !family.contains(&relative) {
                    family.push(relative);
                }
            }
            done += 1;
        }
        family
    }

    fn type_may_have(&self, owner: SymbolId, lost: &Symbol, members: &Members) -> bool {
        let (new, name) = (self.versions.new, &*lost.name);
        let ancestors = self.family(owner, true);
        let any_source = |test: &dyn Fn(&str) -> bool| ancestors.iter().any(|&ty| test(&self.source(ty)));
        let inherited = || ancestors.iter().flat_map(|&ty| new.children(ty));
        let is_method = lost.kind == SymbolKind::Method;
        let may_provide = |provider: &Provider| match *provider {
            Provider::CatchAll { methods, static_methods, others } => {
                let hooks = match (is_method, lost.is_static) {
                    (true, false) => methods,
                    (true, true) => static_methods,
                    (false, _) => others,
                };
                inherited().any(|id| is_listed(hooks, &new.get(id).name) && may_answer(&self.source(id), name))
            }
            Provider::AnyMember(sign) => any_source(&|code| code.contains(sign)),
            Provider::AnyMethod(sign) => is_method && any_source(&|code| code.contains(sign)),
            Provider::CopiedAttributes => inherited().any(|id| sets_any_name(&self.source(id))),
            Provider::IndexSignature => any_source(&has_index_signature),
            Provider::MergedInterface => {
                let mut types = self.namesakes(name).filter_map(|id| new.get(id).parent).filter(|&ty| ty != owner);
                types.any(|ty| new.get(ty).name == new.get(owner).name && new.get(ty).kind == SymbolKind::Interface)
            }
            Provider::GeneratedAccessors(annotations) => {
                let is_accessor = ["get", "set", "is", "with", "builder"].iter().any(|it| name.starts_with(it));
                is_accessor && any_source(&|code| has_annotation(code, annotations))
            }
            Provider::DataClass => {
                (name == "copy" || name.starts_with("component")) && self.source(owner).contains("data class ")
            }
            Provider::DerivedInterface(standard) => is_method && self.trait_may_give(owner, name, standard),
            // These do not depend on the type.
            Provider::Assignment | Provider::ComputedGlobals | Provider::GlobalScript => false,
        };
        is_listed(members.implicit, name) || members.providers.iter().any(may_provide)
    }

    /// Whether a derived trait, or one that every type implements, has the method.
    fn trait_may_give(&self, owner: SymbolId, name: &str, standard: &[(&str, &str)]) -> bool {
        let new = self.versions.new;
        let (text, source) = (self.text(new.get(owner).file), self.source(owner));
        let wanted =
            standard.iter().find(|(_, methods)| is_listed(methods, name)).map_or("", |&(interface, _)| interface);
        let is_derived =
            source.split("derive(").skip(1).any(|list| has_any(list.split(')').next().unwrap_or_default(), wanted));
        let is_blanket = |id: SymbolId| {
            let Some(parent) = new.get(id).parent.map(|it| new.get(it)) else { return false };
            let implements_for_all = |line: &str| {
                let parameter = line.trim_start().strip_prefix("impl<").and_then(|rest| words(rest).next());
                parameter.is_some_and(|it| line.contains(&format!("{} for {it} ", parent.name)))
            };
            parent.kind == SymbolKind::Interface && lines(&self.text(parent.file)).any(implements_for_all)
        };
        is_derived
            || (!wanted.is_empty() && text.contains(&format!("{wanted} for {}", new.get(owner).name)))
            || self.namesakes(name).any(is_blanket)
    }

    /// Whether the Python module that had the name, or one that passed it on to `user`, makes up names.
    fn module_may_have(&self, lost: &Symbol, user: FileId) -> bool {
        let Versions { base, graph, new, .. } = self.versions;
        let passed_it_on = |&file: &FileId| {
            let edge = self.versions.old_file(file).and_then(|old| base.edge(old, lost.file));
            edge.is_some_and(|edge| {
                edge.evidence.iter().any(|it| has_any(&it.text, &lost.name) || it.text.ends_with('*'))
            })
        };
        let relays = graph.edges_from(user).iter().map(|edge| edge.to).filter(passed_it_on);
        self.versions.new_file(lost.file).into_iter().chain(relays).any(|file| {
            let mut top_level = new.in_file(file).take(1).flat_map(|whole| new.children(whole));
            let is_hook = |id| &*new.get(id).name == "__getattr__" && may_answer(&self.source(id), &lost.name);
            let text = self.text(file);
            let assigns = |line: &str| {
                line.contains("globals().update(") || (line.contains("globals()[") && line.contains("] = "))
            };
            (file != user && top_level.any(is_hook))
                || lines(&text).any(assigns)
                || text.contains("setattr(sys.modules[")
        })
    }

    /// Whether a declaration file, or another script that is no module, has a global of this name.
    fn is_global(&self, name: &str, user: FileId) -> bool {
        let Versions { graph, new, .. } = self.versions;
        let shares_globals = |file| graph.file(file).traits.members.providers.contains(&Provider::GlobalScript);
        shares_globals(user)
            && self.namesakes(name).map(|id| new.get(id)).any(|other| {
                let is_script = || {
                    let text = self.text(other.file);
                    text.contains("declare global") || !has_any(&text, "export exports import require")
                };
                other.member_name.is_none() && other.file != user && shares_globals(other.file) && is_script()
            })
    }

    /// Whether the line asks its own object for a member that was removed from its class, and that a subclass has.
    pub(super) fn is_left_to_subclasses(&self, lost: SymbolId, user: FileId, line: u32) -> bool {
        let Versions { graph, old, new, .. } = self.versions;
        let name = &*old.get(lost).name;
        let owner = old.get(lost).parent.and_then(|parent| self.versions.new_symbol(parent));
        let Some(owner) = owner.filter(|_| is_dynamic(graph.file(user).traits)) else { return false };
        let class = new.get(owner);
        class.file == user
            && (class.first_line..=class.last_line).contains(&line)
            && self
                .family(owner, false)
                .into_iter()
                .skip(1)
                .flat_map(|ty| new.children(ty))
                .any(|id| &*new.get(id).name == name)
    }
}

fn is_dynamic(traits: &Traits) -> bool {
    traits.failures.checking == Checking::RunTime
}

fn is_listed(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}

fn has_index_signature(code: &str) -> bool {
    lines(code).any(|line| line.trim_start().starts_with('[') && line.contains(": string]:"))
}

fn has_annotation(code: &str, list: &str) -> bool {
    let names =
        code.split('@').skip(1).filter_map(|rest| rest.split(|it: char| !it.is_alphanumeric() && it != '.').next());
    names.into_iter().any(|name| is_listed(list, name.trim_start_matches("lombok.")))
}

/// Whether a catch-all such as `__getattr__` may answer to `name`. One that only compares with other names does not.
fn may_answer(hook: &str, name: &str) -> bool {
    let only_compares = hook.contains("raise AttributeError") && hook.contains(" == \"") && !hook.contains("getattr(");
    !only_compares || occurrences(hook, name).next().is_some()
}

/// Whether a Python method copies a collection of names onto its object.
fn sets_any_name(method: &str) -> bool {
    let is_computed = method.split("setattr(self, ").skip(1).any(|rest| !rest.starts_with(['"', '\'']));
    method.contains("self.__dict__.update(")
        || (is_computed && lines(method).any(|line| line.trim_start().starts_with("for ")))
}

/// Whether `code` gives a member of this name to some other object than its own.
fn assigns_member(code: &str, name: &str) -> bool {
    occurrences(code, name).any(|(before, after)| {
        let is_own = ["self.", "this.", "cls.", "exports."].iter().any(|own| before.ends_with(own));
        let after = after.trim_start_matches(' ');
        before.ends_with('.') && !is_own && after.starts_with('=') && !after.starts_with("==")
    })
}
