// Fathom's C++ library: all of it. docs/cpp.md is the manual.
#pragma once

#include "fathom/interpreter.h"
#include "fathom/pool.h"
