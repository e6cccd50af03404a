//! Stored entities and their relations: the classes that the graph knows as such, Prisma models, or else SQL tables.

use depgraph_core::{Location, Relation};

use super::{is_aside, schemas};
use crate::Subject;
use crate::finding::place;

const TENANT_KEYS: [&str; 6] = ["tenant", "tenantid", "organizationid", "organisationid", "orgid", "workspaceid"];

pub struct Entity {
    pub name: String,
    pub place: Location,
    /// To the other entities.
    pub relations: Vec<Relation>,
    pub has_tenant_key: bool,
}

impl Entity {
    /// The positions of the entities that it holds a key of.
    pub fn keys(&self) -> impl Iterator<Item = usize> + Clone {
        self.relations.iter().filter(|relation| !relation.is_many_to_many).map(|relation| relation.to)
    }
}

pub(super) fn is_tenant_key(column: &str) -> bool {
    TENANT_KEYS.contains(&column.replace('_', "").to_lowercase().as_str())
}

pub(super) fn find(subject: &Subject, caveats: &mut Vec<String>) -> Vec<Entity> {
    let graph = subject.graph;
    let mapped = |entity: &depgraph_core::Entity| {
        let class = graph.symbols()?.get(entity.class);
        Some(Entity {
            name: class.name.to_string(),
            place: place(&graph.file(class.file).path, class.line, &class.name),
            relations: entity.relations.clone(),
            has_tenant_key: entity.columns.iter().any(|column| is_tenant_key(column)),
        })
    };
    let mut found: Vec<_> = graph.entities().iter().filter_map(mapped).collect();
    found.extend(schemas::entities(subject, &schemas::PRISMA, found.len(), caveats));
    if found.is_empty() {
        found = schemas::entities(subject, &schemas::SQL, 0, caveats);
    }
    let kept: Vec<_> = (0..found.len()).filter(|&at| !is_aside(&found[at].place.file)).collect();
    found.retain(|entity| !is_aside(&entity.place.file));
    for (position, entity) in found.iter_mut().enumerate() {
        entity.relations.retain_mut(|relation| {
            relation.to = kept.binary_search(&relation.to).unwrap_or(position);
            relation.to != position
        });
    }
    found
}
