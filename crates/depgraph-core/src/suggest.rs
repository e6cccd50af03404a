//! "Did you mean" for mistyped names.

/// The candidate that `wanted` is most likely a typo of, if any is near enough. Case does not count.
pub fn closest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = wanted.to_lowercase();
    let tolerance = wanted.chars().count().div_ceil(3).min(3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(wanted.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&wanted, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn only_near_names_are_suggested() {
        let keys = ["include", "exclude", "domains"];
        assert_eq!(closest("exlcude", keys), Some("exclude"));
        assert_eq!(closest("Domain", keys), Some("domains"));
        assert_eq!(closest("colour", keys), None);
    }
}
