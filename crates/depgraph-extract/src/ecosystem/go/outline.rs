//! The outline of a Go file: its imports, and the methods that its interfaces ask for.

use super::imports::is_major_version;
use crate::outline::nodes::{Reading, children, descend, has_token, span};
use crate::outline::{Import, Imported, Outliner, Signs, Statement};
use crate::syntax::SyntaxNode;

pub(in crate::ecosystem) const OUTLINER: Outliner = Outliner {
    statements: imports,
    signs,
    package_clause: "package_clause",
    // The capital only exports the name.
    capital_marks_constructor: false,
    ..Outliner::DEFAULT
};

fn imports(reading: &Reading) -> Vec<Statement> {
    let mut statements = Vec::new();
    for declaration in children(reading.root).into_iter().filter(|node| node.kind() == "import_declaration") {
        let block = has_token(declaration, "import_spec_list").then(|| span(declaration));
        descend(declaration, (), |spec, (), _| {
            let Some(path) = reading.field(spec, "path") else { return Some(()) };
            let path = path.trim_matches(['"', '`']);
            let by_convention = path.rsplit(['/', '.']).find(|part| !is_major_version(part)).unwrap_or(path);
            let local = reading.field(spec, "name").unwrap_or(by_convention);
            let import = Import::of_one(path, Imported::Module(path.to_owned()), local, span(spec));
            let whole = if block.is_some() { spec } else { declaration };
            statements.push(Import { block: block.clone(), ..import }.into_statement(span(whole)));
            None
        });
    }
    statements
}

/// An interface that has no name, as in a type assertion, has no symbol either.
fn signs<'t>(reading: &Reading<'t>, node: SyntaxNode<'t>, _around: &[SyntaxNode<'t>], signs: &mut Signs) {
    signs.probed.extend(reading.field(node, "name").filter(|_| node.kind() == "method_elem").map(str::to_owned));
}
