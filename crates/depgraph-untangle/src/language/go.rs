//! Go.

use depgraph_core::{FileId, Symbol, SymbolId, path};
use depgraph_extract::editing::{Import, ImportForm, Imported, Item};

use super::profile::{Calls, Classes, DEFAULT, Mocks, Modules, Profile, SortedImports, Style, Types, Writer};
use crate::chain::helper::{Helper, Model};
use crate::chain::types::{Name, TypeNamer};
use crate::module::{ImportRequest, Module};
use crate::tree::Tree;

pub(super) static GO: Profile = Profile {
    peer_extensions: "go",
    style: Style { indent: "\t", methods_share_lines: false, ..DEFAULT.style },
    classes: Classes {
        has_inheritance: false,
        interfaces_claim_names: true,
        can_be_probed: true,
        mocks: Mocks::None,
        ..DEFAULT.classes
    },
    calls: Calls {
        query_methods: &["Having Joins OrderBy Preload Where"],
        spread_results: true,
        deferring_keywords: "defer go",
        ..DEFAULT.calls
    },
    types: Types { share_names_with_values: true, ..DEFAULT.types },
    modules: Modules { are_packages: true, ..DEFAULT.modules },
    writer: Some(&Writer {
        method,
        receiver_name: |receiver| split_receiver(receiver).0,
        can_follow: |_, _, _, _| true,
        can_use,
        import,
        sorted_imports: Some(SortedImports { keyword: "import ", end_of_preamble: Module::end_of_package_clause }),
        import_type,
        copy_import,
    }),
    ..DEFAULT
};

/// The name and the type of a receiver. One with no name gets one.
fn split_receiver(receiver: &str) -> (&str, &str) {
    match receiver.split_once(' ') {
        Some(("_", ty)) => ("owner", ty),
        Some(named) => named,
        None => ("owner", receiver),
    }
}

fn method(model: &Model, helper: &Helper) -> String {
    let Helper { name, calls, .. } = helper;
    let (receiver, receiver_type) = split_receiver(model.receiver);
    let parameters = helper.parameter_list(None, |name, ty| format!("{name} {ty}"));
    let head = format!("func ({receiver} {receiver_type}) {name}({parameters}){}", helper.result_after(" "));
    let keyword = if helper.result.is_some() { "return " } else { "" };
    let body = format!("{keyword}{}", helper.chain_on(receiver));
    model.with_braces(Some(&format!("// {name} forwards to {calls}.")), &head, &body)
}

fn can_use(tree: &Tree, member: SymbolId, beside: &Symbol, is_first: bool) -> bool {
    let member = tree.symbol(member);
    is_first || member.public || tree.folder(member.file) == tree.folder(beside.file)
}

fn import(_module: &Module, items: &[ImportRequest], _form: ImportForm) -> String {
    let ImportRequest { specifier, local, .. } = &items[0];
    if path::file_name(specifier) == local { format!("\"{specifier}\"") } else { format!("{local} \"{specifier}\"") }
}

fn import_type(namer: &TypeNamer, id: SymbolId) -> Option<Name> {
    let (tree, symbol) = (namer.tree, namer.tree.symbol(id));
    let name = &*symbol.name;
    if namer.is_beside(symbol.file) {
        return namer.unless_imported(name);
    }
    let path = tree.new_specifier(namer.file, tree.path(symbol.file)).filter(|_| symbol.public)?;
    let (package, _) = tree.outline(symbol.file)?.package_clause()?;
    match namer.module.items().find(|(import, _)| import.specifier == path) {
        Some((_, item)) => Some(Name::in_scope(format!("{}.{name}", item.local))),
        None => namer.add(&format!("{package}.{name}"), &path, Imported::Module(path.clone()), package),
    }
}

fn copy_import(namer: &TypeNamer, source: FileId, import: &Import, item: &Item) -> Option<Name> {
    let tree = namer.tree;
    match tree.resolver.find(source, &import.specifier) {
        Some(path) if path::folder(&path) == tree.folder(namer.file) => Some(Name::in_scope("")),
        Some(path) => tree.new_specifier(namer.file, &path).and_then(|_| namer.import_alike(import, item)),
        None => namer.import_alike(import, item),
    }
}
