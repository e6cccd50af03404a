//! Which arguments a function accepts.

/// How arguments meet parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "independent traits")]
pub struct Calls {
    /// Whether a call with the wrong arguments is refused.
    pub are_checked: bool,
    /// Whether an argument of the wrong type is refused.
    pub checks_types: bool,
    /// Whether keywords are gathered into one last argument for a function that takes none.
    pub gathers_keywords: bool,
    /// Whether a variadic parameter also collects unknown keywords.
    pub rest_takes_keywords: bool,
    /// Whether positional arguments beyond the last parameter are ignored.
    pub ignores_extra_arguments: bool,
    /// Whether it is an error to give a parameter both by position and by name.
    pub refuses_repeats: bool,
    /// Whether an argument can pass over optional parameters to a later required one.
    pub skips_optional: bool,
    /// Whether a decorator replaces the function, and so may supply arguments or take them away.
    pub decorators_wrap: bool,
    /// Whether the constructor that is made from a type's fields takes those of its bases first.
    pub inherits_fields: bool,
    /// Whether a literal that gives any field by position must give them all.
    pub positional_literals_are_whole: bool,
    /// Whether a function can give several results, which a call must take all or none of.
    pub has_several_results: bool,
    /// Where a call may go that all the functions of its name refuse.
    pub overloads: &'static [Overload],
}

impl Calls {
    /// Each argument fills one parameter, in order or by name.
    pub const NEUTRAL: Self = Self {
        are_checked: true,
        checks_types: true,
        gathers_keywords: false,
        rest_takes_keywords: false,
        ignores_extra_arguments: false,
        refuses_repeats: false,
        skips_optional: false,
        decorators_wrap: false,
        inherits_fields: false,
        positional_literals_are_whole: false,
        has_several_results: false,
        overloads: &[],
    };
}

/// An overload that the graph does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overload {
    /// A method of a library's base class.
    Inherited,
    /// A method of every object, by the names.
    StandardMethods(&'static str),
    /// A function of the standard library, by the names.
    StandardFunctions(&'static str),
    /// A constructor that an annotation writes, by the names of the annotations.
    GeneratedConstructors(&'static str),
    /// A static method whose first parameter is the receiver.
    Extension,
    /// A base's method that the class would hide, but names in a declaration.
    Unhidden,
}
