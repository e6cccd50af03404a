//! Finds the renames that git cannot see, because the new file is untracked.
//!
//! Each line that only one deleted file has is a vote for that file. A new file is its successor if it has at least
//! half of the lines of the longer one.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ChangedFile;

type Contents = BTreeMap<String, Vec<u8>>;

fn lines(contents: &[u8]) -> FxHashSet<&[u8]> {
    contents.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()).collect()
}

/// Merges each deleted file with the new file that took its place.
pub(super) fn pair(files: &mut Vec<ChangedFile>, old_contents: &Contents, read: impl Fn(&str) -> Option<Vec<u8>>) {
    for (deleted, added) in successors(files, old_contents, read) {
        files[deleted].new_path = files[added].new_path.take();
    }
    files.retain(|file| file.old_path.is_some() || file.new_path.is_some());
}

fn successors(
    files: &[ChangedFile],
    old_contents: &Contents,
    read: impl Fn(&str) -> Option<Vec<u8>>,
) -> Vec<(usize, usize)> {
    let gone = files.iter().enumerate().filter(|(_, file)| file.new_path.is_none());
    let mut deleted: FxHashMap<usize, _> =
        gone.filter_map(|(index, file)| Some((index, lines(old_contents.get(file.path())?)))).collect();
    let mut owners: FxHashMap<&[u8], Option<usize>> = FxHashMap::default();
    for (&index, old) in &deleted {
        for line in old {
            owners.entry(line).and_modify(|owner| *owner = None).or_insert(Some(index));
        }
    }
    let mut pairs = Vec::new();
    for (added, file) in
        files.iter().enumerate().filter(|(_, file)| file.old_path.is_none() && file.blind_spot.is_none())
    {
        if deleted.is_empty() {
            break;
        }
        let Some(contents) = read(file.path()) else { continue };
        let new = lines(&contents);
        let mut votes: FxHashMap<usize, usize> = FxHashMap::default();
        for owner in new.iter().filter_map(|line| *owners.get(line)?) {
            *votes.entry(owner).or_default() += 1;
        }
        let Some((best, _)) = votes.into_iter().max_by_key(|&(index, count)| (count, index)) else { continue };
        let alike = |old: &FxHashSet<&[u8]>| {
            2 * new.iter().filter(|line| old.contains(**line)).count() >= old.len().max(new.len())
        };
        if deleted.get(&best).is_some_and(alike) {
            deleted.remove(&best);
            pairs.push((best, added));
        }
    }
    pairs
}
