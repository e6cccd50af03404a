//! Finds the scripts, tags and expressions of a Vue, Svelte or Astro component, with one scan and no grammar.

use memchr::{memchr, memchr2, memmem, memrchr};

use super::lexer::is_word_byte;
use super::request::{Request, form};
use super::{Script, Syntax};
use crate::facts::{ImportKind, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Framework {
    Vue,
    Svelte,
    Astro,
}

#[derive(Default)]
pub(super) struct Markup<'t> {
    /// The `src` attributes of script blocks.
    pub sources: Vec<Request<'t>>,
    /// Code in the markup.
    pub expressions: Vec<Span>,
    /// Tags and directives, each of which may name something that a script declares.
    pub names: Vec<Span>,
}

struct Tag {
    name: Span,
    /// Names and values.
    attributes: Vec<(Span, Span)>,
    self_closing: bool,
}

struct Scanner<'t> {
    source: &'t str,
    framework: Framework,
    at: usize,
    /// How many of Vue's `<template>` are open.
    templates: usize,
    scripts: Vec<Script>,
    markup: Markup<'t>,
}

pub(super) fn split(source: &str, framework: Framework) -> (Vec<Script>, Markup<'_>) {
    let mut scanner =
        Scanner { source, framework, at: 0, templates: 0, scripts: Vec::new(), markup: Markup::default() };
    if framework == Framework::Astro {
        scanner.frontmatter();
        scanner.astro_markup();
    }
    while let Some(length) = memchr2(b'<', b'{', scanner.rest()) {
        scanner.at += length;
        scanner.step();
    }
    // Svelte reads both of its scripts as TypeScript if either says so.
    if framework == Framework::Svelte && scanner.scripts.iter().any(|script| script.syntax.is_typed()) {
        scanner.scripts.iter_mut().for_each(|script| script.syntax = Syntax::TypeScript);
    }
    (scanner.scripts, scanner.markup)
}

impl<'t> Scanner<'t> {
    fn rest(&self) -> &'t [u8] {
        self.source.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn take(&mut self, test: impl Fn(u8) -> bool) -> Span {
        let start = self.at;
        self.at += self.rest().iter().take_while(|&&byte| test(byte)).count();
        Span::new(start, self.at)
    }

    /// Moves past `end`, and returns what came before it.
    fn take_until(&mut self, end: &str) -> Span {
        let stop = memmem::find(self.rest(), end.as_bytes()).map_or(self.source.len(), |length| self.at + length);
        let start = std::mem::replace(&mut self.at, (stop + end.len()).min(self.source.len()));
        Span::new(start.min(stop), stop)
    }

    /// The TypeScript between two lines of `---`, which only comments may come before.
    fn frontmatter(&mut self) {
        let mut fences = self.source.match_indices("---").map(|(at, _)| at);
        let is_fence = |&at: &usize| at == 0 || self.source[..at].ends_with('\n');
        let Some(opening) = fences.find(is_fence) else { return };
        let before = self.source[..opening].trim();
        if before.is_empty() || (before.starts_with("<!--") && before.ends_with("-->")) {
            let end = fences.find(is_fence).unwrap_or(self.source.len());
            self.scripts.push(Script { span: Span::new(opening + "---".len(), end), syntax: Syntax::TypeScript });
            self.at = end;
        }
    }

    /// Astro's expressions and elements nest, and only a grammar could tell code from text. So every path from the first
    /// brace to the last may be a use, apart from the name of a tag.
    fn astro_markup(&mut self) {
        let (start, rest) = (self.at, self.rest());
        let (first, last) = (memchr(b'{', rest).unwrap_or(rest.len()), memrchr(b'}', rest).unwrap_or(0));
        while let Some(length) = memchr(b'<', self.rest()) {
            self.at += length;
            // A string or a comment may hold what would hide the rest of the file.
            let is_quoted = self.source[..self.at].ends_with(['"', '\'', '`']);
            if is_quoted || self.rest().starts_with(b"<style") { self.at += 1 } else { self.step() }
        }
        self.markup.expressions.retain(|span| span.of(self.source).contains("import("));
        self.at = start + first;
        while self.at < start + last {
            let is_tag = matches!(self.source.as_bytes()[..self.at], [.., b'<'] | [.., b'<', b'/']);
            let path = self.take(|byte| is_word_byte(byte) || matches!(byte, b'.' | b'?'));
            if path.start == path.end {
                self.at += 1;
            } else if !is_tag {
                let end = path.end + u32::from(self.rest().starts_with(b"("));
                self.markup.expressions.push(Span { end, ..path });
            }
        }
        self.at = self.source.len();
    }

    fn step(&mut self) {
        match self.rest() {
            [b'<', b'!', b'-', b'-', ..] => drop(self.take_until("-->")),
            [b'<', letter, ..] if letter.is_ascii_alphabetic() => self.element(),
            [b'{', ..] if self.framework == Framework::Svelte => self.braces(),
            [b'{', b'{', ..] if self.templates > 0 => {
                self.at += 2;
                let expression = self.take_until("}}");
                self.markup.expressions.push(expression);
            }
            rest => {
                self.templates = self.templates.saturating_sub(usize::from(rest.starts_with(b"</template")));
                self.at += 1;
            }
        }
    }

    fn element(&mut self) {
        let (source, start) = (self.source, self.at);
        let tag = self.tag();
        let name = tag.name.of(source);
        let attribute = |key: &str| Some(tag.attributes.iter().find(|(name, _)| name.of(source) == key)?.1.of(source));
        let is_block = self.framework == Framework::Vue && self.templates == 0;
        if name == "template" && self.framework == Framework::Vue && attribute("lang").is_none_or(|lang| lang == "html")
        {
            self.templates += usize::from(!tag.self_closing);
        } else if is_block || matches!(name, "script" | "style") {
            let opening = Span::new(start, self.at);
            let body = if tag.self_closing { Span::default() } else { self.take_until(&format!("</{name}")) };
            let is_code = attribute("type").is_none_or(|kind| kind == "module" || kind.ends_with("script"));
            if name == "template" {
                // Pug, whose words are read as if they were code.
                self.markup.expressions.push(body);
            } else if name == "script" && is_code && self.templates == 0 {
                let src = attribute("src")
                    .filter(|src| is_block || (self.framework == Framework::Astro && src.starts_with('.')));
                self.markup.sources.extend(src.map(|src| Request::new(src, ImportKind::Load, form::IMPORT, opening)));
                let syntax = match attribute("lang") {
                    Some("ts" | "typescript") => Syntax::TypeScript,
                    Some("tsx") => Syntax::Tsx,
                    _ if self.framework == Framework::Astro => Syntax::TypeScript,
                    _ => Syntax::JavaScript,
                };
                self.scripts.push(Script { span: body, syntax });
            }
            return;
        }
        self.markup.names.push(tag.name);
        for &(key, value) in &tag.attributes {
            self.directive(key, value);
        }
    }

    fn directive(&mut self, key: Span, value: Span) {
        let text = key.of(self.source);
        match (self.framework, text.split_once(':')) {
            (Framework::Vue, argument) if text.starts_with([':', '@', '#']) || text.starts_with("v-") => {
                // `:size` alone stands for `:size="size"`.
                let shorthand = argument.filter(|_| value == Span::default()).map(|(_, name)| name.len() as u32);
                self.markup.names.extend(shorthand.map(|length| Span { start: key.end - length, end: key.end }));
                self.markup.expressions.push(value);
                let length = text.find([':', '.']).unwrap_or(text.len()) as u32;
                self.markup.names.extend(text.starts_with("v-").then_some(Span { end: key.start + length, ..key }));
            }
            (Framework::Svelte, Some((prefix, _))) if prefix != "on" => {
                self.markup.expressions.push(Span { start: key.start + prefix.len() as u32 + 1, end: key.end });
            }
            _ => {}
        }
    }

    fn tag(&mut self) -> Tag {
        let in_name = |byte: u8| byte > b' ' && !matches!(byte, b'>' | b'/' | b'=' | b'{');
        self.at += 1;
        let mut tag = Tag { name: self.take(in_name), attributes: Vec::new(), self_closing: false };
        loop {
            self.take(|byte| byte <= b' ');
            match self.rest() {
                [] => return tag,
                [b'>', ..] => {
                    tag.self_closing = self.source.as_bytes()[self.at - 1] == b'/';
                    self.at += 1;
                    return tag;
                }
                [b'{', ..] if self.framework != Framework::Vue => self.braces(),
                [b'=', ..] => {
                    self.at += 1;
                    self.take(|byte| byte <= b' ');
                    let value = self.value(tag.name.of(self.source) != "script");
                    if let Some(attribute) = tag.attributes.last_mut() {
                        attribute.1 = value;
                    }
                }
                [b'/' | b'{', ..] => self.at += 1,
                _ => tag.attributes.push((self.take(in_name), Span::default())),
            }
        }
    }

    fn value(&mut self, interpolated: bool) -> Span {
        let Some(&quote) = self.rest().first().filter(|byte| matches!(byte, b'"' | b'\'')) else {
            return self.take(|byte| byte > b' ' && byte != b'>' && byte != b'{');
        };
        self.at += 1;
        let (start, interpolated) = (self.at, interpolated && self.framework == Framework::Svelte);
        loop {
            self.take(|byte| byte != quote && !(interpolated && byte == b'{'));
            if self.rest().first() != Some(&b'{') {
                let value = Span::new(start, self.at);
                self.at = (self.at + 1).min(self.source.len());
                return value;
            }
            self.braces();
        }
    }

    /// Reads one of Svelte's `{…}`, or an attribute's in Astro.
    fn braces(&mut self) {
        self.at += 1;
        if matches!(self.rest(), [b'/', letter, ..] if letter.is_ascii_alphabetic()) {
            self.take_until("}");
            return;
        }
        let (start, mut depth) = (self.at, 1usize);
        while let Some(&byte) = self.rest().first() {
            depth = depth + usize::from(byte == b'{') - usize::from(byte == b'}');
            if depth == 0 {
                break;
            }
            self.at += 1;
            match (byte, self.rest()) {
                (b'/', [b'/', ..]) => drop(self.take_until("\n")),
                (b'/', [b'*', ..]) => drop(self.take_until("*/")),
                (b'\\', [_, ..]) => self.at += 1,
                (b'`', rest) => self.at += memchr(b'`', rest).map_or(0, |length| length + 1),
                (b'"' | b'\'', _) => self.string(byte),
                _ => {}
            }
        }
        self.markup.expressions.push(Span::new(start, self.at));
        self.at = (self.at + 1).min(self.source.len());
    }

    /// Moves past the rest of a string. A quote with no partner on its line is part of a regular expression.
    fn string(&mut self, quote: u8) {
        let (rest, mut escaped) = (self.rest(), false);
        let ends = |&byte: &u8| {
            let ends = !escaped && (byte == quote || byte == b'\n');
            escaped = !escaped && byte == b'\\';
            ends
        };
        self.at += rest.iter().position(ends).filter(|&length| rest[length] == quote).map_or(0, |length| length + 1);
    }
}
