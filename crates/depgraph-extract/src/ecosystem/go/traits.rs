//! What Go is like, for the analyses.

use depgraph_core::Language;
use depgraph_core::traits::{
    Access, Calls, Checking, Conditions, Conformance, Failures, ImportEffect, Initializers, Loading, Members,
    ModuleReach, Start, Structural, TestFiles, Testing, Traits, Unimplemented,
};

/// The standard library's most used interfaces, with what they require.
const STANDARD_INTERFACES: &[(&str, &str)] = &[
    ("error", "Error"),
    ("Stringer", "String"),
    ("Reader ReadCloser ReadSeeker ReadWriter ReadWriteCloser", "Read"),
    ("Writer WriteCloser ReadWriter ReadWriteCloser", "Write"),
    ("Closer ReadCloser WriteCloser ReadWriteCloser", "Close"),
    ("Seeker ReadSeeker", "Seek"),
    ("ReaderAt", "ReadAt"),
    ("ByteReader", "ReadByte"),
    ("RoundTripper", "RoundTrip"),
    ("Image", "At Bounds ColorModel"),
    ("Color", "RGBA"),
];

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
    members: Members {
        satisfy_unnamed_interfaces: true,
        span_files: true,
        standard_types: &[("Mutex RWMutex", "Lock RLock RLocker RUnlock TryLock TryRLock Unlock"), ("error", "Error")],
        ..Members::NEUTRAL
    },
    failures: Failures { checking: Checking::Compiler(Conditions::FileConstraint), ..Failures::NEUTRAL },
    access: Access { module: ModuleReach::Folder, passes_receiver: true, ..Access::NEUTRAL },
    conformance: Conformance {
        structural: Structural::Interfaces,
        unimplemented: Unimplemented::Passes,
        top_types: "any",
        standard_interfaces: STANDARD_INTERFACES,
        ..Conformance::NEUTRAL
    },
    calls: Calls { positional_literals_are_whole: true, has_several_results: true, ..Calls::NEUTRAL },
    ..Traits::NEUTRAL
};
