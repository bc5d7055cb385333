# A project of its own, which builds against an installed Fathom: see docs/cpp.md.
cmake_minimum_required(VERSION 3.16)
project(embedding_example LANGUAGES CXX)

find_package(fathom 0.1 REQUIRED)

add_executable(embedding embedding.cpp)
target_link_libraries(embedding PRIVATE fathom::fathom)
