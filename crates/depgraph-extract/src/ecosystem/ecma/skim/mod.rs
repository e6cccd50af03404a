//! Finds a script's imports in its tokens, with no parse.
//!
//! Each of a few words (`import`, `export`, `require` and so on) is looked at with its neighbours. Where that cannot
//! settle a matter, the result says that it is not sure, and the full parse decides.

mod calls;
mod comments;
#[cfg(test)]
mod equivalence;
mod functions;
mod main_guard;
mod paths;

pub(super) use calls::{MOCKERS, read_call};
pub(super) use main_guard::main_spans;
pub(super) use paths::literal_path;

use super::Syntax;
use super::request::{Request, form};
use super::tokens::{Sort, Tokens};
use crate::facts::ImportKind;

/// The most tokens between `import` and its specifier, a list in braces being one.
const LONGEST_CLAUSE: usize = 9;

pub(super) struct Skim<'t> {
    /// Those in code, in order.
    pub requests: Vec<Request<'t>>,
    /// Those in comments, which the full parse does not read.
    pub documented: Vec<Request<'t>>,
    pub sure: bool,
}

pub(super) fn skim<'t>(tokens: &Tokens<'t>, syntax: Syntax) -> Skim<'t> {
    let mut skim = Skim { requests: Vec::new(), documented: comments::read(tokens, syntax), sure: tokens.balanced };
    let mut functions = functions::Functions::new(tokens, syntax.is_typed());
    let bytes = tokens.source.as_bytes();
    for (at, token) in tokens.list.iter().enumerate() {
        let shape = || (bytes[token.span.start as usize], token.span.end - token.span.start);
        if token.sort != Sort::Word
            || !matches!(shape(), (b'i' | b'e', 6) | (b'r' | b'd', 7) | (b'j', 4) | (b'v', 2) | (b'n', 3))
        {
            continue;
        }
        let word = tokens.keyword(at);
        match word {
            "import" | "export" => skim.requests.extend(statement(tokens, at).map(|(request, _)| request)),
            "declare" => skim.requests.extend(augmentation(tokens, at)),
            "require" => skim.sure &= !declares_function(tokens, at),
            _ => {}
        }
        let Some(mut request) = read_call(tokens, at, None) else { continue };
        if word == "import" && tokens.opens(at + 1, b'(') && request.form == form::IMPORT {
            match calls::is_import_type(tokens, at, syntax.is_typed()) {
                Some(true) => request.kind = ImportKind::Type,
                Some(false) => {}
                None => skim.sure = false,
            }
        } else if request.depends_on_place() {
            match functions.holds(at) {
                Some(true) => request.kind = ImportKind::Lazy,
                Some(false) => {}
                None => skim.sure = false,
            }
        }
        skim.requests.push(request);
    }
    skim
}

/// The `import` or `export … from` statement at `start`, and the position of its specifier.
fn statement<'t>(tokens: &Tokens<'t>, start: usize) -> Option<(Request<'t>, usize)> {
    let is_import = tokens.word(start) == "import";
    let typed = matches!(tokens.word(start + 1), "type" | "typeof")
        && !matches!(tokens.sort(start + 2), Sort::Mark(b',' | b'='))
        && tokens.sort(start + 3) != Sort::Text;
    let first = start + 1 + usize::from(typed);
    let found = |literal: usize, form: u8| {
        let type_only = typed || (tokens.opens(first, b'{') && lists_only_types(tokens, first));
        let request =
            Request::statement(tokens.source, tokens.span(start).start, tokens.span(literal), form, type_only);
        Some((request, literal))
    };
    if is_import && tokens.sort(first) == Sort::Text {
        return found(first, form::IMPORT);
    }
    if is_import && calls::is_import_equals(tokens, first + 2) && tokens.sort(first + 4) == Sort::Text {
        return found(first + 4, form::REQUIRE);
    }
    let mut at = first;
    for _ in 0..LONGEST_CLAUSE {
        match (tokens.sort(at), tokens.word(at)) {
            (_, "from") if tokens.sort(at + 1) == Sort::Text => return found(at + 1, form::IMPORT),
            (_, "import" | "export") if tokens.word(at - 1) != "as" => return None,
            (Sort::Text, _) if tokens.word(at - 1) == "as" => at += 1,
            (Sort::Word | Sort::Mark(b'*' | b',') | Sort::Open(b'{'), _) => at = tokens.after(at),
            _ => return None,
        }
    }
    None
}

/// Whether the braces at `open` hold one or more of `type A` and `type A as B`, and nothing else.
fn lists_only_types(tokens: &Tokens<'_>, open: usize) -> bool {
    let (mut at, close) = (open + 1, tokens.partner(open));
    while at < close {
        let length = (at..close).take(5).take_while(|&at| !tokens.is(at, b',')).count();
        if !matches!((tokens.word(at), length), ("type" | "typeof", 2 | 4)) {
            return false;
        }
        at += length + 1;
    }
    close > open + 1
}

/// `declare module "./a" { … }`, which adds to that module.
fn augmentation<'t>(tokens: &Tokens<'t>, at: usize) -> Option<Request<'t>> {
    (tokens.word(at + 1) == "module" && tokens.text(at + 2)?.starts_with('.'))
        .then(|| Request::statement(tokens.source, tokens.span(at).start, tokens.span(at + 2), form::MENTION, true))
}

/// Whether the word at `at` may be the name of a new function.
fn declares_function(tokens: &Tokens<'_>, at: usize) -> bool {
    match tokens.word(at - 1) {
        "function" => tokens.word(at.saturating_sub(2)) != "declare",
        "const" | "let" | "var" => {
            tokens.is(at + 1, b'=')
                && (matches!(tokens.word(at + 2), "function" | "async")
                    || tokens.opens(at + 2, b'(')
                    || tokens.sort(at + 3) == Sort::Arrow)
        }
        _ => false,
    }
}

/// Whether the script only adds to the types of other modules, which the compiler does with no import of it.
pub(super) fn only_augments(tokens: &Tokens<'_>) -> bool {
    let (mut at, mut augments) = (1, false);
    while at < tokens.list.len() {
        let last = match (tokens.word(at), tokens.word(at + 1)) {
            ("import", _) => statement(tokens, at).map(|(_, literal)| literal),
            ("declare", "global") if tokens.opens(at + 2, b'{') => Some(tokens.partner(at + 2)),
            ("declare", "module") if tokens.opens(at + 3, b'{') => Some(tokens.partner(at + 3)),
            ("export", _) if tokens.opens(at + 1, b'{') && tokens.partner(at + 1) == at + 2 => Some(at + 2),
            _ => tokens.is(at, b';').then_some(at),
        };
        let Some(last) = last.filter(|&last| last >= at) else { return false };
        augments |= tokens.word(at) == "declare";
        at = last + 1;
    }
    augments
}

/// Whether the script only passes on what it imports: it has no call, function, class or literal of its own.
pub(super) fn is_barrel(tokens: &Tokens<'_>) -> bool {
    let (mut at, mut imports, mut exports) = (1, false, false);
    while at < tokens.list.len() {
        let word = tokens.keyword(at);
        exports |= matches!(tokens.word(at), "export" | "exports");
        if let Some((_, literal)) = matches!(word, "import" | "export").then(|| statement(tokens, at)).flatten() {
            (at, imports) = (literal + 1, true);
            continue;
        }
        match (tokens.sort(at), word) {
            (_, "require") if tokens.sort(at + 2) == Sort::Text => (at, imports) = (tokens.partner(at + 1), true),
            (_, "class" | "interface" | "enum" | "declare" | "true" | "false" | "null") => return false,
            (_, "type") if tokens.is(at + 2, b'=') => return false,
            (Sort::Text, _) if !imports && tokens.starts_line(at) => {}
            (
                Sort::Word
                | Sort::Open(b'{')
                | Sort::Close(_)
                | Sort::Operator
                | Sort::Mark(b'=' | b'.' | b',' | b';' | b':'),
                _,
            ) => {}
            _ => return false,
        }
        at += 1;
    }
    imports && exports
}
