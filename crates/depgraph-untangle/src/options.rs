//! Thresholds, and which part of the project to look at.

use std::collections::BTreeMap;

/// What counts as a finding, and what may be repaired.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// From this many calls in a row, a chain is a warning. Less than 2 counts as 2.
    pub chain_warning: usize,
    /// From this many, it is critical.
    pub chain_critical: usize,
    /// A file that imports from more modules than this is a warning.
    pub fan_out_warning: usize,
    /// With more than this, it is critical.
    pub fan_out_critical: usize,
    /// A class with more public methods than this is a god class.
    pub class_methods: usize,
    /// So is one with more lines than this, if it also uses more than `class_modules`.
    pub class_lines: u32,
    /// See `class_lines`.
    pub class_modules: usize,
    /// Whether test code has findings too.
    pub include_tests: bool,
    /// The paths of the files to report on. `None` is all of them.
    pub files: Option<Vec<String>>,
    /// A file with more lines than this is split only if `split_anyway` has its path.
    pub large_file_lines: u32,
    /// See `large_file_lines`.
    pub split_anyway: Vec<String>,
    /// How many commits have changed each path. A finding in code that changes often comes earlier.
    pub commits: BTreeMap<String, usize>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            chain_warning: 3,
            chain_critical: 4,
            fan_out_warning: 10,
            fan_out_critical: 15,
            class_methods: 10,
            class_lines: 200,
            class_modules: 8,
            include_tests: false,
            files: None,
            large_file_lines: 400,
            split_anyway: Vec::new(),
            commits: BTreeMap::new(),
        }
    }
}
