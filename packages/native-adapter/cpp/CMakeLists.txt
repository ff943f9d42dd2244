# The native bridge for what nothing can be preloaded into.
#
# In an application's project, add_subdirectory() this folder and link the target qt-mcp-bridge.
# Built on its own, this makes the generic plugin, which is the way in on Windows and macOS.
cmake_minimum_required(VERSION 3.16)
project(qt-mcp-bridge LANGUAGES CXX)

# The application's own Qt, if it has found one.
if(TARGET Qt6::Core)
  set(qt Qt6)
elseif(TARGET Qt5::Core)
  set(qt Qt5)
else()
  find_package(QT NAMES Qt6 Qt5 REQUIRED COMPONENTS Core)
  set(qt Qt${QT_VERSION_MAJOR})
  find_package(${qt} QUIET OPTIONAL_COMPONENTS Core Widgets Quick)
endif()
find_package(${qt} REQUIRED COMPONENTS Core Gui)
find_package(Threads REQUIRED)

# An object library, since a linker drops from a static one what nothing refers to, and so the start-up code.
add_library(qt-mcp-bridge OBJECT core.cpp linked.cpp)
set_target_properties(qt-mcp-bridge PROPERTIES
  AUTOMOC OFF POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden UNITY_BUILD OFF)
target_compile_features(qt-mcp-bridge PRIVATE cxx_std_17)
target_compile_definitions(qt-mcp-bridge PRIVATE QT_MCP_LINKED)
target_include_directories(qt-mcp-bridge PRIVATE .)
target_link_libraries(qt-mcp-bridge PRIVATE ${qt}::Gui Threads::Threads ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Linux>:rt> $<$<PLATFORM_ID:Windows>:ws2_32>)
# The application's project may turn off what the bridge relies on.
target_compile_options(qt-mcp-bridge PRIVATE "$<IF:$<CXX_COMPILER_ID:MSVC>,/EHsc;/utf-8;/bigobj,-fexceptions>")

# Only the modules that the application has found, so that it links no other.
foreach(module Widgets Quick)
  if(TARGET ${qt}::${module})
    string(TOLOWER ${module} unit)
    string(TOUPPER ${module} switch)
    target_sources(qt-mcp-bridge PRIVATE ${unit}.cpp)
    target_compile_definitions(qt-mcp-bridge PRIVATE QT_MCP_WITH_${switch})
    target_link_libraries(qt-mcp-bridge PRIVATE ${qt}::${module})
  endif()
endforeach()

# Qt looks for it in the folder `generic` of each folder on QT_PLUGIN_PATH. $<1:> keeps a configuration's name out.
add_library(qt-mcp-plugin MODULE plugin.cpp)
set_target_properties(qt-mcp-plugin PROPERTIES AUTOMOC ON LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_BINARY_DIR}/generic>)
target_link_libraries(qt-mcp-plugin PRIVATE qt-mcp-bridge ${qt}::Gui)
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set_target_properties(qt-mcp-plugin PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
