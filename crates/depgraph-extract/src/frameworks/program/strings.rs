//! The text of a term, as far as literals and constants give it.

use super::{Argument, Call, Program, Site};
use crate::facts::sketch::Form;

/// Stands for a part that is computed.
pub(crate) const HOLE: char = '\0';
/// How many terms one string may be made of. Constants that each repeat another grow exponentially.
const MAX_STEPS: usize = 500;

/// Evaluates strings. Inside the function at `passed.0`, parameters take the arguments of the call `passed.1`.
pub(crate) struct Strings<'a, 'p> {
    program: &'a Program<'p>,
    pub passed: Option<(Site, Call<'a>)>,
    /// The blocks of loops, each with the item that its first parameter holds.
    pub items: Vec<(Site, Site)>,
    /// The function whose parameter was met and left open, if that is where the path should start.
    pub open_function: Option<Site>,
    /// The first term of the last text that could not be worked out.
    pub first_unknown: Option<Site>,
    /// Whether a setting with a default, or any other choice, is unknown. Otherwise it is taken for the default.
    is_exact: bool,
    steps: usize,
    /// The terms that are being written, which a value that is made of itself meets again.
    open_terms: Vec<Site>,
    out: String,
}

impl<'a, 'p> Strings<'a, 'p> {
    pub(crate) fn new(program: &'a Program<'p>) -> Self {
        let (open_terms, out) = Default::default();
        Self {
            program,
            passed: None,
            items: Vec::new(),
            open_function: None,
            first_unknown: None,
            is_exact: false,
            steps: 0,
            open_terms,
            out,
        }
    }

    /// One whose texts cover all that a term can be, as the key of a link must.
    pub(crate) fn exact(program: &'a Program<'p>) -> Self {
        Self { is_exact: true, ..Self::new(program) }
    }

    /// The text of each value that a term, or an item of it, may have.
    pub(crate) fn texts(&mut self, site: Site) -> Vec<String> {
        let program = self.program;
        let items = program.alternatives(site).into_iter().flat_map(|(value, _)| program.each(value));
        let mut texts: Vec<String> = items.map(|item| self.text(item)).collect();
        texts.sort_unstable();
        texts.dedup();
        texts
    }

    pub(crate) fn text(&mut self, site: Site) -> String {
        (self.steps, self.first_unknown) = (0, None);
        self.write(site);
        if self.steps > MAX_STEPS {
            self.program.reach_limit(site, &format!("only {MAX_STEPS} parts of this string were followed"));
        }
        std::mem::take(&mut self.out)
    }

    /// The text, if the term starts with something that is known.
    pub(crate) fn known(&mut self, site: Site) -> Option<String> {
        Some(self.text(site)).filter(|text| text.is_empty() || text.contains(|c| c != HOLE))
    }

    /// The HTTP method that a string, a constant such as `http.MethodPost`, or the name of a function gives.
    pub(crate) fn method(&mut self, site: Site) -> Option<&'static str> {
        let named = || match self.program.form(site) {
            Form::Name(name) | Form::Member(_, name) => method_in(name),
            _ => None,
        };
        named().or_else(|| method_in(&self.text(site)))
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
                return parts.iter().take(MAX_STEPS + 1).for_each(|part| self.write(site.with(part.value)));
            }
            Form::Either(branches) => branches.last().filter(|_| !self.is_exact).map(|last| site.with(last.value)),
            Form::Name(_) | Form::Member(..) if self.is_exact => match program.assigned(site)[..] {
                [only] => Some(only),
                _ => None,
            },
            Form::Name(_) | Form::Member(..) => program.value_of(site),
            Form::Parameter { function, position } => match (program.function_at(site.file, function), self.passed) {
                (Some(function), Some((called, call))) if function == called => {
                    program.argument(call, Argument::At(position as usize))
                }
                (block, _) if position == 0 && self.item_of(block).is_some() => self.item_of(block),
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
            None => self.write_unknown(site),
        }
    }

    fn item_of(&self, block: Option<Site>) -> Option<Site> {
        self.items.iter().find(|&&(of, _)| Some(of) == block).map(|&(_, item)| item)
    }

    fn write_unknown(&mut self, site: Site) {
        self.first_unknown = self.first_unknown.or(Some(site));
        if !self.out.ends_with(HOLE) {
            self.out.push(HOLE);
        }
    }

    fn write_call(&mut self, call: Call<'_>) {
        let argument = |position| self.program.argument(call, Argument::At(position));
        let parts = match (call.name, call.receiver) {
            ("Sprintf" | "sprintf", _) | ("format", None) => return self.write_format(argument(0), call, 1),
            ("format", receiver) => return self.write_format(receiver, call, 0),
            ("toString" | "to_string" | "to_owned" | "as_str" | "into" | "rstrip", receiver) => [receiver, None],
            ("getenv" | "get", _) if argument(1).is_some() && !self.is_exact => [argument(1), None],
            ("urljoin" | "JoinPath", _) => [argument(0), argument(1)],
            ("URL", _) => [argument(0), None],
            // A function that only builds a path.
            _ => match self.program.function(call.callee).map(|function| (function, self.program.form(function))) {
                Some((function, Form::Function(returns))) if returns.len() == 1 => {
                    [Some(function.with(returns[0].value)), None]
                }
                _ => [None; 2],
            },
        };
        if parts[0].is_none() {
            self.write_unknown(call.site);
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
                '%' if characters.as_str().starts_with('(') => {
                    characters.by_ref().find(|&c| c == ')');
                    characters.next();
                    false
                }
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
pub(crate) fn method_in(word: &str) -> Option<&'static str> {
    const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
    let word = word.trim_start_matches("Method").trim_end_matches("Mapping").trim_end_matches("Form");
    METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(word))
}
