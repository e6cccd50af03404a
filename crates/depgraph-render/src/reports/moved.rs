//! A move of definitions or files, and what it does to cycles, coupling and rules.

use std::io::{self, Write};

use depgraph_core::rules::Check;
use depgraph_core::{Architecture, Coupling, Level};
use schemars::JsonSchema;
use serde::Serialize;

use super::cycles::harmful;
use crate::words::shell_word;
use crate::{Document, Format, Options, Text, Tone, count, json, number};

const SHOWN: usize = 8;

/// A move that is planned or was made.
#[derive(Debug)]
pub struct MoveView<'a> {
    /// What goes where.
    pub moved: Vec<MovedItem<'a>>,
    /// The files that are edited where they are.
    pub changed_files: Vec<&'a str>,
    /// The files that are created.
    pub new_files: Vec<&'a str>,
    /// The project without the move.
    pub before: &'a Architecture<'a>,
    /// The project with it.
    pub after: &'a Architecture<'a>,
    /// The rules after the move against those before it, if there are any.
    pub rules: Option<&'a Check>,
    /// All the edits.
    pub diff: &'a [u8],
    /// Whether they were written.
    pub is_applied: bool,
}

/// A definition or a file that goes elsewhere.
#[derive(Debug, Serialize, JsonSchema)]
pub struct MovedItem<'a> {
    /// Where it was.
    pub file: &'a str,
    /// Null for the file itself.
    pub name: Option<&'a str>,
    /// Where it is afterwards.
    pub to: &'a str,
    /// Whether it goes only because what was asked for needs it.
    pub taken_along: bool,
    /// Why it can still be imported from its old file. Null if it cannot.
    pub kept_because: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct MoveReport<'a> {
    /// Whether the files were written.
    applied: bool,
    /// Empty if only imports change.
    moved: &'a [MovedItem<'a>],
    /// The files that are edited where they are.
    changed_files: &'a [&'a str],
    new_files: &'a [&'a str],
    effect: Effect<'a>,
    /// All the edits as a unified diff.
    diff: String,
}

#[derive(Serialize, JsonSchema)]
struct Effect<'a> {
    /// How many files are in a tangle.
    tangled_files: Tally,
    /// How many of them at load time.
    tangled_at_load: Tally,
    /// The domains whose coupling changes.
    coupling: Vec<Recoupled<'a>>,
    /// The violations of the rules that the move brings.
    new_violations: Vec<NewViolation<'a>>,
    /// How many it ends.
    fixed_violations: usize,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
struct Tally {
    before: usize,
    after: usize,
}

#[derive(Serialize, JsonSchema)]
struct Recoupled<'a> {
    domain: &'a str,
    /// How many domains depend on it.
    ca: Tally,
    /// How many it depends on.
    ce: Tally,
}

#[derive(Serialize, JsonSchema)]
struct NewViolation<'a> {
    rule: &'a str,
    file: &'a str,
    line: u32,
    text: &'a str,
}

pub(super) fn schema() -> String {
    json::schema::<MoveReport>()
}

/// The command that moves the definitions with these `names` out of `path`, or with none all of it. Quoted for a shell.
pub fn move_command(path: &str, names: &[impl AsRef<str>], to: &str) -> String {
    let word =
        |path: &str| shell_word(&format!("{}{path}", if path.starts_with('-') { "./" } else { "" })).into_owned();
    let definitions: Vec<_> = names.iter().map(|name| word(&format!("{path}::{}", name.as_ref()))).collect();
    format!("depgraph move {} --to {}", if names.is_empty() { word(path) } else { definitions.join(" ") }, word(to))
}

/// Writes the plan of a move, or its result, as text, Markdown or JSON.
pub fn moved(view: &MoveView, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    if options.format == Format::Json {
        let report = MoveReport {
            applied: view.is_applied,
            moved: &view.moved,
            changed_files: &view.changed_files,
            new_files: &view.new_files,
            effect: Effect::of(view),
            diff: String::from_utf8_lossy(view.diff).into_owned(),
        };
        return json::write_json(&report, view.after.graph(), out);
    }
    let noun = if view.moved.iter().any(|it| it.name.is_none()) { "file" } else { "definition" };
    let what = if view.moved.is_empty() { "only imports".to_owned() } else { count(view.moved.len(), noun) };
    let files = format!("{} changed, {} new", count(view.changed_files.len(), "file"), number(view.new_files.len()));
    if !view.is_applied {
        return plan(view, Document::new(format!("Plan: move {what} ({files})")), options).write(options, out);
    }
    let mut document =
        Document::new(Text::new().toned(Tone::Good, format!("Moved {what}")).plain(format!(": {files}")));
    document.paragraph("Review the edits, then run the project's formatter, compiler and tests.");
    document.not_understood(view.after.graph(), &[], options);
    document.write(options, out)
}

fn plan(view: &MoveView, mut document: Document, options: &Options) -> Document {
    let limit = options.limit(SHOWN);
    if !view.moved.is_empty() {
        document.heading("Moves");
    }
    for moved in view.moved.iter().take(limit) {
        let from = moved.name.map_or_else(|| moved.file.to_owned(), |name| format!("{}::{name}", moved.file));
        let line = Text::new().code(from).plain(" → ").code(moved.to);
        document.item(0, if moved.taken_along { line.dim("  (taken along)") } else { line });
        if let Some(reason) = moved.kept_because {
            document.item(1, Text::new().dim("Still offered at the old place: ").plain(reason));
        }
    }
    document.more(0, view.moved.len(), limit);
    if !view.changed_files.is_empty() {
        document.paragraph(Text::from("Edits ").names(view.changed_files.iter().copied(), ", ", limit));
    }

    let effect = Effect::of(view);
    document.heading("Effect");
    let (all, at_load) = (effect.tangled_files.text(), effect.tangled_at_load.text());
    document.item(0, Text::from("Files in cycles: ").then(all).plain("; at load time: ").then(at_load));
    if effect.coupling.is_empty() {
        document.item(0, "Coupling: no domain's changes");
    }
    for Recoupled { domain, ca, ce } in effect.coupling.iter().take(limit) {
        let lead = Text::from("Coupling of ").code(*domain);
        document.item(0, lead.plain(": Ca ").then(ca.text()).plain(", Ce ").then(ce.text()));
    }
    document.more(0, effect.coupling.len(), limit);
    if view.rules.is_some() {
        let new = &effect.new_violations;
        let tone = if new.is_empty() { Tone::Good } else { Tone::Bad };
        let fixed = format!(", {} fixed", number(effect.fixed_violations));
        document.item(0, Text::from("Rules: ").toned(tone, count(new.len(), "new violation")).plain(fixed));
        for it in new.iter().take(limit) {
            document.item(1, Text::new().strong(it.rule).plain("  ").evidence(it.file, it.line, it.text));
        }
        document.more(1, new.len(), limit);
    }
    document
}

impl Tally {
    fn text(self) -> Text {
        let change = format!("{} → {}", number(self.before), number(self.after));
        match self.after.cmp(&self.before) {
            std::cmp::Ordering::Equal => Text::from(number(self.after)),
            std::cmp::Ordering::Less => Text::new().toned(Tone::Good, change),
            std::cmp::Ordering::Greater => Text::new().toned(Tone::Warn, change),
        }
    }
}

impl<'a> Effect<'a> {
    fn of(view: &MoveView<'a>) -> Self {
        let tally = |of: &dyn Fn(&Architecture) -> usize| Tally { before: of(view.before), after: of(view.after) };
        let coupling = |architecture: &Architecture, domain: &str| {
            let domains = architecture.projection(Level::Domain);
            domains.find(domain).map_or(Coupling::default(), |node| domains.coupling(node))
        };
        let all = [view.before, view.after].into_iter().flat_map(|architecture| architecture.domains().list());
        let mut domains: Vec<_> = all.map(|domain| domain.name.as_str()).collect();
        domains.sort_unstable();
        domains.dedup();
        domains.retain(|domain| coupling(view.before, domain) != coupling(view.after, domain));
        let recoupled = domains.into_iter().map(|domain| Recoupled {
            domain,
            ca: tally(&|it| coupling(it, domain).ca as usize),
            ce: tally(&|it| coupling(it, domain).ce as usize),
        });
        let violations = view.rules.iter().flat_map(|check| &check.new).map(|violation| {
            let (rule, at) = (&violation.diagnostic.rule, &violation.diagnostic.location);
            NewViolation { rule, file: &at.file, line: at.line, text: &at.text }
        });
        Self {
            tangled_files: tally(&|it| harmful(it, Level::File).iter().map(|tangle| tangle.members.len()).sum()),
            tangled_at_load: tally(&|it| {
                harmful(it, Level::File).iter().flat_map(|tangle| &tangle.load_cores).map(Vec::len).sum()
            }),
            coupling: recoupled.collect(),
            new_violations: violations.collect(),
            fixed_violations: view.rules.map_or(0, |check| check.fixed.len()),
        }
    }
}
