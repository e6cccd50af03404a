//! What a parameter with no declared type holds: an element of the array whose callback it belongs to, or what its
//! documentation comment says.

use super::{Field, Kind, Lowering, Visit};
use crate::facts::{ExprId, ExprKind, Operator, Spaces, Span};

/// The methods of an array that show each element to their first argument.
const VISITORS: [&str; 9] = ["every", "filter", "find", "findIndex", "findLast", "flatMap", "forEach", "map", "some"];
/// How far above a function its comment may start. Without it, the members of its parameters match by name.
const LONGEST_COMMENT: usize = 2000;

impl Lowering<'_> {
    /// The value of the parameter `name`, whose function lies `up` levels above `node`.
    pub(super) fn implied_value(
        &mut self,
        node: &Visit<'_, '_>,
        up: usize,
        name: Span,
        is_first: bool,
    ) -> Option<ExprId> {
        if node.ancestor(up + 1)?.kind != Kind::Arguments {
            let ty = self.documented_type(node.ancestor(up)?.span.start, self.text(name))?;
            let key = self.builder.word(ty);
            let ty = self.silent(ExprKind::Name(key, self.builder.scope(), Spaces::TYPE));
            let instance = self.builder.push(ExprKind::Instance(ty), 0);
            // Nothing checks a comment, so a name that leads nowhere says nothing.
            return Some(self.builder.push(ExprKind::Otherwise(ExprId::OPAQUE, instance), 0));
        }
        let callee = node.earlier(up + 1).iter().find(|one| one.field == Field::Callee)?.value?;
        let ExprKind::Member(array, method, _) = self.expr_kind(callee) else { return None };
        let is_element = is_first && node.earlier(up).is_empty() && VISITORS.contains(&self.builder.facts.name(method));
        is_element.then(|| self.builder.operate(Operator::Iterate, array))
    }

    /// The `Order` of `@param {Order} name`, in the comment above the line at `function`.
    fn documented_type(&self, function: u32, name: &str) -> Option<Span> {
        let start = self.source.floor_char_boundary((function as usize).saturating_sub(LONGEST_COMMENT));
        let (above, _) = self.source.get(start..function as usize)?.rsplit_once('\n')?;
        let comment = above.trim_end().strip_suffix("*/")?;
        let opening = comment.rfind("/**")?;
        comment[opening..].match_indices("@param {").find_map(|(at, tag)| {
            let rest = comment[opening + at + tag.len()..].trim_start_matches(['!', '?']);
            let (ty, described) = rest.split_once('}')?;
            let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
            let is_it = ty.chars().all(is_word) && described.trim_start().split(|c| !is_word(c)).next() == Some(name);
            let at = (start + comment.len() - rest.len()) as u32;
            is_it.then_some(Span { start: at, end: at + ty.len() as u32 })
        })
    }
}
