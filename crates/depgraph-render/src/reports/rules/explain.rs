//! What each kind of rule and lint means, with an example and a remedy.

use std::io::{self, Write};

use depgraph_core::Graph;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Document, Format, Options, Table, Text, json};

#[derive(Serialize, JsonSchema)]
struct Explanation {
    kind: &'static str,
    summary: &'static str,
    /// How to write it in `depgraph.toml`. Null for a lint of `untangle`.
    configuration: Option<&'static str>,
    /// Something that breaks it.
    example: &'static str,
    remedy: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct ExplainReport<'a> {
    /// The name that was asked for.
    rule: Option<&'a str>,
    /// The `reason` of the project's rule with that name.
    reason: Option<&'a str>,
    kinds: Vec<&'static Explanation>,
}

pub(crate) fn schema() -> String {
    json::schema::<ExplainReport>()
}

static EXPLANATIONS: [Explanation; 14] = [
    Explanation {
        kind: "layers",
        summary: "No layer depends on one above it.",
        configuration: Some("[rules.layers]\norder = [\"src/web\", [\"src/orders\", \"src/billing\"], \"src/db\"]"),
        example: "A file in src/db imports one in src/web.",
        remedy: "Move what both need into the lower layer, or let the lower layer define an interface that the higher \
                 one implements and passes in.",
    },
    Explanation {
        kind: "forbidden",
        summary: "Some files do not depend on certain files or packages.",
        configuration: Some(
            "[rules.pure-orders]\nkind = \"forbidden\"\nfrom = \"src/orders\"\nto = \"src/db\"\n\
                        packages = [\"requests\"]\nindirect = true",
        ),
        example: "A file in src/orders imports a helper, which imports src/db.",
        remedy: "Pass in what the code needs. In a chain, removing any one step is enough: often the helper in the \
                 middle does two jobs and can be split.",
    },
    Explanation {
        kind: "independent",
        summary: "Siblings do not depend on each other.",
        configuration: Some("[rules.independent]\nmembers = [\"src/orders\", \"src/billing\"]"),
        example: "A file in src/orders imports one in src/billing.",
        remedy: "Move the shared code below both, or let a part above them connect the two.",
    },
    Explanation {
        kind: "allowed",
        summary: "Some files depend only on each other and on what is listed.",
        configuration: Some(
            "[rules.lean-billing]\nkind = \"allowed\"\nfrom = \"src/billing\"\nto = [\"src/db\"]\npackages = []",
        ),
        example: "A file in src/billing imports one in src/web, or any third-party package.",
        remedy: "Reach it through something that is listed. If the dependency is intended, add it to the list.",
    },
    Explanation {
        kind: "domain-dependencies",
        summary: "A domain depends only on the domains in its `dependencies`.",
        configuration: Some(
            "[domains]\nbilling = { path = \"src/billing\", dependencies = [\"db\"] }\ndb = \"src/db\"\n\
                        web = \"src/web\"",
        ),
        example: "A file of billing imports one of web.",
        remedy: "Remove the import, or add the domain to `dependencies` in depgraph.toml or .claude/project-team.yaml.",
    },
    Explanation {
        kind: "entry-points",
        summary: "A part is used from outside only through its public files.",
        configuration: Some("[rules.entry-points]\nmembers = \"src/*\"\npublic = \"src/*/api.*\""),
        example: "A file in src/web imports src/billing/ledger, and not src/billing/api.",
        remedy: "Import from the public file, and export the name there if others are meant to use it.",
    },
    Explanation {
        kind: "no-cycles",
        summary: "No domain, module or file depends on itself through others.",
        configuration: Some("[rules.no-cycles]\nlevel = \"module\"\nedges = [\"load\"]"),
        example: "src/orders imports src/billing, which imports src/orders.",
        remedy: "Remove one step of the cycle: move what it imports to a place that both may use, or pass it in. \
                 `depgraph cycles` shows the fewest imports to cut.",
    },
    Explanation {
        kind: "coupling",
        summary: "Nothing has too many dependencies (Ce) or dependents (Ca).",
        configuration: Some("[rules.coupling]\nlevel = \"domain\"\nmax-ce = 5"),
        example: "A domain imports from six others.",
        remedy: "Start with the line shown, which belongs to the lightest dependency. If all are needed, the part \
                 has several jobs and can be split. `depgraph deps DOMAIN` lists them.",
    },
    Explanation {
        kind: "no-orphans",
        summary: "Every file is used, or is a test or an entry point.",
        configuration: Some("[rules.no-orphans]\nwithin = \"src\""),
        example: "Nothing imports src/billing/old_rates, and no manifest names it.",
        remedy: "Delete the file. If something loads it unseen, say so in `[[links]]`, or list it in the rule's `except`.",
    },
    Explanation {
        kind: "no-unresolved",
        summary: "Every import with a literal name leads to a file or a package.",
        configuration: Some("[rules.no-unresolved]"),
        example: "A file imports ./rates, which was deleted.",
        remedy: "Correct or remove the import. If the build generates its target, list the importing file in `except`.",
    },
    Explanation {
        kind: "method-chain",
        summary: "A lint of `untangle`: calls in a row reach through the project's own objects.",
        configuration: None,
        example: "order.customer().address().city()",
        remedy: "Give the first object a method that answers the question. `depgraph untangle --fix` can write it.",
    },
    Explanation {
        kind: "fan-out",
        summary: "A lint of `untangle`: a file imports from too many modules.",
        configuration: None,
        example: "A checkout service imports from twelve modules.",
        remedy: "Split the file by job, so that each part needs only some of the imports.",
    },
    Explanation {
        kind: "import-cycle",
        summary: "A lint of `untangle`: files import each other.",
        configuration: None,
        example: "The file cart imports price, which imports cart.",
        remedy: "Move what both need into a third file, or make an import that only types use a type-only one.",
    },
    Explanation {
        kind: "god-class",
        summary: "A lint of `untangle`: a class has too many public methods, or is long and uses many modules.",
        configuration: None,
        example: "One manager class loads, checks, prices and mails orders.",
        remedy: "Move each group of methods that share their fields into a class of its own.",
    },
];

/// The kinds of rule and lint that [`explain`] knows.
pub fn explained_kinds() -> impl Iterator<Item = &'static str> {
    EXPLANATIONS.iter().map(|explanation| explanation.kind)
}

/// Explains a rule, given by its name and its kind, with the project's `reason` for it. With no rule, or an unknown
/// kind, it lists the kinds.
pub fn explain(
    rule: Option<(&str, &str)>,
    reason: Option<&str>,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    let found = rule.and_then(|(name, kind)| Some((name, EXPLANATIONS.iter().find(|known| known.kind == kind)?)));
    if options.format == Format::Json {
        let kinds = found.map_or_else(|| EXPLANATIONS.iter().collect(), |(_, explanation)| vec![explanation]);
        return json::write_json(
            &ExplainReport { rule: found.map(|found| found.0), reason, kinds },
            &Graph::default(),
            out,
        );
    }
    let Some((name, explanation)) = found else {
        let mut table = Table::new(["Kind", "Meaning"]);
        for explanation in &EXPLANATIONS {
            table.row([Text::new().code(explanation.kind), explanation.summary.into()]);
        }
        let mut document = Document::new("The kinds of rule");
        return document
            .table(table)
            .next("depgraph explain layers", "gives an example and a remedy.")
            .write(options, out);
    };
    let kind = if name == explanation.kind { String::new() } else { format!(" ({})", explanation.kind) };
    let mut document = Document::new(Text::new().code(name).plain(format!("{kind}: {}", explanation.summary)));
    if let Some(reason) = reason {
        document.heading("Why this project has it").line(reason);
    }
    document.heading("Example");
    if let Some(configuration) = explanation.configuration {
        document.listing("toml", configuration.lines().map(Text::from));
        document.paragraph(format!("This breaks it: {}", explanation.example));
    } else {
        document.line(explanation.example);
    }
    document.heading("Remedy").line(explanation.remedy).write(options, out)
}
