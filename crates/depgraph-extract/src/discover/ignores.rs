//! The ignore files that apply in a folder: git's, and `.depgraphignore`, which overrides them.

use std::sync::Arc;

use depgraph_core::{SkipReason, Skipped};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::sources::{Entry, EntryKind};
use crate::{Sources, path, text};

const OWN_FILE: &str = ".depgraphignore";
const MAX_FILE_SIZE: u64 = 1 << 20;

/// One file's rules, and those that they override.
struct Layer {
    folder: String,
    rules: Gitignore,
    outer: Chain,
}

type Chain = Option<Arc<Layer>>;

#[derive(Clone)]
pub(super) struct Ignores {
    own: Chain,
    git: Chain,
    in_git: bool,
}

impl Ignores {
    /// No rules yet, because nothing above the root is read.
    pub(super) fn new(sources: &Sources) -> Self {
        let in_git = sources.root().is_some_and(|root| root.ancestors().any(|folder| folder.join(".git").exists()));
        Self { own: None, git: None, in_git }
    }

    pub(super) fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let layers =
            [&self.own, &self.git].map(|chain| std::iter::successors(chain.as_deref(), |one| one.outer.as_deref()));
        let mut verdicts = layers
            .into_iter()
            .flatten()
            .map(|layer| layer.rules.matched(path::within(&layer.folder, path).unwrap_or(path), is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }

    /// Adds the files among the `entries` of `folder`. What cannot be read goes to `faults`.
    pub(super) fn enter(&mut self, sources: &Sources, folder: &str, entries: &[Entry], faults: &mut Vec<Skipped>) {
        let kind = |name: &str| entries.iter().find(|entry| entry.name == name).map(|entry| &entry.kind);
        let mut add = |chain: &mut Chain, name: &str| {
            let path = path::join(folder, name);
            let mut fault = |detail: String| faults.push(Skipped::new(&path, SkipReason::BadManifest, detail));
            match sources.read_at_most(&path, MAX_FILE_SIZE) {
                Ok(bytes) => {
                    let rules = compile(&decode(bytes), name == OWN_FILE, fault);
                    *chain = Some(Arc::new(Layer { folder: folder.into(), rules, outer: chain.take() }));
                }
                Err(error) => fault(error.to_string()),
            }
        };
        if let Some(git) = kind(".git") {
            // A submodule does not inherit the rules of the repository around it.
            (self.in_git, self.git) = (true, None);
            if *git == EntryKind::Folder && sources.is_file(&path::join(folder, ".git/info/exclude")) {
                add(&mut self.git, ".git/info/exclude");
            }
        }
        // Git does not follow a link by this name.
        if self.in_git && kind(".gitignore") == Some(&EntryKind::File) {
            add(&mut self.git, ".gitignore");
        }
        if kind(OWN_FILE).is_some() {
            add(&mut self.own, OWN_FILE);
        }
    }
}

/// The usual list for macOS names a file `Icon` with a carriage return at its end. To take that for the end of a line
/// would hide every folder called `Icon`, so such lines are dropped.
fn decode(bytes: Vec<u8>) -> String {
    if bytes.contains(&0) || !bytes.contains(&b'\n') {
        return text::decode(bytes);
    }
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let is_plain = |line: &&[u8]| !line[..line.len().saturating_sub(2)].contains(&b'\r');
    text::decode(lines.filter(is_plain).flatten().copied().collect())
}

fn compile(text: &str, is_own: bool, mut fault: impl FnMut(String)) -> Gitignore {
    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false);
    for (index, line) in text.lines().enumerate() {
        if !is_own {
            // Git passes over a pattern that it cannot read.
            let _ = builder.add_line(None, &with_plain_braces(line));
        } else if let Err(error) = builder.add_line(None, line) {
            fault(format!("line {}: {error}", index + 1));
        }
    }
    builder.build().unwrap_or_else(|error| {
        fault(error.to_string());
        Gitignore::empty()
    })
}

/// Git has no `{a,b}`.
fn with_plain_braces(pattern: &str) -> String {
    let mut escaped = String::with_capacity(pattern.len());
    for letter in pattern.chars() {
        if matches!(letter, '{' | '}') && !escaped.ends_with('\\') {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}
