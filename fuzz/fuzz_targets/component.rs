//! The Vue, Svelte and Astro scanner, and the scripts that it finds.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| depgraph_fuzz::source(&["a.vue", "a.svelte", "a.astro"], input));
