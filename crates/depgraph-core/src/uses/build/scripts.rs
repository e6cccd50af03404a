//! Scripts that share no code with the project around them.
//!
//! Where all files share one space of names, a script's class or module merges with the project's namesake, although
//! no process ever holds both.

use crate::traits::ImportEffect;
use crate::uses::symbols_of;
use crate::{Edge, EdgeKind, FileId, Graph};

/// Libraries that load a project for the script that requires them.
const LOADERS: [&str; 8] = ["bundler", "puma", "rack", "rails", "railties", "rake", "rspec", "zeitwerk"];

/// Whether the script loads no other file, has no library do so, and names only what it defines itself.
pub(super) fn stands_alone(graph: &Graph, script: FileId) -> bool {
    let (file, loading) = (graph.file(script), &graph.file(script).traits.loading);
    loading.import == ImportEffect::Names
        && loading.definitions_have_effects
        && !file.found_by_framework
        && graph.edges_from(script).iter().all(|edge| edge.kind == EdgeKind::Framework || is_to_namesake(graph, edge))
        && graph.unresolved().iter().all(|import| import.file != script)
        && graph.external().iter().all(|import| import.file != script || !LOADERS.contains(&&*import.name))
}

/// Whether the edge comes only from a name that both of its files define.
fn is_to_namesake(graph: &Graph, edge: &Edge) -> bool {
    let symbols = symbols_of(graph);
    let outermost = |file| {
        let whole = symbols.in_file(file).take(1);
        whole.flat_map(|whole| symbols.children(whole)).map(|id| &*symbols.get(id).name)
    };
    edge.evidence.iter().all(|evidence| {
        let words = || evidence.text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let is_shared = |word| outermost(edge.from).any(|own| own == word) && outermost(edge.to).any(|its| its == word);
        words().any(is_shared) && !words().any(|word| word.starts_with("require") || word.ends_with("load"))
    })
}
