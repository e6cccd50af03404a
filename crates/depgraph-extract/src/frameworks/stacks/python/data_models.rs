//! The libraries of models that applications use beside a web framework: `SQLAlchemy`, Pydantic and marshmallow.

use depgraph_core::{LinkRule, SymbolId};
use rustc_hash::FxHashMap;

use crate::frameworks::description::Rule::{CallsBack, Wraps};
use crate::frameworks::description::{Framework, Patterns};
use crate::frameworks::links::Links;
use crate::frameworks::program::{Argument, Strings, is_type};

const CALLBACK: LinkRule = LinkRule::runs("model callback");
const RELATIONSHIP: LinkRule = LinkRule::runs("sqlalchemy relationship");
const LISTENER: LinkRule = LinkRule::runs("sqlalchemy event");
const ORM: Patterns = &["sqlalchemy.*", "flask_sqlalchemy*", "sqlmodel.*"];

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["sqlalchemy", "flask_sqlalchemy", "sqlmodel", "pydantic", "marshmallow"],
    rules: &[
        CallsBack { bases: ORM, members: "*", rule: &CALLBACK },
        CallsBack { bases: &["pydantic*", "marshmallow*"], members: "*", rule: &CALLBACK },
        Wraps(&[
            "sqlalchemy.orm.*",
            "sqlalchemy.ext.*",
            "sqlalchemy.select",
            "sqlalchemy.insert",
            "sqlalchemy.update",
            "sqlalchemy.delete",
            "sqlalchemy.Column",
            "flask_sqlalchemy*.Column",
            "flask_sqlalchemy*.relationship",
            "sqlmodel.*",
            "pydantic*",
            "marshmallow*",
        ]),
    ],
    link,
    ..Framework::of("python")
};

fn link(links: &mut Links<'_>) {
    let program = links.program;
    super::decorated::link_hooks(links, ORM, "listens_for", &LISTENER);
    let mut models: FxHashMap<&str, Vec<SymbolId>> = FxHashMap::default();
    for (class, symbol) in links.files().flat_map(|file| program.definitions(file)) {
        if !(is_type(symbol) && program.lineage(class).has(ORM)) {
            continue;
        }
        models.entry(&symbol.name).or_default().push(class);
        // A query for a base gives instances of its polymorphic heirs.
        let is_polymorphic = |&&base: &&SymbolId| program.child(base, "__mapper_args__").is_some();
        for &base in program.lineage(class).classes.iter().filter(is_polymorphic) {
            links.link(links.origin(base), class, &RELATIONSHIP);
        }
    }
    let is_relationship = |name: &str| name.eq_ignore_ascii_case("relationship");
    for file in links.files().filter(|&file| program.mentions(file, is_relationship)) {
        for call in program.calls(file).filter(|call| is_relationship(call.name)) {
            let given = program.argument(call, Argument::At(0));
            let name = given.map(|name| Strings::exact(program).text(name)).unwrap_or_default();
            let named = models.get(name.rsplit('.').next().unwrap_or_default()).cloned().unwrap_or_default();
            for model in named.into_iter().chain(given.and_then(|class| program.symbol(class))) {
                links.link(links.at(call.site), model, &RELATIONSHIP);
                if let Some(holder) = program.class_around(call.site) {
                    links.link(links.origin(model), holder, &RELATIONSHIP);
                }
            }
        }
    }
}
