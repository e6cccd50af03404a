//! What C# is like, for the analyses.

use depgraph_core::Language;
use depgraph_core::traits::{
    Calls, Checking, Conditions, Failures, ImportScope, Loading, Members, Overload, Start, TestFiles, Testing, Traits,
};

const OBJECT_METHODS: &str = "Equals GetHashCode GetType MemberwiseClone ToString";

pub(super) const CSHARP: Traits = Traits {
    family: Some(Language::CSharp),
    manifests: &["*.csproj"],
    loading: Loading { import_scope: ImportScope::Project, is_ordered: false, start: Start::Main, ..Loading::NEUTRAL },
    testing: Testing {
        files: TestFiles::Conventional { by_annotation: true, needs_test_class: true },
        ..Testing::NEUTRAL
    },
    members: Members { implicit: OBJECT_METHODS, ..Members::NEUTRAL },
    calls: Calls {
        overloads: &[Overload::Inherited, Overload::StandardMethods(OBJECT_METHODS), Overload::Extension],
        ..Calls::NEUTRAL
    },
    failures: Failures { checking: Checking::Compiler(Conditions::Preprocessor), ..Failures::NEUTRAL },
    ..Traits::NEUTRAL
};
