// See recovery.h.
#include "sessions/recovery.h"

#include <algorithm>

#include "interpreter/frame_object.h"
#include "interpreter/threads.h"
#include "modules/import/embedded_library.h"
#include "modules/import/import_lock.h"
#include "modules/sys/interactive.h"
#include "runtime/code/function.h"
#include "runtime/code/linked_code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/protocols/protocols.h"

namespace fathom {
namespace {

// A stop must be quick at any depth, and the middle of a deep stack only repeats its ends.
constexpr ptrdiff_t kFramesAtEachEnd = 2000;

// The instruction with which a handler calls the exit method, or null if it is not that of a `with` statement.
const Instruction* exit_call_of(const Code& code, const Handler& handler) {
    constexpr int kFarthest = 4;
    Instruction* instruction = code.entry + handler.target;
    for (int count = 0; count < kFarthest && instruction < code.entry + code.instruction_count; ++count) {
        if (instruction->op == Op::ExitContext) {
            // Otherwise it belongs to an outer statement, which this handler jumps out of.
            const size_t exit_register = static_cast<size_t>(instruction->b) / sizeof(Value);
            const size_t exception_register = static_cast<size_t>(instruction->c) / sizeof(Value);
            const bool is_own =
                exception_register == handler.exception_register && exit_register + 1 == exception_register;
            return is_own ? instruction : nullptr;
        }
        instruction = following(instruction);
    }
    return nullptr;
}

// The module is run apart from `import`, which the program may have bent, and which is yet to be put right.
Status call_library(Vm& vm, List& leftovers, List& half_imported) {
    Dict& globals = *Dict::create(vm);
    if (const std::optional<ArchivedModule> module = find_embedded_path(vm, "<fathom>/_fathom_recovery")) {
        TRY(run_code(vm, *embedded_code(vm, *module), globals, &globals));
        TRY(call(vm, globals.get(vm.name("tidy_up")), vm.modules, &leftovers, &half_imported));
    }
    return {};
}

}  // namespace

Stop Recovery::run(FunctionRef<void()> body) {
    forget();
    return vm_.run([this, body] {
        // A run that is suspended outlives this closure.
        const auto note = [self = this] { self->note_threads(); };
        const Budget::Repair repair(vm_, note);
        vm_.guard_stack();
        body();
        keep_locks(vm_);
        note();
    });
}

void Recovery::note_threads() {
    if (!vm_.internals().is_initialized) return;
    drop_errands(vm_);
    const ThreadState* const running = vm_.internals().thread;
    const ThreadState* thread = running;
    do {
        const Execution& execution = thread == running ? vm_.execution : thread->execution;
        for (const Frame* frame = execution.frame; frame != execution.sentinel; --frame) {
            if (execution.frame - frame >= kFramesAtEachEnd) {
                frame = execution.sentinel + std::min(frame - execution.sentinel, kFramesAtEachEnd);
            }
            note_frame(*frame);
        }
        thread = thread->next;
    } while (thread != running);
    vm_.internals().leftovers = leftovers_;
}

void Recovery::forget() {
    vm_.internals().leftovers = {};
    leftovers_ = std::vector<Value>();
}

void Recovery::note_frame(const Frame& frame) {
    Code& code = *frame.code;
    const Instruction* const instruction = frame.instruction;
    if (instruction->op == Op::ExitContext) note_block(register_at(frame.registers, instruction->b), true);
    for (const Handler* handler = find_handler(code, instruction); handler != nullptr;
         handler = find_handler(code, code.entry + handler->target)) {
        if (const Instruction* exit = exit_call_of(code, *handler))
            note_block(register_at(frame.registers, exit->b), false);
    }
    // Other functions would have had nothing to undo, had an exception ended them.
    if (!code.source->is_embedded || (code.flags & kOptimized) == 0 ||
        (code.handler_count == 0 && !code.name->equals("__enter__"))) {
        return;
    }
    leftovers_.emplace_back(&code);
    leftovers_.insert(leftovers_.end(), frame.registers, frame.registers + code.local_count);
    leftovers_.emplace_back(frame.closure);
}

void Recovery::note_block(Value exit, bool is_leaving) {
    const BoundMethod* method = exit.try_as<BoundMethod>();
    if (method == nullptr || !(method->function.is<NativeFunction>() || is_library_function(method->function))) return;
    leftovers_.insert(leftovers_.end(), {exit, Value::boolean(is_leaving)});
}

// Frame objects, and a pair for each block.
List& Recovery::take_leftovers() {
    List& taken = *List::create(vm_);
    for (Values rest = leftovers_; !rest.empty();) {
        auto* code = rest[0].try_as<Code>();
        const size_t size = code != nullptr ? code->local_count + 2 : 2;
        if (code != nullptr) {
            SlotArray* variables = SlotArray::create(vm_, size - 1);
            copy_slots(variables->slots(), rest.data() + 1, size - 1);
            taken.append(vm_, FrameObject::create_ended(vm_, *code, 0, variables));
        } else {
            taken.append(vm_, Tuple::create(vm_, rest.first(size)));
        }
        rest = rest.subspan(size);
    }
    forget();
    return taken;
}

void Recovery::tidy_up() {
    // This also keeps the program's finalizers waiting.
    const Budget::Uncounted uncounted(vm_);
    List& leftovers = take_leftovers();
    const RoomToRecurse room(vm_);
    if (call_library(vm_, leftovers, abandon_imports(vm_)).raised()) vm_.take_pending();
    keep_locks(vm_);
}

}  // namespace fathom
