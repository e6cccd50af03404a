//! A report as blocks of styled text, written once and rendered for a terminal or as Markdown.
//!
//! Nothing in a document is markup. The two renderers escape all of it, so callers pass names as they are.

mod markdown;
mod terminal;
mod text;

use std::io::{self, Write};

use depgraph_core::{Diagnostic, Severity};

pub use self::text::{Text, Tone};
use crate::{Diagram, Format, Options, number};

/// A report for people. The verdict comes first, then the few things to act on, then the next command to try.
#[derive(Clone, Debug, Default)]
pub struct Document {
    blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
enum Block {
    Title(Text),
    Heading(Text),
    Paragraph(Text),
    Line(Text),
    Item(usize, Text),
    Table(Table),
    Listing { language: &'static str, lines: Vec<Text> },
    Diagram(Diagram),
}

/// Rows under a header.
#[derive(Clone, Debug)]
pub struct Table {
    /// The header is the first.
    rows: Vec<Vec<Text>>,
    right_aligned: Vec<bool>,
}

impl Table {
    /// A table with these column titles.
    pub fn new<T: Into<Text>>(header: impl IntoIterator<Item = T>) -> Self {
        let header: Vec<_> = header.into_iter().map(Into::into).collect();
        Self { right_aligned: vec![false; header.len()], rows: vec![header] }
    }

    /// Aligns these columns, counted from 0, to the right.
    #[must_use]
    pub fn numeric(mut self, columns: impl IntoIterator<Item = usize>) -> Self {
        for column in columns {
            if let Some(right_aligned) = self.right_aligned.get_mut(column) {
                *right_aligned = true;
            }
        }
        self
    }

    /// Adds a row. Missing cells are empty, and extra ones are dropped.
    pub fn row(&mut self, cells: impl IntoIterator<Item = Text>) {
        let cells = cells.into_iter().chain(std::iter::repeat_with(Text::new));
        self.rows.push(cells.take(self.right_aligned.len()).collect());
    }
}

impl Document {
    /// A document that opens with `verdict`.
    pub fn new(verdict: impl Into<Text>) -> Self {
        Self { blocks: vec![Block::Title(verdict.into())] }
    }

    fn push(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }

    /// Starts a section.
    pub fn heading(&mut self, text: impl Into<Text>) -> &mut Self {
        self.push(Block::Heading(text.into()))
    }

    /// Adds text after a blank line.
    pub fn paragraph(&mut self, text: impl Into<Text>) -> &mut Self {
        self.push(Block::Paragraph(text.into()))
    }

    /// Adds text directly under what came before.
    pub fn line(&mut self, text: impl Into<Text>) -> &mut Self {
        self.push(Block::Line(text.into()))
    }

    /// Adds a list item, nested `depth` deep.
    pub fn item(&mut self, depth: usize, text: impl Into<Text>) -> &mut Self {
        self.push(Block::Item(depth, text.into()))
    }

    /// Adds a list item that says how many of `total` items lie beyond `limit`, if any do.
    pub fn more(&mut self, depth: usize, total: usize, limit: usize) -> &mut Self {
        if total > limit {
            self.item(depth, Text::new().dim(format!("and {} more (--verbose lists all)", number(total - limit))));
        }
        self
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) -> &mut Self {
        self.push(Block::Table(table))
    }

    /// Adds lines whose layout matters, such as a tree or a diff. `language` is for Markdown's highlighting.
    pub fn listing(&mut self, language: &'static str, lines: impl IntoIterator<Item = Text>) -> &mut Self {
        self.push(Block::Listing { language, lines: lines.into_iter().collect() })
    }

    /// Adds a picture, which only Markdown shows.
    pub fn diagram(&mut self, diagram: Diagram) -> &mut Self {
        self.push(Block::Diagram(diagram))
    }

    /// Suggests the command to try next. Put names in it through [`shell_word`](crate::shell_word).
    pub fn next(&mut self, command: impl Into<String>, purpose: &str) -> &mut Self {
        self.paragraph(Text::new().dim("Next: ").code(command).dim(format!(" {purpose}")))
    }

    /// Adds a finding: its message, the lines that it points at, and the remedy.
    pub fn diagnostic(&mut self, diagnostic: &Diagnostic) -> &mut Self {
        let tone = match diagnostic.severity {
            Severity::Error | Severity::Critical => Tone::Bad,
            Severity::Warning => Tone::Warn,
            _ => Tone::Strong,
        };
        let label = format!("{}[{}]", diagnostic.severity.as_str(), diagnostic.rule);
        self.paragraph(Text::new().toned(tone, label).plain(": ").plain(&diagnostic.message));
        for place in std::iter::once(&diagnostic.location).chain(&diagnostic.related) {
            self.item(0, Text::new().evidence(&place.file, place.line, &place.text));
        }
        if let Some(help) = &diagnostic.help {
            self.item(0, Text::new().strong("help").plain(": ").plain(help));
        }
        self
    }

    /// Writes it as text or as Markdown.
    pub fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        match options.format {
            Format::Text => terminal::write(&self.blocks, options.color, out),
            Format::Markdown => markdown::write(&self.blocks, out),
            other => Err(other.unsupported()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(options: &Options) -> String {
        let mut table = Table::new(["Name", "Files"]).numeric([1]);
        table.row([Text::new().code("支払|x"), "7".into()]);
        table.row([Text::new().code("a"), "1,200".into()]);
        let mut document = Document::new(Text::new().toned(Tone::Bad, "Poor").plain(": <b>\u{1b}"));
        document.heading("Parts").table(table).item(0, "- one").item(1, Text::new().evidence("a.py", 3, "import b"));
        let mut out = Vec::new();
        document.write(options, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn text_is_aligned_by_width_and_has_no_raw_control_character() {
        let expected = "Poor: <b>\\u{1b}\n\nParts\n  Name    Files\n  支払|x      7\n  a       1,200\n  - one\n    a.py:3  import b\n";
        assert_eq!(sample(&Options::new(Format::Text)), expected);
        assert!(sample(&Options::new(Format::Text).color(true)).starts_with("\u{1b}[1m\u{1b}[31mPoor\u{1b}[0m"));
    }

    #[test]
    fn markdown_escapes_what_it_is_given() {
        let expected = "## **Poor**: &lt;b&gt;\\\\u{1b}\n\n### Parts\n\n| Name | Files |\n|---|--:|\n| `支払\\|x` | 7 |\n\
                        | `a` | 1,200 |\n\n- \\- one\n  - `a.py:3`  `import b`\n";
        assert_eq!(sample(&Options::new(Format::Markdown)), expected);
    }
}
