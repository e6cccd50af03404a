//! The type that gets a helper, and what keeps a type from taking one.

use depgraph_core::{FileId, Language, ReferenceKind, Symbol, SymbolId, SymbolKind, Target};
use depgraph_extract::untangle::Receiver;

use super::doubles::Doubles;
use super::look_alikes::LookAlikes;
use super::{Site, head, owners_of};
use crate::edit::Reason;
use crate::text::{self, has_word, is_listed};
use crate::tree::{Tree, reach};

/// How a file of code ends, and how the file that declares its types does.
const STUBS: [(&str, &str); 4] = [(".py", ".pyi"), (".js", ".d.ts"), (".mjs", ".d.mts"), (".cjs", ".d.cts")];

/// Java annotations on a method that only compilers, mappers and validators read.
const PASSIVE: &str = "Basic CheckForNull Column Deprecated Embedded GeneratedValue Id JoinColumn ManyToMany ManyToOne \
    NonNull Nonnull NotNull Nullable OneToMany OneToOne Override SuppressWarnings Transient Valid VisibleForTesting";
/// Those on a class that put a proxy around each of its methods.
const INTERCEPTING: &str =
    "Async Cacheable PreAuthorize Retryable RolesAllowed Secured Stateless Transactional Validated";

/// The method that the helper follows and the type that declares it, if that type can take another. The method is the
/// chain's first, unless the caller only inherits that.
pub(super) fn find(
    tree: &Tree,
    site: &Site,
    doubles: &Doubles,
    look_alikes: &mut LookAlikes,
) -> Result<(SymbolId, SymbolId), Reason> {
    let link = &site.links[0];
    let name = site.name(tree, link);
    let may_lack_types = matches!(tree.language(site.file), Language::Python | Language::JavaScript);
    let hint = if may_lack_types { "; an annotation would tell it" } else { "" };
    let unknown = || format!("the type that `{name}()` is called on is not known{hint}");
    let receivers = owners_of(tree, link);
    // With overloads, and with overrides of them, the receiver's own type comes first.
    let declared = link.members.iter().rev().find(|&&id| tree.symbol(id).parent == receivers.first().copied());
    let first = *declared.or(link.members.last()).ok_or_else(unknown)?;
    let method = tree.symbol(first);
    let owner = method.parent.ok_or_else(unknown)?;
    let language = tree.language(method.file);
    let caller = innermost_type(tree, site.from).filter(|&ty| tree.with_ancestors(&[ty]).contains(&owner));
    let is_other_object = matches!(link.receiver, Receiver::Instance(_));
    let is_own_object = match link.receiver {
        // From a nested class, a bare name could come to mean a member of that.
        Receiver::Absent => language == Language::Java && caller.is_some(),
        _ => matches!(link.receiver, Receiver::This(_)),
    };
    if method.kind != SymbolKind::Method || method.is_static || !(is_other_object || is_own_object) {
        return Err(format!("`{name}` is no ordinary method of an object"));
    }
    let has_one_type = receivers.iter().all(|&one| tree.with_ancestors(&[one]).contains(&owner));
    // A base class should not learn what only its subclass needs.
    let heir = caller.filter(|&ty| is_own_object && ty != owner && !matches!(language, Language::Go | Language::Rust));
    let (beside, owner) = heir.and_then(|ty| Some((last_plain_method(tree, ty)?, ty))).unwrap_or((first, owner));
    let ty = tree.symbol(owner);
    let can_have_bodies = match (ty.kind, language) {
        (SymbolKind::Interface, Language::Java) => !head(tree, ty).contains("@interface"),
        (kind, _) => kind == SymbolKind::Class,
    };
    let fault = if !has_one_type {
        "is only one of the types that the value may have"
    } else if !can_have_bodies {
        "is no class, so every implementation would need the helper"
    } else if language == Language::TypeScript && is_implemented(tree, owner) {
        "is used as an interface, so every implementation would need the helper"
    } else if ty.kind == SymbolKind::Interface && is_reflected(tree, owner) {
        "is used by reflection, and a proxy for it might not run the helper"
    } else if is_other_object && doubles.stand_in_for(tree, owner, first) {
        "is mocked in tests, and a mock would not forward the new call"
    } else if is_declared_apart(tree, ty, site.file) {
        "has its types declared apart from its code"
    } else if language == Language::Java && is_other_object && may_be_intercepted(tree, ty, method) {
        "has annotations that a proxy may act on, which a call from inside the class would bypass"
    } else {
        if let Some(file) = is_other_object.then(|| look_alikes.for_site(tree, site, first)).flatten() {
            let (class, path) = (&ty.name, tree.path(file));
            return Err(format!("a look-alike of `{class}` in `{path}` also has `{name}`, and would lack the helper"));
        }
        tree.check_all_read(method.file, name)?;
        return tree.check_editable(tree.symbol(beside).file).map(|()| (beside, owner));
    };
    Err(format!("`{}` {fault}", ty.name))
}

/// Whether a framework may run code of its own around calls that reach `method` from outside its class.
fn may_be_intercepted(tree: &Tree, class: &Symbol, method: &Symbol) -> bool {
    let is_passive = |name: &str| is_listed(PASSIVE, name) || name.starts_with("Json") || name.starts_with("Xml");
    let signature = head(tree, method);
    let before_name = signature.rfind(&format!(" {}(", method.name)).map_or(signature, |at| &signature[..at]);
    annotations(before_name).any(|name| !is_passive(name))
        || annotations(head(tree, class)).any(|name| is_listed(INTERCEPTING, name))
}

/// The last names of the Java annotations in `code`.
fn annotations(code: &str) -> impl Iterator<Item = &str> {
    let names = code.split('@').skip(1).filter_map(|rest| rest.split(|c| !text::is_word(c) && c != '.').next());
    names.map(text::last_word).filter(|name| name.starts_with(char::is_uppercase))
}

fn innermost_type(tree: &Tree, code: SymbolId) -> Option<SymbolId> {
    let mut around = reach(&[code], |id| tree.symbol(id).parent.into_iter().collect()).into_iter();
    around.find(|&id| matches!(tree.symbol(id).kind, SymbolKind::Class | SymbolKind::Interface))
}

fn last_plain_method(tree: &Tree, ty: SymbolId) -> Option<SymbolId> {
    let is_plain = |one: &Symbol| one.kind == SymbolKind::Method && !one.is_static;
    tree.symbols.children(ty).filter(|&id| is_plain(tree.symbol(id))).max_by_key(|&id| tree.symbol(id).span.end)
}

fn is_implemented(tree: &Tree, class: SymbolId) -> bool {
    let mut uses =
        tree.with_descendants(class).into_iter().flat_map(|ty| tree.symbols.references_to(Target::Symbol(ty)));
    uses.any(|one| {
        let subtype = tree.symbol(one.from);
        one.kind == ReferenceKind::Inheritance
            && (subtype.kind == SymbolKind::Interface
                || has_word(tree.slice(subtype.file, &(subtype.span.start..one.offset)), "implements"))
    })
}

/// Whether code other than tests has Java's `Interface.class`, which is how proxies and generated classes get one.
fn is_reflected(tree: &Tree, interface: SymbolId) -> bool {
    let mut uses = tree.with_descendants(interface).into_iter().flat_map(|ty| {
        let is_interface = tree.symbol(ty).kind == SymbolKind::Interface;
        tree.symbols.references_to(Target::Symbol(ty)).filter(move |_| is_interface)
    });
    uses.any(|one| {
        let file = tree.symbol(one.from).file;
        let after_name = text::after(tree.text(file), one.offset).trim_start_matches(text::is_word);
        !tree.graph.file(file).test && after_name.starts_with(".class")
    })
}

/// Whether a type checker at the `site` would go by a declaration of `ty` that lacks the helper.
fn is_declared_apart(tree: &Tree, ty: &Symbol, site: FileId) -> bool {
    let has_stub = |file: FileId| {
        let stub = |(code, stub): &(&str, &str)| Some(format!("{}{stub}", tree.path(file).strip_suffix(code)?));
        STUBS.iter().filter_map(stub).any(|path| tree.graph.find(&path).is_some())
    };
    STUBS.iter().any(|(_, stub)| tree.path(ty.file).ends_with(stub))
        || (tree.language(ty.file) == Language::TypeScript && has_word(head(tree, ty), "declare"))
        || (has_stub(ty.file) && !has_stub(site))
}
