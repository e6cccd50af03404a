//! Names, attributes, literals and the strings that name code.

use super::annotations::is_generic_name;
use super::lower::{F, K, Lowering, Node, Visit};
use crate::facts::{ExprId, ExprKind, List, Operator, Role, Spaces, Span};
use crate::syntax::Children;
use crate::text::is_word_byte;

/// No path is longer, so a longer string is data, however it is spelled.
const MAX_DOTTED_STRING: usize = 4096;

/// A longer tuple is data, whose items are not told apart.
const LONGEST_TUPLE: usize = 8;

impl Lowering<'_, '_> {
    /// The value of `node`, if it is an expression of which something is known.
    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        let value = match node.kind {
            K::Identifier => self.identifier(node),
            K::Attribute => self.attribute(children),
            K::DottedName
                if matches!(node.parent_kind(), Some(K::CasePattern | K::KeywordPattern))
                    && !node.span.of(self.text).contains('.') =>
            {
                self.bind_opaque(node.span);
                None
            }
            K::DottedName => self.dotted_path(node.span, Role::Value),
            K::ClassPattern => self.class_pattern(node),
            K::CasePattern if children.len() == 1 && children[0].kind == K::ClassPattern => children[0].value,
            K::Call => self.call(node),
            K::Arguments => self.argument_list(node),
            K::String => Some(self.string(node)),
            K::Concatenation => Some(self.out.standard_value("str", &[])),
            K::Literal => Some(self.out.standard_value("int", &[])),
            K::NoneLiteral => Some(self.out.null()),
            K::List | K::Set | K::Tuple | K::Dictionary | K::Comprehension => self.collection(node),
            K::Pair if node.parent_kind() == Some(K::Comprehension) => {
                Some(self.out.tuple(&[children.first()?.expr(), children.last()?.expr()]))
            }
            K::Pair | K::GenericType => children.last()?.value,
            K::Lambda => Some(self.out.lambda(&[], children.value(F::Body).unwrap_or(ExprId::OPAQUE))),
            // Whether a string in brackets is a type depends on the name before them.
            K::Type if node.parent_kind() == Some(K::TypeArguments) && children.first()?.kind == K::String => None,
            K::Type => Some(self.as_type(children.first()?, Role::Type)).filter(|&ty| ty != ExprId::OPAQUE),
            K::Constrained => self.constrained(children),
            K::Parenthesized => children.first()?.value,
            K::Await => children.first()?.value.map(|awaited| self.out.operate(Operator::Await, awaited)),
            K::Assignment => children.value(F::Right),
            K::Keyword | K::Walrus => children.value(F::Value),
            K::Conditional | K::Boolean => Some(self.out.either(children.first()?.expr(), children.last()?.expr())),
            K::Binary => self.binary(children),
            K::TypeArguments if node.field != F::TypeParameters => {
                Some(self.type_arguments(node.earlier(0).first()?, children, node.span.end))
            }
            K::Subscript => self.subscript(node),
            K::Decorator => {
                self.out.decorator(children.first()?.value?);
                None
            }
            _ => None,
        };
        if node.field == F::Right && node.parent_kind() == Some(K::For) {
            self.loop_variables(node, value);
        }
        value
    }

    fn identifier(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        match (node.parent_kind()?, node.field) {
            (_, F::Attribute | F::Name)
            | (K::Parameters | K::CasePattern | K::Pattern | K::AsTarget | K::Rest | K::KeywordRest, _)
            | (K::Assignment | K::For, F::Left)
            | (K::Parameter, F::Other) => {}
            (K::As, _) if !node.earlier(0).is_empty() => {}
            (K::Type, _)
                if Self::declares_type_parameter(node, 1)
                    || (Self::declares_type_parameter(node, 3)
                        && node.earlier(1).is_empty()
                        && node.ancestor(2)?.kind == K::Constrained) =>
            {
                return Some(self.declare_type_parameter(node.span));
            }
            (K::KeywordPattern, _) => self.matched_field(node),
            (K::SplatPattern, _) => self.bind_opaque(node.span),
            (K::Global, _) => _ = self.outer_names.insert((self.out.scope(), self.out.word(node.span))),
            _ => {
                let name = self.out.name(node.span, Spaces::VALUE);
                return self.as_written(name, node.span);
            }
        }
        None
    }

    /// The `b` of `case A(b=c)`.
    fn matched_field(&mut self, name: &Visit<'_, '_>) {
        if let Some(class) = name.earlier(2).first().and_then(|class| class.value) {
            let (instance, key) = (self.out.instance_of(class), self.out.word(name.span));
            self.out.push(ExprKind::Keyword(instance, key), name.span.start);
        }
    }

    fn attribute(&mut self, children: &[Node<'_>]) -> Option<ExprId> {
        let [object, name] = children else { return None };
        if name.span.of(self.text) == "__class__" {
            return Some(self.class_of(object));
        }
        if name.span.of(self.text) == "__dict__" {
            self.out.member(object.expr(), name.span, Spaces::VALUE);
            return Some(self.out.standard_value("dict", &[]));
        }
        // Reading or setting its documentation names a function, and runs it no more than an annotation does.
        if name.span.of(self.text) == "__doc__" && matches!(object.kind, K::Identifier | K::Attribute) {
            self.out.set_role(object.expr(), Role::Type);
        }
        let member = self.out.member(object.expr(), name.span, Spaces::VALUE);
        self.as_written(member, name.span)
    }

    /// In an annotation, a name is a use of a type, and some names say nothing of a value.
    fn as_written(&mut self, expr: ExprId, name: Span) -> Option<ExprId> {
        if self.annotations == 0 {
            return Some(expr);
        }
        self.out.set_role(expr, Role::Type);
        self.named_type(expr, name)
    }

    /// `type(value)`.
    pub(super) fn class_of(&mut self, value: &Node<'_>) -> ExprId {
        let receiver = self.frames.last().and_then(|frame| frame.receiver).map(|(name, _)| name);
        if receiver == Some(value.span.of(self.text)) {
            self.out.self_type()
        } else {
            self.out.push(ExprKind::TypeOf(value.expr()), value.span.start)
        }
    }

    fn collection(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (children, bracket) = (node.children(), node.span.of(self.text).bytes().next()?);
        let values = children.iter().map(Node::expr);
        let lists_types = || {
            let generic = node.earlier(0).first().filter(|_| node.parent_kind() == Some(K::Subscript));
            self.annotations > 0 || generic.is_some_and(|one| is_generic_name(self.last_word(one.span).of(self.text)))
        };
        Some(match node.kind {
            K::List if lists_types() => {
                let types: Vec<ExprId> = children.iter().map(|ty| self.as_type(ty, Role::Silent)).collect();
                self.out.tuple(&types)
            }
            K::Comprehension => match (children.first()?, bracket) {
                (pair, _) if pair.kind == K::Pair => {
                    let held = [self.out.item(pair.expr(), 0), self.out.item(pair.expr(), 1)];
                    self.out.standard_value("dict", &held)
                }
                (body, b'(') => self.out.standard_value("Generator", &[body.expr()]),
                (body, _) => self.out.standard_value(if bracket == b'[' { "list" } else { "set" }, &[body.expr()]),
            },
            K::Tuple
                if matches!(node.parent_kind(), Some(K::List | K::Tuple | K::Pair | K::Arguments | K::Keyword))
                    && self.is_data(node) =>
            {
                self.out.standard_value("tuple", &[])
            }
            K::Tuple if children.len() <= LONGEST_TUPLE && children.kind(K::Spread).is_none() => {
                self.out.tuple(&values.collect::<Vec<_>>())
            }
            K::Tuple => self.out.standard_value("tuple", &[]),
            kind => {
                let name = match kind {
                    K::List => "list",
                    K::Set => "set",
                    _ => "dict",
                };
                let element = self.element_of_literal(node);
                let held = [ExprId::OPAQUE, element];
                self.out.standard_value(name, &held[usize::from(kind != K::Dictionary)..])
            }
        })
    }

    /// Whether a literal holds only strings, numbers and unknown values.
    fn is_data(&self, literal: &Visit<'_, '_>) -> bool {
        let mut kinds = literal.children().iter().map(|item| self.out.facts.expr(item.expr()).kind);
        kinds.all(|kind| matches!(kind, ExprKind::StandardValue(_, List::EMPTY) | ExprKind::Null | ExprKind::Opaque))
    }

    /// Anything may be added to a literal that is kept, so what it starts with is only a part of what it holds.
    fn element_of_literal(&mut self, literal: &Visit<'_, '_>) -> ExprId {
        let is_kept = literal.parent_kind() != Some(K::For);
        if is_kept && self.is_data(literal) {
            return ExprId::OPAQUE;
        }
        self.out.any_of(literal.children().iter().map(Node::expr).chain(is_kept.then_some(ExprId::OPAQUE)))
    }

    /// The `c` of `a.b.c`.
    pub(super) fn last_word(&self, span: Span) -> Span {
        let length = span.of(self.text).bytes().rev().take_while(|&byte| is_word_byte(byte)).count();
        Span { start: span.end - length as u32, ..span }
    }

    /// The inside of a string with no prefix, if it could be a dotted name.
    fn dotted_content(&self, string: Span) -> Option<Span> {
        let written = string.of(self.text);
        let content = written.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
        let is_name = |word: &str| word.bytes().all(is_word_byte) && word.starts_with(|c: char| !c.is_ascii_digit());
        (content.len() < MAX_DOTTED_STRING && content.split(['.', ':']).all(is_name))
            .then_some(Span { start: string.start + 1, end: string.end - 1 })
    }

    pub(super) fn named_member(&mut self, object: ExprId, string: Span, role: Role) -> Option<ExprId> {
        let member = self.out.member(object, self.dotted_content(string)?, Spaces::VALUE);
        self.out.set_role(member, role);
        Some(member)
    }

    fn string(&mut self, node: &Visit<'_, '_>) -> ExprId {
        let content = self.dotted_content(node.span).filter(|_| self.annotations == 0);
        let text = self.text;
        let is_passed_to = |ends: [&str; 2]| {
            let callee = node.earlier(1).first().filter(|first| first.field == F::Function);
            callee.is_some_and(|callee| ends.iter().any(|end| callee.span.of(text).ends_with(end)))
        };
        if let Some(content) = content.filter(|content| content.of(text).contains(['.', ':'])) {
            self.dotted_path(content, if is_passed_to(["patch", ".setattr"]) { Role::Mock } else { Role::String });
        } else if let Some(content) = content.filter(|_| is_passed_to(["usefixtures", "getfixturevalue"])) {
            // A fixture of another file is left dangling, which is where `impact` looks for it.
            self.dotted_path(content, Role::Value);
        }
        // Only code with annotations gains from the text of an argument.
        let may_choose_overload = self.has_annotations && matches!(node.parent_kind(), Some(K::Arguments | K::Keyword));
        let literal = may_choose_overload.then(|| self.literal(node.span)).flatten();
        literal.unwrap_or_else(|| self.out.standard_value("str", &[]))
    }

    /// `a.b.c` as a path. In a string that is no annotation, it starts from a top-level module.
    pub(super) fn dotted_path(&mut self, span: Span, role: Role) -> Option<ExprId> {
        let (mut start, mut path) = (span.start, None);
        for word in span.of(self.text).split(['.', ':']) {
            let part = Span { start, end: start + word.len() as u32 };
            start = part.end + 1;
            let expr = match path {
                Some(of) => self.out.member(of, part, Spaces::VALUE),
                None if matches!(role, Role::String | Role::Mock) => self.module_named(word, part),
                None => self.out.name(part, Spaces::VALUE),
            };
            self.out.set_role(expr, if part.end == span.end { role } else { Role::Silent });
            path = Some(expr);
        }
        path
    }
}
