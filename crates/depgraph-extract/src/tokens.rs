//! The tokens of a text, for telling a real change from one of comments or layout.
//!
//! They are the leaves of the syntax tree, with a string as one leaf. What formatters add and remove is dropped:
//! comments, docstrings, trailing commas, optional semicolons and the choice of quotes.

use std::ops::Range;

use depgraph_core::{Language, Token};
use tree_sitter::{Node, Tree};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{ecosystem, syntax};

/// The statements that only wire names together, in all the grammars.
const WIRING: [&str; 16] = [
    "export_clause",
    "extern_crate_declaration",
    "future_import_statement",
    "import_declaration",
    "import_from_statement",
    "import_header",
    "import_spec",
    "import_statement",
    "namespace_use_declaration",
    "package_clause",
    "package_declaration",
    "package_header",
    "preproc_include",
    "use_declaration",
    "using_directive",
    "file_scoped_namespace_declaration",
];

/// Comments that a compiler reads.
const DIRECTIVES: [&str; 4] = ["//go:", "// +build", "//export ", "# frozen_string_literal"];

/// The tokens of `text`, in order, as the language of `path` has them. Other text is split at white space.
///
/// ```
/// # #[cfg(feature = "python")] {
/// let meaning = |text| depgraph_extract::tokens("a.py", text).iter().map(|token| token.fingerprint).collect::<Vec<_>>();
/// assert_eq!(meaning("f('a', b)"), meaning("f(\n    \"a\",  # why\n    b,\n)"));
/// assert_ne!(meaning("if a:\n    b\n    c"), meaning("if a:\n    b\nc"));
/// # }
/// ```
pub fn tokens(path: &str, text: &str) -> Vec<Token> {
    let Some(reader) = ecosystem::reader(path) else { return words(text, 0..text.len()).collect() };
    let language = reader.dialect.language;
    let mut tokens = Vec::new();
    let mut done = 0;
    for part in ecosystem::scripts(language, text) {
        tokens.extend(words(text, done..part.start));
        done = part.end;
        let source = &text[part.clone()];
        match syntax::parse(&(reader.dialect.grammar)(), source.as_bytes()) {
            Ok(tree) => Leaves {
                source,
                offset: part.start,
                language,
                tokens: &mut tokens,
                wiring: Vec::new(),
                blocks: 0,
                done: 0,
            }
            .walk(&tree),
            Err(_) => tokens.extend(words(text, part)),
        }
    }
    tokens.extend(words(text, done..text.len()));
    tokens
}

fn words(text: &str, part: Range<usize>) -> impl Iterator<Item = Token> {
    text[part].split_whitespace().map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Token::new(start as u32..(start + word.len()) as u32, xxh3_64_with_seed(word.as_bytes(), 0))
    })
}

struct Leaves<'a> {
    source: &'a str,
    offset: usize,
    language: Language,
    tokens: &'a mut Vec<Token>,
    /// The wiring statements around the cursor, by their bytes.
    wiring: Vec<Range<usize>>,
    /// How many indented blocks are around it.
    blocks: u64,
    /// The end of what has been given out or dropped.
    done: usize,
}

impl Leaves<'_> {
    fn walk(&mut self, tree: &Tree) {
        let mut cursor = tree.walk();
        let mut ancestors: Vec<Node> = Vec::new();
        loop {
            let node = cursor.node();
            if self.enter(node, ancestors.last().copied()) && cursor.goto_first_child() {
                self.blocks += u64::from(self.is_indented(node));
                ancestors.push(node);
                continue;
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = ancestors.pop().filter(|_| cursor.goto_parent()) else { return };
                self.catch_up(parent.end_byte());
                self.blocks -= u64::from(self.is_indented(parent));
            }
        }
    }

    fn is_indented(&self, node: Node) -> bool {
        self.language == Language::Python && node.kind() == "block"
    }

    /// Whether to go inside the node.
    fn enter(&mut self, node: Node, parent: Option<Node>) -> bool {
        let (kind, range) = (node.kind(), node.byte_range());
        self.catch_up(range.start);
        let text = self.source.get(range.clone()).unwrap_or_default();
        let parent_kind = parent.map_or("", |parent| parent.kind());
        let is_ecma =
            matches!(self.language, Language::JavaScript | Language::TypeScript | Language::Vue | Language::Svelte);
        let dropped = match kind {
            ";" => is_ecma && !parent_kind.starts_with("for"),
            "," => self.is_trailing(range.end, parent),
            "line_continuation" => true,
            "string" => {
                self.language == Language::Python
                    && parent.is_some_and(|parent| {
                        parent.byte_range() == range && matches!(parent_kind, "expression_statement")
                    })
            }
            _ => kind.contains("comment") && !DIRECTIVES.iter().any(|directive| text.starts_with(directive)),
        };
        let is_string = node.is_named()
            && ["string", "heredoc", "regex", "char_literal"].iter().any(|word| kind.contains(word))
            && kind != "concatenated_string";
        if !(dropped || is_string) && node.child_count() > 0 {
            self.open_wiring(node, parent_kind);
            return true;
        }
        if !dropped && !text.trim().is_empty() {
            let plain = is_string && (is_ecma || self.language == Language::Python) && text.starts_with(['"', '\'']);
            let meaning = if plain { text.get(1..text.len() - 1).unwrap_or(text) } else { text };
            self.push(range.clone(), &meaning.replace("\r\n", "\n"), plain);
        }
        self.done = self.done.max(range.end);
        false
    }

    /// A comma before a closing bracket, unless it is what makes a tuple of one.
    fn is_trailing(&self, end: usize, parent: Option<Node>) -> bool {
        let Some(parent) = parent else { return false };
        let makes_tuple =
            (parent.kind().contains("tuple") && parent.named_child_count() == 1) || parent.kind() == "subscript";
        let mut rest = self.source.get(end..).unwrap_or_default().trim_start();
        while rest.starts_with("//") || (rest.starts_with('#') && self.language == Language::Python) {
            rest = rest.split_once('\n').map_or("", |(_, next)| next.trim_start());
        }
        !makes_tuple && rest.starts_with([')', ']', '}'])
    }

    fn open_wiring(&mut self, node: Node, parent_kind: &str) {
        let has = |field| node.child_by_field_name(field).is_some();
        let is_wiring = match node.kind() {
            "export_statement" => has("source"),
            "export_clause" => {
                parent_kind == "export_statement" && self.wiring.last().is_none_or(|open| open.end <= node.start_byte())
            }
            "mod_item" => !has("body"),
            // Its members are definitions, which own their tokens.
            "impl_item" => true,
            kind => WIRING.contains(&kind),
        };
        if is_wiring {
            self.wiring.push(node.byte_range());
        }
    }

    /// Gives out the text up to `end` that no node covers, as a grammar's hidden tokens leave.
    fn catch_up(&mut self, end: usize) {
        let start = self.done;
        if let Some(gap) = self.source.get(start..end) {
            self.done = end;
            if !gap.trim_matches(|character: char| character.is_whitespace() || character == '\\').is_empty() {
                let leading = gap.len() - gap.trim_start().len();
                self.push(start + leading..start + leading + gap.trim().len(), gap.trim(), false);
            }
        }
    }

    fn push(&mut self, range: Range<usize>, meaning: &str, unquoted: bool) {
        while self.wiring.pop_if(|statement| statement.end <= range.start).is_some() {}
        let span = (self.offset + range.start) as u32..(self.offset + range.end) as u32;
        let mut token = Token::new(span, xxh3_64_with_seed(meaning.as_bytes(), 2 * self.blocks + u64::from(unquoted)));
        token.wiring = self.wiring.last().map(|statement| (self.offset + statement.start) as u32);
        self.tokens.push(token);
    }
}
