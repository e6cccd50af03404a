//! TypeScript, JavaScript, Vue and Svelte.

mod components;
mod resolution;
mod symbols;
mod syntax;
mod types;
