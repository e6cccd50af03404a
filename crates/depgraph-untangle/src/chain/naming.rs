//! Names for a helper, the best first: `getZip`, then `getCityZip`, then `getAddressCityZip`.

use depgraph_core::Language;

use crate::text::{capitalised, is_listed, parts};

/// Verbs that stay in front when nouns are added.
const VERBS: &str = "add apply build calculate can cancel charge check clear close compute contains create delete \
    disable emit enable execute fetch find flush get handle has increment is load log lookup notify open print put read \
    record refresh register remove render reset resolve run save send set should start stop to update validate write";

/// Alone, these would seem to be about the owner itself, or would satisfy a well-known interface.
const VAGUE: &str = "code count data empty error id index key kind label len length name next path size state status \
    string text title type value";

/// `links` are the names along the chain. A class with unknown members gets no name that it may well have already.
pub(super) fn candidates(language: Language, links: &[&str], has_unknown_members: bool) -> Vec<String> {
    let Some((last, before)) = links.split_last() else { return Vec::new() };
    let mut own = parts(last);
    let verb = own.first().is_some_and(|first| is_listed(VERBS, &first.to_lowercase())).then(|| own.remove(0));
    let is_vague = own.len() < 2 && own.iter().all(|part| is_listed(VAGUE, &part.to_lowercase()));
    let nouns = |link| parts(link).into_iter().filter(|part| !is_listed("get mut ref", &part.to_lowercase()));
    let name = |kept: usize| {
        let mut words: Vec<&str> = verb.into_iter().collect();
        words.extend(before[before.len() - kept..].iter().flat_map(|link| nouns(link)).chain(own.iter().copied()));
        words.dedup_by(|one, other| one.eq_ignore_ascii_case(other));
        styled(language, links, &words)
    };
    let mut names: Vec<_> = (usize::from(is_vague || has_unknown_members)..=before.len()).map(name).collect();
    names.dedup();
    names.retain(|name| name.starts_with(char::is_alphabetic));
    names
}

fn styled(language: Language, links: &[&str], words: &[&str]) -> String {
    let is_camel = |name: &&str| name.contains(char::is_uppercase);
    let is_snake = match language {
        Language::Python | Language::Rust | Language::Ruby => !links.iter().any(is_camel),
        _ => !links.iter().any(is_camel) && links.iter().any(|name| name.trim_matches('_').contains('_')),
    };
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
    use super::*;

    #[test]
    fn names_follow_the_style_and_grow_until_they_are_clear() {
        let names = |language, links: &[&str]| candidates(language, links, false).join(" ");
        assert_eq!(names(Language::Java, &["getAddress", "getCity", "getZip"]), "getZip getCityZip getAddressCityZip");
        assert_eq!(names(Language::Python, &["customer", "get_city", "name"]), "city_name customer_city_name");
        assert_eq!(names(Language::Go, &["Owner", "Account", "Close"]), "CloseAccount CloseOwnerAccount");
        assert_eq!(names(Language::Go, &["owner", "Account", "ID"]), "accountID ownerAccountID");
    }
}
