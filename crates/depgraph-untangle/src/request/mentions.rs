//! What ties a file to its place apart from imports, and so stands in the way of its move.

use depgraph_core::{FileRole, Sign, Target, path};

use super::files::Renaming;
use crate::edit::Reason;
use crate::limits::MAX_SETTINGS_BYTES;
use crate::text::{self, is_listed, is_word};
use crate::tree::Tree;

/// The extensions, or names, of the files that tools read paths from.
const SETTINGS: &str = "cfg css html ini json jsonc less sass scss sh toml yaml yml Dockerfile Makefile Procfile";
/// What tells a file where it is.
const OWN_PLACE: &str = "__file__ __filename __dirname import.meta";

pub(super) fn check(tree: &Tree, renaming: &Renaming) -> Result<(), Reason> {
    check_own_place(tree, renaming)?;
    check_conventions(tree, renaming)?;
    for path in tree.project.paths() {
        if let Some(line) = line_that_names(tree, path, renaming) {
            return Err(format!(
                "`{path}` names `{}`, and is not rewritten; change that first ({path}:{line})",
                renaming.from
            ));
        }
    }
    Ok(())
}

/// A path that a file builds from its own is right only while the same things lie around it.
fn check_own_place(tree: &Tree, renaming: &Renaming) -> Result<(), Reason> {
    if path::folder(renaming.from) == path::folder(renaming.to) {
        return Ok(());
    }
    for file in renaming.files.keys().filter_map(|path| tree.graph.find(path)) {
        let Ok(module) = tree.module(file) else { continue };
        let requests = tree.requests(file);
        if let Some(request) =
            requests.iter().find(|request| request.is_open && request.file.is_none() && !renaming.is_folder())
        {
            return Err(format!(
                "a computed import may mean something else from another folder ({})",
                tree.place(file, request.at)
            ));
        }
        let mut uses = OWN_PLACE.split(' ').flat_map(|name| module.uses_of(name)).map(|(_, used)| used);
        let is_in_import =
            |at: u32| requests.iter().any(|request| tree.line_at(file, request.at) == tree.line_at(file, at));
        if let Some(used) = uses.find(|used| !is_in_import(used.at)) {
            return Err(format!(
                "`{}` depends on the folder that its file is in ({})",
                used.name,
                tree.place(file, used.at)
            ));
        }
    }
    Ok(())
}

fn check_conventions(tree: &Tree, renaming: &Renaming) -> Result<(), Reason> {
    for caller in tree.graph.unseen().callers.iter().filter(|caller| caller.sign == Sign::Convention) {
        let Target::Symbol(id) = caller.target else { continue };
        let path = tree.path(tree.symbol(id).file);
        if renaming.files.contains_key(path) && !tree.is_test(tree.symbol(id).file) {
            return Err(format!(
                "a framework finds `{path}` by its name or place ({}:{})",
                caller.path,
                caller.line.max(1)
            ));
        }
    }
    let manual_mock = text::join(path::folder(renaming.from), &format!("__mocks__/{}", path::file_name(renaming.from)));
    tree.graph
        .find(&manual_mock)
        .map_or(Ok(()), |_| Err(format!("a test runner finds its mock by its place ({manual_mock}:1)")))
}

/// Where a settings file, or a string in code that is no import, has the old path.
fn line_that_names(tree: &Tree, path: &str, renaming: &Renaming) -> Option<usize> {
    let source = tree.graph.find(path);
    let name = path::file_name(path);
    let is_settings =
        || is_listed(SETTINGS, path::extension(name)) && !name.contains("lock") && FileRole::of(path) != FileRole::Docs;
    if source.is_none() && !is_settings() {
        return None;
    }
    // From the file's own folder, or from any around it.
    let folders = text::with_outer_folders(path::folder(path));
    let mut spellings: Vec<_> =
        folders.filter_map(|folder| text::under(renaming.from, folder)).map(str::to_owned).collect();
    // A bare word is a path only with a slash beside it.
    spellings = spellings
        .into_iter()
        .flat_map(|it| if it.contains(['/', '.']) { vec![it] } else { vec![format!("{it}/"), format!("./{it}")] })
        .collect();
    let module = tree.graph.find(renaming.from).or_else(|| tree.graph.find(&text::join(renaming.from, "__init__.py")));
    let runtime_name = module.filter(|_| source.is_none()).and_then(|module| crate::module::runtime_name(tree, module));
    spellings.extend(runtime_name.filter(|name| name.contains('.')));

    let read = || tree.sources.read_text(path).ok().filter(|text| text.len() <= MAX_SETTINGS_BYTES);
    let owned = if source.is_none() { Some(read()?) } else { None };
    let code = owned.as_deref().or(source.map(|file| tree.text(file)))?;
    for spelling in &spellings {
        for at in memchr::memmem::find_iter(code.as_bytes(), spelling.as_bytes()) {
            let (before, after) = (code[..at].trim_end_matches("./"), &code[at + spelling.len()..]);
            let is_whole = !before.ends_with(|c| is_word(c) || "/.-@".contains(c))
                && (spelling.ends_with('/') || !after.starts_with(|c| is_word(c) || c == '-'));
            let is_elsewhere = |file| {
                let (line, requests) = (tree.line_at(file, at as u32), tree.requests(file));
                let is_import =
                    requests.iter().any(|it| it.at as usize <= at && it.specifier.contains(spelling.as_str()));
                let is_comment = tree.profile(file).style.is_comment(tree.line(file, line));
                is_import || is_comment || !before.ends_with(['"', '\'', '`']) || after.starts_with('`')
            };
            if is_whole && !source.is_some_and(is_elsewhere) {
                return Some(text::line_number(code, at as u32));
            }
        }
    }
    None
}
