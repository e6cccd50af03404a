//! Names for a helper, the best first: `getZip`, then `getCityZip`, then `getAddressCityZip`. It gets the first that
//! can change the meaning of no other code.

use std::collections::BTreeMap;

use depgraph_core::{Symbol, SymbolId, SymbolKind, identifier_words};
use rustc_hash::FxHashSet;

use super::call_path::CallPath;
use super::vocabulary;
use crate::edit::Reason;
use crate::language::Profile;
use crate::text::{self, capitalised, is_listed};
use crate::tree::Tree;

/// Verbs that stay in front when nouns are added.
const VERBS: &str = "accept add append apply build calculate can cancel charge check clear close commit compare compute \
    contains create delete disable dispatch drain emit enable ensure execute fetch find flush format get handle has \
    increment init insert invalidate invoke is load lock log lookup mark notify open parse populate print put read record \
    refresh register release remove rename render replace report require reset resolve run save select send set should \
    start stop to unlock update validate visit write";

/// Alone, these would seem to be about the owner itself.
const VAGUE: &str = "bounds children code color count data empty error height id index key kind label len length name \
    next parent path position rect root size state status string text title type value width";

/// A language or its standard library gives a method of one of these names a meaning, or every object has it.
const RESERVED: &str = "Format GoString MarshalJSON MarshalText Scan Seek ServeHTTP UnmarshalJSON Unwrap WriteTo borrow \
    constructor drop finalize getClass hasOwnProperty items keys notifyAll then toJSON values wait";

/// Members through which a type answers to names that it does not declare.
const FORWARDERS: &str = "__getattr__ deref next";

/// The method that a helper follows, and the shape of its calls.
type Shape = (SymbolId, String);

/// The names of one round, so that one chain gets one name and two chains get two.
#[derive(Default)]
pub(super) struct Names {
    chosen: BTreeMap<Shape, String>,
    taken: FxHashSet<(SymbolId, String)>,
}

impl Names {
    /// A name that nothing above or below the owner in its hierarchy has.
    pub(super) fn choose(
        &self,
        tree: &Tree,
        beside: SymbolId,
        owner: SymbolId,
        call_path: &CallPath,
    ) -> Result<String, Reason> {
        if let Some(name) = self.chosen.get(&shape(beside, call_path)) {
            return Ok(name.clone());
        }
        let family = tree.with_ancestors(&tree.with_descendants(owner));
        let types = || family.iter().map(|&ty| tree.symbol(ty));
        let members = || family.iter().flat_map(|&ty| tree.symbols.children(ty)).map(|id| tree.symbol(id));
        let is_open = types().any(|ty| ty.foreign_base) || members().any(|member| is_listed(FORWARDERS, &member.name));
        let is_free = |name: &String| {
            !members().any(|member| *member.name == **name)
                && !family.iter().any(|&ty| self.taken.contains(&(ty, name.clone())))
                && !types().any(|ty| takes_for_own(tree, ty, name))
                && !is_asked_for(tree, name)
        };
        let links: Vec<_> = call_path.segments.iter().map(|segment| segment.name).collect();
        // `workspace.getWorkspace()` would seem to give the owner itself.
        let topic = links.last().and_then(|last| identifier_words(last).pop()).unwrap_or_default();
        let is_echo = identifier_words(&tree.symbol(owner).name).iter().any(|part| part.eq_ignore_ascii_case(topic));
        let mut names = candidates(call_path.profile, &links, is_open || is_echo);
        let is_accessor = |name: &str| {
            call_path.profile.classes.has_bean_properties && is_bean_accessor(name, call_path.arguments.len())
        };
        if names.iter().any(|name| is_accessor(name)) {
            // A bare noun could be a keyword, or the accessor that a generator writes for a field.
            names = candidates(call_path.profile, &links, true);
            names.iter_mut().filter(|name| is_accessor(name)).for_each(|name| *name = as_no_accessor(name));
        }
        let name = names.into_iter().find(is_free);
        name.ok_or_else(|| format!("`{}` has every fitting name already", tree.symbol(owner).name))
    }

    pub(super) fn reserve(&mut self, beside: SymbolId, owner: SymbolId, call_path: &CallPath, name: &str) {
        self.taken.insert((owner, name.to_owned()));
        self.chosen.insert(shape(beside, call_path), name.to_owned());
    }
}

fn shape(beside: SymbolId, call_path: &CallPath) -> Shape {
    let members: Vec<_> = call_path.segments.iter().map(|segment| &segment.link.members).collect();
    (beside, format!("{}{} {members:?}", call_path.opening(), call_path.calls(std::iter::repeat("_"))))
}

/// Whether the type's code has `name` on its own object, or calls a bare `name` that a member would then hide.
fn takes_for_own(tree: &Tree, ty: &Symbol, name: &str) -> bool {
    let code = tree.slice(ty.file, &ty.span);
    code.match_indices(name).any(|(at, _)| {
        let (before, after) = (&code[..at], &code[at + name.len()..]);
        let is_bare_call = after.starts_with('(') && !before.ends_with(|c| c == '.' || text::is_word(c));
        let is_on_own = (before.ends_with("this.") || before.ends_with("self.")) && !after.starts_with(text::is_word);
        is_on_own || (tree.profile(ty.file).calls.implicit_receiver && is_bare_call)
    })
}

/// Whether a new method called `name` could change what other code does: Go's interfaces and Rust's traits ask for
/// methods by name, and Python and JavaScript probe objects for them.
fn is_asked_for(tree: &Tree, name: &str) -> bool {
    let is_required = |one: &Symbol| {
        &*one.name == name
            && tree.profile(one.file).classes.interfaces_claim_names
            && one.parent.is_some_and(|ty| tree.symbol(ty).kind == SymbolKind::Interface)
    };
    // A computed name starts with a string such as `"visit_"`.
    let prefixes: Vec<_> = name.match_indices('_').map(|(at, _)| &name[..=at]).filter(|it| it.len() > 2).collect();
    let may_probe = |&file: &_| {
        tree.profile(file).classes.can_be_probed
            && (tree.mentions(file, name)
                || prefixes.iter().any(|prefix| {
                    ['"', '\'', '{', '%'].iter().any(|end| tree.mentions(file, &format!("{prefix}{end}")))
                }))
    };
    let mut probed = tree.graph.file_ids().filter(may_probe).flat_map(|file| &tree.signs(file).probed);
    tree.symbols.all().iter().any(is_required) || probed.any(|word| word == name || prefixes.contains(&word.as_str()))
}

/// Whether `java.beans.Introspector`, and so a serialiser or a mapper, may take a method for part of a property.
/// It asks for no capital after the prefix, and one more argument makes the property an indexed one.
fn is_bean_accessor(name: &str, arguments: usize) -> bool {
    match arguments {
        0 => name.starts_with("get") || name.starts_with("is"),
        1 => name.starts_with("get") || name.starts_with("set"),
        2 => name.starts_with("set"),
        _ => false,
    }
}

/// `cityZip` for `getCityZip`, and `updateCityZip` for `setCityZip`.
fn as_no_accessor(name: &str) -> String {
    let has_prefix = |word: &str| ["get", "is", "set"].iter().any(|prefix| word.to_lowercase().starts_with(prefix));
    match identifier_words(name)[..] {
        ["get" | "is", noun, ref rest @ ..] if !has_prefix(noun) && !rest.is_empty() => {
            noun.to_lowercase() + &rest.concat()
        }
        ["get" | "is", ref rest @ ..] => format!("read{}", rest.concat()),
        ["set", ref rest @ ..] => format!("update{}", rest.concat()),
        _ => format!("call{}", capitalised(name)),
    }
}

/// `links` are the names along the chain. With `is_cautious`, the last name alone is no candidate.
pub(super) fn candidates(profile: &Profile, links: &[&str], is_cautious: bool) -> Vec<String> {
    let Some((last, before)) = links.split_last() else { return Vec::new() };
    let mut own = identifier_words(last);
    let verb = own.first().is_some_and(|first| is_listed(VERBS, &first.to_lowercase())).then(|| own.remove(0));
    let is_vague = (own.len() < 2 && own.iter().all(|part| is_listed(VAGUE, &part.to_lowercase())))
        || vocabulary::is_conversion(last)
        || vocabulary::is_library_method(last);
    let nouns = |link| {
        identifier_words(link)
            .into_iter()
            .filter(|part| !is_listed("fetch find get load mut ref", &part.to_lowercase()))
    };
    // `parent().parent().node()` is not the parent's node.
    let repeats = links.windows(2).any(|pair| pair[0] == pair[1]);
    let least = if repeats { before.len() } else { usize::from(is_vague || is_cautious) };
    let name = |kept: usize| {
        let mut words: Vec<&str> = verb.into_iter().collect();
        words.extend(before[before.len() - kept..].iter().flat_map(|link| nouns(link)).chain(own.iter().copied()));
        words.dedup_by(|one, other| !repeats && one.eq_ignore_ascii_case(other));
        styled(profile, links, &words)
    };
    let mut names: Vec<_> = (least..=before.len()).map(name).collect();
    names.dedup();
    names.retain(|name| name.starts_with(char::is_alphabetic) && !is_listed(RESERVED, name));
    names
}

fn styled(profile: &Profile, links: &[&str], words: &[&str]) -> String {
    let is_camel = |name: &&str| name.contains(char::is_uppercase);
    let has_underscore = links.iter().any(|name| name.trim_matches('_').contains('_'));
    let has_capital = links.iter().any(is_camel);
    let is_snake =
        if profile.style.snake_case { has_underscore || !has_capital } else { has_underscore && !has_capital };
    if is_snake {
        return words.join("_").to_lowercase();
    }
    // Go exports by a capital, and a helper is no more public than the calls that it stands for.
    let is_exported = links.iter().all(|name| name.starts_with(char::is_uppercase));
    let word =
        |(index, word): (usize, &&str)| if index > 0 || is_exported { capitalised(word) } else { word.to_lowercase() };
    words.iter().enumerate().map(word).collect()
}

#[cfg(test)]
mod tests {
    use depgraph_core::Language;

    use super::*;
    use crate::language::profile;

    #[test]
    fn names_follow_the_style_and_grow_until_they_are_clear() {
        let names = |language, links: &[&str]| candidates(profile(language), links, false).join(" ");
        assert_eq!(names(Language::Java, &["getAddress", "getCity", "getZip"]), "getZip getCityZip getAddressCityZip");
        assert_eq!(names(Language::Python, &["customer", "get_city", "name"]), "city_name customer_city_name");
        assert_eq!(names(Language::Go, &["Owner", "Account", "Close"]), "CloseAccount CloseOwnerAccount");
        assert_eq!(names(Language::Go, &["owner", "Account", "ID"]), "accountID ownerAccountID");
        assert_eq!(names(Language::Go, &["Parent", "Parent", "Node"]), "ParentParentNode");
        assert_eq!(names(Language::TypeScript, &["getUser", "getCard", "toJSON"]), "toCardJSON toUserCardJSON");
    }
}
