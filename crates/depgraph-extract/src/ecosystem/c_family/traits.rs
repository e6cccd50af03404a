//! What C and C++ are like, for the analyses.

use depgraph_core::Language;
use depgraph_core::traits::{
    Access, Calls, Checking, Conditions, Conformance, Failures, ImportEffect, Loading, Overload, Start, TestFiles,
    Testing, Traits, Unimplemented,
};

pub(super) const C: Traits = Traits {
    family: Some(Language::C),
    is_native: true,
    loading: Loading {
        import: ImportEffect::PastesHeader,
        by_name: false,
        start: Start::UnusedMain,
        ..Loading::NEUTRAL
    },
    failures: Failures { checking: Checking::Compiler(Conditions::Preprocessor), ..Failures::NEUTRAL },
    testing: Testing {
        files: TestFiles::Conventional { by_annotation: false, needs_test_class: true },
        ..Testing::NEUTRAL
    },
    access: Access { qualifies_own_calls: true, ..Access::NEUTRAL },
    conformance: Conformance { unimplemented: Unimplemented::FailsAtInstantiation, ..Conformance::NEUTRAL },
    ..Traits::NEUTRAL
};

pub(super) const CPP: Traits = Traits { calls: Calls { overloads: &[Overload::Unhidden], ..Calls::NEUTRAL }, ..C };
