//! A bound on the depth of a tree, from its tokens.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::Mode;
use ruff_python_parser::lexer::lex;

/// The parser takes stack for each level. Python itself gives up at a few thousand.
const MOST_LEVELS: usize = 100_000;

pub(super) fn is_too_deep(text: &str) -> bool {
    let mut lexer = lex(text, Mode::Module);
    let tokens = std::iter::from_fn(|| Some(lexer.next_token()).filter(|kind| !kind.is_eof()));
    text.len() > MOST_LEVELS && most_levels(tokens) > MOST_LEVELS
}

/// The file, an indented block, or a pair of brackets.
#[derive(Default)]
struct Group {
    closer: Option<TokenKind>,
    /// The bound for the deepest of its finished items.
    deepest: usize,
    /// The bound for the item that is being read, in which each token may add a level.
    item: usize,
    /// After `lambda` or `yield`, a comma need not end the item.
    runs_on: bool,
}

impl Group {
    fn end_item(&mut self) {
        (self.deepest, self.item, self.runs_on) = (self.levels(), 0, false);
    }

    fn levels(&self) -> usize {
        self.deepest.max(self.item)
    }
}

pub(super) fn most_levels(tokens: impl Iterator<Item = TokenKind>) -> usize {
    let (mut group, mut around) = (Group::default(), Vec::new());
    for kind in tokens.filter(|kind| !kind.is_trivia()) {
        group.item += 1;
        let open = |closer| Group { closer: Some(closer), ..Group::default() };
        let inner = match kind {
            TokenKind::Lpar => open(TokenKind::Rpar),
            TokenKind::Lsqb => open(TokenKind::Rsqb),
            TokenKind::Lbrace => open(TokenKind::Rbrace),
            TokenKind::Indent => open(TokenKind::Dedent),
            TokenKind::Lambda | TokenKind::Yield => {
                group.runs_on = true;
                continue;
            }
            TokenKind::Newline | TokenKind::Comma if kind == TokenKind::Newline || !group.runs_on => {
                group.end_item();
                continue;
            }
            _ => {
                if let Some(outer) = around.pop_if(|_| group.closer == Some(kind)) {
                    let inner = std::mem::replace(&mut group, outer);
                    group.item += inner.levels();
                }
                continue;
            }
        };
        around.push(std::mem::replace(&mut group, inner));
    }
    around.iter().chain([&group]).map(Group::levels).sum()
}
