// An archive is a preamble and an index, and then all the names, all the images, all the sources and the licence. So
// importing a module touches no page of source.
#include "bytecode/archive.h"

#include <cstdint>
#include <cstring>

namespace fathom {
namespace {

struct Stretch {
    uint32_t offset;
    uint32_t size;

    std::string_view in(std::string_view bytes) const { return {bytes.data() + offset, size}; }
};

struct Preamble {
    uint32_t module_count;
    Stretch licence;
};

struct Entry {
    Stretch name;
    Stretch image;
    Stretch source;
    uint16_t is_package;
    uint16_t is_internal;
};

// The bytes need not be aligned.
template <class Record>
Record read_record(std::string_view bytes, size_t offset) {
    Record record;
    std::memcpy(&record, bytes.data() + offset, sizeof record);
    return record;
}

template <class Record>
std::string_view bytes_of(const Record& record) {
    return {reinterpret_cast<const char*>(&record), sizeof record};
}

}  // namespace

size_t Archive::size() const { return read_record<Preamble>(bytes_, 0).module_count; }

std::string_view Archive::licence() const { return read_record<Preamble>(bytes_, 0).licence.in(bytes_); }

ArchivedModule Archive::operator[](size_t index) const {
    const auto entry = read_record<Entry>(bytes_, sizeof(Preamble) + index * sizeof(Entry));
    return {entry.name.in(bytes_), entry.image.in(bytes_), entry.source.in(bytes_), entry.is_package != 0,
            entry.is_internal != 0};
}

std::optional<ArchivedModule> Archive::find(std::string_view dotted_name) const {
    for (size_t low = 0, high = size(); low < high;) {
        const size_t middle = low + (high - low) / 2;
        const ArchivedModule module = (*this)[middle];
        if (module.name == dotted_name) return module;
        if (module.name < dotted_name) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return {};
}

void write_archive(std::span<const ArchivedModule> modules, std::string_view licence,
                   FunctionRef<void(std::string_view)> write) {
    using Part = std::string_view ArchivedModule::*;
    const auto end_of = [&](size_t start, Part part) {
        for (const ArchivedModule& module : modules) start += (module.*part).size();
        return start;
    };
    const auto place = [](size_t& offset, std::string_view text) {
        offset += text.size();
        return Stretch{static_cast<uint32_t>(offset - text.size()), static_cast<uint32_t>(text.size())};
    };
    size_t names = sizeof(Preamble) + modules.size() * sizeof(Entry);
    size_t images = end_of(names, &ArchivedModule::name);
    size_t sources = end_of(images, &ArchivedModule::image);
    size_t end = end_of(sources, &ArchivedModule::source);

    write(bytes_of(Preamble{static_cast<uint32_t>(modules.size()), place(end, licence)}));
    for (const ArchivedModule& module : modules) {
        write(bytes_of(Entry{place(names, module.name), place(images, module.image), place(sources, module.source),
                             module.is_package, module.is_internal}));
    }
    for (const Part part : {&ArchivedModule::name, &ArchivedModule::image, &ArchivedModule::source}) {
        for (const ArchivedModule& module : modules) write(module.*part);
    }
    write(licence);
}

}  // namespace fathom
