//! Keeps an import from running as its file loads: it becomes one for types only, or goes into the functions that use it.

use std::collections::BTreeSet;

use depgraph_extract::editing::{Import, ImportForm, Imported, Item, NameUse};

use super::{ImportChanges, ImportRequest, ItemId, Module, head};
use crate::edit::Edit;
use crate::language::Typing;
use crate::text::{self, line_start};

impl Module {
    /// Whether only a type checker need see the use, once its annotation is in quotes.
    fn can_wait(&self, statement: usize, used: &NameUse) -> bool {
        used.in_type
            && match &used.annotation {
                Some(annotation) => self.postpones_annotations() || self.quoted(self.slice(annotation)).is_some(),
                None => !self.may_emit_types(statement),
            }
    }

    /// The starts of the functions that would each import the item. Empty if only types use it, and `None` if the file
    /// needs it as it loads.
    pub(crate) fn late_users(&self, import: &Import, item: &Item) -> Option<BTreeSet<u32>> {
        if item.type_only {
            return Some(BTreeSet::new());
        }
        let name = head(&item.local);
        let is_plain = self.profile.types.typing != Typing::Untyped
            && import.form == ImportForm::Import
            && item.imported != Imported::Glob
            && self.definers(name).len() == 1
            && self.uses(name)
            && !self.is_rebound(name);
        let running = self.uses_of(name).filter(|&(statement, used)| !self.can_wait(statement, used));
        running.map(|(_, used)| used.function_body).collect::<Option<_>>().filter(|_| is_plain)
    }

    /// Adds the changes that postpone an item, which must have [`late_users`](Self::late_users).
    pub(crate) fn postpone(&self, id: ItemId, changes: &mut ImportChanges, edits: &mut Vec<Edit>) {
        let Some(import) = self.import(id.0) else { return };
        let item = &import.items[id.1];
        let (request, wanted) = (ImportRequest::like(import, item), changes.entry(id).or_default());
        let types: Vec<_> = self.uses_of(head(&item.local)).filter(|&(user, used)| self.can_wait(user, used)).collect();
        if item.type_only || !types.is_empty() {
            wanted.push(ImportRequest { type_only: true, ..request.clone() });
        }
        let evaluated = types.iter().filter_map(|(_, used)| used.annotation.as_ref());
        for annotation in evaluated.filter(|_| !self.postpones_annotations()) {
            let quote = self.quoted(self.slice(annotation)).map(|quoted| quoted[..1].to_owned()).unwrap_or_default();
            edits.extend([Edit::insert(annotation.start, 0, &quote), Edit::insert(annotation.end, 0, quote)]);
        }
        let statement = self.write_import(std::slice::from_ref(&request), import.form);
        for body in self.late_users(import, item).unwrap_or_default() {
            let (at, indent) = (self.above_comments(body), text::indent_at(&self.text, body));
            let line = Edit::insert(at, 0, format!("{indent}{statement}\n"));
            let is_listed = request.imported == Imported::Name(request.local.clone());
            edits.extend([if is_listed { line.joinable(&request.local) } else { line }, Edit::insert(at, 1, "\n")]);
        }
    }

    /// The start of the line at `at`, or of the comments directly above it.
    fn above_comments(&self, at: u32) -> u32 {
        let mut start = line_start(&self.text, at);
        while let Some(above) = start.checked_sub(1).map(|end| line_start(&self.text, end)) {
            let line = self.slice(&(above..start));
            // The last line of a docstring may look like a comment.
            if !self.profile.style.is_comment(line) || line.trim_end().ends_with(['"', '\'']) {
                break;
            }
            start = above;
        }
        start
    }
}
