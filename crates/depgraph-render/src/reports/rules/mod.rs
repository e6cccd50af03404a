//! The reports on architecture rules, and the formats in which any diagnostics go to a CI service.

mod annotations;
mod check;
mod diff;
mod diff_wire;
mod explain;
mod init;
mod sarif;

pub use annotations::annotations;
pub use check::{CheckView, check};
pub use diff::diff;
pub use explain::{explain, explained_kinds};
pub use init::initialized;
pub use sarif::{sarif, sarif_with_help};

pub(super) use self::check::schema as check_schema;
pub(super) use self::diff_wire::schema as diff_schema;
pub(super) use self::explain::schema as explain_schema;
pub(super) use self::init::schema as init_schema;
