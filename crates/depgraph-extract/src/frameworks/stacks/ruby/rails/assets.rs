//! The scripts that views and helpers include, those that an import map offers, and those that Sprockets joins.

use depgraph_core::{FileId, LinkRule, SymbolId};

use crate::frameworks::keys::{is_any_name, is_any_path};
use crate::frameworks::links::{Links, Origin};
use crate::frameworks::program::{Argument, HOLE, Strings};
use crate::frameworks::stacks::scripts::Scripts;
use crate::frameworks::templates::{Tag, Token};
use crate::path;

const REQUIRED: LinkRule = LinkRule::runs("sprockets directive");

/// The helpers whose arguments name scripts.
const HELPERS: &str = "*javascript_*tag *javascript_*tags javascript_path javascript_url asset_path asset_url";

pub(super) fn link(links: &mut Links<'_>, scripts: &Scripts<'_>) {
    let program = links.program;
    let files = links.files().filter(|&file| program.mentions(file, |name| is_any_name(name, HELPERS)));
    for call in files.flat_map(|file| program.calls(file)).filter(|call| is_any_name(call.name, HELPERS)) {
        for item in call.items.iter().filter(|item| item.key == 0) {
            for name in Strings::exact(program).texts(call.site.with(item.value)) {
                scripts.link(links, links.at(call.site), &name);
            }
        }
    }
    for file in links.files().filter(|&file| is_any_path(program.path(file), &["config/importmap.rb"])) {
        link_pins(links, scripts, file);
    }
    for file in program.files("ecma").filter(|&file| program.path(file).contains("assets/")) {
        link_directives(links, scripts, file);
    }
}

pub(super) fn link_tag(links: &mut Links<'_>, scripts: &Scripts<'_>, view: SymbolId, tag: &Tag) {
    let (from, tokens) = (Origin { symbol: view, line: tag.line }, tag.tokens());
    let is_helper = |token: &Token<'_>| matches!(token, Token::Word(word) if is_any_name(word, HELPERS));
    for token in tokens.into_iter().skip_while(|token| !is_helper(token)) {
        match token {
            Token::Word("javascript_importmap_tags") => scripts.link(links, from, "application"),
            Token::Text(name) => match name.split_once("#{") {
                Some((start, _)) => scripts.link(links, from, &format!("{start}{HOLE}")),
                None => scripts.link(links, from, name),
            },
            _ => {}
        }
    }
}

fn link_pins(links: &mut Links<'_>, scripts: &Scripts<'_>, import_map: FileId) {
    let program = links.program;
    for call in program.calls(import_map) {
        let (which, rest) = match call.name {
            "pin" => (Argument::NamedOrAt("to", 0), String::new()),
            "pin_all_from" => (Argument::At(0), format!("/{HOLE}")),
            _ => continue,
        };
        if let Some(name) = program.argument(call, which).map(|name| Strings::exact(program).text(name)) {
            scripts.link(links, links.at(call.site), &format!("{name}{rest}"));
        }
    }
}

/// `//= require menu` and `//= require_tree ./widgets`.
fn link_directives(links: &mut Links<'_>, scripts: &Scripts<'_>, file: FileId) {
    let program = links.program;
    for (written, line) in program.source(file).lines().zip(1..) {
        let mut words = written.strip_prefix("//=").unwrap_or_default().split_whitespace();
        let (Some(directive), Some(name)) = (words.next(), words.next()) else { continue };
        let (from, name) = (Origin { symbol: program.file_symbol(file), line }, name.trim_matches(['"', '\'']));
        if !name.starts_with('.') {
            scripts.link(links, from, name);
            continue;
        }
        let Some(wanted) = path::resolve(path::parent(program.path(file)), name) else { continue };
        let is_meant = |other: &str| match directive {
            "require_tree" | "link_tree" => path::within(&wanted, other).is_some(),
            "require_directory" | "link_directory" => path::parent(other) == wanted,
            _ => other == wanted || other.rsplit_once('.').is_some_and(|(stem, _)| stem == wanted),
        };
        for other in program.files("ecma").filter(|&other| is_meant(program.path(other))) {
            links.link(from, program.file_symbol(other), &REQUIRED);
        }
    }
}
