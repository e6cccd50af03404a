//! The `[rules.NAME]` tables.
//!
//! One flat table serves every kind, so that a mistyped key is reported with its own line. Which keys belong to which
//! kind is checked afterwards.

use std::collections::BTreeMap;
use std::fmt;

use depgraph_core::rules::{Constraint, Rule, RuleError};
use depgraph_core::{EdgeFilter, EdgeKind, Level, Severity};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, MapAccess, Visitor};
use toml::Spanned;

use super::Config;
use super::domains::{Paths, refuse_unknown_dependencies};
use crate::error::{Error, ErrorKind, Result};

/// The rules of `depgraph check` by name.
#[derive(Debug, Default, JsonSchema)]
#[serde(transparent)]
pub struct Rules(#[schemars(with = "BTreeMap<String, RuleTable>")] BTreeMap<String, Spanned<RuleTable>>);

/// By hand, so that `[[rules]]`, which other tools have, gets an error that shows the right form.
impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Rules {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table `[rules.NAME]` for each rule")
    }

    fn visit_map<A: MapAccess<'de>>(self, tables: A) -> Result<Self, A::Error> {
        BTreeMap::deserialize(MapAccessDeserializer::new(tables)).map(Self)
    }
}

/// One rule. Files are chosen by the name of a domain, or else by a path or glob.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Rule")]
struct RuleTable {
    /// What it demands. It can be left out if the rule's name is a kind.
    kind: Option<Kind>,
    /// The default is `error`, and only errors fail a check unless `--fail-on` says otherwise.
    severity: Option<SeverityName>,
    /// Why the project has this rule. It is shown with each violation.
    reason: Option<String>,
    /// The kinds of dependency that count. The default is `load`, `lazy` and `type`.
    edges: Option<Vec<EdgeName>>,
    /// Whether it applies to tests too.
    tests: Option<bool>,
    /// The only files that it applies to.
    within: Option<Paths>,
    /// Files that it does not apply to.
    except: Option<Paths>,
    /// For `layers`: from the top down. The entries of an inner list share a layer.
    order: Option<Vec<Paths>>,
    /// For `forbidden` and `allowed`: the files that are restricted.
    from: Option<Paths>,
    /// For `forbidden` and `allowed`: the files that they may not, or may, depend on.
    to: Option<Paths>,
    /// For `forbidden` and `allowed`: names or globs of packages.
    packages: Option<Paths>,
    /// For `layers`, `forbidden` and `independent`: whether a chain through other files counts.
    indirect: Option<bool>,
    /// For `independent` and `entry-points`: the parts. A glob stands for each folder that it matches.
    members: Option<Paths>,
    /// For `entry-points`: the files that may be used from outside.
    public: Option<Paths>,
    /// For `no-cycles` and `coupling`. The default is `domain`.
    level: Option<LevelName>,
    /// For `coupling`: the most dependents.
    max_ca: Option<u32>,
    /// For `coupling`: the most dependencies.
    max_ce: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Layers,
    Forbidden,
    Independent,
    Allowed,
    DomainDependencies,
    EntryPoints,
    NoCycles,
    Coupling,
    NoOrphans,
    NoUnresolved,
}

const DOMAIN_DEPENDENCIES: &str = "domain-dependencies";

/// Each kind with its name and its own keys, in the order of [`Kind`].
const KINDS: [(Kind, &str, &[&str]); 10] = [
    (Kind::Layers, "layers", &["order", "indirect"]),
    (Kind::Forbidden, "forbidden", &["from", "to", "packages", "indirect"]),
    (Kind::Independent, "independent", &["members", "indirect"]),
    (Kind::Allowed, "allowed", &["from", "to", "packages"]),
    (Kind::DomainDependencies, DOMAIN_DEPENDENCIES, &[]),
    (Kind::EntryPoints, "entry-points", &["members", "public"]),
    (Kind::NoCycles, "no-cycles", &["level"]),
    (Kind::Coupling, "coupling", &["level", "max-ca", "max-ce"]),
    (Kind::NoOrphans, "no-orphans", &[]),
    (Kind::NoUnresolved, "no-unresolved", &[]),
];

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum SeverityName {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum EdgeName {
    Load,
    Lazy,
    Type,
    Http,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum LevelName {
    File,
    Module,
    Domain,
}

/// One table with its place in the file.
struct Written<'a> {
    config: &'a Config,
    name: &'a str,
    table: &'a RuleTable,
    line: usize,
}

impl Config {
    /// The rules in the order of the file, and one for the domains' `dependencies` if none of them covers those.
    /// `filter` is what counts where a rule does not say.
    pub fn rules(&self, filter: EdgeFilter) -> Result<Vec<Rule>> {
        let mut written: Vec<_> = self.rules.0.keys().filter_map(|name| self.written(name)).collect();
        written.sort_by_key(|rule| rule.line);
        let mut rules = written.iter().map(|rule| rule.build(filter)).collect::<Result<Vec<_>>>()?;
        refuse_unknown_dependencies(&self.declared_domains, self.domains_file())?;
        let lists = self.dependency_lists();
        if !lists.is_empty() && !rules.iter().any(|rule| matches!(rule.constraint, Constraint::DomainDependencies(_))) {
            let mut rule = Rule::new(DOMAIN_DEPENDENCIES, Constraint::DomainDependencies(lists));
            rule.filter = filter;
            rules.push(rule);
        }
        Ok(rules)
    }

    /// The name, kind and reason of each rule that is written down.
    pub fn rule_summaries(&self) -> Result<Vec<(&str, &'static str, Option<&str>)>> {
        let written = self.rules.0.keys().filter_map(|name| self.written(name));
        written.map(|rule| Ok((rule.name, KINDS[rule.kind()? as usize].1, rule.table.reason.as_deref()))).collect()
    }

    /// `error` with the line of its selector.
    pub fn locate(&self, error: &RuleError) -> Error {
        let located = |rule: Written| {
            let quoted = ['"', '\''].map(|quote| format!("{quote}{}{quote}", error.selector()));
            let line = rule.line_with(|line| quoted.iter().any(|selector| line.contains(selector)));
            self.file.error(line, &error.to_string())
        };
        self.written(error.rule())
            .map_or_else(|| Error::new(ErrorKind::Config, error.to_string()), located)
            .with_help(error.help())
    }

    fn written(&self, name: &str) -> Option<Written<'_>> {
        let (name, table) = self.rules.0.get_key_value(name)?;
        Some(Written { config: self, name, table: table.get_ref(), line: self.file.line_of(table.span().start) })
    }

    fn dependency_lists(&self) -> Vec<(String, Vec<String>)> {
        let domains = self.declared_domains.iter();
        domains.filter_map(|domain| Some((domain.name.clone(), domain.dependencies.clone()?))).collect()
    }
}

impl Written<'_> {
    /// The first line of the table that `fits`, or else its header.
    fn line_with(&self, fits: impl Fn(&str) -> bool) -> usize {
        let mut lines = self.config.file.text.lines().map(str::trim_start).skip(self.line - 1);
        self.line + lines.position(|line| !line.starts_with('#') && fits(line)).unwrap_or(0)
    }

    fn error(&self, key: Option<&str>, fault: &str) -> Error {
        let line = key.map_or(self.line, |key| self.line_with(|line| line.starts_with(key)));
        self.config.file.error(line, &format!("rule `{}` {fault}", self.name))
    }

    fn kind(&self) -> Result<Kind> {
        let by_name = KINDS.iter().find(|kind| kind.1 == self.name).map(|kind| kind.0);
        match (self.table.kind, by_name) {
            (Some(kind), Some(named)) if kind != named => {
                Err(self.error(Some("kind"), "has the name of another kind").with_help("rename the rule"))
            }
            (kind, named) => kind.or(named).ok_or_else(|| {
                let names = KINDS.map(|kind| kind.1);
                let help = format!("the kinds are {}", names.join(", "));
                self.error(None, "needs a `kind`").with_help(help).suggest(self.name, names)
            }),
        }
    }

    fn build(&self, filter: EdgeFilter) -> Result<Rule> {
        let table = self.table;
        let mut rule = Rule::new(self.name, self.constraint()?);
        rule.severity = match table.severity {
            Some(SeverityName::Error) | None => Severity::Error,
            Some(SeverityName::Warning) => Severity::Warning,
            Some(SeverityName::Note) => Severity::Note,
        };
        rule.reason.clone_from(&table.reason);
        rule.filter = filter.tests(table.tests.unwrap_or(filter.counts_tests()));
        if let Some(edges) = &table.edges {
            if edges.is_empty() {
                return Err(self.error(Some("edges"), "counts no edge").with_help("list some, or remove `edges`"));
            }
            rule.filter = rule.filter.only(edges.iter().map(|edge| match edge {
                EdgeName::Load => EdgeKind::Load,
                EdgeName::Lazy => EdgeKind::Lazy,
                EdgeName::Type => EdgeKind::Type,
                EdgeName::Http => EdgeKind::Http,
            }));
        }
        if table.within.is_some() {
            rule.within = self.needed("within", table.within.as_ref())?;
        }
        rule.except = list(table.except.as_ref());
        Ok(rule)
    }

    fn needed(&self, key: &str, value: Option<&Paths>) -> Result<Vec<String>> {
        Some(list(value)).filter(|list| !list.is_empty()).ok_or_else(|| self.lacks(&format!("something in `{key}`")))
    }

    fn lacks(&self, what: &str) -> Error {
        let kind = self.kind().map_or("", |kind| KINDS[kind as usize].1);
        self.error(None, &format!("needs {what}")).with_help(format!("`depgraph explain {kind}` gives an example"))
    }

    fn refuse_foreign_keys(&self, kind: Kind) -> Result<()> {
        let (table, (_, name, own)) = (self.table, KINDS[kind as usize]);
        let given = [
            ("order", table.order.is_some()),
            ("from", table.from.is_some()),
            ("to", table.to.is_some()),
            ("packages", table.packages.is_some()),
            ("indirect", table.indirect.is_some()),
            ("members", table.members.is_some()),
            ("public", table.public.is_some()),
            ("level", table.level.is_some()),
            ("max-ca", table.max_ca.is_some()),
            ("max-ce", table.max_ce.is_some()),
        ];
        let Some((key, _)) = given.iter().find(|(key, is_given)| *is_given && !own.contains(key)) else {
            return Ok(());
        };
        let keys = [own, &["within", "except", "edges", "tests", "severity", "reason"]].concat().join(", ");
        let error = self.error(Some(key), &format!("is of the kind `{name}`, which has no `{key}`"));
        Err(error.with_help(format!("its keys are {keys}")))
    }

    fn constraint(&self) -> Result<Constraint> {
        let (table, kind) = (self.table, self.kind()?);
        self.refuse_foreign_keys(kind)?;
        let indirect = table.indirect.unwrap_or(false);
        let level = match table.level {
            Some(LevelName::File) => Level::File,
            Some(LevelName::Module) => Level::Module,
            Some(LevelName::Domain) | None => Level::Domain,
        };
        let members = || self.needed("members", table.members.as_ref());
        let [to, packages] = [&table.to, &table.packages].map(|value| value.as_ref().map(|value| list(Some(value))));
        Ok(match kind {
            Kind::Layers => {
                let layers = table.order.iter().flatten().map(|layer| list(Some(layer)));
                let order: Vec<_> = layers.filter(|layer| !layer.is_empty()).collect();
                if order.len() < 2 {
                    return Err(self.lacks("two or more layers in `order`"));
                }
                Constraint::Layers { order, indirect }
            }
            Kind::Forbidden => {
                let (to, packages) = (to.unwrap_or_default(), packages.unwrap_or_default());
                if to.is_empty() && packages.is_empty() {
                    return Err(self.lacks("something in `to` or `packages`"));
                }
                let from = table.from.as_ref().map_or(Ok(vec![".".into()]), |from| self.needed("from", Some(from)))?;
                Constraint::Forbidden { from, to, packages, indirect }
            }
            Kind::Independent => Constraint::Independent { members: members()?, indirect },
            Kind::Allowed if to.is_none() && packages.is_none() => return Err(self.lacks("`to` or `packages`")),
            Kind::Allowed => Constraint::Allowed { from: self.needed("from", table.from.as_ref())?, to, packages },
            Kind::DomainDependencies => match self.config.dependency_lists() {
                lists if lists.is_empty() => return Err(self.lacks("a domain with `dependencies`")),
                lists => Constraint::DomainDependencies(lists),
            },
            Kind::EntryPoints => {
                Constraint::EntryPoints { members: members()?, public: self.needed("public", table.public.as_ref())? }
            }
            Kind::NoCycles => Constraint::NoCycles(level),
            Kind::Coupling if table.max_ca.or(table.max_ce).is_none() => return Err(self.lacks("`max-ca` or `max-ce`")),
            Kind::Coupling => Constraint::Coupling { level, max_ca: table.max_ca, max_ce: table.max_ce },
            Kind::NoOrphans => Constraint::NoOrphans,
            Kind::NoUnresolved => Constraint::NoUnresolved,
        })
    }
}

fn list(value: Option<&Paths>) -> Vec<String> {
    match value {
        None => Vec::new(),
        Some(Paths::One(one)) => vec![one.clone()],
        Some(Paths::Several(several)) => several.clone(),
    }
}
