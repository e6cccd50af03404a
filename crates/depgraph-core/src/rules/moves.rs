//! Recognises a moved file by its contents, so that a baseline works in a shallow clone and with no git at all.
//!
//! A fingerprint is a min-hash of a file's lines: for each of 16 hash functions, one byte of the least hash. Two
//! files agree in about as large a share of these bytes as they have lines in common.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

const BYTES: usize = 16;
/// About what two files reach when 60% of the lines of each are in the other.
const SAME_FILE: usize = 7;
const SAME_FILE_WITH_ITS_NAME: usize = 3;
const HARDLY_CHANGED: usize = 12;
/// Keeps the search linear when many files are alike.
const CANDIDATES_FOR_EACH_CLUE: usize = 32;

/// A short summary of a file's contents, which changes little when they change little.
///
/// Baselines store it, so the way in which it is computed never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint([u8; BYTES]);

impl Fingerprint {
    /// The fingerprint of `text`. Only letters and digits count, so layout and the `../` of an import do not.
    pub fn of(text: &str) -> Self {
        let mut least = [u64::MAX; BYTES];
        for line in text.lines() {
            let mut letters = line.bytes().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()).peekable();
            if letters.peek().is_none() {
                continue;
            }
            // FNV-1a for the line, then SplitMix64 for one value after another.
            let mut state = letters
                .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
            for slot in &mut least {
                state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
                let mixed = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
                let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
                *slot = (*slot).min(mixed ^ (mixed >> 31));
            }
        }
        Self(least.map(|hash| hash as u8))
    }

    /// Reads the 32 hexadecimal digits that it is displayed as.
    pub fn from_hex(digits: &str) -> Option<Self> {
        let value = u128::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 2 * BYTES)?;
        Some(Self(value.to_be_bytes()))
    }

    fn likeness(self, other: Self) -> usize {
        self.0.iter().zip(other.0).filter(|&(&mine, theirs)| mine == theirs).count()
    }

    /// Whether it still describes a file with the fingerprint `now` well enough to stay in a baseline.
    pub(super) fn is_fresh(self, now: Self) -> bool {
        self.likeness(now) >= HARDLY_CHANGED
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

/// Something that a file may keep when it moves.
#[derive(PartialEq, Eq, Hash)]
enum Clue<'a> {
    Byte(usize, u8),
    Ending(&'a str),
}

fn clues(path: &str, fingerprint: Fingerprint) -> impl Iterator<Item = Clue<'_>> {
    let endings = path.rmatch_indices('/').take(3).map(|(at, _)| &path[at + 1..]).chain([path]);
    endings.map(Clue::Ending).chain((0..BYTES).map(move |at| Clue::Byte(at, fingerprint.0[at])))
}

/// The new path of each file in `gone` that turns up in `arrived`. The most alike pairs are taken first.
pub(super) fn pair<'a>(
    gone: &[(&'a str, Fingerprint)],
    arrived: &[(&'a str, Fingerprint)],
) -> BTreeMap<&'a str, &'a str> {
    let mut with_clue: FxHashMap<Clue, Vec<usize>> = FxHashMap::default();
    for (index, &(path, fingerprint)) in arrived.iter().enumerate() {
        for clue in clues(path, fingerprint) {
            with_clue.entry(clue).or_default().push(index);
        }
    }
    let mut pairs = Vec::new();
    for &(old, before) in gone {
        let lists = clues(old, before).filter_map(|clue| with_clue.get(&clue));
        for &index in lists.flat_map(|list| list.iter().take(CANDIDATES_FOR_EACH_CLUE)) {
            let (new, now) = arrived[index];
            let same_ending = old.rsplit('/').zip(new.rsplit('/')).take_while(|(a, b)| a == b).count();
            let same_start = old.split('/').zip(new.split('/')).take_while(|(a, b)| a == b).count();
            let likeness = before.likeness(now);
            if likeness >= if same_ending > 0 { SAME_FILE_WITH_ITS_NAME } else { SAME_FILE } {
                pairs.push((Reverse((likeness, same_ending, same_start)), old, new));
            }
        }
    }
    pairs.sort_unstable();
    let (mut moves, mut taken) = (BTreeMap::new(), FxHashSet::default());
    for (_, old, new) in pairs {
        if !moves.contains_key(old) && taken.insert(new) {
            moves.insert(old, new);
        }
    }
    moves
}
