//! What is not the project's own source. A common name alone proves nothing: real code lives in `build` and `vendor`.

mod bundle;

use depgraph_core::SkipReason::{self, BuildOutput, ThirdParty};

use crate::sources::{Entry, EntryKind};
use crate::{Sources, path};

type Verdict = Option<(SkipReason, &'static str)>;

/// Left out without a word.
pub(super) fn is_bookkeeping(name: &str) -> bool {
    matches!(name, ".git" | ".hg" | ".svn" | ".jj" | "__pycache__")
}

/// Names that only tools use.
pub(super) fn by_name(name: &str) -> Verdict {
    match name {
        "node_modules" | "bower_components" | "jspm_packages" | ".yarn" | ".pnpm-store" | "__pypackages__"
        | ".eggs" => Some((ThirdParty, "installed packages")),
        ".next" | ".nuxt" | ".svelte-kit" | ".output" | ".turbo" | ".angular" | ".docusaurus" | ".gradle" | ".tox"
        | ".nox" | ".parcel-cache" => Some((BuildOutput, "a build tool's own folder")),
        _ => None,
    }
}

pub(super) fn folder(name: &str, entries: &[Entry], siblings: &[Entry]) -> Verdict {
    let any = |entries: &[Entry], names: &[&str]| {
        let fits =
            |name: &str, wanted: &str| wanted.strip_prefix('*').map_or(name == wanted, |end| name.ends_with(end));
        entries.iter().any(|entry| names.iter().any(|wanted| fits(&entry.name, wanted)))
    };
    let holds = |names: &[&str]| any(entries, names);
    let beside = |names: &[&str]| any(siblings, names);
    if let Some(verdict) = by_name(name) {
        return Some(verdict);
    }
    if holds(&["pyvenv.cfg", "conda-meta"]) {
        return Some((ThirdParty, "a virtual environment"));
    }
    if holds(&["CACHEDIR.TAG", "CMakeCache.txt"]) {
        return Some((BuildOutput, "marked as a cache"));
    }
    if name == "vendor" && beside(&["go.mod", "go.work", "composer.json", "Gemfile", "Cargo.toml"]) {
        return Some((ThirdParty, "vendored packages beside a manifest"));
    }
    let npm_sources = || beside(&["package.json"]) && beside(&["src", "source", "lib", "tsconfig.json"]);
    let python_output = || beside(&["setup.py", "pyproject.toml"]) && holds(&["lib"]) && !holds(&["*.py"]);
    let compiled_js = || npm_sources() && holds(&["index.html", "*.js.map", "*.d.ts", "*.tsbuildinfo"]);
    let is_output = match name {
        "target" => beside(&["Cargo.toml", "pom.xml", "build.sbt"]) && !holds(&["*.rs", "Cargo.toml", "pom.xml"]),
        "dist" => npm_sources(),
        "build" => {
            let gradle = beside(&["build.gradle", "build.gradle.kts"]) && !holds(&["src", "*.gradle", "*.kts"]);
            gradle || python_output() || compiled_js()
        }
        "out" => compiled_js(),
        "bin" | "obj" => beside(&["*.csproj"]),
        "coverage" | "htmlcov" => holds(&["lcov.info", "lcov-report", "coverage-final.json", "status.json"]),
        "storybook-static" => beside(&["package.json"]),
        _ => false,
    };
    is_output.then_some((BuildOutput, "build output beside a manifest"))
}

/// A folder from `git worktree add`, which repeats the whole project. Its `.git` is a file, as a submodule's is.
pub(super) fn work_tree(sources: &Sources, folder: &str, entries: &[Entry]) -> Verdict {
    const LONGEST_PATH: u64 = 4096;
    entries.iter().find(|entry| entry.name == ".git" && entry.kind == EntryKind::File)?;
    let pointer = crate::text::decode(sources.read_listed(&path::join(folder, ".git"), LONGEST_PATH).ok()?);
    (path::name(path::parent(pointer.trim_end())) == "worktrees").then_some((ThirdParty, "another git work tree"))
}

/// A script that a bundler wrote, is named as minified, or has very long lines dense with code. One that says that
/// it is generated is a module of the project's own, such as a compiled schema, and not a bundle.
pub(crate) fn is_minified(path: &str, bytes: &[u8]) -> bool {
    const LEAST_SIZE: usize = 4096;
    const LONG_LINE: usize = 500;
    const BANNER: usize = 200;
    if !matches!(path::extension(path), Some("js" | "mjs" | "cjs")) {
        return false;
    }
    let count = |byte: u8| memchr::memchr_iter(byte, bytes).count();
    [".min", "-min"].iter().any(|suffix| path::stem(path).ends_with(suffix))
        || bundle::has_marks(bytes)
        || (bytes.len() > LEAST_SIZE
            && memchr::memmem::find(&bytes[..BANNER], b"generated").is_none()
            && count(b'\n') * LONG_LINE < bytes.len()
            && count(b' ') * 16 < bytes.len()
            && count(b'{').min(count(b'(')) * 400 > bytes.len())
}
