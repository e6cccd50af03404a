//! Paths that are built from literals and the file's own location.

use super::super::tokens::{Sort, Tokens};

/// An expression of more tokens than this is taken to be computed.
const LONGEST: usize = 48;

/// The value of the expression at `start`, with `.` for the file's folder: `./a` for `path.join(__dirname, "a")`.
/// `lookup` gives the value of any other word.
pub(in crate::ecosystem::ecma) fn literal_path(
    tokens: &Tokens<'_>,
    start: usize,
    lookup: &dyn Fn(&str) -> Option<String>,
) -> Option<String> {
    let (mut path, mut depth) = (String::new(), 0usize);
    for at in start..start + LONGEST {
        if depth == 0 && at > start && tokens.is_boundary(at) {
            return Some(path).filter(|path| !path.is_empty());
        }
        let written = tokens.span(at).of(tokens.source);
        match tokens.sort(at) {
            Sort::Text => path.push_str(tokens.text(at)?),
            Sort::Open(b'(') => depth += 1,
            Sort::Close(b'(') => depth = depth.checked_sub(1)?,
            Sort::Open(b'`') | Sort::Between => {
                depth += usize::from(written.starts_with('`'));
                path.push_str(written.get(1..written.len() - 2)?);
            }
            Sort::Close(b'`') => {
                depth = depth.checked_sub(1)?;
                path.push_str(written.get(1..written.len() - 1)?);
            }
            Sort::Mark(b',') if !path.is_empty() && !path.ends_with('/') => {
                let joins = !matches!(tokens.sort(at + 1), Sort::Close(_)) && tokens.word(at + 1) != "import";
                path.extend(joins.then_some('/'));
            }
            Sort::Mark(b'+' | b'.' | b',') => {}
            Sort::Word => match written {
                "__dirname" => path.push('.'),
                "dirname" if !tokens.opens(at + 1, b'(') && tokens.is(at - 1, b'.') => path.push('.'),
                // `dirname(fileURLToPath(import.meta.url))`, and `new URL("a", import.meta.url)`.
                "meta" if tokens.word(at + 2) == "url" && !path.starts_with('.') => {
                    path.insert_str(0, if path.is_empty() { "." } else { "./" });
                }
                "dirname" if [2, 4].iter().any(|step| tokens.word(at + step) == "import") => {}
                "path" | "posix" | "url" if tokens.is(at + 1, b'.') => {}
                "join" | "resolve" | "fileURLToPath" | "URL" if tokens.opens(at + 1, b'(') => {}
                "new" | "import" | "meta" => {}
                "url" | "pathname" | "href" if tokens.is(at - 1, b'.') => {}
                _ => path.push_str(&lookup(written)?),
            },
            _ => return None,
        }
    }
    None
}
