//! Moves top-level definitions into a new file in the same folder, where relative imports mean the same.
//!
//! The new file gets the imports that they use. The old one loses those that nothing else uses, imports back what it
//! needs, and passes on what it exported, so that old import paths keep working.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use depgraph_core::FileId;
use depgraph_extract::untangle::{Import, ImportForm, Item, NameUse, StatementKind};

use super::import_edits::{GUARD, PRAGMAS};
use super::{ImportChanges, ImportRequest, ItemId, Module, head};
use crate::edit::{self, Edit};
use crate::text::{self, Span, next_line};
use crate::tree::Tree;

/// Definitions on their way to a new file.
pub(crate) struct Move<'m> {
    /// Sorted, and with all that they need.
    pub statements: &'m [usize],
    /// How the old file imports the new one.
    pub specifier: &'m str,
    /// Whether an import must stay even if the old file no longer uses it.
    pub keeps: &'m dyn Fn(&str) -> bool,
}

impl Module {
    /// The items of the imports that these sorted statements use, with whether they use one only as a type.
    pub(crate) fn items_used_by(&self, statements: &[usize]) -> Vec<(ItemId, bool)> {
        let mut used = Vec::new();
        for (index, import) in self.imports().filter(|(_, import)| import.form != ImportForm::ReExport) {
            for (position, item) in import.items.iter().enumerate() {
                let is_inside = |(user, _): &(usize, &NameUse)| statements.binary_search(user).is_ok();
                let uses: Vec<_> = self.uses_of_item(item).filter(is_inside).collect();
                if !uses.is_empty() {
                    let only_in_types = uses.iter().all(|&(user, used)| used.in_type && !self.may_emit_types(user));
                    used.push(((index, position), only_in_types));
                }
            }
        }
        used
    }

    /// `import a.b` also serves a use of `a.c`, if no import is more exact.
    fn uses_of_item<'m>(&'m self, item: &'m Item) -> impl Iterator<Item = (usize, &'m NameUse)> {
        let has_exact_import =
            |at| self.items().any(|(_, other)| self.uses_of(&other.local).any(|(_, used)| used.at == at));
        let of_package = self.uses_of(head(&item.local));
        let loose = of_package.filter(move |(_, used)| item.local.contains('.') && !has_exact_import(used.at));
        self.uses_of(&item.local).chain(loose)
    }

    /// The texts of this file, which is a version of `file`, and of the new one.
    pub(crate) fn relocate(&self, tree: &Tree, file: FileId, going: &Move) -> (String, String) {
        let &Move { statements, specifier, keeps } = going;
        let moved = &statements.iter().copied().filter(|&it| !self.is_copied(it)).collect::<Vec<_>>()[..];
        let staying: Vec<_> = (0..self.statements.len()).filter(|it| moved.binary_search(it).is_err()).collect();
        let needed = self.items_used_by(statements);
        let still_needed: BTreeSet<_> = self.items_used_by(&staying).into_iter().map(|(id, _)| id).collect();
        let is_unused = |id: &ItemId| {
            !still_needed.contains(id) && self.import(id.0).is_some_and(|import| !keeps(&import.items[id.1].local))
        };
        let unused: ImportChanges =
            needed.iter().map(|&(id, _)| id).filter(is_unused).map(|id| (id, Vec::new())).collect();

        let mut edits = self.change_imports(&unused);
        self.extend_over_blank_lines(&mut edits);
        edits.extend(self.remove_definitions(moved));
        let imports_back = self.imports_back(moved, specifier);
        if !imports_back.is_empty() {
            edits.extend(self.import_back(&imports_back, specifier, &unused));
        }
        let old = self.without_idle_guard(edit::apply(&self.text, edits));
        let old = format!("{}{}", old.trim_end(), edit::with_endings_of(&self.text, "\n"));
        let new =
            self.new_file(statements, &needed, &(self.profile.modules.runtime_name)(tree, file).unwrap_or_default());
        (old, edit::with_endings_of(&self.text, &new))
    }

    fn is_blank_line(&self, start: u32) -> bool {
        text::after(&self.text, start).starts_with(['\r', '\n'])
    }

    /// A removed import that was a group by itself takes its blank line along.
    fn extend_over_blank_lines(&self, edits: &mut [Edit]) {
        let (end_of_imports, _) = self.end_of_imports(false);
        for edit in edits {
            let is_inner_removal = edit.text.is_empty() && edit.start > 0 && edit.end < end_of_imports;
            if is_inner_removal
                && self.is_blank_line(text::line_start(&self.text, edit.start - 1))
                && self.is_blank_line(edit.end)
            {
                edit.end = next_line(&self.text, edit.end);
            }
        }
    }

    /// The blank lines above a definition go with it, unless what stays below would then have none.
    fn remove_definitions(&self, statements: &[usize]) -> Vec<Edit> {
        let mut edits = Vec::new();
        for run in statements.chunk_by(|one, next| one + 1 == *next) {
            let has_blank_below = self.is_blank_line(self.block(run[run.len() - 1]).end);
            for &statement in run {
                let mut span = self.block(statement);
                if has_blank_below || statement != run[0] {
                    let end_of_code_above = text::before(&self.text, span.start).trim_end().len() as u32;
                    span.start = next_line(&self.text, end_of_code_above).min(span.start);
                }
                edits.push(Edit::replace(&span, ""));
            }
        }
        edits
    }

    /// Adds the import of the new file. In Python it joins the project's imports in order, or starts their group.
    fn import_back(&self, lines: &[String], specifier: &str, unused: &ImportChanges) -> Vec<Edit> {
        let (end, _) = self.end_of_imports(false);
        let stays = |&(index, import): &(usize, &Import)| {
            import.block.is_none()
                && self.statements[index].span.end < end
                && (0..import.items.len()).any(|position| !unused.contains_key(&(index, position)))
        };
        if !self.profile.modules.group_imports {
            return self.insert_imports(lines);
        }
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

    /// Whether there is a blank line from the end of a statement up to `at`.
    fn has_gap(&self, statement: usize, at: u32) -> bool {
        self.slice(&(self.statements[statement].span.end..at)).replace('\r', "").contains("\n\n")
    }

    /// `text` without the import of `TYPE_CHECKING`, if its last use has just gone.
    fn without_idle_guard(&self, text: String) -> String {
        let mentions = |text: &str| text.matches(GUARD).count();
        let idle = (mentions(&text) == 1 && mentions(&self.text) > 1).then(|| self.with_text(&text).ok()).flatten();
        let Some(module) = idle else { return text };
        let position =
            |(index, import): (usize, &Import)| Some((index, import.items.iter().position(|it| it.local == GUARD)?));
        let changes = module.imports().filter_map(position).map(|id| (id, Vec::new())).collect();
        edit::apply(&text, module.change_imports(&changes))
    }

    /// The whole lines of a statement, with the comments above it.
    fn block(&self, statement: usize) -> Span {
        self.start_with_comments(statement)..next_line(&self.text, self.statements[statement].span.end)
    }

    fn names<'m>(&'m self, moved: &[usize]) -> Vec<&'m str> {
        let mut seen = BTreeSet::new();
        let names = moved.iter().flat_map(|&index| &self.statements[index].defines).map(String::as_str);
        names.filter(|&name| seen.insert(name)).collect()
    }

    pub(crate) fn is_type(&self, name: &str) -> bool {
        self.definers(name).iter().all(|&index| self.statements[index].kind == StatementKind::Type)
    }

    fn imports_back(&self, moved: &[usize], specifier: &str) -> Vec<String> {
        let uses = |name| self.uses_of(name).filter(|(by, _)| moved.binary_search(by).is_err());
        let is_used = |name| uses(name).next().is_some();
        let names = self.names(moved);
        let wanted = |own: &str, local: &str| ImportRequest::named(specifier, own, local, self.is_type(own));
        let mut imported: Vec<_> = names
            .iter()
            .filter(|name| self.profile.modules.export_every_name || is_used(name))
            .map(|it| wanted(it, it))
            .collect();
        let exports = moved.iter().flat_map(|&index| &self.statements[index].exports);
        let mut passed_on: Vec<_> = exports.map(|(outer, own)| wanted(own, outer)).collect();
        for list in [&mut imported, &mut passed_on] {
            list.sort_by(|one, other| (one.type_only, &one.local).cmp(&(other.type_only, &other.local)));
            list.dedup();
        }
        let mut lines = self.write_imports(&imported, self.form());
        // A linter would remove the names that are only here for other files.
        if let Some(comment) = self.profile.modules.keep_import_comment
            && let Some(line) = lines.first_mut()
            && !names.iter().all(|name| is_used(name))
        {
            line.insert_str(line.find('\n').unwrap_or(line.len()), comment);
        }
        lines.extend(self.write_imports(&passed_on, ImportForm::ReExport));
        lines
    }

    /// The comments and directives at the top of this file that hold for its code wherever that goes.
    fn header(&self) -> String {
        let first = self.statements.first().map_or(0, |first| first.span.start);
        let end = if self.statements.first().is_some_and(|first| first.defines.is_empty()) || self.import(0).is_some() {
            first
        } else {
            self.start_with_comments(0)
        };
        let lines = text::before(&self.text, end).split_inclusive('\n').filter(|line| !line.starts_with("#!"));
        let mut header = Some(lines.collect::<String>())
            .filter(|it| PRAGMAS.split(' ').any(|pragma| it.contains(pragma)))
            .unwrap_or_default();
        let directives = (0..self.statements.len()).take_while(|&it| {
            self.profile.modules.have_directives && self.statements[it].kind == StatementKind::Directive
        });
        for directive in directives {
            _ = write!(header, "{}\n\n", self.source(directive));
        }
        header
    }

    /// The imports of the new file, in this file's order and groups.
    fn imports_for(&self, needed: &[(ItemId, bool)]) -> Vec<String> {
        let guard_of = |index| self.import(index)?.block.as_ref();
        let guard = needed.iter().find_map(|&((index, _), _)| guard_of(index));
        let guard = guard.map_or("", |guard| self.slice(guard).split(':').next().unwrap_or_default());
        let mut needed: BTreeMap<_, _> = needed.iter().copied().collect();
        for (index, import) in self.imports() {
            let is_implied =
                |item: &Item| import.specifier == "__future__" || item.local == head(guard.trim_start_matches("if "));
            let implied = import.items.iter().enumerate().filter(|(_, item)| is_implied(item));
            needed.extend(implied.map(|(position, _)| ((index, position), false)));
        }
        let mut imports = self.copy_imports(&needed, false);
        let guarded = self.copy_imports(&needed, true);
        if !guarded.is_empty() {
            imports.push(format!("\n{guard}:"));
            let indented = |line: &str| format!("{}{line}", self.step()).trim_end().to_owned();
            imports.extend(guarded.join("\n").lines().map(indented));
        }
        imports
    }

    /// The statements for the `needed` items that stand under a guard, or for the others. Each is marked if only types
    /// use it. An empty line parts the groups.
    fn copy_imports(&self, needed: &BTreeMap<ItemId, bool>, guarded: bool) -> Vec<String> {
        let (mut lines, mut previous) = (Vec::new(), None);
        for (index, import) in self.imports().filter(|(_, import)| import.block.is_some() == guarded) {
            let mut items = Vec::new();
            for (&(_, position), &in_type) in needed.range((index, 0)..(index + 1, 0)) {
                let mut item = ImportRequest::like(import, &import.items[position]);
                item.type_only |= in_type && self.profile.modules.drop_unused_imports;
                items.push(item);
            }
            if items.is_empty() {
                continue;
            }
            items.sort_by_key(|item| item.type_only);
            if previous.is_some_and(|previous| self.has_gap(previous, self.statements[index].span.start)) {
                lines.push(String::new());
            }
            lines.extend(self.write_imports(&items, import.form));
            previous = Some(index);
        }
        lines
    }

    fn new_file(&self, moved: &[usize], needed: &[(ItemId, bool)], module_name: &str) -> String {
        let imports = self.imports_for(needed);
        let mut text = self.header();
        if !imports.is_empty() {
            _ = writeln!(text, "{}", imports.join("\n").trim_end());
        }
        let form = self.form();
        for (position, &index) in moved.iter().enumerate() {
            let (block, start) = (self.block(index), self.statements[index].span.start);
            let follows_directly = position > 0 && self.block(moved[position - 1]).end == block.start;
            let is_short = |it: usize| self.is_variable(it) && !self.slice(&self.block(it)).trim_end().contains('\n');
            let above = position.checked_sub(1).map(|it| moved[it]);
            let is_in_run = follows_directly || (above.is_some_and(is_short) && is_short(index));
            if !is_in_run && (position > 0 || !imports.is_empty()) {
                let is_between_variables = above.into_iter().chain([index]).all(|it| self.is_variable(it));
                text += if is_between_variables { "\n" } else { self.profile.style.definition_gap };
            }
            let code = self.slice(&(start..block.end)).trim_end();
            let bare = code
                .strip_prefix("export")
                .filter(|it| it.starts_with(char::is_whitespace))
                .map_or(code, str::trim_start);
            let code = match bare.strip_prefix("default ").unwrap_or(bare) {
                _ if self.is_logger(index) => {
                    code.replacen("__name__", &self.quoted(module_name).unwrap_or_default(), 1)
                }
                _ if self.profile.modules.export_every_name || form == ImportForm::Require => code.to_owned(),
                bare => format!("export {bare}"),
            };
            _ = writeln!(text, "{}{code}", self.slice(&(block.start..start)));
        }
        if form == ImportForm::Require {
            _ = writeln!(text, "\nmodule.exports = {{ {} }}{}", self.names(moved).join(", "), self.semicolon());
        }
        text
    }
}
