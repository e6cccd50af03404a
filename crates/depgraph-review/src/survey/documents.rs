//! What the files beside the code show: the README, decisions, owners, pipelines and contracts.

use depgraph_core::{Location, excerpt, mask_secrets};

use super::{file_name, has_extension, is_aside, is_migration, is_under};
use crate::Subject;
use crate::finding::place;
use crate::markdown::{self, BlockKind};

const PROSE: [&str; 5] = ["md", "mdx", "rst", "txt", "adoc"];
const LONGEST_SUMMARY: usize = 320;
const FEWEST_SUMMARY_WORDS: usize = 6;
const MANIFESTS: [&str; 13] = [
    "package.json",
    "pyproject.toml",
    "setup.py",
    "requirements.txt",
    "go.mod",
    "Cargo.toml",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "composer.json",
    "Gemfile",
    "CMakeLists.txt",
    "Directory.Build.props",
];
/// How the paths start that CI services read, with a space between each two.
const PIPELINES: &str = ".appveyor.yml .build.yml .builds/ .buildkite/ .ci/ .circleci/ .cirrus. .drone. .forgejo/workflows/ \
    .gitea/workflows/ .github/workflows/ .gitlab-ci.yml .gitlab/ci/ .semaphore/ .teamcity/ .tekton/ .travis.yml .woodpecker \
    .zuul. Jenkinsfile appveyor.yml azure-pipelines bitbucket-pipelines.yml buildspec.y cloudbuild. codemagic.yaml";
/// The start of a file's name, and the text in it that sets a rule on dependencies.
const RULE_FILES: [(&str, &str); 11] = [
    ("depgraph.toml", "[rules"),
    ("depgraph.toml", "dependencies"),
    (".importlinter", "contract"),
    ("pyproject.toml", "importlinter"),
    ("setup.cfg", "importlinter"),
    ("tach.toml", "modules"),
    (".dependency-cruiser.", "forbidden"),
    (".go-arch-lint.", "deps"),
    ("deptrac.", "layers"),
    ("packwerk.yml", ""),
    ("eslint.config.", "boundaries"),
];

#[derive(Default)]
pub struct Documents<'a> {
    /// The README's opening sentences.
    pub summary: Option<String>,
    pub manifests: Vec<&'a str>,
    /// Architecture documents and decision records.
    pub designs: Vec<&'a str>,
    pub pipelines: Vec<&'a str>,
    pub owners: Vec<&'a str>,
    /// Descriptions of an API: `OpenAPI`, Protocol Buffers or GraphQL.
    pub contracts: Vec<&'a str>,
    pub migrations: Vec<&'a str>,
    /// Runbooks and alerting rules.
    pub operations: Vec<&'a str>,
    pub rules: Vec<Location>,
}

impl<'a> Documents<'a> {
    pub(super) fn find(subject: &Subject<'a>) -> Self {
        let mut found = Self::default();
        for path in subject.paths {
            let name = file_name(path).to_lowercase();
            let is_prose = has_extension(&name, &PROSE);
            let is_product = !is_aside(path);
            if name.split('.').next() == Some("readme") && !path.contains('/') && found.summary.is_none() {
                found.summary = (subject.read)(path).and_then(|text| summary(&text));
            }
            let is_design = name.contains("architecture")
                || matches!(name.split('.').next(), Some("design" | "design-doc" | "design_doc"))
                || is_under(path, &["adr", "adrs", "decisions", "rfcs", "architecture"]);
            let mentions = |word: &str| (subject.read)(path).is_some_and(|text| text.contains(word));
            // A GraphQL file may hold only queries.
            let is_contract = has_extension(&name, &["proto", "graphqls"])
                || (has_extension(&name, &["graphql"]) && mentions("type "))
                || is_openapi(subject, path, &name);
            let is_alert = (name.starts_with("alerts.") || name.contains(".rules."))
                && has_extension(&name, &["yml", "yaml", "json"])
                && mentions("alert");
            let is_runbook = path.to_lowercase().contains("runbook");
            if is_product && MANIFESTS.contains(&file_name(path)) {
                found.manifests.push(path);
            }
            let lists = [
                (&mut found.designs, is_prose && is_design),
                (&mut found.pipelines, !is_prose && PIPELINES.split(' ').any(|start| path.starts_with(start))),
                (&mut found.owners, is_product && matches!(name.as_str(), "codeowners" | "owners" | "maintainers.md")),
                (&mut found.contracts, is_contract && (is_product || is_under(path, &["docs"]))),
                (&mut found.migrations, is_product && !is_prose && is_migration(path)),
                (&mut found.operations, (is_prose && is_runbook) || (is_product && is_alert)),
            ];
            for (list, belongs) in lists {
                if belongs && says_something(subject, path) {
                    list.push(path);
                }
            }
            found.rules.extend(rule_in(subject, path).filter(|_| is_product));
        }
        found.manifests.sort_by_key(|path| path.matches('/').count());
        found
    }
}

/// Whether a file has more than headings and comments. One that is too large to read does.
fn says_something(subject: &Subject, path: &str) -> bool {
    (subject.read)(path).is_none_or(|text| text.lines().any(is_content))
}

fn is_content(line: &str) -> bool {
    let line = line.trim();
    !line.is_empty() && !line.starts_with('#') && !line.starts_with("//")
}

/// Workflows and the settings of generators have such names too. A file too large to read is a description.
fn is_openapi(subject: &Subject, path: &str, name: &str) -> bool {
    let lists_paths = |text: String| text.contains("\"paths\"") || text.lines().any(|line| line.starts_with("paths:"));
    (name.contains("openapi") || name.contains("swagger"))
        && has_extension(name, &["json", "yaml", "yml"])
        && (subject.read)(path).is_none_or(lists_paths)
}

fn rule_in(subject: &Subject, path: &str) -> Option<Location> {
    RULE_FILES.iter().filter(|(name, _)| file_name(path).starts_with(name)).find_map(|(_, mark)| {
        let text = (subject.read)(path)?;
        let (number, line) = (1..).zip(text.lines()).find(|(_, line)| line.contains(mark) && is_content(line))?;
        Some(place(path, number, excerpt(line)))
    })
}

/// The first sentences of the first paragraph of prose before any subheading, without markup.
fn summary(readme: &str) -> Option<String> {
    let blocks = markdown::blocks(readme);
    let opening = blocks.iter().enumerate().take_while(|(at, block)| *at == 0 || block.kind != BlockKind::Heading(2));
    let mut paragraphs = opening.filter(|(_, block)| block.kind == BlockKind::Paragraph);
    let text = paragraphs.find_map(|(_, paragraph)| {
        let text = mask_secrets(paragraph.text().trim()).into_owned();
        // A README may be in reStructuredText or RDoc, whose titles and directives look like paragraphs.
        let is_prose = !text.starts_with(['<', '|', '=', '.', ':']);
        (is_prose && text.contains('.') && text.split_whitespace().count() >= FEWEST_SUMMARY_WORDS).then_some(text)
    })?;
    let start = &text[..text.floor_char_boundary(LONGEST_SUMMARY)];
    Some(match start.rfind(". ") {
        _ if start.len() == text.len() && !text.ends_with(':') => text,
        Some(end) => start[..=end].to_owned(),
        None => format!("{start}…"),
    })
}

#[cfg(test)]
mod tests {
    use super::summary;

    #[test]
    fn the_summary_skips_titles_and_badges() {
        let readme =
            "<p>logo</p>\n\nShop\n====\n[![a](b)](c)\n\n# Shop\nA **small** [shop](x.md) that\nsells tea. Try:\n";
        assert_eq!(summary(readme).as_deref(), Some("A small shop that sells tea."));
        assert_eq!(summary("# Shop\n\n```\nrun the shop with this command. Now\n```"), None);
    }
}
