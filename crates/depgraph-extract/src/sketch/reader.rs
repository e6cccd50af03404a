//! Makes a term of each node, from the terms of its children.

use smallvec::SmallVec;

use super::{Field, Kind, Node};
use crate::facts::Span;
use crate::facts::sketch::{Binding, Item, Items, Shape, TermId};

pub(super) type DraftForm<'t> = Shape<&'t str, Items>;

type ItemList = SmallVec<[Item; 8]>;

/// A sketch whose words are still parts of the text.
#[derive(Default)]
pub(super) struct Draft<'t> {
    pub terms: Vec<(DraftForm<'t>, Span)>,
    pub items: Vec<Item>,
    pub bindings: Vec<(&'t str, Binding)>,
    pub decorations: Vec<TermId>,
    pub bases: Vec<(u32, TermId)>,
}

impl<'t> Draft<'t> {
    pub(super) fn form(&self, id: TermId) -> DraftForm<'t> {
        self.terms[id as usize].0
    }

    pub(super) fn items(&self, Items { start, count }: Items) -> &[Item] {
        &self.items[start as usize..(start + count) as usize]
    }
}

struct OpenFunction {
    span: Span,
    returns: Vec<TermId>,
    parameters: u32,
}

pub(super) struct Reader<'t> {
    text: &'t str,
    pub out: Draft<'t>,
    functions: Vec<OpenFunction>,
    /// Where each open class starts.
    classes: Vec<u32>,
    /// The children of the suffix that was left last, which belong to the call around it.
    suffix: Vec<Node>,
}

fn plain(value: TermId) -> Item {
    Item { key: 0, value }
}

fn valued(children: &[Node]) -> impl DoubleEndedIterator<Item = &Node> + Clone {
    children.iter().filter(|child| child.value != 0)
}

fn in_field(children: &[Node], field: Field) -> Option<&Node> {
    children.iter().find(|child| child.field == field)
}

impl<'t> Reader<'t> {
    /// For a tree of about so many named `nodes`, few of which give more than one term.
    pub(super) fn new(text: &'t str, nodes: usize) -> Self {
        let mut out = Draft { terms: Vec::with_capacity(nodes + 1), ..Draft::default() };
        out.terms.push((Shape::Other, Span::default()));
        Self { text, out, functions: Vec::new(), classes: Vec::new(), suffix: Vec::new() }
    }

    /// Says whether the node's children are wanted.
    pub(super) fn enter(&mut self, node: Node) -> bool {
        match node.kind {
            Kind::Function => self.functions.push(OpenFunction { span: node.span, returns: Vec::new(), parameters: 0 }),
            Kind::Class => self.classes.push(node.span.start),
            Kind::Fragment | Kind::Name | Kind::Qualified | Kind::Quoted | Kind::Shorthand => return false,
            _ => {}
        }
        true
    }

    /// The node's term, or 0.
    pub(super) fn leave(&mut self, node: Node, parent: Kind, children: &[Node]) -> TermId {
        let value = self.term(node, children).unwrap_or(0);
        // A Go method's receiver is not counted among its parameters.
        if let (Field::Receiver, Kind::Parameters, Some(function)) = (node.field, node.kind, self.functions.last_mut())
        {
            function.parameters = 0;
        }
        let is_sole_parameter = parent == Kind::Function && node.field == Field::Parameters;
        if node.kind == Kind::Name && (parent == Kind::Parameters || is_sole_parameter) {
            self.bind_parameter(value, 0, node.span);
        }
        if node.field == Field::Bases {
            self.add_bases(children);
        }
        value
    }

    fn add(&mut self, form: DraftForm<'t>, span: Span) -> TermId {
        self.out.terms.push((form, span));
        self.out.terms.len() as TermId - 1
    }

    fn store(&mut self, items: impl IntoIterator<Item = Item>) -> Items {
        let start = self.out.items.len() as u32;
        self.out.items.extend(items);
        Items { start, count: self.out.items.len() as u32 - start }
    }

    fn between(&self, left: &Node, right: &Node) -> &'t str {
        self.text.get(left.span.end as usize..right.span.start as usize).unwrap_or_default().trim()
    }

    fn term(&mut self, node: Node, children: &[Node]) -> Option<TermId> {
        let written = || node.span.of(self.text);
        let form = match node.kind {
            Kind::Name | Kind::Shorthand => Shape::Name(written()),
            Kind::Qualified => {
                let name = written();
                let last = name.rfind('\\').map_or(0, |separator| separator + 1) as u32;
                return Some(self.add(Shape::Name(name), Span { start: node.span.start + last, ..node.span }));
            }
            Kind::Fragment => Shape::Text(written()),
            Kind::Quoted => Shape::Text(written().trim_start_matches([':', '@']).trim_matches('"')),
            Kind::String => self.string(children),
            Kind::Binary => return self.binary(children.first()?, children.last()?, node.span),
            Kind::Choice => {
                // Python alone puts the condition in the middle, where it has no field.
                let branches = match children {
                    [first, _, last] if first.field != Field::Condition => [first, last],
                    [.., first, last] => [first, last],
                    _ => return None,
                };
                Shape::Either(self.store(branches.map(|branch| plain(branch.value))))
            }
            Kind::Member => match children {
                [only] => return Some(only.value),
                _ => return self.member(children.first()?.value, children.last()?.value),
            },
            Kind::Index => {
                let key = children.get(1)?;
                let word = if let Shape::Text(word) = self.out.form(key.value) { word } else { "" };
                return Some(self.add(Shape::Member(children[0].value, word), key.span));
            }
            Kind::Generic => {
                let arguments = self.arguments(children.get(1..)?, Kind::TypeArguments);
                Shape::Generic(children[0].value, self.store(arguments))
            }
            Kind::Type => return self.qualified_type(children),
            Kind::Suffix => {
                self.suffix = children.to_vec();
                return None;
            }
            Kind::Call if children.last()?.kind == Kind::Suffix => {
                let children: Vec<Node> = children.iter().copied().chain(std::mem::take(&mut self.suffix)).collect();
                return self.call(&children, node.span);
            }
            Kind::Call => return self.call(children, node.span),
            Kind::Invocation => {
                let name = in_field(children, Field::Name)?;
                let callee = match in_field(children, Field::Receiver) {
                    Some(receiver) => self.member(receiver.value, name.value).unwrap_or(0),
                    None => name.value,
                };
                let after = children.iter().position(|child| child.span.start >= name.span.end);
                let arguments = self.arguments(&children[after.unwrap_or(children.len())..], Kind::Arguments);
                Shape::Call(callee, self.store(arguments))
            }
            Kind::Arguments | Kind::List | Kind::TypeArguments => {
                let items: ItemList = children.iter().map(|child| self.item(child)).collect();
                Shape::List(self.store(items))
            }
            Kind::Pair => match children {
                [key, .., value] if key.value != 0 => {
                    Shape::List(self.store([Item { key: key.value, value: value.value }]))
                }
                _ => return children.last().map(|only| only.value),
            },
            Kind::Wrapper => return valued(children).next().map(|child| child.value),
            Kind::Block => return children.last().map(|child| child.value),
            Kind::Function => {
                let mut returns = self.functions.pop()?.returns;
                let body = in_field(children, Field::Body).or(children.last().filter(|last| last.kind == Kind::Block));
                returns.extend(body.map(|body| body.value).filter(|&value| value != 0));
                Shape::Function(self.store(returns.into_iter().map(plain)))
            }
            _ => {
                self.statement(node, children);
                return None;
            }
        };
        Some(self.add(form, node.span))
    }

    /// Records what a node with no value of its own means.
    fn statement(&mut self, node: Node, children: &[Node]) -> Option<()> {
        let ty = in_field(children, Field::Type).map_or(0, |ty| ty.value);
        let mut untyped = valued(children).filter(|child| child.field != Field::Type);
        match node.kind {
            Kind::Class => _ = self.classes.pop(),
            Kind::Bases => self.add_bases(children),
            Kind::Return => self.functions.last_mut()?.returns.push(untyped.next()?.value),
            Kind::Assignment | Kind::Enum => {
                let (target, last) = (untyped.next()?, children.last()?);
                let has_value = last.span != target.span && last.field != Field::Type;
                let binding = self.bind(target.value, if has_value { last.value } else { 0 }, node.span.end)?;
                let is_addition = self.between(target, last) == "+=";
                self.out.bindings.push((binding.0, Binding { is_addition, ty, ..binding.1 }));
            }
            Kind::Parameter => {
                let name = in_field(children, Field::Name).or_else(|| untyped.next());
                self.bind_parameter(name.map_or(0, |name| name.value), ty, node.span);
            }
            Kind::With => {
                let binding = self.bind(children.last()?.value, children.first()?.value, node.span.end)?;
                self.out.bindings.push(binding);
            }
            Kind::Export => {
                let value = untyped.next_back()?;
                let before = self.text.get(node.span.start as usize..value.span.start as usize)?;
                if before.trim_end().ends_with("default") {
                    let target = self.add(Shape::Name("default"), value.span);
                    let binding = self.bind(target, value.value, node.span.end)?;
                    self.out.bindings.push(binding);
                }
            }
            Kind::Decorator => {
                let applied = valued(children).next()?.value;
                let is_call = matches!(self.out.form(applied), Shape::Call(..));
                let call = if is_call { applied } else { self.call(children, node.span)? };
                self.out.decorations.push(call);
            }
            _ => {}
        }
        None
    }

    fn string(&mut self, children: &[Node]) -> DraftForm<'t> {
        let parts = || children.iter().filter(|part| part.kind != Kind::Other);
        match (parts().next().map(|first| self.out.form(first.value)), parts().count()) {
            (None, _) => Shape::Text(""),
            (Some(text @ Shape::Text(_)), 1) => text,
            _ => Shape::Joined(self.store(parts().map(|part| plain(part.value)))),
        }
    }

    fn binary(&mut self, left: &Node, right: &Node, span: Span) -> Option<TermId> {
        let operands = [plain(left.value), plain(right.value)];
        let form = match self.between(left, right) {
            "+" | "." => Shape::Joined(self.store(operands)),
            "||" | "??" | "or" | "?:" => Shape::Either(self.store(operands)),
            "%" if matches!(self.out.form(left.value), Shape::Text(_) | Shape::Joined(_)) => {
                let format = self.add(Shape::Member(left.value, "format"), Span { end: span.start, ..span });
                let values = if let Shape::List(items) = self.out.form(right.value) { Some(items) } else { None };
                Shape::Call(format, values.unwrap_or_else(|| self.store([plain(right.value)])))
            }
            _ => return None,
        };
        Some(self.add(form, span))
    }

    /// A member's span is its name, which is where the symbol graph has the reference.
    fn member(&mut self, of: TermId, name: TermId) -> Option<TermId> {
        let (form, span) = self.out.terms[name as usize];
        let form = match form {
            Shape::Name(word) => Shape::Member(of, word),
            Shape::Generic(inner, arguments) if matches!(self.out.form(inner), Shape::Name(_)) => {
                Shape::Generic(self.member(of, inner)?, arguments)
            }
            _ => return None,
        };
        Some(self.add(form, span))
    }

    fn qualified_type(&mut self, children: &[Node]) -> Option<TermId> {
        let mut parts = valued(children);
        let mut ty = parts.next()?.value;
        for part in parts {
            ty = match self.out.form(part.value) {
                Shape::List(arguments) => self.add(Shape::Generic(ty, arguments), part.span),
                _ => self.member(ty, part.value)?,
            };
        }
        Some(ty)
    }

    fn call(&mut self, children: &[Node], span: Span) -> Option<TermId> {
        let position = children.iter().position(|child| child.value != 0)?;
        let (mut callee, rest) = (children[position].value, &children[position + 1..]);
        if let Some(types) = rest.iter().find(|child| child.kind == Kind::TypeArguments)
            && let Shape::List(types) = self.out.form(types.value)
        {
            callee = self.add(Shape::Generic(callee, types), children[position].span);
        }
        let rest: SmallVec<[Node; 4]> =
            rest.iter().copied().filter(|child| child.kind != Kind::TypeArguments).collect();
        let arguments = self.arguments(&rest, Kind::Arguments);
        let arguments = self.store(arguments);
        Some(self.add(Shape::Call(callee, arguments), span))
    }

    /// The entries of each child that is a `list`, and each other child that has a value.
    fn arguments(&self, children: &[Node], list: Kind) -> ItemList {
        let mut arguments = ItemList::new();
        for child in valued(children) {
            match self.out.form(child.value) {
                Shape::List(items) if child.kind == list => {
                    arguments.extend_from_slice(self.out.items(items));
                }
                _ => arguments.push(plain(child.value)),
            }
        }
        arguments
    }

    fn item(&self, node: &Node) -> Item {
        let (form, span) = self.out.terms[node.value as usize];
        match (node.kind, form) {
            (Kind::Pair, Shape::List(pair)) if span == node.span && pair.count == 1 && self.is_pair(pair, span) => {
                self.out.items(pair)[0]
            }
            (Kind::Shorthand, _) => Item { key: node.value, value: node.value },
            _ => plain(node.value),
        }
    }

    /// Whether a list of one entry is a key and its value, and not a map in brackets that has only them.
    fn is_pair(&self, entry: Items, span: Span) -> bool {
        let key = self.out.items(entry)[0].key;
        key != 0 && !span.of(self.text).starts_with(['[', '{']) && !span.of(self.text).starts_with("array(")
    }

    fn add_bases(&mut self, children: &[Node]) {
        let Some(&class) = self.classes.last() else { return };
        self.out.bases.extend(valued(children).map(|base| (class, base.value)));
    }

    /// A binding of `target` that holds from the offset `from` on.
    fn bind(&self, target: TermId, value: TermId, from: u32) -> Option<(&'t str, Binding)> {
        let (form, span) = self.out.terms[target as usize];
        let (Shape::Name(name) | Shape::Member(_, name)) = form else { return None };
        // Ruby's `@name` is a member of `self`.
        let is_member = matches!(form, Shape::Member(..)) || name.starts_with('@');
        let in_class_body = |function: &&OpenFunction| self.classes.last().is_some_and(|&at| at > function.span.start);
        let function = self.functions.last().filter(|function| !is_member && !in_class_body(function));
        let reach = function.map(|function| Span { start: from, end: function.span.end });
        Some((name, Binding { name: 0, target, is_member, is_addition: false, at: span.start, reach, value, ty: 0 }))
    }

    fn bind_parameter(&mut self, name: TermId, ty: TermId, span: Span) {
        let Some(function) = self.functions.last_mut() else { return };
        if matches!(span.of(self.text), "self" | "cls") {
            return;
        }
        let form = Shape::Parameter { function: function.span.start, position: function.parameters };
        function.parameters += 1;
        let value = self.add(form, span);
        if let Some((name, binding)) = self.bind(name, value, span.end) {
            self.out.bindings.push((name, Binding { ty, ..binding }));
        }
    }
}
