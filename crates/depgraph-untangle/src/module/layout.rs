//! The lines that belong to a statement, and taking them out without leaving a gap.

use depgraph_extract::editing::StatementKind;

use super::Module;
use crate::edit::Edit;
use crate::text::{self, Span, line_start, next_line};

/// Comments that speak for the whole file.
pub(crate) const PRAGMAS: &str = "#! coding: coding= @flow @jsx @ts-check @ts-nocheck eslint-disable /// ruff: mypy: \
    Copyright License SPDX";

impl Module {
    /// Where the comments that stand directly above the statement start.
    pub(crate) fn start_with_comments(&self, statement: usize) -> u32 {
        let floor = statement.checked_sub(1).map_or(0, |before| self.statements[before].span.end);
        let own = line_start(&self.text, self.statements[statement].span.start);
        let mut start = own;
        while start > floor {
            let above = line_start(&self.text, start - 1);
            let line = self.slice(&(above..start));
            let is_pragma = statement == 0 && PRAGMAS.split(' ').any(|pragma| line.contains(pragma));
            if above < floor || !self.profile.style.is_comment(line) || is_pragma {
                break;
            }
            start = above;
        }
        // Part of a block comment is no comment.
        let comments = self.slice(&(start..own));
        let is_whole =
            comments.matches("/*").count() >= comments.matches("*/").count() || !self.profile.style.has_block_comments;
        if is_whole { start } else { own }
    }

    /// The end of the imports and directives that the file opens with, and whether there are any such imports.
    pub(crate) fn end_of_imports(&self, with_guarded: bool) -> (u32, bool) {
        let is_leading =
            |index: &usize| matches!(self.statements[*index].kind, StatementKind::Import(_) | StatementKind::Directive);
        let leading = (0..self.statements.len()).take_while(is_leading);
        let is_unguarded = |index: usize| self.import(index).is_none_or(|import| import.block.is_none());
        if let Some(last) = leading.filter(|&index| with_guarded || is_unguarded(index)).last() {
            return (next_line(&self.text, self.statements[last].span.end), self.import(last).is_some());
        }
        if self.statements.is_empty() {
            return (0, false);
        }
        let opening_guard = self.import(0).and_then(|import| import.block.as_ref());
        (opening_guard.map_or_else(|| self.start_with_comments(0), |guard| guard.start), false)
    }

    /// The whole lines of a statement, with the comments above it.
    pub(crate) fn block(&self, statement: usize) -> Span {
        self.start_with_comments(statement)..next_line(&self.text, self.statements[statement].span.end)
    }

    pub(crate) fn is_blank_line(&self, start: u32) -> bool {
        text::after(&self.text, start).starts_with(['\r', '\n'])
    }

    /// Whether there is a blank line from the end of a statement up to `at`.
    pub(crate) fn has_gap(&self, statement: usize, at: u32) -> bool {
        self.slice(&(self.statements[statement].span.end..at)).replace('\r', "").contains("\n\n")
    }

    /// Removes a statement, with its line if nothing else is on it.
    pub(crate) fn remove_statement(&self, span: &Span) -> Edit {
        let line = line_start(&self.text, span.start)..next_line(&self.text, span.end);
        let (before, after) = (self.slice(&(line.start..span.start)), self.slice(&(span.end..line.end)));
        let rest = after.trim_start_matches([' ', '\t', ';']);
        let is_about_it =
            ["# noqa", "# type:", "# pylint", "// eslint-disable-line"].iter().any(|it| rest.starts_with(it));
        if before.trim().is_empty() && (rest.trim().is_empty() || is_about_it) {
            Edit::replace(&line, "")
        } else {
            Edit::replace(&(span.start..line.end - rest.len() as u32), "")
        }
    }

    /// Removes items from a list in which at least one stays.
    pub(crate) fn remove_from_list(&self, items: &[Span], is_gone: impl Fn(usize) -> bool) -> Vec<Edit> {
        let last_kept = (0..items.len()).rfind(|&position| !is_gone(position)).unwrap_or(0);
        let remove = |position: usize| {
            let span = &items[position];
            let rest = text::after(&self.text, span.end);
            let end = span.end + (rest.len() - rest.trim_start_matches([' ', ',']).len()) as u32;
            let is_alone = self.slice(&(line_start(&self.text, span.start)..span.start)).trim().is_empty();
            match position.checked_sub(1).map(|before| items[before].end) {
                _ if is_alone && text::after(&self.text, end).starts_with(['\r', '\n']) => {
                    self.remove_statement(&(span.start..end))
                }
                Some(before) if position > last_kept && self.slice(&(before..span.start)).trim() == "," => {
                    Edit::replace(&(before..span.end), "")
                }
                _ => Edit::replace(&(span.start..end), ""),
            }
        };
        (0..items.len()).filter(|&position| is_gone(position)).map(remove).collect()
    }
}
