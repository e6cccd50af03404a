//! Any bytes, as each kind of manifest.

#![no_main]

const PATHS: &[&str] = &[
    "CMakeLists.txt",
    "Cargo.toml",
    "Makefile",
    "a.csproj",
    "a.gemspec",
    "build.gradle",
    "compile_commands.json",
    "composer.json",
    "go.mod",
    "package.json",
    "pnpm-workspace.yaml",
    "pom.xml",
    "pyproject.toml",
    "setup.cfg",
    "tsconfig.json",
    "vite.config.js",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| depgraph_fuzz::check_as(PATHS, bytes));
