//! The files and definitions that a manifest needs, and the features that it turns on.

use depgraph_core::context::{Context, SignKind};
use serde_json::Value;

use super::Notes;
use crate::path;

/// The context of a file that is no source code. It is empty unless the file is a manifest.
pub(in crate::tokens) fn read(file: &str, text: &str) -> Context {
    let mut manifest = Manifest { folder: path::parent(file), text, notes: Notes::new(text) };
    let json = || serde_json::from_str(text).unwrap_or_default();
    match path::name(file) {
        "package.json" => {
            manifest.add_entries(&json(), &["/main", "/module", "/types", "/typings", "/bin", "/exports"]);
        }
        "deno.json" | "jsr.json" => manifest.add_entries(&json(), &["/exports"]),
        "composer.json" => manifest.add_entries(&json(), &["/bin", "/autoload/files", "/autoload-dev/files"]),
        #[cfg(feature = "rust")]
        "Cargo.toml" => manifest.read_cargo(&toml::from_str(text).unwrap_or_default()),
        #[cfg(feature = "python")]
        "pyproject.toml" => manifest.read_pyproject(&toml::from_str(text).unwrap_or_default()),
        _ => {}
    }
    manifest.notes.context
}

struct Manifest<'t> {
    folder: &'t str,
    text: &'t str,
    notes: Notes,
}

impl Manifest<'_> {
    /// Notes `kind` where `value` first stands as a string.
    fn add(&mut self, value: &str, kind: SignKind) {
        let find = |quote| self.text.find(&format!("{quote}{value}{quote}"));
        let offset = find('"').or_else(|| find('\'')).unwrap_or(0);
        self.notes.sign(offset, kind);
    }

    fn add_entry(&mut self, relative: &str) {
        if let Some(file) = path::resolve(self.folder, relative) {
            self.add(relative, SignKind::Entry(file.into()));
        }
    }

    fn add_entries(&mut self, root: &Value, pointers: &[&str]) {
        for relative in strings_at(root, pointers) {
            self.add_entry(relative);
        }
    }

    fn read_cargo(&mut self, root: &Value) {
        self.add_entries(root, &["/lib/path", "/package/build"]);
        for kind in ["bin", "example", "test", "bench"] {
            for target in root[kind].as_array().into_iter().flatten() {
                self.add_entries(target, &["/path"]);
            }
        }
        let mut enabled = vec!["default"];
        let mut done = 0;
        while let Some(&feature) = enabled.get(done) {
            for implied in strings_at(&root["features"][feature], &[""]) {
                if !enabled.contains(&implied) {
                    enabled.push(implied);
                    self.add(implied, SignKind::DefaultFeature(implied.into()));
                }
            }
            done += 1;
        }
    }

    fn read_pyproject(&mut self, root: &Value) {
        let tables = ["/project/scripts", "/project/gui-scripts", "/project/entry-points", "/tool/poetry/scripts"];
        for target in strings_at(root, &tables) {
            let without_extras = target.split('[').next().unwrap_or_default();
            let mut parts = without_extras.split(':').map(|part| Box::from(part.trim()));
            self.add(target, SignKind::EntryPoint { module: parts.next().unwrap_or_default(), name: parts.next() });
        }
    }
}

/// Every string at or below these JSON pointers.
fn strings_at<'v>(root: &'v Value, pointers: &[&str]) -> Vec<&'v str> {
    let mut pending: Vec<&Value> = pointers.iter().filter_map(|pointer| root.pointer(pointer)).collect();
    let mut strings = Vec::new();
    while let Some(value) = pending.pop() {
        match value {
            Value::String(string) => strings.push(string.as_str()),
            Value::Array(items) => pending.extend(items),
            Value::Object(table) => pending.extend(table.values()),
            _ => {}
        }
    }
    strings
}
