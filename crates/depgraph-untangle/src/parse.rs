//! The reading of a file, which holds for every version of the project in which its text is the same.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use depgraph_extract::editing::{self, Outline, Signs};
use rustc_hash::FxHashMap;

use crate::language::Profile;
use crate::module::Module;

pub(crate) struct Parsed {
    pub outline: Outline,
    signs: OnceCell<Signs>,
    module: OnceCell<Option<Module>>,
}

/// The last reading of each path.
#[derive(Clone, Default)]
pub(crate) struct Parses(Rc<RefCell<FxHashMap<String, Rc<Parsed>>>>);

impl Parses {
    pub(crate) fn get(&self, path: &str, text: &str) -> Option<Rc<Parsed>> {
        if let Some(known) = self.0.borrow().get(path).filter(|known| known.outline.text() == text) {
            return Some(known.clone());
        }
        let outline = editing::outline(path, text)?;
        let parsed = Rc::new(Parsed { outline, signs: OnceCell::new(), module: OnceCell::new() });
        self.0.borrow_mut().insert(path.to_owned(), parsed.clone());
        Some(parsed)
    }
}

impl Parsed {
    pub(crate) fn signs(&self) -> &Signs {
        self.signs.get_or_init(|| self.outline.signs())
    }

    pub(crate) fn module(&self, path: &str, profile: &'static Profile) -> Option<&Module> {
        self.module.get_or_init(|| Module::new(path, profile, &self.outline)).as_ref()
    }
}
