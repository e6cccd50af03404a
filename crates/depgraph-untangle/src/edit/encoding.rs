//! Text back to bytes, as UTF-8 or as the byte order mark says.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// `new` in the encoding, and with the byte order mark and line endings, of `bytes`. `None` unless that gives `bytes`
/// back from `old`, which is their text.
pub(super) fn encode_like(bytes: &[u8], old: &str, new: &str) -> Option<Vec<u8>> {
    let (decoded, encoding, _) = UTF_8.decode(bytes);
    let mark = if Encoding::for_bom(bytes).is_some() { "\u{feff}" } else { "" };
    // Extraction reads a lone CR as LF.
    let newline = if decoded.contains('\r') && !decoded.contains('\n') { "\r" } else { "\n" };
    let encode = |text: &str| -> Vec<u8> {
        let text = format!("{mark}{}", text.replace('\n', newline));
        if encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        }
    };
    (encode(old) == bytes).then(|| encode(new))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_text_takes_the_old_encoding() {
        let encode = |bytes: &[u8], new| encode_like(bytes, "é\n", new);
        assert_eq!(encode(b"\xef\xbb\xbf\xc3\xa9\n", "a\n").unwrap(), b"\xef\xbb\xbfa\n");
        assert_eq!(encode(b"\xc3\xa9\r", "a\n").unwrap(), b"a\r");
        assert_eq!(encode(b"\xff\xfe\xe9\0\n\0", "a").unwrap(), b"\xff\xfea\0");
        assert_eq!(encode(b"\xe9\n", "a"), None);
        assert_eq!(encode(b"other\n", "a"), None);
    }
}
