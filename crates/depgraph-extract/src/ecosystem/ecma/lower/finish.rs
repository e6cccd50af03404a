//! What can be settled only when the whole file has been seen.

use rustc_hash::{FxHashMap, FxHashSet};

use super::super::component::Markup;
use super::super::lexer::lex;
use super::super::request::Request;
use super::Lowering;
use crate::facts::{
    Builder, DefId, DefKind, ExprId, ExprKind, FileFacts, Flags, ImportId, Name, Role, ScopeId, Spaces, Span,
};

pub(in crate::ecosystem::ecma) fn record<'t>(builder: &mut Builder<'t>, requests: Vec<Request<'t>>) {
    builder.facts.imports.reserve(requests.len());
    for Request { specifier, kind, form, statement } in requests {
        let specifier = builder.intern(specifier);
        builder.import(specifier, kind, form, statement);
    }
}

/// `my-row` as `myRow` and as `MyRow`.
fn spellings(tag: &str) -> [String; 2] {
    let capitalised =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>();
    let (first, rest) = tag.split_once('-').unwrap_or((tag, ""));
    let camel: String = std::iter::once(first.to_owned()).chain(rest.split('-').map(capitalised)).collect();
    let pascal = capitalised(&camel);
    [camel, pascal]
}

impl<'t> Lowering<'t> {
    /// `requests` are those of the whole file, in order.
    pub(in crate::ecosystem::ecma) fn finish(
        mut self,
        requests: Vec<Request<'t>>,
        markup: Option<&Markup<'t>>,
    ) -> FileFacts {
        self.finish_commonjs();
        if let Some(markup) = markup {
            self.markup(markup);
        }
        for expr in &mut self.builder.facts.exprs {
            if let ExprKind::Import(ImportId(at)) = expr.kind {
                let position = requests.binary_search_by_key(&at, |request| request.statement.start);
                expr.kind = position.map_or(ExprKind::Opaque, |position| ExprKind::Import(ImportId(position as u32)));
            }
        }
        record(&mut self.builder, requests);
        let mut facts = self.builder.finish();
        // Other scripts see the names of one that is no module.
        let is_module = !self.exported.is_empty() || !facts.imports.is_empty();
        for definition in facts.definitions.iter_mut().skip(1) {
            if definition.scope == ScopeId::FILE && !self.exported.contains(&definition.key) {
                definition.flags |= Flags::PRIVATE;
                definition.flags.set(Flags::VISIBLE_TO_OWNER, is_module);
            }
        }
        mark_erased(&mut facts, &self.imported);
        facts
    }

    /// A component is its whole file. Its markup uses whichever of the scripts' names it mentions.
    fn markup(&mut self, markup: &Markup<'t>) {
        let (file, default) = (self.silent(ExprKind::Definition(DefId::FILE)), self.builder.intern("default"));
        self.alias_in(self.exports(), default, 0, file);
        let facts = &self.builder.facts;
        let own = facts.definitions.iter().filter(|one| one.scope == ScopeId::FILE && one.kind != DefKind::File);
        let declared: FxHashMap<String, Name> = own.map(|one| (facts.name(one.key).to_owned(), one.key)).collect();

        for &span in &markup.names {
            let (tag, member) = self.text(span).split_once('.').unwrap_or((self.text(span), ""));
            let Some(&key) = spellings(tag).iter().find_map(|spelling| declared.get(spelling)) else { continue };
            let mut path = self.use_name(key, span.start);
            if !member.is_empty() {
                path = self.builder.member(path, Span { start: span.end - member.len() as u32, ..span }, Spaces::VALUE);
            }
            self.builder.set_role(path, Role::Call);
        }
        for &span in &markup.expressions {
            let (tokens, mut path) = (lex(self.source, span, false), ExprId::OPAQUE);
            for at in tokens.positions().filter(|&at| !tokens.is(at, b'.')) {
                let word = tokens.word(at);
                path = if !word.is_empty() && tokens.is(at - 1, b'.') {
                    self.builder.member(path, tokens.span(at), Spaces::VALUE)
                } else {
                    // `$a` is the value of Svelte's store `a`.
                    let key = declared.get(word).or_else(|| declared.get(word.strip_prefix('$')?));
                    let name = key.map_or(ExprId::OPAQUE, |&key| self.use_name(key, tokens.span(at).start));
                    if word.starts_with('$') { ExprId::OPAQUE } else { name }
                };
                if tokens.opens(at + 1, b'(') {
                    self.builder.set_role(path, Role::Call);
                }
            }
        }
        self.stores(&declared);
    }

    /// Makes each `$a` in a script a use of `a`.
    fn stores(&mut self, declared: &FxHashMap<String, Name>) {
        for index in 0..self.builder.facts.exprs.len() {
            let (facts, expr) = (&self.builder.facts, self.builder.facts.exprs[index]);
            if let ExprKind::Name(name, ..) = expr.kind
                && let Some(&store) = facts.name(name).strip_prefix('$').and_then(|store| declared.get(store))
                && !declared.contains_key(facts.name(name))
            {
                self.builder.facts.exprs[index].kind = ExprKind::Opaque;
                self.use_name(store, expr.at);
            }
        }
    }

    fn use_name(&mut self, key: Name, at: u32) -> ExprId {
        self.builder.push(ExprKind::Name(key, ScopeId::FILE, Spaces::VALUE), at)
    }
}

/// Marks the statements of which no name is used as a value. `imported` holds each one's start with its names.
fn mark_erased(facts: &mut FileFacts, imported: &[(u32, Name)]) {
    if imported.is_empty() {
        return;
    }
    let values: FxHashSet<Name> = (facts.exprs.iter())
        .filter(|expr| !matches!(expr.role, Role::Type | Role::Import))
        .filter_map(|expr| match expr.kind {
            ExprKind::Name(name, _, spaces) if spaces.contains(Spaces::VALUE) => Some(name),
            _ => None,
        })
        .collect();
    for names in imported.chunk_by(|one, other| one.0 == other.0) {
        if let Ok(position) = facts.imports.binary_search_by_key(&names[0].0, |import| import.at) {
            facts.imports[position].erased = !names.iter().any(|(_, name)| values.contains(name));
        }
    }
}
