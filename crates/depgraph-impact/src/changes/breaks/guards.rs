//! The faults of one file that its own code allows for.

use depgraph_core::traits::{Checking, Conditions, Failures, MissingName};
use depgraph_core::{FileId, Graph};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::{Blocks, first_word, has_any, occurrences};
use super::conditional::{Cfg, is_constrained, preprocessed_lines};
use super::handlers::Failure;
use super::{Cause, Fault, Read, probes};
use crate::mentions::lines;

/// Drops the faults that the file guards against, or may not compile at all.
pub(super) fn retain_unguarded(faults: &mut Vec<Fault>, graph: &Graph, file: FileId, text: &str, read: Read) {
    let (rules, blocks) = (&graph.file(file).traits.failures, Blocks::new(text));
    match rules.checking {
        Checking::Compiler(Conditions::Preprocessor) => {
            let is_conditional = preprocessed_lines(text);
            faults.retain(|fault| is_conditional.get((fault.line as usize).wrapping_sub(1)) != Some(&true));
        }
        Checking::Compiler(Conditions::FileConstraint) if is_constrained(text) => faults.clear(),
        Checking::Compiler(Conditions::Attributes) => {
            let cfg = Cfg::new(graph, file, read);
            faults.retain(|fault| !cfg.excludes(&blocks, fault.line));
        }
        Checking::RunTime => {
            Script { blocks: &blocks, rules }.retain_unguarded(faults);
        }
        Checking::TypeChecker { opt_in } => {
            let lines: Vec<_> = lines(text).collect();
            let above = |line: u32| lines.get((line as usize).wrapping_sub(2)).copied().unwrap_or_default();
            faults.retain(|fault| !["@ts-expect-error", "@ts-ignore"].iter().any(|it| above(fault.line).contains(it)));
            // What the compiler checks fails whatever guards it.
            let is_typed = opt_in.is_none_or(|sign| text.contains(sign));
            let is_checked = |fault: &Fault| {
                is_typed
                    && !(matches!(fault.cause, Cause::File(_)) && blocks.statement(fault.line).contains("require("))
            };
            let is_exempt = text.contains("// @ts-nocheck");
            let mut unchecked: Vec<_> = faults.extract_if(.., |fault| is_exempt || !is_checked(fault)).collect();
            unchecked.retain(|fault| fault.cause != Cause::Arguments);
            Script { blocks: &blocks, rules }.retain_unguarded(&mut unchecked);
            faults.extend(unchecked);
        }
        Checking::Compiler(Conditions::None | Conditions::FileConstraint) => {}
    }
}

/// A file in a language where a missing name fails only when it is reached.
struct Script<'s> {
    blocks: &'s Blocks,
    rules: &'s Failures,
}

impl Script<'_> {
    fn retain_unguarded(&self, faults: &mut Vec<Fault>) {
        let Self { blocks, rules } = *self;
        let mut known_probes = FxHashMap::default();
        // The names that the file is ready to do without, since it guards their import.
        let mut optional = FxHashSet::default();
        faults.retain(|fault| {
            let Fault { line, cause, .. } = fault;
            let is_probed = cause.name().is_some_and(|name| {
                let found =
                    known_probes.entry(name.to_owned()).or_insert_with(|| probes::find(blocks, rules.probe, name));
                found.iter().any(|&probe| probes::governs(blocks, probe, *line, name))
            });
            let is_import = self.is_import(fault);
            let is_guarded = is_probed
                || Failure { blocks, rules, line: *line, cause, is_import }.is_handled()
                || probes::depends_on_environment(blocks, *line, rules.environment_tests);
            optional.extend(cause.name().filter(|_| is_guarded && is_import).map(str::to_owned));
            !is_guarded
        });
        let is_optional = |fault: &Fault| fault.cause.name().is_some_and(|name| optional.contains(name));
        faults.retain(|fault| !is_optional(fault) || self.is_import(fault) || self.is_member(fault));

        // An import that cannot fail by itself is listed only along with a use that does.
        let imported: FxHashSet<_> =
            faults.iter().filter(|it| self.is_lenient_import(it)).map(|it| it.cause.clone()).collect();
        faults
            .retain(|fault| self.is_lenient_import(fault) || !self.is_harmless(fault, imported.contains(&fault.cause)));
        let used: FxHashSet<_> =
            faults.iter().filter(|it| !self.is_lenient_import(it)).map(|it| it.cause.clone()).collect();
        faults.retain(|fault| used.contains(&fault.cause));
    }

    fn is_import(&self, fault: &Fault) -> bool {
        let statement = self.blocks.statement(fault.line);
        has_any(statement, self.rules.import_keywords) || self.is_lenient_import(fault)
    }

    /// PHP's `use` loads nothing, and `const { a } = require(…)` gives `undefined`.
    fn is_lenient_import(&self, fault: &Fault) -> bool {
        let Cause::Name(name) = &fault.cause else { return false };
        let statement = self.blocks.statement(fault.line);
        match self.rules.missing_name {
            MissingName::FailsWhenNeeded => statement.starts_with("use ") && !self.is_in_class(fault.line),
            MissingName::IsUndefined => {
                let is_called =
                    occurrences(statement, name).any(|(before, after)| probes::is_dereferenced(before, after));
                let outer = self.blocks.around(fault.line).nth(1);
                let is_in_pattern =
                    outer.is_some_and(|it| self.blocks.outline(it).any(|it| it.starts_with("} = require(")));
                (statement.contains("require(") && !is_called) || is_in_pattern
            }
            MissingName::Raises => false,
        }
    }

    fn is_in_class(&self, line: u32) -> bool {
        self.blocks.around(line).skip(1).any(|block| has_any(&self.blocks.all[block].header, "class enum trait"))
    }

    /// Whether the name is asked of a module or an object.
    fn is_member(&self, fault: &Fault) -> bool {
        let mut uses = occurrences(self.blocks.statement(fault.line), fault.cause.name().unwrap_or_default());
        uses.any(|(before, _)| before.ends_with('.'))
    }

    /// Whether the language lets the statement pass although the name or file is missing.
    fn is_harmless(&self, fault: &Fault, is_imported: bool) -> bool {
        let statement = self.blocks.statement(fault.line);
        let name = match &fault.cause {
            Cause::Name(name) => name,
            // It only warns.
            Cause::File(_) => {
                return self.rules.missing_name == MissingName::FailsWhenNeeded
                    && first_word(statement).starts_with("include");
            }
            Cause::Arguments => return false,
        };
        let passes = |(before, after): (&str, &str)| match self.rules.missing_name {
            MissingName::IsUndefined => {
                (is_imported || before.ends_with('.')) && !probes::is_dereferenced(before, after)
            }
            MissingName::FailsWhenNeeded => {
                let before =
                    before.trim_end_matches(|character: char| character.is_alphanumeric() || character == '\\');
                after.starts_with("::class") || before.ends_with("instanceof ") || before.ends_with("catch (")
            }
            MissingName::Raises => false,
        };
        let mut uses = occurrences(statement, name).peekable();
        uses.peek().is_some() && uses.all(passes)
    }
}
