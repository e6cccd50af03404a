//! What programs rely on: the commands and flags, and the JSON Schemas in `docs`. These may only grow.

use std::fs;
use std::path::Path;

use crate::scratch::{Run, Scratch};

fn help(args: &[&str]) -> String {
    Run::of(Scratch::new(&[]).command(&[args, &["--help"]].concat()).env_remove("COLUMNS")).stdout
}

fn commands() -> Vec<String> {
    let help = help(&[]);
    let list = help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = list.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|&name| !matches!(name, "" | "help")).map(str::to_owned).collect()
}

#[test]
fn every_command_has_examples() {
    assert!(commands().len() > 15);
    for command in commands() {
        let help = help(&[&command]);
        let examples = help.split_once("Examples:").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("depgraph {command}")), "{help}");
    }
}

#[cfg(feature = "mcp")]
#[test]
fn help_is_as_released() {
    let mut pages = vec![help(&[])];
    for command in commands() {
        let page = help(&[&command]);
        let own = page.split_once("Global options:").map_or(&*page, |(own, _)| own);
        pages.push(format!("$ depgraph {command} --help\n{own}"));
    }
    insta::assert_snapshot!("help", pages.join("\n"));
}

#[test]
fn the_published_schemas_are_current() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let reports = depgraph_engine::report_schemas();
    let mut schemas: Vec<_> = reports.into_iter().map(|(name, text)| (format!("schemas/{name}.json"), text)).collect();
    let reports = schemas.len();
    schemas.push(("depgraph.schema.json".into(), Scratch::new(&[]).stdout(&["init", "--schema"])));
    for (name, schema) in &schemas {
        if std::env::var_os("UPDATE_CONTRACT").is_some() {
            fs::write(docs.join(name), schema).unwrap();
        }
        let published = fs::read_to_string(docs.join(name)).unwrap_or_default();
        assert!(published == *schema, "docs/{name} is out of date: run this test with UPDATE_CONTRACT=1");
    }
    assert_eq!(fs::read_dir(docs.join("schemas")).unwrap().count(), reports, "a published schema has no report");
}
