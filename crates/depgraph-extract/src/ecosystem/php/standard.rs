//! What PHP and its bundled extensions supply.

use crate::ecosystem::Words;

static CLASSES: Words = Words::new(
    "ArrayAccess ArrayObject Attribute AllowDynamicProperties BackedEnum Closure Collator Countable \
    Deprecated Directory Error Exception Fiber finfo Generator HashContext IntlDateFormatter Iterator IteratorAggregate \
    JsonSerializable Locale mysqli Normalizer NumberFormatter Override Phar PharData PhpToken ReturnTypeWillChange \
    Reflector SensitiveParameter Serializable SessionHandlerInterface SimpleXMLElement SQLite3 stdClass Stringable \
    Throwable Traversable UnitEnum WeakMap WeakReference XMLReader XMLWriter ZipArchive",
);

pub(super) fn is_class(name: &str) -> bool {
    ["Spl", "Reflection", "DateTime", "DateInterval", "DatePeriod", "DOM", "PDO"]
        .iter()
        .any(|start| name.starts_with(start))
        || ["Exception", "Error", "Iterator"].iter().any(|end| name.ends_with(end))
        || CLASSES.contains(name)
}

pub(super) fn is_namespace(namespace: &str) -> bool {
    matches!(namespace, "Random" | "Random\\Engine" | "Dom" | "FFI" | "Pdo" | "BcMath" | "Uri")
}

pub(super) fn is_primitive(name: &str) -> bool {
    const NAMES: [&str; 11] =
        ["int", "float", "string", "bool", "array", "void", "null", "never", "false", "true", "resource"];
    NAMES.iter().any(|primitive| primitive.eq_ignore_ascii_case(name))
}

/// The commonest of the thousands of functions and constants.
pub(super) fn is_builtin(name: &str) -> bool {
    const STARTS: [&str; 11] = ["array_", "is_", "str_", "preg_", "mb_", "json_", "file_", "PHP_", "JSON_", "E_", "__"];
    STARTS.iter().any(|start| name.starts_with(start))
        || matches!(name, "isset" | "empty" | "count" | "sprintf" | "strlen" | "strpos" | "substr" | "implode")
        || matches!(name, "explode" | "in_array" | "trim" | "strtolower" | "define" | "defined" | "dirname" | "die")
}
