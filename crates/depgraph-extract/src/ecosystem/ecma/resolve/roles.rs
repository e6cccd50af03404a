//! Which files are tests, and which are started by something other than an import.

use depgraph_core::FileId;
use rustc_hash::FxHashSet;

use super::Modules;
use super::files::Lookup;
use super::maps::{self, Target};
use super::packages::Manifest;
use crate::discover::glob::Selection;
use crate::ecosystem::Location;
use crate::path;

const TEST_FOLDERS: [&str; 9] =
    ["__tests__", "__test__", "__mocks__", "__fixtures__", "test", "tests", "spec", "e2e", "cypress"];
const TEST_MARKS: [&str; 7] = ["test", "tests", "spec", "test-d", "e2e", "e2e-spec", "cy"];
/// The files that Next.js loads from `app`.
const APP_FILES: [&str; 8] = ["page", "layout", "route", "loading", "error", "not-found", "template", "default"];

pub(super) fn is_test(file: &str) -> bool {
    let stem = path::stem(file);
    path::is_under(file, &TEST_FOLDERS)
        || stem.split('.').skip(1).any(|mark| TEST_MARKS.contains(&mark))
        || ["_test", "-test", "_spec"].iter().any(|suffix| stem.ends_with(suffix))
        || matches!(stem, "test" | "setupTests" | "jest.setup" | "vitest.setup")
}

/// Whether it is only for the compiler, a linter, a bundler or a catalogue, none of which a test run starts.
pub(super) fn is_for_other_tools(file: &str) -> bool {
    const TOOLS: &str = "eslint eslintrc prettier prettierrc stylelint stylelintrc commitlint lint-staged lintstagedrc \
                         rollup rolldown tsup tsdown build typedoc knip release size-limit gulpfile Gruntfile";
    let mut marks = path::stem(file).trim_start_matches('.').split('.');
    marks.next().is_some_and(|tool| TOOLS.split(' ').any(|known| known == tool))
        || marks.any(|mark| matches!(mark, "stories" | "story" | "d"))
        || path::is_under(file, &[".storybook", ".vitepress"])
}

impl Modules<'_> {
    /// Whether a tool or a framework loads `file` because of its name or place.
    pub(super) fn is_conventional_entry(&self, file: &str) -> bool {
        let stem = path::stem(file);
        let uses = |framework: &str| self.packages.declared(path::parent(file), framework).is_some();
        stem.starts_with(['.', '+'])
            || stem.split('.').skip(1).any(|mark| matches!(mark, "config" | "conf" | "stories" | "story" | "d"))
            || matches!(stem, "gulpfile" | "Gruntfile" | "hooks.server" | "hooks.client" | "service-worker")
            || path::is_under(file, &[".storybook", ".vitepress"])
            || (path::is_under(file, &["pages", "layouts"])
                && ["next", "nuxt", "astro", "gatsby"].into_iter().any(uses))
            || (((APP_FILES.contains(&stem) && path::is_under(file, &["app"])) || stem == "middleware") && uses("next"))
    }

    /// Whether a build step imports or registers `file` for the code that uses it.
    pub(super) fn is_auto_imported(&self, file: &str) -> bool {
        let uses = |package: &str| self.packages.declared(path::parent(file), package).is_some();
        let folders = ["components", "composables", "utils", "plugins", "middleware", "server"];
        let is_found = (path::is_under(file, &folders) && uses("nuxt"))
            || (path::is_under(file, &["components"]) && uses("unplugin-vue-components"));
        is_found && !is_test(file)
    }

    /// The files that manifests and `index.html` pages name.
    pub(super) fn declared_entries(&self) -> FxHashSet<FileId> {
        let mut entries = FxHashSet::default();
        for package in self.packages.by_folder.values() {
            self.add_entries(package, &mut entries);
        }
        for page in self.workspace.named("index.html") {
            let text = self.workspace.read(page).unwrap_or_default();
            let tags = text.split("<script").skip(1).filter_map(|tag| tag.split('>').next()?.split_once("src="));
            let sources = tags.filter_map(|(_, value)| value.split(['"', '\'']).nth(1));
            let paths = sources.filter_map(|source| path::resolve(path::parent(page), source.trim_start_matches('/')));
            entries.extend(paths.filter_map(|path| self.workspace.find(&path)));
        }
        entries
    }

    fn add_entries(&self, package: &Manifest<'_>, entries: &mut FxHashSet<FileId>) {
        let lookup = Lookup { project: None, types: true, require: false };
        let fields = ["main", "module", "types", "source", "bin", "exports"].iter();
        let mut targets: Vec<Target> =
            fields.flat_map(|field| maps::targets(&package.json[field], "*", &|_| true)).collect();
        if targets.is_empty() {
            targets.push(Target::plain("index"));
        }
        for target in targets {
            if target.path.contains('*') {
                let selected =
                    Selection::new(package.folder, std::iter::once(target.path.as_str())).among(self.workspace.paths());
                entries.extend(selected.into_iter().filter_map(|file| self.workspace.find(file)));
            } else if let Some(Location::Found { files, .. }) = self.target(package, &target, lookup) {
                entries.extend(files);
            }
        }
        let scripts =
            package.json["scripts"].as_object().into_iter().flatten().filter_map(|(_, script)| script.as_str());
        let words = scripts.flat_map(|script| script.split([' ', '"', '\'', '='])).filter(|word| word.contains('.'));
        entries.extend(words.filter_map(|word| self.workspace.find(&path::resolve(package.folder, word)?)));
    }
}
