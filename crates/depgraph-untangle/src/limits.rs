//! Every fixed limit, with its reason. Those that users can set are in [`Options`](crate::Options).

// A repair that reaches one of these is declined, and its reason names the limit.

/// Every round removes a finding or shrinks a tangle. Should repairs ever feed each other, this ends it.
pub(crate) const MAX_ROUNDS: usize = 100;
/// A longer chain is no accident that one helper would cure.
pub(crate) const MAX_CHAIN_STEPS: usize = 24;
/// Choosing the repairs takes time in the square of a tangle's imports.
pub(crate) const MAX_TANGLE_FILES: usize = 200;
/// What each definition of a hub needs is worked out on its own, in time that grows with the square of their number.
pub(crate) const MAX_HUB_STATEMENTS: usize = 1000;
/// Each file that leads to an edited one is tried as the first to load, which costs a walk of the project.
pub(crate) const MAX_ENTRY_FILES: usize = 2000;

// These decide which findings are worth acting on.

/// From this many times `class_lines` in the methods of one file, a class is too long even if they all hold together.
pub(crate) const LONG_CLASS: u32 = 4;
/// From this many, any job that it can give up is a gain.
pub(crate) const HUGE_CLASS: u32 = 10;
/// A hub is too long from this many times `large_file_lines`.
pub(crate) const LONG_HUB: u32 = 3;
/// From this many, any job that it can give up is a gain.
pub(crate) const HUGE_HUB: u32 = 7;
/// A class is not worth splitting up to this many hundredths of `class_lines`.
pub(crate) const SHORT_CLASS_PERCENT: u32 = 225;
/// A cycle is worth ending in up to this many steps, of which one may move this many definitions and lines.
pub(crate) const MOST_CYCLE_STEPS: usize = 5;
pub(crate) const MOST_MOVED_NAMES: usize = 5;
pub(crate) const MOST_MOVED_LINES: u32 = 100;
/// What more files than this use, or more definitions of its own file, is what that file is there for.
pub(crate) const MOST_USERS: usize = 10;
/// A file with this many top-level names, most of one or two letters, was written by a minifier.
pub(crate) const MINIFIED_NAMES: usize = 100;

// These decide which repairs of a cycle are worth making.

/// More code than this does not move to end one import, or to free one file.
pub(crate) const MAX_LINES_FOR_A_USE: u32 = 600;
pub(crate) const MAX_LINES_FOR_A_FILE: u32 = 250;
/// An import inside a function hides a cycle and does not end it, so a smaller tangle than this gets none.
pub(crate) const FILES_FOR_LOCAL_IMPORTS: usize = 4;
/// An import that more functions than this need is no exception, and stays at the top.
pub(crate) const MAX_LOCAL_IMPORTS: usize = 4;

// These bound a search. What lies beyond them is not looked at.

/// A tangle's repair that fails its check is planned again without the file at fault, this many times.
pub(crate) const MAX_REPLANS: usize = 4;
/// The state after each write is played through from this many files. The end is from all.
pub(crate) const MAX_HALFWAY_ENTRIES: usize = 24;
/// A larger file is data, and no tool's settings.
pub(crate) const MAX_SETTINGS_BYTES: usize = 1 << 20;
/// A generator says what it is within this many bytes, or in the comments that open the file.
pub(crate) const GENERATED_HEADER_BYTES: usize = 1500;
/// No method that only forwards to a chain has a longer body.
pub(crate) const MAX_FORWARDING_BYTES: usize = 1000;
/// However long a chain may be, no more calls than this stay beside the helper's.
pub(crate) const MAX_CALLS_LEFT: usize = 3;
/// Further definitions of a hub that fit nowhere join the first group with room, which keeps the work linear.
pub(crate) const MAX_HUB_GROUPS: usize = 32;
/// A new file gets a number if its name is taken. A folder that has them all is too crowded for another.
pub(crate) const MAX_FILE_NUMBER: usize = 99;

// These keep a message short enough to read. What is left out is counted.

/// Names in one list.
pub(crate) const SHOWN_NAMES: usize = 5;
/// Groups that a class or a hub could be split into.
pub(crate) const SHOWN_GROUPS: usize = 4;
/// Imports to remove from a tangle that has no repair.
pub(crate) const SHOWN_CUTS: usize = 3;
/// Steps of a tangle's repair.
pub(crate) const SHOWN_STEPS: usize = 4;
