//! A helper's signature, from those of the methods that it calls.
//!
//! Types are copied as written, and each name in them is made to mean the same in the owner's file. Python and
//! JavaScript do without a type that cannot be named there, and so does a TypeScript result. Other languages decline.

mod borrow;
mod callee;
mod import;

use std::collections::BTreeMap;

use depgraph_core::{FileId, Language};
use depgraph_extract::untangle::Formal;

pub(super) use self::callee::Callee;
use super::route::{Leg, Route};
use crate::edit::{Edit, Reason};
use crate::module::Module;
use crate::text::{self, Span, has_word, words};
use crate::tree::Tree;

/// For each file and name, the import that a helper of this round adds.
pub(super) type Imports = BTreeMap<(FileId, String), Vec<Edit>>;

fn needs_types(language: Language) -> bool {
    matches!(language, Language::Go | Language::Rust | Language::Java)
}

/// Writes types for one file, and collects the imports that they need.
pub(super) struct Namer<'t, 'a> {
    tree: &'t Tree<'a>,
    file: FileId,
    module: &'t Module,
    language: Language,
    imports: &'t mut Imports,
    edits: Vec<Edit>,
}

impl<'t, 'a> Namer<'t, 'a> {
    pub(super) fn new(tree: &'t Tree<'a>, file: FileId, imports: &'t mut Imports) -> Result<Self, Reason> {
        Ok(Self { tree, file, module: tree.module(file)?, language: tree.language(file), imports, edits: Vec::new() })
    }

    pub(super) fn into_edits(self) -> Vec<Edit> {
        self.edits
    }

    /// A name and a type for each argument along the chain. None is called `receiver`.
    pub(super) fn parameters(
        &mut self,
        legs: &[Leg],
        callees: &[Option<Callee>],
        receiver: &str,
    ) -> Result<Vec<(String, Option<String>)>, Reason> {
        let (tree, mut parameters) = (self.tree, Vec::<(String, Option<String>)>::new());
        let result = callees.last().and_then(Option::as_ref).map_or("", |last| last.result);
        for (leg, callee) in legs.iter().zip(callees) {
            for (position, &keyword) in leg.keywords.iter().enumerate() {
                let formal = callee.as_ref().and_then(|callee| {
                    let name = |formal: &Formal| formal.name.as_ref().map(|name| tree.slice(callee.symbol.file, name));
                    let formals = &callee.signature.parameters;
                    let formal = match keyword {
                        Some(_) => formals.iter().find(|formal| name(formal) == keyword),
                        None => formals.get(position).filter(|_| !formals[..position].iter().any(|one| one.rest)),
                    };
                    formal.filter(|formal| !formal.rest).map(|formal| (callee, formal, name(formal)))
                });
                let ty = formal.and_then(|(callee, formal, _)| {
                    let ty = self.written(callee, formal.ty.as_ref().filter(|ty| !callee.is_generic(tree, ty))?)?;
                    let may_be_missing = formal.optional && self.language == Language::TypeScript;
                    let ty = if may_be_missing && ty.contains("=>") { format!("({ty})") } else { ty };
                    Some(if may_be_missing { format!("{ty} | undefined") } else { ty })
                });
                if ty.is_none() && (needs_types(self.language) || self.language == Language::TypeScript) {
                    return Err(self.unnameable(&format!("an argument of `{}()`", leg.name)));
                }
                let wanted =
                    keyword.or(formal.and_then(|(_, _, name)| name)).filter(|&name| name != "_").unwrap_or("value");
                let is_free = |name: &String| {
                    name != receiver
                        && !parameters.iter().any(|(other, _)| other == name)
                        && (self.language != Language::Go || !has_word(result, name))
                };
                let mut names =
                    std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted}{number}")));
                parameters.push((names.find(is_free).unwrap_or_default(), ty));
            }
        }
        Ok(parameters)
    }

    /// The type of the helper's result, in which `receiver` must not be a name.
    pub(super) fn result(
        &mut self,
        route: &Route,
        callees: &[Option<Callee>],
        receiver: &str,
    ) -> Result<Option<String>, Reason> {
        let Some(Some(last)) = callees.last() else { return Ok(None) };
        if self.language == Language::Rust {
            borrow::check(self.tree, route, callees)?;
        }
        let Some(span) = last.signature.result.as_ref() else { return Ok(None) };
        let is_async = route.is_async();
        let is_misleading = match self.language {
            Language::Python => {
                last.symbol.decorated || (last.symbol.is_async && !is_async) || last.has_generic_result(self.tree)
            }
            // The compiler knows better what a generic call on the way gives.
            Language::TypeScript => {
                let is_unsure = |(leg, callee): (&Leg, &Option<Callee>)| {
                    callee.as_ref().map_or(leg.link.call.is_some(), |callee| callee.has_generic_result(self.tree))
                };
                route.is_optional()
                    || ["this", "is", "asserts"].iter().any(|word| has_word(last.result, word))
                    || route.legs.iter().zip(callees).any(is_unsure)
            }
            _ => false,
        };
        if is_misleading {
            return Ok(None);
        }
        if self.language == Language::Go && has_word(last.result, receiver) {
            return Err(self.unnameable(&format!("the result of `{}()`", last.symbol.name)));
        }
        match self.written(last, span) {
            None if needs_types(self.language) => {
                Err(self.unnameable(&format!("the result of `{}()`", last.symbol.name)))
            }
            Some(ty) if self.language == Language::TypeScript && is_async && !ty.starts_with("Promise<") => {
                Ok(Some(format!("Promise<{ty}>")))
            }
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
        if self.language == Language::JavaScript || tree.language(source) != self.language {
            return None;
        }
        if self.language == Language::Python && tree.slice(source, &span).starts_with(['"', '\'']) {
            span = span.start + 1..span.end - 1;
        }
        let (ty, mut changes, mut edits) = (tree.slice(source, &span), Vec::new(), Vec::new());
        let mut is_plain = true;
        for (at, word) in words(ty) {
            let (before, after) = (text::before(ty, at).trim_end(), text::after(ty, at + word.len() as u32));
            let is_key = after.trim_start_matches('?').starts_with(':') && !after.starts_with("::");
            if before.ends_with('\'') && self.language == Language::Rust && !matches!(word, "static" | "_") {
                return None;
            }
            if is_key || (before.ends_with('.') && !before.ends_with("...")) || before.ends_with("::") {
                continue;
            }
            let is_in_string = self.language == Language::TypeScript && before.matches(['"', '\'']).count() % 2 == 1;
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
        if self.language == Language::Python && !(is_plain || self.module.postpones_annotations()) {
            ty = self.module.quoted(&ty)?;
        }
        self.edits.extend(edits);
        Some(ty)
    }
}
