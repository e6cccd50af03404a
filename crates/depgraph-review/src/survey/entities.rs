//! Stored entities and their relations: classes that an ORM maps, Prisma models, or else SQL tables.
//!
//! A class is an entity if its text has an ORM's mark, or if it extends one. A relation is the first entity named
//! after a relation's mark, or, where the ORM needs none, any entity named in the body.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{Location, ReferenceKind, SymbolId, SymbolKind, Symbols, Target, is_auxiliary};

use super::{Kind, Technology, has_extension, is_product, words};
use crate::Subject;
use crate::finding::place;
use crate::structure::Structure;

const HEADER_MARKS: [&str; 11] = [
    "models.Model",
    "db.Model",
    "table=True",
    "@Entity",
    "@Table",
    "[Table(",
    "ORM\\Entity",
    "< ApplicationRecord",
    "< ActiveRecord::Base",
    "extends Model",
    "Queryable",
];
const BODY_MARKS: [&str; 3] = ["__tablename__ =", "gorm.Model", "gorm:\""];
const ABSTRACT_MARKS: [&str; 4] = ["abstract = True", "__abstract__ = True", "abstract_class", "abstract class"];
/// In lower case.
const RELATION_MARKS: [&str; 11] = [
    "foreignkey",
    "foreign_key",
    "manytoone",
    "manytomany",
    "onetoone",
    "belongs_to",
    "belongsto",
    "has_and_belongs_to_many",
    "references ",
    "@relation",
    "joincolumn",
];
/// How many words after a mark its target may stand.
const RELATION_WORDS: usize = 12;
const TENANT_KEYS: [&str; 6] = ["tenant", "tenantid", "organizationid", "organisationid", "orgid", "workspaceid"];

pub struct Entity {
    pub name: String,
    pub place: Location,
    /// The entities that it holds a key of.
    pub relations: BTreeSet<usize>,
    pub has_tenant_key: bool,
}

struct Definition {
    name: String,
    place: Location,
    /// With those of its abstract bases.
    body: String,
    is_abstract: bool,
}

pub(super) fn find(
    subject: &Subject,
    structure: &Structure,
    technologies: &[Technology],
    caveats: &mut Vec<String>,
) -> Vec<Entity> {
    let classes = structure.graph.symbols().map(|symbols| classes(subject, structure, symbols, technologies));
    let mut found = classes.unwrap_or_default();
    found.extend(declared(subject, "prisma", &["model"], '}', caveats));
    if found.is_empty() {
        found = declared(subject, "sql", &["create", "table"], ';', caveats);
    }
    found.retain(|definition| !definition.is_abstract);
    let numbers: BTreeMap<_, _> = found.iter().enumerate().map(|(number, found)| (key(&found.name), number)).collect();
    let entity = |(number, definition): (usize, Definition)| {
        let lower = definition.body.to_lowercase();
        let entity_in = |word: &str| numbers.get(&key(word)).copied().filter(|&other| other != number);
        let marks = RELATION_MARKS.iter().flat_map(|mark| lower.match_indices(mark));
        let mut relations: BTreeSet<_> =
            marks.filter_map(|(at, _)| words(&lower[at..]).take(RELATION_WORDS).find_map(entity_in)).collect();
        if has_extension(&definition.place.file, &["prisma", "go"]) {
            // `author User` holds a key. `posts Post[]` is the other end of one.
            let fields = definition.body.lines().filter(|line| !line.contains("[]"));
            relations = fields.filter_map(|line| entity_in(words(line).nth(1)?)).collect();
        }
        let code = lower.lines().filter_map(|line| line.split('#').next()?.split("//").next()?.split("--").next());
        let has_tenant_key = code.flat_map(words).any(|word| TENANT_KEYS.contains(&word.replace('_', "").as_str()));
        Entity { name: definition.name, place: definition.place, relations, has_tenant_key }
    };
    found.into_iter().enumerate().map(entity).collect()
}

/// The same for `OrderItem`, `order_item` and `order_items`.
fn key(name: &str) -> String {
    name.to_lowercase().replace('_', "").trim_end_matches('s').to_owned()
}

fn classes(subject: &Subject, structure: &Structure, symbols: &Symbols, used: &[Technology]) -> Vec<Definition> {
    let mapping: BTreeSet<_> = used.iter().filter(|used| used.kind == Kind::Orm).flat_map(Technology::files).collect();
    let mut candidates: BTreeMap<SymbolId, Definition> = BTreeMap::new();
    let mut pending = Vec::new();
    for file in structure.file_ids() {
        let path = structure.path(file);
        let is_likely = mapping.contains(&file) || path.to_lowercase().contains("model");
        let is_current = is_product(structure, file) && !path.contains("migrat");
        let Some(text) = (is_likely && is_current).then(|| (subject.read)(path)).flatten() else { continue };
        let is_class = |id| symbols.get(id).kind == SymbolKind::Class;
        let is_outer = |id| symbols.get(id).parent.is_some_and(|parent| !is_class(parent));
        for id in symbols.in_file(file).filter(|&id| is_class(id) && is_outer(id)) {
            let class = symbols.get(id);
            let Some(body) = text.get(class.span.start as usize..class.span.end as usize) else { continue };
            let header = text.get(class.span.start as usize..class.body_start as usize).unwrap_or_default();
            let has = |text: &str, marks: &[&str]| marks.iter().any(|mark| has_whole(text, mark));
            if has(header, &HEADER_MARKS) || BODY_MARKS.iter().any(|mark| body.contains(mark)) {
                pending.push(id);
            }
            let (name, place) = (class.name.to_string(), place(path, class.line, &class.name));
            let is_abstract = has(body, &ABSTRACT_MARKS) || name == "ApplicationRecord";
            candidates.insert(id, Definition { name, place, body: body.to_owned(), is_abstract });
        }
    }
    let mut found = BTreeMap::new();
    while let Some(id) = pending.pop() {
        let Some(definition) = candidates.remove(&id) else { continue };
        for heir in symbols.references_to(Target::Symbol(id)).filter(|used| used.kind == ReferenceKind::Inheritance) {
            if let Some(child) = candidates.get_mut(&heir.from).filter(|_| definition.is_abstract) {
                child.body.push_str(&definition.body);
            }
            pending.push(heir.from);
        }
        found.insert(id, definition);
    }
    found.into_values().collect()
}

/// Whether `mark` occurs in `text`, and not just as a part of a longer name.
fn has_whole(text: &str, mark: &str) -> bool {
    let joins = |left: &str, right: &str| left.ends_with(char::is_alphabetic) && right.starts_with(char::is_alphabetic);
    text.match_indices(mark).any(|(at, _)| !joins(&text[..at], mark) && !joins(mark, &text[at + mark.len()..]))
}

/// The blocks that open with the words `opening` and close with `end`, in files with this `extension`.
fn declared(
    subject: &Subject,
    extension: &str,
    opening: &[&str],
    end: char,
    caveats: &mut Vec<String>,
) -> Vec<Definition> {
    let mut found: BTreeMap<String, Definition> = BTreeMap::new();
    for path in subject.paths.iter().filter(|path| has_extension(path, &[extension]) && !is_auxiliary(path)) {
        let Some(text) = (subject.read)(path) else {
            caveats.push(format!("{path} is too large, or could not be read"));
            continue;
        };
        let mut open: Option<Definition> = None;
        for (number, line) in (1..).zip(text.lines()) {
            let head = line.split(['(', '{']).next().unwrap_or_default();
            let opens = words(head).map(str::to_lowercase).take(opening.len()).eq(opening.iter().copied());
            if let Some(name) = words(head).skip(opening.len()).last().filter(|_| opens && open.is_none()) {
                let place = place(path, number, name);
                open = Some(Definition { name: name.to_owned(), place, body: String::new(), is_abstract: false });
            }
            if let Some(definition) = &mut open {
                definition.body.extend([line, "\n"]);
            }
            if let Some(definition) = open.take_if(|_| line.contains(end)) {
                found.insert(key(&definition.name), definition);
            }
        }
    }
    found.into_values().collect()
}
