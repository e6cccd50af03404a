//! Checks of the interfaces that the project serves and calls.

use depgraph_render::count;

use super::{Context, require, whole_files};
use crate::finding::Outcome;
use crate::finding::Verdict::Strength;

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
