// See cell.h.
#include "sessions/cell.h"

#include "modules/errors/kept_sources.h"
#include "modules/io/standard_streams.h"
#include "modules/sys/program.h"
#include "modules/sys/sys.h"
#include "runtime/binding/binding.h"
#include "runtime/code/source_compiler.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/host.h"
#include "runtime/text/str.h"
#include "sessions/helpers.h"
#include "syntax/ast.h"
#include "syntax/tokenizer/tokenizer.h"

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
    bool ends_in_semicolon = false;
};

Result<CompiledCell> compile_cell(Vm& vm, Str& source, uint64_t number) {
    using namespace syntax;
    Str& filename = *format_text(vm, "<run {}>", number);
    SourceCompiler compiler(vm, filename, {.allow_top_level_await = true});
    const std::string_view text = TRY(compiler.encode(source));
    compiler.keep_text(text);
    // A function's code keeps its text, but a class may have no method.
    if (text.find("class") != std::string_view::npos) remember_source(vm, filename, source);
    const Tree tree = TRY(compiler.parse(text));
    Statements& body = tree.root->as<ModuleRoot>().body;
    const auto* last = body.empty() ? nullptr : body.back()->if_is<ExpressionStatement>();
    if (last != nullptr) body = body.first(body.size() - 1);

    CompiledCell cell;
    if (!body.empty()) cell.statements = TRY(compiler.compile(tree));
    if (last == nullptr) return cell;
    Root* root = make_node<ExpressionRoot>(compiler.arena(), last->range, last->value);
    cell.expression = TRY(compiler.compile({root, tree.identifiers}));
    if (text.find(';') == std::string_view::npos) return cell;
    std::string_view rest =
        prepare_script(compiler.arena(), text, CompileMode::Exec).line(static_cast<int32_t>(last->range.end_line));
    rest.remove_prefix(std::min<size_t>(rest.size(), last->range.end_column));
    cell.ends_in_semicolon = rest.substr(0, rest.find('#')).find(';') != std::string_view::npos;
    return cell;
}

bool awaits(const Code* code) { return code != nullptr && (code->flags & kCoroutine) != 0; }

Result<Value> run_on_loop(Vm& vm, const CompiledCell& cell, Dict& globals) {
    const Value outcome = TRY(call(vm, TRY(find_helper(vm, "awaiting", "run_on_loop")),
                                   Value(cell.statements).or_none(), Value(cell.expression).or_none(), &globals));
    if (!outcome.is<Tuple>() || outcome.as<Tuple>().size() != 2) return Value::none();
    auto* const error = outcome.as<Tuple>()[1].try_as<ExceptionObject>();
    return error != nullptr ? Result<Value>(vm.reraise(*error)) : outcome.as<Tuple>()[0];
}

Result<Value> run_parts(Vm& vm, const CompiledCell& cell) {
    Dict& globals = main_globals(vm);
    if (awaits(cell.statements) || awaits(cell.expression)) return run_on_loop(vm, cell, globals);
    if (cell.statements != nullptr) TRY(run_code(vm, *cell.statements, globals, &globals));
    return cell.expression != nullptr ? run_code(vm, *cell.expression, globals, &globals) : Value::none();
}

}  // namespace

Result<CellValue> run_cell(Vm& vm, Str& source, uint64_t number) {
    const CompiledCell cell = TRY(compile_cell(vm, source, number));
    return CellValue{TRY(run_parts(vm, cell)), !cell.ends_in_semicolon};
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
