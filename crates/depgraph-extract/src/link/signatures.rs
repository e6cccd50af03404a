//! Reads the table in which an ecosystem describes its standard library.
//!
//! ```text
//! # A comment.
//! Array ReadonlyArray<T>: Iterable<T>        a type with two names, its parameter and its supertypes
//!   length: _                                a field
//!   at pop(_) -> T                           two methods. Static ones are written alike
//!   map((T, _) -> U) -> Array<U>
//!   push(T...) -> _
//!   sort(key: (T) -> ?) -> Self
//!   [index]: T                               what an operator gives
//!   [new](Iterable<T>) -> Array<T>           calling the type. `[call]` is calling a value
//! final [string] String                      no other type converts to it, and all its supertypes are listed
//!   *: _                                     every other member
//! zip(Iterable<A>, Iterable<B>) -> Iterator<(A, B)>
//! [iterate] = iterator() [iterate]           what an operator does with a value of the project's
//! [missing] = __getattr__()                  what serves the members that such a value lacks
//! ```
//!
//! A capital letter is a type parameter, and `Self` the receiver. `?` is unknown, and `_` a value that holds nothing
//! of the project's. `(A, B)` is a tuple, `A | B` a union, and `typeof<T>` the class of `T`. A repeated name is an
//! overload, chosen by the count and types of the arguments. `[string]` and `[tuple]<T>` name the types of literals.
//! `X`, `Y` and `Z` take the type arguments that a call writes out, in that order.
//!
//! Where the types of arguments are checked, `[scalar]` lists the types of text and numbers as its supertypes, and
//! `[holds-scalar]` the other types of the table that one of those may be used as.

use depgraph_core::FileId;
use rustc_hash::FxHashMap;

use super::tables::{Key, key};
use super::value::{Label, Shape, Value, Variable};
use crate::facts::{ExprId, Operator, Passing};

#[derive(Default)]
pub(super) struct Signatures {
    /// Types and free functions.
    names: FxHashMap<Key, Label>,
    types: Vec<StandardType>,
    functions: Vec<Vec<StandardSignature>>,
    /// For each operator, the ways in which a project's type may implement it.
    protocols: FxHashMap<Key, Vec<Vec<Step>>>,
    /// Whether anything in it is a smart pointer.
    pub dereferences: bool,
}

#[derive(Default)]
pub(super) struct StandardType {
    pub variables: Vec<Value>,
    pub supertypes: Vec<Value>,
    pub is_final: bool,
    pub members: FxHashMap<Key, StandardMember>,
}

#[derive(Clone)]
pub(super) enum StandardMember {
    Field(Value),
    Function(u16),
}

#[derive(Clone)]
pub(super) struct StandardSignature {
    pub parameters: Vec<Slot>,
    pub result: Value,
}

/// A parameter, with its type.
#[derive(Clone)]
pub(super) struct Slot {
    pub name: Key,
    pub passing: Passing,
    pub optional: bool,
    pub ty: Value,
    /// Where the project's source gives that type.
    pub written: Option<(FileId, ExprId)>,
}

impl Slot {
    pub(super) fn new(name: Key, passing: Passing, optional: bool, ty: Value) -> Self {
        Self { name, passing, optional, ty, written: None }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Read(Key),
    Call(Key),
    Operator(Key),
}

impl Signatures {
    /// The error names the line that is wrong.
    pub(super) fn parse(text: &'static str) -> Result<Self, String> {
        let mut table = Self { dereferences: text.contains(Operator::Deref.as_str()), ..Self::default() };
        let lines = || text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
        let wrong = |line: &str| format!("cannot read the signature `{}`", line.trim());
        // Types may be used before they are described.
        for line in lines().filter(|line| !line.starts_with(' ')) {
            let mut reader = Reader::new(line);
            reader.eat("final");
            let names = reader.names();
            if !matches!(reader.peek(), "(" | "=") {
                table.names.extend(names.iter().map(|name| (key(name), Label::Type(table.types.len() as u16))));
                table.types.push(StandardType::default());
            }
        }
        let mut owner = None;
        for line in lines() {
            let mut reader = Reader::new(line);
            if line.starts_with(' ') {
                owner.and_then(|owner| table.read_member(&mut reader, owner)).ok_or_else(|| wrong(line))?;
            } else {
                owner = None;
                table.read_top_level(&mut reader, &mut owner).ok_or_else(|| wrong(line))?;
            }
            if !reader.peek().is_empty() {
                return Err(wrong(line));
            }
        }
        Ok(table)
    }

    pub(super) fn label(&self, name: Key) -> Label {
        self.names.get(&name).copied().unwrap_or_default()
    }

    pub(super) fn type_of(&self, label: Label) -> Option<&StandardType> {
        let Label::Type(position) = label else { return None };
        self.types.get(usize::from(position))
    }

    /// Whether some type has a member of this name.
    pub(super) fn lists_member(&self, name: Key) -> bool {
        self.types.iter().any(|ty| ty.members.contains_key(&name))
    }

    pub(super) fn function(&self, position: u16) -> &[StandardSignature] {
        self.functions.get(usize::from(position)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn protocols(&self, operator: Key) -> &[Vec<Step>] {
        self.protocols.get(&operator).map_or(&[], Vec::as_slice)
    }

    fn read_top_level(&mut self, reader: &mut Reader, owner: &mut Option<usize>) -> Option<()> {
        let is_final = reader.eat("final");
        let names = reader.names();
        if reader.eat("=") {
            self.protocols.entry(key(names.first()?)).or_default().push(reader.steps());
        } else if reader.peek() == "(" {
            let signature = self.read_signature(reader)?;
            for name in names {
                let known = if let Label::Function(position) = self.label(key(name)) { Some(position) } else { None };
                let position = self.add_overload(known, &signature);
                self.names.insert(key(name), Label::Function(position));
            }
        } else {
            let Label::Type(position) = self.label(key(names.first()?)) else { return None };
            let variables = if reader.eat("<") { self.read_list(reader, ">")? } else { Vec::new() };
            let supertypes = if reader.eat(":") { self.read_list(reader, "")? } else { Vec::new() };
            let position = *owner.insert(usize::from(position));
            self.types[position] = StandardType { variables, supertypes, is_final, members: FxHashMap::default() };
        }
        Some(())
    }

    fn read_member(&mut self, reader: &mut Reader, owner: usize) -> Option<()> {
        let names = reader.names();
        if reader.eat(":") {
            let field = StandardMember::Field(self.read_type(reader)?);
            self.types[owner].members.extend(names.iter().map(|name| (key(name), field.clone())));
            return Some(());
        }
        let signature = self.read_signature(reader)?;
        for name in names {
            let known = match self.types[owner].members.get(&key(name)) {
                Some(&StandardMember::Function(position)) => Some(position),
                _ => None,
            };
            let position = self.add_overload(known, &signature);
            self.types[owner].members.insert(key(name), StandardMember::Function(position));
        }
        Some(())
    }

    fn add_overload(&mut self, function: Option<u16>, signature: &StandardSignature) -> u16 {
        let position = function.unwrap_or_else(|| {
            self.functions.push(Vec::new());
            self.functions.len() as u16 - 1
        });
        self.functions[usize::from(position)].push(signature.clone());
        position
    }

    fn read_signature(&self, reader: &mut Reader) -> Option<StandardSignature> {
        reader.expect("(")?;
        let mut parameters = Vec::new();
        while !reader.eat(")") {
            let name = reader.keyword();
            let ty = self.read_type(reader)?;
            let passing = match (reader.eat("..."), name) {
                (true, _) => Passing::Rest,
                (false, Some(_)) => Passing::Either,
                (false, None) => Passing::Positional,
            };
            parameters.push(Slot::new(key(name.unwrap_or_default()), passing, name.is_some(), ty));
            reader.eat(",");
        }
        reader.expect("->")?;
        Some(StandardSignature { parameters, result: self.read_type(reader)? })
    }

    fn read_list(&self, reader: &mut Reader, end: &str) -> Option<Vec<Value>> {
        let mut types = Vec::new();
        while !reader.eat(end) {
            types.push(self.read_type(reader)?);
            reader.eat(",");
        }
        Some(types)
    }

    fn read_type(&self, reader: &mut Reader) -> Option<Value> {
        let mut alternatives = vec![self.read_alternative(reader)?];
        while reader.eat("|") {
            alternatives.push(self.read_alternative(reader)?);
        }
        Some(Value::union_of(alternatives))
    }

    fn read_alternative(&self, reader: &mut Reader) -> Option<Value> {
        if reader.eat("(") {
            let mut parts = self.read_list(reader, ")")?;
            let is_function = reader.eat("->");
            if is_function {
                parts.push(self.read_type(reader)?);
            }
            return Some(Value::from(if is_function { Shape::Function } else { Shape::Tuple }).with_parts(parts));
        }
        let name = reader.name()?;
        let arguments = if reader.eat("<") { self.read_list(reader, ">")? } else { Vec::new() };
        Some(match (name, name.as_bytes()) {
            ("?", _) => Value::default(),
            ("_", _) => Value::plain(),
            ("Self", _) => Shape::Parameter(Variable::Receiver).into(),
            ("typeof", _) => arguments.into_iter().next()?.type_of(),
            (_, &[letter @ b'A'..=b'Z']) => Shape::Parameter(Variable::Standard(letter)).into(),
            _ => {
                let label = Some(self.label(key(name))).filter(|label| matches!(label, Label::Type(_)))?;
                Value::labelled(Shape::ForeignValue, label).with_parts(arguments)
            }
        })
    }
}

/// The rest of one line.
struct Reader(&'static str);

impl Reader {
    const MARKS: [&str; 10] = ["->", "...", "(", ")", "<", ">", ",", ":", "|", "="];

    fn new(line: &'static str) -> Self {
        Self(line.trim())
    }

    /// The next mark or name. Empty at the end.
    fn peek(&self) -> &'static str {
        let is_boundary = |at: usize| Self::MARKS.iter().find(|mark| self.0[at..].starts_with(**mark)).copied();
        is_boundary(0).unwrap_or_else(|| {
            let end = self.0.char_indices().find(|&(at, letter)| letter == ' ' || is_boundary(at).is_some());
            &self.0[..end.map_or(self.0.len(), |(at, _)| at)]
        })
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.0 = self.0[token.len()..].trim_start();
        }
        is_next
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    fn name(&mut self) -> Option<&'static str> {
        let name = Some(self.peek()).filter(|next| !next.is_empty() && !Self::MARKS.contains(next))?;
        self.eat(name);
        Some(name)
    }

    fn names(&mut self) -> Vec<&'static str> {
        std::iter::from_fn(|| self.name()).collect()
    }

    /// The `key` of `key: T`.
    fn keyword(&mut self) -> Option<&'static str> {
        let mut ahead = Self(self.0);
        let name = ahead.name().filter(|_| ahead.eat(":"))?;
        *self = ahead;
        Some(name)
    }

    fn steps(&mut self) -> Vec<Step> {
        let mut steps = Vec::new();
        while let Some(name) = self.name() {
            let is_call = self.eat("(") && self.eat(")");
            steps.push(match name.starts_with('[') {
                _ if is_call => Step::Call(key(name)),
                true => Step::Operator(key(name)),
                false => Step::Read(key(name)),
            });
        }
        steps
    }
}

#[cfg(test)]
mod tests {
    use super::Signatures;
    use crate::ecosystem::ECOSYSTEMS;

    #[test]
    fn every_table_can_be_read() {
        for ecosystem in ECOSYSTEMS {
            assert_eq!(Signatures::parse(ecosystem.rules.signatures).err(), None);
        }
    }

    #[test]
    fn a_type_that_the_table_lacks_is_an_error() {
        let error = Signatures::parse("List<T>\n  first() -> Option<T>").err();
        assert_eq!(error.as_deref(), Some("cannot read the signature `first() -> Option<T>`"));
    }
}
