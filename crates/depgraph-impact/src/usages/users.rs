//! The lines that use a target: one step back through the graph of uses.

use depgraph_core::uses::{Arrow, Cause, Node, UnseenSource, symbols_of};
use depgraph_core::{Confidence, EdgeKind, FileId, Reference, ReferenceKind, SymbolId};
use rustc_hash::FxHashSet;

use super::{Onward, Search};
use crate::hierarchy::{ancestors, enclosing, enclosing_type, overridden};
use crate::seeds::Item;
use crate::selection::cause_of_sign;
use crate::{Seeds, UseKind};

impl<'a> Search<'a> {
    pub(super) fn add_users(&mut self, targets: &[Item], seeds: &Seeds) {
        let symbols = symbols_of(self.graph);
        let mut whole_files = FxHashSet::default();
        for &target in targets {
            match target {
                Item::Symbol(id) => {
                    self.add_users_of(id);
                    self.add_callers_through_bases(id);
                    self.add_matches_by_name(id);
                }
                Item::File(file) => {
                    self.add_importers(file);
                    symbols.in_file(file).for_each(|id| self.add_users_of(id));
                    whole_files.insert(self.graph.file(file).path.as_str());
                }
            }
        }
        // What whole files do among themselves is not a use of them.
        self.found.retain(|usage| !whole_files.contains(usage.file.as_str()));
        for loose in &seeds.loose_uses {
            let kind =
                if loose.confidence == Confidence::Name { UseKind::String } else { UseKind::of(loose.kind, false) };
            self.add_named(loose.from, loose.line, kind, loose.path.clone()).confidence = loose.confidence;
        }
        self.unknown.sort();
        self.unknown.dedup();
    }

    fn arrows_to(&self, node: Node) -> impl Iterator<Item = &'a Arrow> + use<'a> {
        self.uses.arrows_to(self.uses.id(node))
    }

    fn references_to(&self, node: Node) -> impl Iterator<Item = &'a Reference> + use<'a> {
        let symbols = symbols_of(self.graph);
        self.arrows_to(node).filter_map(move |arrow| arrow.reference(symbols))
    }

    fn add_users_of(&mut self, id: SymbolId) {
        let symbols = symbols_of(self.graph);
        let target = Item::of(symbols, id);
        self.add_references(self.references_to(target.node()).collect(), target, Onward::DIRECT);
        for arrow in self.arrows_to(target.node()).filter(|arrow| arrow.cause == Cause::Fixture) {
            if let Some(asker) = Item::at(self.uses.node(arrow.from)) {
                self.add(asker, arrow.line, UseKind::Call, target).confidence = Confidence::Inferred;
            }
        }
        self.add_mentions(Node::Exposed(id), target);
        // Whoever is handed a type or a file may use all that is in it.
        for around in enclosing(symbols, id).map(Node::Exposed) {
            self.add_references(self.references_to(around).collect(), target, Onward::DIRECT);
            self.add_signs(around);
        }
    }

    /// A stand-in has no lines, so those that lead to it take its place.
    fn add_references(&mut self, references: Vec<&'a Reference>, target: Item, onward: Onward) {
        let mut pending: Vec<_> = references.into_iter().map(|reference| (reference, onward)).collect();
        let mut seen = FxHashSet::default();
        while let Some((reference, onward)) = pending.pop() {
            if !self.is_stand_in(reference.from) {
                self.add_reference(reference, target, onward);
            } else if seen.insert(reference.from) {
                let earlier = self.references_to(Node::Running(reference.from));
                pending.extend(earlier.map(|earlier| (earlier, onward.through(reference))));
            }
        }
    }

    /// A call of what `id` overrides may run `id`, unless it is another subclass's call on itself.
    fn add_callers_through_bases(&mut self, id: SymbolId) {
        let symbols = symbols_of(self.graph);
        let owner = enclosing_type(symbols, id);
        let lineage = owner.map(|owner| ancestors(symbols, owner)).unwrap_or_default();
        let (mut pending, mut seen) = (vec![id], FxHashSet::from_iter([id]));
        while let Some(member) = pending.pop() {
            for base in overridden(self.uses, member).filter(|&base| seen.insert(base)) {
                let is_on_a_sibling = |reference: &Reference| {
                    let around =
                        enclosing_type(symbols, reference.from).filter(|around| !lineage[1..].contains(around));
                    let inherits_base =
                        |around| ancestors(symbols, around).iter().any(|&one| Some(one) == symbols.get(base).parent);
                    reference.confidence == Confidence::Exact && around.is_some_and(inherits_base)
                };
                let may_mean_it = |reference: &&Reference| {
                    reference.kind != ReferenceKind::Override && !(owner.is_some() && is_on_a_sibling(reference))
                };
                // A prototype is the same function, so its callers are sure.
                let is_same = symbols.qualified_name(base) == symbols.qualified_name(id);
                let calls = self.references_to(Node::Running(base)).filter(may_mean_it).collect();
                self.add_references(calls, Item::Symbol(base), if is_same { Onward::DIRECT } else { Onward::DISPATCH });
                pending.push(base);
            }
        }
    }

    fn add_matches_by_name(&mut self, id: SymbolId) {
        if let Some(name) = symbols_of(self.graph).get(id).member_name.map(Node::MemberName) {
            self.add_references(self.references_to(name).collect(), Item::Symbol(id), Onward::DIRECT);
            self.add_signs(name);
        }
    }

    fn add_importers(&mut self, file: FileId) {
        let symbols = symbols_of(self.graph);
        // Where an edge comes from the use of a name, that use is listed instead.
        let references = symbols.in_file(file).flat_map(|id| self.references_to(Node::running(symbols, id)));
        let named: FxHashSet<(FileId, u32)> = references.map(|one| (symbols.get(one.from).file, one.line)).collect();
        for arrow in self.arrows_to(Node::Loaded(file)) {
            let Cause::Import { kind: EdgeKind::Load | EdgeKind::Lazy | EdgeKind::Type, inferred } = arrow.cause else {
                continue;
            };
            let importer = Item::at(self.uses.node(arrow.from));
            if let Some(importer) = importer.filter(|one| !named.contains(&(one.file(symbols), arrow.line))) {
                let usage = self.add(importer, arrow.line, UseKind::Import, Item::File(file));
                usage.confidence = if inferred { Confidence::Inferred } else { Confidence::Exact };
            }
        }
        self.add_mentions(Node::Loaded(file), Item::File(file));
    }

    /// The strings that may name what `node` stands for.
    fn add_mentions(&mut self, node: Node, target: Item) {
        let uses = self.uses;
        let words = self.arrows_to(node).filter(|arrow| arrow.cause == Cause::Meaning);
        for mention in words.flat_map(|word| uses.arrows_to(word.from)) {
            if let Some(user) = Item::at(uses.node(mention.from)) {
                self.add(user, mention.line, UseKind::String, target).confidence = Confidence::Name;
            }
        }
    }

    /// The signs that hand `node` to something that is not followed.
    fn add_signs(&mut self, node: Node) {
        for arrow in self.arrows_to(node) {
            if let Node::Unseen(number) = self.uses.node(arrow.from)
                && let UnseenSource::Sign(position) = self.uses.unseen()[number as usize]
            {
                self.unknown.push(cause_of_sign(self.graph, &self.graph.unseen().callers[position as usize]));
            }
        }
    }
}
