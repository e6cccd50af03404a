//! The strings that name a definition or a file, as uses of it.

use depgraph_core::{Confidence, Graph, Meaning, Mention, ReferenceKind, SymbolKind, Target};
use rustc_hash::FxHashMap;

use super::reach::{Hit, Used};
use crate::seeds::{Item, symbols_of};

pub(super) struct Mentions<'a> {
    graph: &'a Graph,
    meanings_of: FxHashMap<Item, Vec<usize>>,
    by_meaning: Vec<Vec<&'a Mention>>,
}

impl<'a> Mentions<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        let unseen = graph.unseen();
        let mut meanings_of: FxHashMap<Item, Vec<usize>> = FxHashMap::default();
        for (meaning, Meaning { targets, .. }) in unseen.meanings.iter().enumerate() {
            for target in targets {
                if let Target::Symbol(id) = *target {
                    meanings_of.entry(Item::of(symbols_of(graph), id)).or_default().push(meaning);
                }
            }
        }
        let mut by_meaning = vec![Vec::new(); unseen.meanings.len()];
        for mention in &unseen.mentions {
            by_meaning[mention.meaning as usize].push(mention);
        }
        Self { graph, meanings_of, by_meaning }
    }

    /// The strings in other files that name `item`. Those that name its file count if nothing else uses it.
    pub(super) fn of(&self, item: Item) -> Vec<Hit> {
        let symbols = symbols_of(self.graph);
        let file = item.file(symbols);
        let is_only_reason = |id| {
            let is_outermost =
                symbols.get(id).parent.is_some_and(|parent| symbols.get(parent).kind == SymbolKind::File);
            is_outermost
                && self.graph.file(file).traits.loading.by_name
                && symbols.references_to(Target::Symbol(id)).len() == 0
        };
        let whole = matches!(item, Item::Symbol(id) if is_only_reason(id)).then_some(Item::File(file));
        let named = [Some(item), whole];
        let meanings = named.iter().flatten().filter_map(|item| self.meanings_of.get(item)).flatten();
        let mentions = meanings.flat_map(|&meaning| &self.by_meaning[meaning]);
        let hit = |mention: &&Mention| Hit {
            from: Item::of(symbols, mention.from),
            to: Used::Item(item),
            line: mention.line,
            kind: ReferenceKind::String,
            confidence: Confidence::Name,
        };
        mentions.filter(|mention| symbols.get(mention.from).file != file).map(hit).collect()
    }
}
