//! The symbol graph, indexed in both directions.

use super::grouped::Grouped;
use crate::{Dangling, FileId, Reference, Symbol, SymbolId, SymbolKind, Target};

/// Every definition of a [`Graph`](crate::Graph), and the references between them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbols {
    all: Vec<Symbol>,
    references: Vec<Reference>,
    /// The open ones come last.
    dangling: Vec<Dangling>,
    by_file: Grouped,
    by_parent: Grouped,
    by_member_name: Grouped,
    outgoing: Grouped,
    /// Keyed by symbol, and after those by member name.
    incoming: Grouped,
}

impl Symbols {
    /// Indexes the parts, whose ids are positions in `symbols`. The first symbol of each file is the file itself.
    #[doc(hidden)]
    pub fn new(symbols: Vec<Symbol>, references: Vec<Reference>, mut dangling: Vec<Dangling>) -> Self {
        dangling.sort_by_key(|name| name.open);
        let count = symbols.len();
        let files = symbols.iter().map(|symbol| symbol.file.index() + 1).max().unwrap_or(0);
        let member_names = symbols.iter().map(|symbol| symbol.member_name.map(|name| name as usize));
        let names = member_names.clone().flatten().max().map_or(0, |last| last + 1);
        let targets = references.iter().map(|reference| match reference.to {
            Target::Symbol(symbol) => Some(symbol.index()),
            Target::Member(name) => ((name as usize) < names).then_some(count + name as usize),
        });
        Self {
            by_file: Grouped::new(
                files,
                &symbols.iter().map(|symbol| (!symbol.is_stand_in()).then_some(symbol.file.index())),
            ),
            by_parent: Grouped::new(
                count,
                &symbols.iter().map(|symbol| symbol.parent.filter(|_| !symbol.is_stand_in()).map(SymbolId::index)),
            ),
            by_member_name: Grouped::new(names, &member_names),
            outgoing: Grouped::new(count, &references.iter().map(|reference| Some(reference.from.index()))),
            incoming: Grouped::new(count + names, &targets),
            all: symbols,
            references,
            dangling,
        }
    }

    /// Takes the table apart, to add to it.
    #[doc(hidden)]
    pub fn into_parts(self) -> (Vec<Symbol>, Vec<Reference>, Vec<Dangling>) {
        (self.all, self.references, self.dangling)
    }

    /// Every symbol.
    pub fn all(&self) -> &[Symbol] {
        &self.all
    }

    /// The symbol with this id, which must come from this table.
    pub fn get(&self, id: SymbolId) -> &Symbol {
        &self.all[id.index()]
    }

    /// The symbols of a file, starting with the file itself. No [stand-in](Symbol::is_stand_in) is among them.
    pub fn in_file(&self, file: FileId) -> impl ExactSizeIterator<Item = SymbolId> + Clone {
        self.by_file.get(file.index()).map(SymbolId::new)
    }

    /// The innermost symbol whose lines include `line`, which is the file itself for top-level code.
    pub fn at(&self, file: FileId, line: u32) -> Option<SymbolId> {
        let around = self.in_file(file).skip(1).filter(|&id| {
            let symbol = self.get(id);
            let has_no_text = symbol.span.start > 0 && symbol.span.is_empty();
            !has_no_text && (symbol.first_line..=symbol.last_line).contains(&line)
        });
        // On a line that several share, the outermost is the one that the line introduces.
        let extent = |&id: &SymbolId| (self.get(id).last_line - self.get(id).first_line, self.get(id).span.start);
        around.min_by_key(extent).or_else(|| self.in_file(file).next())
    }

    /// The members of a type, or the symbols directly inside any other.
    pub fn children(&self, parent: SymbolId) -> impl ExactSizeIterator<Item = SymbolId> + Clone {
        self.by_parent.get(parent.index()).map(SymbolId::new)
    }

    /// The name with those of its parents, as in `Order.total`.
    pub fn qualified_name(&self, id: SymbolId) -> String {
        let chain = std::iter::successors(Some(self.get(id)), |symbol| symbol.parent.map(|parent| self.get(parent)));
        let named = chain.take(self.all.len()).take_while(|symbol| symbol.kind != SymbolKind::File);
        let mut names: Vec<&str> = named.map(|symbol| &*symbol.name).collect();
        names.reverse();
        names.join(".")
    }

    /// Every reference, file by file.
    pub fn references(&self) -> &[Reference] {
        &self.references
    }

    /// The references in a symbol's own text, not those of symbols inside it.
    pub fn references_from(&self, id: SymbolId) -> impl ExactSizeIterator<Item = &Reference> + Clone {
        self.outgoing.get(id.index()).map(|position| &self.references[position])
    }

    /// The references that lead to `target`.
    pub fn references_to(&self, target: Target) -> impl ExactSizeIterator<Item = &Reference> + Clone {
        let key = match target {
            Target::Symbol(symbol) => symbol.index(),
            Target::Member(name) => self.all.len() + name as usize,
        };
        self.incoming.get(key).map(|position| &self.references[position])
    }

    /// The members that a [`Target::Member`] may mean.
    pub fn members_named(&self, member_name: u32) -> impl ExactSizeIterator<Item = SymbolId> + Clone {
        self.by_member_name.get(member_name as usize).map(SymbolId::new)
    }

    /// Names that lead nowhere. Some are built in or generated, so one is a fault only if it used to resolve.
    #[doc(hidden)]
    pub fn dangling(&self) -> &[Dangling] {
        &self.dangling[..self.dangling.partition_point(|name| !name.open)]
    }

    /// Members that a type of the tree lacks, and that only a supertype from outside it can supply.
    #[doc(hidden)]
    pub fn dangling_or_inherited(&self) -> &[Dangling] {
        &self.dangling[self.dangling().len()..]
    }
}
