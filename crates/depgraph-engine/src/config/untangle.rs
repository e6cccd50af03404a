//! The `[untangle]` section: the thresholds of the four rules.

use depgraph_untangle::Options;
use schemars::JsonSchema;
use serde::Deserialize;

use super::ConfigFile;
use crate::error::Result;

/// What `untangle` counts as a finding.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct UntangleConfig {
    /// From this many calls in a row, a chain is a warning. The default is 3.
    chain_warning: Option<usize>,
    /// From this many, it is critical. The default is 4.
    chain_critical: Option<usize>,
    /// A file that imports from more modules than this is a warning. The default is 10.
    fan_out_warning: Option<usize>,
    /// With more than this, it is critical. The default is 15.
    fan_out_critical: Option<usize>,
    /// A class with more public methods than this is a god class. The default is 10.
    class_methods: Option<usize>,
    /// So is one with more lines than this, if it also uses more than `class-modules`. The default is 200.
    class_lines: Option<u32>,
    /// See `class-lines`. The default is 8.
    class_modules: Option<usize>,
    /// A longer file is split only on request. The default is 400.
    large_file_lines: Option<u32>,
}

impl UntangleConfig {
    /// The defaults, with what `file` sets.
    pub fn options(&self, file: &ConfigFile) -> Result<Options> {
        let mut options = Options::default();
        macro_rules! set {
            ($($key:ident),*) => { $(options.$key = self.$key.unwrap_or(options.$key);)* };
        }
        set!(chain_warning, fan_out_warning, class_methods, class_lines, class_modules, large_file_lines);
        // A raised warning takes the default for critical along.
        options.chain_critical =
            self.chain_critical.unwrap_or(options.chain_critical.max(options.chain_warning.saturating_add(1)));
        options.fan_out_critical =
            self.fan_out_critical.unwrap_or(options.fan_out_critical.max(options.fan_out_warning.saturating_add(5)));
        let bounds = [
            ("chain-warning", options.chain_warning, 2),
            ("chain-critical", options.chain_critical, options.chain_warning),
            ("fan-out-critical", options.fan_out_critical, options.fan_out_warning),
        ];
        match bounds.into_iter().find(|(_, value, least)| value < least) {
            Some((key, _, least)) => {
                let line = file.line_of(file.text.find(key).unwrap_or(0));
                Err(file.error(line, &format!("`{key}` is too low")).with_help(format!("make it at least {least}")))
            }
            None => Ok(options),
        }
    }
}
