//! The envelope of every JSON document, and the wire types that several reports share.
//!
//! The model does not derive `Serialize`, so that it can change without changing what programs read.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use depgraph_core::{Edge, Evidence, Graph, Link, Projection, mask_secrets};
use schemars::JsonSchema;
use serde::Serialize;

/// It rises only when a key is removed or changes its meaning.
const SCHEMA_VERSION: u32 = 1;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Envelope<'a, T> {
    /// Rises only when a key is removed or changes its meaning.
    schema_version: u32,
    #[serde(flatten)]
    body: T,
    /// Imports that lead to no analysed file and to no known package.
    unresolved: Vec<Unresolved<'a>>,
    /// Files and folders that were not read, or not in full.
    skipped: Vec<Skipped<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Unresolved<'a> {
    file: &'a str,
    line: u32,
    text: &'a str,
    specifier: Cow<'a, str>,
    reason: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct Skipped<'a> {
    path: &'a str,
    reason: &'static str,
    detail: &'a str,
}

impl<'a, T: Serialize> Envelope<'a, T> {
    pub(crate) fn new(body: T, graph: &'a Graph) -> Self {
        let unresolved = graph.unresolved().iter().map(|gap| Unresolved {
            file: &graph.file(gap.file).path,
            line: gap.evidence.line,
            text: &gap.evidence.text,
            specifier: mask_secrets(&gap.specifier),
            reason: gap.reason.as_str(),
        });
        let skipped = graph.skipped().iter().map(|gap| Skipped {
            path: &gap.path,
            reason: gap.reason.as_str(),
            detail: &gap.detail,
        });
        Self { schema_version: SCHEMA_VERSION, body, unresolved: unresolved.collect(), skipped: skipped.collect() }
    }

    /// On one line, for documents that are too large to read anyway.
    pub(crate) fn write_compact(&self, out: &mut dyn Write) -> io::Result<()> {
        buffered(out, |out| serde_json::to_writer(out, self))
    }
}

/// Writes the fields of `body` as a JSON document, between `schema_version` and the gaps of `graph`.
pub fn write_json(body: &impl Serialize, graph: &Graph, out: &mut dyn Write) -> io::Result<()> {
    write_bare(&Envelope::new(body, graph), out)
}

/// Writes a document whose format is not ours to extend.
pub(crate) fn write_bare(document: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    buffered(out, |out| serde_json::to_writer_pretty(out, document))
}

/// The serialiser writes a few bytes at a time, which is slow through a `dyn Write`.
fn buffered(
    out: &mut dyn Write,
    write: impl FnOnce(&mut Escaping<BufWriter<&mut dyn Write>>) -> serde_json::Result<()>,
) -> io::Result<()> {
    let mut out = Escaping(BufWriter::with_capacity(1 << 16, out));
    write(&mut out)?;
    writeln!(out)?;
    out.flush()
}

/// JSON lets the controls from DEL on stand raw, and a terminal obeys them. The serialiser writes whole characters.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut done = 0;
        if bytes.iter().fold(0, |highest, &byte| byte.max(highest)) > b'~' {
            for (at, raw) in str::from_utf8(bytes).unwrap_or_default().char_indices() {
                if raw > '~' && crate::escape::is_unsafe(raw) {
                    self.0.write_all(&bytes[done..at])?;
                    write!(self.0, "\\u{:04x}", u32::from(raw))?;
                    done = at + raw.len_utf8();
                }
            }
        }
        self.0.write_all(&bytes[done..])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// The JSON Schema of each report, by the report's name.
pub fn json_schemas() -> Vec<(&'static str, String)> {
    crate::reports::SCHEMAS.iter().map(|(name, schema)| (*name, schema())).collect()
}

/// The schema of a document whose body is `T`.
pub fn schema<T: JsonSchema>() -> String {
    let settings = schemars::generate::SchemaSettings::draft2020_12().for_serialize();
    let mut schema = settings.into_generator().into_root_schema_for::<Envelope<T>>();
    schema.insert("title".into(), T::schema_name().into());
    format!("{:#}\n", schema.as_value())
}

/// One statement behind a dependency.
#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct Statement<'a> {
    /// The file that holds it.
    pub(crate) file: &'a str,
    pub(crate) line: u32,
    pub(crate) text: &'a str,
    /// The file that it leads to.
    pub(crate) target: &'a str,
    /// When it matters. An import that TypeScript erases is `type`.
    pub(crate) kind: &'static str,
}

impl<'a> Statement<'a> {
    pub(crate) fn new(graph: &'a Graph, edge: &Edge, evidence: &'a Evidence) -> Self {
        Self {
            file: &graph.file(edge.from).path,
            line: evidence.line,
            text: &evidence.text,
            target: &graph.file(edge.to).path,
            kind: evidence.runtime_kind().as_str(),
        }
    }

    pub(crate) fn behind(projection: &Projection<'a>, link: &Link) -> Vec<Self> {
        projection.evidence(link).map(|(edge, evidence)| Self::new(projection.graph(), edge, evidence)).collect()
    }
}

/// A dependency between two files, modules or domains.
#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct Dependency<'a> {
    pub(crate) from: &'a str,
    pub(crate) to: &'a str,
    /// The strongest kind among its statements.
    pub(crate) kind: &'static str,
    /// How many statements are behind it.
    pub(crate) weight: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) evidence: Option<Vec<Statement<'a>>>,
}

impl<'a> Dependency<'a> {
    pub(crate) fn bare(projection: &Projection<'a>, link: &Link) -> Self {
        let (from, to) = (projection.name(link.from), projection.name(link.to));
        Self { from, to, kind: link.kind.as_str(), weight: link.weight, evidence: None }
    }

    pub(crate) fn with_evidence(projection: &Projection<'a>, link: &Link) -> Self {
        Self { evidence: Some(Statement::behind(projection, link)), ..Self::bare(projection, link) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_escaped_and_read_back() {
        let (name, mut out) = ("é\u{9b}2J\u{1b}£", Vec::new());
        write_json(&serde_json::json!({ "name": name }), &Graph::default(), &mut out).unwrap();
        let text = String::from_utf8(out).unwrap();
        assert!(text.contains(r"é\u009b2J\u001b£"), "{text}");
        assert_eq!(serde_json::from_str::<serde_json::Value>(&text).unwrap()["name"], name);
    }
}
