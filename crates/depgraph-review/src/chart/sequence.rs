//! One request as a sequence: its caller, its handler, and the project's own functions that the handler calls.

use std::collections::BTreeSet;
use std::fmt::Write;

use askama::Template;
use depgraph_core::{FileId, HttpCall};
use depgraph_render::internal::{mermaid_label, printable};

use super::calls::{Calls, is_made};
use super::drawing::shortened;
use super::{Figure, MATCHED_BY_PATH, Style, room_for};
use crate::prose::{code, names};
use crate::structure::Structure;
use crate::survey::{file_name, is_product};

const MOST_ACTORS: usize = 5;
const MOST_CALLS: usize = 8;
const LONGEST_MESSAGE: usize = 28;
const LANE: usize = 192;
const ROW: usize = 34;
const FIRST_ROW: usize = 84;

struct Message {
    from: usize,
    to: usize,
    label: String,
    /// Said under the arrow.
    note: Option<&'static str>,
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

/// Of the requests that the product makes to itself, the one whose handler does the most, if possible drawn whole.
pub fn figure(structure: &Structure) -> Option<Figure> {
    let symbols = structure.graph.symbols();
    let is_own =
        |call: &&HttpCall| is_product(structure, call.file) && !call.is_bridged && is_made(structure.graph, call);
    let served = structure.graph.endpoints().iter().filter(|endpoint| is_product(structure, endpoint.file));
    let called = served.filter_map(|endpoint| {
        let caller = endpoint.callers.iter().find(is_own)?;
        Some((endpoint, caller, symbols.map(|symbols| Calls::of(symbols, endpoint)).unwrap_or_default()))
    });
    let called: Vec<_> = called.collect();
    let is_drawn_whole = |calls: &Calls| {
        let files: BTreeSet<_> = calls.known.iter().map(|call| call.file).collect();
        calls.unknown.is_empty() && (2..=MOST_CALLS).contains(&calls.known.len()) && files.len() + 2 <= MOST_ACTORS
    };
    let worth = |calls: &Calls| (is_drawn_whole(calls), calls.known.len(), calls.has_handler);
    let (endpoint, caller, calls) = called.iter().rev().max_by_key(|(_, _, calls)| worth(calls))?;

    let mut files = vec![caller.file, endpoint.file];
    let (mut drawn, mut left_out): (Vec<_>, Vec<_>) = (Vec::new(), Vec::new());
    for call in symbols.map(|symbols| calls.weightiest_first(symbols)).unwrap_or_default() {
        let is_new = !files.contains(&call.file);
        if drawn.len() < MOST_CALLS && (!is_new || files.len() < MOST_ACTORS) {
            files.extend(is_new.then_some(call.file));
            drawn.push(call);
        } else {
            left_out.push(call.label.as_str());
        }
    }
    let request = format!("{} {}", endpoint.method, endpoint.path);
    let mut messages =
        vec![Message { from: 0, to: 1, label: request.clone(), note: None, class: Style::Http.as_str() }];
    files.truncate(2);
    for call in calls.known.iter().filter(|call| drawn.contains(call)) {
        files.extend((!files.contains(&call.file)).then_some(call.file));
        let to = files.iter().position(|&actor| actor == call.file);
        let note = call.is_overridden(structure.graph).then_some("or an override");
        messages.extend(to.map(|to| Message {
            from: 1,
            to,
            label: call.label.clone(),
            note,
            class: Style::Plain.as_str(),
        }));
    }
    messages.push(Message { from: 1, to: 0, label: "response".to_owned(), note: None, class: "http reply" });
    let actor = |&file: &FileId| {
        let folder = structure.graph.file(file).module();
        (shortened(file_name(structure.path(file)), 21), shortened(folder, 26))
    };
    let sequence = Sequence { actors: files.iter().map(actor).collect(), messages };
    let handled = if calls.has_handler {
        ", and the functions of the project's other files that its handler is seen to call, itself or through \
         helpers. They are in the order of the text, and not every request makes them all."
    } else {
        ", and the file with its route. The handler is no named function, so what it calls is not drawn."
    };
    let origin = code(&format!("{}:{}", structure.path(caller.file), caller.line));
    let mut caption = format!("{}, called at {origin}{handled}{MATCHED_BY_PATH}", code(&request));
    if !left_out.is_empty() {
        let _ = write!(caption, " It shows those that run the most code. There is no room for {}.", names(left_out));
    }
    if !calls.unknown.is_empty() {
        let unknown = names(calls.unknown.iter().map(String::as_str));
        let _ = write!(caption, " It also calls {unknown} on objects whose type is not known.");
    }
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
        for Message { from, to, label, note, .. } in &self.messages {
            let label = &note.map_or_else(|| label.clone(), |note| format!("{label} {note}"));
            let _ =
                writeln!(text, "    p{from}{}p{to}: {}", if to < from { "-->>" } else { "->>" }, mermaid_label(label));
        }
        text
    }
}
