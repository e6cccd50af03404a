//! Matches a call against the rules of a `macro_rules!`, and writes out the tokens of the first rule that fits.
//!
//! Fragments are not parsed: each ends at the first token that may follow its kind. As in the compiler, a repetition
//! never gives back what it took. Every token keeps its span, which says whether the call or the rule spelled it.

use rustc_hash::FxHashMap;

use super::macros::is_name;
use super::tokens::{self, Class, Token, text_at};

/// Brackets and repetitions that are nested deeper do not match, which bounds the recursion.
const MAX_DEPTH: usize = 32;

enum Bound<'a, 't> {
    Fragment(&'a [Token<'t>]),
    Repeated(Vec<Self>),
}

type Bindings<'a, 't> = FxHashMap<&'t str, Bound<'a, 't>>;

/// `$(inside) separator operator`.
struct Repetition<'a, 't> {
    inside: &'a [Token<'t>],
    separator: &'a [Token<'t>],
    operator: &'t str,
    width: usize,
}

impl<'a, 't> Repetition<'a, 't> {
    fn starting(tokens: &'a [Token<'t>]) -> Option<Self> {
        let after = 1 + tokens.get(1).filter(|open| tokens[0].text == "$" && open.text == "(")?.width;
        // The lexer splits a separator such as `&&`.
        let last = (after..after + 3).find(|&at| matches!(text_at(tokens, at), "*" | "+" | "?"))?;
        let (inside, separator) = (tokens::inside(tokens, 1), &tokens[after..last]);
        Some(Self { inside, separator, operator: tokens[last].text, width: last + 1 })
    }
}

/// Does a limited amount of work in all, and after that expands nothing.
pub(super) struct Expander {
    steps_left: usize,
}

impl Expander {
    pub(super) const fn new(steps: usize) -> Self {
        Self { steps_left: steps }
    }

    /// What a call with these `arguments` stands for.
    pub(super) fn expand<'t>(&mut self, rules: &[Token<'t>], arguments: &[Token<'t>]) -> Option<Vec<Token<'t>>> {
        let patterns = tokens::outermost(rules).filter(|&at| text_at(rules, at + rules[at].width) == "=>");
        for at in patterns {
            self.spend(1)?;
            let mut bindings = Bindings::default();
            if self.matched(tokens::inside(rules, at), arguments, &mut bindings, 0) == Some(arguments.len()) {
                let mut written = Vec::new();
                let body = tokens::inside(rules, at + rules[at].width + 1);
                self.write(body, &bindings, &mut Vec::new(), &mut written)?;
                tokens::pair_brackets(&mut written);
                return Some(written);
            }
        }
        None
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        (self.steps_left > 0).then_some(())
    }

    /// How many tokens `pattern` takes from the start of `input`.
    fn matched<'a, 't>(
        &mut self,
        mut pattern: &[Token<'t>],
        input: &'a [Token<'t>],
        bindings: &mut Bindings<'a, 't>,
        depth: usize,
    ) -> Option<usize> {
        let mut taken = 0;
        while let Some(wanted) = pattern.first() {
            self.spend(1).filter(|()| depth < MAX_DEPTH)?;
            let rest = input.get(taken..)?;
            let (width, length) = if let Some(repetition) = Repetition::starting(pattern) {
                (repetition.width, self.repeated(&repetition, rest, bindings, depth + 1)?)
            } else if is_variable(wanted) && text_at(pattern, 1) == ":" {
                let fragment = rest.get(..fragment_length(text_at(pattern, 2), rest)?)?;
                self.spend(fragment.len())?;
                bindings.insert(wanted.text, Bound::Fragment(fragment));
                (3, fragment.len())
            } else {
                let (given, inside) =
                    (rest.first().filter(|given| given.text == wanted.text)?, tokens::inside(rest, 0));
                let length = self.matched(tokens::inside(pattern, 0), inside, bindings, depth + 1)?;
                (length == inside.len()).then_some((wanted.width, given.width))?
            };
            (pattern, taken) = (pattern.get(width..)?, taken + length);
        }
        Some(taken)
    }

    fn repeated<'a, 't>(
        &mut self,
        repetition: &Repetition<'_, 't>,
        input: &'a [Token<'t>],
        bindings: &mut Bindings<'a, 't>,
        depth: usize,
    ) -> Option<usize> {
        self.spend(repetition.width)?;
        let variables = repetition.inside.iter().filter(|token| is_variable(token));
        bindings.extend(variables.map(|variable| (variable.text, Bound::Repeated(Vec::new()))));
        let mut taken = 0;
        while taken == 0 || repetition.operator != "?" {
            let separator = if taken == 0 { &[] } else { repetition.separator };
            if !separator.iter().zip(taken..).all(|(token, at)| token.text == text_at(input, at)) {
                break;
            }
            let (start, mut round) = (taken + separator.len(), Bindings::default());
            let Some(length @ 1..) = self.matched(repetition.inside, input.get(start..)?, &mut round, depth) else {
                break;
            };
            taken = start + length;
            for (name, bound) in round {
                if let Some(Bound::Repeated(all)) = bindings.get_mut(name) {
                    all.push(bound);
                }
            }
        }
        (taken > 0 || repetition.operator != "+").then_some(taken)
    }

    /// `rounds` says how far each repetition around `body` has come.
    fn write<'t>(
        &mut self,
        mut body: &[Token<'t>],
        bindings: &Bindings<'_, 't>,
        rounds: &mut Vec<usize>,
        written: &mut Vec<Token<'t>>,
    ) -> Option<()> {
        while let Some(token) = body.first() {
            let Some(repetition) = Repetition::starting(body) else {
                let piece = match bound_in(bindings, token, rounds) {
                    Some(Bound::Fragment(fragment)) => fragment,
                    Some(Bound::Repeated(_)) => return None,
                    None => &body[..1],
                };
                self.spend(1 + piece.len())?;
                written.extend_from_slice(piece);
                body = &body[1..];
                continue;
            };
            self.spend(repetition.width).filter(|()| rounds.len() < MAX_DEPTH)?;
            let count = repetition.inside.iter().find_map(|token| match bound_in(bindings, token, rounds)? {
                Bound::Repeated(all) => Some(all.len()),
                Bound::Fragment(_) => None,
            })?;
            for round in 0..count {
                written.extend(repetition.separator.iter().filter(|_| round > 0));
                rounds.push(round);
                self.write(repetition.inside, bindings, rounds, written)?;
                rounds.pop();
            }
            body = &body[repetition.width..];
        }
        Some(())
    }
}

fn is_variable(token: &Token<'_>) -> bool {
    token.class == Class::Word && token.text.starts_with('$')
}

fn bound_in<'b, 'a, 't>(
    bindings: &'b Bindings<'a, 't>,
    variable: &Token<'t>,
    rounds: &[usize],
) -> Option<&'b Bound<'a, 't>> {
    rounds.iter().try_fold(bindings.get(variable.text)?, |bound, &round| match bound {
        Bound::Repeated(all) => all.get(round),
        Bound::Fragment(_) => Some(bound),
    })
}

/// How many tokens a fragment of this `kind` takes from the start of `input`.
fn fragment_length(kind: &str, input: &[Token<'_>]) -> Option<usize> {
    if kind == "vis" {
        let restriction = input.get(1).filter(|open| open.text == "(").map_or(0, |open| open.width);
        return Some(if text_at(input, 0) == "pub" { 1 + restriction } else { 0 });
    }
    let first = input.first()?;
    let is_literal = |token: &Token<'_>| {
        matches!(token.class, Class::Literal | Class::String) || matches!(token.text, "true" | "false")
    };
    match kind {
        "tt" => Some(first.width),
        "ident" => (first.class == Class::Word && first.text != "_").then_some(1),
        "lifetime" => first.text.starts_with('\'').then_some(1),
        "block" => (first.text == "{").then_some(first.width),
        "literal" => {
            let sign = usize::from(first.text == "-");
            is_literal(input.get(sign)?).then_some(sign + 1)
        }
        "item" => {
            tokens::outermost(input).find(|&at| matches!(input[at].text, ";" | "{")).map(|at| at + input[at].width)
        }
        "ty" | "path" if !is_literal(first) => length_before(input, &["=", "|", ">", "{", "as", "where"], true),
        "expr" | "expr_2021" | "stmt" | "meta" => length_before(input, &[], false),
        "pat" => length_before(input, &["=", "if", "in"], false),
        "pat_param" => length_before(input, &["=", "if", "in", "|"], false),
        _ => None,
    }
}

/// The length of a type, expression or pattern. It ends at one of `ends`, or where none of them could go on.
fn length_before(input: &[Token<'_>], ends: &[&str], is_type: bool) -> Option<usize> {
    if matches!(text_at(input, 0), "@" | "#" | "=" | "." | "+" | "?") {
        return None;
    }
    let (mut angles, mut before) = (0_usize, None::<&Token<'_>>);
    let end = tokens::outermost(input).find(|&at| {
        let token = &input[at];
        let before = before.replace(token);
        match token.text {
            "<" if is_type || angles > 0 || before.is_none_or(|before| before.text == "::") => angles += 1,
            ">" if angles > 0 => angles -= 1,
            _ if angles > 0 => {}
            "," | ";" | ":" | "=>" => return true,
            "->" => return before.is_none_or(|before| !matches!(before.text, "(" | "|")),
            text => return ends.contains(&text) || (is_name(token) && before.is_some_and(is_name)),
        }
        false
    });
    Some(end.unwrap_or(input.len())).filter(|&length| length > 0)
}
