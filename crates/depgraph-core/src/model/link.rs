//! The rules by which a framework joins code that no import or call joins.

use std::io;
use std::sync::{Mutex, PoisonError};

use borsh::{BorshDeserialize, BorshSerialize};

/// The rule of a framework that made a [`Reference`](crate::Reference), or that explains one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize)]
#[non_exhaustive]
pub struct LinkRule {
    /// The framework and what it does, in lower case: `django template`.
    pub name: &'static str,
    /// What becomes of the target when the source runs.
    pub effect: LinkEffect,
}

/// What becomes of the target of a link when its source runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub enum LinkEffect {
    /// Its file is loaded, and it runs. A type is instantiated, as is a member's, and a file's top-level code runs.
    Runs,
    /// Anything that it defines or inherits may run.
    Exposes,
    /// It must exist, but does not run: a route table names a view, which only a request runs.
    Registers,
}

impl LinkRule {
    /// A rule whose effect is [`LinkEffect::Runs`].
    pub const fn runs(name: &'static str) -> Self {
        Self { name, effect: LinkEffect::Runs }
    }

    /// A rule whose effect is [`LinkEffect::Exposes`].
    pub const fn exposes(name: &'static str) -> Self {
        Self { name, effect: LinkEffect::Exposes }
    }

    /// A rule whose effect is [`LinkEffect::Registers`].
    pub const fn registers(name: &'static str) -> Self {
        Self { name, effect: LinkEffect::Registers }
    }
}

/// A rule that is read from bytes lives as long as one that is declared. There are few, and each is kept once.
impl BorshDeserialize for &'static LinkRule {
    fn deserialize_reader<R: io::Read>(reader: &mut R) -> io::Result<Self> {
        static RULES: Mutex<Vec<&LinkRule>> = Mutex::new(Vec::new());
        let (name, effect) = <(String, LinkEffect)>::deserialize_reader(reader)?;
        let mut rules = RULES.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&known) = rules.iter().find(|rule| rule.effect == effect && rule.name == name) {
            return Ok(known);
        }
        let rule = Box::leak(Box::new(LinkRule { name: name.leak(), effect }));
        rules.push(rule);
        Ok(rule)
    }
}
