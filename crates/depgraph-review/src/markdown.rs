//! The words of a Markdown file, block by block, without markup, images and code blocks.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    /// Written with so many `#`.
    Heading(usize),
    Paragraph,
    /// A list, a quotation, a table or an underlined heading.
    Other,
}

/// One that is inside no other.
pub struct Block {
    pub kind: BlockKind,
    /// None is empty.
    pub lines: Vec<Line>,
}

#[derive(Default)]
pub struct Line {
    pub text: String,
    /// The bold words with which the text starts.
    pub bold_start: String,
}

impl Block {
    pub fn text(&self) -> String {
        self.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

pub fn blocks(markdown: &str) -> Vec<Block> {
    let markdown = markdown.trim_start_matches('\u{feff}');
    let mut blocks = Vec::new();
    let (mut lines, mut line) = (Vec::new(), Line::default());
    let (mut open, mut starts_bold) = (Vec::new(), false);
    for (event, span) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        let is_hidden = open.iter().rev().take(4).any(|tag| matches!(tag, TagEnd::CodeBlock | TagEnd::Image));
        if ends_line(&event) && !line.text.is_empty() {
            lines.push(std::mem::take(&mut line));
        }
        match event {
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) if !is_hidden => line.text.push_str(&text),
            Event::Start(tag) => {
                starts_bold |= tag == Tag::Strong && line.text.is_empty();
                open.push(tag.to_end());
            }
            Event::End(tag) => {
                if tag == TagEnd::Strong && std::mem::take(&mut starts_bold) {
                    line.bold_start.clone_from(&line.text);
                }
                open.pop();
                let kind = match tag {
                    _ if !open.is_empty() => continue,
                    TagEnd::Heading(level) if markdown[span].trim_start().starts_with('#') => {
                        BlockKind::Heading(level as usize)
                    }
                    TagEnd::Paragraph => BlockKind::Paragraph,
                    _ => BlockKind::Other,
                };
                blocks.push(Block { kind, lines: std::mem::take(&mut lines) });
            }
            _ => {}
        }
    }
    blocks
}

fn ends_line(event: &Event) -> bool {
    match event {
        Event::Start(Tag::List(_)) | Event::SoftBreak | Event::HardBreak => true,
        Event::End(tag) => {
            matches!(tag, TagEnd::Paragraph | TagEnd::Item | TagEnd::Heading(_) | TagEnd::TableHead | TagEnd::TableRow)
        }
        _ => false,
    }
}
