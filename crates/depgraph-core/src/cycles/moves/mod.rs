//! A tangle's cut as moves of definitions, in any language.

mod destination;
mod steps;
mod survey;

pub use self::destination::{identifier_words, is_namesake};
use self::survey::Survey;
use super::split::Allowance;
use crate::{Level, Projection, Tangle};

/// Whoever reads a plan can judge a large move, so it has all but the absurd ones.
const ALLOWANCE: Allowance = Allowance { lines_for_a_use: 1500, lines_for_a_file: 400 };

/// The least code found whose move frees the most files of a tangle.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MovePlan {
    /// In the order in which to make them: the largest gain for the least work first, but each after what it needs.
    pub moves: Vec<Move>,
    /// How many files are in a tangle after all of them.
    pub left: usize,
}

/// Top-level definitions of one file, and where they should be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The path of the file from which they are imported now.
    pub file: String,
    /// Their names.
    pub symbols: Vec<String>,
    /// The path of the file from which they are to be imported.
    pub to: String,
    /// Their size. It is 0 for a [redirect](Self::is_redirect).
    pub lines: u32,
    /// The files that leave the tangle with this step. Some steps free files only together with later ones.
    pub frees: Vec<String>,
    /// Whether `to` does not exist yet.
    pub is_new_file: bool,
    /// Whether `depgraph move` works on the language.
    pub is_automatic: bool,
}

impl Move {
    /// Whether `to` defines the symbols already, and `file` only passes them on. Only imports change then.
    pub fn is_redirect(&self) -> bool {
        self.lines == 0
    }
}

impl Projection<'_> {
    /// The moves for a tangle of this projection. `None` unless that is one of files, and the graph has symbols.
    pub fn moves(&self, tangle: &Tangle) -> Option<MovePlan> {
        let symbols = self.graph().symbols().filter(|_| tangle.level == Level::File)?;
        let mut survey = Survey::new(self, symbols, tangle);
        let split = survey.graph.split(ALLOWANCE);
        Some(steps::plan(&survey, &split))
    }
}
