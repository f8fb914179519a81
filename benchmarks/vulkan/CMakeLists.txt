# The families again, for Vulkan. Each has a namespace of its own, since they are compiled as one.
file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
contend_layer(vulkan_families SOURCES ${sources} USES contend_vulkan contend::contend)
target_include_directories(contend_vulkan_families_objects PUBLIC ..)
contend_compile_as_one(vulkan_families)
