//! Types, as far as they say what members a value has.

use smallvec::SmallVec;

use super::bindings::is_binding;
use super::sites::{Site, whole_span};
use super::{Container, Field, Kind, Lowering, Node, Visit};
use crate::facts::{
    Arguments, DefKind, ExprId, ExprKind, Flags, Operator, Role, ScopeKind, Spaces, Span, TypeParameter,
};
use crate::syntax::Children;

/// How far above an `infer` its conditional type is looked for. Beyond that, its name counts as a use.
const MAX_INFER_DEPTH: usize = 24;
/// An object type sees no more of the type parameters around it, innermost first.
const MOST_CAPTURED: usize = 16;
/// A longer side of a union is taken to hold an object type.
const LONGEST_SEARCHED: usize = 1024;

type Types = SmallVec<[ExprId; 4]>;

impl Lowering<'_> {
    pub(super) fn type_expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        let types = || children.iter().map(Node::expr).collect::<Types>();
        match node.kind {
            Kind::TypeName if self.text(node.span).ends_with(')') => self.import_type(node.span),
            Kind::TypeName if !is_binding(node) => Some(self.builder.name(node.span, Spaces::TYPE)),
            Kind::NestedType => {
                let (module, name) = (children.value(Field::Object)?, children.field(Field::Name)?);
                Some(self.builder.member(module, name.span, Spaces::TYPE))
            }
            // Its value is the type or function before it, with these arguments.
            Kind::TypeArguments => match node.earlier(0).last() {
                Some(generic) if node.parent_kind() == Some(Kind::Generic) => self.generic(generic, &types(), node),
                Some(generic) => Some(self.builder.applied(generic.value?, &types())),
                None => children.first()?.value,
            },
            Kind::Generic => children.last()?.value,
            Kind::Predefined => self.predefined(node.span),
            Kind::LiteralType => self.literal_type(node.span),
            Kind::TextType => Some(self.builder.builtin()),
            Kind::ThisType => Some(self.builder.self_type()),
            Kind::ArrayType => Some(self.builder.standard_type("Array", &[children.first()?.expr()])),
            Kind::TupleType if children.kind(Kind::RestType).is_some() => {
                Some(self.builder.standard_type("Array", &[]))
            }
            Kind::TupleType => Some(self.builder.tuple_type(&types())),
            Kind::Parameter | Kind::OptionalParameter if node.parent_kind() == Some(Kind::TupleType) => {
                children.value(Field::Type)
            }
            Kind::Union => Some(self.union(children.first()?, children.last()?)),
            // A member of either part is one of the whole. One that no known part has matches by name.
            Kind::Intersection => Some(self.builder.any_of(children.iter().filter_map(|part| part.value))),
            Kind::Conditional => {
                // No member can be asked of `unknown`.
                let is_choice =
                    |child: &&Node<'_>| child.field == Field::Choice && child.span.of(self.source) != "unknown";
                let choices = children.iter().filter(is_choice);
                Some(self.builder.any_of(choices.map(Node::expr)))
            }
            Kind::TypeQuery => Some(self.builder.type_of(children.last()?.value?)),
            Kind::Lookup => self.lookup(children.first()?.value?, children.last()?),
            Kind::TypeParameter | Kind::Infer => self.type_parameter(node),
            Kind::TypeParameters => self.type_parameters(node),
            Kind::IndexSignature => self.index_signature(node),
            _ => None,
        }
    }

    /// A literal need not have the members of one side, if the other is an object type that no symbol stands for.
    fn union(&mut self, left: &Node<'_>, right: &Node<'_>) -> ExprId {
        let [left, right] = [(left, right), (right, left)].map(|(side, other)| {
            let is_named = matches!(side.kind, Kind::TypeName | Kind::NestedType | Kind::Generic | Kind::Union);
            let text = self.text(other.span);
            let has_object =
                || text.len() > LONGEST_SEARCHED || ["{", "object", "Record<"].iter().any(|it| text.contains(it));
            if is_named && has_object() { self.silent(ExprKind::PartOf(side.expr())) } else { side.expr() }
        });
        self.builder.either(left, right)
    }

    fn predefined(&mut self, name: Span) -> Option<ExprId> {
        Some(match self.text(name) {
            "any" | "unknown" | "object" => return None,
            "void" | "never" | "undefined" | "null" => self.builder.null(),
            "string" => self.builder.standard_value("string", &[]),
            _ => self.builder.standard_value("number", &[]),
        })
    }

    /// A string, `true` or `false`, as a value that tells the alternatives of a union apart.
    pub(super) fn discriminant(&mut self, literal: Span) -> Option<ExprId> {
        let text = self.text(literal);
        let key = (text.starts_with(['"', '\'']) || matches!(text, "true" | "false")).then(|| self.key(literal))?;
        Some(self.silent(ExprKind::Literal(key)))
    }

    fn literal_type(&mut self, literal: Span) -> Option<ExprId> {
        self.discriminant(literal).or_else(|| self.predefined(literal))
    }

    /// `of["name"]` or `of[number]`.
    fn lookup(&mut self, of: ExprId, index: &Node<'_>) -> Option<ExprId> {
        let instance = self.builder.instance_of(of);
        if let ExprKind::Literal(key) = self.expr_kind(index.expr()) {
            self.builder.push_as(ExprKind::Keyword(instance, key), index.span.start, Role::Type);
            return Some(self.silent(ExprKind::Projection(of, key, Spaces::VALUE)));
        }
        let element = match self.text(index.span) {
            "number" => self.builder.operate(Operator::Index, instance),
            position => self.builder.item(instance, position.parse::<u16>().ok()?.into()),
        };
        Some(self.builder.type_of(element))
    }

    fn generic(&mut self, name: &Node<'_>, arguments: &[ExprId], list: &Visit<'_, '_>) -> Option<ExprId> {
        let first = *arguments.first()?;
        let is_base = list.ancestor(2).is_some_and(|outer| outer.kind == Kind::TypeHeritage);
        match self.text(name.span) {
            "Omit" | "Pick" | "Partial" if is_base => Some(first),
            "Omit" | "Pick" | "Partial" => Some(self.silent(ExprKind::PartOf(first))),
            _ if is_base => Some(self.builder.applied(name.value?, arguments)),
            "Readonly" | "Required" | "NonNullable" | "NoInfer" | "Exclude" | "Extract" => Some(first),
            "ReturnType" | "InstanceType" => {
                let function = self.builder.instance_of(first);
                let result = self.result_of(function);
                Some(self.builder.type_of(result))
            }
            "Awaited" => {
                let promise = self.builder.instance_of(first);
                let result = self.builder.operate(Operator::Await, promise);
                Some(self.builder.type_of(result))
            }
            "FC" | "React.FC" | "FunctionComponent" | "React.FunctionComponent" => {
                Some(self.builder.function_type(&[first], ExprId::OPAQUE))
            }
            // Any object is one of these.
            "Record" if arguments.last() == Some(&ExprId::OPAQUE) => None,
            // These stand for the project's own types, which cannot be told from here.
            "Parameters" | "Mocked" | "MockProxy" => None,
            _ => Some(self.builder.applied(name.value?, arguments)),
        }
    }

    /// What calling `function` gives, whatever the arguments.
    pub(super) fn result_of(&mut self, function: ExprId) -> ExprId {
        let function = self.silent(ExprKind::Stored(function));
        let result = self.builder.call(function, Span::default(), Arguments { open: true, ..Arguments::default() });
        self.builder.set_role(result, Role::Silent);
        result
    }

    fn type_parameter(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        let key = self.builder.word(children.kind(Kind::TypeName)?.span);
        // What `infer` binds inside a function or object type is seen by the whole conditional type.
        let around = (1..=MAX_INFER_DEPTH).map_while(|up| node.ancestor(up)).map(|ancestor| ancestor.kind);
        let inside = around.take_while(|&kind| node.kind == Kind::Infer && kind != Kind::Conditional);
        let mut scope = self.builder.scope();
        for _ in inside.filter(|kind| {
            matches!(
                kind,
                Kind::Signature | Kind::CallSignature | Kind::IndexSignature | Kind::Method | Kind::ObjectType
            )
        }) {
            scope = self.builder.facts.scope(scope).parent.unwrap_or(scope);
        }
        let declared =
            TypeParameter { bound: children.value(Field::Constraint), default: children.value(Field::Value) };
        Some(self.builder.declare_type_parameter(scope, key, declared))
    }

    /// Gives a declaration its list of type parameters, which is in sight until that declaration ends.
    fn type_parameters(&mut self, list: &Visit<'_, '_>) -> Option<ExprId> {
        let (owner, parameters) =
            (list.ancestor(1)?, list.children().iter().filter_map(|one| one.value).collect::<Types>());
        self.generics.extend(parameters.iter().map(|&parameter| (owner.raw.id(), parameter)));
        let definition = self.builder.facts.scope(self.builder.scope()).owner?;
        self.builder.set_generics(definition, &parameters);
        None
    }

    pub(super) fn enter_type_alias(&mut self, node: &Visit<'_, '_>) {
        let site = node.span_ahead("name").map(|name| self.declared_site(name, whole_span(node, 0)));
        let alias = site.map(|site| self.define(DefKind::TypeAlias, site));
        // The alias owns the members of its object types, but has no body of its own.
        let scope = self.builder.open(ScopeKind::Block, None);
        self.builder.scope_mut(scope).owner = alias;
    }

    pub(super) fn leave_type_alias(&mut self, node: &Visit<'_, '_>) {
        let owner = self.builder.facts.scope(self.builder.scope()).owner;
        if let Some(alias) = owner.filter(|&id| self.builder.facts.definition(id).kind == DefKind::TypeAlias) {
            self.builder.definition(alias).value = node.children().value(Field::Value);
        }
        self.builder.close();
    }

    pub(super) fn enter_object_type(&mut self, node: &Visit<'_, '_>) {
        let mut around = (1..=MAX_INFER_DEPTH).map_while(|up| node.ancestor(up)).map(|ancestor| ancestor.kind);
        let is_inline = around.find(|kind| !matches!(kind, Kind::Union | Kind::Intersection | Kind::TypeWrapper))
            != Some(Kind::TypeAlias);
        let scope = self.builder.open(ScopeKind::ClosedType, None);
        self.containers.push(Container { node: node.raw.id(), definition: None, scope, is_inline });
    }

    pub(super) fn leave_object_type(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let scope = self.containers.pop()?.scope;
        self.builder.close();
        match node.children() {
            // Any value fits `{}`.
            [] => None,
            [only] if only.kind == Kind::IndexSignature && only.value.is_some() => only.value,
            _ => Some(self.anonymous_type(scope)),
        }
    }

    /// The type whose members `scope` holds. They may mention the type parameters around it.
    pub(super) fn anonymous_type(&mut self, scope: crate::facts::ScopeId) -> ExprId {
        let around: Types = self.generics.iter().rev().take(MOST_CAPTURED).map(|&(_, parameter)| parameter).collect();
        self.builder.scope_mut(scope).generics = self.builder.list(&around);
        let ty = self.silent(ExprKind::Scope(scope));
        self.builder.applied(ty, &around)
    }

    /// It has a value if the object type is only a copy of another, as `{ [K in keyof T]: T[K] }` is of `T`.
    fn index_signature(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let source = self.text(node.span).split_once(" in keyof ").and_then(|(_, rest)| rest.split_once(']'));
        let held = node.children().field(Field::Type)?;
        let written = self.text(held.span).trim_start_matches(['-', '+', '?', ':', ' ']);
        if let Some((source, _)) =
            source.filter(|(source, _)| written.strip_prefix(source).is_some_and(|rest| rest.starts_with('[')))
        {
            let key = self.builder.intern(source);
            let copied = self.silent(ExprKind::Name(key, self.builder.scope(), Spaces::TYPE));
            let is_optional = self.text(held.span).starts_with(['?', '+']);
            return Some(if is_optional { self.silent(ExprKind::PartOf(copied)) } else { copied });
        }
        let site = self.signature_site(node, "__index")?;
        let id = self.define(DefKind::Field, site);
        self.builder.definition(id).ty = held.value;
        None
    }

    /// Where a signature with no name is kept, under the name that the compiler gives it.
    pub(super) fn signature_site(&mut self, node: &Visit<'_, '_>, name: &'static str) -> Option<Site> {
        let start = Span { end: node.span.start, ..node.span };
        let site = self.member_site(node, 0, start)?;
        Some(Site { key: self.builder.intern(name), span: start, flags: Flags::IMPLICIT | Flags::DECLARATION, ..site })
    }
}
