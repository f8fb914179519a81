# `cpack` packs all that is installed into contend-<version>-linux-<processor>.tar.gz.
set(CPACK_GENERATOR TGZ)
set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CHECKSUM SHA256)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/(build[^/]*|results/local)/")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
