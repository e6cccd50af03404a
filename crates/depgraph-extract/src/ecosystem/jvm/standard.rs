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

/// The commonest names of `java.lang`, of `Object` and `Enum`, of Kotlin's default imports, and of the members
/// of their types.
pub(super) static BUILTINS: Words = Words::new(
    "AbstractMethodError AnnotationRetention AnnotationTarget Any Appendable ArithmeticException Array
    ArrayIndexOutOfBoundsException ArrayList AssertionError AutoCloseable Boolean BooleanArray Byte ByteArray Char
    CharArray CharSequence Character Charsets Class ClassCastException ClassLoader ClassNotFoundException
    CloneNotSupportedException Cloneable Collection Comparable Comparator Deprecated DeprecationLevel Double
    DoubleArray Enum Error Exception Float FloatArray FunctionalInterface HashMap HashSet IllegalAccessException
    IllegalArgumentException IllegalStateException IndexOutOfBoundsException InstantiationException Int IntArray
    IntRange Integer InterruptedException Iterable Iterator JvmField JvmName JvmOverloads JvmStatic Lazy
    LinkedHashMap LinkedHashSet List Long LongArray Map Math Module MutableCollection MutableList MutableMap
    MutableSet NoClassDefFoundError NoSuchElementException NoSuchFieldException NoSuchMethodException Nothing
    NullPointerException Number NumberFormatException Object OptIn OutOfMemoryError Override Package Pair Process
    ProcessBuilder Record Regex ReplaceWith Result Retention Runnable Runtime RuntimeException SafeVarargs
    SecurityException Sequence Set Short StackOverflowError StackTraceElement String StringBuffer StringBuilder
    Suppress SuppressWarnings Synchronized System TODO Target Thread ThreadLocal Throwable Throws Triple Unit
    UnsupportedOperationException Void Volatile add addAll all also and any append apply arrayOf asSequence assert
    associate associateBy await buildList buildMap buildString byteArrayOf cancel check checkNotNull chunked clear
    clone close collect compareTo contains containsKey copy count distinct drop dropWhile emptyList emptyMap
    emptySet endsWith entries equals error filter filterIsInstance filterNot filterNotNull find first firstOrNull
    flatMap flatten fold forEach forEachIndexed format get getClass getOrElse getOrNull getOrPut getValue groupBy
    hashCode indexOf indices intersect inv invoke isBlank isEmpty isNotEmpty iterator javaClass join joinToString
    keys last lastIndex lastOrNull lazy length let listOf map mapIndexed mapNotNull mapOf max maxOf min minOf minus
    mutableListOf mutableMapOf mutableSetOf name next none notify notifyAll onEach or orEmpty ordinal plus print
    println put read reduce remove repeat replace require requireNotNull reversed run runCatching sequenceOf set
    setOf shl shr single singleOrNull size sorted sortedBy split start startsWith substring sum synchronized take
    takeIf takeWhile to toByteArray toInt toList toLong toMap toMutableList toSet toString trim until use value
    valueOf values wait with withIndex withLock write xor zip",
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
