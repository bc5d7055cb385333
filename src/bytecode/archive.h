// The embedded library: many compiled modules and their sources in one run of bytes, which is used where it lies.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "base/function_ref.h"

namespace fathom {

struct ArchivedModule {
    std::string_view name;
    std::string_view image;
    std::string_view source;
    bool is_package;
    bool is_internal = false;  // it is Fathom's own, not CPython's
};

class Archive {
public:
    explicit Archive(std::string_view bytes) : bytes_(bytes) {}

    std::optional<ArchivedModule> find(std::string_view dotted_name) const;
    size_t size() const;
    ArchivedModule operator[](size_t index) const;  // in the order of their names
    std::string_view licence() const;

private:
    std::string_view bytes_;
};

// The modules must be sorted by name.
void write_archive(std::span<const ArchivedModule> modules, std::string_view licence,
                   FunctionRef<void(std::string_view)> write);

}  // namespace fathom
