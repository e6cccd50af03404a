//! Walks a syntax tree, and gives a token for each leaf that means something.

use std::ops::Range;

use depgraph_core::Token;
use depgraph_core::traits::Traits;

use super::comments::{self, Comment};
use super::{hash, imports, layout, repairs, token};
use crate::ecosystem::Dialect;
use crate::ecosystem::lexicon::Lexicon;
use crate::syntax::{Part, SyntaxNode, Tree};

/// The tokens of one part of `text`.
pub(super) fn tokens(dialect: &Dialect, text: &str, part: &Part) -> Vec<Token> {
    let (lexicon, source, tree) = (dialect.lexicon, part.span.of(text), &part.tree);
    let mut walk = Walk {
        source,
        part,
        lexicon,
        traits: dialect.traits,
        tokens: Vec::new(),
        comments: Vec::new(),
        frames: Vec::new(),
        import_words: None,
        last: 0..0,
        done: 0,
    };
    walk.run(tree);
    let Walk { mut tokens, mut comments, .. } = walk;
    let inputs = (lexicon.comments.macro_inputs)(tree.root(), source);
    for comment in &mut comments {
        let input = inputs.get(inputs.partition_point(|input| input.end <= comment.range.start));
        comment.is_read |= input.is_some_and(|input| input.start <= comment.range.start)
            && source.get(comment.range.clone()).is_some_and(comments::is_documentation);
    }
    tokens.extend(comments::tokens(dialect, source, &comments));
    if tree.root().has_error() {
        tokens.push(token(0..0, 0, Token::UNPARSED));
    }
    for token in &mut tokens {
        token.span = token.span.start + part.span.start..token.span.end + part.span.start;
    }
    tokens
}

/// What a node passes on to everything inside it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    /// A hash of what gives the code here its meaning from outside: an `impl` header, the constants before it.
    context: u64,
    /// How many of Python's indented blocks are around it.
    blocks: usize,
    is_header: bool,
    spacing_counts: bool,
    comments_count: bool,
}

/// A node that the walk is inside.
struct Frame<'t> {
    node: SyntaxNode<'t>,
    inherited: Inherited,
    /// A hash of the values of the numbered constants that it has listed so far.
    numbering: u64,
    /// Whether it is a Rust `impl` with methods, or the body of one.
    holds_methods: bool,
    is_import: bool,
    optional_comma: Option<usize>,
}

struct Walk<'a, 't> {
    source: &'a str,
    part: &'a Part,
    lexicon: &'static Lexicon,
    traits: &'static Traits,
    tokens: Vec<Token>,
    comments: Vec<Comment>,
    frames: Vec<Frame<'t>>,
    /// Those of the import that the walk is inside.
    import_words: Option<Vec<&'a str>>,
    /// The last leaf that is no comment.
    last: Range<usize>,
    /// The end of what has been given out or dropped.
    done: usize,
}

impl<'a, 't> Walk<'a, 't> {
    fn run(&mut self, tree: &'t Tree) {
        let mut cursor = tree.root().walk();
        loop {
            if self.enter(cursor.node()) && cursor.goto_first_child() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return self.catch_up(self.source.len());
                }
                self.leave();
            }
        }
    }

    fn text(&self, range: Range<usize>) -> &'a str {
        self.source.get(range).unwrap_or_default()
    }

    fn inherited(&self) -> Inherited {
        self.frames.last().map(|frame| frame.inherited).unwrap_or_default()
    }

    /// The kind of the node so many levels around the current one, from 0.
    fn kind_around(&self, levels: usize) -> &'t str {
        self.frames.iter().rev().nth(levels).map_or("", |frame| frame.node.kind())
    }

    /// The line, from 0, of a comment that only other comments stand before.
    fn header_line(&self, start: usize) -> usize {
        let (from, line) = self.comments.last().map_or((0, None), |last| (last.range.start, last.header_line));
        line.unwrap_or(0) + self.text(from..start).matches('\n').count()
    }

    /// Whether to go inside the node.
    fn enter(&mut self, node: SyntaxNode<'t>) -> bool {
        // Text between JSX tags is taken with the white space around it.
        if node.kind() == "jsx_text" {
            return false;
        }
        self.catch_up(node.start_byte());
        if node.kind().ends_with("comment") {
            let header_line = (self.last.end == 0).then(|| self.header_line(node.start_byte()));
            self.comments.push(Comment {
                range: node.byte_range(),
                header_line,
                is_read: self.inherited().comments_count,
            });
        } else if !node.is_leaf() && !layout::is_literal(node) {
            self.open(node);
            return true;
        } else if node.kind() != "line_continuation" {
            self.take_leaf(node);
        }
        self.done = self.done.max(node.end_byte());
        false
    }

    fn open(&mut self, node: SyntaxNode<'t>) {
        let source = self.source;
        let field = |name| node.child_by_field_name(name).and_then(|child| source.get(child.byte_range()));
        let mut inherited = self.inherited();
        let mut holds_methods = false;
        let has_impl_blocks = self.traits.members.has_implementation_blocks;
        match node.kind() {
            "block" if self.lexicon.indents => inherited.blocks += 1,
            "function_declaration" => {
                let prefix = self.lexicon.comments.example_prefix;
                inherited.comments_count =
                    prefix.zip(field("name")).is_some_and(|(prefix, name)| name.starts_with(prefix));
            }
            // With no value of its own, a constant takes one from its place in the list.
            "const_spec" | "enumerator" => {
                if let Some(list) = self.frames.last_mut() {
                    if field("value").is_none_or(|value| value.contains("iota")) {
                        inherited.context ^= list.numbering;
                    }
                    let parts = [field("type"), field("value")].map(Option::unwrap_or_default);
                    list.numbering = parts.iter().fold(list.numbering, |seed, part| hash(part, seed));
                }
            }
            "impl_item" if has_impl_blocks => {
                let has_methods = |body: &SyntaxNode| body.children().any(|item| item.kind() == "function_item");
                if let Some(body) = node.child_by_field_name("body").filter(has_methods) {
                    let header = self.text(node.start_byte()..body.start_byte()).split_whitespace();
                    inherited.context = header.fold(inherited.context, |seed, word| hash(word, seed));
                    (inherited.is_header, holds_methods) = (true, true);
                }
            }
            "declaration_list" if inherited.is_header => {
                (inherited.is_header, holds_methods) = (false, true);
            }
            _ => inherited.spacing_counts |= (self.lexicon.may_stringify)(node, source),
        }
        let is_import = self.import_words.is_none() && (self.lexicon.imports.is_statement)(node);
        if is_import {
            self.import_words = Some(Vec::new());
        }
        let optional_comma = layout::optional_comma(self.lexicon, node);
        self.frames.push(Frame { node, inherited, numbering: 0, holds_methods, is_import, optional_comma });
    }

    fn leave(&mut self) {
        let Some(node) = self.frames.last().map(|frame| frame.node) else { return };
        self.catch_up(node.end_byte());
        let Some(frame) = self.frames.pop().filter(|frame| frame.is_import) else { return };
        let words = self.import_words.take().unwrap_or_default();
        if self.lexicon.comments.preamble_import.is_some_and(|import| words.contains(&import)) {
            self.comments.iter_mut().for_each(|comment| comment.is_read = true);
        }
        self.tokens.extend(imports::tokens(self.lexicon, &node.byte_range(), &words, frame.inherited.blocks as u64));
    }

    fn take_leaf(&mut self, node: SyntaxNode<'t>) {
        let (range, text) = (node.byte_range(), self.text(node.byte_range()));
        let is_literal = layout::is_literal(node);
        if text.is_empty() || (text.trim().is_empty() && !is_literal) {
            return;
        }
        let blocks = self.inherited().blocks;
        if self.import_words.is_none() && self.is_optional(node) {
            self.last = range;
        } else if self.is_docstring(node) {
            self.take_docstring(range);
        } else {
            let unquoted = is_literal.then(|| layout::unquoted(self.lexicon, text)).flatten();
            let meaning = layout::with_line_ends_as_read(self.lexicon, unquoted.unwrap_or(text));
            let fingerprint = hash(&meaning, 2 * blocks as u64 + u64::from(unquoted.is_some()));
            self.push(range, fingerprint, self.lacks_last_comma(node));
        }
    }

    /// Whether the language means the same without this leaf.
    fn is_optional(&self, node: SyntaxNode) -> bool {
        let Some(parent) = self.frames.last() else { return false };
        match node.kind() {
            ";" => {
                self.lexicon.has_optional_semicolons
                    && !(0..2).any(|levels| self.kind_around(levels) == "for_statement")
            }
            "," => parent.optional_comma == Some(node.start_byte()),
            "{" | "}" => parent.holds_methods,
            _ => false,
        }
    }

    /// The grammar accepts a list that ends on a new line without a comma, even where the compiler does not.
    fn lacks_last_comma(&self, node: SyntaxNode) -> bool {
        self.lexicon.needs_last_comma
            && (node.kind() == ")" || (node.kind() == "}" && self.kind_around(0) == "literal_value"))
            && !matches!(self.text(self.last.clone()), "," | "(" | "{")
            && self.text(self.last.end..node.start_byte()).contains('\n')
    }

    /// A string that is a statement of its own, and has no expression in it.
    fn is_docstring(&self, node: SyntaxNode) -> bool {
        let is_statement = |parent: &Frame| {
            parent.node.kind() == "expression_statement" && parent.node.byte_range() == node.byte_range()
        };
        self.traits.has_docstrings
            && node.kind() == "string"
            && self.frames.last().is_some_and(is_statement)
            && !node.children().any(|part| part.kind() == "interpolation")
    }

    fn take_docstring(&mut self, range: Range<usize>) {
        let text = self.text(range.clone());
        let meaning =
            layout::with_line_ends_as_read(self.lexicon, layout::unquoted(self.lexicon, text).unwrap_or(text));
        // Only right after a header, or first in the file, is it what `__doc__` gives.
        let is_first = matches!(self.text(self.last.clone()), "" | ":");
        let fingerprint = hash(&meaning, u64::from(is_first));
        self.tokens.push(token(range.clone(), fingerprint, Token::DOCSTRING));
        if text.contains(">>>") {
            self.tokens.push(token(range.clone(), fingerprint, Token::DOCTEST));
        }
        // A block cannot be empty, so its only statement is code as well.
        if self
            .frames
            .iter()
            .rev()
            .nth(1)
            .is_some_and(|block| block.node.kind() == "block" && block.node.byte_range() == range)
        {
            self.push(range.start..range.start, 0, false);
        }
        self.last = range;
    }

    /// Gives out the text up to `end` that no node covers, as a grammar's hidden tokens leave.
    fn catch_up(&mut self, end: usize) {
        let start = self.done;
        let Some(gap) = self.source.get(start..end).filter(|gap| !gap.is_empty()) else { return };
        self.done = end;
        let in_template = self.frames.last().is_some_and(|frame| frame.node.kind() == "text_interpolation");
        if self.kind_around(0) == "jsx_element" {
            let text = layout::jsx_text(gap);
            if !text.is_empty() {
                self.push(start..end, hash(&text, 0), false);
            }
        } else if self.lexicon.prints_outside_tags && (start == 0 || in_template || self.is_after_php_output()) {
            self.push(start..end, hash(gap, 0), false);
        } else if !gap.trim_matches(|letter: char| letter.is_whitespace() || letter == '\\').is_empty()
            && (self.import_words.is_some() || !repairs::cover(&self.part.repairs, self.part.offset() + start, gap))
        {
            let first = start + gap.len() - gap.trim_start().len();
            self.push(first..first + gap.trim().len(), hash(gap.trim(), 0), false);
        }
    }

    /// Whether the last leaf ends PHP code, or is text outside it.
    fn is_after_php_output(&self) -> bool {
        self.text(self.last.clone()) == "?>" || self.text(self.done..self.source.len()).starts_with("<?")
    }

    /// `is_marked` says that something about its place is out of the ordinary.
    fn push(&mut self, range: Range<usize>, fingerprint: u64, is_marked: bool) {
        let (inherited, text) = (self.inherited(), self.text(range.clone()));
        let is_spaced =
            inherited.spacing_counts && self.last.end < range.start && self.kind_around(0) != "call_expression";
        self.last = range.clone();
        if let Some(words) = &mut self.import_words {
            return words.push(text);
        }
        let mut token = token(range, fingerprint, if inherited.is_header { Token::HEADER } else { Token::CODE });
        token.syntax = hash(self.kind_around(0), inherited.context ^ u64::from(is_marked || is_spaced));
        token.depth = self.frames.len() as u32;
        self.tokens.push(token);
    }
}
