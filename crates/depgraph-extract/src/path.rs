//! Paths inside the tree: relative to the root, with `/`. The root itself is the empty string.

pub(crate) use depgraph_core::path::{file_name as name, folder as parent, stem};

/// What follows the last dot of the name.
pub(crate) fn extension(path: &str) -> Option<&str> {
    name(path).rsplit_once('.').map(|(_, extension)| extension)
}

/// `folder` itself, then each folder around it, ending with the root.
pub(crate) fn ancestors(folder: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

/// `name` inside `folder`, as it stands.
pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() { [folder, name].concat() } else { [folder, "/", name].concat() }
}

/// `relative` from `folder`, with `.` and `..` resolved. `None` if it is absolute or leaves the root.
pub(crate) fn resolve(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with(['/', '\\']) {
        return None;
    }
    let mut path = folder.to_owned();
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if path.is_empty() => return None,
            ".." => path.truncate(parent(&path).len()),
            _ if path.is_empty() => path.push_str(part),
            _ => path.extend(["/", part]),
        }
    }
    Some(path)
}

/// `path` relative to `folder`, if it is that folder or lies inside it.
pub(crate) fn within<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    match path.strip_prefix(folder)? {
        rest if folder.is_empty() || rest.is_empty() => Some(rest),
        rest => rest.strip_prefix('/'),
    }
}

/// Whether any folder on the way to the file at `path` has one of these names.
pub(crate) fn is_under(path: &str, names: &[&str]) -> bool {
    parent(path).split('/').any(|folder| names.contains(&folder))
}

/// How many folders two paths start with in common.
pub(crate) fn shared_depth(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(one, other)| one == other).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_paths_stay_inside_the_root() {
        assert_eq!(resolve("a/b", "../c/./d.h").as_deref(), Some("a/c/d.h"));
        assert_eq!(resolve("a", "..\\c").as_deref(), Some("c"));
        assert_eq!((resolve("a", "../../c"), resolve("a", "/c")), (None, None));
        assert_eq!((within("a", "a/b"), within("a", "ab/c"), within("", "a")), (Some("b"), None, Some("a")));
        assert_eq!(ancestors("a/b").collect::<Vec<_>>(), ["a/b", "a", ""]);
    }
}
