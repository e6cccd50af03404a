//! The include skim against the C grammar, and the blanking of directives and macros.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| depgraph_fuzz::source(&["a.c", "a.cpp"], input));
