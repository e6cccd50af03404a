//! A unified diff of bytes, so that any encoding and any line ending applies as it is.
//!
//! It has no `diff --git` line: with one, `git apply` in a folder below the top level would skip every file.

use std::fmt::Write;
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices, group_diff_ops};

use super::Change;

const CONTEXT: usize = 3;

pub(super) fn unified(change: &Change) -> Vec<u8> {
    let [old, new] = [change.before.as_deref().unwrap_or_default(), &change.after]
        .map(|bytes| bytes.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let from = if change.before.is_some() { name("a", &change.path) } else { "/dev/null".to_owned() };
    let mut out = format!("--- {from}\n+++ {}\n", name("b", &change.path)).into_bytes();
    for hunk in group_diff_ops(capture_diff_slices(Algorithm::Patience, &old, &new), CONTEXT) {
        let extent = |range: fn(&similar::DiffOp) -> Range<usize>| {
            let length: usize = hunk.iter().map(|step| range(step).len()).sum();
            let start = hunk.iter().map(range).find(|range| !range.is_empty()).map_or(0, |range| range.start + 1);
            format!("{start},{length}")
        };
        out.extend(
            format!("@@ -{} +{} @@\n", extent(similar::DiffOp::old_range), extent(similar::DiffOp::new_range)).bytes(),
        );
        for step in &hunk {
            let is_equal = step.tag() == DiffTag::Equal;
            let removed = old[step.old_range()].iter().map(|line| (if is_equal { b' ' } else { b'-' }, line));
            for (sign, line) in
                removed.chain(new[step.new_range()].iter().filter(|_| !is_equal).map(|line| (b'+', line)))
            {
                out.push(sign);
                out.extend_from_slice(line);
                if !line.ends_with(b"\n") {
                    out.extend_from_slice(b"\n\\ No newline at end of file\n");
                }
            }
        }
    }
    out
}

/// The path as git writes it: quoted if it has special characters, and ended by a tab if it has spaces.
fn name(side: &str, path: &str) -> String {
    let is_special = |c: char| c.is_control() || c == '"' || c == '\\';
    if !path.contains(is_special) {
        return format!("{side}/{path}{}", if path.contains(' ') { "\t" } else { "" });
    }
    let mut quoted = format!("\"{side}/");
    for c in path.chars() {
        if is_special(c) {
            c.to_string().bytes().for_each(|byte| _ = write!(quoted, "\\{byte:03o}"));
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}
