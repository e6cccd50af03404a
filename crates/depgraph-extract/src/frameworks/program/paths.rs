//! Which name of a library a term stands for, through imports, variables and base classes.
//!
//! A *path* is the import's specifier and the names after it, with dots between: `django.urls.path`,
//! `@nestjs/common.Get`, `Illuminate.Support.Facades.Route.get`. A call has the path of its callee, so an instance has
//! that of its class, and a class of the project has those of its foreign ancestors. A name that no import explains
//! (from a glob, a namespace, or a language with no imports) starts with a dot.
//!
//! A *pattern* is a path in which one `*` may stand for any text. Case does not count.

use std::sync::{Arc, PoisonError};

use depgraph_core::{FileId, ReferenceKind, SymbolId, SymbolKind, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Program, Site, is_callable, is_type};
use crate::facts::sketch::Form;
use crate::facts::{DefKind, ExprId, ExprKind, FileFacts};

/// How many terms are looked at for one answer. Variables that each repeat another grow exponentially.
const MAX_STEPS: usize = 64;

/// What an imported name stands for.
pub(super) struct Imported {
    path: String,
    /// The line of the import, if it names a module.
    line: Option<u32>,
}

/// The ancestors of a class.
#[derive(Default)]
pub(crate) struct Lineage {
    /// The class itself, then those of the project, depth first.
    pub classes: Vec<SymbolId>,
    /// The paths of those from outside the tree.
    pub foreign: Vec<String>,
}

impl Lineage {
    pub(crate) fn has(&self, patterns: &[&str]) -> bool {
        self.foreign.iter().any(|path| fits_any(path, patterns))
    }
}

pub(crate) fn fits_any(path: &str, patterns: &[&str]) -> bool {
    patterns.iter().any(|pattern| fits(path, pattern))
}

fn fits(path: &str, pattern: &str) -> bool {
    let ends_with = |text: &str, end: &str| {
        text.len().checked_sub(end.len()).is_some_and(|at| text.as_bytes()[at..].eq_ignore_ascii_case(end.as_bytes()))
    };
    let starts_with = |start: &str| path.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
    match (path.strip_prefix('.'), pattern.split_once('*')) {
        (None, None) => path.eq_ignore_ascii_case(pattern),
        (None, Some((start, end))) => starts_with(start) && ends_with(path, end),
        (Some(written), None) => ends_with(pattern, path) || written.eq_ignore_ascii_case(pattern),
        (Some(written), Some((start, end))) => {
            let is_whole = written.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
            ends_with(end, path) || (ends_with(path, end) && (is_whole || end.starts_with('.')))
        }
    }
}

impl Program<'_> {
    /// Whether a term stands for any of a library's names.
    pub(crate) fn is(&self, site: Site, patterns: &[&str]) -> bool {
        self.paths_of(site).iter().any(|path| fits_any(path, patterns))
    }

    /// The paths that a term may stand for. There are none if it is the project's own, or unknown.
    pub(crate) fn paths_of(&self, site: Site) -> Vec<String> {
        self.follow(site, &mut 0)
    }

    fn follow(&self, site: Site, steps: &mut usize) -> Vec<String> {
        *steps += 1;
        if *steps > MAX_STEPS {
            return Vec::new();
        }
        let (receiver, name) = match self.form(site) {
            Form::Call(of, _) | Form::Generic(of, _) | Form::Member(of, "" | "class") => {
                return self.follow(site.with(of), steps);
            }
            Form::Either(items) => {
                return items.iter().flat_map(|one| self.follow(site.with(one.value), steps)).collect();
            }
            Form::Name("self" | "cls" | "this" | "$this" | "static" | "super" | "parent") => {
                return self.class_around(site).map(|class| self.lineage(class).foreign.clone()).unwrap_or_default();
            }
            Form::Name(name) => (None, name),
            Form::Member(of, name) => (Some(site.with(of)), name),
            _ => return Vec::new(),
        };
        if let Some((file, binding)) = self.binding_of(site) {
            let mut paths = self.follow(Site { file, id: binding.ty }, steps);
            paths.extend(self.follow(Site { file, id: binding.value }, steps));
            if !paths.is_empty() || receiver.is_none() {
                return paths;
            }
        }
        match self.symbol(site).map(|id| (id, self.symbols.get(id))) {
            Some((id, symbol)) if is_type(symbol) => return self.lineage(id).foreign.clone(),
            Some((_, symbol)) if symbol.kind == SymbolKind::Function => {
                let results = self.function_of(symbol).into_iter().flat_map(|function| self.results(function));
                return results.flat_map(|result| self.follow(result, steps)).collect();
            }
            // A method of the project may still override a library's.
            Some((_, symbol)) if receiver.is_none() && !is_callable(symbol) => return Vec::new(),
            _ => {}
        }
        let Some(receiver) = receiver else { return vec![self.imported(site.file, name)] };
        if let Some(module) =
            self.symbol(receiver).map(|id| self.symbols.get(id)).filter(|it| it.kind == SymbolKind::File)
        {
            return Vec::from_iter(Some(self.imported(module.file, name)).filter(|path| !path.starts_with('.')));
        }
        self.follow(receiver, steps).into_iter().map(|path| format!("{path}.{name}")).collect()
    }

    /// The path of a bare name, through the modules of the project that pass it on.
    fn imported(&self, mut file: FileId, name: &str) -> String {
        let name = name.replace('\\', ".");
        if let Some(absolute) = name.strip_prefix('.') {
            return absolute.to_owned();
        }
        let (first, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
        let Some(mut imported) = self.imports(file).get(first) else { return format!(".{name}") };
        for _ in 0..MAX_STEPS {
            let last = imported.path.rsplit('.').next().unwrap_or_default();
            let on_its_line =
                |edge: &&depgraph_core::Edge| edge.evidence.iter().any(|one| Some(one.line) == imported.line);
            let mut modules = self.graph.edges_from(file).iter().filter(on_its_line);
            let Some(further) = modules.find_map(|edge| Some((edge.to, self.imports(edge.to).get(last)?))) else {
                break;
            };
            (file, imported) = further;
        }
        format!("{}{rest}", imported.path)
    }

    fn imports(&self, file: FileId) -> &FxHashMap<String, Imported> {
        self.lazy[file.index()].imports.get_or_init(|| {
            let facts = self.facts(file);
            let aliases = facts.definitions.iter().filter(|definition| definition.kind == DefKind::Alias);
            let named =
                aliases.filter_map(|alias| Some((facts.name(alias.name).to_owned(), written(facts, alias.value?)?)));
            // An import comes before any export under the same name.
            named.rev().collect()
        })
    }

    /// The bases that a class lists, as they are written.
    pub(crate) fn bases(&self, class: SymbolId) -> impl Iterator<Item = Site> {
        let symbol = self.symbols.get(class);
        let bases = &self.sketch(symbol.file).bases;
        let from_here = &bases[bases.partition_point(|&(start, _)| start < symbol.span.start)..];
        let inside = from_here.iter().take_while(|&&(start, _)| start < symbol.span.end);
        let own = inside.filter(move |&&(start, _)| self.owner_at(symbol.file, start) == class);
        own.map(|&(_, id)| Site { file: symbol.file, id })
    }

    pub(crate) fn lineage(&self, class: SymbolId) -> Arc<Lineage> {
        let known = || self.lineages.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(lineage) = known().get(&class) {
            return Arc::clone(lineage);
        }
        // A base that is computed from the class itself finds this.
        known().insert(class, Arc::default());
        let (mut lineage, mut seen, mut pending) = (Lineage::default(), FxHashSet::default(), vec![class]);
        while let Some(next) = pending.pop() {
            if !seen.insert(next) {
                continue;
            }
            lineage.classes.push(next);
            let inherited = self.symbols.references_from(next).filter(|one| one.kind == ReferenceKind::Inheritance);
            let own: Vec<SymbolId> =
                inherited.filter_map(|one| if let Target::Symbol(base) = one.to { Some(base) } else { None }).collect();
            pending.extend(own.iter().rev().filter(|&&base| {
                let base = self.symbols.get(base);
                base.kind != SymbolKind::File && !is_callable(base)
            }));
            for base in self.bases(next) {
                let named = match self.form(base) {
                    // Python writes type arguments as an index.
                    Form::Call(of, _) | Form::Member(of, "") => base.with(of),
                    _ => base,
                };
                // A function of the project may choose the base.
                for result in self.function(named).into_iter().flat_map(|function| self.results(function)) {
                    pending.extend(self.symbol(result).filter(|&id| is_type(self.symbols.get(id))));
                }
                if self.symbol(named).is_none_or(|id| self.symbols.get(id).kind == SymbolKind::Variable) {
                    lineage.foreign.extend(self.paths_of(named));
                }
            }
        }
        let lineage = Arc::new(lineage);
        known().insert(class, Arc::clone(&lineage));
        lineage
    }

    /// The member `name` of a class, or of its nearest ancestor in the project that has one.
    pub(crate) fn member(&self, class: SymbolId, name: &str) -> Option<SymbolId> {
        self.lineage(class).classes.iter().find_map(|&ancestor| self.child(ancestor, name))
    }
}

/// The path that an alias stands for, as its import writes it.
fn written(facts: &FileFacts, mut expr: ExprId) -> Option<Imported> {
    let (mut words, mut line) = (Vec::new(), None);
    loop {
        match facts.expr(expr).kind {
            ExprKind::Member(of, name, ..) => {
                words.push(facts.name(name));
                expr = of;
                continue;
            }
            ExprKind::Name(name, ..) | ExprKind::Namespace(name) => words.push(facts.name(name)),
            ExprKind::Import(import) => {
                words.push(facts.name(facts.imports[import.index()].specifier));
                line = Some(facts.imports[import.index()].line);
            }
            _ => return None,
        }
        words.retain(|word| !word.is_empty() && *word != "default");
        words.reverse();
        return Some(Imported { path: words.join(".").replace('\\', "."), line });
    }
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn an_imported_path_fits_whole_and_any_other_by_its_end() {
        assert!(fits("django.urls.path", "django.urls.path"));
        assert!(fits("django.views.generic.base.View", "django.*.View"));
        assert!(!fits("flask.views.View", "django.*.View"));
        assert!(fits(".Service", "org.springframework.stereotype.Service"));
        assert!(fits(".ActiveRecord.Base", "ActiveRecord.Base"));
        assert!(fits(".Route.get", "Illuminate.*.Route.get"));
        assert!(!fits(".MyService", "org.springframework.stereotype.Service"));
        assert!(!fits(".Anything", "django.*"));
    }
}
