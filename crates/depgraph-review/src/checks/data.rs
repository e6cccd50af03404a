//! Checks of stored data: who owns it, how its schema changes, and who shares it.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_render::internal::count;

use super::{Context, require, whole_files};
use crate::finding::Outcome;
use crate::finding::Verdict::{Concern, Risk, Strength};
use crate::prose::{agree, code, list, names};
use crate::survey::{Entity, Kind, Platform, Service};

const NO_ENTITIES: &str = "No ORM entity was found, and no table in an SQL file. SQL inside other code is not read.";

pub fn entity_ownership(context: &Context) -> Outcome {
    let (structure, entities) = (context.structure, &context.survey.entities);
    require(!entities.is_empty(), NO_ENTITIES)?;
    let owner = |entity: &Entity| structure.graph.find(&entity.place.file).map(|file| structure.owner(file));
    let owners: BTreeSet<_> = entities.iter().filter_map(owner).collect();
    let relations = entities.iter().flat_map(|from| from.keys().map(move |to| (from, &entities[to])));
    let (total, crossing) = (relations.clone().count(), relations.filter(|(from, to)| owner(from) != owner(to)));
    let pairs: BTreeSet<_> = crossing.clone().map(|(from, to)| (owner(from), owner(to))).collect();
    let mutual: Vec<_> = crossing.filter(|(from, to)| pairs.contains(&(owner(to), owner(from)))).collect();
    let finding = if !mutual.is_empty() {
        let detail = format!(
            "{} of {} join domains that hold keys of each other: {}. Their schemas can only be migrated together.",
            mutual.len(),
            count(total, "key"),
            list(mutual.iter().map(|(from, to)| format!("{} → {}", code(&from.name), code(&to.name)))),
        );
        Concern
            .finding("Domains share their data both ways", detail)
            .at(mutual.iter().map(|(from, _)| from.place.clone()))
    } else if total > 0 && owners.len() > 1 {
        let detail = format!(
            "{}, with {} between them, are defined in {}, and no two domains hold keys of each other.",
            count(entities.len(), "entity"),
            count(total, "key"),
            names(owners),
        );
        Strength.finding("Data has clear owners", detail).at(entities.iter().map(|entity| entity.place.clone()))
    } else {
        return Ok(Vec::new());
    };
    Ok(vec![finding])
}

pub fn migrations(context: &Context) -> Outcome {
    let (entities, steps) = (&context.survey.entities, &context.survey.documents.migrations);
    let has_database = context.survey.systems.iter().any(|system| system.kind == Kind::Database);
    require(!entities.is_empty() || (has_database && !steps.is_empty()), NO_ENTITIES)?;
    let finding = if steps.is_empty() {
        let detail = format!(
            "The tree defines {}, and no folder of numbered migrations was found. Unless they are kept some other \
             way, nothing says how an existing database follows a change.",
            count(entities.len(), "entity"),
        );
        Concern.finding("No schema migrations", detail).at(entities.iter().map(|entity| entity.place.clone()))
    } else {
        let folders: BTreeSet<_> = steps.iter().filter_map(|path| Some(path.rsplit_once('/')?.0)).collect();
        let detail = format!("Migrations fill {} in {}.", count(steps.len(), "file"), count(folders.len(), "folder"));
        Strength.finding("Schema changes are versioned", detail).at(whole_files(&Vec::from_iter(folders)))
    };
    Ok(vec![finding])
}

pub fn shared_database(context: &Context) -> Outcome {
    let deployment = &context.survey.deployment;
    require(!deployment.services.is_empty(), "No Compose or Kubernetes service was found.")?;
    // Only what the project builds counts: an admin tool beside a database is no second owner.
    let is_own = |service: &Service| service.image.is_none() || service.platform != Platform::Compose;
    let mut users: BTreeMap<usize, BTreeMap<&str, &Service>> = BTreeMap::new();
    for (from, to) in deployment.links() {
        let user = &deployment.services[from];
        if deployment.services[to].kind == Some(Kind::Database) && user.kind.is_none() && is_own(user) {
            users.entry(to).or_default().entry(&user.origin).or_insert(user);
        }
    }
    let finding = |(database, users): (usize, BTreeMap<_, &Service>)| {
        let detail = format!(
            "{} are built separately and all use {}. If they share its tables, none can change the schema alone.",
            names(users.values().map(|user| user.name.as_str())),
            code(&deployment.services[database].name),
        );
        let title = format!("{} share one database", count(users.len(), "service"));
        Risk.finding(title, detail).at(users.values().map(|user| user.place.clone()))
    };
    Ok(users.into_iter().filter(|(_, users)| users.len() > 1).map(finding).collect())
}

pub fn tenant_keys(context: &Context) -> Outcome {
    let entities = &context.survey.entities;
    let keyed: Vec<_> = entities.iter().filter(|entity| entity.has_tenant_key).collect();
    require(
        keyed.len() > 1,
        "No two entities were found with a field that is named for a tenant. One of another name is not seen.",
    )?;
    let is_scoped = |entity: &&Entity| {
        entity.has_tenant_key || entity.relations.iter().any(|relation| entities[relation.to].has_tenant_key)
    };
    let open: Vec<_> = entities.iter().filter(|entity| !is_scoped(entity)).collect();
    let figure = format!("{} of {} carry a tenant key.", keyed.len(), count(entities.len(), "entity"));
    let finding = if open.is_empty() {
        let detail = format!("{figure} Any other has a relation to one that does.");
        Strength.finding("Every entity belongs to a tenant", detail).at(keyed.iter().map(|entity| entity.place.clone()))
    } else {
        let detail = format!(
            "{figure} {} {} neither one nor a relation to one. Confirm that such data is meant to be global.",
            names(open.iter().map(|entity| entity.name.as_str())),
            agree(open.len(), "has", "have"),
        );
        let title = format!("{} with no tenant", count(open.len(), "entity"));
        Concern.finding(title, detail).at(open.iter().map(|entity| entity.place.clone()))
    };
    Ok(vec![finding])
}
