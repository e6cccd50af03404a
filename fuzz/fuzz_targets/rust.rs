//! Rust's repairs, and the reading of macro tokens.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| depgraph_fuzz::source(&["src/lib.rs"], input));
