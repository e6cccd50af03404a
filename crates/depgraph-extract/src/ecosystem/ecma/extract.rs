//! From a file to its facts.
//!
//! Every script is skimmed. If only imports are wanted and the skim is sure, that is all. Otherwise the script is
//! parsed, and the tree says what it imports, unless the tree has errors: then a sure skim is the better witness,
//! and an unsure one fills the gaps.

use super::component::{self, Framework, Markup};
use super::lexer::lex;
use super::lower::{self, Lowering};
use super::repair::repair;
use super::request::Request;
use super::skim::{self, Skim};
use super::tokens::Tokens;
use super::{Script, Syntax};
use crate::facts::{Builder, Depth, FileFacts, Flags, Span};
use crate::syntax::{OverBudget, Parsed, Part, parse_repaired};

pub(super) fn module(source: &str, depth: Depth, syntax: Syntax) -> Result<Parsed, OverBudget> {
    extract(source, depth, &[Script { span: Span::new(0, source.len()), syntax }], None)
}

pub(super) fn component(source: &str, depth: Depth, framework: Framework) -> Result<Parsed, OverBudget> {
    let (scripts, markup) = component::split(source, framework);
    extract(source, depth, &scripts, Some(&markup))
}

fn extract<'t>(
    source: &'t str,
    depth: Depth,
    scripts: &[Script],
    markup: Option<&Markup<'t>>,
) -> Result<Parsed, OverBudget> {
    let (mut requests, mut flags, mut lowering) = (Vec::new(), Flags::empty(), None);
    let (mut main_spans, mut parts, mut only_augments) = (Vec::new(), Vec::new(), false);
    let start = || Lowering::new(source, markup.is_some());
    for &script in scripts {
        let tokens = lex(source, script.span, script.syntax.has_jsx());
        flags.set(Flags::BARREL, markup.is_none() && skim::is_barrel(&tokens));
        only_augments = markup.is_none() && skim::only_augments(&tokens);
        main_spans.extend(skim::main_spans(&tokens));
        let mut skim = skim::skim(&tokens, script.syntax);
        requests.append(&mut skim.documented);
        if depth == Depth::Imports && skim.sure {
            requests.append(&mut skim.requests);
        } else {
            let (part, grammar) = parse_script(tokens, script)?;
            let parsed = lowering.get_or_insert_with(start).script(&part, script, grammar);
            requests.extend(if part.has_errors() { reconcile(parsed, skim) } else { parsed });
            parts.push(part);
        }
    }
    if let Some(markup) = markup {
        requests.extend(markup.sources.iter().cloned());
        let loading = markup.expressions.iter().filter(|span| span.of(source).contains("import("));
        requests.extend(loading.flat_map(|&span| skim::skim(&lex(source, span, false), Syntax::JavaScript).requests));
    }
    requests.sort_by_key(|request| request.statement.start);
    let mut facts = if depth > Depth::Imports {
        lowering.unwrap_or_else(start).finish(requests, markup)
    } else {
        let mut builder = Builder::new(source, depth);
        lower::record(&mut builder, requests);
        let unparsed_lines = lowering.map(|lowering| lowering.finish(Vec::new(), None).unparsed_lines);
        FileFacts { unparsed_lines: unparsed_lines.unwrap_or_default(), ..builder.finish() }
    };
    flags.set(Flags::ENTRY, source.starts_with("#!") || only_augments);
    facts.flags |= flags;
    facts.main_spans = main_spans;
    Ok(Parsed { facts, parts })
}

/// The tree, and the grammar that gave it. JavaScript that does not parse may be Flow, which is near to TSX.
fn parse_script(tokens: Tokens<'_>, Script { span, syntax }: Script) -> Result<(Part, Syntax), OverBudget> {
    let (source, start) = (tokens.source, span.start as usize);
    let parse =
        |syntax: Syntax, text: &[u8]| parse_repaired(&lower::grammar(syntax).language, source, start, text, |_, _| {});
    let text = repair(&tokens, span, syntax.is_typed(), false);
    if syntax.is_typed() {
        drop(tokens);
        return Ok((parse(syntax, &text)?, syntax));
    }
    let plain = parse(syntax, &text);
    if plain.as_ref().is_ok_and(|part| !part.has_errors()) {
        return Ok((plain?, syntax));
    }
    let flow = parse(Syntax::Tsx, &repair(&tokens, span, true, true));
    let declared = span.of(tokens.source).contains("@flow");
    match flow {
        Ok(part) if declared || !part.has_errors() => Ok((part, Syntax::Tsx)),
        _ => Ok((plain?, syntax)),
    }
}

/// The requests of a script whose tree has errors.
fn reconcile<'t>(mut parsed: Vec<Request<'t>>, skim: Skim<'t>) -> Vec<Request<'t>> {
    if skim.sure {
        return skim.requests;
    }
    parsed.extend(skim.requests);
    parsed.sort_by_key(|request| request.statement.start);
    parsed.dedup_by_key(|request| request.statement.start);
    parsed
}
