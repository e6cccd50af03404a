//! A file's statements and how they nest, read from its indentation. That serves every language alike.

use crate::mentions::lines;
use crate::paths::is_word_character;

/// Words that open a further branch of the statement above, or close it.
const CLAUSES: [&str; 11] =
    ["catch", "elif", "else", "elseif", "elsif", "end", "ensure", "except", "finally", "rescue", "when"];

/// A statement, or one clause of it, without the statements that it holds.
pub(super) struct Block {
    /// With its decorators, and the lines that continue it.
    pub header: String,
    pub parent: Option<usize>,
    /// The `if` or `try` that it is a clause of, or else itself.
    pub opener: usize,
    /// The clauses that follow an opener, and the line that closes it.
    pub clauses: Vec<usize>,
    pub children: Vec<usize>,
    indent: usize,
}

pub(super) struct Blocks {
    pub all: Vec<Block>,
    /// The block of each line.
    by_line: Vec<Option<usize>>,
}

impl Blocks {
    pub(super) fn new(text: &str) -> Self {
        let (mut all, mut by_line) = (Vec::<Block>::new(), Vec::new());
        let mut open: Vec<usize> = Vec::new();
        let (mut brackets, mut previous) = (0, "");
        for line in lines(text) {
            let (code, indent) = (line.trim(), line.len() - line.trim_start().len());
            if is_comment(code) {
                by_line.push(None);
                continue;
            }
            let last = all.last_mut();
            if let Some(last) = last.filter(|last| continues(previous, code, brackets, indent > last.indent)) {
                last.header.extend(["\n", code]);
            } else {
                let mut sibling = None;
                while let Some(closed) = open.pop_if(|block| all[*block].indent >= indent) {
                    sibling = Some(closed);
                }
                let (index, parent) = (all.len(), open.last().copied());
                let is_clause = code.starts_with(['}', ')']) || CLAUSES.contains(&first_word(code));
                let opener = sibling.filter(|_| is_clause).map_or(index, |sibling| all[sibling].opener);
                let (clauses, children) = (Vec::new(), Vec::new());
                all.push(Block { header: code.to_owned(), parent, opener, clauses, children, indent });
                all[opener].clauses.extend((opener != index).then_some(index));
                if let Some(parent) = parent {
                    all[parent].children.push(index);
                }
                open.push(index);
                brackets = 0;
            }
            brackets += code.matches(['(', '[']).count().cast_signed() - code.matches([')', ']']).count().cast_signed();
            previous = code;
            by_line.push(Some(all.len() - 1));
        }
        Self { all, by_line }
    }

    /// The block of `line`, which counts from 1, and then those around it.
    pub(super) fn around(&self, line: u32) -> impl Iterator<Item = usize> + Clone {
        let own = line.checked_sub(1).and_then(|index| *self.by_line.get(index as usize)?);
        std::iter::successors(own, |&block| self.all[block].parent)
    }

    /// The whole statement that `line` is part of.
    pub(super) fn statement(&self, line: u32) -> &str {
        self.around(line).next().map_or("", |block| &self.all[block].header)
    }

    /// The headers of a block, of its clauses, and of what they hold directly.
    pub(super) fn outline(&self, block: usize) -> impl Iterator<Item = &str> {
        let parts = std::iter::once(block).chain(self.all[block].clauses.iter().copied());
        let with_children = parts.flat_map(|part| std::iter::once(part).chain(self.all[part].children.iter().copied()));
        with_children.map(|part| self.all[part].header.as_str())
    }
}

/// A directive of the preprocessor counts too, since it ignores the indentation around it.
fn is_comment(code: &str) -> bool {
    let is_attribute = code.starts_with("#[") || code.starts_with("#![");
    code.is_empty()
        || (code.starts_with('#') && !is_attribute)
        || ["//", "/*", "* ", "*/"].iter().any(|it| code.starts_with(it))
}

/// Whether the line `code` belongs to the same header as the line before it.
fn continues(previous: &str, code: &str, open_brackets: isize, is_indented: bool) -> bool {
    let opens_body = previous.ends_with('{') || (previous.ends_with(':') && open_brackets <= 0);
    let is_decorator = (previous.starts_with('@') && !previous.contains(" = ") && !previous.ends_with(';'))
        || (previous.starts_with("#[") && previous.ends_with(']'))
        || previous == ")]";
    let ends_open = ["\\", "&&", "||", "="].iter().any(|end| previous.ends_with(end));
    let starts_open = [".", "?", ": ", "&&", "||"].iter().any(|start| code.starts_with(start));
    !opens_body
        && (code == "{"
            || (is_decorator && !is_indented && !code.starts_with("end"))
            || (open_brackets > 0 && (is_indented || code.starts_with([')', ']'])))
            || (is_indented && (ends_open || starts_open)))
}

pub(super) fn first_word(code: &str) -> &str {
    words(code).next().unwrap_or_default()
}

pub(super) fn words(code: &str) -> impl Iterator<Item = &str> + Clone {
    code.split(|character| !is_word_character(character)).filter(|word| !word.is_empty())
}

/// Whether `code` has one of the words in `list`, which spaces separate.
pub(super) fn has_any(code: &str, list: &str) -> bool {
    words(code).any(|word| list.split(' ').any(|listed| listed == word))
}

/// What stands before and after each occurrence of the whole word `name`.
pub(super) fn occurrences<'c>(code: &'c str, name: &'c str) -> impl Iterator<Item = (&'c str, &'c str)> + Clone {
    let sides = code.match_indices(name).map(|(at, _)| (&code[..at], &code[at + name.len()..]));
    sides.filter(|(before, after)| !before.ends_with(is_word_character) && !after.starts_with(is_word_character))
}
