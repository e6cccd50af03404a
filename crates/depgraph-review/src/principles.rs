//! The principles: a Markdown file in which each `##` heading is a section of the review.

use std::collections::{BTreeMap, BTreeSet};

use crate::checks;
use crate::markdown::{self, BlockKind, Line};

const BUILT_IN: &str = include_str!("../assets/principles.md");
/// The sections that every page has.
const RESERVED_ANCHORS: [&str; 2] = ["current", "recommended"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Principle {
    pub title: String,
    pub anchor: String,
    /// The first paragraph.
    pub statement: String,
    pub checks: Vec<String>,
}

/// What a project is reviewed against.
#[derive(Clone, Debug)]
pub struct Principles {
    pub(crate) sections: Vec<Principle>,
    warnings: Vec<String>,
}

impl Principles {
    /// The principles that come with depgraph.
    pub fn built_in() -> Self {
        Self::parse(BUILT_IN)
    }

    /// Reads `markdown`. What it gets wrong is left out and listed in [`warnings`](Self::warnings).
    pub fn parse(markdown: &str) -> Self {
        let mut principles = Self { sections: Vec::new(), warnings: Vec::new() };
        let mut anchors = Anchors { taken: RESERVED_ANCHORS.map(String::from).into(), repeats: BTreeMap::new() };
        for section in sections(markdown) {
            if let Some(principle) = principles.read_section(section) {
                principles.sections.push(Principle { anchor: anchors.unique(&principle.title), ..principle });
            }
        }
        principles
    }

    /// Unknown checks and values.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether no section applies to a code base.
    pub fn is_empty(&self) -> bool {
        self.sections.is_empty()
    }

    pub(crate) fn name_check(&self, name: &str) -> bool {
        self.sections.iter().flat_map(|principle| &principle.checks).any(|check| check == name)
    }

    /// `None` if the section is not for the review of a code base.
    fn read_section(&mut self, Section { title, statement, fields }: Section) -> Option<Principle> {
        let mut principle = Principle { title: title.clone(), statement, ..Principle::default() };
        let mut applies = true;
        for (key, value) in fields {
            match key.as_str() {
                "review role" if value.starts_with("reference only") => return None,
                "applies to" => applies = self.applies_to_code(&title, &value),
                "checks" => principle.checks.extend(words(&value).map(str::to_owned)),
                _ => {}
            }
        }
        let mut seen = BTreeSet::new();
        principle.checks.retain(|name| {
            if !checks::names().any(|known| known == name) {
                let near = depgraph_core::closest(name, checks::names());
                let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                self.warnings.push(format!("\"{title}\" names the unknown check `{name}`{hint}"));
                return false;
            }
            seen.insert(name.clone())
        });
        applies.then_some(principle)
    }

    /// A section is kept unless it is plainly for designs alone.
    fn applies_to_code(&mut self, title: &str, value: &str) -> bool {
        for unknown in words(value).filter(|word| !matches!(*word, "codebase" | "design" | "both")) {
            self.warnings.push(format!("\"{title}\" applies to `{unknown}`, which is not codebase, design or both"));
        }
        words(value).next().is_none() || words(value).any(|word| word != "design")
    }
}

/// A `##` heading, and what stands under it.
#[derive(Default)]
struct Section {
    title: String,
    /// The first paragraph that is neither nested nor a field.
    statement: String,
    /// The key and value of each line like `**Key:** value`, in lower case.
    fields: Vec<(String, String)>,
}

fn sections(markdown: &str) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    for block in markdown::blocks(markdown) {
        if block.kind == BlockKind::Heading(2) {
            sections.push(Section { title: block.text(), ..Section::default() });
        } else if let Some(section) = sections.last_mut() {
            let field = |line: &Line| {
                let key = line.bold_start.trim_end_matches(':').to_lowercase();
                (key, line.text[line.bold_start.len()..].trim_start_matches([':', ' ', '\t']).to_lowercase())
            };
            let is_field = |line: &&Line| !line.bold_start.is_empty();
            section.fields.extend(block.lines.iter().filter(is_field).map(field));
            if block.kind == BlockKind::Paragraph && section.statement.is_empty() {
                let prose = block.lines.iter().skip_while(is_field).take_while(|line| !is_field(line));
                section.statement = prose.map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
            }
        }
    }
    sections
}

fn words(value: &str) -> impl Iterator<Item = &str> {
    value.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).filter(|word| !matches!(*word, "" | "and"))
}

struct Anchors {
    taken: BTreeSet<String>,
    repeats: BTreeMap<String, usize>,
}

impl Anchors {
    fn unique(&mut self, title: &str) -> String {
        let lower = title.to_lowercase();
        let parts: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).collect();
        let base = if parts.is_empty() { "section".to_owned() } else { parts.join("-") };
        let repeat = self.repeats.entry(base.clone()).or_insert(1);
        let mut anchor = base.clone();
        while !self.taken.insert(anchor.clone()) {
            *repeat += 1;
            anchor = format!("{base}-{repeat}");
        }
        anchor
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn anchors(markdown: &str) -> Vec<String> {
        Principles::parse(markdown).sections.into_iter().map(|section| section.anchor).collect()
    }

    #[test]
    fn anchors_are_unique_and_leave_the_fixed_ones_alone() {
        let markdown = "## Ports & Adapters (C#)\n## A\n## a!\n## A 2\n## Current\n## ???\n### Sub\n```\n## Code\n```";
        assert_eq!(anchors(markdown), ["ports-adapters-c", "a", "a-2", "a-2-2", "current-2", "section"]);
    }

    #[test]
    fn role_and_scope_drop_sections() {
        let markdown = "## A\n**Review role:** Reference only\n## B\n**Applies to:** design\n\
                        ## C\n**Applies to:** design, codebase\n## D\n**Applies to:** both\n## E\n**Applies to:** moon";
        assert_eq!(anchors(markdown), ["c", "d", "e"]);
        assert_eq!(Principles::parse(markdown).warnings().len(), 1);
    }

    #[test]
    fn the_built_in_file_uses_every_check_and_no_other() {
        let principles = Principles::built_in();
        assert_eq!(principles.warnings(), [""; 0]);
        let used: BTreeSet<_> = principles.sections.iter().flat_map(|s| &s.checks).map(String::as_str).collect();
        assert_eq!(used, checks::names().collect());
    }
}
