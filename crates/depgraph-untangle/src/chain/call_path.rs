//! The text of the calls that a helper replaces, taken apart so that the helper and the site can be written from it.

use std::fmt::Write;

use depgraph_extract::editing::ChainLink;

use super::Site;
use crate::edit::Reason;
use crate::language::Profile;
use crate::limits::MAX_CHAIN_STEPS;
use crate::text::{self, Span, has_word, last_word};
use crate::tree::Tree;

/// What may stand between two calls, apart from white space and Rust's `expect`.
const SEPARATORS: [&str; 7] = [".", "!.", ").", ")!.", ".await.", ".unwrap().", "?."];

pub(crate) struct CallPath<'t> {
    /// The owner's.
    pub profile: &'static Profile,
    pub segments: Vec<Segment<'t>>,
    pub arguments: Vec<&'t str>,
    /// From the start of the whole chain to its end.
    pub span: Span,
    /// The receiver, up to the first name.
    pub head: &'t str,
    /// Whether the last call is asynchronous, and the site awaits it.
    awaits_last: bool,
    /// Whether the site awaits whatever the last call gives.
    awaited: bool,
}

/// One call or property.
pub(crate) struct Segment<'t> {
    pub link: &'t ChainLink,
    pub name: &'t str,
    /// For each argument, its keyword if it has one.
    pub keywords: Vec<Option<&'t str>>,
    /// What leads to the next segment. Empty for the last.
    pub separator: String,
}

impl Segment<'_> {
    /// Whether the chain ends here if there is no value.
    pub(crate) fn is_optional(&self) -> bool {
        self.separator == "?."
    }

    /// Whether it closes a bracket that opens with `await`.
    fn closes_await(&self) -> bool {
        self.separator.starts_with(')')
    }
}

fn unusual() -> Reason {
    "the calls are not joined by plain dots, or have comments, spread arguments or type arguments".to_owned()
}

impl<'t> CallPath<'t> {
    pub(super) fn read(tree: &'t Tree, site: &Site<'t>, profile: &'static Profile) -> Result<Self, Reason> {
        let (text, span) = (tree.text(site.file), site.span());
        if site.links.len() > MAX_CHAIN_STEPS {
            return Err(format!("a chain of over {MAX_CHAIN_STEPS} steps needs more than one helper"));
        }
        let start = site.links[0].call.as_ref().ok_or_else(unusual)?.start;
        let (preceding, following) =
            (text::before(text, span.start).trim_end(), text::after(text, span.end).trim_start());
        let calls = &profile.calls;
        let awaited = if calls.postfix_await {
            following.starts_with(".await")
        } else {
            last_word(preceding) == "await" && !continues_expression(following)
        };
        let ends_async = site.links.last().and_then(|last| last.members.first()).map(|&id| tree.symbol(id).is_async);
        let mut call_path = Self {
            profile,
            segments: Vec::new(),
            arguments: Vec::new(),
            head: text::slice(text, &(start..site.links[0].at)),
            awaits_last: awaited && ends_async == Some(true),
            awaited,
            span,
        };
        for index in 0..site.links.len() {
            call_path.read_segment(tree, site, index)?;
        }
        let opening: String = text::slice(text, &(call_path.span.start..start)).split_whitespace().collect();
        if opening != "(await".repeat(call_path.brackets())
            || (call_path.waits_on_the_way() && call_path.head.contains("?."))
        {
            return Err(unusual());
        }
        // What follows must be skipped too where the chain ends early.
        let passes_absence_on = if calls.question_mark_returns {
            following.starts_with('?')
        } else {
            following.starts_with("?.") || !continues_expression(following)
        };
        let caller = tree.symbol(site.from);
        let caller_signature = tree.slice(site.file, &(caller.span.start..caller.body_start));
        let fault = if call_path.is_optional() && !passes_absence_on {
            "`?` ends more than the chain early, which a helper cannot do"
        } else if ends_async == Some(true) && !awaited && (call_path.waits_on_the_way() || calls.postfix_await) {
            "its last call is asynchronous, and is not awaited here"
        } else if has_word(call_path.head, "super") {
            "it starts from `super`, whose method a helper could not call"
        } else if text::is_listed(calls.deferring_keywords, last_word(preceding)) && !continues_expression(following) {
            "only its last call is put off, and a helper would put off all of them"
        } else if calls.compile_time_mark.is_some_and(|mark| caller_signature.contains(mark)) {
            "it is evaluated at compile time"
        } else {
            return Ok(call_path);
        };
        Err(fault.to_owned())
    }

    fn read_segment(&mut self, tree: &'t Tree, site: &Site<'t>, index: usize) -> Result<(), Reason> {
        let (text, link) = (tree.text(site.file), &site.links[index]);
        let name = site.name(tree, link);
        let name_end = link.at + name.len() as u32;
        let mut segment = Segment { link, name, keywords: Vec::new(), separator: String::new() };
        // Empty brackets need no syntax tree, which a macro's arguments and a component do not have.
        let brackets = link.call.as_ref().map(|call| text::slice(text, &(name_end..call.end)));
        if let Some(brackets) = brackets.filter(|&brackets| brackets != "()") {
            tree.writer(site.file)?;
            let arguments = tree.outline(site.file).and_then(|outline| outline.arguments(link.at));
            for argument in arguments.filter(|_| brackets.starts_with('(')).ok_or_else(unusual)? {
                if index > 0 && !argument.simple {
                    return Err(format!("an argument of `{name}()` runs code, which the helper would run earlier"));
                }
                segment.keywords.push(argument.keyword.map(|keyword| text::slice(text, &keyword)));
                self.arguments.push(text::slice(text, &argument.value));
            }
        }
        if let Some(next) = site.links.get(index + 1) {
            let end = link.call.as_ref().map_or(name_end, |call| call.end);
            segment.separator = separator(text::slice(text, &(end..next.at))).ok_or_else(unusual)?;
        }
        self.segments.push(segment);
        Ok(())
    }

    fn brackets(&self) -> usize {
        self.segments.iter().filter(|segment| segment.closes_await()).count()
    }

    fn waits_on_the_way(&self) -> bool {
        self.segments.iter().any(|segment| segment.closes_await() || segment.separator == ".await.")
    }

    pub(crate) fn is_async(&self) -> bool {
        self.waits_on_the_way() || self.awaits_last
    }

    pub(crate) fn is_optional(&self) -> bool {
        self.segments.iter().any(Segment::is_optional)
    }

    fn helper_awaits_result(&self) -> bool {
        self.is_async() && self.awaited
    }

    /// What precedes the receiver in the helper.
    pub(super) fn opening(&self) -> String {
        let outer = if self.helper_awaits_result() && !self.profile.calls.postfix_await { "await " } else { "" };
        format!("{outer}{}", "(await ".repeat(self.brackets()))
    }

    /// The calls as the helper makes them, with these parameters.
    pub(super) fn calls<'p>(&self, mut parameters: impl Iterator<Item = &'p str>) -> String {
        let mut calls = String::new();
        for segment in &self.segments {
            let argument =
                |(keyword, name): (Option<&str>, &str)| keyword.map_or(name.to_owned(), |it| format!("{it}={name}"));
            let arguments: Vec<_> = segment.keywords.iter().copied().zip(parameters.by_ref()).map(argument).collect();
            calls += segment.name;
            if segment.link.call.is_some() {
                _ = write!(calls, "({})", arguments.join(", "));
            }
            calls += &segment.separator;
        }
        if self.helper_awaits_result() && self.profile.calls.postfix_await { calls + ".await" } else { calls }
    }

    /// The site's arguments for a helper with these parameters. Keywords stay where no plain argument follows.
    pub(super) fn arguments_for(&self, parameters: &[(String, Option<String>)]) -> String {
        let keywords: Vec<_> = self.segments.iter().flat_map(|segment| &segment.keywords).collect();
        let plain = keywords.iter().rposition(|keyword| keyword.is_none()).map_or(0, |last| last + 1);
        let argument = |(index, (value, (name, _))): (usize, (&&str, &(String, _)))| {
            if index < plain { (*value).to_owned() } else { format!("{name}={value}") }
        };
        self.arguments.iter().zip(parameters).enumerate().map(argument).collect::<Vec<_>>().join(", ")
    }

    /// What takes the place of `span` in the site's `text`.
    pub(super) fn replacement(&self, text: &str, name: &str, arguments: &str) -> String {
        let (before, after) = (text::before(text, self.span.start), text::after(text, self.span.end));
        let call = format!("{}{name}({arguments})", self.short_head());
        let stands_alone = (before.trim_end().ends_with(['=', '(', ',']) || before.ends_with("return "))
            && after.starts_with([';', ')', ',', '\r', '\n'])
            && !continues_expression(after.trim_start());
        if !self.is_async() || self.awaited {
            call
        } else if self.profile.calls.postfix_await {
            format!("{call}.await")
        } else if stands_alone {
            format!("await {call}")
        } else {
            format!("(await {call})")
        }
    }

    /// One call needs no line of its own after a bare name.
    fn short_head(&self) -> String {
        let is_name = self.head.chars().all(|c| text::is_word(c) || c.is_whitespace() || c == '.');
        if is_name { self.head.split_whitespace().collect() } else { self.head.to_owned() }
    }
}

/// Whether the code after a call does more with its result before any operator does.
fn continues_expression(following: &str) -> bool {
    following.starts_with(['.', '[', '('])
        || following.starts_with("?.")
        || (following.starts_with('!') && !following.starts_with("!="))
}

/// What stands between two calls, without its layout, if a helper can repeat it.
fn separator(between: &str) -> Option<String> {
    let message = between.trim().strip_prefix(".expect(\"").and_then(|rest| rest.strip_suffix('.'));
    if let Some(message) = message.and_then(|rest| rest.trim_end().strip_suffix("\")")) {
        return (!message.contains(['"', '\n'])).then(|| format!(".expect(\"{message}\")."));
    }
    let separator: String = between.split(|c: char| c.is_whitespace() || c == '\\').collect();
    SEPARATORS.contains(&separator.as_str()).then_some(separator)
}
