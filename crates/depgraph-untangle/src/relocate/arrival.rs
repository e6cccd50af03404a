//! Writes moved definitions, with the imports that they need, into a new file or one that exists.

use std::collections::BTreeMap;
use std::fmt::Write;

use depgraph_extract::editing::{ImportForm, Imported, Item, StatementKind, UseKind};

use super::{Departure, Drafts};
use crate::edit::{self, Edit, Reason};
use crate::module::{ImportChanges, ImportRequest, ItemId, Module, PRAGMAS, head};
use crate::text;

/// What arrives.
pub(super) struct Cargo<'m> {
    pub origin: &'m Module,
    /// Sorted.
    pub statements: &'m [usize],
    /// By the item of `origin` that each stands for.
    pub imports: BTreeMap<ItemId, ImportRequest>,
    /// Of what stays in `origin`.
    pub back_imports: Vec<ImportRequest>,
    pub exported: Vec<&'m str>,
    /// To the text of `origin`, within the statements.
    pub inner_edits: Vec<Edit>,
    /// What running code calls `origin`.
    pub module_name: String,
}

pub(super) fn make(drafts: &mut Drafts, departure: &Departure, cargo: &Cargo) -> Result<(), Reason> {
    let to = &departure.to;
    if drafts.text(to).is_none() {
        drafts.create(to, departure.file, edit::with_endings_of(&cargo.origin.text, &cargo.new_file()));
        return Ok(());
    }
    let destination = drafts.module(to, departure.file)?;
    if destination.text.trim().is_empty() {
        drafts.set(to, edit::with_endings_of(&cargo.origin.text, &cargo.new_file()));
        return Ok(());
    }
    let model = drafts.tree.graph.find(to).unwrap_or(departure.file);
    let target = |specifier: &str| (!specifier.is_empty()).then(|| drafts.target(model, to, specifier)).flatten();
    let edits = Host { module: &destination, cargo, target: &target }.take_in()?;
    drafts.set(to, edit::apply(&destination.text, edits));
    Ok(())
}

impl Cargo<'_> {
    fn new_file(&self) -> String {
        let (origin, imports) = (self.origin, self.import_lines());
        let mut text = self.header();
        if !imports.is_empty() {
            _ = writeln!(text, "{}", imports.join("\n").trim_end());
            text += if origin.is_variable(self.statements[0]) { "\n" } else { origin.profile.style.definition_gap };
        }
        text += &self.code(self.statements);
        if origin.form() == ImportForm::Require {
            _ = writeln!(text, "\nmodule.exports = {{ {} }}{}", self.exported.join(", "), origin.semicolon());
        }
        text
    }

    /// The comments and directives at the top of the old file that hold for its code wherever that goes.
    fn header(&self) -> String {
        let origin = self.origin;
        let first = origin.statements.first().map_or(0, |first| first.span.start);
        let has_own_comment =
            origin.import(0).is_none() && origin.statements.first().is_some_and(|it| !it.defines.is_empty());
        let end = if has_own_comment { origin.start_with_comments(0) } else { first };
        let lines = text::before(&origin.text, end).split_inclusive('\n').filter(|line| !line.starts_with("#!"));
        let mut header = Some(lines.collect::<String>())
            .filter(|it| PRAGMAS.split(' ').any(|pragma| it.contains(pragma)))
            .unwrap_or_default();
        for directive in origin.directives() {
            _ = write!(header, "{directive}\n\n");
        }
        header
    }

    /// In the old file's order and groups.
    fn import_lines(&self) -> Vec<String> {
        let (origin, mut imports) = (self.origin, self.imports.clone());
        let guard = imports.keys().find_map(|&(index, _)| origin.import(index)?.block.as_ref());
        let guard = guard.map_or("", |guard| origin.slice(guard).split(':').next().unwrap_or_default());
        for (index, import) in origin.imports() {
            let is_implied =
                |item: &Item| import.specifier == "__future__" || item.local == head(guard.trim_start_matches("if "));
            let implied = import.items.iter().enumerate().filter(|(_, item)| is_implied(item));
            imports.extend(implied.map(|(position, item)| ((index, position), ImportRequest::like(import, item))));
        }
        let mut lines = self.statements_for(&imports, false);
        let mut back = self.back_imports.clone();
        back.sort_by_key(|request| request.type_only);
        let ends_in_library = imports.values().next_back().is_some_and(|last| {
            origin.profile.modules.group_imports
                && back.first().is_some_and(|own| head(&own.specifier) != head(&last.specifier))
        });
        lines.extend(ends_in_library.then(String::new));
        lines.extend(origin.write_imports(&back, origin.form()));
        let guarded = self.statements_for(&imports, true);
        if !guarded.is_empty() {
            lines.push(format!("\n{guard}:"));
            let indented = |line: &str| format!("{}{line}", origin.step()).trim_end().to_owned();
            lines.extend(guarded.join("\n").lines().map(indented));
        }
        lines
    }

    /// The statements for those of the `imports` that stand under a guard, or for the others. An empty line parts groups.
    fn statements_for(&self, imports: &BTreeMap<ItemId, ImportRequest>, guarded: bool) -> Vec<String> {
        let (origin, mut lines, mut previous) = (self.origin, Vec::new(), None);
        for (index, import) in origin.imports().filter(|(_, import)| import.block.is_some() == guarded) {
            let mut items: Vec<_> =
                imports.range((index, 0)..(index + 1, 0)).map(|(_, request)| request.clone()).collect();
            if items.is_empty() {
                continue;
            }
            items.sort_by_key(|item| item.type_only);
            if previous.is_some_and(|previous| origin.has_gap(previous, origin.statements[index].span.start)) {
                lines.push(String::new());
            }
            lines.extend(origin.write_imports(&items, import.form));
            previous = Some(index);
        }
        lines
    }

    /// The `statements` with their comments, and blank lines between them.
    fn code(&self, statements: &[usize]) -> String {
        let (origin, mut text) = (self.origin, String::new());
        for (position, &index) in statements.iter().enumerate() {
            let is_short =
                |it: usize| origin.is_variable(it) && !origin.slice(&origin.block(it)).trim_end().contains('\n');
            if let Some(above) = position.checked_sub(1).map(|it| statements[it]) {
                let is_in_run =
                    origin.block(above).end == origin.block(index).start || (is_short(above) && is_short(index));
                if !is_in_run {
                    let is_between_variables = origin.is_variable(above) && origin.is_variable(index);
                    text += if is_between_variables { "\n" } else { origin.profile.style.definition_gap };
                }
            }
            _ = writeln!(text, "{}", self.statement(index).trim_end());
        }
        text
    }

    fn statement(&self, index: usize) -> String {
        let (origin, statement) = (self.origin, &self.origin.statements[index]);
        let block = origin.block(index);
        let mut edits: Vec<_> = self.inner_edits.iter().filter(|edit| block.contains(&edit.start)).cloned().collect();
        let has_keyword = !origin.profile.modules.export_every_name && origin.form() == ImportForm::Import;
        if has_keyword && statement.defines.iter().any(|name| self.exported.contains(&name.as_str())) {
            edits.push(Edit::replace(&statement.export_keywords, "export "));
        }
        for used in statement.uses.iter().filter(|used| origin.is_logger(index) && used.name == "__name__") {
            let spelled = origin.quoted(&self.module_name).unwrap_or_default();
            edits.push(Edit::replace(&(used.at..used.at + used.name.len() as u32), spelled));
        }
        let within_block = |edit: Edit| Edit { start: edit.start - block.start, end: edit.end - block.start, ..edit };
        edit::apply(origin.slice(&block), edits.into_iter().map(within_block).collect())
    }
}

/// A file that has code of its own already.
struct Host<'m> {
    module: &'m Module,
    cargo: &'m Cargo<'m>,
    /// The path that a specifier means there.
    target: &'m dyn Fn(&str) -> Option<String>,
}

impl Host<'_> {
    fn take_in(&self) -> Result<Vec<Edit>, Reason> {
        let (module, origin) = (self.module, self.cargo.origin);
        let has_form =
            |it: &Module| it.imports().next().is_some() || it.statements.iter().any(|it| !it.exports.is_empty());
        let differs = |one: &Module, other: &Module| {
            one.directives().any(|it| !it.contains("strict") && !other.directives().any(|own| own == it))
        };
        if (module.form() != origin.form() && has_form(module) && has_form(origin))
            || differs(module, origin)
            || differs(origin, module)
        {
            let (to, from) = (&module.path, &origin.path);
            return Err(format!(
                "`{to}` is another kind of module than `{from}`, by its imports or its directives ({to}:1)"
            ));
        }
        let statements = self.new_statements()?;
        let mut edits = self.add_imports()?;
        edits.push(self.add_code(&statements));
        if origin.form() == ImportForm::Require {
            edits.extend(self.add_exports());
        }
        Ok(edits)
    }

    fn clash(&self, name: &str, at: u32) -> Reason {
        let (path, line) = (&self.module.path, text::line_number(&self.module.text, at));
        format!("`{path}` already has another `{name}` ({path}:{line})")
    }

    /// Fails if the file binds `name`, exports it, or uses what the language calls so.
    fn check_free(&self, name: &str) -> Result<(), Reason> {
        let module = self.module;
        if let Some(&definer) = module.definers(name).first() {
            return Err(self.clash(name, module.statements[definer].span.start));
        }
        let reexports = module.imports().flat_map(|(_, import)| &import.items).filter(|item| item.local == name);
        let exports =
            module.statements.iter().filter(|it| it.exports.iter().any(|it| it.name == name && it.own != name));
        let builtin = module.uses_of(name).filter(|(_, used)| used.is_builtin && used.kind != UseKind::Implied);
        let mut places = reexports
            .map(|item| item.span.start)
            .chain(exports.map(|it| it.span.start))
            .chain(builtin.map(|it| it.1.at));
        places.next().map_or(Ok(()), |at| Err(self.clash(name, at)))
    }

    /// The statements, without the copies that the file has its own version of.
    fn new_statements(&self) -> Result<Vec<usize>, Reason> {
        let (module, origin) = (self.module, self.cargo.origin);
        let mut statements = Vec::new();
        for &index in self.cargo.statements {
            let statement = &origin.statements[index];
            let own = statement.defines.first().and_then(|name| module.definers(name).first());
            let is_alike = |&own: &usize| {
                module.source(own) == origin.source(index) || (module.is_logger(own) && origin.is_logger(index))
            };
            if origin.is_copied(index) && own.is_some_and(is_alike) {
                continue;
            }
            statement.defines.iter().try_for_each(|name| self.check_free(name))?;
            // What the language supplies in the old file must not be hidden in this one.
            for used in
                statement.uses.iter().filter(|it| it.kind != UseKind::Implied && origin.definers(&it.name).is_empty())
            {
                if let Some(&definer) = module.definers(&used.name).first() {
                    return Err(self.clash(&used.name, module.statements[definer].span.start));
                }
            }
            statements.push(index);
        }
        Ok(statements)
    }

    fn add_imports(&self) -> Result<Vec<Edit>, Reason> {
        let (module, origin) = (self.module, self.cargo.origin);
        let (mut missing, mut upgraded) = (Vec::new(), ImportChanges::new());
        for wanted in self.cargo.imports.values().chain(&self.cargo.back_imports) {
            let is_same_module = |specifier: &str| {
                specifier == wanted.specifier
                    || (self.target)(specifier).is_some_and(|it| Some(it) == (self.target)(&wanted.specifier))
            };
            let is_same = |item: &Item| {
                item.local == wanted.local
                    && (item.imported == wanted.imported
                        || matches!((&item.imported, &wanted.imported), (Imported::Module(_), Imported::Module(_)) if !wanted.specifier.is_empty()))
            };
            let alike = module.imports().filter(|(_, import)| import.binds() && is_same_module(&import.specifier));
            let mut items = alike
                .clone()
                .filter_map(|(index, import)| Some((index, import, import.items.iter().position(is_same)?)));
            match items.next() {
                Some((index, import, position)) if import.items[position].type_only && !wanted.type_only => {
                    upgraded.insert((index, position), Vec::new());
                    missing.push(wanted.clone());
                }
                Some(_) => {}
                None if wanted.local.is_empty() => {
                    missing.extend(alike.clone().next().is_none().then(|| wanted.clone()));
                }
                None => {
                    let is_package = |item: &Item| {
                        wanted.specifier.is_empty() && item.imported == Imported::Module(item.local.clone())
                    };
                    let shares_package = module.item(head(&wanted.local)).is_some_and(|(_, item)| is_package(item));
                    if !shares_package && wanted.imported != Imported::Glob {
                        self.check_free(head(&wanted.local))?;
                    }
                    missing.push(wanted.clone());
                }
            }
        }
        let mut edits = module.change_imports(&upgraded);
        edits.extend(module.add_imports(&missing, &upgraded, origin.form()));
        let has_annotations =
            self.cargo.statements.iter().flat_map(|&it| &origin.statements[it].uses).any(|it| it.annotation.is_some());
        if has_annotations && origin.postpones_annotations() && !module.postpones_annotations() {
            let first = module.statements.iter().position(|it| it.kind != StatementKind::Directive);
            let at = first.map_or(module.text.len() as u32, |first| module.start_with_comments(first));
            edits.push(Edit::insert(at, 0, "from __future__ import annotations\n\n"));
        }
        Ok(edits)
    }

    /// Above the first code that uses it, but below what it needs as it loads. Else last, before a program's start.
    fn add_code(&self, statements: &[usize]) -> Edit {
        let (module, origin) = (self.module, self.cargo.origin);
        let names = origin.names(statements);
        let first_user = names.iter().flat_map(|name| module.uses_of(name)).map(|(user, _)| user).min();
        let ending = module.statements.iter().position(|it| it.is_main_guard || it.replaces_exports);
        let needs = statements
            .iter()
            .flat_map(|&it| &origin.statements[it].uses)
            .filter(|used| !used.deferred && origin.is_read(used));
        let after_needs = needs.flat_map(|used| module.definers(&used.name)).map(|&definer| definer + 1).max();
        let (end_of_imports, _) = module.end_of_imports(true);
        let after_imports =
            module.statements.iter().position(|it| it.span.start >= end_of_imports).unwrap_or(usize::MAX);
        let before =
            first_user.into_iter().chain(ending).min().map(|it| it.max(after_needs.unwrap_or(0)).max(after_imports));

        let (code, gap) = (self.cargo.code(statements), origin.profile.style.definition_gap);
        match before.filter(|&before| before < module.statements.len()) {
            Some(before) => {
                // A statement under a guard has no place of its own at the top level.
                let guard = module.import(before).and_then(|import| import.block.as_ref());
                let at = guard.map_or_else(|| module.start_with_comments(before), |guard| guard.start);
                let is_set_off = at == 0 || module.is_blank_line(text::line_start(&module.text, at - 1));
                Edit::insert(at, u8::MAX, format!("{}{code}{gap}", if is_set_off { "" } else { gap }))
            }
            None => Edit::insert(module.text.len() as u32, u8::MAX - 1, format!("{gap}{code}")),
        }
    }

    fn add_exports(&self) -> Option<Edit> {
        let (module, names) = (self.module, Some(&self.cargo.exported).filter(|names| !names.is_empty())?);
        let list = module.statements.iter().rfind(|statement| statement.replaces_exports);
        if let Some(last) = list.and_then(|list| list.exports.last()?.entry.as_ref()) {
            return Some(Edit::insert(last.end, 0, format!(", {}", names.join(", "))));
        }
        let line = |name: &&str| format!("module.exports.{name} = {name}{}\n", self.cargo.origin.semicolon());
        let lines = format!("\n{}", names.iter().map(line).collect::<String>());
        Some(Edit::insert(module.text.len() as u32, u8::MAX, lines))
    }
}
