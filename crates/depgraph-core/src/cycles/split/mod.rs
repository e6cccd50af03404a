//! Which definitions to take out of which files, so that a tangle comes apart.
//!
//! The caller describes the tangle as a [`DefinitionGraph`]. The files are put in the order in which the uses that point
//! upwards are cheapest to get rid of (`order`). Each such use is then ended by importing past a barrel, by dropping its
//! import, or by sinking what it needs into a new file below its user (`sink`). Last, all that turns out not to free a
//! file is taken back (`trim`).

mod order;
mod sink;
mod state;
mod trim;

pub(super) use self::state::State;
use self::trim::Trimmer;

/// What it costs to import one name from its own file and not through a barrel, in lines of moved code.
pub const BYPASS_COST: u32 = 2;
/// A later pass starts from the files of the one before, and can split new files again. Few gain from a fourth.
const MAX_PASSES: usize = 3;

/// The top-level definitions of a tangle's files, and which uses which.
#[derive(Clone, Debug, Default)]
pub struct DefinitionGraph {
    /// The [unit](crate::File::unit) of each file.
    units: Vec<Option<u32>>,
    /// One for each file comes first. It stands for the file's own top-level code, which never moves.
    pub definitions: Vec<Definition>,
    /// How the files reach each other's definitions.
    pub imports: Vec<Import>,
    /// In any order.
    pub uses: Vec<Use>,
}

/// Code that moves as a whole or not at all.
#[derive(Clone, Copy, Debug)]
pub struct Definition {
    /// The position of its file.
    pub file: usize,
    /// Its size.
    pub lines: u32,
    /// Whether it may leave its file.
    pub is_movable: bool,
}

/// One imported name or module.
#[derive(Clone, Copy, Debug)]
pub struct Import {
    /// The position of the file that it names, which may only pass definitions on.
    pub via: usize,
    /// Whether it may name the defining files instead.
    pub can_bypass: bool,
    /// What it costs to make it count no more, as an import for types only does not at load time.
    pub drop_cost: Option<u32>,
}

/// One definition's need of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    /// A position in [`DefinitionGraph::definitions`].
    pub user: usize,
    /// A position in [`DefinitionGraph::imports`]. `None` within one file.
    pub import: Option<usize>,
    /// `None` if the import leads on to something outside the tangle.
    pub target: Option<usize>,
}

/// How much code is worth moving.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// To end one use.
    pub lines_for_a_use: u32,
    /// To free one file.
    pub lines_for_a_file: u32,
}

/// What to change.
#[derive(Clone, Debug, Default)]
pub struct Split {
    /// The definitions of each new file, all from one old file. Each comes after the groups that it uses.
    pub groups: Vec<Vec<usize>>,
    /// The imports that are to name the defining files.
    pub bypassed: Vec<usize>,
    /// The imports that are to count no more.
    pub dropped: Vec<usize>,
    /// How many files, new ones included, are then in a tangle.
    pub left: usize,
}

impl DefinitionGraph {
    /// The files with these units, and no definitions yet.
    pub fn new(units: Vec<Option<u32>>) -> Self {
        let definitions = (0..units.len()).map(|file| Definition { file, lines: 0, is_movable: false }).collect();
        Self { units, definitions, imports: Vec::new(), uses: Vec::new() }
    }

    /// Makes the file `from` depend on the file `to`, whatever moves.
    pub fn pin(&mut self, from: usize, to: usize) {
        self.imports.push(Import { via: to, can_bypass: false, drop_cost: None });
        self.uses.push(Use { user: from, import: Some(self.imports.len() - 1), target: Some(to) });
    }

    /// The least change found that frees the most files.
    pub fn split(&mut self, allowance: Allowance) -> Split {
        self.uses.sort_unstable();
        self.uses.dedup();
        let mut trimmer = Trimmer::new(self, allowance);
        let mut best = State::new(self);
        let mut left = self.tangled(&best).len();
        for _ in 0..MAX_PASSES {
            let levels = order::levels(self, &best, allowance);
            let next = trimmer.trim(sink::sink_all(self, &best, levels, allowance));
            let next_left = self.tangled(&next).len();
            if next_left >= left {
                break;
            }
            (best, left) = (next, next_left);
        }
        let chosen = |flags: &[bool]| (0..flags.len()).filter(|&import| flags[import]).collect();
        Split {
            groups: self.groups_in_order(&best),
            bypassed: chosen(&best.bypassed),
            dropped: chosen(&best.dropped),
            left,
        }
    }

    pub(super) fn file_count(&self) -> usize {
        self.units.len()
    }

    /// The uses must be sorted.
    pub(super) fn uses_by(&self, user: usize) -> &[Use] {
        let rest = &self.uses[self.uses.partition_point(|one| one.user < user)..];
        &rest[..rest.partition_point(|one| one.user == user)]
    }

    /// Whether the use goes through a file that only passes its target on.
    pub(super) fn is_indirect(&self, one: &Use) -> bool {
        let home = one.target.map(|target| self.definitions[target].file);
        one.import.is_some_and(|import| home != Some(self.imports[import].via))
    }
}
