//! Numbers the results for each file, and joins them into the graph's table of symbols.

use std::collections::BTreeSet;
use std::sync::Arc;

use depgraph_core::{
    Arguments, Confidence, Conversion, Dangling, Expected, FileId, GraphBuilder, Receiver, Reference, ReferenceKind,
    Symbol, SymbolId, Symbols, Target, UnseenCaller,
};

use super::Linker;
use super::conversions::Converted;
use super::evaluated::Evaluated;
use super::fan_out::Set;
use super::handovers::Handover;
use super::numbering::{Numbering, has_member_name};
use super::outline::Outline;
use super::references::{FileReferences, Fitting, Use, Used};
use super::symbols::Defined;
use super::value::Entity;
use crate::ecosystem::AutoImport;
use crate::facts::{DefId, Name};

/// All that linking says of one file's definitions. Nothing in it depends on how other files are numbered.
#[derive(Default)]
pub(super) struct FileSymbols {
    defined: Vec<Defined>,
    references: FileReferences,
    conversions: Vec<Converted>,
    handovers: Vec<Handover>,
}

impl Linker<'_> {
    pub(super) fn file_symbols(
        &self,
        file: FileId,
        evaluated: &[Evaluated],
        outline: &Outline,
        auto_imports: &[AutoImport],
    ) -> FileSymbols {
        FileSymbols {
            defined: self.symbols(file, evaluated, outline),
            references: self.references(file, evaluated, outline, auto_imports),
            conversions: self.conversions(file, evaluated, outline),
            handovers: self.handovers(file, evaluated, outline),
        }
    }
}

pub(super) fn assemble(
    linker: &Linker<'_>,
    numbering: &Numbering,
    files: Vec<FileSymbols>,
    builder: &mut GraphBuilder,
) {
    // More are added later, here and by frameworks. Room that is never used costs nothing, but growing copies them all.
    let room = |count: fn(&FileSymbols) -> usize| 2 * files.iter().map(count).sum::<usize>();
    let mut all = Assembly {
        linker,
        numbering,
        file: FileId::new(0),
        symbols: Vec::with_capacity(room(|file| file.defined.len())),
        references: Vec::with_capacity(room(|file| file.references.uses.len())),
        wide: Vec::new(),
        dangling: Vec::with_capacity(room(|file| file.references.dangling.len())),
        unseen: Vec::new(),
        interface_members: BTreeSet::new(),
    };
    for (index, file) in files.into_iter().enumerate() {
        all.file = FileId::new(index);
        file.defined.into_iter().for_each(|defined| all.add_symbol(defined));
        all.add_references(file.references);
        file.conversions.into_iter().for_each(|converted| all.add_conversion(converted));
        file.handovers.into_iter().for_each(|handover| all.add_handover(handover));
    }
    let mut to_expansions = linker.references_to_expansions(numbering, &all.symbols, &all.references);
    if !all.wide.is_empty() || !all.interface_members.is_empty() || !to_expansions.is_empty() {
        all.references.append(&mut to_expansions);
        all.match_interface_members_by_name();
        linker.fan_out(numbering, all.wide, &mut all.symbols, &mut all.references);
        all.references.sort_by_key(|reference| all.symbols[reference.from.index()].file);
    }
    builder.add_unseen_callers(all.unseen);
    builder.set_symbols(Symbols::new(all.symbols, all.references, all.dangling));
}

struct Assembly<'a, 'w> {
    linker: &'a Linker<'w>,
    numbering: &'a Numbering,
    /// The one whose results are being added.
    file: FileId,
    symbols: Vec<Symbol>,
    references: Vec<Reference>,
    /// Those that lead to a whole set of definitions.
    wide: Vec<(Set, Reference)>,
    dangling: Vec<Dangling>,
    unseen: Vec<UnseenCaller>,
    /// The members of structural interfaces that are used.
    interface_members: BTreeSet<SymbolId>,
}

impl Assembly<'_, '_> {
    fn id(&self, (file, id): (FileId, DefId)) -> SymbolId {
        self.numbering.ids[file.index()][id.index()]
    }

    fn member_name(&self, name: Name) -> Option<u32> {
        self.linker.member_name(self.file, self.linker.table(self.file).key(name)).map(|name| name.number)
    }

    fn add_symbol(&mut self, Defined { id, parent, mut symbol }: Defined) {
        let facts = self.linker.facts(self.file);
        symbol.parent = parent.and_then(|parent| self.numbering.id(parent));
        if has_member_name(facts, facts.definition(id)) {
            symbol.member_name = self.member_name(facts.definition(id).key);
        }
        self.symbols.push(symbol);
    }

    fn add_references(&mut self, FileReferences { uses, dangling }: FileReferences) {
        let facts = self.linker.facts(self.file);
        let public = |list: &crate::facts::ArgumentNames| {
            let names = list.keywords.iter().map(|&keyword| facts.name(keyword));
            let keywords: Box<[_]> =
                names.filter(|&name| name != crate::facts::Arguments::LAST_PARAMETER).map(Into::into).collect();
            let open = list.open || keywords.len() < list.keywords.len();
            let mut arguments = Arguments::new(list.positional, keywords, open);
            arguments.literal = list.literal;
            Arc::new(arguments)
        };
        let argument_lists: Vec<_> = facts.arguments.iter().map(public).collect();
        for used in &uses {
            self.add_reference(used, &argument_lists);
        }
        for (used, open) in dangling {
            let Used::Member(name) = used.to else { continue };
            let mut dangling = Dangling::new(self.id((self.file, used.from)), facts.name(name), used.line);
            (dangling.offset, dangling.open) = (used.offset, open);
            (dangling.receiver, dangling.receiver_type) = (used.receiver, used.receiver_type.map(|ty| self.id(ty)));
            self.dangling.push(dangling);
        }
    }

    fn add_reference(&mut self, used: &Use, argument_lists: &[Arc<Arguments>]) {
        let (to, set) = match used.to {
            Used::Definition(file, id) => {
                let first =
                    Some(Entity::Definition(file, id)).filter(|&first| self.linker.overloads.of(first).is_some());
                (Some(Target::Symbol(self.id((file, id)))), first.map(Set::Overloads))
            }
            Used::Member(name) => (self.member_name(name).map(Target::Member), None),
            Used::Exports(module) => (Some(Target::Symbol(self.id((module, DefId::FILE)))), Some(Set::Exports(module))),
        };
        let Some(to) = to else { return };
        if let Used::Definition(file, id) = used.to
            && used.receiver != Receiver::None
            && self.linker.interface_of(Entity::Definition(file, id)).is_some()
        {
            self.interface_members.insert(self.id((file, id)));
        }
        let mut reference = Reference::new(self.id((self.file, used.from)), to, used.line, used.kind, used.confidence);
        (reference.offset, reference.receiver) = (used.offset, used.receiver);
        reference.through_module = matches!(used.to, Used::Exports(_));
        reference.receiver_type = used.receiver_type.map(|ty| self.id(ty));
        reference.arguments = used.arguments.map(|position| &argument_lists[usize::from(position)]).map(|list| {
            if used.passes_receiver {
                let is_open = list.open || list.positional == 0;
                Arc::new(Arguments::new(list.positional.saturating_sub(1), list.keywords.clone(), is_open))
            } else if used.partial || used.fitting != Fitting::default() {
                let mut own = Arguments::clone(list);
                own.partial = used.partial;
                (own.mistyped, own.have_runner_up) = (used.fitting.mistyped, used.fitting.have_runner_up);
                Arc::new(own)
            } else {
                Arc::clone(list)
            }
        });
        match set {
            Some(set) => self.wide.push((set, reference)),
            None if reference.kind == ReferenceKind::Override && to == Target::Symbol(reference.from) => {}
            None => self.references.push(reference),
        }
    }

    /// A use of such a member may be one of any namesake (`conformance`).
    fn match_interface_members_by_name(&mut self) {
        for &id in &self.interface_members {
            let member = &self.symbols[id.index()];
            let Some(name) = member.member_name.map(Target::Member) else { continue };
            let mut reference = Reference::new(id, name, member.line, ReferenceKind::Value, Confidence::Name);
            reference.offset = member.span.start;
            self.references.push(reference);
        }
    }

    fn add_conversion(&mut self, Converted { from, line, value, expected, of_type_itself, partial }: Converted) {
        let expected = match expected {
            Ok(ty) => self.numbering.id(ty).map(Expected::Type),
            Err(name) => Some(Expected::Foreign(name)),
        };
        let (from, converted) = (self.id((self.file, from)), self.numbering.id(value).zip(expected));
        self.symbols[from.index()].conversions.extend(converted.map(|(value, expected)| Conversion {
            line,
            value,
            expected,
            of_type_itself,
            partial,
        }));
    }

    fn add_handover(&mut self, Handover { target, sign, giver, line, word }: Handover) {
        let Some(target) = self.numbering.id(target).map(Target::Symbol) else { return };
        let (path, giver) =
            (self.linker.workspace.path(self.file).to_owned(), giver.map(|id| self.id((self.file, id))));
        self.unseen.push(UnseenCaller { target, sign, giver, path, line, word });
    }
}
