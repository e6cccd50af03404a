//! What Java and Kotlin are like, for the analyses.

use depgraph_core::Language;
use depgraph_core::traits::{
    Access, Calls, Conformance, ConventionalMethods, Loading, Members, ModuleReach, Overload, Provider, Start,
    TestFiles, Testing, Traits,
};

const LOADING: Loading = Loading { is_ordered: false, start: Start::Main, ..Loading::NEUTRAL };
const OBJECT_METHODS: Overload = Overload::StandardMethods("equals hashCode toString");
const LOMBOK_ACCESSORS: &str = "Builder Data Getter Setter SuperBuilder Value With";
const LOMBOK_CONSTRUCTORS: &str = "AllArgsConstructor Data NoArgsConstructor RequiredArgsConstructor Value";
/// Accessors, and what serialisation, converters, containers and the launcher look for by name.
const BEAN_METHODS: ConventionalMethods = ConventionalMethods {
    getters: "get is has",
    setters: "set with add",
    names: "agentmain build builder clone close create destroy equals finalize from fromString fromValue hashCode \
            init main newBuilder newInstance of parse premain provider readObject readObjectNoData readResolve \
            shutdown start stop valueOf writeObject writeReplace",
};
/// Kotlin goes on to these functions of its standard library if a nearer namesake refuses a call.
const KOTLIN_FUNCTIONS: &str =
    "arrayOf check error lazy listOf mapOf maxOf minOf print println repeat require run setOf with";

/// The bases whose members are known. Kotlin has extensions for most of them.
const JAVA_TYPES: &[(&str, &str)] = &[
    ("Cloneable RandomAccess Serializable", ""),
    (
        "Error Exception IOException IllegalArgumentException IllegalStateException RuntimeException \
         Throwable",
        "addSuppressed fillInStackTrace getCause getLocalizedMessage getMessage getStackTrace getSuppressed \
         initCause printStackTrace setStackTrace",
    ),
    ("AutoCloseable Closeable", "close"),
    ("Comparable", "compareTo"),
    ("Runnable", "run"),
    ("Callable", "call"),
    ("Iterator", "forEachRemaining hasNext next remove"),
    ("Entry", "comparingByKey comparingByValue getKey getValue setValue"),
    ("AbstractList ArrayList Collection Iterable List Set", "forEach iterator spliterator"),
    (
        "AbstractList ArrayList Collection List Set",
        "add addAll clear contains containsAll isEmpty parallelStream remove removeAll removeIf retainAll \
         size stream toArray",
    ),
    (
        "AbstractList ArrayList List",
        "addFirst addLast ensureCapacity get getFirst getLast indexOf lastIndexOf listIterator modCount \
         removeFirst removeLast removeRange replaceAll reversed set sort subList trimToSize",
    ),
];

/// The standard library's most used interfaces, with what they require.
const STANDARD_INTERFACES: &[(&str, &str)] = &[
    ("AutoCloseable Closeable", "close"),
    ("Callable", "call"),
    ("Comparable", "compareTo"),
    ("Comparator", "compare"),
    ("Iterable", "iterator"),
    ("Iterator", "hasNext next"),
    ("Runnable", "run"),
];
const CONFORMANCE: Conformance =
    Conformance { takes_lambdas: true, standard_interfaces: STANDARD_INTERFACES, ..Conformance::NEUTRAL };

pub(super) const JAVA: Traits = Traits {
    family: Some(Language::Java),
    loading: LOADING,
    testing: Testing {
        files: TestFiles::Conventional { by_annotation: true, needs_test_class: true },
        ..Testing::NEUTRAL
    },
    members: Members {
        implicit: "clone equals finalize getClass hashCode notify notifyAll toString wait",
        standard_types: JAVA_TYPES,
        providers: &[Provider::GeneratedAccessors(LOMBOK_ACCESSORS)],
        conventional: Some(BEAN_METHODS),
        ..Members::NEUTRAL
    },
    calls: Calls {
        overloads: &[Overload::Inherited, OBJECT_METHODS, Overload::GeneratedConstructors(LOMBOK_CONSTRUCTORS)],
        ..Calls::NEUTRAL
    },
    access: Access { module: ModuleReach::Folder, ..Access::NEUTRAL },
    conformance: Conformance { top_types: "Object", ..CONFORMANCE },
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
        providers: &[Provider::DataClass, Provider::Delegation],
        standard_types: &[("Serializable", "")],
        ..Members::NEUTRAL
    },
    calls: Calls {
        // A trailing lambda goes to the last parameter.
        skips_optional: true,
        overloads: &[Overload::Inherited, OBJECT_METHODS, Overload::StandardFunctions(KOTLIN_FUNCTIONS)],
        ..Calls::NEUTRAL
    },
    conformance: Conformance { top_types: "Any Object", ..CONFORMANCE },
    ..Traits::NEUTRAL
};
