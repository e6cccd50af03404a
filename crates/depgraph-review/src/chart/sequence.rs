//! One request as a sequence: its caller, its handler, and the project's own functions that the handler calls.

use std::fmt::Write;

use askama::Template;
use depgraph_core::{Confidence, Endpoint, FileId, HttpCall, ReferenceKind, SymbolKind, Target};
use depgraph_render::internal::{count, mermaid_label, printable};

use super::drawing::shortened;
use super::{Figure, Style, room_for};
use crate::prose::code;
use crate::structure::Structure;
use crate::survey::file_name;

const MOST_ACTORS: usize = 5;
const MOST_CALLS: usize = 6;
const LONGEST_MESSAGE: usize = 28;
const LANE: usize = 192;
const ROW: usize = 34;
const FIRST_ROW: usize = 84;

struct Message {
    from: usize,
    to: usize,
    label: String,
    /// A class of the style sheet.
    class: &'static str,
}

#[derive(Template)]
#[template(path = "sequence.html")]
struct Sequence {
    /// The name of each file, and its folder.
    actors: Vec<(String, String)>,
    messages: Vec<Message>,
}

impl Message {
    fn line(&self) -> String {
        format!("M{} 0H{}", centre(self.from), centre(self.to))
    }

    fn head(&self) -> String {
        format!("M{} 0l{} -3.5v7z", centre(self.to), if self.to > self.from { -7 } else { 7 })
    }

    /// In the first lane that it crosses, where no lifeline runs through it.
    fn label_x(&self) -> usize {
        centre(self.from.min(self.to)) + LANE / 2
    }

    fn short_label(&self) -> String {
        match self.label.split_once(' ') {
            Some((method, path)) => format!("{method} {}", shortened(path, LONGEST_MESSAGE - 6)),
            None => shortened(&self.label, LONGEST_MESSAGE),
        }
    }
}

fn centre(actor: usize) -> usize {
    actor * LANE + LANE / 2
}

/// The calls that a handler makes into other files, in the order of its text.
fn calls_of(structure: &Structure, endpoint: &Endpoint) -> Vec<(FileId, String)> {
    let Some(symbols) = structure.graph.symbols().filter(|_| !endpoint.handler.is_empty()) else { return Vec::new() };
    let Some(handler) = symbols.at(endpoint.file, endpoint.line) else { return Vec::new() };
    let mut references: Vec<_> = symbols.references_from(handler).collect();
    references.sort_by_key(|reference| reference.offset);
    let mut calls = Vec::new();
    for reference in references {
        let is_call = reference.kind == ReferenceKind::Call && reference.confidence != Confidence::Name;
        let in_body = reference.offset >= symbols.get(handler).body_start;
        if let Target::Symbol(callee) = reference.to
            && is_call
            && in_body
            && matches!(symbols.get(callee).kind, SymbolKind::Function | SymbolKind::Method)
        {
            let call = (symbols.get(callee).file, format!("{}()", symbols.get(callee).name));
            if call.0 != endpoint.file && calls.len() < MOST_CALLS && !calls.contains(&call) {
                calls.push(call);
            }
        }
    }
    calls
}

/// Of the requests that the product makes to itself, the one whose handler does the most.
pub fn figure(structure: &Structure) -> Option<Figure> {
    let counts = |call: &&HttpCall| !structure.graph.file(call.file).test;
    let called = structure.graph.endpoints().iter().filter_map(|one| Some((one, one.callers.iter().find(counts)?)));
    let (endpoint, caller) = called.clone().rev().max_by_key(|(endpoint, _)| calls_of(structure, endpoint).len())?;
    let request = format!("{} {}", endpoint.method, endpoint.path);
    let mut files = vec![caller.file, endpoint.file];
    let mut messages = vec![Message { from: 0, to: 1, label: request.clone(), class: Style::Http.as_str() }];
    for (file, label) in calls_of(structure, endpoint) {
        if !files.contains(&file) && files.len() < MOST_ACTORS {
            files.push(file);
        }
        let to = files.iter().position(|&actor| actor == file);
        messages.extend(to.map(|to| Message { from: 1, to, label, class: Style::Plain.as_str() }));
    }
    messages.push(Message { from: 1, to: 0, label: "response".to_owned(), class: "http reply" });
    let actor = |&file: &FileId| {
        let folder = structure.graph.file(file).module();
        (shortened(file_name(structure.path(file)), 21), shortened(folder, 26))
    };
    let sequence = Sequence { actors: files.iter().map(actor).collect(), messages };
    let caption = format!(
        "{}, called at {}. Of {} with a caller in the tree, its handler calls the most other code. The calls are in \
         the order of the text, and not every request makes them all.",
        code(&request),
        code(&format!("{}:{}", structure.path(caller.file), caller.line)),
        count(called.count(), "endpoint"),
    );
    let (svg, mermaid) = (sequence.to_string(), sequence.mermaid());
    Some(Figure { title: "A request".to_owned(), caption: caption.into(), svg, mermaid })
}

impl Sequence {
    fn width(&self) -> usize {
        self.actors.len() * LANE
    }

    /// In less room than this, the messages are shown as a list.
    fn room(&self) -> u16 {
        room_for(self.width() as f64).unwrap_or(u16::MAX)
    }

    fn mermaid(&self) -> String {
        let mut text = String::from("sequenceDiagram\n");
        for (number, (name, folder)) in self.actors.iter().enumerate() {
            let _ = writeln!(text, "    participant p{number} as {}", mermaid_label(&format!("{name} ({folder})")));
        }
        for Message { from, to, label, .. } in &self.messages {
            let _ =
                writeln!(text, "    p{from}{}p{to}: {}", if to < from { "-->>" } else { "->>" }, mermaid_label(label));
        }
        text
    }
}
