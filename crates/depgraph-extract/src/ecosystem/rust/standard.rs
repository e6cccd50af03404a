//! What the language and its standard library supply.

use crate::ecosystem::Words;

static PRELUDE: Words = Words::new(
    "AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Debug Default DoubleEndedIterator Drop \
    Eq Err ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future Hash Into IntoFuture IntoIterator \
    Iterator None Ok Option Ord PartialEq PartialOrd Result Self Send Sized Some String Sync ToOwned ToString TryFrom \
    TryInto Unpin Vec align_of align_of_val assert assert_eq assert_ne bool cfg cfg_select char column compile_error \
    concat dbg debug_assert debug_assert_eq debug_assert_ne drop env eprint eprintln f32 f64 file format format_args \
    i128 i16 i32 i64 i8 include include_bytes include_str isize line matches module_path option_env panic print \
    println size_of size_of_val str stringify thread_local todo u128 u16 u32 u64 u8 unimplemented unreachable usize \
    vec write writeln",
);

pub(super) fn is_in_prelude(name: &str) -> bool {
    PRELUDE.contains(name)
}

/// Whether the arguments of the standard macro of this name are ordinary expressions.
pub(super) fn takes_expressions(name: &str) -> bool {
    name != "matches" && is_in_prelude(name)
}

pub(super) fn is_standard_crate(name: &str) -> bool {
    matches!(name, "std" | "core" | "alloc" | "proc_macro" | "test")
}

/// Those that can start a path are left out.
pub(super) fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "_" | "as"
            | "async"
            | "await"
            | "break"
            | "const"
            | "continue"
            | "dyn"
            | "else"
            | "enum"
            | "extern"
            | "false"
            | "fn"
            | "for"
            | "if"
            | "impl"
            | "in"
            | "let"
            | "loop"
            | "match"
            | "mod"
            | "move"
            | "mut"
            | "pub"
            | "ref"
            | "return"
            | "static"
            | "struct"
            | "trait"
            | "true"
            | "type"
            | "unsafe"
            | "use"
            | "where"
            | "while"
    )
}

/// Whether the compiler or a tool reads the attribute, and no macro does.
pub(super) fn is_inert_attribute(name: &str) -> bool {
    matches!(
        name,
        "" | "allow"
            | "automatically_derived"
            | "clippy"
            | "cold"
            | "crate_name"
            | "crate_type"
            | "default"
            | "deny"
            | "deprecated"
            | "diagnostic"
            | "doc"
            | "expect"
            | "feature"
            | "forbid"
            | "ignore"
            | "inline"
            | "link"
            | "link_name"
            | "link_section"
            | "must_use"
            | "no_implicit_prelude"
            | "no_main"
            | "no_std"
            | "non_exhaustive"
            | "recursion_limit"
            | "repr"
            | "rustfmt"
            | "should_panic"
            | "target_feature"
            | "track_caller"
            | "warn"
            | "windows_subsystem"
    )
}

/// Whether the last segment of an attribute's path is that of a test framework's, as in `#[tokio::test]`.
pub(super) fn is_test_attribute(name: &str) -> bool {
    matches!(name, "test" | "bench" | "rstest" | "test_case" | "quickcheck" | "proptest") || name.ends_with("_test")
}

/// Whether a macro of this name, called among items, is taken to write tests.
pub(super) fn is_test_macro(name: &str) -> bool {
    let is_test = |word: &str| {
        matches!(word, "tests" | "quickcheck")
            || (word.ends_with("test") && !word.ends_with("atest") && word != "attest")
    };
    name.split('_').any(is_test) && !name.split('_').any(|word| word == "not")
}

/// Whether the trait gives its implementors no members.
pub(super) fn is_marker_trait(name: &str) -> bool {
    matches!(name, "Copy" | "Send" | "Sized" | "Sync" | "Unpin")
}

/// Whether a word among some bounds is no trait of the project's.
pub(super) fn is_known_bound(word: &str) -> bool {
    word.is_empty() || word.starts_with('\'') || word == "Display" || is_in_prelude(word)
}

/// Whether the table takes this associated type as the argument of this trait.
pub(super) fn is_argument_of_trait(associated: &str, interface: &str) -> bool {
    matches!((associated, interface), ("Item", "Iterator" | "IntoIterator" | "Stream") | ("Output", "Future"))
}

/// The method that a trait's implementation has to supply for a binary operator.
pub(super) fn operator_method(sign: &str) -> Option<&'static str> {
    Some(match sign {
        "==" | "!=" => "eq",
        "<" | "<=" | ">" | ">=" => "partial_cmp",
        "+" => "add",
        "-" => "sub",
        "*" => "mul",
        "/" => "div",
        "%" => "rem",
        "&" => "bitand",
        "|" => "bitor",
        "^" => "bitxor",
        "<<" => "shl",
        ">>" => "shr",
        "+=" => "add_assign",
        "-=" => "sub_assign",
        "*=" => "mul_assign",
        "/=" => "div_assign",
        "%=" => "rem_assign",
        "&=" => "bitand_assign",
        "|=" => "bitor_assign",
        "^=" => "bitxor_assign",
        "<<=" => "shl_assign",
        ">>=" => "shr_assign",
        _ => return None,
    })
}

pub(super) fn gives_boolean(sign: &str) -> bool {
    matches!(sign, "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||")
}

/// Whether the standard macro of this name never ends.
pub(super) fn diverges(name: &str) -> bool {
    matches!(name, "panic" | "todo" | "unimplemented" | "unreachable")
}
