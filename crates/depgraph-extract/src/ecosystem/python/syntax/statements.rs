//! Statements and their blocks.

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{self as ast, ExceptHandler, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::names::{Field, Kind};
use super::writer::Writer;

impl Writer<'_> {
    pub(super) fn statement(&mut self, statement: &Stmt) {
        let kind = match statement {
            Stmt::FunctionDef(function) => return self.function(function),
            Stmt::ClassDef(class) => return self.class(class),
            Stmt::Return(_) => Kind::ReturnStatement,
            Stmt::Delete(_) => Kind::DeleteStatement,
            Stmt::TypeAlias(_) => Kind::TypeAliasStatement,
            Stmt::For(_) => Kind::ForStatement,
            Stmt::While(_) => Kind::WhileStatement,
            Stmt::If(_) => Kind::IfStatement,
            Stmt::With(_) => Kind::WithStatement,
            Stmt::Match(_) => Kind::MatchStatement,
            Stmt::Raise(_) => Kind::RaiseStatement,
            Stmt::Try(_) => Kind::TryStatement,
            Stmt::Assert(_) => Kind::AssertStatement,
            Stmt::Import(_) => Kind::ImportStatement,
            Stmt::ImportFrom(import) if is_future(import) => Kind::FutureImportStatement,
            Stmt::ImportFrom(_) => Kind::ImportFromStatement,
            Stmt::Global(_) => Kind::GlobalStatement,
            Stmt::Nonlocal(_) => Kind::NonlocalStatement,
            Stmt::Pass(_) => Kind::PassStatement,
            Stmt::Break(_) => Kind::BreakStatement,
            Stmt::Continue(_) => Kind::ContinueStatement,
            Stmt::Assign(_) | Stmt::AugAssign(_) | Stmt::AnnAssign(_) | Stmt::Expr(_) | Stmt::IpyEscapeCommand(_) => {
                Kind::ExpressionStatement
            }
        };
        self.node(kind, Field::None, statement.range(), |out| out.parts_of_statement(statement));
    }

    fn parts_of_statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Expr(it) => self.expression(Field::None, &it.value),
            Stmt::Return(it) => self.expressions(Field::None, it.value.as_deref()),
            Stmt::Delete(it) => self.expressions(Field::None, &it.targets),
            Stmt::TypeAlias(it) => self.type_alias(it),
            Stmt::Assign(it) => self.assignment(it),
            Stmt::AugAssign(it) => self.node(Kind::AugmentedAssignment, Field::None, it.range, |out| {
                out.expression(Field::Left, &it.target);
                out.token(Field::Operator);
                out.expression(Field::Right, &it.value);
            }),
            Stmt::AnnAssign(it) => self.node(Kind::Assignment, Field::None, it.range, |out| {
                out.target(Field::Left, &it.target);
                out.annotation(Field::Type, &it.annotation);
                out.expressions(Field::Right, it.value.as_deref());
            }),
            Stmt::For(it) => {
                self.target(Field::Left, &it.target);
                self.expression(Field::Right, &it.iter);
                self.block(Field::Body, &it.body);
                self.clause(Kind::ElseClause, (Field::Alternative, Field::Body), &it.orelse);
            }
            Stmt::While(it) => {
                self.expression(Field::Condition, &it.test);
                self.block(Field::Body, &it.body);
                self.clause(Kind::ElseClause, (Field::Alternative, Field::Body), &it.orelse);
            }
            Stmt::If(it) => self.branches(it),
            Stmt::With(it) => self.with(it),
            Stmt::Match(it) => self.cases(it),
            Stmt::Raise(it) => {
                self.expressions(Field::None, it.exc.as_deref());
                self.expressions(Field::Cause, it.cause.as_deref());
            }
            Stmt::Try(it) => {
                self.block(Field::Body, &it.body);
                it.handlers.iter().for_each(|handler| self.handler(handler));
                self.clause(Kind::ElseClause, (Field::None, Field::Body), &it.orelse);
                self.clause(Kind::FinallyClause, (Field::None, Field::None), &it.finalbody);
            }
            Stmt::Assert(it) => self.expressions(Field::None, [&*it.test].into_iter().chain(it.msg.as_deref())),
            Stmt::Import(it) => it.names.iter().for_each(|name| self.imported(name)),
            Stmt::ImportFrom(it) => {
                self.imported_module(it);
                it.names.iter().for_each(|name| self.imported(name));
            }
            Stmt::Global(ast::StmtGlobal { names, .. }) | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                for name in names {
                    self.name(Field::None, name);
                }
            }
            _ => {}
        }
    }

    pub(super) fn block(&mut self, field: Field, body: &[Stmt]) {
        if body.is_empty() {
            self.eat(TokenKind::Colon);
        }
        let start = body.first().map_or(self.done, Ranged::start);
        self.open(Kind::Block, field, start);
        for statement in body {
            self.statement(statement);
        }
        self.close_block(start);
    }

    /// The comments after a block are its own as long as they are indented as far.
    pub(super) fn close_block(&mut self, start: TextSize) {
        let least = self.indentation(start).unwrap_or(usize::MAX);
        let after = self.tokens.iter().take_while(|token| match token.kind() {
            TokenKind::Comment => self.indentation(token.start()).is_none_or(|own| own >= least),
            kind => kind == TokenKind::Semi || kind.is_any_newline(),
        });
        let last = after.filter(|token| !token.kind().is_any_newline()).last();
        self.close_at(last.map_or(self.done, Ranged::end));
    }

    /// How much white space is before `at`, if nothing else on its line is.
    fn indentation(&self, at: TextSize) -> Option<usize> {
        let before = self.text.get(..at.into())?;
        let line = before.trim_end_matches([' ', '\t']);
        line.ends_with(['\n', '\r']).then_some(before.len() - line.len())
    }

    /// A keyword and its block, if there is one. The fields are those of the clause and of the block.
    fn clause(&mut self, kind: Kind, fields: (Field, Field), body: &[Stmt]) {
        if !body.is_empty() {
            self.open_here(kind, fields.0);
            self.block(fields.1, body);
            self.close();
        }
    }

    fn branches(&mut self, statement: &ast::StmtIf) {
        self.expression(Field::Condition, &statement.test);
        self.block(Field::Consequence, &statement.body);
        for clause in &statement.elif_else_clauses {
            let (kind, body) = if clause.test.is_some() {
                (Kind::ElifClause, Field::Consequence)
            } else {
                (Kind::ElseClause, Field::Body)
            };
            self.node(kind, Field::Alternative, clause.range, |out| {
                out.expressions(Field::Condition, &clause.test);
                out.block(body, &clause.body);
            });
        }
    }

    /// In `a = b = c`, each assignment is the value of the one before.
    fn assignment(&mut self, statement: &ast::StmtAssign) {
        let mut field = Field::None;
        for target in &statement.targets {
            self.open_here(Kind::Assignment, std::mem::replace(&mut field, Field::Right));
            self.target(Field::Left, target);
            self.eat(TokenKind::Equal);
        }
        self.expression(Field::Right, &statement.value);
        statement.targets.iter().for_each(|_| self.close_at(statement.end()));
    }

    /// What is assigned to.
    pub(super) fn target(&mut self, field: Field, target: &Expr) {
        let outer = self.outer_range(target);
        let (kind, parts) = match target {
            Expr::Tuple(it) => (if it.parenthesized { Kind::TuplePattern } else { Kind::PatternList }, &it.elts[..]),
            Expr::List(it) => (Kind::ListPattern, &it.elts[..]),
            Expr::Starred(it) => (Kind::ListSplatPattern, std::slice::from_ref(&*it.value)),
            _ => {
                self.bare_expression(field, target);
                return self.take_before(outer.end());
            }
        };
        self.node(kind, field, outer, |out| parts.iter().for_each(|part| out.target(Field::None, part)));
    }

    fn with(&mut self, statement: &ast::StmtWith) {
        self.eat(TokenKind::Async);
        self.eat(TokenKind::With);
        self.open_here(Kind::WithClause, Field::None);
        for item in &statement.items {
            let start = self.outer_range(&item.context_expr).start();
            self.open(Kind::WithItem, Field::None, start);
            match item.optional_vars.as_deref() {
                Some(target) => {
                    self.named_as(&item.context_expr, target.range(), |out| out.expression(Field::None, target));
                }
                None => self.expression(Field::Value, &item.context_expr),
            }
            self.close();
        }
        self.eat(TokenKind::Comma);
        self.eat(TokenKind::Rpar);
        self.close();
        self.block(Field::Body, &statement.body);
    }

    fn handler(&mut self, ExceptHandler::ExceptHandler(handler): &ExceptHandler) {
        self.node(Kind::ExceptClause, Field::None, handler.range, |out| {
            match (handler.type_.as_deref(), &handler.name) {
                (Some(caught), Some(name)) => out.named_as(caught, name.range, |out| out.name(Field::None, name)),
                (caught, _) => out.expressions(Field::Value, caught),
            }
            out.block(Field::None, &handler.body);
        });
    }

    /// `value as target`.
    fn named_as(&mut self, value: &Expr, target: TextRange, write_target: impl FnOnce(&mut Self)) {
        self.open(Kind::AsPattern, Field::Value, self.outer_range(value).start());
        self.expression(Field::None, value);
        self.node(Kind::AsPatternTarget, Field::Alias, self.outer_range(&target), write_target);
        self.close();
    }

    fn imported_module(&mut self, import: &ast::StmtImportFrom) {
        self.eat(TokenKind::Lazy);
        self.eat(TokenKind::From);
        if is_future(import) {
            self.token(Field::None);
        } else if import.level == 0 {
            import.module.iter().for_each(|module| self.dotted_name(Field::ModuleName, module.range));
        } else {
            self.open_here(Kind::RelativeImport, Field::ModuleName);
            while self.peek().is_some_and(|next| matches!(next.kind(), TokenKind::Dot | TokenKind::Ellipsis)) {
                self.token(Field::None);
            }
            import.module.iter().for_each(|module| self.dotted_name(Field::None, module.range));
            self.close();
        }
    }

    fn imported(&mut self, item: &ast::Alias) {
        match &item.asname {
            _ if item.name.as_str() == "*" => self.node(Kind::WildcardImport, Field::None, item.range, |_| {}),
            Some(alias) => self.node(Kind::AliasedImport, Field::Name, item.range, |out| {
                out.dotted_name(Field::Name, item.name.range);
                out.name(Field::Alias, alias);
            }),
            None => self.dotted_name(Field::Name, item.name.range),
        }
    }

    pub(super) fn dotted_name(&mut self, field: Field, range: TextRange) {
        if range.is_empty() {
            return;
        }
        self.node(Kind::DottedName, field, range, |out| {
            while let Some(token) = out.peek().filter(|token| token.start() < range.end()) {
                if token.kind() == TokenKind::Dot {
                    out.token(Field::None);
                } else {
                    out.leaf(Kind::Identifier, Field::None, token.range());
                }
            }
        });
    }
}

fn is_future(import: &ast::StmtImportFrom) -> bool {
    import.level == 0 && import.module.as_ref().is_some_and(|module| module.as_str() == "__future__")
}
