//! The entities of each ORM, and their relations. `->` holds a key, and `~>` is many to many.

use super::facts::{arrows, fact};
use super::{findings, page};
use crate::scratch::Scratch;

fn check(files: &[(&str, &str)], entities: &[&str], relations: &[&str]) {
    let html = page(&Scratch::new(files), &[]);
    let listed = fact(&html, "Entities");
    let mut found: Vec<_> = listed.split([',', ' ']).filter(|word| !matches!(*word, "" | "and")).collect();
    found.sort_unstable();
    assert_eq!(found, entities);
    assert_eq!(arrows(&html, "Data entities"), relations);
}

#[test]
fn django() {
    let orders = "from django.conf import settings\nfrom django.db import models\n\
                  class Owned(models.Model):\n    owner = models.ForeignKey(settings.AUTH_USER_MODEL)\n    class Meta:\n        abstract = True\n\
                  class Item(models.Model): pass\n\
                  class Order(Owned):\n    # Once a ForeignKey(Item).\n    items = models.ManyToManyField(to='stock.Item')\n\
                  class Recent(Order):\n    class Meta:\n        proxy = True\n";
    let files = [
        ("settings.py", "AUTH_USER_MODEL = 'people.Member'\n"),
        ("orders/models.py", orders),
        ("people/models.py", "from django.contrib.auth.models import AbstractUser\nclass Member(AbstractUser): pass\n"),
        (
            "stock/tables.py",
            "from django.db.models import Model, OneToOneField\nfrom people.models import Member\nclass Item(Model):\n    keeper = OneToOneField(Member)\n",
        ),
        ("stock/forms.py", "from pydantic import BaseModel as Model\nclass Form(Model): pass\n"),
    ];
    check(&files, &["Item", "Item", "Member", "Order"], &["Item -> Member", "Order -> Member", "Order ~> Item"]);
}

#[test]
fn sqlalchemy_and_sqlmodel() {
    let tables = "from sqlalchemy import Column, ForeignKey\nfrom sqlalchemy.orm import DeclarativeBase\nclass Base(DeclarativeBase): pass\n\
                  class Person(Base):\n    __tablename__ = 'people'\n\
                  class Pet(Base):\n    __tablename__ = 'pets'\n    owner_id = Column(ForeignKey('people.id'))\n";
    check(&[("db.py", tables)], &["Person", "Pet"], &["Pet -> Person"]);
    let tables = "from sqlmodel import Field, SQLModel\nclass Draft(SQLModel):\n    name: str = Field('user')\n\
                  class User(Draft, table=True): pass\n\
                  class Note(Draft, table=True):\n    owner_id: int = Field(foreign_key='user.id')\n";
    check(&[("db.py", tables)], &["Note", "User"], &["Note -> User"]);
}

#[test]
fn rails() {
    let issue = "class Issue < ApplicationRecord\n  belongs_to :project, :foreign_key => 'user_id'\n  belongs_to :author, :class_name => 'User'\n  \
                 belongs_to :category, polymorphic: true\n  has_and_belongs_to_many :categories\n  def user_belongs_to?(category)\n  end\nend\n";
    let files = [
        (
            "app/models/application_record.rb",
            "class ApplicationRecord < ActiveRecord::Base\n  self.abstract_class = true\nend\n",
        ),
        ("config/patches.rb", "module ActiveRecord\n  class Base\n    def shout; end\n  end\nend\n"),
        ("app/models/issue.rb", issue),
        ("app/models/category.rb", "class Category < ApplicationRecord\n  has_and_belongs_to_many :issues\nend\n"),
        ("app/models/project.rb", "class Project < ApplicationRecord\n  has_many :issues\n  include Owned\nend\n"),
        ("app/models/owned.rb", "module Owned\n  included do\n    belongs_to :user\n  end\nend\n"),
        ("app/models/user.rb", "class User < ApplicationRecord\nend\n"),
    ];
    let relations = ["Category ~> Issue", "Issue -> Project", "Issue -> User", "Project -> User"];
    check(&files, &["Category", "Issue", "Project", "User"], &relations);
}

/// In each, a `Pet` holds a key of its `Owner`, who only lists the pets.
#[test]
fn only_the_end_that_holds_the_key_has_an_arrow() {
    let sources = [
        (
            "Pets.java",
            "import jakarta.persistence.*;\n@MappedSuperclass class Base {}\n\
             @Entity class Owner extends Base {\n  @OneToOne(mappedBy = \"owner\") Pet favourite;\n}\n\
             @Entity class Pet extends Base {\n  @ManyToOne\n  private Owner owner;\n}\n",
        ),
        (
            "Pets.kt",
            "import jakarta.persistence.Entity\nimport jakarta.persistence.ManyToOne\n@Entity\nclass Owner(val pets: List<Pet>)\n\
             @Entity\nclass Pet(\n  @ManyToOne val owner: Owner\n)\n",
        ),
        (
            "pets.ts",
            "import { Entity, ManyToOne, OneToMany } from 'typeorm';\n\
             @Entity()\nexport class Owner {\n  @OneToMany(() => Pet) pets: Pet[];\n}\n\
             @Entity()\nexport class Pet {\n  @ManyToOne(() => Owner) owner: Owner;\n}\n",
        ),
        (
            "Eloquent.php",
            "<?php\nuse Illuminate\\Database\\Eloquent\\Model;\n\
             class Owner extends Model {\n  function pets() { return $this->hasMany(Pet::class); }\n}\n\
             class Pet extends Model {\n  function owner() { return $this->belongsTo(Owner::class); }\n}\n",
        ),
        (
            "Doctrine.php",
            "<?php\nuse Doctrine\\ORM\\Mapping as ORM;\n#[ORM\\Entity]\nclass Owner {}\n\
             #[ORM\\Entity]\nclass Pet {\n  #[ORM\\ManyToOne(targetEntity: Owner::class)]\n  private $owner;\n}\n",
        ),
        (
            "Pets.cs",
            "using Microsoft.EntityFrameworkCore;\nclass Db : DbContext {\n  public DbSet<Owner> Owners { get; set; }\n  \
             public DbSet<Pet> Pets { get; set; }\n}\nclass Owner {\n  public int OwnerId { get; set; }\n  public List<Pet> Pets { get; set; }\n}\n\
             class Pet {\n  public int KeeperId { get; set; }\n  public Owner Keeper { get; set; }\n}\n",
        ),
        (
            "pets.go",
            "package pets\nimport \"gorm.io/gorm\"\ntype Store struct {\n\tdb *gorm.DB\n}\ntype Owner struct {\n\tgorm.Model\n\tPets []Pet\n}\n\
             type Pet struct {\n\tID uint `gorm:\"primaryKey\"`\n\tOwnerID uint\n}\n",
        ),
        (
            "lib.rs",
            "use diesel::Queryable;\n#[derive(Queryable)]\nstruct Owner {\n  id: i32,\n}\n#[derive(Debug, Queryable)]\nstruct Pet {\n  owner_id: i32,\n}\n",
        ),
        (
            "schema.prisma",
            "model Owner {\n  pet Pet?\n}\nmodel Pet {\n  owner Owner @relation(fields: [ownerId], references: [id])\n}\n",
        ),
        (
            "schema.sql",
            "CREATE TABLE Owner (id int); -- references Pet\ncreate table Pet (\n  o int REFERENCES public.\"Owner\"(id)\n);\n",
        ),
    ];
    let mut wrong = Vec::new();
    for source in sources {
        let html = page(&Scratch::new(&[source, ("main.py", "")]), &[]);
        let entities = fact(&html, "Entities");
        if entities != "Owner and Pet"
            || !html.contains("Data entities")
            || arrows(&html, "Data entities") != ["Pet -> Owner"]
        {
            wrong.push(format!("{}: {entities}", source.0));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_tenant_key_may_be_inherited_or_implied() {
    let models = "from django.db import models\nclass Organization(models.Model): pass\n\
                  class Scoped(models.Model):\n    organization = models.ForeignKey(Organization)\n    class Meta:\n        abstract = True\n\
                  class Order(Scoped): pass\nclass Item(Scoped): pass\nclass Line(models.Model):\n    order = models.ForeignKey(Order)\n";
    let project = Scratch::new(&[("models.py", models)]);
    assert_eq!(findings(&project, "tenant-keys"), ["concern: 1 entity with no tenant @ models.py 2"]);
}

#[test]
fn sqlalchemy_has_tables_of_pairs_and_no_entities_in_its_migrations() {
    let tables = "from sqlalchemy import Column, ForeignKey\nfrom sqlalchemy.orm import Mapped, relationship\n\
                  class Tag:\n    __tablename__ = 'tags'\n\
                  class Person:\n    __tablename__ = 'people'\n    pets = relationship('Pet')\n    \
                  tags: Mapped[list[Tag]] = relationship(secondary='people_tags')\n\
                  class Pet:\n    __tablename__ = 'pets'\n    owner_id = Column(ForeignKey('people.id'))\n    \
                  tags = relationship('Tag', secondary='pet_tags')\n";
    let files =
        [("db.py", tables), ("alembic/versions/5ab1_names.py", "class Person:\n    __tablename__ = 'people'\n")];
    check(&files, &["Person", "Pet", "Tag"], &["Person ~> Tag", "Pet -> Person", "Pet ~> Tag"]);
}
