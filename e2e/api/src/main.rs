//! Prints a crate's public API, one item a line: `list-api RUSTDOC_JSON`.

use std::collections::{BTreeMap, BTreeSet};

/// Marker traits that no program on stable Rust can name.
const UNSTABLE: [&str; 3] = ["Freeze", "StructuralPartialEq", "UnsafeUnpin"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: list-api RUSTDOC_JSON")?;
    let api = public_api::Builder::from_rustdoc_json(path).omit_blanket_impls(true).build()?;

    // To lose `Send` or `Clone` is a break too, so each type's traits are listed, though not their methods.
    let mut traits: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let mut trait_impls = BTreeSet::new();
    for item in api.items() {
        let line = short_names(&item.to_string());
        if let Some(header) = line.strip_prefix("impl") {
            if let Some((name, implementor)) = header.split_once(" for ") {
                trait_impls.insert(item.id());
                let name = name.split_once(' ').map_or(name, |(_generics, name)| name);
                let is_listed = !name.starts_with('!') && !UNSTABLE.contains(&name);
                traits.entry(implementor.to_owned()).or_default().extend(is_listed.then(|| name.to_owned()));
            }
        } else if !item.parent_id().is_some_and(|parent| trait_impls.contains(&parent)) {
            println!("{line}");
        }
    }
    for (implementor, names) in traits {
        println!("{implementor}: {}", Vec::from_iter(names).join(" + "));
    }
    Ok(())
}

/// Drops the modules from each path into another crate, since they are private to it and may move.
fn short_names(line: &str) -> String {
    let in_path = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | ':');
    let mut has_named_item = !line.contains("pub ");
    let mut shorten = |piece: &'_ str| {
        let (path, rest) = piece.split_at(piece.find(|letter| !in_path(letter)).unwrap_or(piece.len()));
        let parts: Vec<_> = path.split("::").collect();
        let is_item = parts.len() > 1 && !std::mem::replace(&mut has_named_item, true);
        let first = if is_item { Some(1) } else { parts.iter().position(|part| part.starts_with(char::is_uppercase)) };
        parts[first.unwrap_or(0)..].join("::") + rest
    };
    line.split_inclusive(|letter| !in_path(letter)).map(&mut shorten).collect()
}
