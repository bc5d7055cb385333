// A path in a buffer of its own, which may therefore sit on a stack that a limit drops.
#pragma once

#include <cstring>
#include <string_view>

namespace fathom {

class Path {
public:
    static constexpr size_t kLongest = 4095;

    Path() { characters_[0] = '\0'; }

    std::string_view view() const { return {characters_, size_}; }
    const char* c_str() const { return characters_; }

    // These two return false if the result would be too long.
    bool append(std::string_view text) {
        if (text.size() > kLongest - size_) return false;
        if (!text.empty()) std::memmove(characters_ + size_, text.data(), text.size());
        shorten(size_ + text.size());
        return true;
    }
    bool assign(std::string_view text) {
        size_ = 0;
        return append(text);
    }
    void shorten(size_t size) {
        size_ = size;
        characters_[size] = '\0';
    }

private:
    size_t size_ = 0;
    char characters_[kLongest + 1];
};

// Whether `path` is `folder` or lies below it. Neither has "." or "..", and only the root ends in a slash.
inline bool is_within(std::string_view path, std::string_view folder) {
    return path.starts_with(folder) &&
           (path.size() == folder.size() || folder.empty() || folder == "/" || path[folder.size()] == '/');
}

// The rest of a path that is_within() the folder, without a leading slash.
inline std::string_view relative_to(std::string_view path, std::string_view folder) {
    path.remove_prefix(folder.size());
    return path.substr(path.starts_with('/') ? 1 : 0);
}

inline std::string_view first_component(std::string_view path) { return path.substr(0, path.find('/')); }

// Empty for a path without a slash.
inline std::string_view parent_of(std::string_view path) {
    const size_t slash = path.rfind('/');
    return slash == std::string_view::npos ? std::string_view() : path.substr(0, slash == 0 ? 1 : slash);
}

}  // namespace fathom
