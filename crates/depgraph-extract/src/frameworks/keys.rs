//! Keys and names with parts that may be anything.

use depgraph_core::SymbolId;

use super::program::HOLE;

/// The key that fits every other.
pub(super) const ANY_KEY: &str = "\0";

/// The key under which a class or variable is provided and requested.
pub(super) fn symbol_key(id: SymbolId) -> String {
    format!("#{}", id.index())
}

/// Whether `text` is `pattern` with some text in place of each `wildcard`.
fn fits(pattern: &str, wildcard: char, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once(wildcard) else { return pattern == text };
    let (middle, last) = rest.rsplit_once(wildcard).unwrap_or(("", rest));
    let inner = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    let mut parts = middle.split(wildcard);
    inner.and_then(|inner| parts.try_fold(inner, |text, part| Some(text.split_once(part)?.1))).is_some()
}

/// Whether two keys may be the same once their computed parts are known.
pub(super) fn may_be_equal(one: &str, other: &str) -> bool {
    let ends = |key| Some((str::split_once(key, HOLE)?.0, str::rsplit_once(key, HOLE)?.1));
    match (ends(one), ends(other)) {
        (Some((start, end)), Some((other_start, other_end))) => {
            (start.starts_with(other_start) || other_start.starts_with(start))
                && (end.ends_with(other_end) || other_end.ends_with(end))
        }
        (Some(_), None) => fits(one, HOLE, other),
        _ => fits(other, HOLE, one),
    }
}

/// Whether `name` is one of `names`, which have a space between each two and in which `*` is any text.
pub(super) fn is_any_name(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|pattern| fits(pattern, '*', name))
}

/// Whether `path` ends with the whole components of one of `endings`, in which `*` is any text.
pub(super) fn is_any_path(path: &str, endings: &[&str]) -> bool {
    let tails = || std::iter::successors(Some(path), |tail| Some(tail.split_once('/')?.1));
    // Nearly every path is turned down by its last byte or two.
    let ends_alike = |ending: &str| {
        let mut pairs = ending.bytes().rev().take_while(|&byte| byte != b'*').zip(path.bytes().rev());
        pairs.all(|(wanted, found)| wanted == found)
    };
    endings.iter().any(|ending| ends_alike(ending) && tails().any(|tail| fits(ending, '*', tail)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_computed_part_fits_any_text() {
        assert!(may_be_equal("mail/\0.txt", "mail/welcome.txt"));
        assert!(may_be_equal("github_login", "\0_login"));
        assert!(may_be_equal("admin:\0", "\0_change"));
        assert!(!may_be_equal("mail/\0.txt", "mail/welcome.html"));
        assert!(!may_be_equal("a\0a", "a"));
        assert!(!may_be_equal("shop:\0", "admin:\0"));
    }

    #[test]
    fn a_path_is_matched_by_whole_components() {
        assert!(is_any_path("shop/migrations/0001.py", &["migrations/*.py"]));
        assert!(!is_any_path("shop/myadmin.py", &["admin.py"]));
    }
}
