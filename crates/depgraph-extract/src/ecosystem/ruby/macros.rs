//! The calls that shape a class: mixins, accessors and visibility.

use super::lower::{GRAMMAR, Kind, Lowering, Visit};
use crate::facts::{ExprId, ExprKind, Flags, Limit, Role, Spaces, Span};
use crate::syntax;
use crate::syntax::SyntaxNode;

/// All that `private` and `protected` say of a method.
pub(super) const HIDDEN: Flags = Flags::PRIVATE.union(Flags::VISIBLE_TO_OWNER).union(Flags::VISIBLE_TO_SUBTYPES);

/// `flags`, as `private`, `protected` or `public` leaves them.
fn with_visibility(flags: Flags, word: &str) -> Flags {
    (flags - HIDDEN)
        | match word {
            "public" => Flags::empty(),
            "protected" => Flags::PRIVATE | Flags::VISIBLE_TO_SUBTYPES,
            _ => Flags::PRIVATE | Flags::VISIBLE_TO_OWNER,
        }
}

impl Lowering<'_> {
    /// `private` and its kin with no argument. The result says whether `word` is one of them.
    pub(super) fn set_visibility(&mut self, word: &str) -> bool {
        let flags = &mut self.body().flags;
        match word {
            "private" | "protected" | "public" => *flags = with_visibility(*flags, word),
            "module_function" => *flags = Flags::STATIC,
            _ => return false,
        }
        true
    }

    /// Takes a call with no receiver, and says whether it was one of these.
    pub(super) fn class_macro(&mut self, call: &Visit<'_, '_>, method: &str, list: SyntaxNode<'_>) -> bool {
        let spans = |kinds: [Kind; 2]| -> Vec<Span> {
            list.named_children().filter(|&one| kinds.contains(&GRAMMAR.kind(one))).map(syntax::span).collect()
        };
        let symbols = || spans([Kind::Symbol, Kind::String]);
        let in_class_body = self.methods.is_empty() && !self.bodies.is_empty();
        match method {
            "include" | "prepend" | "extend" if self.methods.is_empty() => {
                for mixin in spans([Kind::Constant, Kind::Path]) {
                    self.mix_in(mixin, method == "extend");
                }
                // A spec's matcher is called `include` too.
                return in_class_body;
            }
            _ if !in_class_body => return false,
            "attr_reader" | "attr" | "attr_accessor" | "attr_writer" => {
                for symbol in symbols() {
                    self.accessors(symbol, method);
                }
            }
            "alias_method" => match symbols()[..] {
                [new, old] => self.alias_method(new, old, call.span),
                _ => return false,
            },
            "define_method" | "scope" | "has_many" | "has_one" | "belongs_to" => {
                if let Some(&symbol) = symbols().first().filter(|&&symbol| !self.builder.text(symbol).contains('#')) {
                    let name = self.symbol_name(symbol);
                    let id = self.define_method(name, symbol.start, call.span);
                    self.builder.definition(id).body_start = symbol.end;
                }
            }
            "private" | "protected" | "private_class_method" | "public" => {
                let written = spans([Kind::Method, Kind::SingletonMethod]);
                let last = self.builder.facts.definitions.iter_mut().rev();
                let inside = last.take_while(|one| !written.is_empty() && one.span.start >= call.span.start);
                inside
                    .filter(|one| written.first() == Some(&one.span))
                    .for_each(|one| one.flags = with_visibility(one.flags, method));
                for symbol in symbols() {
                    let name = self.symbol_name(symbol);
                    if let Some(&id) = self.body().members.get(&name) {
                        let named = self.builder.definition(id);
                        named.flags = with_visibility(named.flags, method);
                    }
                }
            }
            _ => return false,
        }
        true
    }

    /// `extend` brings methods and no constants, so it is a glob, as is an `include` outside any class.
    fn mix_in(&mut self, mixin: Span, methods_only: bool) {
        let exprs = &self.builder.facts.exprs;
        let is_within = |at| mixin.contains(at);
        let Some(index) = exprs.iter().rev().take(Limit::Mixins.most()).position(|expr| is_within(expr.at)) else {
            return self.builder.reached(Limit::Mixins);
        };
        let path = ExprId((exprs.len() - 1 - index) as u32);
        match self.body().definition {
            Some(class) if !methods_only => self.builder.add_base(class, path),
            _ => {
                let scope = self.body().methods;
                let glob = self.builder.glob(path);
                (glob.scope, glob.spaces) = (scope, if methods_only { Spaces::FUNCTION } else { Spaces::all() });
            }
        }
    }

    fn accessors(&mut self, symbol: Span, kind: &str) {
        let name = self.symbol_name(symbol);
        let text = self.builder.facts.name(name).to_owned();
        if kind != "attr_writer" {
            let field =
                ExprKind::Member(self.builder.self_value(), self.builder.intern(format!("@{text}")), Spaces::VALUE);
            let value = self.builder.push_as(field, symbol.start, Role::Silent);
            let reader = self.define_method(name, symbol.start, symbol);
            self.builder.definition(reader).value = Some(value);
        }
        if matches!(kind, "attr_writer" | "attr_accessor") {
            let writer = self.builder.intern(text + "=");
            self.define_method(writer, symbol.start, symbol);
        }
    }
}
