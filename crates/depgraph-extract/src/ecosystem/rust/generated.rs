//! The functions and methods that a `macro_rules!` of the same file makes of the names in a call.
//!
//! Each is defined at its name, with an empty span. The call still owns all its text, since a name there may mean more
//! than the function, and the linker leads from the function to the call and to the macro.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lower::Lowering;
use super::macro_rules::Expander;
use super::macros::{MAX_EXPANSIONS, is_name};
use super::tokens::{self, Token, text_at};
use crate::facts::{DefId, DefKind, ExprKind, Flags, Generated, ScopeKind, Spaces, Span};
use crate::text::LineCounter;

/// The work that a file's calls may take: this much, and `STEPS_PER_BYTE` for its size.
const STEPS: usize = 1 << 16;
const STEPS_PER_BYTE: usize = 16;

const INERT_ATTRIBUTES: &[&str] =
    &["allow", "cfg", "cold", "deprecated", "derive", "doc", "expect", "inline", "must_use", "repr", "track_caller"];

/// The macros that a file has defined so far.
pub(super) struct Generators<'t> {
    rules: FxHashMap<&'t str, (DefId, Rc<[Token<'t>]>)>,
    expander: Expander,
    lines: LineCounter<'t>,
}

/// The head of a function in an expansion.
struct Function {
    name: Span,
    /// The type of the `impl` around it, if the expansion has one.
    owner: Option<Span>,
    public: bool,
    takes_self: bool,
    returns_self: bool,
}

impl<'t> Generators<'t> {
    pub(super) fn new(source: &'t str) -> Self {
        let expander = Expander::new(STEPS + STEPS_PER_BYTE * source.len());
        Self { rules: FxHashMap::default(), expander, lines: LineCounter::new(source) }
    }

    pub(super) fn add(&mut self, name: &'t str, id: DefId, rules: &[Token<'t>]) {
        if rules.iter().any(|token| matches!(token.text, "fn" | "!")) {
            self.rules.insert(name, (id, rules.into()));
        } else {
            self.rules.remove(name);
        }
    }

    fn expand(&mut self, name: &str, arguments: &[Token<'t>]) -> Option<Vec<Token<'t>>> {
        let rules = Rc::clone(&self.rules.get(name)?.1);
        self.expander.expand(&rules, arguments)
    }

    /// The functions among `items`, in their inherent `impl` blocks, and in the calls that they make in turn.
    ///
    /// `None` if an item may register code or be a test. Such a call must stay unused, which is the sign of that.
    fn functions(&mut self, items: &[Token<'t>], owner: Option<Span>, depth: usize) -> Option<Vec<Function>> {
        let (mut start, mut found) = (0, Vec::new());
        let is_end = |&at: &usize| matches!(items[at].text, ";" | "{") || at + items[at].width == items.len();
        for end in tokens::outermost(items).filter(is_end) {
            let next = end + items[end].width;
            let item = without_attributes(&items[std::mem::replace(&mut start, next)..next])?;
            let has = |words: &[&str]| tokens::outermost(item).any(|at| words.contains(&item[at].text));
            if text_at(item, 1) == "!" && depth < MAX_EXPANSIONS {
                let inner = self.expand(item[0].text, tokens::inside(item, 2))?;
                found.extend(self.functions(&inner, owner, depth + 1)?);
            } else if text_at(item, 0) == "impl" {
                if let Some(ty) = inherent_type(item).filter(|_| owner.is_none()) {
                    found.extend(self.functions(tokens::inside(items, end), Some(ty), depth)?);
                }
            } else if let Some(function) = function(item, owner) {
                found.extend((items[end].text == "{").then_some(function));
            } else if has(&["!", "static", "mod"]) || (owner.is_none() && has(&["const"])) {
                return None;
            }
        }
        Some(found)
    }
}

impl<'t> Lowering<'t> {
    /// Follows the reading of the call of `path`, whose own definitions start at position `first`.
    pub(super) fn define_generated(&mut self, path: Span, group: &[Token<'t>], first: usize) -> Option<()> {
        let (name, scope) = (self.out.text(path), self.out.facts.scope(self.out.scope()));
        let in_type = scope.kind == ScopeKind::ClosedType;
        let in_trait = in_type && (scope.implements.is_some() || scope.owner.is_some());
        if !(in_type || self.out.scope() == self.module()) || self.is_test(path.start) {
            return None;
        }
        let called = self.generators.rules.get(name)?.0;
        let items = self.generators.expand(name, tokens::inside(group, 0))?;
        let functions = self.generators.functions(&items, None, 1)?;

        let arguments = Span { start: group.first()?.span.start, end: group.last()?.span.end };
        let read = &self.out.facts.definitions[first..];
        let call = read.iter().position(|one| one.span == arguments).map(|at| DefId((first + at) as u32));
        let defined: FxHashSet<u32> = read.iter().filter(|one| one.kind != DefKind::Alias).map(|one| one.at).collect();
        let (at, line) = (path.start, self.generators.lines.line_at(path.start));
        for function in functions {
            if arguments.contains(function.name.start) && !defined.contains(&self.plain(function.name).start) {
                let definition = self.define_function(&function, in_type, in_trait);
                let sources = call.into_iter().chain([called]);
                self.out.facts.generated.extend(sources.map(|source| Generated { definition, source, at, line }));
            }
        }
        Some(())
    }

    fn define_function(&mut self, function: &Function, in_type: bool, in_trait: bool) -> DefId {
        if let Some(owner) = function.owner {
            let ty = ExprKind::Name(self.out.word(self.plain(owner)), self.out.scope(), Spaces::TYPE);
            let (ty, around) = (self.out.derived(ty), self.out.scope());
            let scope = self.out.open(ScopeKind::ClosedType, None);
            // Beyond the limit on depth there are no new scopes.
            if scope != around {
                self.out.scope_mut(scope).extends = Some(ty);
            }
        }
        let is_method = in_type || function.owner.is_some();
        let kind = if is_method { DefKind::Method } else { DefKind::Function };
        let place = Span { end: function.name.start, ..function.name };
        let id = self.define(kind, function.name, place, function.public || in_trait);
        self.out.definition(id).flags.set(Flags::STATIC, is_method && !function.takes_self);
        self.out.definition(id).ty = function.returns_self.then(|| self.own_type());
        if function.owner.is_some() {
            self.out.close();
        }
        id
    }
}

/// `None` if one of them makes it test code, or may hand it to something else.
fn without_attributes<'a, 't>(mut item: &'a [Token<'t>]) -> Option<&'a [Token<'t>]> {
    while text_at(item, 0) == "#" {
        let (attribute, rest) = item.split_at_checked(1 + item.get(1)?.width)?;
        if !INERT_ATTRIBUTES.contains(&text_at(attribute, 2)) || attribute.iter().any(|token| token.text == "test") {
            return None;
        }
        item = rest;
    }
    Some(item)
}

/// What follows the `<..>` that may start `tokens`.
fn after_generics<'a, 't>(tokens: &'a [Token<'t>]) -> &'a [Token<'t>] {
    if text_at(tokens, 0) != "<" {
        return tokens;
    }
    let mut depth = 0;
    let last = tokens::outermost(tokens).find(|&at| {
        depth += i32::from(tokens[at].text == "<") - i32::from(tokens[at].text == ">");
        depth == 0
    });
    last.map_or(&[], |last| &tokens[last + 1..])
}

/// The `B` of `impl<A> B<A> {..}`.
fn inherent_type(item: &[Token<'_>]) -> Option<Span> {
    let (name, rest) = after_generics(&item[1..]).split_first()?;
    (is_name(name) && matches!(text_at(after_generics(rest), 0), "{" | "where")).then_some(name.span)
}

fn function(item: &[Token<'_>], owner: Option<Span>) -> Option<Function> {
    let keyword = tokens::outermost(item).find(|&at| item[at].text == "fn")?;
    let name = item.get(keyword + 1).filter(|name| is_name(name))?;
    let rest = after_generics(&item[keyword + 2..]);
    let parameters = rest.first().filter(|open| open.text == "(")?;
    let receiver = tokens::split_at_commas(tokens::inside(rest, 0)).next()?;
    let result = rest[parameters.width..].iter().take_while(|token| !matches!(token.text, "{" | "where"));
    let result = result.map(|token| token.text).filter(|text| !matches!(*text, "&" | "mut"));
    let has_modifier = |word| item[..keyword].iter().any(|token| token.text == word);
    Some(Function {
        name: name.span,
        owner,
        public: has_modifier("pub"),
        takes_self: receiver.iter().take_while(|token| token.text != ":").any(|token| token.text == "self"),
        returns_self: result.eq(["->", "Self"]) && !has_modifier("async"),
    })
}
