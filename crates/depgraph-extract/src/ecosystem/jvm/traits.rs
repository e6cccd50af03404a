//! What Java and Kotlin are like, for the analyses.

use depgraph_core::Language;
use depgraph_core::traits::{Calls, Loading, Members, Overload, Provider, Start, TestFiles, Testing, Traits};

const LOADING: Loading = Loading { is_ordered: false, start: Start::Main, ..Loading::NEUTRAL };
const OBJECT_METHODS: Overload = Overload::StandardMethods("equals hashCode toString");
const LOMBOK_ACCESSORS: &str = "Builder Data Getter Setter SuperBuilder Value With";
const LOMBOK_CONSTRUCTORS: &str = "AllArgsConstructor Data NoArgsConstructor RequiredArgsConstructor Value";
/// Kotlin goes on to these functions of its standard library if a nearer namesake refuses a call.
const KOTLIN_FUNCTIONS: &str =
    "arrayOf check error lazy listOf mapOf maxOf minOf print println repeat require run setOf with";

pub(super) const JAVA: Traits = Traits {
    family: Some(Language::Java),
    loading: LOADING,
    testing: Testing {
        files: TestFiles::Conventional { by_annotation: true, needs_test_class: true },
        ..Testing::NEUTRAL
    },
    members: Members {
        implicit: "equals getClass hashCode notify notifyAll toString wait",
        providers: &[Provider::GeneratedAccessors(LOMBOK_ACCESSORS)],
        ..Members::NEUTRAL
    },
    calls: Calls {
        overloads: &[Overload::Inherited, OBJECT_METHODS, Overload::GeneratedConstructors(LOMBOK_CONSTRUCTORS)],
        ..Calls::NEUTRAL
    },
    ..Traits::NEUTRAL
};

pub(super) const KOTLIN: Traits = Traits {
    family: Some(Language::Java),
    loading: LOADING,
    testing: Testing {
        files: TestFiles::Conventional { by_annotation: true, needs_test_class: false },
        ..Testing::NEUTRAL
    },
    members: Members {
        implicit: "also apply equals hashCode let run takeIf toString",
        providers: &[Provider::DataClass],
        ..Members::NEUTRAL
    },
    calls: Calls {
        // A trailing lambda goes to the last parameter.
        skips_optional: true,
        overloads: &[Overload::Inherited, OBJECT_METHODS, Overload::StandardFunctions(KOTLIN_FUNCTIONS)],
        ..Calls::NEUTRAL
    },
    ..Traits::NEUTRAL
};
