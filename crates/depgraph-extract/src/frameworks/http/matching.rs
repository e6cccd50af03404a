//! One spelling for every framework's path patterns, and a trie that finds the endpoints of a request.

use rustc_hash::FxHashMap;

use crate::frameworks::program::HOLE;

/// `:id`, `<int:id>`, `[id]` and `(?P<id>\d+)` become `{id}`. What matches the rest of a path becomes `{*name}`.
pub(crate) fn normalised(pattern: &str) -> String {
    let pattern = without_groups(pattern.trim_start_matches('^').trim_end_matches('$').trim_end_matches("{$}"));
    let segments: Vec<String> = pattern.trim_start_matches('/').split('/').map(segment).collect();
    format!("/{}", segments.join("/")).replace(HOLE, "{}").replace("/?", "/")
}

/// Replaces the groups of a regular expression, which may hold a `/`.
fn without_groups(pattern: &str) -> String {
    let (mut plain, mut group, mut depth) = (String::new(), String::new(), 0usize);
    for character in pattern.chars().filter(|&character| character != '\\') {
        depth += usize::from(character == '(');
        if depth == 0 { &mut plain } else { &mut group }.push(character);
        if character == ')' && depth > 0 {
            depth -= 1;
            // Express puts a parameter's pattern after its name.
            if depth == 0 && !plain.rsplit('/').next().is_some_and(|last| last.starts_with(':')) {
                let name =
                    group.split_once("?P<").and_then(|(_, rest)| rest.split_once('>')).map_or("", |(name, _)| name);
                plain.extend(["{", if group.contains(".*") || group.contains(".+") { "*" } else { "" }, name, "}"]);
            }
            group.truncate(if depth == 0 { 0 } else { group.len() });
        }
    }
    plain
}

fn segment(written: &str) -> String {
    let between = |open: char, close: char| {
        written.strip_prefix(open)?.strip_suffix(close).filter(|inner| !inner.contains(close) || open == '[')
    };
    let (name, is_rest) = if let Some(inner) = between('<', '>') {
        (inner.rsplit(':').next().unwrap_or(inner), inner.starts_with("path:"))
    } else if let Some(inner) = between('{', '}') {
        let (name, kind) = inner.split_once(':').unwrap_or((inner, ""));
        (name, name.starts_with('*') || name.ends_with("...") || matches!(kind, "path" | ".*"))
    } else if let Some(inner) = between('[', ']') {
        (inner.split('=').next().unwrap_or(inner), inner.contains("..."))
    } else if written.starts_with([':', '*']) {
        (written, written.contains('*'))
    } else {
        return written.replace('<', "{").replace('>', "}");
    };
    format!("{{{}{}}}", if is_rest { "*" } else { "" }, name.trim_matches(['*', '.', ':', '?', '[', ']']))
}

#[derive(Default)]
struct Node {
    literals: FxHashMap<String, usize>,
    parameter: Option<usize>,
    /// The endpoints that end here, and those that take the rest of the path from here, with their methods.
    ends: Vec<(String, usize)>,
    rests: Vec<(String, usize)>,
}

pub(super) struct Table {
    nodes: Vec<Node>,
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

impl Table {
    /// Takes the method and the normalised path of each endpoint.
    pub(super) fn new<'e>(endpoints: impl Iterator<Item = (&'e str, &'e str)>) -> Self {
        let mut nodes = vec![Node::default()];
        for (endpoint, (method, path)) in endpoints.enumerate() {
            let mut at = 0;
            for segment in segments(path).take_while(|segment| !segment.starts_with("{*")) {
                let (next, node) = (nodes.len(), &mut nodes[at]);
                at = *if segment.contains('{') {
                    node.parameter.get_or_insert(next)
                } else {
                    node.literals.entry(segment.into()).or_insert(next)
                };
                nodes.resize_with(nodes.len().max(at + 1), Node::default);
            }
            let node = &mut nodes[at];
            if path.contains("/{*") { &mut node.rests } else { &mut node.ends }.push((method.into(), endpoint));
        }
        Self { nodes }
    }

    /// The endpoints that share the most literal segments with the request. One that shares none is no match.
    pub(super) fn best(&self, method: &str, url: &str) -> Vec<usize> {
        let Some(path) = local_path(url) else { return Vec::new() };
        // A computed tail that touches a literal is a query string.
        let wanted: Vec<&str> =
            segments(path).map(|one| one.strip_suffix("{}").filter(|stem| !stem.is_empty()).unwrap_or(one)).collect();
        let (mut found, mut pending) = (Vec::new(), vec![(0, 0, 0)]);
        while let Some((at, depth, literals)) = pending.pop() {
            let node = &self.nodes[at];
            let ends = node.ends.iter().filter(|_| depth == wanted.len()).map(|end| (end, true));
            for ((served, endpoint), is_whole) in ends.chain(node.rests.iter().map(|rest| (rest, false))) {
                if (served == method || served == "ANY" || method == "ANY")
                    && (literals > 0 || wanted.is_empty() && is_whole)
                {
                    found.push(((literals, is_whole, served == method), *endpoint));
                }
            }
            if let Some(&segment) = wanted.get(depth) {
                pending.extend(node.literals.get(segment).map(|&next| (next, depth + 1, literals + 1)));
                pending.extend(node.parameter.map(|next| (next, depth + 1, literals)));
            }
        }
        found.sort_unstable();
        let best = found.last().map(|&(score, _)| score);
        found.into_iter().filter(|&(score, _)| Some(score) == best).map(|(_, endpoint)| endpoint).collect()
    }
}

/// The path, unless the URL names a public host, which is an outside service.
fn local_path(url: &str) -> Option<&str> {
    let Some((_, address)) = url.split_once("://") else { return Some(url) };
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    (!host.contains('.') || host.starts_with("127.") || host.starts_with("0.0.0.0")).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_parameter_is_one() {
        for written in ["/a/:id", "a/<int:id>", "a/[id]", "/a/{id:[0-9]+}", r"^a/(?P<id>[^/]+)$", r"/a/:id(\d+)"] {
            assert_eq!(normalised(written), "/a/{id}", "{written}");
        }
        for written in
            ["/a/*rest", "a/<path:rest>", "a/[[...rest]]", "/a/{rest:path}", "/a/{rest...}", "a/(?P<rest>.*)"]
        {
            assert_eq!(normalised(written), "/a/{*rest}", "{written}");
        }
    }

    #[test]
    fn the_most_literal_endpoint_wins() {
        let table = Table::new(
            [("GET", "/users/{id}"), ("GET", "/users/me"), ("ANY", "/{*page}"), ("POST", "/users/")].into_iter(),
        );
        assert_eq!(table.best("GET", "/users/me"), [1]);
        assert_eq!(table.best("GET", "http://localhost:80/users/{}"), [0]);
        assert_eq!(table.best("POST", "/users"), [3]);
        assert!(table.best("DELETE", "/users/1").is_empty());
        assert!(table.best("GET", "https://example.com/users/me").is_empty());
    }
}
