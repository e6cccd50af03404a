//! Reads a project file with what it imports. Every `Condition` counts as true, as every `#if` branch does.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use roxmltree::{Document, Node};
use rustc_hash::{FxHashMap, FxHashSet};

use super::standard::{IMPLICIT_USINGS, implicit_usings_of};
use crate::facts::Limit;
use crate::path;
use crate::workspace::Workspace;

/// What stands for the root in an expanded path, so that it is known not to be relative.
const ROOT: &str = "\0/";

/// A `<Using>` item.
#[derive(Clone, Default)]
pub(super) struct Using {
    pub target: String,
    pub alias: Option<String>,
}

#[derive(Default)]
pub(super) struct Project {
    pub path: String,
    pub name: String,
    /// Whether it compiles the files in its folder without listing them.
    pub compiles_folder: bool,
    /// Patterns from the root, in order, each with whether it adds files or removes them.
    pub compile: Vec<(String, bool)>,
    /// The names of the project files that it references, each with its path if that is known.
    pub projects: Vec<(String, Option<String>)>,
    /// The packages and assemblies that it references.
    pub libraries: Vec<String>,
    pub usings: Vec<Using>,
    /// Those that its SDK adds, if implicit ones are on.
    sdk_usings: Vec<String>,
    pub has_friends: bool,
    /// Whether it lists files in a way that could not be followed.
    pub computed: bool,
}

/// A property, an item or an import.
struct Element {
    group: String,
    tag: String,
    text: String,
    conditional: bool,
    attributes: Vec<(String, String)>,
}

impl Element {
    fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// Reads each file once, however many projects import it.
pub(super) struct Reader<'w> {
    workspace: &'w Workspace<'w>,
    read: RefCell<FxHashMap<String, Rc<[Element]>>>,
}

fn parse(text: &str) -> Result<Vec<Element>, roxmltree::Error> {
    let element = |node: Node<'_, '_>| Element {
        group: node.parent().map_or("", |parent| parent.tag_name().name()).to_owned(),
        tag: node.tag_name().name().to_owned(),
        text: node.text().unwrap_or_default().trim().to_owned(),
        conditional: node.ancestors().take(3).any(|around| around.has_attribute("Condition")),
        attributes: node.attributes().map(|one| (one.name().to_owned(), one.value().to_owned())).collect(),
    };
    Ok(Document::parse(text.trim_start())?.descendants().filter(Node::is_element).map(element).collect())
}

impl<'w> Reader<'w> {
    pub(super) fn new(workspace: &'w Workspace<'w>) -> Self {
        Self { workspace, read: RefCell::default() }
    }

    fn elements(&self, file: &str) -> Rc<[Element]> {
        let parsed = || self.workspace.manifest(file, parse).unwrap_or_default().into();
        Rc::clone(self.read.borrow_mut().entry(file.to_owned()).or_insert_with(parsed))
    }

    fn above(&self, folder: &str, name: &str) -> Option<String> {
        path::ancestors(folder).map(|around| path::join(around, name)).find(|file| self.workspace.has_file(file))
    }

    pub(super) fn project(&self, file: &str) -> Project {
        let folder = path::parent(file);
        let mut state = Evaluation {
            folder,
            this_folder: String::new(),
            properties: FxHashMap::default(),
            project: Project::default(),
            is_cut_short: Cell::new(false),
        };
        file.clone_into(&mut state.project.path);
        state.properties.insert("msbuildprojectname".to_owned(), path::stem(file).to_owned());
        state.properties.insert("msbuildprojectdirectory".to_owned(), format!("{ROOT}{folder}"));
        // A file that does not parse compiles its folder, as most do.
        state.project.compiles_folder = self.elements(file).is_empty();
        let files = [
            self.above(folder, "Directory.Build.targets"),
            Some(file.to_owned()),
            self.above(folder, "Directory.Build.props"),
        ];
        let mut pending: Vec<(String, usize)> = files.into_iter().flatten().map(|file| (file, 0)).collect();
        let mut seen: FxHashSet<String> = pending.iter().map(|(file, _)| file.clone()).collect();
        while let Some((current, next)) = pending.pop() {
            path::parent(&current).clone_into(&mut state.this_folder);
            for (index, element) in self.elements(&current).iter().enumerate().skip(next) {
                state.apply(element);
                if let Some(imported) =
                    self.imported(element, &state, &current).filter(|file| seen.insert(file.clone()))
                {
                    pending.extend([(current, index + 1), (imported, 0)]);
                    break;
                }
            }
        }
        if state.is_cut_short.get() {
            self.workspace.reached(file, Limit::PropertyLength);
        }
        state.finish()
    }

    fn imported(&self, element: &Element, state: &Evaluation<'_>, current: &str) -> Option<String> {
        let written = element.attribute("Project").filter(|_| element.tag == "Import")?;
        if written.contains("FileAbove") && !state.this_folder.is_empty() {
            return self.above(path::parent(&state.this_folder), path::name(current));
        }
        resolve(&state.this_folder, &state.expand(written)).filter(|file| self.workspace.has_file(file))
    }
}

/// An expanded path as one from the root.
fn resolve(folder: &str, expanded: &str) -> Option<String> {
    if expanded.contains("$(") || expanded.contains("@(") {
        return None;
    }
    match expanded.trim().strip_prefix(ROOT) {
        Some(rest) => path::resolve("", rest.trim_start_matches(['/', '\\'])),
        None => path::resolve(folder, expanded.trim()),
    }
}

struct Evaluation<'p> {
    /// The project's, which items are relative to.
    folder: &'p str,
    /// That of the file being read.
    this_folder: String,
    /// By name in lower case, since case does not matter.
    properties: FxHashMap<String, String>,
    project: Project,
    /// Whether a property was left as it is written, because its value grew too long.
    is_cut_short: Cell<bool>,
}

impl Evaluation<'_> {
    fn property(&self, name: &str) -> Option<&str> {
        self.properties.get(&name.to_ascii_lowercase()).map(String::as_str)
    }

    /// Leaves in place the properties that are not known.
    fn expand(&self, text: &str) -> String {
        let mut parts = text.split("$(");
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match part.split_once(')').map(|(name, rest)| (name, self.property(name), rest)) {
                Some((name, _, rest)) if name.eq_ignore_ascii_case("MSBuildThisFileDirectory") => {
                    expanded.extend([ROOT, &self.this_folder, "/", rest]);
                }
                Some((_, Some(value), rest)) if expanded.len() < Limit::PropertyLength.most() => {
                    expanded.extend([value, rest]);
                }
                Some((_, Some(_), _)) => {
                    self.is_cut_short.set(true);
                    expanded.extend(["$(", part]);
                }
                _ => expanded.extend(["$(", part]),
            }
        }
        expanded
    }

    fn apply(&mut self, element: &Element) {
        if element.group == "PropertyGroup" {
            self.properties.insert(element.tag.to_ascii_lowercase(), self.expand(&element.text));
            return;
        }
        self.project.compiles_folder |= element.tag == "Sdk" || element.attribute("Sdk").is_some();
        self.project.sdk_usings.extend(element.attribute("Sdk").into_iter().flat_map(implicit_usings_of));
        let [included, removed, excluded] = ["Include", "Remove", "Exclude"]
            .map(|name| element.attribute(name).map(|list| self.expand(list)).unwrap_or_default());
        let items = |list: &'_ str| {
            list.split(';').map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect::<Vec<_>>()
        };
        let project = &mut self.project;
        match element.tag.as_str() {
            "Compile" => {
                // What one configuration leaves out, another compiles.
                let removed = if element.conditional { "" } else { &removed };
                for (list, adds) in [(included.as_str(), true), (removed, false), (&excluded, false)] {
                    for pattern in items(list).iter().map(|item| resolve(self.folder, item)) {
                        project.computed |= adds && pattern.is_none();
                        project.compile.extend(pattern.map(|pattern| (pattern, adds)));
                    }
                }
            }
            "ProjectReference" => project.projects.extend(items(&included).iter().map(|item| {
                (item.rsplit(['/', '\\', ')']).next().unwrap_or(item).to_owned(), resolve(self.folder, item))
            })),
            "PackageReference" | "Reference" => {
                project
                    .libraries
                    .extend(items(&included).iter().filter_map(|item| item.split(',').next()).map(str::to_owned));
            }
            "Using" => {
                project.usings.retain(|using| using.target != removed);
                let alias = element.attribute("Alias").map(str::to_owned);
                project
                    .usings
                    .extend(items(&included).into_iter().map(|target| Using { target, alias: alias.clone() }));
            }
            tag => {
                project.has_friends |= tag.starts_with("InternalsVisibleTo") || included.contains("InternalsVisibleTo");
            }
        }
    }

    fn finish(mut self) -> Project {
        let is = |name: &str, values: &[&str]| {
            self.property(name).is_some_and(|value| values.iter().any(|one| value.eq_ignore_ascii_case(one)))
        };
        let lists_files = is("EnableDefaultCompileItems", &["false"]) || is("EnableDefaultItems", &["false"]);
        let has_implicit_usings = is("ImplicitUsings", &["enable", "true"]);
        self.project.compiles_folder &= !lists_files;
        if has_implicit_usings {
            let all = IMPLICIT_USINGS.iter().map(|&name| name.to_owned()).chain(self.project.sdk_usings.drain(..));
            self.project.usings.extend(all.map(|target| Using { target, alias: None }));
        }
        let stem = path::stem(&self.project.path);
        let name = self.property("AssemblyName").filter(|name| !name.contains('$'));
        self.project.name = name.unwrap_or(stem).to_owned();
        self.project
    }
}
