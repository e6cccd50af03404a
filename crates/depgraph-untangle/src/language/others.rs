//! The languages that have findings, and no repairs.

use depgraph_core::Symbol;

use super::profile::{Calls, Classes, DEFAULT, Modules, Profile, Style};
use crate::text::{self, is_listed, words};
use crate::tree::Tree;

const PACKAGES: Modules = Modules { are_packages: true, ..DEFAULT.modules };

pub(super) static C_FAMILY: Profile =
    Profile { classes: Classes { keep_callable: keep_by_section, ..DEFAULT.classes }, ..DEFAULT };

pub(super) static CSHARP: Profile = Profile {
    classes: Classes { partial_keyword: Some("partial"), ..DEFAULT.classes },
    calls: Calls { start_after_question_mark: true, ..DEFAULT.calls },
    modules: PACKAGES,
    ..DEFAULT
};

pub(super) static KOTLIN: Profile = Profile { peer_extensions: "java kt", modules: PACKAGES, ..DEFAULT };

pub(super) static PHP: Profile =
    Profile { calls: Calls { member_operator: "->", ..DEFAULT.calls }, modules: PACKAGES, ..DEFAULT };

pub(super) static RUBY: Profile = Profile {
    style: Style { snake_case: true, ..DEFAULT.style },
    classes: Classes { keep_callable: keep_written_with_def, field_sigil: Some('@'), ..DEFAULT.classes },
    ..DEFAULT
};

/// Keeps the methods in the body of the class, apart from those after `protected:`.
fn keep_by_section(tree: &Tree, class: &Symbol, methods: &mut Vec<&Symbol>) {
    let labels: Vec<_> = words(tree.slice(class.file, &class.span))
        .filter(|(_, word)| is_listed("public protected private", word))
        .map(|(at, word)| (class.span.start + at, word))
        .collect();
    methods.retain(|method| {
        let labels_above = &labels[..labels.partition_point(|&(at, _)| at < method.span.start)];
        let is_protected = labels_above.last().is_some_and(|&(_, label)| label == "protected");
        method.file == class.file && class.span.contains(&method.span.start) && !is_protected
    });
}

/// Leaves out what `attr_reader` and its like define.
fn keep_written_with_def(tree: &Tree, _class: &Symbol, methods: &mut Vec<&Symbol>) {
    methods.retain(|method| text::word_at(tree.text(method.file), method.span.start) == "def");
}
