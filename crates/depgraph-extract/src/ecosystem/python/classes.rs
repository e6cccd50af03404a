//! Classes: their bases and type parameters, and what a dataclass, a protocol or an enum makes of its attributes.

use super::lower::{F, K, Lowering, Node, Visit};
use crate::facts::{DefId, DefKind, ExprId, ExprKind, Flags, Parameter, Passing, ScopeKind};
use crate::syntax::Children;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Sort {
    #[default]
    Plain,
    Protocol,
    Enum,
    /// Its constructor takes its annotated attributes, passed like this.
    Record(Passing),
}

/// A class that is being read.
#[derive(Default)]
pub(super) struct Class {
    bases: Vec<ExprId>,
    /// The last name of each base.
    base_names: Vec<String>,
    /// The names in the brackets of `Generic` or `Protocol`, and then those in the brackets of the other bases.
    generics: Vec<ExprId>,
    /// Whether `total=False` makes the keys of a `TypedDict` optional.
    is_partial: bool,
    sort: Sort,
    definition: Option<DefId>,
    parameters: Vec<Parameter>,
}

impl Lowering<'_, '_> {
    pub(super) fn read_bases(&mut self, arguments: &[Node<'_>]) {
        let mut class = Class::default();
        for base in arguments {
            let written = base.span.of(self.text);
            class.is_partial |= self.keyword_of(base) == Some("total") && written.ends_with("False");
            if base.kind == K::Keyword || written == "object" {
                continue;
            }
            let name = written.split(['[', '(']).next().and_then(|path| path.rsplit('.').next()).unwrap_or_default();
            if let ExprKind::Applied(_, list) = self.out.facts.expr(base.expr()).kind {
                let is_name =
                    |one: &ExprId| matches!(self.out.facts.expr(*one).kind, ExprKind::Name(..) | ExprKind::Member(..));
                let at = if matches!(name, "Generic" | "Protocol") { 0 } else { class.generics.len() };
                class.generics.splice(at..at, self.out.facts.list(list).iter().copied().filter(is_name));
            }
            class.bases.push(base.expr());
            class.base_names.push(name.to_owned());
        }
        self.next_class = class;
    }

    pub(super) fn open_class(&mut self, body: &Visit<'_, '_>) {
        let mut class = std::mem::take(&mut self.next_class);
        let declared = std::mem::take(&mut self.type_parameters);
        class.definition = self.define(body, DefKind::Class);
        class.sort = self.sort_of(&class, body);
        if let Some(id) = class.definition {
            class.bases.iter().for_each(|&base| self.out.add_base(id, base));
            self.out.set_generics(id, if declared.is_empty() { &class.generics } else { &declared });
            if class.sort == Sort::Protocol {
                self.out.definition(id).kind = DefKind::Interface;
            }
        }
        self.open_frame(body.ancestor(1).map_or(0, |class| class.raw.id()), ScopeKind::BodyType, class.definition);
        self.classes.push(class);
    }

    fn sort_of(&self, class: &Class, body: &Visit<'_, '_>) -> Sort {
        let has_base =
            |wanted: &[&str]| class.base_names.iter().any(|name| wanted.iter().any(|end| name.ends_with(end)));
        let decorators =
            body.earlier(1).iter().filter(|one| one.kind == K::Decorator).map(|one| one.span.of(self.text));
        let record = decorators.into_iter().find(|decorator| {
            let name = decorator.split('(').next().and_then(|path| path.rsplit(['.', '@']).next());
            matches!(name, Some("dataclass" | "define" | "frozen")) && !decorator.contains("init=False")
        });
        match record {
            Some(decorator) if decorator.contains("kw_only=True") => Sort::Record(Passing::Keyword),
            Some(_) => Sort::Record(Passing::Either),
            None if class.base_names.iter().any(|name| name == "Protocol") => Sort::Protocol,
            None if has_base(&["NamedTuple"]) => Sort::Record(Passing::Either),
            None if has_base(&["TypedDict"]) => Sort::Record(Passing::Keyword),
            None if has_base(&["Enum", "Flag", "Choices"]) => Sort::Enum,
            None => Sort::Plain,
        }
    }

    pub(super) fn close_class(&mut self, node: &Visit<'_, '_>) {
        let Some(class) = node.children().field(F::Body).and_then(|_| self.classes.pop()) else { return };
        let (Some(id), Sort::Record(_)) = (class.definition, class.sort) else { return };
        let body = self.out.definition(id).body;
        let mut members = self.out.facts.definitions[id.index()..].iter().filter(|one| Some(one.scope) == body);
        if members.any(|member| member.kind == DefKind::Constructor) {
            return;
        }
        // The fields of its bases come first, so the positions of its own say nothing of an argument's type.
        let inherits = class.base_names.iter().any(|name| !matches!(&**name, "Generic" | "NamedTuple" | "TypedDict"));
        let parameters = class.parameters.into_iter().map(|one| Parameter { ty: one.ty.filter(|_| !inherits), ..one });
        self.out.set_parameters(id, parameters);
    }

    /// Whether the function that is being defined stands in a protocol.
    pub(super) fn is_in_protocol(&self) -> bool {
        self.classes.last().is_some_and(|class| class.sort == Sort::Protocol)
    }

    /// Describes the last definition, which `assignment` made, if that is an attribute of a class.
    pub(super) fn class_attribute(&mut self, assignment: &Visit<'_, '_>) {
        let (id, children) = (self.out.last_definition(), assignment.children());
        let (kind, name, ty) = (self.out.definition(id).kind, self.out.definition(id).key, self.out.definition(id).ty);
        let Some(class) = self.classes.last_mut().filter(|_| kind == DefKind::Field) else { return };
        let [annotation, value] =
            [F::Type, F::Right].map(|field| children.field(field).map(|one| one.span.of(self.text)));
        match (class.sort, annotation) {
            (Sort::Enum, None) if !self.out.facts.name(name).starts_with('_') => {
                let member = self.out.self_value();
                let definition = self.out.definition(id);
                (definition.value, definition.flags) = (Some(member), definition.flags | Flags::VARIANT);
            }
            (Sort::Protocol, Some(_)) if value.is_none() => self.out.definition(id).flags |= Flags::REQUIRED,
            (Sort::Record(_), Some(annotation)) if annotation.ends_with("KW_ONLY") => {
                class.sort = Sort::Record(Passing::Keyword);
            }
            (Sort::Record(passing), Some(annotation)) if !annotation.contains("ClassVar") => {
                let options = value.and_then(|value| value.split_once("field(")).map(|(_, options)| options);
                let has_option = |option: &str| options.is_some_and(|options| options.contains(option));
                let has_default =
                    value.is_some() && (options.is_none() || has_option("default") || has_option("factory"));
                let optional = has_default || class.is_partial || annotation.contains("NotRequired");
                let passing = if has_option("kw_only=True") { Passing::Keyword } else { passing };
                if !has_option("init=False") {
                    class.parameters.push(Parameter { name, passing, optional, ty });
                    self.out.definition(id).flags.set(Flags::REQUIRED, !optional);
                }
            }
            _ => {}
        }
    }
}
