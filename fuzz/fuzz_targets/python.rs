//! The Python skim against the parse.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| depgraph_fuzz::source(&["a.py"], input));
