//! Follows a name to its definition, and to what was assigned to it.

use depgraph_core::{FileId, Reference, ReferenceKind, Symbol, SymbolId, SymbolKind, Target};
use rustc_hash::FxHashSet;

use super::{Argument, Call, Program, Site, is_callable, is_type};
use crate::facts::sketch::{Binding, Form};

/// How many names are followed to find a map. Deeper tables than this are not written by hand.
const MAX_STEPS_TO_MAP: usize = 8;

impl Program<'_> {
    /// The definition that a name or member refers to, or that a string names. `A::class` refers to `A`.
    pub(crate) fn symbol(&self, site: Site) -> Option<SymbolId> {
        let site = self.without_type_arguments(site);
        let (span, references) = (self.span(site), &self.index(site.file).references);
        match self.form(site) {
            Form::Member(of, "class") => references.get(&self.span(site.with(of)).start).copied(),
            // A computed index has the span of its key.
            Form::Member(_, "") => None,
            Form::Name(_) | Form::Member(..) => references.get(&span.start).copied(),
            Form::Text(_) => (span.start..span.end).rev().find_map(|offset| references.get(&offset).copied()),
            _ => None,
        }
    }

    /// The definitions that are named anywhere inside a term, apart from modules.
    pub(crate) fn named_in(&self, site: Site) -> Vec<SymbolId> {
        let span = self.span(site);
        let inside = self.symbols.references_from(self.owner(site)).filter(|one| span.contains(one.offset));
        let named = inside.filter_map(|one| if let Target::Symbol(id) = one.to { Some(id) } else { None });
        named.filter(|&id| !matches!(self.symbols.get(id).kind, SymbolKind::File | SymbolKind::Module)).collect()
    }

    /// What was assigned to a name or member, here or in the file that defines it.
    pub(crate) fn value_of(&self, site: Site) -> Option<Site> {
        self.value_within(site, MAX_STEPS_TO_MAP)
    }

    fn value_within(&self, site: Site, steps: usize) -> Option<Site> {
        let assigned = || self.binding_of(site).map(|(file, binding)| Site { file, id: binding.value });
        let entry = match self.form(site) {
            Form::Member(of, name) if steps > 0 => self.entry_within(site.with(of), name, steps - 1),
            _ => None,
        };
        entry.or_else(assigned).filter(|value| value.id != 0)
    }

    /// The assignment, declaration or parameter that a name or member stands for, with its file.
    pub(crate) fn binding_of(&self, site: Site) -> Option<(FileId, &Binding)> {
        let form @ (Form::Name(name) | Form::Member(_, name)) = self.form(site) else { return None };
        let is_member = matches!(form, Form::Member(..)) || name.starts_with('@');
        if let Some(local) = self.locals(site).next() {
            return Some((site.file, local));
        }
        let defined = self.symbol(site).filter(|&id| self.symbols.get(id).kind != SymbolKind::File);
        if let Some(id) = defined {
            return self.bindings(id).next().map(|binding| (self.symbols.get(id).file, binding));
        }
        // A member that the linker did not find is the one that this file assigns, if it is asked of the same thing.
        let receiver =
            |site: Site| if let Form::Member(of, _) = self.form(site) { self.word(site.with(of)) } else { None };
        let is_own = |binding: &&Binding| {
            binding.is_member == is_member
                && binding.reach.is_none()
                && receiver(site.with(binding.target)) == receiver(site)
        };
        self.sketch(site.file).bindings_of(name).iter().find(is_own).map(|binding| (site.file, binding))
    }

    /// The assignments to a local name that come before this use of it, the last one first.
    pub(crate) fn locals(&self, site: Site) -> impl Iterator<Item = &Binding> {
        let name = if let Form::Name(name) = self.form(site) { Some(name) } else { None };
        let (bindings, at) =
            (name.map_or(&[][..], |name| self.sketch(site.file).bindings_of(name)), self.span(site).start);
        let before = &bindings[..bindings.partition_point(|binding| binding.at <= at)];
        before.iter().rev().filter(move |binding| binding.reach.is_some_and(|reach| reach.contains(at)))
    }

    /// All that is assigned or added to a variable or field in its own file, in order.
    pub(crate) fn bindings(&self, id: SymbolId) -> impl Iterator<Item = &Binding> {
        let symbol = self.symbols.get(id);
        let sketch = self.sketch(symbol.file);
        let is_its_own = move |binding: &&Binding| {
            let mut around =
                std::iter::successors(Some(self.owner_at(symbol.file, binding.at)), |&id| self.symbols.get(id).parent);
            let is_in_place = if binding.is_member {
                around.any(|owner| Some(owner) == symbol.parent)
            } else {
                let is_namesake = |&owner: &SymbolId| self.symbols.get(owner).name == symbol.name;
                around.find(|owner| !is_namesake(owner)) == symbol.parent
            };
            binding.reach.is_none() && (is_in_place || symbol.span.contains(&binding.at))
        };
        // PHP declares the property `name` as `$name`.
        let with_sigil = sketch.bindings_of(&format!("${}", symbol.name));
        with_sigil.iter().chain(sketch.bindings_of(&symbol.name)).filter(is_its_own)
    }

    /// The values of [`bindings`](Self::bindings).
    pub(crate) fn values(&self, id: SymbolId) -> impl Iterator<Item = Site> {
        let file = self.symbols.get(id).file;
        self.bindings(id).filter(|binding| binding.value != 0).map(move |binding| Site { file, id: binding.value })
    }

    /// The class or variable that a term names, or that it is a new instance of.
    pub(crate) fn meant(&self, site: Site) -> Option<SymbolId> {
        let held = self.locals(site).next().map(|local| site.with(if local.ty == 0 { local.value } else { local.ty }));
        let site = held.unwrap_or(site);
        match self.call(site) {
            Some(call) => self.symbol(call.callee).filter(|&id| is_type(self.symbols.get(id))),
            None => self.symbol(site),
        }
    }

    /// All that a name or member may have been given: in any branch, and by any class that overrides it.
    pub(crate) fn assigned(&self, site: Site) -> Vec<Site> {
        // What is added to a value is not all of it.
        let value = |file, binding: &Binding| Site { file, id: if binding.is_addition { 0 } else { binding.value } };
        let locals: Vec<Site> = self.locals(site).map(|local| value(site.file, local)).collect();
        let variable = self.symbol(site).filter(|&id| self.bindings(id).next().is_some());
        let (Some(variable), true) = (variable, locals.is_empty()) else {
            return if locals.is_empty() { Vec::from_iter(self.value_of(site)) } else { locals };
        };
        let overrides = |id| {
            let references = self.symbols.references_to(Target::Symbol(id));
            references.filter(|reference| reference.kind == ReferenceKind::Override).map(|reference| reference.from)
        };
        let (mut values, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![variable]);
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                values.extend(self.bindings(id).map(|binding| value(self.symbols.get(id).file, binding)));
                pending.extend(overrides(id));
            }
        }
        values
    }

    /// Every term that a value may come from, through branches, variables and the arguments for a parameter. Each is
    /// with the outermost call that passes it, if one does.
    pub(crate) fn alternatives(&self, start: Site) -> Vec<(Site, Option<Site>)> {
        let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![(start, None)]);
        while let Some((site, passed_at)) = pending.pop() {
            if !seen.insert((site, passed_at)) {
                continue;
            }
            let sources: Vec<(Site, Option<Site>)> = match self.form(site) {
                Form::Either(items) => items.iter().map(|item| (site.with(item.value), passed_at)).collect(),
                Form::Name(_) | Form::Member(..) => self.assigned(site).into_iter().map(|it| (it, passed_at)).collect(),
                Form::Parameter { .. } => self.passed(site).unwrap_or_default(),
                _ => Vec::new(),
            };
            found.extend(sources.is_empty().then_some((site, passed_at)));
            pending.extend(sources);
        }
        if found.is_empty() { vec![(start, None)] } else { found }
    }

    /// What each call passes for a parameter, with the call. `None` unless every use of the function is such a call.
    fn passed(&self, parameter: Site) -> Option<Vec<(Site, Option<Site>)>> {
        let Form::Parameter { function, position } = self.form(parameter) else { return None };
        let function = self.function_at(parameter.file, function)?;
        let id = self.owner(function);
        let symbol = self.symbols.get(id);
        let by_name = symbol.member_name.map_or(0, |name| self.symbols.references_to(Target::Member(name)).len());
        let overrides = self.symbols.references_from(id).any(|reference| reference.kind == ReferenceKind::Override);
        if self.function_of(symbol) != Some(function) || by_name > 0 || overrides || symbol.decorated {
            return None;
        }
        let name = &symbol.parameters.as_ref()?.get(position as usize)?.name;
        let uses = self.symbols.references_to(Target::Symbol(id)).filter(|one| one.kind != ReferenceKind::Import);
        let argument = |reference: &Reference| {
            let file = self.symbols.get(reference.from).file;
            let call = self.call(Site { file, id: *self.index(file).calls.get(&reference.offset)? })?;
            let passed =
                self.keyed(call.site, call.items, name).or(self.argument(call, Argument::At(position as usize)));
            passed.filter(|_| self.span(call.callee).start == reference.offset).map(|passed| (passed, Some(call.site)))
        };
        uses.map(argument).collect()
    }

    /// The value under `key`, if the term is an object or is a name for one.
    pub(crate) fn entry(&self, object: Site, key: &str) -> Option<Site> {
        self.entry_within(object, key, MAX_STEPS_TO_MAP)
    }

    fn entry_within(&self, object: Site, key: &str, steps: usize) -> Option<Site> {
        match self.form(object) {
            Form::List(items) => self.keyed(object, items, key),
            Form::Name(_) | Form::Member(..) if steps > 0 => {
                self.entry_within(self.value_within(object, steps)?, key, steps - 1)
            }
            _ => None,
        }
    }

    /// The items of a list, through names, concatenations, branches and nested lists. Any other term is its own item.
    pub(crate) fn each(&self, start: Site) -> Vec<Site> {
        let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![start]);
        let is_list = |site: Site| matches!(self.form(site), Form::List(_) | Form::Either(_));
        while let Some(site) = pending.pop() {
            if !seen.insert(site) {
                continue;
            }
            let holds_list = |site: Site| is_list(site) || self.value_of(site).is_some_and(is_list);
            match self.form(site) {
                Form::Joined(items) if !items.iter().any(|item| holds_list(site.with(item.value))) => found.push(site),
                Form::List(items) | Form::Either(items) | Form::Joined(items) => {
                    pending.extend(items.iter().rev().map(|item| site.with(item.value)));
                }
                _ => match self.value_of(site).filter(|&value| is_list(value)) {
                    Some(list) => pending.push(list),
                    None => found.push(site),
                },
            }
        }
        found
    }

    /// The items of the list that a term is or names. Unlike [`each`](Self::each), it keeps an object among them whole.
    pub(crate) fn items(&self, list: Site) -> Vec<Site> {
        let list = self.value_of(list).unwrap_or(list);
        let Form::List(items) = self.form(list) else { return Vec::new() };
        items.iter().map(|item| list.with(item.value)).collect()
    }

    /// The function that a term is, or names.
    pub(crate) fn function(&self, site: Site) -> Option<Site> {
        let is_function = |site: &Site| matches!(self.form(*site), Form::Function(_));
        let defined = || {
            let symbol = self.symbols.get(self.symbol(site)?);
            Some(symbol).filter(|symbol| is_callable(symbol)).and_then(|symbol| self.function_of(symbol))
        };
        Some(site).filter(is_function).or_else(defined).or_else(|| self.value_of(site).filter(is_function))
    }

    /// The first function inside a definition, which for a function is itself.
    pub(crate) fn function_of(&self, symbol: &Symbol) -> Option<Site> {
        let functions = &self.index(symbol.file).functions;
        let &(start, id) = functions.get(functions.partition_point(|&(start, _)| start < symbol.span.start))?;
        (start < symbol.span.end).then_some(Site { file: symbol.file, id })
    }

    pub(crate) fn function_at(&self, file: FileId, start: u32) -> Option<Site> {
        let functions = &self.index(file).functions;
        functions.binary_search_by_key(&start, |&(start, _)| start).ok().map(|at| Site { file, id: functions[at].1 })
    }

    /// What a function may return.
    pub(crate) fn results(&self, function: Site) -> impl Iterator<Item = Site> {
        let items = if let Form::Function(items) = self.form(function) { items } else { &[] };
        items.iter().map(move |item| function.with(item.value))
    }

    /// The functions and blocks around a term, from the inside out. The [`parent`](Self::parent) of a block is the
    /// call that it is given to.
    pub(crate) fn functions_around(&self, site: Site) -> impl Iterator<Item = Site> {
        let (functions, at) = (&self.index(site.file).functions, self.span(site).start);
        let before = &functions[..functions.partition_point(|&(start, _)| start <= at)];
        let functions = before.iter().rev().map(move |&(_, id)| site.with(id));
        functions.filter(move |&function| function != site && self.span(function).contains(at))
    }

    /// The terms that name a function, each with the call that it is the callee or an argument of.
    pub(crate) fn uses_of(&self, function: Site) -> impl Iterator<Item = Call<'_>> {
        let owner = Some(self.owner(function)).filter(|&id| self.function_of(self.symbols.get(id)) == Some(function));
        owner.into_iter().flat_map(|owner| self.calls_naming(owner))
    }

    /// The calls that have a definition as their callee or as an argument.
    pub(crate) fn calls_naming(&self, id: SymbolId) -> impl Iterator<Item = Call<'_>> {
        let references = self.symbols.references_to(Target::Symbol(id));
        references.filter(|reference| reference.kind != ReferenceKind::Import).filter_map(|reference| {
            let file = self.symbols.get(reference.from).file;
            self.call(Site { file, id: *self.index(file).calls.get(&reference.offset)? })
        })
    }
}
