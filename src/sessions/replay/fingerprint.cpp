// Whether equal tuples or strings are one object differs between builds. So each object gets a digest of its own parts
// and of theirs, and the fingerprint is the sum of the distinct digests.
#include "sessions/replay/fingerprint.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <vector>

#include "interpreter/generator.h"
#include "modules/collections/deque.h"
#include "runtime/binding/module.h"
#include "runtime/code/code.h"
#include "runtime/code/function.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/internals.h"
#include "runtime/numbers/magnitude.h"
#include "runtime/numbers/numbers.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"
#include "runtime/types/attribute_storage.h"
#include "sessions/wire_format.h"

namespace fathom {
namespace {

uint64_t mix(uint64_t digest, uint64_t word) {
    constexpr uint64_t kMultiplier = 0x9E3779B97F4A7C15;
    const uint64_t product = (std::rotl(digest, 23) ^ word) * kMultiplier;
    return (product ^ product >> 29) + 1;
}

uint64_t digest_of_bytes(char kind, std::string_view bytes) { return mix(mix(kind, bytes.size()), checksum_of(bytes)); }

bool is_private_name(Value name) { return !name.is<Str>() || name.as<Str>().empty() || name.as<Str>()[0] == '_'; }

bool has_library_base(const Type& type) {
    return std::ranges::any_of(type.mro->values(),
                               [](Value base) { return !base.as<Type>().is_native && !base.as<Type>().is_of_session; });
}

class Examination {
public:
    explicit Examination(Vm& vm) : vm_(vm) {}

    uint64_t run() {
        const auto add_root = [&](Value name, Value value) {
            digests_.push_back(mix(digest_of(name), digest_of(value)));
        };
        if (const Value main = vm_.modules->get(*main_name_); main && main.is<Module>()) {
            const Dict& globals = main.as<Module>().dict();
            for (size_t position = 0; const DictEntry* entry = globals.next(position);) {
                if (!entry->key.is<Str>() || !entry->key.as<Str>().is_ascii ||
                    !entry->key.as<Str>().latin1().starts_with("__"))
                    add_root(entry->key, entry->value);
            }
        }
        const ThreadState* const running = vm_.internals().thread;
        const ThreadState* thread = running;
        do {
            const Execution& execution = thread == running ? vm_.execution : thread->execution;
            for (const Frame* frame = execution.frame; frame != execution.sentinel; --frame) {
                for_each_variable(*frame->code, frame->registers, add_root);
            }
            thread = thread->next;
        } while (thread != running);
        while (!unread_.empty()) {
            Object& object = *unread_.back();
            unread_.pop_back();
            digests_.push_back(fold(object, [&](Value part) { return digest_of(part); }));
        }
        std::ranges::sort(digests_);
        uint64_t sum = 0;
        for (const uint64_t digest : std::span(digests_.begin(), std::unique(digests_.begin(), digests_.end())))
            sum += digest;
        return sum;
    }

private:
    using Visitor = FunctionRef<void(Value name, Value value)>;

    static void for_each_variable(const Code& code, const Value* registers, Visitor visit) {
        for (uint32_t index = 0; code.source->has_milestones && index < code.local_count; ++index) {
            const LocalKind kind = code.local_kinds()[index];
            if (kind == LocalKind::Plain || kind == LocalKind::Cell)
                visit((*code.local_names)[index], registers[index]);
        }
    }

    // Nothing for a value that has parts, or that belongs to the library.
    std::optional<uint64_t> digest_of_scalar(Value value) {
        if (!value || value.is_none()) return value ? 'n' : 'u';
        if (value.is_bool()) return mix('b', value.as_bool() ? 1 : 0);
        if (value.is_small_int()) return mix('i', static_cast<uint64_t>(value.as_small_int()));
        if (is_float(value))
            return mix('f', std::isnan(float_value(value)) ? 1 : std::bit_cast<uint64_t>(float_value(value)));
        if (!value.is_object()) return 'o';
        if (value.is<BigInt>()) {
            const Magnitude magnitude({value});
            return digest_of_bytes(
                magnitude.is_negative() ? '-' : '+',
                {reinterpret_cast<const char*>(magnitude.limbs().data()), magnitude.limbs().size_bytes()});
        }
        if (!value.is<Str>() && !value.is<Bytes>() && !value.is<ByteArray>()) return std::nullopt;
        const std::string_view bytes =
            value.is<Bytes>()       ? value.as<Bytes>().view()
            : value.is<ByteArray>() ? value.as<ByteArray>().view()
                                    : std::string_view(value.as<Str>().units<char>(), value.as<Str>().byte_size());
        constexpr size_t kLongestUnremembered = 256;
        if (bytes.size() <= kLongestUnremembered) return digest_of_bytes('s', bytes);
        const auto [known, is_new] = seen_.try_emplace(value.as_object());
        return is_new ? known->second = digest_of_bytes('s', bytes) : known->second;
    }

    uint64_t digest_of(Value value) {
        if (const std::optional<uint64_t> scalar = digest_of_scalar(value)) return *scalar;
        if (const auto known = seen_.find(value.as_object()); known != seen_.end()) return known->second;
        unread_.push_back(value.as_object());
        const uint64_t digest =
            fold(*value.as_object(), [&](Value part) { return digest_of_scalar(part).value_or('o'); });
        return seen_[value.as_object()] = digest;
    }

    uint64_t fold(Object& object, FunctionRef<uint64_t(Value)> digest_of_part) {
        uint64_t ordered = 0;
        uint64_t unordered = 0;
        const auto add = [&](Value part) { ordered = mix(ordered, digest_of_part(part)); };
        const auto add_named = [&](Value name, Value part) {
            unordered += mix(digest_of_part(name), digest_of_part(part));
        };
        const Value value = &object;
        if (value.is<List>() || value.is<Tuple>()) {
            std::ranges::for_each(value.is<List>() ? value.as<List>().values() : value.as<Tuple>().values(), add);
        } else if (const Dict* dict = value.try_as<Dict>()) {
            if (dict->is_watched || dict == vm_.modules) return 0;
            for (size_t position = 0; const DictEntry* entry = dict->next(position);)
                add(entry->key), add(entry->value);
        } else if (const Set* set = value.try_as<Set>()) {
            for (size_t position = 0; const Value key = set->next(position);) add_named(key, Value());
        } else if (const Deque* deque = value.try_as<Deque>()) {
            for (size_t index = 0; index < deque->size(); ++index) add((*deque)[index]);
        } else if (const Cell* cell = value.try_as<Cell>()) {
            add(cell->value);
        } else if (const Function* function = value.try_as<Function>();
                   function != nullptr && function->code->source->has_milestones) {
            add(function->code->qualified_name.value());
            add(function->defaults.value());
            if (function->closure != nullptr) {
                for (const Value each : *function->closure) add_named(each, Value());
            }
        } else if (Generator* generator = value.try_as<Generator>();
                   generator != nullptr && generator->state == Generator::State::Suspended) {
            for_each_variable(*generator->code, generator->registers(), add_named);
        } else if (const Type* type = value.try_as<Type>(); type != nullptr && type->is_of_session) {
            add(type->name.value());
            for (size_t position = 0; const DictEntry* entry = type->dict->next(position);) {
                if (!is_private_name(entry->key)) add_named(entry->key, entry->value);
            }
        }
        if (object.type().is_of_session && !value.is<Type>()) add_attributes(object, add_named);
        return mix(ordered, unordered);
    }

    void add_attributes(Object& object, Visitor add) {
        Type& type = object.type();
        const bool is_shared = has_library_base(type);
        add(Value(), &type);
        for_each_own_attribute(vm_, object, [&](Value name, Value value) {
            if (!is_shared || !is_private_name(name)) add(name, value);
        });
        for (size_t offset = type.native->size; !is_shared && offset < type.layout_size; offset += sizeof(Slot)) {
            add(Value(), member_slot(vm_, object, offset));
        }
    }

    Vm& vm_;
    Str* main_name_ = &vm_.name("__main__");
    std::unordered_map<const Object*, uint64_t> seen_;
    std::vector<Object*> unread_;
    std::vector<uint64_t> digests_;
};

}  // namespace

uint64_t take_fingerprint(Vm& vm) { return Examination(vm).run(); }

}  // namespace fathom
