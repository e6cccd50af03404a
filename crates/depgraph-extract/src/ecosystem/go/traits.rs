//! What Go is like, for the analyses.

use depgraph_core::Language;
use depgraph_core::traits::{
    Checking, Conditions, Failures, ImportEffect, Initializers, Loading, Members, Start, TestFiles, Testing, Traits,
};

pub(super) const GO: Traits = Traits {
    family: Some(Language::Go),
    manifests: &["go.mod", "go.sum"],
    native_bridge: Some("cgo"),
    enforces_interfaces: true,
    loading: Loading {
        import: ImportEffect::RunsPackage,
        by_name: false,
        registering_packages: &["crypto", "expvar", "image", "net/http/pprof", "time/tzdata"],
        initializers: Initializers::OnLoad,
        definitions_have_effects: true,
        has_init_functions: true,
        is_ordered: false,
        start: Start::Main,
        ..Loading::NEUTRAL
    },
    testing: Testing { files: TestFiles::Suffix("_test"), ..Testing::NEUTRAL },
    members: Members { satisfy_unnamed_interfaces: true, span_files: true, ..Members::NEUTRAL },
    failures: Failures { checking: Checking::Compiler(Conditions::FileConstraint), ..Failures::NEUTRAL },
    ..Traits::NEUTRAL
};
