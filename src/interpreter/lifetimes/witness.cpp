#include "interpreter/lifetimes/witness.h"

#include <algorithm>

#include "interpreter/generator.h"
#include "runtime/collector/marker.h"
#include "runtime/collector/remains.h"

namespace fathom {

std::span<const uintptr_t> live_registers(const Frame& frame) {
    return {reinterpret_cast<const uintptr_t*>(frame.registers), frame.code->local_count + frame.instruction->live};
}

FATHOM_UNSANITIZED bool Witness::Link::holds() const {
    if (address == nullptr) return true;
    if (*address != reinterpret_cast<uintptr_t>(held)) return false;
    if (holder->kind() != Kind::Generator) return true;
    // A generator that runs, or has finished, leaves old words where it saved its registers.
    auto& generator = static_cast<Generator&>(*holder);
    return address < reinterpret_cast<const uintptr_t*>(generator.registers() + generator.saved_count);
}

FATHOM_UNSANITIZED bool Witness::is_root_intact(const Vm& vm, const void* stack_from) const {
    if (first == nullptr) return false;
    if (root == nullptr) return true;
    if (is_on_native_stack && (stack_from == nullptr || root < stack_from)) return false;
    if (frame != nullptr) {
        if (frame > vm.execution.frame) return false;
        const std::span registers = live_registers(*frame);
        const bool is_register = root >= registers.data() && root < registers.data() + registers.size();
        const void* const place = root;
        if (!is_register && (place < frame || place >= frame + 1)) return false;
    }
    return *root == root_word;
}

bool Witness::are_links_intact() const {
    return std::ranges::all_of(path(), [](const Link& link) { return link.holds(); });
}

std::span<const uintptr_t> Witness::registers_dropped_later(const Vm& vm) const {
    const Execution& execution = vm.execution;
    if (first == nullptr || frame != execution.frame + 1 || frame > execution.last_frame) return {};
    const auto* begin = reinterpret_cast<const uintptr_t*>(frame->registers);
    const bool is_on_stack = frame->registers >= execution.sentinel->registers && begin <= root &&
                             root < reinterpret_cast<const uintptr_t*>(execution.registers_end);
    return is_on_stack ? std::span(begin, root) : std::span<const uintptr_t>();
}

Witness::Break Witness::find_break(const Vm& vm, const void* stack_from) const {
    if (!is_root_intact(vm, stack_from)) return {root, first, frame != nullptr};
    bool is_backward = false;
    for (const Link& link : path()) {
        if (const Kind kind = link.holder->kind(); kind != Kind::SlotArray) is_backward = is_emptied_backward(kind);
        if (!link.holds()) return {link.address, link.held, is_backward};
    }
    return {};
}

}  // namespace fathom
