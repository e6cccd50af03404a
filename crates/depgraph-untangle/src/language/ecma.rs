//! JavaScript, TypeScript, and the components of Vue and Svelte.

use depgraph_core::{Symbol, SymbolId};
use depgraph_extract::editing::{ImportForm, Imported};

use super::profile::{Classes, DEFAULT, Loading, Modules, Profile, Types, Typing, UnwrittenMembers, Writer};
use crate::chain::call_path::CallPath;
use crate::chain::helper::{Helper, Model};
use crate::chain::layout;
use crate::chain::types::{self, Callee};
use crate::module::{ImportRequest, Module};
use crate::text::{self, has_word, is_listed};
use crate::tree::Tree;

const SCRIPT: Profile = Profile {
    peer_extensions: "js jsx mjs cjs ts tsx mts cts vue svelte",
    classes: Classes { are_duck_typed: true, can_be_probed: true, ..DEFAULT.classes },
    types: Types { typing: Typing::Inferred, reach_decorators: true, ..DEFAULT.types },
    modules: Modules {
        moves_definitions: true,
        alike_extensions: &["ts tsx", "js jsx", "mts", "cts", "mjs", "cjs"],
        have_default_export: true,
        have_require: true,
        have_directives: true,
        is_scanned_folder: |folder| folder.split('/').any(|name| is_listed("pages routes commands migrations", name)),
        is_private: |module, name| module.exported_as(name).is_none(),
        ..DEFAULT.modules
    },
    loading: Loading { hoists: true, starts_at_roots: true, applies_mixins: true, ..DEFAULT.loading },
    writer: Some(&Writer {
        method,
        receiver_name: |_| "this",
        can_follow: |_, method, class, _| layout::is_inside(method, class),
        can_use,
        import,
        sorted_imports: None,
        import_type: types::import_from_file,
        copy_import: types::copy_file_import,
    }),
    ..DEFAULT
};

pub(super) static JAVASCRIPT: Profile = Profile { types: Types { typing: Typing::Untyped, ..SCRIPT.types }, ..SCRIPT };

pub(super) static TYPESCRIPT: Profile = Profile {
    classes: Classes {
        ambient_keyword: Some("declare"),
        unwritten_members: UnwrittenMembers::Mixins,
        are_interfaces: true,
        ..SCRIPT.classes
    },
    types: Types {
        have_string_literals: true,
        optional: |ty| if ty.contains("=>") { format!("({ty}) | undefined") } else { format!("{ty} | undefined") },
        asynchronous: |ty| if ty.starts_with("Promise<") { ty } else { format!("Promise<{ty}>") },
        is_result_misleading,
        ..SCRIPT.types
    },
    modules: Modules { drop_unused_imports: true, ..SCRIPT.modules },
    ..SCRIPT
};

pub(super) static COMPONENT: Profile =
    Profile { is_component: true, modules: Modules { moves_definitions: false, ..SCRIPT.modules }, ..SCRIPT };

fn method(model: &Model, helper: &Helper) -> String {
    let modifiers = model.access_modifier() + helper.async_keyword();
    let parameters = helper.parameter_list(None, |name, ty| format!("{name}: {ty}"));
    let head = format!("{modifiers}{}({parameters}){}", helper.name, helper.result_after(": "));
    let end = if model.semicolons { ";" } else { "" };
    model.with_braces(None, &head, &format!("{}{}{end}", helper.return_keyword(), helper.chain_on("this")))
}

fn can_use(tree: &Tree, member: SymbolId, beside: &Symbol, is_first: bool) -> bool {
    let member = tree.symbol(member);
    is_first || member.public || member.parent == beside.parent
}

/// The compiler knows better what a generic call on the way gives.
fn is_result_misleading(tree: &Tree, call_path: &CallPath, callees: &[Option<Callee>], last: &Callee) -> bool {
    let has_unsure_call = call_path.segments.iter().zip(callees).any(|(segment, callee)| match callee {
        Some(callee) => callee.has_generic_result(tree),
        None => segment.link.call.is_some(),
    });
    let is_about_receiver = ["this", "is", "asserts"].iter().any(|word| has_word(last.result, word));
    call_path.is_optional() || is_about_receiver || has_unsure_call
}

fn import(module: &Module, items: &[ImportRequest], form: ImportForm) -> String {
    let ImportRequest { specifier, imported, local, type_only } = &items[0];
    let model = module.first_import();
    let clause = match imported {
        Imported::Module(_) if form != ImportForm::Require => format!("* as {local}"),
        Imported::Module(_) => local.clone(),
        Imported::Name(name) if name == "default" && form == ImportForm::Import => local.clone(),
        _ => {
            let names = ImportRequest::list(items, if form == ImportForm::Require { ": " } else { " as " });
            let is_tight = model.split_once('{').is_some_and(|(_, rest)| rest.starts_with(text::is_word));
            match module.on_several_lines(specifier, &names) {
                Some(lines) => format!("{{{lines}}}"),
                None if is_tight => format!("{{{}}}", names.join(", ")),
                None => format!("{{ {} }}", names.join(", ")),
            }
        }
    };
    let quote = model.chars().find(|c| ['"', '\''].contains(c)).unwrap_or('"');
    let (source, end) = (format!("{quote}{specifier}{quote}"), module.semicolon());
    let modifier = if *type_only { "type " } else { "" };
    match form {
        _ if local.is_empty() => format!("import {source}{end}"),
        ImportForm::Require => format!("const {clause} = require({source}){end}"),
        ImportForm::ReExport => format!("export {modifier}{clause} from {source}{end}"),
        _ => format!("import {modifier}{clause} from {source}{end}"),
    }
}
