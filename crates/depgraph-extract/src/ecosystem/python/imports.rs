//! Import statements as facts. The skim and the full parse both end here.

use std::borrow::Cow;

use super::lexer::{Cursor, line_end};
use crate::facts::{Builder, Import, ImportId, ImportKind, Span};

/// The form of every import that is not computed. `detail` holds the `b` of `from a import b`.
pub(super) const LITERAL: u8 = 0;

/// One name of an import statement.
#[derive(Clone, Copy)]
pub(super) struct Item {
    /// `None` for `*`.
    pub name: Option<Span>,
    pub alias: Option<Span>,
}

/// What surrounds a statement.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub in_function: bool,
    pub type_only: bool,
    /// Whether it runs only when the file is started as a program.
    pub main_only: bool,
}

/// A condition that keeps its clause, or the clauses after it, from running when the file is imported.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Guard {
    TypeChecking,
    Main,
}

impl Context {
    pub(super) fn kind(self) -> ImportKind {
        match self {
            Self { type_only: true, .. } => ImportKind::Type,
            Self { in_function: true, .. } | Self { main_only: true, .. } => ImportKind::Lazy,
            _ => ImportKind::Load,
        }
    }

    /// Takes the context in which a clause's condition is tested. Gives that of its body, and that of the later clauses.
    pub(super) fn branches(self, condition: Cursor<'_>) -> (Self, Self) {
        let under = |guard| Self {
            type_only: self.type_only || guard == Guard::TypeChecking,
            main_only: self.main_only || guard == Guard::Main,
            ..self
        };
        match (type_checking(condition), is_main(condition)) {
            (Some(true), _) => (under(Guard::TypeChecking), self),
            (Some(false), _) => (self, under(Guard::TypeChecking)),
            (_, Some(true)) => (under(Guard::Main), self),
            (_, Some(false)) => (self, under(Guard::Main)),
            _ => (self, self),
        }
    }
}

/// `Some(true)` for the condition `__name__ == "__main__"`, either way round, and `Some(false)` for `!=`.
fn is_main(mut condition: Cursor<'_>) -> Option<bool> {
    let bracketed = condition.eat(b'(');
    let starts_with_name = condition.keyword("__name__");
    if !starts_with_name && condition.plain_string()? != "__main__" {
        return None;
    }
    let is_equal = condition.eat(b'=');
    let compares = (is_equal || condition.eat(b'!')) && condition.eat(b'=');
    let has_other_side = compares
        && if starts_with_name { condition.plain_string()? == "__main__" } else { condition.keyword("__name__") };
    let is_whole = has_other_side && (!bracketed || condition.eat(b')')) && condition.eat(b':');
    is_whole.then_some(is_equal)
}

/// `Some(true)` for the condition `TYPE_CHECKING`, and `Some(false)` for its negation.
fn type_checking(mut condition: Cursor<'_>) -> Option<bool> {
    let negated = condition.keyword("not");
    let bracketed = condition.eat(b'(');
    let name = condition.dotted_name()?.of(condition.text);
    let is_whole = (!bracketed || condition.eat(b')')) && condition.eat(b':');
    (is_whole && name.rsplit('.').next() == Some("TYPE_CHECKING")).then_some(!negated)
}

fn without_space(name: &str) -> Cow<'_, str> {
    let is_space = |c: char| c.is_ascii_whitespace() || c == '\\';
    if name.contains(is_space) { name.replace(is_space, "").into() } else { name.into() }
}

/// Records one item of `import item` or `from module import item`.
pub(super) fn record(
    out: &mut Builder<'_>,
    module: Option<Span>,
    item: Item,
    kind: ImportKind,
    statement: Span,
) -> ImportId {
    let specifier = out.intern(without_space(out.text(module.or(item.name).unwrap_or_default())));
    let id = out.import(specifier, kind, LITERAL, statement);
    let detail = module.and(item.name).map(|name| out.word(name));
    out.import_mut(id).detail = detail;
    id
}

/// Records the call of `import_module` or `__import__` whose name is at `callee`, if it is a call.
pub(super) fn record_dynamic<'t>(
    out: &mut Builder<'t>,
    text: &'t str,
    callee: Span,
    context: Context,
) -> Option<ImportId> {
    const MAX_QUOTE: usize = 120;
    let mut cursor = Cursor::new(text, callee.end as usize);
    if !matches!(callee.of(text), "import_module" | "__import__") || !cursor.eat(b'(') {
        return None;
    }
    cursor.in_brackets = true;
    let module = literal_module(&mut cursor);
    let start = callee.start as usize;
    let end = line_end(&text.as_bytes()[..text.floor_char_boundary(cursor.at + MAX_QUOTE)], cursor.at);
    let form = if module.is_some() { LITERAL } else { Import::COMPUTED };
    let specifier = out.intern(module.unwrap_or(callee.of(text).into()));
    Some(out.import(specifier, Context { in_function: true, ..context }.kind(), form, Span::new(start, end)))
}

fn literal_module<'t>(arguments: &mut Cursor<'t>) -> Option<Cow<'t, str>> {
    let name = arguments.plain_string().filter(|name| !name.is_empty() && !name.contains(['"', '\'', '\\']))?;
    let has_more = arguments.eat(b',');
    if !has_more && !arguments.eat(b')') {
        return None;
    }
    let tail = name.trim_start_matches('.');
    if tail == name {
        return Some(name.into());
    }
    if arguments.keyword("package") {
        arguments.eat(b'=');
    }
    if arguments.keyword("__package__") || arguments.keyword("__name__") {
        return Some(name.into());
    }
    let package = arguments.plain_string()?.rsplitn(name.len() - tail.len(), '.').last()?;
    Some(if tail.is_empty() { package.into() } else { format!("{package}.{tail}").into() })
}
