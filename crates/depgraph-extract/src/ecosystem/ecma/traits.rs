//! What JavaScript, TypeScript and their components are like, for the analyses.

use depgraph_core::Language;
use depgraph_core::traits::{
    Access, Annotations, Calls, Checking, Conformance, Errors, Failures, Handlers, ImportEffect, Initializers, Loading,
    Members, MissingName, Overriding, Probe, Provider, Structural, Traits,
};

pub(super) const JAVASCRIPT: Traits = Traits {
    members: Members {
        providers: &[
            Provider::Assignment,
            Provider::AnyMember("Object.assign(this"),
            Provider::AnyMember("Proxy("),
            Provider::GlobalScript,
        ],
        ..TYPESCRIPT.members
    },
    calls: Calls { are_checked: false, checks_types: false, ..Calls::NEUTRAL },
    failures: Failures { checking: Checking::RunTime, ..TYPESCRIPT.failures },
    conformance: Conformance::NONE,
    ..TYPESCRIPT
};

pub(super) const TYPESCRIPT: Traits = Traits {
    family: Some(Language::JavaScript),
    builds_assets: true,
    loading: Loading {
        import: ImportEffect::RunsFile,
        initializers: Initializers::FirstLineOnLoad,
        definitions_have_effects: true,
        declaration_endings: &[".d.ts", ".d.mts", ".d.cts"],
        ..Loading::NEUTRAL
    },
    members: Members {
        implicit: "hasOwnProperty isPrototypeOf toLocaleString toString valueOf",
        providers: &[Provider::IndexSignature, Provider::MergedInterface, Provider::GlobalScript],
        annotations: Annotations::Erased,
        standard_types: &[("Error RangeError TypeError", "captureStackTrace cause message name stack")],
        declares_exports: true,
        ..Members::NEUTRAL
    },
    failures: Failures {
        checking: Checking::TypeChecker { opt_in: None },
        manifests: &["package.json", "deno.json", "jsr.json"],
        missing_name: MissingName::IsUndefined,
        errors: Errors { file: "Error", import: "Error", name: "Error", arguments: "TypeError Error" },
        handlers: Handlers::Any,
        probe: Probe::Read,
        ..Failures::NEUTRAL
    },
    access: Access { instances_have_statics: false, ..Access::NEUTRAL },
    conformance: Conformance {
        structural: Structural::Always,
        overriding: Overriding::NeedsNoMore,
        top_types: "Object any object unknown",
        ..Conformance::NEUTRAL
    },
    ..Traits::NEUTRAL
};

/// Vue and Svelte.
pub(super) const COMPONENT: Traits = Traits {
    members: Members { annotations: Annotations::Erased, ..Members::NEUTRAL },
    failures: Failures { checking: Checking::TypeChecker { opt_in: Some("lang=\"ts\"") }, ..TYPESCRIPT.failures },
    ..TYPESCRIPT
};
