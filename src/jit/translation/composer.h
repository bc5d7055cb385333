// Composes a graph in one pass, while it keeps track of the interpreter's registers and of what is known. It folds and
// shares nodes as they are made. It knows Values, frames and steps, but no instructions: see translator.h.
#pragma once

#include <initializer_list>
#include <unordered_map>
#include <vector>

#include "jit/graph/graph.h"

// The offset of a member of a struct that has bases, which offsetof() does not promise to give.
#define FATHOM_OFFSET(Struct, member) static_cast<int64_t>(__builtin_offsetof(Struct, member))
#pragma GCC diagnostic ignored "-Winvalid-offsetof"

namespace fathom::jit {

struct Register {
    Node* value = nullptr;  // null if it has not been read from its home
    bool is_home = true;    // its place in the frame has its value
};

// What holds at one point of the code.
struct State {
    struct Fact {
        Node* node;
        Kinds kinds;
        bool operator==(const Fact&) const = default;
    };
    struct Result {
        Node* computation;
        Node* value;
        bool operator==(const Result&) const = default;
    };

    std::vector<Register> registers;  // from the first of the unit's own frame
    std::vector<Fact> facts;
    std::vector<Result> results;
    int pending_steps = 0;    // taken, but not yet counted
    int unchecked_steps = 0;  // at most so many since the last poll
};

struct Edge {
    Block* block;
    State state;
    Node* brought = nullptr;
};
// A place that has not been composed yet, with the ways that lead to it.
using Label = std::vector<Edge>;

struct Truth {
    Condition condition;
    Node* left;
    Node* right;

    Truth operator!() const { return {opposite(condition), left, right}; }
};

struct Address {
    Node* base;
    int64_t offset = 0;
    Node* index = nullptr;
    Storage storage = Storage::Word;
};

class Composer {
protected:
    using Inputs = std::initializer_list<Node*>;

    Composer(Vm& vm, Graph& graph, Unit& unit);

    // ---- Nodes (composer.cpp)

    Node* word(int64_t bits);
    Node* address_of(const void* place) { return word(std::bit_cast<int64_t>(place)); }
    Node* constant(Value value);
    Node* real(double number);
    // Empty unless it is a constant Value.
    static Value value_of(const Node* node);
    void refer_to(const Object* object);
    Address in_vm(const void* member) const;

    Node* make(Do op, std::span<Node* const> inputs, int64_t immediate = 0) {
        return graph_.make(op, inputs, immediate);
    }
    Node* make(Do op, Inputs inputs, int64_t immediate = 0) { return make(op, std::span(inputs), immediate); }
    Node* append(Node* node);
    // Appends it, unless an equal one has been.
    Node* share(Node* node);
    Node* pure(Do op, Inputs inputs);
    Node* offset_by(Node* node, int64_t amount) { return pure(Do::WrappingAdd, {node, word(amount)}); }
    Node* tag(Node* number, Kinds kinds = kInt);
    Node* untag(Node* number) { return pure(Do::ShiftRight, {number, word(1)}); }
    Node* select(Truth truth, Node* if_so, Node* if_not);
    Node* as_bool(Truth truth) {
        return select(truth, constant(Value::boolean(true)), constant(Value::boolean(false)));
    }

    Node* load(Address address, Memory memory, Node* after = nullptr);
    Node* load_value(Address address, Memory memory, Kinds kinds, Node* after = nullptr);
    Node* fetch(Address address);
    void store(Address address, Node* value, Memory memory = {});
    // With the write barrier.
    void store_value(Address address, Node* value, Memory memory);
    // If the change is to an object that this unit has allocated, what was at hand before then cannot be that.
    void forget_results(Memory changed, const Node* fresh = nullptr);
    void remember(Node* computation, Node* value);

    template <class Function>
    Node* compute(Function* function, Inputs arguments, Memory read = {}, Form form = Form::Word) {
        Node* node = make(Do::Compute, arguments, std::bit_cast<int64_t>(function));
        node->memory = read;
        node->form = form;
        return share(node);
    }
    template <class Function>
    Node* call_service(Function* function, Inputs arguments, Memory changed) {
        Node* node = make(Do::CallService, arguments, std::bit_cast<int64_t>(function));
        node->memory = changed;
        forget_results(changed);
        return append(node);
    }

    // ---- Checks. One that fails for its Kind or its Value goes to `otherwise_`, if there is one. Any other leaves the
    // code, for the interpreter to run the present instruction from its start. So they must come before any change.

    Node* guard(Node* check, Reason reason);
    // Gives the check, for what relies on it; or null if it always holds.
    Node* require(Truth truth, Reason reason);
    void require(Truth truth, const Exit& exit);
    void fail(Reason reason);
    void branch(Truth truth, Label& if_so);
    void jump(Label& label);
    void leave(Reason reason);
    Exit exit_for(Reason reason, Ending ending = Ending::Resume, bool are_frames_pushed = false);
    void finish_with(Node* last);
    bool is_reachable() const { return block_ != nullptr; }

    // ---- Values (values.cpp)

    Kinds kinds_of(const Node* node) const;
    void learn(Node* node, Kinds kinds);
    // For the small ints, the natural ones, bool, None, or one kind of object. Gives the Value.
    Node* require_kind(Node* node, Kinds kinds, Reason reason = Reason::Kind);
    // An instance of a built-in class, or of one that derives from it.
    Node* require_layout(Node* node, Kind kind);
    Node* require_header(Node* node, const Shape& shape);
    // Also assumes that its class stays as it is. It must have a stamp.
    Node* require_shape(Node* node, Shape& shape);
    void assume_stamp(const Object& holder, const uint32_t& stamp);
    void note_shape(Node* object, const Shape& shape);
    Node* boxed(Node* node);
    Node* unboxed(Node* node, Kinds expected, Reason reason = Reason::Kind);
    Node* float_for_phi(Node* node, Reason reason);
    Node* allocate(size_t bytes, uint64_t header);
    // An object of a native class, with no items after it.
    Node* allocate(const ClassSpec& spec);
    // For an object that has just been allocated, which needs no barrier and changes nothing that is known.
    void initialize(Address field, Node* value, Memory memory = {});
    Node* virtual_value(Do op, std::span<Node* const> parts, Kinds kinds);
    // For what a service gives, which is empty if a collection must come first.
    Node* require_room(Node* result);

    // ---- Registers and steps (state.cpp)

    Register& register_at(int index);
    Node* get(int index);
    void set(int index, Node* value);
    void forget_register(int index);
    void forget_registers_from(int index);
    void send_home(int index);
    void send_all_home();
    Address home_of(int index) const { return {registers_, index * int64_t{sizeof(Value)}}; }
    void count_steps(int count);
    // For a service that counts its own, which are few.
    void allow_for_steps(int most) { state_.unchecked_steps += most; }
    void settle_steps();
    void poll(Ending ending = Ending::Resume);

    // Makes the frames what the interpreter's would be, for a call that may do anything.
    void publish_frames();
    // After such a call. `exit` is for a state in which they still are.
    void retract_frames(Exit exit);
    Address in_frame(int depth, int64_t offset) const { return {frame_, depth * int64_t{sizeof(Frame)} + offset}; }

    // Goes on where the label's edges meet. A register that is not `live` matters only to exits.
    void bind(Label& label, const RegisterSet* live = nullptr);
    void bind_cold(Label& label);
    // For edges that each bring a word, which need be no Value.
    void jump_with(Node* word, Label& label);
    Node* bind_with(Label& label);
    Block* add_block(bool is_cold);
    void link(Block* successor);
    Node* add_phi(Block& block, Form form, Kinds kinds, std::span<Node* const> inputs);
    void move_to(Instruction* instruction);

    Vm& vm_;
    Graph& graph_;
    Unit& unit_;
    Block* block_;  // null where nothing leads
    State state_;
    const Activation* activation_ = nullptr;
    Instruction* instruction_ = nullptr;
    Label* otherwise_ = nullptr;
    Node* vm_node_;
    Node* frame_;  // the unit's own
    Node* registers_;

private:
    Node* fold(Do op, Inputs inputs);
    Node* make_test(Truth truth);
    Node* make_access(Do op, Node* value, Address address);
    Node* find_result(const Node& computation) const;
    void split(Node* check, Label& if_failed);
    Snapshot* take_snapshot(Ending ending, bool are_frames_pushed);
    Node* make_real(Node& node);
    void for_each_edge(Label& label, FunctionRef<void()> compose);
    void agree_on_virtual_values(Label& label);
    Register merge_register(Label& label, int index, bool is_live, Block& merged);

    std::unordered_map<int64_t, Node*> words_;
    std::unordered_map<int64_t, Node*> values_;
    Snapshot* snapshot_ = nullptr;  // of the present state, if one has been taken
};

}  // namespace fathom::jit
