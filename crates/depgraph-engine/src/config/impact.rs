//! The `[impact]` section: the weights and thresholds of the verdict, and the sensitive and inert paths.

use depgraph_impact::{Options, Sensitive};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::ConfigFile;
use super::domains::Paths;
use crate::error::{Error, Result};

/// How `impact` scores a dependent (depth × staleness × coverage) and judges a change.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ImpactConfig {
    /// Domains, paths or globs whose changes affect no test.
    #[schemars(with = "Option<Paths>")]
    pub(super) inert: Option<Spanned<Paths>>,
    /// Words in a path, or globs, that mark it as sensitive. They replace the built-in words.
    sensitive: Option<Vec<String>>,
    /// At depth 1, 2, and 3 or more.
    depth_weights: Option<[f64; 3]>,
    /// The last day of each of the first three age bands. A file past the second is stale.
    age_days: Option<[u32; 3]>,
    /// For each age band. An unknown age takes the second.
    age_weights: Option<[f64; 4]>,
    /// For tested, partly tested and untested files.
    coverage_weights: Option<[f64; 3]>,
    /// The least score of medium, high and critical risk.
    risk_scores: Option<[f64; 3]>,
    /// From this many dependents, the verdict is at least CAUTION.
    caution_files: Option<usize>,
    /// Over this many dependents, it is at least RISKY.
    risky_files: Option<usize>,
    /// Over this many dependents, one of them critical, it is DANGEROUS.
    dangerous_files: Option<usize>,
    /// From this many untested direct dependents, it is at least RISKY.
    risky_untested: Option<usize>,
    /// From this many direct dependents, most of them untested and stale, it is DANGEROUS.
    dangerous_direct: Option<usize>,
}

impl ImpactConfig {
    /// The defaults, with what `file` sets.
    pub fn options(&self, file: &ConfigFile) -> Result<Options> {
        let mut options = Options::default();
        let scoring = &mut options.scoring;
        macro_rules! set {
            ($($key:ident),*) => { $(scoring.$key = self.$key.unwrap_or(scoring.$key);)* };
        }
        set!(depth_weights, age_days, age_weights, coverage_weights, risk_scores);
        set!(caution_files, risky_files, dangerous_files, risky_untested, dangerous_direct);

        let numbers: [(&str, &[f64]); 4] = [
            ("depth-weights", &scoring.depth_weights),
            ("age-weights", &scoring.age_weights),
            ("coverage-weights", &scoring.coverage_weights),
            ("risk-scores", &scoring.risk_scores),
        ];
        if let Some((key, _)) =
            numbers.iter().find(|(_, values)| values.iter().any(|value| !(0.0..=1e6).contains(value)))
        {
            return Err(fault(file, key, "has a value out of range").with_help("use numbers from 0 to 1000000"));
        }
        let orders = [("age-days", scoring.age_days.is_sorted()), ("risk-scores", scoring.risk_scores.is_sorted())];
        if let Some((key, _)) = orders.iter().find(|(_, sorted)| !sorted) {
            return Err(fault(file, key, "is out of order").with_help("put the smallest value first"));
        }
        if let Some(entries) = &self.sensitive {
            let bad_glob =
                |cause| fault(file, "sensitive", &format!("has a bad entry: {cause}")).with_help("correct the glob");
            options.sensitive = Sensitive::new(entries).map_err(bad_glob)?;
        }
        Ok(options)
    }
}

fn fault(file: &ConfigFile, key: &str, what: &str) -> Error {
    file.error(file.line_of(file.text.find(key).unwrap_or(0)), &format!("`{key}` {what}"))
}
