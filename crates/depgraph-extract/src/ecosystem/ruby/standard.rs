//! What Ruby and its standard library supply.

use crate::ecosystem::Words;

static LIBRARIES: Words = Words::new(
    "abbrev base64 benchmark bigdecimal bundler cgi coverage csv date delegate did_you_mean digest drb \
    English erb etc expect fcntl fiber fiddle fileutils find forwardable getoptlong io ipaddr irb json logger matrix mkmf \
    monitor mutex_m net nkf objspace observer open-uri open3 openssl optparse ostruct pathname pp prettyprint prime \
    pstore psych pty racc rbconfig rdoc readline reline resolv ripper rubygems securerandom set shellwords singleton \
    socket stringio strscan syslog tempfile thread time timeout tmpdir tsort un uri weakref win32ole yaml zlib",
);

/// Those that a program may have to require, and so may as well define for itself.
static LIBRARY_CLASSES: Words = Words::new(
    "ARGF ArgumentError Base64 Benchmark Binding Bundler CGI CSV Complex Data Delegator Digest ERB Fiber FileUtils \
    Forwardable IOError IPAddr IndexError JSON KeyError Logger MatchData Matrix Monitor Mutex Net NoMethodError \
    ObjectSpace Open3 OpenSSL OpenStruct OpenURI OptionParser Psych Queue Random Resolv RuntimeError SecureRandom Set \
    Shellwords SimpleDelegator Singleton Socket StringIO StringScanner TCPSocket Tempfile Timeout TypeError URI \
    UnboundMethod Warning YAML Zlib",
);

pub(super) fn is_library_class(name: &str) -> bool {
    LIBRARY_CLASSES.contains(name)
}

pub(super) fn is_library(name: &str) -> bool {
    LIBRARIES.contains(name)
}

pub(super) fn is_core_class(name: &str) -> bool {
    matches!(name, "Object" | "BasicObject" | "Kernel" | "Module" | "Class" | "String" | "Symbol" | "Array" | "Hash")
        || matches!(
            name,
            "Integer" | "Float" | "Numeric" | "Rational" | "Range" | "Regexp" | "Proc" | "Method" | "Struct"
        )
        || matches!(
            name,
            "NilClass" | "TrueClass" | "FalseClass" | "Time" | "File" | "Dir" | "IO" | "Thread" | "Process"
        )
        || matches!(name, "Enumerable" | "Enumerator" | "Comparable" | "Exception" | "StandardError" | "NameError")
        || matches!(
            name,
            "LoadError" | "Errno" | "Encoding" | "Marshal" | "Math" | "Signal" | "Gem" | "RbConfig" | "GC"
        )
        || matches!(name, "Date" | "DateTime" | "Pathname" | "BigDecimal")
}

pub(super) fn is_builtin(name: &str) -> bool {
    is_core_class(name)
        || matches!(name, "puts" | "print" | "raise" | "lambda" | "proc" | "loop" | "format" | "ENV" | "ARGV")
}

/// Operators, conversions and hooks, which run with no call that names them.
pub(super) fn is_called_implicitly(name: &str) -> bool {
    !name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        || matches!(name, "to_s" | "to_str" | "to_a" | "to_ary" | "to_h" | "to_hash" | "to_proc" | "to_int" | "to_json")
        || matches!(name, "each" | "hash" | "eql?" | "inspect" | "coerce" | "call" | "new" | "initialize_copy")
        || matches!(name, "method_missing" | "respond_to_missing?" | "const_missing" | "method_added")
        || matches!(name, "included" | "extended" | "prepended" | "inherited" | "deconstruct" | "deconstruct_keys")
}
