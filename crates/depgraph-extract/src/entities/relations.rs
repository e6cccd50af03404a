//! The relations that an entity declares, and the entity that each leads to.

use std::collections::BTreeSet;

use depgraph_core::{Entity, Relation, SymbolId, SymbolKind, Target};
use rustc_hash::FxHashMap;

use super::orms::{NOT_OWNED, Orm, PAIRED_IF, TABLE_SETTING, TARGETS};
use crate::facts::sketch::Form;
use crate::frameworks::program::{Argument, Call, Program, Site, Strings};

/// Every entity, by its class and by its names.
pub(super) struct Catalogue<'a, 'p> {
    program: &'a Program<'p>,
    /// Sorted.
    classes: Vec<SymbolId>,
    by_name: FxHashMap<String, Vec<usize>>,
}

/// The same for `OrderItem` and `order_item`.
fn plain(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

/// `name` as it is, and each singular that it may be the plural of.
fn singulars(name: &str) -> impl Iterator<Item = String> {
    let endings = [("", ""), ("s", ""), ("es", ""), ("ies", "y")];
    endings.into_iter().filter_map(|(plural, singular)| Some(format!("{}{singular}", name.strip_suffix(plural)?)))
}

impl<'a, 'p> Catalogue<'a, 'p> {
    pub(super) fn new(program: &'a Program<'p>, classes: Vec<SymbolId>) -> Self {
        let mut by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (position, &class) in classes.iter().enumerate() {
            let tables = program.child(class, TABLE_SETTING).into_iter().flat_map(|setting| program.values(setting));
            let names = tables.filter_map(|table| program.word(table)).chain([&*program.symbols.get(class).name]);
            for name in names.map(plain).collect::<BTreeSet<_>>() {
                by_name.entry(name).or_default().push(position);
            }
        }
        Self { program, classes, by_name }
    }

    pub(super) fn entity(&self, class: SymbolId, orm: &Orm) -> Entity {
        let (program, symbols) = (self.program, self.program.symbols);
        let (mut columns, mut relations) = (Vec::new(), BTreeSet::new());
        for part in self.parts_of(class) {
            let fields = symbols.children(part).filter(|&id| symbols.get(id).kind == SymbolKind::Field);
            columns.extend(fields.clone().map(|field| symbols.get(field).name.to_string()));
            let by_name = fields.filter(|_| orm.has_keys_by_name).filter_map(|field| self.keyed_by(part, field));
            relations.extend(by_name.map(|to| Relation { to, is_many_to_many: false }));

            let declares = |call: &Call| orm.keys.contains(&call.name) || orm.joins.contains(&call.name);
            let calls = program.calls(symbols.get(part).file).filter(declares);
            for call in calls.filter(|call| symbols.get(part).span.contains(&program.span(call.site).start)) {
                let is_many_to_many = orm.joins.contains(&call.name);
                let Some(to) = self.target(class, call) else { continue };
                relations.insert(Relation { to, is_many_to_many });
                columns.extend(self.name_of(call).filter(|_| !is_many_to_many).map(|name| format!("{name}_id")));
            }
        }
        Entity { class, columns, relations: relations.into_iter().collect() }
    }

    /// The class, and those of its bases and mixins that no other entity stands for.
    fn parts_of(&self, class: SymbolId) -> Vec<SymbolId> {
        let mut parts = self.program.lineage(class).classes.clone();
        let stored: Vec<_> = parts.iter().skip(1).filter(|&&base| self.position(base).is_some()).copied().collect();
        for base in stored {
            let theirs = self.program.lineage(base);
            parts.retain(|part| *part == class || !theirs.classes.contains(part));
        }
        parts
    }

    fn position(&self, class: SymbolId) -> Option<usize> {
        self.classes.binary_search(&class).ok()
    }

    /// The field or method that a declaration belongs to, or else the name that it is given.
    fn name_of(&self, call: Call<'_>) -> Option<String> {
        let owner = self.program.symbols.get(self.program.owner(call.site));
        match owner.kind {
            SymbolKind::Field | SymbolKind::Method => Some(owner.name.to_string()),
            _ => self.program.word(self.program.argument(call, Argument::At(0))?).map(str::to_owned),
        }
    }

    fn target(&self, class: SymbolId, call: Call<'_>) -> Option<usize> {
        let program = self.program;
        let named = |key| program.argument(call, Argument::Named(key));
        let is_unpaired = call.name == PAIRED_IF.0 && named(PAIRED_IF.1).is_none();
        if is_unpaired || NOT_OWNED.into_iter().any(|key| named(key).is_some()) {
            return None;
        }
        // In Rails, a `foreign_key` is the column at this end.
        let is_plain_field = call.name == "Field";
        let mut keys = TARGETS.into_iter().filter(|&key| is_plain_field == (key == "foreign_key"));
        let given =
            keys.find_map(named).or_else(|| program.argument(call, Argument::At(0)).filter(|_| !is_plain_field));
        let is_annotation = program.sketch(call.site.file).decorations.contains(&call.site.id);
        let is_typed = is_annotation || (call.name == PAIRED_IF.0 && given.is_none());
        given
            .and_then(|site| self.meant_by(class, site))
            .or_else(|| if is_typed { self.type_of(program.owner(call.site)) } else { None })
    }

    /// The entity that an argument stands for: a class, one of its columns, a function that gives it, or its name.
    fn meant_by(&self, class: SymbolId, site: Site) -> Option<usize> {
        let program = self.program;
        let direct = |site: Site| program.symbol(site).and_then(|id| self.position(id));
        match program.form(site) {
            Form::Text(name) => self.named(class, name),
            Form::Function(_) => program.results(site).find_map(direct),
            Form::Name(_) | Form::Member(..) => direct(site)
                .or_else(|| direct(program.qualifier(site)?))
                .or_else(|| self.named(class, &Strings::exact(program).known(site).or_else(|| self.setting(site))?))
                .or_else(|| {
                    self.named(
                        class,
                        program
                            .word(site)
                            .filter(|_| program.qualifier(site).and_then(|of| program.word(of)) == Some("models"))?,
                    )
                }),
            _ => None,
        }
    }

    /// The value of `settings.NAME`, if the product assigns it one.
    fn setting(&self, site: Site) -> Option<String> {
        let program = self.program;
        let name = program
            .word(site)
            .filter(|_| program.qualifier(site).and_then(|of| program.word(of)) == Some("settings"))?;
        let files = program.files(program.ecosystem(site.file)).filter(|&file| super::is_current(program, file));
        let files = files.filter(|&file| program.mentions(file, |word| word == name));
        let variables = files.filter_map(|file| program.child(program.file_symbol(file), name));
        variables.flat_map(|variable| program.values(variable)).find_map(|value| Strings::exact(program).known(value))
    }

    /// The entity for `Item`, `items`, `stock.Item`, `Stock::Item` or `items.id`, as `class` writes it.
    fn named(&self, class: SymbolId, text: &str) -> Option<usize> {
        let symbols = self.program.symbols;
        let mut words: Vec<_> = text.split(['.', ':', '\\']).filter(|word| !word.is_empty()).collect();
        // A name in lower case after a dot is a column.
        if words.len() > 1
            && words[words.len() - 1].starts_with(char::is_lowercase)
            && self.by_name.contains_key(&plain(words[words.len() - 2]))
        {
            words.pop();
        }
        let name = plain(words.pop()?);
        let mut found = singulars(&name).find_map(|name| self.by_name.get(&name))?.clone();
        let file_of = |position: usize| symbols.get(self.classes[position]).file;
        let module_of = |position: usize| self.program.graph.file(file_of(position)).module();
        let own = self.position(class)?;
        // An application's label or a namespace decides, and without one the nearest.
        if let Some(label) = words.pop().map(plain) {
            let is_labelled = |position: &usize| {
                let name = symbols.qualified_name(self.classes[*position]);
                let mut words = self.program.path(file_of(*position)).split(['/', '.']).chain(name.split(['.', ':']));
                words.any(|word| plain(word) == label)
            };
            found.retain(is_labelled);
        } else if found.iter().any(|&other| module_of(other) == module_of(own)) {
            found.retain(|&other| module_of(other) == module_of(own));
        }
        if let [only] = found[..] { Some(only) } else { None }
    }

    /// The entity that a field's type or decorators name.
    fn type_of(&self, field: SymbolId) -> Option<usize> {
        let mut references = self.program.symbols.references_from(field);
        references.find_map(|one| if let Target::Symbol(id) = one.to { self.position(id) } else { None })
    }

    /// The entity that a field such as `CustomerId` is a key of: the type of `Customer` beside it, or one so named.
    fn keyed_by(&self, class: SymbolId, field: SymbolId) -> Option<usize> {
        let name = &*self.program.symbols.get(field).name;
        let stem = ["Id", "ID", "_id"]
            .into_iter()
            .find_map(|ending| name.strip_suffix(ending))
            .filter(|stem| !stem.is_empty())?;
        let beside = self.program.child(class, stem).and_then(|sibling| self.type_of(sibling));
        // `OrderId` in `Order` is its own key.
        beside.or_else(|| self.named(class, stem).filter(|&found| self.classes[found] != class))
    }
}
