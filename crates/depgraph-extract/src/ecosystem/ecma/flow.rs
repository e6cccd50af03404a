//! Finds the tokens of a Flow script that are types, where the tokens alone tell: in type declarations, and after the
//! `:` of a parameter, a cast, a variable or a function's result. One pass, which steps over each type that it finds.

use super::tokens::{Sort, Tokens};

/// For each token, whether it is part of a type.
pub(super) fn in_types(tokens: &Tokens<'_>) -> Vec<bool> {
    let mut marks = vec![false; tokens.list.len()];
    // Each open bracket, and how many conditionals inside it still await their `:`.
    let mut open = vec![(0, 0_usize)];
    let mut at = 1;
    while at < marks.len() {
        let innermost = open.len() - 1;
        let (bracket, conditionals) = &mut open[innermost];
        let mut end = at;
        match tokens.sort(at) {
            Sort::Open(_) => open.push((at, 0)),
            Sort::Close(_) if innermost > 0 => open.truncate(innermost),
            Sort::Mark(b'?') if !tokens.is(at + 1, b':') => *conditionals += 1,
            Sort::Mark(b':') if *conditionals > 0 => *conditionals -= 1,
            Sort::Mark(b':') if tokens.sort(at - 1) == Sort::Close(b'(') => {
                let name = tokens.partner(at - 1).saturating_sub(1);
                if !matches!(tokens.word(name), "case" | "") && tokens.word(name.saturating_sub(1)) != "case" {
                    end = annotation_end(tokens, at + 1, tokens.word(name) != "async");
                } else if tokens.word(name).is_empty() {
                    end = annotation_end(tokens, at + 1, false);
                }
            }
            Sort::Mark(b':')
                if tokens.opens(*bracket, b'(')
                    || matches!(tokens.keyword(at.saturating_sub(2)), "const" | "let" | "var") =>
            {
                end = annotation_end(tokens, at + 1, true);
            }
            Sort::Word if tokens.keyword(at) == "type" && starts_declaration(tokens, at + 1) => {
                end = at + 2;
                while tokens.is(end, b',') || !tokens.is_boundary(end) {
                    end = tokens.after(end);
                }
            }
            _ => {}
        }
        let end = end.clamp(at + 1, marks.len());
        marks[at + 1..end].fill(true);
        at = end;
    }
    marks
}

fn starts_declaration(tokens: &Tokens<'_>, name: usize) -> bool {
    tokens.sort(name) == Sort::Word
        && !tokens.starts_line(name)
        && matches!(tokens.sort(name + 1), Sort::Mark(b'=' | b'<' | b':'))
}

/// The end of the type that starts at `at`. The result of an arrow function ends at the arrow.
fn annotation_end(tokens: &Tokens<'_>, mut at: usize, takes_arrows: bool) -> usize {
    let mut angles = 0_usize;
    loop {
        match tokens.sort(at) {
            Sort::Mark(b'<') => angles += 1,
            Sort::Mark(b'>') => angles = angles.saturating_sub(1),
            Sort::Mark(b',' | b'=') | Sort::Arrow if angles > 0 => {}
            Sort::Mark(b'=') => return at,
            Sort::Arrow if !takes_arrows => return at,
            Sort::Open(b'{') if starts_body(tokens, at) => return at,
            _ if tokens.is_boundary(at) => return at,
            _ => {}
        }
        at = tokens.after(at);
    }
}

/// Whether the brace at `at` follows a whole type.
fn starts_body(tokens: &Tokens<'_>, at: usize) -> bool {
    match tokens.word(at - 1) {
        "void" => true,
        "interface" => false,
        _ => tokens.ends_operand(at - 1) || matches!(tokens.sort(at - 1), Sort::Mark(b'>' | b'*')),
    }
}
