//! What the documentation comment of a function says that a parameter holds.

use super::{Kind, Lowering, Visit};
use crate::facts::{ExprId, ExprKind, Spaces, Span};

/// How far above a function its comment may start. Without it, the members of its parameters match by name.
const LONGEST_COMMENT: usize = 2000;

impl Lowering<'_> {
    /// The value of the parameter `name`, at `node`.
    pub(super) fn documented(&mut self, node: &Visit<'_, '_>, name: &str) -> Option<ExprId> {
        let up = if node.parent_kind() == Some(Kind::Parameters) { 2 } else { 1 };
        if node.ancestor(up + 1)?.kind == Kind::Arguments {
            return None;
        }
        let ty = self.documented_type(node.ancestor(up)?.span.start, name)?;
        let key = self.builder.word(ty);
        let ty = self.silent(ExprKind::Name(key, self.builder.scope(), Spaces::TYPE));
        let instance = self.builder.instance_of(ty);
        // Nothing checks a comment, so a name that leads nowhere says nothing.
        Some(self.silent(ExprKind::Otherwise(ExprId::OPAQUE, instance)))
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
