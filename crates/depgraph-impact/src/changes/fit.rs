//! Whether the arguments of a call fit a list of parameters.

use depgraph_core::{Arguments, Language, Parameter, ParameterKind};

/// Why the call is certain to be refused, in words that follow the function's name. `None` if it may fit.
pub(super) fn misfit(parameters: &[Parameter], arguments: &Arguments, language: Language) -> Option<String> {
    let has = |kind| parameters.iter().any(|parameter| parameter.kind == kind);
    let by_position =
        |parameter: &&Parameter| matches!(parameter.kind, ParameterKind::Positional | ParameterKind::Either);
    let by_name = |parameter: &Parameter| matches!(parameter.kind, ParameterKind::Either | ParameterKind::Keyword);
    let slots = parameters.iter().filter(by_position).count();
    // Ruby gathers keywords into a hash for a method that takes none.
    let as_hash = language == Language::Ruby && !has(ParameterKind::Keyword) && !has(ParameterKind::KeywordRest);
    let keywords = if as_hash { &[][..] } else { &arguments.keywords[..] };
    let given = arguments.positional as usize + usize::from(as_hash && !arguments.keywords.is_empty());

    // PHP collects unknown names in a variadic parameter, and ignores extra positional arguments.
    let any_keyword = has(ParameterKind::KeywordRest) || (language == Language::Php && has(ParameterKind::Rest));
    let unknown = |keyword: &str| !parameters.iter().any(|parameter| by_name(parameter) && *parameter.name == *keyword);
    if let Some(keyword) = keywords.iter().find(|keyword| unknown(keyword)).filter(|_| !any_keyword) {
        return Some(format!("no longer takes `{keyword}` by name"));
    }
    if arguments.open {
        return None;
    }
    if given > slots && !has(ParameterKind::Rest) && language != Language::Php {
        let plural = if slots == 1 { "" } else { "s" };
        return Some(format!("now takes {slots} positional argument{plural}, not {given}"));
    }
    let named = |parameter: &Parameter| by_name(parameter) && keywords.contains(&parameter.name);
    let filled = || parameters.iter().filter(by_position).take(given);
    if let Some(twice) = filled().find(|parameter| named(parameter)).filter(|_| language == Language::Python) {
        return Some(format!("now gets `{}` both by position and by name", twice.name));
    }
    // Kotlin's trailing lambda and Ruby's optional parameters let an argument skip to a later required one.
    let mut spare = match language {
        Language::Kotlin | Language::Ruby => filled().filter(|parameter| parameter.optional).count(),
        _ => 0,
    };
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
    fn check(parameters: &str, positional: u32, keywords: &[&str], language: Language) -> Option<String> {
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
        misfit(&list, &Arguments::new(positional, keywords.iter().map(|&name| name.into()).collect(), false), language)
    }

    #[test]
    fn a_call_is_refused_only_by_the_rules_of_its_language() {
        use Language::{Kotlin, Php, Python, Ruby};
        for (parameters, positional, keywords, language, expected) in [
            ("a b", 1, &[][..], Python, Some("now requires `b`")),
            ("a b", 1, &["b"], Python, None),
            ("a b=", 1, &[], Python, None),
            ("a", 2, &[], Python, Some("now takes 1 positional argument, not 2")),
            ("a *rest", 5, &[], Python, None),
            ("a * b", 1, &[], Python, Some("now requires `b`")),
            ("a b=", 1, &["c"], Python, Some("no longer takes `c` by name")),
            ("a **rest", 1, &["c"], Python, None),
            ("b a=", 1, &["b"], Python, Some("now gets `b` both by position and by name")),
            ("a", 2, &[], Php, None),
            ("a options", 1, &["c"], Ruby, None),
            ("a= block", 1, &[], Kotlin, None),
            ("a block", 1, &[], Kotlin, Some("now requires `block`")),
        ] {
            assert_eq!(check(parameters, positional, keywords, language).as_deref(), expected, "{parameters}");
        }
    }
}
