//! JSON with comments and trailing commas, as `tsconfig.json` is written.

use serde_json::Value;

use super::super::lexer::lex;
use super::super::tokens::Sort;
use crate::facts::Span;

pub(super) fn parse(text: &str) -> Result<Value, serde_json::Error> {
    serde_json::from_str(text).or_else(|error| {
        let tokens = lex(text, Span::new(0, text.len()), false);
        let trailing = |at: usize| tokens.is(at, b',') && matches!(tokens.sort(at + 1), Sort::Close(_));
        let plain: String = tokens.positions().filter(|&at| !trailing(at)).map(|at| tokens.span(at).of(text)).collect();
        if plain.is_empty() { Ok(Value::Null) } else { serde_json::from_str(&plain).map_err(|_| error) }
    })
}

/// A string, or the strings of an array.
pub(super) fn strings(value: &Value) -> impl DoubleEndedIterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}
