//! The type that gets a helper, and what keeps a type from taking one.

use depgraph_core::{FileId, ReferenceKind, Symbol, SymbolId, SymbolKind, Target};
use depgraph_extract::editing::Receiver;

use super::look_alikes::LookAlikes;
use super::{Site, doubles, owners_of};
use crate::edit::Reason;
use crate::language::Typing;
use crate::text::{self, has_word};
use crate::tree::{Tree, reach};

/// How a file of code ends, and how the file that declares its types does.
const STUBS: [(&str, &str); 4] = [(".py", ".pyi"), (".js", ".d.ts"), (".mjs", ".d.mts"), (".cjs", ".d.cts")];

/// The method that the helper follows and the type that declares it, if that type can take another. The method is the
/// chain's first, unless the caller only inherits that.
pub(super) fn find(tree: &Tree, site: &Site, look_alikes: &mut LookAlikes) -> Result<(SymbolId, SymbolId), Reason> {
    let link = &site.links[0];
    let name = site.name(tree, link);
    let may_lack_types = matches!(tree.profile(site.file).types.typing, Typing::Hinted | Typing::Untyped);
    let hint = if may_lack_types { "; an annotation would tell it" } else { "" };
    let unknown = || format!("the type that `{name}()` is called on is not known{hint}");
    let receivers = owners_of(tree, link);
    // With overloads, and with overrides of them, the receiver's own type comes first.
    let declared = link.members.iter().rev().find(|&&id| tree.symbol(id).parent == receivers.first().copied());
    let first = *declared.or(link.members.last()).ok_or_else(unknown)?;
    let method = tree.symbol(first);
    let owner = method.parent.ok_or_else(unknown)?;
    let profile = tree.profile(method.file);
    let caller = innermost_type(tree, site.from).filter(|&ty| tree.with_ancestors(&[ty]).contains(&owner));
    let is_other_object = matches!(link.receiver, Receiver::Instance(_));
    let is_own_object = match link.receiver {
        // From a nested class, a bare name could come to mean a member of that.
        Receiver::Absent => profile.calls.implicit_receiver && caller.is_some(),
        _ => matches!(link.receiver, Receiver::This(_)),
    };
    if method.kind != SymbolKind::Method || method.is_static || !(is_other_object || is_own_object) {
        return Err(format!("`{name}` is no ordinary method of an object"));
    }
    let has_one_type = receivers.iter().all(|&one| tree.with_ancestors(&[one]).contains(&owner));
    // A base class should not learn what only its subclass needs.
    let subclass = caller.filter(|&ty| is_own_object && ty != owner && profile.classes.has_inheritance);
    let (beside, owner) = subclass.and_then(|ty| Some((last_plain_method(tree, ty)?, ty))).unwrap_or((first, owner));
    let ty = tree.symbol(owner);
    let can_have_bodies = match ty.kind {
        SymbolKind::Interface => profile.classes.interfaces_have_bodies && !tree.modifiers(ty).has("@interface"),
        kind => kind == SymbolKind::Class,
    };
    let fault = if !has_one_type {
        "is only one of the types that the value may have"
    } else if !can_have_bodies {
        "is no class, so every implementation would need the helper"
    } else if profile.classes.are_interfaces && is_implemented(tree, owner) {
        "is used as an interface, so every implementation would need the helper"
    } else if ty.kind == SymbolKind::Interface && is_reflected(tree, owner) {
        "is used by reflection, and a proxy for it might not run the helper"
    } else if is_other_object && doubles::stand_in_for(tree, owner, first) {
        "is mocked in tests, and a mock would not forward the new call"
    } else if is_declared_apart(tree, ty, site.file) {
        "has its types declared apart from its code"
    } else if is_other_object && (profile.classes.may_be_intercepted)(tree, ty, method) {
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
        || tree.profile(ty.file).classes.ambient_keyword.is_some_and(|word| tree.modifiers(ty).has(word))
        || (has_stub(ty.file) && !has_stub(site))
}
