//! Follows a value back, through names, parameters and results, to the terms that made it a router.

use rustc_hash::FxHashSet;

use super::routes::Finder;
use super::rules::RouteRule as Rule;
use crate::facts::sketch::Form;
use crate::frameworks::program::{Argument, Call, Site};

impl Finder<'_, '_> {
    pub(super) fn receivers(&self, call: Call<'_>) -> Vec<Site> {
        call.receiver.map(|receiver| self.routers(receiver)).unwrap_or_default()
    }

    /// The terms that made the routers that `start` may be.
    pub(super) fn routers(&self, start: Site) -> Vec<Site> {
        let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![start]);
        while let Some(site) = pending.pop() {
            if seen.insert(site) {
                let origins = self.origins(site);
                found.extend(origins.is_empty().then_some(site));
                pending.extend(origins);
            }
        }
        if found.is_empty() { vec![start] } else { found }
    }

    /// The routers behind a handler in Go, where a router is one: `guard(mux)`, `mux.ServeHTTP`, or a function's result.
    pub(super) fn wrapped_routers(&self, handler: Site) -> Vec<Site> {
        let program = self.program;
        let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![handler]);
        while let Some(site) = pending.pop() {
            if !seen.insert(site) {
                continue;
            }
            match (program.form(site), program.call(site)) {
                _ if self.is_made(site) => found.push(site),
                (Form::Member(of, "ServeHTTP"), _) => pending.push(site.with(of)),
                (Form::Name(_) | Form::Member(..), _) => pending.extend(program.assigned(site)),
                (_, Some(call)) => {
                    pending.extend(call.items.iter().map(|item| site.with(item.value)));
                    pending.extend(program.function(call.callee).into_iter().flat_map(|it| program.results(it)));
                }
                _ => {}
            }
        }
        found
    }

    /// Where a value comes from, one step back.
    fn origins(&self, site: Site) -> Vec<Site> {
        let program = self.program;
        match program.form(site) {
            Form::Name(_) | Form::Member(..) => {
                program.function(site).or_else(|| program.value_of(site)).into_iter().collect()
            }
            Form::Parameter { function, position } => {
                let Some(function) = program.function_at(site.file, function) else { return Vec::new() };
                let calls = program
                    .parent(function)
                    .and_then(|call| program.call(call))
                    .into_iter()
                    .chain(program.uses_of(function));
                let passed = |call: Call<'_>| match self.rule(call) {
                    Some(Rule::Group(_)) => Some(call.site),
                    Some(Rule::Configure(_)) => call.receiver,
                    _ if program.function(call.callee) == Some(function) => {
                        program.argument(call, Argument::At(position as usize))
                    }
                    _ => None,
                };
                calls.filter(|call| !program.is_test(call.site)).filter_map(passed).collect()
            }
            Form::Call(..) if !self.is_made(site) => {
                let Some(call) = program.call(site) else { return Vec::new() };
                match (program.function(call.callee).map(|function| (function, program.form(function))), call.name) {
                    (Some((function, Form::Function(returns))), _) => {
                        returns.iter().map(|result| function.with(result.value)).collect()
                    }
                    (_, "require") => self.exported(call).into_iter().collect(),
                    (_, "new" | "New" | "Default") => Vec::new(),
                    _ => call.receiver.into_iter().collect(),
                }
            }
            _ => Vec::new(),
        }
    }

    /// What the module that a `require` loads assigns to `module.exports`.
    fn exported(&self, require: Call<'_>) -> Option<Site> {
        let (program, line) = (self.program, self.program.line(require.site));
        let mut edges = program.graph.edges_from(require.site.file).iter();
        let file = edges.find(|edge| edge.evidence.iter().any(|evidence| evidence.line == line))?.to;
        let exports = program.sketch(file).bindings_of("exports").iter().find(|binding| binding.is_member)?;
        Some(Site { file, id: exports.value })
    }
}
