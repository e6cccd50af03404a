- id: depgraph-check
  name: depgraph check
  description: Fails on a new violation of the architecture rules in depgraph.toml
  entry: depgraph check
  language: python
  # A rule is about the whole graph, and a deleted file or a changed manifest can break one.
  pass_filenames: false
  always_run: true
