//! The lines that use a target, by file, as an editor's "find references" shows them.

use std::collections::BTreeSet;
use std::io::{self, Write};

use depgraph_core::{Confidence, Graph};
use depgraph_impact::{Relation, UnknownReach, Usage, Usages, UseKind};
use schemars::JsonSchema;
use serde::Serialize;

use crate::json::{self, write_json};
use crate::{Document, Format, Options, Text, Tone, count, printable, shell_word};

const SHOWN_LINES: usize = 40;
const SHOWN_NAME_MATCHES: usize = 10;
const SHOWN_SIGNS: usize = 5;

#[derive(Serialize, JsonSchema)]
struct UsesReport<'a> {
    target: &'a str,
    /// `uses`, `callees` or `implementations`.
    relation: &'static str,
    /// Where the target is defined, once for each overload. Empty if it is whole files.
    definitions: Vec<Place<'a>>,
    /// By file and line, with the matches by name after all the others.
    uses: Vec<Line<'a>>,
    /// The signs that something which is not followed uses the target too.
    unseen_callers: Vec<Sign<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Place<'a> {
    file: &'a str,
    line: u32,
}

#[derive(Serialize, JsonSchema)]
#[expect(clippy::struct_field_names, reason = "the keys of the JSON")]
pub(super) struct Line<'a> {
    file: &'a str,
    /// 0 where a convention and no line is the cause.
    line: u32,
    text: &'a str,
    /// The definition around the line, or null at the top level.
    from: Option<&'a str>,
    /// The definition or path that the line names.
    target: &'a str,
    /// Where that is defined. Null for a member of an unknown type that several definitions may be.
    defined_at: Option<Place<'a>>,
    /// `import`, `call`, `type`, `inheritance`, `re-export`, `mock`, `string`, `http` or `framework`.
    r#type: &'static str,
    /// `exact`, `inferred` or `name`.
    confidence: &'static str,
    /// The rule of a framework, or the declared link, that joins them.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'static str>,
    /// Whether the line is test code.
    test: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Sign<'a> {
    file: &'a str,
    line: u32,
    cause: &'a str,
}

pub(super) fn schema() -> String {
    json::schema::<UsesReport>()
}

/// Writes the uses that were found in `graph` as text, Markdown, JSON, or a list of the files at their other end.
pub fn uses(graph: &Graph, usages: &Usages, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    match options.format {
        Format::Json => write_json(&wire(usages), graph, out),
        Format::List => other_ends(usages).iter().try_for_each(|file| writeln!(out, "{}", printable(file))),
        _ => document(graph, usages, options).write(options, out),
    }
}

pub(super) fn lines(usages: &Usages) -> Vec<Line<'_>> {
    let lines = usages.uses.iter().map(|one| Line {
        file: &one.file,
        line: one.line,
        text: &one.text,
        from: one.from.as_deref(),
        target: &one.target,
        defined_at: one.defined_at.as_ref().map(|(file, line)| Place { file, line: *line }),
        r#type: one.kind.as_str(),
        confidence: one.confidence.as_str(),
        rule: one.rule,
        test: one.in_test,
    });
    lines.collect()
}

impl<'a> From<&'a UnknownReach> for Sign<'a> {
    fn from(reach: &'a UnknownReach) -> Self {
        Self { file: &reach.file, line: reach.line, cause: &reach.cause }
    }
}

fn wire(usages: &Usages) -> UsesReport<'_> {
    let definitions = usages.definitions.iter().map(|one| Place { file: &one.file, line: one.line.unwrap_or(1) });
    UsesReport {
        target: &usages.target,
        relation: usages.relation.as_str(),
        definitions: definitions.collect(),
        uses: lines(usages),
        unseen_callers: usages.unknown.iter().map(Sign::from).collect(),
    }
}

/// The files that use the target or, for its callees, that it uses.
fn other_ends(usages: &Usages) -> BTreeSet<&str> {
    let ends = usages.uses.iter().filter_map(|one| match usages.relation {
        Relation::Callees => one.defined_at.as_ref().map(|(file, _)| file.as_str()),
        _ => Some(one.file.as_str()),
    });
    ends.collect()
}

fn document(graph: &Graph, usages: &Usages, options: &Options) -> Document {
    let (sure, by_name) = usages.uses.split_at(usages.uses.partition_point(|one| one.confidence != Confidence::Name));
    let mut document = Document::new(title(usages, sure, by_name));
    list(&mut document, usages, sure, options.limit(SHOWN_LINES));
    if !by_name.is_empty() {
        document.heading("By name alone, so these may mean something else");
        list(&mut document, usages, by_name, options.limit(SHOWN_NAME_MATCHES));
    }
    if !usages.unknown.is_empty() {
        let limit = options.limit(SHOWN_SIGNS);
        document.heading("It may also be used unseen");
        for sign in usages.unknown.iter().take(limit) {
            document.item(0, Text::new().evidence(&sign.file, sign.line, "").dim(format!("  {}", sign.cause)));
        }
        document.more(0, usages.unknown.len(), limit);
    }
    if usages.relation == Relation::Uses {
        let purpose = if usages.uses.is_empty() {
            "also searches the text of the tree for its name."
        } else {
            "follows these to all that a change reaches."
        };
        document.next(format!("depgraph impact {}", shell_word(&usages.target)), purpose);
    }
    document.not_understood(graph, &[], options);
    document
}

fn title(usages: &Usages, sure: &[Usage], by_name: &[Usage]) -> Text {
    let files = sure.chunk_by(|a, b| a.file == b.file).count();
    let finding = match usages.relation {
        Relation::Callees if sure.is_empty() => " is not seen to use anything in the project".to_owned(),
        Relation::Callees => {
            let targets: BTreeSet<_> = sure.iter().map(|one| (&one.target, &one.defined_at)).collect();
            format!(" uses {}", count(targets.len(), "definition"))
        }
        Relation::Implementations if sure.is_empty() => " has no implementation".to_owned(),
        Relation::Implementations => {
            format!(" has {} in {}", count(sure.len(), "implementation"), count(files, "file"))
        }
        _ if sure.is_empty() => " has no known use".to_owned(),
        _ => format!(" has {} in {}", count(sure.len(), "use"), count(files, "file")),
    };
    let guesses = (!by_name.is_empty()).then(|| format!(", and {} by name", count(by_name.len(), "match")));
    Text::new().code(&usages.target).plain(finding).plain(guesses.unwrap_or_default())
}

pub(super) fn list(document: &mut Document, usages: &Usages, lines: &[Usage], limit: usize) {
    for in_file in lines[..limit.min(lines.len())].chunk_by(|a, b| a.file == b.file) {
        document.item(0, Text::new().code(&in_file[0].file));
        for one in in_file {
            document.item(1, line(usages, one));
        }
    }
    document.more(0, lines.len(), limit);
}

/// `12  in Cart.total  return net(amount)`, and what else is not plain from that.
fn line(usages: &Usages, one: &Usage) -> Text {
    let mut text = if one.line == 0 { Text::new() } else { Text::new().dim(format!("{}  ", one.line)) };
    let is_target = |name: &str| usages.definitions.iter().any(|target| target.symbol.as_deref() == Some(name));
    text = match one.from.as_deref() {
        Some(from) if usages.relation == Relation::Implementations => text.code(from).plain("  "),
        Some(from) if usages.relation == Relation::Callees && is_target(from) => text,
        Some(from) => text.dim("in ").code(from).plain("  "),
        None => text,
    };
    text = if one.line == 0 { text.dim("the whole file") } else { text.toned(Tone::Source, &one.text) };
    if usages.relation == Relation::Callees || !is_target(&one.target) {
        text = text.dim("  → ").code(&one.target);
    }
    if let Some((file, line)) = one.defined_at.as_ref().filter(|_| usages.relation == Relation::Callees) {
        text = text.dim(" in ").evidence(file, *line, "");
    }
    let is_plain = matches!(one.kind, UseKind::Call | UseKind::Import | UseKind::Inheritance);
    match one.rule.or((!is_plain).then(|| one.kind.as_str())) {
        Some(mark) => text.dim(format!("  ({mark})")),
        None => text,
    }
}
