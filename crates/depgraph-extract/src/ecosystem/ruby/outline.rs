//! The outline of a Ruby file.

use crate::outline::Outliner;

pub(in crate::ecosystem) const OUTLINER: Outliner =
    Outliner { undeclared_field: "instance_variable", ..Outliner::DEFAULT };
