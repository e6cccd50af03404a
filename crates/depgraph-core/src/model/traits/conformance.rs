//! What a type must have in order to be used as another.

/// How a type conforms to an interface or a base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conformance {
    /// Which types are satisfied by any other that has their members.
    pub structural: Structural,
    /// Which parameters an override may have.
    pub overriding: Overriding,
    /// What becomes of a class that leaves out a required member.
    pub unimplemented: Unimplemented,
    /// Whether a lambda can stand for an interface with one method.
    pub takes_lambdas: bool,
    /// Whether several declarations can make one type.
    pub has_partial_types: bool,
    /// The names of the types that every value has.
    pub top_types: &'static str,
    /// Interfaces of the standard library, each list of names with methods that they all require.
    pub standard_interfaces: &'static [(&'static str, &'static str)],
}

impl Conformance {
    /// A type is what it says that it is, and a compiler holds it to that.
    pub const NEUTRAL: Self = Self {
        structural: Structural::Never,
        overriding: Overriding::SameParameters,
        unimplemented: Unimplemented::FailsAtDeclaration,
        takes_lambdas: false,
        has_partial_types: false,
        top_types: "",
        standard_interfaces: &[],
    };

    /// Nothing is checked.
    pub const NONE: Self = Self { overriding: Overriding::Free, unimplemented: Unimplemented::Passes, ..Self::NEUTRAL };

    /// Whether the standard interface with the last name `ty` requires `method`, if the interface is known.
    pub fn standard_interface_needs(&self, ty: &str, method: &str) -> Option<bool> {
        super::look_up(self.standard_interfaces, ty, method)
    }
}

/// Which types are satisfied by any other that has their members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structural {
    /// None.
    Never,
    /// Interfaces and protocols.
    Interfaces,
    /// All.
    Always,
}

/// Which parameters an override may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overriding {
    /// Any.
    Free,
    /// Those of what it overrides.
    SameParameters,
    /// Fewer, or more that are optional.
    NeedsNoMore,
    /// Any that accept every call which the overridden one does.
    TakesAllCalls,
}

/// What becomes of a class that leaves out a required member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unimplemented {
    /// Its declaration is not checked.
    Passes,
    /// It is refused, unless it says that it is abstract.
    FailsAtDeclaration,
    /// It cannot be instantiated.
    FailsAtInstantiation,
}
