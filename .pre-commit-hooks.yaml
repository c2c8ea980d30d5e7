- id: nbextract-check
  name: Check notebooks and their thumbnail markers
  description: Fails on a damaged notebook, or on a marker that nbsphinx cannot honour.
  entry: jupyter-nbextract check
  language: python
  files: \.ipynb$
  # It uses all cores by itself.
  require_serial: true
