//! What stands before a definition's name.

use std::ops::Range;

use super::Outline;
use super::nodes::{Reading, span, walk};
use crate::syntax::SyntaxNode;

/// The kinds of nodes that attach something to a definition, in any grammar.
const ANNOTATIONS: [&str; 5] = ["annotation", "marker_annotation", "decorator", "attribute_list", "attribute_item"];

/// The keywords and annotations of a definition.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Modifiers<'t> {
    /// Each word before the name that is in no annotation or comment, and the visibility that a label above gives.
    pub keywords: Vec<&'t str>,
    /// What each annotation, decorator or attribute names, without its arguments.
    pub annotations: Vec<&'t str>,
}

impl Modifiers<'_> {
    /// Whether `keyword` is among the keywords.
    pub fn has(&self, keyword: &str) -> bool {
        self.keywords.contains(&keyword)
    }
}

impl Outline {
    /// Of the definition of `name` that spans `within`.
    pub fn modifiers(&self, name: &str, within: &Range<u32>) -> Modifiers<'_> {
        let mut modifiers = Modifiers::default();
        for reading in self.readings() {
            let (mut has_name, mut label) = (false, None);
            walk(reading.root, (), |node, (), around| {
                let is_beside_it = around.last().is_some_and(|&parent| span(parent).contains(&within.start));
                if node.kind() == self.outliner.access_label && is_beside_it && span(node).end <= within.start {
                    label = Some(reading.of(node)).filter(|_| around.len() > 1);
                }
                if has_name || span(node).end <= within.start || span(node).start >= within.end {
                    return None;
                }
                if ANNOTATIONS.contains(&node.kind()) {
                    modifiers.annotations.push(annotation_name(&reading, node));
                    return None;
                }
                if node.is_leaf() {
                    has_name = reading.of(node) == name && node.is_named();
                    modifiers.keywords.extend((!has_name).then(|| reading.of(node)));
                }
                Some(())
            });
            modifiers.keywords.extend(label);
        }
        modifiers
    }
}

fn annotation_name<'t>(reading: &Reading<'t>, annotation: SyntaxNode) -> &'t str {
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | ':');
    let written = reading.of(annotation).trim_start_matches(|c| !is_in_name(c));
    written.split(|c| !is_in_name(c)).next().unwrap_or_default()
}
