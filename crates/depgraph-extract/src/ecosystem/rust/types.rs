//! Types. References and smart pointers are transparent, and the standard containers keep what they hold.

use super::lower::{Field, Kind, Lowering, Visit};
use super::standard::{self, Wrapper};
use crate::facts::{ExprId, ExprKind, Role, Spaces, Span};
use crate::syntax::Children;

impl<'t> Lowering<'t> {
    pub(super) fn type_of(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        match node.kind {
            Kind::TypeName if node.field == Field::Name && node.parent_kind() != Some(Kind::StructLiteral) => None,
            // Inference fills it in, so the value says more.
            Kind::TypeName if self.out.text(node.span) == "_" => None,
            Kind::TypeName => Some(self.segment(None, node.span, Spaces::TYPE)),
            Kind::TypePath => self.path(node, Spaces::TYPE),
            Kind::TypeArguments => {
                let is_map = node.earlier(0).first().is_some_and(|base| self.wrapper(base.span) == Some(Wrapper::Map));
                children.iter().filter(|child| child.kind != Kind::Lifetime).nth(usize::from(is_map))?.value
            }
            Kind::GenericType => {
                let base = children.field(Field::Type)?;
                let argument = children.last()?.expr();
                let is_named = matches!(node.field, Field::Path | Field::Name)
                    || matches!(node.parent_kind(), Some(Kind::Impl | Kind::QualifiedType));
                match self.wrapper(base.span).filter(|_| !is_named) {
                    // The functions of `type Shared = Arc<T>` are not those of `T`.
                    Some(Wrapper::Pointer) if node.parent_kind() == Some(Kind::TypeAlias) => None,
                    Some(Wrapper::Pointer) => Some(argument),
                    Some(Wrapper::Container | Wrapper::Map) => Some(self.out.standard_type("[container]", &[argument])),
                    Some(Wrapper::Unknown) => None,
                    None => base.value,
                }
            }
            Kind::QualifiedType => children.last()?.value,
            Kind::ArrayType => Some(self.out.standard_type("[container]", &[children.first()?.expr()])),
            _ => self.bounds(node),
        }
    }

    /// The last segment of the path at `span`.
    pub(super) fn last_word(&self, span: Span) -> &'t str {
        let text = self.out.text(span);
        text.rfind(':').map_or(text, |colon| &text[colon + 1..])
    }

    fn wrapper(&self, path: Span) -> Option<Wrapper> {
        let name = self.last_word(path);
        // A crate's own `Result` is an alias of the standard one.
        standard::wrapper(name)
            .map(|usual| if name != "Result" && self.redefined.contains(name) { Wrapper::Unknown } else { usual })
    }

    fn bounds(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        if let (Some(Kind::Trait), Some(&Some(id))) = (node.parent_kind(), self.items.last()) {
            for base in node.children().iter().filter_map(|bound| bound.value) {
                let base_expr = self.out.facts.expr(base);
                if base_expr.role == Role::Type && matches!(base_expr.kind, ExprKind::Name(..) | ExprKind::Member(..)) {
                    self.out.add_base(id, base);
                }
            }
            return None;
        }
        let mut all = None;
        for bound in node.children() {
            let is_marker = bound.kind == Kind::TypeName && standard::is_in_prelude(self.out.text(bound.span));
            if let Some(value) = bound.value.filter(|_| !is_marker) {
                all = Some(all.map_or(value, |others| self.out.either(others, value)));
            }
        }
        all
    }
}
