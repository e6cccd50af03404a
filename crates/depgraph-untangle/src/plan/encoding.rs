//! Text back to bytes. The right encoding is the one that gives the old bytes from the old text.

use encoding_rs::WINDOWS_1252;

type Encoder = fn(&str) -> Option<Vec<u8>>;

/// `new` in the encoding, and with the byte order mark and line endings, that make `bytes` of `old`.
pub(super) fn encode_like(bytes: &[u8], old: &str, new: &str) -> Option<Vec<u8>> {
    let encoders: [Encoder; 4] = [
        |text| Some(text.as_bytes().to_vec()),
        |text| Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        |text| Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        |text| {
            Some(WINDOWS_1252.encode(text)).filter(|(_, _, is_lossy)| !is_lossy).map(|(bytes, ..)| bytes.into_owned())
        },
    ];
    // Extraction reads a lone CR as LF.
    let layouts = [("", "\n"), ("\u{feff}", "\n"), ("", "\r"), ("\u{feff}", "\r")];
    let mut ways = encoders.into_iter().flat_map(|encode| {
        layouts.map(|(mark, newline)| move |text: &str| encode(&format!("{mark}{}", text.replace('\n', newline))))
    });
    ways.find(|way| way(old).is_some_and(|encoded| encoded == bytes))?(new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_text_takes_the_old_encoding() {
        let encode = |bytes: &[u8], new| encode_like(bytes, "é\n", new);
        assert_eq!(encode(b"\xef\xbb\xbf\xc3\xa9\n", "a\n").unwrap(), b"\xef\xbb\xbfa\n");
        assert_eq!(encode(b"\xe9\r", "éa\n").unwrap(), b"\xe9a\r");
        assert_eq!(encode(b"\xff\xfe\xe9\0\n\0", "a").unwrap(), b"\xff\xfea\0");
        assert_eq!(encode(b"\xe9\n", "→"), None);
        assert_eq!(encode(b"other\n", "a"), None);
    }
}
