//! The review without its pictures: text, Markdown and JSON.

use std::io::{self, Write};

use depgraph_core::Location;
use depgraph_render::internal::{Document, Text, Tone, write_json};
use depgraph_render::{Format, Options};

use crate::Review;
use crate::finding::Verdict;
use crate::page::effects;
use crate::wire::ReviewReport;

const SHOWN_PLACES: usize = 3;

pub fn write(review: &Review, page: &str, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    if options.format == Format::Json {
        write_json(&ReviewReport::new(review, page), review.graph, out)
    } else {
        document(review, page, options).write(options, out)
    }
}

fn document(review: &Review, page: &str, options: &Options) -> Document {
    let verdict = format!(": {}. {}", review.health.as_str(), review.reason);
    let mut document = Document::new(Text::new().plain("Review of ").code(review.name).plain(verdict));
    let list = |document: &mut Document, places: &[Location]| {
        let limit = options.limit(SHOWN_PLACES);
        for place in places.iter().take(limit) {
            document.item(1, Text::new().evidence(&place.file, place.line, &place.text));
        }
        document.more(1, places.len(), limit);
    };
    for section in &review.sections {
        document.heading(section.principle.title.as_str());
        for finding in &section.findings {
            let tone = match finding.verdict {
                Verdict::Risk => Tone::Bad,
                Verdict::Concern => Tone::Warn,
                Verdict::Strength => Tone::Good,
            };
            let start = Text::new().toned(tone, finding.verdict.label()).plain(format!(": {}. ", finding.title));
            list(document.item(0, start.then(finding.detail.text())), &finding.places);
        }
        if !section.is_assessed {
            document.item(0, Text::new().dim(format!("Not assessed. {}", section.limits.join(" "))));
        } else if section.findings.is_empty() {
            document.item(0, "No material findings.");
        }
    }
    if !review.advice.changes.is_empty() {
        document.heading("Recommended changes");
    }
    for (number, change) in (1..).zip(&review.advice.changes) {
        let mut text = Text::new().strong(format!("#{number}")).plain(" ").then(change.title.text());
        text = text.plain(". ").then(change.how.text());
        if let Some(command) = &change.command {
            text = text.plain(" Run ").code(command).plain(".");
        }
        for effect in effects(&review.metrics, &change.after) {
            text = text.dim(format!(" {}: {} → {}.", effect.name, effect.before, effect.after));
        }
        list(document.item(0, text), &change.places);
    }
    document.paragraph(Text::new().plain("The page is at ").code(page));
    document.not_understood(review.graph, &review.caveats, options);
    document
}
