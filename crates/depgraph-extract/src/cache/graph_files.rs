//! A graph as files of the cache. Its large tables are files of their own, so that they load in parallel.

use borsh::{BorshDeserialize, BorshSerialize};
use depgraph_core::{File, Graph, Symbols};

use super::Store;
use crate::ecosystem;

/// The files of one graph. Those of another `generation` look corrupt, so two writers cannot mix theirs.
pub(super) struct GraphFiles<'a> {
    pub store: &'a Store,
    pub name: &'a str,
    pub generation: u64,
}

impl GraphFiles<'_> {
    pub(super) fn write(&self, graph: &Graph) {
        let symbols = graph.symbols();
        rayon::scope(|scope| {
            if let Some(symbols) = symbols {
                scope.spawn(|_| self.write_part("references", symbols.references()));
                scope.spawn(|_| self.write_part("definitions", symbols.all()));
            }
            let dangling = symbols.map(|symbols| [symbols.dangling(), symbols.dangling_or_inherited()].concat());
            self.write_part("files", &(graph, dangling));
        });
    }

    pub(super) fn read(&self) -> Option<Graph> {
        let (references, (rest, definitions)) = rayon::join(
            || self.read_table("references"),
            || rayon::join(|| self.read_part::<(Graph, Option<_>)>("files"), || self.read_table("definitions")),
        );
        let (graph, dangling) = rest?;
        let symbols = match dangling {
            Some(dangling) => Some(Symbols::new(definitions?, references?, dangling)),
            None => None,
        };
        let traits_of = |file: &File| {
            let reader = ecosystem::reader(&file.path).filter(|_| !file.is_resource());
            reader.map_or(file.traits, |reader| reader.dialect.traits)
        };
        Some(graph.restored(ecosystem::all_traits().collect(), traits_of, symbols))
    }

    fn write_part(&self, part: &str, value: &(impl BorshSerialize + ?Sized)) {
        if let Ok(bytes) = borsh::to_vec(value) {
            self.store.write(&format!("{}-{part}", self.name), self.generation, &bytes);
        }
    }

    fn bytes(&self, part: &str) -> Option<Vec<u8>> {
        self.store.read(&format!("{}-{part}", self.name), self.generation)
    }

    fn read_part<T: BorshDeserialize>(&self, part: &str) -> Option<T> {
        borsh::from_slice(&self.bytes(part)?).ok()
    }

    /// The checksum has vouched for the length, which the library would distrust, growing the table by copying.
    fn read_table<T: BorshDeserialize>(&self, part: &str) -> Option<Vec<T>> {
        let bytes = self.bytes(part)?;
        let mut rest = bytes.as_slice();
        let length = u32::deserialize(&mut rest).ok()? as usize;
        let mut rows = Vec::with_capacity(length);
        for _ in 0..length {
            rows.push(T::deserialize(&mut rest).ok()?);
        }
        Some(rows)
    }
}
