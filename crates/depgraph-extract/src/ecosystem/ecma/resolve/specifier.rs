//! How one file names another in an import, in the way that it names the others: by a relative path or an alias, and
//! with or without an extension.

use depgraph_core::{FileId, Origin};

use super::files::Lookup;
use super::{Modules, is_javascript, maps, packages};
use crate::ecosystem::{Location, Wanted};
use crate::path;

/// Each extension of a script, with that of its output. The longer of two that end alike comes first.
const SCRIPTS: [(&str, &str); 11] = [
    (".d.ts", ".js"),
    (".d.mts", ".mjs"),
    (".d.cts", ".cjs"),
    (".ts", ".js"),
    (".tsx", ".js"),
    (".mts", ".mjs"),
    (".cts", ".cjs"),
    (".js", ".js"),
    (".jsx", ".jsx"),
    (".mjs", ".mjs"),
    (".cjs", ".cjs"),
];

/// What follows the stem of a script in a specifier.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    None,
    Source,
    Output,
}

/// The path without its extension, and that with the one of its output. `None` for what is no script.
fn split_script(file: &str) -> Option<(&str, &'static str, &'static str)> {
    SCRIPTS.iter().find_map(|&(source, output)| Some((file.strip_suffix(source)?, source, output)))
}

fn ending_of(specifier: &str) -> Ending {
    match split_script(specifier) {
        Some((_, source, output)) if source == output => Ending::Output,
        Some(_) => Ending::Source,
        None => Ending::None,
    }
}

fn is_relative(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | ".."))
}

/// The path as a specifier must end in it.
fn with_ending(file: &str, ending: Ending, like: &str) -> String {
    let Some((stem, source, output)) = split_script(file) else {
        // A bundler may add the extension of a component or of JSON.
        let is_left_out = !like.is_empty() && !path::name(like).contains('.');
        return file.rsplit_once('.').filter(|_| is_left_out).map_or(file, |(stem, _)| stem).to_owned();
    };
    match ending {
        Ending::Source if !source.starts_with(".d") => format!("{stem}{source}"),
        Ending::None if !matches!(output, ".mjs" | ".cjs") => {
            if path::name(stem) == "index" && path::name(like) != "index" { path::parent(stem) } else { stem }
                .to_owned()
        }
        _ => format!("{stem}{output}"),
    }
}

impl<'w> Modules<'w> {
    fn lookup(&self, file: FileId) -> Lookup<'_> {
        let project = self.setting(file).project.map(|index| self.projects.get(index));
        Lookup { project, types: !is_javascript(self.workspace.path(file)), require: false }
    }

    /// A relative path that leads to no file of the tree still has a place in it.
    pub(super) fn path_of_specifier(&self, file: FileId, specifier: &str) -> Option<String> {
        let folder = path::parent(self.workspace.path(file));
        match self.specifier(folder, specifier, self.lookup(file)) {
            Location::Found { files, .. } => files.first().map(|&found| self.workspace.path(found).to_owned()),
            Location::External(asset, Origin::Asset) => Some(asset),
            _ => path::resolve(folder, specifier.split('?').next().filter(|plain| is_relative(plain))?),
        }
    }

    pub(super) fn spell(&self, wanted: &Wanted<'_>) -> Option<String> {
        // webpack's loaders come before the path, and a query after it.
        let written = wanted.like.unwrap_or_default();
        let (loaders, rest) = written.split_at(written.rfind('!').map_or(0, |mark| mark + 1));
        let (like, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
        let examples = self.examples(wanted.model);
        let shows_ending =
            |specifier: &&str| is_relative(specifier) || !packages::split_specifier(specifier).1.is_empty();
        let was_script = || self.path_of_specifier(wanted.model, like).is_some_and(|old| split_script(&old).is_some());
        let scripts = examples.iter().filter(|(_, file)| split_script(file).is_some()).map(|(specifier, _)| *specifier);
        let model = Some(like).filter(|like| shows_ending(like) && was_script());
        let model = model.or_else(|| scripts.filter(shows_ending).min_by_key(|specifier| !is_relative(specifier)));
        let target = with_ending(wanted.to, model.map_or(Ending::None, ending_of), like);

        let folder = path::parent(wanted.from);
        let package_of = |file: &str| self.packages.around(path::parent(file)).next().map(|package| package.folder);
        let is_same_package = package_of(wanted.from) == package_of(wanted.to);
        let is_like = |file: &str| {
            package_of(file) == package_of(wanted.to)
                && (path::parent(file) == folder) == (path::parent(wanted.to) == folder)
        };
        let alike = examples.iter().filter(|(_, file)| is_like(file)).map(|(specifier, _)| *specifier);
        let (relative, aliased): (Vec<_>, Vec<_>) = alike.partition(|specifier| is_relative(specifier));
        let is_own_name = || self.packages.around(folder).next().is_some_and(|own| own.name() == Some(like));
        let prefers_alias = match like {
            _ if !is_same_package => relative.len() <= aliased.len(),
            _ if like.is_empty() || is_own_name() => aliased.len() > relative.len(),
            _ => !is_relative(like),
        };
        let by_alias = prefers_alias.then(|| self.by_alias(wanted, like, &examples, &target)).flatten();
        // Another package is not entered by a relative path, unless the project does that already.
        let may_be_relative = is_same_package || !relative.is_empty() || is_relative(like) || !prefers_alias;
        let specifier = by_alias.or_else(|| may_be_relative.then(|| relative_path(folder, &target)))?;
        (!specifier.contains(['"', '\'', '\\', '\n'])).then(|| format!("{loaders}{specifier}{query}"))
    }

    /// The specifiers by which the file imports from the tree, each with its file. If it has none, its neighbours'.
    fn examples(&self, model: FileId) -> Vec<(&'w str, String)> {
        let own = |file: FileId| {
            let facts = self.workspace.facts(file);
            let specifiers = facts.imports.iter().map(|import| facts.name(import.specifier));
            specifiers.filter_map(|it| Some((it, self.path_of_specifier(file, it)?))).collect::<Vec<_>>()
        };
        let mut near: Vec<_> = self.files.to_vec();
        let path = self.workspace.path(model);
        let mut examples = own(model);
        if examples.iter().all(|(_, file)| split_script(file).is_none()) {
            near.sort_by_key(|&file| std::cmp::Reverse(path::shared_depth(path, self.workspace.path(file))));
            examples.extend(near.into_iter().map(own).find(|theirs| !theirs.is_empty()).unwrap_or_default());
        }
        examples
    }

    /// The shortest specifier for `target` that starts as one of the `examples` does, or with its package's name.
    fn by_alias(&self, wanted: &Wanted<'_>, like: &str, examples: &[(&str, String)], target: &str) -> Option<String> {
        let package = self.packages.around(path::parent(wanted.to)).next().and_then(|package| package.name());
        let models = [like].into_iter().chain(examples.iter().map(|(specifier, _)| *specifier)).chain(package);
        let tails: Vec<_> = path::ancestors(target).filter_map(|folder| path::within(folder, target)).collect();
        for model in models.filter(|model| !model.is_empty() && !is_relative(model)) {
            let heads = path::ancestors(model);
            let candidates = heads.flat_map(|head| tails.iter().map(move |tail| path::join(head, tail)));
            let candidates = candidates.map(|candidate| candidate.trim_end_matches('/').to_owned());
            let fitting =
                candidates.filter(|candidate| !candidate.is_empty() && self.may_lead_to(wanted, candidate, target));
            // A bare path from `baseUrl` is only for a project that writes those.
            let first_word = model.split('/').next();
            if let Some(found) = fitting.min_by_key(|it| (it != like, it.split('/').next() != first_word, it.len())) {
                return Some(found);
            }
        }
        None
    }

    /// Whether `specifier` stands for the path `target`, which need not exist yet.
    fn may_lead_to(&self, wanted: &Wanted<'_>, specifier: &str, target: &str) -> bool {
        let (folder, lookup) = (path::parent(wanted.from), self.lookup(wanted.model));
        let mapped = lookup.project.and_then(|project| project.mapped(specifier));
        let base_url = lookup.project.and_then(|project| project.base_url.as_ref()).filter(|_| mapped.is_none());
        let mut paths = mapped.unwrap_or_default().0;
        paths.extend(self.aliases.expand(folder, specifier));
        paths.extend(base_url.and_then(|base| path::resolve(base, specifier)));

        let holds = |condition: &str| lookup.holds(condition);
        let (name, inside) = packages::split_specifier(specifier);
        let own = self.packages.around(folder).next().filter(|_| specifier.starts_with('#'));
        if let Some((own, map)) = own.and_then(|own| Some((own, own.json["imports"].as_object()?))) {
            paths.extend(
                maps::mapped(map, specifier, &holds).iter().filter_map(|it| path::resolve(own.folder, &it.path)),
            );
        } else if let Some(package) = self.packages.linked(folder, name) {
            let (exports, subpath) = (&package.json["exports"], format!(".{inside}"));
            paths.extend(
                maps::exported(exports, &subpath, &holds)
                    .iter()
                    .filter_map(|it| path::resolve(package.folder, &it.path)),
            );
            paths.extend(path::resolve(package.folder, &subpath).filter(|_| exports.is_null() && !inside.is_empty()));
        }
        let is_target = |path: &String| path == target || path == wanted.to;
        paths.iter().any(is_target) || self.path_of_specifier(wanted.model, specifier).is_some_and(|it| it == wanted.to)
    }
}

fn relative_path(folder: &str, target: &str) -> String {
    let mut around = path::ancestors(folder).enumerate();
    let (ups, inside) = around.find_map(|(ups, around)| Some((ups, path::within(around, target)?))).unwrap_or_default();
    let start = if ups == 0 { ".".to_owned() } else { vec![".."; ups].join("/") };
    if inside.is_empty() { start } else { format!("{start}/{inside}") }
}
