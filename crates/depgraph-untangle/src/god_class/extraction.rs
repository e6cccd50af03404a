//! The jobs that a long class would best give to classes of their own.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::job::{self, Job, Piece};
use crate::text::listed;

/// Fewer methods than this are a long function with its steps, and no class. The second number is for a huge class.
const LEAST_METHODS: (usize, usize) = (5, 4);
/// A job is worth its class if it has this many lines for each tie to what stays.
const LINES_FOR_A_TIE: (u32, u32) = (25, 15);
/// With more ties than this, the new class must hold the old object. Only a huge class gains by that.
const MOST_TIES: u32 = 12;
/// The jobs together must take out one in this many lines, unless the class is huge.
const LEAST_SHARE: u32 = 6;
const SHOWN_JOBS: usize = 3;

/// A field is passed in. A method takes a callback or the old object, and so counts twice.
fn ties(job: &Job) -> u32 {
    (job.needed_fields.len() + 2 * job.needed_methods.len()) as u32
}

/// The plan, and whether its jobs would do without the old object. `None` if too little is loose enough.
pub(super) fn advice(methods: &BTreeMap<&str, Piece>, is_huge: bool) -> Option<(String, bool)> {
    let is_worth_a_class = |job: &Job| {
        let is_loose = ties(job) <= MOST_TIES && !job.is_recursive;
        if is_huge {
            // What a required method such as `render` alone leads to may be anything.
            let has_a_purpose = is_loose || job.leaders.iter().all(|leader| job.moved.contains(leader));
            has_a_purpose && job.moved.len() >= LEAST_METHODS.1 && LINES_FOR_A_TIE.1 * ties(job) <= job.lines
        } else {
            // Code outside the project may call what is public.
            let is_internal = 2 * job.moved.iter().filter(|name| methods[*name].is_public).count() <= job.moved.len();
            is_loose && is_internal && job.moved.len() >= LEAST_METHODS.0 && LINES_FOR_A_TIE.0 * ties(job) <= job.lines
        }
    };
    let mut candidates = job::candidates(methods);
    candidates.retain(is_worth_a_class);
    candidates.sort_by_key(|job| Reverse(LINES_FOR_A_TIE.0 * job.lines / (ties(job) + MOST_TIES)));
    let mut jobs: Vec<Job> = Vec::new();
    for job in candidates {
        let overlaps = |other: &Job| job.moved.iter().any(|name| other.moved.contains(name));
        if jobs.len() < SHOWN_JOBS && !jobs.iter().any(overlaps) {
            jobs.push(job);
        }
    }
    let lines: u32 = jobs.iter().map(|job| job.lines).sum();
    if jobs.is_empty() || (!is_huge && LEAST_SHARE * lines < methods.values().map(|method| method.lines).sum()) {
        return None;
    }
    let which = if jobs.len() == 1 { "this job" } else { "each of these jobs" };
    let described: Vec<_> = jobs.iter().map(describe).collect();
    // What serves a method that must stay is the class's own job.
    let stands_alone = |job: &Job| {
        job.needed_methods.is_empty() && ties(job) <= MOST_TIES && job.leaders.iter().all(|it| job.moved.contains(it))
    };
    let plan = format!(
        "Take out {lines} lines by giving {which} a class of its own, to which the old methods pass their calls: {}.",
        described.join("; ")
    );
    Some((plan, jobs.iter().all(stands_alone)))
}

fn describe(job: &Job) -> String {
    let helpers = listed(job.moved.iter().filter(|name| !job.leaders.contains(name)));
    let (going, staying): (Vec<&str>, Vec<&str>) = job.leaders.iter().partition(|name| job.moved.contains(name));
    let what = match (listed(going), listed(staying)) {
        (going, _) if helpers.is_empty() => going,
        (going, staying) if going.is_empty() => format!("{helpers}, which serve only {staying}"),
        (going, staying) if staying.is_empty() => {
            format!("{going}, with the helpers that nothing else uses, {helpers}")
        }
        (going, staying) => format!("{going}, with the helpers that only {staying} uses too, {helpers}"),
    };
    match listed([&job.needed_methods[..], &job.needed_fields, &job.own_fields].concat()) {
        needs if needs.is_empty() => format!("{what} ({} lines)", job.lines),
        _ if ties(job) > MOST_TIES => format!("{what} ({} lines, which need a reference to the old object)", job.lines),
        needs => format!("{what} ({} lines, which need {needs})", job.lines),
    }
}
