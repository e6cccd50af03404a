//! The commands that freeze today's state, so that nothing new slips in while the changes are made.

use crate::checks::Context;

const CONFIGURATION: &str = "depgraph.toml";
const BASELINE: &str = "depgraph-baseline.toml";

#[derive(Clone, Debug)]
pub struct Setup {
    /// Whether there is a configuration with no rules, which `init` will not overwrite.
    pub lacks_rules: bool,
    pub commands: Vec<&'static str>,
}

impl Setup {
    pub fn new(context: &Context) -> Self {
        let exists = |path| (context.subject.read)(path).is_some();
        let has_rules = context.survey.documents.rules.iter().any(|rule| rule.file == CONFIGURATION);
        let mut commands = if exists(CONFIGURATION) { Vec::new() } else { vec!["depgraph init"] };
        commands.push(if exists(BASELINE) {
            "depgraph check --update-baseline --accept-new"
        } else {
            "depgraph check --update-baseline"
        });
        commands.push("depgraph check");
        Self { lacks_rules: exists(CONFIGURATION) && !has_rules, commands }
    }
}
