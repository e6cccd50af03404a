//! The tools, as data: the arguments of each, and the question that it puts to the engine.

use depgraph_engine::{Error, ErrorKind, ImpactOptions, Known, Result, Snapshot};
use depgraph_render::internal::page_schema;
use rmcp::model::{JsonObject, ToolAnnotations};
use serde_json::Value;

use super::call::Call;
use super::parameter::{Form, Parameter};

pub struct Tool {
    pub name: &'static str,
    description: &'static str,
    parameters: &'static [Parameter],
    /// The names of the JSON documents that it may give.
    reports: &'static [&'static str],
    pub ask: fn(&Snapshot, &Call) -> Result<(String, Value)>,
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
const TARGET: Parameter =
    Parameter("target", Form::Required, "A file or symbol: `name`, `Class.method`, `FILE::name` or `FILE:LINE`");
const CHANGED: Parameter = Parameter(
    "changed",
    Form::Optional,
    "Instead of targets, what changed since this git revision. `HEAD` is uncommitted work",
);

pub static TOOLS: &[Tool] = &[
    Tool {
        name: "overview",
        description: "Use first, to learn how the project is laid out: its domains, their coupling, its cycles and its \
            health; or what one domain uses and is used by.",
        parameters: &[Parameter("domain", Form::Optional, "A domain that the overview names")],
        reports: &["deps", "deps-domain"],
        ask: |snapshot, call| call.write(&snapshot.overview(call.domain.as_deref())?),
    },
    Tool {
        name: "cycles",
        description: "Use to break a circular dependency: every group of files, modules or domains that depend on \
            each other, and the fewest imports to cut.",
        parameters: &[Parameter(
            "level",
            Form::OneOf(&["file", "module", "domain"]),
            "One level, in more detail. The default is all three",
        )],
        reports: &["cycles"],
        ask: |snapshot, call| call.write(&snapshot.cycles(call.level(), None)?),
    },
    Tool {
        name: "why",
        description: "Use when a dependency is a surprise: the shortest chain by which one part of the project depends \
            on another, with its lines.",
        parameters: &[
            Parameter("from", Form::Required, "The file, folder, domain or definition that depends"),
            Parameter("to", Form::Required, "The file, folder, domain or definition that it depends on"),
        ],
        reports: &["why"],
        ask: |snapshot, call| call.write(&snapshot.why(&call.from, &call.to)?),
    },
    Tool {
        name: "impact",
        description: "Use before changing code that others use, and with `changed` afterwards: what the change \
            reaches, which lines it certainly breaks, how risky it is, and which tests cover it.",
        parameters: &[TARGETS, CHANGED, Parameter("depth", Form::Number, "How many steps to follow. The default is 3")],
        reports: &["impact"],
        ask: |snapshot, call| {
            let mut options = ImpactOptions::default();
            options.depth = call.depth.unwrap_or(options.depth);
            call.write(&snapshot.impact(&call.subject(), &options)?)
        },
    },
    Tool {
        name: "tests",
        description: "Use to choose what to run: the test files that can reach some code or a change, nearest first, \
            each with the reason. Read every page before skipping the others.",
        parameters: &[TARGETS, CHANGED],
        reports: &["tests"],
        ask: |snapshot, call| call.write(&snapshot.tests(&call.subject())?),
    },
    Tool {
        name: "untangle",
        description: "Use to find what to refactor: method chains, hubs, import cycles and god classes, each with why \
            it matters and a fix. It edits nothing.",
        parameters: &[Parameter("path", Form::Optional, "A file or folder. The default is the whole project")],
        reports: &["untangle"],
        ask: |snapshot, call| call.write(&snapshot.untangle(call.path.as_deref())?),
    },
    Tool {
        name: "check",
        description: "Use after adding an import: the violations of the architecture rules in depgraph.toml that the \
            baseline does not know.",
        parameters: &[Parameter("since", Form::Optional, "Instead of the baseline, compare with this git revision")],
        reports: &["check"],
        ask: |snapshot, call| call.write(&snapshot.check(call.since.as_deref().map_or(Known::Baseline, Known::Since))?),
    },
    Tool {
        name: "search",
        description: "Use when you know only part of a name: the definitions that have it, each with its place and \
            the target to give other tools.",
        parameters: &[Parameter("query", Form::Required, "Part of a name, in any case: `total`, or `Order.tot`")],
        reports: &["search"],
        ask: |snapshot, call| call.write(&snapshot.search(&call.query)?),
    },
    Tool {
        name: "context",
        description: "Use before editing one definition or file, in place of several other calls: its source, its \
            callers and callees, its tests, and the architecture rules that bind it.",
        parameters: &[TARGET],
        reports: &["context"],
        ask: |snapshot, call| call.write(&snapshot.context(&call.target)?),
    },
    Tool {
        name: "uses",
        description: "Use in place of a text search for a name: the lines that use a definition, found by the \
            language's rules; or what it uses; or what implements it.",
        parameters: &[
            TARGET,
            Parameter("relation", Form::OneOf(&["uses", "callees", "implementations"]), "The default is `uses`"),
        ],
        reports: &["uses"],
        ask: |snapshot, call| call.write(&snapshot.uses(&call.target, call.relation())?),
    },
    Tool {
        name: "api",
        description: "Use to find the code behind a URL: the HTTP endpoints, their handlers, and the calls to them.",
        parameters: &[],
        reports: &["api"],
        ask: |snapshot, call| call.write(&snapshot.endpoints()?),
    },
    Tool {
        name: "diff",
        description: "Use to review what a change does to the architecture: the dependencies, cycles and grades that \
            came or went.",
        parameters: &[Parameter("base", Form::Optional, "A git revision. The default is `HEAD`: uncommitted work")],
        reports: &["diff"],
        ask: |snapshot, call| call.write(&snapshot.diff(call.base.as_deref().unwrap_or("HEAD"))?),
    },
];

impl Tool {
    fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().chain(COMMON)
    }

    /// `schemas` are those of all the reports, by name.
    pub fn describe(&self, schemas: &[(&str, String)]) -> rmcp::model::Tool {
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
        let own = schemas.iter().filter(|(name, _)| self.reports.contains(name));
        let documents = own.filter_map(|(_, schema)| serde_json::from_str(schema).ok()).collect();
        rmcp::model::Tool::new(self.name, self.description, schema)
            .with_raw_output_schema(page_schema(documents).into())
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
