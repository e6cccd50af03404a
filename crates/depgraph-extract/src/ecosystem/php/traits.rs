//! What PHP is like, for the analyses.

use depgraph_core::Language;
use depgraph_core::traits::{
    Calls, Checking, Errors, Failures, Initializers, Loading, Members, MissingName, Probe, Provider, Start, TestFiles,
    Testing, Traits,
};

const ANY_ERROR: &str = "Error Throwable";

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
        ..Members::NEUTRAL
    },
    calls: Calls { rest_takes_keywords: true, ignores_extra_arguments: true, ..Calls::NEUTRAL },
    failures: Failures {
        checking: Checking::RunTime,
        missing_name: MissingName::FailsWhenNeeded,
        errors: Errors {
            file: ANY_ERROR,
            import: ANY_ERROR,
            name: ANY_ERROR,
            arguments: "ArgumentCountError TypeError Error Throwable",
        },
        probe: Probe::Calls {
            signs: &["_exists(", "is_callable(", "is_file(", "defined(", "isset(", "empty("],
            suffix: Some(" ??"),
        },
        ..Failures::NEUTRAL
    },
    ..Traits::NEUTRAL
};
