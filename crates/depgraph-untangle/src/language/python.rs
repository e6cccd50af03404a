//! Python.

use depgraph_core::{Symbol, path};
use depgraph_extract::editing::ImportForm;

use super::profile::{Calls, Classes, DEFAULT, Loading, Modules, Profile, QUERY_METHODS, Style, Types, Typing, Writer};
use crate::chain::call_path::CallPath;
use crate::chain::helper::{Helper, Model};
use crate::chain::layout;
use crate::chain::types::{self, Callee};
use crate::module::{ImportRequest, Module};
use crate::text::{self, is_listed};
use crate::tree::Tree;

pub(super) static PYTHON: Profile = Profile {
    peer_extensions: "py",
    style: Style {
        line_comment: "#",
        has_block_comments: false,
        indents_blocks: true,
        methods_share_lines: false,
        definition_gap: "\n\n",
        snake_case: true,
        ..DEFAULT.style
    },
    classes: Classes {
        is_callable: |modifiers| {
            !modifiers.annotations.iter().any(|it| it.ends_with("property") || it.ends_with(".setter"))
        },
        are_duck_typed: true,
        can_be_probed: true,
        ..DEFAULT.classes
    },
    // No collection has a method `filter`.
    calls: Calls { query_methods: &[QUERY_METHODS, "filter"], ..DEFAULT.calls },
    types: Types { typing: Typing::Hinted, are_evaluated: true, is_result_misleading, ..DEFAULT.types },
    modules: Modules {
        moves_definitions: true,
        alike_extensions: &["py"],
        package_file: Some("__init__.py"),
        export_every_name: true,
        are_writable: true,
        are_introspected: true,
        guard_type_imports: true,
        group_imports: true,
        keep_import_comment: Some("  # noqa: F401"),
        is_scanned_folder: |folder| is_listed("pages commands migrations", path::file_name(folder)),
        is_private: |_, name| name.starts_with('_') && !name.ends_with("__"),
        ..DEFAULT.modules
    },
    loading: Loading { binds_unfinished_modules: true, bases_see_subclasses: true, ..DEFAULT.loading },
    writer: Some(&Writer {
        method,
        receiver_name: |_| "self",
        can_follow,
        can_use: |_, _, _, _| true,
        import,
        sorted_imports: None,
        import_type: types::import_from_file,
        copy_import: types::copy_file_import,
    }),
    ..DEFAULT
};

fn method(model: &Model, helper: &Helper) -> String {
    let Model { indent, step, .. } = model;
    let parameters = helper.parameter_list(Some("self"), |name, ty| format!("{name}: {ty}"));
    let head = format!("{}def {}({parameters}){}", helper.async_keyword(), helper.name, helper.result_after(" -> "));
    format!("\n{indent}{head}:\n{indent}{step}{}{}\n", helper.return_keyword(), helper.chain_on("self"))
}

fn can_follow(tree: &Tree, method: &Symbol, class: &Symbol, receiver: &str) -> bool {
    let code = tree.text(method.file);
    let is_under_a_condition = text::indent_at(code, method.span.start) != layout::first_indent(code, class.body_start);
    layout::is_inside(method, class) && !is_under_a_condition && text::word_at(receiver, 0) == "self"
}

fn is_result_misleading(tree: &Tree, call_path: &CallPath, _callees: &[Option<Callee>], last: &Callee) -> bool {
    last.symbol.decorated || (last.symbol.is_async && !call_path.is_async()) || last.has_generic_result(tree)
}

fn import(module: &Module, items: &[ImportRequest], _form: ImportForm) -> String {
    let (specifier, names) = (&items[0].specifier, ImportRequest::list(items, " as "));
    if specifier.is_empty() {
        return format!("import {}", names.join(", "));
    }
    match module.on_several_lines(specifier, &names) {
        Some(lines) => format!("from {specifier} import ({lines})"),
        None => format!("from {specifier} import {}", names.join(", ")),
    }
}
