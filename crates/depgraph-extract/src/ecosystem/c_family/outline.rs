//! The outline of a C or C++ file.

use crate::outline::Outliner;

pub(in crate::ecosystem) const OUTLINER: Outliner = Outliner { access_label: "access_specifier", ..Outliner::DEFAULT };
