//! Links that the configuration declares, because only the team knows them.

use std::collections::{BTreeMap, BTreeSet};

use crate::path::file_name;
use crate::{
    Confidence, EdgeKind, Evidence, File, FileId, Graph, GraphBuilder, Language, LinkRule, Reference, ReferenceKind,
    Sign, Symbol, SymbolId, SymbolKind, Symbols, Target, UnseenCaller,
};

const RULE_NAME: &str = "declared link";
const TO_HUB: LinkRule = LinkRule::runs(RULE_NAME);
const FROM_HUB: LinkRule = LinkRule::exposes(RULE_NAME);

/// Each file of `from` depends on each of `to`, and may run anything in it. A path need not be source code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DeclaredLink {
    /// The paths of the files that depend.
    pub from: Vec<String>,
    /// The paths of the files that they depend on.
    pub to: Vec<String>,
}

impl Graph {
    /// The same graph with these links, if it has symbols. Files that it lacks join it as resources.
    #[doc(hidden)]
    #[must_use]
    pub fn with_links(self, links: &[DeclaredLink]) -> Self {
        let links: Vec<_> = links.iter().filter(|link| !link.from.is_empty() && !link.to.is_empty()).collect();
        let Some(table) = self.symbols().filter(|_| !links.is_empty()) else { return self };
        let paths: BTreeSet<&str> =
            links.iter().flat_map(|link| link.from.iter().chain(&link.to)).map(String::as_str).collect();
        let end_at = |path| {
            let file = self.find(path)?;
            Some((path, End { file, symbol: table.in_file(file).next()? }))
        };
        let mut ends: BTreeMap<&str, End> = paths.iter().copied().filter_map(end_at).collect();

        let mut builder = GraphBuilder::from(self);
        let (symbols, references, dangling) = builder.take_symbols().unwrap_or_default().into_parts();
        let mut linker = Linker { builder, symbols, references };
        let led_to: BTreeSet<&str> = links.iter().flat_map(|link| &link.to).map(String::as_str).collect();
        for path in paths {
            ends.entry(path).or_insert_with(|| linker.add_resource(path, led_to.contains(path)));
        }
        for link in links {
            let ends_of = |paths: &[String]| paths.iter().map(|path| ends[path.as_str()]).collect::<Vec<_>>();
            linker.add_link(&ends_of(&link.from), &ends_of(&link.to));
        }
        let Linker { mut builder, symbols, references } = linker;
        builder.set_symbols(Symbols::new(symbols, references, dangling));
        builder.build()
    }
}

/// A file, and its own symbol.
#[derive(Clone, Copy)]
struct End {
    file: FileId,
    symbol: SymbolId,
}

struct Linker {
    builder: GraphBuilder,
    symbols: Vec<Symbol>,
    references: Vec<Reference>,
}

impl Linker {
    fn add_symbol(&mut self, symbol: Symbol) -> SymbolId {
        self.symbols.push(symbol);
        SymbolId::new(self.symbols.len() - 1)
    }

    /// Unless a link leads to it, nothing says who reads it.
    fn add_resource(&mut self, path: &str, has_known_readers: bool) -> End {
        let file = self.builder.add_file(File::new(path, Language::Resource));
        let symbol = self.add_symbol(Symbol::new("", SymbolKind::File, file, 1));
        if !has_known_readers {
            let (target, path, word) = (Target::Symbol(symbol), path.to_owned(), file_name(path).into());
            let sign = UnseenCaller { target, sign: Sign::Convention, giver: None, path, line: 1, word };
            self.builder.add_unseen_callers(vec![sign]);
        }
        End { file, symbol }
    }

    /// All references go through one hub, so that a link costs the sum of its ends and not their product. For the same
    /// reason each file gets an edge to or from only the first file of the other end.
    fn add_link(&mut self, from: &[End], to: &[End]) {
        let mut hub = Symbol::new(RULE_NAME, SymbolKind::Variable, from[0].file, 0);
        hub.parent = Some(from[0].symbol);
        let hub = self.add_symbol(hub);
        let evidence = || Evidence::new(0, RULE_NAME, EdgeKind::Framework);
        for user in from {
            self.add_reference(user.symbol, hub, &TO_HUB);
            if let Some(used) = to.iter().find(|used| used.file != user.file) {
                self.builder.add_dependency(user.file, used.file, evidence());
            }
        }
        for used in to {
            self.add_reference(hub, used.symbol, &FROM_HUB);
            self.builder.file_mut(used.file).has_declared_users = true;
            if let Some(user) = from.iter().find(|user| user.file != used.file) {
                self.builder.add_dependency(user.file, used.file, evidence());
            }
        }
    }

    fn add_reference(&mut self, from: SymbolId, to: SymbolId, rule: &'static LinkRule) {
        let mut reference = Reference::new(from, Target::Symbol(to), 0, ReferenceKind::Framework, Confidence::Exact);
        reference.rule = Some(rule);
        self.references.push(reference);
    }
}
