//! A project in memory, and what untangling makes of it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use depgraph_core::Diagnostic;
use depgraph_extract::{Extractor, Sources};
use depgraph_untangle::{Error, Movable, Move, Options, Plan, findings, plan, plan_move, prepare};

#[derive(Clone)]
pub struct Case {
    files: BTreeMap<String, String>,
    pub options: Options,
}

pub fn plan_for(sources: &Sources, options: &Options) -> Plan {
    let extractor = prepare(Extractor::new());
    plan(&extractor.run(sources).unwrap(), &extractor, sources, options).unwrap()
}

impl Case {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self {
            files: files.iter().map(|&(path, text)| (path.into(), text.into())).collect(),
            options: Options::default(),
        }
    }

    pub fn fixture(name: &str) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/untangle").join(name);
        let (mut case, mut pending) = (Self::new(&[]), vec![String::new()]);
        while let Some(folder) = pending.pop() {
            for entry in fs::read_dir(root.join(&folder)).unwrap().map(Result::unwrap) {
                let path = format!("{folder}{}", entry.file_name().to_string_lossy());
                match fs::read_to_string(entry.path()) {
                    Ok(text) => case = case.with(&path, &text),
                    Err(_) => pending.push(path + "/"),
                }
            }
        }
        case
    }

    pub fn with(mut self, path: &str, text: &str) -> Self {
        self.files.insert(path.into(), text.into());
        self
    }

    #[track_caller]
    pub fn edited(self, path: &str, old: &str, new: &str) -> Self {
        self.assert_has(path, &[old]);
        let text = self.text(path).replacen(old, new, 1);
        self.with(path, &text)
    }

    pub fn text(&self, path: &str) -> &str {
        &self.files[path]
    }

    fn sources(&self) -> Sources {
        Sources::memory(self.files.clone())
    }

    pub fn findings(&self) -> Vec<Diagnostic> {
        let sources = self.sources();
        findings(&prepare(Extractor::new()).run(&sources).unwrap(), &sources, &self.options)
    }

    /// Each finding as `severity rule file:line`.
    pub fn found(&self) -> Vec<String> {
        let row =
            |it: &Diagnostic| format!("{} {} {}:{}", it.severity.as_str(), it.rule, it.location.file, it.location.line);
        self.findings().iter().map(row).collect()
    }

    pub fn plan(&self) -> Plan {
        plan_for(&self.sources(), &self.options)
    }

    pub fn applied(&self, plan: &Plan) -> Self {
        let changes = plan.changes().iter();
        changes.fold(self.clone(), |case, change| case.with(&change.path, str::from_utf8(&change.after).unwrap()))
    }

    /// `what` is a path, or `FILE::NAME`.
    fn plan_move(&self, what: &str, to: &str) -> Result<Move, Error> {
        let (sources, extractor) = (self.sources(), prepare(Extractor::new()));
        let what = match what.split_once("::") {
            Some((file, name)) => Movable::Definitions(vec![(file.into(), name.into())]),
            None => Movable::Path(what.into()),
        };
        plan_move(&extractor.run(&sources).unwrap(), &extractor, &sources, &what, to)
    }

    #[track_caller]
    pub fn moved(&self, what: &str, to: &str) -> Self {
        let mut after = self.clone();
        for change in self.plan_move(what, to).unwrap().changes() {
            after.files.retain(|path, _| change.renamed_from.as_ref() != Some(path));
            after = after.with(&change.path, str::from_utf8(&change.after).unwrap());
        }
        after
    }

    #[track_caller]
    pub fn assert_refused(&self, what: &str, to: &str, words: &str) {
        let outcome = self.plan_move(what, to).map(|planned| String::from_utf8_lossy(&planned.diff()).into_owned());
        assert!(outcome.as_ref().is_err_and(|error| error.to_string().contains(words)), "{outcome:?}");
    }

    /// The project with every finding repaired, which a second run must leave alone.
    #[track_caller]
    pub fn repaired(&self) -> Self {
        let plan = self.plan();
        assert_eq!(plan.declined(), []);
        assert!(!plan.changes().is_empty());
        let after = self.applied(&plan);
        assert_eq!(after.plan(), Plan::default());
        after
    }

    /// Nothing may change, for a reason that has `words` in it.
    #[track_caller]
    pub fn assert_declined(&self, words: &str) {
        let plan = self.plan();
        assert_eq!(String::from_utf8_lossy(&plan.diff()), "");
        assert!(plan.declined().iter().any(|it| it.reason.contains(words) && it.finding.help.is_some()), "{plan:#?}");
    }

    #[track_caller]
    pub fn assert_has(&self, path: &str, parts: &[&str]) {
        for part in parts {
            assert!(self.text(path).contains(part), "`{part}` is missing from:\n{}", self.text(path));
        }
    }
}

/// Four TypeScript classes, each of which hands out the next, and `code` that uses an `order`.
pub fn shop(code: &str) -> Case {
    let model = "export class City {\n  getZip(): string {\n    return \"1\";\n  }\n}\n\
        export class Address {\n  getCity(): City {\n    return new City();\n  }\n}\n\
        export class Customer {\n  getAddress(): Address {\n    return new Address();\n  }\n}\n\
        export class Order {\n  customer = new Customer();\n  getCustomer(): Customer {\n    return this.customer;\n  }\n}\n";
    let main = format!("import {{ Order }} from \"./model\";\nconst order = new Order();\n{code}\n");
    Case::new(&[("model.ts", model), ("main.ts", &main)])
}

pub const CHAIN: &str = "order.getCustomer().getAddress().getCity().getZip();";
