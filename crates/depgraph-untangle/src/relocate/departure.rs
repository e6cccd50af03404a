//! Takes definitions out of their file.
//!
//! The file loses the imports that nothing else uses, imports back what it needs, and passes on the old names that are to
//! stay. What the definitions need is written as their new file must import it.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{Origin, path};
use depgraph_extract::editing::{Import, ImportForm, Imported, NameUse, UseKind, Wanted};

use super::arrival::{self, Cargo};
use super::{Departure, Drafts, Relocation};
use crate::edit::{self, Edit, Reason};
use crate::module::{GUARD, ImportChanges, ImportRequest, ItemId, Module, Motive, head, is_reexported, runtime_name};
use crate::text::{self, Span, next_line};

struct Leaving<'m> {
    module: &'m Module,
    departure: &'m Departure,
    /// Sorted, with those that are only copied.
    statements: Vec<usize>,
    /// Without them.
    moved: Vec<usize>,
    /// The entries of the lists of exports that go too.
    entries: Vec<(usize, Span)>,
}

pub(super) fn make(relocation: &Relocation, drafts: &mut Drafts, departure: &Departure) -> Result<(), Reason> {
    let (tree, file) = (drafts.tree, departure.file);
    let (analysed, module) = (tree.module(file)?, drafts.module(tree.path(file), file)?);
    let leaving = Leaving::new(&module, departure);
    let needed = module.items_used_by(&leaving.statements);

    let mut cargo = Cargo {
        origin: &module,
        statements: &leaving.statements,
        imports: leaving.copy_imports(drafts, &needed)?,
        back_imports: Vec::new(),
        exported: leaving.exported_names(),
        inner_edits: leaving.respell_inner_imports(drafts)?,
        module_name: runtime_name(tree, file).unwrap_or_default(),
    };
    if relocation.motive == Motive::Request {
        cargo.imports.extend(leaving.copy_bare_imports(drafts)?);
    }
    let mut edits = leaving.share_staying_names(drafts, &mut cargo.back_imports)?;
    arrival::make(drafts, departure, &cargo)?;

    let staying: Vec<_> = (0..module.statements.len()).filter(|it| leaving.moved.binary_search(it).is_err()).collect();
    let still_needed: BTreeSet<_> = module.items_used_by(&staying).into_iter().map(|(id, _)| id).collect();
    let must_stay = |&(index, position): &ItemId| {
        let Some(item) = module.import(index).map(|import| &import.items[position]) else { return true };
        let name = head(&item.local);
        let left_earlier = |it: &Departure| it.file == file && it.passed_on.contains(name);
        let is_released = relocation.released.contains(&(file, name.to_owned()));
        item.imported == Imported::Glob
            || (module.profile.modules.export_every_name && relocation.departures.iter().any(left_earlier))
            || (analysed.item(name).is_some() && !is_released && is_reexported(tree, file, analysed, name))
    };
    let unused = needed.iter().map(|&(id, _)| id).filter(|id| !still_needed.contains(id) && !must_stay(id));
    let unused: ImportChanges = unused.map(|id| (id, Vec::new())).collect();

    let mut import_edits = module.change_imports(&unused);
    module.extend_over_blank_lines(&mut import_edits);
    edits.extend(import_edits);
    edits.extend(leaving.remove_definitions());
    edits.extend(leaving.remove_entries());
    if leaving.is_still_needed() {
        let specifier = drafts.specifier(&Wanted { model: file, from: &module.path, to: &departure.to, like: None })?;
        edits.extend(leaving.import_back(&specifier, &unused));
    }
    let text = module.without_idle_guard(edit::apply(&module.text, edits));
    let text = text.trim_start_matches(['\r', '\n']).trim_end();
    let ending = if text.is_empty() { String::new() } else { edit::with_endings_of(&module.text, "\n") };
    drafts.set(&module.path, format!("{text}{ending}"));
    Ok(())
}

impl<'m> Leaving<'m> {
    fn new(module: &'m Module, departure: &'m Departure) -> Self {
        let statements = module.group(departure.names.iter().map(String::as_str));
        let moved = statements.iter().copied().filter(|&it| !module.is_copied(it)).collect();
        let mut entries = Vec::new();
        for (index, statement) in module.statements.iter().enumerate() {
            let gone = statement
                .exports
                .iter()
                .filter(|it| departure.names.contains(&it.own) && !departure.passed_on.contains(&it.own));
            entries.extend(gone.filter_map(|export| Some((index, export.entry.clone()?))));
        }
        Self { module, departure, statements, moved, entries }
    }

    /// The uses of `name` that stay in the file.
    fn staying_uses(&self, name: &'m str) -> impl Iterator<Item = &'m NameUse> {
        let stays = |(user, used): &(usize, &NameUse)| {
            self.moved.binary_search(user).is_err() && !self.entries.iter().any(|(_, entry)| entry.contains(&used.at))
        };
        self.module.uses_of(name).filter(stays).map(|(_, used)| used)
    }

    fn is_used(&self, name: &'m str) -> bool {
        self.staying_uses(name).next().is_some()
    }

    fn is_passed_on(&self, name: &str) -> bool {
        self.departure.passed_on.contains(name) && self.module.exported_as(name).is_some()
    }

    fn is_still_needed(&self) -> bool {
        self.module.names(&self.moved).into_iter().any(|name| self.is_used(name) || self.is_passed_on(name))
    }

    fn exported_names(&self) -> Vec<&'m str> {
        let mut names = self.module.names(&self.moved);
        names.retain(|name| self.module.exported_as(name).is_some() || self.is_used(name));
        names
    }

    /// `specifier` as the new file must write it. `None` if it leads to that file itself.
    fn respell(&self, drafts: &mut Drafts, specifier: &str) -> Result<Option<String>, Reason> {
        let (file, to) = (self.departure.file, self.departure.to.as_str());
        let target = (!specifier.is_empty()).then(|| drafts.target(file, &self.module.path, specifier)).flatten();
        match target {
            Some(target) if target == to => Ok(None),
            Some(target) if path::folder(to) == path::folder(&self.module.path) => {
                drafts.written.insert((to.to_owned(), specifier.to_owned()), target);
                Ok(Some(specifier.to_owned()))
            }
            Some(target) => {
                drafts.specifier(&Wanted { model: file, from: to, to: &target, like: Some(specifier) }).map(Some)
            }
            None => Ok(Some(specifier.to_owned())),
        }
    }

    /// `None` if the new file has the name itself.
    fn copy(&self, drafts: &mut Drafts, import: &Import, position: usize) -> Result<Option<ImportRequest>, Reason> {
        let (item, to) = (&import.items[position], &self.departure.to);
        let request = ImportRequest::like(import, item);
        if let Some(specifier) = self.respell(drafts, &import.specifier)? {
            return Ok(Some(ImportRequest { specifier, ..request }));
        }
        let destination = drafts.module(to, self.departure.file)?;
        match &item.imported {
            Imported::Name(name) if destination.own_name(name) == Some(&item.local) => Ok(None),
            // A package's `__init__.py` has its modules only by importing them.
            Imported::Name(name)
                if destination.own_name(name).is_none() && path::file_name(to).starts_with("__init__") =>
            {
                Ok(Some(ImportRequest { specifier: ".".to_owned(), ..request }))
            }
            _ => {
                let line = text::line_number(&self.module.text, item.span.start);
                Err(format!(
                    "the moved code has `{}` from `{to}` under a name of its own ({}:{line})",
                    item.local, self.module.path
                ))
            }
        }
    }

    /// The `needed` items, each marked if only types use it.
    fn copy_imports(
        &self,
        drafts: &mut Drafts,
        needed: &[(ItemId, bool)],
    ) -> Result<BTreeMap<ItemId, ImportRequest>, Reason> {
        let (module, mut copies) = (self.module, BTreeMap::new());
        for &(id, in_type) in needed {
            let Some(import) = module.import(id.0) else { continue };
            if let Some(mut request) = self.copy(drafts, import, id.1)? {
                request.type_only |= in_type && module.profile.modules.drop_unused_imports;
                copies.insert(id, request);
            }
        }
        Ok(copies)
    }

    /// What the file imports only to run it, the moved code may count on too. It needs styles only if it has markup.
    fn copy_bare_imports(&self, drafts: &mut Drafts) -> Result<Vec<(ItemId, ImportRequest)>, Reason> {
        let (tree, module) = (drafts.tree, self.module);
        let is_only_types = module.names(&self.moved).iter().all(|name| module.is_type(name));
        let has_markup =
            self.moved.iter().flat_map(|&it| &module.statements[it].uses).any(|used| used.kind == UseKind::Implied);
        let mut copies = Vec::new();
        for (index, import) in module.imports().filter(|(_, import)| import.items.is_empty() && !is_only_types) {
            let target = drafts.target(self.departure.file, &module.path, &import.specifier);
            let is_asset = tree
                .graph
                .external()
                .iter()
                .any(|it| it.origin == Origin::Asset && Some(&*it.name) == target.as_deref());
            if has_markup || !(is_asset || text::is_style_sheet(&import.specifier)) {
                let specifier = self.respell(drafts, &import.specifier)?;
                copies.extend(specifier.map(|specifier| ((index, 0), ImportRequest::bare(specifier))));
            }
        }
        Ok(copies)
    }

    /// A `require` among them has been respelled already, as a string.
    fn respell_inner_imports(&self, drafts: &mut Drafts) -> Result<Vec<Edit>, Reason> {
        let mut edits = Vec::new();
        let inner = self.statements.iter().flat_map(|&index| &self.module.statements[index].inner_imports);
        for (span, import) in inner.filter(|(_, import)| import.form == ImportForm::Import) {
            let mut copies = Vec::new();
            for position in 0..import.items.len() {
                copies.extend(self.copy(drafts, import, position)?);
            }
            if copies.len() < import.items.len() || copies.iter().any(|copy| copy.specifier != import.specifier) {
                edits.push(self.module.replace_import(span, &copies, import.form));
            }
        }
        Ok(edits)
    }

    /// Adds the imports of the staying definitions that the moved code uses. Gives the edits that export them.
    fn share_staying_names(&self, drafts: &mut Drafts, imports: &mut Vec<ImportRequest>) -> Result<Vec<Edit>, Reason> {
        let (module, departure) = (self.module, self.departure);
        let mut only_in_types: BTreeMap<&str, bool> = BTreeMap::new();
        for &index in &self.statements {
            for used in &module.statements[index].uses {
                if module.own_definers(&used.name).any(|definer| self.statements.binary_search(&definer).is_err()) {
                    *only_in_types.entry(&used.name).or_insert(true) &= used.in_type && !module.may_emit_types(index);
                }
            }
        }
        let mut edits = Vec::new();
        for (name, in_type) in only_in_types {
            let wanted = Wanted { model: departure.file, from: &departure.to, to: &module.path, like: None };
            let type_only = module.profile.modules.drop_unused_imports && (in_type || module.is_type(name));
            let exported = module.exported_as(name);
            imports.push(ImportRequest::named(&drafts.specifier(&wanted)?, exported.unwrap_or(name), name, type_only));
            for definer in module.own_definers(name).filter(|_| exported.is_none()) {
                let statement = &module.statements[definer];
                if module.form() == ImportForm::Require || !statement.export_keywords.is_empty() {
                    let line = text::line_number(&module.text, statement.span.start);
                    return Err(format!(
                        "the moved code needs `{name}`, which is not exported ({}:{line})",
                        module.path
                    ));
                }
                edits.push(Edit::insert(statement.export_keywords.start, 0, "export "));
            }
        }
        Ok(edits)
    }

    /// The blank lines above a definition go with it, unless what stays below would then have none.
    fn remove_definitions(&self) -> Vec<Edit> {
        let (module, mut edits) = (self.module, Vec::new());
        for run in self.moved.chunk_by(|one, next| one + 1 == *next) {
            let has_blank_below = module.is_blank_line(module.block(run[run.len() - 1]).end);
            for &statement in run {
                let mut span = module.block(statement);
                if has_blank_below || statement != run[0] {
                    let end_of_code_above = text::before(&module.text, span.start).trim_end().len() as u32;
                    span.start = if end_of_code_above == 0 {
                        0
                    } else {
                        next_line(&module.text, end_of_code_above).min(span.start)
                    };
                }
                edits.push(Edit::replace(&span, ""));
            }
        }
        edits
    }

    fn remove_entries(&self) -> Vec<Edit> {
        let (module, mut edits) = (self.module, Vec::new());
        for own in self.entries.chunk_by(|one, other| one.0 == other.0) {
            let statement = &module.statements[own[0].0];
            let all: Vec<_> = statement.exports.iter().filter_map(|export| export.entry.clone()).collect();
            let is_gone = |position: usize| own.iter().any(|(_, entry)| *entry == all[position]);
            if own.len() == all.len() && !statement.replaces_exports {
                edits.push(module.remove_statement(&statement.span));
            } else {
                edits.extend(module.remove_from_list(&all, is_gone));
            }
        }
        edits
    }

    /// Imports what the file still uses, and passes on what is to keep its old name.
    fn import_back(&self, specifier: &str, unused: &ImportChanges) -> Vec<Edit> {
        let module = self.module;
        let (names, exports_all) = (module.names(&self.moved), module.profile.modules.export_every_name);
        let wanted = |own: &str, local: &str| ImportRequest::named(specifier, own, local, module.is_type(own));
        let needed = names.iter().filter(|name| self.is_used(name) || (exports_all && self.is_passed_on(name)));
        let mut imported: Vec<_> = needed.map(|name| wanted(name, name)).collect();
        let exports = self.moved.iter().flat_map(|&index| &module.statements[index].exports);
        let mut passed_on: Vec<_> =
            exports.filter(|it| self.is_passed_on(&it.own)).map(|it| wanted(&it.own, &it.name)).collect();
        for list in [&mut imported, &mut passed_on] {
            list.sort_by(|one, other| (one.type_only, &one.local).cmp(&(other.type_only, &other.local)));
            list.dedup();
        }
        // A linter would remove the names that are only here for other files.
        let is_idle = |it: &ImportRequest| {
            names.iter().any(|name| *name == it.local && !self.is_used(name) && !module.lists(name))
        };
        let comment = module.profile.modules.keep_import_comment.filter(|_| imported.iter().any(is_idle));
        let mut edits = Vec::new();
        if comment.is_none() {
            imported
                .retain(|wanted| module.join_import(wanted, unused, u32::MAX).map(|edit| edits.push(edit)).is_none());
        }
        let mut lines = module.write_imports(&imported, module.form());
        if let Some((comment, line)) = comment.zip(lines.first_mut()) {
            line.insert_str(line.find('\n').unwrap_or(line.len()), comment);
        }
        lines.extend(module.write_imports(&passed_on, ImportForm::ReExport));
        if !lines.is_empty() {
            edits.extend(module.insert_in_group(&lines, specifier, unused));
        }
        edits
    }
}

impl Module {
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

    /// `text` without the import of `TYPE_CHECKING`, if its last use has just gone.
    fn without_idle_guard(&self, text: String) -> String {
        let mentions = |text: &str| text.matches(GUARD).count();
        let is_idle = mentions(&text) == 1 && mentions(&self.text) > 1;
        let idle = is_idle.then(|| Self::parse(&self.path, self.profile, &text).ok()).flatten();
        let Some(module) = idle else { return text };
        let position =
            |(index, import): (usize, &Import)| Some((index, import.items.iter().position(|it| it.local == GUARD)?));
        let changes = module.imports().filter_map(position).map(|id| (id, Vec::new())).collect();
        edit::apply(&text, module.change_imports(&changes))
    }
}
