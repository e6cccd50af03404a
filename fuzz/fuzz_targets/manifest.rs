//! The readers of manifests and build files.

#![no_main]

const PATHS: &[&str] = &[
    "CMakeLists.txt",
    "Cargo.toml",
    "Gemfile",
    "Makefile",
    "a.csproj",
    "a.gemspec",
    "build.gradle",
    "compile_commands.json",
    "composer.json",
    "go.mod",
    "go.work",
    "package.json",
    "pnpm-workspace.yaml",
    "pom.xml",
    "pyproject.toml",
    "settings.gradle",
    "setup.cfg",
    "setup.py",
    "tsconfig.json",
    "vite.config.js",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| depgraph_fuzz::manifest(PATHS, input));
