//! Makes one file's imports name the files that its names will come from.

use std::collections::BTreeMap;

use depgraph_core::{FileId, identifier_words, path};
use depgraph_extract::editing::{ImportForm, Imported, NameUse, Owner, Wanted};

use super::{Drafts, Relocation, Source, source_of};
use crate::edit::{self, Edit, Reason};
use crate::module::{
    Binding, ImportChanges, ImportRequest, Module, Motive, Taken, bindings, head, inner_bindings, is_reexported,
    package_of,
};
use crate::text::{self, Span};
use crate::tree::Tree;

/// The words that a file may be named for, and its namespace may not.
const RESERVED_IN_SCRIPTS: &str = "await break case catch class const continue debugger delete do else enum export \
    extends false finally for function if implements import in instanceof interface let new null package private \
    protected public return static super switch this throw true try typeof var void while with yield";

/// Where a name is to come from.
enum Route<'t> {
    Definition { path: &'t str, name: &'t str, is_type: bool },
    Submodule(&'t str),
    Foreign(ImportRequest),
}

struct Rewriter<'r, 't, 'a> {
    tree: &'t Tree<'a>,
    relocation: &'r Relocation,
    drafts: &'r mut Drafts<'t, 'a>,
    file: FileId,
    module: &'t Module,
    edits: Vec<Edit>,
    /// What the file now calls each name, or with none each module, that it has come to import, by its path.
    locals: BTreeMap<(String, Option<String>), String>,
}

pub(super) fn rewrite(relocation: &Relocation, drafts: &mut Drafts<'_, '_>, file: FileId) -> Result<(), Reason> {
    let tree = drafts.tree;
    let module = tree.module(file)?;
    let edits = relocation.edits.iter().filter(|(own, _)| *own == file).map(|(_, edit)| edit.clone()).collect();
    let mut rewriter = Rewriter { tree, relocation, drafts, file, module, edits, locals: BTreeMap::new() };
    let mut changes = ImportChanges::new();
    for binding in bindings(tree, file, module).into_iter().filter(|it| !relocation.fixed.contains(&(file, it.id))) {
        if relocation.postponed.contains(&(file, binding.id)) {
            module.postpone(binding.id, &mut changes, &mut rewriter.edits);
        } else if let Some(wanted) = rewriter.follow(&binding)? {
            if module.statements[binding.id.0].is_repaired {
                return Err(format!(
                    "an import has syntax that is only partly understood ({}:{})",
                    module.path, binding.line
                ));
            }
            changes.insert(binding.id, wanted);
        }
    }
    if relocation.motive == Motive::Request {
        rewriter.follow_inner_imports()?;
    }
    rewriter.respell_strings()?;
    let mut edits = rewriter.edits;
    edits.extend(module.change_imports(&changes));
    if !edits.is_empty() {
        tree.check_editable(file)?;
        drafts.set(&module.path, edit::apply(&module.text, edits));
    }
    Ok(())
}

impl<'r, 't: 'r> Rewriter<'r, 't, '_> {
    /// `None` if the name goes on coming from where it does.
    fn route(&self, binding: &Binding, taken: &Taken, is_inner: bool) -> Result<Option<Route<'r>>, Reason> {
        let (tree, relocation) = (self.tree, self.relocation);
        let Some(via) = binding.target else { return Ok(None) };
        let is_bypassed = if is_inner {
            relocation.bypassed_inside.contains(&(self.file, binding.item.span.start))
        } else {
            relocation.bypassed.contains(&(self.file, binding.id, taken.name.to_owned()))
        };
        let (home, name) = if is_bypassed {
            match source_of(tree, self.file, via, taken)? {
                Source::Own(name) => (via, name),
                Source::Definition { home, name } => (home, name),
                Source::Submodule(file) => return Ok(Some(Route::Submodule(tree.path(file)))),
                Source::Foreign(import, item) => return Ok(Some(Route::Foreign(ImportRequest::like(import, item)))),
            }
        } else {
            let departures =
                relocation.departures.iter().filter(|it| it.file == via && relocation.importers.contains(&self.file));
            let exporter = departures.clone().next().map(|_| tree.module(via)).transpose()?;
            let own = exporter.and_then(|exporter| exporter.own_name(taken.name));
            let Some(name) = departures.flat_map(|it| &it.names).find(|name| Some(name.as_str()) == own) else {
                return Ok(None);
            };
            (via, name.as_str())
        };
        let definer = tree.module(home)?;
        let is_type = definer.is_type(name);
        Ok(match relocation.destination(home, name) {
            Some(path) => Some(Route::Definition { path, name, is_type }),
            None if home == via => None,
            None => definer.exported_as(name).map(|name| Route::Definition { path: tree.path(home), name, is_type }),
        })
    }

    fn specifier(&mut self, binding: &Binding, to: &str) -> Result<String, Reason> {
        let like = if let Imported::Module(name) = &binding.item.imported { name } else { &binding.import.specifier };
        self.drafts.specifier(&Wanted { model: self.file, from: &self.module.path, to, like: Some(like) })
    }

    /// The import that binds `local` to what `route` leads to.
    fn request(&mut self, binding: &Binding, route: &Route, local: &str) -> Result<ImportRequest, Reason> {
        let type_only = binding.item.type_only;
        Ok(match route {
            Route::Definition { path, name, is_type } => {
                ImportRequest::named(&self.specifier(binding, path)?, name, local, type_only || *is_type)
            }
            Route::Submodule(path) => {
                let (specifier, name) = (self.specifier(binding, path)?, text::module_name(path));
                ImportRequest::named(package_of(&specifier, name), name, local, type_only)
            }
            Route::Foreign(request) => ImportRequest { local: local.to_owned(), type_only, ..request.clone() },
        })
    }

    fn is_own(&self, route: &Route) -> bool {
        matches!(route, Route::Definition { path, .. } if *path == self.module.path)
    }

    /// What takes the place of an item, if it changes.
    fn follow(&mut self, binding: &Binding<'t>) -> Result<Option<Vec<ImportRequest>>, Reason> {
        let (module, local) = (self.module, &binding.item.local);
        let (taken, mut is_all) = binding.taken(module);
        if let [only @ Taken { qualified: None, .. }] = &taken[..] {
            let Some(route) = self.route(binding, only, false)? else { return Ok(None) };
            return self.follow_name(binding, &route).map(Some);
        }
        if module.is_rebound(head(local)) || module.profile.is_component {
            return Ok(None);
        }
        let mocked = if self.relocation.motive == Motive::Request { self.mocked_members(binding) } else { Vec::new() };
        is_all |= !mocked.is_empty() && taken.len() + mocked.len() == module.uses_of(head(local)).count();
        let (mut wanted, mut has_changed) = (Vec::new(), false);
        for taken in taken.iter().chain(&mocked) {
            match (self.route(binding, taken, false)?, taken.qualified) {
                (Some(route), Some((_, used))) => {
                    self.follow_member(binding, taken, used, &route, &mut wanted)?;
                    has_changed = true;
                }
                _ => is_all = false,
            }
        }
        if has_changed && (!is_all || is_reexported(self.tree, self.file, module, local)) {
            wanted.push(ImportRequest::like(binding.import, binding.item));
        }
        wanted.sort_by(|one, other| one.local.cmp(&other.local));
        Ok(has_changed.then_some(wanted))
    }

    fn follow_name(&mut self, binding: &Binding, route: &Route) -> Result<Vec<ImportRequest>, Reason> {
        let local = &binding.item.local;
        match route {
            Route::Definition { name, .. } if self.is_own(route) && name != local => {
                let (path, line) = (&self.module.path, binding.line);
                Err(format!("`{path}` has `{name}` under another name, `{local}` ({path}:{line})"))
            }
            _ if self.is_own(route) => Ok(Vec::new()),
            _ => Ok(vec![self.request(binding, route, local)?]),
        }
    }

    /// The names that a mock is given beside the module, as in `patch.object(cart, "total")`. Each has an empty span.
    fn mocked_members(&self, binding: &Binding<'t>) -> Vec<Taken<'t>> {
        let (module, local) = (self.module, &binding.item.local);
        let is_moving = self.relocation.departures.iter().any(|departure| Some(departure.file) == binding.target);
        let whole =
            module.uses_of(local).filter(|(_, used)| is_moving && used.members.len() == local.matches('.').count());
        let mocked = whole.filter_map(|(statement, used)| {
            let (at, end) = (used.members.last().map_or(used.at, |(at, _)| *at), end_of_qualifier(local, used));
            let patch =
                self.tree.signs(self.file).patches.iter().find(|it| it.is_mock && it.owner == Owner::Name(at))?;
            Some(Taken { name: patch.member.as_deref()?, span: end..end, qualified: Some((statement, used)) })
        });
        mocked.collect()
    }

    /// A repair imports `module.name` by name, which is what breaks a cycle. A request keeps the way that it is written.
    fn follow_member(
        &mut self,
        binding: &Binding,
        taken: &Taken,
        used: &NameUse,
        route: &Route,
        wanted: &mut Vec<ImportRequest>,
    ) -> Result<(), Reason> {
        let whole = used.at..taken.span.end;
        let keeps_qualifier = self.relocation.motive == Motive::Request && self.relocation.bypassed.is_empty();
        let text = match route {
            Route::Definition { name, .. } if self.is_own(route) => {
                self.check_unhidden(name, &whole)?;
                (*name).to_owned()
            }
            Route::Definition { path, name, .. } if keeps_qualifier => {
                let qualifier = self.qualifier(binding, path, wanted)?;
                if taken.span.is_empty() { qualifier } else { format!("{qualifier}.{name}") }
            }
            _ => {
                let key = match route {
                    Route::Definition { path, name, .. } => ((*path).to_owned(), Some((*name).to_owned())),
                    _ => (binding.item.local.clone(), Some(taken.name.to_owned())),
                };
                if !self.locals.contains_key(&key) {
                    let name = key.1.as_deref().unwrap_or_default();
                    let local = self.free_name(
                        &[name.to_owned(), format!("{}_{name}", binding.item.local.replace('.', "_"))],
                        used.at,
                    )?;
                    wanted.push(self.request(binding, route, &local)?);
                    self.locals.insert(key.clone(), local);
                }
                self.locals[&key].clone()
            }
        };
        self.edits.push(Edit::replace(&whole, text));
        Ok(())
    }

    /// Fails if the statement around `span` has `name` as a word of its own, which may be a local that hides it.
    fn check_unhidden(&self, name: &str, span: &Span) -> Result<(), Reason> {
        let module = self.module;
        let source = module.statement_at(span.start).map_or("", |index| module.source(index));
        let is_bare = |&(at, word): &(u32, &str)| word == name && !text::before(source, at).ends_with('.');
        match text::words(source).find(is_bare) {
            Some(_) => {
                Err(format!("`{}` has its own `{name}` ({})", module.path, self.tree.place(self.file, span.start)))
            }
            None => Ok(()),
        }
    }

    /// What the file calls the module at `path`, which it imports as it does that of `binding` unless it has it already.
    fn qualifier(&mut self, binding: &Binding, path: &str, wanted: &mut Vec<ImportRequest>) -> Result<String, Reason> {
        let (tree, module, key) = (self.tree, self.module, (path.to_owned(), None));
        let is_it = |other: &Binding| {
            other.is_module
                && other.import.binds()
                && other.target.is_some_and(|file| tree.path(file) == path)
                && other.item.type_only <= binding.item.type_only
        };
        let bound = || Some(bindings(tree, self.file, module).into_iter().find(is_it)?.item.local.clone());
        if let Some(local) = self.locals.get(&key).cloned().or_else(bound) {
            return Ok(local);
        }
        let (specifier, stem, type_only) =
            (self.specifier(binding, path)?, text::module_name(path), binding.item.type_only);
        let whole = |specifier: &str, name: &str, local: &str| ImportRequest {
            specifier: specifier.to_owned(),
            imported: Imported::Module(name.to_owned()),
            local: local.to_owned(),
            type_only,
        };
        let at = binding.item.span.start;
        let request = if module.profile.modules.package_file.is_none() {
            let mut words = identifier_words(stem).into_iter();
            let name: String =
                words.next().map(str::to_owned).into_iter().chain(words.map(text::capitalised)).collect();
            let suffixed = format!("{name}Module");
            let plain = if text::is_listed(RESERVED_IN_SCRIPTS, &name) { suffixed.clone() } else { name };
            whole(&specifier, &specifier, &self.free_name(&[plain, suffixed], at)?)
        } else if binding.item.local.contains('.') && head(&binding.item.local) == head(&specifier) {
            whole("", &specifier, &specifier)
        } else {
            let local = self.free_name(&[stem.to_owned(), format!("{stem}_module")], at)?;
            match package_of(&specifier, stem) {
                "" => whole("", stem, &local),
                package => ImportRequest::named(package, stem, &local, type_only),
            }
        };
        self.locals.insert(key, request.local.clone());
        wanted.push(request.clone());
        Ok(request.local)
    }

    fn free_name(&self, choices: &[String; 2], at: u32) -> Result<String, Reason> {
        let is_free = |name: &&String| {
            *name != "default"
                && !name.starts_with(|c: char| c.is_ascii_digit())
                && !self.module.has_bare_word(name)
                && !self.locals.values().any(|other| other == *name)
        };
        let taken =
            || format!("`{}` has its own `{}` ({})", self.module.path, choices[0], self.tree.place(self.file, at));
        choices.iter().find(is_free).cloned().ok_or_else(taken)
    }

    /// An import in a function or under a condition is rewritten where it stands.
    fn follow_inner_imports(&mut self) -> Result<(), Reason> {
        let module = self.module;
        for (span, items) in inner_bindings(self.tree, self.file, module) {
            let (mut wanted, mut has_changed) = (Vec::new(), false);
            for binding in &items {
                let taken = if binding.is_module { Vec::new() } else { binding.taken(module).0 };
                match taken.first().map(|taken| self.route(binding, taken, true)).transpose()?.flatten() {
                    Some(route) => {
                        wanted.extend(self.follow_name(binding, &route)?);
                        has_changed = true;
                    }
                    None => wanted.push(ImportRequest::like(binding.import, binding.item)),
                }
            }
            if has_changed {
                let form = items.first().map_or(ImportForm::Import, |binding| binding.import.form);
                self.edits.push(module.replace_import(span, &wanted, form));
            }
        }
        Ok(())
    }

    /// A specifier in a string, as in `import("./a")`, must mean the same from where its statement goes.
    fn respell_strings(&mut self) -> Result<(), Reason> {
        let (tree, file, module) = (self.tree, self.file, self.module);
        for departure in self.relocation.departures.iter().filter(|it| it.file == file) {
            if path::folder(&departure.to) == tree.folder(file) {
                continue;
            }
            let going = module.group(departure.names.iter().map(String::as_str));
            for request in tree.requests(file) {
                let Some(index) = module.statement_at(request.at).filter(|index| going.contains(index)) else {
                    continue;
                };
                let statement = &module.statements[index];
                let is_statement = statement
                    .inner_imports
                    .iter()
                    .any(|(span, import)| span.start == request.at && import.form == ImportForm::Import);
                if is_statement || request.at < statement.span.start {
                    continue;
                }
                let written = request.quoted_in(&module.text, statement.span.end).filter(|_| !request.is_open);
                let Some(written) = written else {
                    let place = tree.place(file, request.at);
                    return Err(format!("a computed import may mean something else from another folder ({place})"));
                };
                if let Some(to) = tree.resolver.find(file, &request.specifier) {
                    let wanted = Wanted { model: file, from: &departure.to, to: &to, like: Some(&request.specifier) };
                    self.edits.push(Edit::replace(&written, tree.specifier(&wanted)?));
                }
            }
        }
        Ok(())
    }
}

/// Where the `local` that a use starts with ends.
fn end_of_qualifier(local: &str, used: &NameUse) -> u32 {
    let last = local.matches('.').count().checked_sub(1).and_then(|last| used.members.get(last));
    last.map_or(used.at + used.name.len() as u32, |(at, name)| at + name.len() as u32)
}
