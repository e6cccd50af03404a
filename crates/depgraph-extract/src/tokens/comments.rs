//! Tells the comments that a compiler, a runner or a library reads from prose.
//!
//! Tools mark what they read in a few ways: a fixed opening, `tool:word`, or an `@tag`. Anything of the last two shapes
//! counts unless it is known to be for people or linters, so that a tool need not be known. It continues to the end of
//! its paragraph of comments.

use std::ops::Range;

use depgraph_core::Token;
use depgraph_core::traits;

use super::{hash, token};
use crate::ecosystem::lexicon::{Comments, Tags};
use crate::ecosystem::{Dialect, Words};

/// What stands before the colon when nothing that builds or tests reads the rest.
static IDLE_PREFIXES: Words = Words::new(
    "checkstyle codespell cspell depgraph fixme flake8 fmt http https isort lint mailto nolint noqa note phpcs pylint
     rubocop ruff standard todo tslint",
);

/// Tags that only documentation generators and linters read.
static DOCUMENTATION_TAGS: Words = Words::new(
    "abstract access alias alpha api apiNote arg argument async author beta callback category class code codingStandardsIgnoreEnd
     codingStandardsIgnoreStart const constant constructor copyright default defaultValue deprecated desc description
     emits enum event example exception experimental extends file fileoverview filesource fires formatter func function
     ignore implements implNote implSpec import inheritDoc inheritdoc instance interface internal kind license link
     listens member memberof method mixin module name namespace noinspection note overload override package param private
     prop property property-read property-write protected public readonly receiver remarks return returns sample
     satisfies see serial serialData serialField since static subpackage summary suppress template this throws todo tutorial
     type typedef typeParam uses var version yields",
);

/// Those of them that give a type, which TypeScript checks in JavaScript and PHP's libraries read by reflection.
static TYPE_TAGS: Words = Words::new(
    "arg argument callback enum extends implements import method overload param prop property property-read
     property-write return returns satisfies template this type typedef var",
);

/// What may follow the fence of a Rust doctest.
static DOCTEST_WORDS: Words = Words::new("compile_fail ignore no_run rust should_panic standalone_crate test_harness");

/// A comment, and what its place says about it.
pub(super) struct Comment {
    pub range: Range<usize>,
    /// Its line, if no code comes before it. Tools read some comments only at the very top.
    pub header_line: Option<usize>,
    /// Whether it is read whatever it says: cgo's preamble, the output of a Go example, documentation for a macro.
    pub is_read: bool,
}

pub(super) fn is_documentation(comment: &str) -> bool {
    ["///", "//!", "/**", "/*!"].iter().any(|marker| comment.starts_with(marker)) && !comment.starts_with("////")
}

/// One token for each line of the `comments` that is read.
pub(super) fn tokens(dialect: &Dialect, source: &str, comments: &[Comment]) -> Vec<Token> {
    let rules = &dialect.lexicon.comments;
    let runs_code_blocks = dialect.traits.testing.doctests == traits::Doctests::CodeBlocks;
    let mut tokens = Vec::new();
    let mut doctests = Doctests::default();
    let (mut in_directive, mut previous_end) = (false, 0);
    for comment in comments {
        let text = source.get(comment.range.clone()).unwrap_or_default().trim_end();
        let gap = source.get(previous_end..comment.range.start).unwrap_or_default();
        previous_end = comment.range.start + text.len();
        let follows_code = !gap.trim_start().is_empty();
        in_directive &= !follows_code && gap.matches('\n').count() < 2;
        if follows_code {
            doctests = Doctests::default();
        }
        let after = source[previous_end..].bytes().take_while(u8::is_ascii_whitespace);
        let is_detached = rules.must_adjoin && after.filter(|&byte| byte == b'\n').count() > 1;
        let seed = 2 * comment.header_line.map_or(0, |line| line as u64 + 1) + u64::from(is_detached);

        let mut start = comment.range.start;
        for line in text.split_inclusive('\n') {
            let range = start..start + line.len();
            start = range.end;
            let (line, content) = (line.trim(), without_markers(line));
            in_directive |= is_directive(rules, content, text);
            if runs_code_blocks && is_documentation(text) && doctests.holds(line) {
                tokens.push(token(range.clone(), hash(line, 0), Token::ANNOTATION));
                tokens.push(token(range, hash(line, 0), Token::DOCTEST));
            } else if in_directive || comment.is_read {
                tokens.push(token(range, hash(line, seed), Token::DIRECTIVE));
            } else if let Some((annotation, is_whole)) = annotation(rules, content) {
                in_directive = !is_whole;
                tokens.push(token(range, hash(annotation, 0), Token::ANNOTATION));
            }
        }
    }
    tokens
}

fn without_markers(line: &str) -> &str {
    let line = line.trim().trim_end_matches("*/");
    let line = line.trim_start_matches(['/', '*', '!']).trim_start();
    if line.starts_with("#__") { line } else { line.trim_start_matches(['#', '/', ' ', '\t']) }.trim_end()
}

/// Whether a line of `comment` with this `content` is meant for a tool.
fn is_directive(rules: &Comments, content: &str, comment: &str) -> bool {
    if rules.openings.iter().any(|opening| content.starts_with(opening)) || names_a_tool(content) {
        return true;
    }
    let has_sign = || {
        let content = content.to_lowercase().replace('-', "_");
        rules.signs.iter().any(|sign| content.contains(sign))
    };
    let is_unknown_tag = |word: &str| tag(word).is_some_and(|tag| !is_documentation_tag(tag));
    let has_unknown_tag = match rules.tags {
        Tags::Nowhere => false,
        Tags::AtLineStart => is_unknown_tag(content),
        Tags::InDocBlocks => comment.starts_with("/**") && content.split_whitespace().any(is_unknown_tag),
        Tags::Anywhere => content.split_whitespace().any(is_unknown_tag),
    };
    has_unknown_tag || (!rules.signs.is_empty() && has_sign())
}

/// Whether it starts as `go:embed` does.
fn names_a_tool(content: &str) -> bool {
    content.split_once(':').is_some_and(|(tool, rest)| {
        tool.starts_with(|letter: char| letter.is_ascii_lowercase())
            && tool.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_'))
            && rest.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && !IDLE_PREFIXES.contains(tool)
    })
}

/// The name of the tag with which `text` starts.
fn tag(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('@')?;
    let end = rest.find(|letter: char| !(letter.is_alphanumeric() || matches!(letter, '-' | '_' | '\\')));
    Some(&rest[..end.unwrap_or(rest.len())]).filter(|name| !name.is_empty())
}

fn is_documentation_tag(tag: &str) -> bool {
    DOCUMENTATION_TAGS.contains(tag) || tag.starts_with("psalm-") || tag.starts_with("phpstan-")
}

/// The part of a documentation tag that a compiler or library reads, and whether that ends on this line.
fn annotation<'a>(rules: &Comments, content: &'a str) -> Option<(&'a str, bool)> {
    let name = tag(content)?;
    match name {
        _ if rules.marker_tags.contains(&name) => Some((name, true)),
        _ if rules.line_tags.contains(&name) => Some((content, true)),
        _ if rules.has_typed_tags && TYPE_TAGS.contains(name) => {
            // The tag, the type, and for some a name. The rest describes it.
            let mut words_left = if matches!(name, "return" | "returns" | "type" | "var") { 2 } else { 3 };
            let (mut open, mut previous) = (0_usize, ' ');
            for (at, letter) in content.char_indices() {
                match letter {
                    '{' | '<' | '(' | '[' => open += 1,
                    '>' if previous == '=' => {}
                    '}' | '>' | ')' | ']' => open = open.saturating_sub(1),
                    ' ' | '\t' if open == 0 && !previous.is_whitespace() => words_left -= 1,
                    _ => {}
                }
                if words_left == 0 {
                    return Some((&content[..at], true));
                }
                previous = letter;
            }
            Some((content, open == 0))
        }
        _ => None,
    }
}

/// Follows the Markdown of a run of Rust doc comments.
#[derive(Default)]
struct Doctests {
    /// Inside a fence: its mark and length, and whether rustdoc takes the block for Rust.
    fence: Option<(char, usize, bool)>,
    in_paragraph: bool,
}

impl Doctests {
    /// Takes the next line, and says whether it is part of a doctest.
    fn holds(&mut self, line: &str) -> bool {
        let marker = ["///", "//!", "/**", "/*!", "*"].iter().find_map(|marker| line.strip_prefix(marker));
        let markdown = marker.unwrap_or(line);
        let text = markdown.trim_start();
        let mark = text.chars().next().filter(|letter| matches!(letter, '`' | '~'));
        let info = mark.map_or(text, |mark| text.trim_start_matches(mark));
        let length = text.len() - info.len();
        if let Some((open_mark, open_length, is_rust)) = self.fence {
            self.fence.take_if(|_| mark == Some(open_mark) && length >= open_length && info.is_empty());
            return is_rust;
        }
        if let Some(mark) = mark.filter(|_| length >= 3) {
            let is_known =
                |word: &str| DOCTEST_WORDS.contains(word) || word.starts_with("edition") || word.starts_with("ignore-");
            let is_rust = info.trim().is_empty() || info.split([',', ' ']).any(is_known);
            (self.fence, self.in_paragraph) = (Some((mark, length, is_rust)), false);
            return is_rust;
        }
        let is_indented_code = !self.in_paragraph && !text.is_empty() && markdown.starts_with("    ");
        self.in_paragraph = !(is_indented_code || text.is_empty() || text.starts_with('#'));
        is_indented_code
    }
}
