//! What a Maven or Gradle build file says of other modules. Nothing is run, so a Gradle script is read as text.

use roxmltree::{Document, Node, ParsingOptions};

#[derive(Default)]
pub(super) struct Build {
    /// The artifact id, where the file gives one.
    pub name: Option<String>,
    /// Artifact ids, most of which belong to no module of the tree.
    pub artifacts: Vec<String>,
    /// Gradle projects, as `project(":a:b-c")` and `projects.a.bC` name them. The root is the empty string.
    pub projects: Vec<String>,
    /// Whether it names a module in a way that only running it would settle.
    pub computed: bool,
}

/// The form in which the names of projects and folders are compared.
pub(super) fn project_key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn maven(text: &str) -> Result<Build, String> {
    // A small file could otherwise expand to gigabytes.
    if text.contains("<!ENTITY") {
        return Err("it declares XML entities, which are not expanded; write them as properties".to_owned());
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| error.to_string())?;
    let artifact = |of: Node<'_, '_>| {
        Some(of.children().find(|child| child.has_tag_name("artifactId"))?.text()?.trim().to_owned())
    };
    let is_used = |dependency: &Node<'_, '_>| {
        dependency.has_tag_name("dependency")
            && !dependency.ancestors().take(3).any(|around| around.has_tag_name("dependencyManagement"))
    };
    let artifacts: Vec<String> = document.descendants().filter(is_used).filter_map(artifact).collect();
    let computed = artifacts.iter().any(|artifact| artifact.starts_with('$'));
    Ok(Build { name: artifact(document.root_element()), artifacts, projects: Vec::new(), computed })
}

pub(super) fn gradle(text: &str) -> Build {
    let mut build = Build::default();
    for line in text.lines().map(str::trim_start).filter(|line| !line.starts_with(['/', '*'])) {
        for call in line.split("project(").skip(1) {
            match call.split(['"', '\'']).nth(1).filter(|path| !path.contains('$')) {
                Some(path) => build.projects.push(project_key(path)),
                None => build.computed = true,
            }
        }
        for accessor in
            line.split("projects.").skip(1).filter(|_| !line.contains("subprojects.") && !line.contains("allprojects."))
        {
            let path = accessor.split(|c: char| !c.is_alphanumeric() && c != '.').next().unwrap_or_default();
            build.projects.push(project_key(path));
        }
        if line.contains("rootProject)") || line.ends_with("rootProject") {
            build.projects.push(String::new());
        }
        // An included build is named by its coordinates.
        let coordinates = line.split(['"', '\'']).skip(1).step_by(2).filter(|literal| !literal.starts_with(':'));
        build.artifacts.extend(coordinates.filter_map(|literal| literal.split(':').nth(1)).map(str::to_owned));
    }
    build
}
