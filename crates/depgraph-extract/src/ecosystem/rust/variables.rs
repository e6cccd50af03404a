//! `let`, and the variables whose type only a later statement decides.

use super::lower::{Field, Kind, Lowering, Visit};
use crate::facts::{ExprId, ExprKind, List, Local, Name, Operator, Role, ScopeId, Spaces, Span};
use crate::syntax::Children;
use crate::text::is_word_byte;

/// What is known so far of such a variable.
#[derive(Clone, Copy)]
pub(super) enum Undecided {
    /// It has no value yet, or `None`.
    Unassigned,
    /// It is an empty collection, by its name in the table.
    Empty(&'static str),
}

/// A variable whose type comes from its value. If a library gave that, a use may still decide a part of it.
#[derive(Clone, Copy)]
pub(super) struct Inferred {
    value: ExprId,
    visible_from: u32,
    /// Whether a member was asked of it, for which the compiler had to know its outermost type.
    was_receiver: bool,
    /// Whether it comes from a function such as `new()`, which may leave open what it is to hold.
    is_open: bool,
}

/// A longer chain of calls is taken to start with a function.
const LONGEST_CHAIN: usize = 64;
/// No more text after a variable is searched for the member that is asked of it.
const MAX_GAP: usize = 256;

const SEQUENCES: [&str; 5] = ["Vec", "VecDeque", "HashSet", "BTreeSet", "BinaryHeap"];
const MAPS: [&str; 2] = ["HashMap", "BTreeMap"];

impl Lowering<'_> {
    /// Binds the name at `span`. `is_alone` says that its pattern binds no other.
    pub(super) fn bind(&mut self, span: Span, visible_from: u32, mut value: ExprId, is_alone: bool) {
        let variable = (self.out.scope(), self.out.word(span));
        self.undecided.remove(&variable);
        self.inferred.remove(&variable);
        let kind = self.out.facts.expr(value).kind;
        if !matches!(kind, ExprKind::Opaque | ExprKind::Instance(_) | ExprKind::StandardValue(_, List::EMPTY)) {
            let is_open = self.starts_with_function(value);
            // What it is to hold can then be decided through another variable.
            let is_shared = (is_open && !is_alone) || self.last_open_use > span.start;
            self.inferred
                .insert(variable, Inferred { value, visible_from, was_receiver: false, is_open: is_open || is_shared });
            if is_shared {
                value = self.out.derived(ExprKind::Constrained { of: value, is_foreign: true });
            }
        }
        self.out.local(variable.1, Local { spaces: Spaces::VALUE, visible_from, ty: None, value: Some(value) });
    }

    /// Whether `value` may be got out of the result of a function, and not only out of variables by their members.
    fn starts_with_function(&self, mut value: ExprId) -> bool {
        let facts = &self.out.facts;
        for _ in 0..LONGEST_CHAIN {
            value = match facts.expr(value).kind {
                ExprKind::Call { callee, .. } | ExprKind::Expected { callee, result: ExprId::OPAQUE, .. } => {
                    match facts.expr(facts.without_type_arguments(callee)).kind {
                        ExprKind::Member(of, ..) | ExprKind::Keyword(of, _) => of,
                        _ => return true,
                    }
                }
                ExprKind::Expected { result: of, .. }
                | ExprKind::Constrained { of, .. }
                | ExprKind::Operator(of, _)
                | ExprKind::Item(of, _)
                | ExprKind::ParameterOf(of, _)
                | ExprKind::Member(of, ..) => of,
                ExprKind::Name(..) => return facts.expr(value).role == Role::Type,
                ExprKind::Instance(_) | ExprKind::Opaque => return false,
                _ => return true,
            };
        }
        true
    }

    /// A use of the value called `name`. Anything but asking a member of it with no arguments constrains its type.
    pub(super) fn variable(&mut self, name: Span) -> ExprId {
        let (used, key) = (self.out.name(self.plain(name), Spaces::VALUE), self.out.word(self.plain(name)));
        let Some(scope) = self.out.scope_of_local(key) else { return used };
        let Some(inferred) = self.inferred.get_mut(&(scope, key)).filter(|one| one.visible_from <= name.start) else {
            return used;
        };
        let after = self.source.as_bytes().get(name.end as usize..).unwrap_or_default();
        let after = after[..after.len().min(MAX_GAP)].trim_ascii_start();
        let member = after.strip_prefix(b".").filter(|member| !member.starts_with(b"."));
        inferred.was_receiver |= member.is_some();
        let after_member =
            member.map(|member| &member[member.iter().take_while(|&&byte| is_word_byte(byte)).count()..]);
        if inferred.is_open {
            self.last_open_use = name.start;
        }
        if inferred.is_open || after_member.is_none_or(|rest| rest.starts_with(b"(") && !rest.starts_with(b"()")) {
            let constrained = ExprKind::Constrained { of: inferred.value, is_foreign: inferred.was_receiver };
            self.inferred.remove(&(scope, key));
            let value = Some(self.out.derived(constrained));
            self.out.local_in(scope, key, Local { spaces: Spaces::VALUE, visible_from: name.end, ty: None, value });
        }
        used
    }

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

    /// Likewise for `map.entry(key).or_insert(value)`, which gives that value.
    pub(super) fn fill_entry(&mut self, callee: ExprId, value: ExprId, end: u32) -> Option<ExprId> {
        let facts = &self.out.facts;
        let receiver_of = |callee: ExprId, method: &str| match facts.expr(callee).kind {
            ExprKind::Member(receiver, name, _) if facts.name(name) == method => Some(receiver),
            _ => None,
        };
        let ExprKind::Call { callee: entry, values, .. } = facts.expr(receiver_of(callee, "or_insert")?).kind else {
            return None;
        };
        let (map, key) = (receiver_of(entry, "entry")?, *facts.list(values).first()?);
        let (variable, Undecided::Empty(collection)) = self.undecided_variable(map)? else { return None };
        let filled = self.out.standard_value(collection, &[key, value]);
        self.decide(variable, filled, end);
        Some(value)
    }

    fn undecided_variable(&self, used: ExprId) -> Option<((ScopeId, Name), Undecided)> {
        let ExprKind::Name(name, ..) = self.out.facts.expr(used).kind else { return None };
        let variable = (self.out.scope_of_local(name)?, name);
        Some((variable, *self.undecided.get(&variable)?))
    }

    fn decide(&mut self, (scope, name): (ScopeId, Name), value: ExprId, visible_from: u32) {
        self.undecided.remove(&(scope, name));
        self.inferred.remove(&(scope, name));
        let value = self.out.derived(ExprKind::Constrained { of: value, is_foreign: false });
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
