//! The JavaScript and TypeScript skim against the parse, with the repairs and the Flow scanner.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| depgraph_fuzz::source(&["a.js", "a.ts", "a.tsx"], input));
