//! Reads domains off the layout of a project.
//!
//! The first rule that applies picks a base folder: `domains/`, the workspace members, `src/` or `app/`, the root.
//! From there it descends through wrappers, and each folder in the last one is a domain. Only the product's code
//! has a say in this: tests, examples, scripts, translations, migrations and assets do not. Each file then goes to the
//! nearest claimed folder above it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::folders::{Folder, child_of};
use super::layouts::{is_bulk, keeps_to_app};
use super::{Domain, DomainRule, Domains, Role};
use crate::pattern::{is_within, self_and_ancestors};
use crate::product::is_ancillary;
use crate::{File, Graph, Package};

const LAYER_NAMES: [&str; 7] = ["api", "config", "models", "repositories", "schemas", "services", "utils"];
/// Below this many files, shares of a project say little, and the rules apply to the letter.
const SIZEABLE: usize = 50;
/// With this many files, those beside the domains' folders are a domain in their own right.
const MANY_LOOSE: usize = 10;
/// With this many files, a folder that the rule passes by may still be a domain.
const SUBSTANTIAL: usize = 20;

pub(super) fn discover(graph: &Graph) -> Domains {
    let has_a_say = |file: &&File| !(file.test || is_ancillary(&file.path) || is_bulk(file));
    let mut product: Vec<_> = graph.files().iter().filter(has_a_say).map(|file| file.path.as_str()).collect();
    if product.is_empty() {
        product = graph.files().iter().map(|file| file.path.as_str()).collect();
    }
    let mut plan = Plan { graph, claims: BTreeMap::new(), base: None };
    let (rule, origin) = plan.choose(&product);
    plan.assign(rule, origin)
}

struct Plan<'a> {
    graph: &'a Graph,
    /// Folders that are domains, each with its package if it is a workspace member.
    claims: BTreeMap<&'a str, Option<&'a Package>>,
    /// The folder whose own files form a group.
    base: Option<&'a str>,
}

impl<'a> Plan<'a> {
    fn choose(&mut self, product: &[&'a str]) -> (DomainRule, String) {
        let root = Folder::new("", product);
        if let Some(origin) = self.domains_folder(&root) {
            return (DomainRule::DomainsFolder, origin);
        }
        let members = self.members();
        if members.len() < 2 {
            return self.folders(root);
        }
        let in_member = |path| self_and_ancestors(path).any(|folder| members.contains_key(folder));
        let rest: Vec<_> = product.iter().copied().filter(|path| !in_member(path)).collect();
        if rest.len() >= SIZEABLE && rest.len() * 2 > product.len() {
            // A workspace in a corner, such as the web front end of a server, does not describe the project.
            let (rule, origin) = self.folders(Folder::new("", &rest));
            let before = self.claims.len();
            let is_product = |folder: &str| !folder.is_empty() && !is_ancillary(&format!("{folder}/"));
            self.claims.extend(members.into_iter().filter(|(folder, _)| is_product(folder)));
            return (rule, if self.claims.len() > before { format!("{origin} and workspace members") } else { origin });
        }
        if !members.contains_key("") {
            self.claim_beside(members.keys().copied(), &rest);
        }
        let beside = if self.claims.is_empty() { "" } else { " and the folders beside them" };
        self.claims.extend(members);
        (DomainRule::Workspace, format!("workspace members{beside}"))
    }

    /// Claims the large folders that lie beside workspace members, such as a server next to its client.
    fn claim_beside(&mut self, members: impl Iterator<Item = &'a str>, rest: &[&'a str]) {
        let above_members: BTreeSet<_> = members.flat_map(self_and_ancestors).collect();
        let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
        for path in rest {
            let own_folders = self_and_ancestors(path).skip(1).take_while(|folder| !above_members.contains(folder));
            if let Some(outermost) = own_folders.last() {
                *sizes.entry(outermost).or_default() += 1;
            }
        }
        self.claims.extend(sizes.into_iter().filter(|&(_, size)| size >= SUBSTANTIAL).map(|(path, _)| (path, None)));
    }

    fn domains_folder(&mut self, root: &Folder<'a>) -> Option<String> {
        let inside = |parent: &Folder<'a>, path: &str| {
            let domains = parent.child(path).filter(|domains| !domains.children.is_empty())?;
            Some((domains, parent.children.keys().copied().filter(|path| is_layer(path)).collect::<Vec<_>>()))
        };
        let (domains, layers) = inside(root, "domains")
            .or_else(|| inside(&root.child("src")?, "src/domains"))
            .or_else(|| inside(&root.child("app")?, "app/domains"))?;
        self.claims.extend(layers.into_iter().map(|layer| (layer, None)));
        self.claim_children(domains.path);
        self.claim_substantial(root, root.files, domains.path);
        Some(format!("{}/*", domains.path))
    }

    /// The workspace members that hold any source.
    fn members(&self) -> BTreeMap<&'a str, Option<&'a Package>> {
        let packages: FxHashMap<_, _> =
            self.graph.packages().iter().map(|package| (package.folder.as_str(), package)).collect();
        let owner = |path| self_and_ancestors(path).chain([""]).find_map(|folder| packages.get_key_value(folder));
        let owners = self.graph.files().iter().filter_map(|file| owner(&file.path));
        owners.map(|(&folder, &package)| (folder, Some(package))).collect()
    }

    fn folders(&mut self, root: Folder<'a>) -> (DomainRule, String) {
        let holds_the_project = |source: &Folder| {
            (source.path == "app" && keeps_to_app(self.graph))
                || root.files < SIZEABLE
                || source.files * 3 >= root.files
        };
        let source = ["app", "src"].into_iter().filter_map(|name| root.child(name));
        let source = source.filter(|source| !source.children.is_empty() && holds_the_project(source));
        let (rule, start) = match source.max_by_key(|source| source.files) {
            Some(source) => {
                self.claim_substantial(&root, root.files, source.path);
                (DomainRule::SourceFolder, source)
            }
            None => (DomainRule::TopLevel, root),
        };
        let base = self.descend(start);
        self.claim_children(base);
        self.base = Some(base);
        (rule, if base.is_empty() { "the top-level folders".into() } else { format!("{base}/*") })
    }

    /// Goes down while one folder holds all of the code, or nearly all. What it passes by stays a domain.
    fn descend(&mut self, mut folder: Folder<'a>) -> &'a str {
        while let Some(child) = folder.largest_child().filter(|child| !child.children.is_empty()) {
            let at_root = folder.path.is_empty();
            // Build scripts and the like gather at the root.
            let tolerated = if at_root { (child.files / 2).max(3) } else { (child.files / 10).max(2) };
            let is_wrapper = folder.children.len() == 1 && folder.loose <= tolerated;
            let dominates = child.files >= SIZEABLE
                && child.files * 3 >= folder.files * 2
                && (at_root || folder.children.len() <= 3);
            if !is_wrapper && !dominates {
                break;
            }
            self.claims.extend(folder.children.keys().filter(|&&path| path != child.path).map(|&path| (path, None)));
            folder = child;
        }
        folder.path
    }

    fn claim_children(&mut self, folder: &str) {
        let paths = self.graph.files().iter().filter(|file| !file.is_resource()).map(|file| file.path.as_str());
        let below = paths.filter(|path| path.len() > folder.len() && is_within(path, folder));
        for child in below.filter_map(|path| child_of(folder, path)).filter(|child| !child.starts_with('.')) {
            self.claims.entry(child).or_default();
        }
    }

    /// Claims the top-level folders that are too large to leave out, apart from the one that holds `base`.
    fn claim_substantial(&mut self, root: &Folder<'a>, total: usize, base: &str) {
        for (&path, files) in &root.children {
            if files.len() >= SUBSTANTIAL && files.len() * 10 >= total && !is_within(base, path) {
                self.claims.entry(path).or_default();
            }
        }
    }

    /// The folder of the domain that holds `path`, and whether the file only lies beside it.
    fn owner(&self, path: &'a str) -> Option<(&'a str, bool)> {
        // In Rust and Ruby, `a.rs` is the head of the folder `a`.
        let head_of = path.strip_suffix(".rs").or_else(|| path.strip_suffix(".rb"));
        if let Some(folder) = head_of.filter(|folder| self.claims.contains_key(folder)) {
            return Some((folder, true));
        }
        let parent = path.rsplit_once('/').map_or("", |(parent, _)| parent);
        let claimed = self_and_ancestors(parent).chain([""]).find(|folder| self.claims.contains_key(folder));
        self.base.filter(|&base| base == parent).or(claimed).map(|folder| (folder, false))
    }

    fn assign(&self, rule: DomainRule, origin: String) -> Domains {
        let files = self.graph.files();
        let mut groups: BTreeMap<&str, Group> = BTreeMap::new();
        for (index, file) in files.iter().enumerate() {
            if let Some((folder, beside)) = self.owner(&file.path) {
                let group = groups.entry(folder).or_default();
                group.files.push(index);
                group.sources += usize::from(!file.test);
                group.heads.extend(beside.then(|| file.path.clone()));
            }
        }
        let mut list: Vec<_> = groups.iter().map(|(folder, group)| self.domain(folder, group)).collect();
        let mut uses: FxHashMap<String, u32> = FxHashMap::default();
        for domain in &list {
            *uses.entry(domain.name.clone()).or_default() += 1;
        }
        let mut of_file = vec![None; files.len()];
        for (index, (domain, (&folder, group))) in list.iter_mut().zip(&groups).enumerate() {
            if uses[&domain.name] > 1 && !folder.is_empty() {
                folder.clone_into(&mut domain.name);
            }
            for &file in &group.files {
                of_file[file] = Some(index as u32);
            }
        }
        let has_sources = |list: &[Domain], role| {
            list.iter().zip(groups.values()).any(|(domain, group)| domain.role == role && group.sources > 0)
        };
        let layers_stand_in = !has_sources(&list, Role::Domain) && has_sources(&list, Role::Layer);
        for stand_in in [Role::Layer, Role::Loose] {
            if !has_sources(&list, Role::Domain) {
                list.iter_mut().filter(|domain| domain.role == stand_in).for_each(|domain| domain.role = Role::Domain);
            }
        }
        Domains { list, of_file, rule, origin, layers_stand_in }
    }

    fn domain(&self, folder: &str, group: &Group) -> Domain {
        let package = self.claims.get(folder).copied().flatten();
        let role = match package {
            None if self.base == Some(folder) && group.sources < MANY_LOOSE => Role::Loose,
            None if self.base != Some(folder) && is_layer(folder) => Role::Layer,
            _ => Role::Domain,
        };
        let name = match package.map(|package| package.name.as_str()).filter(|name| !name.is_empty()) {
            Some(name) => short_package_name(name),
            None if folder.is_empty() => "(root)",
            None => last_part(folder),
        };
        let paths = match folder {
            "" if package.is_none() => {
                let pattern = |&file: &usize| {
                    let name = &self.graph.files()[file].path;
                    name.rsplit_once('.').map_or_else(|| name.clone(), |(_, extension)| format!("*.{extension}"))
                };
                group.files.iter().map(pattern).collect::<BTreeSet<_>>().into_iter().collect()
            }
            "" => vec![".".to_owned()],
            _ => std::iter::once(folder.to_owned()).chain(group.heads.iter().cloned()).collect(),
        };
        Domain { name: name.to_owned(), paths, role }
    }
}

#[derive(Default)]
struct Group {
    files: Vec<usize>,
    /// How many of them are not tests.
    sources: usize,
    /// Those that lie beside the folder.
    heads: Vec<String>,
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn is_layer(folder: &str) -> bool {
    LAYER_NAMES.iter().any(|name| name.eq_ignore_ascii_case(last_part(folder)))
}

/// A Go module is named by its address, of which the last part that is no version says enough.
fn short_package_name(name: &str) -> &str {
    let is_address = name.split_once('/').is_some_and(|(host, _)| host.contains('.') && !host.starts_with('@'));
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    name.rsplit('/').find(|part| is_address && !is_version(part)).unwrap_or(name)
}
