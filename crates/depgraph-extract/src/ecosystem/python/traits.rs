//! What Python is like, for the analyses.

use depgraph_core::Language;
use depgraph_core::traits::{
    Access, Annotations, Calls, Checking, Conformance, Doctests, Errors, Failures, Handlers, ImportEffect, ImportScope,
    Initializers, Loading, Members, Overriding, PackageFiles, Probe, Provider, Start, Structural, TestFiles, Testing,
    Traits, Unimplemented,
};

const CATCH_ALLS: &str = "__getattr__ __getattribute__";

/// The bases whose members are known.
const STANDARD_TYPES: &[(&str, &str)] = &[
    ("ABC Generic Protocol object", ""),
    (
        "ArithmeticError AssertionError BaseException Exception IndexError KeyError LookupError \
         NotImplementedError RuntimeError TypeError UserWarning ValueError Warning",
        "add_note args with_traceback",
    ),
    (
        "Enum",
        "name value _name_ _value_ _missing_ _generate_next_value_ _member_map_ _member_names_ \
         _value2member_map_",
    ),
    ("ImportError ModuleNotFoundError", "add_note args msg name name_from path with_traceback"),
    ("IOError OSError", "add_note args characters_written errno filename filename2 strerror winerror with_traceback"),
    ("NamedTuple tuple", "count index _asdict _field_defaults _fields _make _replace"),
    (
        "Dict Mapping MutableMapping TypedDict dict",
        "clear copy fromkeys get items keys pop popitem setdefault update values",
    ),
    ("List MutableSequence Sequence list", "append clear copy count extend index insert pop remove reverse sort"),
    (
        "MutableSet frozenset set",
        "_from_iterable _hash add clear copy difference difference_update discard intersection \
         intersection_update isdisjoint issubset issuperset pop remove symmetric_difference \
         symmetric_difference_update union update",
    ),
];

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
        standard_types: STANDARD_TYPES,
        annotations: Annotations::Stored,
        ..Members::NEUTRAL
    },
    calls: Calls {
        checks_types: false,
        refuses_repeats: true,
        decorators_wrap: true,
        inherits_fields: true,
        ..Calls::NEUTRAL
    },
    failures: Failures {
        checking: Checking::RunTime,
        typed_marker: Some("py.typed"),
        manifests: &["pyproject.toml"],
        errors: Errors {
            file: "ImportError ModuleNotFoundError Exception BaseException",
            import: "ImportError Exception BaseException",
            name: "AttributeError NameError Exception BaseException",
            arguments: "TypeError Exception BaseException",
        },
        handlers: Handlers::ListedOrAny,
        probe: Probe::Quoted("hasattr find_spec importorskip"),
        environment_tests: &["version_info", "sys.platform", "os.name", "if False:", "if 0:"],
        ..Failures::NEUTRAL
    },
    access: Access { passes_receiver: true, ..Access::NEUTRAL },
    conformance: Conformance {
        structural: Structural::Interfaces,
        overriding: Overriding::TakesAllCalls,
        unimplemented: Unimplemented::FailsAtInstantiation,
        top_types: "Any object",
        ..Conformance::NEUTRAL
    },
    ..Traits::NEUTRAL
};
