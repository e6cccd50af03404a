//! Same-length rewrites of valid Python that the grammar does not know.

use crate::text::is_word_byte;

/// The grammar lacks the defaults of `class A[T = int]`. As `T | int`, they parse.
pub(super) fn rewrite_type_defaults(text: &mut [u8]) {
    for line in text.split_mut(|&byte| byte == b'\n') {
        let indent = line.len() - line.trim_ascii_start().len();
        let Some(keyword) =
            ["class ", "def ", "async def ", "type "].iter().find(|word| line[indent..].starts_with(word.as_bytes()))
        else {
            continue;
        };
        let name = &mut line[indent + keyword.len()..];
        let mut depth = 0;
        for byte in name.iter_mut().skip_while(|byte| is_word_byte(**byte)) {
            depth += i32::from(*byte == b'[') - i32::from(*byte == b']');
            match *byte {
                _ if depth == 0 => break,
                b'=' => *byte = b'|',
                _ => {}
            }
        }
    }
}
