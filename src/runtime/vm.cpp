// The Vm's life, and its table of constants.
#include "runtime/vm.h"

#include <algorithm>
#include <utility>

#include "runtime/binding/module.h"
#include "runtime/code/code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom {

Vm::Vm(Host& host, const Limits& limits)
    : Budget(limits), heap(*this, *this), host_(host), internals_(new VmInternals) {}

Vm::~Vm() {
    internals_->sqlite.reset();
    while (internals_->thread != nullptr) destroy_thread_state(*this, internals_->thread);
    delete internals_;
}

ThreadState* create_thread_state(Vm& vm) {
    VmInternals& internals = vm.internals();
    vm.put_off_cut();
    auto* thread = new ThreadState;
    // It joins the ring first, so that it is freed even if charging for its stacks ends the run.
    if (internals.thread == nullptr) internals.thread = thread;
    thread->next = internals.thread;
    thread->previous = std::exchange(internals.thread->previous, thread);
    thread->previous->next = thread;
    thread->identity = ++internals.last_thread_identity;
    if (thread->reserve_stacks(vm)) return thread;
    destroy_thread_state(vm, thread);
    return nullptr;
}

void destroy_thread_state(Vm& vm, ThreadState* thread) {
    thread->previous->next = thread->next;
    thread->next->previous = thread->previous;
    if (vm.internals().thread == thread) vm.internals().thread = thread->next == thread ? nullptr : thread->next;
    vm.refund(thread->frames.size() + thread->registers.size());
    vm.put_off_cut();
    delete thread;
}

Status Vm::initialize() {
    const Uncounted uncounted(*this);
    guard_stack();
    choose_labels(*this);
    heap.initialize();
    internals_->main_thread = create_thread_state(*this);
    if (internals_->main_thread == nullptr) stop_for_refused_memory();
    execution = internals_->main_thread->execution;
    refresh_stack_bounds(*this);
    TRY(VmInternals::bootstrap(*this));

    Module& module = *Module::create(*this, name("builtins"));
    builtins = &module.dict();
    TRY(initialize_builtins(*this, module));
    internals_->length_function = builtins->get(name("len")).as_object();
    internals_->append_function = type<List>().dict->get(name("append")).as_object();
    const Value consumers[] = {builtins->get(name("next")), builtins->get(name("any")), builtins->get(name("all"))};
    std::ranges::copy(consumers, internals_->generator_consumers);
    TRY(initialize_sys(*this, module));
    prepare_recursion_snapshot(*this);
    internals_->is_initialized = internals_->can_collect = true;
    return {};
}

void Vm::before_stop(Stop /*reason*/) {
    if (has_spoiled_heap()) {
        heap.forget_free_cells();
        internals_->is_marking = internals_->can_collect = false;
    }
    if (std::exchange(internals_->is_marking, false)) {
        heap.abandon_collection();
        internals_->can_collect = true;
    }
    if (!internals_->is_initialized) return;
    if (!has_spoiled_heap()) note_stopped_recursion(*this);
    stop_site_ = {.depth = depth()};
    for (const Frame* frame = execution.frame; frame != execution.sentinel; --frame) {
        if (frame->code->source->is_embedded) continue;
        stop_site_.code = frame->code;
        stop_site_.offset = static_cast<uint32_t>(frame->instruction - frame->code->entry);
        break;
    }
}

// Frames end with the run. What they had done to the heap stays.
void Vm::after_run() {
    ThreadState* main = internals_->main_thread;
    if (main == nullptr) return;
    internals_->halt = nullptr;
    if (internals_->is_initialized && !has_spoiled_heap()) abandon_frames(*this);
    while (main->next != main) destroy_thread_state(*this, main->next);
    internals_->thread = main;
    internals_->finished_thread = nullptr;
    internals_->end_of_turn = UINT64_MAX;
    is_watching = false;
    internals_->lifetimes.end_run();
    internals_->is_running_finalizers = internals_->is_in_finalizer = false;
    internals_->containers_in_repr = {};
    internals_->signals = {};
    main->is_waiting = false;
    main->loop_task = Value();
    execution = {.frame = main->execution.sentinel, .sentinel = main->execution.sentinel};
    pending_ = nullptr;
    refresh_stack_bounds(*this);
    tidy_compiled_code(*this);
}

void VmInternals::publish_constants(Vm& vm) {
    static_assert(sizeof(Vm::Constant) == sizeof(AddressTable::Entry));
    const AddressTable& constants = vm.internals().constants;
    vm.constants_ = reinterpret_cast<Vm::Constant*>(constants.entries().data());
    vm.constants_shift_ = constants.shift();
}

void VmInternals::register_type(Vm& vm, const ClassSpec& spec, Type& type) { vm.add_constant(&spec, type); }

Object* Vm::find_constant(const void* key) const {
    AddressTable::Entry* entry = internals_->constants.find(key_of(key), [](const Object&) { return true; });
    if (entry == nullptr) return nullptr;
    // The inline paths look only where the search starts, so what is in use moves there.
    auto& first = reinterpret_cast<AddressTable::Entry&>(constant_entry(key_of(key)));
    std::swap(first, *entry);
    return first.object;
}

Object& Vm::add_constant(const void* key, Object& object) {
    internals_->constants.insert(*this, key_of(key), object);
    VmInternals::publish_constants(*this);
    heap.promote(&object);
    return object;
}

Str& Vm::find_name(const char* text) {
    Object* found = find_constant(text);
    return static_cast<Str&>(found != nullptr ? *found : add_constant(text, intern(*this, text)));
}

}  // namespace fathom
