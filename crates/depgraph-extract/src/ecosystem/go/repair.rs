//! Same-length rewrites of valid Go that the grammar does not know.

use memchr::memmem;

use crate::facts::Span;

pub(super) fn repair(text: &mut [u8], _errors: &[Span]) {
    // The grammar gives `new` and `make` a type as their first argument. `new` takes a value too since Go 1.26, and
    // either name can be redeclared.
    for name in ["new(", "make("] {
        let calls: Vec<usize> = memmem::find_iter(text, name).collect();
        for at in calls {
            if !starts_with_type_literal(&text[at + name.len()..]) {
                text[at] = b'x';
            }
        }
    }
}

pub(super) fn starts_declaration(_before: &[u8], line: &[u8]) -> bool {
    ["func ", "type ", "var ", "const ", "import "].iter().any(|keyword| line.starts_with(keyword.as_bytes()))
}

fn starts_with_type_literal(text: &[u8]) -> bool {
    let starts = ["[", "*[", "map[", "chan ", "chan<-", "<-chan", "func(", "struct", "interface"];
    starts.iter().any(|start| text.trim_ascii_start().starts_with(start.as_bytes()))
}
