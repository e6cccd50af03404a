//! Checks of how the project is built and governed.

use depgraph_render::internal::count;

use super::{Context, require, whole_files};
use crate::finding::Outcome;
use crate::finding::Verdict::{Concern, Strength};
use crate::prose::{agree, names};
use crate::survey::{commonest_first, file_name};

const MOVING_TAGS: [&str; 9] = ["latest", "stable", "lts", "main", "master", "edge", "nightly", "alpine", "slim"];

pub fn pipeline(context: &Context) -> Outcome {
    let pipelines = &context.survey.documents.pipelines;
    require(!pipelines.is_empty(), "No configuration of a known CI service was found.")?;
    let detail = format!("The settings and scripts of CI are in {}, beside the code.", count(pipelines.len(), "file"));
    Ok(vec![Strength.finding("The pipeline is in the repository", detail).at(whole_files(pipelines))])
}

pub fn pinned_images(context: &Context) -> Outcome {
    let images = &context.survey.deployment.images;
    require(!images.is_empty(), "No image was found in a Dockerfile, or in a Compose or Kubernetes file.")?;
    let floating: Vec<_> = images.iter().filter(|(image, _)| is_pinned(image) == Some(false)).collect();
    if floating.is_empty() {
        let are_pinned = images.iter().all(|(image, _)| is_pinned(image) == Some(true));
        require(are_pinned, "The version of an image is a variable, or a tag with no number.")?;
        let detail = format!("Of {}, none floats on the latest.", count(images.len(), "image reference"));
        let places = images.iter().map(|(_, place)| place.clone());
        return Ok(vec![Strength.finding("Container images name a version", detail).at(places)]);
    }
    let distinct = commonest_first(floating.iter().map(|(image, _)| image.as_str()));
    let detail = format!(
        "{} {} no version, so the same commit builds or runs differently from one day to the next.",
        names(distinct.iter().copied()),
        agree(distinct.len(), "names", "name"),
    );
    let title = format!("{} not pinned", count(distinct.len(), "container image"));
    let finding = Concern.finding(title, detail).at(floating.iter().map(|(_, place)| place.clone()));
    Ok(vec![finding.remedy("Pin the container images", "Give each image a version tag or a digest.")])
}

/// `None` if the reference does not show it: a variable may hold any tag, and a word may be a release's name.
fn is_pinned(image: &str) -> Option<bool> {
    // Compose takes the default of `${TAG:-latest}` unless it is told otherwise.
    let image = match image.split_once("${").zip(image.split_once(":-")) {
        Some(((before, _), (_, default))) => &format!("{before}{}", default.replacen('}', "", 1)),
        None => image,
    };
    let name = file_name(image);
    if name.contains("@sha256:") {
        return Some(true);
    }
    if name.rsplit(':').next().is_some_and(|end| end.contains(['$', '}'])) {
        return None;
    }
    let tag = name.split_once(':').map_or("latest", |(_, tag)| tag);
    if tag.split('-').next().is_some_and(|start| MOVING_TAGS.contains(&start)) {
        return Some(false);
    }
    tag.contains(|character: char| character.is_ascii_digit()).then_some(true)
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
         layer order. Unless the build or a test checks this, nothing stops the next one.",
        count(upward, structure.link_noun()),
        agree(upward, "points", "point"),
    );
    let places = structure.samples(structure.domains, structure.upward_links().into_iter().take(1));
    Ok(vec![Concern.finding("No tool guards the boundaries", detail).at(places)])
}

pub fn decision_records(context: &Context) -> Outcome {
    let designs = &context.survey.documents.designs;
    require(!designs.is_empty(), "No file is named as an architecture document or a decision record.")?;
    let detail = format!("A newcomer can find the design or its reasons in {}.", count(designs.len(), "document"));
    Ok(vec![Strength.finding("The design is on record", detail).at(whole_files(designs))])
}

pub fn code_owners(context: &Context) -> Outcome {
    let owners = &context.survey.documents.owners;
    require(!owners.is_empty(), "No file such as CODEOWNERS was found.")?;
    let detail = format!("Who looks after what is set down in {}.", count(owners.len(), "file"));
    Ok(vec![Strength.finding("The code has named owners", detail).at(whole_files(owners))])
}
