//! The literals that are given to a header, flag or key with a secret's name.

use std::ops::Range;

use super::{QUOTES, names, span_of};

/// What gives a value to a name, the longer before the shorter.
const ASSIGNMENTS: [&str; 12] = ["===", "!==", "||=", "??=", "==", "!=", "=>", ":=", "?=", "=", ":", "to "];
/// The first argument of these is the name of a module, a setting or a page.
const LOOKUPS: [&str; 11] =
    ["require", "import", "import_module", "__import__", "get", "getenv", "Getenv", "env", "var", "fetch", "post"];
/// Words of a program that stand where configuration has a value.
const KEYWORDS: [&str; 12] =
    ["str", "string", "String", "bytes", "bool", "true", "false", "null", "None", "nil", "await", "new"];

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

pub(super) fn of_secret_names(text: &str) -> Vec<Range<usize>> {
    let mut search = Search { text, found: Vec::new() };
    let (mut at, mut open_quote) = (0, None);
    while let Some(character) = text[at..].chars().next() {
        let length = span_of(&text[at..], is_in_name);
        if length > 0 {
            search.after_name(at..at + length, open_quote);
        } else if open_quote == Some(character) {
            open_quote = None;
        } else if open_quote.is_none() && QUOTES.contains(&character) {
            open_quote = Some(character);
        }
        at += length.max(character.len_utf8());
    }
    search.found
}

struct Search<'a> {
    text: &'a str,
    found: Vec<Range<usize>>,
}

impl Search<'_> {
    /// The offset of `rest`, which is an end of the text.
    fn offset(&self, rest: &str) -> usize {
        self.text.len() - rest.len()
    }

    fn mask(&mut self, rest: &str, length: usize) {
        let start = self.offset(rest);
        self.found.push(start..start + length);
    }

    /// Finds what is given to the word at `span`. `open_quote` began the string that the word stands in.
    fn after_name(&mut self, span: Range<usize>, open_quote: Option<char>) {
        let (before, name, after) = (&self.text[..span.start], &self.text[span.clone()], &self.text[span.end..]);
        let next = after.trim_start();
        if matches!(name, "-u" | "--user") && next[..word_length(next)].contains(':') {
            return self.argument(next);
        }
        if !names::is_secret(name) || after.starts_with("::") {
            return;
        }
        let quote = after.trim_start_matches('\\').strip_prefix(QUOTES);
        let is_quoted = before.trim_end_matches(|c| is_in_name(c) || c == '.').ends_with(QUOTES);
        if let Some(after_quote) = quote.filter(|_| is_quoted) {
            let next = after_quote.trim_start_matches([']', ' ']);
            if let Some(value) = after_value_key(next).or(after_assignment(next)).or(next.strip_prefix(',')) {
                self.expression(value);
            }
        } else if name.starts_with('-') && after.starts_with([' ', '\t', ',', '=']) {
            self.argument(after[1..].trim_start());
        } else if let Some(value) = after_value_key(next).or(after_assignment(next)) {
            self.assigned(name, after, value, open_quote);
        } else if after.starts_with('(') && names::takes_secret(name) {
            self.expression(after);
        } else if let Some(content) = after.strip_prefix('>').filter(|_| before.ends_with('<')) {
            self.mask(content, content.find("</").unwrap_or(0));
        } else if after.starts_with([' ', '\t']) {
            self.beside(before, name, next);
        }
    }

    /// A value with only a space before it, or with a type as well.
    fn beside(&mut self, before: &str, name: &str, value: &str) {
        // Go imports a package under a name in this way: `token "go/token"`.
        let is_import = !name.contains(|c: char| c.is_uppercase() || c == '_') && value.contains('/');
        if name == "Bearer" || before.ends_with("ENV ") {
            self.argument(value);
        } else if let Some(value) = value.strip_prefix("string").map(str::trim_start).and_then(after_assignment) {
            self.expression(value);
        } else if literal(value).is_some() && !is_import {
            self.argument(value);
        }
    }

    /// One word of a command line.
    fn argument(&mut self, value: &str) {
        match literal(value) {
            Some((content, length, _)) => self.mask(content, length),
            None if value.starts_with("--") || value.starts_with("${{") => {}
            None => self.mask(value, word_length(value)),
        }
    }

    /// `value` follows `name`, `=` or `:`, and perhaps spaces. `after` is all that follows `name`.
    fn assigned(&mut self, name: &str, after: &str, value: &str, open_quote: Option<char>) {
        let operator = &after[..after.len() - value.len()];
        let rest_of_line = &value[..span_of(value, |c| c != '\n' && Some(c) != open_quote)];
        match open_quote {
            // The string ends here, and the value is added to it.
            Some(quote) if value.starts_with(quote) && value[1..].trim_start().starts_with(['+', '.', ',', ')']) => {
                self.expression(value[1..].trim_start());
            }
            _ if literal(value).is_some() => self.expression(value),
            Some(_) if operator.contains(':') => self.mask(value, rest_of_line.len()),
            Some(_) => self.mask(value, span_of(rest_of_line, |c| !c.is_whitespace() && !matches!(c, ';' | '&'))),
            None if is_code(name, operator, value) => self.expression(value),
            None if operator.contains(':') && !rest_of_line.contains([',', '}']) => {
                self.mask(value, rest_of_line.len());
            }
            None => self.argument(value),
        }
    }

    /// The strings in the expression that `rest` starts with.
    fn expression(&mut self, mut rest: &str) {
        let is_arguments = rest.starts_with('(');
        let mut depth = 0;
        rest = rest.trim_start();
        while let Some(character) = rest.chars().next() {
            if let Some((content, length, after)) = literal(rest).filter(|_| !rest.starts_with("'static ")) {
                if !is_looked_up(&self.text[..self.offset(rest)], content) {
                    self.mask(content, length);
                }
                rest = after;
                continue;
            }
            match character {
                '(' | '[' | '{' => depth += 1,
                ')' if is_arguments && depth == 1 => return,
                ')' | ']' | '}' | ',' | ';' | '\n' if depth == 0 => return,
                ')' | ']' | '}' => depth -= 1,
                _ => {}
            }
            rest = &rest[character.len_utf8()..];
        }
    }
}

fn after_assignment(text: &str) -> Option<&str> {
    ASSIGNMENTS.iter().find_map(|operator| text.strip_prefix(operator)).map(str::trim_start)
}

/// For a pair that is written `name="password" value="..."`.
fn after_value_key(text: &str) -> Option<&str> {
    let key = text.trim_start_matches([',', ' ', '"']).strip_prefix("value")?;
    after_assignment(key.trim_start_matches(['"', ' ']))
}

/// The length of a bare word, without the punctuation of a list around it.
fn word_length(text: &str) -> usize {
    let word = &text[..span_of(text, |c| !c.is_whitespace() && !QUOTES.contains(&c))];
    let closers: &[char] = if word.contains('{') { &[',', ';', ']'] } else { &[',', ';', ']', '}', ')'] };
    word.trim_end_matches(closers).len()
}

/// If `text` starts with a string: the text from its content on, the length of that content, and what follows it.
/// A string that does not end takes all of the text.
fn literal(text: &str) -> Option<(&str, usize, &str)> {
    let quote = ["\"\"\"", "'''", "\\\"", "\"", "'", "`"].into_iter().find(|quote| text.starts_with(quote))?;
    let content = &text[quote.len()..];
    let mut characters = content.char_indices();
    while let Some((at, character)) = characters.next() {
        if let Some(after) = content[at..].strip_prefix(quote) {
            return Some((content, at, after));
        }
        if character == '\\' {
            characters.next();
        }
    }
    Some((content, content.len(), ""))
}

/// Whether a string says where a value comes from, as in `env["TOKEN"]` and `require("./token")`.
fn is_looked_up(before: &str, content: &str) -> bool {
    let before = before.trim_end();
    let word_before = |bracket: char| before.strip_suffix(bracket)?.rsplit(|c| !is_in_name(c)).next();
    word_before('[').is_some_and(|indexed| !indexed.is_empty())
        || word_before('(').is_some_and(|function| LOOKUPS.contains(&function))
        || content.starts_with("./")
        || content.starts_with("../")
}

/// Whether a bare `value` is a program's expression or type, and not a value of YAML, INI or a shell.
fn is_code(name: &str, operator: &str, value: &str) -> bool {
    let path = &value[..span_of(value, |c| c.is_alphanumeric() || "_.:$&*".contains(c))];
    let (after, next) = (&value[path.len()..], value[path.len()..].trim_start());
    let has_prefixed_string = path.len() <= 2 && after.trim_start_matches(['#', '@']).starts_with(QUOTES);
    if after.starts_with(['(', '[', '{', '<']) || after.starts_with("!(") || has_prefixed_string {
        return true;
    }
    let is_plain_name = !path.is_empty() && !path.contains(|c: char| c.is_ascii_digit());
    let is_whole = after.is_empty() || after.starts_with([' ', '\n', ',', ';', ')', '}', '?']);
    let is_in_program = next.starts_with([',', ';', ')', '}', '=', '|', '?', '{']) || operator.contains(" =");
    let is_own_type = path.eq_ignore_ascii_case(&name.replace('_', ""));
    KEYWORDS.contains(&path) && is_whole || is_plain_name && is_whole && (is_in_program || is_own_type)
}
