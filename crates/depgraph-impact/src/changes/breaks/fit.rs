//! Whether the arguments of a call fit a list of parameters.

use depgraph_core::traits::Calls;
use depgraph_core::{Arguments, Parameter, ParameterKind};

/// Why the call is certain to be refused, in words that follow the function's name. `None` if it may fit.
pub(super) fn misfit(parameters: &[Parameter], arguments: &Arguments, rules: &Calls) -> Option<String> {
    let has = |kind| parameters.iter().any(|parameter| parameter.kind == kind);
    let by_position =
        |parameter: &&Parameter| matches!(parameter.kind, ParameterKind::Positional | ParameterKind::Either);
    let by_name = |parameter: &Parameter| matches!(parameter.kind, ParameterKind::Either | ParameterKind::Keyword);
    let slots = parameters.iter().filter(by_position).count();
    let as_hash = rules.gathers_keywords && !has(ParameterKind::Keyword) && !has(ParameterKind::KeywordRest);
    let keywords = if as_hash { &[][..] } else { &arguments.keywords[..] };
    let given = arguments.positional as usize + usize::from(as_hash && !arguments.keywords.is_empty());

    let any_keyword = has(ParameterKind::KeywordRest) || (rules.rest_takes_keywords && has(ParameterKind::Rest));
    let unknown = |keyword: &str| !parameters.iter().any(|parameter| by_name(parameter) && *parameter.name == *keyword);
    if let Some(keyword) = keywords.iter().find(|keyword| unknown(keyword)).filter(|_| !any_keyword) {
        return Some(format!("no longer takes `{keyword}` by name"));
    }
    if arguments.open {
        // A call that stands for all the arguments gives at least one.
        let is_too_many = rules.has_several_results && given > 0 && parameters.is_empty();
        return is_too_many.then(|| "now takes no arguments".to_owned());
    }
    if given > slots && !has(ParameterKind::Rest) && !rules.ignores_extra_arguments {
        let plural = if slots == 1 { "" } else { "s" };
        return Some(format!("now takes {slots} positional argument{plural}, not {given}"));
    }
    let named = |parameter: &Parameter| by_name(parameter) && keywords.contains(&parameter.name);
    let filled = || parameters.iter().filter(by_position).take(given);
    if let Some(twice) = filled().find(|parameter| named(parameter)).filter(|_| rules.refuses_repeats) {
        return Some(format!("now gets `{}` both by position and by name", twice.name));
    }
    let mut spare = if rules.skips_optional { filled().filter(|parameter| parameter.optional).count() } else { 0 };
    let keyword_only = parameters.iter().filter(|parameter| parameter.kind == ParameterKind::Keyword);
    let unfilled = parameters.iter().filter(by_position).skip(given).chain(keyword_only);
    for parameter in unfilled.filter(|parameter| !parameter.optional && !named(parameter)) {
        if spare > 0 && parameter.kind != ParameterKind::Keyword {
            spare -= 1;
        } else if parameter.name.is_empty() {
            return Some("now requires another argument".to_owned());
        } else {
            return Some(format!("now requires `{}`", parameter.name));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `a` is required, `a=` optional, `*` starts the keyword-only ones, and `*a` and `**a` take the rest.
    fn check(parameters: &str, positional: u32, keywords: &[&str], rules: &Calls) -> Option<String> {
        let mut kind = ParameterKind::Either;
        let mut list = Vec::new();
        for text in parameters.split_whitespace() {
            let name = text.trim_matches(['*', '=']);
            if text.starts_with("**") {
                list.push(Parameter::new(name, ParameterKind::KeywordRest, true));
            } else if text.starts_with('*') {
                list.extend((text != "*").then(|| Parameter::new(name, ParameterKind::Rest, true)));
                kind = ParameterKind::Keyword;
            } else {
                list.push(Parameter::new(name, kind, text.ends_with('=')));
            }
        }
        misfit(&list, &Arguments::new(positional, keywords.iter().map(|&name| name.into()).collect(), false), rules)
    }

    #[test]
    fn a_call_is_refused_only_by_the_rules_of_its_language() {
        let python = &Calls { refuses_repeats: true, ..Calls::NEUTRAL };
        let php = &Calls { rest_takes_keywords: true, ignores_extra_arguments: true, ..Calls::NEUTRAL };
        let ruby = &Calls { gathers_keywords: true, skips_optional: true, ..Calls::NEUTRAL };
        let kotlin = &Calls { skips_optional: true, ..Calls::NEUTRAL };
        for (parameters, positional, keywords, rules, expected) in [
            ("a b", 1, &[][..], python, Some("now requires `b`")),
            ("a b", 1, &["b"], python, None),
            ("a b=", 1, &[], python, None),
            ("a", 2, &[], python, Some("now takes 1 positional argument, not 2")),
            ("a *rest", 5, &[], python, None),
            ("a * b", 1, &[], python, Some("now requires `b`")),
            ("a b=", 1, &["c"], python, Some("no longer takes `c` by name")),
            ("a **rest", 1, &["c"], python, None),
            ("b a=", 1, &["b"], python, Some("now gets `b` both by position and by name")),
            ("a", 2, &[], php, None),
            ("a options", 1, &["c"], ruby, None),
            ("a= block", 1, &[], kotlin, None),
            ("a block", 1, &[], kotlin, Some("now requires `block`")),
        ] {
            assert_eq!(check(parameters, positional, keywords, rules).as_deref(), expected, "{parameters}");
        }
    }
}
