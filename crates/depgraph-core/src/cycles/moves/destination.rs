//! A name for a new file, from the definitions that it gets and the files beside it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::{FileId, Graph};

/// Words that would not tell a new file from any other.
const VAGUE: &str = "a add all and as base by create default for from get has in is make new of on set the to use with";
/// Files that stand for their folder.
const FOLDER_FILES: [&str; 3] = ["__init__", "index", "mod"];

/// `getHTTPCode` and `get_http_code` as `get`, `HTTP`, `Code` and `get`, `http`, `code`.
pub fn identifier_words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for piece in name.split(|c: char| !c.is_alphanumeric()).filter(|piece| !piece.is_empty()) {
        let (mut start, mut previous) = (0, 'A');
        for (at, c) in piece.char_indices() {
            let opens_word = piece[at + c.len_utf8()..].starts_with(char::is_lowercase);
            if at > 0 && c.is_uppercase() && (!previous.is_uppercase() || opens_word) {
                words.push(&piece[start..at]);
                start = at;
            }
            previous = c;
        }
        words.push(&piece[start..]);
    }
    words
}

/// Whether `name` is the class that the file at `path` is named for, in any case style. To move it only renames the file.
pub fn is_namesake(name: &str, path: &str) -> bool {
    let plain = |name: &str| identifier_words(name).concat().to_lowercase();
    let stem = match crate::path::stem(path) {
        stem if FOLDER_FILES.contains(&stem) => crate::path::file_name(crate::path::folder(path)),
        stem => stem,
    };
    let is_spelled = |part: &str| plain(part) == plain(name);
    name.starts_with(char::is_uppercase) && (is_spelled(stem) || stem.split('.').next().is_some_and(is_spelled))
}

/// A path beside `origin` for the definitions called `names`, which no file has and `taken` does not list.
pub(super) fn new_path(graph: &Graph, origin: FileId, names: &[&str], taken: &[&str]) -> String {
    let path = graph.file(origin).path.as_str();
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let paths = || graph.files().iter().map(|file| file.path.as_str()).chain(taken.iter().copied());
    let neighbours: Vec<_> = paths().filter_map(|path| path.strip_prefix(folder)?.split(['/', '.']).next()).collect();

    let topic = topic(names, stem);
    let base = match names {
        // Where files are named for their classes.
        [class] if [class, &stem].iter().all(|name| name.starts_with(char::is_uppercase) && has_lower_case(name)) => {
            (*class).to_owned()
        }
        _ if FOLDER_FILES.contains(&stem) => topic,
        _ => joined(stem, &topic, &neighbours),
    };
    let is_free = |name: &String| neighbours.iter().all(|other| !other.eq_ignore_ascii_case(name));
    let mut numbered = (2..=neighbours.len() + 2).map(|number| format!("{base}{number}"));
    let free = Some(base.clone()).filter(is_free).or_else(|| numbered.find(is_free)).unwrap_or(base.clone());
    format!("{folder}{free}{extension}")
}

fn has_lower_case(name: &str) -> bool {
    name.contains(char::is_lowercase)
}

/// The word that most of the names have, the later in a name the better, in lower case.
fn topic(names: &[&str], stem: &str) -> String {
    let own = stem.to_lowercase();
    let mut scores: BTreeMap<String, (usize, Reverse<usize>)> = BTreeMap::new();
    for name in names {
        let mut seen = BTreeSet::new();
        for (from_end, word) in identifier_words(name).into_iter().rev().map(str::to_lowercase).enumerate() {
            let is_telling = word.len() > 2 && !own.contains(&word) && !VAGUE.split(' ').any(|vague| vague == word);
            if is_telling && seen.insert(word.clone()) {
                let (count, Reverse(distance)) = scores.entry(word).or_default();
                *count += 1;
                *distance += from_end;
            }
        }
    }
    let best = scores.into_iter().max_by_key(|&(_, score)| score).filter(|(_, (count, _))| 3 * count >= names.len());
    best.filter(|(_, (count, _))| *count > 1 || names.len() == 1).map_or_else(|| "shared".to_owned(), |(word, _)| word)
}

/// The two words, joined as the file's own name or those of its `neighbours` are.
fn joined(stem: &str, topic: &str, neighbours: &[&str]) -> String {
    let is_camel_case = |name: &str| name.contains(char::is_uppercase);
    let has_underscore = |name: &str| name.trim_matches('_').contains('_');
    let mut models = [stem].into_iter().chain(neighbours.iter().copied());
    // A suffix such as `.service` may be what a framework looks for.
    let stem = stem.replace('.', "-");
    match models.find(|name| has_underscore(name) || name.contains('-') || is_camel_case(name)) {
        Some(model) if model.contains('-') && !has_underscore(model) => format!("{stem}-{topic}"),
        Some(model) if !has_underscore(model) => {
            let capital: String = topic.chars().take(1).flat_map(char::to_uppercase).collect();
            format!("{stem}{capital}{}", topic.chars().skip(1).collect::<String>())
        }
        _ => format!("{stem}_{topic}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_in_any_case_style() {
        assert_eq!(identifier_words("getHTTPCode"), ["get", "HTTP", "Code"]);
        assert_eq!(identifier_words("_zip_code2"), ["zip", "code2"]);
        assert_eq!(identifier_words("ID"), ["ID"]);
    }

    #[test]
    fn a_namesake_is_a_class_in_any_case_style() {
        for path in ["a/UserStore.java", "user_store.py", "user.store.ts", "UserStore.g.cs", "user-store/index.ts"] {
            assert!(is_namesake("UserStore", path) && !is_namesake("userStore", path), "{path}");
        }
        assert!(!is_namesake("UserStore", "store.py"));
    }

    #[test]
    fn a_topic_is_a_word_that_the_names_share() {
        assert_eq!(topic(&["ThemeContext", "useTheme"], "Shell"), "theme");
        assert_eq!(topic(&["parse_date"], "http"), "date");
        assert_eq!(topic(&["alpha", "beta"], "http"), "shared");
    }
}
