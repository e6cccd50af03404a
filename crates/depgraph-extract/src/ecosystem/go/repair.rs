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
    for line in text.split_mut(|&byte| byte == b'\n').filter(|line| line.starts_with(b"func (")) {
        if let Some(parameters) = method_type_parameters(line) {
            line[parameters].fill(b' ');
        }
    }
}

/// Where the `[T any]` of a generic method stands in the line that declares it.
fn method_type_parameters(line: &[u8]) -> Option<std::ops::Range<usize>> {
    let name = memchr::memchr(b')', line)? + 1;
    let open = name + line[name..].iter().position(|byte| matches!(byte, b'[' | b'(' | b'{'))?;
    let length = memmem::find(&line[open..], b"](").filter(|_| line[open] == b'[')?;
    Some(open..open + length + 1)
}

pub(super) fn starts_declaration(_before: &[u8], line: &[u8]) -> bool {
    ["func ", "type ", "var ", "const ", "import "].iter().any(|keyword| line.starts_with(keyword.as_bytes()))
}

fn starts_with_type_literal(text: &[u8]) -> bool {
    let starts = ["[", "*[", "map[", "chan ", "chan<-", "<-chan", "func(", "struct", "interface"];
    starts.iter().any(|start| text.trim_ascii_start().starts_with(start.as_bytes()))
}
