//! What a check says.

use depgraph_core::Location;
use depgraph_render::internal::printable;

use crate::prose::Prose;

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Risk,
    Concern,
    Strength,
}

impl Verdict {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Risk => "risk",
            Self::Concern => "concern",
            Self::Strength => "strength",
        }
    }

    pub const fn label(self) -> &'static str {
        match self {
            Self::Risk => "Risk",
            Self::Concern => "Concern",
            Self::Strength => "Strength",
        }
    }

    pub const fn risk_if(severe: bool) -> Self {
        if severe { Self::Risk } else { Self::Concern }
    }

    pub fn finding(self, title: impl AsRef<str>, detail: impl Into<Prose>) -> Finding {
        let title = printable(title.as_ref()).into_owned();
        Finding { check: "", verdict: self, title, detail: detail.into(), places: Vec::new(), remedy: None }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    /// The name of its check, which is filled in when that returns.
    pub check: &'static str,
    pub verdict: Verdict,
    pub title: String,
    /// The figure, and why it matters.
    pub detail: Prose,
    /// The weightiest first.
    pub places: Vec<Location>,
    /// A change that edits just these places: its title, and how to make it.
    pub remedy: Option<(&'static str, &'static str)>,
}

impl Finding {
    pub fn at(mut self, places: impl IntoIterator<Item = Location>) -> Self {
        self.places.extend(places);
        self
    }

    pub fn remedy(self, title: &'static str, how: &'static str) -> Self {
        Self { remedy: Some((title, how)), ..self }
    }
}

/// The findings of a check that ran, or why the source cannot answer it.
pub type Outcome = Result<Vec<Finding>, String>;

/// `text` at `line` of `file`, or about the whole file if `line` is 0.
pub fn place(file: &str, line: u32, text: impl AsRef<str>) -> Location {
    Location::new(file, line, text.as_ref())
}
