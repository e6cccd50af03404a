//! Follows a third-party package, through the packages that need it, to the files that import any of them.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{External, Origin, PackageGap, PackageImport, PackageReach, is_build_file};

use super::tooling_of;
use crate::ecosystem::ECOSYSTEMS;
use crate::ecosystem::tooling::{PinFile, PinKind, Pins, Tooling, Tree};
use crate::{Project, Sources, path};

/// What the edit of the lock file or manifest at `path` reaches. `None` if it is neither, if it is new or gone, or if
/// more than its packages changed.
pub fn changed_packages(project: &Project, before: &Sources, after: &Sources, path: &str) -> Option<PackageReach> {
    let (tooling, format) = format_of(path)?;
    let (old_text, new_text) = (before.read_text(path).ok()?, after.read_text(path).ok()?);
    let (old, new) = match ((format.parse)(&old_text), (format.parse)(&new_text)) {
        (Ok(old), Ok(new)) => (old, new),
        (_, Err(fault)) => return Some(unreadable(path, "does not parse", &fault)),
        (Err(fault), _) => return Some(unreadable(path, "did not parse at the base revision", &fault)),
    };
    if old.settings != new.settings {
        return None;
    }
    let names = old.entries.keys().chain(new.entries.keys());
    let changed: BTreeSet<String> =
        names.filter(|&name| old.entries.get(name) != new.entries.get(name)).cloned().collect();
    if changed.is_empty() {
        return Some(PackageReach::default());
    }

    let tree = Tree::new(project.graph(), project.paths(), after);
    let mut installation = Installation::around(&tree, tooling, path);
    installation.add(old);
    let mut reach = installation.trace(&changed, path);
    if !installation.has_lock {
        reach.imports.extend(installation.imports_of_any_library());
    }
    Some(reach)
}

/// What a new version of the package called `name` would reach. If nothing imports or lists such a package, the
/// error has the names of those that are imported.
pub fn named_package(project: &Project, sources: &Sources, name: &str) -> Result<PackageReach, Vec<String>> {
    let tree = Tree::new(project.graph(), project.paths(), sources);
    let third_party = || project.graph().external().iter().filter(|import| import.origin == Origin::Package);
    let is_named = |import: &&External| {
        tooling_of(tree.path(import.file)).is_some_and(|tooling| (tooling.provides)(name, &import.name))
    };
    let mut reach = PackageReach::default();
    reach.imports.extend(third_party().filter(is_named).map(package_import));

    let (mut traced, mut unread) = (BTreeSet::new(), Vec::new());
    for path in project.paths() {
        let Some((tooling, format)) = format_of(path) else { continue };
        let pins = match (format.parse)(&tree.text("", path)) {
            Ok(pins) => pins,
            Err(fault) => {
                unread.extend(unreadable(path, "does not parse", &fault).unknown);
                continue;
            }
        };
        let is_meant = |listed: &&String| listed.eq_ignore_ascii_case(name) || (tooling.provides)(listed, name);
        let listed: BTreeSet<String> = pins.entries.keys().filter(is_meant).cloned().collect();
        if !listed.is_empty() && traced.insert((std::ptr::from_ref(tooling), home(&tree, tooling, path))) {
            let found = Installation::around(&tree, tooling, path).trace(&listed, path);
            reach.imports.extend(found.imports);
            reach.unknown.extend(found.unknown);
        }
    }
    if reach.imports.is_empty() && traced.is_empty() {
        return Err(third_party().map(|import| import.name.to_string()).collect());
    }
    reach.unknown.extend(unread);
    Ok(reach)
}

fn format_of(path: &str) -> Option<(&'static Tooling, &'static PinFile)> {
    let mut toolings = ECOSYSTEMS.iter().map(|ecosystem| ecosystem.tooling);
    toolings.find_map(|tooling| Some((tooling, format_in(tooling, path)?)))
}

fn format_in(tooling: &Tooling, path: &str) -> Option<&'static PinFile> {
    tooling.pin_files.iter().find(|format| (format.is_named)(path::name(path)))
}

fn unreadable(path: &str, failure: &str, fault: &str) -> PackageReach {
    let cause = format!("a lock file or manifest that {failure} ({})", crate::text::excerpt(fault));
    PackageReach { imports: Vec::new(), unknown: vec![PackageGap { path: path.to_owned(), line: 1, cause }] }
}

fn package_import(import: &External) -> PackageImport {
    PackageImport { file: import.file, line: import.evidence.line, package: import.name.to_string() }
}

/// The folder of the nearest lock at or above the file at `path`, or else that file's own.
fn home<'p>(tree: &Tree<'_>, tooling: &Tooling, path: &'p str) -> &'p str {
    let is_lock = |name: &str| format_in(tooling, name).is_some_and(|format| format.kind == PinKind::Lock);
    let has_lock = |folder: &&str| tree.starting(folder, "").any(|name| !name.contains('/') && is_lock(name));
    path::ancestors(path::parent(path)).find(has_lock).unwrap_or(path::parent(path))
}

/// The packages that are installed together: those of one lock, and of the manifests below it.
struct Installation<'a> {
    tree: &'a Tree<'a>,
    tooling: &'static Tooling,
    folder: &'a str,
    has_lock: bool,
    /// Without the settings.
    pins: Pins,
    /// Files that may have said more of which package needs which.
    unread: Vec<PackageGap>,
    /// The imports of third-party packages by any file of the ecosystem, under the name that is imported.
    imports: BTreeMap<&'a str, Vec<&'a External>>,
}

impl<'a> Installation<'a> {
    fn around(tree: &'a Tree<'a>, tooling: &'static Tooling, path: &'a str) -> Self {
        let folder = home(tree, tooling, path);
        let mut imports: BTreeMap<&str, Vec<&External>> = BTreeMap::new();
        for import in tree.graph.external().iter().filter(|import| import.origin != Origin::Asset) {
            if tooling_of(tree.path(import.file)).is_some_and(|own| std::ptr::eq(own, tooling)) {
                imports.entry(&import.name).or_default().push(import);
            }
        }
        let mut installation =
            Self { tree, tooling, folder, has_lock: false, pins: Pins::default(), unread: Vec::new(), imports };
        for name in tree.starting(folder, "") {
            let Some(format) = format_in(tooling, name) else { continue };
            let is_lock = format.kind == PinKind::Lock;
            if is_lock && name.contains('/') {
                continue;
            }
            installation.has_lock |= is_lock;
            match (format.parse)(&tree.text(folder, name)) {
                Ok(pins) => installation.add(pins),
                Err(fault) if is_lock => {
                    installation.unread.extend(unreadable(&path::join(folder, name), "does not parse", &fault).unknown);
                }
                Err(_) => {}
            }
        }
        installation
    }

    fn add(&mut self, pins: Pins) {
        for (needed, users) in pins.needed_by {
            self.pins.needed_by.entry(needed).or_default().extend(users);
        }
        self.pins.direct.extend(pins.direct);
        self.pins.always_loaded.extend(pins.always_loaded);
        self.pins.own.extend(pins.own);
    }

    fn imports_of(&self, package: &str) -> impl Iterator<Item = &'a External> {
        let provided = self.imports.iter().filter(move |(name, _)| (self.tooling.provides)(package, name));
        provided.flat_map(|(_, imports)| imports.iter().copied())
    }

    /// With no lock to say which package needs which, any may need the one that changed.
    fn imports_of_any_library(&self) -> impl Iterator<Item = PackageImport> {
        let libraries = self.imports.iter().filter(|(name, _)| !(self.tooling.acts_unimported)(self.tree, name));
        let imports = libraries.flat_map(|(_, imports)| imports.iter().copied());
        imports.filter(|import| import.origin == Origin::Package).map(package_import)
    }

    fn is_inside(&self, import: &External) -> bool {
        path::within(self.folder, self.tree.path(import.file)).is_some()
    }

    /// `path` is the file to blame for what stays unknown.
    fn trace(&self, changed: &BTreeSet<String>, path: &str) -> PackageReach {
        let mut reach = PackageReach { imports: Vec::new(), unknown: self.unread.clone() };
        // Each package that is reached, with a changed one that it needs.
        let mut reached: BTreeMap<&str, &str> = changed.iter().map(|name| (name.as_str(), name.as_str())).collect();
        let mut pending: Vec<(&str, &str)> = reached.clone().into_iter().collect();
        while let Some((package, origin)) = pending.pop() {
            for user in self.pins.needed_by.get(package).into_iter().flatten() {
                if !reached.contains_key(user.as_str()) {
                    reached.insert(user, origin);
                    pending.push((user, origin));
                }
            }
        }
        let mut gaps = Vec::new();
        for (package, origin) in reached {
            reach.imports.extend(self.imports_of(package).map(package_import));
            gaps.extend(self.why_untraced(package).map(|why| (package, origin, why)));
        }
        if let Some(&(package, origin, why)) = gaps.iter().min_by_key(|(package, origin, _)| package != origin) {
            let subject = if package == origin {
                format!("the package `{package}`")
            } else {
                format!("the package `{origin}`, needed by `{package}`")
            };
            let others = if gaps.len() > 1 { format!(" (and {} more)", gaps.len() - 1) } else { String::new() };
            let text = self.tree.text("", path);
            let line = text.lines().position(|line| line.contains(origin)).map_or(1, |index| index as u32 + 1);
            reach.unknown.push(PackageGap { path: path.to_owned(), line, cause: format!("{subject}, {why}{others}") });
        }
        reach
    }

    /// Why the imports of `package`, and of those that need it, may not be all of its uses.
    fn why_untraced(&self, package: &str) -> Option<&'static str> {
        if self.pins.own.contains(package) {
            return None;
        }
        if self.pins.always_loaded.contains(package) || (self.tooling.acts_unimported)(self.tree, package) {
            return Some("which acts on code that does not import it");
        }
        let importers: Vec<&str> = self
            .imports_of(package)
            .filter(|import| self.is_inside(import))
            .map(|import| self.tree.path(import.file))
            .collect();
        if importers.iter().any(|importer| is_build_file(importer)) {
            return Some("which a build script imports");
        }
        let is_wanted_itself = self.pins.direct.contains(package) || !self.pins.needed_by.contains_key(package);
        (is_wanted_itself && importers.is_empty()).then_some("which nothing imports")
    }
}
