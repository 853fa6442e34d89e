# All that building and searching need, from conda-forge and without root.  See doc/install.md.
name: perforate
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc >=11,<17
  - gxx
  - gfortran
  - binutils
  - make
  - flex
  - bison >=3.6
  - libconfig
  - gsl
  # OpenBLAS would start its threads each of the thousands of times that a search starts its tool.
  - libblas * *netlib
  - gmp
  - mpc
  - libpng
  - zlib
  - libjpeg-turbo
  - giflib
  - libsndfile
  - libogg
  - valgrind
  - patch
