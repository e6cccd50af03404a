//! Django REST framework: routers and their view sets, serializers and the rest.

use depgraph_core::{LinkRule, SymbolId};

use crate::facts::sketch::Form;
use crate::frameworks::description::Framework;
use crate::frameworks::description::Rule::{CallsBack, NamesRoute, Wraps};
use crate::frameworks::http::{ANY, Route};
use crate::frameworks::keys::ANY_KEY;
use crate::frameworks::links::Links;
use crate::frameworks::program::{Argument, Call, Program, Site, Strings, is_type, method_in};

const CALLBACK: LinkRule = LinkRule::runs("rest framework callback");
const VIEW_SET: LinkRule = LinkRule::registers("rest framework view set");

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["rest_framework"],
    rules: &[
        CallsBack { bases: &["rest_framework.*", "django_filters.*"], members: "*", rule: &CALLBACK },
        NamesRoute { calls: &["rest_framework.reverse.*"], name: Argument::NamedOrAt("viewname", 0) },
        Wraps(&["rest_framework.*", "django_filters.*", "drf_spectacular.utils.*"]),
    ],
    ..Framework::of("python")
};

/// The actions that a router maps: the method, whether it is on one item, and the library's bases that have it.
const ACTIONS: &[(&str, &str, bool, &[&str])] = &[
    ("list", "GET", false, &["*.ListModelMixin", "*ModelViewSet"]),
    ("create", "POST", false, &["*.CreateModelMixin", "*.ModelViewSet"]),
    ("retrieve", "GET", true, &["*.RetrieveModelMixin", "*ModelViewSet"]),
    ("update", "PUT", true, &["*.UpdateModelMixin", "*.ModelViewSet"]),
    ("partial_update", "PATCH", true, &["*.UpdateModelMixin", "*.ModelViewSet"]),
    ("destroy", "DELETE", true, &["*.DestroyModelMixin", "*.ModelViewSet"]),
];

pub(super) fn is_router(program: &Program<'_>, site: Site) -> bool {
    program.is(site, &["rest_framework*Router"])
}

/// The routes of a router under `prefix`, each with its name.
pub(super) fn routes(links: &mut Links<'_>, router: Site, prefix: &str) -> Vec<(Route, String)> {
    let program = links.program;
    let made = program.value_of(router);
    let mut files = vec![made.map_or(router.file, |made| made.file)];
    let uses = program.symbol(router).map(|id| program.symbols.references_to(depgraph_core::Target::Symbol(id)));
    files.extend(uses.into_iter().flatten().map(|reference| program.symbols.get(reference.from).file));
    files.sort_unstable();
    files.dedup();
    let option = made.and_then(|made| program.argument(program.call(made)?, Argument::Named("trailing_slash")));
    let slash = if option.is_some_and(|option| program.form(option) == Form::Name("False")) { "" } else { "/" };

    let mut routes = Vec::new();
    if program.is(router, &["*DefaultRouter"]) {
        routes.push((Route::new("GET", prefix, made.unwrap_or(router), None), "api-root".to_owned()));
    }
    let registers =
        |call: &Call<'_>| call.name == "register" && call.receiver.is_some_and(|it| program.value_of(it) == made);
    for call in files.into_iter().flat_map(|file| program.calls(file)).filter(registers) {
        let text = |which| program.argument(call, which).map(|site| Strings::new(program).text(site));
        let view_set = program.argument(call, Argument::NamedOrAt("viewset", 1)).and_then(|it| program.symbol(it));
        let collection = format!("{prefix}{}", text(Argument::NamedOrAt("prefix", 0)).unwrap_or_default());
        // With no base name, it is that of the view set's model.
        let base = text(Argument::NamedOrAt("basename", 2)).or_else(|| model_name(program, view_set?));
        let base = base.unwrap_or_else(|| ANY_KEY.to_owned());
        for Action { method, path, name } in actions(program, view_set) {
            let path = format!("{}{path}{slash}", collection.trim_end_matches('/'));
            routes.push((Route::new(method, &path, call.site, view_set), format!("{base}-{name}")));
        }
        links.registers(call.site, &VIEW_SET);
    }
    routes
}

fn model_name(program: &Program<'_>, view_set: SymbolId) -> Option<String> {
    let query = program.values(program.member(view_set, "queryset")?).next()?;
    let inward = |&site: &Site| program.call(site).map_or_else(|| program.qualifier(site), |call| Some(call.callee));
    let mut named = std::iter::successors(Some(query), inward).filter_map(|site| program.symbol(site));
    Some(program.symbols.get(named.find(|&id| is_type(program.symbols.get(id)))?).name.to_lowercase())
}

struct Action {
    method: &'static str,
    /// What follows the collection's path.
    path: String,
    /// What follows the base name.
    name: String,
}

fn actions(program: &Program<'_>, view_set: Option<SymbolId>) -> Vec<Action> {
    let setting = |name| Some(Strings::new(program).text(program.values(program.member(view_set?, name)?).next()?));
    let lookup = setting("lookup_url_kwarg").or_else(|| setting("lookup_field"));
    let item = format!("/{{{}}}", lookup.as_deref().unwrap_or("pk"));
    let standard = |method, is_detail: bool| {
        let (path, name) = if is_detail { (item.clone(), "detail") } else { (String::new(), "list") };
        Action { method, path, name: name.to_owned() }
    };
    let lineage = view_set.map(|view_set| program.lineage(view_set));
    let is_known = |base: &String| base.starts_with("rest_framework.") || base.starts_with('.');
    let (Some(view_set), Some(lineage)) = (view_set, lineage) else {
        return vec![standard(ANY, false), standard(ANY, true)];
    };
    let mut actions = Vec::new();
    for &(name, method, is_detail, bases) in ACTIONS {
        // Another library's base may have any of them.
        if program.member(view_set, name).is_some() || lineage.has(bases) || !lineage.foreign.iter().all(is_known) {
            actions.push(standard(method, is_detail));
        }
    }
    for &class in &lineage.classes {
        let decorators = program.decorations(program.symbols.get(class).file).filter(|call| call.name == "action");
        for call in decorators.filter(|call| program.class_around(call.site) == Some(class)) {
            let function = &program.symbols.get(program.owner(call.site)).name;
            let option = |name| program.argument(call, Argument::Named(name));
            let text = |name| option(name).map(|site| Strings::new(program).text(site));
            let is_detail = option("detail").is_some_and(|detail| program.form(detail) == Form::Name("True"));
            let path =
                format!("{}/{}", if is_detail { &item } else { "" }, text("url_path").as_deref().unwrap_or(function));
            let name = text("url_name").unwrap_or_else(|| function.replace('_', "-"));
            let methods = option("methods").map_or_else(|| vec!["get".into()], |it| Strings::new(program).texts(it));
            let action = |method: &String| Action {
                method: method_in(method).unwrap_or(ANY),
                path: path.clone(),
                name: name.clone(),
            };
            actions.extend(methods.iter().map(action));
        }
    }
    actions
}
