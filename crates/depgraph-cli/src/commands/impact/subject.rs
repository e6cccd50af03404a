//! What `impact` and `tests` are asked about: targets, or a diff.

#[derive(Debug, Default, clap::Args)]
#[group(required = true, multiple = true)]
pub struct Subject {
    /// A file, folder, module or domain; a symbol (name, Class.method, `FILE::name`); `FILE:LINE`; or `package:NAME`
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// The same as naming them without the flag
    #[arg(long = "target", value_name = "TARGET", num_args = 1..)]
    pub flagged: Vec<String>,
    /// Start from what differs between the merge base with BASE and the working tree [default: HEAD~1]
    #[arg(long, value_name = "BASE", num_args = 0..=1, default_missing_value = depgraph_engine::Subject::LAST_COMMIT)]
    #[arg(conflicts_with_all = ["targets", "flagged"])]
    pub changed: Option<String>,
}

impl Subject {
    pub(super) fn to_engine(&self) -> depgraph_engine::Subject {
        match &self.changed {
            Some(base) => depgraph_engine::Subject::changed(base),
            None => depgraph_engine::Subject::targets(self.targets.iter().chain(&self.flagged)),
        }
    }
}
