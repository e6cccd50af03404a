//! A file's references, each from one of its definitions to a definition anywhere or to a member's name.

use depgraph_core::{Confidence, FileId, Receiver, ReferenceKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Linker;
use super::conformance::Conformance;
use super::escapes::Escape;
use super::evaluated::{Evaluated, Outcome};
use super::infer::{Fit, Inference, Supplied};
use super::numbering::has_member_name;
use super::outline::Outline;
use super::overloads::Member;
use super::tables::key;
use super::value::{Entities, Entity, Label, Shape, Value};
use crate::ecosystem::AutoImport;
use crate::facts::{DefId, DefKind, Expr, ExprId, ExprKind, FileFacts, Flags, Name, Role, ScopeId, Spaces};

/// What a [`Use`] leads to.
#[derive(Clone, Copy)]
pub(super) enum Used {
    /// It may stand for many overloads.
    Definition(FileId, DefId),
    /// Any member with this name, which is one of the using file's.
    Member(Name),
    /// All that a module exports.
    Exports(FileId),
}

/// A [`depgraph_core::Reference`] that is not numbered yet.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub from: DefId,
    pub to: Used,
    pub line: u32,
    pub offset: u32,
    pub kind: ReferenceKind,
    pub confidence: Confidence,
    pub receiver: Receiver,
    pub receiver_type: Option<Member>,
    /// A position in [`FileFacts::arguments`].
    pub arguments: Option<u16>,
    /// Whether the first argument is the receiver.
    pub passes_receiver: bool,
    /// Whether it is a literal that stands for only a part of its type.
    pub partial: bool,
    pub fitting: Fitting,
}

/// How the arguments of a call fit one target, as [`depgraph_core::Arguments`] has it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Fitting {
    pub mistyped: Option<u16>,
    pub have_runner_up: bool,
}

type Callees = smallvec::SmallVec<[(Entity, Fitting); 2]>;

#[derive(Default)]
pub(super) struct FileReferences {
    pub uses: Vec<Use>,
    /// Those of a name that leads nowhere, each with whether something foreign may supply it.
    pub dangling: Vec<(Use, bool)>,
}

struct Writer<'a, 'w> {
    linker: &'a Linker<'w>,
    file: FileId,
    facts: &'w FileFacts,
    outline: &'a Outline,
    evaluated: &'a [Evaluated],
    inference: Inference<'a, 'w>,
    conformance: Conformance,
    implementors: FxHashMap<ExprId, DefId>,
    out: FileReferences,
}

impl Linker<'_> {
    pub(super) fn references(
        &self,
        file: FileId,
        evaluated: &[Evaluated],
        outline: &Outline,
        auto_imports: &[AutoImport],
    ) -> FileReferences {
        let (facts, inference, out) = (self.facts(file), Inference::new(self, file), FileReferences::default());
        let mut writer = Writer {
            linker: self,
            file,
            facts,
            outline,
            evaluated,
            inference,
            conformance: Conformance::default(),
            implementors: self.implementors(file),
            out,
        };
        (0..facts.definitions.len() as u32).map(DefId).for_each(|id| writer.relate(id));
        let mut call_of = vec![None; facts.exprs.len()];
        for expr in &facts.exprs {
            if let ExprKind::Call { callee, .. } = expr.kind {
                facts.readings(callee).into_iter().for_each(|reading| call_of[reading.index()] = Some(expr));
            }
        }
        for (index, call) in call_of.into_iter().enumerate() {
            writer.refer(ExprId(index as u32), call);
        }
        for (at, target) in self.pasted_uses(file, auto_imports, &mut writer.inference.search) {
            writer.add(writer.use_at(at, ReferenceKind::Value, Confidence::Inferred), target);
        }
        writer.refer_to_exports();
        writer.out.uses.shrink_to_fit();
        writer.out.dangling.shrink_to_fit();
        writer.out
    }

    /// For each interface that a scope implements, the type of this file that it does so for. The use is that type's.
    fn implementors(&self, file: FileId) -> FxHashMap<ExprId, DefId> {
        let facts = self.facts(file);
        let implementor = |scope: ScopeId| {
            let interface = facts.without_type_arguments(facts.scope(scope).implements?);
            let [Entity::Definition(home, ty)] = self.self_type(file, scope).entities[..] else { return None };
            let is_own = home == file && facts.definition(ty).kind == DefKind::Class;
            (is_own && facts.expr(interface).role == Role::Inheritance).then_some((interface, ty))
        };
        (0..facts.scopes.len() as u32).map(ScopeId).filter_map(implementor).collect()
    }
}

impl Writer<'_, '_> {
    /// A use at `offset`, which leads to the file itself until it is given a target.
    fn use_at(&self, offset: u32, kind: ReferenceKind, confidence: Confidence) -> Use {
        Use {
            from: self.outline.owner(offset),
            to: Used::Definition(self.file, DefId::FILE),
            line: self.outline.lines.line_at(offset),
            offset,
            kind,
            confidence,
            receiver: Receiver::None,
            receiver_type: None,
            arguments: None,
            passes_receiver: false,
            partial: false,
            fitting: Fitting::default(),
        }
    }

    fn add(&mut self, used: Use, target: Entity) {
        if let Entity::Definition(file, id) = target {
            self.out.uses.push(Use { to: Used::Definition(file, id), ..used });
        }
    }

    /// The references that a definition makes by being there.
    fn relate(&mut self, id: DefId) {
        let (linker, file, definition) = (self.linker, self.file, self.facts.definition(id));
        // Instances of a patched type exist whether or not any code names it.
        if linker.is_patch(Entity::Definition(file, id)) {
            let used = self.use_at(definition.at, ReferenceKind::Value, Confidence::Inferred);
            self.add(Use { from: DefId::FILE, ..used }, Entity::Definition(file, id));
        }
        if !has_member_name(self.facts, definition) {
            return;
        }
        let supertypes = match linker.hierarchy.implemented(file, definition.scope) {
            Some(interface) => interface.entities.clone(),
            None => linker.supertypes(&linker.self_type(file, definition.scope).entities),
        };
        let overrides = Use { from: id, ..self.use_at(definition.at, ReferenceKind::Override, Confidence::Exact) };
        let key = linker.table(file).key(definition.key);
        let declared = self.inference.search.member(&supertypes, key, definition.spaces).entities;
        declared.iter().for_each(|&base| self.add(overrides, base));
        for member in linker.implemented_by((file, id), &mut self.inference.search, &mut self.conformance) {
            if !declared.contains(&member) {
                self.add(Use { confidence: Confidence::Inferred, ..overrides }, member);
            }
        }
    }

    /// The references of one expression. `call` is the call that it is the callee of.
    fn refer(&mut self, id: ExprId, call: Option<&Expr>) {
        let (expr, evaluated) = (self.facts.expr(id), self.evaluated);
        let result = &evaluated[id.index()];
        let Some(kind) = reference_kind(expr.role).filter(|_| result.outcome != Outcome::Nothing || call.is_some())
        else {
            return;
        };
        let (name, receiver) = match expr.kind {
            ExprKind::Name(name, ..) => (Some(name), None),
            ExprKind::Member(of, name, _) | ExprKind::Key(of, name) => (Some(name), Some(&evaluated[of.index()].value)),
            _ => (None, None),
        };
        let is_through_pointer = matches!(result.outcome, Outcome::Inferred | Outcome::Missing { .. });
        self.inference.restart();
        let pointee = receiver.filter(|of| is_through_pointer && of.shape == Shape::ForeignValue);
        let pointee = pointee.and_then(|pointer| self.inference.behind_pointers(pointer));
        let receiver = pointee.as_ref().or(receiver);
        if let (Some(name), Some(receiver), Outcome::ForeignReceiver) = (name, receiver, result.outcome) {
            self.refer_to_additions(expr, kind, receiver, name);
        }
        if let Some(call) = call.filter(|_| result.targets.is_empty()) {
            self.refer_to_implementation(expr, kind, call);
        }
        let by_name = name.filter(|&name| expr.role != Role::String && self.matches_by_name(name, result, receiver));
        let dangling = name.zip(self.dangles(expr, result, receiver));
        if result.targets.is_empty() && by_name.is_none() && dangling.is_none() && !result.value.leads_into_tree() {
            return;
        }

        let confidence = if result.outcome == Outcome::Exact { Confidence::Exact } else { Confidence::Inferred };
        let mut used = self.use_at(expr.at, kind, confidence);
        (used.receiver, used.receiver_type) = receiver.map(|value| self.receiver(value)).unwrap_or_default();
        used.from = self.implementors.get(&id).copied().unwrap_or(used.from);
        let (mut supplied, mut written) = (None, &[][..]);
        if let Some(ExprKind::Call { arguments, values, .. }) = call.map(|call| call.kind) {
            (used.arguments, written) = (Some(arguments), self.facts.list(values));
            used.partial = self.facts.arguments[usize::from(arguments)].literal && self.is_part(&result.value);
            supplied = Some(self.linker.supplied(self.file, arguments, values, evaluated));
        }
        let targets = match call.zip(supplied.as_mut()) {
            Some((call, supplied)) => self.callable_targets(id, call, supplied),
            None => result.targets.clone(),
        };
        self.refer_to_targets(used, &targets, receiver, supplied.as_ref().map(|supplied| (supplied, written)));
        if let Some(supplied) = &supplied {
            self.refer_to_what_runs(used, result, supplied, written);
        }
        if let Some(name) = by_name {
            self.out.uses.push(Use { to: Used::Member(name), confidence: Confidence::Name, ..used });
        }
        if let Some((name, open)) = dangling {
            self.out.dangling.push((Use { to: Used::Member(name), ..used }, open));
        }
    }

    /// What the project adds to foreign types matches by name, unless the receiver's type rules it out.
    fn refer_to_additions(&mut self, expr: &Expr, kind: ReferenceKind, receiver: &Value, name: Name) {
        let ExprKind::Member(of, ..) = expr.kind else { return };
        let (written, name) = (self.linker.last_name(self.file, of), self.linker.table(self.file).key(name));
        for member in self.inference.possible_additions(receiver, written, name) {
            self.add(self.use_at(expr.at, kind, Confidence::Name), member);
        }
    }

    /// `Display::fmt(a)` runs the method with which the type of `a` implements that foreign interface.
    fn refer_to_implementation(&mut self, callee: &Expr, kind: ReferenceKind, call: &Expr) {
        let (linker, evaluated) = (self.linker, self.evaluated);
        let (ExprKind::Member(interface, name, spaces), ExprKind::Call { values, .. }) = (callee.kind, call.kind)
        else {
            return;
        };
        let is_foreign = matches!(evaluated[interface.index()].value.shape, Shape::Foreign | Shape::Missing);
        let receiver =
            self.facts.list(values).first().filter(|_| is_foreign && linker.rules(self.file).explicit_receiver);
        let Some((receiver, interface)) = receiver.zip(linker.last_name(self.file, interface)) else { return };
        let receiver = self.inference.apparent(&evaluated[receiver.index()].value);
        let types: Entities = receiver.entities_as(Shape::Instance).collect();
        for method in self.inference.search.settled_member(&types, linker.table(self.file).key(name), spaces).entities {
            let Entity::Definition(file, id) = method else { continue };
            let implemented = linker.facts(file).scope(linker.facts(file).definition(id).scope).implements;
            if implemented.and_then(|one| linker.last_name(file, one)) == Some(interface) {
                self.add(self.use_at(callee.at, kind, Confidence::Inferred), method);
            }
        }
    }

    /// The targets of `callee`, but for those that the language would only fall back on, and does not here.
    fn callable_targets(&mut self, callee: ExprId, call: &Expr, supplied: &mut Supplied<'_>) -> Entities {
        let (result, mut targets) = (&self.evaluated[callee.index()], self.evaluated[callee.index()].targets.clone());
        self.inference.restart();
        if let ExprKind::Keyword(..) = self.facts.expr(callee).kind
            && self.linker.rules(self.file).parametric_libraries
        {
            // A call that is not written means only a method that it fits. A constructor that it does not fit is broken.
            let is_constructor = |one| self.linker.definition(one).is_some_and(|one| one.kind == DefKind::Constructor);
            targets.retain(|&mut one| is_constructor(one) || self.inference.fit_of_function(one, supplied) != Fit::No);
        }
        let ExprKind::Call { callee: readings, .. } = call.kind else { return targets };
        let [member, extension] = self.facts.readings(readings).map(|reading| &self.evaluated[reading.index()]);
        if extension.value.label != Label::Extension {
            return targets;
        }
        // A member that fits comes before an extension.
        let is_applied = matches!(self.facts.expr(readings).kind, ExprKind::Applied(..));
        let fit = if is_applied && !self.inference.takes_type_arguments(&member.targets) {
            Some(Fit::No)
        } else {
            member.targets.iter().map(|&one| self.inference.fit_of_member(one, &member.value, supplied)).max()
        };
        let is_extension = result.value.label == Label::Extension;
        let gives_way = if is_extension { fit >= Some(Fit::Yes) } else { fit == Some(Fit::No) };
        if gives_way {
            targets.clear();
        } else if is_extension && targets.iter().all(|&one| self.inference.declares_receiver(one)) {
            supplied.positional.insert(0, None);
        }
        targets
    }

    fn refer_to_targets(
        &mut self,
        used: Use,
        targets: &[Entity],
        receiver: Option<&Value>,
        call: Option<(&Supplied<'_>, &[ExprId])>,
    ) {
        let linker = self.linker;
        let through_type =
            linker.rules(self.file).explicit_receiver && receiver.is_some_and(|of| of.shape == Shape::Static);
        self.inference.restart();
        let targets = match call {
            Some((supplied, written)) => self.applicable(targets, supplied, written),
            None => targets.iter().map(|&target| (target, Fitting::default())).collect(),
        };
        for (target, fitting) in targets {
            let takes_receiver =
                |one: &crate::facts::Definition| one.kind.is_member() && !one.flags.contains(Flags::STATIC);
            let passes_receiver = through_type && linker.definition(target).is_some_and(takes_receiver);
            self.add(Use { passes_receiver, fitting, ..used }, target);
        }
    }

    /// The namesakes that a call may run, each with how the arguments fit it. If all refuse one, all are kept.
    fn applicable(&mut self, namesakes: &[Entity], supplied: &Supplied<'_>, written: &[ExprId]) -> Callees {
        let (linker, inference) = (self.linker, &mut self.inference);
        let applicable = inference.applicable(namesakes, supplied);
        let is_restricted = |&one: &Entity| {
            let restrictions = Flags::VISIBLE_TO_OWNER | Flags::VISIBLE_TO_SUBTYPES | Flags::VISIBLE_TO_MODULE;
            linker.definition(one).is_some_and(|one| one.flags.intersects(restrictions))
        };
        let have_runner_up = applicable.iter().any(is_restricted)
            && namesakes.iter().filter(|one| !applicable.contains(one)).any(|&one| {
                inference.fit_of_function(one, supplied) != Fit::No
                    && inference.mistyped(one, supplied, written).is_none()
            });
        let fitted = |one| (one, Fitting { mistyped: inference.mistyped(one, supplied, written), have_runner_up });
        let mut callees: Callees = applicable.into_iter().map(fitted).collect();
        if linker.rules(self.file).overloads_by_type && callees.iter().any(|(_, fitting)| fitting.mistyped.is_none()) {
            callees.retain(|(_, fitting)| fitting.mistyped.is_none());
        }
        callees
    }

    /// Whether a literal of the type `ty` need give only some of its members.
    fn is_part(&mut self, ty: &Value) -> bool {
        self.inference.apparent(&self.linker.instance(ty)).alternatives().iter().any(|one| one.is_part)
    }

    /// Calling a class runs its constructor, and calling an instance the method for that.
    fn refer_to_what_runs(&mut self, used: Use, callee: &Evaluated, supplied: &Supplied<'_>, written: &[ExprId]) {
        let inferred = Use { confidence: Confidence::Inferred, ..used };
        let value = self.inference.apparent(&callee.value);
        let classes: Entities = value.entities_as(Shape::Static).filter(|&one| self.is_type(one)).collect();
        // A class that a variable holds is named nowhere else in the call.
        for &class in classes.iter().filter(|class| !callee.targets.contains(class)) {
            self.add(inferred, class);
        }
        if let Some(alias) = self.alias_of_object_type(&value).filter(|_| supplied.literal) {
            self.add(inferred, alias);
        }
        if !classes.is_empty() && !supplied.literal {
            let constructors = self.inference.constructors(&classes);
            for (constructor, fitting) in self.applicable(&constructors, supplied, written) {
                self.add(Use { fitting, ..if value.inferred { inferred } else { used } }, constructor);
            }
        }
        for instance in value.alternatives().iter().filter(|one| one.shape == Shape::Instance) {
            for method in self.inference.call_operator(instance) {
                self.add(inferred, method);
            }
        }
    }

    /// The `A` of `type A = { … }`, if `ty` is that object type and no other.
    fn alias_of_object_type(&self, ty: &Value) -> Option<Entity> {
        let (Shape::Static, &[Entity::Scope(file, body)]) = (ty.shape, &ty.entities[..]) else { return None };
        let facts = self.linker.facts(file);
        let alias = facts.scope(facts.scope(body).parent?).owner?;
        let meaning = facts.expr(facts.without_type_arguments(facts.definition(alias).value?));
        let is_alias = facts.definition(alias).kind == DefKind::TypeAlias && meaning.kind == ExprKind::Scope(body);
        is_alias.then_some(Entity::Definition(file, alias))
    }

    fn matches_by_name(&mut self, name: Name, result: &Evaluated, receiver: Option<&Value>) -> bool {
        let is_unsure = match result.outcome {
            Outcome::UnknownReceiver | Outcome::ForeignReceiver | Outcome::Partly => true,
            Outcome::Missing { .. } => receiver.is_some_and(|of| {
                (self.is_of_type(of) && !self.linker.has_only_plain_bases(of))
                    || of.entities_as(Shape::Static).any(|object| self.spreads_value(object))
                    || self.has_catch_all(of)
            }),
            _ => false,
        };
        let known = is_unsure.then(|| self.linker.member_name(self.file, self.linker.table(self.file).key(name)));
        known.flatten().is_some_and(|known| result.outcome != Outcome::ForeignReceiver || known.extends_foreign)
    }

    /// Whether a module has a function that answers for the names that it lacks, as from an object of its own.
    fn has_catch_all(&mut self, module: &Value) -> bool {
        let name = self.linker.rules(self.file).module_catch_all.filter(|_| module.shape == Shape::Static);
        name.is_some_and(|name| {
            !self.inference.search.settled_member(&module.entities, key(name), Spaces::all()).is_empty()
        })
    }

    /// For a name that leads nowhere, whether a foreign supertype may supply it.
    fn dangles(&self, expr: &Expr, result: &Evaluated, receiver: Option<&Value>) -> Option<bool> {
        let Outcome::Missing { open } = result.outcome else { return None };
        let is_callable = |&one: &Entity| self.linker.definition(one).is_some_and(|one| one.kind.is_callable());
        let is_function = |value: &Value| value.shape == Shape::Static && value.entities.iter().all(is_callable);
        let counts = match expr.kind {
            _ if matches!(expr.role, Role::String | Role::Override) => false,
            // What every function has, such as `bind`, is the language's.
            ExprKind::Member(_, name, _)
                if matches!(self.facts.name(name), "apply" | "bind" | "call") && receiver.is_some_and(is_function) =>
            {
                false
            }
            _ if open => receiver.is_some_and(|of| self.is_of_type(of)),
            ExprKind::Name(name, ..) => !(self.linker.rules(self.file).is_builtin)(self.facts.name(name)),
            _ => true,
        };
        counts.then_some(open)
    }

    fn receiver(&self, value: &Value) -> (Receiver, Option<Member>) {
        let only_type = match value.entities[..] {
            [ty @ Entity::Definition(file, id)] if self.is_type(ty) => Some((file, id)),
            _ => None,
        };
        match value.shape {
            Shape::Static if self.is_of_type(value) => (Receiver::Type, only_type),
            Shape::Static | Shape::Foreign | Shape::Missing => (Receiver::None, None),
            _ => (Receiver::Instance, only_type),
        }
    }

    fn refer_to_exports(&mut self) {
        let mut done = FxHashSet::default();
        for Escape { at, module, is_named } in self.linker.escaping_modules(self.file, self.evaluated) {
            let used = self.use_at(at, ReferenceKind::Value, Confidence::Inferred);
            if !done.insert((used.from, module)) {
                continue;
            }
            if !is_named {
                self.add(used, Entity::Definition(module, DefId::FILE));
            }
            self.out.uses.push(Use { to: Used::Exports(module), ..used });
        }
    }

    fn is_type(&self, entity: Entity) -> bool {
        self.linker.definition(entity).is_some_and(|one| one.kind.is_type())
    }

    /// Whether an object literal copies the members of a value, whose type a lookup does not follow.
    fn spreads_value(&self, object: Entity) -> bool {
        let Some((file, body)) = self.linker.body(object) else { return false };
        let table = self.linker.table(file);
        let is_variable = |&one: &Entity| {
            self.linker.definition(one).is_some_and(|one| matches!(one.kind, DefKind::Variable | DefKind::Field))
        };
        let globs = table.scopes[body.index()].globs.iter().flat_map(|globs| &globs.all);
        globs
            .map(|&position| &table.globs[position as usize])
            .any(|spread| spread.shape == Shape::Unknown || spread.entities.iter().any(is_variable))
    }

    /// Whether it is a type of the project's, or an instance of one.
    fn is_of_type(&self, value: &Value) -> bool {
        value.shape == Shape::Instance || value.entities.iter().any(|&one| self.is_type(one))
    }
}

fn reference_kind(role: Role) -> Option<ReferenceKind> {
    Some(match role {
        Role::Value => ReferenceKind::Value,
        Role::Call => ReferenceKind::Call,
        Role::Type => ReferenceKind::Type,
        Role::Import => ReferenceKind::Import,
        Role::ReExport => ReferenceKind::ReExport,
        Role::Decorator => ReferenceKind::Decorator,
        Role::Inheritance => ReferenceKind::Inheritance,
        Role::Override => ReferenceKind::Override,
        Role::Mock => ReferenceKind::Mock,
        Role::String => ReferenceKind::String,
        Role::Silent => return None,
    })
}
