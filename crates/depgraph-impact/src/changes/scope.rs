//! Which definitions and files stand for the changes of a diff.

use std::collections::BTreeSet;

use depgraph_core::traits::ImportEffect;
use depgraph_core::uses::is_type;
use depgraph_core::{File, ReferenceKind, SymbolId, SymbolKind, Target};

use super::file::FileChange;
use super::versions::Versions;
use crate::ChangeKind;
use crate::seeds::{Group, Item};

#[derive(Default)]
struct Scope {
    items: Vec<Item>,
    seen: BTreeSet<Item>,
    /// Those whose name or shape may have changed.
    reshaped: BTreeSet<Item>,
}

impl Scope {
    fn add(&mut self, item: Item, keeps_shape: bool) {
        self.items.extend(self.seen.insert(item).then_some(item));
        self.reshaped.extend((!keeps_shape).then_some(item));
    }
}

pub(super) fn seeds(versions: &Versions) -> Group {
    let mut scope = Scope::default();
    for file in &versions.files {
        add_file(versions, file, &mut scope);
    }
    Group { same_shape: &scope.seen - &scope.reshaped, items: scope.items, ..Group::default() }
}

fn add_file(versions: &Versions, file: &FileChange, scope: &mut Scope) {
    for gone in file.pairs.iter().filter(|pair| pair.new.is_none()).filter_map(|pair| pair.old) {
        if let Some(owner) = owner_that_misses(versions, gone) {
            scope.add(owner, true);
        }
    }
    let Some(id) = file.new else { return };
    // Elsewhere, a file's top level says how its definitions are compiled, and its users need not import it.
    let is_script = versions.graph.file(id).traits.loading.import == ImportEffect::RunsFile;
    let top_level_keeps_shape = is_script && !file.imports.differ;
    for pair in &file.pairs {
        let (Some(kind), Some(symbol)) = (pair.kind.filter(|&kind| kind != ChangeKind::Cosmetic), pair.new) else {
            continue;
        };
        let (item, is_body) = (Item::of(versions.new, symbol), kind == ChangeKind::Body);
        // The code of a namespace runs with its file.
        if is_body && matches!(versions.new.get(symbol).kind, SymbolKind::File | SymbolKind::Module) {
            scope.add(Item::File(id), top_level_keeps_shape);
        }
        // Whoever makes a value of the type has to give a field that it newly requires.
        let member = versions.new.get(symbol);
        let was_required = pair.old.is_some_and(|old| versions.old.get(old).required);
        if let Some(owner) =
            member.parent.filter(|_| member.kind == SymbolKind::Field && member.required && !was_required)
        {
            scope.add(Item::of(versions.new, owner), false);
        }
        // The body of a type, and the value of a constant, are their shape.
        scope.add(item, is_body && item.is_code(versions.new));
    }
    if file.loads_less {
        scope.add(Item::File(id), true);
    }
    // Runners, relative imports and conventions all go by a file's path.
    if file.renamed_from.is_some() {
        scope.add(Item::File(id), false);
    }
    for &heir in &file.imports.heirs {
        scope.add(Item::File(heir), false);
    }
}

/// The type or package that behaves otherwise without the definition `gone`, which ran with no reference to it.
fn owner_that_misses(versions: &Versions, gone: SymbolId) -> Option<Item> {
    let Versions { base, graph, old, .. } = versions;
    let symbol = old.get(gone);
    let parent = symbol.parent?;
    if is_type(old.get(parent).kind) {
        let is_missed = symbol.implicit
            || (symbol.decorated && !symbol.test)
            || matches!(symbol.kind, SymbolKind::Constructor | SymbolKind::Field)
            || (old.get(parent).foreign_base && symbol.public)
            || symbol.member_name.is_some_and(|name| old.references_to(Target::Member(name)).len() > 0)
            || old.references_from(gone).any(|reference| reference.kind == ReferenceKind::Override);
        return versions.new_symbol(parent).filter(|_| is_missed).map(Item::Symbol);
    }
    // An init function runs with the package, so any file that is left stands for a deleted one.
    let home = base.file(symbol.file);
    if !home.traits.loading.has_init_functions || !symbol.implicit || versions.new_file(symbol.file).is_some() {
        return None;
    }
    let is_sibling =
        |file: &File| (file.language, file.module(), file.test) == (home.language, home.module(), home.test);
    graph.file_ids().find(|&id| is_sibling(graph.file(id))).map(Item::File)
}
