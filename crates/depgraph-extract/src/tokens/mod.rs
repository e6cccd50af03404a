//! The tokens of a text, for telling a real change from one of comments or layout.
//!
//! [`leaves`] walks the syntax tree, with a string as one leaf, and drops only what the language's syntax shows to mean
//! nothing. [`layout`] knows where white space and commas do mean something, [`comments`] which comments are read, and
//! [`imports`] what each import binds. What differs by language is in each ecosystem's lexicon. What the parse was
//! not shown is in [`repairs`]. From the same tree, [`context`] reads what decides whether a line can fail.

mod comments;
mod context;
mod imports;
mod layout;
mod leaves;
mod repairs;

use std::ops::Range;

use depgraph_core::context::Context;
use depgraph_core::{Token, Tokens};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::ecosystem::{self, Reader};
use crate::facts::Depth;
use crate::syntax::Parsed;

/// The tokens of `text`, in order, as the language of `path` has them. Other text is one token.
///
/// ```
/// # #[cfg(feature = "python")] {
/// let meaning = |text| depgraph_extract::tokens("a.py", text).iter().map(|token| token.fingerprint).collect::<Vec<_>>();
/// assert_eq!(meaning("f('a', b)"), meaning("f(\n    \"a\",  # why\n    b,\n)"));
/// assert_ne!(meaning("if a:\n    b\n    c"), meaning("if a:\n    b\nc"));
/// # }
/// ```
pub fn tokens(path: &str, text: &str) -> Tokens {
    let whole = || Vec::from_iter(verbatim(text, 0..text.len()));
    let Some(Reader { dialect, .. }) = ecosystem::reader(path) else {
        return Tokens::new(whole(), context::manifests::read(path, text));
    };
    let Ok(Parsed { facts, parts }) = dialect.parse(text, Depth::Symbols) else {
        return Tokens::new([vec![token(0..0, 0, Token::UNPARSED)], whole()].concat(), Context::default());
    };
    let mut tokens = Vec::from_iter(shebang(text));
    let mut done = 0;
    for part in &parts {
        // In a component's template and styles, white space and comments can reach the page.
        tokens.extend(verbatim(text, done..part.offset()));
        done = part.span.end as usize;
        tokens.extend(leaves::tokens(dialect, text, part));
        tokens.extend(part.repairs.iter().flat_map(|&repair| repairs::tokens(dialect.lexicon, text, &facts, repair)));
    }
    tokens.extend(verbatim(text, done..text.len()));
    tokens.sort_by_key(|token| token.span.start);
    Tokens::new(tokens, context::read(dialect.traits, text, &parts))
}

/// The system reads every byte of that line, a carriage return included.
fn shebang(text: &str) -> Option<Token> {
    let line = text.split('\n').next().filter(|line| line.starts_with("#!") && !line.starts_with("#!["))?;
    Some(token(0..line.len(), hash(line, 0), Token::DIRECTIVE))
}

/// One token for all of `part`.
fn verbatim(text: &str, part: Range<usize>) -> Option<Token> {
    let meaning = text.get(part.clone())?.trim().replace("\r\n", "\n");
    (!meaning.is_empty()).then(|| token(part, hash(&meaning, 0), Token::CODE))
}

fn token(range: Range<usize>, fingerprint: u64, role: u8) -> Token {
    Token::new(range.start as u32..range.end as u32, fingerprint, role)
}

fn hash(text: &str, seed: u64) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), seed)
}
