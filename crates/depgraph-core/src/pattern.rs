//! Paths and globs as people write them in configuration.

use globset::{GlobBuilder, GlobMatcher};

/// A file, a folder or a glob, relative to the root. It matches what it names and everything below that.
///
/// `*` stays within one folder and `**` crosses folders.
#[derive(Clone, Debug)]
pub struct PathPattern {
    text: String,
    glob: Option<GlobMatcher>,
}

/// A glob that does not parse.
#[derive(Debug, thiserror::Error)]
#[error("`{pattern}` is not a valid glob: {cause}")]
pub struct PatternError {
    pattern: String,
    cause: String,
}

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

impl PathPattern {
    /// Parses `pattern`. `.` stands for the whole tree.
    pub fn new(pattern: &str) -> Result<Self, PatternError> {
        let parts: Vec<_> = pattern.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let text = parts.join("/");
        let compile = || GlobBuilder::new(&text).literal_separator(true).backslash_escape(true).build();
        let glob = text.contains(WILDCARDS).then(compile).transpose();
        let glob = glob.map_err(|error| PatternError { pattern: pattern.into(), cause: error.kind().to_string() })?;
        Ok(Self { glob: glob.map(|glob| glob.compile_matcher()), text })
    }

    /// The pattern for the file or folder at `path`, whatever its name holds.
    #[doc(hidden)]
    pub fn literal(path: &str) -> Self {
        // A pattern is first read as it stands, so a name like `[id]` needs no escape.
        let as_it_stands = Self::new(path).ok().filter(|_| !path.contains(['*', '?']));
        let escaped = || Self::new(&globset::escape(&path.replace('\\', "\\\\"))).ok();
        as_it_stands.or_else(escaped).unwrap_or_else(|| Self { text: path.to_owned(), glob: None })
    }

    /// The pattern, without `./` or a final `/`.
    pub fn as_str(&self) -> &str {
        if self.text.is_empty() { "." } else { &self.text }
    }

    /// Whether the pattern names `path` or a folder above it.
    pub fn matches(&self, path: &str) -> bool {
        // The literal reading comes first, because real folders have names like `[id]`.
        is_within(path, &self.text)
            || self.glob.as_ref().is_some_and(|glob| self_and_ancestors(path).any(|path| glob.is_match(path)))
    }

    /// Of two patterns that match a file, the one that spells out more of its path wins.
    pub(crate) fn specificity(&self) -> usize {
        self.text.split(WILDCARDS).map(|literal| literal.trim_end_matches('/').len()).sum()
    }
}

/// Whether `path` is `folder` or lies below it. The root is the empty string.
pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `a/b/c`, `a/b`, `a`.
pub(crate) fn self_and_ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| path.rsplit_once('/').map(|(parent, _)| parent))
}

#[cfg(test)]
mod tests {
    use super::PathPattern;

    #[test]
    fn a_pattern_covers_what_lies_below_it() {
        for (pattern, path, expected) in [
            ("./src/pay/", "src/pay/card.py", true),
            ("src/pay", "src/payroll/card.py", false),
            ("src/*/api", "src/pay/api/v1/card.py", true),
            ("src/*.py", "src/pay/card.py", false),
            ("**/*.py", "card.py", true),
            ("app/[id]", "app/[id]/page.tsx", true),
            (".", "card.py", true),
        ] {
            assert_eq!(PathPattern::new(pattern).unwrap().matches(path), expected, "{pattern} on {path}");
        }
        assert!(PathPattern::new("src/{a").is_err());
        for path in ["src/{a", "app/[id]/page.tsx", "a*.py", "a\\[.py"] {
            let written = PathPattern::new(PathPattern::literal(path).as_str()).unwrap();
            assert!(written.matches(path) && !written.matches("ab.py"), "{path}");
        }
    }
}
