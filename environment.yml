# In a checkout: conda env create -f environment.yml
name: soccerlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - contourpy>=1.2
  - grpcio>=1.60
  - ipython>=8.12
  - ipywidgets>=8.1
  - jax>=0.4.38
  - jinja2>=3.1.5
  - joblib>=1.4
  - jupyterlab>=4.2
  - lazy-loader>=0.4
  - llvmlite>=0.45
  - matplotlib-base>=3.8
  - msgspec>=0.19
  - nbval>=0.11
  - numba>=0.62
  - numpy>=2.0
  - optax>=0.2.5
  - pandas>=2.2
  - pillow>=10
  - protobuf>=5.26
  - platformdirs>=4
  - scipy>=1.13
  - tqdm>=4.66
  - typer>=0.27.3
  - xopen>=2.0.1
  - pip
  - pip:
      - -e .[lab]
