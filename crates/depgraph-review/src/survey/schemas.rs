//! The entities of schema files, which are in no language of the graph.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{Location, Relation};

use super::entities::{Entity, is_tenant_key};
use super::{has_extension, is_aside};
use crate::Subject;
use crate::finding::place;

pub struct Syntax {
    extension: &'static str,
    /// The words before an entity's name, in lower case.
    opening: &'static [&'static str],
    end: char,
    comment: &'static str,
    /// The names of the entities that a line holds a key of.
    targets: fn(&str) -> Vec<&str>,
}

/// `author User @relation(fields: [authorId])` holds a key. The other end has no `fields`.
pub const PRISMA: Syntax = Syntax {
    extension: "prisma",
    opening: &["model"],
    end: '}',
    comment: "//",
    targets: |line| words(line).nth(1).filter(|_| line.contains("fields:")).into_iter().collect(),
};

pub const SQL: Syntax =
    Syntax { extension: "sql", opening: &["create", "table"], end: ';', comment: "--", targets: referenced_tables };

struct Block {
    name: String,
    place: Location,
    /// Without their comments.
    lines: Vec<String>,
}

/// The entities in the files of this `syntax`. In their relations, the first has the position `first`.
pub fn entities(subject: &Subject, syntax: &Syntax, first: usize, caveats: &mut Vec<String>) -> Vec<Entity> {
    let mut blocks = BTreeMap::new();
    for path in subject.paths.iter().filter(|path| has_extension(path, &[syntax.extension]) && !is_aside(path)) {
        match (subject.read)(path) {
            Some(text) => blocks.extend(blocks_in(path, &text, syntax).map(|block| (block.name.to_lowercase(), block))),
            None => caveats.push(format!("{path} is too large, or could not be read")),
        }
    }
    let positions: BTreeMap<_, _> = blocks.keys().cloned().zip(first..).collect();
    let entity = |Block { name, place, lines }| {
        let targets = lines.iter().flat_map(|line| (syntax.targets)(line));
        let targets: BTreeSet<_> = targets.filter_map(|name| positions.get(&name.to_lowercase())).collect();
        let relations = targets.into_iter().map(|&to| Relation { to, is_many_to_many: false }).collect();
        Entity { name, place, relations, has_tenant_key: lines.iter().flat_map(|line| words(line)).any(is_tenant_key) }
    };
    blocks.into_values().map(entity).collect()
}

fn blocks_in(path: &str, text: &str, syntax: &Syntax) -> impl Iterator<Item = Block> {
    let mut open: Option<Block> = None;
    (1..).zip(text.lines()).filter_map(move |(number, line)| {
        let line = line.split(syntax.comment).next().unwrap_or_default();
        let (head, body) = line.split_once(['(', '{']).unwrap_or((line, ""));
        let opens = words(head).map(str::to_lowercase).take(syntax.opening.len()).eq(syntax.opening.iter().copied());
        match (&mut open, words(head).skip(syntax.opening.len()).last().filter(|_| opens)) {
            (Some(block), _) => block.lines.push(line.to_owned()),
            (None, Some(name)) => {
                open = Some(Block {
                    name: name.to_owned(),
                    place: place(path, number, name),
                    lines: vec![body.to_owned()],
                });
            }
            (None, None) => {}
        }
        open.take_if(|_| line.contains(syntax.end))
    })
}

/// `users` for `REFERENCES public."users" (id)`.
fn referenced_tables(line: &str) -> Vec<&str> {
    let tokens: Vec<_> = line.split_whitespace().collect();
    let names = tokens.windows(2).filter(|pair| pair[0].eq_ignore_ascii_case("references")).map(|pair| pair[1]);
    names.filter_map(|name| words(name.split(['(', ',']).next()?).last()).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
