//! The modules and definitions that strings name by their dotted paths, as settings and registries do.

use depgraph_core::{FileId, LinkRule, SymbolId};
use rustc_hash::FxHashMap;

use crate::facts::sketch::Form;
use crate::frameworks::description::Framework;
use crate::frameworks::links::{EVERY_REQUEST, Links};
use crate::frameworks::program::{Program, is_type};

const MODULE: LinkRule = LinkRule::runs("dotted path");
const DEFINITION: LinkRule = LinkRule::exposes("dotted path");
const MIDDLEWARE: LinkRule = LinkRule::registers("django middleware");

pub(super) static FRAMEWORK: Framework = Framework { packages: super::WEB_PACKAGES, link, ..Framework::of("python") };

/// The modules by each dotted name that they may have. Of namesakes, the one nearest to the root has it.
pub(super) struct Modules(FxHashMap<String, FileId>);

impl Modules {
    pub(super) fn new(program: &Program<'_>) -> Self {
        let mut files: Vec<FileId> = program.files("python").collect();
        files.sort_by_key(|&file| program.path(file).len());
        let mut modules = FxHashMap::default();
        for file in files {
            let Some(stem) = program.path(file).strip_suffix(".py") else { continue };
            let path = stem.strip_suffix("/__init__").unwrap_or(stem);
            for tail in std::iter::successors(Some(path), |tail| Some(tail.split_once('/')?.1)) {
                modules.entry(tail.replace('/', ".")).or_insert(file);
            }
        }
        Self(modules)
    }

    pub(super) fn named(&self, name: &str) -> Option<FileId> {
        self.0.get(name).copied()
    }

    /// The definition that `shop.tax.rate` or `shop.tax:rate` is. If the module only imports it, the module.
    fn definition(&self, program: &Program<'_>, path: &str) -> Option<SymbolId> {
        let (module, name) = path.rsplit_once(['.', ':'])?;
        let file = self.named(module).filter(|_| module.contains('.') || name.contains(char::is_uppercase))?;
        let whole = program.file_symbol(file);
        program.child(whole, name).or_else(|| program.mentions(file, |word| word == name).then_some(whole))
    }
}

fn link(links: &mut Links<'_>) {
    let (program, modules) = (links.program, Modules::new(links.program));
    for file in links.files() {
        // A test mostly names what it replaces with a mock.
        let is_settings = program.child(program.file_symbol(file), "INSTALLED_APPS").is_some();
        if program.graph.file(file).test && !is_settings {
            continue;
        }
        for site in program.terms(file) {
            let Form::Text(text) = program.form(site) else { continue };
            if let Some(module) = modules.named(text).filter(|_| text.contains('.')) {
                links.link(links.at(site), program.file_symbol(module), &MODULE);
            } else if let Some(target) = modules.definition(program, text) {
                if &*program.symbols.get(program.owner(site)).name != "MIDDLEWARE" {
                    links.link(links.at(site), target, &DEFINITION);
                    continue;
                }
                // Middleware runs only for a request.
                let hooks = program.symbols.children(target).filter(|_| is_type(program.symbols.get(target)));
                hooks.chain([target]).for_each(|part| links.provide(EVERY_REQUEST, "", part));
                links.link(links.at(site), target, &MIDDLEWARE);
                links.registers(site, &MIDDLEWARE);
            }
        }
    }
}
