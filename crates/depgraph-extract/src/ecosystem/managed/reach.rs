//! Which projects of a build can see which, through any chain of declared dependencies.

use std::sync::OnceLock;

pub(crate) struct Reach {
    direct: Vec<Vec<usize>>,
    /// Sorted, and worked out only for the projects that are asked about.
    closures: Vec<OnceLock<Vec<u32>>>,
}

impl Reach {
    /// Takes each project's direct dependencies.
    pub(crate) fn new(direct: Vec<Vec<usize>>) -> Self {
        Self { closures: direct.iter().map(|_| OnceLock::new()).collect(), direct }
    }

    /// Whether `from` is `to`, or depends on it.
    pub(crate) fn leads(&self, from: usize, to: usize) -> bool {
        self.closure(from).binary_search(&(to as u32)).is_ok()
    }

    fn closure(&self, from: usize) -> &[u32] {
        self.closures[from].get_or_init(|| {
            let mut seen = rustc_hash::FxHashSet::from_iter([from as u32]);
            let mut pending = vec![from];
            while let Some(project) = pending.pop() {
                pending.extend(self.direct[project].iter().filter(|&&next| seen.insert(next as u32)));
            }
            let mut closure: Vec<u32> = seen.into_iter().collect();
            closure.sort_unstable();
            closure
        })
    }
}
