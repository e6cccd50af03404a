//! Moves a file or a folder. Every import must then lead where it did, which the check compares edge by edge.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{EdgeKind, FileId, Origin, path};
use depgraph_extract::editing::{Import, Imported, Wanted};

use super::{Moved, make_packages, mentions};
use crate::edit::{self, Checked, Checker, Edit, Failure, Problem, Reason, SourceChange};
use crate::module::{Binding, ImportRequest, Module, bindings_of, head, is_reexported, namesake_of, package_of};
use crate::text::{self, Span};
use crate::tree::Tree;

/// How a file of code ends, and how the one that declares its types does.
const STUBS: [(&str, &str); 4] = [(".py", ".pyi"), (".js", ".d.ts"), (".mjs", ".d.mts"), (".cjs", ".d.cts")];

/// The paths that change.
pub(super) struct Renaming<'r> {
    pub from: &'r str,
    pub to: &'r str,
    /// The new path of each file.
    pub files: BTreeMap<&'r str, String>,
}

impl<'r> Renaming<'r> {
    fn new(tree: &Tree<'r>, from: &'r str, to: &'r str) -> Result<Self, Reason> {
        let mut renaming = Self { from, to, files: BTreeMap::new() };
        for path in tree.project.paths() {
            let stub = STUBS.iter().find_map(|(code, stub)| {
                (from.strip_suffix(code)? == path.strip_suffix(stub)?)
                    .then_some(format!("{}{stub}", to.strip_suffix(code)?))
            });
            renaming.files.extend(renaming.of(path).or(stub).map(|new| (path.as_str(), new)));
        }
        if from.is_empty() || renaming.files.is_empty() {
            return Err(format!("`{from}` is no file or folder of the project that could move"));
        }
        if from == to || text::under(to, from).is_some() {
            return Err(format!("`{from}` cannot move to `{to}`, which is itself or lies inside it"));
        }
        Ok(renaming)
    }

    /// The new path, if it changes. The old one need not be a file's.
    fn of(&self, path: &str) -> Option<String> {
        let inside = || text::under(path, self.from).map(|inside| text::join(self.to, inside));
        self.files.get(path).cloned().or_else(|| (path == self.from).then(|| self.to.to_owned())).or_else(inside)
    }

    fn path(&self, path: &str) -> String {
        self.of(path).unwrap_or_else(|| path.to_owned())
    }

    pub(super) fn is_folder(&self) -> bool {
        !self.files.contains_key(self.from)
    }
}

pub(super) fn plan(tree: &Tree, checker: &mut Checker, from: &str, to: &str) -> Result<(Vec<Moved>, Checked), Failure> {
    let renaming = Renaming::new(tree, from, to)?;
    check_paths(tree, &renaming)?;
    mentions::check(tree, &renaming)?;

    let mut change = SourceChange::default();
    for (old, new) in &renaming.files {
        change.rename(old, new);
    }
    let mut assets =
        tree.graph.external().iter().filter(|it| it.origin == Origin::Asset && renaming.of(&it.name).is_some());
    let mut concerned: BTreeSet<_> = assets.by_ref().map(|import| import.file).collect();
    let moving: Vec<_> = renaming.files.keys().filter_map(|path| tree.graph.find(path)).collect();
    for &file in &moving {
        concerned.extend(tree.graph.edges_to(file).map(|edge| edge.from).chain([file]));
    }
    // Python also names modules in strings.
    let name = format!("{}.", if renaming.is_folder() { path::file_name(from) } else { text::module_name(from) });
    let has_string = |&file: &FileId| {
        tree.profile(file).modules.are_introspected
            && [name.clone(), format!(".{}", name.trim_end_matches('.')), name.replace('.', ":")]
                .iter()
                .any(|it| text::has_in_quotes(tree.text(file), it))
    };
    concerned.extend(tree.graph.file_ids().filter(has_string));
    for file in concerned.into_iter().filter(|&file| is_script(tree, file)) {
        let edits = Respeller { tree, renaming: &renaming, file, path: renaming.path(tree.path(file)) }.edits()?;
        if !edits.is_empty() {
            tree.check_editable(file)?;
            change.rewrite(&renaming.path(tree.path(file)), edit::apply(tree.text(file), edits));
        }
    }
    if let Some(&model) = moving.first() {
        make_packages(tree, model, to, &mut change);
    }
    change.write_in_turn(to);
    let checked = checker.check(&change, |after| check_same_graph(tree, after, &renaming))?;
    let moved = |(file, to): (&str, String)| Moved {
        file: file.to_owned(),
        name: None,
        to,
        is_taken_along: false,
        kept_because: None,
    };
    Ok((renaming.files.into_iter().map(moved).collect(), checked))
}

fn is_script(tree: &Tree, file: FileId) -> bool {
    tree.profile(file).modules.moves_definitions || tree.profile(file).is_component
}

fn check_paths(tree: &Tree, renaming: &Renaming) -> Result<(), Reason> {
    let Renaming { from, to, files } = renaming;
    if let Some(other) = files.keys().find(|path| tree.graph.find(path).is_some_and(|file| !is_script(tree, file))) {
        return Err(format!("only files of Python, TypeScript or JavaScript move, and `{other}` is none"));
    }
    let is_unread = |path: &str| renaming.of(path).is_some() && tree.graph.find(path).is_none();
    if let Some(gap) = tree.graph.skipped().iter().find(|gap| gap.reason.is_warning() && is_unread(&gap.path)) {
        return Err(format!("`{}` was not read ({})", gap.path, gap.detail));
    }
    if let Some(taken) = files.values().find(|path| tree.sources.read(path).is_ok()) {
        return Err(format!("`{taken}` exists already"));
    }
    let base = if renaming.is_folder() { to } else { to.rsplit_once('.').map_or(*to, |(base, _)| base) };
    if let Some(other) = namesake_of(tree, base).filter(|other| renaming.of(other).is_none()) {
        return Err(format!("an import of `{to}` could also mean `{other}`"));
    }
    let is_alike =
        |list: &&str| text::is_listed(list, path::extension(from)) && text::is_listed(list, path::extension(to));
    match tree.graph.find(from) {
        Some(file)
            if path::extension(from) != path::extension(to)
                && !tree.profile(file).modules.alike_extensions.iter().any(is_alike) =>
        {
            Err(format!("`{to}` is another kind of file than `{from}`"))
        }
        _ => Ok(()),
    }
}

/// Fails if an import leads elsewhere than it did, or a file has lost its role.
fn check_same_graph(before: &Tree, after: &Tree, renaming: &Renaming) -> Result<(), Problem> {
    let imports = |tree: &Tree, rename: &dyn Fn(&str) -> String| {
        let edges = tree.graph.edges().iter().filter(|edge| edge.kind <= EdgeKind::Type);
        let edges = edges.map(|edge| (edge.from, tree.path(edge.to), edge.evidence[0].line));
        let assets = tree.graph.external().iter().filter(|import| import.origin == Origin::Asset);
        let all = edges.chain(assets.map(|import| (import.file, &*import.name, import.evidence.line)));
        let place = |file: FileId, line: u32| format!("{}:{line}", tree.path(file));
        all.map(|(file, to, line)| ((rename(tree.path(file)), rename(to)), place(file, line)))
            .collect::<BTreeMap<_, _>>()
    };
    let (old, new) = (imports(before, &|path| renaming.path(path)), imports(after, &str::to_owned));
    if let Some(((_, to), place)) = old.iter().find(|(pair, _)| !new.contains_key(*pair)) {
        return Err(format!("an import that cannot be rewritten would no longer lead to `{to}` ({place})").into());
    }
    if let Some(((_, to), place)) = new.iter().find(|(pair, _)| !old.contains_key(*pair)) {
        return Err(format!("an import would newly lead to `{to}` ({place})").into());
    }
    for (old, new) in
        renaming.files.iter().filter_map(|(old, new)| Some((before.graph.find(old)?, after.graph.find(new)?)))
    {
        let (was, is) = (before.graph.file(old), after.graph.file(new));
        if (was.entry && !is.entry) || (was.test && !is.test) {
            return Err(
                format!("`{}` would no longer be found as a test or an entry point ({}:1)", is.path, was.path).into()
            );
        }
    }
    Ok(())
}

/// Writes one file's specifiers for the new paths.
struct Respeller<'r, 't, 'a> {
    tree: &'t Tree<'a>,
    renaming: &'r Renaming<'r>,
    file: FileId,
    /// Its own new one.
    path: String,
}

impl Respeller<'_, '_, '_> {
    fn edits(&self) -> Result<Vec<Edit>, Reason> {
        let (tree, file) = (self.tree, self.file);
        let (mut edits, mut statements) = (Vec::new(), Vec::new());
        // A language that has submodules has no quotes in its import statements.
        if tree.profile(file).modules.package_file.is_some() {
            let module = tree.module(file)?;
            for (index, statement) in module.statements.iter().enumerate() {
                let inner = statement.inner_imports.iter().map(|(span, import)| (span, import));
                for (span, import) in
                    module.import(index).map(|import| (&statement.span, import)).into_iter().chain(inner)
                {
                    edits.extend(self.statement(module, index, span, import)?);
                    statements.push(span);
                }
            }
            edits.extend(self.dotted_names()?);
        }
        let requests = tree.requests(file);
        for request in requests.iter().filter(|it| !statements.iter().any(|span| span.contains(&it.at))) {
            let end =
                requests.iter().map(|next| next.at).find(|&at| at > request.at).unwrap_or(tree.text(file).len() as u32);
            if let Some(written) = request.quoted_in(tree.text(file), end) {
                edits.extend(self.respell(&request.specifier)?.map(|specifier| Edit::replace(&written, specifier)));
            }
        }
        Ok(edits)
    }

    fn specifier(&self, target: &str, like: &str) -> Result<String, Reason> {
        self.tree.specifier(&Wanted {
            model: self.file,
            from: &self.path,
            to: &self.renaming.path(target),
            like: Some(like),
        })
    }

    /// `None` if it can stay.
    fn respell(&self, specifier: &str) -> Result<Option<String>, Reason> {
        let (tree, renaming) = (self.tree, self.renaming);
        let Some(target) = tree.resolver.find(self.file, specifier) else { return Ok(None) };
        let (is_moving, follows) = (self.path != tree.path(self.file), renaming.of(&target).is_some());
        let keeps_folder = path::folder(&self.path) == tree.folder(self.file);
        // Within a folder that moves, a relative path stays right unless it goes out and in again.
        let goes_up = specifier.starts_with("..") && specifier.contains(path::file_name(renaming.from));
        let stays_inside = renaming.is_folder() && is_moving && follows && specifier.starts_with('.') && !goes_up;
        let is_relative = specifier.starts_with('.') || tree.profile(self.file).modules.package_file.is_some();
        if stays_inside || (!follows && (keeps_folder || !is_relative)) {
            return Ok(None);
        }
        Ok(Some(self.specifier(&target, specifier)?).filter(|new| new != specifier))
    }

    /// The edits for one of Python's import statements, which stands in the top-level one at `index`.
    fn statement(&self, module: &Module, index: usize, span: &Span, import: &Import) -> Result<Vec<Edit>, Reason> {
        let specifier = if import.specifier.is_empty() { None } else { self.respell(&import.specifier)? };
        let (mut edits, mut wanted, mut is_rewritten) = (Vec::new(), Vec::new(), false);
        for binding in bindings_of(self.tree, self.file, index, span, import) {
            let own = ImportRequest::like(import, binding.item);
            let own = ImportRequest { specifier: specifier.clone().unwrap_or(own.specifier.clone()), ..own };
            let is_inner = module.import(index).is_none();
            match self.module_import(module, &binding, &own, is_inner, &mut edits)? {
                Some(request) => {
                    wanted.push(request);
                    is_rewritten = true;
                }
                None => wanted.push(own),
            }
        }
        let written = module.slice(span).get("from".len()..).and_then(|rest| rest.find(&import.specifier));
        if is_rewritten {
            edits.push(module.replace_import(span, &wanted, import.form));
        } else if let Some((specifier, at)) = specifier.zip(written) {
            let start = span.start + ("from".len() + at) as u32;
            edits.push(Edit::replace(&(start..start + import.specifier.len() as u32), specifier));
        }
        Ok(edits)
    }

    /// What takes the place of an item that names a module, if `own` would not lead to it. Adds the edits of its uses.
    fn module_import(
        &self,
        module: &Module,
        binding: &Binding,
        own: &ImportRequest,
        is_inner: bool,
        edits: &mut Vec<Edit>,
    ) -> Result<Option<ImportRequest>, Reason> {
        let (tree, local) = (self.tree, &binding.item.local);
        let Some(target) = binding.target.filter(|_| binding.is_module).map(|target| tree.path(target)) else {
            return Ok(None);
        };
        let new_name = text::module_name(&self.renaming.path(target)).to_owned();
        let (mut request, old_name) = match &binding.item.imported {
            Imported::Module(old) => {
                let Some(new) = self.respell(old)? else { return Ok(None) };
                (ImportRequest { imported: Imported::Module(new.clone()), local: new, ..own.clone() }, old)
            }
            Imported::Name(old) => {
                let specifier = self.specifier(target, &binding.import.specifier)?;
                let request = match package_of(&specifier, &new_name) {
                    package if package == own.specifier && *old == new_name => return Ok(None),
                    _ if self.renaming.of(target).is_none() && self.path == module.path => return Ok(None),
                    "" => ImportRequest {
                        specifier: String::new(),
                        imported: Imported::Module(specifier),
                        local: new_name,
                        ..own.clone()
                    },
                    package => ImportRequest::named(package, &new_name, &new_name, own.type_only),
                };
                (request, old)
            }
            _ => return Ok(None),
        };
        let is_free = head(&request.local) == head(local) || !module.has_bare_word(head(&request.local));
        let can_rename = local == old_name
            && !is_inner
            && is_free
            && (local.contains('.') || !is_reexported(tree, self.file, module, local));
        if can_rename {
            for (_, used) in module.uses_of(local) {
                edits.push(Edit::replace(&(used.at..used.at + local.len() as u32), &request.local));
            }
        } else if local.contains('.') {
            return Err(format!(
                "the uses of `{local}` cannot be given its new name ({}:{})",
                module.path, binding.line
            ));
        } else {
            request.local.clone_from(local);
        }
        Ok(Some(request))
    }

    /// Strings that name a module, or a definition in one.
    fn dotted_names(&self) -> Result<Vec<Edit>, Reason> {
        let (tree, file, mut edits) = (self.tree, self.file, Vec::new());
        for dotted in &tree.signs(file).dotted_names {
            let written = tree.slice(file, &dotted.span);
            let mut ends: Vec<_> = written.match_indices(['.', ':']).map(|(at, _)| at).chain([written.len()]).collect();
            ends.reverse();
            let Some((end, target)) =
                ends.into_iter().find_map(|end| Some((end, tree.resolver.find(file, &written[..end])?)))
            else {
                continue;
            };
            let member = text::word_at(written, end as u32 + 1);
            let has_member = || {
                tree.graph
                    .find(&target)
                    .is_some_and(|it| tree.module(it).is_ok_and(|it| !it.definers(member).is_empty()))
            };
            if self.renaming.of(&target).is_some() && (dotted.is_mock || member.is_empty() || has_member()) {
                let span = dotted.span.start..dotted.span.start + end as u32;
                edits.push(Edit::replace(&span, self.specifier(&target, &written[..end])?));
            }
        }
        Ok(edits)
    }
}
