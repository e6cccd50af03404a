//! The globs of `include`, `workspaces` and `import.meta.glob`.

use std::sync::OnceLock;

use globset::{GlobBuilder, GlobSet};

use crate::path;

pub(super) struct Pattern {
    /// The components before the first wildcard.
    folder: String,
    rest: String,
    /// Compiling is slow, and few patterns need it.
    matcher: OnceLock<Option<GlobSet>>,
}

impl Pattern {
    /// `None` if it leaves the root.
    pub(super) fn new(base: &str, pattern: &str) -> Option<Self> {
        let wildcard = pattern.find(['*', '?', '{']);
        let fixed = wildcard.map_or(pattern.len(), |at| pattern[..at].rfind('/').map_or(0, |slash| slash + 1));
        let (folder, rest) = (path::resolve(base, &pattern[..fixed])?, pattern[fixed..].trim_end_matches('/'));
        Some(Self { folder, rest: rest.to_owned(), matcher: OnceLock::new() })
    }

    pub(super) fn folder(&self) -> &str {
        &self.folder
    }

    pub(super) fn matches(&self, path: &str) -> bool {
        let Some(inside) = path::within(&self.folder, path) else { return false };
        match self.rest.as_str() {
            "" => inside.is_empty(),
            "**" | "**/*" => !inside.is_empty(),
            "*" => !inside.is_empty() && !inside.contains('/'),
            rest => match rest.strip_prefix("**/*").filter(|suffix| !suffix.contains(['*', '?', '{', '[', '/'])) {
                Some(suffix) => inside.ends_with(suffix),
                None => self.matcher.get_or_init(|| compile(rest)).as_ref().is_some_and(|glob| glob.is_match(inside)),
            },
        }
    }

    /// Whether it matches `path` or a folder around it.
    pub(super) fn covers(&self, path: &str) -> bool {
        path::within(&self.folder, path).is_some()
            && (self.rest.is_empty() || path::ancestors(path).any(|around| self.matches(around)))
    }
}

fn compile(pattern: &str) -> Option<GlobSet> {
    // A set gives an error where the matcher of a lone glob panics.
    GlobSet::new([GlobBuilder::new(pattern).literal_separator(true).build().ok()?]).ok()
}

/// Patterns of which those that start with `!` take away.
pub(super) struct Selection {
    wanted: Vec<Pattern>,
    unwanted: Vec<Pattern>,
}

impl Selection {
    pub(super) fn new<'a>(base: &str, patterns: impl Iterator<Item = &'a str>) -> Self {
        let mut selection = Self { wanted: Vec::new(), unwanted: Vec::new() };
        for pattern in patterns {
            match pattern.strip_prefix('!') {
                Some(negated) => selection.unwanted.extend(Pattern::new(base, negated)),
                None => selection.wanted.extend(Pattern::new(base, pattern)),
            }
        }
        selection
    }

    /// Those of the sorted `paths` that it selects.
    pub(super) fn among<'p>(&self, paths: &'p [impl AsRef<str>]) -> Vec<&'p str> {
        let mut selected = Vec::new();
        for pattern in &self.wanted {
            let first = paths.partition_point(|path| path.as_ref() < pattern.folder());
            let near = paths[first..].iter().map(AsRef::as_ref).take_while(|path| path.starts_with(pattern.folder()));
            selected.extend(near.filter(|path| pattern.matches(path)));
        }
        selected.retain(|path| !self.unwanted.iter().any(|pattern| pattern.matches(path)));
        selected.sort_unstable();
        selected.dedup();
        selected
    }
}
