//! What the language and its standard library supply.

use crate::ecosystem::Words;

static PREDECLARED: Words = Words::new(
    "any append bool byte cap clear close comparable complex complex128 complex64 copy delete error false float32 \
    float64 imag int int16 int32 int64 int8 iota len make max min new nil panic print println real recover rune \
    string true uint uint16 uint32 uint64 uint8 uintptr",
);

pub(super) fn is_predeclared(name: &str) -> bool {
    PREDECLARED.contains(name)
}

static TOP_LEVEL_PACKAGES: Words = Words::new(
    "C archive arena bufio builtin bytes cmp compress container context crypto database \
    debug embed encoding errors expvar flag fmt go hash html image index internal io iter log maps math mime net os \
    path plugin reflect regexp runtime simd slices sort strconv strings structs sync syscall testing text time \
    unicode unique unsafe uuid weak",
);

pub(super) fn is_standard(import_path: &str) -> bool {
    let first = import_path.split('/').next().unwrap_or(import_path);
    TOP_LEVEL_PACKAGES.contains(first)
}

/// The methods of interfaces through which the standard library, or a common encoder, calls a program's own types.
static INTERFACE_METHODS: Words = Words::new(
    "Accept AppendBinary AppendText As At Begin BlockSize Bounds Close ColorIndexAt \
    ColorModel Commit Connect Convert Deadline Done Draw Enabled Err Error Flush Format Get GobDecode GobEncode \
    GoString Handle Header Hijack Info Is IsBoolFlag IsDir IsZero Len Less LocalAddr Lock LogValue MarshalBinary \
    MarshalJSON MarshalText MarshalXML MarshalXMLAttr MarshalYAML ModTime Mode Name Network Opaque Open Pop Prepare \
    Push Quantize RGBA RGBA64At Read ReadAt ReadByte ReadDir ReadFile ReadFrom ReadRune RemoteAddr Reset Rollback \
    RoundTrip Scan Seek ServeHTTP Set SetDeadline SetRGBA64 SetReadDeadline SetWriteDeadline Size Stat String Sum \
    Swap Sys Temporary Timeout Unlock UnmarshalBinary UnmarshalJSON UnmarshalText UnmarshalTOML UnmarshalXML \
    UnmarshalXMLAttr UnmarshalYAML UnreadByte UnreadRune Unwrap Value Visit WithAttrs WithGroup Write WriteAt \
    WriteByte WriteHeader WriteString WriteTo",
);

pub(super) fn is_interface_method(name: &str) -> bool {
    INTERFACE_METHODS.contains(name)
}

/// Whether `go test` runs a function of this name.
pub(super) fn is_test_name(name: &str) -> bool {
    let mut rests = ["Test", "Benchmark", "Fuzz", "Example"].into_iter().filter_map(|prefix| name.strip_prefix(prefix));
    rests.any(|rest| !rest.starts_with(char::is_lowercase))
}

pub(super) const SYSTEMS: &[&str] = &[
    "aix",
    "android",
    "darwin",
    "dragonfly",
    "freebsd",
    "hurd",
    "illumos",
    "ios",
    "js",
    "linux",
    "nacl",
    "netbsd",
    "openbsd",
    "plan9",
    "solaris",
    "wasip1",
    "windows",
    "zos",
];

pub(super) const ARCHITECTURES: &[&str] = &[
    "386",
    "amd64",
    "amd64p32",
    "arm",
    "arm64",
    "arm64be",
    "armbe",
    "loong64",
    "mips",
    "mips64",
    "mips64le",
    "mips64p32",
    "mips64p32le",
    "mipsle",
    "ppc",
    "ppc64",
    "ppc64le",
    "riscv",
    "riscv64",
    "s390",
    "s390x",
    "sparc",
    "sparc64",
    "wasm",
];

/// Whether a build for `system` satisfies `tag`.
pub(super) fn system_has_tag(system: &str, tag: &str) -> bool {
    match tag {
        "unix" => !matches!(system, "js" | "nacl" | "plan9" | "wasip1" | "windows" | "zos"),
        _ => {
            system == tag || matches!((system, tag), ("android", "linux") | ("ios", "darwin") | ("illumos", "solaris"))
        }
    }
}
