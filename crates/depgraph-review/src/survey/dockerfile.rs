//! What a Dockerfile starts from, and which user its image runs as.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{Location, excerpt};

use crate::finding::place;

pub struct Dockerfile {
    /// Its last `FROM`.
    pub place: Location,
    /// The images that it starts or copies from, other than its own stages.
    pub images: Vec<(String, Location)>,
    /// Whether the last stage can be shown to end as a user other than root.
    pub drops_root: bool,
}

/// What a stage passes on to those that start from it.
#[derive(Clone, Default)]
struct Stage {
    drops_root: bool,
    /// From `ENV`.
    environment: BTreeMap<String, String>,
    /// The words of each `RUN` that gives a user the id 0. Its name is among them.
    root_aliases: BTreeSet<String>,
}

impl Dockerfile {
    pub(super) fn parse(path: &str, text: &str) -> Option<Self> {
        let (mut last, mut images) = (None, Vec::new());
        let mut stages: BTreeMap<String, Stage> = BTreeMap::new();
        let (mut name, mut stage) = (String::new(), Stage::default());
        // The defaults of `ARG`: those before the first `FROM`, and those of the current stage.
        let (mut global_arguments, mut arguments) = (BTreeMap::new(), BTreeMap::new());
        for (number, instruction) in instructions(text) {
            let words: Vec<_> = instruction.split_whitespace().collect();
            let Some((keyword, all_operands)) = words.split_first() else { continue };
            let operands: Vec<_> = all_operands.iter().copied().filter(|word| !word.starts_with("--")).collect();
            let value_of = |word: &str| expanded(word, &[&stage.environment, &arguments]);
            match (keyword.to_ascii_uppercase().as_str(), &operands[..]) {
                ("FROM", &[image] | &[image, _, _]) if !operands.contains(&"import") => {
                    if last.is_none() {
                        global_arguments.clone_from(&arguments);
                    }
                    arguments.clear();
                    stages.insert(name, stage);
                    let here = place(path, number, excerpt(&instruction));
                    let resolved = expanded(image, &[&global_arguments]);
                    let image = if resolved.contains('$') { image } else { &resolved };
                    let earlier = stages.get(&image.to_lowercase()).cloned();
                    if earlier.is_none() && image != "scratch" {
                        images.push((image.to_owned(), here.clone()));
                    }
                    stage = earlier.unwrap_or_else(|| Stage { drops_root: is_rootless(image), ..Stage::default() });
                    (name, last) = (operands.get(2).unwrap_or(&"").to_lowercase(), Some(here));
                }
                ("COPY", _) => {
                    let source = all_operands.iter().find_map(|operand| operand.strip_prefix("--from="));
                    // A plain word is a stage, or a context that the build is given.
                    let image = source.filter(|source| source.contains([':', '/']));
                    images.extend(image.map(|image| (image.to_owned(), place(path, number, excerpt(&instruction)))));
                }
                ("ARG", _) => {
                    let default = |operand: &&str| match operand.split_once('=') {
                        Some((name, value)) => Some((name.to_owned(), value_of(value))),
                        None => Some(((*operand).to_owned(), global_arguments.get(*operand)?.clone())),
                    };
                    let defaults: Vec<_> = operands.iter().filter_map(default).collect();
                    arguments.extend(defaults);
                }
                ("ENV", &[name, value]) if !name.contains('=') => {
                    let value = value_of(value);
                    stage.environment.insert(name.to_owned(), value);
                }
                ("ENV", _) => {
                    let pairs = operands.iter().filter_map(|operand| operand.split_once('='));
                    let pairs: Vec<_> = pairs.map(|(name, value)| (name.to_owned(), value_of(value))).collect();
                    stage.environment.extend(pairs);
                }
                ("RUN", _) => {
                    let words: Vec<_> = all_operands.iter().flat_map(|word| word.split('=')).map(value_of).collect();
                    if words.windows(2).any(|pair| matches!(&*pair[0], "-u" | "-ou" | "--uid") && is_root(&pair[1])) {
                        stage.root_aliases.extend(words);
                    }
                }
                ("USER", _) => {
                    let owner = operands.first().map(|owner| value_of(owner)).unwrap_or_default();
                    let user = owner.split(':').next().unwrap_or_default();
                    let is_known = !user.is_empty() && !user.contains('$');
                    stage.drops_root = is_known && !is_root(user) && !stage.root_aliases.contains(user);
                }
                _ => {}
            }
        }
        Some(Self { place: last?, images, drops_root: stage.drops_root })
    }
}

/// Whether `user`, or `user:group`, is the administrator.
pub(super) fn is_root(owner: &str) -> bool {
    let user = owner.split(':').next().unwrap_or(owner);
    user.parse() == Ok(0u32) || ["root", "ContainerAdministrator"].iter().any(|name| user.eq_ignore_ascii_case(name))
}

/// The images whose makers say that they run as a plain user.
fn is_rootless(image: &str) -> bool {
    let name = image.split('@').next().unwrap_or(image);
    (name.starts_with("gcr.io/distroless/") && name.ends_with("nonroot"))
        || name.contains("nginxinc/nginx-unprivileged")
}

/// `word` without quotes, and with the variables that one of `scopes` has replaced. Any other keeps its `$`.
fn expanded(word: &str, scopes: &[&BTreeMap<String, String>]) -> String {
    let word = word.replace(['"', '\''], "");
    let mut parts = word.split('$');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let plain = || part.split_at(part.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(part.len()));
        let (name, rest) = part.strip_prefix('{').and_then(|braced| braced.split_once('}')).unwrap_or_else(plain);
        let value = scopes.iter().find_map(|scope| scope.get(name));
        // Variables that are made of each other could grow without end, and no user has so long a name.
        text.extend([value.filter(|value| value.len() < 256).map_or("$", String::as_str), rest]);
    }
    text
}

/// Each instruction on one line, with the number of its first. Comments and here-documents are left out.
fn instructions(text: &str) -> Vec<(u32, String)> {
    let mut lines =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let mut found = Vec::new();
    while let Some((number, first)) = lines.next() {
        let mut instruction = first.to_owned();
        while instruction.ends_with('\\') {
            instruction.pop();
            instruction.extend([" ", lines.next().map_or("", |(_, line)| line)]);
        }
        for opening in instruction.split_whitespace().filter_map(|word| word.strip_prefix("<<")) {
            let end = opening.trim_matches(['-', '"', '\'']);
            if end.starts_with(char::is_alphabetic) {
                lines.find(|&(_, line)| line == end);
            }
        }
        found.push((number, instruction));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::Dockerfile;

    fn drops_root(text: &str) -> bool {
        Dockerfile::parse("Dockerfile", text).unwrap().drops_root
    }

    #[test]
    fn a_plain_user_counts_only_if_it_can_be_shown() {
        for text in [
            "FROM a\nUSER app:app",
            "FROM a\nARG WHO=1000\nUSER ${WHO}:0",
            "ARG WHO=app\nFROM a\nARG WHO\nUSER $WHO",
            "FROM a AS Base\nUSER \\\n  app\nFROM base",
            "FROM gcr.io/distroless/static:nonroot",
        ] {
            assert!(drops_root(text), "{text}");
        }
        for text in [
            "FROM a\nARG WHO=0\nUSER $WHO:$WHO",
            "FROM a\nARG WHO\nUSER $WHO",
            "ARG WHO=app\nFROM a\nUSER $WHO",
            "FROM a\nENV WHO=root\nARG WHO=app\nUSER $WHO",
            "FROM a\nUSER ${WHO:-root}",
            "FROM a\nUSER \"root\"",
            "FROM a\nUSER app\nUSER 00",
            "FROM a\nRUN useradd -o -u 0 app\nUSER app",
            "FROM a\nCOPY <<END /etc/nginx.conf\nuser nginx;\nEND",
            "FROM a\nRUN echo \\\n  user app",
            "FROM shop/nonroot-builder:1",
        ] {
            assert!(!drops_root(text), "{text}");
        }
    }
}
