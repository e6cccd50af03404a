//! A finding of any rule, and its remedy. Finding is cheap, and is all that checking an edit needs.

use std::cmp::Reverse;

use depgraph_core::{Diagnostic, FileId, Severity, is_sample};

use crate::chain::{self, Helpers, Site};
use crate::edit::{Reason, SourceChange};
use crate::tree::Tree;
use crate::{cycle, fan_out, god_class, rank};

pub(crate) struct Finding<'a> {
    pub diagnostic: Diagnostic,
    pub subject: Subject<'a>,
    /// Whether its help names the code to move or write.
    pub has_plan: bool,
}

pub(crate) enum Subject<'a> {
    Chain(Site<'a>),
    Cycle(Vec<FileId>),
    Hub(FileId),
    /// Its diagnostic has the plan.
    GodClass,
    /// A matter of style, whose diagnostic has all that there is to say.
    Style,
}

/// What to do, and the edits that do it.
pub(crate) struct Remedy {
    pub advice: String,
    /// Whether that names the code to move or write.
    pub is_plan: bool,
    pub repair: Result<SourceChange, Reason>,
}

/// What identifies a finding while edits move its lines.
pub(crate) type Key = (String, String, String);

impl<'a> Finding<'a> {
    pub(crate) fn new(diagnostic: Diagnostic, subject: Subject<'a>) -> Self {
        Self { diagnostic, subject, has_plan: false }
    }

    fn into_style(mut self) -> Self {
        (self.diagnostic.severity, self.subject) = (Severity::Style, Subject::Style);
        self
    }

    pub(crate) fn key(&self) -> Key {
        let Diagnostic { rule, location, severity, .. } = &self.diagnostic;
        let detail = match self.subject {
            Subject::Chain(_) | Subject::GodClass => &location.text,
            Subject::Hub(_) => "",
            Subject::Cycle(_) | Subject::Style => severity.as_str(),
        };
        (rule.clone(), location.file.clone(), detail.to_owned())
    }
}

/// The worst first, then by rule and place.
fn detect<'a>(tree: &Tree<'a>) -> Vec<Finding<'a>> {
    let rules = [cycle::find(tree), chain::find(tree), fan_out::find(tree), god_class::find(tree)];
    let mut findings: Vec<_> = rules.into_iter().flatten().collect();
    findings.sort_by_key(|finding| Reverse(finding.diagnostic.severity));
    findings
}

/// Every finding with its help filled in, and its repair unless it is a matter of style. The most worth acting on
/// comes first.
pub(crate) fn with_remedies<'a>(tree: &Tree<'a>) -> Vec<(Finding<'a>, Option<Result<SourceChange, Reason>>)> {
    let mut helpers = Helpers::default();
    let complete = |mut finding: Finding<'a>| {
        let is_sample = tree.options.files.is_none() && is_sample(&finding.diagnostic.location.file);
        let Remedy { advice, is_plan, repair } = match &finding.subject {
            Subject::Chain(site) => helpers.remedy(tree, site),
            Subject::Cycle(members) => cycle::remedy(tree, members),
            Subject::Hub(file) => match fan_out::remedy(tree, *file) {
                Ok(remedy) => remedy,
                Err(advice) => {
                    finding.diagnostic.help = Some(advice);
                    return (finding.into_style(), None);
                }
            },
            Subject::GodClass if is_sample => return (finding.into_style(), None),
            Subject::GodClass => {
                let reason = "splitting a class changes its interface, which is for a person to decide";
                return (finding, Some(Err(reason.to_owned())));
            }
            Subject::Style => return (finding, None),
        };
        (finding.diagnostic.help, finding.has_plan) = (Some(advice), is_plan);
        if is_sample { (finding.into_style(), None) } else { (finding, Some(repair)) }
    };
    let mut findings: Vec<_> = detect(tree).into_iter().map(complete).collect();
    rank::sort(tree, &mut findings);
    findings
}
