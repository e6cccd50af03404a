//! A helper method as source text, in the layout of the method that it will follow.

use depgraph_core::Language;

use crate::text::{has_word, is_listed, words};

/// The method that a helper follows and imitates.
pub(super) struct Model<'t> {
    pub language: Language,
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

pub(super) struct Helper {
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
    /// What the helper's body calls its receiver, and how Go declares that.
    pub(super) fn own_name(&self) -> (&str, String) {
        match (self.language, self.receiver.split_once(' ')) {
            (Language::Go, Some((name, _))) if name != "_" => (name, self.receiver.to_owned()),
            (Language::Go, unnamed) => ("owner", format!("owner {}", unnamed.map_or(self.receiver, |(_, ty)| ty))),
            (Language::Python | Language::Rust, _) => ("self", String::new()),
            _ => ("this", String::new()),
        }
    }

    fn visibility(&self) -> String {
        let signature = self.head.lines().filter(|line| !line.trim_start().starts_with(['/', '*', '#']));
        let signature = signature.collect::<Vec<_>>().join(" ");
        let found = match self.language {
            Language::Rust => signature.split_whitespace().next().filter(|word| word.starts_with("pub")),
            _ if self.in_interface => Some("default"),
            _ => words(&signature).map(|(_, word)| word).find(|word| is_listed("public protected private", word)),
        };
        found.map(|word| format!("{word} ")).unwrap_or_default()
    }

    /// The helper, as whole lines that start with a blank one.
    pub(super) fn write(&self, helper: &Helper) -> String {
        let Helper { name, opening, calls, .. } = helper;
        let (indent, step, visibility) = (&self.indent, self.step, self.visibility());
        let (this, go_receiver) = self.own_name();
        let chain = format!("{opening}{this}.{calls}");
        let parameter = |(name, ty): &(String, Option<String>)| match (ty, self.language) {
            (None, _) => name.clone(),
            (Some(ty), Language::Go) => format!("{name} {ty}"),
            (Some(ty), Language::Java) => format!("{ty} {name}"),
            (Some(ty), _) => format!("{name}: {ty}"),
        };
        let receiver = match self.language {
            Language::Python => Some("self".to_owned()),
            Language::Rust => Some(self.receiver.trim_start_matches("mut ").to_owned()),
            _ => None,
        };
        let parameters =
            receiver.into_iter().chain(helper.parameters.iter().map(parameter)).collect::<Vec<_>>().join(", ");
        let result = |mark: &str| helper.result.as_ref().map(|ty| format!("{mark}{ty}")).unwrap_or_default();
        let asynchrony = if helper.is_async { "async " } else { "" };
        let gives = if matches!(helper.result.as_deref(), Some("void" | "None")) { "" } else { "return " };
        let (head, body) = match self.language {
            Language::Python => {
                let result = result(" -> ");
                return format!(
                    "\n{indent}{asynchrony}def {name}({parameters}){result}:\n{indent}{step}{gives}{chain}\n"
                );
            }
            Language::Go => {
                let gives = if helper.result.is_some() { "return " } else { "" };
                (format!("func ({go_receiver}) {name}({parameters}){}", result(" ")), format!("{gives}{chain}"))
            }
            Language::Rust => {
                let end = if helper.result.is_some() { "" } else { ";" };
                (format!("{visibility}{asynchrony}fn {name}({parameters}){}", result(" -> ")), format!("{chain}{end}"))
            }
            Language::Java => {
                let throws = if helper.throws.is_empty() {
                    String::new()
                } else {
                    format!(" throws {}", helper.throws.join(", "))
                };
                let chain = if has_word(self.body, "this") { &chain } else { calls };
                (format!("{visibility}{} {name}({parameters}){throws}", result("")), format!("{gives}{chain};"))
            }
            _ => {
                let end = if self.semicolons { ";" } else { "" };
                (
                    format!("{visibility}{asynchrony}{name}({parameters}){}", result(": ")),
                    format!("{gives}{chain}{end}"),
                )
            }
        };
        let has_brace_below = self.body.starts_with('{') && self.head.trim_end_matches([' ', '\t']).ends_with('\n');
        let brace = if has_brace_below { format!("\n{indent}{{") } else { " {".to_owned() };
        // Some projects fail their build on a public method with no documentation.
        let comment = match self.language {
            Language::Go if self.is_documented => format!("// {name} forwards to {calls}.\n"),
            Language::Rust if self.is_documented => format!("{indent}/// Forwards to `{calls}`.\n"),
            Language::Java if self.is_documented => format!("{indent}/** Forwards to {{@code {calls}}}. */\n"),
            _ => String::new(),
        };
        format!("\n{comment}{indent}{head}{brace}\n{indent}{step}{body}\n{indent}}}\n")
    }
}
