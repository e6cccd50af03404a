//! Who may use a member, and through what.

/// What visibility and `static` mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// Who may use what is private.
    pub privacy: Privacy,
    /// Who may use what is visible to its package.
    pub module: ModuleReach,
    /// Whether a static member can be asked of an instance.
    pub instances_have_statics: bool,
    /// Whether a method that is asked of its type takes the instance as its first argument.
    pub passes_receiver: bool,
    /// Whether a method may call another on its own instance by way of the type's name.
    pub qualifies_own_calls: bool,
}

impl Access {
    /// As in most languages with classes.
    pub const NEUTRAL: Self = Self {
        privacy: Privacy::Type,
        module: ModuleReach::Project,
        instances_have_statics: true,
        passes_receiver: false,
        qualifies_own_calls: false,
    };
}

/// Who may use what is private.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Privacy {
    /// The outermost type around it, or its file if there is none.
    Type,
    /// Its module, and the modules inside that.
    Module,
    /// The object itself, in whatever class its code stands.
    Receiver,
}

/// Who may use what is visible to its package.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModuleReach {
    /// The files of a folder, which may also use what is protected.
    Folder,
    /// The modules under one root.
    Crate,
    /// A project of the build, and whichever others the build lets in.
    Project,
}
