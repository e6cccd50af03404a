//! The order of a selection: the tests that are likeliest to run the change come first.

use std::collections::BTreeSet;

use depgraph_core::path::{file_name, module_path};
use depgraph_core::uses::test_subject;

use super::chains::Chain;
use super::costs::{CALL, Cost};
use super::{SelectedTest, TestReason};

/// For each doubling of the lines from which a test leads to the change.
const PER_START: i64 = 3;
/// For a test that is named for the file of a seed.
pub(super) const NAMED_FOR_SEED: i64 = 25;
/// For one whose name is among the words of a seed's name or file.
const NAMED_LIKE_SEED: i64 = 15;
/// For one whose name is among those of a step on its way there.
const NAMED_LIKE_STEP: i64 = 6;
/// What a test counts as that has no chain, and only its name.
pub(super) const NO_CHAIN: i64 = 5 * CALL as i64;

/// Lower is likelier.
pub(super) fn doubt(test: &str, chain: &Chain) -> i64 {
    let subject = words(test_subject(test).unwrap_or_default());
    let is_named_like = |step: &&crate::Step| {
        let names = step.symbol.iter().map(String::as_str).chain([file_name(module_path(&step.file))]);
        step.file != test && !subject.is_empty() && subject.is_subset(&names.flat_map(words).collect())
    };
    let name = match chain.steps.split_last() {
        Some((seed, _)) if is_named_like(&seed) => NAMED_LIKE_SEED,
        Some((_, earlier)) if earlier.iter().any(|step| is_named_like(&step)) => NAMED_LIKE_STEP,
        _ => 0,
    };
    let doublings: Cost = chain.starts.max(1).ilog2();
    i64::from(chain.cost) - PER_START * i64::from(doublings) - name
}

pub(crate) fn rank(tests: &mut [SelectedTest]) {
    let class = |test: &SelectedTest| if test.reason == TestReason::Name { TestReason::Reference } else { test.reason };
    tests.sort_by(|a, b| (class(a), a.doubt, a.depth, &a.file).cmp(&(class(b), b.doubt, b.depth, &b.file)));
}

/// The words of a name, in lower case and without a plural's ending.
fn words(name: &str) -> BTreeSet<String> {
    let mut spaced = String::with_capacity(name.len() + 4);
    let mut previous = ' ';
    for letter in name.chars() {
        if letter.is_uppercase() && !previous.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
        previous = letter;
    }
    let words = spaced.split(|letter: char| !letter.is_alphanumeric()).map(|word| word.trim_end_matches('s'));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
