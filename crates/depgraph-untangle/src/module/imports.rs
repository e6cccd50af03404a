//! Writes import statements in the file's own style.

use depgraph_extract::editing::{Import, ImportForm, Imported, Item};

use super::Module;
use crate::text;

const LINE_WIDTH: usize = 88;

/// A name to import.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ImportRequest {
    pub specifier: String,
    pub imported: Imported,
    pub local: String,
    pub type_only: bool,
}

impl ImportRequest {
    pub(crate) fn like(import: &Import, item: &Item) -> Self {
        let Item { imported, local, type_only, .. } = item.clone();
        Self { specifier: import.specifier.clone(), imported, local, type_only }
    }

    /// Each item as an import lists it, with `renames` before a local name that differs.
    pub(crate) fn list(items: &[Self], renames: &str) -> Vec<String> {
        let write = |item: &Self| match &item.imported {
            Imported::Name(name) | Imported::Module(name) if *name != item.local => {
                format!("{name}{renames}{}", item.local)
            }
            _ => item.local.clone(),
        };
        items.iter().map(write).collect()
    }

    /// An import that only runs the module.
    pub(crate) fn bare(specifier: String) -> Self {
        Self { specifier, imported: Imported::Glob, local: String::new(), type_only: false }
    }

    pub(crate) fn named(specifier: &str, name: &str, local: &str, type_only: bool) -> Self {
        Self { specifier: specifier.into(), imported: Imported::Name(name.into()), local: local.into(), type_only }
    }
}

/// `a.b` of `a.b.submodule`, and `..` of `..submodule`.
pub(crate) fn package_of<'s>(specifier: &'s str, submodule: &str) -> &'s str {
    let package = specifier.strip_suffix(submodule).unwrap_or_default();
    if package.ends_with("..") || package == "." { package } else { package.trim_end_matches('.') }
}

impl Module {
    /// A Python annotation as a string, unless it has both kinds of quotes.
    pub(crate) fn quoted(&self, annotation: &str) -> Option<String> {
        let mut quotes = ['"', '\''];
        quotes.sort_by_key(|&quote| std::cmp::Reverse(self.text.replace("\"\"\"", "").matches(quote).count()));
        let quote = quotes.into_iter().find(|&quote| !annotation.contains([quote, '\n']))?;
        Some(format!("{quote}{annotation}{quote}"))
    }

    pub(crate) fn first_import(&self) -> &str {
        let first = self.imports().find(|(_, import)| !import.items.is_empty()).or(self.imports().next());
        first.map_or(&self.text, |(index, _)| self.source(index))
    }

    pub(crate) fn semicolon(&self) -> &'static str {
        if self.first_import().contains(';') { ";" } else { "" }
    }

    /// One statement for each run of items from one module. Python's type-only ones still need their guard.
    pub(crate) fn write_imports(&self, wanted: &[ImportRequest], form: ImportForm) -> Vec<String> {
        let has_default = self.profile.modules.have_default_export && form == ImportForm::Import;
        let is_listed =
            |item: &ImportRequest| matches!(&item.imported, Imported::Name(name) if name != "default" || !has_default);
        let together = |a: &ImportRequest, b: &ImportRequest| {
            (&a.specifier, a.type_only) == (&b.specifier, b.type_only) && is_listed(a) && is_listed(b)
        };
        let (mut statements, mut runs) = (Vec::new(), wanted.chunk_by(together).peekable());
        while let Some(run) = runs.next() {
            let ImportRequest { specifier, imported, local, type_only } = &run[0];
            let is_default = matches!(imported, Imported::Name(_)) && !is_listed(&run[0]) && !type_only;
            let joins =
                |next: &&[ImportRequest]| is_listed(&next[0]) && !next[0].type_only && next[0].specifier == *specifier;
            statements.push(match runs.next_if(|next| is_default && joins(next)) {
                Some(list) => self.write_import(list, form).replacen('{', &format!("{local}, {{"), 1),
                None => self.write_import(run, form),
            });
        }
        statements
    }

    pub(crate) fn write_import(&self, run: &[ImportRequest], form: ImportForm) -> String {
        (self.writer.import)(self, run, form)
    }

    /// The names with a line for each, if they are too long for one.
    pub(crate) fn on_several_lines(&self, specifier: &str, names: &[String]) -> Option<String> {
        const KEYWORDS_WIDTH: usize = 20;
        if names.len() < 2 || names.join(", ").len() + specifier.len() + KEYWORDS_WIDTH <= LINE_WIDTH {
            return None;
        }
        let step = self.step();
        Some(format!("\n{step}{},\n", names.join(&format!(",\n{step}"))))
    }

    /// One level of indentation.
    pub(crate) fn step(&self) -> &str {
        let mut after_opening = self.text.lines().zip(self.text.lines().skip(1)).filter(|(line, next)| {
            !line.starts_with([' ', '\t'])
                && line.trim_end().ends_with([':', '{'])
                && next.starts_with([' ', '\t'])
                && !next.trim().is_empty()
        });
        after_opening.next().map_or("    ", |(_, next)| text::indent_at(next, 0))
    }
}
