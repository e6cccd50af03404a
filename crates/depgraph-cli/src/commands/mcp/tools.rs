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
    Number,
    Switch,
}

const VERBOSE: Parameter = Parameter("verbose", Form::Switch, "List everything, not only the first few of each kind");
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
        parameters: &[Parameter("domain", Form::Optional, "A domain that the overview names"), VERBOSE],
    },
    Tool {
        name: "cycles",
        command: "cycles",
        description: "Every group of files, modules or domains that depend on each other, and the fewest imports to cut.",
        parameters: &[
            Parameter("level", Form::Text, "`file`, `module` or `domain`. The default is all three"),
            VERBOSE,
        ],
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
        parameters: &[
            TARGETS,
            CHANGED,
            Parameter("depth", Form::Number, "How many steps to follow. The default is 3"),
            VERBOSE,
        ],
    },
    Tool {
        name: "tests",
        command: "tests",
        description: "The test files that can reach some code or a change, nearest first, each with the reason.",
        parameters: &[TARGETS, CHANGED, VERBOSE],
    },
    Tool {
        name: "untangle",
        command: "untangle",
        description: "Method chains, hubs, import cycles and god classes, each with why it matters and a fix. It edits nothing.",
        parameters: &[Parameter("path", Form::Optional, "A file or folder. The default is the whole project"), VERBOSE],
    },
    Tool {
        name: "check",
        command: "check",
        description: "The violations of the architecture rules in depgraph.toml that the baseline does not know.",
        parameters: &[
            Parameter("since", Form::Text, "Instead of the baseline, compare with this git revision"),
            VERBOSE,
        ],
    },
];

impl Form {
    fn schema(self) -> Value {
        match self {
            Self::List => json!({ "type": "array", "items": { "type": "string" } }),
            Self::Number => json!({ "type": "integer" }),
            Self::Switch => json!({ "type": "boolean" }),
            Self::Required | Self::Optional | Self::Text => json!({ "type": "string" }),
        }
    }
}

impl Tool {
    pub fn describe(&self) -> rmcp::model::Tool {
        let property = |&Parameter(name, form, description): &Parameter| {
            let mut schema = form.schema();
            schema["description"] = description.into();
            (name.to_owned(), schema)
        };
        let required =
            self.parameters.iter().filter(|parameter| parameter.1 == Form::Required).map(|parameter| parameter.0);
        let schema = [
            ("type", "object".into()),
            ("properties", self.parameters.iter().map(property).collect::<JsonObject>().into()),
            ("required", required.collect()),
            ("additionalProperties", Value::Bool(false)),
        ];
        let schema: JsonObject = schema.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
        rmcp::model::Tool::new(self.name, self.description, schema)
            .with_annotations(ToolAnnotations::new().read_only(true).idempotent(true).open_world(false))
    }

    /// Values follow `=` or `--`, so none can become a flag such as `--fix` or `--root`.
    pub fn command_line(&self, arguments: &JsonObject) -> Result<Cli> {
        let names = || self.parameters.iter().map(|parameter| parameter.0);
        if let Some(unknown) = arguments.keys().find(|key| !names().any(|name| name == *key)) {
            return Err(Error::new(format!("`{}` has no argument `{unknown}`", self.name)).suggest(unknown, names()));
        }
        let (mut words, mut operands) = (vec!["depgraph".to_owned(), self.command.to_owned()], vec!["--".to_owned()]);
        for &Parameter(name, form, _) in self.parameters {
            match (form, arguments.get(name).unwrap_or(&Value::Null)) {
                (Form::Required, Value::Null) => return Err(Error::new(format!("`{name}` is missing"))),
                (_, Value::Null) | (Form::Switch, Value::Bool(false)) => {}
                (Form::Switch, Value::Bool(true)) => words.push(format!("--{name}")),
                (Form::Text, Value::String(text)) => words.push(format!("--{name}={text}")),
                (Form::Number, Value::Number(number)) => words.push(format!("--{name}={number}")),
                (Form::Required | Form::Optional | Form::List, Value::String(text)) => operands.push(text.clone()),
                (Form::List, Value::Array(items)) if items.iter().all(Value::is_string) => {
                    operands.extend(items.iter().filter_map(Value::as_str).map(String::from));
                }
                _ => return Err(Error::new(format!("`{name}` must fit {}", form.schema()))),
            }
        }
        Cli::try_parse_from(words.into_iter().chain(operands)).map_err(|error| {
            let message = error.render().to_string();
            let cause: Vec<&str> = message.lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
            Error::new(cause.join(" ").trim_start_matches("error: "))
        })
    }
}
