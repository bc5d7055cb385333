// One call of load(): the stack machine that a pickle programs. It never recurses, and trusts nothing that it reads.
// No program can reach its stack, so views of that stay valid while Python code runs.
#include <algorithm>

#include "base/scratch.h"
#include "modules/pickle/input.h"
#include "runtime/codecs/transcoding.h"
#include "runtime/containers/set.h"
#include "runtime/numbers/integers.h"
#include "runtime/types/type.h"

namespace fathom::pickle {
namespace {

class Reader {
public:
    Reader(Vm& vm, Unpickler& unpickler, std::string_view data)
        : vm_(vm),
          unpickler_(unpickler),
          tables_(vm.state<Tables>()),
          input_(vm, unpickler, data),
          stack_(*List::create(vm)),
          marks_(vm) {
        // Most pickles are small, and would spend much of their time on growing these.
        constexpr size_t kUsualCount = 30;
        stack_.reserve(vm, kUsualCount);
        unpickler.dense_memo->reserve(vm, kUsualCount);
        marks_.reserve(kUsualCount);
    }

    Result<Value> load() {
        unpickler_.protocol = 0;
        while (TRY(input_.has(1))) {
            vm_.poll();
            const auto opcode = static_cast<Opcode>(input_.take_known_byte());
            if (opcode == Opcode::Stop) {
                TRY(input_.catch_up());
                return pop();
            }
            if (const Value made = TRY(execute(opcode))) stack_.append(vm_, made);
        }
        return vm_.raise(EOFError, "Ran out of input");
    }

private:
    // What an opcode pushes, which may be nothing.
    using Pushed = Result<Value>;

    static Pushed nothing(Status status) { return status.raised() ? Pushed(Raised{}) : Value(); }

    template <class... Pieces>
    Raised fail(std::string_view format, const Pieces&... pieces) {
        return vm_.raise(*tables_.unpickling_error, format, pieces...);
    }

    [[gnu::always_inline]] Pushed execute(Opcode opcode) {
        switch (opcode) {
            case Opcode::Protocol: return nothing(set_protocol(TRY(take_number(1))));
            case Opcode::Frame: return nothing(input_.begin_frame(TRY(take_length(8, "FRAME length"))));
            case Opcode::Mark: marks_.push_back(stack_.size()); return Value();
            case Opcode::Pop: return nothing(discard());
            case Opcode::PopMark: return consume(TRY(take_marked()), Value());
            case Opcode::Duplicate: return top();

            case Opcode::None: return Value::none();
            case Opcode::True: return Value::boolean(true);
            case Opcode::False: return Value::boolean(false);
            case Opcode::Int1: return Value::small_int(TRY(take_number(1)));
            case Opcode::Int2: return Value::small_int(TRY(take_number(2)));
            case Opcode::Int4: return Value::small_int(static_cast<int32_t>(TRY(take_number(4))));
            case Opcode::Long1: return integers::from_bytes(vm_, TRY(take_counted(1)), true, true).value;
            case Opcode::Long4: return integers::from_bytes(vm_, TRY(take_signed_counted("LONG")), true, true).value;
            case Opcode::TextInt: return read_int(TRY(take_argument_line()));
            case Opcode::TextLong: return read_long(TRY(take_argument_line()));
            case Opcode::Float: return kFloatLayout.load(vm_, TRY(input_.take(sizeof(double))).data());
            case Opcode::TextFloat: return read_float(TRY(take_argument_line()));

            case Opcode::Unicode1: return decode_str(TRY(take_counted(1)));
            case Opcode::Unicode4: return decode_str(TRY(take_counted(4)));
            case Opcode::Unicode8: return decode_str(TRY(take_counted(8, "BINUNICODE")));
            case Opcode::TextUnicode:
                return decode_text(vm_, TRY(input_.take_line()), &vm_.name("raw-unicode-escape"), nullptr);
            case Opcode::Bytes1: return Value(Bytes::create(vm_, TRY(take_counted(1))));
            case Opcode::Bytes4: return Value(Bytes::create(vm_, TRY(take_counted(4))));
            case Opcode::Bytes8: return Value(Bytes::create(vm_, TRY(take_counted(8, "BINBYTES"))));
            case Opcode::ByteArray8: return Value(ByteArray::create(vm_, TRY(take_counted(8, "BYTEARRAY8"))));
            case Opcode::String1: return decode_old_string(TRY(take_counted(1)));
            case Opcode::String4: return decode_old_string(TRY(take_signed_counted("BINSTRING")));
            case Opcode::TextString: return read_quoted_string(TRY(input_.take_line()));
            case Opcode::NextBuffer: return next_buffer();
            case Opcode::ReadOnlyBuffer: return make_read_only(TRY(pop()));

            case Opcode::EmptyTuple: return Value(vm_.empty_tuple);
            case Opcode::Tuple1: return make_tuple(TRY(last(1)));
            case Opcode::Tuple2: return make_tuple(TRY(last(2)));
            case Opcode::Tuple3: return make_tuple(TRY(last(3)));
            case Opcode::Tuple: return make_tuple(TRY(take_marked()));
            case Opcode::EmptyList: return Value(List::create(vm_));
            case Opcode::List: return make_list(TRY(take_marked()));
            case Opcode::Append: return append_items(TRY(last(1)));
            case Opcode::Appends: return append_items(TRY(take_marked()));
            case Opcode::EmptyDict: return Value(Dict::create(vm_));
            case Opcode::Dict: return make_dict(TRY(take_marked()));
            case Opcode::SetItem: return set_items(TRY(last(2)));
            case Opcode::SetItems: return set_items(TRY(take_marked()));
            case Opcode::EmptySet: return Value(Set::create(vm_));
            case Opcode::AddItems: return add_items(TRY(take_marked()));
            case Opcode::FrozenSet: return call(vm_, &vm_.type(kFrozenSetClass), TRY(make_tuple(TRY(take_marked()))));

            case Opcode::Get1: return recall(TRY(take_number(1)));
            case Opcode::Get4: return recall(TRY(take_number(4)));
            case Opcode::TextGet: return recall(TRY(take_index_line()));
            case Opcode::Put1: return remember(TRY(take_number(1)));
            case Opcode::Put4: return remember(TRY(take_number(4)));
            case Opcode::TextPut: return remember(TRY(take_index_line()));
            case Opcode::Memoize:
                return remember(static_cast<int64_t>(unpickler_.dense_memo->size() + unpickler_.memo->size()));

            case Opcode::Global: return read_global();
            case Opcode::StackGlobal: return pop_global();
            case Opcode::Extension1: return find_extension(TRY(take_number(1)));
            case Opcode::Extension2: return find_extension(TRY(take_number(2)));
            case Opcode::Extension4: return find_extension(static_cast<int32_t>(TRY(take_number(4))));
            case Opcode::Reduce: return reduce(TRY(last(2)));
            case Opcode::NewObject: return make_object(TRY(last(2)), "NEWOBJ");
            case Opcode::NewObjectWithKeywords: return make_object(TRY(last(3)), "NEWOBJ_EX");
            case Opcode::Instance: return read_instance(TRY(take_marked()));
            case Opcode::Object: return make_instance(TRY(take_marked()));
            case Opcode::Build: return nothing(build(TRY(last(2))[0]));
            case Opcode::Persistent: return load_persistent(TRY(pop()));
            case Opcode::TextPersistent: return read_persistent(TRY(input_.take_line()));
            default: return raise_invalid(static_cast<uint8_t>(opcode));
        }
    }

    Raised raise_invalid(uint8_t key) {
        if (key >= ' ' && key <= '~' && key != '\'' && key != '\\')
            return fail("invalid load key, '{}'.", char32_t{key});
        return fail("invalid load key, '\\x{x}{x}'.", key >> 4, key & 15);
    }

    Status set_protocol(int64_t protocol) {
        if (protocol > kHighestProtocol) return vm_.raise(ValueError, "unsupported pickle protocol: {}", protocol);
        unpickler_.protocol = protocol;
        return {};
    }

    // ---- The stack. What lies below the last mark is out of reach.

    size_t floor() const { return marks_.empty() ? 0 : marks_.back(); }
    Raised raise_underflow() { return fail(marks_.empty() ? "unpickling stack underflow" : "unexpected MARK found"); }

    // These two leave the values on the stack, for consume().
    Result<Values> last(size_t count) {
        if (count > stack_.size() - floor()) return raise_underflow();
        return stack_.values().last(count);
    }
    Result<Values> take_marked() {
        if (marks_.empty()) return fail("could not find MARK");
        const Values marked = stack_.values().subspan(marks_.back());
        marks_.pop_back();
        return marked;
    }
    Value consume(Values used, Value result) {
        stack_.length -= used.size();
        std::fill_n(stack_.items + stack_.length, used.size(), Slot());
        return result;
    }

    Result<Value> top() { return TRY(last(1))[0]; }
    Result<Value> pop() {
        TRY(last(1));
        return stack_.pop();
    }
    Result<Value> container_below(Values items) { return TRY(last(items.size() + 1))[0]; }

    Status discard() {
        if (!marks_.empty() && floor() == stack_.size()) {
            marks_.pop_back();
        } else {
            TRY(pop());
        }
        return {};
    }

    // ---- Arguments

    [[gnu::always_inline]] Result<int64_t> take_number(uint8_t size) {
        return static_cast<int64_t>(
            NumberLayout{NumberLayout::Form::Unsigned, size}.load_bits(TRY(input_.take(size)).data()));
    }
    [[gnu::always_inline]] Result<size_t> take_length(uint8_t size, std::string_view noun) {
        const int64_t length = TRY(take_number(size));
        if (length < 0)
            return vm_.raise(OverflowError, "{} exceeds system's maximum size of {} bytes", noun, INT64_MAX);
        return static_cast<size_t>(length);
    }
    [[gnu::always_inline]] Result<std::string_view> take_counted(uint8_t size, std::string_view noun = {}) {
        return input_.take(TRY(take_length(size, noun)));
    }
    Result<std::string_view> take_signed_counted(std::string_view noun) {
        const size_t length = TRY(take_length(4, noun));
        if (length > INT32_MAX) return fail("{} pickle has negative byte count", noun);
        return input_.take(length);
    }
    Result<std::string_view> take_argument_line() {
        const std::string_view line = TRY(input_.take_line());
        if (line.empty()) return input_.raise_truncated();
        return line;
    }
    Result<int64_t> take_index_line() { return to_int64(vm_, TRY(parse_int(TRY(take_argument_line())))); }

    // ---- Numbers and text

    Pushed parse_int(std::string_view text) { return call(vm_, &vm_.type<BigInt>(), Bytes::create(vm_, text)); }

    Pushed read_int(std::string_view line) {
        if (line == "00" || line == "01") return Value::boolean(line == "01");
        const Pushed number = parse_int(line);
        if (!number.raised()) return number;
        vm_.take_pending();
        return vm_.raise(ValueError, "could not convert string to int");
    }

    Pushed read_long(std::string_view line) { return parse_int(line.substr(0, line.size() - (line.back() == 'L'))); }

    Pushed read_float(std::string_view line) {
        double number = 0;
        if (!parse_double(line, number)) return vm_.raise(ValueError, "could not convert string to float");
        return make_float(vm_, number);
    }

    Pushed decode_str(std::string_view bytes) {
        return Value(TRY(decode_utf8(vm_, bytes, &vm_.name("surrogatepass"))).text);
    }

    // Python 2's `str` may have held text or bytes. The unpickler's encoding says which.
    Pushed decode_old_string(std::string_view bytes) {
        if (unpickler_.encoding->equals("bytes")) return Value(Bytes::create(vm_, bytes));
        return decode_text(vm_, bytes, unpickler_.encoding, unpickler_.errors);
    }

    Pushed read_quoted_string(std::string_view line) {
        if (line.size() < 2 || line.front() != line.back() || (line[0] != '\'' && line[0] != '"')) {
            return fail("the STRING opcode argument must be quoted");
        }
        const Value unescape = TRY(import_attribute(vm_, "codecs", "escape_decode"));
        const Value decoded = TRY(call(vm_, unescape, Bytes::create(vm_, line.substr(1, line.size() - 2))));
        return decode_old_string(TRY(buffer_of(vm_, TRY(get_item(vm_, decoded, Value::small_int(0))))).view());
    }

    Pushed next_buffer() {
        if (!unpickler_.buffers)
            return fail("pickle stream refers to out-of-band data but no *buffers* argument was given");
        const Value buffer = TRY(next_item(vm_, unpickler_.buffers));
        return buffer ? Pushed(buffer) : fail("not enough out-of-band buffers");
    }

    Pushed make_read_only(Value buffer) {
        MemoryView* view = TRY(MemoryView::of(vm_, buffer));
        return view->is_writable ? call_method(vm_, view, vm_.name("toreadonly")) : buffer;
    }

    // ---- Containers

    Pushed make_tuple(Values items) { return consume(items, Tuple::create(vm_, items)); }
    Pushed make_list(Values items) { return consume(items, List::create(vm_, items)); }

    Pushed make_dict(Values items) {
        Dict* dict = Dict::create(vm_);
        TRY(store_pairs(dict, items, "DICT"));
        return consume(items, dict);
    }

    Pushed set_items(Values items) {
        TRY(store_pairs(TRY(container_below(items)), items, "SETITEMS"));
        return consume(items, {});
    }

    Status store_pairs(Value mapping, Values items, std::string_view noun) {
        if (items.size() % 2 != 0) return fail("odd number of items for {}", noun);
        Dict* plain = mapping.is_exactly<Dict>() ? &mapping.as<Dict>() : nullptr;
        if (plain != nullptr && plain->empty()) plain->reserve(vm_, items.size() / 2);
        for (size_t index = 0; index < items.size(); index += 2) {
            vm_.poll();
            const Value key = items[index];
            if (plain != nullptr && key.is_exactly<Str>()) {
                plain->set(vm_, key.as<Str>(), items[index + 1]);
            } else {
                TRY(set_item(vm_, mapping, key, items[index + 1]));
            }
        }
        return {};
    }

    Pushed append_items(Values items) {
        const Value target = TRY(container_below(items));
        if (target.is_exactly<List>()) {
            target.as<List>().append_all(vm_, items);
        } else if (const Value extend = TRY(find_attribute(vm_, target, vm_.name("extend")))) {
            TRY(call(vm_, extend, List::create(vm_, items)));
        } else {
            const Value append = TRY(get_attribute(vm_, target, vm_.name("append")));
            for (const Value item : items) TRY(call(vm_, append, item));
        }
        return consume(items, {});
    }

    // A frozenset has no `add`, so no pickle can change one.
    Pushed add_items(Values items) {
        const Value target = TRY(container_below(items));
        const bool is_set = &vm_.type_of(target) == &vm_.type<Set>();
        const Value add = is_set ? Value() : TRY(get_attribute(vm_, target, vm_.name("add")));
        for (const Value item : items) {
            vm_.poll();
            if (is_set) {
                TRY(target.as<Set>().add(vm_, item));
            } else {
                TRY(call(vm_, add, item));
            }
        }
        return consume(items, {});
    }

    // ---- The memo

    Pushed recall(int64_t index) {
        if (static_cast<size_t>(index) < unpickler_.dense_memo->size()) return (*unpickler_.dense_memo)[index];
        const Value found = TRY(unpickler_.memo->get(vm_, make_int(vm_, index)));
        return found ? Pushed(found) : fail("Memo value not found at index {}", index);
    }

    Pushed remember(int64_t index) {
        const Value value = TRY(top());
        if (index < 0) return vm_.raise(ValueError, "negative PUT argument");
        List& dense = *unpickler_.dense_memo;
        if (static_cast<size_t>(index) < dense.size()) {
            dense[index] = value;
        } else if (static_cast<size_t>(index) == dense.size() && unpickler_.memo->empty()) {
            dense.append(vm_, value);
        } else {
            TRY(unpickler_.memo->set(vm_, make_int(vm_, index), value));
        }
        return Value();
    }

    // ---- Classes and instances

    Pushed find_class(Value module, Value name) {
        return call_method(vm_, &unpickler_, vm_.name("find_class"), module, name);
    }

    Pushed read_global() {
        Str* module = TRY(decode_text(vm_, TRY(take_argument_line()), nullptr, nullptr));
        return find_class(module, TRY(decode_text(vm_, TRY(take_argument_line()), nullptr, nullptr)));
    }

    Pushed pop_global() {
        const Values names = TRY(last(2));
        if (!names[0].is_exactly<Str>() || !names[1].is_exactly<Str>()) return fail("STACK_GLOBAL requires str");
        return consume(names, TRY(find_class(names[0], names[1])));
    }

    Pushed find_extension(int64_t number) {
        if (number <= 0) return fail("EXT specifies code <= 0");
        const Value code = Value::small_int(number);
        if (const Value cached = TRY(tables_.extension_cache->get(vm_, code))) return cached;
        const Value names = TRY(tables_.extension_names->get(vm_, code));
        if (!names) return vm_.raise(ValueError, "unregistered extension code {}", number);
        const Tuple* pair = names.try_as<Tuple>();
        if (pair == nullptr || pair->size() != 2 || !(*pair)[0].is<Str>() || !(*pair)[1].is<Str>()) {
            return vm_.raise(ValueError, "_inverted_registry[{}] isn't a 2-tuple of strings", number);
        }
        const Value found = TRY(find_class((*pair)[0], (*pair)[1]));
        TRY(tables_.extension_cache->set(vm_, code, found));
        return found;
    }

    Pushed reduce(Values operands) {
        if (!operands[1].is<Tuple>()) return vm_.raise(TypeError, "argument list must be a tuple");
        return consume(operands, TRY(call_with(vm_, operands[0], operands[1].as<Tuple>().values())));
    }

    // From a class, its arguments, and perhaps its keywords.
    Pushed make_object(Values operands, std::string_view noun) {
        constexpr std::string_view kWrongOperand = "{} {} argument must be a {}, not {}";
        if (!operands[0].is<Type>()) return fail(kWrongOperand, noun, "class", "type", vm_.type_of(operands[0]));
        if (!operands[1].is<Tuple>()) return fail(kWrongOperand, noun, "args", "tuple", vm_.type_of(operands[1]));
        Dict* keywords = operands.size() > 2 ? operands[2].try_as<Dict>() : nullptr;
        if (operands.size() > 2 && keywords == nullptr) {
            return fail(kWrongOperand, noun, "kwargs", "dict", vm_.type_of(operands[2]));
        }
        const Values given = operands[1].as<Tuple>().values();
        vm_.poll(given.size());
        Tuple* arguments = Tuple::allocate(vm_, 1 + given.size());
        arguments->slots()[0] = operands[0];
        copy_slots(arguments->slots() + 1, given.data(), given.size());
        const Value constructor = TRY(get_attribute(vm_, operands[0], vm_.name("__new__")));
        return consume(operands, TRY(call_with(vm_, constructor, arguments->values(), keywords)));
    }

    // As Python 2 made instances of its classic classes: without `__init__`, unless the class asked for it.
    Pushed instantiate(Value type, Values arguments) {
        if (arguments.empty() && type.is<Type>() && !TRY(find_attribute(vm_, type, vm_.name("__getinitargs__")))) {
            return call_method(vm_, type, vm_.name("__new__"), type);
        }
        return call_with(vm_, type, arguments);
    }

    Pushed read_instance(Values arguments) {
        return consume(arguments, TRY(instantiate(TRY(read_global()), arguments)));
    }

    Pushed make_instance(Values operands) {
        if (operands.empty()) return raise_underflow();
        return consume(operands, TRY(instantiate(operands[0], operands.subspan(1))));
    }

    Status build(Value instance) {
        Value state = stack_.pop();
        if (const Value set_state = TRY(find_attribute(vm_, instance, vm_.name("__setstate__")))) {
            TRY(call(vm_, set_state, state));
            return {};
        }
        const Tuple* pair = state.is<Tuple>() && state.as<Tuple>().size() == 2 ? &state.as<Tuple>() : nullptr;
        if (pair != nullptr) state = (*pair)[0];
        if (!state.is_none()) {
            if (!state.is<Dict>()) return fail("state is not a dictionary");
            TRY(restore_attributes(TRY(get_attribute(vm_, instance, vm_.name("__dict__"))), state.as<Dict>()));
        }
        if (pair == nullptr) return {};
        if (!(*pair)[1].is<Dict>()) return fail("slot state is not a dictionary");
        return restore_slots(instance, (*pair)[1].as<Dict>());
    }

    Status restore_attributes(Value attributes, const Dict& state) {
        for (size_t position = 0; const DictEntry* entry = state.next(position);) {
            vm_.poll();
            const DictEntry item = *entry;
            const Value name = item.key.is_exactly<Str>() ? Value(&intern(vm_, item.key.as<Str>())) : Value(item.key);
            TRY(set_item(vm_, attributes, name, item.value));
        }
        return {};
    }

    Status restore_slots(Value instance, const Dict& state) {
        for (size_t position = 0; const DictEntry* entry = state.next(position);) {
            vm_.poll();
            const DictEntry item = *entry;
            if (!item.key.is<Str>()) {
                return vm_.raise(TypeError, "attribute name must be string, not '{}'", vm_.type_of(item.key));
            }
            TRY(set_attribute(vm_, instance, intern(vm_, item.key.as<Str>()), item.value));
        }
        return {};
    }

    Pushed load_persistent(Value identifier) {
        const Value hook = TRY(find_persistence_hook(vm_, unpickler_, "persistent_load"));
        return hook ? call(vm_, hook, identifier) : raise_no_persistent_load(vm_);
    }

    Pushed read_persistent(std::string_view line) {
        Str* identifier = Str::from_utf8(vm_, line);
        if (!identifier->is_ascii) return fail("persistent IDs in protocol 0 must be ASCII strings");
        return load_persistent(identifier);
    }

    Vm& vm_;
    Unpickler& unpickler_;
    Tables& tables_;
    Input input_;
    List& stack_;
    ScratchVector<size_t> marks_;
};

}  // namespace

Result<Value> load(Vm& vm, Unpickler& unpickler, std::string_view data) { return Reader(vm, unpickler, data).load(); }

}  // namespace fathom::pickle
