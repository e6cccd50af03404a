//! Symfony Console on its own. It has a command, a helper or a formatter only once code has made one for it.

use depgraph_core::{LinkRule, Reference, ReferenceKind, SymbolId, Target};

use crate::frameworks::description::Framework;
use crate::frameworks::links::{Links, Origin};
use crate::frameworks::program::{Program, fits_any, is_type};

const CALLBACK: LinkRule = LinkRule::runs("console callback");
const ADDED: LinkRule = LinkRule::runs("console command");

const CONSOLE: &[&str] = &["Symfony.Component.Console.*"];
const COMMANDS: &[&str] = &["Symfony.Component.Console.Command.*"];
/// These find commands by scanning folders, whether or not code names them.
const SCANNERS: [&str; 4] = ["FrameworkBundle", "HttpKernel", "DependencyInjection", "Illuminate"];

pub(super) static FRAMEWORK: Framework = Framework { packages: &["symfony", "Symfony"], link, ..Framework::of("php") };

fn link(links: &mut Links<'_>) {
    let program = links.program;
    let mut imports = program.graph.external().iter().filter(|import| program.ecosystem(import.file) == "php");
    if imports.any(|import| SCANNERS.iter().any(|name| import.evidence.text.contains(name))) {
        return;
    }
    for file in links.files().filter(|&file| !program.graph.file(file).test) {
        for (class, symbol) in program.definitions(file).filter(|(_, symbol)| is_type(symbol) && symbol.foreign_base) {
            let (lineage, makers) = (program.lineage(class), makers(program, class));
            let is_theirs = lineage.has(CONSOLE) && lineage.foreign.iter().all(|base| fits_any(base, CONSOLE));
            // A command that only tests make is found in some way that is not known.
            let is_made = makers.iter().any(|maker| !program.graph.file(program.symbols.get(maker.symbol).file).test);
            if !(is_theirs && (is_made || symbol.is_abstract || !lineage.has(COMMANDS))) {
                continue;
            }
            for maker in makers {
                links.link(maker, class, &ADDED);
            }
            links.call_back(class, "*", &CALLBACK);
            links.explain_bases(class);
            program
                .decorations(file)
                .filter(|call| program.is(call.callee, CONSOLE))
                .for_each(|call| links.explain_call(call));
        }
    }
}

/// Where other files make an instance of a class, or take its name for a container to do so.
fn makers(program: &Program<'_>, class: SymbolId) -> Vec<Origin> {
    let symbols = program.symbols;
    let makes = |one: &&Reference| {
        matches!(one.kind, ReferenceKind::Call | ReferenceKind::Value)
            && symbols.get(one.from).file != symbols.get(class).file
    };
    let references = symbols.references_to(Target::Symbol(class)).filter(makes);
    references.map(|one| Origin { symbol: one.from, line: one.line }).collect()
}
