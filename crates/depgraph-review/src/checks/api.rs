//! Checks of the interfaces that the project serves and calls.

use std::collections::BTreeSet;

use depgraph_core::{Endpoint, HttpCall};
use depgraph_render::internal::count;

use super::{Context, require, whole_files};
use crate::finding::Verdict::{Concern, Strength};
use crate::finding::{Outcome, place};
use crate::prose::{code, list};
use crate::survey::{is_product, outside_host};

pub fn contract(context: &Context) -> Outcome {
    let contracts = &context.survey.documents.contracts;
    require(!contracts.is_empty(), "No OpenAPI, Protocol Buffers or GraphQL schema was found.")?;
    let detail = format!(
        "The tree has {} in OpenAPI, Protocol Buffers or GraphQL, so a change to the interface shows in review and \
         clients can be generated.",
        count(contracts.len(), "schema file"),
    );
    Ok(vec![Strength.finding("The interface is written down", detail).at(whole_files(contracts))])
}

pub fn calls(context: &Context) -> Outcome {
    let (structure, graph) = (context.structure, context.structure.graph);
    let served = &context.survey.endpoints;
    require(!served.is_empty(), "No HTTP endpoint of a known framework was found.")?;
    let is_product = |call: &&HttpCall| is_product(structure, call.file);
    let at = |call: &HttpCall| place(structure.path(call.file), call.line, &call.text);
    let handler = |endpoint: &&Endpoint| {
        place(structure.path(endpoint.file), endpoint.line, format!("{} {}", endpoint.method, endpoint.path))
    };
    let (called, mut idle): (Vec<&Endpoint>, Vec<_>) =
        served.iter().partition(|one| one.callers.iter().any(|c| is_product(&c)));
    let files: BTreeSet<_> = served.iter().map(|endpoint| endpoint.file).collect();
    let surface = format!("{} in {}", count(served.len(), "endpoint"), count(files.len(), "file"));
    require(!called.is_empty(), &format!("The project serves {surface}, and their callers are not in this tree."))?;

    let mut findings = Vec::new();
    let is_lost = |call: &&HttpCall| call.matches == 0 && call.path.starts_with('/');
    let lost: Vec<_> = graph.unmatched_calls().iter().filter(is_product).filter(is_lost).collect();
    // A call to `http://localhost/...` may be for this project or for another, so it is only not shown to agree.
    let is_open = |call: &HttpCall| call.matches == 0 && outside_host(&call.path).is_none();
    if !graph.unmatched_calls().iter().filter(is_product).any(is_open) {
        let calls = called.iter().flat_map(|endpoint| &endpoint.callers).filter(is_product);
        let detail = format!(
            "The project serves {surface}. Its own code makes {} to {} of them, and no call that was seen goes to a path that is not served.",
            count(calls.clone().count(), "call"),
            called.len(),
        );
        findings.push(Strength.finding("Callers and handlers agree", detail).at(calls.map(at)));
    } else if !lost.is_empty() {
        let detail = format!(
            "None of the {surface} has the method and path of {}. Either the call is broken, or something outside \
             this tree serves it.",
            list(lost.iter().map(|call| code(&format!("{} {}", call.method, call.path)))),
        );
        let title = format!("{} with no endpoint", count(lost.len(), "HTTP call"));
        findings.push(Concern.finding(title, detail).at(lost.into_iter().map(at)));
    }
    idle.retain(|endpoint| !is_for_others(&endpoint.path));
    // Where most endpoints have no caller here, the API is plainly for others.
    if !idle.is_empty() && idle.len() < called.len() {
        let detail = format!(
            "{} others have one. Unless these serve outside clients, they are surface to maintain and secure for \
             nothing.",
            called.len(),
        );
        let title = format!("{} with no caller in the tree", count(idle.len(), "endpoint"));
        findings.push(Concern.finding(title, detail).at(idle.iter().map(handler)));
    }
    Ok(findings)
}

/// Whether a path is for browsers or for the platform, which no code in the tree would call.
fn is_for_others(path: &str) -> bool {
    path == "/" || ["{*", "health", "metrics", "ready", "webhook", "callback"].iter().any(|part| path.contains(part))
}
