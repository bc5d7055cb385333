// Finds codecs by name, and calls them.
#include "runtime/codecs/registry.h"

#include "base/temporary_value.h"
#include "base/unicode_properties.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/protocols/complaints.h"
#include "runtime/text/str_builder.h"

namespace fathom {
namespace {

struct CodecRegistry : Object {
    static const ClassSpec kClass;

    Field<List> search_functions;
    Field<Dict> found;
    bool has_standard_codecs;

    void trace(Tracer& trace) const { trace(search_functions, found); }
};

constinit const ClassSpec CodecRegistry::kClass = describe_class<CodecRegistry>("_codecs.registry");

CodecRegistry& bare_registry(Vm& vm) {
    auto& registry = vm.state<CodecRegistry>();
    if (registry.search_functions == nullptr) registry.search_functions = List::create(vm);
    if (registry.found == nullptr) registry.found = Dict::create(vm);
    return registry;
}

Result<CodecRegistry*> filled_registry(Vm& vm) {
    CodecRegistry& registry = bare_registry(vm);
    if (!registry.has_standard_codecs) {
        {
            // The package registers its search function while it is imported, and so comes back here.
            const TemporaryValue importing(vm, registry.has_standard_codecs, true);
            TRY(import_module(vm, "encodings"));
        }
        registry.has_standard_codecs = true;
    }
    return &registry;
}

Raised blame_codec(Vm& vm, CodecDirection direction, Str& encoding) {
    ExceptionObject& error = vm.take_pending();
    return reraise_with_note(vm, error,
                             *format_text(vm, "{} with '{}' codec failed",
                                          direction == CodecDirection::Encode ? "encoding" : "decoding", encoding));
}

}  // namespace

std::string_view normalize_encoding(std::string_view name, char* target, bool lowers) {
    size_t size = 0;
    bool follows_punctuation = false;
    for (const char byte : name) {
        const char32_t character = static_cast<uint8_t>(byte);
        const bool is_kept = character == '.' || (character < 0x80 && unicode::has(character, unicode::kAlphanumeric));
        if (is_kept && follows_punctuation && size != 0) target[size++] = '_';
        if (is_kept) target[size++] = static_cast<char>(lowers ? byte | 0x20 : byte);  // digits and '.' have this bit
        follows_punctuation = !is_kept;
    }
    return {target, size};
}

KnownEncoding recognize_encoding(std::string_view name) {
    using enum KnownEncoding;
    struct Spelling {
        std::string_view name;
        KnownEncoding encoding;
    };
    static constexpr Spelling kSpellings[] = {{"utf_8", Utf8},
                                              {"utf8", Utf8},
                                              {"ascii", Ascii},
                                              {"us_ascii", Ascii},
                                              {"latin_1", Latin1},
                                              {"latin1", Latin1},
                                              {"iso_8859_1", Latin1},
                                              {"iso8859_1", Latin1},
                                              {"cp65001", Utf8},
                                              {"utf_16", Utf16Little},
                                              {"utf16", Utf16Little},
                                              {"utf_16_le", Utf16Little},
                                              {"utf_16le", Utf16Little},
                                              {"utf_16_be", Utf16Big},
                                              {"utf_16be", Utf16Big},
                                              {"utf_32", Utf32Little},
                                              {"utf32", Utf32Little},
                                              {"utf_32le", Utf32Little},
                                              {"utf_32_le", Utf32Little},
                                              {"utf_32_be", Utf32Big},
                                              {"utf_32be", Utf32Big}};
    char buffer[16];
    if (name.size() > sizeof buffer) return Other;
    const std::string_view normal = normalize_encoding(name, buffer, true);
    for (const Spelling& spelling : kSpellings) {
        if (spelling.name == normal) return spelling.encoding;
    }
    return Other;
}

Status register_codec_search(Vm& vm, Value search_function) {
    if (!is_callable(vm, search_function)) return vm.raise(TypeError, "argument must be callable");
    TRY(filled_registry(vm))->search_functions->append(vm, search_function);
    return {};
}

void unregister_codec_search(Vm& vm, Value search_function) {
    CodecRegistry& registry = bare_registry(vm);
    List& functions = *registry.search_functions;
    for (size_t index = 0; index < functions.size(); ++index) {
        vm.poll();
        if (functions[index] != search_function) continue;
        registry.found->clear(vm);
        functions.erase(vm, index, index + 1);
        return;
    }
}

Result<Tuple*> lookup_codec(Vm& vm, Str& encoding) {
    const std::string_view spelling = to_utf8(vm, encoding);
    if (spelling.find('\0') != std::string_view::npos) return vm.raise(ValueError, "embedded null character");
    CodecRegistry& registry = *TRY(filled_registry(vm));
    StrBuilder lowered(vm);
    for (size_t index = 0; index < encoding.size(); ++index) {
        vm.poll();
        const char32_t character = encoding[index];
        lowered.append(character == ' '                       ? U'-'
                       : character >= 'A' && character <= 'Z' ? static_cast<char32_t>(character | 0x20)
                                                              : character);
    }
    Str& name = *lowered.finish();
    if (const Value known = registry.found->get(name)) return &known.as<Tuple>();
    for (size_t index = 0; index < registry.search_functions->size(); ++index) {
        vm.poll();
        const Value codec = TRY(call(vm, (*registry.search_functions)[index], &name));
        if (codec.is_none()) continue;
        if (!codec.is<Tuple>() || codec.as<Tuple>().size() != 4) {
            return vm.raise(TypeError, "codec search functions must return 4-tuples");
        }
        registry.found->set(vm, name, codec);
        return &codec.as<Tuple>();
    }
    return vm.raise(LookupError, "unknown encoding: {}", encoding);
}

Result<Tuple*> lookup_text_codec(Vm& vm, Str& encoding, std::string_view alternative) {
    Tuple* codec = TRY(lookup_codec(vm, encoding));
    const Value is_for_text = TRY(find_attribute(vm, codec, vm.name("_is_text_encoding")));
    if (!is_for_text || TRY(is_true(vm, is_for_text))) return codec;
    if (alternative.empty()) return vm.raise(LookupError, "'{}' is not a text encoding", encoding);
    return vm.raise(LookupError, "'{}' is not a text encoding; use {} to handle arbitrary codecs", encoding,
                    alternative);
}

Result<Value> apply_codec(Vm& vm, Tuple& codec, CodecDirection direction, Value input, Str& encoding, Str* errors) {
    const Value arguments[] = {input, errors};
    const Result<Value> outcome =
        call_with(vm, codec[static_cast<size_t>(direction)], Values(arguments, errors != nullptr ? 2 : 1));
    if (outcome.raised()) return blame_codec(vm, direction, encoding);
    const Tuple* pair = outcome.value().try_as<Tuple>();
    if (pair != nullptr && pair->size() == 2) return (*pair)[0];
    return vm.raise(TypeError, direction == CodecDirection::Encode ? "encoder must return a tuple (object, integer)"
                                                                   : "decoder must return a tuple (object,integer)");
}

}  // namespace fathom
