//! The import statements of Go, Rust and Java.

use tree_sitter::Node;

use super::{Import, ImportForm, Imported, Item, Statement, StatementKind, Syntax, children, descend, span};

pub(super) fn statements(syntax: &Syntax) -> Vec<Statement> {
    let mut statements = Vec::new();
    for node in children(syntax.tree.root_node()) {
        let mut add = |at: Node, specifier: &str, imported, local: &str, block| {
            let items = vec![Item { imported, local: local.to_owned(), type_only: false, span: span(at) }];
            let import = Import { specifier: specifier.to_owned(), form: ImportForm::Import, items, block };
            let whole = if import.block.is_some() { at } else { node };
            statements.push(Statement::new(span(whole), StatementKind::Import(import)));
        };
        if !matches!(node.kind(), "import_declaration" | "use_declaration") {
            continue;
        }
        // The state is the path that the braces around a Rust item continue.
        descend(node, (String::new(), None), |part, (prefix, block)| {
            let written = syntax.field(part, "path").filter(|_| part.kind() != "scoped_identifier");
            let path = format!("{prefix}{}", written.unwrap_or(syntax.of(part)));
            match part.kind() {
                "import_spec_list" => return Some((String::new(), Some(span(node)))),
                "scoped_use_list" => return Some((format!("{path}::"), None)),
                "import_declaration" if syntax.of(part).contains('*') && !syntax.of(part).contains(['"', '`']) => {
                    add(part, part.named_child(0).map_or("", |package| syntax.of(package)), Imported::Glob, "*", None);
                }
                "import_declaration" | "use_declaration" | "use_list" => return Some((prefix.clone(), None)),
                "import_spec" => {
                    let path = path.trim_matches(['"', '`']);
                    let local = syntax.field(part, "name").unwrap_or(go_package(path));
                    add(part, path, Imported::Module(path.to_owned()), local, block.clone());
                }
                "use_wildcard" => add(part, path.trim_end_matches([':', '*']), Imported::Glob, "*", None),
                "scoped_identifier" | "identifier" | "use_as_clause" | "self" => {
                    let path = path.trim_end_matches("::self");
                    let (module, name) = path.rsplit_once("::").or(path.rsplit_once('.')).unwrap_or(("", path));
                    let local = syntax.field(part, "alias").unwrap_or(name);
                    add(part, module, Imported::Name(name.to_owned()), local, None);
                }
                _ => {}
            }
            None
        });
    }
    statements
}

/// The name that the package at `path` has by convention.
fn go_package(path: &str) -> &str {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    path.rsplit(['/', '.']).find(|part| !is_version(part)).unwrap_or(path)
}
