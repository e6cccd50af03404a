//! A unified diff of bytes, so that any encoding and any line ending applies as it is.
//!
//! It has no `diff --git` line: with one, `git apply` in a folder below the top level would skip every file.
//! Only a diff that renames a file or makes an empty one, which cannot be said otherwise, has those lines.
//! It shows no credential: a file gets less context to keep one out, and one that must be shown is masked.

use std::fmt::Write;
use std::ops::Range;

use depgraph_core::mask_secrets;
use encoding_rs::UTF_8;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices, group_diff_ops};

use super::Change;

/// Lines of context above and below a change, the best first. With none below, git would expect the end of the file.
const CONTEXTS: [(usize, usize); 4] = [(3, 3), (2, 2), (1, 1), (0, 1)];

pub(super) struct FileDiff {
    pub bytes: Vec<u8>,
    /// Whether a line differs from the file's, so that the diff does not apply.
    pub is_masked: bool,
}

/// The lines that git puts before a file's diff.
pub(super) fn git_header(change: &Change) -> Vec<u8> {
    let (old, new) = (change.renamed_from.as_ref().unwrap_or(&change.path), &change.path);
    let [a, b, from, to] =
        [("a/", old), ("b/", new), ("", old), ("", new)].map(|(side, path)| name(side, path).replace('\t', ""));
    let detail = match (&change.renamed_from, &change.before) {
        (Some(_), _) => format!("rename from {from}\nrename to {to}\n"),
        (None, None) => "new file mode 100644\n".to_owned(),
        (None, Some(_)) => String::new(),
    };
    format!("diff --git {a} {b}\n{detail}").into_bytes()
}

pub(super) fn unified(change: &Change) -> FileDiff {
    if change.before.as_deref().unwrap_or_default() == change.after {
        return FileDiff { bytes: Vec::new(), is_masked: false };
    }
    let [old, new] = [change.before.as_deref().unwrap_or_default(), &change.after].map(lines);
    let shown = [change.before.as_deref().unwrap_or_default(), &change.after].map(masked_lines);
    let edits = capture_diff_slices(Algorithm::Patience, &old, &new);
    let shows_secret = |hunks: &Vec<Vec<DiffOp>>| {
        let differs = |edit: &DiffOp| {
            old[edit.old_range()] != shown[0][edit.old_range()] || new[edit.new_range()] != shown[1][edit.new_range()]
        };
        hunks.iter().flatten().any(differs)
    };
    let mut choices = CONTEXTS.into_iter().map(|context| hunks(&edits, context));
    let clean = choices.find(|hunks| !shows_secret(hunks));
    let is_masked = clean.is_none();

    let from = if change.before.is_some() {
        name("a/", change.renamed_from.as_ref().unwrap_or(&change.path))
    } else {
        "/dev/null".to_owned()
    };
    let mut bytes = format!("--- {from}\n+++ {}\n", name("b/", &change.path)).into_bytes();
    for hunk in clean.unwrap_or_else(|| hunks(&edits, (1, 1))) {
        write_hunk(&mut bytes, &hunk, &shown[0], &shown[1]);
    }
    FileDiff { bytes, is_masked }
}

fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

/// The [`lines`] as they may be shown.
fn masked_lines(bytes: &[u8]) -> Vec<Vec<u8>> {
    // Masked as a whole, since a secret's name may stand on the line above its value.
    let text = UTF_8.decode(bytes).0;
    let masked = mask_secrets(&text);
    let lines = lines(bytes);
    if masked == text {
        return lines.into_iter().map(Vec::from).collect();
    }
    let masked: Vec<_> = masked.split_inclusive('\n').collect();
    let lines_match = masked.len() == text.split_inclusive('\n').count();
    let mut originals = text.split_inclusive('\n');
    let show = |(index, line): (usize, &[u8])| {
        let original = originals.next().unwrap_or_default();
        let safe =
            if lines_match { masked.get(index).copied().unwrap_or_default().into() } else { mask_secrets(original) };
        if safe == original { line.to_vec() } else { safe.as_bytes().to_vec() }
    };
    lines.into_iter().enumerate().map(show).collect()
}

fn hunks(edits: &[DiffOp], (above, below): (usize, usize)) -> Vec<Vec<DiffOp>> {
    let mut hunks = group_diff_ops(edits.to_vec(), below);
    for hunk in hunks.iter_mut().filter(|hunk| above == 0 && hunk[0].tag() == DiffTag::Equal) {
        hunk.remove(0);
    }
    hunks
}

fn write_hunk(out: &mut Vec<u8>, hunk: &[DiffOp], old: &[Vec<u8>], new: &[Vec<u8>]) {
    let extent = |range: fn(&DiffOp) -> Range<usize>| {
        let length: usize = hunk.iter().map(|step| range(step).len()).sum();
        let start = hunk.iter().map(range).find(|range| !range.is_empty()).map_or(0, |range| range.start + 1);
        format!("{start},{length}")
    };
    out.extend(format!("@@ -{} +{} @@\n", extent(DiffOp::old_range), extent(DiffOp::new_range)).bytes());
    for step in hunk {
        let is_equal = step.tag() == DiffTag::Equal;
        let removed = old[step.old_range()].iter().map(|line| (if is_equal { b' ' } else { b'-' }, line));
        for (sign, line) in removed.chain(new[step.new_range()].iter().filter(|_| !is_equal).map(|line| (b'+', line))) {
            out.push(sign);
            out.extend_from_slice(line);
            if !line.ends_with(b"\n") {
                out.extend_from_slice(b"\n\\ No newline at end of file\n");
            }
        }
    }
}

/// The path as git writes it: quoted if it has special characters, and ended by a tab if it has spaces.
fn name(side: &str, path: &str) -> String {
    let is_special = |c: char| c.is_control() || c == '"' || c == '\\';
    if !path.contains(is_special) {
        return format!("{side}{path}{}", if path.contains(' ') { "\t" } else { "" });
    }
    let mut quoted = format!("\"{side}");
    for c in path.chars() {
        if is_special(c) {
            c.to_string().bytes().for_each(|byte| _ = write!(quoted, "\\{byte:03o}"));
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}
