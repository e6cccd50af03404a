//! Scores a dependent, and turns all the scores into a verdict.

use crate::{ChangeKind, Coverage, Dependent, Impact, Risk, Scoring, Verdict};

impl Scoring {
    pub(super) fn score(&self, depth: u32, days: Option<u32>, coverage: Coverage) -> f64 {
        let band = days.map_or(1, |days| self.age_days.iter().filter(|&&last| days > last).count());
        let product = self.depth_weights[depth.clamp(1, 3) as usize - 1]
            * self.age_weights[band]
            * self.coverage_weights[coverage as usize];
        // Rounding keeps 0.6 × 1.5 from landing just under a threshold of 0.9.
        (product * 1000.0).round() / 1000.0
    }

    pub(super) fn risk(&self, score: f64) -> Risk {
        [Risk::Low, Risk::Medium, Risk::High, Risk::Critical]
            [self.risk_scores.iter().filter(|&&least| score >= least).count()]
    }
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// The verdict and its reason.
pub(super) fn judge(impact: &Impact, scoring: &Scoring) -> (Verdict, String) {
    let (verdict, reason) = first_rule(impact, scoring);
    if verdict > Verdict::Caution && is_gentle(impact) {
        return (Verdict::Caution, format!("{reason}, but tests reach what the diff changes"));
    }
    (verdict, reason)
}

/// Whether tests reach all that the diff changes, and each user of a changed signature that it leaves alone.
fn is_gentle(impact: &Impact) -> bool {
    let users_run = impact.dependents.iter().all(|one| one.depth > 1 || !one.scored || one.exercised);
    let harmless = |change: &crate::Change| match change.kind {
        _ if change.in_test => true,
        ChangeKind::Added | ChangeKind::Cosmetic => true,
        ChangeKind::Body => change.tested != Some(false),
        ChangeKind::Signature | ChangeKind::Removed => {
            (change.untouched.is_empty() || users_run) && change.tested != Some(false)
        }
    };
    impact.is_diff && impact.breaks.is_empty() && impact.changes.iter().all(harmless)
}

fn first_rule(impact: &Impact, scoring: &Scoring) -> (Verdict, String) {
    let count =
        |test: &dyn Fn(&Dependent) -> bool| impact.dependents.iter().filter(|one| one.scored && test(one)).count();
    let all = count(&|_| true);
    let direct = count(&|dependent| dependent.depth == 1);
    let is_bare = |dependent: &Dependent| dependent.depth == 1 && dependent.coverage == Coverage::Untested;
    let untested = count(&is_bare);
    let neglected =
        count(&|dependent| is_bare(dependent) && dependent.age.days.is_some_and(|days| days > scoring.age_days[1]));
    let not_tested = count(&|dependent| dependent.depth == 1 && dependent.coverage != Coverage::Tested);
    let critical = count(&|dependent| dependent.risk == Risk::Critical);
    let high = count(&|dependent| dependent.risk == Risk::High);
    let reaches = || format!("it reaches {}", counted(all, "file", "files"));
    let direct_with =
        |count, what| format!("{} {what}", counted(count, "direct dependent has", "direct dependents have"));
    let at_risk = |count, risk| format!("{} at {risk} risk", counted(count, "dependent is", "dependents are"));

    if direct >= scoring.dangerous_direct && 2 * neglected > direct {
        (Verdict::Dangerous, format!("{neglected} of {direct} direct dependents are untested and stale"))
    } else if all > scoring.dangerous_files && critical > 0 {
        (Verdict::Dangerous, format!("{}, {critical} of them at critical risk", reaches()))
    } else if !impact.breaks.is_empty() {
        (Verdict::Risky, format!("it breaks {}", counted(impact.breaks.len(), "line", "lines")))
    } else if untested >= scoring.risky_untested.max(1) {
        (Verdict::Risky, direct_with(untested, "no test"))
    } else if critical > 0 {
        (Verdict::Risky, at_risk(critical, "critical"))
    } else if all > scoring.risky_files {
        (Verdict::Risky, reaches())
    } else if !impact.suspects.is_empty() {
        (Verdict::Caution, format!("it may break {}", counted(impact.suspects.len(), "line", "lines")))
    } else if not_tested > 0 {
        (Verdict::Caution, direct_with(not_tested, "no dedicated test"))
    } else if high > 0 {
        (Verdict::Caution, at_risk(high, "high"))
    } else if all >= scoring.caution_files.max(1) {
        (Verdict::Caution, reaches())
    } else if let Some(unknown) = impact.unknown.first() {
        (Verdict::Caution, format!("not all that it reaches can be seen ({}: {})", unknown.file, unknown.cause))
    } else if all > 0 {
        (Verdict::Safe, format!("{}, and every direct dependent is tested", reaches()))
    } else if !impact.dependents.is_empty() {
        (Verdict::Safe, "only examples, benchmarks or re-exports depend on it".to_owned())
    } else if impact.is_diff && impact.changes.iter().all(|change| change.kind == ChangeKind::Cosmetic) {
        (Verdict::Safe, "no code has changed".to_owned())
    } else {
        (Verdict::Safe, "no other source file depends on it".to_owned())
    }
}
