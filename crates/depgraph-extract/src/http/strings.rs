//! The text of a term, as far as literals and constants give it.

use super::frameworks::{Argument, VERBS};
use super::program::{Call, Program, Site};
use crate::facts::sketch::Form;

/// Stands for a part that is computed.
pub(super) const HOLE: char = '\0';
/// How many terms one string may be made of. Constants that each repeat another grow exponentially.
const MAX_STEPS: usize = 500;

/// Evaluates strings. Inside the function at `passed.0`, parameters take the arguments of the call `passed.1`.
pub(super) struct Strings<'a, 'p> {
    program: &'a Program<'p>,
    pub passed: Option<(Site, Call<'a>)>,
    /// The function whose parameter was met and left open, if that is where the path should start.
    pub open_function: Option<Site>,
    steps: usize,
    /// The terms that are being written, which a value that is made of itself meets again.
    open_terms: Vec<Site>,
    out: String,
}

impl<'a, 'p> Strings<'a, 'p> {
    pub(super) fn new(program: &'a Program<'p>) -> Self {
        Self { program, passed: None, open_function: None, steps: 0, open_terms: Vec::new(), out: String::new() }
    }

    pub(super) fn text(&mut self, site: Site) -> String {
        self.steps = 0;
        self.write(site);
        if self.steps > MAX_STEPS {
            self.program.reach_limit(site, &format!("only {MAX_STEPS} parts of this string were followed"));
        }
        std::mem::take(&mut self.out)
    }

    /// The text, if the term starts with something that is known.
    pub(super) fn known(&mut self, site: Site) -> Option<String> {
        Some(self.text(site)).filter(|text| text.is_empty() || text.contains(|c| c != HOLE))
    }

    /// The HTTP method that a string, a constant such as `http.MethodPost`, or the name of a function gives.
    pub(super) fn method(&mut self, site: Site) -> Option<&'static str> {
        let named = || match self.program.form(site) {
            Form::Name(name) | Form::Member(_, name) => method_in(name),
            _ => None,
        };
        named().or_else(|| method_in(&self.text(site)))
    }

    /// The items of a list, or else the term itself.
    pub(super) fn each(&self, site: Site) -> Vec<Site> {
        let list = self.program.value_of(site).unwrap_or(site);
        match self.program.form(list) {
            Form::List(items) => items.iter().map(|item| list.with(item.value)).collect(),
            _ => vec![site],
        }
    }

    fn write(&mut self, site: Site) {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.open_terms.contains(&site) {
            return self.out.push(HOLE);
        }
        self.open_terms.push(site);
        self.write_term(site);
        self.open_terms.pop();
    }

    fn write_term(&mut self, site: Site) {
        let program = self.program;
        let next = match program.form(site) {
            Form::Text(text) => return self.out.push_str(text),
            Form::Joined(parts) => {
                return parts.iter().take(MAX_STEPS + 1).for_each(|&part| self.write(site.with(part)));
            }
            Form::Name(_) | Form::Member(..) => program.value_of(site),
            &Form::Parameter { function, position } => match (program.function_at(site.file, function), self.passed) {
                (Some(function), Some((called, call))) if function == called => {
                    program.argument(call, Argument::At(position as usize))
                }
                (function, _) => {
                    if !self.out.ends_with('/') || self.out.ends_with("api/") {
                        self.open_function = self.open_function.or(function);
                    }
                    None
                }
            },
            Form::Call(..) => return program.call(site).into_iter().for_each(|call| self.write_call(call)),
            _ => None,
        };
        match next {
            Some(next) => self.write(next),
            None => self.out.push(HOLE),
        }
    }

    fn write_call(&mut self, call: Call<'_>) {
        let argument = |position| self.program.argument(call, Argument::At(position));
        let parts = match (call.name, call.receiver) {
            ("Sprintf", _) | ("format", None) => return self.write_format(argument(0), call, 1),
            ("format", receiver) => return self.write_format(receiver, call, 0),
            ("toString" | "to_string" | "to_owned" | "as_str" | "into" | "rstrip", receiver) => [receiver, None],
            ("getenv" | "get", _) if argument(1).is_some() => [argument(1), None],
            ("urljoin" | "JoinPath", _) => [argument(0), argument(1)],
            ("URL", _) => [argument(0), None],
            // A function that only builds a path.
            _ => match self.program.function(call.callee).map(|function| (function, self.program.form(function))) {
                Some((function, Form::Function(returns))) if returns.len() == 1 => {
                    [Some(function.with(returns[0])), None]
                }
                _ => [None; 2],
            },
        };
        if parts[0].is_none() {
            self.out.push(HOLE);
        }
        let open_function = self.open_function;
        parts.into_iter().flatten().for_each(|part| self.write(part));
        if self.program.function(call.callee).is_some() {
            self.open_function = open_function;
        }
    }

    /// Fills `%s` and `{}` from the call's arguments, starting at `first`.
    fn write_format(&mut self, template: Option<Site>, call: Call<'_>, first: usize) {
        let start = self.out.len();
        match template {
            Some(template) => self.write(template),
            None => self.out.push(HOLE),
        }
        let template = self.out.split_off(start);
        let (mut characters, mut position) = (template.chars(), first);
        while let Some(character) = characters.next() {
            let is_positional = match character {
                '%' => characters.next().is_some(),
                '{' => characters.by_ref().take_while(|&c| c != '}').count() == 0,
                _ => {
                    self.out.push(character);
                    continue;
                }
            };
            match self.program.argument(call, Argument::At(position)).filter(|_| is_positional) {
                Some(argument) => self.write(argument),
                None => self.out.push(HOLE),
            }
            position += usize::from(is_positional);
        }
    }
}

/// The method that a word such as `get`, `MethodGet` or `GetMapping` names.
pub(super) fn method_in(word: &str) -> Option<&'static str> {
    const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
    let word = word.trim_start_matches("Method").trim_end_matches("Mapping").trim_end_matches("Form");
    VERBS.iter().position(|verb| verb.eq_ignore_ascii_case(word)).map(|position| METHODS[position])
}
