//! Include flags in Makefiles, Automake and Kbuild files.
//!
//! One pass gives each variable the value that its assignments spell out, unless that depends on a condition. A second
//! expands the lines that have an include flag.

use rustc_hash::FxHashMap;

use super::build_files::{MAX_VALUE, Named, UNKNOWN, flagged, rooted};
use crate::path;
use crate::workspace::Workspace;

pub(super) fn reads(path: &str) -> bool {
    let name = path::name(path);
    ["Makefile", "makefile", "GNUmakefile", "Kbuild"].iter().any(|start| name.starts_with(start))
        || matches!(path::extension(name), Some("mk" | "mak" | "am"))
}

fn has_flag(text: &str) -> bool {
    ["-I", "-isystem", "-iquote", "-idirafter"].iter().any(|flag| text.contains(flag))
}

pub(super) fn folders<'w>(workspace: &Workspace<'w>, path: &'w str) -> Vec<Named<'w>> {
    let Some(text) = workspace.read(path).filter(|text| has_flag(text)) else { return Vec::new() };
    let text = text.replace("\\\r\n", " ").replace("\\\n", " ");
    let lines = || text.lines().map(|line| line.split('#').next().unwrap_or(line));
    let home = path::parent(path);
    let has = |folder: &str, name: &str| workspace.has_file(&path::join(folder, name));
    let configured = path::ancestors(home).find(|folder| has(folder, "configure.ac") || has(folder, "configure.in"));
    let top = configured.or_else(|| path::ancestors(home).filter(|folder| has(folder, "Makefile")).last());
    let mut variables = Variables { values: FxHashMap::default(), home, top: top.unwrap_or(home) };
    let mut conditions = 0_usize;
    for line in lines() {
        match line.split([' ', '\t', '(']).find(|word| !word.is_empty()) {
            Some("ifeq" | "ifneq" | "ifdef" | "ifndef") => conditions += 1,
            Some("endif") => conditions = conditions.saturating_sub(1),
            _ => {}
        }
        let Some((name, appends, value)) = assignment(line) else { continue };
        let value = variables.expand(value.trim());
        let known = variables.values.entry(name).or_default();
        if !appends && conditions > 0 && !known.is_empty() && *known != value {
            *known = UNKNOWN.to_string();
            continue;
        } else if !appends {
            known.clear();
        } else if !known.is_empty() {
            known.push(' ');
        }
        if known.len() < MAX_VALUE {
            known.push_str(&value);
        }
    }
    let mut named = Vec::new();
    for (number, line) in lines().enumerate().filter(|(_, line)| has_flag(line)) {
        let assigned = assignment(line);
        let group = assigned.map_or_else(|| number.to_string(), |(name, ..)| name.to_owned());
        let expanded = variables.expand(assigned.map_or(line, |(.., value)| value));
        let words = expanded.split_whitespace().map(|word| word.trim_start_matches(['"', '\'']));
        let found = flagged(words.filter(|word| !word.starts_with("/I")));
        named.extend(found.map(|(folder, _)| Named {
            home,
            group: group.clone(),
            folder: folder.to_owned(),
            is_public: false,
        }));
    }
    named
}

/// The variable, whether the line adds to it, and the value.
fn assignment(line: &str) -> Option<(&str, bool, &str)> {
    let (left, value) = line.split_once('=')?;
    let name = left.trim_end_matches([':', '+', '?', '!']).trim();
    let name = name.strip_prefix("export ").or_else(|| name.strip_prefix("override ")).unwrap_or(name).trim();
    (!name.contains(char::is_whitespace)).then_some((name, left.ends_with('+'), value))
}

struct Variables<'a> {
    values: FxHashMap<&'a str, String>,
    home: &'a str,
    /// The folder of the project's outermost build file.
    top: &'a str,
}

impl Variables<'_> {
    /// Replaces `$(a)`, `${a}` and `@a@`, from the inside out.
    fn expand(&self, text: &str) -> String {
        if let Some(name) = text.strip_prefix('@').and_then(|rest| rest.strip_suffix('@')) {
            return self.conventional(name);
        }
        let mut expanded = String::new();
        let mut open = Vec::new();
        let mut chars = text.chars().peekable();
        while let Some(next) = chars.next().filter(|_| expanded.len() < 4 * MAX_VALUE) {
            if next == '$' && chars.next_if(|&next| matches!(next, '(' | '{')).is_some() {
                open.push(expanded.len());
            } else if matches!(next, ')' | '}')
                && let Some(start) = open.pop()
            {
                let value = self.evaluate(&expanded[start..]);
                expanded.replace_range(start.., &value);
            } else {
                expanded.push(next);
            }
        }
        expanded
    }

    fn evaluate(&self, reference: &str) -> String {
        let prefixed = |prefix: &str, words: &str| {
            let words = words.split_whitespace().take(MAX_VALUE / (prefix.len() + 1));
            words.flat_map(|word| [prefix.trim(), word, " "]).collect::<String>()
        };
        if let Some((name, prefix)) = reference.strip_suffix('%').and_then(|rest| rest.split_once(":%=")) {
            return prefixed(prefix, self.values.get(name).map_or("", String::as_str));
        }
        let Some((function, operands)) = reference.split_once(' ') else {
            let known = self.values.get(reference).filter(|value| !value.contains(UNKNOWN) || value.contains(' '));
            return known.cloned().unwrap_or_else(|| self.conventional(reference));
        };
        match (function, &operands.splitn(3, ',').map(str::trim).collect::<Vec<_>>()[..]) {
            ("addprefix", [prefix, words]) => prefixed(prefix, words),
            ("patsubst", ["%", "-I%", words]) => prefixed("-I", words),
            ("foreach", [_, words, body]) if body.strip_suffix(UNKNOWN) == Some("-I") => prefixed("-I", words),
            ("abspath" | "realpath" | "strip" | "sort", [words]) => (*words).to_owned(),
            ("shell", ["pwd"]) => rooted(self.home),
            _ => UNKNOWN.to_string(),
        }
    }

    /// The variables that Make, Autoconf and Kbuild set, and the usual names for the top of a project.
    fn conventional(&self, name: &str) -> String {
        match name.to_ascii_lowercase().trim_start_matches("abs_") {
            "curdir" | "pwd" | "srcdir" | "builddir" | "src" | "obj" | "local_path" => rooted(self.home),
            "top_srcdir" | "top_builddir" | "srctree" | "objtree" | "srcroot" | "objroot" | "top" | "topdir"
            | "top_dir" | "root" | "rootdir" | "root_dir" => rooted(self.top),
            _ => UNKNOWN.to_string(),
        }
    }
}
