//! Code that is ready for a line to fail: it catches the error, or is a test that expects it.

use depgraph_core::traits::{Failures, Handlers};

use super::Cause;
use super::blocks::{Blocks, first_word, has_any, words};

/// Calls that say which error the code inside them raises.
const EXPECTING: &str = "assertRaises assertRaisesRegex assertRaisesMessage assert_raise assert_raises raise_error \
    raise_exception raises suppress";
/// Those of JavaScript, where any error will do.
const EXPECTING_ANY: [&str; 6] = [".toThrow", ".throws(", ".throw(", ".rejects", ".failing(", ".fails("];
/// What keeps a test from running, or from failing the run.
const EXCUSES: [&str; 9] = [
    "mark.xfail",
    "expectedFailure",
    "mark.skip\n",
    "mark.skip(",
    "unittest.skip(",
    "@skip(",
    "it.skip(",
    "test.skip(",
    "describe.skip(",
];

pub(super) struct Failure<'f> {
    pub blocks: &'f Blocks,
    pub rules: &'f Failures,
    pub line: u32,
    pub cause: &'f Cause,
    pub is_import: bool,
}

impl Failure<'_> {
    pub(super) fn is_handled(&self) -> bool {
        let mut runs_here = true;
        for (depth, block) in self.blocks.around(self.line).enumerate() {
            if self.is_expected(block) || self.is_fallback(block) || (runs_here && self.is_caught(block)) {
                return true;
            }
            // A `try` around a definition is over by the time that the function is called.
            runs_here &= depth == 0 || !has_any(&self.blocks.all[block].header, "def function");
        }
        false
    }

    fn names_the_error(&self, code: &str) -> bool {
        let errors = &self.rules.errors;
        let names = match self.cause {
            Cause::File(_) => errors.file,
            Cause::Name(_) if self.is_import => errors.import,
            Cause::Name(_) => errors.name,
            Cause::Arguments => errors.arguments,
        };
        has_any(code, names)
    }

    /// The block, and its clauses if it is the first.
    fn parts(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::once(block).chain(self.blocks.all[block].clauses.iter().copied())
    }

    fn is_expected(&self, block: usize) -> bool {
        let expects = |header: &str| {
            let is_any = self.rules.expects_any_error.is_some_and(|matcher| header.ends_with(matcher));
            let is_negated = header.contains(".not.") || has_any(header, "not_to to_not");
            let is_said = (has_any(header, EXPECTING) && (is_any || self.names_the_error(header)))
                || EXPECTING_ANY.iter().any(|sign| header.contains(sign));
            (is_said && !is_negated) || EXCUSES.iter().any(|sign| header.contains(sign))
        };
        // PHPUnit, pytest and RSpec also take a statement that speaks for the rest of the test.
        let announces = |header: &str| {
            (header.contains("expectException(") && self.names_the_error(header))
                || header.starts_with("pytest.xfail(")
                || header.starts_with("pytest.skip(")
                || header.split(' ').next().is_some_and(|word| self.rules.skips.contains(&word))
        };
        let all = &self.blocks.all;
        let siblings = all[block].parent.map_or(&[][..], |parent| &all[parent].children);
        self.parts(block).any(|part| expects(&all[part].header))
            || siblings.iter().take_while(|&&it| it < block).any(|&it| announces(&all[it].header))
    }

    /// Whether the line is an import that is tried only if some other import has failed.
    fn is_fallback(&self, block: usize) -> bool {
        let header = &self.blocks.all[block].header;
        (self.is_import || matches!(self.cause, Cause::File(_)))
            && matches!(first_word(header), "except" | "rescue")
            && has_any(header, "ImportError ModuleNotFoundError LoadError")
    }

    fn is_caught(&self, block: usize) -> bool {
        let all = &self.blocks.all;
        let is_promise = matches!(self.cause, Cause::File(_)) && all[block].header.contains("import(");
        let needs_no_try = matches!(self.rules.handlers, Handlers::ListedOr(_));
        let can_have_handlers = needs_no_try || is_promise || has_any(&all[block].header, "try");
        can_have_handlers && all[block].opener == block && self.parts(block).any(|part| self.catches(part))
    }

    fn catches(&self, block: usize) -> bool {
        let all = &self.blocks.all;
        let Some((before, rest)) = all[block].header.split_once(self.rules.handler_keyword) else { return false };
        let is_listed = match self.rules.handlers {
            Handlers::Any => true,
            Handlers::ListedOrAny => rest.trim_start().starts_with(':') || self.names_the_error(rest),
            // It names no class, as in `value rescue nil`.
            Handlers::ListedOr(default) if !before.is_empty() || !rest.trim_start().starts_with(char::is_uppercase) => {
                self.names_the_error(default)
            }
            Handlers::Listed | Handlers::ListedOr(_) => self.names_the_error(rest),
        };
        let raises_again = all[block].children.iter().any(|&child| {
            matches!(words(&all[child].header).next(), Some("raise" | "throw"))
                && !has_any(&all[child].header, "if unless")
        });
        is_listed && !raises_again
    }
}
