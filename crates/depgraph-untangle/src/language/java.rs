//! Java.

use depgraph_core::{FileId, Symbol, SymbolId, SymbolKind};
use depgraph_extract::editing::Imported;

use super::profile::{
    Calls, Classes, DEFAULT, Mocks, Modules, Profile, SortedImports, Types, UnwrittenMembers, Writer,
};
use crate::chain::helper::{Helper, Model};
use crate::chain::layout;
use crate::chain::types::{Name, TypeNamer, is_unknown_type};
use crate::module::{self, ImportRequest, Module};
use crate::text::{self, has_word, is_listed};
use crate::tree::Tree;

pub(super) static JAVA: Profile = Profile {
    peer_extensions: "java kt",
    classes: Classes {
        unwritten_members: UnwrittenMembers::Getters,
        has_records: true,
        has_overloads: true,
        interfaces_have_bodies: true,
        has_bean_properties: true,
        mocks: Mocks::Subclasses,
        may_be_intercepted,
        ..DEFAULT.classes
    },
    calls: Calls { implicit_receiver: true, ..DEFAULT.calls },
    types: Types { are_nested: true, generics_narrow: true, name_from_glob, is_local_word, ..DEFAULT.types },
    modules: Modules { are_packages: true, ..DEFAULT.modules },
    writer: Some(&Writer {
        method,
        receiver_name: |_| "this",
        can_follow: |_, method, class, _| layout::is_inside(method, class),
        can_use,
        import: |_, items, _| {
            format!("import {}.{};", items[0].specifier, ImportRequest::list(items, " as ").join(", "))
        },
        sorted_imports: Some(SortedImports { keyword: "", end_of_preamble: Module::end_of_package_clause }),
        import_type,
        copy_import: |namer, _, import, item| Some(name_type(namer, &import.specifier, module::head(&item.local))),
    }),
    ..DEFAULT
};

/// Annotations on a method that only compilers, mappers and validators read.
const PASSIVE: &str = "Basic CheckForNull Column Deprecated Embedded GeneratedValue Id JoinColumn ManyToMany ManyToOne \
    NonNull Nonnull NotNull Nullable OneToMany OneToOne Override SuppressWarnings Transient Valid VisibleForTesting";
/// Those on a class that put a proxy around each of its methods.
const INTERCEPTING: &str =
    "Async Cacheable PreAuthorize Retryable RolesAllowed Secured Stateless Transactional Validated";

/// The types that the commonest globs supply.
const GLOBBED: [(&str, &str); 2] = [
    (
        "java.util",
        "ArrayList BitSet Collection Comparator Date Deque HashMap HashSet Iterator LinkedList List Locale Map \
        Optional Properties Queue Set SortedMap SortedSet TreeMap TreeSet UUID",
    ),
    ("java.io", "File FileNotFoundException IOException InputStream OutputStream PrintStream Reader Writer"),
];

fn method(model: &Model, helper: &Helper) -> String {
    let Helper { name, calls, throws, .. } = helper;
    let access = if model.in_interface { "default ".to_owned() } else { model.access_modifier() };
    let parameters = helper.parameter_list(None, |name, ty| format!("{ty} {name}"));
    let throws = if throws.is_empty() { String::new() } else { format!(" throws {}", throws.join(", ")) };
    let head = format!("{access}{} {name}({parameters}){throws}", helper.result_after(""));
    let chain = if has_word(model.body, "this") { helper.chain_on("this") } else { calls.clone() };
    let body = format!("{}{chain};", helper.return_keyword());
    model.with_braces(Some(&format!("/** Forwards to {{@code {calls}}}. */")), &head, &body)
}

fn can_use(tree: &Tree, member: SymbolId, beside: &Symbol, is_first: bool) -> bool {
    let member = tree.symbol(member);
    if is_first || member.file == beside.file {
        return true;
    }
    if tree.folder(member.file) == tree.folder(beside.file) {
        return !tree.modifiers(member).has("private");
    }
    let Some(owner) = member.parent.map(|parent| tree.symbol(parent)) else { return false };
    let is_record_component = member.span.end <= owner.body_start;
    let is_public = owner.kind == SymbolKind::Interface || is_record_component || tree.modifiers(member).has("public");
    is_public && tree.modifiers(owner).has("public")
}

fn import_type(namer: &TypeNamer, id: SymbolId) -> Option<Name> {
    let symbol = namer.tree.symbol(id);
    if namer.is_beside(symbol.file) {
        return namer.unless_imported(&symbol.name);
    }
    if namer.uses_by_bare_name(id) {
        return Some(Name::in_scope(&*symbol.name));
    }
    let package = namer.tree.new_specifier(namer.file, namer.tree.path(symbol.file))?;
    symbol.public.then(|| name_type(namer, &package, &symbol.name))
}

/// Imported if its name is free, and else written in full.
fn name_type(namer: &TypeNamer, package: &str, name: &str) -> Name {
    let is_imported = match namer.module.item(name) {
        Some((import, _)) => import.specifier == package,
        None => has_glob(namer.module, package) && namer.module.has_bare_word(name),
    };
    if is_imported {
        return Name::in_scope(name);
    }
    let imported = namer.add(name, package, Imported::Name(name.to_owned()), name);
    imported.unwrap_or_else(|| Name::in_scope(format!("{package}.{name}")))
}

fn has_glob(module: &Module, package: &str) -> bool {
    module.items().any(|(import, item)| item.imported == Imported::Glob && import.specifier == package)
}

fn name_from_glob(namer: &TypeNamer, source: &Module, word: &str) -> Option<Name> {
    let (package, _) = GLOBBED.iter().find(|(package, types)| has_glob(source, package) && is_listed(types, word))?;
    Some(name_type(namer, package, word))
}

/// A type that has no source is generated into the package of the file that uses it.
fn is_local_word(namer: &TypeNamer, source: FileId, word: &str, _at: u32) -> bool {
    is_unknown_type(word) && !namer.is_beside(source)
}

/// Whether a framework may run code of its own around calls that reach `method` from outside its class.
fn may_be_intercepted(tree: &Tree, class: &Symbol, method: &Symbol) -> bool {
    let is_passive = |name: &str| is_listed(PASSIVE, name) || name.starts_with("Json") || name.starts_with("Xml");
    let names = |symbol| tree.modifiers(symbol).annotations.into_iter().map(text::last_word);
    names(method).any(|name| !is_passive(name)) || names(class).any(|name| is_listed(INTERCEPTING, name))
}
