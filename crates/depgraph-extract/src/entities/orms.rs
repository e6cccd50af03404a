//! How each ORM marks a stored class, and how it declares a relation.

/// What makes a class, and all that extend it, an entity.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    /// An ancestor with one of these paths.
    Base(&'static [&'static str]),
    /// A decorator, annotation or attribute with one of these paths.
    Annotation(&'static [&'static str]),
    /// A member with this name.
    Member(&'static str),
    /// This keyword set to `True` among its bases, and an ancestor of this path.
    Keyword(&'static str, &'static str),
    /// This name among the arguments of a decorator, as in `derive(Queryable)`.
    Derived(&'static str),
    /// A field with a tag that has this text.
    Tag(&'static str),
    /// Being the type argument of a type with this name.
    HeldBy(&'static str),
}

pub(super) struct Orm {
    /// The name of its ecosystem's Cargo feature.
    pub ecosystem: &'static str,
    /// A file in which a mark stands has one of these names.
    pub words: &'static [&'static str],
    pub marks: &'static [Mark],
    /// The calls and annotations that declare a key of another entity.
    pub keys: &'static [&'static str],
    /// Those that declare a table of pairs.
    pub joins: &'static [&'static str],
    /// Whether a field such as `CustomerId` is a key by its name alone.
    pub has_keys_by_name: bool,
}

impl Orm {
    /// Facts keep a name in lower case where case does not count, and may add its number of type parameters.
    pub(super) fn is_suggested_by(&self, name: &str) -> bool {
        let name = name.split(|c: char| !c.is_alphabetic() && c != '_').next().unwrap_or(name);
        self.words.iter().any(|word| word.eq_ignore_ascii_case(name))
    }
}

/// A class that sets one of these to true has no table of its own.
pub(super) const ABSTRACT_SETTINGS: [&str; 3] = ["abstract", "__abstract__", "proxy"];
/// The same in Rails, where setting is a call.
pub(super) const ABSTRACT_SETTER: &str = "abstract_class";
pub(super) const ABSTRACT_CALL: &str = "primary_abstract_class";
/// A relation with one of these arguments is the other end of one, or has no single target.
pub(super) const NOT_OWNED: [&str; 2] = ["mappedBy", "polymorphic"];
/// The arguments that name a relation's target, if the first does not.
pub(super) const TARGETS: [&str; 5] = ["class_name", "targetEntity", "to", "foreign_key", "model"];
/// A call that declares a table of pairs only if it has this argument.
pub(super) const PAIRED_IF: (&str, &str) = ("relationship", "secondary");
/// What names a class's table.
pub(super) const TABLE_SETTING: &str = "__tablename__";

const ORM: Orm = Orm { ecosystem: "", words: &[], marks: &[], keys: &[], joins: &[], has_keys_by_name: false };

pub(super) static ORMS: &[Orm] = &[
    // Django and Peewee.
    Orm {
        ecosystem: "python",
        words: &["Model", "AbstractUser", "AbstractBaseUser", "TimeStampedModel", "MPTTModel"],
        marks: &[Mark::Base(&[
            "django.*.Model",
            "django.*.AbstractUser",
            "django.*.AbstractBaseUser",
            "model_utils.*.TimeStampedModel",
            "django_extensions.*.TimeStampedModel",
            "mptt.*.MPTTModel",
            "peewee.Model",
        ])],
        keys: &["ForeignKey", "OneToOneField", "TreeForeignKey", "ParentalKey", "ForeignKeyField"],
        joins: &["ManyToManyField"],
        ..ORM
    },
    // SQLAlchemy, and SQLModel, whose `Field` is a key if it has a `foreign_key`.
    Orm {
        ecosystem: "python",
        words: &[TABLE_SETTING, "__table__", "Model", "SQLModel", "Field"],
        marks: &[
            Mark::Member(TABLE_SETTING),
            Mark::Member("__table__"),
            Mark::Base(&["flask_sqlalchemy.*.Model"]),
            Mark::Keyword("table", "sqlmodel.SQLModel"),
        ],
        keys: &["ForeignKey", "Field"],
        joins: &[PAIRED_IF.0],
        ..ORM
    },
    Orm {
        ecosystem: "ruby",
        words: &["ActiveRecord", "ApplicationRecord"],
        marks: &[Mark::Base(&["ActiveRecord.Base", "ApplicationRecord"])],
        keys: &["belongs_to"],
        joins: &["has_and_belongs_to_many"],
        ..ORM
    },
    // Eloquent and Doctrine.
    Orm {
        ecosystem: "php",
        words: &["Model", "User", "Pivot", "Entity"],
        marks: &[
            Mark::Base(&[
                "Illuminate.Database.Eloquent.Model",
                "Illuminate.Database.Eloquent.Relations.Pivot",
                "Illuminate.Foundation.Auth.User",
            ]),
            Mark::Annotation(&["Doctrine.ORM.Mapping.Entity"]),
        ],
        keys: &["belongsTo", "ManyToOne", "OneToOne"],
        joins: &["belongsToMany", "ManyToMany"],
        ..ORM
    },
    // JPA and Room.
    Orm {
        ecosystem: "jvm",
        words: &["Entity"],
        marks: &[Mark::Annotation(&["jakarta.persistence.Entity", "javax.persistence.Entity", "androidx.room.Entity"])],
        keys: &["ManyToOne", "OneToOne"],
        joins: &["ManyToMany"],
        ..ORM
    },
    // TypeORM, which puts `JoinColumn` and `JoinTable` at the owning end, MikroORM and Sequelize.
    Orm {
        ecosystem: "ecma",
        words: &["Entity", "Model"],
        marks: &[
            Mark::Annotation(&["typeorm.Entity", "@mikro-orm/core.Entity"]),
            Mark::Base(&["sequelize.Model", "sequelize-typescript.Model"]),
        ],
        keys: &["ManyToOne", "JoinColumn", "BelongsTo", "belongsTo"],
        joins: &["JoinTable", "BelongsToMany", "belongsToMany"],
        ..ORM
    },
    // Entity Framework.
    Orm {
        ecosystem: "dotnet",
        words: &["DbSet", "Table"],
        marks: &[Mark::HeldBy("DbSet"), Mark::Annotation(&["System.ComponentModel.DataAnnotations.Schema.Table"])],
        has_keys_by_name: true,
        ..ORM
    },
    // GORM, whose `Model` is embedded.
    Orm {
        ecosystem: "go",
        words: &["gorm"],
        marks: &[Mark::Member("Model"), Mark::Tag("gorm:")],
        has_keys_by_name: true,
        ..ORM
    },
    // Diesel.
    Orm {
        ecosystem: "rust",
        words: &["Queryable"],
        marks: &[Mark::Derived("Queryable")],
        has_keys_by_name: true,
        ..ORM
    },
];
