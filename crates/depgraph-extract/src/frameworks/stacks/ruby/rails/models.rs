//! Active Record's models, and the classes that Rails and its usual companions find by a model's name.

use std::collections::BTreeSet;

use depgraph_core::{LinkRule, SymbolId, SymbolKind};

use super::classes_in;
use crate::frameworks::keys::{is_any_name, is_any_path};
use crate::frameworks::links::Links;
use crate::frameworks::program::{Argument, Call, HOLE, Program, Strings, is_callable};
use crate::frameworks::stacks::autoloaded::{Names, singulars};

const ASSOCIATED: LinkRule = LinkRule::runs("association");
const SUBCLASS: LinkRule = LinkRule::runs("subclass in the same table");
const BY_CONVENTION: LinkRule = LinkRule::exposes("rails naming convention");
const CALLBACK: LinkRule = LinkRule::runs("rails callback");

/// What Active Record and Active Model call on a record, apart from its columns and what a macro names.
const MEMBERS: &str = "*= *_attributes *_changed? *_before_type_cast *_will_change! _* after_* before_* around_* \
    validate* valid? invalid? save save! update update! update_* create create! create_or_update destroy destroy! \
    delete touch reload readonly? persisted? new_record? destroyed? marked_for_destruction? changed_for_autosave? \
    to_* as_json serializable_hash attributes attribute_* read_attribute* write_attribute human_attribute_name \
    model_name table_name* primary_key inheritance_column sti_name sti_class_for polymorphic_* find_sti_class \
    discriminate_class_for_record default_scope cache_key* cache_version id errors dup clone initialize* inherited \
    new instantiate connection* inspect hash eql? == <=> respond_to_missing? method_missing";
/// Pundit's, Active Model Serializers' and Draper's classes for a model.
const COMPANIONS: [&str; 3] = ["Policy", "Serializer", "Decorator"];

pub(super) fn link(links: &mut Links<'_>, names: &Names<'_>) {
    let program = links.program;
    let mut models = classes_in(links, &["*.rb"]);
    models.retain(|&class| {
        super::descends_from(program, class, &["ActiveRecord.Base"])
            && !program.path(program.symbols.get(class).file).contains("migrate/")
    });
    let columns = words_of_schema(links);
    for &model in &models {
        super::call_back(links, model, MEMBERS);
        link_columns(links, model, columns.as_ref());
        link_relatives(links, names, model);
    }
    for file in links.files().filter(|&file| !program.graph.file(file).test) {
        for call in program.calls(file) {
            match call.name {
                "belongs_to"
                | "has_one"
                | "has_many"
                | "has_and_belongs_to_many"
                | "delegated_type"
                | "composed_of" => {
                    link_association(links, names, &models, call);
                }
                "validates" | "validates!" => link_validators(links, names, call),
                _ => {}
            }
        }
    }
    // A client names a channel, and routing rules name a mailbox.
    for class in classes_in(links, &["app/channels/*.rb", "app/mailboxes/*.rb"]) {
        links.found(program.symbols.get(class).file);
    }
}

/// Every word in the strings and symbols of the schema and the migrations, of which some are columns.
fn words_of_schema<'p>(links: &Links<'p>) -> Option<BTreeSet<&'p str>> {
    let program = links.program;
    let files = links.files().filter(|&file| is_any_path(program.path(file), &["db/*.rb"]));
    let words: BTreeSet<_> = files.flat_map(|file| program.facts(file).names.iter()).collect();
    (!words.is_empty()).then_some(words)
}

/// Forms, serializers and validations read a column by its name. With no schema, any method may be one.
fn link_columns(links: &mut Links<'_>, model: SymbolId, columns: Option<&BTreeSet<&str>>) {
    let (program, from) = (links.program, links.origin(model));
    let lineage = program.lineage(model);
    for member in lineage.classes.iter().flat_map(|&ancestor| program.symbols.children(ancestor)) {
        let symbol = program.symbols.get(member);
        let name = symbol.name.trim_end_matches('?');
        let is_column =
            |columns: &BTreeSet<&str>| columns.contains(name) || columns.contains(name.trim_end_matches("_id"));
        if is_callable(symbol) && columns.is_none_or(is_column) {
            links.link(from, member, &CALLBACK);
        }
    }
}

fn link_relatives(links: &mut Links<'_>, names: &Names<'_>, model: SymbolId) {
    let (program, symbol) = (links.program, links.program.symbols.get(model));
    let lineage = program.lineage(model);
    for &base in lineage.classes.iter().skip(1).filter(|&&base| has_table(program, base)) {
        links.link(links.origin(base), model, &SUBCLASS);
        links.found(symbol.file);
    }
    for &companion in COMPANIONS.iter().flat_map(|ending| names.types(&format!("{}{ending}", symbol.name))) {
        links.link(links.origin(model), companion, &BY_CONVENTION);
        links.found(program.symbols.get(companion).file);
    }
}

fn has_table(program: &Program<'_>, class: SymbolId) -> bool {
    let symbol = program.symbols.get(class);
    let is_abstract = |name: &str| is_any_name(name, "abstract_class abstract_class= primary_abstract_class");
    // An initializer may reopen the framework's own base.
    let is_base = program.symbols.qualified_name(class).replace("::", ".") == "ActiveRecord.Base";
    symbol.kind == SymbolKind::Class && !is_base && !program.mentions(symbol.file, is_abstract)
}

/// Saving, validating or destroying a record acts on its associations, so the link starts from the class.
fn link_association(links: &mut Links<'_>, names: &Names<'_>, models: &[SymbolId], call: Call<'_>) {
    let program = links.program;
    let texts = |which| program.argument(call, which).map(|site| Strings::exact(program).texts(site));
    let Some(own) = texts(Argument::At(0)) else { return };
    let stated = ["class_name", "source_type", "types"].iter().find_map(|&option| texts(Argument::Named(option)));
    let is_stated = stated.is_some();
    let written = stated.or_else(|| texts(Argument::Named("source"))).unwrap_or(own);
    let candidates = written.iter().flat_map(|name| singulars(name));
    let mut targets: Vec<SymbolId> = candidates.flat_map(|name| names.types(&name).to_vec()).collect();
    let is_polymorphic = program.argument(call, Argument::Named("polymorphic")).is_some();
    let goes_through = program.argument(call, Argument::Named("through")).is_some();
    // The association that it goes through has its own link, and a class that is stated and not found is a gem's.
    let is_known = goes_through || (is_stated && !written.iter().any(|name| name.contains(HOLE)));
    if is_polymorphic || (targets.is_empty() && !is_known) {
        targets = models.to_vec();
    }
    let mut from = links.at(call.site);
    let owner = program.symbols.get(from.symbol);
    if is_callable(owner) && owner.span.start >= program.span(call.site).start {
        from.symbol = owner.parent.unwrap_or(from.symbol);
    }
    for target in targets {
        links.link(from, target, &ASSOCIATED);
    }
}

/// `validates :due, date: true` uses `DateValidator`.
fn link_validators(links: &mut Links<'_>, names: &Names<'_>, call: Call<'_>) {
    let program = links.program;
    let keys = call.items.iter().filter(|item| item.key != 0).filter_map(|item| program.word(call.site.with(item.key)));
    for &validator in keys.flat_map(|key| names.types(&format!("{key}Validator"))) {
        links.link(links.at(call.site), validator, &BY_CONVENTION);
        links.found(program.symbols.get(validator).file);
    }
}
