//! Members that exist, or are called, with no line to show it.

/// How types get and use their members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "independent traits")]
pub struct Members {
    /// The names of those that every object has, or that a compiler writes on request.
    pub implicit: &'static str,
    /// What may answer to a name that has no definition.
    pub providers: &'static [Provider],
    /// Common bases from the standard library, each list of names with members that they all have.
    pub standard_types: &'static [(&'static str, &'static str)],
    /// What becomes of a type annotation.
    pub annotations: Annotations,
    /// Whether any public method may satisfy a library's interface, with nothing to say so.
    pub satisfy_unnamed_interfaces: bool,
    /// Whether any file of a package can add methods to the package's types.
    pub span_files: bool,
    /// Whether a type takes on an interface in a block of its own, whose header runs nothing.
    pub has_implementation_blocks: bool,
    /// Whether a definition is public only if it says so, and so is on offer if its file is.
    pub declares_exports: bool,
    /// The only methods that libraries call on a plain object, with no annotation, supertype or string to name them.
    /// With `None`, they may call any method and create any nested type.
    pub conventional: Option<ConventionalMethods>,
}

impl Members {
    /// A type has the members that it declares or inherits.
    pub const NEUTRAL: Self = Self {
        implicit: "",
        providers: &[],
        standard_types: &[],
        annotations: Annotations::Compiled,
        satisfy_unnamed_interfaces: false,
        span_files: false,
        has_implementation_blocks: false,
        declares_exports: false,
        conventional: None,
    };

    /// Whether the standard type with the last name `ty` has `member`, if the type is known.
    pub fn standard_type_has(&self, ty: &str, member: &str) -> Option<bool> {
        // Special methods are too many to list.
        let is_special = member.starts_with("__") && !self.is_marker_type(ty);
        super::look_up(self.standard_types, ty, member).map(|is_listed| is_listed || is_special)
    }

    /// Whether `ty` is a standard type with no members.
    pub fn is_marker_type(&self, ty: &str) -> bool {
        self.standard_types.iter().any(|(types, members)| members.is_empty() && types.split(' ').any(|it| it == ty))
    }
}

/// The methods that libraries find by reflection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConventionalMethods {
    /// How the names of those start that take nothing.
    pub getters: &'static str,
    /// How the names of those start that take one argument.
    pub setters: &'static str,
    /// The names of the others.
    pub names: &'static str,
}

impl ConventionalMethods {
    /// Whether a method is among them. `parameters` is `None` if their number is not known.
    pub fn include(&self, name: &str, parameters: Option<usize>) -> bool {
        let fits = |starts: &str, count| {
            parameters.is_none_or(|known| known == count) && starts.split(' ').any(|start| name.starts_with(start))
        };
        fits(self.getters, 0) || fits(self.setters, 1) || self.names.split(' ').any(|known| known == name)
    }
}

/// What becomes of a type annotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Annotations {
    /// It is part of the program.
    Compiled,
    /// It is gone before the program runs, as are interfaces and aliases.
    Erased,
    /// It creates nothing, but libraries read those of fields.
    Stored,
}

/// Something that may answer to a name that has no definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    /// An assignment to a member, from outside its type.
    Assignment,
    /// Members that are asked for whatever their type lacks, by their names.
    CatchAll {
        /// For a method.
        methods: &'static str,
        /// For a static method.
        static_methods: &'static str,
        /// For any other member.
        others: &'static str,
    },
    /// Code with this text in a type, which gives it any member.
    AnyMember(&'static str),
    /// Code with this text in a type, which gives it any method.
    AnyMethod(&'static str),
    /// A method that copies a collection of names onto its object.
    CopiedAttributes,
    /// A module that makes up names, with a catch-all or through its table of globals.
    ComputedGlobals,
    /// A script that is no module, whose definitions every file sees.
    GlobalScript,
    /// A signature that admits any key.
    IndexSignature,
    /// An interface with the name of the type, which is one type with it.
    MergedInterface,
    /// Annotations that write accessors, by their names.
    GeneratedAccessors(&'static str),
    /// An object to which a class hands the members of an interface.
    Delegation,
    /// A class for which the compiler writes a copy and a method for each component.
    DataClass,
    /// An interface that is derived, or that every type implements. The standard ones are listed with their methods.
    DerivedInterface(&'static [(&'static str, &'static str)]),
}
