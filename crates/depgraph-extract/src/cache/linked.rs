//! The linked graph, kept in memory and on disk with all the inputs that it was made from.
//!
//! It is used again only if the program, the options and the listing are the same, and every look that the run took at
//! a file would show the same. So no list has to say which manifests and templates matter.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use depgraph_core::Graph;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::Store;
use super::graph_files::GraphFiles;
use crate::Sources;
use crate::sources::inputs::{self, Currency, Input};

/// Stands for the code of every crate that has a part in the graph. With none, no graph is kept on disk.
static PROGRAM: LazyLock<Option<u64>> = LazyLock::new(|| {
    let file = std::env::current_exe().ok()?.metadata().ok()?;
    Some(hash_of((file.len(), file.modified().ok()?)))
});

pub(crate) fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// What a graph was made from.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Origin {
    key: u64,
    inputs: Vec<Input>,
}

impl Origin {
    /// The same for any two runs that give the same graph.
    fn generation(&self) -> u64 {
        hash_of((self.key, self.inputs.iter().map(|input| (&input.path, input.outcome)).collect::<Vec<_>>()))
    }
}

/// The latest graph of each kind, for a process that analyses a tree more than once.
#[derive(Debug, Default)]
pub(crate) struct Graphs(Mutex<FxHashMap<String, (Origin, Arc<Graph>)>>);

impl Graphs {
    /// It is taken out, so that a stale one is freed before the next is built.
    fn take(&self, name: &str) -> Option<(Origin, Arc<Graph>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(name)
    }

    fn put(&self, name: &str, origin: Origin, graph: &Arc<Graph>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned(), (origin, Arc::clone(graph)));
    }
}

/// The place for one kind of graph.
pub(crate) struct Slot<'a> {
    pub name: String,
    /// Of the options and the listing.
    pub key: u64,
    pub store: Option<&'a Store>,
    pub memory: Option<&'a Graphs>,
}

impl Slot<'_> {
    /// The graph that a run on `sources` would give, if it is kept.
    pub(crate) fn get(&self, sources: &Sources) -> Option<Arc<Graph>> {
        let (origin, graph) = self.in_memory(sources).or_else(|| self.on_disk(sources))?;
        if let Some(memory) = self.memory {
            memory.put(&self.name, origin, &graph);
        }
        Some(graph)
    }

    pub(crate) fn put(&self, inputs: Vec<Input>, graph: &Arc<Graph>) {
        let origin = Origin { key: self.key, inputs };
        if let Some((store, program)) = self.store.zip(*PROGRAM) {
            self.files(store, program, &origin).write(graph);
            self.write_origin(store, program, &origin);
        }
        if let Some(memory) = self.memory {
            memory.put(&self.name, origin, graph);
        }
    }

    fn in_memory(&self, sources: &Sources) -> Option<(Origin, Arc<Graph>)> {
        let (mut origin, graph) = self.memory?.take(&self.name)?;
        (self.check(&mut origin, sources) != Currency::Changed).then_some((origin, graph))
    }

    fn on_disk(&self, sources: &Sources) -> Option<(Origin, Arc<Graph>)> {
        let (store, program) = self.store.zip(*PROGRAM)?;
        let mut origin = postcard::from_bytes(&store.read(&self.name, program)?).ok()?;
        match self.check(&mut origin, sources) {
            Currency::Same => {}
            Currency::Restamped => self.write_origin(store, program, &origin),
            Currency::Changed => return None,
        }
        let graph = self.files(store, program, &origin).read()?;
        Some((origin, Arc::new(graph)))
    }

    fn check(&self, origin: &mut Origin, sources: &Sources) -> Currency {
        if origin.key == self.key { inputs::check(&mut origin.inputs, sources) } else { Currency::Changed }
    }

    fn files<'a>(&'a self, store: &'a Store, program: u64, origin: &Origin) -> GraphFiles<'a> {
        GraphFiles { store, name: &self.name, generation: program ^ origin.generation() }
    }

    fn write_origin(&self, store: &Store, program: u64, origin: &Origin) {
        if let Ok(bytes) = postcard::to_allocvec(origin) {
            store.write(&self.name, program, &bytes);
        }
    }
}
