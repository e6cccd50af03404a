//! Include folders in `CMakeLists.txt` and `meson.build`, which both write them as `include_directories(…)`.
//!
//! Files are split into commands in parallel, then run from the top folder down, since a folder inherits the
//! variables of those around it. Conditions are ignored.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::build_files::{MAX_VALUE, Named, UNKNOWN, flagged, rooted};
use crate::path;
use crate::workspace::Workspace;

const LISTS: &str = "CMakeLists.txt";

/// A name in lower case, and its arguments.
type Command = (String, Vec<String>);

pub(super) fn reads(path: &str) -> bool {
    matches!(path::name(path), LISTS | "meson.build") || path::extension(path) == Some("cmake")
}

pub(super) fn folders<'w>(workspace: &Workspace<'w>, mut paths: Vec<&'w str>) -> Vec<Named<'w>> {
    let has_lists = |folder: &&str| workspace.has_file(&path::join(folder, LISTS));
    // A `.cmake` file runs in the folder that includes it, which is taken to be the nearest.
    let home_of = |path: &'w str| match path::extension(path) {
        Some("cmake") => path::ancestors(path::parent(path)).find(has_lists).unwrap_or_default(),
        _ => path::parent(path),
    };
    paths.sort_by_cached_key(|&path| (home_of(path), path::name(path) != LISTS, path));
    let scripts: Vec<_> = paths.par_iter().map(|path| commands(&workspace.read(path).unwrap_or_default())).collect();
    let mut run = Run::default();
    for (path, script) in paths.into_iter().zip(scripts) {
        run.home = home_of(path);
        run.set("CMAKE_CURRENT_SOURCE_DIR", rooted(run.home));
        run.set("CMAKE_CURRENT_LIST_DIR", rooted(path::parent(path)));
        run.set("CMAKE_SOURCE_DIR", rooted(path::ancestors(run.home).filter(has_lists).last().unwrap_or(run.home)));
        for (name, arguments) in script {
            run.command(&name, &arguments);
        }
    }
    run.named
}

#[derive(Default)]
struct Run<'w> {
    home: &'w str,
    variables: FxHashMap<&'w str, FxHashMap<String, String>>,
    named: Vec<Named<'w>>,
}

impl Run<'_> {
    fn set(&mut self, name: &str, value: String) {
        let value = if value.len() > MAX_VALUE { UNKNOWN.to_string() } else { value };
        self.variables.entry(self.home).or_default().insert(name.to_owned(), value);
    }

    fn get(&self, name: &str) -> Option<&String> {
        path::ancestors(self.home).find_map(|folder| self.variables.get(folder)?.get(name))
    }

    fn expand(&self, argument: &str) -> String {
        let argument =
            argument.strip_prefix("$<BUILD_INTERFACE:").and_then(|rest| rest.strip_suffix('>')).unwrap_or(argument);
        let mut parts = argument.split("${");
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        for (name, rest) in parts.map(|part| part.split_once('}').unwrap_or(("", part))) {
            match self.get(name).filter(|_| expanded.len() < MAX_VALUE) {
                Some(value) => expanded.push_str(value),
                None => expanded.push(UNKNOWN),
            }
            expanded.push_str(rest);
        }
        expanded
    }

    fn command(&mut self, name: &str, arguments: &[String]) {
        let expanded: Vec<String> = arguments.iter().map(|argument| self.expand(argument)).collect();
        let words: Vec<&str> = expanded.iter().flat_map(|argument| argument.split(';')).collect();
        match (name, &words[..]) {
            ("project", [project, ..]) => {
                self.set("PROJECT_NAME", (*project).to_owned());
                self.set("PROJECT_SOURCE_DIR", rooted(self.home));
                self.set(&format!("{project}_SOURCE_DIR"), rooted(self.home));
            }
            ("set", ["CMAKE_INCLUDE_CURRENT_DIR", "ON" | "TRUE" | "1"]) => self.include("", ["."]),
            ("set", [variable, values @ ..]) => {
                let end = values.iter().position(|&value| matches!(value, "CACHE" | "PARENT_SCOPE"));
                self.set(variable, values[..end.unwrap_or(values.len())].join(";"));
            }
            ("list", ["APPEND", variable, values @ ..]) => {
                let earlier = self.get(variable).map(String::as_str);
                self.set(variable, earlier.iter().chain(values).copied().collect::<Vec<_>>().join(";"));
            }
            ("get_filename_component", [variable, folder, "ABSOLUTE" | "REALPATH", ..]) => {
                self.set(variable, rooted(self.home) + folder);
            }
            ("include_directories", folders) => self.include("", folders.iter().copied()),
            ("target_include_directories", [target, folders @ ..]) => self.include(target, folders.iter().copied()),
            ("add_compile_options" | "add_definitions" | "target_compile_options", flags) => {
                self.include("", flagged(flags.iter().copied()).map(|(folder, _)| folder));
            }
            _ => {}
        }
    }

    fn include<'a>(&mut self, target: &str, folders: impl IntoIterator<Item = &'a str>) {
        let mut is_public = false;
        for folder in folders.into_iter().filter(|folder| !folder.is_empty() && !folder.contains("$<")) {
            match folder {
                "SYSTEM" | "BEFORE" | "AFTER" => {}
                "PUBLIC" | "INTERFACE" | "PRIVATE" => is_public = folder != "PRIVATE",
                _ => self.named.push(Named {
                    home: self.home,
                    group: target.to_owned(),
                    folder: folder.to_owned(),
                    is_public,
                }),
            }
        }
    }
}

/// The innermost calls of a script, with their arguments unquoted.
fn commands(text: &str) -> Vec<Command> {
    const WANTED: &[&str] = &[
        "project",
        "set",
        "list",
        "get_filename_component",
        "include_directories",
        "target_include_directories",
        "add_compile_options",
        "add_definitions",
        "target_compile_options",
    ];
    let mut commands = Vec::new();
    let (mut name, mut words) = (String::new(), Vec::new());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let until = |end: &str| after.split_once(end).unwrap_or((after, ""));
        rest = match first {
            '#' => until(if after.starts_with("[[") { "]]" } else { "\n" }).1,
            '"' | '\'' => {
                let end = after.match_indices([first, '\n']).find(|&(at, _)| !after[..at].ends_with('\\'));
                words.push(after[..end.map_or(after.len(), |(at, _)| at)].to_owned());
                end.map_or("", |(at, _)| &after[at + 1..])
            }
            '(' => {
                name = words.pop().unwrap_or_default().to_ascii_lowercase();
                words.clear();
                after
            }
            ')' => {
                let command = (std::mem::take(&mut name), std::mem::take(&mut words));
                commands.extend(WANTED.contains(&command.0.as_str()).then_some(command));
                after
            }
            _ if first.is_whitespace() || matches!(first, ',' | '[' | ']' | '=' | ':') => after,
            _ => {
                let end =
                    rest.find(|next: char| next.is_whitespace() || "()\"'#,".contains(next)).unwrap_or(rest.len());
                words.push(rest[..end].to_owned());
                &rest[end..]
            }
        };
    }
    commands
}
