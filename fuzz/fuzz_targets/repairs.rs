//! The repairs and the lowering of the languages that have no skim.

#![no_main]

const PATHS: &[&str] = &["a.go", "A.java", "A.kt", "A.cs", "a.php", "a.rb"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| depgraph_fuzz::source(PATHS, input));
