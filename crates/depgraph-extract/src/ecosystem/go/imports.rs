//! The package clause, imports, and the comments that the toolchain reads.

use super::lower::{Field, Lowering, PACKAGE, Visit};
use crate::facts::{ExprKind, ImportKind, Role, Span};
use crate::syntax::Children;

/// The keys of the notes that the resolver reads.
pub(super) mod note {
    pub(in super::super) const PACKAGE: &str = "package";
    pub(in super::super) const BUILD: &str = "go:build";
    pub(in super::super) const OLD_BUILD: &str = "+build";
}

/// The values of `Import::form`.
pub(super) mod form {
    /// It binds the name in the package's own clause.
    pub(in super::super) const PLAIN: u8 = 0;
    pub(in super::super) const RENAMED: u8 = 1;
    pub(in super::super) const BLANK: u8 = 2;
    pub(in super::super) const EMBED: u8 = 3;
}

impl Lowering<'_> {
    pub(super) fn package_clause(&mut self, node: &Visit<'_, '_>) {
        if let Some(name) = node.children().first().filter(|_| self.package.is_empty()) {
            self.package = self.out.text(name.span);
            self.out.note(note::PACKAGE, self.package);
        }
    }

    pub(super) fn directive(&mut self, comment: Span) {
        let Some(text) = self.out.text(comment).strip_prefix("//") else { return };
        if let Some(patterns) = text.strip_prefix("go:embed ") {
            for pattern in patterns.split_whitespace() {
                let path = self.out.intern(pattern.trim_matches(['"', '`']));
                self.out.import(path, ImportKind::Load, form::EMBED, comment);
            }
        } else if self.package.is_empty() {
            if let Some(expression) = text.strip_prefix(note::BUILD) {
                self.out.note(note::BUILD, expression.trim());
            } else if let Some(options) = text.trim_start().strip_prefix("+build ") {
                self.out.note(note::OLD_BUILD, options.trim());
            }
        }
    }

    pub(super) fn import(&mut self, node: &Visit<'_, '_>) {
        let Some(literal) = node.children().field(Field::Path) else { return };
        let path = self.out.text(literal.span).trim_matches(['"', '`']);
        self.imports_testing |= path == "testing";
        let name = node.children().field(Field::Name).map(|name| self.out.text(name.span));
        let form = match name {
            None => form::PLAIN,
            Some("_") => form::BLANK,
            Some(_) => form::RENAMED,
        };
        let specifier = self.out.intern(path);
        let import = self.out.import(specifier, ImportKind::Load, form, node.span);
        let package = self.out.push_as(ExprKind::Import(import), literal.span.start, Role::Silent);
        let keys = match name {
            Some("_") => return,
            Some(".") => return self.out.glob(package).private = true,
            Some(name) => [Some(name), None],
            None => presumed_names(path),
        };
        for key in keys.into_iter().flatten() {
            let key = self.out.intern(key);
            self.out.alias(key, node.span.start, package).spaces = PACKAGE;
        }
    }
}

/// What the package at `path` is called, going by convention. A last element such as `v2` is either a module's
/// major version or the name of an API's package.
pub(super) fn presumed_names(path: &str) -> [Option<&str>; 2] {
    fn plain(element: &str) -> Option<&str> {
        let element =
            ["go-", "go.", "golang-"].iter().find_map(|prefix| element.strip_prefix(prefix)).unwrap_or(element);
        element.split(['.', '-']).next()
    }
    let mut elements = path.rsplit('/');
    let last = elements.next().unwrap_or(path);
    [plain(last), elements.next().filter(|_| is_major_version(last)).and_then(plain)]
}

pub(super) fn is_major_version(element: &str) -> bool {
    element.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok())
}
