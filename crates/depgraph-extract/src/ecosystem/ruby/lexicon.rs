//! Which layout, comments and words of Ruby carry meaning.

use crate::ecosystem::lexicon::{Comments, Lexicon};

pub(super) const RUBY: Lexicon = Lexicon {
    comments: Comments {
        openings: &["-*-", "typed:", ":nocov:", "@rbs", "\\ ", ": ", "rbs_inline"],
        signs: &["coding:", "coding=", "frozen_string_literal", "shareable_constant_value", "warn_indent"],
        ..Comments::DEFAULT
    },
    ..Lexicon::DEFAULT
};
