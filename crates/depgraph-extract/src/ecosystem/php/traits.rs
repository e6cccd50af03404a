//! What PHP is like, for the analyses.

use depgraph_core::Language;
use depgraph_core::traits::{
    Access, Calls, Checking, Conformance, Errors, Failures, Initializers, Loading, Members, MissingName, Overriding,
    Probe, Provider, Start, TestFiles, Testing, Traits,
};

const PROBES: &str = "class_exists defined empty enum_exists file_exists function_exists interface_exists is_callable \
    is_file isset method_exists property_exists trait_exists";
const ANY_ERROR: &str = "Error Throwable";

/// The bases whose members are known.
const STANDARD_TYPES: &[(&str, &str)] = &[
    ("Countable", "count"),
    ("JsonSerializable", "jsonSerialize"),
    ("IteratorAggregate", "getIterator"),
    ("Stringable", "__toString"),
    ("ArrayAccess", "offsetExists offsetGet offsetSet offsetUnset"),
    (
        "Exception InvalidArgumentException LogicException RuntimeException",
        "code file getCode getFile getLine getMessage getPrevious getTrace getTraceAsString line message",
    ),
];

/// The standard interfaces, with what they require.
const STANDARD_INTERFACES: &[(&str, &str)] = &[
    ("ArrayAccess", "offsetExists offsetGet offsetSet offsetUnset"),
    ("Countable", "count"),
    ("Iterator", "current key next rewind valid"),
    ("IteratorAggregate", "getIterator"),
    ("JsonSerializable", "jsonSerialize"),
];

pub(super) const PHP: Traits = Traits {
    family: Some(Language::Php),
    manifests: &["composer.json", "composer.lock"],
    annotates_in_comments: true,
    loading: Loading { initializers: Initializers::OnLoad, start: Start::File("index.php"), ..Loading::NEUTRAL },
    testing: Testing {
        files: TestFiles::Conventional { by_annotation: false, needs_test_class: true },
        ..Testing::NEUTRAL
    },
    members: Members {
        providers: &[Provider::CatchAll { methods: "__call", static_methods: "__callStatic", others: "__get" }],
        standard_types: STANDARD_TYPES,
        ..Members::NEUTRAL
    },
    calls: Calls { rest_takes_keywords: true, ignores_extra_arguments: true, ..Calls::NEUTRAL },
    failures: Failures {
        checking: Checking::RunTime,
        manifests: &["composer.json"],
        missing_name: MissingName::FailsWhenNeeded,
        errors: Errors {
            file: ANY_ERROR,
            import: ANY_ERROR,
            name: ANY_ERROR,
            arguments: "ArgumentCountError TypeError Error Throwable",
        },
        probe: Probe::Calls { functions: PROBES, suffix: Some(" ??") },
        ..Failures::NEUTRAL
    },
    access: Access { qualifies_own_calls: true, ..Access::NEUTRAL },
    conformance: Conformance {
        overriding: Overriding::TakesAllCalls,
        top_types: "mixed object",
        standard_interfaces: STANDARD_INTERFACES,
        ..Conformance::NEUTRAL
    },
    ..Traits::NEUTRAL
};
