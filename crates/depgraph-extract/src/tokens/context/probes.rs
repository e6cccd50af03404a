//! Code that asks whether a name exists before it uses it, at once or by way of a flag.

use std::ops::Range;

use depgraph_core::context::GuardKind;
use depgraph_core::traits::{Failures, Probe};
use rustc_hash::FxHashMap;

use super::place::{Place, named_children};
use super::uses::is_dereferenced;
use super::{Notes, has_any, is_listed, quoted_words, words};
use crate::syntax::SyntaxNode;

const EXITS: &str = "break continue die exit markTestSkipped next raise return skip skipTest throw";

/// A name, or `None` for whatever an optional library defines.
type Asked<'t> = Option<&'t str>;

#[derive(Default)]
pub(super) struct Probes<'t> {
    /// The variables that hold the answer of a probe.
    flags: FxHashMap<&'t str, Vec<Asked<'t>>>,
    /// Each word in a condition, which may turn out to be a flag.
    tested: Vec<(&'t str, Test<'t>)>,
}

/// The statement in which something is asked.
struct Test<'t> {
    statement: Range<usize>,
    rest_of_block: Range<usize>,
    /// Its text, if its own condition asks whether something is absent.
    if_absent: Option<&'t str>,
}

impl<'t> Test<'t> {
    fn at(place: &Place<'_, 't>) -> Self {
        let statement = place.statement();
        let condition = statement.child_by_field_name("condition").map(|condition| place.range_of(condition));
        let asks_if_absent = condition.filter(|condition| condition.contains(&place.range().start)).is_some_and(|it| {
            let condition = place.slice(it);
            statement.kind().starts_with("unless")
                || condition.contains('!')
                || has_any(condition, "not undefined None null")
        });
        let if_absent = asks_if_absent.then(|| place.text_of(statement));
        Self { statement: place.statement_range(), rest_of_block: place.rest_of_block(), if_absent }
    }

    /// It governs its own statement. One that leaves or fills in for what is absent governs the rest of its block.
    fn guard(&self, name: Asked, notes: &mut Notes) {
        let settles = |code: &str| has_any(code, EXITS) || name.is_some_and(|name| defines(code, name));
        let range = if self.if_absent.is_some_and(settles) { &self.rest_of_block } else { &self.statement };
        notes.guard(range.clone(), GuardKind::Probes(name.map(Box::from)));
    }
}

impl<'t> Probes<'t> {
    pub(super) fn read(&mut self, rules: &Failures, place: &Place<'_, 't>, notes: &mut Notes) {
        let names = asked_names(rules.probe, place);
        if !names.is_empty() {
            let test = Test::at(place);
            for &name in &names {
                test.guard(Some(name), notes);
            }
            if let Some(flag) = assigned_name(place) {
                self.flags.entry(flag).or_default().extend(names.into_iter().map(Some));
            }
        }
        let Some(word) = place.word() else { return };
        if matches!(word, "True" | "False" | "true" | "false") {
            self.read_outcome_of_try(place);
        } else if place.is_in_condition() || place.after().starts_with(" &&") || place.before().ends_with(" if ") {
            self.tested.push((word, Test::at(place)));
        }
    }

    /// `HAVE_X = True`, in a `try` that uses or loads `x`.
    fn read_outcome_of_try(&mut self, place: &Place<'_, 't>) {
        let around = place.ancestors().take(5).find(|node| matches!(node.kind(), "try_statement" | "begin"));
        let Some((attempt, flag)) = around.zip(assigned_name(place)) else { return };
        let tried = place.text_of(attempt.child_by_field_name("body").unwrap_or(attempt));
        let asked = self.flags.entry(flag).or_default();
        if has_any(tried, "require require_relative") {
            asked.push(None);
        } else {
            asked.extend(words(tried).map(Some));
        }
    }

    pub(super) fn follow_flags(mut self, notes: &mut Notes) {
        for names in self.flags.values_mut() {
            names.sort_unstable();
            names.dedup();
        }
        for (word, test) in &self.tested {
            for &name in self.flags.get(word).into_iter().flatten() {
                test.guard(name, notes);
            }
        }
    }
}

/// The names whose existence is asked about at `place`.
fn asked_names<'t>(form: Probe, place: &Place<'_, 't>) -> Vec<&'t str> {
    if place.is_string() {
        let is_looked_up = [" in ", " not in "].iter().any(|operator| place.after().starts_with(operator));
        return if is_looked_up { words(place.text()).collect() } else { Vec::new() };
    }
    let Some(word) = place.word() else { return Vec::new() };
    let arguments = || place.arguments().map_or("", |list| place.text_of(list));
    match form {
        Probe::Quoted(functions) => {
            let has_default = word == "getattr" && place.arguments().is_some_and(|it| named_children(it).len() > 2);
            if has_default || is_listed(functions, word) { quoted_words(arguments()).collect() } else { Vec::new() }
        }
        Probe::Calls { functions, .. } if is_listed(functions, word) => {
            words(arguments()).map(|word| word.trim_start_matches('$')).collect()
        }
        Probe::Calls { suffix: Some(suffix), .. } if place.after().starts_with(suffix) => vec![word],
        Probe::Read if word == "existsSync" => quoted_words(arguments()).collect(),
        Probe::Read if place.after().starts_with("?.") || is_read_as_test(place) => vec![word],
        _ => Vec::new(),
    }
}

/// Whether a script reads the name only to see if it is there.
fn is_read_as_test(place: &Place) -> bool {
    let is_test = |node: SyntaxNode| matches!(place.field(node, "operator"), "&&" | "||" | "??" | "typeof");
    place.node().is_named()
        && !is_dereferenced(place)
        && (place.is_in_condition() || place.ancestors().take(3).any(is_test))
}

/// The variable that the statement around `place` assigns to.
fn assigned_name<'t>(place: &Place<'_, 't>) -> Option<&'t str> {
    let start = place.statement().start_byte();
    let mut within = place.ancestors().take_while(|node| node.start_byte() >= start);
    let target = within.find_map(|node| match node.kind() {
        "assignment" | "assignment_expression" => node.child_by_field_name("left"),
        "variable_declarator" => node.child_by_field_name("name"),
        _ => None,
    })?;
    words(place.text_of(target)).next_back().map(|word| word.trim_start_matches('$'))
}

fn defines(code: &str, name: &str) -> bool {
    code.match_indices(name).any(|(at, _)| {
        let is_declared = ["def ", "function ", "class "].iter().any(|keyword| code[..at].ends_with(keyword));
        is_declared || code[at + name.len()..].starts_with(" = ")
    })
}
