// See cell.h.
#include "sessions/cell.h"

#include "modules/io/standard_streams.h"
#include "modules/sys/program.h"
#include "modules/sys/sys.h"
#include "runtime/binding/binding.h"
#include "runtime/code/source_compiler.h"
#include "runtime/hooks.h"
#include "runtime/host.h"
#include "runtime/text/str.h"
#include "syntax/ast.h"

namespace fathom {
namespace {

constexpr Literal kStreamNames[] = {"stdin", "stdout", "stderr"};

struct NotedStreams : Object {
    static const ClassSpec kClass;

    Slot streams[std::size(kStreamNames)];

    void trace(Tracer& trace) const { trace.visit_all(streams, std::size(streams)); }
};
constinit const ClassSpec NotedStreams::kClass = describe_class<NotedStreams>("NotedStreams");

// Either may be null.
struct CompiledCell {
    Code* statements = nullptr;
    Code* expression = nullptr;
};

Result<CompiledCell> compile_cell(Vm& vm, Str& source, uint64_t number) {
    using namespace syntax;
    SourceCompiler compiler(vm, *format_text(vm, "<run {}>", number), {});
    const std::string_view text = TRY(compiler.encode(source));
    compiler.keep_text(text);
    const Tree tree = TRY(compiler.parse(text));
    Statements& body = tree.root->as<ModuleRoot>().body;
    const auto* last = body.empty() ? nullptr : body.back()->if_is<ExpressionStatement>();
    if (last != nullptr) body = body.first(body.size() - 1);

    CompiledCell cell;
    if (!body.empty()) cell.statements = TRY(compiler.compile(tree));
    if (last == nullptr) return cell;
    Root* root = make_node<ExpressionRoot>(compiler.arena(), last->range, last->value);
    cell.expression = TRY(compiler.compile({root, tree.identifiers}));
    return cell;
}

}  // namespace

Result<Value> run_cell(Vm& vm, Str& source, uint64_t number) {
    const CompiledCell cell = TRY(compile_cell(vm, source, number));
    Dict& globals = main_globals(vm);
    if (cell.statements != nullptr) TRY(run_code(vm, *cell.statements, globals, &globals));
    return cell.expression != nullptr ? run_code(vm, *cell.expression, globals, &globals) : Value::none();
}

void note_standard_streams(Vm& vm) {
    auto& noted = vm.state<NotedStreams>();
    for (size_t index = 0; index < std::size(kStreamNames); ++index) {
        noted.streams[index] = sys_attribute(vm, kStreamNames[index]);
    }
}

void restore_standard_streams(Vm& vm) {
    const auto& noted = vm.state<NotedStreams>();
    for (size_t index = 0; index < std::size(kStreamNames); ++index) {
        if (noted.streams[index]) vm.sys->dict().set(vm, vm.name(kStreamNames[index]), noted.streams[index]);
    }
}

void replace_standard_input(Vm& vm) {
    const Value stream = create_standard_stream(vm, kStandardInput);
    vm.sys->add(vm, "stdin", stream);
    vm.sys->add(vm, "__stdin__", stream);
    vm.state<NotedStreams>().streams[kStandardInput] = stream;
}

}  // namespace fathom
