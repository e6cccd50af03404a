//! The faults of one file that its own code allows for.

use depgraph_core::FileId;
use depgraph_core::context::{Context, Failure, Guard, GuardKind, Need, SignKind};
use depgraph_core::traits::{Checking, Conditions};
use rustc_hash::FxHashSet;

use super::fault::{Cause, Fault};
use super::hierarchy::modules_around;
use super::judge::Judge;

/// Drops the faults that the file guards against, or may not compile at all.
pub(super) fn retain_unguarded(judge: &Judge, file: FileId, faults: &mut Vec<Fault>) {
    let checking = judge.traits(file).failures.checking;
    if checking == Checking::Compiler(Conditions::Attributes) && is_module_left_out(judge, file) {
        return faults.clear();
    }
    let context = judge.context(file);
    let guards = Guards(&context);
    match checking {
        Checking::Compiler(_) => faults.retain(|fault| !is_left_out(judge, file, fault.line)),
        Checking::RunTime => {
            for fault in faults.iter_mut().filter(|fault| fault.cause == Cause::Type) {
                fault.is_certain &= !guards.is_unchecked(fault);
            }
            guards.retain_failing_at_run_time(faults);
        }
        Checking::TypeChecker { .. } => {
            faults.retain(|fault| !guards.has(fault.line, &GuardKind::Excused));
            // What the compiler checks fails whatever guards it.
            let mut unchecked: Vec<_> = faults.extract_if(.., |fault| guards.is_unchecked(fault)).collect();
            unchecked.retain(|fault| !matches!(fault.cause, Cause::Arguments | Cause::Type));
            guards.retain_failing_at_run_time(&mut unchecked);
            faults.extend(unchecked);
        }
    }
}

/// Whether a default build leaves the line out.
pub(super) fn is_left_out(judge: &Judge, file: FileId, line: u32) -> bool {
    let is_default = |feature: &str| {
        let manifests = judge.manifests_around(judge.path(file), judge.traits(file));
        let Some(nearest) = manifests.first() else { return false };
        judge.context_of_path(nearest).signs.iter().any(|sign| sign.kind == SignKind::DefaultFeature(feature.into()))
    };
    Guards(&judge.context(file)).around(line).any(|guard| match &guard.kind {
        GuardKind::Excused => true,
        GuardKind::NeedsFeature(feature) => !is_default(feature),
        _ => false,
    })
}

/// Whether it leaves out the line that declares the file as a module, or that of a module around it.
fn is_module_left_out(judge: &Judge, file: FileId) -> bool {
    let mut declarations = modules_around(judge.versions.graph, file).skip(1);
    declarations.any(|(parent, line)| is_left_out(judge, parent, line))
}

#[derive(Clone, Copy)]
struct Guards<'c>(&'c Context);

impl<'c> Guards<'c> {
    fn around(self, line: u32) -> impl Iterator<Item = &'c Guard> + Clone {
        self.0.guards.iter().filter(move |guard| guard.lines.contains(&line))
    }

    fn has(self, line: u32, kind: &GuardKind) -> bool {
        self.around(line).any(|guard| guard.kind == *kind)
    }

    fn is_unchecked(self, fault: &Fault) -> bool {
        self.has(fault.line, &GuardKind::Unchecked)
            || (matches!(fault.cause, Cause::File(_)) && self.has(fault.line, &GuardKind::LenientImport))
    }

    /// For a language in which a missing name fails only when it is reached.
    fn retain_failing_at_run_time(self, faults: &mut Vec<Fault>) {
        // A file that guards the import of a name is ready to do without it.
        let guarded: Vec<_> = faults.extract_if(.., |fault| self.is_guarded(fault)).collect();
        let optional: FxHashSet<_> = guarded.iter().filter(|it| self.is_import(it)).map(|it| &it.cause).collect();
        let optional: FxHashSet<_> = optional.into_iter().filter_map(Cause::name).collect();
        faults.retain(|fault| self.is_import(fault) || !fault.cause.name().is_some_and(|it| optional.contains(it)));

        // An import that cannot fail by itself is listed only along with a use that does.
        let mut lenient: Vec<_> = faults.extract_if(.., |fault| self.is_lenient_import(fault)).collect();
        faults.retain(|fault| match self.need(fault) {
            Need::Nothing => false,
            Need::Variable => !lenient.iter().any(|import| import.cause == fault.cause),
            Need::Definition => true,
        });
        lenient.retain(|import| faults.iter().any(|fault| fault.cause == import.cause));
        faults.extend(lenient);
    }

    fn is_guarded(self, fault: &Fault) -> bool {
        let failure = match fault.cause {
            Cause::File(_) => Failure::File,
            Cause::Name(_) if self.is_import(fault) => Failure::Import,
            Cause::Name(_) => Failure::Name,
            Cause::Arguments | Cause::Type => Failure::Arguments,
            Cause::Key => return self.has(fault.line, &GuardKind::Excused),
        };
        let mut guards = self.around(fault.line);
        let functions = guards.clone().filter(|guard| guard.kind == GuardKind::Function);
        let function_start = functions.map(|function| *function.lines.start()).max().unwrap_or(0);
        guards.any(|guard| match &guard.kind {
            GuardKind::Excused => true,
            GuardKind::Expects(expected) => *expected == failure,
            GuardKind::Catches(caught) => *caught == failure && function_start <= *guard.lines.start(),
            GuardKind::Probes(asked) => {
                fault.cause.name().is_some_and(|name| asked.as_deref().is_none_or(|it| it == name))
            }
            _ => false,
        })
    }

    fn is_import(self, fault: &Fault) -> bool {
        self.has(fault.line, &GuardKind::Import) || self.is_lenient_import(fault)
    }

    fn is_lenient_import(self, fault: &Fault) -> bool {
        self.has(fault.line, &GuardKind::LenientImport) && self.need(fault) < Need::Definition
    }

    /// The most that the line needs of the missing name.
    fn need(self, fault: &Fault) -> Need {
        let Cause::Name(name) = &fault.cause else { return Need::Definition };
        let from_line = &self.0.uses[self.0.uses.partition_point(|it| it.line < fault.line)..];
        let on_line = from_line.iter().take_while(|it| it.line == fault.line);
        on_line.filter(|it| *it.name == **name).map(|it| it.need).max().unwrap_or(Need::Definition)
    }
}
