//! The links that frameworks make, and the HTTP graph.
//!
//! Nearly all that a framework does is a join on a key: something provides a route, a template or an event, and
//! something else requests it. Each file of `stacks` describes one framework. `matcher` applies the descriptions to
//! the `program`, which fills the board of `links`; `http` adds routes and requests; `join` pairs the keys; and
//! `findings` writes the result into the graph.

mod description;
mod findings;
mod http;
mod join;
mod keys;
mod links;
mod matcher;
pub(crate) mod program;
mod stacks;
mod templates;

use rustc_hash::FxHashSet;

use self::description::Framework;
pub(crate) use self::findings::{Explained, Findings};
use self::links::Links;
use self::program::Program;

/// Finds the endpoints and their callers, and `with_links` all else that the frameworks in use do.
pub(crate) fn find(program: &Program<'_>, with_links: bool) -> Findings {
    let frameworks = in_use(program);
    let mut links = Links::new(program);
    let declarations = http::declare_routes(&mut links, &frameworks);
    for framework in &frameworks {
        links.ecosystem = framework.ecosystem;
        (framework.serve)(&mut links);
    }
    if with_links {
        for framework in &frameworks {
            links.ecosystem = framework.ecosystem;
            (framework.link)(&mut links);
        }
        matcher::apply(&mut links, &frameworks);
        http::link_visits(&mut links, &frameworks);
        join::join(&mut links);
    }
    let traffic = http::match_requests(&links, &declarations);
    Findings::new(links, traffic, with_links)
}

fn in_use(program: &Program<'_>) -> Vec<&'static Framework> {
    let externals = program.graph.external().iter();
    let imported: FxHashSet<(&str, &str)> = externals.map(|one| (program.ecosystem(one.file), &*one.name)).collect();
    let is_used = |framework: &&Framework| {
        let mut names = imported.iter().filter(|&&(ecosystem, _)| ecosystem == framework.ecosystem);
        let is_imported = names.any(|(_, name)| framework.packages.iter().any(|package| name.starts_with(package)));
        is_imported || program.paths.iter().any(|path| keys::is_any_path(path, framework.files))
    };
    stacks::FRAMEWORKS.iter().flat_map(|stack| stack.iter().copied()).filter(is_used).collect()
}
