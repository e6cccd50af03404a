//! Same-length rewrites of the statements that only Python 2 has.

/// As the tuples `print,a` and `exec,a`, they parse.
pub(super) fn rewrite_old_statements(text: &mut [u8]) {
    for line in text.split_mut(|&byte| byte == b'\n') {
        let code = line.trim_ascii_start();
        let Some(rest) = ["print ", "exec "].iter().find_map(|word| code.strip_prefix(word.as_bytes())) else {
            continue;
        };
        if rest.first().is_some_and(|&next| crate::text::is_word_byte(next) || b"\"'{".contains(&next)) {
            let space = line.len() - rest.len() - 1;
            line[space] = b',';
        }
    }
}
