//! What the layouts of web frameworks say about which files are the application.

use crate::path::{file_name, folder};
use crate::{File, Graph};

/// The files by which Rails and Laravel are known, each of which keeps its application in `app`.
const KEEP_TO_APP: [&str; 3] = ["config/routes.rb", "bootstrap/app.php", "routes/web.php"];

pub(super) fn keeps_to_app(graph: &Graph) -> bool {
    KEEP_TO_APP.iter().any(|path| graph.find(path).is_some())
}

/// Whether the file is a translation, a migration or an asset, of which there may be more than of the application.
pub(super) fn is_bulk(file: &File) -> bool {
    let path = file.path.as_str();
    let is_in = |names: &[&str]| folder(path).split('/').any(|folder| names.contains(&folder));
    let is_migration = is_in(&["migrations", "migrate", "post_migrate"])
        && file_name(path).starts_with(|first: char| first.is_ascii_digit());
    let is_asset = file.traits.builds_assets && is_in(&["static", "assets", "public"]);
    file.is_resource() || is_migration || is_asset || is_translation(path)
}

/// `lang/de/auth.php` or `locales/pt-BR.js`, and not the package `lang/reflect`.
fn is_translation(path: &str) -> bool {
    let mut parts = path.split('/').skip_while(|part| !matches!(*part, "lang" | "locale" | "locales" | "i18n"));
    let language = parts.nth(1).and_then(|name| name.split(['.', '-', '_']).next()).unwrap_or_default();
    language.len() == 2 && language.bytes().all(|byte| byte.is_ascii_lowercase())
}
