//! The outline of a Rust file: its `use` declarations.

use crate::outline::nodes::{Reading, children, descend, span};
use crate::outline::{Import, Imported, Outliner, Statement};

pub(in crate::ecosystem) const OUTLINER: Outliner = Outliner { statements: imports, ..Outliner::DEFAULT };

/// One statement for each name.
fn imports(reading: &Reading) -> Vec<Statement> {
    let mut statements = Vec::new();
    for declaration in children(reading.root).into_iter().filter(|node| node.kind() == "use_declaration") {
        // The state is the path that the braces around an item continue.
        descend(declaration, String::new(), |part, prefix, around| {
            let is_list_path =
                around.last().is_some_and(|list| list.kind() == "scoped_use_list") && part.kind() != "use_list";
            let written = reading.field(part, "path").filter(|_| part.kind() != "scoped_identifier");
            let path = format!("{prefix}{}", written.unwrap_or(reading.of(part)));
            let import = match part.kind() {
                _ if is_list_path => return None,
                "scoped_use_list" => return Some(format!("{path}::")),
                "use_declaration" | "use_list" => return Some(prefix.clone()),
                "use_wildcard" => Import::of_one(path.trim_end_matches([':', '*']), Imported::Glob, "*", span(part)),
                "scoped_identifier" | "identifier" | "use_as_clause" | "self" => {
                    let path = path.trim_end_matches("::self");
                    let (module, name) = path.rsplit_once("::").unwrap_or(("", path));
                    let local = reading.field(part, "alias").unwrap_or(name);
                    Import::of_one(module, Imported::Name(name.to_owned()), local, span(part))
                }
                _ => return None,
            };
            statements.push(import.into_statement(span(declaration)));
            None
        });
    }
    statements
}
