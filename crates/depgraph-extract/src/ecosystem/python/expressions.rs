//! Names, attributes, calls, annotations and the strings that name code.

use super::imports;
use super::lower::{F, K, Lowering, Node, Visit};
use crate::facts::{Arguments, ExprId, ExprKind, Operator, Role, Spaces, Span};
use crate::syntax::Children;
use crate::text::is_word_byte;

/// No path is longer, so a longer string is data, however it is spelled.
const MAX_DOTTED_STRING: usize = 4096;

impl Lowering<'_, '_> {
    /// The value of `node`, if it is an expression of which something is known.
    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        let in_type = self.annotations > 0;
        let value = match node.kind {
            K::Identifier => self.identifier(node),
            K::Attribute | K::MemberType => self.attribute(children),
            K::DottedName if node.parent_kind() == Some(K::CasePattern) && !node.span.of(self.text).contains('.') => {
                self.bind_opaque(node.span);
                None
            }
            K::DottedName => self.dotted_path(node.span, Role::Value),
            K::Call => Some(self.call(node)),
            K::Arguments => self.argument_list(node),
            K::String => self.string(node),
            K::Literal | K::Collection | K::Comprehension => Some(self.out.builtin()),
            K::Type | K::Parenthesized | K::Await => children.first()?.value,
            K::Assignment => children.value(F::Right),
            K::Keyword | K::Walrus => children.value(F::Value),
            K::Conditional | K::Boolean => self.one_of([children.first()?, children.last()?].into_iter()),
            K::Binary if in_type => self.one_of(children.iter()),
            K::TypeArguments => self.type_arguments(node.earlier(0).first()?, children),
            K::GenericType => children.last()?.value,
            K::Subscript if in_type => self.type_arguments(children.first()?, &children[1..]),
            K::Subscript if node.ancestor(1).is_some_and(|list| list.field == F::Superclasses) => {
                children.first()?.value
            }
            K::Subscript => children.first()?.value.map(|of| self.out.operate(Operator::Index, of)),
            K::Decorator => {
                self.out.decorator(children.first()?.value?);
                None
            }
            _ => None,
        };
        if node.field == F::Right && node.parent_kind() == Some(K::For) {
            self.loop_variable(node, value);
        }
        value
    }

    fn identifier(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let is_parameter =
            |up| node.ancestor(up).is_some_and(|outer| matches!(outer.kind, K::Parameters | K::Parameter));
        match (node.parent_kind()?, node.field) {
            (_, F::Attribute | F::Name)
            | (K::Parameters | K::CasePattern, _)
            | (K::Assignment | K::For, F::Left)
            | (K::Parameter, F::Other) => {}
            (K::MemberType, _) if !node.earlier(0).is_empty() => {}
            (K::Rest | K::KeywordRest, _) if is_parameter(2) => {}
            (K::Pattern | K::Rest | K::AsTarget, _) | (K::Except, F::Alias) => self.bind_opaque(node.span),
            (K::Global, _) => _ = self.outer_names.insert((self.out.scope(), self.out.word(node.span))),
            _ => {
                let name = self.out.name(node.span, Spaces::VALUE);
                return self.as_written(name, node.span);
            }
        }
        None
    }

    fn attribute(&mut self, children: &[Node<'_>]) -> Option<ExprId> {
        let [object, name] = children else { return None };
        if name.span.of(self.text) == "__class__" {
            return self.class_of(object.span);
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
        match name.of(self.text) {
            "Any" | "object" | "Callable" | "type" | "TypeAlias" | "Final" | "ClassVar" => None,
            "Self" => Some(self.out.self_type()),
            _ => Some(expr),
        }
    }

    /// The class of `value`, if that is the method's receiver.
    fn class_of(&mut self, value: Span) -> Option<ExprId> {
        let (receiver, _) = self.frames.last()?.receiver?;
        (value.of(self.text) == receiver).then(|| self.out.self_type())
    }

    fn one_of<'n, 'tree: 'n>(&mut self, alternatives: impl Iterator<Item = &'n Node<'tree>>) -> Option<ExprId> {
        let values = alternatives.filter(|node| node.span.of(self.text) != "None").map(Node::expr);
        let values: smallvec::SmallVec<[ExprId; 4]> = values.collect();
        values.into_iter().reduce(|one, other| self.out.either(one, other))
    }

    /// The `c` of `a.b.c`.
    fn last_word(&self, span: Span) -> Span {
        let length = span.of(self.text).bytes().rev().take_while(|&byte| is_word_byte(byte)).count();
        Span { start: span.end - length as u32, ..span }
    }

    fn type_arguments(&mut self, generic: &Node<'_>, arguments: &[Node<'_>]) -> Option<ExprId> {
        let holder = |this: &mut Self, held: Option<&Node<'_>>| Some(this.out.standard_type("list", &[held?.expr()]));
        match self.last_word(generic.span).of(self.text) {
            "Optional" | "Union" => self.one_of(arguments.iter()),
            "Annotated" | "Final" | "ClassVar" | "Awaitable" | "Mapped" => arguments.first()?.value,
            "list" | "List" | "set" | "Set" | "frozenset" | "Sequence" | "Iterable" | "Iterator" | "Collection" => {
                holder(self, arguments.first())
            }
            "Type" => None,
            _ => generic.value,
        }
    }

    fn argument_list(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        if node.field == F::Superclasses {
            let bases = children.iter().filter(|base| base.kind != K::Keyword && base.span.of(self.text) != "object");
            self.bases = bases.map(Node::expr).collect();
            return None;
        }
        let mut arguments = Arguments::default();
        for child in children {
            match child.kind {
                K::Spread => arguments.open = true,
                K::Keyword => {
                    let written = child.span.of(self.text);
                    arguments.keywords.push(self.out.intern(written.split('=').next().unwrap_or_default().trim_end()));
                }
                _ => arguments.positional += 1,
            }
        }
        self.arguments = ([0, 1].map(|index| children.get(index).map(|one| (one.expr(), one.span))), arguments);
        None
    }

    fn call(&mut self, node: &Visit<'_, '_>) -> ExprId {
        let children = node.children();
        let Some(callee) = children.field(F::Function) else { return ExprId::OPAQUE };
        let ([first, second], arguments) = match children.kind(K::Arguments) {
            Some(_) => std::mem::take(&mut self.arguments),
            None => ([None; 2], Arguments { positional: 1, ..Arguments::default() }),
        };
        let written = callee.span.of(self.text);
        let name = self.last_word(callee.span);
        let call = self.out.call(callee.expr(), node.span, arguments);
        let special = match (name.of(self.text), first, second) {
            ("super", ..) if written == "super" => Some(self.out.super_value()),
            ("type", Some((_, value)), None) if written == "type" => self.class_of(value),
            ("import_module" | "__import__", ..) if self.interpolations == 0 => {
                let import = imports::record_dynamic(self.out, self.text, name, self.context());
                import.map(|id| self.out.push_as(ExprKind::Import(id), name.start, Role::Import))
            }
            ("getattr" | "hasattr", Some((object, _)), Some((_, attribute))) => {
                self.named_member(object, attribute, Role::Value)
            }
            ("object" | "setattr" | "delattr" | "spy", Some((object, _)), Some((_, attribute))) => {
                self.named_member(object, attribute, if written.contains('.') { Role::Mock } else { Role::Value });
                None
            }
            _ => None,
        };
        special.unwrap_or(call)
    }

    /// The inside of a string with no prefix, if it could be a dotted name.
    fn dotted_content(&self, string: Span) -> Option<Span> {
        let written = string.of(self.text);
        let content = written.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
        let is_name = |word: &str| word.bytes().all(is_word_byte) && word.starts_with(|c: char| !c.is_ascii_digit());
        (content.len() < MAX_DOTTED_STRING && content.split(['.', ':']).all(is_name))
            .then_some(Span { start: string.start + 1, end: string.end - 1 })
    }

    fn named_member(&mut self, object: ExprId, string: Span, role: Role) -> Option<ExprId> {
        let member = self.out.member(object, self.dotted_content(string)?, Spaces::VALUE);
        self.out.set_role(member, role);
        Some(member)
    }

    fn string(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let content = self.dotted_content(node.span);
        if self.annotations > 0 {
            return self.dotted_path(content?, Role::Type);
        }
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
        Some(self.out.builtin())
    }

    /// `a.b.c` as a path. In a string that is no annotation, it starts from a top-level module.
    fn dotted_path(&mut self, span: Span, role: Role) -> Option<ExprId> {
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
