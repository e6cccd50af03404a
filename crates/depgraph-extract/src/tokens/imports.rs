//! Splits an import statement into the things that it imports, so that a change to one says nothing of the others.

use std::ops::Range;

use depgraph_core::Token;

use super::{hash, layout, token};
use crate::ecosystem::lexicon::{Imports, Lexicon, Paths};

/// One token for each thing that the statement of these `words` imports. `seed` tells apart the blocks it may lie in.
pub(super) fn tokens(lexicon: &Lexicon, statement: &Range<usize>, words: &[&str], seed: u64) -> Vec<Token> {
    let words: Vec<&str> = words.iter().copied().filter(|word| !matches!(*word, "(" | ")" | ";")).collect();
    let exported = matches!(words.first(), Some(&("export" | "pub" | "global")));
    let imports = &lexicon.imports;
    let listed = (imports.list)(&words);
    let (before_tail, tail) = words.split_at(listed.end);
    let (head, list) = before_tail.split_at(listed.start.min(listed.end));
    let paths = match imports.paths {
        Paths::Strings => list.split_inclusive(|word| word.starts_with(['"', '`'])).map(<[_]>::to_vec).collect(),
        Paths::One => vec![list.to_vec()],
        Paths::Commas => expand(list),
    };
    let paths = if paths.is_empty() { vec![Vec::new()] } else { paths };
    let import = |path: &Vec<&str>| {
        let words = head.iter().chain(path).chain(tail).map(|word| layout::unquoted(lexicon, word).unwrap_or(word));
        let fingerprint = words.fold(seed, |seed, word| hash(word, seed));
        let role = if (imports.is_namespace)(path) { Token::NAMESPACE_IMPORT } else { Token::IMPORT };
        let mut token = token(statement.clone(), fingerprint, role);
        token.binds = bound_name(imports, head, path).filter(|_| role == Token::IMPORT).map(Box::from);
        token.exported = exported;
        token
    };
    paths.iter().map(import).collect()
}

/// Writes out a list with braces: `a::{b, c::{d}}` gives `a::b` and `a::c::d`.
fn expand<'a>(list: &[&'a str]) -> Vec<Vec<&'a str>> {
    let mut paths = Vec::new();
    let mut path: Vec<&str> = Vec::new();
    // The length of the shared start, for each open brace.
    let mut shared = Vec::new();
    for &word in list.iter().chain(&[","]) {
        if word == "{" {
            // In JavaScript, the brace is what tells a named import from the default.
            path.extend(path.is_empty().then_some(word));
            shared.push(path.len());
        } else if matches!(word, "," | "}") {
            if path.len() > shared.last().copied().unwrap_or(0) {
                paths.push(path.clone());
            }
            shared.pop_if(|_| word == "}");
            path.truncate(shared.last().copied().unwrap_or(0));
        } else {
            path.push(word);
        }
    }
    paths
}

fn bound_name<'a>(imports: &Imports, head: &[&str], path: &[&'a str]) -> Option<&'a str> {
    let name = if path.contains(&"=") {
        path.iter().copied().take_while(|word| *word != "=").last()?
    } else {
        (imports.binds)(head, path)?
    };
    let is_name = name != "_" && name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '$'));
    is_name.then_some(name)
}
