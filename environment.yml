# The course for conda users. From this directory:
#   conda env create -f environment.yml
#   conda activate regression-course
#   regression-course start
name: regression-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - pip
  - pip:
      # The same tested versions that `python start.py` installs.
      - --constraint constraints.txt
      - --editable .
