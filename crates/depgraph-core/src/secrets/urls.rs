//! The parts of a URL that may be credentials.

use std::ops::Range;

use super::{QUOTES, span_of};

fn is_in_url(character: char) -> bool {
    !character.is_whitespace() && !QUOTES.contains(&character)
}

/// What stands before the `@` of a host.
pub(super) fn user_information(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for (slashes, _) in text.match_indices("//") {
        if !text[..slashes].ends_with([':', '"', '\'', '`']) {
            continue;
        }
        let start = slashes + 2;
        let address = &text[start..start + span_of(&text[start..], is_in_url)];
        let authority = &address[..span_of(address, |character| character != '/')];
        let length = match authority.split_once(':') {
            _ if authority.contains('@') => authority.rfind('@'),
            // A password may hold a `/`, and the text may have been cut before the `@`.
            Some((user, after)) if !is_port(after) && !user.starts_with('[') => {
                let is_cut = start + address.len() == text.len();
                address.rfind('@').or(is_cut.then_some(address.len()))
            }
            _ => None,
        };
        found.extend(length.map(|length| start..start + length));
    }
    // Go's MySQL driver takes an address with no scheme.
    for (end, _) in text.match_indices("@tcp(") {
        found.push(text[..end].trim_end_matches(is_in_url).len()..end);
    }
    found
}

fn is_port(text: &str) -> bool {
    text.starts_with(['$', '{', '%', '#']) || !text.contains(char::is_alphabetic)
}

/// What follows `?name=` or `&name=`.
pub(super) fn query_values(text: &str) -> Vec<Range<usize>> {
    let is_in_name = |character: char| character.is_alphanumeric() || "_-.[]%$;".contains(character);
    let is_in_value = |character: char| is_in_url(character) && !matches!(character, '&' | '#');
    let mut found = Vec::new();
    for (mark, _) in text.match_indices(['?', '&']) {
        let name = span_of(&text[mark + 1..], is_in_name);
        let after_name = &text[mark + 1 + name..];
        if name > 0 && after_name.starts_with('=') && !after_name.starts_with("==") {
            let start = mark + name + 2;
            found.push(start..start + span_of(&text[start..], is_in_value));
        }
    }
    found
}
