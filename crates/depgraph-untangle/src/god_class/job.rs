//! The part of a long class that could leave it: a few methods, and the helpers that only they use.

use std::collections::{BTreeMap, BTreeSet};

use crate::tree::reach;

/// To take out fewer lines than this changes little.
const LEAST_LINES: u32 = 120;
/// A helper that more methods than this use is a common tool, and does not make them one job.
const MOST_LEADERS: usize = 4;

/// A method, with all its overloads.
#[derive(Default)]
pub(super) struct Piece<'t> {
    pub lines: u32,
    /// The names that it uses in its class. Those of no piece are fields.
    pub uses: BTreeSet<&'t str>,
    /// Whether code that is no piece may use it.
    pub is_entry: bool,
    pub is_public: bool,
    pub must_stay: bool,
}

pub(super) struct Job<'t> {
    /// Those that it exists for, the longest first.
    pub leaders: Vec<&'t str>,
    /// The helpers, and the leaders that need not stay. The longest first.
    pub moved: Vec<&'t str>,
    pub lines: u32,
    /// The fields that no other piece uses.
    pub own_fields: Vec<&'t str>,
    pub needed_fields: Vec<&'t str>,
    pub needed_methods: Vec<&'t str>,
    /// Whether what it needs calls it back, as the parts of a parser do.
    pub is_recursive: bool,
}

struct Whole<'p, 't> {
    pieces: &'p BTreeMap<&'t str, Piece<'t>>,
    users: BTreeMap<&'t str, Vec<&'t str>>,
}

/// The jobs that are worth a move, and are at most half of the code. They overlap.
pub(super) fn candidates<'t>(pieces: &BTreeMap<&'t str, Piece<'t>>) -> Vec<Job<'t>> {
    let mut users: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (&name, piece) in pieces {
        for &used in piece.uses.iter().filter(|&&used| used != name) {
            users.entry(used).or_default().push(name);
        }
    }
    let whole = Whole { pieces, users };
    let sharers = whole.users.iter().filter(|(used, users)| users.len() <= MOST_LEADERS && whole.is_helper(used));
    let seeds: BTreeSet<_> =
        pieces.keys().map(|&name| vec![name]).chain(sharers.map(|(_, users)| users.clone())).collect();
    let length: u32 = pieces.values().map(|piece| piece.lines).sum();
    let jobs = seeds.iter().filter_map(|seed| whole.job(seed));
    jobs.filter(|job| job.lines >= LEAST_LINES && 2 * job.lines <= length).collect()
}

impl<'t> Whole<'_, 't> {
    fn is_helper(&self, name: &str) -> bool {
        self.pieces.get(name).is_some_and(|piece| !piece.is_entry && !piece.must_stay)
    }

    fn users(&self, name: &str) -> impl Iterator<Item = &'t str> {
        self.users.get(name).into_iter().flatten().copied()
    }

    fn uses(&self, name: &str) -> impl Iterator<Item = &'t str> {
        self.pieces.get(name).into_iter().flat_map(|piece| &piece.uses).copied()
    }

    /// The `seed`, and the helpers that nothing else leads to.
    fn with_helpers(&self, seed: &[&'t str]) -> BTreeSet<&'t str> {
        let helpers_of = |name| self.uses(name).filter(|used| self.is_helper(used) && !seed.contains(used)).collect();
        let mut group = BTreeSet::from_iter(reach(seed, helpers_of));
        let is_shared = |name: &&str| !seed.contains(name) && self.users(name).any(|user| !group.contains(user));
        let shared: Vec<_> = group.iter().copied().filter(is_shared).collect();
        for name in reach(&shared, helpers_of) {
            group.remove(name);
        }
        group
    }

    /// `None` if its leaders share too little.
    fn job(&self, seed: &[&'t str]) -> Option<Job<'t>> {
        let group = self.with_helpers(seed);
        let lines_of = |names: &[&str]| names.iter().map(|name| self.pieces[name].lines).sum::<u32>();
        let mut moved: Vec<_> = group.iter().copied().filter(|name| !self.pieces[name].must_stay).collect();
        moved.sort_by_key(|name| std::cmp::Reverse(self.pieces[name].lines));
        let lines = lines_of(&moved);
        if seed.len() > 1 {
            let alone: Vec<_> = seed.iter().flat_map(|&one| self.with_helpers(&[one])).collect();
            let common: Vec<_> = moved.iter().copied().filter(|name| !alone.contains(name)).collect();
            if 5 * lines_of(&common) < lines {
                return None;
            }
        }
        let used: BTreeSet<_> =
            moved.iter().flat_map(|name| self.uses(name)).filter(|used| !moved.contains(used)).collect();
        let (needed_methods, fields): (Vec<_>, Vec<_>) = used.into_iter().partition(|it| self.pieces.contains_key(it));
        let next = needed_methods.iter().flat_map(|name| self.uses(name));
        let is_recursive = next.flat_map(|name| self.uses(name).chain([name])).any(|name| moved.contains(&name));
        let (own_fields, needed_fields) =
            fields.into_iter().partition(|field| self.users(field).all(|user| moved.contains(&user)));
        let mut leaders = seed.to_vec();
        leaders.sort_by_key(|name| std::cmp::Reverse(self.pieces[name].lines));
        Some(Job { leaders, moved, lines, own_fields, needed_fields, needed_methods, is_recursive })
    }
}
