//! The places where a value of one of the project's types is used as a value of another type.

use depgraph_core::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Linker;
use super::evaluated::Evaluated;
use super::infer::Inference;
use super::outline::Outline;
use super::value::{Entity, Shape, Value};
use crate::facts::{DefId, DefKind, ExprId, ExprKind, Spaces};

/// A [`depgraph_core::Conversion`] that is not numbered yet.
pub(super) struct Converted {
    pub from: DefId,
    pub line: u32,
    pub value: Entity,
    /// One of the project's types, or the last name of a foreign one.
    pub expected: Result<Entity, Box<str>>,
    pub of_type_itself: bool,
    pub partial: bool,
}

/// A value, and a value of the type that it is used as, with the place where that type is written if it is known.
struct Site {
    given: Value,
    /// Where the value stands, or 0.
    at: u32,
    expected: Value,
    written: Option<(FileId, ExprId)>,
}

/// The type that is given, and the one that is expected.
type TypePair = (Entity, Entity);

/// For each pair of types, their differing fields under the latest type arguments. A file repeats its conversions.
#[derive(Default)]
struct ComparedFields(FxHashMap<TypePair, ([Value; 2], Vec<TypePair>)>);

impl ComparedFields {
    fn of(
        &mut self,
        linker: &Linker<'_>,
        inference: &mut Inference<'_, '_>,
        given: Value,
        expected: Value,
    ) -> &[TypePair] {
        let (known, fields) = self.0.entry((given.entities[0], expected.entities[0])).or_default();
        if (&known[0], &known[1]) != (&given, &expected) {
            *fields = linker.differing_fields(inference, &given, &expected);
            *known = [given, expected];
        }
        fields
    }
}

impl Linker<'_> {
    pub(super) fn conversions(&self, file: FileId, evaluated: &[Evaluated], outline: &Outline) -> Vec<Converted> {
        let mut inference = Inference::new(self, file);
        let mut sites = self.assigned(file, evaluated);
        sites.extend(self.passed(&mut inference, file, evaluated));
        sites.extend(self.type_arguments(file, evaluated));
        let (mut conversions, mut compared) = (Vec::new(), ComparedFields::default());
        for Site { given, at, expected, written } in sites.into_iter().filter(|site| site.at > 0) {
            inference.restart();
            let (mut given, mut expected) = (inference.apparent(&given), inference.apparent(&expected));
            // One class stands for another if its instances do.
            if (given.shape, expected.shape) == (Shape::Static, Shape::Static) {
                (given, expected) = (self.instance(&given), self.instance(&expected));
            }
            let of_type_itself =
                given.shape == Shape::Static && expected.shape == Shape::Instance && self.rules(file).explicit_receiver;
            let (&[value], true) = (&given.entities[..], given.shape == Shape::Instance || of_type_itself) else {
                continue;
            };
            let (from, line, partial) = (outline.owner(at), outline.lines.line_at(at), expected.is_part);
            let mut add =
                |value, expected| conversions.push(Converted { from, line, value, expected, of_type_itself, partial });
            match (expected.shape, &expected.entities[..], written) {
                (Shape::Instance, &[other], _) if self.identity(other) != self.identity(value) => {
                    add(value, Ok(other));
                    if self.rules(file).structural_interfaces && !of_type_itself {
                        for &(held, wanted) in compared.of(self, &mut inference, given, expected) {
                            add(held, Ok(wanted));
                        }
                    }
                }
                (Shape::ForeignValue, _, Some((home, written))) => {
                    self.last_name(home, written).into_iter().for_each(|name| add(value, Err(name.into())));
                }
                _ => {}
            }
        }
        conversions
    }

    /// For each field that the interface `expected` requires, the types that it has in both, where they differ.
    fn differing_fields(&self, inference: &mut Inference<'_, '_>, given: &Value, expected: &Value) -> Vec<TypePair> {
        // The bound of a parameter stands in for an unknown argument, which may be one that takes anything.
        if expected.parts().iter().any(|argument| argument.shape == Shape::Unknown) {
            return Vec::new();
        }
        let (mut pending, mut seen) = (expected.entities.clone(), FxHashSet::default());
        let mut pairs = Vec::new();
        while let Some(interface) = pending.pop() {
            pending.extend(self.supertypes(&[interface]).into_iter().filter(|&base| seen.insert(base)));
            for &name in self.required_by(interface) {
                let mut type_in = |owner: &Value| {
                    inference.restart();
                    let field = inference.member(owner, name, Spaces::VALUE).value;
                    let held = inference.apparent(&field);
                    let (Shape::Instance, &[ty], false) = (held.shape, &held.entities[..], held.is_part) else {
                        return None;
                    };
                    Some(ty)
                };
                let pair = type_in(expected).and_then(|wanted| Some((type_in(given)?, wanted)));
                pairs.extend(pair.filter(|pair| pair.0 != pair.1 && !pairs.contains(pair)));
            }
        }
        pairs
    }

    /// Whether it is an instance or a class of the project's.
    fn is_convertible(&self, value: &Value) -> bool {
        let is_class = |&one: &Entity| self.definition(one).is_some_and(|one| one.kind == DefKind::Class);
        value.shape == Shape::Instance || (value.shape == Shape::Static && value.entities.iter().all(is_class))
    }

    /// Each type argument that is written out must fit the bound of its parameter.
    fn type_arguments(&self, file: FileId, evaluated: &[Evaluated]) -> Vec<Site> {
        let facts = self.facts(file);
        let mut sites = Vec::new();
        for expr in &facts.exprs {
            let ExprKind::Applied(generic, arguments) = expr.kind else { continue };
            let generic = &evaluated[generic.index()].value;
            let (Shape::Static, &[generic]) = (generic.shape, &generic.entities[..]) else { continue };
            for (&argument, parameter) in facts.list(arguments).iter().zip(self.generics(generic)) {
                let (ty, at) =
                    (&evaluated[argument.index()].value, facts.expr(facts.without_type_arguments(argument)).at);
                if ty.shape == Shape::Static {
                    sites.push(Site { given: self.instance(ty), at, expected: parameter, written: None });
                }
            }
        }
        sites
    }

    /// What is assigned to something with a declared type, or returned as one.
    fn assigned(&self, file: FileId, evaluated: &[Evaluated]) -> Vec<Site> {
        let facts = self.facts(file);
        let declared = facts.definitions.iter().filter_map(|one| one.value.zip(one.ty));
        let mut pending: Vec<(ExprId, ExprId)> = declared.chain(facts.conversions.iter().copied()).collect();
        let (mut sites, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some((value, ty)) = pending.pop() {
            match facts.expr(value).kind {
                ExprKind::Either(one, other) if seen.insert(value) => pending.extend([(other, ty), (one, ty)]),
                _ if !self.is_convertible(&evaluated[value.index()].value) => {}
                _ => sites.push(Site {
                    given: evaluated[value.index()].value.clone(),
                    at: facts.expr(value).at,
                    expected: self.instance(&evaluated[ty.index()].value),
                    written: Some((file, ty)),
                }),
            }
        }
        sites
    }

    fn passed(&self, inference: &mut Inference<'_, '_>, file: FileId, evaluated: &[Evaluated]) -> Vec<Site> {
        let facts = self.facts(file);
        let mut sites = Vec::new();
        for expr in &facts.exprs {
            let ExprKind::Call { callee, arguments, values, .. } = expr.kind else { continue };
            let is_convertible = |value: &ExprId| self.is_convertible(&evaluated[value.index()].value);
            if !facts.list(values).iter().any(is_convertible) {
                continue;
            }
            inference.restart();
            let supplied = self.supplied(file, arguments, values, evaluated);
            let parameters = inference.parameters_filled(&evaluated[callee.index()].value, &supplied);
            let filled = facts.list(values).iter().zip(parameters).filter(|(value, _)| is_convertible(value));
            sites.extend(filled.filter_map(|(&value, slot)| {
                let (given, at) = (evaluated[value.index()].value.clone(), facts.expr(value).at);
                slot.map(|slot| Site { given, at, expected: slot.ty, written: slot.written })
            }));
        }
        sites
    }
}
