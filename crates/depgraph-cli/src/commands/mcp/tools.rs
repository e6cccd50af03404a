//! The tools, as data. A call becomes a command line, so it is checked and answered exactly as that would be.

use clap::Parser;
use rmcp::model::{JsonObject, ToolAnnotations};
use serde_json::{Value, json};

use crate::args::Cli;
use crate::error::{Error, Result};

pub struct Tool {
    pub name: &'static str,
    command: &'static str,
    description: &'static str,
    parameters: &'static [Parameter],
}

/// A name, a form and a description.
struct Parameter(&'static str, Form, &'static str);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Required,
    Optional,
    List,
    /// The rest are flags of the same name.
    Text,
    OneOf(&'static [&'static str]),
    Number,
    Switch,
}

/// A checked call.
pub struct Call {
    pub cli: Cli,
    pub page: usize,
}

/// Every tool takes these.
const COMMON: &[Parameter] = &[
    Parameter("verbose", Form::Switch, "List everything, not only the first few of each kind"),
    Parameter(PAGE, Form::Number, "Which page of a long answer. The default is 1"),
];
const PAGE: &str = "page";
const TARGETS: Parameter = Parameter(
    "targets",
    Form::List,
    "Files, folders, domains or symbols: `name`, `Class.method`, `FILE::name` or `FILE:LINE`",
);
const CHANGED: Parameter = Parameter(
    "changed",
    Form::Text,
    "Instead of targets, what changed since this git revision. `HEAD` is uncommitted work",
);

pub static TOOLS: &[Tool] = &[
    Tool {
        name: "overview",
        command: "deps",
        description: "The project's domains, their coupling, its cycles and its health; or what one domain uses and is used by.",
        parameters: &[Parameter("domain", Form::Optional, "A domain that the overview names")],
    },
    Tool {
        name: "cycles",
        command: "cycles",
        description: "Every group of files, modules or domains that depend on each other, and the fewest imports to cut.",
        parameters: &[Parameter(
            "level",
            Form::OneOf(&["file", "module", "domain"]),
            "One level, in more detail. The default is all three",
        )],
    },
    Tool {
        name: "why",
        command: "why",
        description: "The shortest chain of imports by which one part of the project depends on another, with its lines.",
        parameters: &[
            Parameter("from", Form::Required, "The file, folder or domain that depends"),
            Parameter("to", Form::Required, "The file, folder or domain that it depends on"),
        ],
    },
    Tool {
        name: "impact",
        command: "impact",
        description: "What a change reaches, which lines it certainly breaks, how risky it is, and which tests cover it.",
        parameters: &[TARGETS, CHANGED, Parameter("depth", Form::Number, "How many steps to follow. The default is 3")],
    },
    Tool {
        name: "tests",
        command: "tests",
        description: "The test files that can reach some code or a change, nearest first, each with the reason.",
        parameters: &[TARGETS, CHANGED],
    },
    Tool {
        name: "untangle",
        command: "untangle",
        description: "Method chains, hubs, import cycles and god classes, each with why it matters and a fix. It edits nothing.",
        parameters: &[Parameter("path", Form::Optional, "A file or folder. The default is the whole project")],
    },
    Tool {
        name: "check",
        command: "check",
        description: "The violations of the architecture rules in depgraph.toml that the baseline does not know.",
        parameters: &[Parameter("since", Form::Text, "Instead of the baseline, compare with this git revision")],
    },
];

impl Form {
    fn schema(self) -> Value {
        match self {
            Self::List => json!({ "type": "array", "items": { "type": "string" } }),
            Self::OneOf(values) => json!({ "type": "string", "enum": values }),
            Self::Number => json!({ "type": "integer", "minimum": 1 }),
            Self::Switch => json!({ "type": "boolean" }),
            Self::Required | Self::Optional | Self::Text => json!({ "type": "string" }),
        }
    }

    fn expected(self) -> String {
        match self {
            Self::List => "a list of strings".to_owned(),
            Self::OneOf(values) => format!("one of {}", values.join(", ")),
            Self::Number => "a whole number from 1".to_owned(),
            Self::Switch => "true or false".to_owned(),
            Self::Required | Self::Optional | Self::Text => "a string".to_owned(),
        }
    }
}

impl Tool {
    fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().chain(COMMON)
    }

    pub fn describe(&self) -> rmcp::model::Tool {
        let property = |&Parameter(name, form, description): &Parameter| {
            let mut schema = form.schema();
            schema["description"] = description.into();
            (name.to_owned(), schema)
        };
        let required = self.parameters().filter(|parameter| parameter.1 == Form::Required).map(|parameter| parameter.0);
        let schema = [
            ("type", "object".into()),
            ("properties", self.parameters().map(property).collect::<JsonObject>().into()),
            ("required", required.collect()),
            ("additionalProperties", Value::Bool(false)),
        ];
        let schema: JsonObject = schema.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
        rmcp::model::Tool::new(self.name, self.description, schema)
            .with_annotations(ToolAnnotations::new().read_only(true).idempotent(true).open_world(false))
    }

    /// Values follow `=` or `--`, so none can become a flag such as `--fix` or `--root`.
    pub fn call(&self, arguments: &JsonObject) -> Result<Call> {
        self.check_names(arguments)?;
        let (mut words, mut operands) = (vec!["depgraph".to_owned(), self.command.to_owned()], vec!["--".to_owned()]);
        let mut page = 1;
        for &Parameter(name, form, _) in self.parameters() {
            let value = arguments.get(name).unwrap_or(&Value::Null);
            let misfit = || Error::new(format!("`{name}` must be {}, not {value}", form.expected()));
            match (form, value) {
                (Form::Required, _) if is_blank(value) => return Err(Error::new(format!("`{name}` is missing"))),
                _ if is_blank(value) => {}
                (Form::Switch, Value::Bool(is_on)) => words.extend(is_on.then(|| format!("--{name}"))),
                (Form::Text, Value::String(text)) => words.push(format!("--{name}={text}")),
                (Form::OneOf(values), Value::String(text)) if values.contains(&text.as_str()) => {
                    words.push(format!("--{name}={text}"));
                }
                (Form::Number, _) => {
                    let number = value.as_u64().and_then(|number| u32::try_from(number).ok());
                    match number.filter(|&number| number > 0).ok_or_else(misfit)? {
                        number if name == PAGE => page = number as usize,
                        number => words.push(format!("--{name}={number}")),
                    }
                }
                (Form::Required | Form::Optional | Form::List, Value::String(text)) => operands.push(text.clone()),
                (Form::List, Value::Array(items)) if items.iter().all(Value::is_string) => {
                    operands.extend(items.iter().filter_map(Value::as_str).map(String::from));
                }
                _ => return Err(misfit()),
            }
        }
        let cli = Cli::try_parse_from(words.into_iter().chain(operands));
        Ok(Call { cli: cli.map_err(|error| Error::new(error.kind().to_string()))?, page })
    }

    fn check_names(&self, arguments: &JsonObject) -> Result<()> {
        let names = || self.parameters().map(|parameter| parameter.0);
        if let Some(unknown) = arguments.keys().find(|key| !names().any(|name| name == *key)) {
            let error = Error::new(format!("`{}` has no argument `{unknown}`", self.name));
            let help = format!("its arguments are {}", names().collect::<Vec<_>>().join(", "));
            return Err(error.help(help).suggest(unknown, names()));
        }
        let is_given = |parameter: Parameter| arguments.get(parameter.0).is_some_and(|value| !is_blank(value));
        if names().any(|name| name == TARGETS.0) && is_given(TARGETS) == is_given(CHANGED) {
            return Err(
                Error::new("give either `targets` or `changed`").help("`changed`: \"HEAD\" is uncommitted work")
            );
        }
        Ok(())
    }
}

/// Some models fill in every argument, with an empty value for those that they do not mean.
fn is_blank(value: &Value) -> bool {
    value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Descriptions may improve. Names and types may only grow.
    #[test]
    fn the_tools_are_as_released() {
        let mut lines = Vec::new();
        for tool in TOOLS.iter().map(Tool::describe) {
            lines.push(format!("{}, which requires {}", tool.name, tool.input_schema["required"]));
            for (name, mut schema) in tool.input_schema["properties"].as_object().unwrap().clone() {
                schema.as_object_mut().unwrap().remove("description").unwrap();
                lines.push(format!("  {name}: {schema}"));
            }
        }
        insta::with_settings!({ prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!("tools", lines.join("\n"));
        });
    }

    #[test]
    fn every_argument_is_one_that_its_command_takes() {
        for tool in TOOLS {
            for other_subject in [TARGETS.0, CHANGED.0] {
                let sample = |&Parameter(name, form, _): &Parameter| match form {
                    Form::OneOf(values) => (name.to_owned(), json!(values[0])),
                    Form::Number => (name.to_owned(), json!(2)),
                    Form::Switch => (name.to_owned(), json!(true)),
                    _ => (name.to_owned(), json!("--help")),
                };
                let arguments = tool.parameters().filter(|parameter| parameter.0 != other_subject).map(sample);
                let call = tool.call(&arguments.collect()).unwrap();
                assert!(call.cli.global.verbose && call.page == 2, "{}", tool.name);
            }
        }
    }
}
