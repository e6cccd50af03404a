//! Where a helper goes in its owner's file, and how the code there is laid out.

use depgraph_core::{Symbol, SymbolKind};

use super::helper::Model;
use crate::edit::{Edit, Reason};
use crate::language::Profile;
use crate::text;
use crate::tree::Tree;

pub(super) enum Place<'t> {
    /// On lines of its own, from this offset.
    Lines(u32),
    /// In the middle of a line, as in a class that is written on one.
    Inline(u32),
    /// Before a closing brace that shares its line, and then needs this indentation.
    BeforeBrace(u32, &'t str),
}

impl Place<'_> {
    /// `helper` is whole lines, after a blank one.
    pub(super) fn insert(&self, helper: &str) -> Vec<Edit> {
        match *self {
            Self::Lines(at) => vec![Edit::insert(at, 0, helper)],
            Self::Inline(at) => {
                vec![Edit::insert(at, 0, helper.lines().map(str::trim).collect::<Vec<_>>().join(" "))]
            }
            Self::BeforeBrace(at, indent) => vec![Edit::insert(at, 0, helper), Edit::insert(at, 1, indent)],
        }
    }
}

/// How `method` is laid out, and where a method after it goes.
pub(super) fn beside<'t>(tree: &'t Tree, method: &Symbol) -> Result<(Model<'t>, Place<'t>), Reason> {
    let (text, profile) = (tree.text(method.file), tree.profile(method.file));
    let unreadable = || format!("`{}` is not written as a plain method of its class", method.name);
    tree.writer(method.file)?;
    let signature = tree.signature(method).ok_or_else(unreadable)?;
    let owner = tree.symbol(method.parent.ok_or_else(unreadable)?);
    let is_inside = is_inside(method, owner);
    if profile.classes.has_records && is_inside && method.span.end <= owner.body_start {
        return Ok(in_record(text, owner));
    }
    let (indent, receiver) = (text::indent_at(text, method.span.start), signature.receiver.unwrap_or_default());
    let receiver = text::slice(text, &receiver);
    let is_plain = (tree.writer(method.file)?.can_follow)(tree, method, owner, receiver);
    let place = place_after(text, method, profile).filter(|_| is_plain).ok_or_else(unreadable)?;

    let body = signature.body.unwrap_or(method.span.end..method.span.end);
    let inner =
        if profile.style.indents_blocks { text::indent_at(text, body.start) } else { first_indent(text, body.start) };
    let is_block = text::slice(text, &(method.span.start..body.end)).contains('\n');
    let step = inner.strip_prefix(indent).filter(|step| is_block && !step.is_empty());
    let outer_step =
        indent.strip_prefix(text::indent_at(text, owner.span.start)).filter(|step| is_inside && !step.is_empty());
    let head = text::slice(text, &(method.span.start..body.start));
    let model = Model {
        head,
        body: text::slice(text, &body),
        receiver,
        indent: indent.to_owned(),
        step: step.or(outer_step).unwrap_or(profile.style.indent),
        in_interface: owner.kind == SymbolKind::Interface,
        is_documented: matches!(place, Place::Lines(_)) && is_documented(text, method),
        semicolons: text::slice(text, &owner.span).contains(';'),
    };
    Ok((model, place))
}

pub(crate) fn is_inside(method: &Symbol, class: &Symbol) -> bool {
    class.file == method.file && class.span.contains(&method.span.start)
}

fn place_after<'t>(text: &str, method: &Symbol, profile: &Profile) -> Option<Place<'t>> {
    let next_line = text::next_line(text, method.span.end.saturating_sub(1));
    let rest = text::slice(text, &(method.span.end..next_line));
    let code = rest.trim_start_matches([';', ' ', '\t']).trim();
    if code.is_empty() || code.starts_with(profile.style.line_comment) {
        return Some(Place::Lines(next_line));
    }
    let at = method.span.end + u32::from(rest.starts_with(';'));
    let is_closed = text::before(text, at).ends_with(['}', ';']);
    (is_closed && profile.style.methods_share_lines).then_some(Place::Inline(at))
}

/// A Java record's accessors are not written, so the helper goes at the end of its body.
fn in_record<'t>(text: &'t str, record: &Symbol) -> (Model<'t>, Place<'t>) {
    let (brace, outer) = (record.span.end.saturating_sub(1), text::indent_at(text, record.span.start));
    let line = text::line_start(text, brace);
    let has_own_line = text::slice(text, &(line..brace)).trim().is_empty();
    let step =
        first_indent(text, record.body_start).strip_prefix(outer).filter(|step| has_own_line && !step.is_empty());
    let step = step.unwrap_or("    ");
    let model = Model {
        head: "public",
        body: "",
        receiver: "",
        indent: format!("{outer}{step}"),
        step,
        in_interface: false,
        is_documented: is_documented(text, record),
        semicolons: true,
    };
    (model, if has_own_line { Place::Lines(line) } else { Place::BeforeBrace(brace, outer) })
}

fn is_documented(text: &str, symbol: &Symbol) -> bool {
    let above = text::before(text, text::line_start(text, symbol.span.start)).trim_end();
    text::after(text, symbol.span.start).starts_with('/')
        || above.ends_with("*/")
        || above.lines().last().is_some_and(|line| line.trim_start().starts_with("//"))
}

/// The indentation of the first line after the one at `at` that is not blank.
pub(crate) fn first_indent(text: &str, at: u32) -> &str {
    let rest = text::after(text, text::next_line(text, at));
    text::indent_at(text, (text.len() - rest.trim_start().len()) as u32)
}
