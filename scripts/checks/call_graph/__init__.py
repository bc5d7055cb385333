"""The C++ call graph, as Clang sees it."""
