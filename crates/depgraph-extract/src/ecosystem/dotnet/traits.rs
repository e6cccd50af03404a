//! What C# is like, for the analyses.

use depgraph_core::Language;
use depgraph_core::traits::{
    Access, Calls, Checking, Conditions, Conformance, Failures, ImportScope, Loading, Members, Overload, Start,
    TestFiles, Testing, Traits,
};

const OBJECT_METHODS: &str = "Equals GetHashCode GetType MemberwiseClone ToString";

/// The bases whose members are known.
const STANDARD_TYPES: &[(&str, &str)] = &[
    ("IDisposable", "Dispose"),
    ("ICloneable", "Clone"),
    ("IComparable", "CompareTo"),
    ("IEquatable", "Equals"),
    (
        "Exception",
        "Data GetBaseException GetObjectData HResult HelpLink InnerException Message Source StackTrace \
         TargetSite",
    ),
];

/// The standard library's most used interfaces, with what they require.
const STANDARD_INTERFACES: &[(&str, &str)] = &[
    ("IAsyncDisposable", "DisposeAsync"),
    ("ICloneable", "Clone"),
    ("IComparable", "CompareTo"),
    ("IComparer", "Compare"),
    ("IDisposable", "Dispose"),
    ("IEnumerable", "GetEnumerator"),
];

pub(super) const CSHARP: Traits = Traits {
    family: Some(Language::CSharp),
    manifests: &["*.csproj"],
    loading: Loading { import_scope: ImportScope::Project, is_ordered: false, start: Start::Main, ..Loading::NEUTRAL },
    testing: Testing {
        files: TestFiles::Conventional { by_annotation: true, needs_test_class: true },
        ..Testing::NEUTRAL
    },
    members: Members { implicit: OBJECT_METHODS, standard_types: STANDARD_TYPES, ..Members::NEUTRAL },
    calls: Calls {
        overloads: &[Overload::Inherited, Overload::StandardMethods(OBJECT_METHODS), Overload::Extension],
        ..Calls::NEUTRAL
    },
    failures: Failures { checking: Checking::Compiler(Conditions::Preprocessor), ..Failures::NEUTRAL },
    access: Access { instances_have_statics: false, ..Access::NEUTRAL },
    conformance: Conformance {
        has_partial_types: true,
        top_types: "Object dynamic object",
        standard_interfaces: STANDARD_INTERFACES,
        ..Conformance::NEUTRAL
    },
    ..Traits::NEUTRAL
};
