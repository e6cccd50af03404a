//! The places where a value of one of the project's types is used as a value of another type.

use depgraph_core::FileId;

use super::Linker;
use super::evaluated::Evaluated;
use super::infer::Inference;
use super::outline::Outline;
use super::value::{Entity, Shape, Value};
use crate::facts::{DefId, ExprId, ExprKind};

/// A [`depgraph_core::Conversion`] that is not numbered yet.
pub(super) struct Converted {
    pub from: DefId,
    pub line: u32,
    pub value: Entity,
    /// One of the project's types, or the last name of a foreign one.
    pub expected: Result<Entity, Box<str>>,
}

/// A value, and a value of the type that it is used as, with the place where that type is written if it is known.
struct Site {
    value: ExprId,
    expected: Value,
    written: Option<(FileId, ExprId)>,
}

impl Linker<'_> {
    pub(super) fn conversions(&self, file: FileId, evaluated: &[Evaluated], outline: &Outline) -> Vec<Converted> {
        let mut inference = Inference::new(self, file);
        let mut sites = self.assigned(file, evaluated);
        sites.extend(self.passed(&mut inference, file, evaluated));
        let mut conversions = Vec::new();
        for Site { value, expected, written } in sites {
            inference.restart();
            let (given, expected) =
                (inference.apparent(&evaluated[value.index()].value), inference.apparent(&expected));
            let at = self.facts(file).expr(value).at;
            let (Shape::Instance, &[ty], 1..) = (given.shape, &given.entities[..], at) else { continue };
            let expected = match (expected.shape, &expected.entities[..], written) {
                (Shape::Instance, &[other], _) if self.identity(other) != self.identity(ty) => Some(Ok(other)),
                (Shape::ForeignValue, _, Some((home, written))) => {
                    self.last_name(home, written).map(|name| Err(name.into()))
                }
                _ => None,
            };
            let (from, line) = (outline.owner(at), outline.lines.line_at(at));
            conversions.extend(expected.map(|expected| Converted { from, line, value: ty, expected }));
        }
        conversions
    }

    /// What is assigned to something with a declared type, or returned as one.
    fn assigned(&self, file: FileId, evaluated: &[Evaluated]) -> Vec<Site> {
        let facts = self.facts(file);
        let declared = facts.definitions.iter().filter_map(|one| one.value.zip(one.ty));
        let mut pending: Vec<(ExprId, ExprId)> = declared.chain(facts.conversions.iter().copied()).collect();
        let (mut sites, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        while let Some((value, ty)) = pending.pop() {
            match facts.expr(value).kind {
                ExprKind::Either(one, other) if seen.insert(value) => pending.extend([(other, ty), (one, ty)]),
                _ if evaluated[value.index()].value.shape != Shape::Instance => {}
                _ => sites.push(Site {
                    value,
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
            let is_instance = |value: &ExprId| evaluated[value.index()].value.shape == Shape::Instance;
            if !facts.list(values).iter().any(is_instance) {
                continue;
            }
            inference.restart();
            let supplied = self.supplied(file, arguments, values, evaluated);
            let parameters = inference.parameters_filled(&evaluated[callee.index()].value, &supplied);
            let filled = facts.list(values).iter().zip(parameters).filter(|(value, _)| is_instance(value));
            sites.extend(filled.filter_map(|(&value, slot)| {
                slot.map(|slot| Site { value, expected: slot.ty, written: slot.written })
            }));
        }
        sites
    }
}
