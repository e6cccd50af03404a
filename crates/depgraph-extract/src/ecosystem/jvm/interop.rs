//! The lowering that Java and Kotlin share, and the names by which each reaches the other's members.

use crate::ecosystem::managed::{Code, MAX_NAMESPACE_PARTS};
use crate::facts::{DefId, DefKind, ExprId, ExprKind, Flags, Limit, Role, ScopeId, ScopeKind, Spaces, Span};

/// The space in which Kotlin finds a Java getter under the name of a property.
pub(super) const PROPERTY: Spaces = Spaces::from_bits_retain(1 << 7);

/// The space in which Java finds a property under the name of an accessor.
pub(super) const ACCESSOR: Spaces = Spaces::from_bits_retain(1 << 6);

/// What a method call may lead to.
pub(super) const METHOD: Spaces = Spaces::FUNCTION.union(ACCESSOR);

/// The note that holds the name of a Kotlin file's class, where `@file:JvmName` gives one.
pub(super) const FACADE_NOTE: &str = "facade";

/// The note of each package that a file imports with a wildcard.
pub(super) const WILDCARD_NOTE: &str = "wildcard";

/// The note of a Kotlin file with a top-level `actual` declaration.
pub(super) const ACTUAL_NOTE: &str = "actual";

/// The parts of the dotted name at `span`.
fn segments(source: &str, span: Span) -> impl Iterator<Item = Span> {
    let mut start = span.start as usize;
    span.of(source).split('.').map(move |part| {
        let padding = |c: char| c.is_whitespace() || c == '`';
        let from = start + part.len() - part.trim_start_matches(padding).len();
        start += part.len() + 1;
        Span::new(from, from + part.trim_matches(padding).len())
    })
}

pub(super) fn set_package(code: &mut Code<'_>, name: Span) {
    let mut parts: Vec<&str> = segments(code.source, name).map(|part| code.text(part)).collect();
    if parts.len() > MAX_NAMESPACE_PARTS {
        parts.truncate(MAX_NAMESPACE_PARTS);
        code.reached(Limit::PathParts);
    }
    let package = code.intern(parts.join("."));
    code.scope_mut(ScopeId::FILE).namespace = Some(package);
}

/// The type whose name, dotted or not, is at `span`.
pub(super) fn dotted_type(code: &mut Code<'_>, span: Span) -> Option<ExprId> {
    segments(code.source, span).fold(None, |of, part| match of {
        Some(of) => Some(code.member(of, part, Spaces::TYPE)),
        None => Some(code.name(part, Spaces::TYPE)),
    })
}

/// What an import binds.
#[derive(Clone, Copy)]
pub(super) enum Binding {
    LastName,
    As(Span),
    Everything,
}

/// Imports the things in `spaces` that the dotted name at `name` stands for.
pub(super) fn import(code: &mut Code<'_>, statement: Span, name: Span, binding: Binding, spaces: Spaces) {
    code.statement(statement);
    let (mut path, mut last) = (code.root(), name);
    for part in segments(code.source, name) {
        let is_imported = part.end + 1 >= name.end && !matches!(binding, Binding::Everything);
        path = code.member(path, part, if is_imported { spaces } else { Spaces::TYPE });
        last = part;
    }
    code.set_role(path, Role::Import);
    // An error can leave the statement inside something else.
    code.reopen(ScopeId::FILE);
    let bound = match binding {
        Binding::LastName => Some(last),
        Binding::As(alias) => segments(code.source, alias).next(),
        Binding::Everything => None,
    };
    if let Some(bound) = bound {
        let key = code.word(bound);
        code.alias(key, bound.start, path).spaces = spaces;
    } else {
        code.builder.note(WILDCARD_NOTE, name.of(code.source));
        let glob = code.glob(path);
        (glob.spaces, glob.private) = (spaces, true);
    }
    code.close();
}

/// What an annotation of this name says of the declaration that it is on.
pub(super) fn annotation_flags(name: &str) -> Flags {
    match name.rsplit('.').next().unwrap_or(name) {
        "Override"
        | "Deprecated"
        | "SuppressWarnings"
        | "Suppress"
        | "SafeVarargs"
        | "FunctionalInterface"
        | "Nullable"
        | "NonNull"
        | "Nonnull"
        | "NotNull"
        | "CheckReturnValue"
        | "CanIgnoreReturnValue"
        | "VisibleForTesting"
        | "Throws"
        | "OptIn"
        | "JvmField"
        | "JvmOverloads"
        | "JvmName" => Flags::empty(),
        "JvmStatic" => Flags::STATIC,
        "Test" | "ParameterizedTest" | "RepeatedTest" | "TestFactory" | "TestTemplate" | "Theory" => {
            Flags::TEST | Flags::DECORATED
        }
        "Before" | "After" | "BeforeClass" | "AfterClass" | "BeforeEach" | "AfterEach" | "BeforeAll" | "AfterAll"
        | "BeforeTest" | "AfterTest" | "BeforeMethod" | "AfterMethod" | "Rule" | "ClassRule" | "RegisterExtension"
        | "Parameters" | "DataProvider" | "PostConstruct" | "PreDestroy" | "Inject" | "Autowired" | "Bean"
        | "Provides" => Flags::IMPLICIT | Flags::DECORATED,
        _ => Flags::DECORATED,
    }
}

/// Marks the innermost declaration if the platform calls methods of this name by itself.
pub(super) fn mark_special_method(code: &mut Code<'_>, name: &str) {
    match name {
        "main" => code.facts.flags |= Flags::ENTRY,
        "toString" | "equals" | "hashCode" | "compareTo" | "clone" | "finalize" | "close" | "iterator" | "setUp"
        | "tearDown" | "readObject" | "writeObject" | "readResolve" | "writeReplace" => {}
        _ => return,
    }
    code.flag(Flags::IMPLICIT, true);
}

/// The value of `call`, a call of `method` on `receiver`, where every object or every enum has such a method.
pub(super) fn result_of(code: &mut Code<'_>, call: ExprId, receiver: ExprId, method: &str) -> ExprId {
    let is_named = matches!(code.facts.expr(receiver).kind, ExprKind::Name(_, _, spaces) | ExprKind::Member(_, _, spaces) if spaces.contains(Spaces::TYPE));
    let of_enum = match method {
        "getClass" => return code.standard_value("Class", &[receiver]),
        "values" if is_named => code.array_of(Some(receiver)),
        "valueOf" if is_named => receiver,
        _ => return call,
    };
    let of_enum = code.instance_of(of_enum);
    code.first_of(call, of_enum)
}

/// Begins a class with no name. `end_anonymous` gives the use of it that ties it to the code around it.
pub(super) fn begin_anonymous(code: &mut Code<'_>, body: Span) {
    // The body of an enum's constant, or what a field is set to, is named after it.
    let field = code.current_id().filter(|&id| code.facts.definition(id).kind == DefKind::Field);
    let (outside, scope) = (code.scope(), code.open(ScopeKind::Block, None));
    if scope != outside {
        code.scope_mut(scope).owner = field;
    }
    code.begin(DefKind::Class, Spaces::TYPE, Flags::PRIVATE, body);
    let name = code.intern(ANONYMOUS);
    code.set_name(name, body.start);
}

/// `at` lies just outside the class.
pub(super) fn end_anonymous(code: &mut Code<'_>, at: u32) -> ExprId {
    code.end(false);
    let name = ExprKind::Name(code.intern(ANONYMOUS), code.scope(), Spaces::TYPE);
    let class = code.push_as(name, at, Role::Call);
    code.close();
    code.push(ExprKind::Instance(class), at)
}

const ANONYMOUS: &str = "<anonymous>";

/// Whether the innermost declaration is a member of a class with no name, which only a library may call.
pub(super) fn is_in_anonymous(code: &Code<'_>) -> bool {
    code.outer().is_some_and(|class| code.facts.name(class.name) == ANONYMOUS)
}

fn add_alias(code: &mut Code<'_>, of: DefId, key: String, spaces: Spaces) {
    let original = code.definition(of);
    original.spaces |= spaces;
    let (scope, at, flags) = (original.scope, original.at, original.flags & Flags::UNSHARED);
    let (key, target) = (code.intern(key), code.push_as(ExprKind::Definition(of), at, Role::Silent));
    let alias = code.alias(key, at, target);
    (alias.scope, alias.spaces, alias.flags) = (scope, spaces, flags);
}

/// `prefix`, then `name` with a capital.
pub(super) fn accessor_name(prefix: &str, name: &str) -> String {
    let mut rest = name.chars();
    prefix.chars().chain(rest.next().map(|first| first.to_ascii_uppercase())).chain(rest).collect()
}

/// Lets Java call the accessors that a compiler generates for `property`.
pub(super) fn add_accessors(code: &mut Code<'_>, property: DefId, prefixes: &[&str]) {
    for prefix in prefixes {
        let name = code.facts.name(code.facts.definition(property).name);
        let key = match name.strip_prefix("is").filter(|rest| rest.starts_with(char::is_uppercase)) {
            Some(rest) if *prefix == "set" => accessor_name(prefix, rest),
            Some(_) => name.to_owned(),
            None => accessor_name(prefix, name),
        };
        add_alias(code, property, key, ACCESSOR);
    }
}

/// Lets Kotlin read the Java `method` as a property, if it is named like a getter.
pub(super) fn add_property(code: &mut Code<'_>, method: DefId) {
    let name = code.facts.name(code.facts.definition(method).name);
    let after = |prefix| name.strip_prefix(prefix).filter(|rest: &&str| rest.starts_with(char::is_uppercase));
    let key = if let Some(rest) = after("get") {
        // `getURLPath` is `urlPath`.
        let capitals = rest.bytes().take_while(u8::is_ascii_uppercase).count();
        let lowered = if capitals > 1 && capitals < rest.len() { capitals - 1 } else { capitals };
        rest[..lowered].to_ascii_lowercase() + &rest[lowered..]
    } else if after("is").is_some() {
        name.to_owned()
    } else {
        return;
    };
    add_alias(code, method, key, PROPERTY);
}
