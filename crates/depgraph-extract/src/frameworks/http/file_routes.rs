//! Endpoints that a file declares by where it lies.

use super::{ANY, Route};
use crate::frameworks::links::Links;
use crate::frameworks::program::{Site, method_in};
use crate::path;

pub(crate) struct Convention {
    /// The folder under which paths are routes, and the route of that folder.
    pub folder: (&'static str, &'static str),
    /// The file's stem, if it exports a function for each method. Otherwise a default export serves every method.
    pub stem: Option<&'static str>,
}

impl Convention {
    fn route(&self, file: &str) -> Option<String> {
        let (stem, folder) = (path::stem(file), format!("/{}/", path::parent(file)));
        let inside = folder.split_once(self.folder.0).filter(|_| self.stem.is_none_or(|wanted| wanted == stem))?.1;
        let last = Some(stem).filter(|&stem| self.stem.is_none() && stem != "index");
        let segments = std::iter::once(self.folder.1).chain(inside.split('/')).chain(last);
        // Groups and slots shape the layout, not the path.
        Some(segments.filter(|one| !one.is_empty() && !one.starts_with(['(', '@'])).collect::<Vec<_>>().join("/"))
    }
}

/// A file with none serves nothing, and may be a page of some other framework.
fn has_default_export(text: &str) -> bool {
    ["export default", "as default", "{ default", "{default", "module.exports"].iter().any(|form| text.contains(form))
}

/// Adds the routes of each file, by the first convention that fits it.
pub(crate) fn serve_files(links: &mut Links<'_>, conventions: &[Convention]) {
    let program = links.program;
    for file in links.files() {
        let fitting =
            conventions.iter().find_map(|convention| Some((convention, convention.route(program.path(file))?)));
        let Some((convention, path)) = fitting else { continue };
        let (whole, site) = (program.file_symbol(file), Site { file, id: 0 });
        if convention.stem.is_none() {
            links
                .routes
                .extend(has_default_export(program.source(file)).then(|| Route::new(ANY, &path, site, Some(whole))));
            continue;
        }
        for id in program.symbols.children(whole) {
            let name = &*program.symbols.get(id).name;
            let method = method_in(name).filter(|&method| method == name);
            links.routes.extend(method.map(|method| Route::new(method, &path, site, Some(id))));
        }
    }
}
