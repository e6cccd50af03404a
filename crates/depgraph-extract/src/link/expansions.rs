//! The references that lead to the code which a macro's call generates.
//!
//! A generated function that is a definition refers to the macro and to the call. Other members are not known, so no use
//! of one leads to the call. Instead, the file of each type that the call or its macros name refers to the file of the
//! call, so that the call runs as if it stood beside the type.

use std::collections::BTreeMap;

use depgraph_core::{Confidence, File, FileId, Reference, ReferenceKind, Symbol, SymbolId, SymbolKind, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Linker;
use super::numbering::Numbering;
use crate::facts::DefId;

/// The macros and types that each macro names, and each file outside its definitions and its tests.
type Named = BTreeMap<SymbolId, Vec<SymbolId>>;

impl Linker<'_> {
    pub(super) fn references_to_expansions(
        &self,
        numbering: &Numbering,
        symbols: &[Symbol],
        references: &[Reference],
    ) -> Vec<Reference> {
        let named = self.named_around_macros(numbering, symbols, references);
        let (mut units, mut added) = (FxHashMap::default(), Vec::new());
        let mut unit = |file: FileId| *units.entry(file).or_insert_with(|| self.unit(file));
        let is_macro = |id: &SymbolId| symbols[id.index()].kind == SymbolKind::Macro;
        for (&caller, _) in named.iter().filter(|(from, all)| !is_macro(from) && all.iter().any(is_macro)) {
            let (home, mut files) = (symbols[caller.index()].file, FxHashSet::default());
            for ty in reached(&named, caller).iter().filter(|id| !is_macro(id)).map(|id| &symbols[id.index()]) {
                if ty.file != home && unit(ty.file) == unit(home) && files.insert(ty.file) {
                    let (from, to) = (top_level(numbering, ty.file), Target::Symbol(caller));
                    let mut reference = Reference::new(from, to, ty.line, ReferenceKind::Value, Confidence::Name);
                    reference.offset = ty.span.start;
                    added.push(reference);
                }
            }
        }
        added.extend(self.references_from_generated(numbering, symbols));
        added
    }

    fn references_from_generated(&self, numbering: &Numbering, symbols: &[Symbol]) -> Vec<Reference> {
        let mut references = Vec::new();
        for (file, ids) in numbering.ids.iter().enumerate() {
            for generated in &self.facts(FileId::new(file)).generated {
                let (from, to) = (ids[generated.definition.index()], ids[generated.source.index()]);
                let is_macro = symbols[to.index()].kind == SymbolKind::Macro;
                let kind = if is_macro { ReferenceKind::Call } else { ReferenceKind::Value };
                let mut reference = Reference::new(from, Target::Symbol(to), generated.line, kind, Confidence::Exact);
                reference.offset = generated.at;
                references.push(reference);
            }
        }
        references
    }

    fn named_around_macros(&self, numbering: &Numbering, symbols: &[Symbol], references: &[Reference]) -> Named {
        let mut named = Named::new();
        for reference in references {
            let (from, Target::Symbol(to)) = (&symbols[reference.from.index()], reference.to) else { continue };
            // A call in test code mostly makes tests, which must not run with every use of a type.
            let owner = match from.kind {
                _ if !self.rules(from.file).macros_add_members => continue,
                SymbolKind::Macro => reference.from,
                SymbolKind::File | SymbolKind::Module if !from.test => top_level(numbering, from.file),
                // It stands for what a call defines, and owns the arguments.
                SymbolKind::Variable if from.implicit && !from.test => top_level(numbering, from.file),
                _ => continue,
            };
            if matches!(symbols[to.index()].kind, SymbolKind::Class | SymbolKind::Interface | SymbolKind::Macro)
                && !matches!(reference.kind, ReferenceKind::Import | ReferenceKind::ReExport)
            {
                named.entry(owner).or_default().push(to);
            }
        }
        named
    }

    fn unit(&self, id: FileId) -> Option<u32> {
        let source = &self.workspace.files()[id.index()];
        let mut file = File::new(source.path.as_str(), source.reader.dialect.language);
        self.resolver(id).describe(id, &mut file);
        file.unit
    }
}

fn top_level(numbering: &Numbering, file: FileId) -> SymbolId {
    numbering.ids[file.index()][DefId::FILE.index()]
}

/// What `caller` names, itself or through any number of macros.
fn reached(named: &Named, caller: SymbolId) -> Vec<SymbolId> {
    let (mut all, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![caller]);
    while let Some(next) = pending.pop() {
        for &id in named.get(&next).into_iter().flatten().filter(|&&id| seen.insert(id)) {
            all.push(id);
            pending.push(id);
        }
    }
    all
}
