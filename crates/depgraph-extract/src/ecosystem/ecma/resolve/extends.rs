//! The files that a tsconfig extends.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::json;
use super::maps::{self, Paths};
use super::packages::{self, Packages};
use crate::path;
use crate::workspace::Workspace;

/// One file as it is written.
pub(super) struct Layer {
    pub folder: String,
    pub json: Value,
    pub paths: Option<Arc<Paths>>,
    /// The files that it extends, weakest first.
    bases: Vec<String>,
}

/// Reads each file once, however many extend it.
pub(super) struct Loader<'a> {
    workspace: &'a Workspace<'a>,
    packages: &'a Packages<'a>,
    layers: FxHashMap<String, Option<Rc<Layer>>>,
}

impl<'a> Loader<'a> {
    pub(super) fn new(workspace: &'a Workspace<'a>, packages: &'a Packages<'a>) -> Self {
        Self { workspace, packages, layers: FxHashMap::default() }
    }

    /// `file` and all that it extends, strongest first. A file that is met again is passed over, and one that extends
    /// itself is reported.
    pub(super) fn chain(&mut self, file: &str) -> Vec<Rc<Layer>> {
        let (mut chain, mut depths, mut pending) = (Vec::new(), FxHashMap::default(), vec![(file.to_owned(), 0)]);
        // The files through which the current one was reached.
        let mut trail: Vec<String> = Vec::new();
        while let Some((file, depth)) = pending.pop() {
            trail.truncate(depth);
            if let Some(&first) = depths.get(&file) {
                if let Some(last) = trail.last().filter(|_| trail.get(first) == Some(&file)) {
                    self.workspace.bad_manifest(&file, format!("its `extends` forms a loop; remove the one in {last}"));
                }
                continue;
            }
            let Some(layer) = self.layer(&file) else { continue };
            pending.extend(layer.bases.iter().map(|base| (base.clone(), depth + 1)));
            depths.insert(file.clone(), depth);
            trail.push(file);
            chain.push(layer);
        }
        chain
    }

    fn layer(&mut self, file: &str) -> Option<Rc<Layer>> {
        if let Some(known) = self.layers.get(file) {
            return known.clone();
        }
        let layer = self.workspace.manifest(file, json::parse).map(|json| {
            let paths = json.pointer("/compilerOptions/paths").map(|paths| Arc::new(Paths::new(paths)));
            let bases = json::strings(&json["extends"]).filter_map(|base| self.find(file, base)).collect();
            Rc::new(Layer { folder: path::parent(file).to_owned(), json, paths, bases })
        });
        self.layers.insert(file.to_owned(), layer.clone());
        layer
    }

    /// The file that `extends: base` means in `file`. What tools write or install is left alone, so that the answer is
    /// the same before a build and after. Any other that cannot be found is reported.
    fn find(&self, file: &str, base: &str) -> Option<String> {
        let folder = path::parent(file);
        let stem = if base.starts_with(['.', '/']) {
            path::resolve(folder, base)
        } else {
            self.in_package(folder, base)?.into()
        };
        let is_tools = |name: &str| name == "node_modules" || (name.starts_with('.') && !matches!(name, "." | ".."));
        let is_generated = base.split(['/', '\\']).rev().skip(1).any(is_tools);
        let exists =
            |path: &String| self.workspace.has_file(path) || (!is_generated && self.workspace.is_skipped(path));
        let candidates =
            stem.iter().flat_map(|stem| [stem.clone(), format!("{stem}.json"), path::join(stem, "tsconfig.json")]);
        let found = candidates.into_iter().find(exists);
        if found.is_none() && !is_generated {
            let fault = if stem.is_some() { "does not exist" } else { "lies outside the root" };
            self.workspace.bad_manifest(file, format!("it extends {base}, which {fault}, so aliases may not resolve"));
        }
        found
    }

    fn in_package(&self, folder: &str, base: &str) -> Option<String> {
        let (name, inside) = packages::split_specifier(base);
        let package = self.packages.linked(folder, name)?;
        let subpath = format!(".{inside}");
        let exported = maps::exported(&package.json["exports"], &subpath, &|_| true).into_iter();
        let target = exported.map(|target| target.path).find(|target| path::extension(target) == Some("json"));
        let named = package.json["tsconfig"].as_str().filter(|_| inside.is_empty());
        path::resolve(package.folder, target.as_deref().or(named).unwrap_or(&subpath))
    }
}
