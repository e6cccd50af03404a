//! Recognises a bundler's output by the runtime code that the bundler adds.
//!
//! Marks are matched against a script's *skeleton*: its code without comments, texts, white space, round brackets and
//! semicolons. So a formatter cannot hide a mark, and source that only talks about one does not have it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use memchr::memmem;

/// A bundler puts its runtime within this many bytes of one end of the file.
const EDGE: usize = 8 * 1024;

/// Each mark has a clue that is cheap to find in the raw text, and parts that must all be in the skeleton.
const MARKS: [(&str, &[&str]); 25] = [
    // webpack
    ("webpackUniversal", &["functionwebpackUniversalModuleDefinition"]),
    ("__webpack_require__", &["function__webpack_require__moduleId{"]),
    ("__webpack_modules__", &["var__webpack_modules__="]),
    ("__webpack_exports__", &["var__webpack_exports__={}"]),
    ("webpackChunk", &["webpackChunk", "[].push[["]),
    ("webpackJsonp", &["webpackJsonp", "||[].push[["]),
    // esbuild and Rolldown
    ("__defProp", &["__defProp=Object.defineProperty"]),
    ("__commonJS", &["var__commonJS=cb,mod=>"]),
    // Rollup
    ("globalThis", &["?globalThis:global||self,", "?define"]),
    ("|| self", &[":global=global||self,", "?define"]),
    ("FromCjs", &["functiongetDefaultExportFromCjsx{"]),
    ("commonjsGlobal", &["varcommonjsGlobal=typeof"]),
    ("_interop", &["function_interopNamespaceDefaulte{"]),
    ("_interop", &["function_interopDefaultLegacye{"]),
    // Vite
    ("modulepreload", &[".supports'modulepreload'", ".ep=", "newMutationObserver"]),
    ("__vite", &["const__vite__mapDeps="]),
    // Parcel
    ("$parcel$", &["function$parcel$"]),
    ("previousRequire", &["varpreviousRequire=typeof", ":[function"]),
    // Browserify
    ("MODULE_NOT_FOUND", &[".code='MODULE_NOT_FOUND'", "={exports:{}}", ":[function"]),
    ("module,exports", &[":[functionrequire,module,exports{"]),
    ("module, exports", &[":[functionrequire,module,exports{"]),
    // What is left of the runtimes above once a minifier has taken their names.
    (".amd", &["'object'==typeofexports&&'object'==typeofmodule?module.exports="]),
    (".amd", &["'object'==typeofexports&&'undefined'!=typeofmodule?"]),
    ("!0", &[",{enumerable:!0,get:", "Object.prototype.hasOwnProperty.call"]),
    ("!0", &["=Object.defineProperty", "enumerable:!0}"]),
];

pub(super) fn has_marks(script: &[u8]) -> bool {
    static CLUES: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let clues: BTreeSet<_> = MARKS.iter().map(|(clue, _)| *clue).collect();
        // Only a leftmost search uses the library's vector instructions.
        let mut builder = AhoCorasick::builder();
        builder.match_kind(MatchKind::LeftmostFirst).build(clues).expect("a few short words fit an automaton")
    });
    let (head, rest) = script.split_at(script.len().min(EDGE));
    let tail = &rest[rest.len().saturating_sub(EDGE)..];
    if has_banner(head) || has_path_comments(head) {
        return true;
    }
    if !(CLUES.is_match(head) || CLUES.is_match(tail)) {
        return false;
    }
    let skeleton = skeleton(script);
    MARKS.iter().any(|(_, parts)| parts.iter().all(|part| memmem::find(&skeleton, part.as_bytes()).is_some()))
}

/// The comments that webpack opens its output with.
fn has_banner(head: &[u8]) -> bool {
    let first_line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let has = |words: &str| memmem::find(first_line, words.as_bytes()).is_some();
    (first_line.starts_with(b"/*! For license information please see ") && has(".LICENSE.txt */"))
        || (first_line.starts_with(b"/******/") && has("// webpackBootstrap"))
}

/// Whether several files start under a comment with their path, which is all that esbuild leaves of plain ES modules.
/// It declares every top-level name with `var`.
fn has_path_comments(head: &[u8]) -> bool {
    if !head.starts_with(b"// ") {
        return false;
    }
    let text = String::from_utf8_lossy(head);
    let is_path = |path: &&str| {
        let extension = crate::path::extension(path);
        path.contains('/')
            && !path.contains([' ', ':'])
            && matches!(extension, Some("js" | "mjs" | "jsx" | "ts" | "tsx"))
    };
    let paths: BTreeSet<_> = text.lines().filter_map(|line| line.strip_prefix("// ")).filter(is_path).collect();
    paths.len() > 1
        && text.lines().next().is_some_and(|line| paths.contains(&line[3..]))
        && text.contains("\nvar ")
        && !["\nconst ", "\nlet ", "require("].iter().any(|word| text.contains(word))
}

/// A string that is one word is kept, in single quotes.
fn skeleton(script: &[u8]) -> Vec<u8> {
    let mut code = Vec::with_capacity(script.len() / 2);
    // For each open brace, whether it is a template's `${`.
    let mut braces = Vec::new();
    let (mut rest, mut previous) = (script, b';');
    while let [byte, after @ ..] = rest {
        rest = after;
        match (*byte, after.first()) {
            (b'/', Some(b'/')) => rest = past(rest, b"\n"),
            (b'/', Some(b'*')) => rest = past(&rest[1..], b"*/"),
            (byte, _) if byte.is_ascii_whitespace() => {}
            (byte, _) => {
                let resumes_template = byte == b'}' && braces.pop() == Some(true);
                match byte {
                    b'/' if b"(,=:[!&|?{;".contains(&previous) => rest = literal(rest, b'/').1,
                    b'"' | b'\'' => {
                        let (inside, after) = literal(rest, byte);
                        let is_word = inside.iter().all(|&byte| crate::text::is_word_byte(byte));
                        code.push(b'\'');
                        code.extend(inside.iter().filter(|_| is_word));
                        code.push(b'\'');
                        rest = after;
                    }
                    _ if byte == b'`' || resumes_template => rest = past_template_text(rest, &mut braces),
                    b'(' | b')' | b';' => {}
                    _ => {
                        braces.extend((byte == b'{').then_some(false));
                        code.push(byte);
                    }
                }
                previous = byte;
            }
        }
    }
    code
}

fn past<'s>(text: &'s [u8], end: &[u8]) -> &'s [u8] {
    memmem::find(text, end).map_or(&[], |at| &text[at + end.len()..])
}

/// The inside of a string or a regular expression that `quote` or the line ends, and what follows it.
fn literal(text: &[u8], quote: u8) -> (&[u8], &[u8]) {
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        if byte == quote || byte == b'\n' {
            return (&text[..at], &text[at + 1..]);
        }
        at += if byte == b'\\' { 2 } else { 1 };
    }
    (text, &[])
}

/// What follows the end of a template, or its next `${`.
fn past_template_text<'s>(mut text: &'s [u8], braces: &mut Vec<bool>) -> &'s [u8] {
    loop {
        text = match text {
            [] => return text,
            [b'`', rest @ ..] => return rest,
            [b'$', b'{', rest @ ..] => {
                braces.push(true);
                return rest;
            }
            [b'\\', _, rest @ ..] | [_, rest @ ..] => rest,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUNDLES: [&str; 8] = [
        "!(function webpackUniversalModuleDefinition(r, f) {\n  r.Chart = f();\n})(this, () => {});",
        "(self[\"webpackChunkapp\"] =\n  self[\"webpackChunkapp\"] || []).push([\n  [179],\n  {},\n]);",
        "(() => {\n  var __defProp = Object.defineProperty;\n})();",
        "function getDefaultExportFromCjs(x) {\n  return x;\n}",
        "const __vite__mapDeps = (i) => i;",
        "function $parcel$export(e, n, v, s) {}",
        "run({\n  1: [\n    function (require, module, exports) {},\n    {},\n  ],\n});",
        "// src/a.ts\nvar a = 1;\n\n// src/b.ts\nvar b = a;\nexport { b };",
    ];

    #[test]
    fn a_formatter_hides_no_mark() {
        for bundle in BUNDLES {
            assert!(has_marks(bundle.as_bytes()), "{bundle}");
        }
    }

    #[test]
    fn source_that_quotes_a_mark_has_none() {
        for bundle in BUNDLES {
            let quoted = [
                format!("/* {bundle} */ run();"),
                format!("write({bundle:?});"),
                format!("const tick = /`/;\nwrite(`${{wrap(`\n{bundle}`)}}\n{bundle}`);"),
            ];
            for source in quoted {
                assert!(!has_marks(source.as_bytes()), "{source}");
            }
        }
        let wrapper =
            "(function (root, factory) {\n  if (typeof define === 'function' && define.amd) define(factory);\n})()";
        assert!(!has_marks(wrapper.as_bytes()) && !has_marks(b"__webpack_require__.p = '/static/';"));
    }
}
