// The iterators that divide one source among several: batched, groupby and tee.

#include "base/temporary_value.h"
#include "builtins/containers/containers.h"
#include "modules/itertools/itertools.h"
#include "runtime/containers/list.h"
#include "runtime/sorting/ordering.h"

namespace fathom::itertools {
namespace {

// ---- batched

struct Batched : Object {
    Slot source;  // empty once exhausted
    size_t size;
    bool is_strict;

    void trace(Tracer& trace) const { trace(source); }
};

Result<Batched*> batched_new(Vm& vm, Type& type, Value iterable, int64_t size, bool is_strict) {
    if (size < 1) return vm.raise(ValueError, "n must be at least one");
    auto* self = vm.make<Batched>(type);
    self->source = TRY(get_iterator(vm, iterable));
    self->size = static_cast<size_t>(size);
    self->is_strict = is_strict;
    return self;
}

Result<Value> read_batch(Vm& vm, const Batched& self, Value source) {
    TRY(vm.check_size(saturating_multiply(self.size, sizeof(Value))));
    vm.poll_bytes(self.size * sizeof(Value));  // the room is zeroed even if no item comes
    Tuple* batch = Tuple::allocate(vm, self.size);
    for (size_t count = 0; count < self.size; ++count) {
        const Value item = TRY(next_item(vm, source));
        if (item) {
            batch->slots()[count] = item;
            continue;
        }
        if (count == 0) return item;
        if (self.is_strict) return vm.raise(ValueError, "batched(): incomplete batch");
        return Tuple::create(vm, batch->values().first(count));
    }
    return batch;
}

Result<Value> batched_next(Vm& vm, Batched& self) {
    if (!self.source) return Value();
    const Result<Value> batch = read_batch(vm, self, self.source);
    if (batch.raised() || !batch.value()) self.source = Value();
    return batch;
}

constexpr Definition kBatchedDefinitions[] = {
    constructor<"__new__(cls, /, iterable, n, *, strict=False)", batched_new>(),
    iter_self_method(),
    next_method<batched_next>(),
};

constexpr ClassSpec kBatchedClass = describe_class<Batched>("itertools.batched", kBatchedDefinitions, kSubclassable);

// ---- groupby

struct GroupBy : Object {
    static const ClassSpec kClass;

    Slot source;
    Slot key_function;
    // The item that has been read but not passed on, and its key; or empty.
    Slot item;
    Slot item_key;
    // The latest group, which alone may pass items on.
    Slot group;
    Slot group_key;

    void trace(Tracer& trace) const { trace(source, key_function, item, item_key, group, group_key); }
};

struct Group : Object {
    static const ClassSpec kClass;

    Field<GroupBy> parent;
    Slot key;

    void trace(Tracer& trace) const { trace(parent, key); }
};

Result<GroupBy*> group_by_new(Vm& vm, Type& type, Value iterable, Value key_function) {
    const Value source = TRY(get_iterator(vm, iterable));
    auto* self = vm.make<GroupBy>(type);
    self->source = source;
    self->key_function = key_function;
    return self;
}

Group* group_new(Vm& vm, Type& type, GroupBy& parent, Value key) {
    auto* group = vm.make<Group>(type);
    group->parent = &parent;
    group->key = key;
    parent.group = group;
    return group;
}

// False at the end of the source.
Result<bool> read_item(Vm& vm, GroupBy& self) {
    const Value item = TRY(next_item(vm, self.source));
    if (!item) return false;
    self.item_key = self.key_function.is_none() ? item : TRY(call(vm, self.key_function, item));
    self.item = item;
    return true;
}

Result<Value> group_by_next_pair(Vm& vm, GroupBy& self, Value& second) {
    self.group = Value();
    Value key = self.item_key;
    while (!key || (self.group_key && TRY(items_match(vm, self.group_key, key)))) {
        if (!TRY(read_item(vm, self))) return Value();
        key = self.item_key;
    }
    self.group_key = key;
    second = group_new(vm, vm.type<Group>(), self, key);
    return key;
}

Result<Value> group_next(Vm& vm, Group& self) {
    GroupBy& parent = *self.parent;
    if (parent.group != Value(&self) || (!parent.item && !TRY(read_item(vm, parent)))) return Value();
    if (!TRY(items_match(vm, self.key, parent.item_key))) return Value();
    const Value item = parent.item;
    parent.item = parent.item_key = Value();
    return item;
}

constexpr Definition kGroupByDefinitions[] = {
    constructor<"__new__(cls, /, iterable, key=None)", group_by_new>(),
    iter_self_method(),
    next_method<next_as_tuple<GroupBy, group_by_next_pair>, group_by_next_pair>(),
};

constexpr Definition kGroupDefinitions[] = {
    constructor<"__new__(cls, parent, key, /)", group_new>(),
    iter_self_method(),
    next_method<group_next>(),
};

constinit const ClassSpec GroupBy::kClass =
    describe_class<GroupBy>("itertools.groupby", kGroupByDefinitions, kSubclassable);
constinit const ClassSpec Group::kClass = describe_class<Group>("itertools._grouper", kGroupDefinitions);

// ---- tee

// The items read so far form a chain of blocks. Those that every copy has left behind become garbage.
struct TeeBlock : Object {
    static const ClassSpec kClass;
    static constexpr size_t kCapacity = 57;

    Slot source;
    Field<TeeBlock> following;
    size_t size;
    bool is_reading;
    Slot items[kCapacity];

    void trace(Tracer& trace) const {
        trace(source, following);
        trace.visit_all(items, size);
    }
};

struct Tee : Object {
    static const ClassSpec kClass;

    Field<TeeBlock> block;
    size_t position;

    void trace(Tracer& trace) const { trace(block); }
};

TeeBlock* create_block(Vm& vm, Value source) {
    auto* block = vm.make<TeeBlock>();
    block->source = source;
    return block;
}

Result<TeeBlock*> block_new(Vm& vm, Type& /*type*/, Value source, List& items, TeeBlock* following) {
    if (items.size() > TeeBlock::kCapacity || (following != nullptr && items.size() < TeeBlock::kCapacity)) {
        return vm.raise(ValueError, "Invalid arguments");
    }
    if (!vm.type_of(source).special(Special::Next)) {
        return vm.raise(TypeError, "'{}' object is not an iterator", vm.type_of(source));
    }
    TeeBlock* block = create_block(vm, source);
    block->following = following;
    block->size = items.size();
    copy_slots(block->items, items.items, items.size());
    return block;
}

Tee* create_tee(Vm& vm, TeeBlock* block, size_t position) {
    auto* tee = vm.make<Tee>();
    tee->block = block;
    tee->position = position;
    return tee;
}

Tee* tee_copy(Vm& vm, Tee& self) { return create_tee(vm, self.block, self.position); }

Result<Tee*> tee_new(Vm& vm, Type& /*type*/, Value iterable) {
    const Value source = TRY(get_iterator(vm, iterable));
    return source.is<Tee>() ? tee_copy(vm, source.as<Tee>()) : create_tee(vm, create_block(vm, source), 0);
}

Result<Value> tee_next(Vm& vm, Tee& self) {
    if (self.position == TeeBlock::kCapacity) {
        if (self.block->following == nullptr) self.block->following = create_block(vm, self.block->source);
        self.block = self.block->following.get();
        self.position = 0;
    }
    TeeBlock& block = *self.block;
    const size_t position = self.position;
    if (position == block.size) {
        if (block.is_reading) return vm.raise(RuntimeError, "cannot re-enter the tee iterator");
        const TemporaryValue reading(vm, block.is_reading, true);
        const Result<Value> item = next_item(vm, block.source);
        if (item.raised() || !item.value()) return item;
        block.items[block.size++] = item.value();
    }
    // The source may have advanced this iterator.
    self.block = &block;
    self.position = position + 1;
    return block.items[position];
}

Result<Tuple*> tee(Vm& vm, Value iterable, int64_t count) {
    if (count < 0) return vm.raise(ValueError, "n cannot be negative");
    TRY(vm.check_size(saturating_multiply(static_cast<size_t>(count), sizeof(Value))));
    Tuple* copies = Tuple::allocate(vm, static_cast<size_t>(count));
    if (count == 0) return copies;
    Tee& first = *TRY(tee_new(vm, vm.type<Tee>(), iterable));
    for (size_t index = 0; index < copies->size(); ++index) {
        vm.poll();
        copies->slots()[index] = index == 0 ? &first : tee_copy(vm, first);
    }
    return copies;
}

constexpr Definition kBlockDefinitions[] = {
    constructor<"__new__(cls, iterable, values, next, /)", block_new>(),
};

constexpr Definition kTeeDefinitions[] = {
    constructor<"__new__(cls, iterable, /)", tee_new>(),
    iter_self_method(),
    next_method<tee_next>(),
    method<"__copy__(self, /)", tee_copy>(),
};

constinit const ClassSpec TeeBlock::kClass = describe_class<TeeBlock>("itertools._tee_dataobject", kBlockDefinitions);
constinit const ClassSpec Tee::kClass = describe_class<Tee>("itertools._tee", kTeeDefinitions, kWeakReferable);

constexpr Definition kFunctions[] = {function<"tee(iterable, n=2, /)", tee>()};

}  // namespace

void add_splitting_iterators(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    for (const ClassSpec* spec : {&kBatchedClass, &GroupBy::kClass, &Group::kClass, &TeeBlock::kClass, &Tee::kClass}) {
        module.add_class(vm, *spec);
    }
}

}  // namespace fathom::itertools
