//! A helper method as source text, in the layout of the method that it will follow.

use crate::text::{is_listed, words};

/// The method that a helper follows and imitates.
pub(crate) struct Model<'t> {
    /// From the start of the method to its body.
    pub head: &'t str,
    pub body: &'t str,
    pub receiver: &'t str,
    pub indent: String,
    /// One level of indentation.
    pub step: &'t str,
    pub in_interface: bool,
    pub is_documented: bool,
    pub semicolons: bool,
}

pub(crate) struct Helper {
    pub name: String,
    /// Each name, with its type if it needs one.
    pub parameters: Vec<(String, Option<String>)>,
    pub result: Option<String>,
    pub throws: Vec<String>,
    pub is_async: bool,
    /// What precedes the receiver, such as `(await `.
    pub opening: String,
    /// The calls, from the first name on.
    pub calls: String,
}

impl Model<'_> {
    /// The head on one line, without its comments and attributes.
    pub(crate) fn signature(&self) -> String {
        let code = self.head.lines().filter(|line| !line.trim_start().starts_with(['/', '*', '#']));
        code.collect::<Vec<_>>().join(" ")
    }

    /// With a space after it, if there is one.
    pub(crate) fn access_modifier(&self) -> String {
        let signature = self.signature();
        let found = words(&signature).find(|(_, word)| is_listed("public protected private", word));
        found.map(|(_, word)| format!("{word} ")).unwrap_or_default()
    }

    /// A method with a body of one line, as whole lines that start with a blank one.
    pub(crate) fn with_braces(&self, comment: Option<&str>, head: &str, body: &str) -> String {
        let Self { indent, step, .. } = self;
        let has_brace_below = self.body.starts_with('{') && self.head.trim_end_matches([' ', '\t']).ends_with('\n');
        let brace = if has_brace_below { format!("\n{indent}{{") } else { " {".to_owned() };
        // Some projects fail their build on a public method with no documentation.
        let comment = match comment {
            Some(comment) if self.is_documented => format!("{indent}{comment}\n"),
            _ => String::new(),
        };
        format!("\n{comment}{indent}{head}{brace}\n{indent}{step}{body}\n{indent}}}\n")
    }
}

impl Helper {
    /// The expression that makes the calls.
    pub(crate) fn chain_on(&self, receiver: &str) -> String {
        format!("{}{receiver}.{}", self.opening, self.calls)
    }

    /// `with_type` writes a name and its type.
    pub(crate) fn parameter_list(&self, receiver: Option<&str>, with_type: fn(&str, &str) -> String) -> String {
        let mut list = Vec::from_iter(receiver.map(str::to_owned));
        for (name, ty) in &self.parameters {
            list.push(ty.as_ref().map_or_else(|| name.clone(), |ty| with_type(name, ty)));
        }
        list.join(", ")
    }

    /// The result's type after `mark`, or nothing.
    pub(crate) fn result_after(&self, mark: &str) -> String {
        self.result.as_ref().map(|ty| format!("{mark}{ty}")).unwrap_or_default()
    }

    pub(crate) fn async_keyword(&self) -> &'static str {
        if self.is_async { "async " } else { "" }
    }

    /// Nothing if the result's type says that there is no value.
    pub(crate) fn return_keyword(&self) -> &'static str {
        if matches!(self.result.as_deref(), Some("void" | "None")) { "" } else { "return " }
    }
}
