//! Names from outside the tree whose meaning is known.

use crate::ecosystem::Words;

/// Decorators, annotations and base types that describe or wrap a definition, and register it nowhere.
static INERT: Words = Words::new(
    "setter getter deleter overload override final deprecated wraps Protocol Generic TypedDict NamedTuple TypeVar \
     runtime_checkable cached_property cast define frozen \
     Override Deprecated SuppressWarnings SafeVarargs FunctionalInterface Nullable NonNull Nonnull NotNull \
     CheckForNull CheckReturnValue CanIgnoreReturnValue NullMarked ParametersAreNonnullByDefault WillClose \
     WillNotClose TypeQualifierDefault TypeQualifierNickname VisibleForTesting GuardedBy ThreadSafe NotThreadSafe Immutable Contract Beta Generated \
     SuppressFBWarnings SuppressLint Suppress OptIn Throws Volatile Synchronized Transient PublishedApi JvmStatic \
     JvmField JvmName JvmOverloads JvmInline JvmSynthetic Getter Setter Data Builder ToString EqualsAndHashCode \
     NoArgsConstructor AllArgsConstructor RequiredArgsConstructor Slf4j SneakyThrows UtilityClass \
     Obsolete Flags Serializable NonSerialized AttributeUsage Conditional MethodImpl Pure StructLayout SecuritySafeCritical SecurityCritical ThreadStatic \
     DebuggerDisplay DebuggerStepThrough DebuggerBrowsable DebuggerNonUserCode EditorBrowsable SuppressMessage \
     ExcludeFromCodeCoverage CallerMemberName CallerArgumentExpression CLSCompliant NotNullWhen NotNullIfNotNull \
     MaybeNull MaybeNullWhen MemberNotNull AllowNull DisallowNull DoesNotReturn Attribute EventArgs Stream \
     IDisposable IAsyncDisposable IEquatable IComparable IComparer IEqualityComparer IEnumerable IEnumerator \
     IAsyncEnumerable ICollection IList ISet IDictionary IReadOnlyList IReadOnlyCollection IReadOnlyDictionary \
     ICloneable IFormattable List Dictionary Collection \
     Comparable Comparator Cloneable Iterable Iterator Enumerable Struct Forwardable Singleton SimpleDelegator \
     Throwable AllowDynamicProperties ReturnTypeWillChange SensitiveParameter",
);

/// Packages that start programs, or reach a running one from outside.
static DRIVER_PACKAGES: Words = Words::new(
    "subprocess runpy pexpect sh plumbum xprocess selenium playwright child_process node:child_process execa zx \
     cross-spawn shelljs tinyexec node-pty puppeteer cypress @playwright/test selenium-webdriver webdriverio os/exec \
     assert_cmd trycmd snapbox escargot open3 aruba symfony/process CliWrap Microsoft.Playwright OpenQA",
);

/// Functions and types of standard libraries that start programs.
static DRIVER_NAMES: Words = Words::new(
    "system popen Popen spawn posix_spawn execv execve execvp execl execlp CreateProcess create_subprocess_exec \
     create_subprocess_shell ProcessBuilder ProcessStartInfo Process Command Open3 proc_open shell_exec passthru \
     pytester testdir WebApplicationFactory DistributedApplicationTestingBuilder",
);

/// Packages and headers through which native code is called from another language.
static BINDINGS: Words = Words::new(
    "Python.h pybind11 nanobind ruby.h php.h jni.h node.h node_api.h napi.h nan.h emscripten emscripten.h lua.h \
     pyo3 napi napi_derive napi-derive neon wasm_bindgen wasm-bindgen magnus jni uniffi",
);

pub(crate) fn is_inert(name: &str) -> bool {
    // A generic type's key in .NET ends with its arity.
    let name = name.split('`').next().unwrap_or(name);
    name.ends_with("Error")
        || name.ends_with("Exception")
        || INERT.contains(name)
        || name.strip_suffix("Attribute").is_some_and(|short| INERT.contains(short))
}

/// Whether a library that comes with the platform finds and calls the project's code, as a framework does.
pub(crate) fn is_standard_framework(library: &str) -> bool {
    ["Microsoft.AspNetCore", "Windows", "javax", "jakarta", "android"].iter().any(|start| library.starts_with(start))
}

pub(super) fn is_driver_package(name: &str) -> bool {
    DRIVER_PACKAGES.contains(name)
}

pub(super) fn is_driver_name(name: &str) -> bool {
    DRIVER_NAMES.contains(name)
}

pub(super) fn is_binding(name: &str) -> bool {
    BINDINGS.contains(name)
}
