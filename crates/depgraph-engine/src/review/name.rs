//! The project's name, and a form of it that is safe in a file name.

const LONGEST_SLUG_BYTES: usize = 80;
const FEWEST_LETTERS: usize = 2;

/// What a project is called.
#[derive(Debug)]
pub struct ProjectName {
    /// As it is written. It may hold any character.
    pub name: String,
    /// Letters, digits, `-`, `_` and single dots, and never a dot first.
    pub slug: String,
    /// Why the name in a manifest was not used.
    pub warning: Option<String>,
}

impl ProjectName {
    /// The name in `package.json`, `go.mod` or `Cargo.toml`, which `read` gives the text of, else that of the `folder`.
    pub fn find(folder: &str, read: &dyn Fn(&str) -> Option<String>) -> Self {
        let declared = [("package.json", npm_name as fn(&str) -> _), ("go.mod", go_name), ("Cargo.toml", cargo_name)]
            .into_iter()
            .find_map(|(manifest, name_in)| Some((manifest, name_in(&read(manifest)?)?)));
        let mut warning = None;
        if let Some((manifest, name)) = declared {
            if let Some(slug) = slug(&name).filter(|slug| letters(slug) >= FEWEST_LETTERS) {
                return Self { name, slug, warning };
            }
            warning = Some(format!("the name `{name}` in {manifest} makes no file name, so the folder's is used"));
        }
        Self { name: folder.to_owned(), slug: slug(folder).unwrap_or_else(|| "project".to_owned()), warning }
    }
}

fn npm_name(text: &str) -> Option<String> {
    Some(serde_json::from_str::<serde_json::Value>(text).ok()?["name"].as_str()?.to_owned())
}

fn go_name(text: &str) -> Option<String> {
    let module = text.lines().find_map(|line| line.trim().strip_prefix("module")?.split_whitespace().next())?;
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    module.trim_matches('"').rsplit('/').find(|part| !is_version(part)).map(str::to_owned)
}

fn cargo_name(text: &str) -> Option<String> {
    Some(text.parse::<toml::Table>().ok()?.get("package")?.get("name")?.as_str()?.to_owned())
}

fn slug(name: &str) -> Option<String> {
    let unscoped = name.strip_prefix('@').map_or_else(|| name.to_owned(), |scoped| scoped.replacen('/', "-", 1));
    let kept = |c: &char| c.is_alphanumeric() || "-_.".contains(*c);
    let plain: String = unscoped.trim().replace(' ', "-").chars().filter(kept).collect();
    let plain = plain.replace("..", "");
    let plain = plain.trim_start_matches('.');
    let slug = &plain[..plain.floor_char_boundary(LONGEST_SLUG_BYTES)];
    (letters(slug) > 0).then(|| slug.to_owned())
}

fn letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphanumeric()).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(manifest: &str, text: &str) -> ProjectName {
        ProjectName::find("folder", &|path| (path == manifest).then(|| text.to_owned()))
    }

    #[test]
    fn each_manifest_names_the_project() {
        assert_eq!(find("package.json", r#"{"name": "@acme/shop"}"#).slug, "acme-shop");
        assert_eq!(find("go.mod", "// a\nmodule example.com/acme/shop/v2 // b\n").slug, "shop");
        assert_eq!(find("Cargo.toml", "[package]\nname = 'shop'").slug, "shop");
        assert_eq!(find("Cargo.toml", "[workspace]").slug, "folder");
        assert_eq!(find("package.json", "{").slug, "folder");
    }

    #[test]
    fn a_slug_cannot_be_a_path() {
        assert_eq!(slug("../../etc/pass\0wd").as_deref(), Some("etcpasswd"));
        assert_eq!(slug(r"C:\a./.\.b").as_deref(), Some("Ca.b"));
        assert_eq!(slug(&"é".repeat(500)).map(|slug| slug.len()), Some(80));
        let dots = find("package.json", r#"{"name": "../.."}"#);
        assert_eq!((dots.slug.as_str(), dots.warning.is_some()), ("folder", true));
    }
}
