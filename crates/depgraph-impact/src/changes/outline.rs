//! One version of a file, as the tokens that each of its definitions owns.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use depgraph_core::uses::symbols_of;
use depgraph_core::{File, FileId, Graph, Symbol, SymbolId, SymbolKind, Token, Tokens};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Revision;
use crate::mentions::is_word_character;

pub(super) type Tokenise<'a> = &'a (dyn Fn(&str, &str) -> Tokens + Sync);

/// A definition without the definitions inside it.
pub(super) struct Definition {
    pub(super) id: SymbolId,
    pub(super) name: String,
    pub(super) signature: Vec<u64>,
    pub(super) body: Vec<u64>,
    pub(super) docstrings: Vec<u64>,
    /// A hash of how its tokens are parsed.
    pub(super) syntax: u64,
    /// A hash of its own text, comments and layout included.
    pub(super) text: u64,
    /// The definitions and imports directly inside it, by where they start.
    parts: Vec<(u32, Part)>,
    /// Where each token of its own code is.
    pub(super) code: Vec<Range<u32>>,
    /// The text in which it may use a name.
    spans: Vec<Range<u32>>,
    /// The depth of its first token, from which the others are measured.
    depth: Option<u32>,
}

/// Something whose place among its neighbours can matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// By its position in [`Outline::definitions`].
    Definition(usize),
    /// By its fingerprint.
    Import(u64),
}

pub(super) struct Outline<'a> {
    pub(super) revision: Revision<'a>,
    pub(super) id: FileId,
    pub(super) text: String,
    /// The file itself comes first.
    pub(super) definitions: Vec<Definition>,
    /// Those outside any function or type.
    pub(super) imports: Vec<Token>,
    pub(super) directives: Vec<u64>,
    /// With the offset of each line or docstring.
    pub(super) doctests: Vec<(u32, u64)>,
    pub(super) is_parsed: bool,
}

impl Definition {
    fn new(id: SymbolId, name: String) -> Self {
        let (signature, body, docstrings) = Default::default();
        let (parts, code, spans) = Default::default();
        Self { id, name, signature, body, docstrings, syntax: 0, text: 0, parts, code, spans, depth: None }
    }

    /// What lies directly inside it, in order, each with the number of its own tokens that come before.
    pub(super) fn layout(&self) -> impl Iterator<Item = (Part, usize)> {
        self.parts.iter().map(|&(start, part)| (part, self.code.partition_point(|token| token.start < start)))
    }

    fn add_code(&mut self, token: &Token, in_signature: bool) {
        if in_signature { &mut self.signature } else { &mut self.body }.push(token.fingerprint);
        self.code.push(token.span.clone());
        self.spans.push(token.span.clone());
        if token.role == Token::CODE {
            let depth = token.depth.wrapping_sub(*self.depth.get_or_insert(token.depth));
            self.syntax = xxh3_64_with_seed(&depth.to_le_bytes(), self.syntax ^ token.syntax);
        }
    }

    fn add_prefix(&mut self, token: &Token) {
        self.body.extend((token.role == Token::ANNOTATION).then_some(token.fingerprint));
        self.spans.push(token.span.clone());
    }
}

impl<'a> Outline<'a> {
    pub(super) fn new(revision: Revision<'a>, id: FileId, tokens: Tokenise) -> Self {
        let (symbols, path) = (symbols_of(revision.graph), &revision.graph.file(id).path);
        let text = (revision.read)(path);
        let mut outline = Self {
            revision,
            id,
            is_parsed: text.is_some(),
            text: text.unwrap_or_default(),
            definitions: symbols.in_file(id).map(|id| Definition::new(id, symbols.qualified_name(id))).collect(),
            imports: Vec::new(),
            directives: Vec::new(),
            doctests: Vec::new(),
        };
        if !outline.definitions.is_empty() {
            outline.share_out(&tokens(path, &outline.text));
        }
        outline
    }

    pub(super) fn graph(&self) -> &'a Graph {
        self.revision.graph
    }

    pub(super) fn file(&self) -> &'a File {
        self.graph().file(self.id)
    }

    pub(super) fn symbol(&self, definition: &Definition) -> &'a Symbol {
        symbols_of(self.graph()).get(definition.id)
    }

    /// The text of each token that a definition owns.
    pub(super) fn token_texts(&self, definition: &Definition) -> impl Iterator<Item = &str> {
        definition.spans.iter().map(|span| self.slice(span))
    }

    /// Every word of a definition, those in its strings included.
    pub(super) fn words(&self, definition: &Definition) -> impl Iterator<Item = &str> {
        self.token_texts(definition).flat_map(words)
    }

    pub(super) fn line_at(&self, offset: u32) -> u32 {
        self.slice(&(0..offset)).matches('\n').count() as u32 + 1
    }

    pub(super) fn slice(&self, span: &Range<u32>) -> &str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    fn share_out(&mut self, tokens: &[Token]) {
        let segments = self.segments();
        let mut tokens = tokens.iter().peekable();
        // Annotations and headers, each with its owner unless a definition follows.
        let mut prefixes: Vec<(&Token, usize)> = Vec::new();
        let (mut start, mut previous_owner) = (0, 0);
        for (end, owners) in segments {
            self.add_text(&(start..end), &owners);
            while let Some(token) = tokens.next_if(|token| token.span.start < end) {
                match token.role {
                    Token::UNPARSED => self.is_parsed = false,
                    Token::DOCTEST => self.doctests.push((token.span.start, token.fingerprint)),
                    Token::ANNOTATION | Token::HEADER => prefixes.push((token, owners[0])),
                    _ => {
                        let starts_definition = owners[0] > 0 && self.definitions[owners[0]].code.is_empty();
                        for (prefix, around) in prefixes.drain(..) {
                            self.definitions[if starts_definition { owners[0] } else { around }].add_prefix(prefix);
                        }
                        self.directives.extend((token.role == Token::DIRECTIVE).then_some(token.fingerprint));
                        for &owner in &owners {
                            self.add_token(token, owner, previous_owner != owners[0]);
                        }
                        previous_owner = owners[0];
                    }
                }
            }
            start = end;
        }
        for (prefix, around) in prefixes {
            self.definitions[around].add_prefix(prefix);
        }
        for definition in &mut self.definitions {
            definition.parts.sort_by_key(|&(start, _)| start);
        }
    }

    fn add_text(&mut self, span: &Range<u32>, owners: &[usize]) {
        let text = self.text.get(span.start as usize..span.end as usize).unwrap_or_default().trim();
        for &owner in owners.iter().filter(|_| !text.is_empty()) {
            self.definitions[owner].text = xxh3_64_with_seed(text.as_bytes(), self.definitions[owner].text);
        }
    }

    fn add_token(&mut self, token: &Token, owner: usize, follows_definition: bool) {
        let symbol = self.symbol(&self.definitions[owner]);
        let is_top_level = matches!(symbol.kind, SymbolKind::File | SymbolKind::Module);
        let is_separator = matches!(self.slice(&token.span), "," | ";");
        let definition = &mut self.definitions[owner];
        match token.role {
            Token::IMPORT | Token::NAMESPACE_IMPORT if is_top_level => {
                definition.parts.push((token.span.start, Part::Import(token.fingerprint)));
                self.imports.push(token.clone());
            }
            // The imports of one statement share its text, which need be kept only once.
            Token::IMPORT if definition.spans.last() == Some(&token.span) => definition.body.push(token.fingerprint),
            Token::DOCSTRING => definition.docstrings.push(token.fingerprint),
            // What merely separates the definitions inside is not a change of its own.
            _ if is_top_level && is_separator && follows_definition => {}
            role => {
                let in_signature = owner > 0 && role == Token::CODE && token.span.start < symbol.body_start;
                definition.add_code(token, in_signature);
            }
        }
    }

    /// Cuts the file into runs, each with its end and the innermost definitions there. Several own a run if they have
    /// the same span, as in `a, b = f()`. On the way, each definition becomes a part of the one around it.
    fn segments(&mut self) -> Vec<(u32, Vec<usize>)> {
        let mut spans: BTreeMap<(u32, Reverse<u32>), Vec<usize>> = BTreeMap::new();
        for (position, definition) in self.definitions.iter().enumerate().skip(1) {
            let span = &self.symbol(definition).span;
            if !span.is_empty() {
                spans.entry((span.start, Reverse(span.end))).or_default().push(position);
            }
        }
        let mut segments = Vec::new();
        let mut open = vec![(u32::MAX, vec![0])];
        let mut reached = 0;
        let length = self.text.len() as u32;
        for ((start, Reverse(end)), owners) in spans.into_iter().chain([((length, Reverse(length)), Vec::new())]) {
            while let Some((until, around)) = open.last().cloned() {
                if until.min(start) > reached {
                    reached = until.min(start);
                    segments.push((reached, around.clone()));
                }
                if until > start || open.len() == 1 {
                    self.definitions[around[0]]
                        .parts
                        .extend(owners.iter().map(|&owner| (start, Part::Definition(owner))));
                    break;
                }
                open.pop();
            }
            open.push((end, owners));
        }
        segments
    }
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    // Svelte reads the store `a` as `$a`.
    let words = text.split(|character| !is_word_character(character)).filter(|word| !word.is_empty());
    words.flat_map(|word| std::iter::once(word).chain(word.strip_prefix('$')))
}
