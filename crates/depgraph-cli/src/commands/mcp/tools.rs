//! The tools, as data: the arguments of each, and the question that it puts to the engine.

use depgraph_engine::{Error, ErrorKind, ImpactOptions, Known, Result, Snapshot};
use rmcp::model::{JsonObject, ToolAnnotations};
use serde_json::{Value, json};

use super::call::Call;

pub struct Tool {
    pub name: &'static str,
    description: &'static str,
    parameters: &'static [Parameter],
    pub ask: fn(&Snapshot, &Call) -> Result<String>,
}

/// A name, a form and a description.
struct Parameter(&'static str, Form, &'static str);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Required,
    Optional,
    List,
    OneOf(&'static [&'static str]),
    Number,
    Switch,
}

/// Every tool takes these.
const COMMON: &[Parameter] = &[
    Parameter("verbose", Form::Switch, "List everything, not only the first few of each kind"),
    Parameter("page", Form::Number, "Which page of a long answer. The default is 1"),
];
const TARGETS: Parameter = Parameter(
    "targets",
    Form::List,
    "Files, folders, domains or symbols: `name`, `Class.method`, `FILE::name` or `FILE:LINE`",
);
const CHANGED: Parameter = Parameter(
    "changed",
    Form::Optional,
    "Instead of targets, what changed since this git revision. `HEAD` is uncommitted work",
);

pub static TOOLS: &[Tool] = &[
    Tool {
        name: "overview",
        description: "The project's domains, their coupling, its cycles and its health; or what one domain uses and is used by.",
        parameters: &[Parameter("domain", Form::Optional, "A domain that the overview names")],
        ask: |snapshot, call| call.text(&snapshot.overview(call.domain.as_deref())?),
    },
    Tool {
        name: "cycles",
        description: "Every group of files, modules or domains that depend on each other, and the fewest imports to cut.",
        parameters: &[Parameter(
            "level",
            Form::OneOf(&["file", "module", "domain"]),
            "One level, in more detail. The default is all three",
        )],
        ask: |snapshot, call| call.text(&snapshot.cycles(call.level(), None)?),
    },
    Tool {
        name: "why",
        description: "The shortest chain of imports by which one part of the project depends on another, with its lines.",
        parameters: &[
            Parameter("from", Form::Required, "The file, folder or domain that depends"),
            Parameter("to", Form::Required, "The file, folder or domain that it depends on"),
        ],
        ask: |snapshot, call| call.text(&snapshot.why(&call.from, &call.to)?),
    },
    Tool {
        name: "impact",
        description: "What a change reaches, which lines it certainly breaks, how risky it is, and which tests cover it.",
        parameters: &[TARGETS, CHANGED, Parameter("depth", Form::Number, "How many steps to follow. The default is 3")],
        ask: |snapshot, call| {
            let mut options = ImpactOptions::default();
            options.depth = call.depth.unwrap_or(options.depth);
            call.text(&snapshot.impact(&call.subject(), &options)?)
        },
    },
    Tool {
        name: "tests",
        description: "The test files that can reach some code or a change, nearest first, each with the reason.",
        parameters: &[TARGETS, CHANGED],
        ask: |snapshot, call| call.text(&snapshot.tests(&call.subject())?),
    },
    Tool {
        name: "untangle",
        description: "Method chains, hubs, import cycles and god classes, each with why it matters and a fix. It edits nothing.",
        parameters: &[Parameter("path", Form::Optional, "A file or folder. The default is the whole project")],
        ask: |snapshot, call| call.text(&snapshot.untangle(call.path.as_deref())?),
    },
    Tool {
        name: "check",
        description: "The violations of the architecture rules in depgraph.toml that the baseline does not know.",
        parameters: &[Parameter("since", Form::Optional, "Instead of the baseline, compare with this git revision")],
        ask: |snapshot, call| call.text(&snapshot.check(call.since.as_deref().map_or(Known::Baseline, Known::Since))?),
    },
];

impl Form {
    fn schema(self) -> Value {
        match self {
            Self::List => json!({ "type": "array", "items": { "type": "string" } }),
            Self::OneOf(values) => json!({ "type": "string", "enum": values }),
            Self::Number => json!({ "type": "integer", "minimum": 1 }),
            Self::Switch => json!({ "type": "boolean" }),
            Self::Required | Self::Optional => json!({ "type": "string" }),
        }
    }

    /// `value` as the schema has it, if it fits. A lone string will do for a list.
    fn accept(self, value: &Value) -> Option<Value> {
        let fits = match (self, value) {
            (Self::List, Value::String(_)) => return Some(json!([value])),
            (Self::List, Value::Array(items)) => items.iter().all(Value::is_string),
            (Self::OneOf(values), Value::String(text)) => values.contains(&text.as_str()),
            (Self::Number, _) => value.as_u64().is_some_and(|number| (1..=u32::MAX.into()).contains(&number)),
            (Self::Switch, Value::Bool(_)) | (Self::Required | Self::Optional, Value::String(_)) => true,
            _ => false,
        };
        fits.then(|| value.clone())
    }

    fn expected(self) -> String {
        match self {
            Self::List => "a list of strings".to_owned(),
            Self::OneOf(values) => format!("one of {}", values.join(", ")),
            Self::Number => "a whole number from 1".to_owned(),
            Self::Switch => "true or false".to_owned(),
            Self::Required | Self::Optional => "a string".to_owned(),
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

    /// The call that `arguments` make, if they fit the parameters.
    pub fn call(&self, arguments: &JsonObject) -> Result<Call> {
        self.check_names(arguments)?;
        let mut given = JsonObject::new();
        for &Parameter(name, form, _) in self.parameters() {
            match arguments.get(name).filter(|value| !is_blank(value)) {
                Some(value) => {
                    let misfit = || mistake(format!("`{name}` must be {}, not {value}", form.expected()));
                    given.insert(name.to_owned(), form.accept(value).ok_or_else(misfit)?);
                }
                None if form == Form::Required => return Err(mistake(format!("`{name}` is missing"))),
                None => {}
            }
        }
        serde_json::from_value(given.into()).map_err(|cause| mistake(cause.to_string()))
    }

    fn check_names(&self, arguments: &JsonObject) -> Result<()> {
        let names = || self.parameters().map(|parameter| parameter.0);
        if let Some(unknown) = arguments.keys().find(|key| !names().any(|name| name == *key)) {
            let error = mistake(format!("`{}` has no argument `{unknown}`", self.name));
            let help = format!("its arguments are {}", names().collect::<Vec<_>>().join(", "));
            return Err(error.with_help(help).suggest(unknown, names()));
        }
        let is_given = |parameter: Parameter| arguments.get(parameter.0).is_some_and(|value| !is_blank(value));
        if names().any(|name| name == TARGETS.0) && is_given(TARGETS) == is_given(CHANGED) {
            return Err(
                mistake("give either `targets` or `changed`").with_help("`changed`: \"HEAD\" is uncommitted work")
            );
        }
        Ok(())
    }
}

fn mistake(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Usage, message)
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
    fn every_argument_is_one_that_a_call_holds() {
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
                assert!(call.verbose && call.page == Some(2), "{}", tool.name);
            }
        }
    }
}
