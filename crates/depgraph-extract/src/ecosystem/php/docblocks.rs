//! Types in docblocks, as `PHPStan` and Psalm write them. They say what a receiver is, and give no edge or reference.

use super::lower::Lowering;
use super::standard;
use crate::facts::{DefId, ExprId, ExprKind, Role, Span, TypeParameter};

/// Longer docblocks are not searched once for each parameter, whose members then match by name.
const MAX_LENGTH: u32 = 8 << 10;
/// A type that is nested deeper says nothing, which bounds the recursion.
const MAX_NESTING: usize = 6;

/// What follows each `@tag`: a type, which may have spaces inside it, and the rest. An analyser's own tags come first.
fn entries<'t>(docblock: &'t str, tag: &'static str) -> impl Iterator<Item = (&'t str, &'t str)> {
    let with_prefix = move |prefix: &'static str| {
        docblock.split('@').skip(1).filter_map(move |entry| entry.strip_prefix(prefix)?.strip_prefix(tag))
    };
    let rests = ["phpstan-", "psalm-", ""].into_iter().flat_map(with_prefix);
    rests.filter(|rest| rest.starts_with([' ', '\t'])).map(|rest| {
        let rest = rest.trim_start();
        let mut end = 0;
        for word in outside_brackets(rest, |next| next == ' ' || next.is_ascii_whitespace()) {
            let is_joined = end == 0 || rest[..end - 1].trim_end().ends_with([':', '|', '&']) || word.starts_with('|');
            if !is_joined {
                break;
            }
            end += word.len() + 1;
        }
        let (ty, rest) = rest.split_at(end.saturating_sub(1));
        (ty, rest.trim_start())
    })
}

fn outside_brackets(text: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |next| {
        depth += i32::from("<{(".contains(next)) - i32::from(">})".contains(next));
        depth <= 0 && is_separator(next)
    })
}

fn listed(text: &str) -> Vec<&str> {
    let items = outside_brackets(text, |next| next == ',')
        .map(|item| item.trim_matches(|next: char| next == '*' || next.is_whitespace()));
    items.filter(|item| !item.is_empty()).collect()
}

pub(super) fn tagged<'t>(docblock: &'t str, tag: &'static str) -> impl Iterator<Item = &'t str> {
    entries(docblock, tag).map(|(word, _)| word)
}

fn names_variable(rest: &str, name: &str) -> bool {
    let after = rest.trim_start_matches(['&', '.']).strip_prefix('$').and_then(|rest| rest.strip_prefix(name));
    after.is_some_and(|after| !after.starts_with(|next: char| next.is_alphanumeric() || next == '_'))
}

pub(super) fn of_parameter<'t>(docblock: &'t str, name: &str) -> Option<&'t str> {
    entries(docblock, "param").find(|(_, rest)| names_variable(rest, name)).map(|(ty, _)| ty)
}

/// The type in `@var Type $name`.
pub(super) fn of_variable<'t>(docblock: &'t str, name: &str) -> Option<&'t str> {
    entries(docblock, "var").find(|(_, rest)| names_variable(rest, name)).map(|(ty, _)| ty)
}

impl<'t> Lowering<'t> {
    pub(super) fn comment(&mut self, span: Span) {
        if span.end - span.start <= MAX_LENGTH && self.builder.text(span).starts_with("/**") {
            self.docblock = span;
        }
    }

    /// Forgets the last docblock unless it stands right before `start`.
    pub(super) fn keep_adjacent_docblock(&mut self, start: u32) {
        let between = self.builder.text(Span { start: self.docblock.end, end: start });
        if self.docblock.end > start || !between.trim_start().is_empty() {
            self.docblock = Span::default();
        }
    }

    /// Declares each `@template T of Bound` as a type parameter of `owner`, for the docblocks inside it.
    pub(super) fn declare_templates(&mut self, owner: DefId, docblock: &'t str) {
        let mut templates: Vec<_> = ["template", "template-covariant", "template-contravariant"]
            .into_iter()
            .flat_map(|tag| entries(docblock, tag))
            .collect();
        templates.sort_by_key(|(name, _)| name.as_ptr());
        let (span, mut generics) = (self.builder.facts.definition(owner).span, Vec::new());
        self.templates.retain(|(_, within, _)| within.contains(span.start));
        for (name, rest) in templates {
            if self.templates.iter().any(|&(known, within, _)| (known, within) == (name, span)) {
                continue;
            }
            let bound = rest
                .strip_prefix("of ")
                .or(rest.strip_prefix("as "))
                .and_then(|rest| outside_brackets(rest, char::is_whitespace).next());
            let bound = bound.and_then(|bound| self.documented_type(bound));
            let parameter = self.builder.add_type_parameter(TypeParameter { bound, default: None });
            self.templates.push((name, span, parameter));
            generics.push(parameter);
        }
        self.builder.set_generics(owner, &generics);
    }

    /// `@extends Base<Item>` and the like, which give a supertype its arguments.
    pub(super) fn add_documented_bases(&mut self, class: DefId, docblock: &'t str, tags: &[&'static str]) {
        for written in tags.iter().flat_map(|tag| tagged(docblock, tag)).filter(|written| written.ends_with('>')) {
            let base = self.documented_type(written);
            self.builder.facts.bases.extend(base.map(|base| (class, base)));
        }
    }

    pub(super) fn documented_type(&mut self, written: &'t str) -> Option<ExprId> {
        let first = self.builder.facts.exprs.len();
        let ty = self.union(written, MAX_NESTING);
        self.builder.facts.exprs[first..].iter_mut().for_each(|expr| expr.role = Role::Silent);
        (ty != ExprId::OPAQUE).then_some(ty)
    }

    /// Whether a type says more than one in the code can.
    pub(super) fn is_generic(&self, written: &str) -> bool {
        written.ends_with('>') || matches!(written, "static" | "$this") || self.template(written).is_some()
    }

    fn template(&self, name: &str) -> Option<ExprId> {
        self.templates.iter().rfind(|(known, ..)| *known == name).map(|&(.., parameter)| parameter)
    }

    fn union(&mut self, written: &'t str, nesting: usize) -> ExprId {
        let Some(nesting) = nesting.checked_sub(1) else { return ExprId::OPAQUE };
        let parts = outside_brackets(written, |next| matches!(next, '|' | '&'));
        let parts: Vec<ExprId> = parts.map(|part| self.single(part.trim().trim_start_matches('?'), nesting)).collect();
        self.builder.any_of(parts)
    }

    fn single(&mut self, written: &'t str, nesting: usize) -> ExprId {
        let Some(open) = written.find(['<', '{', '(']) else { return self.simple(written, nesting) };
        let (name, rest) = written.split_at(open);
        if let Some((parameters, result)) =
            rest.strip_prefix('(').and_then(|rest| rest.rsplit_once("):")).filter(|_| !name.is_empty())
        {
            let types =
                listed(parameters).into_iter().map(|one| one.split(" $").next().unwrap_or(one).trim_end_matches('='));
            let (types, result): (Vec<_>, _) =
                (types.map(|ty| self.union(ty, nesting)).collect(), self.union(result, nesting));
            return self.builder.function_type(&types, result);
        }
        let Some(inside) = rest[1..].strip_suffix(['>', '}', ')']) else { return self.simple(written, nesting) };
        let mut arguments = listed(inside);
        if rest.starts_with('{') {
            arguments =
                arguments.into_iter().filter_map(|entry| outside_brackets(entry, |next| next == ':').last()).collect();
        }
        let arguments: Vec<ExprId> = arguments.into_iter().map(|argument| self.union(argument, nesting)).collect();
        let element = match (name.trim_start_matches('\\').trim_start_matches("non-empty-"), &arguments[..]) {
            // A conditional type has spaces.
            ("", &[inner]) if !inside.contains(" ? ") => return inner,
            ("class-string", &[class]) => return self.builder.type_of(class),
            ("array" | "list", all) if rest.starts_with('{') => self.builder.any_of(all.iter().copied()),
            (
                "array" | "list" | "iterable" | "Traversable" | "Iterator" | "IteratorAggregate" | "ArrayIterator"
                | "Generator",
                &[element] | &[_, element, ..],
            ) => element,
            _ if rest.starts_with('<') => {
                let generic = self.simple(name, nesting);
                return self.builder.applied(generic, &arguments);
            }
            _ => return ExprId::OPAQUE,
        };
        self.builder.standard_type("[array]", &[element])
    }

    fn simple(&mut self, name: &'t str, nesting: usize) -> ExprId {
        if let Some(element) = name.strip_suffix("[]") {
            let element = self.union(element, nesting);
            return self.builder.standard_type("[array]", &[element]);
        }
        let is_name = name == "$this" || name.chars().all(|next| next.is_alphanumeric() || matches!(next, '_' | '\\'));
        if let Some(known) = self.template(name).or((!is_name || name.is_empty()).then_some(ExprId::OPAQUE)) {
            return known;
        }
        let class = self.class(name, 0);
        let is_own_namespace =
            !name.contains('\\') && matches!(self.builder.facts.expr(class).kind, ExprKind::Member(..));
        if !is_own_namespace || standard::is_class(name) {
            return class;
        }
        // If the tree lacks it, it is no library's but an alias or a parameter that is declared elsewhere.
        let class = self.builder.derived(ExprKind::Stored(class));
        self.builder.derived(ExprKind::Otherwise(ExprId::OPAQUE, class))
    }
}
