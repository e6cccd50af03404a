//! The classes that an ORM stores, and their relations, read from the sketches.
//!
//! `orms` describes each ORM. This file finds the classes that it marks, and `relations` what joins them.

mod orms;
mod relations;

use std::collections::BTreeMap;

use depgraph_core::{Entity, FileId, ReferenceKind, SymbolId, SymbolKind, Target, is_auxiliary};

use self::orms::{ABSTRACT_CALL, ABSTRACT_SETTER, ABSTRACT_SETTINGS, Mark, ORMS, Orm};
use self::relations::Catalogue;
use crate::facts::sketch::Form;
use crate::frameworks::program::{Call, Program, Site, fits_any};

pub(crate) fn find(program: &Program<'_>) -> Vec<Entity> {
    let symbols = program.symbols;
    let mut pending = Vec::new();
    for file in program.graph.file_ids().filter(|&file| is_current(program, file)) {
        let orms = ORMS.iter().filter(|orm| orm.ecosystem == program.ecosystem(file));
        for orm in orms.filter(|orm| program.mentions(file, |name| orm.is_suggested_by(name))) {
            pending.extend(orm.marks.iter().flat_map(|&mark| marked(program, file, mark)).map(|class| (class, orm)));
        }
    }
    let mut classes: BTreeMap<SymbolId, &Orm> = BTreeMap::new();
    while let Some((class, orm)) = pending.pop() {
        let symbol = symbols.get(class);
        if symbol.kind == SymbolKind::Class && is_current(program, symbol.file) && classes.insert(class, orm).is_none()
        {
            let heirs =
                symbols.references_to(Target::Symbol(class)).filter(|one| one.kind == ReferenceKind::Inheritance);
            pending.extend(heirs.map(|heir| (heir.from, orm)));
        }
    }
    classes.retain(|&class, _| !is_abstract(program, class) && !is_local(program, class));
    let catalogue = Catalogue::new(program, classes.keys().copied().collect());
    classes.into_iter().map(|(class, orm)| catalogue.entity(class, orm)).collect()
}

/// Whether a file describes today's schema, and not a test's, or that of a migration or a one-off task.
fn is_current(program: &Program<'_>, file: FileId) -> bool {
    let path = program.path(file);
    let is_one_off = ["migrat", "alembic/", ".rake"].iter().any(|sign| path.to_lowercase().contains(sign));
    !program.graph.file(file).test && !is_auxiliary(path) && !is_one_off
}

fn is_local(program: &Program<'_>, class: SymbolId) -> bool {
    let parent = program.symbols.get(class).parent.map(|parent| program.symbols.get(parent).kind);
    matches!(parent, Some(SymbolKind::Function | SymbolKind::Method))
}

/// The classes that have `mark` in `file`.
fn marked(program: &Program<'_>, file: FileId, mark: Mark) -> Vec<SymbolId> {
    let symbols = program.symbols;
    let classes = program.definitions(file).filter(|(_, symbol)| symbol.kind == SymbolKind::Class).map(|(id, _)| id);
    match mark {
        Mark::Base(paths) => classes.filter(|&class| extends(program, class, paths)).collect(),
        Mark::Member(name) => classes.filter(|&class| program.child(class, name).is_some()).collect(),
        Mark::Annotation(paths) => {
            let annotations = program.decorations(file).filter(|call| program.is(call.callee, paths));
            annotations.map(|call| program.owner(call.site)).collect()
        }
        Mark::Keyword(keyword, base) => {
            let has_keyword = |&class: &SymbolId| {
                program
                    .bases(class)
                    .any(|site| program.entry(site, keyword).and_then(|value| program.word(value)) == Some("True"))
            };
            classes.filter(has_keyword).filter(|&class| extends(program, class, &[base])).collect()
        }
        Mark::Derived(name) => {
            let derives =
                |call: &Call| call.items.iter().any(|item| program.word(call.site.with(item.value)) == Some(name));
            program.decorations(file).filter(derives).map(|call| program.owner(call.site)).collect()
        }
        Mark::Tag(start) => {
            let is_tag = |&site: &Site| matches!(program.form(site), Form::Text(text) if text.contains(start));
            let in_field = |&site: &Site| symbols.get(program.owner(site)).kind == SymbolKind::Field;
            program.terms(file).filter(is_tag).filter(in_field).filter_map(|site| program.class_around(site)).collect()
        }
        Mark::HeldBy(holder) => {
            let held = |site: Site| match program.form(site) {
                Form::Generic(of, [item]) if program.word(site.with(of)) == Some(holder) => {
                    program.symbol(site.with(item.value))
                }
                _ => None,
            };
            program.terms(file).filter_map(held).collect()
        }
    }
}

/// Whether an ancestor of `class` has one of these `paths`. It is a class of the tree in the ORM's own repository,
/// and where the project reopens it.
fn extends(program: &Program<'_>, class: SymbolId, paths: &[&str]) -> bool {
    let lineage = program.lineage(class);
    let fits = |&ancestor: &SymbolId| {
        let symbol = program.symbols.get(ancestor);
        let by_place = format!("{}.{}", program.graph.file(symbol.file).module().replace('/', "."), symbol.name);
        let by_name = program.symbols.qualified_name(ancestor).replace("::", ".");
        fits_any(&by_place, paths) || (by_name.contains('.') && fits_any(&by_name, paths))
    };
    lineage.has(paths) || lineage.classes.iter().skip(1).any(fits)
}

fn is_abstract(program: &Program<'_>, class: SymbolId) -> bool {
    let symbol = program.symbols.get(class);
    let is_true =
        |id| program.word(Site { file: symbol.file, id }).is_some_and(|word| word.eq_ignore_ascii_case("true"));
    let mut settings = ABSTRACT_SETTINGS.iter().flat_map(|name| program.sketch(symbol.file).bindings_of(name));
    settings.any(|setting| symbol.span.contains(&setting.at) && is_true(setting.value))
        || program.mentions(symbol.file, |name| name == ABSTRACT_CALL)
        || program.calls(symbol.file).any(|call| call.name == ABSTRACT_SETTER && program.owner(call.site) == class)
        || symbol.is_abstract
}
