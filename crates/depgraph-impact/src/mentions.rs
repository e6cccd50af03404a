//! What only the text shows: the source of each reference, mentions outside the code, and the check of a zero result.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use aho_corasick::AhoCorasick;
use depgraph_core::path::{extension, file_name, module_path};
use depgraph_core::uses::symbols_of;
use depgraph_core::{Confidence, FileRole, Graph, excerpt};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::seeds::Item;
use crate::{ChangeKind, Impact, Seeds, Use, UseKind, ZeroCheck};

/// The lines of a text, however they end.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// Whether `character` can be part of the name of a definition.
pub(crate) fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// Writes the source at each file and line into the text beside them. Line 0 has none.
pub(crate) fn quote<'a>(
    places: impl Iterator<Item = (&'a str, u32, &'a mut String)>,
    read: &(impl Fn(&str) -> Option<String> + Sync),
) {
    let mut by_file: BTreeMap<&str, Vec<(usize, &mut String)>> = BTreeMap::new();
    for (file, line, text) in places.filter(|&(_, line, _)| line > 0) {
        by_file.entry(file).or_default().push((line as usize, text));
    }
    by_file.into_par_iter().for_each(|(path, places)| {
        let source = read(path).unwrap_or_default();
        let last = places.iter().map(|&(line, _)| line).max().unwrap_or(0);
        let lines: Vec<&str> = lines(&source).take(last).collect();
        for (line, text) in places {
            *text = lines.get(line - 1).map(|line| excerpt(line).into_owned()).unwrap_or_default();
        }
    });
}

impl Impact {
    /// Reads the tree to fill in the text of each reference, [`Impact::mentions`] and [`Impact::zero_check`], and drops
    /// co-changes that no longer exist.
    ///
    /// `paths` has every file of the tree, source or not, and `read` gives the text of one.
    pub fn read_text<'a>(
        &mut self,
        graph: &Graph,
        seeds: &Seeds,
        paths: impl IntoIterator<Item = &'a str>,
        read: impl Fn(&str) -> Option<String> + Sync,
    ) {
        let paths: Vec<&str> = paths.into_iter().collect();
        if !self.co_changes.is_empty() {
            let existing: FxHashSet<&str> = paths.iter().copied().collect();
            self.co_changes.retain(|companion| existing.contains(companion.file.as_str()));
        }
        self.quote_references(&read);

        let touched = |path: &str| seeds.paths.contains(path) || seeds.other_paths.contains(path);
        let outside =
            paths.par_iter().copied().filter(|path| graph.find(path).is_none() && may_mention(path) && !touched(path));
        self.mentions = search(&self.distinctive_names(graph, seeds), &outside.collect::<Vec<_>>(), graph, &read).1;
        if !(self.is_diff || self.referenced) {
            // Finding nothing verifies nothing if the target has an unseen caller.
            let check = check_zero(graph, seeds, &paths, &read);
            self.zero_check = (self.unknown.is_empty() || !check.matches.is_empty()).then_some(check);
        }
    }

    fn quote_references(&mut self, read: &(impl Fn(&str) -> Option<String> + Sync)) {
        let of_dependents = self.dependents.iter_mut().flat_map(|dependent| &mut dependent.references);
        let uses = of_dependents.chain(&mut self.test_references).chain(&mut self.local_references);
        quote(uses.map(|one| (one.file.as_str(), one.line, &mut one.text)), read);
    }

    /// The ways to write a seed that prose would not use by chance.
    fn distinctive_names(&self, graph: &Graph, seeds: &Seeds) -> BTreeSet<String> {
        let symbols = symbols_of(graph);
        let mut subjects: Vec<(&str, Option<String>)> = Vec::new();
        if self.is_diff {
            // What is outside the code goes stale when a name or a signature changes, not when a body does.
            let public = self.changes.iter().filter(|change| !change.in_test);
            for change in public.filter(|change| matches!(change.kind, ChangeKind::Removed | ChangeKind::Signature)) {
                subjects.push((change.renamed_from.as_deref().unwrap_or(&change.file), change.symbol.clone()));
            }
        } else {
            subjects.extend(
                seeds.outermost(graph).map(|item| (graph.file(item.file(symbols)).path.as_str(), item.name(symbols))),
            );
            subjects
                .extend(seeds.paths.iter().filter(|path| graph.find(path).is_none()).map(|path| (path.as_str(), None)));
        }
        subjects.into_iter().flat_map(|(path, symbol)| spellings(path, symbol)).collect()
    }
}

/// A name of one plain word counts only with its type or its module in front.
fn spellings(path: &str, symbol: Option<String>) -> Vec<String> {
    let module = module_path(path);
    let Some(qualified) = symbol else {
        let dotted = module.trim_start_matches("src/").replace('/', ".");
        let dotted = Some(dotted).filter(|dotted| dotted.contains('.') && extension(path) == "py");
        return std::iter::once(path.to_owned()).chain(dotted).collect();
    };
    let name = qualified.rsplit('.').next().unwrap_or_default();
    if name.trim_matches('_').chars().skip(1).any(|letter| letter == '_' || letter.is_uppercase()) {
        vec![name.to_owned()]
    } else if qualified.contains('.') {
        vec![qualified.replace('.', "::"), qualified]
    } else {
        [".", ":", "::"].map(|separator| format!("{}{separator}{name}", file_name(module))).into()
    }
}

fn may_mention(path: &str) -> bool {
    let is_media = matches!(extension(path), "png" | "jpg" | "gif" | "ico" | "svg" | "pdf" | "woff2" | "po" | "mo");
    !is_media && !matches!(FileRole::of(path), FileRole::LockFile | FileRole::Data)
}

fn check_zero(
    graph: &Graph,
    seeds: &Seeds,
    paths: &[&str],
    read: &(impl Fn(&str) -> Option<String> + Sync),
) -> ZeroCheck {
    let symbols = symbols_of(graph);
    let mut names = BTreeSet::new();
    let mut own: BTreeMap<&str, Vec<RangeInclusive<u32>>> = BTreeMap::new();
    for item in seeds.outermost(graph) {
        let file = graph.file(item.file(symbols));
        let (name, lines) = match item {
            Item::Symbol(id) => (&*symbols.get(id).name, symbols.get(id).first_line..=symbols.get(id).last_line),
            Item::File(_) if file.traits.has_headers() => (file_name(&file.path), 0..=u32::MAX),
            Item::File(_) => (file_name(module_path(&file.path)), 0..=u32::MAX),
        };
        names.insert(name.to_owned());
        own.entry(&file.path).or_default().push(lines);
    }
    names.extend(seeds.paths.iter().filter(|path| graph.find(path).is_none()).map(|path| file_name(path).to_owned()));
    names.remove("");
    let (files, mut matches) = search(&names, paths, graph, read);
    matches.retain(|found| {
        own.get(found.file.as_str()).is_none_or(|spans| spans.iter().all(|lines| !lines.contains(&found.line)))
    });
    ZeroCheck { names: names.into_iter().collect(), files, matches }
}

/// How many files could be read, and the lines in them that have one of `names` as a whole word.
fn search(
    names: &BTreeSet<String>,
    paths: &[&str],
    graph: &Graph,
    read: &(impl Fn(&str) -> Option<String> + Sync),
) -> (usize, Vec<Use>) {
    let Some(finder) = AhoCorasick::new(names).ok().filter(|_| !names.is_empty()) else { return (0, Vec::new()) };
    let in_file = |&path: &&str| {
        let text = read(path)?;
        let mut found = Vec::new();
        if !finder.is_match(&text) {
            return Some(found);
        }
        let kind = match FileRole::of(path) {
            _ if graph.find(path).is_some() => UseKind::String,
            FileRole::Docs => UseKind::Docs,
            _ => UseKind::Config,
        };
        for (line, number) in lines(&text).zip(1..) {
            let whole = |hit: &aho_corasick::Match| {
                !line[..hit.start()].ends_with(is_word_character) && !line[hit.end()..].starts_with(is_word_character)
            };
            if let Some(hit) = finder.find_overlapping_iter(line).find(whole) {
                let (file, text, target) = (path.to_owned(), excerpt(line).into_owned(), line[hit.range()].to_owned());
                found.push(Use {
                    file,
                    line: number,
                    text,
                    kind,
                    confidence: Confidence::Name,
                    symbol: None,
                    target,
                    rule: None,
                });
            }
        }
        Some(found)
    };
    let by_file: Vec<Vec<Use>> = paths.par_iter().filter_map(in_file).collect();
    let files = by_file.len();
    let mut matches: Vec<Use> = by_file.into_iter().flatten().collect();
    matches.sort_by(|a, b| (a.kind, &a.file, a.line).cmp(&(b.kind, &b.file, b.line)));
    (files, matches)
}
