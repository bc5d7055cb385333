// The settings of one compilation.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fathom {

enum class CompileMode : uint8_t { Exec, Eval, Single };

// The future flag of `barry_as_FLUFL`, under which inequality is spelled `<>`.
inline constexpr uint32_t kFutureDiamondOperator = 0x400000;

struct CompileOptions {
    CompileMode mode = CompileMode::Exec;
    uint32_t future_flags = 0;     // as in `co_flags`
    int optimize = -1;             // 1 drops assertions, and 2 docstrings too; -1 is as the interpreter was started
    size_t max_depth = 3000;       // of the syntax tree
    size_t max_int_digits = 4300;  // of a decimal literal; 0 is no limit
    bool allow_top_level_await = false;
    bool has_milestones = false;  // see runtime/execution/timeline.h
    // For interactive prompts: the end of the text does not close the open blocks.
    bool keep_blocks_open = false;

    // The rest serve ast.parse(), and give trees that need not be compiled.
    bool reads_type_comments = false;
    bool is_function_type = false;  // the text is a signature such as `(int) -> str`, and the mode is Eval
    int minor_version = 15;         // syntax that is newer than Python 3.N is refused
};

}  // namespace fathom
