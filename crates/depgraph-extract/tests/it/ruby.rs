mod types;

use crate::support::{check, check_outside, check_references, check_symbols, graph};

#[test]
fn nesting_comes_before_ancestors_and_ancestors_before_the_top_level() {
    check(
        &[
            ("m.rb", "module Shop\n class Order < Base\n  X = [Near, Handed]\n  def f = Util.run\n end\nend"),
            ("base.rb", "class Base; end"),
            ("near.rb", "module Shop; Near = 1; end"),
            ("far.rb", "class Base; Near = 1; end"),
            ("handed.rb", "class Base::Handed; end"),
            ("top.rb", "Handed = 1"),
            ("util.rb", "module Util; def self.run; end; end"),
        ],
        &["m.rb -> base.rb", "m.rb -> near.rb", "m.rb -> handed.rb", "m.rb -> util.rb lazy", "handed.rb -> base.rb"],
    );
}

#[test]
fn a_qualified_class_joins_the_nearest_namespace_even_an_implicit_one() {
    check(
        &[
            ("a.rb", "module App; class Admin::User; end; end"),
            ("b.rb", "module App; module Admin; class Role; end; end; end"),
            ("c.rb", "class Api::Token; end"),
            ("d.rb", "Old = Api::Token"),
            ("e.rb", "Api::Token::LIFE = 1"),
            ("m.rb", "App::Admin::User; Api::Token"),
            ("n.rb", "Old::LIFE"),
            ("o.rb", "class Db; OID = Pg::OID; OID::Bit; end"),
            ("p.rb", "module Pg; module OID; end; end"),
            ("q.rb", "class Pg::OID::Bit; end"),
        ],
        &[
            "a.rb -> b.rb",
            "d.rb -> c.rb",
            "e.rb -> c.rb",
            "m.rb -> a.rb",
            "m.rb -> c.rb",
            "n.rb -> d.rb",
            "n.rb -> e.rb",
            "o.rb -> p.rb",
            "o.rb -> q.rb",
            "q.rb -> p.rb",
        ],
    );
}

#[test]
fn a_reopened_class_leads_to_its_home_and_a_core_class_nowhere() {
    check(
        &[
            ("m.rb", "Order.new; String.new"),
            ("lib/order.rb", "class Order; end"),
            ("lib/tasks/order.rb", "class Order; end"),
            ("lib/patch.rb", "class Order; def f; end; end\nclass String; def g; end; end"),
            ("spec/order.rb", "class Order; def h; end; end"),
        ],
        &["m.rb -> lib/order.rb"],
    );
}

#[test]
fn paths_are_built_from_literals_and_the_file_s_place() {
    let spec = "$:.unshift File.expand_path('../../tools', __FILE__)\nrequire 'spec_helper'\nrequire 'tool'\nrequire 'other'\n\
        require File.join(File.dirname(__FILE__), 'a')\nrequire \"#{__dir__}/b\"\ndef f = require('own')\n\
        require name\nrequire 'net/http'\nrequire 'rack/test'\nrequire_relative 'gone'\nload 'fixture'\nSidekiq::Job; Unknown::Job";
    let files = [
        ("one/one.gemspec", "s.require_paths = %w[src]\ns.add_dependency 'rack-test'\ns.add_dependency 'sidekiq'"),
        ("one/spec/m_spec.rb", spec),
        ("one/spec/spec_helper.rb", ""),
        ("one/spec/a.rb", ""),
        ("one/spec/b.rb", ""),
        ("one/tools/tool.rb", ""),
        ("one/src/own.rb", ""),
        ("two/two.gemspec", ""),
        ("two/lib/other.rb", ""),
        ("two/spec/spec_helper.rb", ""),
    ];
    let targets = [
        "one/spec/spec_helper.rb",
        "one/spec/a.rb",
        "one/spec/b.rb",
        "one/tools/tool.rb",
        "two/lib/other.rb",
        "one/src/own.rb lazy",
    ];
    check(&files, &targets.map(|to| format!("one/spec/m_spec.rb -> {to}")).each_ref().map(String::as_str));
    let outside = ["name computed", "net standard", "rack-test package", "gone not-found", "sidekiq package"];
    check_outside(&files, &outside.map(|what| format!("one/spec/m_spec.rb: {what}")).each_ref().map(String::as_str));
}

#[test]
fn calls_resolve_through_self_mixins_variables_and_results() {
    let source = "module Taxed; def tax; end; end\nclass Line; attr_accessor :cost; def label; end; end\n\
        class Base; def total(x); end; end\n\
        class Order < Base\n include Taxed\n def initialize; @line = Line.new; end\n def first = @line\n\
        def total(tax)\n  super\n  first.cost = tax\n  [].map(&:label)\n  self.tax\n end\nend";
    check_references(
        &[("a.rb", source)],
        "Order.total",
        &[
            "Base.total override",
            "Base.total call",
            "Order.first call",
            "Line.cost= call inferred",
            "?.label value",
            "Taxed.tax call",
        ],
    );
}

#[test]
fn definitions_of_every_form() {
    let source = "class A\n LIMIT = 1\n class << self\n  def make; end\n end\n private def hide; end\n alias show hide\n\
        Pair = Struct.new(:a) do\n  def sum\n  end\n end\nend";
    check_symbols(
        &[("a.rb", source)],
        &[
            "A class 1-12",
            "A.LIMIT variable 2-2",
            "A.make method 4-4",
            "A.hide method 6-6",
            "A.show method 7-7",
            "A.Pair class 8-11",
            "A.Pair.sum method 9-10",
        ],
    );
}

#[test]
fn symbols_of_special_variables_parse() {
    assert_eq!(graph(&[("a.rb", "x = { :$' => 1, :$: => [:$\"], :$, => 2 }")]).skipped(), []);
}

#[test]
fn constants_in_heredocs_and_deep_or_broken_code_count() {
    let deep = format!("{}A{}", "module M; x { ".repeat(1_000), " }; end".repeat(1_000));
    check(
        &[
            ("m.rb", &deep),
            ("n.rb", "x = <<~T\n #{A}\nT\n"),
            ("o.rb", "def f; 1 +; end\nA.new"),
            ("a.rb", "class A; end"),
        ],
        &["m.rb -> a.rb", "n.rb -> a.rb", "o.rb -> a.rb"],
    );
}

const PATCHES: [(&str, &str); 4] = [
    ("Gemfile", "gem 'rails'"),
    ("config/initializers/base.rb", "module ActiveRecord; class Base; def self.afloat; end; def sink; end; end; end"),
    ("lib/import.rb", "module Import; class ::Time; def self.tide; end; end; end"),
    ("lib/core_ext/set.rb", "class Set; def shout; end; end\nclass String; def yell; end; end"),
];

#[test]
fn only_the_users_of_what_a_patch_adds_depend_on_it() {
    let users = [
        ("boat.rb", "class Boat < ActiveRecord::Base; def now = Time.now + Set.new.size; end"),
        ("afloat.rb", "Boat.afloat"),
        ("raft.rb", "class Raft < ActiveRecord::Base; def f = sink; end"),
        ("tide.rb", "Time.tide"),
        ("shout.rb", "Set.new.shout"),
    ];
    let files = [&PATCHES[..], &users].concat();
    check(
        &files,
        &[
            "afloat.rb -> boat.rb",
            "afloat.rb -> config/initializers/base.rb",
            "raft.rb -> config/initializers/base.rb lazy",
            "tide.rb -> lib/import.rb",
            "shout.rb -> lib/core_ext/set.rb",
        ],
    );
    check_outside(&files, &["boat.rb: activerecord package", "raft.rb: activerecord package"]);
}

#[test]
fn no_file_needs_what_a_task_patches() {
    let task = "task :import do\n  class ::Time\n    class << self\n      def now = Clock.new\n    end\n  end\nend";
    let files = [("lib/tasks/import.rake", task), ("clock.rb", "class Clock; def read = Time.now; end")];
    check(&files, &["lib/tasks/import.rake -> clock.rb lazy"]);
}

#[test]
fn a_patched_class_stays_foreign() {
    let files = [&PATCHES[..], &[("boat.rb", "class Boat < ActiveRecord::Base; def f = 'a'.yell; end")]].concat();
    check_references(&files, "Boat.f", &["?.yell call"]);
    check_references(&files, "lib/core_ext/set.rb", &["Set value inferred", "String value inferred"]);
    let graph = crate::support::graph_with_symbols(&files);
    assert!(graph.symbols().unwrap().all().iter().any(|symbol| &*symbol.name == "Boat" && symbol.foreign_base));
}

#[test]
fn a_new_class_in_a_gem_s_namespace_is_no_patch() {
    check(
        &[
            ("Gemfile", "gem 'devise'"),
            ("a.rb", "class Devise::Derived < Devise::Base; end"),
            ("b.rb", "module Devise; module Mixin; def f; end; end; end"),
            ("c.rb", "module Devise; class Made; def initialize; end; end; end"),
            ("lib/devise/named.rb", "module Devise; class Named; def f; end; end; end"),
            ("m.rb", "Devise::Derived; Devise::Mixin; Devise::Made; Devise::Named"),
        ],
        &["m.rb -> a.rb", "m.rb -> b.rb", "m.rb -> c.rb", "m.rb -> lib/devise/named.rb"],
    );
}

#[test]
fn a_script_needs_no_file_for_what_it_defines_unless_it_loads_the_tree() {
    let own = "Version = '1'\nclass Project; def f; end; end\nputs Version, Project.new";
    check(
        &[
            ("project.rb", "class Project; end"),
            ("version.rb", "class Version; end"),
            ("boot.rb", ""),
            ("alone.rb", &format!("#!/usr/bin/env ruby\nrequire 'optparse'\n{own}")),
            ("fix.rb", "#!/usr/bin/env ruby\nrequire_relative 'boot'\nclass Project; def g; end; end\nProject.new"),
        ],
        &["fix.rb -> boot.rb", "fix.rb -> project.rb"],
    );
}

#[test]
fn the_tests_of_a_plugin_inside_lib_are_tests() {
    let paths = ["lib/tree/init.rb", "lib/tree/lib/tree.rb", "lib/tree/test/schema.rb", "lib/rack/test/methods.rb"];
    let graph = graph(&paths.map(|path| (path, "")));
    assert_eq!(paths.map(|path| graph.file(graph.find(path).unwrap()).test), [false, false, true, false]);
}

#[test]
fn a_use_in_a_proc_is_lazy_and_one_in_another_block_is_not() {
    check(
        &[
            (
                "m.rb",
                "class M\n  check if: Proc.new { A }, unless: proc { B }\n  X = lambda { C }\n  [1].each { D }\nend",
            ),
            ("a.rb", "class A; end"),
            ("b.rb", "class B; end"),
            ("c.rb", "class C; end"),
            ("d.rb", "class D; end"),
        ],
        &["m.rb -> a.rb lazy", "m.rb -> b.rb lazy", "m.rb -> c.rb lazy", "m.rb -> d.rb"],
    );
}
