//! The outline of a Java or Kotlin file: Java's imports, and the mocks of both.

use crate::outline::nodes::{Reading, children, has_token, span};
use crate::outline::{Import, Imported, Outliner, Statement};

pub(in crate::ecosystem) const OUTLINER: Outliner = Outliner {
    statements: imports,
    mock_makers: &["mock", "Mock", "MockBean", "MockitoBean", "createMock", "mockk", "MockK"],
    package_clause: "package_declaration",
    ..Outliner::DEFAULT
};

fn imports(reading: &Reading) -> Vec<Statement> {
    let mut statements = Vec::new();
    for declaration in children(reading.root).into_iter().filter(|node| node.kind() == "import_declaration") {
        let Some(&path) = children(declaration).first() else { continue };
        let import = if has_token(declaration, "asterisk") {
            Import::of_one(reading.of(path), Imported::Glob, "*", span(declaration))
        } else {
            let (package, name) = reading.of(path).rsplit_once('.').unwrap_or(("", reading.of(path)));
            Import::of_one(package, Imported::Name(name.to_owned()), name, span(path))
        };
        statements.push(import.into_statement(span(declaration)));
    }
    statements
}
