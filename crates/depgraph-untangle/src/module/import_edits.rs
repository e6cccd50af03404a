//! Adds imports to a file and takes items out of them, each where its neighbours would have it.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_extract::editing::{Import, ImportForm, Imported, Item};

use super::{ImportRequest, ItemId, Module, head};
use crate::edit::Edit;
use crate::language::SortedImports;
use crate::text::{self, Span, line_start, next_line};

pub(crate) const GUARD: &str = "TYPE_CHECKING";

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
    /// Inserts whole lines after the leading imports.
    pub(crate) fn insert_imports(&self, lines: &[String]) -> Vec<Edit> {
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

    /// The edits that add several imports, in the order given. `changes` are made along with them.
    pub(crate) fn add_imports(&self, wanted: &[ImportRequest], changes: &ImportChanges, form: ImportForm) -> Vec<Edit> {
        let (mut edits, mut apart) = (Vec::new(), wanted.to_vec());
        let (end_of_imports, _) = self.end_of_imports(true);
        apart.retain(|wanted| self.join_import(wanted, changes, end_of_imports).map(|edit| edits.push(edit)).is_none());
        let (types, values): (Vec<_>, Vec<_>) = apart.into_iter().partition(|wanted| self.needs_guard(wanted));
        if !values.is_empty() {
            edits.extend(self.insert_imports(&self.write_imports(&values, form)));
        }
        if !types.is_empty() {
            edits.extend(self.guarded(&self.write_imports(&types, form)));
        }
        edits
    }

    /// Adds a name to the list of a statement above the offset `above` that imports from the same module, if there is one
    /// that `changes` leave alone.
    pub(crate) fn join_import(&self, wanted: &ImportRequest, changes: &ImportChanges, above: u32) -> Option<Edit> {
        let is_listed = |imported: &Imported| matches!(imported, Imported::Name(name) if name != "default");
        let fits = |&(index, import): &(usize, &Import)| {
            let statement = &self.statements[index];
            import.specifier == wanted.specifier
                && import.form == ImportForm::Import
                && statement.span.end <= above
                && !statement.is_repaired
                && import.items.iter().all(|item| is_listed(&item.imported) && item.type_only == wanted.type_only)
                && import.items.iter().all(|item| !self.slice(&item.span).starts_with("type "))
                && changes.range((index, 0)..(index + 1, 0)).next().is_none()
        };
        let (_, import) = self.imports().find(fits).filter(|_| is_listed(&wanted.imported))?;
        let (last, entry) = (import.items.last()?, ImportRequest::list(std::slice::from_ref(wanted), " as ").concat());
        let has_own_line = self.slice(&(line_start(&self.text, last.span.start)..last.span.start)).trim().is_empty();
        let space =
            if has_own_line { format!("\n{}", text::indent_at(&self.text, last.span.start)) } else { " ".to_owned() };
        Some(match import.items.iter().find(|item| self.slice(&item.span) > entry.as_str()) {
            Some(next) => Edit::insert(next.span.start, 0, format!("{entry},{space}")),
            None => Edit::insert(last.span.end, 0, format!(",{space}{entry}")),
        })
    }

    /// Inserts whole lines that import from `specifier`. In Python they join the project's imports in order, or start their
    /// group. The items in `unused` are about to go.
    pub(crate) fn insert_in_group(&self, lines: &[String], specifier: &str, unused: &ImportChanges) -> Vec<Edit> {
        if !self.profile.modules.group_imports {
            return self.insert_imports(lines);
        }
        let (end, _) = self.end_of_imports(false);
        let stays = |&(index, import): &(usize, &Import)| {
            import.block.is_none()
                && self.statements[index].span.end < end
                && (0..import.items.len()).any(|position| !unused.contains_key(&(index, position)))
        };
        let staying: Vec<_> = self.imports().filter(stays).collect();
        let root = |import: &Import| match import.items.first() {
            Some(item) if import.specifier.is_empty() => head(&item.local).to_owned(),
            _ => head(&import.specifier).to_owned(),
        };
        let same_package = staying.iter().rev().take_while(|(_, import)| root(import) == head(specifier));
        let is_later = |import: &Import| import.specifier.as_str() > specifier && !import.specifier.starts_with("..");
        match same_package.clone().take_while(|(_, import)| is_later(import)).last() {
            Some(&(index, _)) => vec![Edit::insert(self.start_with_comments(index), 2, lines.join("\n") + "\n")],
            None if same_package.count() == 0 && staying.last().is_some_and(|&(last, _)| !self.has_gap(last, end)) => {
                self.insert_imports(&[format!("\n{}", lines.join("\n"))])
            }
            None => self.insert_imports(lines),
        }
    }

    /// Writes `wanted` in place of the import at `span`, which may stand anywhere.
    pub(crate) fn replace_import(&self, span: &Span, wanted: &[ImportRequest], form: ImportForm) -> Edit {
        let mut wanted = wanted.to_vec();
        wanted.sort_by_cached_key(|request| request.specifier.clone());
        let (statements, indent) = (self.write_imports(&wanted, form), text::indent_at(&self.text, span.start));
        let starts_line = line_start(&self.text, span.start) + indent.len() as u32 == span.start;
        let is_last_in_block = || {
            let below =
                text::after(&self.text, next_line(&self.text, span.end)).lines().find(|it| !it.trim().is_empty());
            !starts_line || below.is_none_or(|line| !line.starts_with(indent))
        };
        match &statements[..] {
            [] if self.profile.style.indents_blocks && is_last_in_block() => Edit::replace(span, "pass"),
            [] => self.remove_statement(span),
            _ => Edit::replace(
                span,
                statements.join(if starts_line { "\n" } else { "; " }).replace('\n', &format!("\n{indent}")),
            ),
        }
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
            // A statement under the guard already is replaced where it stands.
            let needs_guard = |wanted: &ImportRequest| self.needs_guard(wanted) && import.block.is_none();
            let (types, mut added): (Vec<_>, Vec<_>) = replacements.partition(needs_guard);
            guarded.extend(self.write_imports(&types, import.form));
            if import.form == ImportForm::Import {
                let above = self.statements[index].span.start;
                added.retain(|wanted| self.join_import(wanted, changes, above).map(|edit| edits.push(edit)).is_none());
            }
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
        let indent = text::indent_at(&self.text, span.start);
        let indented = |statement: String| statement.replace('\n', &format!("\n{indent}"));
        let added = self.write_imports(added, import.form);
        let kept = import.items.iter().enumerate().filter(|(position, _)| !gone.contains(position));
        let kept: Vec<_> = kept.map(|(_, item)| ImportRequest::like(import, item)).collect();
        let is_in_list = |item: &Item| {
            !self.profile.modules.have_default_export || self.slice(&(span.start..item.span.start)).contains('{')
        };
        let before_list = import.items.iter().take_while(|item| !is_in_list(item)).count();

        // Where the list only gets shorter, the statement keeps its layout.
        if kept.len() > before_list && gone.iter().all(|&position| position >= before_list) {
            let list: Vec<_> = import.items[before_list..].iter().map(|item| item.span.clone()).collect();
            let mut edits = self.remove_from_list(&list, |position| gone.contains(&(before_list + position)));
            let below = next_line(&self.text, span.end);
            edits.extend(added.into_iter().map(|line| Edit::insert(below, 0, format!("{indent}{}\n", indented(line)))));
            return edits;
        }
        let lines = [self.write_imports(&kept, import.form), added].concat();
        let mut edits = Vec::from_iter(self.keep_comments(span));
        edits.push(if lines.is_empty() {
            self.remove_statement(span)
        } else {
            Edit::replace(span, indented(lines.join("\n")))
        });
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
}
