//! Controllers and mailers, by the paths under which routes and views know them.

use std::collections::BTreeMap;

use depgraph_core::{SymbolId, SymbolKind};
use rustc_hash::FxHashSet;

use crate::frameworks::keys::may_be_equal;
use crate::frameworks::links::{EVERY_REQUEST, Links};
use crate::frameworks::program::{HOLE, Program, is_callable};
use crate::frameworks::stacks::autoloaded::folded;

/// What `ActionController` looks for on a controller, or lets it override, apart from actions and what a macro names.
const MEMBERS: &str = "default_url_options url_options default_render render render_* redirect_to redirect_back* \
    url_for process process_action dispatch send_action action_missing method_for_action action_methods \
    append_info_to_payload handle_unverified_request verify_authenticity_token verified_request? \
    protect_against_forgery? form_authenticity_* valid_request_origin? rescue_with_handler view_* controller_* \
    local_prefixes details_for_lookup request response params session cookies flash logger head send_* inherited _*";

pub(super) struct Controllers {
    /// By a path such as `admin/users`. An engine may have one of the same path.
    pub by_path: BTreeMap<String, Vec<SymbolId>>,
    /// Each with the folder of its views.
    pub mailers: Vec<(String, SymbolId)>,
}

impl Controllers {
    pub(super) fn new(program: &Program<'_>) -> Self {
        let (mut by_path, mut mailers) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for file in program.files("ruby").filter(|&file| !program.graph.file(file).test) {
            let path = program.path(file).trim_end_matches(".rb");
            let name = folded(path.rsplit('/').next().unwrap_or(path));
            let is_its_class = |(_, symbol): &(_, &depgraph_core::Symbol)| {
                symbol.kind == SymbolKind::Class && folded(symbol.name.rsplit(':').next().unwrap_or_default()) == name
            };
            let Some((class, _)) = program.definitions(file).find(is_its_class) else { continue };
            // Every folder directly under `app` is a root of constants.
            let below_root = path.rsplit_once("app/").and_then(|(_, rest)| rest.split_once('/')).map(|(_, rest)| rest);
            let Some(below_root) = below_root else { continue };
            if let Some(controller) = below_root.strip_suffix("_controller") {
                by_path.entry(controller.to_owned()).or_default().push(class);
            } else if super::descends_from(program, class, &["ActionMailer.Base", "*.Mailer"]) {
                mailers.push((below_root.to_owned(), class));
            }
        }
        Self { by_path, mailers }
    }

    /// The controllers whose path fits.
    pub(super) fn named(&self, path: &str) -> Vec<SymbolId> {
        if !path.contains(HOLE) {
            return self.by_path.get(path).cloned().unwrap_or_default();
        }
        self.by_path
            .iter()
            .filter(|(own, _)| may_be_equal(path, own))
            .flat_map(|(_, classes)| classes)
            .copied()
            .collect()
    }

    /// Controllers and mailers, each with the folder of its views.
    pub(super) fn with_views(&self) -> impl Iterator<Item = (&str, SymbolId)> {
        let controllers = self.by_path.iter().flat_map(|(path, all)| all.iter().map(move |&class| (&**path, class)));
        controllers.chain(self.mailers.iter().map(|(path, class)| (&**path, *class)))
    }

    pub(super) fn link(&self, links: &mut Links<'_>) {
        let program = links.program;
        let handlers = links.routes.iter().flat_map(|route| route.targets(program));
        let routed: FxHashSet<SymbolId> = handlers.flat_map(|id| program.lineage(id).classes.clone()).collect();
        for &class in self.by_path.values().flatten() {
            links.found(program.symbols.get(class).file);
            super::call_back(links, class, MEMBERS);
            // A gem such as Devise draws routes to it, at paths that are not known.
            if !routed.contains(&class) {
                for target in actions(program, class, &HOLE.to_string()).into_iter().chain([class]) {
                    links.provide(EVERY_REQUEST, "", target);
                }
            }
        }
    }
}

/// The methods of a controller that may be the action `name`.
pub(super) fn actions(program: &Program<'_>, class: SymbolId, name: &str) -> Vec<SymbolId> {
    if !name.contains(HOLE) {
        return Vec::from_iter(program.member(class, name));
    }
    let lineage = program.lineage(class);
    let members = lineage.classes.iter().flat_map(|&ancestor| program.symbols.children(ancestor));
    let is_action = |&id: &SymbolId| {
        let symbol = program.symbols.get(id);
        is_callable(symbol) && symbol.public && may_be_equal(name, &symbol.name)
    };
    members.filter(is_action).collect()
}
