//! Splits an import statement into the things that it imports, so that a change to one says nothing of the others.

use std::ops::Range;

use depgraph_core::{Language, Token};
use tree_sitter::Node;

use super::{hash, is_ecma, layout, token};

/// Whether `node` is a statement that only imports or re-exports.
pub(super) fn is_import(language: Language, node: Node) -> bool {
    match (language, node.kind()) {
        (Language::C | Language::Cpp, "preproc_include")
        | (Language::CSharp, "using_directive")
        | (Language::Go | Language::Java, "import_declaration")
        | (Language::Kotlin, "import_header")
        | (Language::Php, "namespace_use_declaration")
        | (Language::Python, "import_from_statement")
        | (Language::Rust, "use_declaration" | "extern_crate_declaration")
        | (_, "import_statement") => true,
        (Language::Rust, "mod_item") => node.child_by_field_name("body").is_none(),
        (_, "export_statement") => {
            node.child_by_field_name("source").is_some()
                || node.named_child(0).is_some_and(|first| first.kind() == "export_clause")
        }
        _ => false,
    }
}

/// One token for each thing that the statement of these `words` imports. `seed` tells apart the blocks it may lie in.
pub(super) fn tokens(language: Language, statement: &Range<usize>, words: &[&str], seed: u64) -> Vec<Token> {
    let words: Vec<&str> = words.iter().copied().filter(|word| !matches!(*word, "(" | ")" | ";")).collect();
    let exported = matches!(words.first(), Some(&("export" | "pub" | "global")));
    let (head, list, tail) = split_around_list(language, &words);
    let paths = match language {
        Language::Go => list.split_inclusive(|word| word.starts_with(['"', '`'])).map(<[_]>::to_vec).collect(),
        Language::C | Language::Cpp | Language::CSharp => vec![list.to_vec()],
        _ => expand(list),
    };
    let paths = if paths.is_empty() { vec![Vec::new()] } else { paths };
    let import = |path: &Vec<&str>| {
        let words = head.iter().chain(path).chain(tail).map(|word| layout::unquoted(language, word).unwrap_or(word));
        let fingerprint = words.fold(seed, |seed, word| hash(word, seed));
        let role = if is_namespace(language, path) { Token::NAMESPACE_IMPORT } else { Token::IMPORT };
        let mut token = token(statement.clone(), fingerprint, role);
        token.binds = bound_name(language, head, path).filter(|_| role == Token::IMPORT).map(Box::from);
        token.exported = exported;
        token
    };
    paths.iter().map(import).collect()
}

/// The words before the list of what is imported, that list, and the words after it.
fn split_around_list<'a>(language: Language, words: &'a [&'a str]) -> (&'a [&'a str], &'a [&'a str], &'a [&'a str]) {
    let (start, end) = match language {
        Language::Python => (words.iter().position(|word| *word == "import").map_or(0, |at| at + 1), words.len()),
        Language::Go => (1, words.len()),
        _ if is_ecma(language) => {
            let is_type = words.get(1) == Some(&"type") && !matches!(words.get(2), Some(&("from" | "," | "=")));
            let path = words.windows(2).position(|pair| pair[0] == "from" && pair[1].starts_with(['"', '\'']));
            (1 + usize::from(is_type), path.unwrap_or(words.len()))
        }
        _ => (0, words.len()),
    };
    let (before_tail, tail) = words.split_at(end);
    let (head, list) = before_tail.split_at(start.min(end));
    (head, list, tail)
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

fn is_namespace(language: Language, path: &[&str]) -> bool {
    let last = path.last().copied().unwrap_or_default();
    match language {
        Language::C | Language::Cpp => last.starts_with('<'),
        Language::CSharp => !path.contains(&"="),
        Language::Java | Language::Kotlin | Language::Rust => last.ends_with('*'),
        _ => false,
    }
}

fn bound_name<'a>(language: Language, head: &[&str], path: &[&'a str]) -> Option<&'a str> {
    let name = match (language, path) {
        (Language::C | Language::Cpp, _) | (_, []) => return None,
        _ if path.contains(&"=") => path.iter().copied().take_while(|word| *word != "=").last()?,
        (Language::Go, [package]) => package.trim_matches(['"', '`']).rsplit('/').next()?,
        (Language::Go, [alias, ..]) => alias,
        (Language::Python, [package, ..]) if head == ["import"] && !path.contains(&"as") => package,
        (Language::Rust, [.., module, "::", "self"]) => module,
        (_, [.., last]) => last,
    };
    let is_name = name != "_" && name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '$'));
    is_name.then_some(name)
}
