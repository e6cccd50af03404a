//! Uses of names, and just enough of the code around them to know a receiver's type.

use serde::{Deserialize, Serialize};

use super::{DefId, ExprId, ImportId, List, Name, ScopeId, Spaces, TypeParameterId};

/// A *path* is `Name`, `Import`, `Scope`, `Namespace`, `Definition`, or a `Member` of a path. Aliases, globs, bases
/// and `extends` take paths, which may be `Applied`.
///
/// A *type* is a path, `Applied`, `StandardType`, `TypeParameter`, `TypeOf`, `Projection`, `Builtin`, `Null`,
/// `Literal`, or an `Either` of types. `Instance` turns a type into a value, and `TypeOf` turns it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ExprKind {
    /// Anything at all. Its members match by name.
    Opaque,
    /// A value, or a type, that the language supplies: a literal, `int`. Its members are not the project's.
    Builtin,
    /// An object literal whose members are not followed. It is opaque, but certainly no text or number.
    Object,
    /// `null`, `None`, `undefined`, `never`. It has no members, and adds nothing to an `Either`.
    Null,
    /// A string whose text may tell the alternatives of a union apart, as a value or as a type.
    Literal(Name),
    /// A bare name, looked up from a scope.
    Name(Name, ScopeId, Spaces),
    /// `a.b`, `a::b`, `a->b`.
    Member(ExprId, Name, Spaces),
    /// The bare key of a literal of a type: its field, or a name of the file's scope if the type is a collection.
    Key(ExprId, Name),
    /// A member that is used with no access being spelled: the field that a keyword argument or a literal's key sets, or
    /// the method behind an operator. If there is none, it refers to nothing.
    Keyword(ExprId, Name),
    /// A call or instantiation, with its index in `FileFacts::arguments` and the offset at which it ends. `values`
    /// are the positional arguments and then the named ones, or empty if nothing is known of any.
    Call {
        callee: ExprId,
        arguments: u16,
        values: List,
        end: u32,
    },
    /// A value of the type that a call wants for the last of these arguments, given the others and the `result` that
    /// is wanted of the call itself.
    Expected {
        callee: ExprId,
        arguments: u16,
        values: List,
        result: ExprId,
    },
    /// The module that an import leads to.
    Import(ImportId),
    /// A scope of this file, as a module: Rust's `self`, and `super` in an inline module.
    Scope(ScopeId),
    /// A namespace by its absolute dotted name, `""` being the root: `\A\B`, `global::`, `::A`.
    Namespace(Name),
    /// A definition of this file, with no lookup.
    Definition(DefId),
    /// The type that the scope is the body of, or extends: `Self`, `static`, `cls`. `this` is its `Instance`.
    SelfType(ScopeId),
    /// An instance of the supertypes of that type.
    Super(ScopeId),
    /// A value of a type: a typed variable, a cast, a struct literal.
    Instance(ExprId),
    /// The value of another expression, held in a variable.
    Stored(ExprId),
    /// One or the other.
    Either(ExprId, ExprId),
    /// The first if it leads into the tree, else the second: a member, or else an extension in scope. Where both are
    /// readings of one name, only the one that counts gives a reference, and both take this one's role and arguments.
    Otherwise(ExprId, ExprId),
    /// Two values of one type. It is the first, unless the second says more.
    FirstKnown(ExprId, ExprId),
    /// A value whose type a use may have decided, where a library left that open. If it `is_foreign`, then only the
    /// types of what it holds.
    Constrained {
        of: ExprId,
        is_foreign: bool,
    },
    /// A generic type or function, with types as its arguments.
    Applied(ExprId, List),
    /// The type of this name in the ecosystem's table of signatures, with types as its arguments: `T[]`.
    StandardType(Name, List),
    /// A value of such a type, whose arguments are the types of these values: `[a]`, `Some(a)`.
    StandardValue(Name, List),
    TypeParameter(TypeParameterId),
    /// A type of which only some members are asked for: `Partial<T>`, `Omit<T, K>`. It has them all.
    PartOf(ExprId),
    /// The type of a value.
    TypeOf(ExprId),
    /// The type of a member of a type, looked up only once type arguments are known: `T["a"]`, `T::Item`.
    Projection(ExprId, Name, Spaces),
    /// A tuple of values.
    Tuple(List),
    /// A function as a value, with the values of its parameters and of its result.
    Function(List, ExprId),
    /// The value of a parameter of a function value, by position. Of an `Expected`, it types a lambda's parameter.
    ParameterOf(ExprId, u32),
    /// The receiver that a function value takes, or null. Of an `Expected`, it is the `this` of a lambda.
    ReceiverOf(ExprId),
    /// The item of a tuple at this position, or an element of any other collection.
    Item(ExprId, u32),
    /// `a[0]`: the item of a tuple, or else what [`Operator::Index`] gives.
    Indexed(ExprId, u32),
    /// What an operator or a statement gets out of a value. With a role, it refers to the methods that do it.
    Operator(ExprId, Operator),
    /// A value that is known to be of a type.
    Narrowed(ExprId, ExprId),
    /// A value that is known not to be of a type.
    Excluded(ExprId, ExprId),
    /// A value whose member of this name is known to equal one of some `Literal`s, or else none of them.
    Discriminated {
        of: ExprId,
        member: Name,
        literals: ExprId,
        equals: bool,
    },
}

impl ExprKind {
    /// Rewrites the expressions that this one is made of, apart from those in its list.
    pub(crate) fn map_operands(mut self, mut map: impl FnMut(ExprId) -> ExprId) -> Self {
        match &mut self {
            Self::Member(of, ..)
            | Self::Key(of, _)
            | Self::Keyword(of, _)
            | Self::Call { callee: of, .. }
            | Self::Instance(of)
            | Self::Constrained { of, .. }
            | Self::Stored(of)
            | Self::Applied(of, _)
            | Self::PartOf(of)
            | Self::TypeOf(of)
            | Self::Projection(of, ..)
            | Self::Function(_, of)
            | Self::ParameterOf(of, _)
            | Self::ReceiverOf(of)
            | Self::Item(of, _)
            | Self::Indexed(of, _)
            | Self::Operator(of, _) => *of = map(*of),
            Self::Either(one, other)
            | Self::Otherwise(one, other)
            | Self::FirstKnown(one, other)
            | Self::Expected { callee: one, result: other, .. }
            | Self::Narrowed(one, other)
            | Self::Excluded(one, other)
            | Self::Discriminated { of: one, literals: other, .. } => (*one, *other) = (map(*one), map(*other)),
            _ => {}
        }
        self
    }

    pub(crate) fn list_mut(&mut self) -> Option<&mut List> {
        match self {
            Self::Call { values: list, .. }
            | Self::Expected { values: list, .. }
            | Self::Applied(_, list)
            | Self::StandardType(_, list)
            | Self::StandardValue(_, list)
            | Self::Tuple(list)
            | Self::Function(list, _) => Some(list),
            _ => None,
        }
    }
}

/// A way of getting one value out of another with no member being named. The table of signatures says what each gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Operator {
    /// What a loop or a spread takes out.
    Iterate,
    /// The key, where a loop takes out a key and a value.
    Key,
    /// `a[b]`.
    Index,
    /// `a[b:c]`.
    Slice,
    Await,
    /// `a?`, `Some(b)` as a pattern, `<-a`.
    Unwrap,
    /// The `b` of `with a as b`.
    Enter,
    /// What a smart pointer points to. Members are looked for there too.
    Deref,
}

impl Operator {
    /// As the table of signatures writes it.
    pub(crate) const fn as_str(self) -> &'static str {
        match self {
            Self::Iterate => "[iterate]",
            Self::Key => "[key]",
            Self::Index => "[index]",
            Self::Slice => "[slice]",
            Self::Await => "[await]",
            Self::Unwrap => "[unwrap]",
            Self::Enter => "[enter]",
            Self::Deref => "[deref]",
        }
    }
}

/// [`depgraph_core::ReferenceKind`] as the facts store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    Value,
    Call,
    Type,
    /// The last name of an imported path. If it leads nowhere, the resolver's `classify` says why.
    Import,
    /// Like `Import`.
    ReExport,
    Decorator,
    Inheritance,
    /// The enclosing definition implements what is named, as a C function does its prototype.
    Override,
    Mock,
    String,
    /// It is evaluated, but gives no reference and no edge.
    Silent,
}

/// A `Name`, `Member` or `Import` that leads to a definition gives a reference to it, unless it is `Silent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub role: Role,
    /// Where the name stands. For a call, where the whole expression starts.
    pub at: u32,
}

/// How a call passes its arguments, apart from its receiver.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ArgumentNames {
    pub positional: u32,
    pub keywords: Vec<Name>,
    /// It spreads a collection, or the count is not known for another reason.
    pub open: bool,
    /// It is a struct or object literal, which sets fields and runs no constructor.
    pub literal: bool,
}

/// The arguments of a call that is being read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Arguments {
    pub positional: u32,
    pub keywords: Vec<Name>,
    /// As in [`ArgumentNames`].
    pub open: bool,
    pub literal: bool,
    /// The positional ones, then the named ones. They count only if there is one for each argument.
    pub values: Vec<ExprId>,
}

impl Arguments {
    /// The keyword of an argument that fills the last parameter, whatever its name: a trailing lambda.
    pub(crate) const LAST_PARAMETER: &str = "[last]";

    pub(crate) fn push(&mut self, value: ExprId) {
        self.values.insert(self.values.len().min(self.positional as usize), value);
        self.positional += 1;
    }

    pub(crate) fn push_keyword(&mut self, keyword: Name, value: ExprId) {
        self.keywords.push(keyword);
        self.values.push(value);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_expression_stays_small() {
        assert_eq!(size_of::<super::Expr>(), 24);
    }
}
