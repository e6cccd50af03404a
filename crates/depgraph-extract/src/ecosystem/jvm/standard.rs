//! What the platform supplies, and how a library is named after its packages.

use depgraph_core::Origin;

use crate::ecosystem::Words;

/// What both languages import into every file.
pub(super) const DEFAULT_IMPORTS: &[&str] = &["java.lang"];

pub(super) const KOTLIN_DEFAULT_IMPORTS: &[&str] = &[
    "kotlin",
    "kotlin.annotation",
    "kotlin.collections",
    "kotlin.comparisons",
    "kotlin.io",
    "kotlin.jvm",
    "kotlin.ranges",
    "kotlin.sequences",
    "kotlin.text",
];

/// The parts of `javax` that come with the JDK.
const JAVAX: &[&str] = &[
    "accessibility",
    "crypto",
    "imageio",
    "lang",
    "management",
    "naming",
    "net",
    "print",
    "rmi",
    "script",
    "security",
    "smartcardio",
    "sound",
    "sql",
    "swing",
    "tools",
    "xml",
];

/// The commonest names of `java.lang`, of `Object` and `Enum`, and of Kotlin's default imports.
pub(super) static BUILTINS: Words = Words::new(
    "Any AbstractMethodError Appendable ArithmeticException Array ArrayIndexOutOfBoundsException \
    ArrayList AssertionError AutoCloseable Boolean BooleanArray Byte ByteArray Char CharArray CharSequence Character \
    Class ClassCastException ClassLoader ClassNotFoundException CloneNotSupportedException Cloneable Collection \
    Comparable Comparator Deprecated Double DoubleArray Enum Error Exception Float FloatArray FunctionalInterface \
    HashMap HashSet IllegalAccessException IllegalArgumentException IllegalStateException IndexOutOfBoundsException \
    InstantiationException Int IntArray IntRange Integer InterruptedException Iterable Iterator JvmField JvmName \
    JvmOverloads JvmStatic Lazy LinkedHashMap LinkedHashSet List Long LongArray Map Math Module MutableCollection \
    MutableList MutableMap MutableSet NoClassDefFoundError NoSuchFieldException NoSuchMethodException Nothing \
    NullPointerException Number NumberFormatException Object OptIn OutOfMemoryError Override Package Pair Process \
    ProcessBuilder Record Regex Result Runnable Runtime RuntimeException SafeVarargs SecurityException Sequence Set \
    Short StackOverflowError StackTraceElement String StringBuffer StringBuilder Suppress SuppressWarnings System \
    TODO Thread ThreadLocal Throwable Throws Triple Unit UnsupportedOperationException Void Volatile also apply \
    arrayOf assert buildList buildMap buildString check checkNotNull clone emptyList emptyMap emptySet entries equals \
    error getClass hashCode lazy let listOf mapOf maxOf minOf mutableListOf mutableMapOf mutableSetOf name notify \
    notifyAll ordinal print println repeat require requireNotNull run runCatching sequenceOf setOf synchronized \
    toString valueOf values wait with",
);

/// Whether a qualified name that starts like this is surely a package's, though nothing imports it.
pub(super) fn is_package_root(first: &str) -> bool {
    matches!(first, "java" | "javax" | "kotlin" | "kotlinx" | "jakarta" | "androidx" | "com" | "org")
}

/// The library that holds `package`. Packages are not tied to artifacts, so it is named by its first parts.
pub(super) fn library(package: &[&str]) -> (String, Origin) {
    let (parts, origin) = match package {
        ["kotlin", "test", ..] => (2, Origin::Package),
        ["kotlin" | "android" | "dalvik" | "platform", ..] => (1, Origin::Standard),
        ["java" | "jdk" | "sun", ..] | ["com", "sun", ..] => (2, Origin::Standard),
        ["org", "w3c" | "xml" | "ietf", ..] | ["javax", "annotation", "processing", ..] => (3, Origin::Standard),
        ["javax", part, ..] if JAVAX.contains(part) => (2, Origin::Standard),
        [
            _,
            "google" | "apache" | "github" | "squareup" | "jetbrains" | "fasterxml" | "eclipse" | "android" | "cash",
            ..,
        ] => (3, Origin::Package),
        ["javax" | "jakarta" | "kotlinx" | "androidx" | "software" | "info", ..] => (2, Origin::Package),
        [domain, ..] if domain.len() <= 3 => (2, Origin::Package),
        _ => (1, Origin::Package),
    };
    (package[..parts.min(package.len())].join("."), origin)
}

/// Whether the Android build tools generate what is imported under this name.
pub(super) fn is_generated(name: &str) -> bool {
    matches!(name, "R" | "BuildConfig" | "BR" | "databinding")
}
