//! A chain of definitions, each of which uses the next.

use std::io::{self, Write};

use depgraph_core::{EdgeKind, Graph};
use depgraph_impact::{Step, UseChain};

use super::wire::{self, Crossing, WhyReport};
use super::{SHOWN_STEPS, diagram};
use crate::json::{Dependency, Statement, write_json};
use crate::{Document, Format, Options, Text, count, printable, shell_word};

/// Writes the chain from `from` to `to` that was found in `graph` as text, Markdown, JSON, Mermaid, DOT or a list of
/// its files.
pub fn why_definitions(
    graph: &Graph,
    (from, to): (&str, &str),
    chain: &UseChain,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut path: Vec<&str> = chain.steps.iter().map(|step| step.file.as_str()).collect();
    path.dedup();
    match options.format {
        Format::Json => {
            let crossings = crossings(graph, chain);
            let direct = if let [only] = &crossings[..] { vec![only.clone()] } else { Vec::new() };
            let steps = chain.steps.iter().zip(&chain.lines).map(|(step, text)| wire::Step::new(step, text)).collect();
            let report = WhyReport { from, to, found: !path.is_empty(), path, chain: crossings, direct, steps };
            write_json(&report, graph, out)
        }
        Format::List => path.iter().try_for_each(|file| writeln!(out, "{}", printable(file))),
        Format::Mermaid | Format::Dot => {
            let label =
                |step: &Step| step.symbol.iter().fold(step.file.clone(), |file, name| format!("{file}::{name}"));
            let labels: Vec<String> = chain.steps.iter().map(label).collect();
            diagram(&labels, labels.iter().skip(1).map(|_| 1)).write(options.format, out)
        }
        _ => document(graph, from, to, chain, options).write(options, out),
    }
}

/// The steps that lead from one file to another.
fn crossings<'a>(graph: &Graph, chain: &'a UseChain) -> Vec<Crossing<'a>> {
    let pairs = chain.steps.windows(2).zip(&chain.lines).filter(|(pair, _)| pair[0].file != pair[1].file);
    let crossing = |(pair, text): (&'a [Step], &'a String)| {
        let (user, used) = (&pair[0], &pair[1]);
        let edge = graph.find(&user.file).zip(graph.find(&used.file)).and_then(|(from, to)| graph.edge(from, to));
        // With no import behind it, a use matters only once the line runs.
        let kind =
            if used.rule.is_some() { EdgeKind::Framework } else { edge.map_or(EdgeKind::Lazy, |edge| edge.kind) };
        let (from, to, kind) = (user.file.as_str(), used.file.as_str(), kind.as_str());
        let statement = Statement { file: from, line: user.line.unwrap_or(0), text, target: to, kind };
        let edge = Dependency { from, to, kind, weight: 1, evidence: Some(vec![statement]) };
        Crossing { edge, definitions: used.symbol.iter().cloned().collect() }
    };
    pairs.map(crossing).collect()
}

fn document(graph: &Graph, from: &str, to: &str, chain: &UseChain, options: &Options) -> Document {
    let title = |verb: &str| Text::new().code(from).plain(verb).code(to);
    let by_name = chain.steps.iter().filter(|step| step.by_name).count();
    let mut document;
    if let Some(last) = chain.steps.last() {
        let (length, limit) = (chain.steps.len() - 1, options.limit(SHOWN_STEPS));
        let verb = if by_name > 0 { " may depend on " } else { " depends on " };
        document = Document::new(title(verb).plain(format!(" in {}", count(length, "step"))));
        for (pair, text) in chain.steps.windows(2).zip(&chain.lines).take(limit) {
            document.item(0, step(&pair[0], text, &pair[1]));
        }
        document.more(0, length, limit);
        let end = Text::new().evidence(&last.file, last.line.unwrap_or(0), "");
        document.item(0, last.symbol.iter().fold(end, |end, name| end.plain("  ").code(name)));
    } else {
        document = Document::new(title(" is not seen to depend on "));
        document.next(format!("depgraph uses {}", shell_word(to)), "shows what does.");
    }
    let caveat = (by_name > 0).then(|| format!("{} matched by name alone (⇢)", count(by_name, "step")));
    document.not_understood(graph, caveat.as_slice(), options);
    document
}

/// `cart.py:7  return net(1)  total → net`.
fn step(user: &Step, source: &str, used: &Step) -> Text {
    let line = Text::new().evidence(&user.file, user.line.unwrap_or(0), source).plain("  ");
    let line = match &user.symbol {
        Some(name) => line.code(name),
        None => line.dim("top level"),
    };
    let line = line.dim(if used.by_name { " ⇢ " } else { " → " }).code(used.symbol.as_ref().unwrap_or(&used.file));
    used.rule.iter().fold(line, |line, rule| line.dim(format!(" ({rule})")))
}
