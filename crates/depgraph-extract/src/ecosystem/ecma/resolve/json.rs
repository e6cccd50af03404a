//! JSON with comments and trailing commas, as `tsconfig.json` is written.

use serde_json::Value;

use super::super::lexer::lex;
use super::super::tokens::Sort;
use crate::facts::Span;

/// An object, or null for a file with nothing in it.
pub(super) fn parse(text: &str) -> Result<Value, String> {
    let lenient = |_| match strict(text) {
        json if json.trim().is_empty() => Ok(Value::Null),
        json => serde_json::from_str(&json).map_err(|error| error.to_string()),
    };
    match serde_json::from_str(text).or_else(lenient)? {
        value @ (Value::Object(_) | Value::Null) => Ok(value),
        _ => Err("it is not a JSON object".to_owned()),
    }
}

/// With spaces for comments and trailing commas, so that an error has the line and column of the original.
fn strict(text: &str) -> String {
    let tokens = lex(text, Span::new(0, text.len()), false);
    let is_trailing = |at: usize| tokens.is(at, b',') && matches!(tokens.sort(at + 1), Sort::Close(_));
    let mut json = String::with_capacity(text.len());
    for span in tokens.positions().filter(|&at| !is_trailing(at)).map(|at| tokens.span(at)) {
        let gap = text.as_bytes().get(json.len()..span.start as usize).unwrap_or_default();
        json.extend(gap.iter().map(|&byte| if byte == b'\n' { '\n' } else { ' ' }));
        json.push_str(span.of(text));
    }
    json
}

/// A string, or the strings of an array.
pub(super) fn strings(value: &Value) -> impl DoubleEndedIterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}
