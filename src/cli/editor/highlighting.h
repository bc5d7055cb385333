// Colours for source that is still being typed, which the tokenizer would reject.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cli/editor/terminal.h"

namespace fathom::editor {

enum class Style : uint8_t { Plain, Prompt, Keyword, Builtin, Definition, String, Number, Comment };

// One for each character.
std::vector<Style> highlight(TextView source);
// What makes the terminal change to it, from plain.
std::string_view escape_for(Style style);
bool is_word_character(char32_t character);

}  // namespace fathom::editor
