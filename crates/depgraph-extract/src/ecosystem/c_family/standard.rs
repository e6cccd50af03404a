//! What the languages and their platforms supply.

use crate::ecosystem::Words;

/// The headers of ISO C, POSIX, and the usual C libraries and compilers, without `.h`.
static C_HEADERS: Words = Words::new(
    "aio alloca assert byteswap complex conio cpio cpuid crtdbg crypt ctype direct dirent dlfcn elf \
    emmintrin endian err errno execinfo fcntl features fenv float fmtmsg fnmatch ftw getopt glob grp iconv ifaddrs \
    immintrin intrin inttypes io iso646 langinfo libgen libintl limits link locale malloc math memory mntent monetary \
    mqueue ndbm netdb nl_types nmmintrin paths poll process pthread pty pwd regex resolv sched search semaphore setjmp \
    signal smmintrin spawn stdalign stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn \
    string strings syscall sysexits syslog tar tchar termios tgmath threads time tmmintrin uchar ucontext ulimit unistd \
    unwind utime utmp utmpx wchar wctype windows winsock winsock2 wordexp ws2tcpip x86intrin xmmintrin arm_neon",
);

static CPP_HEADERS: Words = Words::new(
    "algorithm any array atomic barrier bit bitset cassert ccomplex cctype cerrno cfenv cfloat \
    charconv chrono cinttypes ciso646 climits clocale cmath codecvt compare complex concepts condition_variable \
    coroutine csetjmp csignal cstdalign cstdarg cstdbool cstddef cstdint cstdio cstdlib cstring ctgmath ctime cuchar \
    cwchar cwctype deque exception execution expected filesystem flat_map flat_set format forward_list fstream \
    functional future generator initializer_list iomanip ios iosfwd iostream istream iterator latch limits list locale \
    map mdspan memory memory_resource mutex new numbers numeric optional ostream print queue random ranges ratio regex \
    scoped_allocator semaphore set shared_mutex source_location span spanstream sstream stack stacktrace stdexcept \
    stdfloat stop_token streambuf string string_view strstream syncstream system_error thread tuple type_traits \
    typeindex typeinfo unordered_map unordered_set utility valarray variant vector version",
);

/// Whether `header` is the system's unless the build says otherwise, whatever namesake the tree has.
pub(super) fn is_system_header(header: &str) -> bool {
    match (header.split_once('/'), header.strip_suffix(".h")) {
        (Some((folder, _)), _) => matches!(folder, "sys" | "arpa" | "netinet" | "netinet6" | "netpacket" | "bits"),
        (None, Some(stem)) => C_HEADERS.contains(stem),
        (None, None) => CPP_HEADERS.contains(header),
    }
}

/// Whether `header` is an operating system's, given that the tree has no such file.
pub(super) fn is_platform_header(header: &str) -> bool {
    let folder = header.split_once('/').map(|(folder, _)| folder);
    matches!(folder, Some("linux" | "asm" | "net" | "mach" | "mach-o" | "machine" | "ext" | "experimental" | "tr1"))
}

pub(super) fn is_primitive(word: &str) -> bool {
    matches!(word, "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned" | "bool")
}

pub(super) fn starts_declaration(word: &str) -> bool {
    is_primitive(word)
        || matches!(word, "static" | "extern" | "inline" | "typedef" | "struct" | "union" | "enum" | "class" | "auto")
        || matches!(word, "virtual" | "explicit" | "constexpr" | "friend" | "template" | "typename" | "namespace")
        || matches!(word, "using" | "public" | "private" | "protected")
}

pub(super) fn is_keyword(word: &str) -> bool {
    starts_declaration(word)
        || matches!(word, "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default" | "break" | "continue")
        || matches!(word, "return" | "goto" | "sizeof" | "const" | "volatile" | "register" | "operator" | "new")
        || matches!(word, "delete" | "throw" | "try" | "catch" | "this" | "true" | "false" | "nullptr" | "noexcept")
        || matches!(word, "override" | "final" | "mutable" | "decltype" | "co_return" | "co_await" | "co_yield")
        || matches!(word, "and" | "or" | "not" | "requires")
}

pub(super) fn is_builtin(name: &str) -> bool {
    name.starts_with("__")
        || matches!(name, "std" | "NULL" | "errno" | "assert" | "stdin" | "stdout" | "stderr" | "size_t" | "FILE")
        || matches!(name, "malloc" | "calloc" | "realloc" | "free" | "exit" | "abort" | "printf" | "fprintf")
        || matches!(name, "snprintf" | "memcpy" | "memmove" | "memset" | "memcmp" | "strlen" | "strcmp" | "strncmp")
}

/// Whether a type of this name, inside another, is by convention the other's element or a way to reach it.
pub(super) fn is_member_type(written: &str) -> bool {
    let name = written.rsplit_once("::").map_or("", |(_, name)| name);
    ["iterator", "reference", "pointer", "value_type", "mapped_type", "element_type"]
        .iter()
        .any(|end| name.ends_with(end))
}

/// Libraries whose users include them in quotes, as if they were part of the project.
pub(super) fn is_quoted_library(folder: &str) -> bool {
    matches!(folder, "gtest" | "gmock" | "absl" | "benchmark" | "google" | "glog" | "gflags" | "boost" | "catch2")
        || matches!(folder, "llvm" | "clang" | "openssl" | "fmt" | "spdlog" | "pybind11" | "grpc" | "grpcpp" | "Eigen")
}
