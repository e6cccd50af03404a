//! `RSpec`, and Minitest by itself or under Rails.

use depgraph_core::FileId;

use crate::ecosystem::tooling::{Passing, Run, Tree};
use crate::path;

/// Ruby runs one file and Minitest reads the arguments that are left, so this loads them all and leaves none.
const LOAD_EACH: &str = "require File.expand_path(ARGV.shift) until ARGV.empty?";

pub(super) fn runs(tree: &Tree<'_>, file: FileId) -> Vec<Run> {
    let path = tree.path(file);
    let is_project = |folder: &&str| {
        ["Gemfile", ".rspec"].iter().any(|name| tree.has(folder, name))
            || tree.starting(folder, "").any(|name| path::extension(name) == Some("gemspec") && !name.contains('/'))
    };
    let folder = path::ancestors(path::parent(path)).find(is_project).unwrap_or_default();
    let bundle = tree.nearest(path, &["Gemfile"]);
    let in_bundle = |runner, argv: &[&str]| {
        let prefix: &[&str] = if bundle.is_some() { &["bundle", "exec"] } else { &[] };
        Run::new(runner, folder, &[prefix, argv].concat())
    };

    let source = tree.source(file);
    let is_in_specs = path.ends_with("_spec.rb") || path::is_under(path, &["spec"]);
    let requires_minitest = |text: &str| text.contains("minitest/");
    let is_minitest = requires_minitest(&source) || requires_minitest(&tree.text(folder, "spec/spec_helper.rb"));
    let run = if source.contains("RSpec.") || (is_in_specs && !is_minitest) {
        in_bundle("rspec", &["rspec"])
    } else if tree.has(folder, "bin/rails") {
        Run::new("minitest", folder, &["bin/rails", "test"])
    } else if path::is_under(path, &["features"]) && !path::is_under(path, &["test", "spec"]) {
        // The steps of Cucumber.
        return Vec::new();
    } else {
        in_bundle("minitest", &["ruby", "-Ilib", if is_in_specs { "-Ispec" } else { "-Itest" }, "-e", LOAD_EACH])
    };
    vec![run.of_path(Passing::Arguments, path)]
}
