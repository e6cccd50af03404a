//! A helper's signature, from those of the methods that it calls.
//!
//! Types are copied as written, and each name in them is made to mean the same in the owner's file. Python and
//! JavaScript do without a type that cannot be named there, and so does a TypeScript result. Other languages decline.

mod import;

use std::collections::BTreeMap;

use depgraph_core::{FileId, Language, ReferenceKind, Symbol, SymbolId, SymbolKind};
use depgraph_extract::untangle::{Formal, Signature};

use super::forward::Leg;
use crate::edit::{Edit, Reason};
use crate::module::Module;
use crate::text::{self, Span, has_word, words};
use crate::tree::Tree;

/// For each file and name, the import that a helper of this round adds.
pub(super) type Imports = BTreeMap<(FileId, String), Vec<Edit>>;

/// The method that a link calls.
pub(super) struct Callee<'t> {
    symbol: &'t Symbol,
    signature: Signature,
    result: &'t str,
}

fn needs_types(language: Language) -> bool {
    matches!(language, Language::Go | Language::Rust | Language::Java)
}

impl<'t> Callee<'t> {
    /// `None` if the language can do without knowing it. `beside` is the method that the helper follows.
    pub(super) fn of(tree: &'t Tree, leg: &Leg, beside: &Symbol) -> Result<Option<Self>, Reason> {
        let (language, name) = (tree.language(beside.file), leg.name);
        let takes =
            |id: &&SymbolId| tree.symbol(**id).parameters.as_ref().is_none_or(|all| all.len() == leg.keywords.len());
        let mut members: Vec<_> =
            leg.link.members.iter().filter(|id| language != Language::Java || takes(id)).collect();
        let overridden: Vec<_> = members.iter().flat_map(|&&id| tree.symbols.references_from(id)).collect();
        let is_hidden = |id: SymbolId| {
            overridden
                .iter()
                .any(|one| one.kind == ReferenceKind::Override && one.to == depgraph_core::Target::Symbol(id))
        };
        members.retain(|&&id| !is_hidden(id));
        if !members.iter().all(|&&id| is_visible(tree, id, beside)) || name.starts_with("__") {
            return Err(format!("`{name}` cannot be used from `{}`", tree.path(beside.file)));
        }
        let callee = match members[..] {
            [_] if leg.link.call.is_none() => return Ok(None),
            [&id] => Self::read(tree, tree.symbol(id)),
            _ => None,
        };
        let is_typed = needs_types(language) || language == Language::TypeScript;
        match &callee {
            None if needs_types(language) || (is_typed && members.len() > 1) => {
                Err(format!("which `{name}` is called, and so its signature, is not certain"))
            }
            Some(callee) if is_typed && callee.is_generic(tree) => Err(format!("the types of `{name}()` are generic")),
            _ => Ok(callee),
        }
    }

    fn read(tree: &'t Tree, symbol: &'t Symbol) -> Option<Self> {
        let signature = tree.syntax(symbol.file).ok()?.signature(&symbol.name, symbol.span.clone())?;
        let result = signature.result.as_ref().map_or("", |result| tree.slice(symbol.file, result));
        Some(Self { symbol, signature, result })
    }

    fn is_generic(&self, tree: &Tree) -> bool {
        let (file, signature) = (self.symbol.file, &self.signature);
        let written = signature.parameters.iter().filter_map(|one| one.ty.as_ref()).chain(&signature.result);
        let written: Vec<_> = written.map(|ty| tree.slice(file, ty)).collect();
        let is_inferred = self.result.is_empty() && tree.language(file) == Language::TypeScript;
        let mut generics = signature.generics.iter().map(|name| tree.slice(file, name));
        generics.any(|name| is_inferred || written.iter().any(|ty| has_word(ty, name)))
    }
}

/// Whether a helper beside the method `beside` may use `member`.
fn is_visible(tree: &Tree, id: SymbolId, beside: &Symbol) -> bool {
    let member = tree.symbol(id);
    let owner = member.parent.map(|parent| tree.symbol(parent));
    let in_interface = owner.is_some_and(|owner| owner.kind == SymbolKind::Interface);
    let head = |symbol: &Symbol| tree.slice(symbol.file, &(symbol.span.start..symbol.body_start));
    let is_near = text::folder(tree.path(member.file)) == text::folder(tree.path(beside.file));
    match tree.language(beside.file) {
        Language::Python => true,
        Language::Go => member.public || is_near,
        Language::Java if member.file == beside.file => true,
        Language::Java if is_near => !has_word(head(member), "private"),
        Language::Java => {
            (in_interface || has_word(head(member), "public")) && owner.is_some_and(|it| has_word(head(it), "public"))
        }
        // A trait's method needs the trait in scope, and a `cfg` or `unsafe` one needs the same of its caller.
        Language::Rust => {
            let implements = tree.symbols.references_from(id).any(|one| one.kind == ReferenceKind::Override);
            let is_special = ["cfg", "unsafe"].iter().any(|word| has_word(head(member), word));
            let is_open =
                head(member).contains("pub ") || head(member).contains("pub(crate)") || member.file == beside.file;
            is_open && !(in_interface || implements || member.implicit || is_special)
        }
        _ => member.public || member.parent == beside.parent,
    }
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
                    let ty = self.written(callee, formal.ty.as_ref()?)?;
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

    /// The type of the helper's result. With `is_optional`, the chain may end early.
    pub(super) fn result(
        &mut self,
        callees: &[Option<Callee>],
        is_async: bool,
        is_optional: bool,
    ) -> Result<Option<String>, Reason> {
        let Some((Some(last), before)) = callees.split_last() else { return Ok(None) };
        let Some(span) = last.signature.result.as_ref() else { return Ok(None) };
        let is_misleading = match self.language {
            Language::Python => last.symbol.decorated || (last.symbol.is_async && !is_async),
            Language::TypeScript => is_optional || has_word(last.result, "this") || has_word(last.result, "is"),
            _ => false,
        };
        if is_misleading {
            return Ok(None);
        }
        if self.language == Language::Rust
            && self.may_borrow(last, span)
            && !before.iter().flatten().all(|one| one.result.contains('&'))
        {
            return Err(format!(
                "the result of `{}()` borrows from a value that would not outlive the helper",
                last.symbol.name
            ));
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
                let ty = self.written(callee, span).ok_or_else(|| self.unnameable("an exception"))?;
                all.extend((!all.contains(&ty)).then_some(ty));
            }
        }
        Ok(all)
    }

    fn may_borrow(&self, callee: &Callee, result: &Span) -> bool {
        let has_lifetime = |ty: &Symbol| self.tree.slice(ty.file, &(ty.span.start..ty.body_start)).contains("<'");
        callee.result.contains(['&', '\''])
            || has_word(callee.result, "impl")
            || self.tree.targets(callee.symbol.file, result).any(|ty| has_lifetime(self.tree.symbol(ty)))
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
