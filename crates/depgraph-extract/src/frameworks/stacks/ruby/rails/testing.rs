//! The tests of Minitest and `RSpec`: which boot Rails, what they request, and their fixtures.

use depgraph_core::{FileId, LinkRule, SymbolId};
use rustc_hash::FxHashMap;

use super::boot::{ON_DEMAND, TOOLS, link_settings};
use super::controllers::{Controllers, actions};
use crate::facts::sketch::Form;
use crate::frameworks::keys::{ANY_KEY, is_any_name, is_any_path};
use crate::frameworks::links::{ANY_ROUTE, EVERY_REQUEST, Links, Origin, ROUTE_NAME, Request, Space};
use crate::frameworks::program::{Argument, Call, HOLE, Program, Site, Strings, is_type, method_in};
use crate::frameworks::stacks::autoloaded::{Names, folded, singulars};

const FIXTURE_FILES: Space = "fixture";

const BOOTS: LinkRule = LinkRule::runs("rails test");
const SUBJECT: LinkRule = LinkRule::runs("class that a test is named for");
const ACTION: LinkRule = LinkRule::runs("test client");
const FIXTURE: LinkRule = LinkRule::runs("fixture");
const TABLE: LinkRule = LinkRule::registers("model of a fixture");
const TOOL: LinkRule = LinkRule::runs("rails task");

const TEST_CASES: &[&str] =
    &["ActiveSupport.TestCase", "Action*.TestCase", "Action*Test", "Action*TestCase", "Active*.TestCase"];
/// After these, a test goes wherever the page leads.
const BROWSING: &str = "follow_redirect! visit click_* process";

/// The models of each set of fixtures, by the name of its accessor.
type Fixtures = FxHashMap<String, Vec<SymbolId>>;

pub(super) fn link(links: &mut Links<'_>, names: &Names<'_>, controllers: &Controllers) {
    let (program, fixtures) = (links.program, link_fixtures(links, names));
    let all_boot = program
        .paths
        .iter()
        .filter(|path| is_any_path(path, &[".rspec"]))
        .any(|path| program.sources.read_text(path).is_ok_and(|options| options.contains("rails_helper")));
    for file in links.files().filter(|&file| program.graph.file(file).test) {
        let whole = links.origin(program.file_symbol(file));
        let is_rails_case = |(class, symbol)| is_type(symbol) && super::descends_from(program, class, TEST_CASES);
        // Only Rails' autoloader gives a test a constant from `app` that it did not require.
        let needs_autoloader = program.graph.edges_from(file).iter().any(|edge| {
            is_any_path(program.path(edge.to), &["app/*.rb"])
                && !edge.evidence.iter().any(|one| one.text.contains("require"))
        });
        if all_boot || needs_autoloader || program.definitions(file).any(is_rails_case) {
            links.boots(whole, &BOOTS);
        }
        for (_, words) in ON_DEMAND.iter().filter(|(_, words)| program.mentions(file, |name| is_any_name(name, words)))
        {
            links.request(TOOLS, *words, whole, &TOOL);
        }
        // A test that does not boot may open one too.
        if program.mentions(file, |word| word.contains("fixture")) {
            links.request(FIXTURE_FILES, "", whole, &FIXTURE);
        }
        let subjects = subjects(program, names, file);
        for &subject in &subjects {
            links.link(whole, subject, &SUBJECT);
        }
        let mut tested: Vec<SymbolId> = controllers.named(ANY_KEY);
        if tested.iter().any(|class| subjects.contains(class)) {
            tested.retain(|class| subjects.contains(class));
        }
        for call in program.calls(file) {
            link_call(links, call, &tested);
            for &model in fixtures.get(call.name).into_iter().flatten() {
                links.link(links.at(call.site), model, &FIXTURE);
            }
        }
        // With no arguments it is a name and no call.
        if program.mentions(file, |name| name == "follow_redirect!") {
            links.request(ANY_ROUTE, ANY_KEY, whole, &ACTION);
        }
    }
}

/// A test case finds its controller, helper or mailer by its own name, unless `tests` or `describe` states it.
fn subjects(program: &Program<'_>, names: &Names<'_>, file: FileId) -> Vec<SymbolId> {
    let stating = program.calls(file).filter(|call| matches!(call.name, "tests" | "describe" | "controller"));
    let mut subjects: Vec<SymbolId> =
        stating.filter_map(|call| program.symbol(program.argument(call, Argument::At(0))?)).collect();
    for (_, symbol) in program.definitions(file).filter(|(_, symbol)| is_type(symbol)) {
        let name = folded(&symbol.name);
        let own = name.strip_suffix("test").filter(|own| is_any_name(own, "*controller *helper *mailer *channel *job"));
        subjects.extend(own.map_or(&[][..], |own| names.types(own)));
    }
    subjects
}

fn link_call(links: &mut Links<'_>, call: Call<'_>, controllers: &[SymbolId]) {
    let program = links.program;
    let is_on_session =
        |receiver| matches!(program.form(receiver), Form::Name(name) if !name.starts_with(char::is_uppercase));
    let is_sent = matches!(call.name, "send" | "public_send") && call.receiver.is_none();
    if (is_any_name(call.name, BROWSING) && call.receiver.is_none())
        || (is_sent && program.mentions(call.site.file, |name| name == "response"))
    {
        links.visit(call.site, None, None);
    }
    let method = method_in(call.name).filter(|_| call.receiver.is_none_or(is_on_session));
    let (Some(method), Some(target)) = (method, program.argument(call, Argument::At(0))) else { return };
    // `hash.delete(:key)` is no request.
    if call.receiver.is_some() && !Strings::exact(program).text(target).starts_with('/') {
        return;
    }
    let from = links.at(call.site);
    for (value, _) in program.alternatives(target) {
        let text = Strings::exact(program).text(value);
        if let Some(name) = route_name(program, value) {
            let (ecosystem, key) = (links.ecosystem, name.to_owned());
            let otherwise = Some(ANY_ROUTE);
            links.requests.push(Request { ecosystem, space: ROUTE_NAME, key, from, rule: &ACTION, otherwise });
            links.request(EVERY_REQUEST, "", from, &ACTION);
        } else if text.contains('/') {
            links.visit(call.site, Some(method), Some(value));
        } else {
            // A controller's test names an action, and one that is computed may be a URL as well.
            link_actions(links, from, controllers, &text);
            if text.contains(HOLE) {
                links.visit(call.site, None, None);
            }
        }
    }
}

fn link_actions(links: &mut Links<'_>, from: Origin, controllers: &[SymbolId], action: &str) {
    for &controller in controllers {
        for target in actions(links.program, controller, action).into_iter().chain([controller]) {
            links.link(from, target, &ACTION);
        }
    }
}

/// The `user` of `user_path(1)`.
fn route_name<'p>(program: &'p Program<'_>, url: Site) -> Option<&'p str> {
    let word = match program.form(url) {
        Form::Name(word) => word,
        _ => program.call(url).filter(|call| program.symbol(call.callee).is_none())?.name,
    };
    word.strip_suffix("_path").or(word.strip_suffix("_url"))
}

/// Fixtures stay in the database from one test to the next, so every test that boots has them all. The other files
/// among them are data that any test may open.
fn link_fixtures(links: &mut Links<'_>, names: &Names<'_>) -> Fixtures {
    let (program, mut fixtures) = (links.program, Fixtures::default());
    for path in program.paths.iter().filter(|path| program.graph.find(path).is_none()) {
        let below = ["test/fixtures/", "spec/fixtures/"].iter().find_map(|folder| Some(path.split_once(folder)?.1));
        let Some((below, text)) = below.and_then(|below| Some((below, program.sources.read_text(path).ok()?))) else {
            continue;
        };
        let Some(file) = Some(path).filter(|_| !text.contains('\0')).and_then(|path| links.resource(path)) else {
            continue;
        };
        let boot = links.boot(links.symbol(file).file);
        links.link(boot, file, &FIXTURE);
        links.provide(FIXTURE_FILES, "", file);
        if text.contains("<%") {
            link_settings(links, names, path, file);
        }
        if let Some(set) = below.strip_suffix(".yml").filter(|set| !set.starts_with("files/")) {
            let models: Vec<SymbolId> = singulars(set).iter().flat_map(|name| names.types(name).to_vec()).collect();
            for &model in &models {
                links.link(links.origin(file), model, &TABLE);
            }
            fixtures.insert(set.replace('/', "_"), models);
        }
    }
    fixtures
}
