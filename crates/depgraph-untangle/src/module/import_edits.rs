//! Adds imports to a file and takes items out of them, each where its neighbours would have it.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_extract::untangle::{Import, Imported, Item, StatementKind};

use super::{ImportRequest, ItemId, Module};
use crate::edit::Edit;
use crate::language::SortedImports;
use crate::text::{self, Span, line_start, next_line};

pub(super) const GUARD: &str = "TYPE_CHECKING";
/// Comments that speak for the whole file.
pub(super) const PRAGMAS: &str = "#! coding: coding= @flow @jsx @ts-check @ts-nocheck eslint-disable /// ruff: mypy: \
    Copyright License SPDX";

/// Items to take out of their statements, each with what takes its place.
pub(crate) type ImportChanges = BTreeMap<ItemId, Vec<ImportRequest>>;

/// The groups that a formatter sorts imports in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ImportGroup {
    /// A path that starts with a plain name, such as `fmt` or `std::io`.
    Library,
    /// One that starts with a dotted name or with `crate`.
    Qualified,
}

fn import_group(specifier: &str) -> ImportGroup {
    let root = specifier.split(['/', ':']).next().unwrap_or_default();
    if root.contains('.') || root == "crate" { ImportGroup::Qualified } else { ImportGroup::Library }
}

impl Module {
    /// Where the comments that stand directly above the statement start.
    pub(super) fn start_with_comments(&self, statement: usize) -> u32 {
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
    pub(super) fn end_of_imports(&self, with_guarded: bool) -> (u32, bool) {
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

    /// Inserts whole lines after the leading imports.
    pub(super) fn insert_imports(&self, lines: &[String]) -> Vec<Edit> {
        let (at, has_imports) = self.end_of_imports(false);
        let mut edits = vec![Edit::insert(at, 2, lines.join("\n") + "\n")];
        edits.extend(self.margin(at, has_imports));
        edits
    }

    /// The blank line that sets a file's first imports off.
    fn margin(&self, at: u32, has_imports: bool) -> Option<Edit> {
        let is_above = text::after(&self.text, at).starts_with(['\r', '\n']);
        let blank = if is_above { "\n" } else { self.profile.style.definition_gap };
        (!has_imports).then(|| Edit::insert(at, if is_above { 0 } else { u8::MAX }, blank))
    }

    /// The edits that add an import. Those of several imports can be applied together.
    pub(crate) fn add_import(&self, wanted: &ImportRequest) -> Vec<Edit> {
        let statement = self.write_import(std::slice::from_ref(wanted), self.form());
        if let Some(order) = &self.writer.sorted_imports {
            return self.sorted_in(order, wanted, &statement);
        }
        let lines = std::slice::from_ref(&statement);
        let edits = if self.needs_guard(wanted) { self.guarded(lines) } else { self.insert_imports(lines) };
        let is_plain = wanted.imported == Imported::Name(wanted.local.clone());
        edits
            .into_iter()
            .map(|edit| if is_plain && edit.text.contains(&statement) { edit.joinable(&wanted.local) } else { edit })
            .collect()
    }

    fn needs_guard(&self, wanted: &ImportRequest) -> bool {
        wanted.type_only && self.profile.modules.guard_type_imports
    }

    /// Puts statements under Python's `if TYPE_CHECKING:`.
    fn guarded(&self, statements: &[String]) -> Vec<Edit> {
        let indented =
            |indent: &str, statement: &String| format!("{indent}{}\n", statement.replace('\n', &format!("\n{indent}")));
        let last =
            self.imports().rfind(|(_, import)| import.block.is_some()).map(|(index, _)| &self.statements[index].span);
        if let Some(last) =
            last.filter(|last| self.slice(&(line_start(&self.text, last.start)..last.start)).trim().is_empty())
        {
            let (at, indent) = (next_line(&self.text, last.end), text::indent_at(&self.text, last.start));
            return statements.iter().map(|statement| Edit::insert(at, 1, indented(indent, statement))).collect();
        }
        let (at, has_imports) = self.end_of_imports(true);
        let mut edits = vec![Edit::insert(at, 3, "\nif TYPE_CHECKING:\n")];
        edits.extend(statements.iter().map(|statement| Edit::insert(at, 4, indented(self.step(), statement))));
        edits.extend(self.margin(at, has_imports));
        if self.item("TYPE_CHECKING").is_none_or(|(_, item)| item.span.start > at) {
            let typing = self.items().find(|(import, item)| import.specifier == "typing" && item.span.end < at);
            let on_one_line =
                typing.map(|(_, item)| item.span.start).filter(|&it| text::before(&self.text, it).ends_with("import "));
            if let Some(list) = on_one_line {
                edits.push(Edit::insert(list, 0, format!("{GUARD}, ")));
                return edits;
            }
            let first = self.imports().find(|(_, import)| import.specifier != "__future__").map(|(index, _)| index);
            let first = first.map(|index| line_start(&self.text, self.statements[index].span.start));
            edits.push(Edit::insert(first.map_or(at, |first| first.min(at)), 1, "from typing import TYPE_CHECKING\n"));
        }
        edits
    }

    /// Adds an import where a formatter would have it.
    fn sorted_in(&self, order: &SortedImports, wanted: &ImportRequest, statement: &str) -> Vec<Edit> {
        let group = import_group(&wanted.specifier);
        let same_group: Vec<_> =
            self.imports().filter(|(_, import)| import_group(&import.specifier) == group).collect();
        let Some((first, first_import)) = self.imports().next() else {
            let at = (order.end_of_preamble)(self);
            let blank_line = Edit::insert(at, if at == 0 { u8::MAX } else { 0 }, "\n");
            return vec![blank_line, Edit::insert(at, 1, format!("{}{statement}\n", order.keyword))];
        };
        // The standard library comes first in a block, in a group of its own.
        if same_group.is_empty() && group == ImportGroup::Library && first_import.block.is_some() {
            let at = line_start(&self.text, self.statements[first].span.start);
            return vec![Edit::insert(at, 0, format!("\t{statement}\n")), Edit::insert(at, 0, "\n")];
        }

        let key = format!("{} {}", wanted.specifier, wanted.local);
        let sorts_later =
            |import: &Import| import.items.iter().all(|item| format!("{} {}", import.specifier, item.local) > key);
        // An attribute above a Rust `use` belongs to it.
        let has_attribute =
            |index: usize| text::before(&self.text, self.statements[index].span.start).trim_end().ends_with(']');
        let (at, neighbour) = match same_group.iter().find(|(_, import)| sorts_later(import)) {
            Some(&(next, import)) if !has_attribute(next) => {
                (line_start(&self.text, self.statements[next].span.start), import)
            }
            _ => {
                let last = same_group.last().copied().or(self.imports().next_back());
                let (previous, import) = last.unwrap_or((first, first_import));
                (next_line(&self.text, self.statements[previous].span.end), import)
            }
        };
        let start = if neighbour.block.is_some() { "\t" } else { order.keyword };
        vec![Edit::insert(at, 1, format!("{start}{statement}\n"))]
    }

    /// The edits that make `changes`. What replaces an item loads where that did.
    pub(crate) fn change_imports(&self, changes: &ImportChanges) -> Vec<Edit> {
        let (mut edits, mut guarded, mut emptied) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (index, import) in self.imports() {
            let own = changes.range((index, 0)..(index + 1, 0));
            let gone: Vec<_> = own.clone().map(|(&(_, position), _)| position).collect();
            if gone.is_empty() {
                continue;
            }
            let replacements = own.flat_map(|(_, wanted)| wanted.iter().cloned());
            let (types, mut added): (Vec<_>, Vec<_>) = replacements.partition(|wanted| self.needs_guard(wanted));
            guarded.extend(self.write_imports(&types, import.form));
            added.sort_by(|one, other| (one.type_only, &one.specifier).cmp(&(other.type_only, &other.specifier)));
            added.dedup();
            if added.is_empty() && gone.len() == import.items.len() {
                emptied.insert(index);
            }
            edits.extend(self.change_import(&self.statements[index].span, import, &gone, &added));
        }
        if guarded.is_empty() {
            edits.extend(self.remove_empty_guards(&emptied));
        } else {
            edits.extend(self.guarded(&guarded));
        }
        edits
    }

    /// Takes the items at the positions `gone` out of one statement, and imports `added` after it.
    fn change_import(&self, span: &Span, import: &Import, gone: &[usize], added: &[ImportRequest]) -> Vec<Edit> {
        let added = self.write_imports(added, import.form);
        let kept = import.items.iter().enumerate().filter(|(position, _)| !gone.contains(position));
        let kept: Vec<_> = kept.map(|(_, item)| ImportRequest::like(import, item)).collect();
        let is_in_list = |item: &Item| {
            !self.profile.modules.have_default_export || self.slice(&(span.start..item.span.start)).contains('{')
        };
        let before_list = import.items.iter().take_while(|item| !is_in_list(item)).count();

        // Where the list only gets shorter, the statement keeps its layout.
        if kept.len() > before_list && gone.iter().all(|&position| position >= before_list) {
            let mut edits = self
                .remove_from_list(&import.items[before_list..], |position| gone.contains(&(before_list + position)));
            let below = next_line(&self.text, span.end);
            edits.extend(added.iter().map(|line| Edit::insert(below, 0, format!("{line}\n"))));
            return edits;
        }
        let lines = [self.write_imports(&kept, import.form), added].concat();
        let mut edits = Vec::from_iter(self.keep_comments(span));
        edits.push(if lines.is_empty() { self.remove_statement(span) } else { Edit::replace(span, lines.join("\n")) });
        edits
    }

    /// Removes each `if TYPE_CHECKING:` whose statements are all among those that are `emptied`.
    fn remove_empty_guards(&self, emptied: &BTreeSet<usize>) -> Vec<Edit> {
        let mut edits = Vec::new();
        for guard in emptied.iter().filter_map(|&index| self.import(index)?.block.as_ref()) {
            let mut inside =
                (0..self.statements.len()).filter(|&index| guard.contains(&self.statements[index].span.start));
            if inside.all(|index| emptied.contains(&index)) {
                let has_blank_above = text::before(&self.text, guard.start).replace('\r', "").ends_with("\n\n");
                let start = if has_blank_above { line_start(&self.text, guard.start - 1) } else { guard.start };
                edits.push(Edit::replace(&(start..next_line(&self.text, guard.start)), ""));
            }
        }
        edits
    }

    /// Puts the comments inside a statement that is about to go above it.
    fn keep_comments(&self, span: &Span) -> Option<Edit> {
        // Two slashes with no space after them may be part of a URL.
        let sign = self.profile.style.line_comment.replace("//", "// ");
        let comments = self.slice(span).lines().filter_map(|line| Some([&line[line.find(&sign)?..], "\n"].concat()));
        Some(Edit::insert(line_start(&self.text, span.start), 9, comments.collect::<String>()))
            .filter(|edit| !edit.text.is_empty())
    }

    /// Removes a statement, with its line if nothing else is on it.
    fn remove_statement(&self, span: &Span) -> Edit {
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
    fn remove_from_list(&self, items: &[Item], is_gone: impl Fn(usize) -> bool) -> Vec<Edit> {
        let last_kept = (0..items.len()).rfind(|&position| !is_gone(position)).unwrap_or(0);
        let remove = |position: usize| {
            let span = &items[position].span;
            let rest = text::after(&self.text, span.end);
            let end = span.end + (rest.len() - rest.trim_start_matches([' ', ',']).len()) as u32;
            let is_alone = self.slice(&(line_start(&self.text, span.start)..span.start)).trim().is_empty();
            match position.checked_sub(1).map(|before| items[before].span.end) {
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
