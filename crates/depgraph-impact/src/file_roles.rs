//! What a file that is not source code is for, going by its name.

use crate::paths::{extension, file_name, folder, stem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileRole {
    Docs,
    /// Settings of editors, linters, CI and hosting, which the program never sees.
    Tooling,
    LockFile,
    /// A manifest or a build script.
    Build,
    /// Settings and templates, in which code is often named.
    Config,
    /// Anything else that the program may read.
    Data,
}

const DOCS_EXTENSIONS: &str = "md markdown mdx rst adoc asciidoc rdoc";
const DOCS_NAMES: &str = "readme license licence copying notice authors changelog changes history contributing \
                          contributors codeowners maintainers news citation";
const DOCS_FOLDERS: &str = "doc docs documentation changelog changelog.d news .changeset";
const SAMPLE_FOLDERS: &str = "benches benchmarks demos doc docs docs_src examples samples";
const TOOLING_FOLDERS: &str = ".github .gitlab .circleci .vscode .idea .devcontainer .husky .claude .depgraph";
const TOOLING_NAMES: &str = "depgraph.toml rustfmt.toml clippy.toml deny.toml ruff.toml biome.json renovate.json \
                             codecov.yml mkdocs.yml appveyor.yml azure-pipelines.yml Jenkinsfile";
const PROGRAM_DOT_FILES: &str = ".env .babelrc .swcrc .mocharc .npmrc .nvmrc .rspec .python-version .ruby-version";
const LOCK_FILES: &str = "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum packages.lock.json";
const BUILD_NAMES: &str = "package.json pnpm-workspace.yaml pyproject.toml setup.py setup.cfg tox.ini pytest.ini \
                           Pipfile go.mod go.work Cargo.toml build.rs pom.xml build.gradle.kts settings.gradle.kts \
                           gradle.properties composer.json Gemfile Rakefile Makefile GNUmakefile CMakeLists.txt \
                           meson.build configure.ac Kconfig Kbuild BUILD Dockerfile";
const BUILD_EXTENSIONS: &str = "gradle csproj sln props targets gemspec cmake mk am bazel bzl";
const BUILD_PREFIXES: &str = "tsconfig jsconfig requirements phpunit.xml vite.config. vitest. jest.config. \
                              jest.setup. babel.config. webpack.config. rollup.config. next.config. svelte.config.";
const CONFIG_EXTENSIONS: &str = "toml yaml yml json jsonc ini cfg conf xml properties sh bash ps1 bat tf service \
                                 html jinja j2 erb twig cshtml razor";

fn listed(list: &str, item: &str) -> bool {
    // The substring search is the faster of the two, and rules out most items.
    list.contains(item) && list.split(' ').any(|entry| entry == item)
}

/// Whether it decides how the project is built, even if it is source code.
pub(crate) fn is_build_file(path: &str) -> bool {
    let name = file_name(path);
    let is_script = matches!(extension(path), "py" | "rs" | "go" | "rb" | "java" | "kt" | "cs" | "php");
    // Only beside a manifest is `build.rs` a build script, and manifests do not lie in `src`.
    let in_sources = is_script && path.split('/').any(|folder| folder == "src");
    (listed(BUILD_NAMES, name) && !in_sources)
        || listed(BUILD_EXTENSIONS, extension(path))
        || (!is_script && BUILD_PREFIXES.split(' ').any(|prefix| name.starts_with(prefix)))
}

/// Whether it is source code that only shows or measures the project, as documentation does.
pub(crate) fn is_sample(path: &str) -> bool {
    let first = folder(path)
        .split('/')
        .find(|folder| listed(SAMPLE_FOLDERS, folder) || matches!(*folder, "src" | "lib" | "app"));
    first.is_some_and(|folder| listed(SAMPLE_FOLDERS, folder))
}

impl FileRole {
    pub(crate) fn of(path: &str) -> Self {
        let name = file_name(path);
        let within = |folders| path.split('/').rev().skip(1).any(|folder| listed(folders, folder));
        let dot_file = name.starts_with('.') && !PROGRAM_DOT_FILES.split(' ').any(|prefix| name.starts_with(prefix));
        if listed(DOCS_EXTENSIONS, extension(path))
            || listed(DOCS_NAMES, &stem(path).split('-').next().unwrap_or_default().to_lowercase())
            || within(DOCS_FOLDERS)
        {
            Self::Docs
        } else if dot_file || within(TOOLING_FOLDERS) || listed(TOOLING_NAMES, name) {
            Self::Tooling
        } else if listed(LOCK_FILES, name) || matches!(extension(path), "lock" | "lockb" | "lockfile") {
            Self::LockFile
        } else if is_build_file(path) {
            Self::Build
        } else if listed(CONFIG_EXTENSIONS, extension(path)) || name == "Procfile" {
            Self::Config
        } else {
            Self::Data
        }
    }
}

#[cfg(test)]
mod tests {
    use super::FileRole;

    #[test]
    fn a_name_gives_the_role() {
        for (path, role) in [
            ("LICENSE-MIT", FileRole::Docs),
            ("docs/ref/models.txt", FileRole::Docs),
            (".github/workflows/ci.yml", FileRole::Tooling),
            (".gitignore", FileRole::Tooling),
            ("web/yarn.lock", FileRole::LockFile),
            ("requirements-dev.txt", FileRole::Build),
            ("app/tsconfig.base.json", FileRole::Build),
            ("deploy/app.yaml", FileRole::Config),
            (".env.test", FileRole::Data),
            ("tests/data/page.bin", FileRole::Data),
        ] {
            assert_eq!(FileRole::of(path), role, "{path}");
        }
        assert_eq!(["build.rs", "src/build.rs", "requirements.py"].map(super::is_build_file), [true, false, false]);
    }
}
