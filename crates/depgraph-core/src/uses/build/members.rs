//! The arrows between a definition and what is around it, and those of dispatch.

use super::Builder;
use super::callbacks::Caller;
use crate::uses::{Cause, Node, is_namespace, is_type};
use crate::{Symbol, SymbolId, SymbolKind};

impl Builder<'_> {
    pub(super) fn add_members(&mut self) {
        for (id, symbol) in self.definitions() {
            if let Some(name) = symbol.member_name {
                self.add(Node::MemberName(name), Node::Dispatched(id), Cause::Namesake, 0);
            }
            match symbol.parent.filter(|&parent| !is_namespace(self.symbols.get(parent).kind)) {
                Some(parent) => self.add_member(id, symbol, parent),
                None => self.add_outermost(id, symbol),
            }
        }
    }

    fn add_outermost(&mut self, id: SymbolId, symbol: &Symbol) {
        // A member of an object or a type with no name has only its file to guard it.
        let module = Some(symbol.file).filter(|_| symbol.kind == SymbolKind::Field);
        self.add_once_loaded(module, Node::Dispatched(id), Node::Running(id), Cause::Dispatch);
        if self.callbacks.runs_with_file(id) {
            self.add(Node::Loaded(symbol.file), Node::Running(id), Cause::Callback, symbol.line);
        }
    }

    fn add_member(&mut self, id: SymbolId, symbol: &Symbol, parent: SymbolId) {
        let (running, dispatched, owner) = (Node::Running(id), Node::Dispatched(id), Node::Running(parent));
        let owner_kind = self.symbols.get(parent).kind;
        let is_method = is_type(owner_kind) && symbol.kind == SymbolKind::Method;
        let has_blocks = self.graph.file(symbol.file).traits.members.has_implementation_blocks;
        if is_method && owner_kind == SymbolKind::Interface && has_blocks {
            // Only the header of an `impl` says that a type has a trait's provided methods.
            self.add(dispatched, running, Cause::Dispatch, 0);
            return self.add(running, owner, Cause::Owner, 0);
        }
        self.add_guarded(owner, dispatched, running, Cause::Dispatch);
        if is_type(symbol.kind) && self.graph.file(symbol.file).test {
            self.add(owner, dispatched, Cause::Enclosing, 0);
        }
        if is_type(owner_kind) && self.callbacks.stands_alone(id) {
            return self.add_guarded(owner, Node::Reflection, running, Cause::Reflection);
        }
        match if is_method { self.callbacks.caller_of_method(id) } else { Caller::Library } {
            Caller::References => {}
            Caller::Reflection => self.add_guarded(owner, Node::Reflection, running, Cause::Reflection),
            Caller::Runner => self.add(Node::Dispatched(parent), running, Cause::Runner, 0),
            Caller::Library => self.add(owner, running, Cause::Enclosing, 0),
        }
        self.add(running, owner, Cause::Owner, 0);
    }
}
