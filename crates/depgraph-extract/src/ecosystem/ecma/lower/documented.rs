//! What the documentation comment of a function says that a parameter holds.

use super::{Kind, Lowering, Visit};
use crate::facts::{ExprId, ExprKind, Spaces};

/// How far above a function its comment may start. Without it, the members of its parameters match by name.
const LONGEST_COMMENT: usize = 2000;

impl<'t> Lowering<'t> {
    /// The value of the parameter `name`, at `node`.
    pub(super) fn documented(&mut self, node: &Visit<'_, '_>, name: &str) -> Option<ExprId> {
        let up = if node.parent_kind() == Some(Kind::Parameters) { 2 } else { 1 };
        if node.ancestor(up + 1)?.kind == Kind::Arguments {
            return None;
        }
        let written = self.documented_type(node.ancestor(up)?.span.start, name)?;
        // Null and a default add no members.
        let mut alternatives = written.split('|').map(|one| one.trim().trim_matches(['!', '?', '=']));
        let only = alternatives.find(|one| !matches!(*one, "null" | "undefined"))?;
        if alternatives.any(|one| !matches!(one, "null" | "undefined")) {
            return None;
        }
        let listed = only.strip_suffix("[]").or_else(|| only.strip_prefix("Array<")?.strip_suffix('>'));
        let class = Some(listed.unwrap_or(only)).filter(|class| !class.is_empty() && class.chars().all(is_word))?;
        let key = self.builder.intern(class);
        let ty = self.silent(ExprKind::Name(key, self.builder.scope(), Spaces::TYPE));
        let instance = self.builder.instance_of(ty);
        // Nothing checks a comment, so a name that leads nowhere says nothing.
        let value = self.silent(ExprKind::Otherwise(ExprId::OPAQUE, instance));
        Some(if listed.is_some() { self.builder.standard_value("Array", &[value]) } else { value })
    }

    /// The `Order` of `@param {Order} name`, in the comment above the line at `function`.
    fn documented_type(&self, function: u32, name: &str) -> Option<&'t str> {
        let start = self.source.floor_char_boundary((function as usize).saturating_sub(LONGEST_COMMENT));
        let (above, _) = self.source.get(start..function as usize)?.rsplit_once('\n')?;
        let comment = above.trim_end().strip_suffix("*/")?;
        comment[comment.rfind("/**")?..].split("@param {").skip(1).find_map(|rest| {
            let (ty, described) = rest.split_once('}')?;
            let described = described.trim_start().trim_start_matches('[');
            let is_it =
                described.strip_prefix(name).is_some_and(|after| !after.starts_with(|c| is_word(c) || c == '.'));
            (is_it && !name.is_empty()).then_some(ty)
        })
    }
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}
