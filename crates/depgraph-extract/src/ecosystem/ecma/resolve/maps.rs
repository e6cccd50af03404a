//! The tables that send a specifier elsewhere: `exports` and `imports` by Node's rules, `paths` and `typesVersions` by
//! the compiler's.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::json;

/// `paths`, or the table of `typesVersions` for one range.
#[derive(Default)]
pub(super) struct Paths {
    exact: FxHashMap<String, Vec<String>>,
    /// Longest prefix first.
    wildcards: Vec<(String, Vec<String>)>,
}

impl Paths {
    pub(super) fn new(table: &Value) -> Self {
        let mut paths = Self::default();
        for (key, targets) in table.as_object().into_iter().flatten() {
            let entry = (key.clone(), json::strings(targets).map(str::to_owned).collect());
            if key.contains('*') { paths.wildcards.push(entry) } else { paths.exact.extend([entry]) }
        }
        paths.wildcards.sort_by_key(|(key, _)| std::cmp::Reverse(key.find('*')));
        paths
    }

    /// The targets of the key that fits best, and what their `*` stands for.
    pub(super) fn find<'s>(&self, specifier: &'s str) -> Option<(&[String], &'s str)> {
        let wildcard = || self.wildcards.iter().find_map(|(key, to)| Some((&to[..], capture(key, specifier)?)));
        self.exact.get(specifier).map(|targets| (&targets[..], "")).or_else(wildcard)
    }
}

/// Whether a range of TypeScript's versions has the latest one.
pub(super) fn is_current(range: &str) -> bool {
    range.starts_with(['*', '>']) && !range.contains('<')
}

/// What the `*` of `pattern` stands for in `text`.
fn capture<'a>(pattern: &str, text: &'a str) -> Option<&'a str> {
    let (prefix, suffix) = pattern.split_once('*')?;
    text.strip_prefix(prefix)?.strip_suffix(suffix)
}

/// One of the paths that an `exports` or `imports` map offers.
pub(super) struct Target {
    pub path: String,
    /// Whether every condition on the way to it holds.
    pub active: bool,
    /// Whether a condition on the way says that it is source code.
    pub source: bool,
}

impl Target {
    /// One that stands under no condition.
    pub(super) fn plain(path: impl Into<String>) -> Self {
        Self { path: path.into(), active: true, source: false }
    }
}

/// The targets for `subpath`, such as `.` or `./a`, in order and under every condition.
pub(super) fn exported(exports: &Value, subpath: &str, holds: &dyn Fn(&str) -> bool) -> Vec<Target> {
    match exports.as_object().filter(|map| map.keys().next().is_some_and(|key| key.starts_with('.'))) {
        Some(map) => mapped(map, subpath, holds),
        None if subpath == "." => targets(exports, "*", holds),
        None => Vec::new(),
    }
}

/// The targets of the most specific key of `map` that fits `key`.
pub(super) fn mapped(map: &Map<String, Value>, key: &str, holds: &dyn Fn(&str) -> bool) -> Vec<Target> {
    if let Some(value) = map.get(key) {
        return targets(value, "*", holds);
    }
    let fitting = map.iter().filter_map(|(pattern, value)| Some((pattern, value, capture(pattern, key)?)));
    if let Some((_, value, star)) = fitting.max_by_key(|(pattern, ..)| (pattern.find('*'), pattern.len())) {
        return targets(value, star, holds);
    }
    let folders = map.iter().filter(|(folder, _)| folder.ends_with('/') && key.starts_with(*folder));
    let Some((folder, value)) = folders.max_by_key(|(folder, _)| folder.len()) else { return Vec::new() };
    let inside = |target: Target| Target { path: target.path + &key[folder.len()..], ..target };
    targets(value, "*", holds).into_iter().map(inside).collect()
}

/// Every path under `value`, with `star` in place of `*`.
pub(super) fn targets(value: &Value, star: &str, holds: &dyn Fn(&str) -> bool) -> Vec<Target> {
    let (mut found, mut pending) = (Vec::new(), vec![(value, true, false)]);
    while let Some((value, active, source)) = pending.pop() {
        match value {
            Value::String(path) => found.push(Target { path: path.replace('*', star), active, source }),
            Value::Array(choices) => pending.extend(choices.iter().rev().map(|choice| (choice, active, source))),
            Value::Object(conditions) => pending.extend(conditions.iter().rev().map(|(condition, value)| {
                (value, active && holds(condition), source || condition.ends_with("source") || condition == "src")
            })),
            _ => {}
        }
    }
    found
}
