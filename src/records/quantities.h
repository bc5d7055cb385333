// Limits as people write them, on the command line and in jobs.
#pragma once

#include <cstdint>
#include <string>

namespace fathom {

// What is wrong with a value. All of these throw it.
struct BadValue {
    const char* expected;
};

uint64_t parse_count(const std::string& text);
// In nanoseconds.
uint64_t parse_seconds(const std::string& text);
uint64_t parse_size(const std::string& text);
uint64_t parse_recursion_limit(const std::string& text);
// What `parse` gives, or kUnlimited for "none".
uint64_t parse_limit(const std::string& text, uint64_t (*parse)(const std::string&));

}  // namespace fathom
