//! The blast radius for people: the verdict, what breaks, what changed, and then who depends on it.

use std::cmp::Reverse;

use depgraph_core::Confidence;
use depgraph_impact::{Age, Change, ChangeKind, Dependent, Impact, Risk, Use, Verdict, ZeroCheck};

use super::{ImpactView, breaks, chain, diagram, plan, settlement, tests_to_run};
use crate::{Document, Format, Options, Table, Text, Tone, count, number, shell_word};

const FEW: usize = 5;
const SEVERAL: usize = 10;
/// A picture in a pull request has to fit its column.
const DRAWN_IN_MARKDOWN: usize = 15;

pub(super) fn title(impact: &Impact) -> Text {
    let tone = match impact.verdict {
        Verdict::Safe => Tone::Good,
        Verdict::Caution => Tone::Warn,
        _ => Tone::Bad,
    };
    Text::new().toned(tone, impact.verdict.as_str().to_uppercase()).plain(format!(": {}", impact.reason))
}

pub(super) fn of(view: &ImpactView, options: &Options) -> Document {
    let impact = view.impact;
    let mut report = Report { view, impact, options, document: Document::new(title(impact)) };
    report.summary();
    breaks::add_sections(&mut report.document, impact, options);
    report.changes();
    report.causes();
    report.zero_result();
    report.dependents();
    report.shared();
    report.tests();
    report.gaps();
    report.mentions();
    report.history();
    report.plan();
    report.ending();
    report.document
}

struct Report<'a> {
    view: &'a ImpactView<'a>,
    impact: &'a Impact,
    options: &'a Options,
    document: Document,
}

impl Report<'_> {
    /// A section of at most `few` items. An empty one is left out.
    fn section(&mut self, heading: impl Into<Text>, few: usize, items: impl ExactSizeIterator<Item = Text>) {
        let (total, limit) = (items.len(), self.options.limit(few));
        if total > 0 {
            self.document.heading(heading);
            for item in items.take(limit) {
                self.document.item(0, item);
            }
            self.document.more(0, total, limit);
        }
    }

    fn summary(&mut self) {
        let impact = self.impact;
        let subject = if impact.is_diff {
            let files = count(impact.seed_files.len() + impact.other_files.len(), "file");
            let changed = Text::from(format!("{files} changed"));
            self.view.base.iter().fold(changed, |text, &base| text.plain(" since ").code(base))
        } else {
            Text::new().names(impact.targets.iter().map(String::as_str), ", ", self.options.limit(3))
        };
        let direct = impact.dependents.iter().filter(|dependent| dependent.depth == 1).count();
        let tests = impact.tests.iter().filter(|test| test.runnable).count();
        let (direct, indirect) = (count(direct, "direct dependent"), number(impact.dependents.len() - direct));
        let mut counts = format!(": {direct}, {indirect} indirect, {}", count(tests, "test file"));
        if impact.files_beyond > 0 {
            counts = format!("{counts}; beyond depth {}, {}", impact.depth, count(impact.files_beyond, "source file"));
        }
        self.document.line(subject.plain(counts));
        let seeds = impact.seed_files.iter().filter(|seed| seed.sensitive).map(|seed| seed.file.as_str());
        let reached = impact.dependents.iter().filter(|one| one.sensitive).map(|one| one.file.as_str());
        let sensitive: Vec<_> = seeds.chain(reached).collect();
        if !sensitive.is_empty() {
            let label = Text::new().toned(Tone::Warn, "Sensitive:").plain(" ");
            self.document.line(label.names(sensitive, ", ", self.options.limit(3)));
        }
    }

    fn changes(&mut self) {
        let all = &self.impact.changes;
        let is_minor = |change: &Change| change.in_test || change.kind == ChangeKind::Cosmetic;
        let mut listed: Vec<_> = all.iter().filter(|change| self.options.verbose || !is_minor(change)).collect();
        listed.sort_by_key(|change| (is_minor(change), change.kind, Reverse(change.untouched.len())));
        if listed.is_empty() {
            return;
        }
        let limit = self.options.limit(SEVERAL);
        let mut table = Table::new(["Change", "Definition", "Where", ""]);
        for change in listed.iter().take(limit) {
            let tone = if change.kind <= ChangeKind::Signature { Tone::Warn } else { Tone::Plain };
            let what = match (&change.symbol, &change.renamed_from) {
                (Some(symbol), _) => Text::new().code(symbol),
                (None, Some(old)) => Text::new().dim("moved from ").code(old),
                (None, None) if change.kind == ChangeKind::Body => Text::new().dim("top level"),
                (None, None) => Text::new().dim("file"),
            };
            let users = (!change.untouched.is_empty())
                .then(|| format!("used by {}", count(change.untouched.len(), "untouched file")));
            let untested = (change.tested == Some(false)).then(|| "no test reaches it".to_owned());
            let place = Text::new().evidence(&change.file, if change.symbol.is_some() { change.line } else { 0 }, "");
            let notes = users.into_iter().chain(untested).collect::<Vec<_>>().join("; ");
            table.row([Text::new().toned(tone, change.kind.as_str()), what, place, notes.into()]);
        }
        self.document.heading("What changed").table(table).more(0, listed.len(), limit);
        if all.len() > listed.len() {
            self.document.item(
                0,
                Text::new()
                    .dim(format!("and {} to tests, comments or layout", count(all.len() - listed.len(), "change"))),
            );
        }
    }

    fn causes(&mut self) {
        let causes = &self.impact.unknown;
        self.section("Incomplete, because of", FEW, causes.iter().map(tests_to_run::cause));
        settlement::add(&mut self.document, &causes[..self.options.limit(FEW).min(causes.len())]);
    }

    fn zero_result(&mut self) {
        let Some(ZeroCheck { names, files, matches, .. }) = &self.impact.zero_check else { return };
        let names = Text::new().names(names.iter().map(String::as_str), ", ", FEW);
        if matches.is_empty() {
            let searched = format!(": nothing refers to it, and the text of {} has no other ", count(*files, "file"));
            self.document.paragraph(
                Text::new().toned(Tone::Good, "ZERO RESULTS VERIFIED").plain(searched).then(names).plain("."),
            );
            let limits = "Static analysis cannot see names built at run time, reflection, or users outside this tree.";
            self.document.line(Text::new().dim(limits));
        } else {
            let heading = Text::from("No reference was found, but these lines have ").then(names);
            self.section(heading, SEVERAL, matches.iter().map(evidence));
        }
    }

    fn dependents(&mut self) {
        let all = &self.impact.dependents;
        let (shown, depth) = self.view.shown();
        if !shown.is_empty() {
            let mut table =
                Table::new(["Risk", "Score", "Depth", "File", "Coverage", "Changed", "Through"]).numeric([1, 2]);
            for dependent in &shown {
                table.row(self.row(dependent));
            }
            let heading = if self.impact.is_diff { "Dependents that the diff did not touch" } else { "Dependents" };
            self.document.heading(heading).table(table);
        }
        if shown.len() < all.len() {
            let whole = all.iter().filter(|dependent| dependent.depth <= depth).count() == shown.len();
            let cut = if whole {
                format!("Stopped at depth {depth}")
            } else {
                format!("These are the top {} at depth {depth}", shown.len())
            };
            let rest = count(all.len() - shown.len(), "more dependent");
            self.document
                .paragraph(Text::new().dim(format!("{cut}. Raise --max-nodes, or use --format json, for {rest}.")));
        }
        if self.options.format == Format::Markdown && !shown.is_empty() {
            self.document.diagram(diagram::of(self.view, self.view.max_nodes.min(DRAWN_IN_MARKDOWN)));
        }
        if self.options.verbose {
            let direct =
                shown.iter().filter(|dependent| dependent.depth == 1).flat_map(|dependent| &dependent.references);
            let uses: Vec<_> = direct.chain(&self.impact.test_references).collect();
            self.section("Direct references", usize::MAX, uses.into_iter().map(classified));
        }
        if !self.impact.is_diff {
            self.section("In the same file", FEW, self.impact.local_references.iter().map(evidence));
        }
    }

    fn row(&self, dependent: &Dependent) -> [Text; 7] {
        let tone = match dependent.risk {
            Risk::Critical => Tone::Bad,
            Risk::High => Tone::Warn,
            _ => Tone::Plain,
        };
        let line = dependent.chain.first().and_then(|step| step.line).unwrap_or(0);
        let place = Text::new().evidence(&dependent.file, line, "");
        let through = match &dependent.chain[..] {
            [first, rest @ ..]
                if first.symbol.is_none() && rest.iter().all(|step| step.symbol.is_none() && step.rule.is_none()) =>
            {
                Text::new().names(rest.iter().map(|step| step.file.as_str()), " → ", usize::MAX)
            }
            steps => chain(steps, self.options),
        };
        [
            if dependent.scored {
                Text::new().toned(tone, dependent.risk.as_str())
            } else {
                Text::new().dim("unscored")
            },
            if dependent.scored { format!("{:.2}", dependent.score).into() } else { Text::new() },
            (dependent.depth as usize).into(),
            if dependent.sensitive { place.toned(Tone::Warn, " sensitive") } else { place },
            dependent.coverage.as_str().into(),
            ago(&dependent.age).into(),
            through,
        ]
    }

    fn shared(&mut self) {
        let shared: Vec<_> = self.impact.dependents.iter().filter(|dependent| dependent.targets.len() > 1).collect();
        let item = |dependent: &Dependent| {
            Text::new().code(&dependent.file).dim("  depends on ").names(
                dependent.targets.iter().map(String::as_str),
                ", ",
                FEW,
            )
        };
        self.section("Shared by several targets", SEVERAL, shared.into_iter().map(item));
    }

    fn tests(&mut self) {
        let options = self.options;
        let tests: Vec<_> = self.impact.tests.iter().filter(|test| test.runnable).collect();
        self.section("Tests to run", FEW, tests.into_iter().map(|test| tests_to_run::item(test, options)));
    }

    fn gaps(&mut self) {
        let changes = plan::untested_changes(self.impact).map(|change| {
            let name = change.symbol.iter().fold(Text::new(), |text, symbol| text.code(symbol).plain(" in "));
            name.code(&change.file).dim("  changed, and no test reaches it")
        });
        let dependents = plan::untested_dependents(self.impact)
            .map(|file| Text::new().code(file).dim("  a direct dependent with no test"));
        self.section("Coverage gaps", FEW, changes.chain(dependents).collect::<Vec<_>>().into_iter());
    }

    fn mentions(&mut self) {
        if self.impact.zero_check.is_none() {
            self.section("Mentioned outside the code", FEW, self.impact.mentions.iter().map(evidence));
        }
    }

    fn history(&mut self) {
        let mut known: Vec<_> = self.impact.seed_files.iter().filter(|seed| seed.age.commits > 0).collect();
        if !self.options.verbose && known.iter().any(|seed| seed.coverage.is_some()) {
            known.retain(|seed| seed.coverage.is_some());
        }
        known.sort_by_key(|seed| (seed.coverage.is_none(), Reverse(seed.age.commits)));
        let profiles = known.into_iter().map(|seed| {
            let (commits, authors) = (count(seed.age.commits, "commit"), count(seed.age.authors, "author"));
            let [first, last] =
                [seed.age.first_change, seed.age.last_change].map(|time| super::wire::date(time).unwrap_or_default());
            Text::new().code(&seed.file).plain(format!("  {commits} by {authors}, from {first} to {last}"))
        });
        self.section("History", 3, profiles);
        let companions = self.impact.co_changes.iter().map(|one| {
            Text::new()
                .code(&one.file)
                .dim(format!("  in {} of {} commits to ", one.together, one.commits))
                .code(&one.with)
        });
        let heading =
            if self.impact.is_diff { "Usually changed too, but not this time" } else { "Usually changed too" };
        self.section(heading, FEW, companions);
    }

    fn plan(&mut self) {
        let limit = self.options.limit(2);
        let tasks = plan::tasks(self.impact).into_iter();
        let items = tasks.map(|task| Text::from(format!("{} ", task.action)).names(task.subjects, ", ", limit));
        self.section("Order of work", usize::MAX, items);
    }

    fn ending(&mut self) {
        let arguments = match self.view.base {
            Some(base) => format!("--changed {}", shell_word(base)),
            None => self.impact.targets.iter().map(|target| shell_word(target)).collect::<Vec<_>>().join(" "),
        };
        if !self.impact.tests.is_empty() || self.impact.tests_beyond > 0 {
            self.document.next(format!("depgraph tests {arguments} --format commands"), "says how to run the tests.");
        }
        let mut caveats: Vec<_> =
            self.impact.history_gap.iter().map(|gap| format!("history is incomplete ({gap})")).collect();
        let by_name = self.impact.dependents.iter().filter(|one| one.chain.iter().any(|step| step.by_name)).count();
        caveats.extend((by_name > 0).then(|| format!("{} matched by name alone (⇢)", count(by_name, "dependent"))));
        self.document.not_understood(self.view.graph, &caveats, self.options);
    }
}

fn evidence(one: &Use) -> Text {
    Text::new().evidence(&one.file, one.line, &one.text)
}

fn classified(one: &Use) -> Text {
    let confidence = if one.confidence == Confidence::Name { "by name alone" } else { one.confidence.as_str() };
    evidence(one).dim(format!("  ({}, {confidence})", one.rule.unwrap_or(one.kind.as_str())))
}

fn ago(age: &Age) -> String {
    let span = match age.days.map(|days| days as usize) {
        _ if age.uncommitted => return "uncommitted".to_owned(),
        None => return "unknown".to_owned(),
        Some(0) => return "today".to_owned(),
        Some(days @ ..60) => count(days, "day"),
        Some(days @ ..730) => count(days / 30, "month"),
        Some(days) => count(days / 365, "year"),
    };
    format!("{}{span} ago", if age.commits == 0 { "over " } else { "" })
}
