//! Tells the line ends that git converts on checkout from those that someone changed.

use std::collections::BTreeSet;

use super::Repository;
use crate::Error;

/// Whether `new` has CRLF, and `old` is text without it.
pub(super) fn gained_crlf(old: &[u8], new: &[u8]) -> bool {
    let has_crlf = new.split_inclusive(|&byte| byte == b'\n').next().is_some_and(|line| line.ends_with(b"\r\n"));
    has_crlf && !old.iter().any(|byte| matches!(byte, b'\r' | 0))
}

pub(super) fn with_crlf(text: &[u8]) -> Vec<u8> {
    text.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..])
}

impl Repository {
    /// Those of `paths` whose CRLF git stores as LF, by the attributes `text` and `eol` or else by `core.autocrlf`.
    pub(super) fn with_converted_line_ends<'a>(
        &self,
        paths: impl Iterator<Item = &'a str>,
    ) -> Result<BTreeSet<String>, Error> {
        let request: Vec<u8> = paths.flat_map(|path| path.bytes().chain([0])).collect();
        if request.is_empty() {
            return Ok(BTreeSet::new());
        }
        let setting = self.git("config").args(["--type=bool-or-str", "core.autocrlf"]).line();
        let by_default = setting.is_ok_and(|value| value != "false");
        let answer = self.git("check-attr").args(["-z", "--stdin", "text", "eol"]).input(request).text()?;
        let fields: Vec<&str> = answer.split('\0').collect();
        let mut converted = BTreeSet::new();
        for &[path, _, text, _, _, eol] in fields.as_chunks().0 {
            let is_converted = match text {
                "unset" => false,
                "set" | "auto" => true,
                _ => by_default || matches!(eol, "lf" | "crlf"),
            };
            converted.extend(is_converted.then(|| path.to_owned()));
        }
        Ok(converted)
    }
}
