//! Uses of names, in types and in expressions.

use super::{Field, Java, Kind, Node, Visit};
use crate::ecosystem::jvm::interop;
use crate::ecosystem::managed::QUALIFIER;
use crate::facts::{ExprId, ExprKind, Operator, ScopeKind, Spaces};
use crate::syntax::Children;

/// Whether a member of `node` is taken next, so that it may be a type or a package as well as a value.
fn is_qualifier(node: &Visit<'_, '_>) -> bool {
    node.field == Field::Object || node.parent_kind() == Some(Kind::MethodReference)
}

/// The name that the table of signatures has for a primitive type.
fn primitive(keyword: &str) -> Option<&'static str> {
    ["boolean", "byte", "char", "double", "float", "int", "long", "short"].into_iter().find(|&name| name == keyword)
}

impl Java<'_> {
    pub(super) fn identifier(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let parent = node.ancestor(1)?;
        match (parent.kind, node.field) {
            (Kind::Annotation, Field::Name) | (Kind::Service | Kind::RecordPattern, _) => {
                interop::dotted_type(&mut self.code, node.span)
            }
            (kind, Field::Name) if kind.is_declaration() => {
                let name = self.code.word(node.span);
                self.code.set_name(name, node.span.start);
                None
            }
            (Kind::AnnotationPair, Field::Member) => {
                let annotation = node.earlier(2).value(Field::Name)?;
                let instance = self.code.instance(Some(annotation))?;
                self.code.member(instance, node.span, Spaces::FUNCTION);
                None
            }
            (Kind::InferredParameters, _) | (Kind::Lambda, Field::Parameters) => {
                let name = self.code.word(node.span);
                let value = self.code.inferred_parameter(name);
                self.code.variable(name, 0, None, Some(value));
                None
            }
            (Kind::Package | Kind::Import | Kind::Module | Kind::Unnamed | Kind::TypePattern, _)
            | (_, Field::Name | Field::Member) => None,
            (Kind::MethodReference, _) if !node.earlier(0).is_empty() => None,
            (Kind::SwitchLabel, _) => Some(self.case_label(node)),
            _ if parent.raw.is_error() => self.stray_name(node),
            _ => Some(self.code.name(node.span, if is_qualifier(node) { QUALIFIER } else { Spaces::VALUE })),
        }
    }

    /// A name in text that did not parse.
    fn stray_name(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let may_be_type = node.kind == Kind::DottedName || self.code.is_capitalised(node.span);
        if may_be_type { interop::dotted_type(&mut self.code, node.span) } else { None }
    }

    /// A constant, or a member of the enum that is switched on.
    fn case_label(&mut self, node: &Visit<'_, '_>) -> ExprId {
        let subject = node.earlier(3).first().filter(|first| first.field == Field::Condition);
        // The repair leaves the type of `case A _, B _` here.
        if self.code.after(node.span).starts_with('_') {
            return self.code.name(node.span, Spaces::TYPE);
        }
        let constant = self.code.name(node.span, Spaces::VALUE);
        let variant = self.code.member(subject.map_or(ExprId::OPAQUE, Node::expr), node.span, Spaces::VALUE);
        self.code.first_of(constant, variant)
    }

    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        Some(match node.kind {
            Kind::String => self.code.standard_value("String", &[]),
            Kind::Character => self.code.standard_value("char", &[]),
            Kind::Boolean => self.code.standard_value("boolean", &[]),
            Kind::Integer if self.code.text(node.span).ends_with(['l', 'L']) => self.code.standard_value("long", &[]),
            Kind::Integer => self.code.standard_value("int", &[]),
            Kind::Decimal if self.code.text(node.span).ends_with(['f', 'F']) => self.code.standard_value("float", &[]),
            Kind::Decimal => self.code.standard_value("double", &[]),
            Kind::Null => self.code.null(),
            Kind::ClassLiteral => {
                let instance = self.code.instance_of(children.first()?.expr());
                self.code.standard_value("Class", &[instance])
            }
            Kind::This if node.field != Field::Member => {
                let ty = self.code.self_type();
                self.code.push(ExprKind::Instance(ty), node.span.start)
            }
            Kind::Super if node.parent_kind() != Some(Kind::Wrapper) => self.code.super_value(),
            Kind::FieldAccess => self.field_access(node)?,
            Kind::Arguments => self.end_arguments(node)?,
            Kind::Call => self.call(node)?,
            Kind::New => self.creation(node)?,
            Kind::MethodReference => self.method_reference(node)?,
            Kind::NewArray => {
                let ty = self.with_dimensions(children.value(Field::Type), children);
                self.code.instance(ty)?
            }
            Kind::Index => self.code.operate(Operator::Index, children.value(Field::Object)?),
            Kind::Cast => {
                let types = children.iter().filter(|child| child.field == Field::Type);
                let ty = self.code.any_of(types.map(Node::expr));
                self.code.instance_of(ty)
            }
            Kind::Parenthesized => children.last()?.value?,
            Kind::Assignment => self.assignment(children)?,
            // Whatever else is added to a string, the sum is one.
            Kind::Binary if self.is_concatenation(children) => self.code.standard_value("String", &[]),
            Kind::Binary | Kind::Arithmetic => self.code.builtin(),
            Kind::Conditional => {
                let (one, other) = (children.field(Field::Consequence)?, children.field(Field::Alternative)?);
                self.code.either(one.expr(), other.expr())
            }
            Kind::Switch => {
                let yielded = self.switches.pop()?;
                let is_statement = node.parent_kind() == Some(Kind::Block);
                (!is_statement).then(|| self.code.any_of(yielded))?
            }
            Kind::Return | Kind::Yield | Kind::Statement => {
                self.statement(node);
                return None;
            }
            _ => return self.type_expression(node),
        })
    }

    fn statement(&mut self, node: &Visit<'_, '_>) {
        let Some(value) = node.children().first().map(Node::expr) else { return };
        let is_arm = || node.earlier(0).last().is_some_and(|before| before.kind == Kind::SwitchLabel);
        if node.kind == Kind::Return {
            self.code.returns(value);
        } else if let Some(yielded) = self.switches.last_mut().filter(|_| node.kind == Kind::Yield || is_arm()) {
            yielded.push(value);
        }
    }

    fn is_concatenation(&self, operands: &[Node<'_>]) -> bool {
        let is_sum = operands.first().is_some_and(|left| self.code.after(left.span).trim_start().starts_with('+'));
        is_sum && operands.kind(Kind::String).is_some()
    }

    fn assignment(&mut self, children: &[Node<'_>]) -> Option<ExprId> {
        let target = children.value(Field::Left)?;
        if let Some(value) = children.value(Field::Right) {
            let ty = self.code.type_of(target);
            self.code.facts.conversions.push((value, ty));
        }
        Some(target)
    }

    fn field_access(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (of, member) = (node.children().field(Field::Object)?, node.children().field(Field::Member)?);
        if member.kind == Kind::This {
            return self.code.instance(of.value);
        }
        // Inside a record, each component is a variable of the scope of its members.
        let (name, members) = (self.code.word(member.span), self.code.enclosing(ScopeKind::is_type));
        if let Some(members) = members.filter(|&members| of.kind == Kind::This && self.code.has_local(members, name)) {
            return Some(self.code.push(ExprKind::Name(name, members, Spaces::VALUE), member.span.start));
        }
        Some(self.code.member(of.expr(), member.span, if is_qualifier(node) { QUALIFIER } else { Spaces::VALUE }))
    }

    fn type_expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        match node.kind {
            Kind::TypeName => self.type_name(node),
            Kind::Primitive => Some(match primitive(self.code.text(node.span)) {
                Some(name) => self.code.standard_type(name, &[]),
                None => self.code.builtin(),
            }),
            Kind::ScopedType => {
                let of = self.code.facts.without_type_arguments(children.first()?.expr());
                Some(self.code.member(of, children.last()?.span, Spaces::TYPE))
            }
            Kind::TypeArguments => {
                self.code.type_arguments = children.iter().map(Node::expr).collect();
                None
            }
            Kind::GenericType => Some(self.code.with_type_arguments(children.first()?.value?)),
            Kind::Wrapper => children.last().map_or_else(|| Some(self.code.null()), |ty| ty.value),
            Kind::TypeBound | Kind::CaughtTypes => Some(self.code.any_of(children.iter().map(Node::expr))),
            Kind::ArrayType => self.with_dimensions(children.value(Field::Type), children),
            _ => None,
        }
    }

    /// `element`, as an array for each pair of brackets among `nodes`.
    pub(super) fn with_dimensions(&mut self, mut element: Option<ExprId>, nodes: &[Node<'_>]) -> Option<ExprId> {
        for dimensions in nodes.iter().filter(|node| node.field == Field::Dimensions) {
            // Brackets that hold a length are a node each.
            let has_length = dimensions.raw.kind() == "dimensions_expr";
            let count = if has_length { 1 } else { self.code.text(dimensions.span).matches('[').count() };
            for _ in 0..count.max(1) {
                element = Some(self.code.array_of(element));
            }
        }
        element
    }

    fn type_name(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        match node.parent_kind()? {
            Kind::TypeParameter => return None,
            Kind::ScopedType if !node.earlier(0).is_empty() => return None,
            _ => {}
        }
        if self.code.text(node.span) == "var" {
            return None;
        }
        // In `outer.new Inner()` the name is a member of the outer object.
        if node.parent_kind() == Some(Kind::New)
            && let Some(outer) = node
                .earlier(0)
                .first()
                .filter(|first| node.ancestor(1).is_some_and(|new| new.span.start == first.span.start))
        {
            return Some(self.code.member(outer.expr(), node.span, Spaces::TYPE));
        }
        Some(self.code.name(node.span, Spaces::TYPE))
    }
}
