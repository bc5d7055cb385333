// A build-time tool: asks the C library's iconv about every code, applies cmake/cjk_tables.txt, and writes the result
// (modules/cjk/tables.h) as a C++ source file.
#include <iconv.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "modules/cjk/tables.h"

namespace fathom::cjk {
namespace {

using Mapping = std::map<uint32_t, uint32_t>;

[[noreturn]] void fail(const std::string& problem) {
    std::fprintf(stderr, "make_cjk_tables: %s\n", problem.c_str());
    std::exit(1);
}

// On bytes that are held as one number, the first of them highest.
class Converter {
public:
    Converter(const std::string& from, const std::string& to) : state_(iconv_open(to.c_str(), from.c_str())) {
        if (reinterpret_cast<intptr_t>(state_) == -1) fail("iconv cannot convert from " + from + " to " + to);
    }
    Converter(const Converter&) = delete;
    Converter& operator=(const Converter&) = delete;
    ~Converter() { iconv_close(state_); }

    // UINT64_MAX if it fails.
    uint64_t convert(uint32_t bytes, size_t size) {
        char input[4];
        for (size_t index = 0; index < size; ++index) input[index] = static_cast<char>(bytes >> 8 * (size - 1 - index));
        char output[8];
        char* source = input;
        char* target = output;
        size_t room = sizeof output;
        const bool is_exact = iconv(state_, &source, &size, &target, &room) == 0;
        iconv(state_, nullptr, nullptr, &target, &room);
        uint64_t result = 0;
        for (const char* byte = output; byte != target; ++byte) result = result << 8 | static_cast<uint8_t>(*byte);
        return is_exact && target != output ? result : UINT64_MAX;
    }

private:
    iconv_t state_;
};

uint32_t code_for(uint64_t bytes) {
    if (bytes > UINT32_MAX) return kUnmapped;
    const auto narrow = static_cast<uint32_t>(bytes);
    return narrow <= 0xFFFF ? narrow : kLongCode + (narrow <= 0xFFFFFF ? narrow & 0xFFFF : rank_of_long_code(narrow));
}

Mapping read_charset(const std::string& charset) {
    Converter decoder(charset, "UTF-32BE");
    Mapping decoding;
    const auto probe = [&](uint32_t bytes, size_t size) {
        const uint64_t text = decoder.convert(bytes, size);
        if (text != UINT64_MAX) decoding[code_for(bytes)] = static_cast<uint32_t>(text >> 32 << 16 | text);
    };
    for (uint32_t byte = 0; byte <= 0xFF; ++byte) probe(byte, 1);
    for (uint32_t bytes = 0x8000; bytes <= 0xFFFF; ++bytes) {
        if (!decoding.contains(bytes >> 8)) probe(bytes, 2);
        if (charset.starts_with("EUC-J")) probe(0x8F0000 | bytes, 3);
    }
    for (uint32_t rank = 0; charset == "GB18030" && rank < kRanksInBasicPlane; ++rank)
        probe(long_code_of_rank(rank), 4);
    return decoding;
}

struct Recipe {
    std::string name;
    std::string charset;
    std::vector<std::pair<std::string, std::string>> changes = {};  // each is a verb and one operand
};

std::vector<Recipe> read_recipes(const char* path) {
    std::ifstream file(path);
    std::vector<Recipe> recipes;
    for (std::string line; std::getline(file, line);) {
        std::istringstream words(line.substr(0, line.find('#')));
        std::string verb;
        if (words >> verb && verb == "table") words >> recipes.emplace_back().name >> recipes.back().charset;
        for (std::string operand; words >> operand;) {
            if (verb != "like") recipes.back().changes.emplace_back(verb, operand);
            for (const Recipe& earlier : recipes) {
                if (verb == "like" && earlier.name == operand) recipes.back().changes = earlier.changes;
            }
        }
    }
    if (recipes.size() != kTableCount) fail(std::string(path) + " does not have the tables that are expected");
    return recipes;
}

struct Draft {
    Mapping decoding;
    Mapping encoding = {};
    std::set<uint32_t> avoided = {};
};

void apply(const std::string& verb, const std::string& operand, Draft& draft) {
    auto& [decoding, encoding, avoided] = draft;
    if (verb == "add") return decoding.merge(read_charset(operand));
    char* rest = nullptr;
    const uint64_t first = std::strtoul(operand.c_str(), &rest, 16);
    const uint64_t last = *rest == '-' ? std::strtoul(rest + 1, &rest, 16) : first;
    auto value = static_cast<uint32_t>(*rest == '=' ? std::strtoul(rest + 1, nullptr, 16) : 0);
    for (uint64_t key = first; key <= last; ++key, ++value) {
        if (verb == "drop") {
            decoding.erase(code_for(key));
        } else if (verb == "set") {
            decoding[code_for(key)] = value;
        } else if (verb == "encode" || verb == "refuse") {
            encoding[static_cast<uint32_t>(key)] = verb == "encode" ? value : kUnmapped;
        } else if (verb == "avoid") {
            avoided.insert(code_for(key));
        } else {
            fail("unknown word: " + verb);
        }
    }
}

// Among several codes for a character, iconv's choice wins, and otherwise the lowest.
void invert(const std::string& charset, Draft& draft) {
    auto& [decoding, encoding, avoided] = draft;
    Converter encoder("UTF-32BE", charset);
    for (const auto& [code, characters] : decoding) {
        if (is_pair(characters) || avoided.contains(code)) continue;
        if (code_for(encoder.convert(characters, 4)) == code) encoding.emplace(characters, code);
    }
    for (const auto& [code, characters] : decoding) encoding.emplace(characters, code);
}

class Writer {
public:
    void add(size_t table, const Mapping& decoding, Mapping encoding) {
        size_t count = 0;
        for (const auto& [characters, code] : encoding) {
            if (!is_pair(characters)) continue;
            if (count == Tables::kMostPairs) fail("a table has too many pairs");
            tables_->pairs[table][count++] = {characters, code};
            encoding.at(characters >> 16) |= kBeginsPair;
        }
        fill(tables_->decoding[table], decoding);
        fill(tables_->encoding[table], encoding);
    }

    bool write(const char* path) const {
        std::string bytes(reinterpret_cast<const char*>(tables_.get()), sizeof(Tables));
        bytes.append(reinterpret_cast<const char*>(pages_.data()), pages_.size() * sizeof(Page));
        std::string text = "namespace fathom::cjk {\nalignas(64) extern const char kTableBytes[] = \"";
        for (size_t index = 0; index < bytes.size(); ++index) {
            const auto byte = static_cast<uint8_t>(bytes[index]);
            text += {'\\', static_cast<char>('0' + byte / 64), static_cast<char>('0' + byte / 8 % 8),
                     static_cast<char>('0' + byte % 8)};
            if (index % 1024 == 1023) text += "\"\n\"";
        }
        return (std::ofstream(path) << text << "\";\n}\n").flush().good();
    }

private:
    using Page = std::array<uint32_t, Tables::kPageSize>;

    void fill(Tables::Index& index, const Mapping& mapping) {
        auto entry = mapping.begin();
        for (size_t number = 0; number < std::size(index); ++number) {
            Page page;
            page.fill(kUnmapped);
            for (; entry != mapping.end() && entry->first / page.size() == number; ++entry)
                page[entry->first % page.size()] = entry->second;
            const auto [known, is_new] = numbers_.emplace(page, pages_.size());
            if (is_new) pages_.push_back(page);
            if (pages_.size() > UINT16_MAX) fail("there are too many pages");
            index[number] = static_cast<uint16_t>(known->second);
        }
    }

    std::unique_ptr<Tables> tables_ = std::make_unique<Tables>();
    std::vector<Page> pages_;
    std::map<Page, size_t> numbers_;
};

}  // namespace
}  // namespace fathom::cjk

int main(int count, char** arguments) {
    using namespace fathom::cjk;
    if (count != 3) fail("usage: make_cjk_tables RECIPES OUTPUT");
    Writer writer;
    size_t table = 0;
    for (const Recipe& recipe : read_recipes(arguments[1])) {
        Draft draft{read_charset(recipe.charset)};
        for (const auto& [verb, operand] : recipe.changes) apply(verb, operand, draft);
        invert(recipe.charset, draft);
        writer.add(table++, draft.decoding, draft.encoding);
    }
    return writer.write(arguments[2]) ? 0 : 1;
}
