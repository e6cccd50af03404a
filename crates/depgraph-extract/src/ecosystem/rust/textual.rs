//! The scope of `macro_rules!`, which follows the order of the text and not the paths of modules.
//!
//! A macro is visible from its definition on, in the modules declared after it too. `#[macro_use]` on a module
//! carries its macros up into the parent, from the point of the declaration.

use depgraph_core::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::imports::{form, note};
use super::modules::{Module, ModuleTree, declares_module};
use crate::ecosystem::{Place, Places};
use crate::facts::{DefId, DefKind, Definition, FileFacts, ScopeId};
use crate::workspace::Workspace;

struct Visible {
    scope: ScopeId,
    from: u32,
    definition: (FileId, DefId),
}

#[derive(Default)]
pub(super) struct Macros<'w> {
    visible: FxHashMap<(FileId, &'w str), Vec<Visible>>,
    /// By the root of each crate, its `#[macro_export]` macros.
    pub exported: std::collections::BTreeMap<(FileId, &'w str), Places>,
}

impl<'w> Macros<'w> {
    pub(super) fn new(workspace: &Workspace<'w>, tree: &ModuleTree<'w>) -> Self {
        let mut macros = Self::default();
        let notes = |key| -> FxHashSet<(FileId, &str)> {
            tree.order.iter().flat_map(|&file| workspace.facts(file).noted(key).map(move |name| (file, name))).collect()
        };
        let (exported, leaky) = (notes(note::MACRO_EXPORT), notes(note::MACRO_USE_MODULE));
        for &file in &tree.order {
            let facts = workspace.facts(file);
            for (id, definition) in facts.definitions.iter().enumerate().filter(|(_, one)| one.kind == DefKind::Macro) {
                let (name, id) = (facts.name(definition.key), DefId(id as u32));
                for &root in tree.node(file).roots.iter().filter(|_| exported.contains(&(file, name))) {
                    macros.exported.entry((root, name)).or_default().push(Place::Definition(file, id));
                }
                let mut reached: Vec<(Module, u32)> = vec![((file, definition.scope), definition.at)];
                let mut seen = FxHashSet::default();
                while let Some(((at, scope), from)) = reached.pop() {
                    if !seen.insert((at, scope, from)) {
                        continue;
                    }
                    macros.visible.entry((at, name)).or_default().push(Visible { scope, from, definition: (file, id) });
                    let facts = workspace.facts(at);
                    if scope == ScopeId::FILE {
                        let carries =
                            |form| form == form::INCLUDE || (declares_module(form) && form & form::MACRO_USE != 0);
                        let declarations = tree.node(at).declarations.iter().filter(|one| carries(one.form));
                        reached.extend(declarations.map(|one| (one.module, one.at)));
                    } else if let Some(module) =
                        owner(facts, scope).filter(|one| leaky.contains(&(at, facts.name(one.key))))
                    {
                        reached.push(((at, module.scope), from));
                    }
                }
            }
        }
        macros
    }

    /// The macros called `name` that `file` sees without naming a path to them.
    pub(super) fn find(&self, workspace: &Workspace<'w>, tree: &ModuleTree<'w>, file: FileId, name: &str) -> Places {
        let mut point = (file, None);
        loop {
            let (at, declaration): (FileId, Option<(ScopeId, u32)>) = point;
            let facts = workspace.facts(at);
            let reaches = |one: &&Visible| match declaration {
                Some((scope, offset)) => {
                    let mut around = std::iter::successors(Some(scope), |&id| facts.scope(id).parent);
                    one.from < offset && around.any(|id| id == one.scope)
                }
                None => {
                    one.scope == ScopeId::FILE || owner(facts, one.scope).is_some_and(|one| one.kind == DefKind::Module)
                }
            };
            let found = self.visible.get(&(at, name)).into_iter().flatten().filter(reaches);
            let found: Places = found.map(|one| Place::Definition(one.definition.0, one.definition.1)).collect();
            match tree.node(at).declarations.first() {
                Some(above) if found.is_empty() => point = (above.module.0, Some((above.module.1, above.at))),
                _ => return found,
            }
        }
    }
}

fn owner(facts: &FileFacts, scope: ScopeId) -> Option<&Definition> {
    facts.scope(scope).owner.map(|owner| facts.definition(owner))
}
