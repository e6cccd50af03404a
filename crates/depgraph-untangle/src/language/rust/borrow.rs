//! What Rust's borrow checker and `?` allow at a site, and would not allow through a helper.

use depgraph_core::Symbol;

use crate::chain::call_path::CallPath;
use crate::chain::head;
use crate::chain::types::Callee;
use crate::edit::Reason;
use crate::text::{self, has_word};
use crate::tree::Tree;

pub(super) fn check(tree: &Tree, call_path: &CallPath, callees: &[Option<Callee>]) -> Result<(), Reason> {
    let (Some(Some(first)), Some((Some(last), before))) = (callees.first(), callees.split_last()) else {
        return Ok(());
    };
    // The helper's result borrows from the owner, which is right only if each call lends from the one before.
    let lends = |one: &Callee| one.result.contains('&') && !one.result.contains('\'');
    if may_borrow(tree, last) && !before.iter().flatten().all(lends) {
        let name = &last.symbol.name;
        return Err(format!("the result of `{name}()` borrows from a value that would not outlive the helper"));
    }
    // Once a call gives an owned value, the site is free to use the owner again.
    let (owner, mut later) =
        (text::word_at(call_path.head, 0), call_path.arguments.iter().skip(call_path.segments[0].keywords.len()));
    let is_exclusive = first.signature.receiver.as_ref().is_none_or(|it| tree.slice(first.symbol.file, it) != "&self");
    let conflicts = |argument: &&str| {
        has_word(argument, owner) && (is_exclusive || argument.contains("mut ") || !argument.contains('&'))
    };
    if later.any(conflicts) && !before.iter().flatten().all(lends) {
        return Err(format!("an argument uses `{owner}`, which the helper would still be borrowing"));
    }
    let tried = call_path.segments.iter().zip(callees).filter(|(segment, _)| segment.is_optional());
    let fails_alike = |one: &Callee| {
        failure(one.result) == failure(last.result)
            && (one.symbol.file == last.symbol.file || one.result.starts_with("Option<"))
    };
    if !tried.into_iter().all(|(_, callee)| callee.as_ref().is_some_and(fails_alike)) {
        return Err("its calls fail with different types, which `?` converts".to_owned());
    }
    Ok(())
}

fn may_borrow(tree: &Tree, callee: &Callee) -> bool {
    let has_lifetime = |ty: &Symbol| head(tree, ty).contains("<'");
    let mut types = callee.signature.result.iter().flat_map(|result| tree.targets(callee.symbol.file, result));
    callee.result.contains(['&', '\''])
        || has_word(callee.result, "impl")
        || types.any(|ty| has_lifetime(tree.symbol(ty)))
}

/// A result's type without its first argument: `Result` and `Error>` of `Result<(A, B), Error>`.
fn failure(result: &str) -> Option<(&str, &str)> {
    let (wrapper, arguments) = result.split_once('<')?;
    let mut depth = 0;
    let ends_first = |c: char| {
        depth += i32::from("<([".contains(c)) - i32::from(">)]".contains(c));
        c == ',' && depth == 0
    };
    Some((wrapper, arguments.split_once(ends_first).map_or("", |(_, rest)| rest.trim())))
}
