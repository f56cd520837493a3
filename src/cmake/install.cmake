# Install rules, the CMake package, pkg-config files, and CPack's archive and .deb.
