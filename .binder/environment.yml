# What Binder and repo2docker install. They add JupyterLab themselves.
channels:
  - conda-forge
dependencies:
  - c-compiler
  - go-nocgo=1.26
  - jupyterlab_widgets>=3,<4
