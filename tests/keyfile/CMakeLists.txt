file(GLOB keyfile_tests CONFIGURE_DEPENDS *_test.cpp)
contend_test(keyfile_test SOURCES ${keyfile_tests} LIBRARIES contend_keyfile GTest::gtest_main)

# fuzz.sh links this with libFuzzer. It is compiled here so that it cannot go stale.
add_library(keyfile_fuzz_target OBJECT fuzz.cpp)
target_link_libraries(keyfile_fuzz_target PRIVATE contend_keyfile)
