//! The arrows that references make. Each reference has one, even if it runs nothing.

use rustc_hash::FxHashSet;

use super::Builder;
use super::callbacks::runs_on_load;
use crate::traits::{Annotations, ImportEffect};
use crate::uses::{Cause, Effect, Node, is_namespace, is_type, symbols_of};
use crate::{Confidence, Graph, LinkEffect, Reference, ReferenceKind, Symbol, SymbolId, SymbolKind, Target};

pub(super) fn static_helpers(graph: &Graph) -> Vec<(SymbolId, u32)> {
    let symbols = symbols_of(graph);
    let is_helper = |id| symbols.get(id).is_static && graph.file(symbols.get(id).file).test;
    let uses = symbols.references().iter().filter(|used| matches!(used.to, Target::Symbol(id) if is_helper(id)));
    let mut places: Vec<_> = uses.map(|used| (used.from, used.offset)).collect();
    places.sort_unstable();
    places
}

pub(super) fn import_lines(graph: &Graph) -> FxHashSet<(SymbolId, u32)> {
    let symbols = symbols_of(graph);
    let only_names =
        |used: &&Reference| graph.file(symbols.get(used.from).file).traits.loading.finds_only_named_types();
    let imports = symbols.references().iter().filter(|used| used.kind == ReferenceKind::Import).filter(only_names);
    imports.map(|used| (used.from, used.line)).collect()
}

impl Builder<'_> {
    pub(super) fn add_references(&mut self) {
        for (reference, position) in self.symbols.references().iter().zip(0..) {
            let from = if runs_on_load(self.graph, reference) {
                Node::Loaded(self.symbols.get(reference.from).file)
            } else {
                self.running(reference.from)
            };
            let cause = Cause::Reference(position);
            match (reference.to, reference.rule) {
                (Target::Symbol(id), None) => self.add_reference(reference, from, id, cause),
                (Target::Symbol(id), Some(rule)) => self.add_link(rule.effect, from, id, cause, reference.line),
                (Target::Member(name), _) => {
                    if let Some(name) = self.numbering.member_name(name) {
                        let registers = reference.rule.is_some_and(|rule| rule.effect == LinkEffect::Registers);
                        let effect = if registers { Effect::Names } else { Effect::Runs };
                        self.add_with(effect, from, name, cause, reference.line);
                    }
                }
            }
        }
    }

    /// A link that a framework makes, or that the configuration declares.
    fn add_link(&mut self, effect: LinkEffect, from: Node, id: SymbolId, cause: Cause, line: u32) {
        let target = self.symbols.get(id);
        match effect {
            LinkEffect::Registers => self.add_with(Effect::Names, from, self.running(id), cause, line),
            LinkEffect::Exposes => self.add(from, Node::Exposed(id), cause, line),
            LinkEffect::Runs => {
                self.add_with(Effect::Runs, from, self.running(id), cause, line);
                if target.member_name.is_some() || target.declaration {
                    self.add(from, Node::Dispatched(id), cause, line);
                }
                if target.kind != SymbolKind::File && !target.is_stand_in() {
                    self.add(from, Node::Loaded(target.file), Cause::Owner, line);
                }
            }
        }
    }

    fn add_reference(&mut self, reference: &Reference, from: Node, id: SymbolId, cause: Cause) {
        let (source, target) = (self.symbols.get(reference.from), self.symbols.get(id));
        // A method that merely fits an interface does nothing with it.
        let merely_fits = reference.kind == ReferenceKind::Override && reference.confidence != Confidence::Exact;
        let effect =
            if merely_fits { Effect::NeedsShape } else { self.effect(self.kind_of(reference), source, target) };
        self.add_with(effect, from, self.running(id), cause, reference.line);
        if reference.kind == ReferenceKind::Override {
            self.add(Node::Dispatched(id), Node::Dispatched(reference.from), Cause::Override, 0);
        } else if effect == Effect::Runs && self.dispatches(reference, id) {
            self.add(from, Node::Dispatched(id), cause, reference.line);
        }
        // `@app.route(..)` hands the function to `app`, so whoever uses `app` may run it.
        let decorates = source.decorated && reference.line < source.line && reference.kind == ReferenceKind::Value;
        let may_keep = matches!(target.kind, SymbolKind::Variable | SymbolKind::Function);
        if decorates && may_keep && !source.described && !self.graph.file(source.file).test {
            self.add(Node::Running(id), from, Cause::Registration, 0);
        }
    }

    /// Whether more than the target itself may run: what overrides a member, or the tests of a class.
    fn dispatches(&self, reference: &Reference, id: SymbolId) -> bool {
        let target = self.symbols.get(id);
        if !(is_type(target.kind) && self.graph.file(target.file).test) {
            return target.member_name.is_some() || target.declaration;
        }
        // `ParserTest.sample()` borrows a helper, and runs no test. The member's reference stands right beside it.
        let end = reference.offset + target.name.len() as u32;
        let position = self.static_helpers.partition_point(|&start| start < (reference.from, end));
        let is_beside = |&(from, offset): &(SymbolId, u32)| from == reference.from && offset <= end + 2;
        !self.static_helpers.get(position).is_some_and(is_beside)
    }

    /// The type on the way to an imported name, as in `import static Tag.valueOf`, is part of that import.
    fn kind_of(&self, reference: &Reference) -> ReferenceKind {
        let is_qualifier = matches!(reference.kind, ReferenceKind::Type | ReferenceKind::Value)
            && self.import_lines.contains(&(reference.from, reference.line));
        if is_qualifier { ReferenceKind::Import } else { reference.kind }
    }

    fn effect(&self, kind: ReferenceKind, source: &Symbol, target: &Symbol) -> Effect {
        let file = self.graph.file(source.file);
        let members = &file.traits.members;
        let runs = match kind {
            ReferenceKind::Override => target.declaration,
            ReferenceKind::Import | ReferenceKind::ReExport if !(file.test || source.test) => return Effect::Names,
            // A test file runs the tests that it imports, if that puts them among its own names.
            ReferenceKind::Import | ReferenceKind::ReExport => {
                file.test && self.graph.file(target.file).test && file.traits.loading.import != ImportEffect::Names
            }
            // The header of an `impl` runs nothing.
            ReferenceKind::Type | ReferenceKind::Inheritance
                if members.has_implementation_blocks && is_namespace(source.kind) =>
            {
                false
            }
            // Where types are erased, naming one creates nothing, unless a library reads the annotation.
            ReferenceKind::Type if members.annotations != Annotations::Compiled => {
                let is_stored = members.annotations == Annotations::Stored && source.kind == SymbolKind::Field;
                source.decorated || is_stored || matches!(target.kind, SymbolKind::Interface | SymbolKind::TypeAlias)
            }
            _ => true,
        };
        if runs { Effect::Runs } else { Effect::NeedsShape }
    }
}
