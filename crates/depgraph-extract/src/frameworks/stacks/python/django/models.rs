//! The models that strings name, and the receivers of signals.

use depgraph_core::{LinkRule, SymbolId, SymbolKind};
use rustc_hash::FxHashMap;

use crate::frameworks::links::{Links, Origin};
use crate::frameworks::program::{Argument, Call, Site, Strings, is_type};

const RELATION: LinkRule = LinkRule::runs("django relation");
const NAMED_MODEL: LinkRule = LinkRule::registers("django relation");
const SIGNAL: LinkRule = LinkRule::runs("django signal");
const RECEIVER: LinkRule = LinkRule::registers("django signal");

const RELATIONS: &[&str] = &["ForeignKey", "OneToOneField", "ManyToManyField", "GenericRelation"];

/// The models by their names in lower case, which is how Django finds them.
struct Models(FxHashMap<String, Vec<SymbolId>>);

impl Models {
    fn new(links: &Links<'_>) -> Self {
        let (program, mut by_name) = (links.program, FxHashMap::<String, Vec<SymbolId>>::default());
        for (class, symbol) in links.files().flat_map(|file| program.definitions(file)) {
            if is_type(symbol) && program.lineage(class).foreign.iter().any(|base| base.contains(".models.")) {
                by_name.entry(symbol.name.to_lowercase()).or_default().push(class);
            }
        }
        Self(by_name)
    }

    /// Those that a term is, or names as `Pot` or `kiln.Pot`.
    fn meant(&self, links: &Links<'_>, site: Site) -> Vec<SymbolId> {
        let program = links.program;
        if let Some(class) = program.symbol(site).filter(|&id| is_type(program.symbols.get(id))) {
            return vec![class];
        }
        let label = Strings::exact(program).text(site).to_lowercase();
        let (app, name) = label.rsplit_once('.').unwrap_or(("", &label));
        let namesakes = self.0.get(name).cloned().unwrap_or_default();
        let is_in_app = |&id: &SymbolId| match program.symbols.get(id).file {
            file if app.is_empty() => file == site.file,
            file => program.path(file).split('/').any(|folder| folder == app),
        };
        let in_app: Vec<SymbolId> = namesakes.iter().copied().filter(is_in_app).collect();
        if in_app.is_empty() { namesakes } else { in_app }
    }
}

pub(super) fn link(links: &mut Links<'_>) {
    let (program, models) = (links.program, Models::new(links));
    let is_telling = |name: &str| RELATIONS.contains(&name) || matches!(name, "receiver" | "connect" | "get_model");
    for file in links.files().filter(|&file| program.mentions(file, is_telling)) {
        for call in program.calls(file).filter(|call| is_telling(call.name)) {
            match call.name {
                "receiver" | "connect" if program.is(call.callee, &["django.*"]) => receive(links, &models, call),
                "get_model" => {
                    let name = program.argument(call, Argument::Last);
                    for model in name.map(|name| models.meant(links, name)).unwrap_or_default() {
                        links.link(links.at(call.site), model, &RELATION);
                    }
                }
                name if RELATIONS.contains(&name) => relate(links, &models, call),
                _ => {}
            }
        }
    }
}

/// Each side of a relation gives instances of the other.
fn relate(links: &mut Links<'_>, models: &Models, field: Call<'_>) {
    let program = links.program;
    let arguments = [Argument::NamedOrAt("to", 0), Argument::Named("through")];
    for target in arguments.into_iter().filter_map(|which| program.argument(field, which)) {
        let is_migration = program.path(target.file).contains("migrations/");
        for model in models.meant(links, target).into_iter().filter(|_| !is_migration) {
            links.link(links.at(target), model, &RELATION);
            if let Some(holder) = program.class_around(field.site) {
                links.link(links.origin(model), holder, &RELATION);
            }
        }
        if program.word(target).is_some() && program.symbol(target).is_none() {
            links.registers(target, &NAMED_MODEL);
        }
    }
}

/// A receiver runs for whoever uses the project's own signal, or the model that sends one of Django's.
fn receive(links: &mut Links<'_>, models: &Models, call: Call<'_>) {
    let program = links.program;
    let first = program.argument(call, Argument::At(0));
    let is_decorator = program.decorations(call.site.file).any(|decorator| decorator.site == call.site);
    let (signals, given) = match call.name {
        "connect" if is_decorator => (call.receiver, None),
        "connect" => (call.receiver, program.argument(call, Argument::NamedOrAt("receiver", 0))),
        _ => (first, None),
    };
    let receiver = if is_decorator { Some(program.owner(call.site)) } else { given.and_then(|it| program.symbol(it)) };
    // What a test connects is for that test.
    let Some((signals, receiver)) = signals.zip(receiver).filter(|_| !program.is_test(call.site)) else { return };
    let sender = program.argument(call, Argument::Named("sender"));
    let senders = sender.map(|sender| models.meant(links, sender)).unwrap_or_default();
    for signal in program.each(signals) {
        let own = program.symbol(signal).filter(|&id| program.symbols.get(id).kind == SymbolKind::Variable);
        let is_of_models = program.is(signal, &["django.db.models.signals.*"]) && !senders.is_empty();
        let sources: Vec<Origin> = match own {
            Some(own) => vec![links.origin(own)],
            None if is_of_models => senders.iter().map(|&model| links.origin(model)).collect(),
            None => vec![links.boot(call.site.file)],
        };
        for source in sources {
            links.link(source, receiver, &SIGNAL);
        }
    }
    for site in given.into_iter().chain(sender) {
        links.registers(site, &RECEIVER);
    }
    links.explain_call(call);
}
