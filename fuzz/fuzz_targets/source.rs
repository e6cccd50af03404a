//! Any bytes, as a source file of each language.

#![no_main]

const PATHS: &[&str] = &[
    "A.cs",
    "A.java",
    "A.kt",
    "a.c",
    "a.cpp",
    "a.go",
    "a.js",
    "a.php",
    "a.py",
    "a.rb",
    "a.svelte",
    "a.ts",
    "a.tsx",
    "a.vue",
    "src/lib.rs",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| depgraph_fuzz::check_as(PATHS, bytes));
