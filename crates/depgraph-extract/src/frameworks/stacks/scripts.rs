//! The scripts that a page loads by their URL or their asset's name, and that no code imports.

use std::collections::BTreeMap;

use depgraph_core::{LinkRule, SymbolId};

use crate::frameworks::keys::may_be_equal;
use crate::frameworks::links::{Links, Origin};
use crate::frameworks::program::{HOLE, Program};
use crate::{ecosystem, path};

const LOADED: LinkRule = LinkRule::runs("static file");

/// The folders that servers and asset pipelines count a script's name from.
const ROOTS: [&str; 10] = [
    "public/",
    "static/",
    "wwwroot/",
    "resources/js/",
    "public/javascripts/",
    "assets/javascripts/",
    "app/javascript/",
    "app/javascript/packs/",
    "app/javascript/entrypoints/",
    "vendor/javascript/",
];

/// By their names, which have no extension.
pub(super) struct Scripts<'p>(BTreeMap<&'p str, Vec<SymbolId>>);

fn is_script(path: &str) -> bool {
    ecosystem::feature(path) == Some("ecma")
}

fn without_extension(name: &str) -> &str {
    name.rsplit_once('.').filter(|_| is_script(name)).map_or(name, |(stem, _)| stem)
}

fn names(path: &str) -> impl Iterator<Item = &str> {
    let tails = std::iter::successors(Some(path), |tail| Some(tail.split_once('/')?.1));
    tails.flat_map(|tail| ROOTS.iter().filter_map(move |root| tail.strip_prefix(root))).map(without_extension)
}

impl<'p> Scripts<'p> {
    pub(super) fn new(program: &'p Program<'p>) -> Self {
        let mut by_name: BTreeMap<&str, Vec<SymbolId>> = BTreeMap::new();
        let symbol = |path: &String| Some(program.file_symbol(program.graph.find(path)?));
        for script in program.paths.iter().filter(|path| is_script(path) && names(path).next().is_some()) {
            let folder = path::parent(script);
            // A library such as `editor/editor.min.js` fetches its own plug-ins, themes and languages.
            let loaded: Vec<SymbolId> = if path::name(script).split('.').next() == Some(path::name(folder)) {
                let first = program.paths.partition_point(|other| *other < format!("{folder}/"));
                let inside = program.paths[first..].iter().take_while(|other| path::within(folder, other).is_some());
                inside.filter(|other| is_script(other)).filter_map(symbol).collect()
            } else {
                Vec::from_iter(symbol(script))
            };
            names(script).for_each(|name| by_name.entry(name).or_default().extend(&loaded));
        }
        Self(by_name)
    }

    /// Links to the scripts that a name or a URL may mean. One that is wholly computed means none.
    pub(super) fn link(&self, links: &mut Links<'_>, from: Origin, written: &str) {
        let written = written.trim_start_matches(['~', '.', '/']);
        for key in names(written).chain([without_extension(written)]).filter(|key| key.contains(char::is_alphabetic)) {
            let start = key.split(HOLE).next().unwrap_or_default();
            let near = self.0.range(start..).take_while(|(name, _)| name.starts_with(start));
            for &script in near.filter(|(name, _)| may_be_equal(key, name)).flat_map(|(_, all)| all) {
                links.link(from, script, &LOADED);
            }
        }
    }

    /// Links a page to each script whose path stands in its text.
    pub(super) fn link_page(&self, links: &mut Links<'_>, page: SymbolId, text: &str) {
        let is_apart = |letter: char| !(letter.is_alphanumeric() || "_-./".contains(letter));
        for (written, line) in text.lines().zip(1..) {
            for path in written.split(is_apart).filter(|word| word.contains('.') && is_script(word)) {
                self.link(links, Origin { symbol: page, line }, path);
            }
        }
    }
}
