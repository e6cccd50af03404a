//! Gemspecs and Gemfiles, read as text: the gems of the tree, their folders, and the gems that they depend on.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::path;
use crate::workspace::Workspace;

/// What a dependency on `rails` brings.
const RAILS_GEMS: [&str; 9] = [
    "actioncable",
    "actionmailer",
    "actiontext",
    "actionview",
    "activejob",
    "activemodel",
    "activerecord",
    "activestorage",
    "activesupport",
];

/// The namespaces of `actionpack`, which are not called like it.
const ACTION_PACK: [&str; 3] = ["abstractcontroller", "actioncontroller", "actiondispatch"];

pub(super) struct Gem<'w> {
    pub name: &'w str,
    pub folder: &'w str,
    pub require_paths: Vec<String>,
}

#[derive(Default)]
pub(super) struct Gems<'w> {
    /// Sorted by folder.
    pub own: Vec<Gem<'w>>,
    pub dependencies: FxHashSet<String>,
    /// Each dependency by its letters alone, which is how `ActiveRecord` and `active_record` lead to `activerecord`.
    pub by_constant: FxHashMap<String, String>,
    /// The letters of every gem that is installed and is not the tree's own, the dependencies of others too.
    installed: FxHashSet<String>,
}

/// What is the same in `ActiveRecord`, `active_record` and `activerecord`.
pub(super) fn letters(name: &str) -> String {
    name.replace(['_', '-'], "").to_ascii_lowercase()
}

impl<'w> Gems<'w> {
    pub(super) fn read(workspace: &Workspace<'w>) -> Self {
        let mut gems = Self::default();
        for manifest in workspace.paths() {
            let is_gemspec = path::extension(manifest) == Some("gemspec");
            let is_wanted = is_gemspec || path::name(manifest) == "Gemfile";
            let Some(text) = is_wanted.then(|| workspace.read(manifest)).flatten() else { continue };
            let lines = || text.lines().map(str::trim).filter(|line| !line.starts_with('#'));
            let required = lines().filter(|line| line.starts_with("gem") || line.contains("_dependency"));
            gems.dependencies.extend(required.filter_map(|line| line.split(['"', '\'']).nth(1)).map(String::from));
            if is_gemspec {
                let folder = path::parent(manifest);
                let code = lines().collect::<Vec<_>>().join("\n");
                let listed = code.split(".require_path").skip(1).flat_map(|rest| strings(statement(rest)));
                let mut require_paths: Vec<_> = listed.filter_map(|listed| path::resolve(folder, listed)).collect();
                if require_paths.is_empty() || text.contains(".require_paths <<") {
                    require_paths.push(path::join(folder, "lib"));
                }
                gems.own.push(Gem { name: path::stem(manifest), folder, require_paths });
            }
        }
        if gems.dependencies.contains("rails") {
            gems.dependencies.extend(RAILS_GEMS.map(String::from));
        }
        let mut sorted: Vec<&String> = gems.dependencies.iter().collect();
        sorted.sort_unstable();
        gems.by_constant = sorted.into_iter().map(|gem| (letters(gem), gem.clone())).collect();
        gems.own.sort_by_key(|gem| gem.folder);
        gems.installed = gems.by_constant.keys().cloned().collect();
        for lock in workspace.named("Gemfile.lock").filter_map(|lock| workspace.read(lock)) {
            // Each gem is listed at this indentation, as `name (version)`.
            let listed = lock.lines().filter_map(|line| line.strip_prefix("    ")?.split(' ').next());
            gems.installed.extend(listed.filter(|name| !name.is_empty()).map(letters));
        }
        if gems.installed.contains("actionpack") || gems.installed.contains("rails") {
            gems.installed.extend(ACTION_PACK.map(letters));
        }
        for gem in &gems.own {
            gems.installed.remove(&letters(gem.name));
            if gem.name == "actionpack" {
                gems.installed.retain(|name| !ACTION_PACK.contains(&name.as_str()));
            }
        }
        gems
    }

    /// Whether a gem from outside the tree is called like this top-level constant.
    pub(super) fn has_constant(&self, constant: &str) -> bool {
        self.installed.contains(&letters(constant))
    }

    pub(super) fn in_folder(&self, folder: &str) -> &[Gem<'w>] {
        let from = &self.own[self.own.partition_point(|gem| gem.folder < folder)..];
        &from[..from.partition_point(|gem| gem.folder == folder)]
    }
}

/// The first line of `code`, or more if that opens a list.
fn statement(code: &str) -> &str {
    let line = code.lines().next().unwrap_or(code);
    if line.contains('[') { code.split(']').next().unwrap_or(code) } else { line }
}

/// The strings of `"a", 'b'` or of `%w[a b]`.
fn strings(value: &str) -> Vec<&str> {
    match value.split_once("%w") {
        Some((_, words)) => words
            .split(|next: char| next.is_whitespace() || "[](){}".contains(next))
            .filter(|word| !word.is_empty())
            .collect(),
        None => value.split(['"', '\'']).skip(1).step_by(2).collect(),
    }
}
