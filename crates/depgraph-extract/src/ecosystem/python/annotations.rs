//! Types: annotations, quoted or not, subscripts of generic names, and type parameters.

use smallvec::SmallVec;

use super::lower::{F, K, Lowering, Node, Visit};
use crate::facts::{ExprId, ExprKind, Limit, Local, Role, ScopeId, Spaces, Span, TypeParameter};
use crate::syntax::Children;
use crate::text::is_word_byte;

type Types = SmallVec<[ExprId; 4]>;

/// Whether a name is written as classes are, and not as constants or variables.
pub(super) fn is_class_name(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

/// Whether a subscript of this name gives it type arguments, wherever it stands.
pub(super) fn is_generic_name(name: &str) -> bool {
    is_class_name(name) || matches!(name, "list" | "dict" | "set" | "frozenset" | "tuple" | "type" | "deque" | "IO")
}

impl Lowering<'_, '_> {
    /// What the name at `name` says of a value, where it stands in an annotation.
    pub(super) fn named_type(&mut self, expr: ExprId, name: Span) -> Option<ExprId> {
        match name.of(self.text) {
            "Any" | "object" | "Callable" | "type" | "TypeAlias" | "Final" | "ClassVar" => None,
            "Self" => Some(self.out.self_type()),
            "None" | "NoReturn" | "Never" => Some(self.out.null()),
            _ => Some(expr),
        }
    }

    /// The type that a node stands for, which may be in quotes. The names in quotes get `role`.
    pub(super) fn as_type(&mut self, node: &Node<'_>, role: Role) -> ExprId {
        let written = node.span.of(self.text);
        if node.value.is_some() && node.kind != K::String {
            return node.expr();
        }
        let quotes = written.bytes().take(3).take_while(|byte| b"\"'".contains(byte)).count() as u32;
        if quotes == 0 || node.span.end - node.span.start <= 2 * quotes {
            return ExprId::OPAQUE;
        }
        let mut rest = Span { start: node.span.start + quotes, end: node.span.end - quotes };
        // Some annotations are prose.
        let is_type = |byte: u8| is_word_byte(byte) || b".,[]|\"' \r\n".contains(&byte);
        let has_prose = rest.of(self.text).split([',', '[', ']', '|']).any(|part| part.trim().contains(' '));
        if has_prose || !rest.of(self.text).bytes().all(is_type) {
            return ExprId::OPAQUE;
        }
        self.quoted_union(&mut rest, role, 0)
    }

    /// Skips `mark` if it comes next.
    fn eat(&self, rest: &mut Span, mark: &str) -> bool {
        rest.start = rest.end - rest.of(self.text).trim_start_matches([' ', '\r', '\n', '"', '\'']).len() as u32;
        let is_next = rest.of(self.text).starts_with(mark);
        rest.start += if is_next { mark.len() as u32 } else { 0 };
        is_next
    }

    fn quoted_union(&mut self, rest: &mut Span, role: Role, depth: usize) -> ExprId {
        if depth > Limit::TypeDepth.most() {
            self.out.reached(Limit::TypeDepth);
            rest.start = rest.end;
            return ExprId::OPAQUE;
        }
        let mut ty = self.quoted_type(rest, role, depth);
        while self.eat(rest, "|") {
            let other = self.quoted_type(rest, role, depth);
            ty = self.out.either(ty, other);
        }
        ty
    }

    fn quoted_type(&mut self, rest: &mut Span, role: Role, depth: usize) -> ExprId {
        if self.eat(rest, "[") {
            let types = self.quoted_list(rest, role, depth);
            return self.out.tuple(&types);
        }
        let length = rest.of(self.text).bytes().take_while(|&byte| is_word_byte(byte) || byte == b'.').count();
        let path = Span { start: rest.start, end: rest.start + length as u32 };
        rest.start = path.end;
        let name = self.last_word(path);
        if !name.of(self.text).starts_with(|first: char| !first.is_ascii_digit()) {
            return ExprId::OPAQUE;
        }
        let named = self.dotted_path(path, role).and_then(|named| self.named_type(named, name));
        if !self.eat(rest, "[") {
            return named.unwrap_or(ExprId::OPAQUE);
        }
        let role = if name.of(self.text) == "Literal" { Role::Silent } else { role };
        let arguments = self.quoted_list(rest, role, depth);
        self.subscripted(named.unwrap_or(ExprId::OPAQUE), name, &arguments, rest.start)
    }

    fn quoted_list(&mut self, rest: &mut Span, role: Role, depth: usize) -> Types {
        let mut types = Types::new();
        while !self.eat(rest, "]") {
            types.push(self.quoted_union(rest, role, depth + 1));
            if !self.eat(rest, ",") {
                self.eat(rest, "]");
                break;
            }
        }
        types
    }

    /// `generic[arguments]`, which ends at `end`.
    pub(super) fn type_arguments(&mut self, generic: &Node<'_>, arguments: &[Node<'_>], end: u32) -> ExprId {
        let name = self.last_word(generic.span);
        // Outside an annotation, the string in `Colour["RED"]` may be no name.
        let is_certain = self.annotations > 0 || matches!(name.of(self.text), "Optional" | "Union" | "Callable");
        let role = if is_certain { Role::Type } else { Role::Silent };
        if name.of(self.text) == "Literal" {
            let mut literal = |one: &Node<'_>| self.literal(one.span).unwrap_or_else(|| self.out.builtin());
            let literals: Types = arguments.iter().map(&mut literal).collect();
            return self.out.any_of(literals);
        }
        let count = if name.of(self.text) == "Annotated" { 1 } else { arguments.len() };
        let types: Types = arguments.iter().take(count).map(|argument| self.as_type(argument, role)).collect();
        self.subscripted(generic.expr(), name, &types, end)
    }

    /// A string that is one word, as a value or a type that an overload can ask for.
    pub(super) fn literal(&mut self, string: Span) -> Option<ExprId> {
        let word = string.of(self.text).strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
        let word = word.bytes().all(is_word_byte).then(|| self.out.intern(word))?;
        Some(self.out.derived(ExprKind::Literal(word)))
    }

    fn subscripted(&mut self, generic: ExprId, name: Span, arguments: &[ExprId], end: u32) -> ExprId {
        let argument = |position: usize| arguments.get(position).copied().unwrap_or(ExprId::OPAQUE);
        let before_bracket = Span { start: name.end, end }.of(self.text).trim_end_matches([']']).trim_end();
        match name.of(self.text) {
            "Optional" | "Union" => self.out.any_of(arguments.iter().copied()),
            "Annotated" | "Final" | "ClassVar" | "Awaitable" | "Mapped" | "Required" | "NotRequired" | "ReadOnly"
            | "InitVar" => argument(0),
            "Coroutine" => argument(2),
            "Literal" | "TypeGuard" | "TypeIs" => self.out.builtin(),
            "type" | "Type" => self.out.type_of(argument(0)),
            "Callable" => {
                let listed =
                    if let ExprKind::Tuple(list) = self.out.facts.expr(argument(0)).kind { Some(list) } else { None };
                let parameters: Types = listed.map(|list| self.out.facts.list(list).into()).unwrap_or_default();
                self.out.function_type(&parameters, argument(1))
            }
            "tuple" | "Tuple"
                if arguments.len() == 2 && argument(1) == ExprId::OPAQUE && before_bracket.ends_with("...") =>
            {
                self.out.standard_type("tuple", &[argument(0)])
            }
            "tuple" | "Tuple" => self.out.tuple_type(arguments),
            _ => self.out.applied(generic, arguments),
        }
    }

    /// The value of `TypeVar("T", bound=A)` or `TypeVar("T", A, B)`.
    pub(super) fn type_variable(&mut self, arguments: &[Node<'_>]) -> ExprId {
        let mut parameter = TypeParameter::default();
        for argument in arguments.iter().skip(1) {
            match self.keyword_of(argument) {
                None | Some("bound") => {
                    let ty = self.typed_argument(argument);
                    parameter.bound = Some(parameter.bound.map_or(ty, |others| self.out.either(others, ty)));
                }
                Some("default") => parameter.default = Some(self.typed_argument(argument)),
                Some(_) => {}
            }
        }
        self.out.add_type_parameter(parameter)
    }

    /// An argument that is a type, which may be named and may be in quotes.
    pub(super) fn typed_argument(&mut self, argument: &Node<'_>) -> ExprId {
        let written = argument.span.of(self.text);
        let value = if argument.kind == K::Keyword {
            written.split_once('=').map_or("", |(_, value)| value.trim_start())
        } else {
            written
        };
        if value.starts_with(['"', '\'']) {
            let span = Span { start: argument.span.end - value.len() as u32, ..argument.span };
            return self.as_type(&Node { kind: K::String, span, ..*argument }, Role::Type);
        }
        self.named_type(argument.expr(), self.last_word(argument.span)).unwrap_or(ExprId::OPAQUE)
    }

    /// Whether `node` is one of the `[T, U: Bound]` after the name of a class, a function or an alias.
    pub(super) fn declares_type_parameter(node: &Visit<'_, '_>, up: usize) -> bool {
        let Some(list) = node.ancestor(up + 1).filter(|list| list.kind == K::TypeArguments) else { return false };
        let is_of_alias = node.ancestor(up + 4).is_some_and(|one| one.kind == K::TypeAlias)
            && node.ancestor(up + 3).is_some_and(|one| one.field == F::Left);
        list.field == F::TypeParameters || is_of_alias
    }

    /// Declares the parameter whose name is `name`. Its annotations lie in the scope around, so it is seen from here on.
    pub(super) fn declare_type_parameter(&mut self, name: Span) -> ExprId {
        let (key, parameter) = (self.out.word(name), self.out.add_type_parameter(TypeParameter::default()));
        let local = Local { spaces: Spaces::all(), visible_from: name.start, ty: None, value: Some(parameter) };
        self.out.local_in(ScopeId::FILE, key, local);
        self.type_parameters.push(parameter);
        parameter
    }

    /// `T: Bound`.
    pub(super) fn constrained(&mut self, children: &[Node<'_>]) -> Option<ExprId> {
        let ExprKind::TypeParameter(id) = self.out.facts.expr(children.kind(K::Type)?.expr()).kind else { return None };
        self.out.facts.type_parameters[id.index()].bound = children.last()?.value;
        None
    }
}
