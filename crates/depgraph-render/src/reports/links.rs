//! Links in words, for the reports that list them.

use depgraph_core::{EdgeKind, Link, Projection};

use crate::Text;

/// How much of a statement is quoted in a list, where the line must also hold the names.
const QUOTED_CHARACTERS: usize = 64;

/// `from → to`.
pub(crate) fn arrow(projection: &Projection, link: &Link) -> Text {
    Text::new().code(projection.name(link.from)).plain(" → ").code(projection.name(link.to))
}

/// `file:line` and the text of each statement behind `link`, those of the strongest kind first.
pub(crate) fn statements(projection: &Projection, link: &Link) -> impl Iterator<Item = Text> {
    let mut all: Vec<_> = projection.evidence(link).collect();
    all.sort_by_key(|(_, evidence)| evidence.runtime_kind());
    all.into_iter().map(|(edge, evidence)| {
        let quoted = match evidence.text.char_indices().nth(QUOTED_CHARACTERS) {
            Some((end, _)) => format!("{}…", &evidence.text[..end]),
            None => evidence.text.to_string(),
        };
        let place = Text::new().evidence(&projection.graph().file(edge.from).path, evidence.line, &quoted);
        place.then(kind_mark(evidence.runtime_kind()))
    })
}

/// ` (lazy)` and the like. The usual kind goes without saying.
pub(crate) fn kind_mark(kind: EdgeKind) -> Text {
    if kind == EdgeKind::Load { Text::new() } else { Text::new().dim(format!(" ({})", kind.as_str())) }
}
