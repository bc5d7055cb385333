// The module `_heapq`: https://docs.python.org/3.15/library/heapq.html
//
// Programs print their heaps, so items end up where CPython puts them: a hole sinks all the way to a leaf, and its item
// rises from there.

#include <utility>

#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/list.h"
#include "runtime/sorting/ordering.h"

namespace fathom {
namespace {

enum class Top : bool { Smallest, Largest };

// Whether the item at `first` belongs above the one at `second`.
template <Top Kind>
[[gnu::always_inline]] inline Result<bool> outranks(Vm& vm, const List& heap, size_t first, size_t second) {
    const Value left = heap[Kind == Top::Smallest ? first : second];
    const Value right = heap[Kind == Top::Smallest ? second : first];
    if (are_small_ints(left, right)) return is_smaller_int(left, right);
    const size_t size = heap.size();
    const bool is_less = TRY(precedes(vm, left, right));
    if (heap.size() != size) return vm.raise(RuntimeError, "list changed size during iteration");
    return is_less;
}

// Items are swapped rather than held aside, so that the list is whole whenever a comparison runs.
template <Top Kind>
Status rise(Vm& vm, List& heap, size_t position, size_t root) {
    while (position > root) {
        const size_t parent = (position - 1) / 2;
        if (!TRY(outranks<Kind>(vm, heap, position, parent))) break;
        std::swap(heap[position], heap[parent]);
        position = parent;
    }
    return {};
}

template <Top Kind>
Status sink(Vm& vm, List& heap, size_t root) {
    const size_t size = heap.size();
    size_t position = root;
    for (size_t child = 2 * root + 1; child < size; child = 2 * position + 1) {
        if (child + 1 < size) child += static_cast<size_t>(!TRY(outranks<Kind>(vm, heap, child, child + 1)));
        std::swap(heap[position], heap[child]);
        position = child;
    }
    return rise<Kind>(vm, heap, position, root);
}

Raised raise_empty(Vm& vm) { return vm.raise(IndexError, "index out of range"); }

template <Top Kind>
Status heap_push(Vm& vm, List& heap, Value item) {
    heap.append(vm, item);
    return rise<Kind>(vm, heap, heap.size() - 1, 0);
}

template <Top Kind>
Result<Value> heap_replace(Vm& vm, List& heap, Value item) {
    if (heap.empty()) return raise_empty(vm);
    const Value top = heap[0];
    heap[0] = item;
    TRY(sink<Kind>(vm, heap, 0));
    return top;
}

template <Top Kind>
Result<Value> heap_pop(Vm& vm, List& heap) {
    if (heap.empty()) return raise_empty(vm);
    heap.trim(vm);
    const Value last = heap.pop();
    return heap.empty() ? last : heap_replace<Kind>(vm, heap, last);
}

template <Top Kind>
Result<Value> heap_push_pop(Vm& vm, List& heap, Value item) {
    if (heap.empty()) return item;
    const bool is_top_first = TRY(Kind == Top::Smallest ? precedes(vm, heap[0], item) : precedes(vm, item, heap[0]));
    return is_top_first ? heap_replace<Kind>(vm, heap, item) : item;
}

template <Top Kind>
Status heapify(Vm& vm, List& heap) {
    for (size_t parent = heap.size() / 2; parent-- > 0;) {
        vm.poll();
        TRY(sink<Kind>(vm, heap, parent));
    }
    return {};
}

constexpr Definition kFunctions[] = {
    function<"heappush(heap, item, /)", heap_push<Top::Smallest>>(),
    function<"heappop(heap, /)", heap_pop<Top::Smallest>>(),
    function<"heapreplace(heap, item, /)", heap_replace<Top::Smallest>>(),
    function<"heappushpop(heap, item, /)", heap_push_pop<Top::Smallest>>(),
    function<"heapify(heap, /)", heapify<Top::Smallest>>(),
    function<"heappush_max(heap, item, /)", heap_push<Top::Largest>>(),
    function<"heappop_max(heap, /)", heap_pop<Top::Largest>>(),
    function<"heapreplace_max(heap, item, /)", heap_replace<Top::Largest>>(),
    function<"heappushpop_max(heap, item, /)", heap_push_pop<Top::Largest>>(),
    function<"heapify_max(heap, /)", heapify<Top::Largest>>(),
};

}  // namespace

Status initialize_heapq(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    return {};
}

}  // namespace fathom
