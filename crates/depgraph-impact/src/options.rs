//! What a caller can choose: how far to look, and the weights and thresholds of the verdict.

use std::collections::BTreeSet;

use depgraph_core::PathPattern;

use crate::{Error, ErrorKind};

/// How [`blast_radius`](crate::blast_radius) works.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many hops from file to file to report.
    pub depth: u32,
    /// If given, only these paths are expanded past the first hop.
    pub scope: Option<BTreeSet<String>>,
    /// Whether to list tests. They count towards coverage either way.
    pub tests: bool,
    /// The time from which ages are counted, in seconds since 1970. Left at 0, all known history is fresh.
    pub now: i64,
    /// The weights and thresholds.
    pub scoring: Scoring,
    /// Which paths to mark as sensitive.
    pub sensitive: Sensitive,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            depth: 3,
            scope: None,
            tests: true,
            now: 0,
            scoring: Scoring::default(),
            sensitive: Sensitive::default(),
        }
    }
}

/// A dependent scores depth × staleness × coverage, and the scores decide the verdict.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scoring {
    /// At depth 1, 2, and 3 or more.
    pub depth_weights: [f64; 3],
    /// The last day of each of the first three age bands. A file past the second is stale.
    pub age_days: [u32; 3],
    /// For each age band. An unknown age takes the second.
    pub age_weights: [f64; 4],
    /// For tested, partly tested and untested files.
    pub coverage_weights: [f64; 3],
    /// The least score of medium, high and critical risk.
    pub risk_scores: [f64; 3],
    /// From this many dependents, the verdict is at least `CAUTION`.
    pub caution_files: usize,
    /// Over this many, it is at least `RISKY`.
    pub risky_files: usize,
    /// Over this many, one of them critical, it is `DANGEROUS`.
    pub dangerous_files: usize,
    /// From this many untested direct dependents, it is at least `RISKY`.
    pub risky_untested: usize,
    /// From this many direct dependents, most of them untested and stale, it is `DANGEROUS`.
    pub dangerous_direct: usize,
}

impl Default for Scoring {
    fn default() -> Self {
        Self {
            depth_weights: [1.0, 0.6, 0.3],
            age_days: [30, 180, 365],
            age_weights: [0.5, 1.0, 1.5, 2.0],
            coverage_weights: [0.5, 1.0, 2.0],
            risk_scores: [0.5, 1.0, 2.0],
            caution_files: 20,
            risky_files: 50,
            dangerous_files: 80,
            risky_untested: 2,
            dangerous_direct: 3,
        }
    }
}

const SENSITIVE_WORDS: &str = "auth authn authz authentication authorization billing checkout credential crypto \
                               cryptography encryption login oauth password payment permission secret security";

/// The paths where a mistake costs most.
#[derive(Clone, Debug)]
pub struct Sensitive {
    words: Vec<String>,
    patterns: Vec<PathPattern>,
}

impl Default for Sensitive {
    /// Payment, authentication, cryptography and the like.
    fn default() -> Self {
        Self { words: SENSITIVE_WORDS.split(' ').map(str::to_owned).collect(), patterns: Vec::new() }
    }
}

impl Sensitive {
    /// A plain word matches that word, or its plural, anywhere in a path. Anything else is a path or a glob.
    pub fn new(entries: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let mut sensitive = Self { words: Vec::new(), patterns: Vec::new() };
        for entry in entries {
            let entry = entry.as_ref();
            if entry.chars().all(char::is_alphanumeric) {
                sensitive.words.push(entry.to_lowercase());
            } else {
                let pattern = PathPattern::new(entry);
                sensitive.patterns.push(pattern.map_err(|error| Error::new(ErrorKind::BadOption, error.to_string()))?);
            }
        }
        Ok(sensitive)
    }

    /// Whether `path` is sensitive.
    pub fn matches(&self, path: &str) -> bool {
        let listed = |word: &str| self.words.iter().any(|one| one == word || word.strip_suffix('s') == Some(one));
        let mut spaced = String::with_capacity(path.len());
        let mut previous = ' ';
        for letter in path.chars() {
            if letter.is_uppercase() && previous.is_lowercase() {
                spaced.push(' ');
            }
            spaced.extend(letter.to_lowercase());
            previous = letter;
        }
        spaced.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).any(listed)
            || self.patterns.iter().any(|pattern| pattern.matches(path))
    }
}

#[cfg(test)]
mod tests {
    use super::Sensitive;

    #[test]
    fn words_match_whole_and_globs_match_paths() {
        let default = Sensitive::default();
        assert!(
            ["shop/payments/card.py", "src/UserAuth.java", "a/reset_password.rb"].map(|p| default.matches(p))
                == [true; 3]
        );
        assert!(!default.matches("blog/author.py"));
        let own = Sensitive::new(["Ledger", "db/*.sql"]).unwrap();
        assert_eq!(["a/ledger.go", "db/up.sql", "auth.go"].map(|path| own.matches(path)), [true, true, false]);
        assert!(Sensitive::new(["db/{"]).is_err());
    }
}
