//! The parts of a path relative to the root.

/// The last component.
pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Everything before the last component, which is empty at the root.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The last component, without its extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// What follows the last dot of the last component.
pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// The folders around `path`, from the nearest to the root.
pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |inner| (!inner.is_empty()).then(|| folder(inner)))
}

/// Whether the file is known by the name of its folder.
pub fn stands_for_folder(path: &str) -> bool {
    matches!(stem(path), "__init__" | "__main__" | "index") || file_name(path) == "mod.rs"
}

/// The path without its extension, or the folder of a file that stands for its folder.
pub fn module_path(path: &str) -> &str {
    if stands_for_folder(path) {
        return folder(path);
    }
    &path[..path.len() - file_name(path).len() + stem(path).len()]
}

/// Whether the components of `path` end with those of `tail`.
pub fn ends_with(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|head| head.is_empty() || head.ends_with('/'))
}
