//! Tells the bodies that patch a class of Ruby or of a gem from those that define a class of the tree's own.
//!
//! The syntax is the same, and the gems are not at hand. A core class is always patched. Anything else under the name
//! of a library is too, unless something shows that it is new: plugins define their own classes in a gem's namespace.

use depgraph_core::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::gems::{Gems, letters};
use super::nesting::Names;
use super::standard;
use crate::facts::{DefId, DefKind, Flags, ScopeId};
use crate::path;
use crate::workspace::Workspace;

/// In these, a file is named after the class that it patches.
const PATCH_FOLDERS: &[&str] = &[
    "core_ext",
    "core_extensions",
    "ext",
    "extensions",
    "freedom_patches",
    "initializers",
    "monkey_patches",
    "monkeypatches",
    "overrides",
    "patches",
    "support",
];

/// The bodies that are patches.
pub(super) fn find(
    workspace: &Workspace<'_>,
    gems: &Gems<'_>,
    names: &FxHashMap<FileId, Names>,
) -> FxHashSet<(FileId, ScopeId)> {
    let mut bodies = Vec::new();
    let mut own: FxHashSet<&str> = FxHashSet::default();
    for (&file, names) in names {
        for (index, name) in names.iter().enumerate() {
            let (body, Some(name)) = (ScopeId(index as u32), name.as_deref()) else { continue };
            let Some(class) = workspace.facts(file).scope(body).owner else { continue };
            let top = name.split('.').next().unwrap_or(name);
            if standard::is_core_class(top) || standard::is_library_class(top) || gems.has_constant(top) {
                bodies.push((name, file, body));
                if !standard::is_core_class(name) && is_new(workspace, (file, class), body, name) {
                    own.insert(name);
                }
            }
        }
    }
    let is_own = |name: &str| {
        let mut outward = std::iter::successors(Some(name), |name| name.rsplit_once('.').map(|(outer, _)| outer));
        outward.any(|name| own.contains(name))
    };
    bodies.into_iter().filter(|(name, ..)| !is_own(name)).map(|(_, file, body)| (file, body)).collect()
}

fn is_new(workspace: &Workspace<'_>, (file, class): (FileId, DefId), body: ScopeId, name: &str) -> bool {
    let (facts, path) = (workspace.facts(file), workspace.path(file));
    let definition = facts.definition(class);
    let is_named = letters(path::stem(path)) == letters(facts.name(definition.name));
    let is_mixin =
        definition.kind == DefKind::Module && name.contains('.') && !definition.flags.contains(Flags::DECLARATION);
    // The definitions inside a class follow it.
    let mut inside = facts.definitions[class.index() + 1..].iter().take_while(|one| definition.span.contains(one.at));
    (is_named && !path::is_under(path, PATCH_FOLDERS))
        || is_mixin
        || definition.flags.contains(Flags::DERIVED)
        || inside.any(|one| one.kind == DefKind::Constructor && one.scope == body)
}
