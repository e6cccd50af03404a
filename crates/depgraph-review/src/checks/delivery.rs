//! Checks of how the project is built and governed.

use depgraph_render::internal::count;

use super::{Context, require, whole_files};
use crate::finding::Outcome;
use crate::finding::Verdict::{Concern, Strength};
use crate::prose::{agree, names};
use crate::survey::file_name;

pub fn pipeline(context: &Context) -> Outcome {
    let pipelines = &context.survey.documents.pipelines;
    require(!pipelines.is_empty(), "The tree has no CI configuration.")?;
    let detail = format!("CI is defined in {}, and so is reviewed like the code.", count(pipelines.len(), "file"));
    Ok(vec![Strength.finding("The pipeline is in the repository", detail).at(whole_files(pipelines))])
}

pub fn pinned_images(context: &Context) -> Outcome {
    let deployment = &context.survey.deployment;
    let bases = deployment.dockerfiles.iter().flat_map(|file| file.bases.iter().map(|(image, place)| (image, place)));
    let pulled = deployment.services.iter().filter_map(|service| Some((service.image.as_ref()?, &service.place)));
    // A variable at the end may hold any version.
    let is_known = |image: &str| image.rsplit(['/', ':']).next().is_some_and(|end| !end.contains(['$', '}']));
    let images: Vec<_> = bases.chain(pulled).filter(|(image, _)| is_known(image)).collect();
    require(!images.is_empty(), "No Dockerfile, Compose or Kubernetes file names an image.")?;
    let floats = |image: &str| image.ends_with(":latest") || !file_name(image).contains([':', '@']);
    let floating: Vec<_> = images.iter().filter(|(image, _)| floats(image)).collect();
    if floating.is_empty() {
        let detail = format!("Of {}, none floats on the latest.", count(images.len(), "image reference"));
        let places = images.iter().map(|&(_, place)| place.clone());
        return Ok(vec![Strength.finding("Container images name a version", detail).at(places)]);
    }
    let detail = format!(
        "{} {} no version, so the same commit builds or runs differently from one day to the next.",
        names(floating.iter().map(|(image, _)| image.as_str())),
        agree(floating.len(), "names", "name"),
    );
    let title = format!("{} not pinned", count(floating.len(), "container image"));
    let finding = Concern.finding(title, detail).at(floating.iter().map(|&&(_, place)| place.clone()));
    Ok(vec![finding.remedy("Pin the container images", "Give each image a version tag or a digest.")])
}

pub fn architecture_rules(context: &Context) -> Outcome {
    context.needs_domains()?;
    let (structure, rules) = (context.structure, &context.survey.documents.rules);
    if !rules.is_empty() {
        let detail = format!("Rules on what may import what stand in {}.", count(rules.len(), "file"));
        return Ok(vec![Strength.finding("Boundaries are written as rules", detail).at(rules.iter().cloned())]);
    }
    let upward = structure.metrics.upward_imports;
    require(upward > 0, "No configuration of a known import linter was found.")?;
    let detail = format!(
        "No configuration of depgraph or of another known import linter was found, and {} already {} against the \
         layer order. Nothing stops the next one.",
        count(upward, "import"),
        agree(upward, "points", "point"),
    );
    let places = structure.samples(structure.domains, structure.upward_links().into_iter().take(1));
    Ok(vec![Concern.finding("No tool guards the boundaries", detail).at(places)])
}

pub fn decision_records(context: &Context) -> Outcome {
    let designs = &context.survey.documents.designs;
    require(!designs.is_empty(), "The tree has no architecture document or decision record.")?;
    let detail = format!("A newcomer can find the design or its reasons in {}.", count(designs.len(), "document"));
    Ok(vec![Strength.finding("The design is on record", detail).at(whole_files(designs))])
}

pub fn code_owners(context: &Context) -> Outcome {
    let owners = &context.survey.documents.owners;
    require(!owners.is_empty(), "No file names the code's owners.")?;
    let detail = format!("Who looks after what is set down in {}.", count(owners.len(), "file"));
    Ok(vec![Strength.finding("The code has named owners", detail).at(whole_files(owners))])
}
