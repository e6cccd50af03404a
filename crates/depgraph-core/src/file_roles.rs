//! What a file is for, going by its name and place alone.

use crate::product::is_source_folder;

/// The purpose of a file that is not source code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    /// Text for people, unless some code names it.
    Docs,
    /// Settings of editors, linters, CI and packaging, which the program never sees unless some code names them.
    Tooling,
    /// The resolved versions of a project's dependencies.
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
                          contributors codeowners maintainers news citation patents";
/// At the root, all that these hold is documentation.
const MANUAL_FOLDERS: &str = "doc docs documentation changelog.d newsfragments .changeset";
/// Anywhere, the prose that these hold is.
const DOCS_FOLDERS: &str = "doc docs documentation changelog changelog.d news newsfragments adr rfcs";
/// What lies in these is read by a program or a test, whatever it is called.
const DATA_FOLDERS: &str = "test tests spec __tests__ fixtures __fixtures__ testdata templates views resources \
                            content pages data static public assets prompts";
const TOOLING_FOLDERS: &str =
    ".github .gitlab .circleci .vscode .idea .devcontainer .husky .claude .depgraph .buildkite debian phpstan";
const TOOLING_NAMES: &str = "depgraph.toml depgraph-baseline.toml rustfmt.toml clippy.toml deny.toml ruff.toml mypy.ini \
                             pyrightconfig.json biome.json renovate.json codecov.yml mkdocs.yml appveyor.yml \
                             azure-pipelines.yml Jenkinsfile MANIFEST.in PKG-INFO knip.json typedoc.json \
                             cliff.toml brakeman.ignore";
const TOOLING_PREFIXES: &str = ".git .hg .editorconfig .eslint .prettier .stylelint .markdownlint .yamllint .flake8 .pylintrc \
                                .ruff.toml .mypy .isort .pre-commit .rubocop .golangci .clang-format .clang-tidy \
                                .rustfmt .clippy .php-cs-fixer .php_cs .styleci .codecov .codeclimate .travis .cirrus \
                                .appveyor .readthedocs .mailmap .npmignore .dockerignore .DS_Store .vscodeignore \
                                .commitlint .lintstaged .releaserc .all-contributors .codespell .yardopts phpstan \
                                psalm phpcs checkstyle spotbugs sonar-project .sonarcloud cspell .database_consistency .standard";
const LOCK_FILES: &str = "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum packages.lock.json";
const BUILD_NAMES: &str = "package.json pnpm-workspace.yaml pyproject.toml setup.py setup.cfg tox.ini pytest.ini \
                           Pipfile go.mod go.work Cargo.toml build.rs pom.xml build.gradle.kts settings.gradle.kts \
                           gradle.properties composer.json Gemfile Rakefile Makefile GNUmakefile CMakeLists.txt \
                           meson.build configure.ac Kconfig Kbuild BUILD Dockerfile";
const BUILD_EXTENSIONS: &str = "gradle csproj sln props targets gemspec cmake mk am bazel bzl";
const BUILD_PREFIXES: &str = "tsconfig jsconfig requirements phpunit.xml vite.config. vitest. jest.config. \
                              jest.setup. babel.config. webpack.config. rollup.config. next.config. svelte.config.";
/// Gradle compiles these first, and every other build script can use them.
const BUILD_FOLDERS: &str = "buildSrc build-logic";
const CONFIG_EXTENSIONS: &str = "toml yaml yml json jsonc ini cfg conf xml properties sh bash ps1 bat tf service \
                                 html jinja j2 erb twig cshtml razor";

fn listed(list: &str, item: &str) -> bool {
    // The substring search is the faster of the two, and rules out most items.
    list.contains(item) && list.split(' ').any(|entry| entry == item)
}

/// A path, taken apart.
struct Parts<'a> {
    folder: &'a str,
    name: &'a str,
    stem: &'a str,
    extension: &'a str,
}

impl<'a> Parts<'a> {
    fn of(path: &'a str) -> Self {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        Self { folder, name, stem, extension }
    }

    fn is_within(&self, folders: &str) -> bool {
        self.folder.split('/').any(|folder| listed(folders, folder))
    }

    fn starts_with_any(&self, prefixes: &str) -> bool {
        prefixes.split(' ').any(|prefix| self.name.starts_with(prefix))
    }

    fn is_docs(&self) -> bool {
        // An application may well have a part called `docs`, whose templates are no documentation.
        if listed(MANUAL_FOLDERS, &self.folder.split('/').next().unwrap_or_default().to_lowercase()) {
            return !self.is_within("templates fixtures");
        }
        let is_prose = listed(DOCS_EXTENSIONS, self.extension);
        let title = self.stem.split('-').next().unwrap_or_default().to_lowercase();
        let has_known_title = listed(DOCS_NAMES, &title) && (is_prose || matches!(self.extension, "" | "txt" | "cff"));
        let is_in_manual = self.is_within(DOCS_FOLDERS) && !self.folder.split('/').any(is_source_folder);
        let stands_apart = self.folder.is_empty() || is_in_manual || !self.stem.contains(char::is_lowercase);
        !self.is_within(DATA_FOLDERS) && (has_known_title || (is_prose && stands_apart))
    }

    fn is_tooling(&self) -> bool {
        let is_generated = self.folder.ends_with(".egg-info");
        let is_known = listed(TOOLING_NAMES, self.name) || self.starts_with_any(TOOLING_PREFIXES);
        let top = self.folder.split('/').next().unwrap_or_default();
        listed(TOOLING_FOLDERS, top) || ((is_known || is_generated) && !self.is_within(DATA_FOLDERS))
    }
}

/// Whether it decides how the project is built, even if it is source code.
pub fn is_build_file(path: &str) -> bool {
    let parts = Parts::of(path);
    let is_script = matches!(parts.extension, "py" | "rs" | "go" | "rb" | "java" | "kt" | "cs" | "php");
    // Only beside a manifest is `build.rs` a build script, and manifests do not lie in `src`.
    let in_sources = is_script && parts.is_within("src");
    (listed(BUILD_NAMES, parts.name) && !in_sources)
        || listed(BUILD_EXTENSIONS, parts.extension)
        || (!is_script && parts.starts_with_any(BUILD_PREFIXES))
        || parts.name.ends_with(".gradle.kts")
        || parts.is_within(BUILD_FOLDERS)
}

impl FileRole {
    /// The role of the file at `path`, which is relative to the root.
    pub fn of(path: &str) -> Self {
        let parts = Parts::of(path);
        if parts.is_docs() {
            Self::Docs
        } else if parts.is_tooling() {
            Self::Tooling
        } else if listed(LOCK_FILES, parts.name) || matches!(parts.extension, "lock" | "lockb" | "lockfile") {
            Self::LockFile
        } else if is_build_file(path) {
            Self::Build
        } else if listed(CONFIG_EXTENSIONS, parts.extension) || parts.name == "Procfile" {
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
            ("packages/ui/docs/buttons.md", FileRole::Docs),
            (".github/workflows/ci.yml", FileRole::Tooling),
            (".gitignore", FileRole::Tooling),
            ("web/yarn.lock", FileRole::LockFile),
            ("requirements-dev.txt", FileRole::Build),
            ("app/tsconfig.base.json", FileRole::Build),
            ("deploy/app.yaml", FileRole::Config),
            (".env.test", FileRole::Data),
            (".tool-versions", FileRole::Data),
            ("tests/data/page.bin", FileRole::Data),
        ] {
            assert_eq!(FileRole::of(path), role, "{path}");
        }
        assert_eq!(["build.rs", "src/build.rs", "requirements.py"].map(super::is_build_file), [true, false, false]);
    }

    #[test]
    fn data_with_the_name_of_documentation_is_still_data() {
        for path in [
            "shop/mail/welcome.md",
            "shop/templates/news/list.html",
            "shop/history.html",
            "news/views.py",
            "docs/templates/docs/page.html",
            "shop/authors.json",
            "tests/fixtures/README.md",
            "tests/fixtures/.gitignore",
            "src/content/docs/start.mdx",
        ] {
            assert!(matches!(FileRole::of(path), FileRole::Config | FileRole::Data), "{path}");
        }
    }
}
