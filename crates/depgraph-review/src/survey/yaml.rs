//! The values of a YAML file, each with its line.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Index;

use depgraph_core::Location;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::Spanned;

use crate::finding::place;

pub struct Documents<'a> {
    path: &'a str,
    values: Vec<Value>,
    lines: Vec<Lines>,
}

impl<'a> Documents<'a> {
    /// `None` unless `text` is plain YAML.
    pub fn parse(path: &'a str, text: &str) -> Option<Self> {
        let values = serde_saphyr::from_str_multiple::<Value, Vec<Value>>(text).ok()?;
        Some(Self { path, values, lines: serde_saphyr::from_str_multiple::<Lines, Vec<Lines>>(text).ok()? })
    }

    pub fn roots(&self) -> impl Iterator<Item = Node<'_>> {
        self.values.iter().zip(&self.lines).map(|(value, lines)| Node { path: self.path, value, lines })
    }
}

/// A value of a YAML file, and where it stands.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub path: &'a str,
    pub value: &'a Value,
    lines: &'a Lines,
}

impl<'a> Node<'a> {
    pub fn get(self, key: &str) -> Self {
        Self { value: &self.value[key], lines: &self.lines[key], ..self }
    }

    pub fn items(self) -> impl Iterator<Item = Self> + use<'a> {
        let items = self.value.as_array().into_iter().flatten().enumerate();
        items.map(move |(position, value)| Self { value, lines: &self.lines[position], ..self })
    }

    pub fn place(self, text: &str) -> Location {
        place(self.path, self.lines.line, text)
    }
}

/// The shape of a value, with the line of each key and item. It is indexed as the value is.
#[derive(Default)]
struct Lines {
    /// 0 if there is no such value.
    line: u32,
    entries: BTreeMap<String, Lines>,
    items: Vec<Lines>,
}

static NOWHERE: Lines = Lines { line: 0, entries: BTreeMap::new(), items: Vec::new() };

impl Index<&str> for Lines {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.entries.get(key).unwrap_or(&NOWHERE)
    }
}

impl Index<usize> for Lines {
    type Output = Self;

    fn index(&self, position: usize) -> &Self {
        self.items.get(position).unwrap_or(&NOWHERE)
    }
}

impl<'de> Deserialize<'de> for Lines {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

macro_rules! scalars {
    ($($visit:ident($($type:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $type)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for Lines {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    scalars!(
        visit_unit(),
        visit_none(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element::<Spanned<Self>>()? {
            self.items.push(Self { line: item.defined.line() as u32, ..item.value });
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = entries.next_entry::<Spanned<String>, Self>()? {
            self.entries.insert(key.value, Self { line: key.defined.line() as u32, ..value });
        }
        Ok(self)
    }
}
