//! Which definitions and files stand for the changes of a diff.

use std::collections::BTreeSet;

use depgraph_core::{Language, ReferenceKind, SymbolId, SymbolKind, Target};

use super::file::FileChange;
use super::versions::Versions;
use crate::ChangeKind;
use crate::conventions::family;
use crate::seeds::{Group, Item, is_type};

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
    let Some(id) = file.new else { return };
    // Elsewhere, a file's top level says how its definitions are compiled, and its users need not import it.
    let is_script = matches!(family(versions.graph.file(id).language), Language::Python | Language::JavaScript);
    let top_level_keeps_shape = is_script && !file.imports.differ;
    for pair in &file.pairs {
        match (pair.kind, pair.old, pair.new) {
            (None | Some(ChangeKind::Cosmetic), ..) | (_, None, None) => {}
            (Some(kind), _, Some(symbol)) => {
                let (item, is_body) = (Item::of(versions.new, symbol), kind == ChangeKind::Body);
                if is_body && matches!(versions.new.get(symbol).kind, SymbolKind::File | SymbolKind::Module) {
                    // The code of a namespace runs with its file.
                    scope.add(Item::File(id), top_level_keeps_shape);
                }
                // The body of a type, and the value of a constant, are their shape.
                scope.add(item, is_body && item.is_code(versions.new));
            }
            (_, Some(gone), None) => {
                if let Some(owner) = owner_that_misses(versions, gone) {
                    scope.add(owner, true);
                }
            }
        }
    }
    // Runners, relative imports and conventions all go by a file's path.
    if file.renamed_from.is_some() {
        scope.add(Item::File(id), false);
    }
    for &heir in &file.imports.heirs {
        scope.add(Item::File(heir), false);
    }
}

/// The type or file that behaves otherwise without the definition `gone`, because that ran with no reference to it.
fn owner_that_misses(versions: &Versions, gone: SymbolId) -> Option<Item> {
    let Versions { old, new, .. } = versions;
    let symbol = old.get(gone);
    let parent = symbol.parent?;
    let successor = versions.new_symbol(parent)?;
    let refers = |kind| old.references_from(gone).any(|reference| reference.kind == kind);
    if is_type(old.get(parent).kind) {
        let is_used_by_name = symbol.member_name.is_some_and(|name| old.references_to(Target::Member(name)).len() > 0);
        let is_missed = symbol.implicit
            || (symbol.decorated && !symbol.test)
            || matches!(symbol.kind, SymbolKind::Constructor | SymbolKind::Field)
            || (old.get(parent).foreign_base && symbol.public)
            || is_used_by_name
            || refers(ReferenceKind::Override);
        return is_missed.then_some(Item::Symbol(successor));
    }
    let is_top_level = matches!(old.get(parent).kind, SymbolKind::File | SymbolKind::Module);
    let runs_on_load = symbol.implicit || (symbol.kind == SymbolKind::Variable && refers(ReferenceKind::Call));
    (is_top_level && runs_on_load).then(|| Item::File(new.get(successor).file))
}
