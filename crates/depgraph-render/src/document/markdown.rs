//! A document as GitHub's flavour of Markdown.

use std::io::{self, Write};

use super::{Block, Table, Text, Tone};
use crate::{escape, printable};

pub(super) fn write(blocks: &[Block], out: &mut dyn Write) -> io::Result<()> {
    let mut previous = None;
    for block in blocks {
        if !matches!((previous, block), (None, _) | (Some(&Block::Item(..)), Block::Item(..))) {
            writeln!(out)?;
        }
        match block {
            Block::Title(text) => writeln!(out, "## {}", inline(text, false))?,
            Block::Heading(text) => writeln!(out, "### {}", inline(text, false))?,
            Block::Paragraph(text) | Block::Line(text) => writeln!(out, "{}", line(text))?,
            Block::Item(depth, text) => writeln!(out, "{}- {}", "  ".repeat(*depth), line(text))?,
            Block::Table(rows) => table(rows, out)?,
            Block::Listing { language, lines } => {
                let mut body = String::new();
                for line in lines {
                    body.extend(line.spans.iter().map(|(_, span)| printable(span)));
                    body.push('\n');
                }
                fenced(language, &body, out)?;
            }
            Block::Diagram(diagram) => fenced("mermaid", &diagram.mermaid(), out)?,
        }
        previous = Some(block);
    }
    Ok(())
}

fn fenced(language: &str, body: &str, out: &mut dyn Write) -> io::Result<()> {
    let fence = escape::fence(body, 3);
    writeln!(out, "{fence}{language}\n{body}{fence}")
}

/// Text at the start of a line, where a dash or a numeral would open a list.
fn line(text: &Text) -> String {
    let mut line = inline(text, false).trim_start().to_owned();
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let rest = &line[digits..];
    if if digits == 0 { rest.starts_with(['-', '+', '=']) } else { rest.starts_with(". ") || rest.starts_with(") ") } {
        line.insert(digits, '\\');
    }
    line
}

fn inline(text: &Text, in_table: bool) -> String {
    let span = |(tone, span): &(Tone, String)| match tone {
        Tone::Code | Tone::Source => escape::markdown_code(span, in_table),
        Tone::Strong | Tone::Good | Tone::Warn | Tone::Bad if !span.trim().is_empty() => {
            // Emphasis may not begin or end with a space.
            let span = escape::markdown(span);
            span.replacen(span.trim(), &format!("**{}**", span.trim()), 1)
        }
        _ => escape::markdown(span),
    };
    text.spans.iter().map(span).collect()
}

fn table(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    for (index, row) in table.rows.iter().enumerate() {
        let cells: Vec<_> = row.iter().map(|cell| inline(cell, true)).collect();
        writeln!(out, "| {} |", cells.join(" | "))?;
        if index == 0 {
            let rule: String = table.right_aligned.iter().map(|&right| if right { "--:|" } else { "---|" }).collect();
            writeln!(out, "|{rule}")?;
        }
    }
    Ok(())
}
