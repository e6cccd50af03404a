//! A saved impact report, under a name that replaces no earlier one.

use std::path::Path;

use jiff::Timestamp;

use super::Subject;
use crate::error::Result;
use crate::output_file;

const FOLDER: &str = ".depgraph/reports";
const LONGEST_SLUG: usize = 20;

/// Writes the report, and returns its path.
pub(super) fn report(root: &Path, markdown: &[u8], subject: &Subject, now: Timestamp) -> Result<String> {
    let folder = output_file::under_root(root, FOLDER)?;
    let slug = match subject {
        Subject::Targets(targets) => slug(targets.first().map_or("", String::as_str)),
        Subject::Changed(_) => "changed".to_owned(),
    };
    let stem = format!("{}_blast_radius_{slug}", now.strftime("%Y_%m_%d"));
    let mut path = folder.join(format!("{stem}.md"));
    let mut version = 1;
    while path.symlink_metadata().is_ok() {
        version += 1;
        path = folder.join(format!("{stem}_v{version}.md"));
    }
    output_file::write(&path, markdown)?;
    Ok(output_file::display(root, &path))
}

/// The most telling part of a target, its end, in lower-case letters, digits and underscores.
fn slug(target: &str) -> String {
    let last = target.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or_default();
    let name = last.rsplit_once("::").map_or(last, |(_, symbol)| symbol);
    let words: Vec<_> =
        name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut slug = words.join("_").to_lowercase();
    slug.truncate(LONGEST_SLUG);
    if slug.is_empty() { "target".to_owned() } else { slug.trim_end_matches('_').to_owned() }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_slug_is_short_and_safe() {
        let targets = ["src/Cart.py", "a/b.py::Order.total", "../..", "a_very_long_name_of_a_function"];
        assert_eq!(targets.map(super::slug), ["cart_py", "order_total", "target", "a_very_long_name_of"]);
    }
}
