//! The end of every report: what was not understood.

use depgraph_core::{Graph, SkipReason, UnresolvedReason};

use crate::{Document, Options, Text, Tone, count};

impl Document {
    /// Ends the report with what was not understood: the gaps of `graph`, and `caveats` such as missing history.
    /// They are counted, or listed if `options` is verbose.
    pub fn not_understood(&mut self, graph: &Graph, caveats: &[String], options: &Options) -> &mut Self {
        let unresolved =
            |keep: fn(UnresolvedReason) -> bool| graph.unresolved().iter().filter(|gap| keep(gap.reason)).count();
        let skipped = |keep: fn(SkipReason) -> bool| graph.skipped().iter().filter(|gap| keep(gap.reason)).count();
        let gaps = [
            (unresolved(|reason| reason != UnresolvedReason::Computed), "import", "unresolved"),
            (unresolved(|reason| reason == UnresolvedReason::Computed), "import", "computed at run time"),
            (skipped(SkipReason::is_partial), "file", "partly understood"),
            (skipped(SkipReason::is_warning), "file", "not read"),
            (
                skipped(|reason| !reason.is_warning() && !reason.is_partial()),
                "path",
                "skipped as third-party or generated",
            ),
        ];
        let counted: Vec<_> =
            gaps.iter().filter(|gap| gap.0 > 0).map(|&(n, noun, what)| format!("{} {what}", count(n, noun))).collect();
        if counted.is_empty() && caveats.is_empty() {
            return self.paragraph(Text::new().dim("Nothing was skipped, and every import was understood."));
        }
        let parts: Vec<_> = counted.iter().chain(caveats).map(|part| part.trim_end_matches('.')).collect();
        let summary = Text::new().toned(Tone::Warn, "Not understood:").plain(format!(" {}.", parts.join("; ")));
        if !options.verbose {
            return self.paragraph(if counted.is_empty() { summary } else { summary.dim(" --verbose lists them.") });
        }
        self.paragraph(summary);
        for gap in graph.unresolved() {
            let place = Text::new().evidence(&graph.file(gap.file).path, gap.evidence.line, &gap.evidence.text);
            self.item(0, place.plain(format!("  ({})", gap.reason.as_str())));
        }
        for gap in graph.skipped() {
            self.item(0, Text::new().code(&gap.path).plain(format!("  {} ({})", gap.detail, gap.reason.as_str())));
        }
        self
    }
}
