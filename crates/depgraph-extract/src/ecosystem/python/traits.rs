//! What Python is like, for the analyses.

use depgraph_core::Language;
use depgraph_core::traits::{
    Annotations, Calls, Checking, Doctests, Errors, Failures, Handlers, ImportEffect, ImportScope, Initializers,
    Loading, Members, PackageFiles, Probe, Provider, Start, TestFiles, Testing, Traits,
};

const CATCH_ALLS: &str = "__getattr__ __getattribute__";

pub(super) const PYTHON: Traits = Traits {
    family: Some(Language::Python),
    manifests: &[
        "pyproject.toml",
        "requirements*",
        "poetry.lock",
        "uv.lock",
        "pdm.lock",
        "Pipfile",
        "Pipfile.lock",
        "pytest.ini",
        "tox.ini",
    ],
    has_docstrings: true,
    loading: Loading {
        import: ImportEffect::RunsFile,
        import_scope: ImportScope::Importers,
        initializers: Initializers::OnLoad,
        definitions_have_effects: true,
        fields_run_with_class: true,
        defers_for_cycles: true,
        start: Start::Script { gateway: Some("sgi") },
        declaration_endings: &[".pyi"],
        package_files: Some(PackageFiles { initializer: "__init__", program: "__main__" }),
        ..Loading::NEUTRAL
    },
    testing: Testing {
        files: TestFiles::Prefix("test"),
        folder_fixtures: Some("conftest.py"),
        hook_prefix: Some("pytest_"),
        doctests: Doctests::Prompts,
    },
    members: Members {
        implicit: "__doc__ __eq__ __format__ __hash__ __init__ __ne__ __repr__ __setattr__ __str__",
        providers: &[
            Provider::Assignment,
            Provider::CatchAll { methods: CATCH_ALLS, static_methods: CATCH_ALLS, others: CATCH_ALLS },
            Provider::CopiedAttributes,
            Provider::ComputedGlobals,
        ],
        annotations: Annotations::Stored,
        ..Members::NEUTRAL
    },
    calls: Calls { refuses_repeats: true, decorators_wrap: true, ..Calls::NEUTRAL },
    failures: Failures {
        checking: Checking::RunTime,
        import_keywords: "import",
        errors: Errors {
            file: "ImportError ModuleNotFoundError Exception BaseException",
            import: "ImportError Exception BaseException",
            name: "AttributeError NameError Exception BaseException",
            arguments: "TypeError Exception BaseException",
        },
        handler_keyword: "except",
        handlers: Handlers::ListedOrAny,
        probe: Probe::Quoted("hasattr find_spec importorskip"),
        environment_tests: &["version_info", "sys.platform", "os.name", "if False:", "if 0:"],
        ..Failures::NEUTRAL
    },
    ..Traits::NEUTRAL
};
