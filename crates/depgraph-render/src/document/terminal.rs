//! A document as text for a terminal.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Block, Table, Text, Tone};
use crate::printable;

pub(super) fn write(blocks: &[Block], color: bool, out: &mut dyn Write) -> io::Result<()> {
    let mut terminal = Terminal { color, out };
    let mut after_heading = true;
    for block in blocks {
        let stands_apart =
            matches!(block, Block::Heading(_) | Block::Paragraph(_) | Block::Table(_) | Block::Listing { .. });
        if stands_apart && !after_heading {
            writeln!(terminal.out)?;
        }
        match block {
            Block::Title(text) | Block::Heading(text) => terminal.line(0, text, Style::new().bold())?,
            Block::Paragraph(text) | Block::Line(text) => terminal.line(0, text, Style::new())?,
            Block::Item(depth, text) => terminal.line(2 * (depth + 1), text, Style::new())?,
            Block::Table(table) => terminal.table(table)?,
            Block::Listing { lines, .. } => lines.iter().try_for_each(|line| terminal.line(0, line, Style::new()))?,
            Block::Diagram(_) => continue,
        }
        after_heading = matches!(block, Block::Heading(_));
    }
    Ok(())
}

struct Terminal<'a> {
    color: bool,
    out: &'a mut dyn Write,
}

impl Terminal<'_> {
    fn line(&mut self, indent: usize, text: &Text, plain: Style) -> io::Result<()> {
        self.spaces(indent)?;
        self.text(text, plain)?;
        writeln!(self.out)
    }

    fn spaces(&mut self, count: usize) -> io::Result<()> {
        self.out.write_all(" ".repeat(count).as_bytes())
    }

    fn text(&mut self, text: &Text, plain: Style) -> io::Result<()> {
        for (tone, span) in &text.spans {
            let style = match tone {
                _ if !self.color => Style::new(),
                Tone::Plain => plain,
                Tone::Strong => Style::new().bold(),
                Tone::Dim | Tone::Source => Style::new().dimmed(),
                Tone::Code => AnsiColor::Cyan.on_default(),
                Tone::Good => AnsiColor::Green.on_default().bold(),
                Tone::Warn => AnsiColor::Yellow.on_default().bold(),
                Tone::Bad => AnsiColor::Red.on_default().bold(),
            };
            write!(self.out, "{style}{}{style:#}", printable(span))?;
        }
        Ok(())
    }

    fn table(&mut self, table: &Table) -> io::Result<()> {
        let widest = |column: usize| table.rows.iter().map(|row| width(&row[column])).max().unwrap_or(0);
        let widths: Vec<_> = (0..table.right_aligned.len()).map(widest).collect();
        for (index, row) in table.rows.iter().enumerate() {
            // Padding is written only before text, so that no line ends in spaces.
            let mut owed = 0;
            for ((cell, column_width), &right_aligned) in row.iter().zip(&widths).zip(&table.right_aligned) {
                let padding = column_width - width(cell);
                owed += 2 + if right_aligned { padding } else { 0 };
                if width(cell) > 0 {
                    self.spaces(std::mem::take(&mut owed))?;
                    self.text(cell, if index == 0 { Style::new().dimmed() } else { Style::new() })?;
                }
                owed += if right_aligned { 0 } else { padding };
            }
            writeln!(self.out)?;
        }
        Ok(())
    }
}

fn width(text: &Text) -> usize {
    text.spans.iter().map(|(_, span)| printable(span).width()).sum()
}
