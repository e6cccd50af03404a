//! What Ruby is like, for the analyses.

use depgraph_core::Language;
use depgraph_core::traits::{
    Access, Calls, Checking, Conformance, Errors, Failures, Handlers, Initializers, Loading, Members, Privacy, Probe,
    Provider, Traits,
};

const OBJECT_METHODS: &str = "class clone display dup eql? equal? freeze frozen? hash inspect instance_of? is_a? \
    itself kind_of? method methods nil? object_id respond_to? send tap then to_enum to_s \
    exit fail format open p print printf puts raise rand sleep sprintf system warn";
const NAME_ERRORS: &str = "NameError NoMethodError StandardError Exception";

pub(super) const RUBY: Traits = Traits {
    family: Some(Language::Ruby),
    manifests: &["Gemfile", "Gemfile.lock"],
    loading: Loading { initializers: Initializers::OnLoad, definitions_have_effects: true, ..Loading::NEUTRAL },
    members: Members {
        implicit: OBJECT_METHODS,
        providers: &[
            Provider::CatchAll {
                methods: "method_missing",
                static_methods: "method_missing",
                others: "const_missing method_missing",
            },
            Provider::AnyMethod("define_method"),
        ],
        ..Members::NEUTRAL
    },
    calls: Calls { checks_types: false, gathers_keywords: true, skips_optional: true, ..Calls::NEUTRAL },
    failures: Failures {
        checking: Checking::RunTime,
        errors: Errors {
            file: "LoadError ScriptError Exception",
            import: NAME_ERRORS,
            name: NAME_ERRORS,
            arguments: "ArgumentError StandardError Exception",
        },
        handlers: Handlers::ListedOr("StandardError"),
        probe: Probe::Calls {
            functions: "const_defined? defined? exist? method_defined? respond_to? try",
            suffix: None,
        },
        expects_any_error: Some("raise_error"),
        skips: &["pending", "skip"],
        ..Failures::NEUTRAL
    },
    access: Access { privacy: Privacy::Receiver, instances_have_statics: false, ..Access::NEUTRAL },
    conformance: Conformance::NONE,
    ..Traits::NEUTRAL
};
