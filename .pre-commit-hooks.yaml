- id: nbextract-check
  name: Check notebooks and their thumbnail markers
  description: Fails on a damaged notebook, or on a marker whose image a Sphinx gallery will not show.
  entry: jupyter-nbextract check
  language: python
  # An argument for pip: see build_backend.py.
  additional_dependencies: ["--config-settings=frontend=skip"]
  files: \.ipynb$
  exclude: (^|/)(_build|\.ipynb_checkpoints)/
  # It uses all cores by itself.
  require_serial: true
