//! What Rust is like, for the analyses.

use depgraph_core::Language;
use depgraph_core::traits::{
    Access, Checking, Conditions, Conformance, Doctests, Failures, ImportScope, Loading, Members, ModuleReach, Privacy,
    Provider, Start, TestFiles, Testing, Traits, Unimplemented,
};

const STANDARD_TRAITS: &[(&str, &str)] = &[
    ("Clone", "clone clone_from to_owned"),
    ("Default", "default"),
    ("PartialEq", "eq ne"),
    ("Ord", "cmp max min"),
    ("PartialOrd", "partial_cmp lt le gt ge"),
    ("Hash", "hash"),
    ("Display", "to_string"),
];

pub(super) const RUST: Traits = Traits {
    family: Some(Language::Rust),
    is_native: true,
    enforces_interfaces: true,
    loading: Loading {
        import_scope: ImportScope::InnerModules,
        by_name: false,
        is_ordered: false,
        start: Start::DeclaredMain,
        ..Loading::NEUTRAL
    },
    testing: Testing { files: TestFiles::Declaring, doctests: Doctests::CodeBlocks, ..Testing::NEUTRAL },
    members: Members {
        implicit: "into try_into",
        providers: &[
            Provider::CatchAll { methods: "deref", static_methods: "deref", others: "deref" },
            Provider::DerivedInterface(STANDARD_TRAITS),
        ],
        has_implementation_blocks: true,
        declares_exports: true,
        ..Members::NEUTRAL
    },
    failures: Failures {
        checking: Checking::Compiler(Conditions::Attributes),
        manifests: &["Cargo.toml"],
        ..Failures::NEUTRAL
    },
    access: Access {
        privacy: Privacy::Module,
        module: ModuleReach::Crate,
        instances_have_statics: false,
        passes_receiver: true,
        ..Access::NEUTRAL
    },
    conformance: Conformance { unimplemented: Unimplemented::Passes, ..Conformance::NEUTRAL },
    ..Traits::NEUTRAL
};
