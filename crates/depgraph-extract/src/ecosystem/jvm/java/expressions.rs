//! Uses of names, in types and in expressions.

use super::{Field, Java, Kind, Node, Visit};
use crate::ecosystem::jvm::interop::{self, METHOD};
use crate::ecosystem::managed::QUALIFIER;
use crate::facts::{Arguments, ExprId, ExprKind, Spaces};
use crate::syntax::Children;

/// Whether a member of `node` is taken next, so that it may be a type or a package as well as a value.
fn is_qualifier(node: &Visit<'_, '_>) -> bool {
    node.field == Field::Object || node.parent_kind() == Some(Kind::MethodReference)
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
                let element = if parent.kind == Kind::Lambda { self.visited_element(node) } else { None };
                let name = self.code.word(node.span);
                self.code.variable(name, 0, None, element);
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

    /// What the sole parameter of a lambda stands for, as in `items.forEach(item -> …)`.
    fn visited_element(&mut self, parameter: &Visit<'_, '_>) -> Option<ExprId> {
        parameter.ancestor(3).filter(|call| call.kind == Kind::Call)?;
        let call = parameter.earlier(2);
        let method = self.code.text(call.field(Field::Name)?.span);
        self.code.visited(call.value(Field::Object)?, method)
    }

    pub(super) fn arguments(list: Option<&Node<'_>>) -> Arguments {
        let Some(list) = list else { return Arguments::default() };
        let mut positional = list.raw.named_child_count() as u32;
        // Without comments, there is a comma or a bracket for each argument.
        if list.raw.child_count() != (2 * positional + 1).max(2) {
            positional = list.raw.named_children(&mut list.raw.walk()).filter(|child| !child.is_extra()).count() as u32;
        }
        Arguments { positional, open: list.raw.has_error(), ..Arguments::default() }
    }

    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        match node.kind {
            Kind::TypeName => self.type_name(node),
            Kind::ScopedType => {
                let of = self.code.path_of(children.first()?.expr());
                Some(self.code.member(of, children.last()?.span, Spaces::TYPE))
            }
            Kind::GenericType => {
                let name = children.first()?;
                let argument = children.kind(Kind::TypeArguments).and_then(|arguments| arguments.value);
                let text = self.code.text(name.span);
                Some(self.code.generic(name.value?, text, argument))
            }
            Kind::TypeArguments | Kind::Wrapper => children.last()?.value,
            Kind::TypeBound => children.first()?.value,
            Kind::CaughtTypes => {
                children.iter().map(|child| child.value).reduce(|one, other| self.code.choice(one, other))?
            }
            Kind::ArrayType => self.code.array_of(children.value(Field::Type)),
            Kind::Primitive | Kind::ClassLiteral => Some(self.code.builtin()),
            Kind::This if node.field != Field::Member => Some(self.code.self_value()),
            Kind::Super => Some(self.code.super_value()),
            Kind::FieldAccess => {
                let (of, member) = (children.field(Field::Object)?, children.field(Field::Member)?);
                if member.kind == Kind::This {
                    return self.code.instance(of.value);
                }
                Some(self.code.member(
                    of.expr(),
                    member.span,
                    if is_qualifier(node) { QUALIFIER } else { Spaces::VALUE },
                ))
            }
            Kind::Call => self.call(node),
            Kind::New => {
                let ty = children.value(Field::Type)?;
                let (path, arguments) = (self.code.path_of(ty), Self::arguments(children.kind(Kind::Arguments)));
                if let Some(body) = children.kind(Kind::Members) {
                    self.code.delegate(path, node.span, arguments);
                    return body.value;
                }
                let call = self.code.call(path, node.span, arguments);
                if path == ty { Some(call) } else { self.code.instance(Some(ty)) }
            }
            Kind::NewArray => {
                let array = self.code.array_of(children.value(Field::Type));
                self.code.instance(array)
            }
            Kind::Delegation => {
                let of = children.iter().rfind(|child| matches!(child.kind, Kind::This | Kind::Super))?.value?;
                self.code.delegate(of, node.span, Self::arguments(children.kind(Kind::Arguments)));
                None
            }
            Kind::MethodReference => {
                let of = self.code.path_of(children.first()?.expr());
                if let Some(method) = children[1..].kind(Kind::Identifier) {
                    self.code.member(of, method.span, METHOD);
                } else {
                    self.code.call(of, node.span, Arguments { open: true, ..Arguments::default() });
                }
                None
            }
            Kind::Index => self.code.element_of(children.value(Field::Object)),
            Kind::Cast => self.code.instance(children.value(Field::Type)),
            Kind::Conditional => {
                self.code.choice(children.value(Field::Consequence), children.value(Field::Alternative))
            }
            _ => None,
        }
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

    fn call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        let name = children.field(Field::Name)?.span;
        let mut arguments = Self::arguments(children.kind(Kind::Arguments));
        let Some(object) = children.field(Field::Object) else {
            let callee = self.code.name(name, METHOD);
            return Some(self.code.call(callee, node.span, arguments));
        };
        let mut receiver = object.expr();
        if children[1..].kind(Kind::Super).is_some() {
            receiver = self.code.push(ExprKind::Instance(receiver), 0);
        }
        // A Kotlin extension takes its receiver as one more argument.
        arguments.open |= object.kind == Kind::Identifier && self.code.text(object.span).ends_with("Kt");
        let callee = self.code.member(receiver, name, METHOD);
        let (call, method) = (self.code.call(callee, node.span, arguments), self.code.text(name));
        Some(self.code.result(call, receiver, method))
    }
}
