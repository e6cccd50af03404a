//! Types, type parameters and their bounds. References and raw pointers are transparent.

use smallvec::SmallVec;

use super::lower::{Field, Kind, Lowering, Node, Visit};
use super::standard;
use crate::facts::{
    DefId, DefKind, ExprId, ExprKind, Flags, List, Local, Name, Role, ScopeKind, Spaces, Span, TypeParameter,
};
use crate::syntax::Children;

impl<'t> Lowering<'t> {
    pub(super) fn type_of(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        Some(match node.kind {
            Kind::TypeName if node.field == Field::Name && node.parent_kind() != Some(Kind::StructLiteral) => {
                return None;
            }
            // Inference fills it in, so the value says more.
            Kind::TypeName if self.out.text(node.span) == "_" => return None,
            Kind::TypeName => self.segment(None, node.span, Spaces::TYPE),
            Kind::Primitive => {
                let name = self.out.word(node.span);
                self.out.derived(ExprKind::StandardType(name, List::EMPTY))
            }
            Kind::TypePath => self.type_path(node)?,
            Kind::TypeArguments => {
                self.type_arguments = self.listed_types(children);
                return None;
            }
            Kind::GenericType | Kind::GenericFunction => {
                let mut arguments = std::mem::take(&mut self.type_arguments);
                // Its error is the library's too.
                if matches!(self.out.text(children.first()?.span), "io::Result" | "std::io::Result") {
                    arguments.push(self.out.builtin());
                }
                self.out.applied(children.first()?.value?, &arguments)
            }
            Kind::QualifiedType => {
                self.qualified = children.first()?.expr();
                children.last()?.value?
            }
            Kind::ArrayType => self.out.standard_type("[slice]", &[children.first()?.expr()]),
            Kind::TupleType if children.len() == 1 && !self.out.text(node.span).ends_with(",)") => children[0].value?,
            Kind::TupleType => {
                let types: SmallVec<[ExprId; 4]> = children.iter().map(Node::expr).collect();
                self.out.tuple_type(&types)
            }
            Kind::FunctionType => {
                let function =
                    self.function_of(children.value(Field::Parameters)?, children.value(Field::Result), None);
                self.out.type_of(function)
            }
            _ => return self.bounds(node),
        })
    }

    /// The types between `<` and `>`. Those given to associated types come last, the one that the table takes first.
    fn listed_types(&self, listed: &[Node<'_>]) -> Vec<ExprId> {
        let is_type = |one: &&Node<'_>| one.kind != Kind::Lifetime && !self.out.text(one.span).starts_with(':');
        let mut types: Vec<&Node<'_>> = listed.iter().filter(is_type).collect();
        types.sort_by_key(|one| {
            let associated = one.span_ahead("name").filter(|_| one.kind == Kind::TypeBinding);
            associated.map(|name| !matches!(self.out.text(name), "Item" | "Output" | "Target"))
        });
        types.into_iter().map(Node::expr).collect()
    }

    /// A function that takes the values in the tuple `parameters`, and gives a `declared` type or else `body`.
    pub(super) fn function_of(&mut self, parameters: ExprId, declared: Option<ExprId>, body: Option<ExprId>) -> ExprId {
        let ExprKind::Tuple(parameters) = self.out.facts.expr(parameters).kind else { return ExprId::OPAQUE };
        let result = declared.map(|ty| self.out.instance_of(ty)).or(body).unwrap_or(ExprId::OPAQUE);
        self.out.derived(ExprKind::Function(parameters, result))
    }

    /// `a::B`. An associated type is looked up only once it is known whose it is.
    fn type_path(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let path = self.path(node, Spaces::TYPE)?;
        let (Some(qualifier), ExprKind::Member(of, name, _)) =
            (node.children().field(Field::Path), self.out.facts.expr(path).kind)
        else {
            return Some(path);
        };
        let owner = match (qualifier.kind, self.out.facts.expr(of).kind) {
            // In a literal or a pattern it is a variant.
            _ if matches!(node.parent_kind(), Some(Kind::StructLiteral | Kind::StructPattern)) => return Some(path),
            (Kind::Bracketed, _) if self.out.text(qualifier.span).contains(" as ") => self.qualified,
            (_, ExprKind::SelfType(scope)) => match self.associated_types.get(&(scope, name)) {
                Some(&meant) => return Some(meant),
                None if self.out.facts.scope(scope).extends.is_some() => return Some(path),
                None => of,
            },
            (_, ExprKind::Name(first, ..)) if self.is_type_parameter(first) => of,
            _ => return Some(path),
        };
        Some(self.out.derived(ExprKind::Projection(owner, name, Spaces::TYPE)))
    }

    fn is_type_parameter(&self, name: Name) -> bool {
        self.out.facts.name(name).starts_with(char::is_uppercase) && self.out.scope_of_local(name).is_some()
    }

    /// `Self`, which in the fields of a variant is the enum.
    pub(super) fn own_type(&mut self) -> ExprId {
        let Some(scope) = self.out.enclosing(ScopeKind::is_type) else { return ExprId::OPAQUE };
        let owner = self.out.facts.scope(scope).owner.map(|owner| self.out.facts.definition(owner));
        let scope = owner.filter(|owner| owner.flags.contains(Flags::VARIANT)).map_or(scope, |variant| variant.scope);
        self.out.push(ExprKind::SelfType(scope), 0)
    }

    /// The last segment of the path at `span`, without its type arguments.
    pub(super) fn last_word(&self, span: Span) -> &'t str {
        let path = self.out.text(span).split('<').next().unwrap_or_default().trim_end_matches(':');
        path.rfind(':').map_or(path, |colon| &path[colon + 1..])
    }

    /// `A + B`. Those of a trait itself are its supertraits.
    fn bounds(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        if let (Some(Kind::Trait), Some(&Some(id))) = (node.parent_kind(), self.items.last()) {
            for base in node.children().iter().filter_map(|bound| bound.value) {
                let named = self.out.facts.expr(self.out.facts.without_type_arguments(base));
                if named.role == Role::Type && matches!(named.kind, ExprKind::Name(..) | ExprKind::Member(..)) {
                    self.out.add_base(id, base);
                }
            }
            return None;
        }
        let is_function = |&bound: &ExprId| matches!(self.out.facts.expr(bound).kind, ExprKind::TypeOf(_));
        if let Some(function) = node.children().iter().filter_map(|bound| bound.value).find(is_function) {
            return Some(function);
        }
        let has_members = |bound: &&Node<'_>| !standard::is_marker_trait(self.out.text(bound.span));
        let bounds: SmallVec<[ExprId; 4]> =
            node.children().iter().filter(has_members).filter_map(|one| one.value).collect();
        bounds.into_iter().reduce(|one, other| self.out.either(one, other))
    }

    pub(super) fn generic_parameter(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let name = self.out.word(self.plain(node.children().field(Field::Name)?.span));
        if node.kind == Kind::ConstParameter {
            // As an argument, a constant cannot be told from a type.
            self.out.local(name, Local { spaces: Spaces::TYPE | Spaces::VALUE, ..Local::HOISTED });
            return Some(self.out.add_type_parameter(TypeParameter::default()));
        }
        let (bound, default) = (node.children().value(Field::Bounds), node.children().value(Field::Default));
        Some(self.out.declare_type_parameter(self.out.scope(), name, TypeParameter { bound, default }))
    }

    pub(super) fn generic_parameters(&mut self, node: &Visit<'_, '_>) {
        let is_of_item = matches!(
            node.parent_kind(),
            Some(Kind::Function | Kind::Struct | Kind::Enum | Kind::Trait | Kind::TypeAlias)
        );
        if let (true, Some(&Some(id))) = (is_of_item, self.items.last()) {
            let parameters: SmallVec<[ExprId; 4]> = node.children().iter().filter_map(|one| one.value).collect();
            self.out.set_generics(id, &parameters);
        }
    }

    /// `where T: Bound`. After `where T::Item: Bound`, a member of `T` may give more than its other bounds say.
    pub(super) fn where_predicate(&mut self, node: &Visit<'_, '_>) -> Option<()> {
        let (bounded, bounds) = (node.children().first()?.value?, node.children().field(Field::Bounds)?);
        let (parameter, bound) = match self.out.facts.expr(bounded).kind {
            ExprKind::Projection(..)
                if self.out.text(bounds.span).split([':', '+', ' ']).all(standard::is_known_bound) =>
            {
                return None;
            }
            ExprKind::Projection(of, ..) => (of, ExprId::OPAQUE),
            _ => (bounded, bounds.value?),
        };
        let ExprKind::Name(name, ..) = self.out.facts.expr(parameter).kind else { return None };
        let scope = self.out.scope_of_local(name)?;
        self.out.declare_type_parameter(scope, name, TypeParameter { bound: Some(bound), default: None });
        Some(())
    }

    /// `type Item = T` in an `impl`. The table takes that of a standard trait as the trait's argument.
    pub(super) fn associated_type(&mut self, alias: DefId) {
        let definition = self.out.facts.definition(alias);
        let (scope, name) = (definition.scope, definition.key);
        let (DefKind::TypeAlias, Some(meant), Some(implemented)) =
            (definition.kind, definition.value, self.out.facts.scope(scope).implements)
        else {
            return;
        };
        if self.out.facts.list(definition.generics).is_empty() {
            self.associated_types.insert((scope, name), meant);
        }
        if let ExprKind::Name(interface, ..) | ExprKind::Member(_, interface, _) = self.out.facts.expr(implemented).kind
            && standard::is_argument_of_trait(self.out.facts.name(name), self.out.facts.name(interface))
        {
            self.out.scope_mut(scope).implements = Some(self.out.applied(implemented, &[meant]));
        }
    }
}
