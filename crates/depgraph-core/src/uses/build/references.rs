//! The arrows that references make. Each reference has one, even if it runs nothing.

use super::Builder;
use super::callbacks::runs_on_load;
use crate::traits::Annotations;
use crate::uses::{Cause, Effect, Node, is_namespace};
use crate::{LinkEffect, Reference, ReferenceKind, Symbol, SymbolId, SymbolKind, Target};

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
        let effect = self.effect(reference.kind, source, target);
        self.add_with(effect, from, self.running(id), cause, reference.line);
        if reference.kind == ReferenceKind::Override {
            self.add(Node::Dispatched(id), Node::Dispatched(reference.from), Cause::Override, 0);
        } else if effect == Effect::Runs && (target.member_name.is_some() || target.declaration) {
            self.add(from, Node::Dispatched(id), cause, reference.line);
        }
        // `@app.route(..)` hands the function to `app`, so whoever uses `app` may run it.
        let decorates = source.decorated && reference.line < source.line && reference.kind == ReferenceKind::Value;
        let may_keep = matches!(target.kind, SymbolKind::Variable | SymbolKind::Function);
        if decorates && may_keep && !source.described && !self.graph.file(source.file).test {
            self.add(Node::Running(id), from, Cause::Registration, 0);
        }
    }

    fn effect(&self, kind: ReferenceKind, source: &Symbol, target: &Symbol) -> Effect {
        let file = self.graph.file(source.file);
        let members = &file.traits.members;
        let runs = match kind {
            ReferenceKind::Override => target.declaration,
            ReferenceKind::Import | ReferenceKind::ReExport if !(file.test || source.test) => return Effect::Names,
            // A test file runs the tests that it imports.
            ReferenceKind::Import | ReferenceKind::ReExport => file.test && self.graph.file(target.file).test,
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
