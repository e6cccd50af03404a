//! A finding of any rule, and its remedy. Finding is cheap, and is all that checking an edit needs.

use std::cmp::Reverse;

use depgraph_core::{Diagnostic, FileId, Severity, is_sample};

use crate::chain::{self, Helpers, Site};
use crate::edit::{Reason, SourceChange};
use crate::forks::Forks;
use crate::tree::Tree;
use crate::{cycle, fan_out, god_class, rank};

pub(crate) struct Finding<'a> {
    pub diagnostic: Diagnostic,
    pub subject: Subject<'a>,
    pub step: Step,
    /// What acting on it gains, in the rule's own measure: files in the cycle, sites, or times the limit.
    pub size: usize,
}

/// What a finding's help asks for, the most inviting first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Step {
    /// A change of imports or a move of whole definitions, which ends most of a cycle.
    Cheap,
    /// Any other that names the code to move or write.
    Planned,
    /// The same as that of an earlier finding.
    Repeated,
    Unknown,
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
    pub step: Step,
    pub repair: Result<SourceChange, Reason>,
}

/// What identifies a finding while edits move its lines.
pub(crate) type Key = (String, String, String);

impl<'a> Finding<'a> {
    pub(crate) fn new(diagnostic: Diagnostic, subject: Subject<'a>) -> Self {
        Self { diagnostic, subject, step: Step::Unknown, size: 1 }
    }

    /// With the `help`, if it is another.
    pub(crate) fn into_style(mut self, help: Option<String>) -> Self {
        self.diagnostic.help = help.or(self.diagnostic.help);
        (self.diagnostic.severity, self.subject) = (Severity::Style, Subject::Style);
        self
    }

    /// Makes it a matter of style, and says why. Its plan and its repair stay.
    pub(crate) fn play_down(&mut self, since: &str) {
        if self.diagnostic.severity > Severity::Style {
            self.diagnostic.severity = Severity::Style;
            self.diagnostic.message = format!("{} It is a matter of style, since {since}.", self.diagnostic.message);
        }
    }

    pub(crate) fn key(&self) -> Key {
        let Diagnostic { rule, location, severity, .. } = &self.diagnostic;
        let detail = match self.subject {
            Subject::Chain(_) | Subject::GodClass => &location.text,
            Subject::Hub(_) | Subject::Cycle(_) => "",
            Subject::Style => severity.as_str(),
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

/// Every finding with its help filled in, and its repair unless nothing needs to change. The most worth acting on
/// comes first.
pub(crate) fn with_remedies<'a>(tree: &Tree<'a>) -> Vec<(Finding<'a>, Option<Result<SourceChange, Reason>>)> {
    let mut helpers = Helpers::default();
    let complete = |mut finding: Finding<'a>| {
        let is_sample = tree.options.files.is_none() && is_sample(&finding.diagnostic.location.file);
        let mut drawback = None;
        let remedy = match &finding.subject {
            Subject::Chain(site) => Ok(helpers.remedy(tree, site)),
            Subject::Cycle(members) => cycle::remedy(tree, members).map(|(remedy, since)| {
                drawback = since;
                remedy
            }),
            Subject::Hub(file) => fan_out::remedy(tree, *file),
            Subject::GodClass if is_sample => return (finding.into_style(None), None),
            Subject::GodClass => {
                let reason = "splitting a class changes its interface, which is for a person to decide";
                return (finding, Some(Err(reason.to_owned())));
            }
            Subject::Style => return (finding, None),
        };
        match remedy {
            Ok(Remedy { advice, step, repair }) if !is_sample => {
                (finding.diagnostic.help, finding.step) = (Some(advice), step);
                if let Some(since) = drawback {
                    finding.play_down(since);
                }
                (finding, Some(repair))
            }
            Ok(Remedy { advice, .. }) | Err(advice) => (finding.into_style(Some(advice)), None),
        }
    };
    let mut findings: Vec<_> = detect(tree).into_iter().map(complete).collect();
    let forks = Forks::new(tree);
    for (finding, _) in findings.iter_mut().filter(|_| tree.options.files.is_none()) {
        if tree.graph.find(&finding.diagnostic.location.file).is_some_and(|file| forks.hold(tree, file)) {
            finding.play_down("its folder has a licence of its own, as a copy of another project does");
        }
    }
    rank::sort(tree, &mut findings);
    findings
}
