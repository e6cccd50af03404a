//! `let`, and the variables whose type only a later statement decides.

use super::lower::{Field, Kind, Lowering, Visit};
use crate::facts::{ExprId, ExprKind, Local, Name, Operator, ScopeId, Spaces};
use crate::syntax::Children;

/// What is known so far of such a variable.
#[derive(Clone, Copy)]
pub(super) enum Undecided {
    /// It has no value yet, or `None`.
    Unassigned,
    /// It is an empty collection, by its name in the table.
    Empty(&'static str),
}

const SEQUENCES: [&str; 5] = ["Vec", "VecDeque", "HashSet", "BTreeSet", "BinaryHeap"];
const MAPS: [&str; 2] = ["HashMap", "BTreeMap"];

impl Lowering<'_> {
    /// A `let` or a parameter. Its value is the type that it declares.
    pub(super) fn declaration(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (ty, value) = (node.children().field(Field::Type), node.children().field(Field::Value));
        let declared = ty.and_then(|ty| ty.value).map(|ty| self.out.push(ExprKind::Instance(ty), node.span.start));
        let given = value.and_then(|value| value.value);
        self.out.facts.conversions.extend(given.zip(ty.and_then(|ty| ty.value)));
        let subject = match (declared, given, ty.map_or("", |ty| self.out.text(ty.span))) {
            (Some(declared), Some(given), written) if written.contains("_>") => {
                let collected = self.collected_iterator(given).and_then(|iterator| self.collected(written, iterator));
                collected.unwrap_or_else(|| self.first_known(declared, given))
            }
            _ => declared.or(given).unwrap_or(ExprId::OPAQUE),
        };
        self.bind_pattern(node.span, node.span.end, subject);

        let pattern = node.children().field(Field::Pattern).filter(|one| one.kind == Kind::Identifier && ty.is_none());
        if let Some((pattern, undecided)) = pattern.zip(undecided(value.map(|value| self.out.text(value.span)))) {
            let name = self.out.word(self.plain(pattern.span));
            self.undecided.insert((self.out.scope(), name), undecided);
        }
        ty?.value
    }

    /// The `a` of `a.collect()`.
    fn collected_iterator(&self, value: ExprId) -> Option<ExprId> {
        let ExprKind::Call { callee, .. } = self.out.facts.expr(value).kind else { return None };
        let ExprKind::Member(iterator, method, _) = self.out.facts.expr(callee).kind else { return None };
        (self.out.facts.name(method) == "collect").then_some(iterator)
    }

    /// What collecting `iterator` gives, where `written` starts with a standard type that leaves its elements out.
    pub(super) fn collected(&mut self, written: &str, iterator: ExprId) -> Option<ExprId> {
        let wrapper = ["Result", "Option"].into_iter().find(|name| written.starts_with(name));
        let inside = wrapper.map_or(Some(written), |name| written[name.len()..].strip_prefix('<'))?;
        let (name, _) = inside.split_once('<').filter(|(_, arguments)| arguments.starts_with('_'))?;
        let name = SEQUENCES.into_iter().chain(MAPS).find(|&known| known == name)?;
        let mut element = self.out.operate(Operator::Iterate, iterator);
        if wrapper.is_some() {
            element = self.out.operate(Operator::Unwrap, element);
        }
        let held = if MAPS.contains(&name) {
            vec![self.out.item(element, 0), self.out.item(element, 1)]
        } else {
            vec![element]
        };
        let collection = self.out.standard_value(name, &held);
        Some(wrapper.map_or(collection, |wrapper| self.out.standard_value(wrapper, &[collection])))
    }

    pub(super) fn assignment(&mut self, node: &Visit<'_, '_>) -> Option<()> {
        let [target, value] = node.children() else { return None };
        let (variable, Undecided::Unassigned) = self.undecided_variable(target.value?)? else { return None };
        let value = value.value.filter(|&value| value != self.out.null())?;
        self.decide(variable, value, node.span.end);
        Some(())
    }

    /// Gives an empty collection its type, if the call that ends at `end` puts something in it.
    pub(super) fn fill_collection(&mut self, callee: ExprId, arguments: &[ExprId], end: u32) -> Option<()> {
        let ExprKind::Member(receiver, method, _) = self.out.facts.expr(callee).kind else { return None };
        let (variable, Undecided::Empty(collection)) = self.undecided_variable(receiver)? else { return None };
        let held = match (self.out.facts.name(method), MAPS.contains(&collection)) {
            ("insert", true) => arguments,
            ("push" | "push_back" | "push_front" | "insert", false) => std::slice::from_ref(arguments.last()?),
            _ => return None,
        };
        let filled = self.out.standard_value(collection, held);
        self.decide(variable, filled, end);
        Some(())
    }

    fn undecided_variable(&self, used: ExprId) -> Option<((ScopeId, Name), Undecided)> {
        let ExprKind::Name(name, ..) = self.out.facts.expr(used).kind else { return None };
        let variable = (self.out.scope_of_local(name)?, name);
        Some((variable, *self.undecided.get(&variable)?))
    }

    fn decide(&mut self, (scope, name): (ScopeId, Name), value: ExprId, visible_from: u32) {
        self.undecided.remove(&(scope, name));
        self.out.local_in(scope, name, Local { spaces: Spaces::VALUE, visible_from, ty: None, value: Some(value) });
    }
}

/// Takes the text of a variable's first value.
fn undecided(value: Option<&str>) -> Option<Undecided> {
    match value {
        None | Some("None") => Some(Undecided::Unassigned),
        Some("vec![]") => Some(Undecided::Empty("Vec")),
        Some(call) => {
            let name = SEQUENCES.into_iter().chain(MAPS).find(|name| {
                call.strip_prefix(name).is_some_and(|rest| {
                    matches!(rest, "::new()" | "::default()") || rest.starts_with("::with_capacity(")
                })
            });
            name.map(Undecided::Empty)
        }
    }
}
