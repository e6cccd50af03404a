//! TypeScript, JavaScript, Vue and Svelte.

mod resolution;
mod symbols;
mod syntax;
mod types;
