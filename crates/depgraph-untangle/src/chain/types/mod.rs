//! A helper's signature, from those of the methods that it calls.
//!
//! Types are copied as written, and each name in them is made to mean the same in the owner's file. Python and
//! JavaScript do without a type that cannot be named there, and so does a TypeScript result. Other languages decline.

mod callee;
mod import;

use std::collections::BTreeMap;

use depgraph_core::FileId;
use depgraph_extract::editing::Formal;

pub(crate) use self::callee::{Callee, overridden};
pub(crate) use self::import::{Name, copy_file_import, import_from_file, is_unknown_type};
use super::call_path::{CallPath, Segment};
use crate::edit::{Edit, Reason};
use crate::language::Typing;
use crate::module::Module;
use crate::text::{self, Span, has_word, words};
use crate::tree::Tree;

/// For each file and name, the import that a helper of this round adds.
pub(super) type Imports = BTreeMap<(FileId, String), Vec<Edit>>;

/// Writes types for one file, and collects the imports that they need.
pub(crate) struct TypeNamer<'t, 'a> {
    pub tree: &'t Tree<'a>,
    pub file: FileId,
    pub module: &'t Module,
    imports: &'t mut Imports,
    edits: Vec<Edit>,
}

impl<'t, 'a> TypeNamer<'t, 'a> {
    pub(super) fn new(tree: &'t Tree<'a>, file: FileId, imports: &'t mut Imports) -> Result<Self, Reason> {
        Ok(Self { tree, file, module: tree.module(file)?, imports, edits: Vec::new() })
    }

    pub(super) fn into_edits(self) -> Vec<Edit> {
        self.edits
    }

    /// A name and a type for each argument along the chain. None is called `receiver`.
    pub(super) fn parameters(
        &mut self,
        segments: &[Segment],
        callees: &[Option<Callee>],
        receiver: &str,
    ) -> Result<Vec<(String, Option<String>)>, Reason> {
        let types = &self.module.profile.types;
        let result = callees.last().and_then(Option::as_ref).map_or("", |last| last.result);
        let mut parameters: Vec<(String, Option<String>)> = Vec::new();
        for (segment, callee) in segments.iter().zip(callees) {
            for (position, &keyword) in segment.keywords.iter().enumerate() {
                let (mut declared_name, mut ty) = (None, None);
                if let Some(callee) = callee
                    && let Some(formal) = callee.formal_for(self.tree, position, keyword)
                {
                    declared_name = callee.name_of(self.tree, formal);
                    ty = self.parameter_type(callee, formal);
                }
                if ty.is_none() && matches!(types.typing, Typing::Declared | Typing::Inferred) {
                    return Err(self.unnameable(&format!("an argument of `{}()`", segment.name)));
                }
                let wanted = keyword.or(declared_name).filter(|&name| name != "_").unwrap_or("value");
                let is_taken = |name: &str| {
                    name == receiver
                        || parameters.iter().any(|(other, _)| other == name)
                        || (types.share_names_with_values && has_word(result, name))
                };
                let (mut name, mut number) = (wanted.to_owned(), 1);
                while is_taken(&name) {
                    number += 1;
                    name = format!("{wanted}{number}");
                }
                parameters.push((name, ty));
            }
        }
        Ok(parameters)
    }

    fn parameter_type(&mut self, callee: &Callee, formal: &Formal) -> Option<String> {
        let span = formal.ty.as_ref().filter(|span| !callee.is_generic(self.tree, span))?;
        let ty = self.written(callee, span)?;
        Some(if formal.optional { (self.module.profile.types.optional)(ty) } else { ty })
    }

    /// The type of the helper's result, in which `receiver` must not be a name.
    pub(super) fn result(
        &mut self,
        call_path: &CallPath,
        callees: &[Option<Callee>],
        receiver: &str,
    ) -> Result<Option<String>, Reason> {
        let Some(Some(last)) = callees.last() else { return Ok(None) };
        let profile = self.module.profile;
        (profile.calls.check_forwarding)(self.tree, call_path, callees)?;
        let Some(span) = last.signature.result.as_ref() else { return Ok(None) };
        if (profile.types.is_result_misleading)(self.tree, call_path, callees, last) {
            return Ok(None);
        }
        let is_hidden = profile.types.share_names_with_values && has_word(last.result, receiver);
        let ty = if is_hidden { None } else { self.written(last, span) };
        match ty {
            None if profile.types.typing == Typing::Declared => {
                Err(self.unnameable(&format!("the result of `{}()`", last.symbol.name)))
            }
            Some(ty) if call_path.is_async() => Ok(Some((profile.types.asynchronous)(ty))),
            ty => Ok(ty),
        }
    }

    pub(super) fn throws(&mut self, callees: &[Option<Callee>]) -> Result<Vec<String>, Reason> {
        let mut all = Vec::new();
        for callee in callees.iter().flatten() {
            for span in &callee.signature.throws {
                let ty = self.written(callee, span).filter(|_| !callee.is_generic(self.tree, span));
                let ty = ty.ok_or_else(|| self.unnameable("an exception"))?;
                all.extend((!all.contains(&ty)).then_some(ty));
            }
        }
        Ok(all)
    }

    fn unnameable(&self, what: &str) -> Reason {
        format!("the type of {what} cannot be named in `{}`", self.tree.path(self.file))
    }

    /// The type at `span` of the callee's file, as the owner's file must write it.
    fn written(&mut self, callee: &Callee, span: &Span) -> Option<String> {
        let (tree, source) = (self.tree, callee.symbol.file);
        let mut span = span.clone();
        let types = &self.module.profile.types;
        if types.typing == Typing::Untyped || tree.language(source) != tree.language(self.file) {
            return None;
        }
        if types.are_evaluated && tree.slice(source, &span).starts_with(['"', '\'']) {
            span = span.start + 1..span.end - 1;
        }
        let (ty, mut changes, mut edits) = (tree.slice(source, &span), Vec::new(), Vec::new());
        let mut is_plain = true;
        for (at, word) in words(ty) {
            let (before, after) = (text::before(ty, at).trim_end(), text::after(ty, at + word.len() as u32));
            let is_key = after.trim_start_matches('?').starts_with(':') && !after.starts_with("::");
            if before.ends_with('\'') && types.have_lifetimes && !matches!(word, "static" | "_") {
                return None;
            }
            if is_key || (before.ends_with('.') && !before.ends_with("...")) || before.ends_with("::") {
                continue;
            }
            let is_in_string = types.have_string_literals && before.matches(['"', '\'']).count() % 2 == 1;
            if is_in_string {
                continue;
            }
            let name = self.name(callee, word, span.start + at)?;
            is_plain &= name.is_builtin;
            let key = (self.file, name.text.split('.').next().unwrap_or_default().to_owned());
            if !name.edits.is_empty() && *self.imports.entry(key).or_insert_with(|| name.edits.clone()) != name.edits {
                return None;
            }
            let end = at + word.len() as u32 + u32::from(name.text.is_empty());
            changes.push(Edit::replace(&(at..end), name.text));
            edits.extend(name.edits);
        }
        let ty = crate::edit::apply(ty, changes);
        if ty.contains('\n') && ["//", "#", "/*"].iter().any(|comment| ty.contains(comment)) {
            return None;
        }
        let mut ty = ty.split_whitespace().collect::<Vec<_>>().join(" ");
        if types.are_evaluated && !(is_plain || self.module.postpones_annotations()) {
            ty = self.module.quoted(&ty)?;
        }
        self.edits.extend(edits);
        Some(ty)
    }
}
