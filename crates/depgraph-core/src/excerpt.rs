//! Source, as reports quote it.

use std::borrow::Cow;

use crate::mask_secrets;

/// About how many bytes an excerpt has at most.
pub const EXCERPT_LENGTH: usize = 160;

/// Of longer source, only the start is searched for secrets, and so only the start is shown.
const MOST_SEARCHED_BYTES: usize = 16 << 10;

/// Source as evidence: with its credentials masked, on one line, and shortened if long.
pub fn excerpt(source: &str) -> Cow<'_, str> {
    let source = source.trim();
    if source.len() > MOST_SEARCHED_BYTES {
        let start = mask_secrets(&source[..source.floor_char_boundary(MOST_SEARCHED_BYTES)]);
        return Cow::Owned(format!("{} …", shortened(&start[..start.floor_char_boundary(EXCERPT_LENGTH)])));
    }
    match mask_secrets(source) {
        Cow::Borrowed(source) => shortened(source),
        Cow::Owned(masked) => Cow::Owned(shortened(&masked).into_owned()),
    }
}

fn shortened(source: &str) -> Cow<'_, str> {
    if source.len() <= EXCERPT_LENGTH && !source.contains('\n') {
        return Cow::Borrowed(source);
    }
    let head = &source[..source.floor_char_boundary(4 * EXCERPT_LENGTH)];
    let is_long = head.len() < source.len();
    let mut joined = String::with_capacity(EXCERPT_LENGTH + 8);
    for word in head.split_whitespace() {
        joined.extend([if joined.is_empty() { "" } else { " " }, word]);
        if is_long && joined.len() > EXCERPT_LENGTH / 2 {
            break;
        }
    }
    if is_long || joined.len() > EXCERPT_LENGTH {
        // The end of an import often names its module, so the middle is what goes.
        let tail = &source[source.ceil_char_boundary(source.len().saturating_sub(EXCERPT_LENGTH / 2))..];
        joined.truncate(joined.floor_char_boundary(EXCERPT_LENGTH / 2));
        joined.push_str(" …");
        for word in tail.split_whitespace().skip(usize::from(tail.trim().contains(char::is_whitespace))) {
            joined.push(' ');
            joined.push_str(word);
        }
    }
    Cow::Owned(joined)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_statement_keeps_both_ends() {
        let statement = format!("import {{\n{}}} from \"./far\";", "  name,\n".repeat(200));
        let short = excerpt(&statement);
        assert!(short.starts_with("import { name, name,") && short.ends_with("name, } from \"./far\";"), "{short}");
        assert!(short.len() <= EXCERPT_LENGTH + 5);
    }

    #[test]
    fn a_secret_is_masked_even_if_its_name_is_cut_out() {
        for length in [500, MOST_SEARCHED_BYTES] {
            let call = format!("connect({}password=\"{}\")", "option, ".repeat(30), "hunter ".repeat(length / 7));
            let short = excerpt(&call);
            assert!(short.starts_with("connect(option,") && !short.contains("hunter"), "{short}");
        }
    }
}
