//! Code that finds a class or a module by a computed name, through reflection and not through an import, and
//! code that finds members so.

use depgraph_core::FileId;
use rayon::prelude::*;

use super::Tree;
use crate::ecosystem::Words;
use crate::facts::{ExprKind, FileFacts, Role};
use crate::text::LineTable;

/// What standard libraries and common frameworks offer for that.
static LOADERS: Words = Words::new(
    "spec_from_file_location run_module run_path walk_packages iter_modules loadClass ServiceLoader forName \
     GetTypes GetExportedTypes DefinedTypes LoadFrom LoadFile spl_autoload_register const_get constantize \
     safe_constantize SourceFileLoader load_module exec_module resolve_name import_string import_from_string \
     symbol_by_name load_object load_entry_point pydoc createRequire",
);

/// Modules whose `load` makes objects of whichever classes the data names.
static PICKLERS: Words = Words::new("pickle cPickle dill cloudpickle joblib Marshal");

/// Functions and classes that do the same.
static UNPICKLERS: Words = Words::new("Unpickler read_pickle unsafe_load unserialize ObjectInputStream");

/// What finds or calls methods by reflection, or hands objects to scripts and native code that do.
static REFLECTORS: Words = Words::new(
    "getMethod getMethods getDeclaredMethod getDeclaredMethods getClasses getDeclaredClasses getPermittedSubclasses \
     MethodHandles Introspector MethodUtils ReflectionUtils ReflectionTestUtils Whitebox NullPointerTester \
     ClassSanityTester ScriptEngine ScriptEngineManager GroovyShell SpelExpressionParser Ognl MVEL loadLibrary \
     memberFunctions declaredFunctions declaredMemberFunctions declaredMethods",
);

/// The lines that call members by reflection.
pub(super) fn reflectors(tree: Tree<'_>) -> Vec<(FileId, u32)> {
    let in_file = |index: usize| {
        let facts = &tree.files[index].facts;
        let may_reflect = facts.names.iter().any(|name| REFLECTORS.contains(name));
        let is_reflector = |kind| match kind {
            ExprKind::Name(name, ..) | ExprKind::Member(_, name, _) => REFLECTORS.contains(facts.name(name)),
            _ => false,
        };
        let uses =
            facts.exprs.iter().filter(|expr| may_reflect && expr.role != Role::Import && is_reflector(expr.kind));
        let lines = LineTable::new(&facts.line_lengths);
        uses.map(|expr| (FileId::new(index), lines.line_at(expr.at))).collect::<Vec<_>>()
    };
    (0..tree.files.len()).into_par_iter().flat_map_iter(in_file).collect()
}

/// Where stored objects are brought back. A `loads` in a file that also `dumps` is a round trip of objects that exist.
fn unpicklings(facts: &FileFacts) -> impl Iterator<Item = u32> {
    let may_unpickle = facts.names.iter().any(|name| PICKLERS.contains(name) || UNPICKLERS.contains(name));
    let exprs = if may_unpickle { &facts.exprs[..] } else { &[] };
    let is_round_trip = may_unpickle && facts.names.iter().any(|name| name == "dumps");
    let reads = move |name: &str| name == "load" || (name == "loads" && !is_round_trip);
    let is_pickler =
        |expr| matches!(facts.expr(expr).kind, ExprKind::Name(name, ..) if PICKLERS.contains(facts.name(name)));
    let unpickles = move |kind| match kind {
        ExprKind::Member(of, name, _) => {
            (reads(facts.name(name)) && is_pickler(of)) || UNPICKLERS.contains(facts.name(name))
        }
        ExprKind::Name(name, ..) => reads(facts.name(name)) || UNPICKLERS.contains(facts.name(name)),
        _ => false,
    };
    exprs.iter().filter(move |expr| expr.role != Role::Import && unpickles(expr.kind)).map(|expr| expr.at)
}

pub(super) fn find(tree: Tree<'_>) -> Vec<(FileId, u32)> {
    let in_file = |index: usize| {
        let facts = &tree.files[index].facts;
        let mut offsets = facts.computed_classes.clone();
        offsets.extend(unpicklings(facts));
        if facts.names.iter().any(|name| LOADERS.contains(name) || name == "require") {
            let is_named =
                |expr, wanted| matches!(facts.expr(expr).kind, ExprKind::Name(name, ..) if facts.name(name) == wanted);
            let is_loader = |kind| match kind {
                // `Charset.forName` loads no code.
                ExprKind::Member(of, name, _) if facts.name(name) == "forName" => is_named(of, "Class"),
                ExprKind::Member(of, name, _) if facts.name(name) == "require" => is_named(of, "module"),
                ExprKind::Name(name, ..) if facts.name(name) == "locate" => facts.names.iter().any(|it| it == "pydoc"),
                ExprKind::Name(name, ..) | ExprKind::Member(_, name, _) => LOADERS.contains(facts.name(name)),
                _ => false,
            };
            let uses = facts.exprs.iter().filter(|expr| expr.role != Role::Import && is_loader(expr.kind));
            offsets.extend(uses.map(|expr| expr.at));
        }
        let lines = LineTable::new(&facts.line_lengths);
        offsets.into_iter().map(move |at| (FileId::new(index), lines.line_at(at)))
    };
    (0..tree.files.len()).into_par_iter().flat_map_iter(in_file).collect()
}
