// Translates bytecode into a graph, in one pass, guided by its Profile. What has never run becomes an exit.
//
// An instruction is a list of cases, of which only those that have been seen are composed. Each checks all that it
// needs, and then does just what the interpreter would, with the same steps. Whatever has no case is left to the
// interpreter's own code: see run_in_interpreter().
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "bytecode/operators.h"
#include "interpreter/instruction_view.h"
#include "jit/feedback/iterator_form.h"
#include "jit/translation/composer.h"
#include "runtime/types/lookup.h"

namespace fathom::jit {

// `start` is an instruction of the profile's code.
void translate(Vm& vm, Profile& profile, Instruction* start, Graph& graph, Unit& unit);

using HandlerFunction = Instruction* (*)(Vm&, Instruction*);  // a services::run_handler()

struct Cases {
    std::vector<std::function<void()>> list;
    bool is_complete = true;  // they cover all that has been seen

    void add(bool applies, std::function<void()> compose) {
        if (applies) list.push_back(std::move(compose));
    }
    void cover(Kinds seen, Kinds handled) { is_complete &= is_within(seen, handled); }
};

struct Input {
    Node* node;
    Kinds kinds;  // that are expected

    bool may_be(Kinds some) const { return (kinds & some) != 0; }
    bool is(Kinds all) const { return is_within(kinds, all); }
};

// The arguments of a call, which are to lie in the registers from `first` on.
struct Call {
    int first;
    std::vector<Input> arguments;
    Values keywords = {};  // the names of the last of them

    // Puts them in the order of the parameters, with no kinds for those that need a default. False if they do not fit.
    bool arrange_for(const Code& code);
    size_t size() const { return arguments.size(); }
    const Input& operator[](size_t index) const { return arguments[index]; }
};

// Whether calling the code makes a generator that nobody need watch.
bool makes_plain_generator(const Code& code);
inline bool is_resumable(const Code& code) { return (code.flags & (kGenerator | kCoroutine | kAsyncGenerator)) != 0; }
bool is_deque(const Shape& shape);

class Translator : Composer {
public:
    Translator(Vm& vm, Graph& graph, Unit& unit) : Composer(vm, graph, unit) {}

    void run(Profile& profile, Instruction* start);

private:
    struct OpenLoop {
        const Flow::Loop* extent;
        Block* header;
        std::vector<Node*> phis;  // by register of its function; null unless it is carried from turn to turn
    };
    // The translation of one Activation.
    struct Walk {
        Walk* caller;
        const Activation* activation;
        const Flow& flow;
        uint32_t rank;
        std::vector<bool> part;                 // see plan_partial_inlining()
        std::map<uint32_t, Label> labels = {};  // by rank
        std::vector<OpenLoop> loops = {};
        // A loop whose first turn is being translated apart, and the ways to its second.
        const Flow::Loop* peeled = nullptr;
        Label second_turn = {};
    };

    // ---- The order of instructions, and loops (walk.cpp)

    void walk(const Activation& activation, Instruction* start, std::vector<bool> part = {});
    void prepare_instruction();
    bool should_peel(const Flow::Loop& extent);
    void open_loop(const Flow::Loop& extent);
    Kinds kinds_read_in(const Flow::Loop& extent, int index) const;
    Node* convert_for_phi(int index, Kinds kinds);
    void close_turn(OpenLoop& loop);
    void transfer();
    bool enters_loop_midway(uint32_t rank) const;
    void go_to(Instruction* target);
    void next() { go_to(following(instruction_)); }

    // ---- What instructions share (instructions.cpp)

    void translate_instruction();
    const Code& code() const { return *activation_->profile->code; }
    Site& site() const { return activation_->profile->site_of(*instruction_); }
    int absolute(int32_t operand, int skipped = 0) const {
        return activation_->first_register + index_of_register(operand) + skipped;
    }
    Node* read(int32_t operand, int skipped = 0) { return get(absolute(operand, skipped)); }
    Input expect(Node* node, Kinds seen) const;
    // a, b or c, whether it is a register or a literal.
    Input operand(size_t place);
    void finish(Node* result);
    // After a service that has counted steps.
    void finish_after_service(Node* result, int steps);
    void choose(const Cases& cases);
    void run_in_interpreter(HandlerFunction handler = nullptr);
    void go_on_from(Node* reached);
    // For an instruction that asks a question: a comparison, a test, or a jump on either.
    void conclude(Truth truth);
    void conclude(bool truth);
    void conclude(Label& yes, Label& no);
    std::vector<Shape*> shapes_seen(Cases& cases) const;

    // ---- variables.cpp

    Node* require_bound(Node* value);
    Node* free_cell(int32_t index);
    void load_cell(Node* cell);
    void store_cell(Node* cell);
    void make_cell();
    void make_function();
    Memory assume_global(Str& name, Slot& entry, bool is_stored);
    void access_global(bool is_stored, bool is_in_namespace);

    // ---- numbers.cpp

    bool may_unbox() const { return !activation_->profile->has_met_nans; }
    Node* require_int(const Input& operand);
    Node* checked(Do op, Node* left, Node* right);
    Node* as_int(Node* node, Kinds kinds);
    Node* negate(Node* number) { return as_int(checked(Do::Subtract, word(2), number), kInt); }
    void binary(BinaryOperator operation);
    bool binary_with_product(BinaryOperator operation, const Input& left, const Input& right);
    bool leads_to_modulo() const;
    Node* on_ints(BinaryOperator operation, Node* left, Node* right);
    Node* raise_int(Node* base, Node* exponent);
    Node* divide_ints(bool wants_remainder, Node* dividend, Node* divisor);
    Node* require_divisor(Node* divisor, Node*& check);
    Node* divide_by_constant(Node* natural, int64_t divisor);
    Node* on_floats(BinaryOperator operation, Node* left, Node* right);
    Node* require_finite(Node* number);
    Node* float_to_int(Node* number);
    Node* change_sign_bit(Do op, int64_t mask, Node* number);
    void unary();

    // ---- comparisons.cpp

    void compare(Comparison comparison, size_t first_place);
    // For what a service says, which may be that it cannot tell.
    Truth require_answer(Node* answer);
    std::vector<Node*> items_of_display(Node* tuple);
    void compare_tuples(Comparison comparison, std::span<Node* const> left, std::span<Node* const> right);
    void test_membership(size_t item_place);
    void compare_strs(bool wants_equal, Node* left, Node* right);
    void test_identity(Node* left, Node* right);
    void test_truth(size_t place);

    // ---- sequences.cpp

    Node* length_of(Node* sequence, Kinds kind);
    Node* item_of(Node* sequence, Kinds kind, Node* index, Node* check);
    Node* require_index(const Input& index, Node* length, Node*& check);
    Node* character_at(Node* text, Node* index, Node* check);
    // Null unless it is known to be a string of one character.
    Node* code_point_of(const Node* text);
    Node* character(Node* code_point, Node* check);
    void add_array_cases(Cases& cases, Shape& shape, const Input& array, const Input& key, const Input* stored);
    void get_item();
    void set_item();
    void build_tuple();
    void build_list();
    void build_slice();
    void unpack(int32_t source, std::span<const int> targets);
    Node* pop_from_list(Node* list);
    void append_to_list(Node* list, Node* item);

    // ---- tables.cpp

    // Gives the entry, or zero if there is none.
    template <class Table>
    Node* find_entry(Node* table, Node* key);
    Node* value_of_entry(Node* entry, Node* check);
    // One that is neither a namespace nor guarded.
    void require_plain_dict(Node* dict);
    void get_from_dict(Node* dict, Node* key);
    void use_value_if_present(Node* dict, Node* key, FunctionRef<void(Node*)> use);
    void get_from_default_dict(Node* dict, Node* key);
    void insert_entry(Node* dict, Node* key, Node* value);
    void store_in_dict(Node* dict, Node* key, Node* value);
    Node* remove_from_dict(Node* dict, Node* key);
    void delete_item();
    // There is a result if it is a call.
    void add_to_set(Node* set, Node* key, Node* result);
    void remove_from_set(Node* set, Node* key, bool may_be_missing);
    // A subclass of dict, such as defaultdict, that leaves this to dict.
    bool acts_as_dict(const Shape& shape, Special special) const;
    void add_membership_cases(Cases& cases, const Input& container, Node* item);
    std::function<void()> plan_dict_method(std::string_view name, const Call& call);
    std::function<void()> plan_set_method(std::string_view name, const Call& call);

    // ---- deques.cpp

    Node* length_of_deque(Node* deque);
    Node* capacity_of_deque(Node* deque, Node* check);
    Address slot_of_deque(Node* deque, Node* index, Node* check);
    Node* item_of_deque(Node* deque, const Input& key);
    void resize_deque(Node* deque, int growth);
    void append_to_deque(Node* deque, Node* item, bool is_at_front, Label& if_full);
    Node* pop_from_deque(Node* deque, bool is_at_front);
    std::function<void()> plan_deque_method(NativeFunction& function, const Call& call);

    // ---- loops.cpp

    void require_modest(Node* number);
    void start_counting_loop(const Call& call);
    void make_countdown(const Call& call);
    void make_iterator();
    void end_loop();
    void get_iterator();
    void for_next();
    void pass_milestone();
    void move_cursor(Node* cursor, Node* stride, Kinds kinds);
    void next_in_sequence(Kinds kind, Node* source, Node* cursor);
    void next_in_range(Node* source, Node* cursor);
    void next_from_native(Node* iterator, Shape& shape);
    void begin_turn(Node* item, Node* second = nullptr);
    void end_loop_if(Truth truth);

    // ---- iterators.cpp

    // The next turn of an iterator and of those that it draws on, before anything is changed.
    struct Turn {
        struct Change {
            Address address;
            Node* value;
            Memory memory;
        };

        IteratorForm rest;
        std::vector<Change> changes = {};
        std::vector<Node*> iterators = {};
        Label if_exhausted = {};
    };
    Node* require_iterator(Node* iterator, IteratorKind kind);
    Node* make_walk(const Input& sequence);
    Node* make_dict_iterator(Node* dict, IteratorKind kind);
    // For `iter(source)`. Gives the kinds that it has looked at.
    Kinds add_iterator_cases(Cases& cases, const Input& source, const std::function<void(Node*)>& use);
    std::function<void()> plan_adapter(Type& type, const Call& call);
    Node* advance(Turn& turn, Address position, Memory memory, int64_t stride);
    Node* require_item(Turn& turn, Truth has_item);
    std::vector<Node*> peek_in_dict(Turn& turn, Node* iterator, IteratorKind kind);
    // Gives the item, or else the items of a tuple.
    std::vector<Node*> peek(Turn& turn, Node* iterator);
    Node* peek_whole(Turn& turn, Node* iterator);
    void next_from_form(Node* iterator, IteratorForm form);

    // ---- generators.cpp

    void next_from_generator(Node* source);
    void make_generator();
    void yield();

    // ---- attributes.cpp

    void access_attribute();
    std::function<void()> plan_reading(Node* object, Shape& shape, bool is_method);
    std::function<void()> plan_writing(Node* object, Shape& shape);
    std::function<void()> plan_on_class(Node* object, Type& type, bool is_method);
    Address field_of(Node* object, const Shape& shape, const Lookup& lookup);
    Node* entry_in_dict(Node* object, const Shape& shape, Node*& check);
    Node* load_class_entry(const void* entry);
    void finish_method(Node* function, Node* self);
    void get_super_method();

    // ---- calls.cpp

    void call();
    void add_callee_case(Cases& cases, Value identity, const Input& callee, const Call& call);
    void add_callable_object_case(Cases& cases, Shape& shape, const Input& callee, const Call& call);
    void add_constructor_case(Cases& cases, Type& type, Node* callee, const Call& call);
    Node* require_function(Node* callee, Code& callee_code, Call& call);
    void require_frame_room(const Code& callee, int first, Reason reason);
    void pass_arguments(const Code& callee, const Call& call);
    void call_compiled(Code& callee, Node* closure, const Call& call);
    void call_native(NativeFunction& function, const Call& call, NativeEntry entry = nullptr);
    Node* enter_compiled(Inputs target, const void* const* entry);
    Node* frame_at(int depth) { return offset_by(frame_, in_frame(depth, 0).offset); }
    void go_on_published(Instruction* target, Ending ending);
    void finish_published_call(Node* result, Ending ending);
    void return_value(Node* value);

    // ---- inlining.cpp

    bool should_inline(const Code& callee) const;
    // The instructions by which most calls of a larger function return early, by offset. Empty if there are none.
    std::vector<bool> plan_partial_inlining(const Code& callee) const;
    void inline_call(Code& callee, Node* closure, const Call& call, Node* continuation, std::vector<bool> part = {});
    void call_rest_of_function();
    void return_to_caller(Node* value, bool are_frames_published = false);
    // Composes in the function of an outer Walk, at its call.
    void resume_walk(Walk& outer, FunctionRef<void()> compose);

    // ---- exceptions.cpp

    using CatchingService = Instruction* (*)(Vm&, const Frame*);
    struct Catcher {
        Walk* walk;
        const Handler* handler;
    };
    // Where an exception from the present instruction would go, if that is in this unit and has run.
    std::optional<Catcher> find_catcher() const;
    // For a call that has not come back as usual, with the frames published.
    void catch_or_leave(CatchingService service);
    void require_or_catch(Truth truth, CatchingService service, const Exit& otherwise);
    // For what a native has given.
    void require_no_exception(Node* result);
    void enter_handler();
    void leave_handler();
    void test_clause();

    // ---- special_methods.cpp

    // A case for a method in Python that the instruction calls for itself. Null unless it can be inlined.
    std::function<void()> plan_method(Value method, const std::vector<Input>& arguments, Value continuation);
    void add_method_case(Cases& cases, Shape& shape, Value method, const std::vector<Input>& arguments,
                         Value continuation);
    void call_sequence_method(Special special, const Input& self, Node* other);
    void add_operator_cases(Cases& cases, const Input& left, const Input& right, Value continuation,
                            FunctionRef<Value(Value, Value)> find_method);

    // ---- natives.cpp

    std::function<void()> plan_builtin(std::string_view signature, const Call& call);
    std::function<void()> plan_mathematics(std::string_view signature, const Call& call);
    std::function<void()> plan_container_method(NativeFunction& function, const Call& call);
    std::function<void()> plan_conversion(Type& type, const Call& call);
    std::function<void()> plan_native(Value callee, const Call& call);
    void finish_call(Node* result, int further_steps = 0);
    void call_leaf(NativeFunction& function, std::vector<Node*> arguments, Kinds result_kinds, Memory changed);
    void extremum(bool is_maximum, const Call& call);
    void extremum_of_mixed(bool is_maximum, const Input& first, const Input& second);

    Walk* walk_ = nullptr;
    std::map<const Node*, Node*> characters_;       // the code points of strings of one character
    std::map<const Node*, Value> present_globals_;  // a guess at each; nothing collects meanwhile
    std::set<const Node*> plain_slices_;            // whose bounds are small ints or None
    size_t inlined_size_ = 0;
    uint32_t exit_lot_ = 0;
};

}  // namespace fathom::jit
