//! `require` and its kin, and additions to the load path.

use super::lower::{GRAMMAR, Kind, Lowering, Node, Visit};
use crate::facts::{ExprKind, Import, ImportKind, ScopeKind, Spaces};
use crate::syntax;
use crate::syntax::SyntaxNode;

/// Forms of import, by where the path starts.
pub(super) const ON_LOAD_PATH: u8 = 0;
pub(super) const BESIDE_FILE: u8 = 1;
pub(super) const IN_PROJECT: u8 = 2;
/// The key of a note whose value is a folder, relative to the file's.
pub(super) const LOAD_PATH: &str = "load-path";

/// Stands for the file's own name, until a `..` removes it.
const OWN_NAME: &str = "__FILE__";
/// A path that is nested deeper counts as computed, which bounds the recursion.
const MAX_DEPTH: usize = 12;

struct Path {
    form: u8,
    text: String,
}

impl Path {
    fn new(form: u8, text: &str) -> Self {
        Self { form, text: text.to_owned() }
    }

    fn then(mut self, separator: &str, rest: Self) -> Option<Self> {
        if self.text.is_empty() && self.form == ON_LOAD_PATH {
            return Some(rest);
        }
        self.text.extend([separator, &rest.text]);
        (rest.form == ON_LOAD_PATH).then_some(self)
    }

    fn written(&self) -> String {
        let text = self.text.strip_prefix(OWN_NAME).and_then(|rest| rest.strip_prefix("/.."));
        text.map_or_else(|| self.text.clone(), |rest| format!(".{rest}"))
    }
}

impl Lowering<'_> {
    /// Says whether the call loads a file.
    pub(super) fn require(
        &mut self,
        call: &Visit<'_, '_>,
        receiver: Option<&Node<'_>>,
        method: &str,
        list: SyntaxNode<'_>,
    ) -> bool {
        let is_kernel =
            receiver.is_none_or(|receiver| matches!(self.builder.text(receiver.span), "Kernel" | "::Kernel"));
        let operand = match (method, receiver) {
            ("require" | "require_relative" | "require_dependency" | "load", _) if is_kernel => list.named_child(0),
            ("autoload", None) if list.named_children().count() == 1 => {
                self.autoload_by_name(list);
                None
            }
            ("autoload", _) => list.named_child(1),
            ("unshift" | "push" | "prepend" | "append", Some(receiver)) => {
                list.named_child(0).into_iter().for_each(|folder| self.extend_load_path(receiver, folder));
                None
            }
            _ => None,
        };
        let Some(operand) = operand else { return false };
        let is_lazy = method == "autoload" || self.builder.enclosing(|kind| kind == ScopeKind::Function).is_some();
        let (specifier, form) = match self.path(operand, MAX_DEPTH) {
            // Many classes have a `load` of their own.
            Some(path) if method == "load" && !matches!(crate::path::extension(&path.text), Some("rb" | "rake")) => {
                return false;
            }
            None if method == "load" => return false,
            Some(path) if method == "require_relative" && path.form == ON_LOAD_PATH => (path.written(), BESIDE_FILE),
            Some(path) => (path.written(), path.form),
            None => (crate::text::excerpt(self.builder.text(syntax::span(operand))).into_owned(), Import::COMPUTED),
        };
        let specifier = self.builder.intern(specifier);
        self.builder.import(specifier, if is_lazy { ImportKind::Lazy } else { ImportKind::Load }, form, call.span);
        true
    }

    /// Notes the code under `if __FILE__ == $0`, which does not run when the file is required.
    pub(super) fn note_main_guard(&mut self, conditional: &Visit<'_, '_>) {
        let Some((condition, _)) = conditional.ahead("condition") else { return };
        let operand = |field| condition.child_by_field_name(field).map(|node| self.builder.text(syntax::span(node)));
        let compares_names = matches!(
            (operand("left"), operand("right")),
            (Some(OWN_NAME), Some("$0" | "$PROGRAM_NAME")) | (Some("$0" | "$PROGRAM_NAME"), Some(OWN_NAME))
        );
        if compares_names
            && operand("operator") == Some("==")
            && conditional.raw.kind() != "unless"
            && !self.builder.facts.is_main_at(conditional.span.start)
        {
            let guarded = conditional.span_ahead("consequence").or_else(|| conditional.span_ahead("body"));
            self.builder.facts.main_spans.extend(guarded);
        }
    }

    /// Active Support's `autoload :Name` has no path. It is a lazy use of the constant.
    fn autoload_by_name(&mut self, list: SyntaxNode<'_>) {
        let symbol = list.named_child(0).filter(|&symbol| GRAMMAR.kind(symbol) == Kind::Symbol);
        let Some(symbol) = symbol.map(syntax::span) else { return };
        let name = self.symbol_name(symbol);
        let later = self.builder.add_scope(ScopeKind::Function, None);
        self.builder.push(ExprKind::Name(name, later, Spaces::TYPE), symbol.start);
    }

    pub(super) fn extend_load_path(&mut self, receiver: &Node<'_>, folder: SyntaxNode<'_>) {
        if matches!(self.builder.text(receiver.span), "$LOAD_PATH" | "$:")
            && let Some(folder) = self.path(folder, MAX_DEPTH).filter(|folder| folder.form == BESIDE_FILE)
        {
            self.builder.note(LOAD_PATH, folder.written());
        }
    }

    fn path(&self, node: SyntaxNode<'_>, depth: usize) -> Option<Path> {
        let text = self.builder.text(syntax::span(node));
        let part = |node: Option<SyntaxNode<'_>>| self.path(node?, depth.checked_sub(1)?);
        let joined = |start: Path, separator: &str, parts: SyntaxNode<'_>| {
            parts.named_children().try_fold(start, |path, next| path.then(separator, part(Some(next))?))
        };
        match (GRAMMAR.kind(node), text) {
            (_, "__dir__") => Some(Path::new(BESIDE_FILE, ".")),
            (_, OWN_NAME) => Some(Path::new(BESIDE_FILE, OWN_NAME)),
            (Kind::Call, "Rails.root") => Some(Path::new(IN_PROJECT, ".")),
            (Kind::Content, _) => Some(Path::new(ON_LOAD_PATH, text)),
            (Kind::String, _) => joined(Path::new(ON_LOAD_PATH, ""), "", node),
            (Kind::Interpolation | Kind::Statements, _) if node.named_children().count() == 1 => {
                part(node.named_child(0))
            }
            (Kind::Binary, _) if node.child_by_field_name("operator")?.kind() == "+" => {
                part(node.child_by_field_name("left"))?.then("", part(node.child_by_field_name("right"))?)
            }
            (Kind::Call, _) => {
                let (receiver, list) = (node.child_by_field_name("receiver")?, node.child_by_field_name("arguments"));
                let is_file = self.builder.text(syntax::span(receiver)).trim_start_matches("::") == "File";
                let argument = |index| list?.named_child(index);
                match self.builder.text(syntax::span(node.child_by_field_name("method")?)) {
                    "join" => {
                        joined(if is_file { Path::new(ON_LOAD_PATH, "") } else { part(Some(receiver))? }, "/", list?)
                    }
                    "dirname" if is_file && argument(1).is_none() => {
                        part(argument(0))?.then("/", Path::new(ON_LOAD_PATH, ".."))
                    }
                    "expand_path" | "absolute_path" | "realpath" if is_file => {
                        match (part(argument(0))?, argument(1)) {
                            (path, Some(base)) => part(Some(base))?.then("/", path),
                            (path, None) if path.form == ON_LOAD_PATH => Some(Path { form: IN_PROJECT, ..path }),
                            (path, None) => Some(path),
                        }
                    }
                    "to_s" => part(Some(receiver)),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
