//! Checks of the interfaces that the project serves and calls.

use std::collections::BTreeSet;

use depgraph_core::HttpCall;
use depgraph_render::internal::count;

use super::{Context, require, whole_files};
use crate::finding::Verdict::{Concern, Strength};
use crate::finding::{Outcome, place};
use crate::prose::{agree, code, list};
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
    let called: Vec<_> = served.iter().filter(|one| one.callers.iter().any(|call| is_product(&call))).collect();
    let files: BTreeSet<_> = served.iter().map(|endpoint| endpoint.file).collect();
    let surface = format!("{}, declared in {}", count(served.len(), "endpoint"), count(files.len(), "file"));
    require(!called.is_empty(), &format!("The project's own code was not found to call any of its {surface}."))?;

    let is_lost = |call: &&HttpCall| call.matches == 0 && call.path.starts_with('/') && !call.has_computed_start;
    let lost: Vec<_> = graph.unmatched_calls().iter().filter(is_product).filter(is_lost).collect();
    // A call to `http://localhost/...` or to a computed address may be for this project or for another.
    let is_open = |call: &&HttpCall| call.matches == 0 && outside_host(&call.path).is_none();
    let open = graph.unmatched_calls().iter().filter(is_product).filter(is_open).count();
    if open == 0 {
        let calls = called.iter().flat_map(|endpoint| &endpoint.callers).filter(is_product);
        let detail = format!(
            "In the project's own code, {} {} found to {} of its {surface}, and none to a path that is not served. \
             A call whose whole address is computed is not seen.",
            count(calls.clone().count(), "call"),
            agree(calls.clone().count(), "was", "were"),
            called.len(),
        );
        return Ok(vec![Strength.finding("The calls that were found have handlers", detail).at(calls.map(at))]);
    }
    let unknown = format!("Of the HTTP calls found, {open} may be for another server, and fit no endpoint here.");
    require(!lost.is_empty(), &unknown)?;
    let detail = format!(
        "Of the {surface}, none has the method and path of {}. The call is broken, or something outside this tree \
         serves it, or its route is made in a way that is not read.",
        list(lost.iter().map(|call| code(&format!("{} {}", call.method, call.path)))),
    );
    let title = format!("{} with no endpoint found", count(lost.len(), "HTTP call"));
    Ok(vec![Concern.finding(title, detail).at(lost.into_iter().map(at))])
}
