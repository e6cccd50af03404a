//! Reading a configuration file safely, and pointing at its lines.

use std::path::Path;
use std::{fs, io};

use depgraph_core::{excerpt, mask_secrets};

use crate::error::{Error, ErrorKind, Result};

const MAX_MEBIBYTES: u64 = 1;

#[derive(Debug, Default)]
pub struct ConfigFile {
    /// Relative to the root.
    pub name: &'static str,
    pub text: String,
}

impl ConfigFile {
    /// The file at `name` under the canonical `root`, if there is one.
    pub fn read(root: &Path, name: &'static str) -> Result<Option<Self>> {
        Self::read_up_to(root, name, MAX_MEBIBYTES)
    }

    /// The same, for a file that may be longer than anyone would write by hand.
    pub fn read_up_to(root: &Path, name: &'static str, mebibytes: u64) -> Result<Option<Self>> {
        let refused =
            |cause: &str, remedy: &str| Error::new(ErrorKind::Config, format!("{name} {cause}")).with_help(remedy);
        let unreadable =
            |cause: io::Error| refused(&format!("cannot be read: {cause}"), "make it readable, or remove it");
        if root.join(name).symlink_metadata().is_err() {
            return Ok(None);
        }
        let path = root.join(name).canonicalize().map_err(unreadable)?;
        if !path.starts_with(root) {
            return Err(refused("is a link that leaves the root", "copy the file into the project"));
        }
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(refused("is not a regular file", "replace it with one, or remove it"));
        }
        if metadata.len() > mebibytes << 20 {
            let cause = format!("is larger than {mebibytes} MiB");
            return Err(refused(&cause, "shorten it, with globs in place of lists of paths"));
        }
        let text = String::from_utf8(fs::read(path).map_err(unreadable)?).ok().filter(|text| !text.contains('\0'));
        let text = text.ok_or_else(|| refused("is not UTF-8 text", "save it as UTF-8"))?;
        let text = text.trim_start_matches('\u{feff}');
        let text = if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") };
        Ok(Some(Self { name, text }))
    }

    /// The line, from 1, of a byte offset such as the start of a `toml::Spanned`.
    pub fn line_of(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    /// An error that names `line` and quotes it.
    pub fn error(&self, line: usize, message: &str) -> Error {
        let source = self.text.lines().nth(line.saturating_sub(1)).filter(|source| !source.trim().is_empty());
        let quote = |source: &str| format!("{line} | {}", excerpt(source));
        // A parser's message may repeat the value that it refuses.
        Error::new(ErrorKind::Config, format!("{}:{line}: {}", self.name, mask_secrets(message)))
            .with_details(source.map(quote))
    }
}
